//! The files in which to look for what a schema refers to by name.

use std::path::{Path, PathBuf};

/// The files of a folder, down to `depth` levels and in order of name. Hidden ones are left out.
pub(crate) fn files_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let start = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = walkdir::WalkDir::new(start).follow_links(true).max_depth(depth).sort_by_file_name();
    let files = walk
        .into_iter()
        .filter_entry(is_shown)
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| Some(folder.join(entry.path().strip_prefix(start).ok()?))).collect()
}
