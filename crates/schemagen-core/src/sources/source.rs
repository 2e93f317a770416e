//! One of the files, objects, streams or tables that inputs stand for.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::input::Origin;
use super::remote::Object;
use super::{Input, Location, TableMark, without_compression};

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
        let path = input.given_path();
        let relative = path.and_then(Path::file_name).unwrap_or_default().into();
        let is_regular_file = path.is_some_and(Path::is_file);
        Self { name: input.name, origin: input.origin, relative, is_regular_file, depth: None }
    }

    pub(super) fn of_object(object: Object) -> Self {
        let (name, relative) =
            (object.path.display().to_string(), object.path.file_name().unwrap_or_default().into());
        Self {
            name,
            relative,
            origin: Origin::Object(object, None),
            is_regular_file: true,
            depth: None,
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
        let is_own_name =
            ["/dev/stdin", "/dev/fd/", "/proc/"].iter().any(|own| self.name.starts_with(own));
        self.origin.path().filter(|_| self.is_regular_file && !is_own_name)
    }

    /// Where it is read from, unless it is a stream of the program's own.
    pub fn place(&self) -> Option<&Path> {
        match self.origin {
            Origin::StandardInput => Some(Path::new("/dev/stdin")),
            _ => self.origin.path(),
        }
    }

    /// Its [`path`](Self::path), with the store that it is in.
    pub(crate) fn location(&self) -> Option<Location> {
        let store = match &self.origin {
            Origin::Object(object, _) => Some(object.store.clone()),
            _ => None,
        };
        Some(Location { path: self.path()?.to_owned(), store })
    }

    /// If this is a table's folder, where it is and how it was known.
    pub(crate) fn as_table(&self) -> Option<(&Location, TableMark)> {
        match &self.origin {
            Origin::Table(folder, mark) => Some((folder, *mark)),
            _ => None,
        }
    }

    /// Whether it is read over the network.
    pub fn is_remote(&self) -> bool {
        matches!(self.origin, Origin::Object(..))
    }

    /// The bytes as they are stored, if it is a regular file.
    pub fn size(&self) -> Option<u64> {
        match &self.origin {
            Origin::Path(path) if self.is_regular_file => Some(path.metadata().ok()?.len()),
            Origin::Object(object, _) => object.size,
            Origin::Lines(_, range) => Some(range.end.saturating_sub(range.start)),
            _ => None,
        }
    }

    /// The same source for a second reading, unless it is a stream.
    pub fn again(&self) -> Option<Source<'static>> {
        let origin = match &self.origin {
            Origin::Path(path) if self.path().is_some() => Origin::Path(path.clone()),
            Origin::Lines(path, range) => Origin::Lines(path.clone(), range.clone()),
            Origin::Object(object, _) => Origin::Object(object.clone(), None),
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
