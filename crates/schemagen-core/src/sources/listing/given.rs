//! What an engine may ask about the paths that were listed.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use crate::Result;
use crate::engines::GivenPath;
use crate::sources::{Location, Need, Search, read_ahead};

/// A path as the user gave it.
pub struct Given {
    pub(super) location: Location,
    pub(super) is_glob: bool,
    /// The names of the hidden folders directly in it.
    pub(super) hidden: Vec<OsString>,
}

impl GivenPath for Given {
    fn path(&self) -> &Path {
        &self.location.path
    }

    fn is_glob(&self) -> bool {
        self.is_glob
    }

    fn text_in(&self, folder: &str) -> Option<Result<String>> {
        self.hidden
            .iter()
            .any(|name| name == folder)
            .then(|| text_of_all(&self.location.join(folder)))
    }
}

fn text_of_all(folder: &Location) -> Result<String> {
    let (mut files, mut text) = (folder.files(Search::default())?, String::new());
    read_ahead(&mut files, Need::All);
    for file in files {
        file.open()?.reader.read_to_string(&mut text)?;
        text.push('\n');
    }
    Ok(text)
}
