//! The schema in a Parquet file's footer.

use std::collections::HashMap;

use parquet::basic::Type as Physical;
use parquet::file::metadata::{FileMetaData, ParquetMetaDataReader};

use super::registry::{Descriptor, Reader};
use crate::grammar::arrow::from_arrow;
use crate::limits::{MAX_SCHEMA_BYTES, too_large};
use crate::sources::Opened;
use crate::{DataType, Error, Field, Format, MICROS, Result, Schema};

/// Where Spark keeps its own schema, comments and all.
const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "parquet",
    engine: None,
    extensions: &["parquet"],
    also_holds: Some("rows"),
    readers: &[Reader::Binary { sniff, read }],
    writer: None,
};

/// A text may start with the same letters, as the name of a column.
fn sniff(start: &[u8]) -> bool {
    matches!(start, [b'P', b'A', b'R', b'1' | b'E', next, ..] if !next.is_ascii_alphanumeric() && *next != b' ')
}

/// Reads the footer, and none of the data unless the source is a stream.
fn read(opened: Opened) -> Result<Schema> {
    let footer = match opened.blob.clone() {
        Some(blob) => footer(blob.size(), |buffer, offset| Ok(blob.read_at(buffer, offset)?))?,
        None => {
            let bytes = opened.read_up_to(MAX_SCHEMA_BYTES)?.ok_or_else(too_large)?;
            footer(bytes.len() as u64, |buffer, offset| {
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            })?
        }
    };
    // The parquet crate recurses as deep as the file says, and a level takes it but a few bytes.
    let stack = (8 << 20) + footer.len().min(1 << 20) * 256;
    let decoder = std::thread::Builder::new().stack_size(stack).spawn(move || decode(&footer))?;
    decoder.join().unwrap_or_else(|_| Err(damaged("it cannot be decoded")))
}

/// A file ends with its footer, the footer's length and a mark.
fn footer(size: u64, read_at: impl Fn(&mut [u8], u64) -> Result<()>) -> Result<Vec<u8>> {
    let cut_off =
        || Error::schema("this is cut off, or is not Parquet: it does not end with a footer");
    let end = size.checked_sub(8).ok_or_else(cut_off)?;
    let mut tail = [0; 8];
    read_at(&mut tail, end)?;
    let [a, b, c, d, mark @ ..] = tail;
    let length = u64::from(u32::from_le_bytes([a, b, c, d]));
    match &mark {
        b"PARE" => return Err(Error::schema("the footer of this Parquet file is encrypted")),
        b"PAR1" if length <= end && length > MAX_SCHEMA_BYTES => return Err(too_large()),
        b"PAR1" if length <= end => {}
        _ => return Err(cut_off()),
    }
    let mut footer = vec![0; length as usize];
    read_at(&mut footer, end - length)?;
    Ok(footer)
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::schema(format!("the Parquet footer is damaged: {reason}"))
}

fn decode(footer: &[u8]) -> Result<Schema> {
    let metadata = ParquetMetaDataReader::decode_metadata(footer).map_err(damaged)?;
    let file = metadata.file_metadata();
    let columns = file.schema_descr();
    // The Arrow schema that a writer may have left is only a hint.
    let arrow = parquet::arrow::parquet_to_arrow_schema(columns, file.key_value_metadata());
    let arrow = arrow
        .or_else(|_| parquet::arrow::parquet_to_arrow_schema(columns, None))
        .map_err(damaged)?;
    let mut schema = from_arrow(&arrow_schema::Schema::new(arrow.fields))?;
    let from_spark = spark_schema(file);
    let digits = if from_spark.is_some() { MICROS } else { 9 };
    let mut is_int96 =
        columns.columns().iter().map(|column| column.physical_type() == Physical::INT96);
    for field in &mut schema.fields {
        zone_int96(&mut field.data_type, &mut is_int96, digits);
    }
    if let Some(from_spark) = from_spark {
        annotate(&mut schema.fields, &from_spark.fields);
    }
    Ok(schema)
}

fn spark_schema(file: &FileMetaData) -> Option<Schema> {
    let stored = file.key_value_metadata()?.iter().find(|entry| entry.key == SPARK_SCHEMA)?;
    Schema::parse(stored.value.as_deref()?, Some(Format::Spark)).ok()
}

/// INT96 is an instant, though Arrow reads it with no zone. Leaves come in the order of the columns.
fn zone_int96(data_type: &mut DataType, is_int96: &mut impl Iterator<Item = bool>, digits: u8) {
    match data_type {
        DataType::Struct(fields) => {
            for field in fields {
                zone_int96(&mut field.data_type, is_int96, digits);
            }
        }
        DataType::List(_) | DataType::Map(..) => {
            for (_, part) in data_type.parts_mut() {
                zone_int96(part, is_int96, digits);
            }
        }
        DataType::Variant | DataType::Spatial(_) | DataType::Range(_) => drop(is_int96.nth(1)),
        _ if is_int96.next() == Some(true) => *data_type = DataType::timestamp(digits),
        _ => {}
    }
}

/// Takes what only Spark's copy of the schema says: comments, metadata and the types in markers.
fn annotate(fields: &mut [Field], from_spark: &[Field]) {
    let twins: HashMap<_, _> = from_spark.iter().map(|twin| (&twin.name, twin)).collect();
    for field in fields {
        let Some(twin) = twins.get(&field.name) else { continue };
        field.description = field.description.take().or_else(|| twin.description.clone());
        field.metadata.extend(twin.metadata.clone());
        match (field.data_type.innermost_mut(), twin.data_type.innermost()) {
            (DataType::Struct(members), DataType::Struct(twins)) => annotate(members, twins),
            (stored @ DataType::String(_), known @ (DataType::Json | DataType::String(_))) => {
                *stored = known.clone()
            }
            (stored @ DataType::Struct(_), DataType::Variant) => *stored = DataType::Variant,
            (stored @ (DataType::Int32 | DataType::Int64), known @ DataType::Interval(_)) => {
                *stored = known.clone()
            }
            _ => {}
        }
    }
}
