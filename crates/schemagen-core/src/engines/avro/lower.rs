//! Avro's types for ours. Where a field still has the type that Avro gave it, it is declared as it was.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::declared::{Declared, Source};
use super::names::{Names, allowed, type_name};
use super::scalars::fit_reporting;
use crate::grammar::avro::{
    Avro, Body, FIELD_KEYS, Kind, Named, RecordField, Type, from_scalar, full_name, member_name,
    split_name,
};
use crate::grammar::marker::SQL_TYPE;
use crate::{DataType, Element, Field, Length, Loss, LossKind, Rows, Schema, Step, Trail};

/// The schema as Avro, and what that lost. `name` is for a root that was not declared.
pub(super) fn lower(schema: &Schema, sources: &[Source], name: &str) -> (Avro, Vec<Loss>) {
    let mut lowerer = Lowerer {
        avro: Avro::default(),
        names: Names::default(),
        imported: HashMap::new(),
        rows_exist: schema.rows.exist(),
        lists_may_be_absent: schema.hides_null_lists(),
        losses: Vec::new(),
    };
    let mut loosened = Schema::new(schema.fields.clone()).with_rows(schema.rows);
    if schema.rows == Rows::Inferred {
        loosened.allow_unstated_nulls();
    }
    let (root, declared) = (DataType::Struct(loosened.fields), Declared::roots(sources));
    let nullable = declared.iter().any(|one| one.of.is_nullable());
    let spot = Spot { trail: &Trail::ROOT, name, declared: &declared };
    lowerer.avro.root = lowerer.any_type(&root, nullable, spot);
    (lowerer.avro, lowerer.losses)
}

struct Lowerer {
    avro: Avro,
    names: Names,
    /// Where a source's named types are among ours.
    imported: HashMap<(usize, usize), usize>,
    rows_exist: bool,
    lists_may_be_absent: bool,
    losses: Vec<Loss>,
}

/// Where a type stands.
#[derive(Clone, Copy)]
struct Spot<'a> {
    trail: &'a Trail<'a>,
    /// The full name for a new record or fixed.
    name: &'a str,
    declared: &'a [Declared<'a>],
}

impl Lowerer {
    fn any_type(&mut self, data_type: &DataType, nullable: bool, spot: Spot) -> Type {
        let is_as_declared = |first: &&Declared| {
            first.model == data_type && spot.declared.iter().all(|other| first.is_same_as(*other))
        };
        let mut branches = match spot.declared.first().filter(is_as_declared) {
            Some(declared) if declared.of.is_nullable() == nullable => {
                return self.import(*declared, declared.of);
            }
            Some(one) => one.of.members().into_iter().map(|of| self.import(*one, of)).collect(),
            None => self.members(data_type, spot),
        };
        if nullable && !branches.iter().any(Type::is_null) {
            branches.insert(0, Kind::Null.into());
        }
        if branches.len() == 1 { branches.remove(0) } else { Kind::Union(branches).into() }
    }

    /// One type, or those of a union.
    fn members(&mut self, data_type: &DataType, spot: Spot) -> Vec<Type> {
        let only = match data_type {
            DataType::Struct(fields) if let Some(members) = self.union(fields, spot) => {
                return members;
            }
            DataType::Struct(fields) => self.record(fields, spot),
            DataType::List(element) => Kind::Array(self.inner(element, Step::Element, spot)).into(),
            DataType::Map(key, value) => self.map(key, value, spot),
            DataType::String(_) if let Some(symbols) = all_symbols(spot.declared) => {
                self.define(spot, |_, _| symbols)
            }
            _ => self.scalar(data_type, spot),
        };
        vec![only]
    }

    fn scalar(&mut self, data_type: &DataType, spot: Spot) -> Type {
        if spot.declared.iter().any(|one| symbols_of(*one).is_some()) {
            let why = "it is no longer an enum alone";
            self.losses.push(Loss::new(
                LossKind::Attribute,
                spot.trail,
                "its symbols are dropped",
                why,
            ));
        }
        match fit_reporting(data_type, spot.trail, &mut self.losses) {
            DataType::Binary(Length::Exactly(size)) => self.define(spot, |_, _| Body::Fixed(size)),
            DataType::Range(bound) => {
                let range = self.any_type(
                    &DataType::range_as_struct(&bound),
                    false,
                    Spot { declared: &[], ..spot },
                );
                if let Kind::Named(index) = range.kind {
                    self.avro.named[index].properties.insert(SQL_TYPE.into(), "RANGE".into());
                }
                range
            }
            fitted => from_scalar(&fitted),
        }
    }

