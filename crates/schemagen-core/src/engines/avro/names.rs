//! The names that Avro takes, and those that we make for its types.

use std::collections::{HashMap, HashSet};

use crate::grammar::avro::{PRIMITIVES, full_name, split_name};
use crate::text::is_identifier;
use crate::{DataType, Error, Field, Remedy, Schema, Trail};

pub(super) fn broken_rule(name: &str) -> Option<String> {
    (!is_identifier(name)).then(|| {
        "Avro allows only A-Z, a-z, 0-9 and _ in a name, and no digit at its start".to_owned()
    })
}

/// Every field whose name Avro forbids.
pub(super) fn refusals(schema: &Schema) -> Vec<Error> {
    let mut refusals = Vec::new();
    let mut check = |fields: &[Field], parent: &Trail| {
        let mut seen = HashSet::with_capacity(fields.len());
        for Field { name, .. } in fields {
            let twice = || "Avro allows no name twice in a record".to_owned();
            let Some(rule) = broken_rule(name).or((!seen.insert(name)).then(twice)) else {
                continue;
            };
            let remedy = if is_identifier(name) { Remedy::Rename } else { Remedy::FixNames };
            let refusal = Error::unsupported(rule).with_remedy(remedy);
            refusals.push(refusal.at(&parent.field(name)));
        }
    };
    check(&schema.fields, &Trail::ROOT);
    schema.visit(|trail, data_type, _| {
        if let DataType::Struct(fields) = data_type {
            check(fields, trail);
        }
    });
    refusals
}

/// Any text as a name.
pub(super) fn allowed(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if is_identifier(&name) { name } else { format!("_{name}") }
}

/// Any text as the name of a type. With a capital, it is none of Avro's own.
fn type_name(text: &str) -> String {
    let mut name = allowed(text);
    name[..1].make_ascii_uppercase();
    name
}

/// The rule that the full name of a type breaks, if any.
pub(super) fn broken_type_rule(full: &str) -> Option<String> {
    let name = split_name(full).1;
    let is_primitive = name == "null" || PRIMITIVES.contains(&name);
    let own = is_primitive.then(|| "Avro allows no type with the name of a primitive".to_owned());
    full.split('.').find_map(broken_rule).or(own)
}

/// The full names that are taken, and how often each was asked for.
#[derive(Default)]
pub(super) struct Names(HashMap<String, usize>);

impl Names {
    /// The name, or the same in another namespace. Resolution does not compare namespaces.
    pub fn take(&mut self, wanted: &str) -> String {
        let uses = self.0.entry(wanted.to_owned()).or_default();
        *uses += 1;
        if *uses == 1 {
            return wanted.to_owned();
        }
        let (namespace, name) = split_name(wanted);
        let other = full_name(&full_name(namespace, &format!("_{uses}")), name);
        self.take(&other)
    }
}

/// `shop.orders.Lines` for the field `lines` of `shop.Orders`. No other field bears on it, so a
/// name stays the same while the schema grows.
pub(super) fn child_name(parent: &str, field: &str) -> String {
    let (namespace, name) = split_name(parent);
    let own = allowed(name).to_ascii_lowercase();
    // Java could not have a class and a package of one name.
    let own = if own == name { own + "_types" } else { own };
    full_name(&full_name(namespace, &own), &type_name(field))
}
