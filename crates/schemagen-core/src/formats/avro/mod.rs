//! Avro's schemas: `.avsc` files, protocols, a registry's answers and the headers of data files.

mod container;
mod folder;
mod read;

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer, signs};
use crate::engines::avro::to_avro;
use crate::grammar::document::registry_answer;
use crate::{Engine, Result, Schema, WriteOptions, Written};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "avro",
    engine: Some(Engine::Avro),
    extensions: &["avsc", "avpr", "avro", "json"],
    also_holds: Some("other types"),
    readers: &[
        Reader::Text { sniff, read: read::read_text },
        Reader::Binary {
            sniff: container::sniff,
            read: container::read,
            part_extensions: &["avro"],
        },
    ],
    writer: Some(Writer::new(&["avsc"], Render::Text(write))),
};

fn sniff(text: &SchemaText) -> Claim {
    let is_named_so = ["avsc", "avpr"].contains(&text.extension);
    let has_record = || ["\"record\"", "type: record"].iter().any(|mark| text.text.contains(mark));
    let is_data = || text.json().is_err_and(|error| error.remedy().is_some());
    if !is_named_so && text.json_root().is_none() && (!has_record() || is_data()) {
        return Claim::No;
    }
    match text.document().map(|document| &document.root) {
        Ok(root) if let Some((language, _)) = registry_answer(root) => {
            if language == "AVRO" {
                Claim::Sure
            } else {
                Claim::No
            }
        }
        Ok(root) if signs::is_avro(root) => Claim::Sure,
        Ok(root) if signs::could_be_avro_list(root) && !is_named_so => Claim::Possible,
        _ if is_named_so => Claim::Likely,
        _ => Claim::No,
    }
}

fn write(schema: &Schema, options: &WriteOptions) -> Result<Written> {
    let Written { output: avro, losses } = to_avro(schema, options)?;
    Ok(Written { output: avro.to_json(&avro.root).to_text()?, losses })
}
