//! What Spark's JSON reader does with a value under each type.

use super::intervals;
use crate::engines::{Effect, Misfit, Problem};
use crate::values::{Literal, Moment, NON_FINITE, Numeral, Zone, base64_length};
use crate::{DataType, Interval, MICROS};

const WRONG_TYPE: Misfit = Misfit::new(Problem::WrongType, Effect::Nulls);
const BAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::Nulls);
const MISREAD_DATE: Misfit = Misfit::new(Problem::BadDate, Effect::Changes);
const ROUNDED: Misfit = Misfit::new(Problem::LostDigits, Effect::Rounds);
const WRAPPED: Misfit = Misfit::new(Problem::Overflow, Effect::Changes);
const TOO_LARGE: Misfit = Misfit::new(Problem::Overflow, Effect::Nulls);

pub(super) fn judge(column: &DataType, value: Literal) -> Option<Misfit> {
    match (column, value) {
        // The reader refuses these types outright, which is reported once for the schema.
        (
            DataType::SparkTime(_)
            | DataType::Spatial(_)
            | DataType::Interval(Interval::SparkCalendar),
            _,
        ) => None,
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
        // An integer is seconds since 1970, which Spark multiplies without a check.
        (DataType::Timestamp { zone: Some(_), .. }, _, value) => {
            match value.and_then(|value| i64::try_from(value).ok()) {
                Some(seconds) => WRAPPED.when(seconds.checked_mul(1_000_000).is_none()),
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
                Some(numeral) => judge_number(column, numeral),
                None => Some(WRONG_TYPE),
            }
        }
        DataType::Binary(_) => WRONG_TYPE.when(base64_length(text).is_none()),
        DataType::Date => match Moment::leading_date(text) {
            Some(has_time) => ROUNDED.when(has_time),
            // Spark's last resort is to read digits as days since 1970.
            None if str::from_utf8(text).is_ok_and(|text| text.parse::<i32>().is_ok()) => {
                Some(MISREAD_DATE)
            }
            None => Some(BAD_DATE),
        },
        DataType::Timestamp { zone, .. } => match Moment::parse(text) {
            Some(moment) if is_timestamp(moment, zone.is_some()) => {
                ROUNDED.when(moment.is_finer_than_micros)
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

fn is_timestamp(moment: Moment, column_has_zone: bool) -> bool {
    if moment.has_slashes {
        false
    } else if column_has_zone {
        moment.zone == Zone::None || moment.time_parts == 3
    } else {
        moment.zone == Zone::None && moment.date_parts > 0
    }
}
