//! What a load job does with a value under each type.

use crate::engines::{Effect, Misfit, Problem};
use crate::values::{Literal, Moment, Numeral, Zone, base64_length, characters};
use crate::{DataType, Decimal};

const WRONG_TYPE: Misfit = Misfit::new(Problem::WrongType, Effect::FailsLoad);
const BAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::FailsLoad);
const TOO_LARGE: Misfit = Misfit::new(Problem::Overflow, Effect::FailsLoad);
const ROUNDED: Misfit = Misfit::new(Problem::LostDigits, Effect::Rounds);

const BOOLEANS: [&str; 10] = ["true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"];
const NON_FINITE: [&str; 7] = ["nan", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"];
/// The whole part of the largest bare BIGNUMERIC, which has part of a 77th digit.
const BIGNUMERIC_BOUND: f64 = 5.789_604_461_865_809e38;
/// The years 1 to 9999.
const EPOCH_SECONDS: std::ops::Range<f64> = -62_135_596_800.0..253_402_300_800.0;

pub(super) fn judge(column: &DataType, value: Literal) -> Option<Misfit> {
    let (Literal::Boolean(text) | Literal::Number(text) | Literal::String(text)) = value;
    let is_one_of =
        |words: &[&str]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text));
    match (column, value) {
        (DataType::Boolean, _) => WRONG_TYPE.when(!is_one_of(&BOOLEANS)),
        (DataType::Float64, _) if is_one_of(&NON_FINITE) => None,
        (DataType::Int64 | DataType::Float64 | DataType::Decimal(_), _) => {
            match Numeral::parse(text) {
                Some(numeral) => judge_number(column, numeral),
                None => Some(WRONG_TYPE),
            }
        }
        (DataType::Timestamp { zone: Some(_), .. }, Literal::Number(_))
            if let Some(seconds) = Numeral::parse(text) =>
        {
            TOO_LARGE.when(!EPOCH_SECONDS.contains(&seconds.to_double()))
        }
        (_, Literal::String(_)) => judge_string(column, text),
        _ => Some(WRONG_TYPE),
    }
}

fn judge_number(column: &DataType, numeral: Numeral) -> Option<Misfit> {
    match column {
        DataType::Decimal(decimal) => {
            let is_in_last_digit =
                *decimal == Decimal::BIGNUMERIC && numeral.to_double().abs() < BIGNUMERIC_BOUND;
            if numeral.overflows_decimal(*decimal) && !is_in_last_digit {
                Some(TOO_LARGE)
            } else {
                ROUNDED.when(numeral.scale() > decimal.scale)
            }
        }
        DataType::Float64 if numeral.overflows::<f64>() => Some(TOO_LARGE),
        DataType::Float64 => ROUNDED.when(numeral.is_rounded_by_double()),
        _ if !numeral.is_integer => Some(WRONG_TYPE),
        _ => TOO_LARGE.when(numeral.to_integer().is_none_or(|value| i64::try_from(value).is_err())),
    }
}

fn judge_string(column: &DataType, text: &[u8]) -> Option<Misfit> {
    match column {
        DataType::String(string) => {
            TOO_LARGE.when(string.length.limit().is_some_and(|limit| characters(text) > limit))
        }
        DataType::Binary(length) => match base64_length(text) {
            Some(bytes) => TOO_LARGE.when(length.limit().is_some_and(|limit| bytes > limit)),
            None => Some(WRONG_TYPE),
        },
        DataType::Date | DataType::Time(_) | DataType::Timestamp { .. } => {
            BAD_DATE.when(!Moment::parse(text).is_some_and(|moment| is_loaded_as(moment, column)))
        }
        DataType::Interval(_) => {
            let is_interval = text.iter().any(u8::is_ascii_digit)
                && text.iter().all(|byte| b"0123456789 :.+-PYMWDTHS".contains(byte));
            BAD_DATE.when(!is_interval)
        }
        DataType::Geography => None,
        _ => Some(WRONG_TYPE),
    }
}

/// For a DATE, TIME, DATETIME or TIMESTAMP.
fn is_loaded_as(moment: Moment, column: &DataType) -> bool {
    let is_too_fine =
        column.second_digits().is_some_and(|kept| moment.fraction_digits > kept.into());
    if moment.is_loose || is_too_fine {
        return false;
    }
    let is_plain = moment.zone == Zone::None && !moment.has_slashes;
    match (column, moment.date_parts, moment.time_parts) {
        (DataType::Date, 3, 0)
        | (DataType::Time(_), 0, 3)
        | (DataType::Timestamp { zone: None, .. }, 3, 0 | 3) => is_plain,
        (DataType::Timestamp { zone: Some(_), .. }, 3, 0 | 2 | 3) => true,
        _ => false,
    }
}
