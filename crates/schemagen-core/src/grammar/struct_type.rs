//! A `StructType` as Spark's JSON, its tree and the source code for it all spell it.

use crate::engines::spark::COMMENT;
use crate::{DataType, Field, Metadata, Text};

/// A `StructField`'s metadata: the field's own, with its description as the comment.
pub fn stored_metadata(field: &Field) -> Metadata {
    let mut metadata = field.metadata.clone();
    if let Some(description) = &field.description {
        metadata.insert(COMMENT.to_owned(), description.as_str().into());
    }
    metadata
}

/// Spark's `typeName` for one of its own types, such as `long` or `decimal(12,2)`.
pub fn type_name(data_type: &DataType) -> String {
    match data_type {
        DataType::Int8 => "byte".into(),
        DataType::Int16 => "short".into(),
        DataType::Int32 => "integer".into(),
        DataType::Int64 => "long".into(),
        DataType::List(_) => "array".into(),
        DataType::Map(..) => "map".into(),
        DataType::Struct(_) => "struct".into(),
        DataType::String(text) if let Some(collation) = &text.collation => {
            let plain = DataType::String(Text { length: text.length, collation: None });
            format!("{} collate {collation}", type_name(&plain))
        }
        other => other.to_string().to_ascii_lowercase(),
    }
}

/// The name in DDL of the type that a class such as `LongType` is for.
#[cfg(feature = "text")]
pub fn name_of_class(class: &str) -> Option<&'static str> {
    const NAMES: &str = "null boolean byte short integer long float double decimal string char varchar \
        binary date time timestamp variant geometry geography array map struct";
    match class.strip_suffix("Type")? {
        "TimestampNTZ" => Some("timestamp_ntz"),
        "CalendarInterval" => Some("interval"),
        word => NAMES.split(' ').find(|name| name.eq_ignore_ascii_case(word)),
    }
}

/// Only Spark's JVM side knows nanosecond timestamps.
#[cfg(feature = "codegen")]
pub fn to_microseconds(schema: &mut crate::Schema, losses: &mut Vec<crate::Loss>, target: &str) {
    schema.rewrite(|trail, field| {
        field.rewrite_types(trail, |trail, data_type| {
            if let DataType::Timestamp { precision: 7.., zone } = data_type {
                let fitted = DataType::Timestamp { precision: crate::MICROS, zone: zone.clone() };
                losses.push(crate::Loss::finer_than_micros(trail, data_type, target));
                *data_type = fitted;
            }
        });
    });
}
