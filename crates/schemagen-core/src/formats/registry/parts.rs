//! The data files of which a table's folder has many.

use std::path::Path;

use super::Reader;
use super::detect::other_format;
use super::files::{extension_of, marked_format};
use crate::sources::Source;
use crate::{Format, Result, Schema};

fn part_extensions(format: &Format) -> &'static [&'static str] {
    match format.descriptor().readers.last() {
        Some(Reader::Binary { part_extensions, .. }) => part_extensions,
        _ => &[],
    }
}

pub(crate) fn is_named_as_part(file: &Path) -> bool {
    let extension = extension_of(file).unwrap_or_default();
    is_numbered_part(file)
        || Format::ALL.iter().flat_map(part_extensions).any(|own| *own == extension)
}

/// Hive, Trino and BigQuery's exports give their files no extension, as in `000000_0`.
pub(super) fn is_numbered_part(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().as_encoded_bytes();
    let has_no_extension = extension_of(file).is_none_or(|end| end == "snappy" || end == "c000");
    has_no_extension && name.windows(5).any(|run| run.iter().all(u8::is_ascii_digit))
}

impl Source<'_> {
    /// The schema of a data file, or `None` if its first bytes show that it is none.
    pub(crate) fn read_part(self, named: Option<Format>) -> Result<Option<(Format, Schema)>> {
        let name = self.name().to_owned();
        let read = || {
            let opened = self.open()?;
            let found =
                marked_format(&opened.start).filter(|found| !part_extensions(found).is_empty());
            let Some(found) = found else { return Ok(None) };
            match (named, found.descriptor().readers.last()) {
                (Some(named), _) if named != found => Err(other_format(found, named)),
                (_, Some(Reader::Binary { read, .. })) => Ok(Some((found, read(opened)?))),
                _ => Ok(None),
            }
        };
        read().map_err(|error| error.in_file(name))
    }
}
