//! A path on the disk or in a store, for the readers that look at other files than their own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::remote::Store;
use super::{Input, Source};
use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Location {
    pub path: PathBuf,
    /// `None` for the disk.
    pub(super) store: Option<Arc<dyn Store>>,
}

/// Which files of a folder are wanted. By default, those that stand directly in it.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "stores"), allow(dead_code, reason = "the disk lists all at once"))]
pub(crate) struct Search<'a> {
    /// Also those of the folders below it.
    pub is_deep: bool,
    /// A store may leave out the names that do not start so.
    pub start: &'a str,
    /// A store may leave out the names up to this one.
    pub after: Option<&'a str>,
    /// A store may stop after a few.
    pub wants_few: bool,
}

impl Location {
    /// Another path in the same store.
    pub fn at(&self, path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), store: self.store.clone() }
    }

    pub fn join(&self, name: &str) -> Self {
        self.at(self.path.join(name))
    }

    /// The regular file that is here, if any. A pipe or a device may never end.
    pub fn file(&self) -> Result<Option<Source<'static>>> {
        match &self.store {
            Some(store) => Ok(store.clone().object(&self.path, None)?.map(Source::of_object)),
            None => {
                Ok(Some(Source::single(Input::path(&self.path))).filter(|_| self.path.is_file()))
            }
        }
    }

    /// The files of this folder in order of name, less the hidden ones. If there is no such folder,
    /// there are none.
    pub fn files(&self, search: Search) -> Result<Vec<Source<'static>>> {
        let Some(store) = &self.store else { return files_on_disk(&self.path, search) };
        let mut objects = store.clone().list(&self.path, search)?.objects;
        objects.retain(|object| {
            let below = object.path.strip_prefix(&self.path).unwrap_or(&object.path);
            !below.iter().any(is_hidden)
        });
        Ok(objects.into_iter().map(Source::of_object).collect())
    }
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn files_on_disk(folder: &Path, search: Search) -> Result<Vec<Source<'static>>> {
    let start = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    if !start.is_dir() {
        return Ok(Vec::new());
    }
    let depth = if search.is_deep { usize::MAX } else { 1 };
    let walk = walkdir::WalkDir::new(start).follow_links(true).max_depth(depth).sort_by_file_name();
    let mut files = Vec::new();
    for entry in
        walk.into_iter().filter_entry(|one| one.depth() == 0 || !is_hidden(one.file_name()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let below = entry.path().strip_prefix(start).unwrap_or(entry.path());
                files.push(Source::single(Input::path(folder.join(below))));
            }
            Err(error) if error.depth() == 0 => {
                return Err(Error::from(std::io::Error::from(error)).in_file(folder.display()));
            }
            _ => {}
        }
    }
    Ok(files)
}
