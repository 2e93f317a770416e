//! Which of the given files Spark reads, and which columns it finds in their folders.
//!
//! From the folder of each file, Spark goes up towards the path that it was given, and takes the
//! first run of `key=value` folders. If it finds none, it reads only the files that stand directly
//! in the given paths. Otherwise all runs must start in one folder and have the same keys, and it
//! reads only the files under them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path as FilePath, PathBuf};

use super::partitions::unescape;
use crate::engines::Effect::{FailsLoad, LosesRecords};
use crate::engines::{DataFile, Effect, FileVerdict, Obstacle, Partition, Reading};
use crate::text::{counted, fold_case};
use crate::{Path, Remedy};

pub(super) const RECURSIVE: &str = "recursiveFileLookup=true";

pub(super) fn skips(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with('_') && !name.contains('=')
        || name.ends_with("._COPYING_")
}

pub(super) fn judge(files: &[&dyn DataFile], reading: &Reading) -> FileVerdict {
    let mut verdict = FileVerdict { obstacles: judge_names(files), partitions: Vec::new() };
    if reading.is_recursive {
        return verdict;
    }
    let folders = match Folder::all_of(files, reading) {
        Ok(folders) => folders,
        Err(failure) => {
            verdict.obstacles.push(*failure);
            return verdict;
        }
    };
    if let Some(conflict) = find_conflict(&folders) {
        let why = format!(
            "Spark refuses that; the reader option {RECURSIVE} reads the files without the folders' columns"
        );
        verdict.obstacles.push(needs_recursion(&conflict, &why, FailsLoad));
        return verdict;
    }
    verdict.partitions = partitions_of(&folders);
    let mut unread: Vec<&dyn DataFile> = Vec::new();
    for folder in &folders {
        let is_unread = |file: &&dyn DataFile| match verdict.partitions[..] {
            [] => file.depth() > 0,
            _ => folder.columns.is_empty(),
        };
        unread
            .extend(folder.files.iter().copied().filter(is_unread).filter(|file| file.is_wanted()));
    }
    if let Some(first) = unread.first() {
        let (count, example) = (counted(unread.len() as u64, "file"), first.path().display());
        let (what, why) = match verdict.partitions[..] {
            [] => (
                format!("{count} in nested folders, such as {example}"),
                format!("Spark needs the reader option {RECURSIVE}"),
            ),
            _ => (
                format!("{count} beside `key=value` folders, such as {example}"),
                format!(
                    "Spark reads only what is in those folders; the reader option {RECURSIVE} reads all, without their columns"
                ),
            ),
        };
        verdict.obstacles.push(needs_recursion(&what, &why, LosesRecords));
    }
    verdict
}

fn needs_recursion(what: &str, why: &str, effect: Effect) -> Obstacle {
    Obstacle::of_data(Path::ROOT, what, why, effect, Remedy::ReaderOption(RECURSIVE.to_owned()))
}

/// One obstacle for each sort of name that Spark cannot use.
fn judge_names(files: &[&dyn DataFile]) -> Vec<Obstacle> {
    let mut obstacles: Vec<Obstacle> = Vec::new();
    let mut known = HashSet::new();
    for file in files {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        let (why, effect) = if skips(&name) {
            ("Spark skips a file of such a name, even if it is given", LosesRecords)
        } else if name.contains(':') {
            ("Hadoop cannot open a file with a colon in its name", FailsLoad)
        } else {
            continue;
        };
        if file.is_wanted() && known.insert(effect) {
            let what = format!("a file is named {}", file.path().display());
            obstacles.push(Obstacle::of_data(Path::ROOT, &what, why, effect, Remedy::RewriteFiles));
        }
    }
    obstacles
}

/// Some files of one folder.
struct Folder<'a> {
    files: &'a [&'a dyn DataFile],
    /// The keys and values, from the outermost folder in.
    columns: Vec<(String, String)>,
    /// The folder around those or, if there are none, this one.
    top: PathBuf,
}

impl<'a> Folder<'a> {
    fn all_of(
        files: &'a [&'a dyn DataFile],
        reading: &Reading,
    ) -> Result<Vec<Self>, Box<Obstacle>> {
        let here = std::env::current_dir().unwrap_or_default();
        let folder_of = |file: &dyn DataFile| here.join(file.path().parent().unwrap_or(&here));
        let runs: Vec<_> = files
            .chunk_by(|a, b| a.depth() == b.depth() && a.path().parent() == b.path().parent())
            .collect();
        let mut given = HashSet::new();
        for run in &runs {
            given.extend(folder_of(run[0]).ancestors().nth(run[0].depth()).map(FilePath::to_owned));
        }
        if let Some(base) = &reading.base_path {
            let whole_base = here.join(base);
            if !given.iter().all(|folder| folder.starts_with(&whole_base)) {
                let what = format!("some data is not under the basePath {}", base.display());
                return Err(Box::new(Obstacle::of_layout(&what, "Spark refuses that", FailsLoad)));
            }
            given = HashSet::from([whole_base]);
        }
        Ok(runs.into_iter().map(|run| Self::new(run, &folder_of(run[0]), &given)).collect())
    }

    fn new(files: &'a [&'a dyn DataFile], path: &FilePath, given: &HashSet<PathBuf>) -> Self {
        let (mut columns, mut top) = (Vec::new(), path);
        for folder in path.ancestors().take_while(|folder| !given.contains(*folder)) {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            match name.split_once('=') {
                Some((key, value)) => {
                    columns.insert(0, (unescape(key), value.to_owned()));
                    top = folder.parent().unwrap_or(folder);
                }
                None if columns.is_empty() => {}
                None => break,
            }
        }
        Self { files, columns, top: top.to_owned() }
    }

    fn keys(&self) -> Vec<String> {
        self.columns.iter().map(|(key, _)| fold_case(key)).collect()
    }

    fn example(&self) -> std::path::Display<'_> {
        self.files[0].path().display()
    }
}

fn find_conflict(folders: &[Folder]) -> Option<String> {
    let first = folders.iter().find(|folder| !folder.columns.is_empty())?;
    let keys = first.keys();
    if HashSet::<&String>::from_iter(&keys).len() < keys.len() {
        return Some(format!("the folders of {} have one key twice", first.example()));
    }
    for folder in folders {
        let (one, other) = (first.example(), folder.example());
        if folder.columns.iter().any(|(key, value)| key.is_empty() || value.is_empty()) {
            return Some(format!("a `key=value` folder of {other} lacks its key or its value"));
        } else if folder.top != first.top {
            return Some(format!(
                "{one} has `key=value` folders, and {other} is not under the same folder as they"
            ));
        } else if !folder.columns.is_empty() && folder.keys() != keys {
            return Some(format!("the folders of {one} and {other} have different keys"));
        }
    }
    None
}

fn partitions_of(folders: &[Folder]) -> Vec<Partition> {
    let mut partitions: Vec<Partition> = Vec::new();
    for folder in folders {
        for (position, (key, value)) in folder.columns.iter().enumerate() {
            if position == partitions.len() {
                partitions.push(Partition { key: key.clone(), values: BTreeSet::new() });
            }
            partitions[position].values.insert(value.clone());
        }
    }
    partitions
}
