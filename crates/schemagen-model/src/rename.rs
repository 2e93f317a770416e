//! `PATH=NAME`.

use std::str::FromStr;

use crate::path::split_path;
use crate::{Error, ErrorKind, Path, Result};

/// A name that the user wants for a field. It parses from `lines[].qty=quantity`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rename {
    /// The field, as the input has it.
    pub path: Path,
    /// Its new name. It stays in the struct that it is in.
    pub name: String,
}

impl FromStr for Rename {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let usage = |message| Error::new(ErrorKind::Usage, message);
        let (path, name) = split_path(text)
            .and_then(|(path, rest)| Some((path, rest.trim_start().strip_prefix('=')?)))
            .ok_or_else(|| usage("expected PATH=NAME, such as 'lines[].qty=quantity'"))?;
        match name.parse::<Path>().ok().as_ref().and_then(Path::only_name) {
            Some(name) => Ok(Self { path, name: name.to_owned() }),
            None => Err(usage("NAME is one name and no path; an odd name goes in backticks")),
        }
    }
}
