//! BigQuery's field lists: JSON, YAML and the inline form.

mod inline;
mod read;
mod wrappers;
mod write;

use serde_json::Value;

use self::inline::{is_inline, read_inline};
use self::read::read_document;
use self::wrappers::{member, unwrap};
use self::write::write;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer};
use crate::grammar::document::Document;
use crate::grammar::sql::{BigQueryType, Opening};
use crate::{Engine, Result, Schema};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "bigquery",
    engine: Some(Engine::BigQuery),
    extensions: &["json", "yaml", "yml", "schema", "bq", "txt"],
    holds_data: false,
    reader: Some(Reader::Text { sniff, read }),
    writer: Some(Writer::new(&["json"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    if text.opens_like_json() {
        return text.json_root().map_or(Claim::No, sniff_json);
    }
    match (is_yaml(text.text), text.opening()) {
        (_, Opening::Table | Opening::SparkTable) => Claim::No,
        // A comment in DDL may hold any lines, so DDL that parses is DDL.
        (true, Opening::TypeInField | Opening::Struct) => Claim::Possible,
        (true, _) => Claim::Likely,
        (false, Opening::ColumnWithColon) if is_inline(text.text) && !text.text.contains(": ") => {
            Claim::Likely
        }
        (false, _) if is_inline(text.text) => Claim::Possible,
        (false, _) => Claim::No,
    }
}

fn sniff_json(root: &Value) -> Claim {
    let fields = unwrap(root, &mut Vec::new()).unwrap_or_default();
    let is_field = |node: &Value| {
        let type_name = member(node, "type").and_then(Value::as_str);
        type_name.is_some_and(BigQueryType::is_near_a_name)
    };
    let has_mode = |node: &Value| member(node, "mode").and(member(node, "name")).is_some();
    // These keys are Spark's and Arrow's.
    let is_others = |node: &Value| node.get("nullable").is_some() && !has_mode(node);
    if !fields.iter().any(is_field) {
        Claim::No
    } else if fields.iter().any(has_mode) {
        Claim::Sure
    } else if fields.iter().any(is_others) {
        Claim::Possible
    } else {
        Claim::Likely
    }
}

fn is_yaml(text: &str) -> bool {
    let opens_list =
        |line: &str| line.starts_with("- ") || line == "-" || line.starts_with("fields: [");
    text.lines().map(str::trim).any(opens_list)
}

fn read(text: &SchemaText) -> Result<Schema> {
    let schema = if text.opens_like_json() {
        read_document(text.json()?)
    } else if is_yaml(text.text) {
        read_document(&Document::yaml(text.text)?)
    } else {
        read_inline(text.text)
    };
    Ok(schema?.with_engine(Engine::BigQuery))
}
