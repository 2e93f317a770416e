//! Which old files Spark reads under a new type. Both types are Spark's own.

use super::stand_in;
use crate::values::SAFE_INTEGER_DIGITS;
use crate::{DataType, Length};

pub(super) fn reads_json(new: &DataType, old: &DataType) -> bool {
    match (new, old) {
        (DataType::Variant, _) => !old.has_any(keeps_long_numbers),
        (DataType::String(text), _) if text.length == Length::Any => true,
        // Only a decimal reads a number in quotes.
        (_, DataType::Decimal(_)) => matches!(new, DataType::Decimal(_)) && new.holds(old),
        // The text of an interval must name the very fields of its column.
        (_, DataType::Interval(_)) => new == old,
        _ => new.holds(old),
    }
}

/// A variant rounds some of the numbers that these types keep.
fn keeps_long_numbers(data_type: &DataType) -> bool {
    match stand_in(data_type).as_ref().unwrap_or(data_type) {
        DataType::String(_) => true,
        DataType::Decimal(decimal) => decimal.precision > SAFE_INTEGER_DIGITS.into(),
        _ => false,
    }
}

/// The Parquet reader converts only some of the stored types.
pub(super) fn reads_parquet(new: &DataType, old: &DataType) -> bool {
    use DataType::{Decimal, Float32, Float64, Int8, Int16, Int32, Int64, SparkTime, String};
    match (new, old) {
        _ if new == old => true,
        (String(_), String(_)) | (Decimal(_), Decimal(_)) | (SparkTime(_), SparkTime(_)) => true,
        (Int16 | Int32 | Int64 | Float64, Int8 | Int16 | Int32) | (Float64, Float32) => true,
        // All three are stored as 32 bits.
        (Decimal(decimal), Int8 | Int16 | Int32) => decimal.whole_digits() >= 10,
        (Decimal(decimal), Int64) => decimal.whole_digits() >= 20,
        _ => false,
    }
}
