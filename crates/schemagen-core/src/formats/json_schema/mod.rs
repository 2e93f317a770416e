//! JSON Schema, drafts 4 to 2020-12, alone or in OpenAPI and in Singer's and Airbyte's catalogs.
//!
//! A schema constrains values, and declares no types. `keywords` works out which `values` each
//! allows, following `references`, and `link` picks the narrowest type that holds them.

mod choice;
mod keywords;
mod link;
mod references;
mod scalars;
mod values;
mod wrappers;
mod write;

use self::link::Linker;
use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer, signs};
use crate::grammar::document::{Document, registry_answer};
use crate::{Result, Tables};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "json-schema",
    engine: None,
    extensions: &["json", "yaml", "yml"],
    also_holds: Some("constraints"),
    readers: &[Reader::Text { sniff, read }],
    writer: Some(Writer::new(&["json"], Render::Text(write::write))),
};

/// A text that is not plain JSON is parsed only if it has one of these.
const MARKS: [&str; 6] = ["$schema", "$ref", "properties", "openapi", "swagger", "asyncapi"];

fn sniff(text: &SchemaText) -> Claim {
    let could_parse =
        text.opens_like_json() || text.opens_like_yaml() || text.text.starts_with('/');
    let has = |mark| text.text.contains(mark);
    if text.json_root().is_none() && !(could_parse && MARKS.into_iter().any(has)) {
        return Claim::No;
    }
    match text.document().map(|document| &document.root) {
        Ok(root) if let Some((language, _)) = registry_answer(root) => {
            if language == "JSON" {
                Claim::Sure
            } else {
                Claim::No
            }
        }
        Ok(root) if signs::is_json_schema(root) => Claim::Sure,
        // Data may have such a key too.
        Ok(root) if text.is_format_named && root["properties"].is_object() => Claim::Possible,
        Ok(_) => Claim::No,
        Err(_) if wrappers::singer_messages(text.text).is_some() => Claim::Sure,
        Err(error) if error.remedy().is_some() => Claim::No,
        // It is broken, and its reader will say where.
        Err(_) if has("json-schema.org/") || has("\"properties\"") && has("\"object\"") => {
            Claim::Likely
        }
        Err(_) => Claim::No,
    }
}

fn read(text: &SchemaText) -> Result<Tables> {
    let tables = |document: &Document| {
        let mut linker = Linker::new(document, text.place);
        let roots = wrappers::roots(document, &mut linker);
        Ok(linker.finish()?.into_tables(roots))
    };
    match text.document() {
        Err(_) if let Some(messages) = wrappers::singer_messages(text.text) => {
            tables(&Document::json(&messages)?)
        }
        document => document?.within(tables),
    }
}
