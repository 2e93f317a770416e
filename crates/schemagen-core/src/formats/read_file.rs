//! Opens a schema, whatever its format, compression and text encoding.

use std::io::Read;
use std::path::Path;

use crate::formats::InputFormat;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{Input, Opened, Source};
use crate::{Error, Result, Schema};

impl Schema {
    /// Reads the schema in a file, in the format given or else the one that its content has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<InputFormat>) -> Result<Self> {
        let path = path.as_ref();
        let opened = Source::single(Input::path(path)).open();
        opened
            .and_then(|opened| read(opened, format))
            .map_err(|error| error.in_file(path.display()))
    }

    /// Like [`from_path`](Self::from_path), for a stream or for bytes.
    pub fn from_reader(reader: impl Read + Send, format: Option<InputFormat>) -> Result<Self> {
        read(Source::single(Input::reader("", reader)).open()?, format)
    }
}

fn read(opened: Opened, format: Option<InputFormat>) -> Result<Schema> {
    match binary_format(&opened.start, format)? {
        #[cfg(feature = "arrow")]
        Some(InputFormat::Arrow) => crate::formats::arrow::read(opened.reader),
        #[cfg(feature = "parquet")]
        Some(InputFormat::Parquet) => crate::formats::parquet::read(opened),
        Some(other) => Err(crate::formats::feature_is_off(other.name())),
        None if opened.blob.is_some_and(|blob| blob.size() > MAX_SCHEMA_BYTES) => Err(too_large()),
        None => read_text(&read_all(opened.reader)?, format),
    }
}

fn binary_format(start: &[u8], named: Option<InputFormat>) -> Result<Option<InputFormat>> {
    let found = match start {
        [b'P', b'A', b'R', b'1' | b'E', byte, ..]
            if !byte.is_ascii_alphanumeric() && *byte != b' ' =>
        {
            Some(InputFormat::Parquet)
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
            Some(InputFormat::Arrow)
        }
        _ => None,
    };
    match (found, named) {
        (Some(found), Some(named)) if found != named => {
            Err(Error::schema(format!("this is in the {found} format, not {named}")))
        }
        _ => Ok(found
            .or(named.filter(|named| matches!(named, InputFormat::Arrow | InputFormat::Parquet)))),
    }
}

pub(super) fn read_all(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_SCHEMA_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SCHEMA_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn read_text(bytes: &[u8], format: Option<InputFormat>) -> Result<Schema> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    match text
        .find(|c| c == '\0' || is_damaged && c == char::REPLACEMENT_CHARACTER)
        .filter(|at| is_damaged || *at < 2 && !text.starts_with('`'))
    {
        Some(at) => {
            Err(Error::schema("this is not text in UTF-8, or in UTF-16 with a byte order mark")
                .on_line(crate::text::line_and_column(&text, at).0, None))
        }
        None => Schema::parse(&text, format),
    }
}
