//! The current schema and the clauses in a table's metadata.

use std::collections::HashMap;

use serde_json::Value;

use super::read::SchemaReader;
use crate::engines::lakehouse::{FORMAT_VERSION, Identities, add_property, table_of};
use crate::formats::registry::signs::iceberg_metadata;
use crate::grammar::document::Document;
use crate::syntax::Dialect;
use crate::{
    Constraint, Engine, Error, Loss, Partitioning, Path, Result, Rows, Rule, Schema, Table,
    TableName, TimeUnit, Trail,
};

const NEWEST_VERSION: u64 = 3;
/// These describe the table as it is, and Spark takes none of them for a new one.
const RECORDS: [&str; 5] =
    ["owner", "provider", "location", "schema.name-mapping.default", "current-snapshot-id"];

pub(super) fn read(document: &Document) -> Result<Schema> {
    let (root, metadata) = (&document.root, iceberg_metadata(&document.root));
    let (node, mut identities) = match metadata {
        Some(metadata) => {
            let mut identities =
                Identities::of_table(metadata["table-uuid"].as_str().map(str::to_owned));
            identities.last_id =
                metadata["last-column-id"].as_u64().unwrap_or(0).min(i32::MAX as u64);
            (current_schema(document, metadata)?, identities)
        }
        None => (root.get("schema").unwrap_or(root), Identities::default()),
    };
    identities.schema_id = node["schema-id"].as_u64();
    let mut reader = SchemaReader::new(document, identities);
    let mut schema = Schema::new(reader.root(node)?).with_rows(Rows::Connected);
    let columns = Columns { document, paths: &reader.paths };
    if let Some(metadata) = metadata {
        schema.table = Some(clauses(metadata, &columns, &mut reader.losses)?);
    }
    let key = document.optional(node, "identifier-field-ids", Value::as_array, &Trail::ROOT)?;
    if let Some(ids) = key.filter(|ids| !ids.is_empty()) {
        let key = Constraint::new(
            ids.iter().map(|id| columns.path(id)).collect::<Result<_>>()?,
            Rule::PrimaryKey,
        );
        schema.table.get_or_insert_with(|| Table::new(Dialect::Spark)).constraints.push(key);
    }
    schema.table.iter_mut().for_each(|table| table.normalize(&schema.fields));
    schema.declared = vec![reader.identities.declaration(Engine::Iceberg, reader.foreign_losses)];
    Ok(schema.with_losses(reader.losses))
}

fn current_schema<'v>(document: &Document, metadata: &'v Value) -> Result<&'v Value> {
    let version = document.need(metadata, FORMAT_VERSION, Value::as_u64, &Trail::ROOT)?;
    if !(1..=NEWEST_VERSION).contains(&version) {
        let message = format!(
            "this is version {version} of Iceberg's format, and schemagen reads 1 to {NEWEST_VERSION}"
        );
        return Err(Error::unsupported(message)
            .with_hint("save the table's schema alone as JSON, and pass that file"));
    }
    // A view's is that of its current version.
    let id = match item(&metadata["versions"], "version-id", &metadata["current-version-id"]) {
        Some(of_view) => &of_view["schema-id"],
        None => &metadata["current-schema-id"],
    };
    let only = metadata.get("schema").filter(|_| version == 1 && id.is_null());
    (only.or(item(&metadata["schemas"], "schema-id", id))).ok_or_else(|| {
        document.error("none of `schemas` has the `current-schema-id`", metadata, &Trail::ROOT)
    })
}

fn item<'v>(list: &'v Value, key: &str, id: &Value) -> Option<&'v Value> {
    list.as_array()?.iter().find(|item| id.is_number() && item[key] == *id)
}

struct Columns<'a> {
    document: &'a Document<'a>,
    paths: &'a HashMap<u64, Path>,
}

impl Columns<'_> {
    fn path(&self, id: &Value) -> Result<Path> {
        let found = id.as_u64().and_then(|id| self.paths.get(&id)).cloned();
        found.ok_or_else(|| {
            self.document.error("the current schema has no field of this id", id, &Trail::ROOT)
        })
    }
}

fn clauses(metadata: &Value, columns: &Columns, losses: &mut Vec<Loss>) -> Result<Table> {
    let mut table = table_of("iceberg");
    let folder = metadata["location"]
        .as_str()
        .and_then(|place| place.trim_end_matches('/').rsplit('/').next());
    table.name =
        folder.filter(|name| !name.is_empty()).map(|name| TableName(vec![name.to_owned()]));
    for (key, value) in metadata["properties"].as_object().into_iter().flatten() {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if key == "comment" {
            table.description = Some(value);
        } else if !RECORDS.contains(&key.as_str()) {
            add_property(&mut table, key, &value);
        }
    }
    add_property(&mut table, FORMAT_VERSION, &metadata[FORMAT_VERSION].to_string());

    let levels = match item(&metadata["partition-specs"], "spec-id", &metadata["default-spec-id"]) {
        Some(spec) => &spec["fields"],
        None if metadata["default-spec-id"].is_null()
            && metadata["partition-specs"].get(1).is_none() =>
        {
            metadata.get("partition-spec").unwrap_or(&metadata["partition-specs"][0]["fields"])
        }
        None => {
            return Err(columns.document.error(
                "none of `partition-specs` has the `default-spec-id`",
                metadata,
                &Trail::ROOT,
            ));
        }
    };
    for level in levels.as_array().into_iter().flatten() {
        let transform = columns.document.need(level, "transform", Value::as_str, &Trail::ROOT)?;
        // Version 1 keeps a level that was dropped as `void`.
        if transform == "void" {
            continue;
        }
        let source = level.get("source-id").or(level["source-ids"].get(0)).unwrap_or(level);
        match partitioning(transform, columns.path(source)?)
            .filter(|_| level["source-ids"].get(1).is_none())
        {
            Some(known) => table.partitioning.push(known),
            None => losses.push(Loss::of_clause(
                format_args!("the partitioning by {transform}"),
                "that transform is not known",
            )),
        }
    }
    let order = item(&metadata["sort-orders"], "order-id", &metadata["default-sort-order-id"]);
    if order.is_some_and(|order| order["fields"].get(0).is_some()) {
        losses.push(Loss::of_clause("the sort order", "no CREATE TABLE has a place for it"));
    }
    Ok(table)
}

fn partitioning(transform: &str, column: Path) -> Option<Partitioning> {
    if transform == "identity" {
        return Some(Partitioning::Column(column));
    } else if let Some(unit) = TimeUnit::named(transform) {
        return Some(Partitioning::Time(column, unit));
    }
    let (name, count) = transform.strip_suffix(']')?.split_once('[')?;
    let count: u32 = count.parse().ok().filter(|_| ["bucket", "truncate"].contains(&name))?;
    Some(Partitioning::Other(format!("{name}({count}, {column})")))
}
