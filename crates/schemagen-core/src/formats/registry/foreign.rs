//! Files that are known by sight but not read, so that each is refused by its name and never
//! taken for the nearest thing. Those whose feature may be off are among them.

use serde_json::Value;

use super::SchemaText;
use crate::grammar::document::registry_answer;
use crate::{Error, Remedy, Result};

const AVRO_PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

/// What the first bytes of a binary file show it to be, and what to do about it.
#[cfg(feature = "files")]
pub(super) fn binary(start: &[u8]) -> Option<&'static str> {
    // No text has the NUL that follows a tar file's mark, or stands in its header.
    let is_tar = start.get(257..262) == Some(b"ustar") && start.contains(&0);
    Some(match start {
        _ if is_tar => "this is a tar archive; unpack it first",
        [b'P', b'K', 3, 4, ..] => "this is a zip archive; unpack it first",
        [b'7', b'z', 0xbc, 0xaf, ..] => "this is a 7z archive; unpack it first",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            "this is compressed with xz; gzip, zstd and bzip2 are read"
        }
        [0x04, 0x22, 0x4d, 0x18, ..] => {
            "this is compressed with LZ4; gzip, zstd and bzip2 are read"
        }
        [b'O', b'R', b'C', next, ..] if !next.is_ascii_graphic() && *next != b' ' => {
            "this is an ORC file, which schemagen does not read"
        }
        // These come here only if their format is not built.
        [b'O', b'b', b'j', 1, ..] => "this is Avro, which needs schemagen's `avro` feature",
        [b'P', b'A', b'R', b'1', 0x15, ..] => {
            "this is Parquet, which needs schemagen's `parquet` feature"
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => {
            "this is Arrow, which needs schemagen's `arrow` feature"
        }
        _ => return None,
    })
}

/// Refuses the JSON of another schema language. One that could as well be a field list is let
/// through only if the user has named a format.
pub(super) fn refuse_schema(text: &SchemaText, is_named: bool) -> Result<()> {
    let Some(root) = text.json_root() else { return Ok(()) };
    let fields = text.json_fields();
    if !cfg!(feature = "avro") && is_avro(root) {
        return Err(Error::feature_is_off("avro").finding_no_schema());
    } else if !cfg!(feature = "json-schema") && is_json_schema(root) {
        return Err(Error::feature_is_off("json-schema").finding_no_schema());
    }
    let language = if is_avro(root) {
        return Ok(());
    } else if is_iceberg(root, fields) {
        "an Iceberg schema"
    } else if root["schemaType"] == "PROTOBUF" {
        "a Protobuf schema"
    } else if fields
        .iter()
        .any(|field| field["field"].is_string() && field["optional"].is_boolean())
    {
        "a Kafka Connect schema"
    } else if !is_named && text.extension != "avsc" && could_be_avro_list(root) {
        let error = Error::schema("this may be a list of Avro's records, or of BigQuery's");
        return Err(error.with_hint("say which with --from avro or --from bigquery"));
    } else {
        return Ok(());
    };
    let error = Error::no_schema(format!("this is {language}, which schemagen does not read"));
    Err(error.with_remedy(Remedy::Translate))
}

pub fn is_avro(node: &Value) -> bool {
    match (node, node["type"].as_str()) {
        (Value::Array(definitions), _) => definitions
            .iter()
            .any(|one| is_avro(one) && has_avro_key(one) || one["symbols"].is_array()),
        (_, Some("record" | "error")) => {
            node["fields"]
                .as_array()
                .is_some_and(|fields| fields.iter().all(|field| field.get("mode").is_none()))
                && node["name"].is_string()
                && node.get("mode").is_none()
        }
        (_, Some("enum")) => node["symbols"].is_array(),
        (_, Some("fixed")) => node["size"].is_number(),
        _ => {
            node["protocol"].is_string() && node["types"].is_array()
                || registry_answer(node).is_some_and(|(language, _)| language == "AVRO")
        }
    }
}

