//! SQL files that belong together. The numbered ones of a folder run as one script. In any other,
//! an `ALTER TABLE` may still be about the table of another file.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::{Entry, Naming, Tables};
use crate::grammar::sql::{Alter, Script, read_script};
use crate::schema::NameIndex;
use crate::syntax::Dialect;
use crate::text::natural_order;

/// Whether a file is named like a step: `V2__add_day.sql` or `0002_add_day.sql`.
pub(crate) fn is_step(file: &Path) -> bool {
    let name = file_name(file);
    let is_sql = name.ends_with(".sql") || name.ends_with(".hql");
    is_sql && name.strip_prefix('v').unwrap_or(&name).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a file is named like one that takes a step back: `U2__x.sql` or `0002_x.down.sql`.
pub(crate) fn is_undo(file: &Path) -> bool {
    let name = file_name(file);
    let is_flyways = name
        .strip_prefix('u')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains("__"));
    name == "down.sql" || name.ends_with(".down.sql") || is_flyways && name.ends_with(".sql")
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `V2__a` comes before `V2_1__b`, and that before `V10__c`.
fn running_order(file: &str) -> [Vec<u8>; 2] {
    let (version, title) = file.rsplit_once("__").unwrap_or((file, ""));
    [natural_order(&version.replace('_', ".")), natural_order(title)]
}

fn folder_of(file: &str) -> PathBuf {
    Path::new(file).parent().unwrap_or(Path::new("")).to_owned()
}

/// The numbered scripts of each folder, with their files.
#[derive(Default)]
pub(super) struct Steps(BTreeMap<PathBuf, Vec<(String, Script<'static>)>>);

impl Steps {
    pub fn add(&mut self, file: &str, script: Script<'static>) {
        self.0.entry(folder_of(file)).or_default().push((file.to_owned(), script));
    }

    /// The tables of each folder, as its last step leaves them.
    pub fn run(self, named: Option<Dialect>) -> impl Iterator<Item = Tables> {
        self.0.into_values().map(move |mut steps| {
            steps.sort_by_cached_key(|(file, _)| running_order(file));
            let mut whole = Script::default();
            for (_, script) in steps {
                whole.append(script);
            }
            read_script(&whole, named)
        })
    }
}

/// Applies the statements that are about no table of their own script.
pub(super) fn alter_across_files(tables: &mut Tables) {
    let mut alters = std::mem::take(&mut tables.alters);
    if alters.is_empty() {
        return;
    }
    alters.sort_by_cached_key(|alter| running_order(alter.file()));
    let mut places = Places::default();
    for (at, entry) in
        tables.entries.iter().enumerate().filter(|(_, one)| one.naming == Naming::Table)
    {
        places.insert(entry, at);
    }
    for alter in alters {
        let meant = places.meant_by(&alter, &tables.entries);
        if meant.is_empty() || meant.len() > 1 && !alter.changes_columns() {
            tables.notes.push(alter.note());
            continue;
        }
        for &at in &meant {
            let entry = &mut tables.entries[at];
            let outcome = match &mut entry.schema {
                Ok(_) if meant.len() > 1 => Err(alter.ambiguity()),
                Ok(schema) => alter.apply(schema).and_then(|()| schema.check_limits()),
                Err(_) => Ok(()),
            };
            if let Err(error) = outcome {
                entry.schema = Err(error.in_table(&entry.name));
            }
            if let Some(new) = alter.new_name() {
                entry.name = entry.name.renamed(&new);
                places.insert(entry, at);
            }
        }
    }
    for schema in tables.entries.iter_mut().filter_map(|entry| entry.schema.as_mut().ok()) {
        if let Some(table) = &mut schema.table {
            table.normalize(&schema.fields);
        }
    }
}

/// The tables by name: those of each folder, and all.
#[derive(Default)]
struct Places {
    by_folder: HashMap<PathBuf, NameIndex>,
    all: NameIndex,
}

impl Places {
    fn insert(&mut self, entry: &Entry, at: usize) {
        self.by_folder.entry(folder_of(&entry.file)).or_default().insert(&entry.name, at);
        self.all.insert(&entry.name, at);
    }

    /// The tables of that name in the statement's folder, or else the others with the very name.
    fn meant_by(&self, alter: &Alter, entries: &[Entry]) -> Vec<usize> {
        let fitting = |places: &[usize]| -> Vec<usize> {
            let fits = |entry: &Entry| {
                entry.file != alter.file() && entry.counts() && entry.name.agrees_with(&alter.table)
            };
            let mut found: Vec<_> =
                places.iter().copied().filter(|at| fits(&entries[*at])).collect();
            found.dedup();
            found
        };
        let in_folder = self.by_folder.get(&folder_of(alter.file()));
        let neighbours = fitting(in_folder.map_or(&[], |index| index.meant_by(&alter.table)));
        if neighbours.is_empty() { fitting(self.all.named(&alter.table)) } else { neighbours }
    }
}
