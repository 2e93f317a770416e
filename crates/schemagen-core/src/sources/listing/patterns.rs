//! Globs, which mean the same on the disk and in a store.

use std::path::Path;

use crate::{Error, ErrorKind};

pub(super) const WILDCARDS: [char; 3] = ['*', '?', '['];

pub(super) fn is_pattern(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(WILDCARDS))
}

/// The part of a pattern before its first wildcard.
pub(super) fn literal_start(pattern: &Path) -> &Path {
    pattern.ancestors().find(|start| !is_pattern(start)).unwrap_or(pattern)
}

/// To the `glob` crate, a final `**` matches folders alone.
pub(super) fn text_of(pattern: &Path) -> String {
    let text = pattern.to_string_lossy();
    if text.ends_with("**") { format!("{text}/*") } else { text.into_owned() }
}

pub(super) fn matches(pattern: &glob::Pattern, path: &Path) -> bool {
    let options = glob::MatchOptions { require_literal_separator: true, ..Default::default() };
    pattern.matches_path_with(path, options)
}

pub(super) fn invalid(error: glob::PatternError) -> Error {
    Error::new(ErrorKind::Usage, error.to_string()).caused_by(error)
}

pub(super) fn no_match() -> Error {
    Error::new(ErrorKind::Io, "no file matches this pattern")
}
