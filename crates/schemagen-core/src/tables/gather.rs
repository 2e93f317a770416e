//! The tables of files, folders and globs.

use std::io::Read;
use std::path::Path;

use super::migrations::Migrations;
use super::{Entry, Naming, Tables};
use crate::formats::schema_files;
use crate::sources::{Input, Listing, stem};
use crate::{Error, Format, Loss, LossKind, Remedy, Result, Schema, TableName};

impl Schema {
    /// Reads the only table of a file, in the format given or else the one that its content has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        Tables::from_path(path, format)?.only()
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
        Ok(Self::from_listing(&mut listing, format))
    }

    /// Reads the sources of a listing, and takes them out of it. A file that a search found and
    /// that holds no schema is noted. Any other fault is an entry with an error.
    pub fn from_listing(listing: &mut Listing, format: Option<Format>) -> Self {
        let sources = std::mem::take(&mut listing.sources);
        let is_searched = listing.has_searched();
        let has_several = is_searched || sources.len() > 1;
        let mut all = Self { is_searched, notes: listing.notes(), ..Self::default() };
        let mut migrations = Migrations::default();
        for source in sources {
            let (file, relative) = (source.name().to_owned(), source.relative().to_owned());
            let is_found = source.is_found();
            let mut tables = source.read_tables(format).unwrap_or_else(|error| {
                let entry =
                    Entry { file: file.clone(), is_alone: true, ..Entry::unnamed(Err(error)) };
                Self { entries: vec![entry], ..Self::default() }
            });
            let holds_nothing = |entry: &Entry| entry.naming == Naming::File && !entry.counts();
            if is_found && tables.entries.iter().all(holds_nothing) && tables.alterations.is_empty()
            {
                all.notes.push(skipped(&file, tables.entries.pop()));
                continue;
            }
            all.migrations += usize::from(
                !tables.alterations.is_empty() && !tables.entries.iter().any(Entry::counts),
            );
            for mut entry in tables.entries {
                if holds_nothing(&entry) && entry.is_alone && has_several {
                    // It was named itself, so it must be a schema.
                    entry.schema = entry.schema.map_err(Error::finding_fault);
                }
                entry.name = name_among_files(&entry, &relative, has_several);
                all.entries.push(Entry { relative: relative.clone(), ..entry });
            }
            for note in tables.notes.iter_mut().filter(|_| has_several) {
                note.what = format!("{file}: {}", note.what);
            }
            all.notes.append(&mut tables.notes);
            migrations.add(file, tables.alterations);
        }
        migrations.apply(&mut all);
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

/// A schema in a language that is not read is named as such.
fn skipped(file: &str, entry: Option<Entry>) -> Loss {
    let error = entry.and_then(|entry| entry.schema.err());
    let what = match error.filter(|error| error.remedy() == Some(&Remedy::Translate)) {
        Some(error) => format!("{file} ({})", error.message()),
        None => file.to_owned(),
    };
    Loss::new(LossKind::Skipped, crate::Path::ROOT, what, "no schema to read")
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
