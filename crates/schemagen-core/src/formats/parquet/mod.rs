//! The schema in a Parquet file's footer.

mod logical;

use std::collections::HashMap;

use parquet::file::metadata::FileMetaData;

use super::registry::{Descriptor, Reader};
use crate::grammar::arrow::from_arrow;
use crate::grammar::parquet::{damaged, with_footer};
use crate::sources::Opened;
use crate::{DataType, Field, Format, MICROS, Result, Schema};

/// Where Spark keeps its own schema, comments and all.
const SPARK_SCHEMA: &str = "org.apache.spark.sql.parquet.row.metadata";

const EXTENSIONS: &[&str] = &["parquet", "parq", "pq"];

pub(super) const DESCRIPTOR: Descriptor = Descriptor {
    name: "parquet",
    engine: None,
    extensions: EXTENSIONS,
    also_holds: Some("rows"),
    readers: &[Reader::Binary { sniff, read, part_extensions: EXTENSIONS }],
    writer: None,
};

/// A text may start with the same letters, as the name of a column.
fn sniff(start: &[u8]) -> bool {
    matches!(start, [b'P', b'A', b'R', b'1' | b'E', next, ..] if !next.is_ascii_alphanumeric() && *next != b' ')
}

fn read(opened: Opened) -> Result<Schema> {
    with_footer(opened, |footer, _| schema_in(footer.file_metadata()))
}

fn schema_in(file: &FileMetaData) -> Result<Schema> {
    let columns = file.schema_descr();
    // The Arrow schema that a writer may have left is only a hint.
    let arrow = parquet::arrow::parquet_to_arrow_schema(columns, file.key_value_metadata());
    let arrow = arrow
        .or_else(|_| parquet::arrow::parquet_to_arrow_schema(columns, None))
        .map_err(damaged)?;
    let mut schema = from_arrow(&arrow_schema::Schema::new(arrow.fields.clone()))?;
    let from_spark = spark_schema(file);
    let digits = if from_spark.is_some() { MICROS } else { 9 };
    let losses = logical::refine(&mut schema.fields, &arrow.fields, columns.root_schema(), digits);
    schema.losses.extend(losses);
    if let Some(from_spark) = from_spark {
        annotate(&mut schema.fields, &from_spark.fields);
    }
    Ok(schema)
}

fn spark_schema(file: &FileMetaData) -> Option<Schema> {
    let stored = file.key_value_metadata()?.iter().find(|entry| entry.key == SPARK_SCHEMA)?;
    Schema::parse(stored.value.as_deref()?, Some(Format::Spark)).ok()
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
