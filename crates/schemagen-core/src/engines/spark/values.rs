//! What Spark's JSON reader does with a value under each type.

use super::intervals;
use crate::engines::{Effect, Misfit, Problem, Reading};
use crate::values::{
    EPOCH_SECONDS, Literal, Matched, Moment, NON_FINITE, Numeral, Zone, base64_length,
};
use crate::{DataType, Interval, MICROS, Oddity};

const WRONG_TYPE: Misfit = Misfit::new(Problem::WrongType, Effect::Nulls);
const BAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::Nulls);
const MISREAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::Changes);
const MISREAD_NUMBER: Misfit = Misfit::new(Problem::WrongType, Effect::Changes);
const ROUNDED: Misfit = Misfit::new(Problem::LostDigits, Effect::Rounds);
const WRAPPED: Misfit = Misfit::new(Problem::Overflow, Effect::Changes);
const TOO_LARGE: Misfit = Misfit::new(Problem::Overflow, Effect::Nulls);

/// Whether a string column gets other values as Spark prints them, and not as they were written.
pub(super) fn reprints(reading: &Reading) -> bool {
    reading.encoding.is_some() || reading.multi_line && reading.has_compressed_files
}

pub(super) fn judge_with(reading: &Reading, column: &DataType, value: Literal) -> Option<Misfit> {
    match (column, value) {
        (_, Literal::String(text)) if let Some(pattern) = reading.format_for(column) => {
            match pattern.read(text) {
                Some(matched) => judge_matched(column, matched),
                None => Some(BAD_DATE),
            }
        }
        // A format is only for strings, and a number is seconds.
        (DataType::Timestamp { zone: Some(_), .. }, Literal::Number(text))
            if reading.format_for(column).is_some_and(|pattern| pattern.read(text).is_some()) =>
        {
            Some(MISREAD_DATE)
        }
        (DataType::String(_), Literal::Number(text)) if reprints(reading) => judge_number(
            &DataType::Float64,
            Numeral::parse(text).filter(|numeral| !numeral.is_integer)?,
        ),
        _ => judge(column, value),
    }
}

fn judge_matched(column: &DataType, matched: Matched) -> Option<Misfit> {
    match column {
        DataType::Timestamp { zone: None, .. } if matched.has_zone => Some(BAD_DATE),
        _ if matched.is_unclear() => Some(MISREAD_DATE),
        DataType::Date => ROUNDED.when(matched.has_time),
        _ => ROUNDED.when(matched.is_finer_than_micros),
    }
}

pub(super) fn judge_oddity(
    reading: &Reading,
    column: &DataType,
    oddity: Oddity,
    is_inside: bool,
) -> Option<Misfit> {
    let is_variant = *column == DataType::Variant;
    let is_reprinted = matches!(column, DataType::String(_)) && reprints(reading);
    // A string keeps an array or an object as the text that it was.
    let is_decoded = !is_inside || is_variant || is_reprinted;
    match oddity {
        Oddity::HalfSurrogate if is_decoded => Some(Misfit::new(
            Problem::BadText,
            if is_variant { Effect::Nulls } else { Effect::Changes },
        )),
        Oddity::LongString => TOO_LARGE.when(is_decoded),
        Oddity::BeyondDecimal => ROUNDED.when(is_variant),
        Oddity::LongFraction => ROUNDED.when(is_reprinted),
        Oddity::RepeatedKey if is_variant => Some(Misfit::new(Problem::RepeatedKey, Effect::Nulls)),
        // A map gets both entries, and a lookup then finds the first.
        Oddity::RepeatedKey => Misfit::new(Problem::RepeatedKey, Effect::Changes).when(!is_inside),
        _ => None,
    }
}

pub(super) fn judge(column: &DataType, value: Literal) -> Option<Misfit> {
    match (column, value) {
        // The reader refuses these types outright, which is reported once for the schema.
        (
            DataType::SparkTime(_)
            | DataType::Spatial(_)
            | DataType::Interval(Interval::SparkCalendar),
            _,
        ) => None,
        (DataType::Variant, Literal::Number(text)) => judge_number(
            &DataType::Float64,
            Numeral::parse(text).filter(|numeral| !numeral.is_plain_decimal())?,
        ),
        (DataType::Variant | DataType::String(_), _) => None,
        (_, Literal::Boolean(_)) => WRONG_TYPE.when(*column != DataType::Boolean),
        (_, Literal::String(text)) => judge_string(column, text),
        (_, Literal::Number(text)) => match Numeral::parse(text) {
            Some(numeral) => judge_number(column, numeral),
            None => WRONG_TYPE.when(!is_non_finite_float(column, text)),
        },
    }
}

