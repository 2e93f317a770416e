//! From inputs to sources: folders and globs become their files.

mod disk;
mod given;
mod overwrite;
mod patterns;
mod sighting;
mod store;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use self::given::Given;
use super::input::Origin;
use super::output::resolved;
use super::remote::Object;
use super::{Filter, Input, Location, Search, Source};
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
    /// A folder with one of these is one source, and is not entered.
    pub table_marks: Vec<TableMark>,
}

impl Selection {
    /// The folder around this one, if this is named as a table's metadata is.
    fn around_mark<'p>(&self, folder: &'p Path) -> Option<&'p Path> {
        folder
            .parent()
            .filter(|_| self.table_marks.iter().any(|mark| folder.ends_with(mark.folder)))
    }
}

/// How a folder shows that it is a table.
#[derive(Clone, Copy)]
pub struct TableMark {
    /// The folder in it that has its metadata.
    pub(crate) folder: &'static str,
    pub(crate) is_its_file: fn(&str) -> bool,
}

impl TableMark {
    /// Whether a folder has this mark.
    pub(crate) fn is_on(self, folder: &Location) -> Result<bool> {
        let files =
            folder.join(self.folder).files(Search { wants_few: true, ..Search::default() })?;
        Ok(files.iter().filter_map(Source::place).any(|file| self.table_of(file).is_some()))
    }

    /// The table that a file shows.
    fn table_of(self, file: &Path) -> Option<&Path> {
        let folder = file.parent().filter(|folder| folder.ends_with(self.folder))?;
        folder
            .parent()
            .filter(|_| file.file_name().and_then(OsStr::to_str).is_some_and(self.is_its_file))
    }
}

/// A file that a search came upon.
enum Found {
    OnDisk { path: PathBuf, is_regular: bool },
    InStore(Object),
}

impl Found {
    fn path(&self) -> &Path {
        match self {
            Self::OnDisk { path, .. } | Self::InStore(Object { path, .. }) => path,
        }
    }
}

/// The sources that some inputs stand for.
pub struct Listing<'a> {
    /// In the order of the inputs, and within each in order of name.
    pub sources: Vec<Source<'a>>,
    /// What messages call the first input.
    pub first_input: String,
    /// The inputs that are paths.
    pub given: Vec<Given>,
    is_searched: bool,
    /// Which files the sources are, also once they have been taken to be read.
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
    /// The folders in which the tables among the sources keep their metadata.
    table_logs: Vec<PathBuf>,
}

impl<'a> Listing<'a> {
    /// Lists the inputs. One that gives no source is an error.
    pub fn new(
        inputs: impl IntoIterator<Item = Input<'a>>,
        mut selection: Selection,
    ) -> Result<Self> {
        selection.output_folder = selection.output_folder.as_deref().map(resolved);
        let inputs = Vec::from_iter(inputs);
        let mut sightings = sighting::look_at_all(&inputs, &selection)?.into_iter();
        let mut listing = Self {
            given: Vec::new(),
            is_searched: false,
            table_logs: Vec::new(),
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
            listing.filter = input.filter.clone();
            let outcome = match input.url.as_ref().and_then(|_| sightings.next()) {
                Some(sighting) => listing.add_from_store(sighting),
                None => listing.add_from_disk(input),
            };
            outcome.map_err(|error| error.in_file(&name))?;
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
        self.is_searched
    }

    /// Whether a table's folder is among the sources.
    pub fn has_tables(&self) -> bool {
        !self.table_logs.is_empty()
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

    /// Starts on an input.
    fn begin(&mut self, location: Location, is_glob: bool) {
        let path = &location.path;
        self.top = if is_glob { patterns::literal_start(path) } else { path }.to_owned();
        self.given.push(Given { location, is_glob, hidden: Vec::new() });
    }

    /// Whether to go into a folder that a search came upon. `table` is it, if it is one.
    fn enters(
        &mut self,
        folder: &Path,
        table: Option<(Location, TableMark)>,
        depth: usize,
    ) -> bool {
        if self.is_hidden(folder) {
            self.skipped.push(folder.to_owned());
            if let Some(given) = self.given.last_mut().filter(|given| depth == 0 && !given.is_glob)
            {
                given.hidden.extend(folder.file_name().map(OsStr::to_owned));
            }
        } else if self.filter.excludes(folder, self.relative(folder)) {
            self.filtered.push(folder.to_owned());
        } else if let Some((table, mark)) = table {
            self.add_table(table, mark, Some(depth));
        } else {
            return true;
        }
        false
    }

    /// Like [`enters`](Self::enters), for a folder that a glob matches.
    fn enters_match(&mut self, folder: &Path, table: Option<(Location, TableMark)>) -> bool {
        self.selection.enters_any_match && self.is_hidden(folder) || self.enters(folder, table, 0)
    }

    fn add_table(&mut self, table: Location, mark: TableMark, depth: Option<usize>) {
        let relative = match depth {
            Some(_) => self.relative(&table.path).to_owned(),
            None => table
                .path
                .file_name()
                .or(resolved(&table.path).file_name())
                .unwrap_or_default()
                .into(),
        };
        if depth.is_some() && !self.filter.takes(&table.path, &relative) {
            return self.filtered.push(table.path);
        }
        self.table_logs.push(resolved(&table.path.join(mark.folder)));
        let (name, origin) = (table.path.display().to_string(), Origin::Table(table, mark));
        self.sources.push(Source { name, origin, relative, is_regular_file: false, depth });
    }

    fn add_file(&mut self, file: Found, depth: usize) {
        let (path, relative) = (file.path(), self.relative(file.path()).to_owned());
        let is_wanted =
            (self.selection.takes_file)(path) || self.filter.insists_on(path, &relative);
        // To open a pipe or a device could block for good.
        if self.is_hidden(path)
            || !is_wanted
            || matches!(file, Found::OnDisk { is_regular: false, .. })
        {
            return self.skip(file);
        } else if !self.filter.takes(path, &relative) {
            return self.filtered.push(path.to_owned());
        }
        let name = path.display().to_string();
        let origin = match file {
            Found::OnDisk { path, .. } => Origin::Path(path),
            Found::InStore(object) => Origin::Object(object, None),
        };
        self.sources.push(Source {
            name,
            origin,
            relative,
            is_regular_file: true,
            depth: Some(depth),
        });
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        // A glob's matches lack the `./` that it starts with.
        let top = self.top.strip_prefix(".").unwrap_or(&self.top);
        path.strip_prefix(&self.top).or_else(|_| path.strip_prefix(top)).unwrap_or(path)
    }

    /// Empty files and Hadoop's checksums hold nothing that could be missed.
    fn skip(&mut self, file: Found) {
        let is_empty = match &file {
            Found::OnDisk { path, .. } => {
                path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
            }
            Found::InStore(object) => object.size == Some(0),
        };
        if !is_empty && file.path().extension() != Some(OsStr::new("crc")) {
            self.skipped.push(file.path().to_owned());
        }
    }

    fn is_hidden(&self, path: &Path) -> bool {
        path.file_name().is_some_and(|name| (self.selection.is_hidden)(&name.to_string_lossy()))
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
