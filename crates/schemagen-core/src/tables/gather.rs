//! The tables of files, folders and globs.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::migrations::{Steps, alter_across_files, drop_across_files, is_undo};
use super::parts::{read_remote, take_tables};
use super::{Entry, Merging, Naming, Tables};
use crate::formats::{Neighbours, schema_files};
use crate::grammar::sql::dialect_of;
use crate::sources::{Input, Listing, Need, Source, read_ahead, stem};
use crate::{Error, Format, Loss, LossKind, Remedy, Result, Schema, TableName, TypeOverride};

impl Schema {
    /// Reads the only table of a file, a folder or a URL, in the format given or else the one that its content has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        Tables::read_merged(Input::path(path.as_ref()), format, &[])?.only()
    }

    /// Like [`from_path`](Self::from_path), for a stream or for bytes.
    pub fn from_reader(reader: impl Read + Send, format: Option<Format>) -> Result<Self> {
        Tables::from_reader(reader, format)?.only()
    }
}

impl Entry {
    /// What its outputs are named after: its file if it is alone there, and else itself.
    pub fn stem(&self) -> String {
        let of_file = Some(stem(&self.relative)).filter(|stem| self.is_alone && !stem.is_empty());
        of_file.unwrap_or_else(|| self.name.as_file_stem(1))
    }
}

impl Tables {
    /// Reads a file, a folder or a glob, in the format given or else the one that each file has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        Self::read(Input::path(path.as_ref()), format)
    }

    /// Like [`from_path`](Self::from_path), for a stream or for bytes.
    pub fn from_reader(reader: impl Read + Send, format: Option<Format>) -> Result<Self> {
        Self::read(Input::reader("", reader), format)
    }

    /// Like [`from_path`](Self::from_path), for an input that may choose among files. Any table
    /// that it names is not yet picked.
    pub fn read(input: Input, format: Option<Format>) -> Result<Self> {
        let mut listing = Listing::new([input], schema_files(format, None))?;
        Ok(Self::from_listing(&mut listing, format, None))
    }

    /// Like [`read`](Self::read), but a folder of Parquet or Avro files is one table, and not one
    /// for each file. `overrides` settle conflicts between its files.
    pub fn read_merged(
        input: Input,
        format: Option<Format>,
        overrides: &[TypeOverride],
    ) -> Result<Self> {
        let table = input.table().map(str::to_owned);
        let mut listing = Listing::new([input], schema_files(format, None))?;
        Ok(Self::from_listing(
            &mut listing,
            format,
            Some(Merging { table: table.as_deref(), overrides }),
        ))
    }

    /// Reads the sources of a listing, and takes them out of it. A file that a search found and
    /// that holds no schema is noted. Any other fault is an entry with an error.
    pub fn from_listing(
        listing: &mut Listing,
        format: Option<Format>,
        merging: Option<Merging>,
    ) -> Self {
        let (mut sources, is_searched) =
            (std::mem::take(&mut listing.sources), listing.has_searched());
        let all = Self { is_searched, notes: listing.notes(), ..Self::default() };
        let has_several = is_searched || sources.len() > 1;
        let listed = sources
            .iter()
            .filter(|source| source.is_remote())
            .filter_map(Source::place)
            .map(Path::to_owned)
            .collect();
        let mut gatherer = Gatherer { all, has_several, listed, ..Gatherer::default() };
        let (merged, notes) =
            merging.map(|merging| take_tables(&mut sources, format, merging)).unwrap_or_default();
        let merged_count = merged.len();
        gatherer.all.notes.extend(notes);
        gatherer.ready = read_remote(&sources, format);
        read_ahead(
            sources.iter_mut().filter(|source| !gatherer.ready.contains_key(source.name())),
            Need::Start,
        );
        for source in sources {
            gatherer.read(source, format);
        }
        for mut entry in merged {
            for file in &mut entry.files {
                file.name = name_among_files(file, &file.relative, true);
            }
            let relative = entry.relative.clone();
            gatherer.add_entry(entry, &relative);
        }
        let mut all = gatherer.finish(format);
        // A table's folder is one table, as a file is.
        all.is_searched &= (merged_count, all.entries.len()) != (1, 1);
        listing.add_referred(&all.referred);
        if all.entries.is_empty() {
            let what = if all.migrations > 0 {
                "tables are altered here, but none is created"
            } else {
                "no table is defined here"
            };
            all.entries
                .push(Entry::unnamed(Err(Error::no_schema(what).in_file(&listing.first_input))));
        }
        all
    }
}

#[derive(Default)]
struct Gatherer {
    all: Tables,
    has_several: bool,
    /// The sources that are not on the disk.
    listed: HashSet<PathBuf>,
    /// The schemas of those that have been read already.
    ready: HashMap<String, Arc<Schema>>,
    steps: Steps,
    neighbours: Neighbours,
    /// The relative path and the place of each step's file.
    paths: HashMap<String, (PathBuf, Option<PathBuf>)>,
    /// The modules that we wrote, with their files.
    generated: Vec<(String, PathBuf, Tables)>,
}

