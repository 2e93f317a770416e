//! `--include` and `--exclude`.

use std::path::Path;

use glob::{MatchOptions, Pattern};

use crate::{Error, ErrorKind, Result};

/// Chooses among the files of a folder or a glob.
///
/// A glob with no `/` is held against the name of a file and of each folder above it. Another is
/// held against their paths, both below the folder and as they were given.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
}

impl Filter {
    /// A file is meant if any of `include` matches it, or there is none, and none of `exclude` does.
    pub fn new(include: &[impl AsRef<str>], exclude: &[impl AsRef<str>]) -> Result<Self> {
        Ok(Self { include: patterns(include)?, exclude: patterns(exclude)? })
    }

    pub(super) fn excludes(&self, path: &Path, relative: &Path) -> bool {
        self.exclude.iter().any(|glob| matches(glob, path, relative))
    }

    pub(super) fn takes(&self, path: &Path, relative: &Path) -> bool {
        let is_included = self.include.iter().any(|glob| matches(glob, path, relative));
        (is_included || self.include.is_empty()) && !self.excludes(path, relative)
    }

    /// Whether a glob asks for a file by its extension, as `*.tpl` does, however rare that is.
    pub(super) fn insists_on(&self, path: &Path, relative: &Path) -> bool {
        let end = path.extension().or(path.file_name()).unwrap_or_default().to_string_lossy();
        self.include
            .iter()
            .any(|glob| glob.as_str().ends_with(&*end) && matches(glob, path, relative))
    }
}

fn patterns(globs: &[impl AsRef<str>]) -> Result<Vec<Pattern>> {
    let parse = |glob: &str| {
        Pattern::new(glob.trim_start_matches("./").trim_end_matches('/')).map_err(|error| {
            Error::new(ErrorKind::Usage, format!("`{glob}` is not a glob: {}", error.msg))
                .caused_by(error)
        })
    };
    globs.iter().map(|glob| parse(glob.as_ref())).collect()
}

fn matches(glob: &Pattern, path: &Path, relative: &Path) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::default() };
    if !glob.as_str().contains('/') {
        return relative.iter().any(|name| glob.matches_path_with(Path::new(name), options));
    }
    let given = path.strip_prefix(".").unwrap_or(path).ancestors().take(relative.iter().count());
    relative.ancestors().chain(given).any(|place| glob.matches_path_with(place, options))
}
