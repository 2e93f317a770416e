//! Writes Avro's JSON. A named type is defined where it is first used.

use std::collections::HashSet;

use super::{Avro, Body, Kind, Named, RecordField, Type, split_name};
use crate::Metadata;
use crate::grammar::json_out::Json;

type Members<'a> = Vec<(&'a str, Json<'a>)>;

impl Avro {
    /// One of its types, as a schema that stands alone.
    pub fn to_json<'a>(&'a self, of: &'a Type) -> Json<'a> {
        Printer { avro: self, defined: HashSet::new() }.any_type(of, "")
    }
}

struct Printer<'a> {
    avro: &'a Avro,
    defined: HashSet<usize>,
}

impl<'a> Printer<'a> {
    fn any_type(&mut self, of: &'a Type, namespace: &str) -> Json<'a> {
        let name = Json::Text(self.avro.branch_name(of));
        let members = match &of.kind {
            Kind::Union(branches) => {
                return Json::Array(
                    branches.iter().map(|one| self.any_type(one, namespace)).collect(),
                );
            }
            Kind::Named(index) if self.defined.insert(*index) => {
                return self.definition(&self.avro.named[*index], namespace);
            }
            Kind::Named(_) => return name,
            Kind::Array(items) => vec![("type", name), ("items", self.any_type(items, namespace))],
            Kind::Map(values) => vec![("type", name), ("values", self.any_type(values, namespace))],
            _ if of.properties.is_empty() => return name,
            _ => vec![("type", name)],
        };
        with_properties(members, &of.properties)
    }

    fn definition(&mut self, named: &'a Named, outer_namespace: &str) -> Json<'a> {
        let (namespace, name) = split_name(&named.name);
        let (kind, body) = match &named.body {
            Body::Record(fields) => {
                let fields = fields.iter().map(|field| self.field(field, namespace)).collect();
                (
                    if named.is_error { "error" } else { "record" },
                    vec![("fields", Json::Array(fields))],
                )
            }
            Body::Enum(symbols, default) => {
                let mut body = vec![("symbols", Json::of(symbols.clone()))];
                body.extend(default.as_deref().map(|symbol| ("default", Json::Text(symbol))));
                ("enum", body)
            }
            Body::Fixed(size) => ("fixed", vec![("size", Json::of(*size))]),
        };
        let mut members = vec![("type", Json::Text(kind)), ("name", Json::Text(name))];
        if namespace != outer_namespace {
            members.push(("namespace", Json::Text(namespace)));
        }
        members.extend(named.doc.as_deref().map(|doc| ("doc", Json::Text(doc))));
        let relative = |alias: &String| match split_name(alias) {
            (own, name) if own == namespace => name.to_owned(),
            ("", name) => format!(".{name}"),
            _ => alias.clone(),
        };
        if !named.aliases.is_empty() {
            members.push(("aliases", Json::of(Vec::from_iter(named.aliases.iter().map(relative)))));
        }
        members.extend(body);
        with_properties(members, &named.properties)
    }

    fn field(&mut self, field: &'a RecordField, namespace: &str) -> Json<'a> {
        let mut members =
            vec![("name", Json::Text(&field.name)), ("type", self.any_type(&field.of, namespace))];
        members.extend(field.doc.as_deref().map(|doc| ("doc", Json::Text(doc))));
        members.extend(field.default.as_ref().map(|default| ("default", Json::Borrowed(default))));
        members.extend(field.order.as_deref().map(|order| ("order", Json::Text(order))));
        if !field.aliases.is_empty() {
            members.push(("aliases", Json::of(field.aliases.clone())));
        }
        with_properties(members, &field.properties)
    }
}

fn with_properties<'a>(mut members: Members<'a>, properties: &'a Metadata) -> Json<'a> {
    members.extend(properties.iter().map(|(key, value)| (key.as_str(), Json::Borrowed(value))));
    Json::Object(members)
}
