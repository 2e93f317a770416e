//! Iceberg: a table's folder, one of its metadata files, or a bare schema, which is also written.

mod current;
mod read;
mod table;
mod write;

use super::registry::{Claim, Descriptor, Reader, Render, SchemaText, Writer, signs};
use crate::sources::{Location, TableMark};
use crate::{Engine, Format, Result, Schema, Tables};

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "iceberg",
    engine: Some(Engine::Iceberg),
    extensions: &["json"],
    also_holds: Some("a table's history"),
    readers: &[
        Reader::Text { sniff, read: |text| table::read(text.json()?).map(Tables::from) },
        Reader::Folder {
            mark: TableMark { folder: current::FOLDER, is_its_file: current::is_icebergs },
            read: read_folder,
        },
    ],
    writer: Some(Writer::new(&["json"], Render::Text(write::write))),
};

fn sniff(text: &SchemaText) -> Claim {
    if text.json_root().is_some_and(signs::is_iceberg) { Claim::Sure } else { Claim::No }
}

fn read_folder(table: &Location) -> Result<Schema> {
    let file = current::metadata_file(&table.join(current::FOLDER))?;
    let name = file.name().to_owned();
    let read =
        file.open().and_then(|opened| Schema::from_reader(opened.reader, Some(Format::Iceberg)));
    let mut schema = read.map_err(|error| error.finding_fault().in_file(name))?;
    // Its folder names it, wherever it was first written.
    schema.table.iter_mut().for_each(|table| table.name = None);
    Ok(schema)
}