    fn inner(&mut self, element: &Element, step: Step<&str>, spot: Spot) -> Box<Type> {
        let declared: Vec<_> = spot.declared.iter().filter_map(|one| one.inner()).collect();
        let spot = Spot { trail: &spot.trail.step(step), declared: &declared, ..spot };
        Box::new(self.any_type(&element.data_type, element.nullable, spot))
    }

    fn map(&mut self, key: &DataType, value: &Element, spot: Spot) -> Type {
        const WHY: &str = "the keys of Avro's maps are plain strings";
        if *key != DataType::STRING && !self.rows_exist && !matches!(key, DataType::String(_)) {
            let what = "becomes an array of records of `key` and `value`";
            self.losses.push(Loss::new(LossKind::Reshaped, spot.trail, what, WHY));
            let entry = DataType::Struct(vec![
                Field::new("key", key.clone()).with_nullable(false),
                Field::new("value", value.data_type.clone()).with_nullable(value.nullable),
            ]);
            return self.any_type(
                &DataType::list(entry, false),
                false,
                Spot { declared: &[], ..spot },
            );
        } else if *key != DataType::STRING {
            let trail = &spot.trail.step(Step::Key);
            self.losses.push(Loss::retyped(LossKind::Retyped, trail, key, &DataType::STRING, WHY));
        }
        Kind::Map(self.inner(value, Step::Value, spot)).into()
    }

    /// The members of a union, if the struct stands for one and can still be one.
    fn union(&mut self, fields: &[Field], spot: Spot) -> Option<Vec<Type>> {
        spot.declared.iter().find(|one| one.only().is_none() && one.model.is_nested())?;
        let is_member = |(at, field): (usize, &Field)| field.name == member_name(at);
        let children: Vec<_> = spot.declared.iter().map(|one| one.children()).collect();
        let mut members = Vec::new();
        for field in fields.iter().filter(|_| fields.iter().enumerate().all(is_member)) {
            let declared: Vec<_> =
                children.iter().filter_map(|all| Some(all.get(&*field.name)?.0)).collect();
            let name = &child_name(spot.name, &field.name);
            let spot = Spot { trail: &spot.trail.field(&field.name), name, declared: &declared };
            members.push(self.any_type(&field.data_type, false, spot));
        }
        let distinct: HashSet<_> = members.iter().map(|one| self.avro.branch_name(one)).collect();
        if distinct.len() == fields.len() {
            return Some(members);
        }
        let (what, why) = ("the union becomes a record", "its members are no longer a union's");
        self.losses.push(Loss::new(LossKind::Reshaped, spot.trail, what, why));
        None
    }

    fn record(&mut self, fields: &[Field], spot: Spot) -> Type {
        let children: Vec<_> = spot.declared.iter().map(|one| one.children()).collect();
        self.define(spot, |lowerer, name| {
            let lower = |field: &Field| {
                let found = children.iter().filter_map(|all| all.get(&*field.name).copied());
                let (declared, as_fields): (Vec<_>, Vec<_>) = found.unzip();
                let (trail, name) =
                    (&spot.trail.field(&field.name), &child_name(name, &field.name));
                let is_in_all = declared.len() == children.len();
                let as_fields: Vec<_> = as_fields.into_iter().flatten().collect();
                lowerer.field(
                    field,
                    &as_fields,
                    is_in_all,
                    Spot { trail, name, declared: &declared },
                )
            };
            Body::Record(fields.iter().map(lower).collect())
        })
    }

    fn field(
        &mut self,
        field: &Field,
        was: &[&RecordField],
        is_in_all: bool,
        spot: Spot,
    ) -> RecordField {
        let mut of = self.any_type(&field.data_type, field.nullable, spot);
        let mut default = was.iter().find_map(|one| one.default.clone());
        let was_nullable = was.iter().any(|one| one.of.is_nullable());
        if default.is_none() && of.is_nullable() && !(was_nullable && is_in_all) {
            default = Some(Value::Null);
        } else if was.is_empty() && self.lists_may_be_absent && matches!(of.kind, Kind::Array(_)) {
            default = Some(json!([]));
        }
        // Before Avro 1.12, a default must be of a union's first member.
        if let (Kind::Union(branches), Some(default)) = (&mut of.kind, &default) {
            branches.sort_by_key(|branch| branch.is_null() != default.is_null());
        }
        let mut properties = field.metadata.clone();
        for key in FIELD_KEYS.into_iter().filter(|key| properties.remove(*key).is_some()) {
            self.losses.push(Loss::of_metadata(
                spot.trail,
                key,
                "Avro has its own use for that key",
            ));
        }
        let mut aliases: Vec<_> = was.iter().flat_map(|one| one.aliases.clone()).collect();
        keep_first_of_each(&mut aliases);
        let order = was.iter().find_map(|one| one.order.clone());
        let (name, doc) = (field.name.clone(), field.description.clone());
        RecordField { name, of, doc, default, aliases, order, properties }
    }

