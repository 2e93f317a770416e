//! What a BigQuery load job does with a scalar under each type, by its documentation.

use schemagen_core::{DataType, Decimal};

use super::{Effect, Problem, Verdict, base64_length};
use crate::scanner::{Scalar, unescape};
use crate::values::{Moment, Numeral};

const WRONG_TYPE: Verdict = Some((Problem::WrongType, Effect::FailsLoad));
const BAD_DATE: Verdict = Some((Problem::BadDate, Effect::FailsLoad));
const TOO_LARGE: Verdict = Some((Problem::Overflow, Effect::FailsLoad));
const ROUNDED: Verdict = Some((Problem::LostDigits, Effect::Rounds));

const BOOLEANS: [&str; 10] = ["true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"];
const NON_FINITE: [&str; 7] = ["nan", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"];
/// The whole part of the largest bare BIGNUMERIC, which has part of a 77th digit.
const BIGNUMERIC_BOUND: f64 = 5.789_604_461_865_809e38;

/// The years 1 to 9999.
const EPOCH_SECONDS: std::ops::Range<f64> = -62_135_596_800.0..253_402_300_800.0;

pub(super) fn judge(column: &DataType, scalar: Scalar, token: &[u8]) -> Verdict {
    let is_string = scalar == Scalar::String;
    let text = if is_string { unescape(token) } else { token.into() };
    let is_one_of =
        |words: &[&str]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(&text));
    let over = |limit: Option<u64>, length: u64| {
        TOO_LARGE.filter(|_| limit.is_some_and(|limit| length > limit))
    };
    match column {
        DataType::Boolean => WRONG_TYPE.filter(|_| !is_one_of(&BOOLEANS)),
        DataType::Float64 if is_one_of(&NON_FINITE) => None,
        DataType::Int64 | DataType::Float64 | DataType::Decimal(_) => {
            Numeral::parse(&text).map_or(WRONG_TYPE, |numeral| judge_number(column, numeral))
        }
        DataType::Timestamp { zone: Some(_), .. }
            if !is_string && let Some(seconds) = Numeral::parse(&text) =>
        {
            TOO_LARGE.filter(|_| !EPOCH_SECONDS.contains(&seconds.to_double()))
        }
        _ if !is_string => WRONG_TYPE,
        DataType::String(string) => over(string.length.limit(), bytecount::num_chars(&text) as u64),
        DataType::Binary(length) => {
            base64_length(&text).map_or(WRONG_TYPE, |bytes| over(length.limit(), bytes))
        }
        DataType::Date | DataType::Time(_) | DataType::Timestamp { .. } => BAD_DATE
            .filter(|_| !Moment::parse(&text).is_some_and(|moment| moment.is_bigquery(column))),
        DataType::Interval(_) => BAD_DATE.filter(|_| {
            !text.iter().any(u8::is_ascii_digit)
                || !text.iter().all(|byte| b"0123456789 :.+-PYMWDTHS".contains(byte))
        }),
        _ => None,
    }
}

fn judge_number(column: &DataType, numeral: Numeral) -> Verdict {
    match column {
        DataType::Decimal(decimal) => {
            let is_in_last_digit =
                *decimal == Decimal::BIGNUMERIC && numeral.to_double().abs() < BIGNUMERIC_BOUND;
            if numeral.overflows_decimal(*decimal) && !is_in_last_digit {
                TOO_LARGE
            } else {
                ROUNDED.filter(|_| numeral.scale() > decimal.scale)
            }
        }
        DataType::Float64 if numeral.overflows::<f64>() => TOO_LARGE,
        DataType::Float64 => ROUNDED.filter(|_| numeral.is_rounded_by_double()),
        _ if !numeral.is_integer => WRONG_TYPE,
        _ => TOO_LARGE
            .filter(|_| numeral.to_integer().is_none_or(|value| i64::try_from(value).is_err())),
    }
}