/// Whether a record has anything that only Avro does.
fn has_avro_key(record: &Value) -> bool {
    let is_avros = |node: &Value| {
        ["namespace", "doc", "aliases"].iter().any(|key| node.get(key).is_some())
            || !node["type"].is_string()
            || node["type"] == "long"
    };
    is_avros(record)
        || record["fields"].as_array().is_some_and(|fields| fields.iter().any(is_avros))
}

pub fn could_be_avro_list(root: &Value) -> bool {
    root.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(could_be_avro))
}

fn could_be_avro(record: &Value) -> bool {
    let is_primitive =
        |field: &Value| field["type"].as_str().is_some_and(|name| AVRO_PRIMITIVES.contains(&name));
    is_avro(record)
        && record["fields"].as_array().is_some_and(|fields| fields.iter().all(is_primitive))
}

fn is_iceberg(root: &Value, fields: &[Value]) -> bool {
    root.get("format-version").is_some()
        || fields.iter().any(|field| field["id"].is_number() && field["required"].is_boolean())
}

pub fn is_json_schema(root: &Value) -> bool {
    let has = |key| root.get(key).is_some();
    let is_schema = |node: &Value| {
        ["type", "$ref", "anyOf", "oneOf", "allOf"].iter().any(|key| node.get(key).is_some())
    };
    let are_schemas = |key| {
        root[key].as_object().is_some_and(|all| !all.is_empty() && all.values().all(is_schema))
    };
    let is_draft = |uri: &str| uri.contains("json-schema.org") || uri.contains("self-desc/schema");
    root["$schema"].as_str().is_some_and(is_draft)
        || ["openapi", "swagger", "asyncapi"]
            .iter()
            .any(|key| root[key].is_string() || root[key].is_number())
        || ["allOf", "anyOf", "oneOf"].iter().any(|key| root[key].is_array())
        || root["$ref"].is_string()
        || root["$defs"].is_object()
        || are_schemas("definitions")
        || are_schemas("properties") && !has("type")
        || root["properties"].is_object()
            && (root["type"] == "object"
                || root["type"].is_array()
                || !has("type") && (has("title") || has("required")))
        || root["type"] == "object" && (has("additionalProperties") || has("patternProperties"))
        || root["type"] == "array" && root["items"].is_object()
        || !streams(root).is_empty()
}

/// The streams of Singer's or Airbyte's catalog, or the one in a Singer message.
pub fn streams(root: &Value) -> &[Value] {
    let has_schema = |one: &Value| {
        [&one["schema"], &one["json_schema"], &one["stream"]["json_schema"]]
            .into_iter()
            .any(Value::is_object)
    };
    let listed = root["streams"].as_array().or(root["catalog"]["streams"].as_array());
    let alone = (root["type"] == "SCHEMA").then_some(std::slice::from_ref(root));
    listed.map(Vec::as_slice).or(alone).filter(|all| all.iter().any(has_schema)).unwrap_or_default()
}

/// The refusal for a text whose first lines have equally many cells, under a header of bare names.
pub(super) fn csv(text: &str) -> Option<Error> {
    let mut lines =
        text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    let (header, row) = (lines.next()?.trim(), lines.next()?);
    let is_separated_by = |separator: char| {
        let cells = |line: &str| {
            line.split('"').step_by(2).map(|bare| bare.matches(separator).count()).sum::<usize>()
        };
        let is_name =
            |cell: &str| !cell.trim().is_empty() && !cell.contains(['{', '[', '(', '<', ':', '`']);
        // Each column of DDL has two words or more.
        let is_not_ddl = header.split(separator).any(|cell| !cell.trim().contains(' '));
        cells(header) > 0
            && cells(header) == cells(row)
            && header.split(separator).all(is_name)
            && is_not_ddl
    };
    let is_csv = [',', ';', '\t'].into_iter().any(is_separated_by);
    is_csv.then(|| {
        Error::no_schema("this looks like CSV; schemagen reads schemas and JSON data, but no CSV")
    })
}
