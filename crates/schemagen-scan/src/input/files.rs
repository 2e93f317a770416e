//! The files to scan, and what an engine makes of their names.

use std::path::Path;

use schemagen_core::engines::{DataFile, GivenPath, Obstacle, Packing};
use schemagen_core::sources::{Input, Listing, Selection, Source};
use schemagen_core::text::fold_case;
use schemagen_core::{Engine, Error, ErrorKind, Loss, Result};

use super::Partitions;
use crate::ReaderOptions;

pub(crate) struct Files<'a> {
    /// These include the files that the engine would drop for their folders, since an option
    /// brings them in.
    pub sources: Vec<Source<'a>>,
    /// Notes of the names that were skipped.
    pub skipped: Vec<Loss>,
    pub obstacles: Vec<Obstacle>,
    pub partitions: Partitions,
}

impl<'a> Files<'a> {
    /// Refuses an `output` that is among the inputs, or would be.
    pub fn list(
        inputs: impl IntoIterator<Item = Input<'a>>,
        engine: Engine,
        options: &ReaderOptions,
        output: Option<&Path>,
    ) -> Result<Self> {
        let rules = engine.rules();
        let selection = Selection {
            noun: "data",
            is_hidden: Box::new(move |name| rules.skips(name)),
            enters_any_match: rules.reads_any_matched_folder(),
            takes_file: Box::new(|_| true),
            output_folder: None,
            table_marks: Vec::new(),
        };
        let listing = Listing::new(inputs, selection)?;
        listing.refuse_to_overwrite(output)?;
        let (skipped, mut sources) = (listing.notes(), listing.sources);
        let given: Vec<_> = listing.given.iter().map(|path| path as &dyn GivenPath).collect();

        // A file that the filter leaves out still counts for the layout of the folders.
        let named: Vec<_> =
            sources.iter().filter_map(|source| NamedFile::new(source, options)).collect();
        let files: Vec<_> = named.iter().map(|file| file as &dyn DataFile).collect();
        let verdict = rules.judge_files(&options.reading, &given, &files);
        sources.retain(|source| passes_filter(source, options));
        if sources.is_empty() && options.name_filter.is_some() {
            return Err(Error::new(ErrorKind::Io, "no data file matches pathGlobFilter"));
        }
        let partitions = Partitions::new(engine, verdict.partitions);
        Ok(Self { sources, skipped, obstacles: verdict.obstacles, partitions })
    }

    pub fn has_compressed_name(&self) -> bool {
        self.sources
            .iter()
            .filter_map(Source::path)
            .any(|path| Packing::named_by(path) != Packing::Plain)
    }

    /// The keys, in small letters, of the `key=value` folders that every file is under.
    pub fn common_folder_keys(&self) -> Vec<String> {
        let mut sources = self.sources.iter();
        let mut common = sources.next().map(folder_keys).unwrap_or_default();
        while let Some(source) = sources.next().filter(|_| !common.is_empty()) {
            let keys = folder_keys(source);
            common.retain(|key| keys.contains(key));
        }
        common
    }
}

fn folder_keys(source: &Source) -> Vec<String> {
    let folders = source.path().and_then(Path::parent).into_iter().flatten();
    folders.filter_map(|name| Some(fold_case(name.to_str()?.split_once('=')?.0))).collect()
}

fn passes_filter(source: &Source, options: &ReaderOptions) -> bool {
    match (&options.name_filter, source.path()) {
        (Some(filter), Some(path)) => {
            filter.matches(&path.file_name().unwrap_or_default().to_string_lossy())
        }
        _ => true,
    }
}

struct NamedFile<'a> {
    source: &'a Source<'a>,
    path: &'a Path,
    options: &'a ReaderOptions,
}

impl<'a> NamedFile<'a> {
    fn new(source: &'a Source<'a>, options: &'a ReaderOptions) -> Option<Self> {
        Some(Self { source, path: source.path()?, options })
    }
}

impl DataFile for NamedFile<'_> {
    fn path(&self) -> &Path {
        self.path
    }

    fn depth(&self) -> usize {
        self.source.depth()
    }

    fn is_wanted(&self) -> bool {
        passes_filter(self.source, self.options) && self.source.size() != Some(0)
    }
}
