//! `merge` and `infer --base` may replace a schema that they read, but not every one.

use std::collections::HashMap;

use schemagen_core::sources::{Destination, FileId};

use crate::{Entry, Error, ErrorKind, Result, Tables};

/// The inputs that the result must not replace, and what each is.
#[derive(Default)]
pub(super) struct Protected(HashMap<FileId, String>);

impl Protected {
    pub fn add(&mut self, tables: &Tables, are_found: bool) {
        for entry in &tables.entries {
            self.add_entry(entry, are_found);
        }
        for file in &tables.referred {
            let what = format!("{} is a file that an input refers to", file.display());
            self.0.extend(FileId::of(file).map(|id| (id, what)));
        }
    }

    /// Protects a table's file if a search found it, or if it holds more than columns.
    fn add_entry(&mut self, entry: &Entry, is_found: bool) {
        let Some(file) = entry.place.as_deref().and_then(FileId::of) else { return };
        if let Some(more) = entry.also_holds {
            self.0.insert(file, format!("{} is an input that may hold {more}", entry.file));
        } else if is_found {
            self.0.insert(file, format!("{} is an input", entry.file));
        }
    }

    pub fn refuse_to_overwrite(&self, destination: &Destination) -> Result<()> {
        let file = destination.path().and_then(FileId::of);
        let Some(what) = file.and_then(|file| self.0.get(&file)) else { return Ok(()) };
        let error = Error::new(ErrorKind::Usage, format!("{what}, and would be overwritten"));
        Err(error.with_hint("name another place with -o"))
    }
}
