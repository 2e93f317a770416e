//! Which metadata file of a table is the current one.
//!
//! With no catalog, a commit is the renaming of a file to `vN.metadata.json`, so the highest is
//! current. With one, files are called `N-UUID.metadata.json`, and the highest may be a commit that failed.

use crate::sources::{Location, Search, Source};
use crate::{Error, Result};

pub(super) const FOLDER: &str = "metadata";
const HINT: &str = "version-hint.text";
const ENDS: [&str; 3] = [".gz.metadata.json", ".metadata.json.gz", ".metadata.json"];

pub(super) fn is_icebergs(name: &str) -> bool {
    let is_manifest = |stem: &str| {
        stem.starts_with("snap-")
            || stem.rsplit_once("-m").is_some_and(|(_, count)| count.parse::<u32>().is_ok())
    };
    name == HINT
        || Version::of(name).is_some()
        || name.strip_suffix(".avro").is_some_and(is_manifest)
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    number: u64,
    stem: String,
    is_catalogs: bool,
}

impl Version {
    fn of(name: &str) -> Option<Self> {
        let stem = ENDS.iter().find_map(|end| name.strip_suffix(end))?;
        let (digits, is_catalogs) = match stem.strip_prefix('v') {
            Some(digits) => (digits, false),
            None => (stem.split_once('-')?.0, true),
        };
        Some(Self { number: digits.parse().ok()?, stem: stem.to_owned(), is_catalogs })
    }

    /// A hint is a number, or the name of a file.
    fn is_named_by(&self, hint: &str) -> bool {
        let name = hint.rsplit('/').next().unwrap_or(hint);
        hint.parse() == Ok(self.number)
            || name == self.stem
            || Self::of(name).as_ref() == Some(self)
    }
}

pub(super) fn metadata_file(folder: &Location) -> Result<Source<'static>> {
    let (mut hint, mut files) = (None, Vec::new());
    for file in folder.files(Search::default())? {
        let name = file.relative().to_string_lossy().into_owned();
        if name == HINT {
            let bytes = file.open()?.read_up_to(1 << 12)?.unwrap_or_default();
            hint = Some(String::from_utf8_lossy(&bytes).trim().to_owned());
        } else if let Some(version) = Version::of(&name) {
            files.push((version, file));
        }
    }
    files.sort_by(|one, other| one.0.cmp(&other.0));
    let (newest, file) =
        files.pop().ok_or_else(|| Error::schema("this Iceberg table has no metadata file"))?;
    let older = Vec::from_iter(files.into_iter().map(|(version, _)| version));
    match doubt(&newest, &older, hint.as_deref()) {
        None => Ok(file),
        Some(doubt) => Err(Error::schema(doubt).with_hint(&format!(
            "pass the file that the catalog has as its metadata_location, which is most likely {}",
            file.name()
        ))),
    }
}

/// Why the newest file may not be current.
fn doubt(newest: &Version, older: &[Version], hint: Option<&str>) -> Option<&'static str> {
    let hinted_number = hint.and_then(|hint| hint.parse::<u64>().ok());
    if hinted_number > Some(newest.number) {
        return Some("version-hint.text names a version of this Iceberg table that is not here");
    }
    let is_alone = older.iter().all(|other| other.number < newest.number);
    let is_sure = if newest.is_catalogs {
        let is_hinted = hint
            .is_some_and(|hint| newest.is_named_by(hint) && (is_alone || hinted_number.is_none()));
        is_hinted || hint.is_none() && older.is_empty()
    } else {
        is_alone && older.iter().all(|other| !other.is_catalogs)
    };
    (!is_sure).then_some("only its catalog knows which version of this Iceberg table is current")
}
