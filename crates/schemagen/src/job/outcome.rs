//! What a command that writes schemas has done.

use std::fmt;
use std::path::PathBuf;

use schemagen_core::text::counted;

use super::Destination;
use crate::{Loss, Tables, Written};

/// What a [`Job`](super::Job) has done.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// One for each schema, and then one for each file that a package shares.
    pub products: Vec<Product>,
    /// Notes that are about no one schema.
    pub notes: Vec<Loss>,
    /// How it ended.
    pub delivery: Delivery,
    /// How much it did, if it had several files or tables.
    pub counts: Option<Counts>,
}

/// How much a job over several files or tables did. It is displayed as what was read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The tables that were found.
    pub tables: usize,
    /// The files that define them.
    pub files: usize,
    /// The files and folders that were passed over.
    pub skipped: usize,
    /// The outputs that were new or had changed.
    pub written: usize,
    /// The files of a package whose tables were gone.
    pub removed: usize,
}

impl Counts {
    /// `names` are all that the search came upon.
    pub(super) fn new(tables: &Tables, names: usize) -> Self {
        let files = tables.entries.chunk_by(|one, next| one.file == next.file).count();
        let skipped = names.saturating_sub(files + tables.migrations);
        Self {
            tables: tables.entries.len(),
            files: files + tables.migrations,
            skipped,
            ..Self::default()
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (tables, files) =
            (counted(self.tables as u64, "table"), counted(self.files as u64, "file"));
        write!(f, "{tables} in {files}")?;
        if self.skipped > 0 { write!(f, ", {} skipped", self.skipped) } else { Ok(()) }
    }
}

/// One schema, rendered.
#[derive(Debug)]
#[non_exhaustive]
pub struct Product {
    /// What messages call the input that it came from.
    pub name: String,
    /// Where it goes.
    pub destination: Destination,
    /// The bytes and the losses.
    pub written: Written<Vec<u8>>,
}

/// How a job ended.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// Every product that has a file is in it.
    Done,
    /// The job is strict and something would be lost.
    Refused,
    /// The job only checks, and these files are missing, differ, or are left over in a package.
    Stale(Vec<PathBuf>),
}
