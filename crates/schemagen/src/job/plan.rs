//! Which file each input becomes, and what it is called there.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf, is_separator};

use schemagen_core::sources::{Listing, Source, stem};

use super::{Destination, Input, Job};
use crate::{Error, ErrorKind, Format, Result, WriteOptions};

pub(super) struct Task {
    /// What messages call the input.
    pub name: String,
    /// What to name the table or the class after.
    pub table: Option<String>,
    pub destination: Destination,
}

pub(super) fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

/// A schema that is made from several inputs is named after the first.
pub(super) fn name_and_table(inputs: &[Input]) -> (String, Option<String>) {
    let Some(first) = inputs.first() else { return (String::new(), None) };
    (first.name().to_owned(), first.given_path().and_then(table_for))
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
    let destination = match &job.output {
        Some(folder) if names_folder(folder) => {
            let stem = table
                .as_deref()
                .filter(|table| !table.contains(['*', '?', '[']))
                .unwrap_or("schema");
            Destination::File(folder.join(file_name(stem, format)))
        }
        Some(file) => Destination::argument(file),
        None => Destination::StandardOutput,
    };
    if job.check && destination.path().is_none() {
        return Err(usage("--check needs a file to compare with; name one with -o".to_owned()));
    }
    Ok(Task { name, table, destination })
}

/// A folder of schemas becomes a folder of the same layout.
pub(super) fn for_each_source(listing: &Listing, job: &Job, format: Format) -> Result<Vec<Task>> {
    let sources = &listing.sources[..];
    if let [only] = sources
        && !listing.has_searched()
    {
        return Ok(vec![for_one(only.name().to_owned(), table_for(only.relative()), job, format)?]);
    }
    let folder = job.output.as_deref().filter(|path| Destination::argument(path).path().is_some());
    let folder = folder.ok_or_else(|| {
        usage("several schemas need a folder to go to; name one with -o".to_owned())
    })?;

    // `a.json` beside `a.yaml` gives `a_json` and `a_yaml`.
    let plain_file =
        |source: &Source| output_path(source.relative(), &stem(source.relative()), format);
    let whole_file =
        |source: &Source| output_path(source.relative(), &whole_name(source.relative()), format);
    let files = distinct(sources, &[&plain_file, &whole_file], |file| Some(file.clone())).map_err(
        |clash| clash.error(&format!("be written as {}", folder.join(&clash.key).display())),
    )?;

    // `raw/blocks.json` beside `enrich/blocks.json` gives `raw_blocks` and `enrich_blocks`.
    let plain_table = |source: &Source| table_for(source.relative());
    let with_folders =
        |source: &Source| Some(joined_by_underscores(source.relative(), &stem(source.relative())));
    let with_extension = |source: &Source| {
        Some(joined_by_underscores(source.relative(), &whole_name(source.relative())))
    };
    let declared = |table: &Option<String>| {
        format.declared_name(&WriteOptions { table: table.clone(), ..job.options.clone() })
    };
    let tables = distinct(sources, &[&plain_table, &with_folders, &with_extension], declared)
        .map_err(|clash| clash.error(&format!("declare {}", clash.key)))?;

    let mut tasks = Vec::new();
    for ((source, file), table) in sources.iter().zip(files).zip(tables) {
        let destination = Destination::File(folder.join(file));
        tasks.push(Task { name: source.name().to_owned(), table, destination });
    }
    Ok(tasks)
}

/// Two sources whose names have the same key, however they are made.
struct Clash<'s, K> {
    first: &'s str,
    second: &'s str,
    key: K,
}

impl<K> Clash<'_, K> {
    fn error(&self, what: &str) -> Error {
        usage(format!("this and {} would both {what}", self.first))
            .with_hint("rename one, or convert it by itself")
            .in_file(self.second)
    }
}

/// A name for each source, made in the first way. Those whose `key`s clash are made in the next,
/// and so on.
fn distinct<'s, T, K: Eq + Hash>(
    sources: &'s [Source<'s>],
    ways: &[&dyn Fn(&Source) -> T],
    key: impl Fn(&T) -> Option<K>,
) -> Result<Vec<T>, Clash<'s, K>> {
    let mut names: Vec<T> = sources.iter().map(ways[0]).collect();
    let mut longer_ways = ways[1..].iter();
    loop {
        let mut users = HashMap::<K, Vec<usize>>::new();
        for (position, name) in names.iter().enumerate() {
            if let Some(key) = key(name) {
                users.entry(key).or_default().push(position);
            }
        }
        let mut clashes: Vec<_> =
            users.into_iter().filter(|(_, positions)| positions.len() > 1).collect();
        clashes.sort_by_key(|(_, positions)| positions[0]);
        let Some(way) = longer_ways.next().filter(|_| !clashes.is_empty()) else {
            return match clashes.into_iter().next() {
                Some((key, positions)) => {
                    let (first, second) =
                        (sources[positions[0]].name(), sources[positions[1]].name());
                    Err(Clash { first, second, key })
                }
                None => Ok(names),
            };
        };
        for position in clashes.into_iter().flat_map(|(_, positions)| positions) {
            names[position] = way(&sources[position]);
        }
    }
}

fn table_for(path: &Path) -> Option<String> {
    Some(stem(path)).filter(|stem| stem.contains(char::is_alphanumeric))
}

fn whole_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().replace('.', "_")
}

fn folder_names(relative: &Path) -> impl Iterator<Item = String> {
    relative.parent().into_iter().flatten().map(|name| name.to_string_lossy().into_owned())
}

fn joined_by_underscores(relative: &Path, last: &str) -> String {
    folder_names(relative).chain([last.to_owned()]).collect::<Vec<_>>().join("_")
}

fn output_path(relative: &Path, stem: &str, format: Format) -> PathBuf {
    let stem = if stem.is_empty() { "schema" } else { stem };
    folder_names(relative)
        .map(|name| format.file_stem(&name))
        .chain([file_name(stem, format)])
        .collect()
}

fn file_name(stem: &str, format: Format) -> String {
    format!("{}.{}", format.file_stem(stem), format.extension())
}

fn usage(message: String) -> Error {
    Error::new(ErrorKind::Usage, message)
}
