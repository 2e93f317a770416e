//! From inputs to sources: folders and globs become their files.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::input::Origin;
use super::output::{FileId, resolved};
use super::{Filter, Input, Source};
use crate::text::counted;
use crate::{Error, ErrorKind, Loss, LossKind, Result};

/// Which files of a folder or a glob are meant. A file that is named itself always is.
pub struct Selection {
    /// What such files hold, for messages: `schema` or `data`.
    pub noun: &'static str,
    /// Whether to pass over a file or a folder of this name.
    pub is_hidden: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Whether a folder that a glob matches is entered even if it is hidden.
    pub enters_any_match: bool,
    /// Whether a file that is not hidden is meant.
    pub takes_file: Box<dyn Fn(&Path) -> bool + Send + Sync>,
    /// A folder not to enter, since it holds the outputs.
    pub output_folder: Option<PathBuf>,
}

/// The sources that some inputs stand for.
pub struct Listing<'a> {
    /// In the order of the inputs, and within each in order of name.
    pub sources: Vec<Source<'a>>,
    /// What messages call the first input.
    pub first_input: String,
    /// Which files those are, also once they have been taken to be read.
    places: Vec<PathBuf>,
    selection: Selection,
    /// That of the input that is being listed, and the folder that its paths are relative to.
    filter: Filter,
    top: PathBuf,
    skipped: Vec<PathBuf>,
    filtered: Vec<PathBuf>,
    /// Files that would be sources, if they were not in the output folder.
    among_outputs: Vec<PathBuf>,
    /// The folders and the patterns that were searched, with links resolved.
    folders: HashSet<PathBuf>,
    patterns: Vec<glob::Pattern>,
}

impl<'a> Listing<'a> {
    /// Lists the inputs. One that gives no source is an error.
    pub fn new(
        inputs: impl IntoIterator<Item = Input<'a>>,
        mut selection: Selection,
    ) -> Result<Self> {
        selection.output_folder = selection.output_folder.as_deref().map(resolved);
        let mut listing = Self {
            sources: Vec::new(),
            first_input: String::new(),
            places: Vec::new(),
            selection,
            filter: Filter::default(),
            top: PathBuf::new(),
            skipped: Vec::new(),
            filtered: Vec::new(),
            among_outputs: Vec::new(),
            folders: HashSet::new(),
            patterns: Vec::new(),
        };
        for input in inputs {
            let (name, before) = (input.name.clone(), listing.sources.len());
            if before == 0 {
                listing.first_input.clone_from(&name);
            }
            listing.add(input).map_err(|error| error.in_file(&name))?;
            if listing.sources.len() == before {
                let left_out = if listing.filtered.is_empty() {
                    ""
                } else {
                    ", but for those that are left out"
                };
                let message = format!("no {} file is here{left_out}", listing.selection.noun);
                return Err(Error::new(ErrorKind::Io, message).in_file(name));
            }
        }
        listing.places =
            listing.sources.iter().filter_map(Source::place).map(Path::to_owned).collect();
        Ok(listing)
    }

    /// Counts among the sources, which no output may replace, files that those refer to.
    pub(crate) fn add_referred(&mut self, files: &[PathBuf]) {
        self.places.extend_from_slice(files);
    }

    /// Whether a folder or a glob was among the inputs.
    pub fn has_searched(&self) -> bool {
        !self.folders.is_empty() || !self.patterns.is_empty()
    }

    /// Notes of what was passed over.
    pub fn notes(&self) -> Vec<Loss> {
        let unwanted =
            skipped_note(&self.skipped, &format!("hidden, or not {} files", self.selection.noun));
        unwanted
            .into_iter()
            .chain(skipped_note(&self.filtered, "left out by --include or --exclude"))
            .collect()
    }

    /// How many files and folders were passed over.
    pub fn skipped_count(&self) -> usize {
        self.skipped.len() + self.filtered.len()
    }

