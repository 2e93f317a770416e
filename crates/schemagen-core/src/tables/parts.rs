//! A folder of data files as one table.
//!
//! A table's files stand in its folder, or below it in folders that are named like partitions:
//! `day=1`, or `2027/01` with no letter at all. Any other folder starts another table.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Entry;
use super::part_schema::{Part, schema_of};
use crate::formats::is_named_as_part;
use crate::sources::{Source, stem};
use crate::{Engine, Error, Field, Format, Loss, LossKind, Result, Schema, TypeOverride, parallel};

/// Says that data files are to be merged into their tables, and what the user has said of those.
#[derive(Debug, Clone, Copy, Default)]
pub struct Merging<'a> {
    /// The table that is wanted. If one file has that name, nothing is merged.
    pub table: Option<&'a str>,
    /// These settle conflicts between the files.
    pub overrides: &'a [TypeOverride],
}

/// Takes the data files out of `sources`, and returns their tables and notes on them.
pub(super) fn take_tables(
    sources: &mut Vec<Source>,
    format: Option<Format>,
    merging: Merging,
) -> (Vec<Entry>, Vec<Loss>) {
    let is_candidate =
        |source: &Source| source.is_found() && source.path().is_some_and(is_named_as_part);
    let is_picked =
        |source: &Source| merging.table.is_some_and(|name| name == stem(source.relative()));
    if !sources.iter().any(is_candidate)
        || sources.iter().any(|one| is_candidate(one) && is_picked(one))
    {
        return Default::default();
    }
    let hidden = Vec::from_iter(
        sources.extract_if(.., |source| source.is_found() && is_hidden(source.relative())),
    );
    let candidates = Vec::from_iter(sources.extract_if(.., |source| is_candidate(source)));
    let schemas = read_all(&candidates, format);

    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (source, schema) in candidates.into_iter().zip(schemas) {
        folders.entry(Folder::of(&source)).or_default().push((source, schema));
    }
    let mut entries = Vec::new();
    for (folder, files) in folders {
        if files.iter().all(|(_, schema)| matches!(schema, Ok(None))) {
            // People also call a schema in text `.avro`.
            sources.extend(files.into_iter().map(|(source, _)| source));
            continue;
        }
        let schema =
            parts_of(&files, &folder).and_then(|parts| schema_of(&parts, merging.overrides));
        let file = folder.path.display().to_string();
        let entry = Entry::unnamed(schema.map_err(|error| error.finding_fault().in_file(&file)));
        entries.push(Entry {
            file,
            relative: folder.relative,
            is_alone: true,
            also_holds: Some("rows"),
            place: Some(folder.path),
            ..entry
        });
    }
    let note = hidden.first().map(|first| {
        let what = format!(
            "{} skipped, such as {}",
            crate::text::counted(hidden.len() as u64, "file"),
            first.name()
        );
        Loss::new(
            LossKind::Skipped,
            crate::Path::ROOT,
            what,
            "a name that starts with `_` is no part of a table",
        )
    });
    (entries, note.into_iter().collect())
}

fn is_hidden(relative: &Path) -> bool {
    relative
        .iter()
        .any(|name| name != ".." && Engine::default().rules().skips(&name.to_string_lossy()))
}

/// `None` for a file that is not what its name suggests.
type Read = Result<Option<(Format, Arc<Schema>)>>;

/// Files of one schema share it, since there may be very many.
fn read_all(sources: &[Source], format: Option<Format>) -> Vec<Read> {
    let known = Mutex::new(HashMap::<Vec<Field>, Vec<Arc<Schema>>>::new());
    let files = Vec::from_iter(sources.iter().map(|source| Mutex::new(source.again())));
    let read = |file: &Mutex<Option<Source>>| {
        let Some(file) = file.lock().ok().and_then(|mut file| file.take()) else { return Ok(None) };
        let Some((format, schema)) = file.read_part(format)? else { return Ok(None) };
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) =
            known.get(&schema.fields).and_then(|alike| alike.iter().find(|one| ***one == schema))
        {
            return Ok(Some((format, same.clone())));
        }
        let schema = Arc::new(schema);
        known.entry(schema.fields.clone()).or_default().push(schema.clone());
        Ok(Some((format, schema)))
    };
    if sources.iter().any(Source::is_remote) {
        parallel::map_waiting(&files, read)
    } else {
        parallel::map(&files, read)
    }
}

/// Where a table is.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Folder {
    path: PathBuf,
    /// Below the folder that was named, or else its bare name.
    relative: PathBuf,
}

impl Folder {
    fn of(file: &Source) -> Self {
        let is_partition = |folder: &Path| {
            let name = folder.file_name().map(|name| name.to_string_lossy());
            name.is_some_and(|name| name.contains('=') || !name.contains(char::is_alphabetic))
        };
        let mut folders = file
            .relative()
            .ancestors()
            .zip(file.place().into_iter().flat_map(Path::ancestors))
            .skip(1);
        let (relative, path) = folders
            .find(|(relative, _)| !is_partition(relative))
            .unwrap_or((Path::new(""), Path::new("")));
        let relative = if relative.as_os_str().is_empty() {
            path.file_name().unwrap_or_default().into()
        } else {
            relative.to_owned()
        };
        Self { path: path.to_owned(), relative }
    }
}

fn parts_of<'a>(files: &'a [(Source, Read)], folder: &'a Folder) -> Result<Vec<Part<'a>>> {
    let (mut parts, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (source, read) in files {
        let path = source.place().unwrap_or(&folder.path);
        match read {
            Ok(Some((format, schema))) => {
                let depth = path.iter().count().saturating_sub(folder.path.iter().count() + 1);
                let is_first_of_its_kind = seen.insert(Arc::as_ptr(schema));
                parts.push(Part { path, depth, format: *format, schema: is_first_of_its_kind.then_some(schema) });
            }
            // A job that fails may leave an empty file.
            Ok(None) if source.size() == Some(0) => {}
            Ok(None) => errors.push(Error::schema("this is damaged, or is not like the data files beside it; --exclude leaves it out").in_file(source.name())),
            Err(error) => errors.push(error.clone()),
        }
    }
    Error::all(errors.into_iter().take(20)).map(|()| parts)
}
