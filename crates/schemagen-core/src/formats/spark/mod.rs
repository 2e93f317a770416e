//! `StructType.json()`.

mod read;
mod write;

use serde_json::Value;

use self::read::read;
use self::write::write;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer, signs};
use crate::Engine;

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "spark",
    engine: Some(Engine::Spark),
    extensions: &["json"],
    also_holds: None,
    readers: &[Reader::Text { sniff, read: |text| read(text).map(Into::into) }],
    writer: Some(Writer::new(&["json"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    let fields = text.json_fields();
    let any_has = |key| fields.iter().any(|field| field.get(key).is_some());
    let is_struct = text.json_root().is_some_and(|root| root["type"] == "struct");
    // Spark's names for types are in small letters, and its nested types are objects.
    let has_its_type = |field: &Value| match &field["type"] {
        Value::String(name) => name.starts_with(char::is_lowercase),
        other => other["type"].is_string(),
    };
    if any_has("mode") || text.json_root().is_some_and(signs::is_iceberg) {
        Claim::No
    } else if is_struct {
        Claim::Sure
    } else if !any_has("nullable") || !fields.iter().all(has_its_type) {
        Claim::No
    } else if any_has("metadata") {
        Claim::Sure
    } else {
        Claim::Likely
    }
}
