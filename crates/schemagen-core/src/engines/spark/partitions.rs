//! The values in the names of `key=value` folders, which Spark reads by other rules than JSON.

use super::values::judge;
use crate::engines::{Effect, Misfit, Partition, Problem};
use crate::values::{Literal, Moment, Numeral, Zone};
use crate::{DataType, Decimal, MICROS};

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

const REFUSED: Misfit = Misfit::new(Problem::WrongType, Effect::FailsLoad);
const CHANGED: Misfit = Misfit::new(Problem::WrongType, Effect::Changes);

/// Each `%41` is one character, even where the bytes were meant as UTF-8.
pub(super) fn unescape(name: &str) -> String {
    let mut parts = name.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let code = part.get(..2).filter(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match code.and_then(|code| u8::from_str_radix(code, 16).ok()) {
            Some(byte) => text.extend([char::from(byte)].into_iter().chain(part[2..].chars())),
            None => text.extend(['%'].into_iter().chain(part.chars())),
        }
    }
    text
}

pub(super) fn judge_value(column: &DataType, value: &str) -> Option<Misfit> {
    let text = unescape(value);
    match column {
        _ if value == NULL => None,
        DataType::String(_) => CHANGED.when(is_escaped_utf8(value)),
        DataType::Binary(_) => CHANGED.when(value != text),
        DataType::Null => Some(Misfit::new(Problem::WrongType, Effect::Nulls)),
        DataType::Boolean => {
            REFUSED.when(!["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value)))
        }
        DataType::SparkTime(_) => None,
        DataType::Timestamp { zone: None, .. }
            if Moment::parse(text.as_bytes()).is_some_and(|moment| moment.zone != Zone::None) =>
        {
            Some(CHANGED)
        }
        DataType::Date if Moment::leading_date(text.as_bytes()).is_none() => Some(REFUSED),
        DataType::Date | DataType::Timestamp { .. } | DataType::Interval(_) => {
            let misfit = judge(column, Literal::String(text.as_bytes()))?;
            Some(if misfit.effect == Effect::Nulls { REFUSED } else { misfit })
        }
        DataType::Decimal(_) | DataType::Float32 | DataType::Float64 => {
            judge_fraction(column, value)
        }
        _ => judge_integer(column, value),
    }
}

fn is_escaped_utf8(value: &str) -> bool {
    let bytes: Option<Vec<u8>> = unescape(value).chars().map(|c| u8::try_from(c).ok()).collect();
    value.is_ascii()
        && bytes.is_some_and(|bytes| !bytes.is_ascii() && str::from_utf8(&bytes).is_ok())
}

/// A month or an hour is padded to two digits. More zeros than that make a code, not a number.
fn is_code(value: &str) -> bool {
    matches!(value.as_bytes(), [b'0', b'0'..=b'9', _, ..] | [b'+', ..])
}

fn judge_integer(column: &DataType, value: &str) -> Option<Misfit> {
    let (Some((min, max)), Ok(number)) = (column.integer_range(), value.parse::<i64>()) else {
        return Some(REFUSED);
    };
    if (min..=max).contains(&number.into()) {
        return CHANGED.when(is_code(value));
    }
    // The small types are read as an `int`, and then cut.
    let is_cut = i32::try_from(number).is_ok();
    Some(Misfit::new(Problem::Overflow, if is_cut { Effect::Changes } else { Effect::FailsLoad }))
}

fn judge_fraction(column: &DataType, value: &str) -> Option<Misfit> {
    let is_float = !matches!(column, DataType::Decimal(_));
    if Numeral::parse(value.as_bytes()).is_some() {
        judge(column, Literal::Number(value.as_bytes())).or(CHANGED.when(is_code(value)))
    } else if is_float && is_java_double(value) {
        CHANGED.when(!matches!(value, "NaN" | "Infinity" | "-Infinity"))
    } else {
        Some(REFUSED)
    }
}

/// Java also takes words, a suffix as in `1d`, and hexadecimal with an exponent.
fn is_java_double(value: &str) -> bool {
    let unsigned = value.trim_ascii().strip_prefix(['+', '-']).unwrap_or(value.trim_ascii());
    let number =
        unsigned.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(unsigned).to_ascii_lowercase();
    let is_hexadecimal = number
        .strip_prefix("0x")
        .and_then(|rest| rest.split_once('p'))
        .is_some_and(|(digits, exponent)| {
            u128::from_str_radix(&digits.replacen('.', "", 1), 16).is_ok()
                && exponent.parse::<i32>().is_ok()
        });
    matches!(unsigned, "NaN" | "Infinity")
        || is_hexadecimal
        || !number.starts_with(['+', '-']) && Numeral::parse(number.as_bytes()).is_some()
}

/// The type that Spark infers.
pub(super) fn sparks_type(partition: &Partition) -> DataType {
    partition.values.iter().map(|value| type_of(value)).fold(DataType::Null, wider)
}

/// Spark's type, unless a value would not come back as it is spelt.
pub(super) fn exact_type(partition: &Partition) -> DataType {
    let data_type = sparks_type(partition);
    let comes_back = |value: &String| match data_type {
        _ if value == NULL => true,
        DataType::Float64 => {
            value.parse::<f64>().is_ok_and(|number| format!("{number:?}") == *value)
        }
        DataType::Date | DataType::Timestamp { .. } => true,
        _ => value.parse::<i128>().is_ok_and(|number| number.to_string() == *value),
    };
    let is_exact = data_type != DataType::Null && partition.values.iter().all(comes_back);
    if is_exact { data_type } else { DataType::STRING }
}

fn type_of(value: &str) -> DataType {
    let whole_digits =
        Numeral::parse(value.as_bytes()).and_then(|numeral| match numeral.as_written() {
            (precision, scale @ ..=0) => u16::try_from(precision - scale).ok(),
            _ => None,
        });
    match whole_digits {
        _ if value == NULL => DataType::Null,
        _ if value.parse::<i32>().is_ok() => DataType::Int32,
        _ if value.parse::<i64>().is_ok() => DataType::Int64,
        Some(digits @ ..=Decimal::SPARK_DIGITS) => DataType::decimal(digits, 0),
        _ if is_java_double(value) => DataType::Float64,
        _ => moment_type(value).unwrap_or(DataType::STRING),
    }
}

fn moment_type(value: &str) -> Option<DataType> {
    let text = unescape(value);
    let moment = Moment::parse(text.as_bytes())?;
    if moment.is_standard_for(&DataType::Date) {
        Some(DataType::Date).filter(|_| text == value)
    } else if moment.is_standard_for(&DataType::SparkTime(MICROS)) {
        Some(DataType::SparkTime(MICROS)).filter(|_| moment.fraction_digits <= MICROS.into())
    } else {
        let is_its_form = moment.is_standard_for(&DataType::DATETIME) && text.contains(' ');
        Some(DataType::timestamp(MICROS)).filter(|_| is_its_form && moment.fraction_digits <= 1)
    }
}

fn wider(left: DataType, right: DataType) -> DataType {
    use DataType::{Date, Decimal, Float64, Int32, Int64, Null, Timestamp};
    let digits = |data_type: &DataType| match data_type {
        Int32 => Some(10),
        Int64 => Some(20),
        Decimal(decimal) => Some(decimal.precision),
        _ => None,
    };
    match (left, right) {
        (left, right) if left == right => left,
        (Null, other) | (other, Null) => other,
        (Int32, wide @ (Int64 | Float64)) | (wide @ (Int64 | Float64), Int32) => wide,
        (Date, instant @ Timestamp { .. }) | (instant @ Timestamp { .. }, Date) => instant,
        (left, right) => match digits(&left).zip(digits(&right)) {
            Some((left, right)) => DataType::decimal(left.max(right), 0),
            None => DataType::STRING,
        },
    }
}
