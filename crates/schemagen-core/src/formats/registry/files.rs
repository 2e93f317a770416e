//! Schemas in files and streams, whatever their format, compression and text encoding.

use std::path::{Path, PathBuf};

use super::detect::{other_format, read_text, stands_for};
use super::parts::is_numbered_part;
use super::{Neighbours, Place, Reader, SchemaText, foreign};
use crate::grammar::sql::Script;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{
    Location, Opened, Selection, Source, TableMark, is_named_compressed, without_compression,
};
use crate::tables::migrations::is_step;
use crate::text::line_and_column;
use crate::{Error, ErrorKind, Format, Remedy, Result, Schema, Tables};

impl Source<'_> {
    /// Whether this holds JSON that is no schema, or source code that we did not write.
    pub(crate) fn holds_users_work(self) -> bool {
        let extension = extension_of(self.relative()).unwrap_or_default();
        if Format::ALL
            .iter()
            .any(|format| format.is_source_code() && format.extension() == extension)
        {
            return self
                .open()
                .is_ok_and(|opened| !super::is_generated(&String::from_utf8_lossy(&opened.start)));
        }
        self.read_tables(None, false, &Neighbours::default())
            .is_err_and(|error| error.remedy() == Some(&Remedy::Infer))
    }

    /// Reads the tables in this source.
    pub(crate) fn read_tables(
        self,
        format: Option<Format>,
        is_among_others: bool,
        neighbours: &Neighbours,
    ) -> Result<Tables> {
        let (file, is_found) = (self.name().to_owned(), self.is_found());
        let place = self.place().map(Path::to_owned);
        let extension = extension_of(self.relative()).unwrap_or_default();
        let step = (is_among_others && is_step(self.relative())).then_some(file.as_str());
        let (location, levels) = (self.location(), self.relative().iter().count());
        let around = location.as_ref().map(|file| Place {
            file,
            top: file.path.ancestors().nth(levels).filter(|_| is_found),
            neighbours,
        });
        let is_data = is_found && is_numbered_part(self.relative());
        let outcome = match self.as_table() {
            Some((folder, mark)) => {
                read_folder(folder, mark).map(|schema| (schema.into(), Some("rows")))
            }
            None => self.open().and_then(|opened| match marked_format(&opened.start) {
                None if is_data => Err(Error::no_schema("this is no data file that has a schema")),
                _ => read(opened, format, &extension, is_found, step, around),
            }),
        };
        let (mut tables, also_holds) = outcome.map_err(|error| error.in_file(&file))?;
        for entry in &mut tables.entries {
            (entry.file, entry.place, entry.also_holds) = (file.clone(), place.clone(), also_holds);
            if let Err(error) = &mut entry.schema {
                *error = error.clone().in_file(&file);
            }
        }
        tables.alters = tables.alters.into_iter().map(|alter| alter.in_file(&file)).collect();
        Ok(tables)
    }
}

/// How the folders of tables are known, if `format` stands for theirs.
pub(crate) fn table_marks(format: Option<Format>) -> Vec<TableMark> {
    let is_wanted = |other: &&Format| format.is_none_or(|named| stands_for(named, **other));
    Format::ALL.iter().filter(is_wanted).filter_map(folder_reader).map(|(mark, _)| mark).collect()
}

fn folder_reader(format: &Format) -> Option<(TableMark, FolderReader)> {
    match format.descriptor().readers.last()? {
        Reader::Folder { mark, read } => Some((*mark, *read)),
        _ => None,
    }
}

type FolderReader = fn(&Location) -> Result<Schema>;

fn read_folder(folder: &Location, mark: TableMark) -> Result<Schema> {
    let mut readers = Format::ALL.iter().filter_map(folder_reader);
    let (_, read) = readers
        .find(|(own, _)| own.folder == mark.folder)
        .ok_or_else(|| Error::schema("this is no table"))?;
    read(folder)
}

/// In small letters, and not that of a compression.
pub(super) fn extension_of(file: &Path) -> Option<String> {
    Some(without_compression(file).extension()?.to_string_lossy().to_ascii_lowercase())
}

