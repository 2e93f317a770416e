//! Decides the structs, their names and the type of every field.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::{
    DataType, Engine, Error, ErrorKind, Field, Loss, LossKind, Path, Result, Schema, Step, Trail,
};
use proc_macro2::Ident;

use super::Options;
use super::identifiers::{RESERVED_TYPES, field_identifiers, is_type_name};
use super::types::{Crate, Helper, Outer, RAW_JSON, scalar};
use crate::grammar::source_code::bad_name;
use crate::grammar::source_code::naming::{Scope, pascal_case, singular};

/// serde's derive nests a scope for each field, and rustc runs out of stack on thousands.
const MAX_FIELDS: usize = 2000;
/// Each level of a type counts against rustc's recursion limit of 128, and callers add a few.
const MAX_WEIGHT: usize = 110;

#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) struct Member {
    pub identifier: Ident,
    pub rust: String,
    pub description: Option<String>,
    /// The key in JSON.
    pub key: String,
    pub serde: Vec<&'static str>,

    pub spark: Option<SparkHints>,
    pub attributes: Vec<String>,
}

/// What the derive cannot tell from the Rust type.
#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) struct SparkHints {
    pub data_type: Option<String>,
    pub is_never_null: bool,
    pub metadata: Option<String>,
}

#[derive(PartialEq, Eq, Hash, Clone)]
pub(super) struct Struct {
    pub name: String,
    pub derives: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Default)]
pub(super) struct Plan {
    /// Each before those inside it.
    pub structs: Vec<Struct>,
    pub helpers: BTreeSet<Helper>,
    pub crates: BTreeSet<Crate>,
    /// Raw JSON cannot be compared, so nothing derives `PartialEq`.
    pub has_raw_json: bool,
    pub losses: Vec<Loss>,
}

pub(super) fn plan(schema: &Schema, options: &Options) -> Result<Plan> {
    let mut planner = Planner {
        options,
        reads_quoted_numbers: schema
            .engine
            .is_some_and(|engine| engine.rules().exports_quoted_numbers()),
        lists_may_be_absent: schema.hides_null_lists(),
        odd_numbers: schema.observed.iter().flat_map(|observed| &observed.odd_numbers).collect(),
        states_types: options.derives.iter().any(|derive| is_spark_schema(derive)),
        names: Scope::default(),
        known: HashMap::new(),
        slots: Vec::new(),
        used_paths: HashSet::new(),
        plan: Plan { losses: schema.losses_for(Engine::Typed), ..Plan::default() },
    };
    let derives = options.derives.iter().filter_map(|derive| derive.rsplit("::").next());
    for name in RESERVED_TYPES.into_iter().chain(derives) {
        planner.names.try_take(name);
    }
    let root = match (&options.name, pascal_case(options.table.as_deref().unwrap_or_default())) {
        (Some(name), _) if !is_type_name(name) || !planner.names.try_take(name) => {
            return Err(bad_name(name, "this Rust struct"));
        }
        (Some(name), _) => name.clone(),
        (None, name) if planner.names.try_take(&name) => name,
        (None, name) => planner.names.take(&format!("{name}Record"), ""),
    };
    let root = planner
        .body(&schema.fields, Spot { trail: &Trail::ROOT, name: &root, parent: "", weight: 0 })?;
    planner.plan.crates.extend(planner.states_types.then_some(Crate::Schemagen));
    let mut paths = options
        .derives_at
        .iter()
        .chain(&options.types_at)
        .chain(&options.attributes_at)
        .map(|(path, _)| path);
    if let Some(path) = paths.find(|path| !planner.used_paths.contains(path)) {
        return Err(Error::new(ErrorKind::Usage, format!("the path {path} matches nothing")));
    }
    planner.plan.structs = [root].into_iter().chain(planner.slots.into_iter().flatten()).collect();
    Ok(planner.plan)
}

fn is_spark_schema(derive: &str) -> bool {
    derive.rsplit("::").next() == Some("SparkSchema")
}

struct Planner<'a> {
    options: &'a Options,
    reads_quoted_numbers: bool,
    lists_may_be_absent: bool,
    odd_numbers: HashSet<&'a Path>,
    states_types: bool,
    names: Scope,
    /// The name given to each struct, by the name it wanted and all that is in it.
    known: HashMap<Struct, String>,
    /// A place is held for a struct while its fields are planned. It stays empty if the struct repeats.
    slots: Vec<Option<Struct>>,
    used_paths: HashSet<&'a Path>,
    plan: Plan,
}