    /// A note of the files in the output folder that are not among `outputs`, and were not read.
    pub fn note_on_output_folder<'p>(
        &self,
        outputs: impl IntoIterator<Item = &'p Path>,
    ) -> Option<Loss> {
        if self.among_outputs.is_empty() {
            return None;
        }
        let outputs: HashSet<_> = outputs.into_iter().map(FileId::of).collect();
        let mut others = self.among_outputs.clone();
        others.retain(|file| !outputs.contains(&FileId::of(file)));
        skipped_note(&others, "in the output folder")
    }

    /// Refuses outputs that would replace a source, or that would be one on the next run.
    pub fn refuse_to_overwrite<'p>(
        &self,
        outputs: impl IntoIterator<Item = &'p Path>,
    ) -> Result<()> {
        let mut source_ids = None;
        for output in outputs {
            let is_source = FileId::of(output)
                .is_some_and(|id| source_ids.get_or_insert_with(|| self.file_ids()).contains(&id));
            let problem = if is_source {
                "is an input, and would be overwritten"
            } else if self.would_list(output) {
                "is among the inputs, so the next run would read it"
            } else if self.is_skipped_data(output) {
                "lies among the inputs and holds data or code, which would be overwritten"
            } else {
                continue;
            };
            let message = format!("{} {problem}; name another place with -o", output.display());
            return Err(Error::new(ErrorKind::Usage, message));
        }
        Ok(())
    }

    /// A name such as `_b.json` is no input for one engine, but its rows are the user's all the same.
    fn is_skipped_data(&self, output: &Path) -> bool {
        let is_skipped = || {
            let output = resolved(output);
            self.skipped
                .iter()
                .chain(&self.filtered)
                .any(|skipped| output.starts_with(resolved(skipped)))
        };
        self.skipped_count() > 0
            && output.is_file()
            && Source::single(Input::path(output)).holds_users_work()
            && is_skipped()
    }

    fn file_ids(&self) -> HashSet<FileId> {
        self.places.iter().filter_map(|place| FileId::of(place)).collect()
    }

    fn add(&mut self, input: Input<'a>) -> Result<()> {
        if let Origin::Path(path) = &input.origin {
            self.filter = input.filter.clone();
            self.top = if path.exists() { path } else { literal_start(path) }.to_owned();
            match path.metadata() {
                Ok(found) if found.is_dir() => return self.add_folder(path),
                Ok(_) => {}
                Err(_) if is_pattern(path) => return self.add_matches(path),
                Err(error) => return Err(error.into()),
            }
        }
        self.sources.push(Source::single(input));
        Ok(())
    }

    fn add_matches(&mut self, pattern: &Path) -> Result<()> {
        let invalid = |error: glob::PatternError| {
            Error::new(ErrorKind::Usage, error.to_string()).caused_by(error)
        };
        let mut has_match = false;
        for found in glob::glob(&pattern.to_string_lossy()).map_err(invalid)? {
            let path = found.map_err(|error| {
                let path = error.path().to_owned();
                Error::from(std::io::Error::from(error)).in_file(path.display())
            })?;
            has_match = true;
            if self.is_hidden(&path) && !(self.selection.enters_any_match && path.is_dir()) {
                self.skip(path);
            } else if path.is_dir() {
                self.add_folder(&path)?;
            } else {
                self.add_matched_file(path)?;
            }
        }
        if !has_match {
            return Err(Error::new(ErrorKind::Io, "no file matches this pattern"));
        }
        self.patterns.push(resolved_pattern(pattern).map_err(invalid)?);
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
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
            let (is_folder, depth) = (file_type.is_dir(), entry.depth());
            let path = entry.into_path();
            if self.is_hidden(&path) {
                if is_folder {
                    entries.skip_current_dir();
                }
                self.skip(path);
            } else if !is_folder {
                self.add_file(path, depth - 1, file_type.is_file());
            } else if self.filter.excludes(&path, self.relative(&path)) {
                entries.skip_current_dir();
                self.filtered.push(path);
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
            self.skip(path);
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
        let is_regular_file = match path.metadata() {
            Ok(metadata) => metadata.is_file(),
            Err(error) if (self.selection.takes_file)(&path) => {
                return Err(Error::from(error).in_file(path.display()));
            }
            Err(_) => false,
        };
        self.add_file(path, 0, is_regular_file);
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, depth: usize, is_regular_file: bool) {
        let relative = self.relative(&path).to_owned();
        let is_wanted =
            (self.selection.takes_file)(&path) || self.filter.insists_on(&path, &relative);
        // To open a pipe or a device could block for good.
        if !is_regular_file || !is_wanted {
            self.skip(path);
        } else if self.filter.takes(&path, &relative) {
            let (name, origin) = (path.display().to_string(), Origin::Path(path));
            self.sources.push(Source {
                name,
                origin,
                relative,
                is_regular_file,
                depth: Some(depth),
            });
        } else {
            self.filtered.push(path);
        }
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        // A glob's matches lack the `./` that it starts with.
        let top = self.top.strip_prefix(".").unwrap_or(&self.top);
        path.strip_prefix(&self.top).or_else(|_| path.strip_prefix(top)).unwrap_or(path)
    }

    /// Empty files and Hadoop's checksums hold nothing that could be missed.
    fn skip(&mut self, path: PathBuf) {
        let is_empty = path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        if !is_empty && path.extension() != Some(OsStr::new("crc")) {
            self.skipped.push(path);
        }
    }

    fn is_hidden(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| (self.selection.is_hidden)(&name.to_string_lossy()))
    }

    fn is_output_folder(&self, folder: &Path) -> bool {
        self.selection.output_folder.as_deref().is_some_and(|out| out == resolved(folder))
    }

    /// Whether the same inputs would give this file too, once it is there.
    fn would_list(&self, file: &Path) -> bool {
        if !self.has_searched() || !(self.selection.takes_file)(file) {
            return false;
        }
        let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
        let file = resolved(file);
        for path in file.ancestors() {
            if self.folders.contains(path) {
                return self.passes_filter(&file);
            }
            if self.is_hidden(path) || self.selection.output_folder.as_deref() == Some(path) {
                return false;
            }
            if self.patterns.iter().any(|pattern| pattern.matches_path_with(path, options)) {
                return self.passes_filter(&file);
            }
        }
        false
    }

    fn passes_filter(&self, resolved_file: &Path) -> bool {
        let relative = resolved_file.strip_prefix(resolved(&self.top.join(".")));
        relative.map_or(true, |relative| self.filter.takes(&self.top.join(relative), relative))
    }
}

