//! Names for many tables that differ from one another, and are as short as that allows.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use schemagen_core::sources::stem;

use crate::{Entry, Error, ErrorKind, Result};

/// Ever longer names for a table's file: `blocks`, and then `blocks_json` beside `blocks.yaml`.
const FILE_STEMS: [fn(&Entry) -> String; 5] = [
    Entry::stem,
    |entry| if entry.is_alone { entry.stem() } else { entry.name.as_file_stem(2) },
    |entry| {
        if entry.is_alone {
            whole_file_name(entry)
        } else {
            format!("{}_{}", stem(&entry.relative), entry.name.as_file_stem(2))
        }
    },
    |entry| format!("{}_{}", whole_file_name(entry), entry.name.as_file_stem(usize::MAX)),
    |entry| format!("{}_{}", entry.stem(), checksum(entry)),
];

/// A package must have every table, so only it goes on to names that nobody would choose.
fn ways(package: bool) -> usize {
    FILE_STEMS.len() - usize::from(!package)
}

/// Tells `a-b` from `a_b`, and stays the same whichever other tables there are.
fn checksum(entry: &Entry) -> u32 {
    let text = format!("{}{}", whole_file_name(entry), entry.name);
    text.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 99_991)
}

/// The path below the output folder of each table, less its extension. `spell` makes a file's or a
/// folder's name of any text. A `package` cannot have a module and a folder of one name.
pub(super) fn files(
    entries: &[Entry],
    spell: &dyn Fn(&str) -> String,
    package: bool,
) -> Result<Vec<PathBuf>> {
    let folder_of =
        |entry: &Entry| folder_names(&entry.relative).map(|name| spell(&name)).collect::<PathBuf>();
    let folders: Vec<_> = entries.iter().filter(|_| package).map(folder_of).collect();
    let folders: HashSet<_> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
    let file = |way: usize, at: usize| {
        let (entry, name) = (&entries[at], FILE_STEMS[way](&entries[at]));
        let file = folder_of(entry).join(spell(&name));
        if folders.contains(file.as_path()) {
            folder_of(entry).join(spell(&format!("{name}_table")))
        } else {
            file
        }
    };
    // A package is kept in a repository, and so comes to file systems that ignore case.
    let key = |_: &Entry, file: &PathBuf| {
        Some(if package { file.to_string_lossy().to_lowercase().into() } else { file.clone() })
    };
    distinct(entries, ways(package), file, key)
        .map_err(|clash| clash.error(&format!("be written as {}", clash.key.display())))
}

/// What to name each class or table after: `blocks`, and then `raw_blocks` beside `enrich/blocks`.
/// `declared` is the name that a table would then declare, if that must be its alone.
pub(super) fn tables(
    entries: &[Entry],
    package: bool,
    declared: impl Fn(&Entry, &Option<String>) -> Option<String>,
) -> Result<Vec<Option<String>>> {
    let table = |way: usize, at: usize| {
        let entry = &entries[at];
        let Some(longer) = way.checked_sub(1) else { return meaningful(entry.stem()) };
        Some(
            folder_names(&entry.relative)
                .chain([FILE_STEMS[longer](entry)])
                .collect::<Vec<_>>()
                .join("_"),
        )
    };
    distinct(entries, ways(package) + 1, table, declared)
        .map_err(|clash| clash.error(&format!("declare {}", clash.key)))
}

pub(super) fn meaningful(stem: String) -> Option<String> {
    Some(stem).filter(|stem| stem.contains(char::is_alphanumeric))
}

/// Two tables whose names have the same key, however they are made.
struct Clash<'e, K> {
    first: &'e Entry,
    second: &'e Entry,
    key: K,
}

impl<K> Clash<'_, K> {
    fn error(&self, what: &str) -> Error {
        let error = Error::new(
            ErrorKind::Usage,
            format!("this and {} would both {what}", self.first.title()),
        );
        error.with_hint("rename one, or convert it by itself").in_file(self.second.title())
    }
}

/// A name for each table, made in the first of the `ways`. Those whose `key`s clash are made in the
/// next, and so on.
fn distinct<T, K: Eq + Hash>(
    entries: &[Entry],
    ways: usize,
    name: impl Fn(usize, usize) -> T,
    key: impl Fn(&Entry, &T) -> Option<K>,
) -> Result<Vec<T>, Clash<'_, K>> {
    let mut names: Vec<T> = (0..entries.len()).map(|at| name(0, at)).collect();
    let mut longer_ways = 1..ways;
    loop {
        let mut users = HashMap::<K, Vec<usize>>::new();
        for (at, name) in names.iter().enumerate() {
            // Nothing is written if a table cannot be read, and its error says more.
            if let Some(key) = key(&entries[at], name).filter(|_| entries[at].schema.is_ok()) {
                users.entry(key).or_default().push(at);
            }
        }
        let clashes = users.into_iter().filter(|(_, positions)| positions.len() > 1);
        let mut clashes: Vec<_> = clashes.collect();
        clashes.sort_by_key(|(_, positions)| positions[0]);
        let Some(way) = longer_ways.next().filter(|_| !clashes.is_empty()) else {
            return match clashes.into_iter().next() {
                Some((key, at)) => {
                    Err(Clash { first: &entries[at[0]], second: &entries[at[1]], key })
                }
                None => Ok(names),
            };
        };
        for at in clashes.into_iter().flat_map(|(_, positions)| positions) {
            names[at] = name(way, at);
        }
    }
}

fn whole_file_name(entry: &Entry) -> String {
    entry.relative.file_name().unwrap_or_default().to_string_lossy().replace('.', "_")
}

fn folder_names(relative: &Path) -> impl Iterator<Item = String> {
    let folders = relative.parent().into_iter().flat_map(Path::components);
    // A glob may climb, and an output must not.
    let names = folders.filter(|part| matches!(part, std::path::Component::Normal(_)));
    names.map(|name| name.as_os_str().to_string_lossy().into_owned())
}