    /// A new named type. It takes the place of those that were declared there.
    fn define(&mut self, spot: Spot, body: impl FnOnce(&mut Self, &str) -> Body) -> Type {
        let was: Vec<_> = spot.declared.iter().filter_map(|one| one.named()).collect();
        let name = self.names.take(was.first().map_or(spot.name, |first| &first.name));
        let mut named = Named { body: body(self, &name), name, ..Named::default() };
        let same_sort = std::mem::discriminant(&named.body);
        for one in was.iter().filter(|one| std::mem::discriminant(&one.body) == same_sort) {
            named.doc = named.doc.or(one.doc.clone());
            named.aliases.extend(one.aliases.iter().cloned());
            if split_name(&one.name).1 != split_name(&named.name).1 {
                named.aliases.push(one.name.clone());
            }
            // Those of a fixed say what its bytes mean.
            if named.properties.is_empty() && !matches!(named.body, Body::Fixed(_)) {
                named.properties.clone_from(&one.properties);
            }
        }
        keep_first_of_each(&mut named.aliases);
        self.avro.named.push(named);
        Kind::Named(self.avro.named.len() - 1).into()
    }

    /// A copy of one of a source's types.
    fn import(&mut self, from: Declared, of: &Type) -> Type {
        let kind = match &of.kind {
            Kind::Array(items) => Kind::Array(Box::new(self.import(from, items))),
            Kind::Map(values) => Kind::Map(Box::new(self.import(from, values))),
            Kind::Union(branches) => {
                Kind::Union(branches.iter().map(|one| self.import(from, one)).collect())
            }
            Kind::Named(index) => Kind::Named(self.import_named(from, *index)),
            plain => plain.clone(),
        };
        Type { kind, properties: of.properties.clone() }
    }

    fn import_named(&mut self, from: Declared, index: usize) -> usize {
        if let Some(known) = self.imported.get(&(from.source, index)) {
            return *known;
        }
        let (mut named, at) = (from.avro.named[index].clone(), self.avro.named.len());
        named.name = self.names.take(&named.name);
        self.imported.insert((from.source, index), at);
        self.avro.named.push(Named::default());
        if let Body::Record(fields) = &mut named.body {
            for field in fields {
                field.of = self.import(from, &field.of);
            }
        }
        self.avro.named[at] = named;
        at
    }
}

/// `shop.orders.Lines` for the field `lines` of `shop.Orders`. No other field bears on it, so a
/// name stays the same while the schema grows.
fn child_name(parent: &str, field: &str) -> String {
    let (namespace, name) = split_name(parent);
    let own = allowed(name).to_ascii_lowercase();
    // Java could not have a class and a package of one name.
    let own = if own == name { own + "_types" } else { own };
    full_name(&full_name(namespace, &own), &type_name(field))
}

fn symbols_of(declared: Declared<'_>) -> Option<(&[String], &Option<String>)> {
    if let Body::Enum(symbols, default) = &declared.named()?.body {
        Some((symbols, default))
    } else {
        None
    }
}

/// An enum with the symbols of all, if all are enums.
fn all_symbols(declared: &[Declared]) -> Option<Body> {
    let enums: Vec<_> = declared.iter().map(|one| symbols_of(*one)).collect::<Option<_>>()?;
    let mut symbols: Vec<_> = enums.iter().flat_map(|(symbols, _)| symbols.to_vec()).collect();
    keep_first_of_each(&mut symbols);
    let default = enums.iter().find_map(|(_, default)| (*default).clone());
    (!enums.is_empty()).then_some(Body::Enum(symbols, default))
}

fn keep_first_of_each(texts: &mut Vec<String>) {
    let mut seen = HashSet::new();
    texts.retain(|text| seen.insert(text.clone()));
}
