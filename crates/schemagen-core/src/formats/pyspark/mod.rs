//! Python modules that define PySpark `StructType`s.

mod package;
#[cfg(feature = "pyspark")]
mod read;
mod write;

use super::registry::{Claim, Descriptor, Packager, Reader, Render, SchemaText, Writer};
use crate::Engine;

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "pyspark",
    engine: Some(Engine::Spark),
    extensions: if cfg!(feature = "pyspark") { &["py"] } else { &[] },
    also_holds: Some("other code"),
    readers: &[Reader::Text { sniff, read }],
    writer: Some(Writer {
        file_stem: write::module_name,
        package: Some(Packager {
            stem: package::module_name,
            folder_index: Some(package::INDEX),
            write: package::write,
        }),
        ..Writer::new(&["py"], Render::Text(write::write))
    }),
};

fn sniff(text: &SchemaText) -> Claim {
    let is_used = |(at, word): (usize, &str)| {
        let rest = text.text[at + word.len()..].trim_start_matches(' ');
        rest.starts_with(['(', '.']) || rest.starts_with("as ")
    };
    let has_struct = text.text.match_indices("StructType").any(is_used);
    if has_struct && text.json_root().is_none() { Claim::Likely } else { Claim::No }
}

#[cfg(feature = "pyspark")]
use self::read::read;

#[cfg(not(feature = "pyspark"))]
fn read(_: &SchemaText) -> crate::Result<crate::Tables> {
    Err(crate::Error::feature_is_off("pyspark"))
}
