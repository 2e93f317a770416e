//! What is in a folder that outputs go to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::output::resolved;
use crate::{Error, Result};

/// Enough for the two lines that say who wrote a file.
const START_BYTES: u64 = 4500;

/// A folder for outputs. It need not exist yet.
pub struct OutputFolder<'a>(pub &'a Path);

impl OutputFolder<'_> {
    /// Whether a path leads into it, or to it.
    pub fn holds(&self, path: &Path) -> bool {
        resolved(path).starts_with(resolved(self.0))
    }

    /// The paths below it of its files with this extension. Links are not followed.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.0).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let relative =
            files.filter_map(|file| Some(file.path().strip_prefix(self.0).ok()?.to_owned()));
        relative.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
    }

    /// The first lines of a file in it, or `None` if nothing is there. Only a regular file has any.
    pub fn start_of(&self, relative: &Path) -> Result<Option<String>> {
        let (path, mut start) = (self.0.join(relative), Vec::new());
        if path.symlink_metadata().is_err() {
            return Ok(None);
        } else if path.is_file() {
            let outcome =
                File::open(&path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
            outcome.map_err(|error| failure(error, &path))?;
        }
        Ok(Some(String::from_utf8_lossy(&start).into_owned()))
    }

    /// Removes a file, and each folder that this leaves empty.
    pub fn remove(&self, relative: &Path) -> Result<()> {
        let path = self.0.join(relative);
        fs::remove_file(&path).map_err(|error| failure(error, &path))?;
        for folder in relative.ancestors().skip(1).filter(|folder| *folder != Path::new("")) {
            if fs::remove_dir(self.0.join(folder)).is_err() {
                break;
            }
        }
        Ok(())
    }
}

fn failure(error: io::Error, path: &Path) -> Error {
    Error::from(error).in_file(path.display())
}
