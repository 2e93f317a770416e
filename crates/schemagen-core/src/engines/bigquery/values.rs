//! What a load job does with a value under each type. `docs/bigquery.md` says what each rule rests
//! on; where the sources disagree or are silent, the load *may* fail.

use super::geography::is_geography;
use crate::engines::{Effect, Misfit, Problem};
use crate::values::{EPOCH_SECONDS, Literal, Moment, Numeral, Zone, base64_length, characters};
use crate::{DataType, Decimal, MICROS, Oddity};

const WRONG_TYPE: Misfit = Misfit::new(Problem::WrongType, Effect::FailsLoad);
const BAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::FailsLoad);
const TOO_LARGE: Misfit = Misfit::new(Problem::Overflow, Effect::FailsLoad);
const ROUNDED: Misfit = Misfit::new(Problem::LostDigits, Effect::Rounds);

const BOOLEANS: [&str; 10] = ["true", "false", "t", "f", "yes", "no", "y", "n", "1", "0"];
const NON_FINITE: [&str; 7] = ["nan", "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"];
/// The whole part of the largest bare BIGNUMERIC, which has part of a 77th digit.
const BIGNUMERIC_BOUND: f64 = 5.789_604_461_865_809e38;

fn doubtful(problem: Problem) -> Misfit {
    Misfit::new(problem, Effect::MayFail)
}

pub(super) fn judge_oddity(column: &DataType, oddity: Oddity) -> Option<Misfit> {
    match (column, oddity) {
        (DataType::String(_), Oddity::NotText) => Some(doubtful(Problem::WrongType)),
        (_, Oddity::HalfSurrogate) => Some(doubtful(Problem::BadText)),
        (DataType::Date | DataType::Timestamp { .. }, Oddity::OwnFormat) => Some(BAD_DATE),
        (DataType::Json, Oddity::WideInteger | Oddity::LongFraction) => {
            Some(doubtful(Problem::LostDigits))
        }
        (DataType::Json, Oddity::RepeatedKey) => {
            Some(Misfit::new(Problem::RepeatedKey, Effect::DropsKey))
        }
        _ => None,
    }
}

pub(super) fn judge(column: &DataType, value: Literal) -> Option<Misfit> {
    let (Literal::Boolean(text) | Literal::Number(text) | Literal::String(text)) = value;
    let is_one_of =
        |words: &[&str]| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text));
    match (column, value) {
        // It keeps 64-bit integers and doubles. Whether it rounds or refuses others is not stated.
        (DataType::Json, Literal::Number(_)) => {
            let numeral = Numeral::parse(text)?;
            let is_small_integer = numeral.is_integer && !numeral.is_wide_integer();
            doubtful(Problem::LostDigits).when(!is_small_integer && numeral.is_rounded_by_double())
        }
        (DataType::Json, _) => None,
        (DataType::Boolean, _) => WRONG_TYPE.when(!is_one_of(&BOOLEANS)),
        (DataType::Float64, _) if is_one_of(&NON_FINITE) => None,
        (DataType::Int64 | DataType::Float64 | DataType::Decimal(_), _) => {
            let is_padded = text.trim_ascii().len() < text.len();
            match Numeral::parse(text.trim_ascii()) {
                Some(_) if is_padded && !matches!(column, DataType::Decimal(_)) => {
                    Some(doubtful(Problem::WrongType))
                }
                Some(numeral) => judge_number(column, numeral),
                None => Some(WRONG_TYPE),
            }
        }
        (DataType::Timestamp { zone: Some(_), .. }, _)
            if let Some(seconds) = Numeral::parse(text) =>
        {
            judge_epoch(seconds, matches!(value, Literal::String(_)))
        }
        (_, Literal::String(_)) => judge_string(column, text),
        (DataType::String(_), _) => Some(doubtful(Problem::WrongType)),
        _ => Some(WRONG_TYPE),
    }
}

fn judge_epoch(seconds: Numeral, is_quoted: bool) -> Option<Misfit> {
    if !EPOCH_SECONDS.contains(&seconds.to_double()) {
        // The documentation lists milliseconds as valid, and a recording has them refused.
        Some(doubtful(Problem::Overflow))
    } else if is_quoted {
        Some(doubtful(Problem::BadDate))
    } else {
        doubtful(Problem::LostDigits).when(seconds.scale() > MICROS.into())
    }
}

