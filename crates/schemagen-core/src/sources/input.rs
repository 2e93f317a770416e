//! What a user names, and the files and streams that it stands for.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Filter, without_compression};

/// A file, a folder, a glob or a stream to read.
pub struct Input<'a> {
    pub(super) name: String,
    pub(super) origin: Origin<'a>,
    pub(super) filter: Filter,
    table: Option<String>,
}

pub(super) enum Origin<'a> {
    /// In an `Input`, also a folder or a glob.
    Path(PathBuf),
    /// The lines of a plain file that start within a range of bytes.
    Lines(PathBuf, Range<u64>),
    StandardInput,
    Stream(Box<dyn Read + Send + 'a>),
}

impl<'a> Input<'a> {
    fn new(name: String, origin: Origin<'a>) -> Self {
        Self { name, origin, filter: Filter::default(), table: None }
    }

    /// A file, a folder or a glob. gzip, zstd and bzip2 are found by content.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self::new(path.display().to_string(), Origin::Path(path))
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
        match &self.origin {
            Origin::Path(path) | Origin::Lines(path, _) => Some(path),
            Origin::StandardInput | Origin::Stream(_) => None,
        }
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

/// One file or stream.
pub struct Source<'a> {
    pub(super) name: String,
    pub(super) origin: Origin<'a>,
    pub(super) relative: PathBuf,
    pub(super) is_regular_file: bool,
    /// If a search found it, how many folders lie between it and the path that was given or matched.
    pub(super) depth: Option<usize>,
}

impl<'a> Source<'a> {
    /// An input taken as one file or stream, whatever its name looks like.
    pub fn single(input: Input<'a>) -> Self {
        let Input { name, origin, .. } = input;
        let path = match &origin {
            Origin::Path(path) | Origin::Lines(path, _) => Some(path.as_path()),
            Origin::StandardInput | Origin::Stream(_) => None,
        };
        let relative = path.and_then(Path::file_name).unwrap_or_default().into();
        Self {
            name,
            relative,
            is_regular_file: path.is_some_and(Path::is_file),
            depth: None,
            origin,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a folder or a glob gave it, and it was not named itself.
    pub fn is_found(&self) -> bool {
        self.depth.is_some()
    }

    /// How many folders lie between it and the path that was given, or that a glob matched.
    pub fn depth(&self) -> usize {
        self.depth.unwrap_or(0)
    }

    /// Its path below the folder that was named or that a glob starts in, or else its bare name.
    /// A stream's is empty.
    pub fn relative(&self) -> &Path {
        &self.relative
    }

    /// The path under which an engine could read it too. A stream or a device has none, nor has a
    /// name such as `/dev/stdin`, which only this process sees so.
    pub fn path(&self) -> Option<&Path> {
        let (Origin::Path(path) | Origin::Lines(path, _)) = &self.origin else { return None };
        let is_own_name =
            ["/dev/stdin", "/dev/fd/", "/proc/"].iter().any(|own| self.name.starts_with(own));
        Some(path.as_path()).filter(|_| self.is_regular_file && !is_own_name)
    }

    /// The bytes as they are stored, if it is a regular file.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Path(path) if self.is_regular_file => Some(path.metadata().ok()?.len()),
            Origin::Lines(_, range) => Some(range.end.saturating_sub(range.start)),
            _ => None,
        }
    }

    /// The same source for a second reading, unless it is a stream.
    pub fn again(&self) -> Option<Source<'static>> {
        let origin = match &self.origin {
            Origin::Path(path) if self.path().is_some() => Origin::Path(path.clone()),
            Origin::Lines(path, range) => Origin::Lines(path.clone(), range.clone()),
            _ => return None,
        };
        let (name, relative) = (self.name.clone(), self.relative.clone());
        Some(Source {
            name,
            origin,
            relative,
            is_regular_file: self.is_regular_file,
            depth: self.depth,
        })
    }

    /// If this is some lines of a file, the bytes in which they start.
    pub fn line_range(&self) -> Option<Range<u64>> {
        match &self.origin {
            Origin::Lines(_, range) => Some(range.clone()),
            _ => None,
        }
    }

    /// If this is some lines of a file, all of that file.
    pub fn whole_file(&self) -> Option<Source<'static>> {
        match &self.origin {
            Origin::Lines(path, _) => Some(Source::single(Input::path(path))),
            _ => None,
        }
    }
}

/// A file's name without its extension, nor that of its compression: `orders` for `orders.json.gz`.
pub fn stem(path: &Path) -> String {
    without_compression(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
