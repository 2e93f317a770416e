//! A checkpoint in Parquet. Its columns for the table's files, which are nearly all of it, are not read.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::errors::ParquetError;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::metadata::page_index::RowGroupPageIndex;
use parquet::file::properties::ReaderProperties;
use parquet::file::reader::{ChunkReader, Length, RowGroupReader};
use parquet::file::serialized_reader::SerializedRowGroupReader;
use parquet::record::{Field, Row};
use parquet::schema::types::Type;
use serde_json::Value;

use super::actions::{self, State};
use crate::Result;
use crate::grammar::parquet::{damaged, with_footer};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::{Blob, Opened};

const ACTIONS: [&str; 3] = ["metaData", "protocol", "domainMetadata"];
/// To read this much more costs less than another request.
const SMALL_GAP: u64 = 256 << 10;

pub(super) fn add(state: &mut State, opened: Opened) -> Result<()> {
    with_footer(opened, |footer, file| {
        let root = footer.file_metadata().schema();
        let columns = root.get_fields().iter().filter(|column| ACTIONS.contains(&column.name()));
        let wanted = Type::group_type_builder(root.name()).with_fields(columns.cloned().collect());
        let wanted = wanted.build().map_err(damaged)?;
        for (number, group) in footer.row_groups().iter().enumerate() {
            if state.is_complete() || wanted.get_fields().is_empty() {
                break;
            }
            let (pages, settings) =
                (Pages::read(group, file)?, ReaderProperties::builder().build());
            let no_index = RowGroupPageIndex::new(number, None);
            let reader =
                SerializedRowGroupReader::new(Arc::new(pages), group, no_index, settings.into());
            let reader = reader.map_err(damaged)?;
            add_rows(state, reader.get_row_iter(Some(wanted.clone())).map_err(damaged)?)?;
        }
        Ok(())
    })
}

fn add_rows(
    state: &mut State,
    mut rows: impl Iterator<Item = Result<Row, ParquetError>>,
) -> Result<()> {
    while !state.is_complete()
        && let Some(row) = rows.next()
    {
        let row = row.map_err(damaged)?;
        if row.get_column_iter().any(|(_, action)| *action != Field::Null) {
            state.add(
                serde_json::from_value(object(&row)).map_err(|error| actions::damaged(&error))?,
            );
        }
    }
    Ok(())
}

/// A row as a commit has it in JSON.
fn object(row: &Row) -> Value {
    row.get_column_iter().map(|(name, field)| (name.as_str(), value(field))).collect()
}

fn value(field: &Field) -> Value {
    match field {
        Field::Bool(flag) => (*flag).into(),
        Field::Int(number) => (*number).into(),
        Field::Str(text) => text.as_str().into(),
        Field::Group(row) => object(row),
        Field::ListInternal(list) => list.elements().iter().map(value).collect(),
        Field::MapInternal(map) => {
            let entry =
                |(key, item): &(Field, Field)| Some((value(key).as_str()?.to_owned(), value(item)));
            map.entries().iter().filter_map(entry).collect()
        }
        _ => Value::Null,
    }
}

/// The bytes of the wanted columns of one row group, each run with its offset. The parquet crate
/// would ask for them a page at a time.
struct Pages {
    runs: Vec<(u64, Bytes)>,
    file_size: u64,
}

impl Pages {
    fn read(group: &RowGroupMetaData, file: &Blob) -> Result<Self> {
        let mut ranges = Vec::<Range<u64>>::new();
        for column in group.columns() {
            if !column
                .column_path()
                .parts()
                .first()
                .is_some_and(|name| ACTIONS.contains(&name.as_str()))
            {
                continue;
            }
            let start = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
            let [start, length] = [start, column.compressed_size()].map(u64::try_from);
            let (start, length) = (start.map_err(damaged)?, length.map_err(damaged)?);
            match ranges.last_mut() {
                Some(last) if (last.end..last.end.saturating_add(SMALL_GAP)).contains(&start) => {
                    last.end = start + length
                }
                _ => ranges.push(start..start + length),
            }
        }
        let mut runs = Vec::new();
        for range in ranges {
            if range.end > file.size() {
                return Err(damaged("a column lies past its end"));
            } else if range.end - range.start > MAX_SCHEMA_BYTES {
                return Err(too_large());
            }
            let mut bytes = vec![0; (range.end - range.start) as usize];
            file.read_at(&mut bytes, range.start)?;
            runs.push((range.start, bytes.into()));
        }
        Ok(Self { runs, file_size: file.size() })
    }

    /// The rest of a run from `start` on, which has at least `length` bytes.
    fn rest(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let rest = |(offset, bytes): &(u64, Bytes)| {
            let skipped = usize::try_from(start.checked_sub(*offset)?).ok()?;
            (bytes.len().checked_sub(skipped)? >= length).then(|| bytes.slice(skipped..))
        };
        self.runs
            .iter()
            .find_map(rest)
            .ok_or_else(|| ParquetError::EOF("a page lies outside its column".into()))
    }
}

impl Length for Pages {
    fn len(&self) -> u64 {
        self.file_size
    }
}

impl ChunkReader for Pages {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(self.rest(start, 1)?.reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        Ok(self.rest(start, length)?.slice(..length))
    }
}