/// The files of a folder whose names say that they may be schemas. `format` is the one that the
/// user named, if any.
pub fn schema_files(format: Option<Format>, output_folder: Option<PathBuf>) -> Selection {
    // Source code is among the inputs only if it could be in that format.
    let is_meant = move |other: &&Format| {
        !other.is_source_code() || format.is_none_or(|named| stands_for(named, **other))
    };
    let takes_file = move |file: &Path| {
        if is_numbered_part(file) {
            return true;
        }
        let Some(extension) = extension_of(file) else {
            return is_named_compressed(file) || is_version(file);
        };
        let mut formats = Format::ALL.iter().filter(is_meant);
        formats.any(|format| format.descriptor().extensions.contains(&extension.as_str()))
    };
    Selection {
        table_marks: table_marks(format),
        noun: "schema",
        is_hidden: Box::new(|name| name.starts_with('.') || name == "__pycache__"),
        enters_any_match: false,
        takes_file: Box::new(takes_file),
        output_folder,
    }
}

/// Snowplow's registries call each schema by its version alone, as in `1-0-2`.
fn is_version(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_number =
        |part: &str| (1..4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    name.split('-').count() == 3 && name.split('-').all(is_number)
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
pub(super) fn marked_format(start: &[u8]) -> Option<Format> {
    Format::ALL.iter().copied().find(|format| {
        format
            .descriptor()
            .readers
            .iter()
            .any(|reader| matches!(reader, Reader::Binary { sniff, .. } if sniff(start)))
    })
}

/// The tables, and what else the file may hold. `step` is its name, if it is to run with others.
fn read(
    opened: Opened,
    named: Option<Format>,
    extension: &str,
    is_found: bool,
    step: Option<&str>,
    place: Option<Place>,
) -> Result<(Tables, Option<&'static str>)> {
    let reader = match (marked_format(&opened.start), named) {
        (Some(found), Some(named)) if found != named => return Err(other_format(found, named)),
        (None, _) if let Some(what) = foreign::binary(&opened.start) => {
            return Err(Error::no_schema(what));
        }
        (Some(found), _) => found.descriptor().readers.last(),
        // A format that is only binary says best what is wrong with the file.
        (None, named) => named
            .filter(|named| !is_found || named.descriptor().extensions.contains(&extension))
            .and_then(|named| named.descriptor().readers.first()),
    };
    if let Some(Reader::Binary { read, .. }) = reader {
        return Ok((read(opened)?.into(), Some("rows")));
    }
    let start = String::from_utf8_lossy(&opened.start).into_owned();
    let Some(bytes) = opened.read_up_to(MAX_SCHEMA_BYTES)? else {
        let is_json = start.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']);
        let error = if is_json {
            too_large().with_remedy(Remedy::Infer).finding_no_schema()
        } else {
            too_large()
        };
        return Err(foreign::csv(&start).unwrap_or(error));
    };
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    let not_text = first_that_is_not_text(&text, is_damaged).map(|at| line_and_column(&text, at).0);
    if let Some(file) = step.filter(|_| not_text.is_none())
        && let script = Script::of(text.trim_start_matches('\u{feff}'), extension == "hql")
        && !script.is_empty()
    {
        return Ok((Tables { step: Some(script.in_file(file)), ..Tables::default() }, None));
    }
    let text = SchemaText::new(&text, named.is_some()).in_file(extension, is_found, place);
    let outcome = read_text(&text, named);
    if let Some(line) = not_text {
        let error = Error::schema("this is not text in UTF-8, or in UTF-16 with a byte order mark");
        let is_other = is_damaged && outcome.is_err_and(|error| error.finds_no_schema());
        return Err(if is_other { error.finding_no_schema() } else { error }.on_line(line, None));
    }
    let (tables, format) = outcome?;
    let clauses = || text.defines_table().then_some("a table's name and clauses");
    let also_holds = format.descriptor().also_holds.or_else(clauses);
    Ok((tables, also_holds))
}

/// A NUL in the first character is UTF-16 with no mark, unless it is part of a quoted name.
fn first_that_is_not_text(text: &str, is_damaged: bool) -> Option<usize> {
    if is_damaged {
        text.find(['\0', char::REPLACEMENT_CHARACTER])
    } else {
        text.bytes().take(2).position(|byte| byte == 0).filter(|_| !text.starts_with('`'))
    }
}
