//! What a user names.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::remote::{Object, Turn, Url};
use super::{Filter, Location, StorageOptions, TableMark};

/// A file, a folder, a glob, a URL or a stream to read.
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) origin: Origin<'a>,
    pub(super) filter: Filter,
    /// If there is one, the path in `origin` is as much of it as may be shown.
    pub(super) url: Option<Url>,
    pub(super) storage: StorageOptions,
    table: Option<String>,
}

pub(super) enum Origin<'a> {
    /// In an `Input`, also a folder or a glob.
    Path(PathBuf),
    /// The lines of a plain file that start within a range of bytes.
    Lines(PathBuf, Range<u64>),
    StandardInput,
    Stream(Box<dyn Read + Send + 'a>),
    /// These two come only from a listing.
    Object(Object, Option<Turn>),
    Table(Location, TableMark),
}

impl Origin<'_> {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) | Self::Lines(path, _) => Some(path),
            Self::Object(object, _) => Some(&object.path),
            Self::Table(folder, _) => Some(&folder.path),
            Self::StandardInput | Self::Stream(_) => None,
        }
    }
}

impl<'a> Input<'a> {
    fn new(name: String, origin: Origin<'a>) -> Self {
        let (filter, storage) = Default::default();
        Self { name, origin, filter, url: None, storage, table: None }
    }

    /// A file, a folder or a glob, on the disk or at a URL such as `s3://lake/orders`. gzip, zstd
    /// and bzip2 are found by content.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let mut path = path.into();
        if let Some(local) = path.to_str().and_then(|text| text.strip_prefix("file://")) {
            path = local.into();
        }
        let url = Url::parse(&path);
        let path = url.as_ref().map_or(path, |url| url.shown().into());
        Self { url, ..Self::new(path.display().to_string(), Origin::Path(path)) }
    }

    /// A path as a command line gives it, where `-` is standard input.
    pub fn argument(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path.as_os_str() == "-" {
            return Self::new("<stdin>".to_owned(), Origin::StandardInput);
        }
        Self::path(path)
    }

    /// Any stream, with the name that messages give it.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        Self::new(name.into(), Origin::Stream(Box::new(reader)))
    }

    /// The same input, of whose folders and globs only some files are meant.
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The same input, with settings for the store that it may be in.
    pub fn with_storage_options(self, storage: StorageOptions) -> Self {
        Self { storage, ..self }
    }

    /// The same input, of whose tables only this one is meant, if one is named.
    pub fn with_table(self, table: Option<&str>) -> Self {
        Self { table: table.map(str::to_owned), ..self }
    }

    /// The table that is meant, if one is named.
    pub fn table(&self) -> Option<&str> {
        self.table.as_deref()
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path as it was given, unless this is a stream.
    pub fn given_path(&self) -> Option<&Path> {
        self.origin.path()
    }

    /// JSON in memory.
    pub fn text(text: &'a str) -> Self {
        Self::reader("<text>", text.as_bytes())
    }

    /// The lines of an uncompressed UTF-8 file that start within `range`, so that several
    /// processes can share one file. The earlier lines are counted only to place the first
    /// malformed record.
    pub fn lines_of(path: impl Into<PathBuf>, range: Range<u64>) -> Self {
        let path = path.into();
        Self::new(path.display().to_string(), Origin::Lines(path, range))
    }
}