impl Gatherer {
    fn read(&mut self, source: Source, format: Option<Format>) {
        let (file, relative) = (source.name().to_owned(), source.relative().to_owned());
        let (is_found, place) = (source.is_found(), source.place().map(Path::to_owned));
        if self.has_several && place.as_deref().is_some_and(|file| is_undo(file, &self.listed)) {
            return self.all.notes.push(skipped(file, "it undoes a migration"));
        }
        if let Some(schema) = self.ready.get(&file) {
            let mut tables = Tables::from(Schema::clone(schema));
            tables
                .entries
                .iter_mut()
                .for_each(|entry| (entry.file, entry.place) = (file.clone(), place.clone()));
            return self.add(&file, &relative, tables);
        }
        let mut tables = source
            .read_tables(format, self.has_several, &self.neighbours)
            .unwrap_or_else(|error| {
                // A file that is named itself must be a schema.
                let error =
                    if self.has_several && !is_found { error.finding_fault() } else { error };
                let entry =
                    Entry { file: file.clone(), is_alone: true, ..Entry::unnamed(Err(error)) };
                Tables { entries: vec![entry], ..Tables::default() }
            });
        let holds_nothing = |entry: &Entry| entry.naming == Naming::File && !entry.counts();
        if let Some(script) = tables.step.take() {
            self.steps.add(&file, script);
            self.paths.insert(file, (relative, place));
        } else if is_found && tables.entries.iter().all(holds_nothing) && tables.alters.is_empty() {
            self.all
                .notes
                .push(skipped(described(file, tables.entries.pop()), "no schema to read"));
        } else if is_found && tables.is_generated {
            self.generated.push((file, relative, tables));
        } else {
            self.add(&file, &relative, tables);
        }
    }

    fn add(&mut self, file: &str, relative: &Path, mut tables: Tables) {
        let only_alters = !tables.alters.is_empty() && !tables.entries.iter().any(Entry::counts);
        self.all.migrations += usize::from(only_alters);
        for entry in tables.entries {
            self.add_entry(entry, relative);
        }
        for note in tables.notes.iter_mut().filter(|_| self.has_several) {
            note.what = format!("{file}: {}", note.what);
        }
        self.all.together = tables.together.filter(|_| !self.has_several);
        self.all.notes.append(&mut tables.notes);
        self.all.alters.append(&mut tables.alters);
    }

    fn add_entry(&mut self, entry: Entry, relative: &Path) {
        let name = name_among_files(&entry, relative, self.has_several);
        self.all.entries.push(Entry { name, relative: relative.to_owned(), ..entry });
    }

    fn finish(mut self, format: Option<Format>) -> Tables {
        let (paths, named) =
            (std::mem::take(&mut self.paths), format.and_then(Format::engine).map(dialect_of));
        self.all.migrations += paths.len();
        let (others, mut drops) = (self.all.entries.len(), Vec::new());
        for mut tables in std::mem::take(&mut self.steps).run(named) {
            tables.mark_alone();
            tables.entries.sort_by(|one, other| one.file.cmp(&other.file));
            let with_tables = tables.entries.chunk_by(|one, next| one.file == next.file);
            self.all.migrations -=
                with_tables.filter(|entries| entries.iter().any(Entry::counts)).count();
            for entry in tables.entries {
                let (relative, place) = paths.get(&entry.file).cloned().unwrap_or_default();
                self.add_entry(Entry { place, ..entry }, &relative);
            }
            self.all.alters.append(&mut tables.alters);
            drops.append(&mut tables.drops);
        }
        drop_across_files(&mut self.all.entries[..others], &drops);
        // Beside other tables, what we wrote is their copy.
        let has_others = self.all.entries.iter().any(Entry::counts);
        for (file, relative, tables) in std::mem::take(&mut self.generated) {
            match has_others {
                true => self.all.notes.push(skipped(file, "schemagen generated it")),
                false => self.add(&file, &relative, tables),
            }
        }
        alter_across_files(&mut self.all);
        self.all.referred = self.neighbours.into_used();
        self.all
    }
}

fn skipped(what: String, why: &str) -> Loss {
    Loss::new(LossKind::Skipped, crate::Path::ROOT, what, why)
}

/// A schema in a language that is not read is named as such.
fn described(file: String, entry: Option<Entry>) -> String {
    let error = entry.and_then(|entry| entry.schema.err());
    match error.filter(|error| error.remedy() == Some(&Remedy::Translate)) {
        Some(error) => format!("{file} ({})", error.message()),
        None => file,
    }
}

/// A name that says which file the table is in, where its own does not tell it from others.
fn name_among_files(entry: &Entry, relative: &Path, has_several: bool) -> TableName {
    let folders =
        relative.parent().into_iter().flatten().map(|name| name.to_string_lossy().into_owned());
    let path: Vec<_> = folders.chain([stem(relative)]).filter(|part| !part.is_empty()).collect();
    match entry.naming {
        _ if path.is_empty() => entry.name.clone(),
        Naming::File => TableName(path),
        // This is the variable of the modules that we write.
        Naming::Variable if has_several && entry.name.0 == [Entry::NO_NAME] => TableName(path),
        Naming::Variable | Naming::Part if has_several => entry.name.within(&path),
        _ => entry.name.clone(),
    }
}
