//! SQL files that belong together. The numbered ones of a folder run as one script. In any other,
//! an `ALTER TABLE` may still be about the table of another file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Entry, Naming, Tables};
use crate::grammar::sql::{Alter, Script, read_script};
use crate::schema::{NameIndex, TableName};
use crate::syntax::Dialect;
use crate::text::natural_order;

/// The files that tools put into a folder for each step.
const IN_OWN_FOLDER: [&str; 2] = ["up.sql", "migration.sql"];
const UNDO_WORDS: [&str; 3] = ["down", "undo", "rollback"];

/// Whether a file is named like a step: `V2__add_day.sql`, `0002_add_day.sql` or `0002/up.sql`.
pub(crate) fn is_step(file: &Path) -> bool {
    let is_sql = [".sql", ".hql"].iter().any(|end| file_name(file).ends_with(end));
    is_sql && is_numbered(step_of(file))
}

fn is_numbered(path: &Path) -> bool {
    let name = file_name(path);
    name.strip_prefix('v').unwrap_or(&name).starts_with(|c: char| c.is_ascii_digit())
}

/// What has the step's number in its name: the file, or a folder of its own.
fn step_of(file: &Path) -> &Path {
    let has_own_folder = IN_OWN_FOLDER.contains(&file_name(file).as_str());
    file.parent().filter(|folder| has_own_folder && is_numbered(folder)).unwrap_or(file)
}

/// Whether a file is named like one that takes a step back: `U2__x.sql` or `0002_x.down.sql`.
pub(crate) fn is_undo(file: &Path, listed: &HashSet<PathBuf>) -> bool {
    let name = file_name(file);
    let Some(stem) = name.strip_suffix(".sql") else { return false };
    let is_flyways = stem
        .strip_prefix('u')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains("__"));
    let last_part = stem.rsplit_once('.').map(|(_, last)| last);
    is_flyways
        || stem == "down"
        || last_part.is_some_and(|last| UNDO_WORDS.contains(&last))
        || undoes_its_neighbour(file, listed)
}

/// `2_x_down.sql` undoes `2_x.sql` or `2_x_up.sql`. With neither, it is a step like `drill_down`.
fn undoes_its_neighbour(file: &Path, listed: &HashSet<PathBuf>) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let Some((step, word)) = stem.rsplit_once(['_', '-']) else { return false };
    let exists = |end: &&str| {
        let other = file.with_file_name(format!("{step}{end}.sql"));
        listed.contains(&other) || other.is_file()
    };
    UNDO_WORDS.contains(&word.to_lowercase().as_str()) && ["", "_up", "-up"].iter().any(exists)
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `V2__a` comes before `v2_1__b`, and that before `V10__c`.
fn running_order(file: &str) -> [Vec<u8>; 2] {
    let file = file.to_lowercase();
    let (version, title) = file.rsplit_once("__").unwrap_or((&file, ""));
    [natural_order(&version.replace('_', ".")), natural_order(title)]
}

/// The folder of the files that it belongs with.
fn folder_of(file: &str) -> PathBuf {
    step_of(Path::new(file)).parent().unwrap_or(Path::new("")).to_owned()
}

/// Whether two files have run as one script, in their order.
fn run_together(one: &str, other: &str) -> bool {
    one == other
        || is_step(Path::new(one))
            && is_step(Path::new(other))
            && folder_of(one) == folder_of(other)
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
    let mut places = Places::of(&tables.entries);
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

/// Marks the tables of a folder's other files that its steps drop, and do not make again.
pub(super) fn drop_across_files(others: &mut [Entry], drops: &[(String, TableName)]) {
    if drops.is_empty() {
        return;
    }
    let places = Places::of(others);
    for (file, name) in drops {
        if let Some(index) = places.by_folder.get(&folder_of(file))
            && let &[only] = index.meant_by(name)
        {
            others[only].is_dropped = true;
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
    fn of(entries: &[Entry]) -> Self {
        let mut places = Self::default();
        for (at, entry) in entries.iter().enumerate().filter(|(_, one)| one.naming == Naming::Table)
        {
            places.insert(entry, at);
        }
        places
    }

    fn insert(&mut self, entry: &Entry, at: usize) {
        self.by_folder.entry(folder_of(&entry.file)).or_default().insert(&entry.name, at);
        self.all.insert(&entry.name, at);
    }

    /// The tables of that name in the statement's folder, or else the others with the very name.
    fn meant_by(&self, alter: &Alter, entries: &[Entry]) -> Vec<usize> {
        let fitting = |places: &[usize]| -> Vec<usize> {
            let fits = |entry: &Entry| {
                !run_together(&entry.file, alter.file())
                    && entry.counts()
                    && entry.name.agrees_with(&alter.table)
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
