//! What an engine is asked about files and their folders, and what it answers.

use std::collections::BTreeSet;

use super::Effect;
use crate::{Loss, LossKind, Path, Remedy};

/// A path as the user gave it.
pub trait GivenPath {
    /// Its text.
    fn path(&self) -> &std::path::Path;

    /// Whether it stands for what it matches, and is no file or folder itself.
    fn is_glob(&self) -> bool;

    /// The text of all files in a folder just inside it, if there is such a folder.
    fn text_in(&self, folder: &str) -> Option<crate::Result<String>>;
}

/// One of the files that the user's paths stand for.
pub trait DataFile {
    /// Where it is.
    fn path(&self) -> &std::path::Path;

    /// How many folders stand between it and the path that was given.
    fn depth(&self) -> usize;

    /// Whether it has bytes, and the user's filter lets it through. This may ask the disk.
    fn is_wanted(&self) -> bool;
}

/// What an engine makes of the names of some files.
#[derive(Debug, Default)]
pub struct FileVerdict {
    /// Why it would not read them all.
    pub obstacles: Vec<Obstacle>,
    /// The columns that it would fill from folders.
    pub partitions: Vec<Partition>,
}

/// The `key=value` folders of one key.
#[derive(Debug, Clone)]
pub struct Partition {
    /// The column's name.
    pub key: String,
    /// As the folders spell them.
    pub values: BTreeSet<String>,
}

/// What stands in the way of a load, and lies in no single value.
#[derive(Debug, Clone)]
pub struct Obstacle {
    /// As `infer` reports it.
    pub loss: Loss,
    /// What the engine would do. `None` if it loads the data whole once it is set as the loss says.
    pub effect: Option<Effect>,
}

impl Obstacle {
    /// Only other files can get past this one.
    pub(super) fn of_layout(what: &str, why: &str, effect: Effect) -> Self {
        let loss = Loss::new(LossKind::Data, Path::ROOT, what, why);
        Self { loss: loss.with_remedy(Remedy::RewriteFiles), effect: Some(effect) }
    }

    /// Files or values would be lost, whatever the schema.
    pub(super) fn of_data(
        path: Path,
        what: &str,
        why: &str,
        effect: Effect,
        remedy: Remedy,
    ) -> Self {
        let loss = Loss::new(LossKind::Unreadable, path, what, why);
        Self { loss: loss.with_remedy(remedy), effect: Some(effect) }
    }

    /// A setting is all that it takes.
    pub(super) fn of_setting(path: Path, what: &str, why: &str, remedy: Remedy) -> Self {
        Self { loss: Loss::new(LossKind::Data, path, what, why).with_remedy(remedy), effect: None }
    }
}