fn skipped_note(paths: &[PathBuf], why: &str) -> Option<Loss> {
    const SHOWN: usize = 20;
    if paths.is_empty() {
        return None;
    }
    let shown = paths.iter().take(SHOWN).map(|path| path.display().to_string());
    let mut names = shown.collect::<Vec<_>>().join(", ");
    if paths.len() > SHOWN {
        names += &format!(" and {} more", paths.len() - SHOWN);
    }
    let what = format!("{} skipped", counted(paths.len() as u64, "name"));
    Some(Loss::new(LossKind::Skipped, crate::Path::ROOT, what, format!("{why}: {names}")))
}

fn is_pattern(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(['*', '?', '[']))
}

impl Input<'_> {
    /// The file or folder that is named or, for a glob, the folder that it searches.
    pub fn place(&self) -> Option<&Path> {
        let path = self.given_path()?;
        let place = if path.exists() { path } else { literal_start(path) };
        Some(if place.as_os_str().is_empty() { Path::new(".") } else { place })
    }
}

/// The part of a pattern before its first wildcard.
fn literal_start(pattern: &Path) -> &Path {
    pattern.ancestors().find(|start| !is_pattern(start)).unwrap_or(pattern)
}

/// The pattern for the resolved paths of what `pattern` matches.
fn resolved_pattern(pattern: &Path) -> Result<glob::Pattern, glob::PatternError> {
    let start = literal_start(pattern);
    let rest = pattern.strip_prefix(start).unwrap_or(pattern);
    let start = glob::Pattern::escape(&resolved(&Path::new(".").join(start)).to_string_lossy());
    glob::Pattern::new(&Path::new(&start).join(rest).to_string_lossy())
}

impl Source<'_> {
    /// Where it is read from, unless it is a stream of the program's own.
    pub fn place(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Path(path) | Origin::Lines(path, _) => Some(path),
            Origin::StandardInput => Some(Path::new("/dev/stdin")),
            Origin::Stream(_) => None,
        }
    }
}
