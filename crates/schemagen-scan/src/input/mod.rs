//! Where data comes from, and how it is cut into pieces for the threads.

mod cuts;
mod partitions;
mod splitter;

use std::io::Read;
use std::path::{Path, PathBuf};

use schemagen_core::files::files_under;
use schemagen_core::{Error, ErrorKind, Result};

pub(crate) use partitions::Partitions;
pub(crate) use splitter::{Piece, Splitter};

/// JSON data to read.
pub struct Input<'a> {
    name: String,
    content: Content<'a>,
}

pub(crate) enum Content<'a> {
    /// Until it is expanded, also a folder or a glob.
    Path(PathBuf),
    /// The lines of a plain file that start within a range of bytes.
    Lines(PathBuf, std::ops::Range<u64>),
    Reader(Box<dyn Read + Send + 'a>),
}

impl<'a> Input<'a> {
    /// A file, a folder or a glob. gzip, zstd and bzip2 are found by content.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), content: Content::Path(path) }
    }

    /// Any stream, with the name that messages give it.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), content: Content::Reader(Box::new(reader)) }
    }

    /// JSON in memory.
    pub fn text(text: &'a str) -> Self {
        Self::reader("<text>", text.as_bytes())
    }

    /// The lines of an uncompressed UTF-8 file that start within `range`, so that several
    /// processes can share one file. The earlier lines are counted only to place the first
    /// malformed record.
    pub fn lines_of(path: impl Into<PathBuf>, range: std::ops::Range<u64>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), content: Content::Lines(path, range) }
    }

    /// The file that this is only a part of.
    pub(crate) fn whole_file(&self) -> Option<PathBuf> {
        if let Content::Lines(path, _) = &self.content { Some(path.clone()) } else { None }
    }

    pub(crate) fn into_content<'b>(self) -> Content<'b>
    where
        'a: 'b,
    {
        match self.content {
            Content::Path(path) => Content::Path(path),
            Content::Lines(path, range) => Content::Lines(path, range),
            Content::Reader(reader) => Content::Reader(reader),
        }
    }

    /// Two inputs with this one's content. A stream is kept in `spool` meanwhile.
    pub(crate) fn twice(self, spool: &mut Vec<tempfile::TempPath>) -> Result<[Input<'static>; 2]> {
        let (path, range) = match self.content {
            Content::Path(path)
                if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) =>
            {
                return Input::reader(self.name, std::fs::File::open(path)?).twice(spool);
            }
            Content::Path(path) => (path, None),
            Content::Lines(path, range) => (path, Some(range)),
            Content::Reader(mut reader) => {
                let mut file = tempfile::NamedTempFile::new()?;
                std::io::copy(&mut reader, &mut file)?;
                (spool.push_mut(file.into_temp_path()).to_path_buf(), None)
            }
        };
        let content = || {
            range.clone().map_or_else(
                || Content::Path(path.clone()),
                |range| Content::Lines(path.clone(), range),
            )
        };
        Ok([(); 2].map(|()| Input { name: self.name.clone(), content: content() }))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The stored bytes, if that can be known.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.content {
            Content::Path(path) => {
                path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
            }
            Content::Lines(_, range) => Some(range.end.saturating_sub(range.start)),
            Content::Reader(_) => None,
        }
    }
}

/// Replaces folders and globs with their files.
pub(crate) fn expand<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    partitions: &mut Partitions,
) -> Result<Vec<Input<'a>>> {
    let mut sources = Vec::new();
    for input in inputs {
        let Content::Path(path) = &input.content else {
            sources.push(input);
            continue;
        };
        let before = sources.len();
        for found in matches(path).map_err(|error| error.in_file(&input.name))? {
            let (is_itself, path) = (found == *path, found);
            if !path.is_dir() {
                let name = if is_itself { input.name.clone() } else { path.display().to_string() };
                sources.push(Input { name, content: Content::Path(path) });
                continue;
            }
            for file in files_under(&path)? {
                partitions.add(
                    file.parent()
                        .and_then(|folder| folder.strip_prefix(&path).ok())
                        .unwrap_or(Path::new("")),
                );
                sources.push(Input::path(file));
            }
        }
        if sources.len() == before {
            return Err(Error::new(ErrorKind::Io, "no data file is here").in_file(input.name));
        }
    }
    Ok(sources)
}

fn matches(path: &Path) -> Result<Vec<PathBuf>> {
    let pattern =
        match (path.metadata(), path.to_str().filter(|text| text.contains(['*', '?', '[']))) {
            (Ok(_), _) => return Ok(vec![path.to_owned()]),
            (Err(error), None) => return Err(error.into()),
            (Err(_), Some(pattern)) => pattern,
        };
    let invalid = |error: &dyn std::fmt::Display| Error::new(ErrorKind::Io, error.to_string());
    let mut found = Vec::new();
    for entry in glob::glob(pattern).map_err(|error| invalid(&error))? {
        let entry = entry.map_err(|error| invalid(&error))?;
        if !entry.file_name().is_some_and(schemagen_core::files::is_hidden) {
            found.push(entry);
        }
    }
    if found.is_empty() {
        Err(Error::new(ErrorKind::Io, "no file matches this pattern"))
    } else {
        Ok(found)
    }
}
