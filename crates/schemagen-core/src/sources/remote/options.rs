//! `--storage-option`.

use std::fmt;

use crate::{Error, ErrorKind, Result};

/// Settings for object stores, such as `region` or `endpoint`. Their values are never shown.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct StorageOptions(pub(in crate::sources) Vec<(String, String)>);

impl StorageOptions {
    /// Reads options that are written `KEY=VALUE`.
    pub fn parse(texts: &[impl AsRef<str>]) -> Result<Self> {
        let malformed = || Error::new(ErrorKind::Usage, "a storage option is written KEY=VALUE");
        texts.iter().map(|text| text.as_ref().split_once('=').ok_or_else(malformed)).collect()
    }
}

/// Keys ignore case. Of two with one key, the later counts.
impl<K: AsRef<str>, V: AsRef<str>> FromIterator<(K, V)> for StorageOptions {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let tidy = |(key, value): (K, V)| {
            (key.as_ref().trim().to_ascii_lowercase(), value.as_ref().trim().to_owned())
        };
        Self(pairs.into_iter().map(tidy).collect())
    }
}

impl fmt::Debug for StorageOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("StorageOptions").finish_non_exhaustive()
    }
}
