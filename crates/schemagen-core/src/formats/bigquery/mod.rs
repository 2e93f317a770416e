//! BigQuery's field lists: JSON, YAML and the inline form.

mod inline;
mod read;
mod table;
mod wrappers;
mod write;

use serde_json::Value;

use self::inline::{is_inline, read_inline};
use self::read::read_document;
use self::wrappers::{member, unwrap};
use self::write::write;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::grammar::bigquery_type::BigQueryType;
use crate::grammar::sql::Opening;
use crate::{Engine, ErrorKind, Result, Schema};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "bigquery",
    engine: Some(Engine::BigQuery),
    extensions: &["json", "yaml", "yml", "schema", "bq", "txt"],
    also_holds: None,
    readers: &[Reader::Text { sniff, read: |text| read(text).map(Into::into) }],
    writer: Some(Writer::new(&["json"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    if text.opens_like_json() {
        return text.json_root().map_or(Claim::No, sniff_json);
    }
    match text.opening() {
        _ if is_yaml(text) => Claim::Likely,
        Opening::ColumnWithColon if is_inline(text.text) && !text.text.contains(": ") => {
            Claim::Likely
        }
        Opening::ColumnWithColon if is_inline(text.text) => Claim::Possible,
        // A name may have spaces in it.
        _ if !text.is_named_yaml() && text.script().is_none() && read_inline(text.text).is_ok() => {
            Claim::Possible
        }
        _ => Claim::No,
    }
}

fn sniff_json(root: &Value) -> Claim {
    let fields = unwrap(wrappers::without_settings(root, &mut Vec::new()), &mut Vec::new())
        .unwrap_or_default();
    let type_of = |node| member(node, "type").and_then(Value::as_str);
    // To look for a slip is slow, and it is rare in all of the first few.
    let has_type = fields.iter().filter_map(type_of).any(BigQueryType::opens)
        || fields.iter().take(2).filter_map(type_of).any(BigQueryType::is_near_a_name);
    // A field whose `type` is misspelt still has its value.
    let is_type = |value: &Value| {
        value.as_str().and_then(BigQueryType::find).is_some_and(|found| *value == found.name)
    };
    let has_type =
        has_type
            || fields.iter().take(2).filter_map(Value::as_object).any(|node| {
                node.contains_key("name") && node.len() < 5 && node.values().any(is_type)
            });
    let has_mode = |node: &Value| member(node, "mode").and(member(node, "name")).is_some();
    // These keys are Spark's and Arrow's.
    let is_others = |node: &Value| node.get("nullable").is_some() && !has_mode(node);
    let has_its_mode = |node: &Value| {
        let mode = member(node, "mode").and_then(Value::as_str).unwrap_or_default();
        has_mode(node) && ["NULLABLE", "REQUIRED", "REPEATED"].contains(&mode)
    };
    if !has_type && !fields.iter().any(has_its_mode) {
        Claim::No
    } else if fields.iter().any(has_mode) {
        Claim::Sure
    } else if fields.iter().any(is_others) {
        Claim::Possible
    } else {
        Claim::Likely
    }
}

fn is_yaml(text: &SchemaText) -> bool {
    let opens_list =
        |line: &str| line.starts_with("- ") || line == "-" || line.starts_with("fields: [");
    text.opens_like_yaml() && text.text.lines().map(str::trim).any(opens_list)
}

fn read(text: &SchemaText) -> Result<Schema> {
    let schema = if text.opens_like_json() {
        read_document(text.json()?)
    } else if is_yaml(text) {
        read_yaml(text)
    } else {
        read_inline(text.text)
    };
    Ok(schema?.with_engine(Engine::BigQuery))
}

/// Most YAML is no schema, valid or not.
fn read_yaml(text: &SchemaText) -> Result<Schema> {
    let document = text.document().map_err(|error| {
        let is_other = error.kind() == ErrorKind::Schema && !text.looks_like_fields();
        if is_other { error.finding_no_schema() } else { error }
    })?;
    let is_other = sniff_json(&document.root) == Claim::No;
    read_document(document)
        .map_err(|error| if is_other { error.finding_no_schema() } else { error })
}
