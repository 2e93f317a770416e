//! Writes a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Whether the file at `path` already holds exactly `content`.
pub fn is_current(path: &Path, content: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == content.len() as u64)
        && fs::read(path).is_ok_and(|old| old == content)
}

/// Replaces the file in one step, and makes its folder if need be. A file that would not change
/// is not touched, so that nothing built from it goes stale.
pub fn write_if_changed(path: &Path, content: &[u8]) -> Result<()> {
    if is_current(path, content) {
        return Ok(());
    }
    replace(path, content).map_err(|error| Error::from(error).in_file(path.display()))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must be written to, not renamed over.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, content);
    }
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(".schemagen")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_data()?;
    draft.persist(path)?;
    Ok(())
}
