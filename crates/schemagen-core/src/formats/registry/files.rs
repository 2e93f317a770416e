//! Schemas in files and streams, whatever their format, compression and text encoding.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::detect::{other_format, read_text};
use super::{Reader, SchemaText, foreign};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{Input, Opened, Selection, Source, is_named_compressed, without_compression};
use crate::text::line_and_column;
use crate::{Error, ErrorKind, Format, Remedy, Result, Schema};

impl Schema {
    /// Reads the schema in a file, in the format given or else the one that its content has.
    pub fn from_path(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self> {
        Ok(Source::single(Input::path(path.as_ref())).read_schema(format)?.schema)
    }

    /// Like [`from_path`](Self::from_path), for a stream or for bytes.
    pub fn from_reader(reader: impl Read + Send, format: Option<Format>) -> Result<Self> {
        Ok(read(Source::single(Input::reader("", reader)).open()?, format)?.schema)
    }
}

/// What a file or a stream held.
pub struct SchemaFile {
    /// Its schema.
    pub schema: Schema,
    /// What it may hold beside that, and would lose if a schema were written over it.
    pub also_holds: Option<&'static str>,
}

impl SchemaFile {
    fn new(schema: Schema, format: Format, defines_table: bool) -> Self {
        let also_holds = if format.descriptor().holds_data {
            Some("rows")
        } else {
            defines_table.then_some("a table's name and clauses")
        };
        Self { schema, also_holds }
    }
}

impl Source<'_> {
    /// Whether this holds JSON that is no schema.
    pub(crate) fn holds_json_data(self) -> bool {
        self.read_schema(None).is_err_and(|error| error.remedy() == Some(&Remedy::Infer))
    }

    /// Reads the schema in this source.
    pub fn read_schema(self, format: Option<Format>) -> Result<SchemaFile> {
        let name = self.name().to_owned();
        self.open().and_then(|opened| read(opened, format)).map_err(|error| error.in_file(name))
    }
}

/// The files of a folder whose names say that they are schemas.
pub fn schema_files(output_folder: Option<PathBuf>) -> Selection {
    let takes_file = |file: &Path| {
        let extension = without_compression(file).extension().map(|extension| extension.to_owned());
        let Some(extension) = extension else { return is_named_compressed(file) };
        let mut known = Format::ALL.iter().flat_map(|format| format.descriptor().extensions);
        known.any(|known| extension.eq_ignore_ascii_case(known))
    };
    Selection {
        noun: "schema",
        is_hidden: Box::new(|name| name.starts_with('.')),
        enters_any_match: false,
        takes_file,
        output_folder,
    }
}

/// Refuses data whose first bytes show that it is not JSON.
pub fn refuse_as_data(start: &[u8]) -> Result<()> {
    let message = match (marked_format(start), foreign::binary(start)) {
        (Some(format), _) => {
            format!("this is {format}, not JSON; `schemagen convert` reads its schema")
        }
        (None, Some(what)) => what.to_owned(),
        (None, None) => return Ok(()),
    };
    Err(Error::new(ErrorKind::Data, message))
}

/// The binary format whose mark the first bytes are.
fn marked_format(start: &[u8]) -> Option<Format> {
    Format::ALL.iter().copied().find(|format| {
        matches!(format.descriptor().reader, Some(Reader::Binary { sniff, .. }) if sniff(start))
    })
}

fn read(opened: Opened, named: Option<Format>) -> Result<SchemaFile> {
    let format = match (marked_format(&opened.start), named) {
        (Some(found), Some(named)) if found != named => return Err(other_format(found, named)),
        (None, _) if let Some(what) = foreign::binary(&opened.start) => {
            return Err(Error::schema(what));
        }
        (found, named) => found.or(named),
    };
    if let Some(format) = format
        && let Some(Reader::Binary { read, .. }) = format.descriptor().reader
    {
        return Ok(SchemaFile::new(read(opened)?, format, false));
    }
    let start = String::from_utf8_lossy(&opened.start).into_owned();
    let Some(bytes) = opened.read_up_to(MAX_SCHEMA_BYTES)? else {
        let is_json = start.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']);
        let error = if is_json { too_large().with_remedy(Remedy::Infer) } else { too_large() };
        return Err(foreign::csv(&start).unwrap_or(error));
    };
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    match first_that_is_not_text(&text, is_damaged) {
        Some(at) => {
            let error =
                Error::schema("this is not text in UTF-8, or in UTF-16 with a byte order mark");
            Err(error.on_line(line_and_column(&text, at).0, None))
        }
        None => {
            let text = SchemaText::new(&text);
            let (schema, format) = read_text(&text, named)?;
            Ok(SchemaFile::new(schema, format, text.defines_table()))
        }
    }
}

/// A NUL in the first character is UTF-16 with no mark, unless it is part of a quoted name.
fn first_that_is_not_text(text: &str, is_damaged: bool) -> Option<usize> {
    if is_damaged {
        text.find(['\0', char::REPLACEMENT_CHARACTER])
    } else {
        text.bytes().take(2).position(|byte| byte == 0).filter(|_| !text.starts_with('`'))
    }
}