/// Where a type stands.
#[derive(Clone, Copy)]
struct Spot<'a> {
    trail: &'a Trail<'a>,
    /// What a struct here would be called.
    name: &'a str,
    parent: &'a str,
    /// How much of rustc's recursion limit the types around this one use.
    weight: usize,
}

/// A Rust type.
struct RustType {
    rust: String,
    outer: Outer,
    /// It is read and written through the `wire` module.
    is_wired: bool,
    is_self_evident: bool,
}

impl<'a> Planner<'a> {
    /// What the user gave for this path.
    fn given(&mut self, list: &'a [(Path, String)], trail: &Trail) -> Vec<String> {
        let here = (!list.is_empty()).then(|| Path::from(trail));
        let mut texts = Vec::new();
        for (path, text) in list.iter().filter(|(path, _)| Some(path) == here.as_ref()) {
            self.used_paths.insert(path);
            texts.push(text.clone());
        }
        texts
    }

    fn body(&mut self, fields: &[Field], spot: Spot) -> Result<Struct> {
        if fields.len() > MAX_FIELDS {
            let which = if spot.trail.depth() == 0 { "the root" } else { "this one" };
            let message = format!(
                "rustc cannot build a struct of over {MAX_FIELDS} fields, and {which} has {}",
                fields.len()
            );
            return Err(Error::unsupported(message).at(spot.trail));
        }
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let mut keys = Scope::default();
        let is_first: Vec<_> = names.iter().map(|name| keys.try_take(name)).collect();
        let mut members = Vec::with_capacity(fields.len());
        for ((field, identifier), is_first) in
            fields.iter().zip(field_identifiers(&names)).zip(is_first)
        {
            let trail = &spot.trail.field(&field.name);
            let key = if is_first { field.name.clone() } else { keys.take(&field.name, "_") };
            if !is_first {
                self.plan.losses.push(Loss::new(
                    LossKind::Reshaped,
                    trail,
                    format!("is renamed `{key}`"),
                    "a JSON object has each key once",
                ));
            }
            members.push(self.member(
                field,
                identifier,
                key,
                Spot {
                    trail,
                    name: &pascal_case(&field.name),
                    parent: spot.name,
                    weight: spot.weight + 1,
                },
            )?);
        }
        let derives = self
            .options
            .derives
            .iter()
            .cloned()
            .chain(self.given(&self.options.derives_at, spot.trail));
        let derives = derives.map(|derive| {
            if derive == "SparkSchema" { "schemagen::SparkSchema".to_owned() } else { derive }
        });
        Ok(Struct { name: spot.name.to_owned(), derives: derives.collect(), members })
    }

