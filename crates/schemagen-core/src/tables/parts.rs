//! A folder of data files as one table.
//!
//! A table's files stand in its folder, or below it in folders that are named like partitions:
//! `day=1`, or `2027/01` with no letter at all. Any other folder starts another table.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Entry;
use super::part_schema::{Part, schema_of};
use crate::formats::{is_named_as_part, table_marks};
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
        sources.extract_if(.., |source| is_candidate(source) && is_hidden(source.relative())),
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
        let parts =
            refuse_if_managed(&files, &folder, format).and_then(|()| parts_of(&files, &folder));
        let schema = parts.and_then(|parts| schema_of(&parts, merging.overrides));
        entries.push(Entry {
            files: named_files(&files),
            ..entry(&folder.path, &folder.relative, schema)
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

fn entry(place: &Path, relative: &Path, schema: Result<Schema>) -> Entry {
    let file = place.display().to_string();
    let schema = schema.map_err(|error| error.finding_fault().in_file(&file));
    let (place, relative) = (Some(place.to_owned()), relative.to_owned());
    Entry {
        file,
        relative,
        place,
        is_alone: true,
        also_holds: Some("rows"),
        ..Entry::unnamed(schema)
    }
}

/// Each file as a table, if all are named as people name tables, and not as programs name parts.
fn named_files(files: &[(Source, Read)]) -> Vec<Entry> {
    let as_table = |(source, read): &(Source, Read)| {
        let name = source.relative().to_string_lossy();
        let (_, schema) = read.as_ref().ok()?.as_ref()?;
        let is_part =
            name.contains('=') || stem(source.relative()).contains(|c: char| c.is_ascii_digit());
        Some(entry(
            source.place().filter(|_| !is_part)?,
            source.relative(),
            Ok(Schema::clone(schema)),
        ))
    };
    files.iter().map(as_table).collect::<Option<_>>().unwrap_or_default()
}

/// The files of a Delta or Iceberg table have the columns that it once had. A glob or the path of a
/// partition leads past its folder.
fn refuse_if_managed(
    files: &[(Source, Read)],
    folder: &Folder,
    format: Option<Format>,
) -> Result<()> {
    let Some(file) = files.first().and_then(|(source, _)| source.location()) else { return Ok(()) };
    let is_inside = |place: &Path| is_partition(place) || place.ends_with("data");
    let table =
        file.at(folder.path.ancestors().find(|place| !is_inside(place)).unwrap_or(&folder.path));
    // A login may be good for the files alone.
    if table_marks(format).iter().any(|mark| mark.is_on(&table).unwrap_or(false)) {
        let message = format!(
            "these files belong to the table {}, whose schema may differ",
            table.path.join("").display()
        );
        return Err(Error::schema(message)
            .with_hint("pass that folder, or convert them with --from parquet"));
    }
    Ok(())
}

fn is_partition(folder: &Path) -> bool {
    let name = folder.file_name().map(|name| name.to_string_lossy());
    name.is_some_and(|name| name.contains('=') || !name.contains(char::is_alphabetic))
}

fn is_hidden(relative: &Path) -> bool {
    relative
        .iter()
        .any(|name| name != ".." && Engine::default().rules().skips(&name.to_string_lossy()))
}

/// `None` for a file that is not what its name suggests.
type Read = Result<Option<(Format, Arc<Schema>)>>;

/// The schemas of the data files in stores, by name. One after another, each would wait for its footer.
pub(super) fn read_remote(
    sources: &[Source],
    format: Option<Format>,
) -> HashMap<String, Arc<Schema>> {
    let is_part =
        |source: &&Source| source.is_remote() && source.path().is_some_and(is_named_as_part);
    let parts = Vec::from_iter(sources.iter().filter(is_part).filter_map(Source::again));
    let schemas = parts.iter().zip(read_all(&parts, format));
    schemas.filter_map(|(part, read)| Some((part.name().to_owned(), read.ok()??.1))).collect()
}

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