fn is_non_finite_float(column: &DataType, text: &[u8]) -> bool {
    matches!(column, DataType::Float32 | DataType::Float64) && NON_FINITE.contains(&text)
}

fn judge_number(column: &DataType, numeral: Numeral) -> Option<Misfit> {
    match (column, column.integer_range(), numeral.to_integer()) {
        (DataType::Float64, ..) if numeral.overflows::<f64>() => Some(WRAPPED),
        (DataType::Float64, ..) => ROUNDED.when(numeral.is_rounded_by_double()),
        (DataType::Float32, ..) if numeral.overflows::<f32>() => Some(WRAPPED),
        (DataType::Float32, ..) => ROUNDED.when(numeral.is_rounded_by_float()),
        (DataType::Decimal(decimal), ..) if numeral.overflows_decimal(*decimal) => Some(TOO_LARGE),
        (DataType::Decimal(decimal), ..) => ROUNDED.when(numeral.scale() > decimal.scale),
        _ if !numeral.is_integer => Some(WRONG_TYPE),
        (DataType::Int8, _, Some(128..=255)) => Some(WRAPPED),
        (_, Some((min, max)), value) => {
            TOO_LARGE.when(!value.is_some_and(|value| (min..=max).contains(&value)))
        }
        // An integer is seconds since 1970, so milliseconds give a year past 9999.
        (DataType::Timestamp { zone: Some(_), .. }, _, value) => {
            match value.and_then(|value| i64::try_from(value).ok()) {
                Some(seconds) => WRAPPED.when(!EPOCH_SECONDS.contains(&(seconds as f64))),
                None => Some(TOO_LARGE),
            }
        }
        _ => Some(WRONG_TYPE),
    }
}

fn judge_string(column: &DataType, text: &[u8]) -> Option<Misfit> {
    match column {
        _ if is_non_finite_float(column, text) => None,
        DataType::Decimal(_) => {
            let without_commas: Vec<u8> =
                text.iter().copied().filter(|byte| *byte != b',').collect();
            match Numeral::parse(&without_commas) {
                Some(numeral) => match judge_number(column, numeral) {
                    None | Some(ROUNDED) if !has_only_thousands(text) => Some(MISREAD_NUMBER),
                    misfit => misfit,
                },
                None => Some(WRONG_TYPE),
            }
        }
        DataType::Binary(_) => WRONG_TYPE.when(base64_length(text).is_none()),
        DataType::Date => match Moment::leading_date(text) {
            Some((date, _)) if date.has_long_year => Some(MISREAD_DATE),
            Some((_, has_time)) => ROUNDED.when(has_time),
            // Spark's last resort is to read digits as days since 1970.
            None if str::from_utf8(text).is_ok_and(|text| text.parse::<i32>().is_ok()) => {
                Some(MISREAD_DATE)
            }
            None => Some(BAD_DATE),
        },
        DataType::Timestamp { zone, .. } => match Moment::parse(text) {
            Some(moment) if is_timestamp(moment, zone.is_some()) => {
                // A time alone gets the date of the day on which it is read.
                MISREAD_DATE
                    .when(moment.date_parts == 0 || moment.has_long_year)
                    .or(ROUNDED.when(moment.is_finer_than_micros))
            }
            _ => Some(BAD_DATE),
        },
        DataType::Interval(Interval::Between(first, last)) => {
            match intervals::fraction_of(&String::from_utf8_lossy(text), *first, *last) {
                Some(fraction) => {
                    ROUNDED.when(fraction.trim_end_matches('0').len() > MICROS.into())
                }
                None => Some(BAD_DATE),
            }
        }
        _ => Some(WRONG_TYPE),
    }
}

/// Spark drops every comma, so a decimal comma changes the number.
fn has_only_thousands(text: &[u8]) -> bool {
    let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    let end = unsigned.iter().position(|byte| b".eE".contains(byte)).unwrap_or(unsigned.len());
    let mut groups = unsigned[..end].split(|byte| *byte == b',');
    let opens_well =
        groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && first[0] != b'0');
    !text.contains(&b',')
        || opens_well && groups.all(|group| group.len() == 3) && !unsigned[end..].contains(&b',')
}

fn is_timestamp(moment: Moment, column_has_zone: bool) -> bool {
    if moment.has_slashes {
        false
    } else if column_has_zone {
        moment.zone == Zone::None || moment.time_parts == 3
    } else {
        moment.zone == Zone::None && moment.date_parts > 0
    }
}
