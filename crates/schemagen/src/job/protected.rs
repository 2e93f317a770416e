//! `merge` and `infer --base` may replace a schema that they read, but not every one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use schemagen_core::sources::{Destination, FileId};

use crate::{Entry, Error, ErrorKind, Result, Tables};

/// The inputs that the result must not replace, and what each is.
#[derive(Default)]
pub(super) struct Protected {
    files: HashMap<FileId, String>,
    /// Those that are tables.
    folders: Vec<PathBuf>,
}

impl Protected {
    pub fn add(&mut self, tables: &Tables, are_found: bool) {
        for entry in &tables.entries {
            self.add_entry(entry, are_found);
        }
        for file in &tables.referred {
            let what = format!("{} is a file that an input refers to", file.display());
            self.files.extend(FileId::of(file).map(|id| (id, what)));
        }
    }

    /// Protects a table's file if a search found it, or if it holds more than columns.
    fn add_entry(&mut self, entry: &Entry, is_found: bool) {
        self.folders.extend(
            entry
                .place
                .as_deref()
                .filter(|place| place.is_dir())
                .and_then(|folder| folder.canonicalize().ok()),
        );
        let Some(file) = entry.place.as_deref().and_then(FileId::of) else { return };
        if let Some(more) = entry.also_holds {
            self.files.insert(file, format!("{} is an input that may hold {more}", entry.file));
        } else if is_found {
            self.files.insert(file, format!("{} is an input", entry.file));
        }
    }

    fn as_file_of_table(&self, path: &Path) -> Option<String> {
        let around = path.parent()?.canonicalize().ok()?;
        let is_among_its_files =
            |table: &PathBuf| around.starts_with(table) && (path.exists() || around != *table);
        self.folders
            .iter()
            .any(is_among_its_files)
            .then(|| format!("{} lies in a table among the inputs", path.display()))
    }

    pub fn refuse_to_overwrite(&self, destination: &Destination) -> Result<()> {
        let file = destination.path().and_then(FileId::of);
        let in_table = destination.path().and_then(|path| self.as_file_of_table(path));
        let Some(what) = file.and_then(|file| self.files.get(&file)).or(in_table.as_ref()) else {
            return Ok(());
        };
        let error = Error::new(ErrorKind::Usage, format!("{what}, and would be overwritten"));
        Err(error.with_hint("name another place with -o"))
    }
}
