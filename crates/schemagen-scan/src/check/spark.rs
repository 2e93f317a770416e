//! What Spark's JSON reader does with a scalar under each type.

use schemagen_core::{DataType, Path, Schema, Step};

use super::{Effect, Finding, Problem, Verdict, base64_length};
use crate::input::Partitions;
use crate::scanner::{Scalar, unescape};
use crate::values::{Moment, NON_FINITE, Numeral};

const WRONG_TYPE: Verdict = Some((Problem::WrongType, Effect::Nulls));
const BAD_DATE: Verdict = Some((Problem::BadDate, Effect::Nulls));
const ROUNDED: Verdict = Some((Problem::LostDigits, Effect::Rounds));
const WRAPPED: Verdict = Some((Problem::Overflow, Effect::Changes));
const TOO_LARGE: Verdict = Some((Problem::Overflow, Effect::Nulls));

pub(super) fn judge(column: &DataType, scalar: Scalar, token: &[u8]) -> Verdict {
    match (column, scalar) {
        // The reader refuses these types outright, which is reported once for the schema.
        (DataType::SparkTime(_) | DataType::Spatial(_), _)
        | (DataType::Boolean, Scalar::Boolean) => None,
        (_, Scalar::String) => judge_string(column, &unescape(token)),
        (_, Scalar::Integer { .. } | Scalar::Fraction { .. } | Scalar::OtherNumber) => {
            match Numeral::parse(token) {
                Some(numeral) => judge_number(column, numeral),
                None if matches!(column, DataType::Float32 | DataType::Float64) => None,
                None => WRONG_TYPE,
            }
        }
        _ => WRONG_TYPE,
    }
}

/// Spark fills these columns from the names of folders, so the rows need not have them.
/// Returns a finding for each column that cannot hold a folder's value.
pub(super) fn take_partitions(schema: &mut Schema, partitions: &Partitions) -> Vec<Finding> {
    let mut findings = Vec::new();
    for field in &mut schema.fields {
        let is_named = |name: &str| name.eq_ignore_ascii_case(&field.name);
        if !partitions.columns.iter().any(|column| is_named(&column.name)) {
            continue;
        }
        let fits = |value: &str| match &field.data_type {
            DataType::String(_) | DataType::Binary(_) => true,
            DataType::Boolean => {
                ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value))
            }
            other => {
                judge_string(other, value.as_bytes()).is_none()
                    || judge(other, Scalar::OtherNumber, value.as_bytes()).is_none()
            }
        };
        let mut misfits =
            partitions.values.iter().filter(|(key, value)| is_named(key) && !fits(value));
        if let Some((key, value)) = misfits.next() {
            let detail =
                format!("the schema says {}, and a folder is {key}={value}", field.data_type);
            let (path, count) =
                (Path::ROOT.join(Step::Field(field.name.clone())), 1 + misfits.count() as u64);
            findings.push(Finding::new(path, Problem::WrongType, Effect::FailsLoad, count, detail));
        }
        field.nullable = true;
    }
    findings
}

fn judge_number(column: &DataType, numeral: Numeral) -> Verdict {
    match (column, column.integer_range(), numeral.to_integer()) {
        (DataType::Float64, ..) if numeral.overflows::<f64>() => WRAPPED,
        (DataType::Float64, ..) => ROUNDED.filter(|_| numeral.is_rounded_by_double()),
        (DataType::Float32, ..) if numeral.overflows::<f32>() => WRAPPED,
        (DataType::Float32, ..) => ROUNDED.filter(|_| !numeral.is_held_by::<f32>()),
        (DataType::Decimal(decimal), ..) if numeral.overflows_decimal(*decimal) => TOO_LARGE,
        (DataType::Decimal(decimal), ..) => ROUNDED.filter(|_| numeral.scale() > decimal.scale),
        _ if !numeral.is_integer => WRONG_TYPE,
        (DataType::Int8, _, Some(128..=255)) => WRAPPED,
        (_, Some((min, max)), value) => {
            TOO_LARGE.filter(|_| !value.is_some_and(|value| (min..=max).contains(&value)))
        }
        // An integer is seconds since 1970, which Spark multiplies without a check.
        (DataType::Timestamp { zone: Some(_), .. }, _, value) => {
            match value.and_then(|value| i64::try_from(value).ok()) {
                Some(seconds) => WRAPPED.filter(|_| seconds.checked_mul(1_000_000).is_none()),
                None => TOO_LARGE,
            }
        }
        _ => WRONG_TYPE,
    }
}

fn judge_string(column: &DataType, text: &[u8]) -> Verdict {
    match column {
        DataType::Float32 | DataType::Float64 if NON_FINITE.contains(&text) => None,
        DataType::Decimal(_) => {
            let without_commas: Vec<u8> =
                text.iter().copied().filter(|byte| *byte != b',').collect();
            Numeral::parse(&without_commas)
                .map_or(WRONG_TYPE, |numeral| judge_number(column, numeral))
        }
        DataType::Binary(_) => WRONG_TYPE.filter(|_| base64_length(text).is_none()),
        DataType::Date => match Moment::spark_date(text) {
            Some(has_time) => ROUNDED.filter(|_| has_time),
            // Spark's last resort is to read digits as days since 1970.
            None if str::from_utf8(text).is_ok_and(|text| text.parse::<i32>().is_ok()) => {
                Some((Problem::BadDate, Effect::Changes))
            }
            None => BAD_DATE,
        },
        DataType::Timestamp { zone, .. } => {
            let is_read = |moment: &Moment| {
                if zone.is_some() {
                    moment.is_spark_timestamp()
                } else {
                    moment.is_spark_local_timestamp()
                }
            };
            Moment::parse(text)
                .filter(is_read)
                .map_or(BAD_DATE, |moment| ROUNDED.filter(|_| moment.is_finer_than_micros))
        }
        DataType::Interval(_) => {
            let value = text.split(|byte| *byte == b'\'').nth(1).unwrap_or(text);
            BAD_DATE.filter(|_| {
                !value.last().is_some_and(u8::is_ascii_digit)
                    || !value.iter().all(|byte| b"0123456789 :.+-".contains(byte))
            })
        }
        _ => WRONG_TYPE,
    }
}
