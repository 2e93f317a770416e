//! Between the model and `arrow_schema`, for Arrow's own formats and for Parquet.

mod from_arrow;
mod json_reader;
mod to_arrow;

#[cfg(feature = "parquet")]
pub use from_arrow::drop_extension;
pub use from_arrow::from_arrow;
pub use to_arrow::to_arrow;

use arrow_schema::TimeUnit;

use crate::grammar::marker::unbounded;
use crate::{DataType, Interval, Length};

const EXTENSION_NAME: &str = "ARROW:extension:name";
const EXTENSION_METADATA: &str = "ARROW:extension:metadata";
const GOOGLE_JSON: &str = "google:sqlType:json";
const GOOGLE_GEOGRAPHY: &str = "google:sqlType:geography";
const DESCRIPTION: &str = "description";
/// Where PySpark keeps a field's metadata, as JSON. We put there what is not plain text.
const SPARK_METADATA: &str = "SPARK::metadata::json";
const COLLATION: &str = "collation";

/// The digits of a second in a unit.
fn digits(unit: TimeUnit) -> u8 {
    match unit {
        TimeUnit::Second => 0,
        TimeUnit::Millisecond => 3,
        TimeUnit::Microsecond => 6,
        TimeUnit::Nanosecond => 9,
    }
}

/// What Arrow gets in place of a type that it lacks.
fn stand_in(data_type: &DataType) -> Option<DataType> {
    Some(match data_type {
        DataType::Binary(Length::Exactly(length)) if i32::try_from(*length).is_ok() => return None,
        DataType::String(_) | DataType::Binary(_) => return unbounded(data_type),
        DataType::Decimal(decimal) if decimal.precision > 76 => DataType::STRING,
        DataType::Json | DataType::Geography => DataType::STRING,
        DataType::Interval(Interval::Mixed(..=8) | Interval::SparkCalendar) => {
            DataType::Interval(Interval::Mixed(9))
        }
        // Nanoseconds in 64 bits span only the years 1677 to 2262.
        DataType::Timestamp { precision: 10.., zone } => {
            DataType::Timestamp { precision: crate::MICROS, zone: zone.clone() }
        }
        DataType::Time(10..)
        | DataType::SparkTime(10..)
        | DataType::Duration(10..)
        | DataType::Interval(Interval::Mixed(10..)) => DataType::STRING,
        DataType::Range(bound) => DataType::range_as_struct(bound),
        _ => return None,
    })
}
