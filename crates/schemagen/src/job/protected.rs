//! `merge` and `infer --base` may replace a schema that they read, but not every one.

use std::collections::HashMap;

use schemagen_core::formats::SchemaFile;
use schemagen_core::sources::{Destination, FileId, Source};

use crate::{Error, ErrorKind, Result, Schema};

/// The inputs that the result must not replace, and what each is.
#[derive(Default)]
pub(super) struct Protected(HashMap<FileId, String>);

impl Protected {
    pub fn add(&mut self, source: &Source) {
        if let Some(file) = source.file_id() {
            self.0.insert(file, format!("{} is an input", source.name()));
        }
    }

    /// Reads a schema, and protects its file if that holds more than that.
    pub fn read(&mut self, source: Source) -> Result<Schema> {
        let (name, file) = (source.name().to_owned(), source.file_id());
        let SchemaFile { schema, also_holds } = source.read_schema(None)?;
        if let (Some(file), Some(more)) = (file, also_holds) {
            self.0.insert(file, format!("{name} is an input that may hold {more}"));
        }
        Ok(schema)
    }

    pub fn refuse_to_overwrite(&self, destination: &Destination) -> Result<()> {
        let file = destination.path().and_then(FileId::of);
        let Some(what) = file.and_then(|file| self.0.get(&file)) else { return Ok(()) };
        let error = Error::new(ErrorKind::Usage, format!("{what}, and would be overwritten"));
        Err(error.with_hint("name another place with -o"))
    }
}
