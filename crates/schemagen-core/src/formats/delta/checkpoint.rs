//! A checkpoint in Parquet. Its columns for the table's files, which are nearly all of it, are not read.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{Array, RecordBatch};
use arrow_schema::DataType as Arrow;
use parquet::DecodeResult;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ArrowReaderOptions;
use parquet::arrow::push_decoder::ParquetPushDecoderBuilder;
use serde_json::{Value, json};

use super::actions::{self, State};
use crate::Result;
use crate::grammar::parquet::{damaged, with_footer};
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::Opened;

const ACTIONS: [&str; 3] = ["metaData", "protocol", "domainMetadata"];
/// To read this much more costs less than another request.
const SMALL_GAP: u64 = 256 << 10;

pub(super) fn add(state: &mut State, opened: Opened) -> Result<()> {
    with_footer(opened, |footer, file| {
        let columns = ProjectionMask::columns(footer.file_metadata().schema_descr(), ACTIONS);
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder =
            ParquetPushDecoderBuilder::try_new_decoder_with_options(footer.into(), options);
        let mut decoder = builder
            .and_then(|builder| builder.with_projection(columns).build())
            .map_err(damaged)?;
        while !state.is_complete() {
            match decoder.try_decode().map_err(damaged)? {
                DecodeResult::NeedsData(ranges) => {
                    decoder.clear_all_ranges();
                    for range in joined(ranges) {
                        let length = Some(range.end - range.start)
                            .filter(|length| *length <= MAX_SCHEMA_BYTES);
                        let mut bytes = vec![0; length.ok_or_else(too_large)? as usize];
                        file.read_at(&mut bytes, range.start)?;
                        decoder.push_range(range, bytes::Bytes::from(bytes)).map_err(damaged)?;
                    }
                }
                DecodeResult::Data(rows) => add_rows(state, &rows)?,
                DecodeResult::Finished => break,
            }
        }
        Ok(())
    })
}

fn joined(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, range| {
        let is_near = next.start <= range.end.saturating_add(SMALL_GAP);
        if is_near {
            range.end = range.end.max(next.end);
        }
        is_near
    });
    ranges
}

fn add_rows(state: &mut State, rows: &RecordBatch) -> Result<()> {
    for (name, column) in
        ACTIONS.into_iter().filter_map(|name| Some((name, rows.column_by_name(name)?)))
    {
        for row in (0..column.len()).filter(|row| column.is_valid(*row)) {
            let action = serde_json::from_value(json!({name: value(column, row)}));
            state.add(action.map_err(|error| actions::damaged(&error))?);
        }
    }
    Ok(())
}

/// A value as a commit has it in JSON.
fn value(column: &dyn Array, row: usize) -> Value {
    match column.data_type() {
        _ if column.is_null(row) => Value::Null,
        Arrow::Boolean => column.as_boolean().value(row).into(),
        Arrow::Int32 => column.as_primitive::<Int32Type>().value(row).into(),
        Arrow::Int64 => column.as_primitive::<Int64Type>().value(row).into(),
        Arrow::Utf8 => column.as_string::<i32>().value(row).into(),
        Arrow::List(_) => {
            let items = column.as_list::<i32>().value(row);
            (0..items.len()).map(|item| value(&items, item)).collect()
        }
        Arrow::Map(..) => {
            let entries = column.as_map().value(row);
            let entry = |at| {
                Some((
                    value(entries.column(0), at).as_str()?.to_owned(),
                    value(entries.column(1), at),
                ))
            };
            (0..entries.len()).filter_map(entry).collect()
        }
        Arrow::Struct(members) => {
            let members = members.iter().zip(column.as_struct().columns());
            members.map(|(member, values)| (member.name().as_str(), value(values, row))).collect()
        }
        _ => Value::Null,
    }
}