    fn member(
        &mut self,
        field: &Field,
        identifier: Ident,
        key: String,
        spot: Spot,
    ) -> Result<Member> {
        let typed = self.maybe_null(&field.data_type, field.nullable, spot)?;
        let is_repeated = self.lists_may_be_absent && typed.outer == Outer::Vec;
        let mut serde =
            Vec::from_iter((is_repeated || typed.is_wired && field.nullable).then_some("default"));
        if typed.is_wired {
            serde.push(r#"with = "wire""#);
        } else if is_repeated {
            self.plan.helpers.insert(Helper::OrEmpty);
            serde.push(r#"deserialize_with = "wire::or_empty""#);
        }
        let spark = self.states_types.then(|| SparkHints {
            data_type: (!typed.is_self_evident).then(|| field.data_type.to_string()),
            is_never_null: typed.outer == Outer::Json,
            metadata: (!field.metadata.is_empty())
                .then(|| serde_json::Value::from(field.metadata.clone()).to_string()),
        });
        let attributes = self.given(&self.options.attributes_at, spot.trail);
        Ok(Member {
            identifier,
            rust: typed.rust,
            description: field.documentation().map(str::to_owned),
            key,
            serde,
            spark,
            attributes,
        })
    }

    fn maybe_null(&mut self, data_type: &DataType, nullable: bool, spot: Spot) -> Result<RustType> {
        let typed =
            self.typed(data_type, Spot { weight: spot.weight + usize::from(nullable), ..spot })?;
        Ok(if nullable { self.wrapped(typed, "Option<", Helper::Option) } else { typed })
    }

    fn wrapped(&mut self, inner: RustType, open: &str, helper: Helper) -> RustType {
        self.plan.helpers.extend(inner.is_wired.then_some(helper));
        let outer = if helper == Helper::List { Outer::Vec } else { Outer::Other };
        RustType { rust: format!("{open}{}>", inner.rust), outer, ..inner }
    }

    fn typed(&mut self, data_type: &DataType, spot: Spot) -> Result<RustType> {
        if let Some(rust) = self.given(&self.options.types_at, spot.trail).pop() {
            return Ok(RustType {
                rust,
                outer: Outer::Other,
                is_wired: false,
                is_self_evident: false,
            });
        }
        if spot.weight > MAX_WEIGHT {
            return Err(Error::unsupported("rustc cannot build types nested this deep; --set this field or one around it to JSON").at(spot.trail));
        }
        let (one, weight) = (singular(spot.name), spot.weight + 1);
        match data_type {
            DataType::Struct(fields) => self.record(fields, spot),
            DataType::Range(bound) => Ok(RustType {
                is_self_evident: false,
                ..self.typed(&DataType::range_as_struct(bound), spot)?
            }),
            DataType::List(element) => {
                let inner = self.maybe_null(
                    &element.data_type,
                    element.nullable,
                    Spot { trail: &spot.trail.step(Step::Element), name: &one, weight, ..spot },
                )?;
                Ok(self.wrapped(inner, "Vec<", Helper::List))
            }
            DataType::Map(key, value) if key.is_nested() => {
                let why = "the keys of a JSON object are text";
                self.plan.losses.push(Loss::new(
                    LossKind::Reshaped,
                    spot.trail,
                    "becomes a list of `key` and `value`",
                    why,
                ));
                let entry = vec![
                    Field::new("key", (**key).clone()).with_nullable(false),
                    Field::new("value", value.data_type.clone()).with_nullable(value.nullable),
                ];
                self.typed(&DataType::list(DataType::Struct(entry), false), spot)
            }
            DataType::Map(key, value) => {
                let inner = self.maybe_null(
                    &value.data_type,
                    value.nullable,
                    Spot { trail: &spot.trail.step(Step::Value), name: &one, weight, ..spot },
                )?;
                let key_type =
                    if key.integer_range().is_some() { scalar(key, false).rust } else { "String" };
                let map = self.wrapped(
                    inner,
                    &format!("std::collections::BTreeMap<{key_type}, "),
                    Helper::Map,
                );
                Ok(RustType {
                    is_self_evident: map.is_self_evident && **key == DataType::STRING,
                    ..map
                })
            }
            _ => {
                let is_odd = !self.odd_numbers.is_empty()
                    && self.odd_numbers.contains(&Path::from(spot.trail));
                let is_raw = is_odd && *data_type == DataType::Json;
                let scalar = if is_raw {
                    RAW_JSON
                } else {
                    scalar(data_type, self.reads_quoted_numbers || is_odd)
                };
                self.plan.has_raw_json |= is_raw;
                self.plan.crates.extend(scalar.crates);
                self.plan
                    .helpers
                    .extend(scalar.helper.into_iter().flat_map(|helper| [Helper::Codec, helper]));
                Ok(RustType {
                    rust: scalar.rust.to_owned(),
                    outer: if matches!(
                        data_type,
                        DataType::Null | DataType::Json | DataType::Variant
                    ) {
                        Outer::Json
                    } else {
                        Outer::Other
                    },
                    is_wired: scalar.helper.is_some(),
                    is_self_evident: scalar.is_self_evident,
                })
            }
        }
    }

    fn record(&mut self, fields: &[Field], spot: Spot) -> Result<RustType> {
        let slot = self.slots.len();
        self.slots.push(None);
        let body = self.body(fields, spot)?;
        let rust = self.known.entry(body).or_insert_with_key(|body| {
            let name = if self.names.try_take(spot.name) {
                spot.name.to_owned()
            } else {
                self.names.take(&format!("{}{}", spot.parent, spot.name), "")
            };
            self.slots[slot] = Some(Struct { name: name.clone(), ..body.clone() });
            name
        });
        Ok(RustType {
            rust: rust.clone(),
            outer: Outer::Other,
            is_wired: false,
            is_self_evident: true,
        })
    }
}
