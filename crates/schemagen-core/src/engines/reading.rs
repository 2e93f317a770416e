//! The reader options that bear on what an engine makes of data.

use std::path::PathBuf;

use super::{Effect, Layout};
use crate::DataType;
use crate::values::Pattern;

/// How the user has said that the data will be read. The names in brackets are Spark's.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    /// Each file is one document (`multiLine`).
    pub multi_line: bool,
    /// What ends a record (`lineSep`).
    pub line_separator: Option<String>,
    /// The files' encoding (`encoding`).
    pub encoding: Option<Encoding>,
    /// Files are read at any depth, and folders give no columns (`recursiveFileLookup`).
    pub is_recursive: bool,
    /// The folder below which `key=value` folders count (`basePath`).
    pub base_path: Option<PathBuf>,
    /// Where malformed records are kept (`columnNameOfCorruptRecord`).
    pub corrupt_column: Option<String>,
    /// What becomes of a record with a value that is not read, if more than a null (`mode`).
    pub bad_record: Option<Effect>,
    /// Some files are compressed. This is seen, and no option.
    pub has_compressed_files: bool,
    /// How dates are written (`dateFormat`).
    pub date_format: Option<Pattern>,
    /// How instants are written (`timestampFormat`).
    pub timestamp_format: Option<Pattern>,
    /// How times with no zone are written (`timestampNTZFormat`).
    pub local_time_format: Option<Pattern>,
}

impl Reading {
    /// With the options added that data of this layout cannot be read without.
    pub fn as_needed_for(&self, layout: &Layout) -> Self {
        Self {
            multi_line: self.multi_line || layout.spans_lines,
            encoding: self.encoding.or(layout.has_utf16_mark().then_some(Encoding::Utf16)),
            has_compressed_files: layout.has_compressed_file(),
            ..self.clone()
        }
    }

    /// The name of the column for malformed records.
    pub fn corrupt_column(&self) -> &str {
        self.corrupt_column.as_deref().unwrap_or("_corrupt_record")
    }

    /// The pattern that was given for values of this type.
    pub fn format_for(&self, data_type: &DataType) -> Option<&Pattern> {
        match data_type {
            DataType::Date => self.date_format.as_ref(),
            DataType::Timestamp { zone: Some(_), .. } => self.timestamp_format.as_ref(),
            DataType::Timestamp { zone: None, .. } => self.local_time_format.as_ref(),
            _ => None,
        }
    }
}

/// An encoding that both Spark and BigQuery read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8.
    Utf8,
    /// ISO-8859-1.
    Latin1,
    /// UTF-16, whose byte order mark says the order.
    Utf16,
    /// UTF-16, low byte first.
    Utf16Le,
    /// UTF-16, high byte first.
    Utf16Be,
}

impl Encoding {
    /// Every encoding.
    pub const ALL: &[Self] = &[Self::Utf8, Self::Latin1, Self::Utf16, Self::Utf16Le, Self::Utf16Be];

    /// Its standard name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Latin1 => "ISO-8859-1",
            Self::Utf16 => "UTF-16",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
        }
    }
}
