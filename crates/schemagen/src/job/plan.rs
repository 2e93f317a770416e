//! Which file each input becomes, and what it is called there.

use std::path::{Path, PathBuf, is_separator};

use schemagen_core::sources::stem;

use super::{Destination, Input, Job, Product, names};
use crate::{Entry, Error, ErrorKind, Format, Result, Tables, WriteOptions, Written};

pub(super) struct Task {
    /// What messages call the input.
    pub name: String,
    /// What to name the table or the class after.
    pub table: Option<String>,
    /// What a package's index calls it.
    pub indexed_as: String,
    pub destination: Destination,
}

impl Task {
    pub fn options(&self, given: &WriteOptions) -> WriteOptions {
        WriteOptions { table: self.table.clone(), ..given.clone() }
    }

    pub fn product(&self, outcome: Result<Written<Vec<u8>>>) -> Result<Product> {
        let written = outcome.map_err(|error| error.in_file(&self.name))?;
        Ok(Product { name: self.name.clone(), destination: self.destination.clone(), written })
    }
}

pub(super) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

/// Whether the tables of one file each get a file. An extension shows that one file is meant.
pub(super) fn takes_many(job: &Job) -> bool {
    let path = job.output.as_deref().filter(|path| Destination::argument(path).path().is_some());
    path.is_some_and(|path| names_folder(path) || path.extension().is_none())
}

/// A schema that is made from several inputs is named after the first.
pub(super) fn name_and_table(inputs: &[Input]) -> (String, Option<String>) {
    let Some(first) = inputs.first() else { return (String::new(), None) };
    (first.name().to_owned(), first.given_path().map(stem).and_then(names::meaningful))
}

#[cfg(feature = "scan")]
pub(super) fn for_all(inputs: &[Input], job: &Job, format: Format) -> Result<Task> {
    let (name, table) = name_and_table(inputs);
    for_one(name, table, job, format)
}

pub(super) fn for_one(
    name: String,
    table: Option<String>,
    job: &Job,
    format: Format,
) -> Result<Task> {
    let stem =
        table.as_deref().filter(|table| !table.contains(['*', '?', '['])).unwrap_or(Entry::NO_NAME);
    let destination = match &job.output {
        _ if job.package => Destination::File(
            package_folder(job)?.join(file_name(format.stem_in_package(stem)?, format)),
        ),
        Some(folder) if names_folder(folder) => {
            Destination::File(folder.join(file_name(format.file_stem(stem), format)))
        }
        Some(file) => Destination::argument(file),
        None => Destination::StandardOutput,
    };
    if job.check && destination.path().is_none() {
        return Err(usage("--check needs a file to compare with; name one with -o"));
    }
    Ok(Task { name, indexed_as: stem.to_owned(), table, destination })
}

/// A folder of schemas becomes a folder of the same layout, and a script a file for each table.
pub(super) fn for_each_table(
    tables: &Tables,
    is_many: bool,
    job: &Job,
    format: Format,
) -> Result<Vec<Task>> {
    let (entries, indexed) = (&tables.entries[..], tables.distinct_names());
    let is_one_file =
        !tables.is_searched && entries.iter().all(|entry| entry.file == entries[0].file);
    let is_folder = |path: &&Path| {
        takes_many(job) || !is_one_file && Destination::argument(path).path().is_some()
    };
    let folder = match (job.output.as_deref().filter(is_folder), entries) {
        _ if job.package && is_many => package_folder(job)?,
        (Some(folder), _) if is_many => folder,
        (_, [only]) => {
            let has_name = !only.relative.as_os_str().is_empty() || only.name.0 != [Entry::NO_NAME];
            let table = names::meaningful(only.stem()).filter(|_| has_name);
            return Ok(vec![Task {
                indexed_as: only.name.to_string(),
                ..for_one(only.title(), table, job, format)?
            }]);
        }
        _ => {
            tables.check_sources()?;
            return Err(tables.too_many(", or name a folder for all with -o"));
        }
    };
    let spell = |stem: &str| {
        format
            .stem_in_package(stem)
            .ok()
            .filter(|_| job.package)
            .unwrap_or_else(|| format.file_stem(stem))
    };
    let files = names::files(entries, &spell, job.package)?;
    let declared = |entry: &Entry, table: &Option<String>| {
        let options = WriteOptions { table: table.clone(), ..job.options.clone() };
        format.declared_name(entry.schema.as_ref().ok()?, &options)
    };
    let named = names::tables(entries, job.package, declared)?;
    let mut tasks = Vec::new();
    for (((entry, file), table), indexed_as) in entries.iter().zip(files).zip(named).zip(indexed) {
        let destination = Destination::File(folder.join(file_name(file, format)));
        tasks.push(Task { name: entry.title(), table, indexed_as, destination });
    }
    Ok(tasks)
}

fn package_folder(job: &Job) -> Result<&Path> {
    let folder = job
        .output
        .as_deref()
        .filter(|path| Destination::argument(path).path().is_some() && !path.is_file());
    folder.ok_or_else(|| usage("--package needs a folder to go to; name one with -o"))
}

fn file_name(stem: impl Into<PathBuf>, format: Format) -> PathBuf {
    stem.into().with_added_extension(format.extension())
}

fn usage(message: &str) -> Error {
    Error::new(ErrorKind::Usage, message)
}