/// A type's parameters round a value, but the type without them must hold it first.
fn judge_scale(decimal: Decimal, scale: u16) -> Option<Misfit> {
    let bare = if Decimal::NUMERIC.holds(decimal) { Decimal::NUMERIC } else { Decimal::BIGNUMERIC };
    if scale <= bare.scale {
        ROUNDED.when(scale > decimal.scale)
    } else if decimal == bare {
        Some(Misfit::new(Problem::LostDigits, Effect::FailsLoad))
    } else {
        Some(doubtful(Problem::LostDigits))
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
                judge_scale(*decimal, numeral.scale())
            }
        }
        DataType::Float64 if numeral.overflows::<f64>() => Some(doubtful(Problem::Overflow)),
        DataType::Float64 => ROUNDED.when(numeral.is_rounded_by_double()),
        _ if !numeral.is_integer && numeral.scale() == 0 => Some(doubtful(Problem::WrongType)),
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
            None if is_other_base64(text) => Some(doubtful(Problem::WrongType)),
            None => Some(WRONG_TYPE),
        },
        DataType::Date | DataType::Time(_) | DataType::Timestamp { .. } => {
            match Moment::parse(text) {
                Some(moment) => judge_moment(column, moment),
                None => Some(BAD_DATE),
            }
        }
        DataType::Interval(_) => judge_interval(&String::from_utf8_lossy(text)),
        DataType::Geography => match String::from_utf8_lossy(text) {
            text if is_geography(&text) => None,
            text if text.starts_with("SRID=") => Some(doubtful(Problem::WrongType)),
            _ => Some(WRONG_TYPE),
        },
        _ => Some(WRONG_TYPE),
    }
}

/// Base64 with no padding, or with the digits for URLs.
fn is_other_base64(text: &[u8]) -> bool {
    let digits = text
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte))
        .count();
    digits % 4 != 1 && matches!(&text[digits..], b"" | b"=" | b"==")
}

/// For a DATE, TIME, DATETIME or TIMESTAMP.
fn judge_moment(column: &DataType, moment: Moment) -> Option<Misfit> {
    let is_plain = moment.zone == Zone::None && !moment.has_slashes;
    let (has_its_parts, takes_short_parts) = match (column, moment.date_parts, moment.time_parts) {
        (DataType::Date, 3, 0) | (DataType::Time(_), 0, 3) => (is_plain, false),
        (DataType::Timestamp { zone: None, .. }, 3, 0 | 3) => (is_plain, true),
        (DataType::Timestamp { zone: Some(_), .. }, 3, 2 | 3) => (true, false),
        _ => (false, false),
    };
    if !has_its_parts
        || column.second_digits().is_some_and(|kept| moment.fraction_digits > kept.into())
    {
        return Some(BAD_DATE);
    }
    let is_unlisted = moment.is_loose
        || moment.zone == Zone::Other
        || moment.has_short_part && !takes_short_parts;
    doubtful(Problem::BadDate).when(is_unlisted)
}

/// The documented form is `P1Y2M3DT4H5M6.5S`, with both the `P` and the `T`.
fn judge_interval(text: &str) -> Option<Misfit> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let Some(parts) = unsigned.strip_prefix('P') else {
        // BigQuery prints an interval as `1-2 3 4:5:6`, but does not say that it loads one so.
        let is_as_printed =
            text.contains(':') && text.bytes().all(|byte| b"0123456789 :.+-".contains(&byte));
        return Some(if is_as_printed { doubtful(Problem::BadDate) } else { BAD_DATE });
    };
    match parts.split_once('T') {
        Some((date, time)) => {
            BAD_DATE.when(!has_units(date, "YMD") || !has_units(time, "HMS") || parts == "T")
        }
        None if !parts.is_empty() && has_units(parts, "YMWD") => Some(doubtful(Problem::BadDate)),
        None => Some(BAD_DATE),
    }
}

/// Whether a text is numbers with some of the `units` after them, in that order.
fn has_units(mut text: &str, units: &str) -> bool {
    for unit in units.chars() {
        let Some((number, rest)) = text.split_once(unit) else { continue };
        let (whole, fraction) =
            number.split_once('.').filter(|_| unit == 'S').unwrap_or((number, "0"));
        if whole.parse::<i64>().is_err()
            || fraction.len() > MICROS.into()
            || fraction.parse::<u32>().is_err()
        {
            return false;
        }
        text = rest;
    }
    text.is_empty()
}
