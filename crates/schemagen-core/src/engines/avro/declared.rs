//! The Avro that a schema was read from, beside the fields that it gave.

use std::collections::{BTreeMap, HashMap};

use crate::grammar::avro::{Avro, Body, Kind, Named, RecordField, Type, parse};
use crate::grammar::document::Document;
use crate::{DataType, Declaration, Engine, Loss, LossKind, Path, Schema, Step, Trail};

pub(super) struct Source {
    pub avro: Avro,
    model: DataType,
    former_names: BTreeMap<Path, String>,
}

/// A merged schema has several.
pub(super) fn sources(schema: &Schema) -> Vec<Source> {
    let read = |Declaration { text, former_names, .. }: &Declaration| {
        let avro = parse(&Document::json(&**text).ok()?, &|_, _| Ok(None)).ok()?;
        let model = DataType::Struct(avro.to_schema().ok()?.fields);
        Some(Source { avro, model, former_names: former_names.clone() })
    };
    let own = schema.declared.iter().filter(|declaration| declaration.engine == Engine::Avro);
    own.filter_map(read).collect()
}

/// What one source has at a place.
#[derive(Clone, Copy)]
pub(super) struct Declared<'a> {
    /// Which of the sources.
    pub source: usize,
    pub avro: &'a Avro,
    pub of: &'a Type,
    /// The type that it gave.
    pub model: &'a DataType,
    former_names: &'a BTreeMap<Path, String>,
}

impl<'a> Declared<'a> {
    pub fn roots(sources: &'a [Source]) -> Vec<Self> {
        let root = |(source, Source { avro, model, former_names }): (_, &'a _)| Self {
            source,
            avro,
            of: &avro.root,
            model,
            former_names,
        };
        sources.iter().enumerate().map(root).collect()
    }

    /// The type beside any null, unless there are several.
    pub fn only(self) -> Option<&'a Type> {
        if let [only] = self.of.members()[..] { Some(only) } else { None }
    }

    pub fn named(self) -> Option<&'a Named> {
        self.avro.named(self.only()?)
    }

    /// The elements of an array, or the values of a map.
    pub fn inner(self) -> Option<Self> {
        match (&self.only()?.kind, self.model) {
            (Kind::Array(of), DataType::List(inner)) | (Kind::Map(of), DataType::Map(_, inner)) => {
                Some(Self { of, model: &inner.data_type, ..self })
            }
            _ => None,
        }
    }

    /// The fields of a record, or the members of a union, by their names among our fields.
    pub fn children(self) -> HashMap<&'a str, (Self, Option<&'a RecordField>)> {
        let DataType::Struct(fields) = self.model else { return HashMap::new() };
        let declared: Vec<_> = match self.named() {
            Some(record) => record.fields().iter().map(|field| (&field.of, Some(field))).collect(),
            None => self.of.members().into_iter().map(|of| (of, None)).collect(),
        };
        let child = |(field, (of, declared)): (&'a crate::Field, _)| {
            (field.name.as_str(), (Self { of, model: &field.data_type, ..self }, declared))
        };
        fields.iter().zip(declared).map(child).collect()
    }

    /// The name that this source has for the field at `trail`, if the user has renamed that.
    pub fn former_name(self, trail: &Trail) -> Option<&'a str> {
        if self.former_names.is_empty() {
            return None;
        }
        self.former_names.get(&trail.into()).map(String::as_str)
    }

    /// Whether both declare the same values, but for null. Docs and hints may differ on a scalar.
    pub fn is_same_as(self, other: Self) -> bool {
        let text = |one: Self| {
            let members = one.of.members().into_iter();
            Vec::from_iter(members.map(|of| serde_json::to_string(&one.avro.to_json(of)).ok()))
        };
        let is_same_scalar = || self.scalar().is_some() && self.scalar() == other.scalar();
        self.source == other.source
            || self.model == other.model && (is_same_scalar() || text(self) == text(other))
    }

    /// The name and the logical type of a primitive or a fixed.
    fn scalar(self) -> Option<(&'a str, Option<&'a str>)> {
        let is_fixed = matches!(self.named(), Some(Named { body: Body::Fixed(_), .. }));
        let only = self.only().filter(|of| is_fixed || matches!(of.kind, Kind::Primitive(_)))?;
        Some((self.avro.branch_name(only), self.avro.logical_name(only)))
    }

    /// Which source's named type it is, and which of those.
    pub fn identity(self) -> Option<(usize, usize)> {
        if let Kind::Named(index) = self.only()?.kind { Some((self.source, index)) } else { None }
    }
}

pub(super) fn overridden(schema: &Schema) -> Vec<Path> {
    schema.declared.iter().flat_map(|declaration| declaration.overridden.clone()).collect()
}

/// The types whose values a scan cannot judge, since it knows only our fields.
pub(super) fn unchecked(schema: &Schema) -> Vec<Loss> {
    let (sources, overridden, mut losses) = (sources(schema), overridden(schema), Vec::new());
    let mut pending: Vec<_> =
        Declared::roots(&sources).into_iter().map(|root| (root, Path::ROOT)).collect();
    while let Some((declared, path)) = pending.pop() {
        let what = match (declared.named().map(|named| &named.body), declared.model) {
            _ if overridden.contains(&path) => continue,
            (Some(Body::Enum(..)), _) => Some("is an enum"),
            (Some(Body::Record(_)), DataType::Json) => Some("is recursive"),
            (None, DataType::Struct(_)) => Some("is a union"),
            _ => None,
        };
        if let Some(what) = what {
            let why = "JSON values are not held against an enum, a union or a recursive record";
            losses.push(Loss::new(LossKind::Unreadable, path, what, why));
            continue;
        }
        let step =
            if matches!(declared.model, DataType::List(_)) { Step::Element } else { Step::Value };
        pending.extend(declared.inner().map(|inner| (inner, path.join(step))));
        for (name, (child, _)) in declared.children() {
            pending.push((child, path.join(Step::Field(name.to_owned()))));
        }
    }
    losses.sort_by_cached_key(|loss| loss.path.to_string());
    losses.dedup();
    losses
}
