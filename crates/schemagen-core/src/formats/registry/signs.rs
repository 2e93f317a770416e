//! How Avro, JSON Schema and Iceberg are known. This is built even if they are not, so that none is
//! then taken for a list of BigQuery's or Spark's fields.

use serde_json::Value;

use crate::grammar::document::registry_answer;

const AVRO_PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

const JSON_TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "object", "array", "null"];

pub fn is_avro(node: &Value) -> bool {
    match (node, node["type"].as_str()) {
        (Value::Array(members), _) => {
            let is_union = members.iter().any(|one| AVRO_PRIMITIVES.iter().any(|name| one == name));
            members.iter().any(|one| {
                is_avro(one) && (is_union || has_avro_key(one)) || one["symbols"].is_array()
            })
        }
        (_, Some("record" | "error")) => {
            node["fields"]
                .as_array()
                .is_some_and(|fields| fields.iter().all(|field| field.get("mode").is_none()))
                && node["name"].is_string()
                && node.get("mode").is_none()
        }
        (_, Some("array")) => is_avro(&node["items"]),
        (_, Some("map")) => is_avro(&node["values"]),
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

pub fn is_json_schema(root: &Value) -> bool {
    let is_draft = |uri: &str| uri.contains("json-schema.org") || uri.contains("self-desc/schema");
    let has_version = |key: &&str| root[key].is_string() || root[key].is_number();
    let says_so = root["$schema"].as_str().is_some_and(is_draft)
        || ["openapi", "swagger", "asyncapi"].iter().any(has_version);
    let has_parts = match root["type"].as_str() {
        Some("object") => {
            root["properties"].is_object()
                || ["additionalProperties", "patternProperties"]
                    .iter()
                    .any(|key| root.get(key).is_some())
        }
        Some("array") => root["items"].is_object() && !is_avro(root),
        // Data has `properties` too, so its members must show it.
        None if root["type"].is_null() => are_subschemas(&root["properties"]),
        None => root["type"].is_array() && root["properties"].is_object(),
        _ => false,
    };
    let has_definitions = root["$defs"].is_object() || are_subschemas(&root["definitions"]);
    says_so || has_parts || combines_others(root) || has_definitions || !streams(root).is_empty()
}

fn combines_others(node: &Value) -> bool {
    node["$ref"].is_string() || ["allOf", "anyOf", "oneOf"].iter().any(|key| node[key].is_array())
}

/// Whether each member of an object could be a schema, and one surely is.
fn are_subschemas(object: &Value) -> bool {
    let members = || object.as_object().into_iter().flat_map(|all| all.values());
    let has_type = |node: &Value| {
        node["type"].is_array() || JSON_TYPES.iter().any(|word| node["type"] == *word)
    };
    let could_be = |node: &Value| {
        node.is_boolean() || node.is_object() && (has_type(node) || node.get("type").is_none())
    };
    let surely_is =
        |node: &Value| has_type(node) || combines_others(node) || node["enum"].is_array();
    members().all(could_be) && members().any(surely_is)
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

pub fn is_iceberg(root: &Value) -> bool {
    let is_its_field = |field: &Value| field["id"].is_number() && field["required"].is_boolean();
    let node = root.get("schema").unwrap_or(root);
    let has_its_keys = node["type"] == "struct" && node["schema-id"].is_number();
    iceberg_metadata(root).is_some()
        || has_its_keys
        || node["fields"].as_array().is_some_and(|fields| fields.iter().any(is_its_field))
}

/// A metadata file, or the one in a REST catalog's answer.
pub fn iceberg_metadata(root: &Value) -> Option<&Value> {
    let has_any = |node: &Value, keys: [&str; 4]| keys.iter().any(|key| node.get(key).is_some());
    [root, &root["metadata"]].into_iter().find(|node| {
        node.get("format-version").is_some()
            && has_any(node, ["schemas", "schema", "table-uuid", "location"])
    })
}
