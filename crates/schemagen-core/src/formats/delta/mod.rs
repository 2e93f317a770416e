//! A Delta table's folder, of which only the log is read.

mod actions;
mod checkpoint;
mod features;
mod log;
mod table;

use super::registry::{Descriptor, Reader};
use crate::sources::{Location, TableMark};
use crate::{Engine, Result, Schema};

const LOG: &str = "_delta_log";

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "delta",
    engine: Some(Engine::Spark),
    extensions: &["delta"],
    also_holds: Some("rows"),
    readers: &[Reader::Folder { mark: TableMark { folder: LOG, is_its_file: |_| true }, read }],
    writer: None,
};

fn read(table: &Location) -> Result<Schema> {
    let (protocol, metadata, clustering) = log::current_state(&table.join(LOG))?.into_parts()?;
    features::refuse_unknown(&protocol)?;
    table::schema_of(metadata, clustering)
}
