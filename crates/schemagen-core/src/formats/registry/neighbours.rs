//! The other files that a schema refers to. Each is read once, however many schemas do.
#![cfg_attr(not(feature = "avro"), allow(dead_code, reason = "only some formats refer to files"))]

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use elsa::FrozenMap;

use crate::grammar::document::Document;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{Location, Source};
use crate::{Error, Result};

/// Where a schema's file is.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub file: &'a Location,
    /// The folder in which a search found it.
    pub top: Option<&'a Path>,
    pub neighbours: &'a Neighbours,
}

#[derive(Default)]
pub(crate) struct Neighbours {
    remembered: FrozenMap<(PathBuf, TypeId), Box<dyn Any>>,
    used: RefCell<BTreeSet<PathBuf>>,
}

impl Neighbours {
    /// Works something out for a file or a folder, unless that has been done.
    pub fn remembered<T: Any>(&self, path: &Path, make: impl FnOnce() -> T) -> Option<&T> {
        let key = (path.to_owned(), TypeId::of::<T>());
        let known = self.remembered.get(&key);
        known.unwrap_or_else(|| self.remembered.insert(key, Box::new(make()))).downcast_ref()
    }

    /// A file that a schema is built from.
    pub fn document(&self, file: &Location) -> Result<&Document<'static>> {
        self.used.borrow_mut().insert(file.path.clone());
        let document = self.remembered(&file.path, || {
            let found = self
                .find(file)
                .and_then(|found| found.ok_or_else(|| Error::schema("there is no such file")));
            read(found.map_err(|error| error.in_file(file.path.display()))?)
        });
        document.ok_or_else(|| Error::schema("it cannot be read"))?.as_ref().map_err(Clone::clone)
    }

    /// The file that is there, if any. A store is asked once.
    pub fn find(&self, file: &Location) -> Result<Option<Source<'static>>> {
        let Some(found) = self.remembered(&file.path, || file.file()) else { return Ok(None) };
        Ok(found.as_ref().map_err(Clone::clone)?.as_ref().and_then(Source::again))
    }

    pub fn into_used(self) -> Vec<PathBuf> {
        self.used.into_inner().into_iter().collect()
    }
}

pub(crate) fn read(source: Source) -> Result<Document<'static>> {
    let name = source.name().to_owned();
    let parse = || {
        let bytes = source.open()?.read_up_to(MAX_SCHEMA_BYTES)?.ok_or_else(too_large)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Document::of_any_syntax(text).and_then(Document::unwrapped)
    };
    Ok(parse().map_err(|error| error.in_file(&name))?.in_file(name))
}
