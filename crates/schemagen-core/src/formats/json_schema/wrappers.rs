//! Where a document has its tables: at its root, in a catalog's streams, or among its definitions.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::link::Linker;
use crate::grammar::document::Document;
use crate::grammar::linked::Root;
use crate::syntax::Dialect;
use crate::tables::Naming;
use crate::{Constraint, Entry, Path, Rows, Rule, Schema, Step, Table, TableName};

/// A root that has none of these only holds definitions.
const OF_A_VALUE: [&str; 8] = [
    "properties",
    "additionalProperties",
    "patternProperties",
    "items",
    "$ref",
    "allOf",
    "anyOf",
    "oneOf",
];

struct Found<'d> {
    naming: Naming,
    name: TableName,
    /// Its rows pass one of these. A tap sends a stream's schema again when it changes.
    schemas: Vec<&'d Value>,
    key: Vec<Path>,
    /// Airbyte lets any field be null or missing, whatever its schema says.
    allows_any_null: bool,
}

impl<'d> Found<'d> {
    fn new(naming: Naming, name: &str, schema: &'d Value) -> Self {
        Self {
            naming,
            name: TableName::parse(name),
            schemas: vec![schema],
            key: Vec::new(),
            allows_any_null: false,
        }
    }
}

pub(super) fn roots<'d>(document: &'d Document<'d>, linker: &mut Linker<'d>) -> Vec<Root> {
    let root = &document.root;
    let found = match crate::formats::registry::signs::streams(root) {
        [] => definitions(document),
        entries => streams(entries),
    };
    let link = |found: Found<'d>| {
        let (link, description) = linker.rows(&found.schemas);
        let name = found.name;
        let mut table = Table::new(Dialect::Spark);
        table.name = (found.naming == Naming::Table).then(|| name.clone());
        table.description = description.map(str::to_owned);
        table
            .constraints
            .extend((!found.key.is_empty()).then(|| Constraint::new(found.key, Rule::PrimaryKey)));
        let table = (table != Table::new(Dialect::Spark)).then_some(table);
        let finish = move |mut schema: Schema| {
            if found.allows_any_null {
                schema.rewrite(|_, field| field.nullable = true);
            }
            Schema { table: table.clone(), ..schema.with_rows(Rows::Existing) }
        };
        Root { naming: found.naming, name, link, finish: Box::new(finish) }
    };
    found.into_iter().map(link).collect()
}

fn definitions<'d>(document: &'d Document<'d>) -> Vec<Found<'d>> {
    let root = &document.root;
    let is_value =
        OF_A_VALUE.iter().any(|key| root.get(key).is_some_and(|part| !part.is_boolean()));
    // Beside a root, a definition is read only if it is picked.
    let naming = if is_value { Naming::Part } else { Naming::Variable };
    let mut found = Vec::new();
    for place in [&root["components"]["schemas"], &root["$defs"], &root["definitions"]] {
        found.extend(
            document
                .members_in_order(place)
                .into_iter()
                .map(|(name, schema)| Found::new(naming, name, schema)),
        );
    }
    // AsyncAPI's. One that only refers to a schema is that table again.
    for (name, message) in document.members_in_order(&root["components"]["messages"]) {
        let payload = message["payload"].get("schema").or(message.get("payload"));
        let is_new =
            |payload: &&Value| !payload["$ref"].as_str().is_some_and(|to| to.starts_with('#'));
        found.extend(payload.filter(is_new).map(|payload| Found::new(naming, name, payload)));
    }
    if is_value || found.is_empty() {
        found.insert(0, Found::new(Naming::File, Entry::NO_NAME, root));
    }
    found
}

/// One table for each stream. Those of one name are told apart by their ids or namespaces.
fn streams(entries: &[Value]) -> Vec<Found<'_>> {
    let (mut found, mut positions, mut uses) =
        (Vec::<Found>::new(), HashMap::new(), HashMap::<_, usize>::new());
    for (id, one) in entries.iter().filter_map(stream) {
        let at = *positions.entry((id, one.name.clone())).or_insert(found.len());
        if let Some(earlier) = found.get_mut(at) {
            earlier.schemas.extend(one.schemas);
        } else {
            *uses.entry(one.name.clone()).or_default() += 1;
            found.push(one);
        }
    }
    for ((id, name), at) in positions {
        if let Some(id) = id.filter(|_| uses[&name] > 1) {
            found[at].name = TableName::parse(&id);
        }
    }
    found
}

/// With a longer name for it, if it has one.
fn stream(entry: &Value) -> Option<(Option<String>, Found<'_>)> {
    // Airbyte's configured catalog has each stream inside its settings.
    let stream = if entry["stream"].is_object() { &entry["stream"] } else { entry };
    let name = ["stream", "name", "tap_stream_id"].iter().find_map(|key| stream[key].as_str());
    let name = name.unwrap_or(Entry::NO_NAME);
    let in_namespace = stream["namespace"].as_str().map(|namespace| format!("{namespace}.{name}"));
    let id = stream["tap_stream_id"].as_str().map(str::to_owned).or(in_namespace);
    let schema = stream.get("json_schema").or(stream.get("schema"))?;
    let in_metadata = stream["metadata"].as_array().into_iter().flatten();
    let keys =
        [&entry["primary_key"], &stream["source_defined_primary_key"], &stream["key_properties"]];
    let mut keys =
        keys.into_iter().chain(in_metadata.map(|one| &one["metadata"]["table-key-properties"]));
    let key = keys.find_map(|key| key.as_array().filter(|columns| !columns.is_empty()));
    let found = Found {
        key: key.into_iter().flatten().map(column).collect(),
        allows_any_null: stream.get("json_schema").is_some(),
        ..Found::new(Naming::Table, name, schema)
    };
    Some((id, found))
}

/// Singer names a key's column, and Airbyte lists the steps to it.
fn column(node: &Value) -> Path {
    let names = node.as_array().map_or(std::slice::from_ref(node), Vec::as_slice).iter();
    Path(names.filter_map(Value::as_str).map(|name| Step::Field(name.to_owned())).collect())
}

/// A Singer tap's output as a catalog of its `SCHEMA` messages, each still on its line.
pub(super) fn singer_messages(text: &str) -> Option<String> {
    let parsed =
        |line: &str| line.contains("\"SCHEMA\"").then(|| line.parse::<Value>().ok()).flatten();
    let is_schema = |line: &str| {
        parsed(line).is_some_and(|one| one["type"] == "SCHEMA" && one["schema"].is_object())
    };
    // A state may come first.
    text.lines().take(100).find(|line| is_schema(line))?;
    let (mut catalog, mut seen) = (String::from("{\"streams\": ["), HashSet::new());
    for line in text.lines() {
        if is_schema(line) && seen.insert(line) {
            catalog += if seen.len() > 1 { "," } else { "" };
            catalog += line;
        }
        catalog.push('\n');
    }
    Some(catalog + "]}")
}
