//! Opens a schema, whatever its format, compression and text encoding.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::formats::InputFormat;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::{Error, Result, Schema};

impl Schema {
    /// Reads the schema in a file, in the format given or else the one that its content has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<InputFormat>) -> Result<Self> {
        let path = path.as_ref();
        read_file(path, format).map_err(|error| error.in_file(path.display()))
    }

    /// Like [`from_path`](Self::from_path), for a stream or for bytes.
    pub fn from_reader(reader: impl Read + Send, format: Option<InputFormat>) -> Result<Self> {
        #[cfg(feature = "compression")]
        let reader = decompressed(reader)?.0;
        let (start, reader) = peek(reader)?;
        match binary_format(&start, format)? {
            #[cfg(feature = "arrow")]
            Some(InputFormat::Arrow) => crate::formats::arrow::read(reader),
            #[cfg(feature = "parquet")]
            Some(InputFormat::Parquet) => {
                crate::formats::parquet::read(Cursor::new(read_all(reader)?))
            }
            Some(other) => Err(crate::formats::feature_is_off(other.name())),
            None => read_text(&read_all(reader)?, format),
        }
    }
}

fn read_file(path: &Path, format: Option<InputFormat>) -> Result<Schema> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let (start, reader) = peek(&file)?;
    match binary_format(&start, format)? {
        #[cfg(feature = "parquet")]
        Some(InputFormat::Parquet) if metadata.is_file() => crate::formats::parquet::read(&file),
        None if metadata.len() > MAX_SCHEMA_BYTES => Err(too_large()),
        _ => Schema::from_reader(reader, format),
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

/// The first bytes, and a reader that still gives them.
pub fn peek<R: Read>(mut reader: R) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut start = Vec::with_capacity(8);
    reader.by_ref().take(8).read_to_end(&mut start)?;
    Ok((start.clone(), Cursor::new(start).chain(reader)))
}

fn read_all(reader: impl Read) -> Result<Vec<u8>> {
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

/// Undoes gzip, zstd or bzip2, and says whether there was any.
#[cfg(feature = "compression")]
pub fn decompressed<'a>(
    reader: impl Read + Send + 'a,
) -> Result<(Box<dyn Read + Send + 'a>, bool)> {
    let (start, reader) = peek(reader)?;
    // niffler takes `BZ` alone for bzip2, and needs five bytes to look at.
    if start.len() < 5 || start.starts_with(b"BZ") && start[2] != b'h' {
        return Ok((Box::new(reader), false));
    }
    let (reader, format) =
        niffler::send::get_reader(Box::new(reader)).map_err(|error| match error {
            niffler::Error::IOError(error) => error.into(),
            _ => Error::new(
                crate::ErrorKind::Io,
                "this compression is not supported; gzip, zstd and bzip2 are",
            ),
        })?;
    Ok((reader, format != niffler::send::compression::Format::No))
}

/// Whether a name ends as that of a gzip, zstd or bzip2 file does.
pub fn is_named_compressed(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["gz", "zst", "bz2"].iter().any(|known| extension == *known))
}

/// A file's name without its extension, nor that of its compression: `orders` for `orders.json.gz`.
pub fn stem(path: &Path) -> String {
    let path = if is_named_compressed(path) { &path.with_extension("") } else { path };
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether Spark passes over a name: it starts with `.` or `_`, and is no `key=value` folder.
pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || name.starts_with('_') && !name.contains('=')
}

/// The files in a folder and below it that are not hidden, in order of name.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_hidden(entry.file_name());
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
    {
        let entry = entry.map_err(|error| Error::new(crate::ErrorKind::Io, error.to_string()))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
