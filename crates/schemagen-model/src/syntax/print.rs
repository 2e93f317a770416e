//! Types as text. For a type that Spark has, this is exactly Spark's DDL.

use std::fmt::{self, Display, Formatter};

use super::SPARK_DEFAULT;
use crate::text::backticked;
use crate::{DataType, Decimal, Element, Field, Interval, IntervalField, Length, MICROS};

impl Display for DataType {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("VOID"),
            Self::Boolean => f.write_str("BOOLEAN"),
            Self::Int8 => f.write_str("TINYINT"),
            Self::Int16 => f.write_str("SMALLINT"),
            Self::Int32 => f.write_str("INT"),
            Self::Int64 => f.write_str("BIGINT"),
            Self::UInt8 => f.write_str("UINT8"),
            Self::UInt16 => f.write_str("UINT16"),
            Self::UInt32 => f.write_str("UINT32"),
            Self::UInt64 => f.write_str("UINT64"),
            Self::Float16 => f.write_str("FLOAT16"),
            Self::Float32 => f.write_str("FLOAT"),
            Self::Float64 => f.write_str("DOUBLE"),
            Self::Decimal(Decimal::BIGNUMERIC) => f.write_str("BIGNUMERIC"),
            Self::Decimal(Decimal { precision, scale }) => {
                write!(f, "DECIMAL({precision},{scale})")
            }
            Self::String(text) => {
                match text.length {
                    Length::Any => f.write_str("STRING"),
                    Length::AtMost(limit) => write!(f, "STRING({limit})"),
                    Length::Varchar(limit) => write!(f, "VARCHAR({limit})"),
                    Length::Exactly(length) => write!(f, "CHAR({length})"),
                }?;
                match &text.collation {
                    Some(collation) => write!(f, " COLLATE {}", collation.name().to_uppercase()),
                    None => Ok(()),
                }
            }
            Self::Binary(Length::Any) => f.write_str("BINARY"),
            Self::Binary(Length::Exactly(length)) => write!(f, "BINARY({length})"),
            Self::Binary(Length::AtMost(limit) | Length::Varchar(limit)) => {
                write!(f, "BYTES({limit})")
            }
            Self::Date => f.write_str("DATE"),
            Self::Time(MICROS) => f.write_str("TIME_OF_DAY"),
            Self::Time(digits) => write!(f, "TIME_OF_DAY({digits})"),
            Self::SparkTime(digits) => write!(f, "TIME({digits})"),
            Self::Timestamp { precision: MICROS, zone: None } => f.write_str("TIMESTAMP_NTZ"),
            Self::Timestamp { precision, zone: None } => write!(f, "TIMESTAMP_NTZ({precision})"),
            Self::Timestamp { precision, zone: Some(zone) } => {
                match *precision {
                    MICROS => f.write_str("TIMESTAMP"),
                    digits => write!(f, "TIMESTAMP_LTZ({digits})"),
                }?;
                if zone == "UTC" { Ok(()) } else { write!(f, " AT TIME ZONE {}", Quoted(zone)) }
            }
            Self::Duration(digits) => write!(f, "DURATION({digits})"),
            Self::Interval(Interval::SparkCalendar) => f.write_str("INTERVAL"),
            Self::Interval(Interval::Mixed(digits)) => write!(f, "INTERVAL({digits})"),
            Self::Interval(Interval::Between(first, last)) if first == last => {
                write!(f, "INTERVAL {first}")
            }
            Self::Interval(Interval::Between(first, last)) => {
                write!(f, "INTERVAL {first} TO {last}")
            }
            Self::Json => f.write_str("JSON"),
            Self::Variant => f.write_str("VARIANT"),
            Self::Geography => f.write_str("GEOGRAPHY"),
            Self::Spatial(spatial) => {
                let srid = spatial.srid.map_or("ANY".to_owned(), |srid| srid.to_string());
                write!(f, "{}({srid})", if spatial.spherical { "GEOGRAPHY" } else { "GEOMETRY" })
            }
            Self::Range(bound) if **bound == Self::DATETIME => f.write_str("RANGE<DATETIME>"),
            Self::Range(bound) => write!(f, "RANGE<{bound}>"),
            Self::List(element) => write!(f, "ARRAY<{element}>"),
            Self::Map(key, value) => write!(f, "MAP<{key}, {value}>"),
            Self::Struct(fields) => {
                f.write_str("STRUCT<")?;
                columns(f, fields, ": ", ", ")?;
                f.write_str(">")
            }
        }
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.data_type, if self.nullable { "" } else { " NOT NULL" })
    }
}

impl Display for IntervalField {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Year => "YEAR",
            Self::Month => "MONTH",
            Self::Day => "DAY",
            Self::Hour => "HOUR",
            Self::Minute => "MINUTE",
            Self::Second => "SECOND",
        })
    }
}

/// Top-level columns, as `StructType.toDDL` writes them.
pub struct SparkColumns<'a>(pub &'a [Field]);

impl Display for SparkColumns<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        columns(f, self.0, " ", ",")
    }
}

fn columns(f: &mut Formatter, fields: &[Field], after_name: &str, between: &str) -> fmt::Result {
    for (index, field) in fields.iter().enumerate() {
        let between = if index == 0 { "" } else { between };
        write!(f, "{between}{}{after_name}{}", backticked(&field.name), field.data_type)?;
        if !field.nullable {
            f.write_str(" NOT NULL")?;
        }
        if let Some(default) =
            field.metadata.get(SPARK_DEFAULT).and_then(|default| default.as_str())
        {
            write!(f, " DEFAULT {default}")?;
        }
        if let Some(description) = &field.description {
            write!(f, " COMMENT {}", Quoted(description))?;
        }
    }
    Ok(())
}

/// A string literal of Spark's.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "'{}'", self.0.replace('\\', "\\\\").replace('\'', "\\'"))
    }
}
