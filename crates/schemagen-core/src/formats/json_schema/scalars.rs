//! The types of numbers and strings, from a schema's formats and bounds.

use serde_json::Value;

use super::values::{ALL, ARRAY, BOOLEAN, NULL, NUMBER, OBJECT, STRING, Sorts};
use crate::{DataType, Decimal, MICROS};

/// The keyword under which we write a type that the others do not give back.
pub(super) const MARKER: &str = "x-schemagen-type";

/// The sort that a word in `type` names. Real files also have the words of other languages.
pub(super) fn sort_named(word: &str) -> Option<Sorts> {
    Some(match word.to_ascii_lowercase().as_str() {
        "null" => NULL,
        "boolean" => BOOLEAN,
        "integer" | "number" | "float" | "double" => NUMBER,
        "string" => STRING,
        "array" => ARRAY,
        "object" => OBJECT,
        // Draft 3's and OpenAPI 2's.
        "any" | "file" => ALL,
        _ => return None,
    })
}

pub(super) fn sort_of(value: &Value) -> Sorts {
    match value {
        Value::Null => NULL,
        Value::Bool(_) => BOOLEAN,
        Value::Number(_) => NUMBER,
        Value::String(_) => STRING,
        Value::Array(_) => ARRAY,
        Value::Object(_) => OBJECT,
    }
}

/// The sorts of value that stand for a type in JSON.
pub(super) fn sorts_for(data_type: &DataType) -> Sorts {
    match data_type {
        DataType::Null => NULL,
        DataType::Boolean => BOOLEAN,
        DataType::Json | DataType::Variant => ALL,
        // Programs quote a decimal, so that no reader rounds it.
        DataType::Decimal(_) => NUMBER | STRING,
        DataType::List(_) => ARRAY,
        DataType::Struct(_) | DataType::Map(..) | DataType::Range(_) => OBJECT,
        _ if data_type.is_written_as_text() => STRING,
        _ => NUMBER,
    }
}

pub(super) fn number_type(node: &Value, is_whole: bool) -> DataType {
    let bound = |keys: [&str; 2]| keys.iter().find_map(|key| node[key].as_f64()).map(f64::abs);
    let bounds = [bound(["minimum", "exclusiveMinimum"]), bound(["maximum", "exclusiveMaximum"])];
    let largest = bounds.into_iter().flatten().fold(0.0, f64::max);
    let whole_digits = format!("{largest:.0}").len() as u16;
    if is_whole || node["airbyte_type"] == "integer" {
        let past_i64 = node["maximum"].is_u64() && !node["maximum"].is_i64();
        return match node["format"].as_str() {
            _ if largest > u64::MAX as f64 => {
                DataType::decimal(whole_digits.clamp(Decimal::SPARK_DIGITS, Decimal::MAX_DIGITS), 0)
            }
            Some("uint64") => DataType::UInt64,
            _ if past_i64 || largest > i64::MAX as f64 => DataType::decimal(20, 0),
            Some("int32") if largest <= 2_f64.powi(31) => DataType::Int32,
            _ => DataType::Int64,
        };
    }
    // A step such as 0.01 shows an amount, which a double would not keep exactly.
    let step = node["multipleOf"].as_f64().map(|step| step.to_string()).unwrap_or_default();
    match step.split_once('.').map(|(_, fraction)| fraction.len() as u16) {
        Some(scale)
            if scale <= Decimal::NUMERIC.scale
                && whole_digits <= Decimal::NUMERIC.whole_digits() =>
        {
            let is_bounded = bounds.iter().all(Option::is_some);
            let whole = if is_bounded { whole_digits } else { Decimal::NUMERIC.whole_digits() };
            DataType::decimal(whole + scale, scale)
        }
        _ => DataType::Float64,
    }
}

pub(super) fn string_type(node: &Value) -> DataType {
    match (node["airbyte_type"].as_str(), node["format"].as_str()) {
        (Some("timestamp_without_timezone"), _) | (_, Some("date-time-local")) => {
            DataType::DATETIME
        }
        // JSON Schema's own `time` has an offset, which no time of day can keep.
        (Some("time_without_timezone"), _) | (_, Some("time-local")) => DataType::Time(MICROS),
        (_, Some("date-time")) => DataType::timestamp(MICROS),
        (_, Some("date")) => DataType::Date,
        (_, Some("byte")) => DataType::BINARY,
        _ if node["contentEncoding"] == "base64" => DataType::BINARY,
        _ => DataType::STRING,
    }
}
