//! Folders and globs on the disk.

use std::path::{Path, PathBuf};

use super::patterns::{self, is_pattern, literal_start};
use super::{Found, Listing, TableMark};
use crate::sources::input::Origin;
use crate::sources::output::resolved;
use crate::sources::{Input, Location, Source};
use crate::{Error, ErrorKind, Result};

impl<'a> Listing<'a> {
    pub(super) fn add_from_disk(&mut self, input: Input<'a>) -> Result<()> {
        if let Origin::Path(path) = &input.origin {
            let metadata = path.metadata();
            self.begin(on_disk(path), metadata.is_err());
            match metadata {
                Ok(found) if found.is_dir() => return self.add_named_folder(path),
                Ok(_) => {}
                Err(_) if is_pattern(path) => return self.add_matches(path),
                Err(error) => return Err(error.into()),
            }
        }
        self.sources.push(Source::single(input));
        Ok(())
    }

    fn add_named_folder(&mut self, folder: &Path) -> Result<()> {
        let around = self.selection.around_mark(folder);
        match [Some(folder), around].into_iter().flatten().find_map(|table| self.table_at(table)) {
            Some((table, mark)) => self.add_table(table, mark, None),
            None => self.add_folder(folder)?,
        }
        Ok(())
    }

    fn table_at(&self, folder: &Path) -> Option<(Location, TableMark)> {
        let has_files = |mark: &&TableMark| {
            let mut files = folder.join(mark.folder).read_dir().into_iter().flatten().flatten();
            files.any(|file| (mark.is_its_file)(&file.file_name().to_string_lossy()))
        };
        Some((on_disk(folder), *self.selection.table_marks.iter().find(has_files)?))
    }

    fn add_matches(&mut self, pattern: &Path) -> Result<()> {
        let matches = glob::glob(&patterns::text_of(pattern)).map_err(patterns::invalid)?;
        let mut matches: Vec<PathBuf> = matches.collect::<Result<_, _>>().map_err(|error| {
            let path = error.path().to_owned();
            Error::from(std::io::Error::from(error)).in_file(path.display())
        })?;
        if matches.is_empty() {
            return Err(patterns::no_match());
        }
        matches.sort();
        // `**` matches a folder and also what is in it.
        matches.dedup_by(|inner, outer| inner.starts_with(outer));
        self.is_searched = true;
        for path in matches {
            if !path.is_dir() {
                self.add_matched_file(path)?;
            } else if self.enters_match(&path, self.table_at(&path)) {
                self.add_folder(&path)?;
            }
        }
        self.patterns.push(resolved_pattern(pattern).map_err(patterns::invalid)?);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        self.is_searched = true;
        self.folders.insert(resolved(folder));
        let walk = walkdir::WalkDir::new(folder).follow_links(true).min_depth(1);
        let mut entries = walk.sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.pass_unreadable(error, folder)?;
                    continue;
                }
            };
            let (file_type, is_link) = (entry.file_type(), entry.path_is_symlink());
            let (depth, path) = (entry.depth() - 1, entry.into_path());
            if !file_type.is_dir() {
                self.add_file(Found::OnDisk { path, is_regular: file_type.is_file() }, depth);
            } else if !self.enters(&path, self.table_at(&path), depth) {
                entries.skip_current_dir();
            } else if self.is_output_folder(&path) {
                entries.skip_current_dir();
                let files = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
                let files = files.map(walkdir::DirEntry::into_path);
                self.among_outputs.extend(files.filter(|file| (self.selection.takes_file)(file)));
            } else if is_link {
                self.folders.insert(resolved(&path));
            }
        }
        Ok(())
    }

    /// A broken link is an error only if it is one of the files that are meant.
    fn pass_unreadable(&mut self, error: walkdir::Error, folder: &Path) -> Result<()> {
        let path = error.path().unwrap_or(folder).to_owned();
        let is_unwanted_link = path.is_symlink() && !(self.selection.takes_file)(&path)
            || self.filter.excludes(&path, self.relative(&path));
        if path != folder && (self.is_hidden(&path) || is_unwanted_link) {
            self.skip(Found::OnDisk { path, is_regular: false });
            return Ok(());
        }
        let error = match error.into_io_error() {
            Some(_) if path.is_symlink() && !path.exists() => {
                Error::new(ErrorKind::Io, "this link leads nowhere")
            }
            Some(cause) => cause.into(),
            None => Error::new(ErrorKind::Io, "this link leads to a folder around it"),
        };
        Err(error.in_file(path.display()))
    }

    fn add_matched_file(&mut self, path: PathBuf) -> Result<()> {
        let is_regular = match path.metadata() {
            Ok(metadata) => metadata.is_file(),
            Err(error) if (self.selection.takes_file)(&path) && !self.is_hidden(&path) => {
                return Err(Error::from(error).in_file(path.display()));
            }
            Err(_) => false,
        };
        self.add_file(Found::OnDisk { path, is_regular }, 0);
        Ok(())
    }
}

fn on_disk(path: &Path) -> Location {
    Location { path: path.to_owned(), store: None }
}

impl Input<'_> {
    /// The file or folder that is named or, for a glob, the folder that it searches.
    pub fn place(&self) -> Option<&Path> {
        let path = self.given_path()?;
        let place = if path.exists() { path } else { literal_start(path) };
        Some(if place.as_os_str().is_empty() { Path::new(".") } else { place })
    }
}

/// The pattern for the resolved paths of what `pattern` matches.
fn resolved_pattern(pattern: &Path) -> Result<glob::Pattern, glob::PatternError> {
    let start = literal_start(pattern);
    let rest = pattern.strip_prefix(start).unwrap_or(pattern);
    let start = glob::Pattern::escape(&resolved(&Path::new(".").join(start)).to_string_lossy());
    glob::Pattern::new(&Path::new(&start).join(rest).to_string_lossy())
}
