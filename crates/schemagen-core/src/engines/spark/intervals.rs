//! The text of an interval, which must have the very fields of its column.

use crate::IntervalField::{self, Day, Hour, Minute, Month, Second, Year};

/// How a field is written, and what it is worth.
struct Unit {
    field: IntervalField,
    name: &'static str,
    /// What stands before it, if another field does.
    separator: char,
    /// One of it, in months or in microseconds.
    size: i128,
    /// How many make one of the field before.
    count: i128,
}

const UNITS: [Unit; 6] = [
    Unit { field: Year, name: "YEAR", separator: ' ', size: 12, count: 0 },
    Unit { field: Month, name: "MONTH", separator: '-', size: 1, count: 12 },
    Unit { field: Day, name: "DAY", separator: ' ', size: 86_400_000_000, count: 0 },
    Unit { field: Hour, name: "HOUR", separator: ' ', size: 3_600_000_000, count: 24 },
    Unit { field: Minute, name: "MINUTE", separator: ':', size: 60_000_000, count: 60 },
    Unit { field: Second, name: "SECOND", separator: ':', size: 1_000_000, count: 60 },
];

/// The digits after the seconds' point, if Spark reads `text` as an interval of these fields:
/// bare, as in `1 02:03`, or as in `INTERVAL '1 02:03' DAY TO MINUTE`.
pub(super) fn fraction_of(text: &str, first: IntervalField, last: IntervalField) -> Option<&str> {
    let units: Vec<_> = UNITS.iter().filter(|unit| (first..=last).contains(&unit.field)).collect();
    let value = without_words(text.trim(), units.first()?.name, units.last()?.name)?;
    let value = value.strip_prefix(['+', '-']).unwrap_or(value);
    let (mut rest, fraction) = match value.split_once('.') {
        Some((whole, fraction)) if last == Second && is_digits(fraction, 9) => (whole, fraction),
        Some(_) => return None,
        None => (value, ""),
    };
    let mut total = 0;
    for unit in units[1..].iter().rev() {
        let (before, digits) = rest.rsplit_once(unit.separator)?;
        let most_digits = if unit.field == Month { 18 } else { 2 };
        total += unit.size * number(digits, most_digits).filter(|count| *count < unit.count)?;
        rest = before;
    }
    total += units[0].size * number(rest, 18)?;
    let limit: i128 = if first.counts_months() { i32::MAX.into() } else { i64::MAX.into() };
    (total <= limit).then_some(fraction)
}

fn without_words<'a>(text: &'a str, first: &str, last: &str) -> Option<&'a str> {
    let Some((opening, rest)) = text.split_once('\'') else { return Some(text) };
    let (value, closing) = rest.split_once('\'')?;
    let opening = opening.strip_suffix(['+', '-']).unwrap_or(opening);
    let expected = if first == last { vec![first] } else { vec![first, "TO", last] };
    let is_spaced =
        opening.ends_with(char::is_whitespace) && closing.starts_with(char::is_whitespace);
    let is_right = opening.trim_end().eq_ignore_ascii_case("INTERVAL")
        && closing.to_ascii_uppercase().split_whitespace().eq(expected);
    (is_spaced && is_right).then_some(value)
}

fn is_digits(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str, most_digits: usize) -> Option<i128> {
    text.parse().ok().filter(|_| is_digits(text, most_digits))
}
