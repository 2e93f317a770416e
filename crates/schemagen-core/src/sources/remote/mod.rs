//! Objects in a store: how they are named, and how their bytes are asked for.
#![cfg_attr(not(feature = "stores"), allow(dead_code, reason = "there is no store to ask"))]

mod options;
mod parts;
mod read_ahead;
mod url;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub use options::StorageOptions;
pub(super) use parts::Parts;
pub(super) use read_ahead::Turn;
pub use read_ahead::{Need, read_ahead};
pub use url::refuse_url_as_output;
pub(super) use url::{Service, Url};

use super::Search;
use super::compression::ByteStream;
use crate::Result;

/// A bucket, a container or a web server. Its paths are whole URLs, with no secret in them.
pub(super) trait Store: Send + Sync {
    /// The object at a path, if there is one. `query` is for a web server.
    fn object(self: Arc<Self>, path: &Path, query: Option<&str>) -> Result<Option<Object>>;

    fn list(self: Arc<Self>, folder: &Path, search: Search) -> Result<Listed>;

    /// Asks at once for a range of an object, or else for all of it. Reading waits for the answer,
    /// and fails if the object is no longer the one that was found.
    fn fetch(&self, object: &Object, range: Option<Range<u64>>) -> ByteStream<'static>;

    /// How many parts all its readers have asked for ahead of their need.
    fn parts_ahead(&self) -> &AtomicUsize;
}

/// What is in a folder.
#[derive(Default)]
pub(super) struct Listed {
    /// In order of path.
    pub objects: Vec<Object>,
    /// Those that a search which is not deep did not enter.
    pub folders: Vec<PathBuf>,
}

/// One version of an object.
#[derive(Clone)]
pub(super) struct Object {
    pub store: Arc<dyn Store>,
    pub path: PathBuf,
    /// `None` if it can only be read from start to end.
    pub size: Option<u64>,
    /// Its ETag.
    pub version: Option<String>,
    /// It may be a signature, and is never shown.
    pub query: Option<String>,
}

impl Object {
    pub fn fetch(&self, range: Range<u64>) -> ByteStream<'static> {
        if range.is_empty() {
            return Box::new(std::io::empty());
        }
        self.store.fetch(self, Some(range))
    }
}

#[cfg(feature = "stores")]
pub(super) use super::cloud::Connections;

/// Stands in for the connections that the feature `stores` makes.
#[cfg(not(feature = "stores"))]
#[derive(Default)]
pub(super) struct Connections {}

#[cfg(not(feature = "stores"))]
impl Connections {
    pub fn store(&mut self, _url: &Url, _options: &StorageOptions) -> Result<Arc<dyn Store>> {
        Err(crate::Error::feature_is_off("stores"))
    }
}
