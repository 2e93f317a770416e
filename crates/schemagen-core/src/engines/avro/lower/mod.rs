//! Avro's types for ours. Where a field still has the type that Avro gave it, it is declared as it was.

mod named;

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use self::named::keep_first_of_each;
use super::declared::{Declared, Source, overridden};
use super::names::{Names, child_name};
use super::scalars::fit_reporting;
use crate::grammar::avro::{
    Avro, Body, FIELD_KEYS, Kind, RecordField, Type, from_scalar, member_name,
};
use crate::grammar::marker::SQL_TYPE;
use crate::{DataType, Element, Field, Length, Loss, LossKind, Path, Rows, Schema, Step, Trail};

/// The schema as Avro, and what that lost. `name` is for a root that was not declared.
pub(super) fn lower(schema: &Schema, sources: &[Source], name: &str) -> (Avro, Vec<Loss>) {
    let mut lowerer = Lowerer {
        avro: Avro::default(),
        names: Names::default(),
        imported: HashMap::new(),
        redefined: HashMap::new(),
        overridden: overridden(schema),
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
    /// The same for those that have changed, by all that were declared and what they have become.
    redefined: HashMap<(Vec<(usize, usize)>, DataType), Type>,
    overridden: Vec<Path>,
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
    fn any_type(&mut self, data_type: &DataType, nullable: bool, mut spot: Spot) -> Type {
        let path = if self.overridden.is_empty() { Path::ROOT } else { spot.trail.into() };
        let is_set_inside = self.overridden.iter().any(|set| set.0.starts_with(&path.0));
        if self.overridden.contains(&path) {
            self.report_symbols(spot);
            spot.declared = &[];
        }
        let identities: Option<Vec<_>> = spot.declared.iter().map(|one| one.identity()).collect();
        let key = identities.filter(|all| all.len() > 1).map(|all| (all, data_type.clone()));
        let mut branches = if let Some(known) = key.as_ref().and_then(|key| self.redefined.get(key))
        {
            vec![known.clone()]
        } else if let Some(first) = as_declared(data_type, spot).filter(|_| !is_set_inside) {
            if first.of.is_nullable() == nullable {
                return self.import(first, first.of);
            }
            first.of.members().into_iter().map(|of| self.import(first, of)).collect()
        } else {
            let members = self.members(data_type, spot);
            self.redefined.extend(key.zip(members.first().cloned()));
            members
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
            DataType::Json if let Some(around) = self.record_around(spot) => {
                Kind::Named(around).into()
            }
            _ => self.scalar(data_type, spot),
        };
        vec![only]
    }

    /// The record that all sources recur to here.
    fn record_around(&self, spot: Spot) -> Option<usize> {
        let ours = |one: &Declared| {
            self.imported.get(&one.identity()?).copied().filter(|_| *one.model == DataType::Json)
        };
        let first = ours(spot.declared.first()?)?;
        spot.declared.iter().all(|one| ours(one) == Some(first)).then_some(first)
    }

    fn report_symbols(&mut self, spot: Spot) {
        if spot.declared.iter().any(|one| symbols_of(*one).is_some()) {
            let (what, why) = ("its symbols are dropped", "it is no longer an enum");
            self.losses.push(Loss::new(LossKind::Attribute, spot.trail, what, why));
        }
    }

    fn scalar(&mut self, data_type: &DataType, spot: Spot) -> Type {
        self.report_symbols(spot);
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
        for (_, field) in fields.iter().enumerate().take_while(|one| is_member(*one)) {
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
                let (trail, name) =
                    (&spot.trail.field(&field.name), &child_name(name, &field.name));
                let found = children.iter().zip(spot.declared).filter_map(|(all, record)| {
                    all.get(record.former_name(trail).unwrap_or(&field.name)).copied()
                });
                let (declared, as_fields): (Vec<_>, Vec<_>) = found.unzip();
                let is_in_all = declared.len() == children.len();
                let as_fields: Vec<_> = as_fields.into_iter().flatten().collect();
                lowerer.field(
                    field,
                    &as_fields,
                    is_in_all,
                    Spot { trail, name, declared: &declared },
                )
            };
            let mut lowered: Vec<_> = fields.iter().map(lower).collect();
            lowerer.drop_aliases_of_siblings(&mut lowered, spot.trail);
            Body::Record(lowered)
        })
    }

    /// A merge has a renamed field under both names, and each must then read its own data.
    fn drop_aliases_of_siblings(&mut self, fields: &mut [RecordField], parent: &Trail) {
        let names: HashSet<_> = fields.iter().map(|field| field.name.clone()).collect();
        for field in fields {
            for alias in field.aliases.extract_if(.., |alias| names.contains(alias)) {
                let (what, why) =
                    (format!("the alias `{alias}` is dropped"), "a field beside it has that name");
                self.losses.push(Loss::new(
                    LossKind::Attribute,
                    &parent.field(&field.name),
                    what,
                    why,
                ));
            }
        }
    }

    fn field(
        &mut self,
        field: &Field,
        was: &[&RecordField],
        is_in_all: bool,
        spot: Spot,
    ) -> RecordField {
        let mut of = self.any_type(&field.data_type, field.nullable, spot);
        let with_default = was
            .iter()
            .zip(spot.declared)
            .find_map(|(one, declared)| Some((one.default.clone()?, declared)));
        let mut default = None;
        match with_default {
            Some((value, declared))
                if !value.is_null() && changes_unit(declared.model, &field.data_type) =>
            {
                let (what, why) =
                    ("its default is dropped", "it would mean another value in the new type");
                self.losses.push(Loss::new(LossKind::Attribute, spot.trail, what, why));
            }
            kept => default = kept.map(|(value, _)| value),
        }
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
}

/// The first declaration, if all are the same and still give this type.
fn as_declared<'a>(data_type: &DataType, spot: Spot<'a>) -> Option<Declared<'a>> {
    let first = *spot.declared.first()?;
    let is_so =
        first.model == data_type && spot.declared.iter().all(|other| first.is_same_as(*other));
    is_so.then_some(first)
}

/// A time or a decimal is stored as a count of its unit.
fn changes_unit(old: &DataType, new: &DataType) -> bool {
    let is_count = |one: &DataType| {
        one.second_digits().is_some() || matches!(one, DataType::Date | DataType::Decimal(_))
    };
    old != new && (old.has_any(is_count) || new.has_any(is_count))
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
