//! PySpark's classes for scalar types.

use crate::grammar::struct_type::name_of_class;

const DAY_TIME: [&str; 4] = ["DAY", "HOUR", "MINUTE", "SECOND"];
const YEAR_MONTH: [&str; 2] = ["YEAR", "MONTH"];

/// The names of a constructor's parameters.
pub(super) fn parameters_of(class: &str) -> &'static [&'static str] {
    match class {
        "DecimalType" => &["precision", "scale"],
        "CharType" | "VarcharType" => &["length"],
        "StringType" => &["collation"],
        "TimeType" => &["precision"],
        "GeometryType" | "GeographyType" => &["srid"],
        "DayTimeIntervalType" | "YearMonthIntervalType" => &["startField", "endField"],
        _ => &[],
    }
}

/// The type as Spark's JSON spells it. An argument that was left out is empty, or missing.
pub(super) fn type_text(class: &str, arguments: &[String]) -> Option<String> {
    let given =
        |index: usize| arguments.get(index).map(String::as_str).filter(|text| !text.is_empty());
    let name = name_of_class(class);
    Some(match class {
        "DecimalType" => {
            format!("decimal({},{})", given(0).unwrap_or("10"), given(1).unwrap_or("0"))
        }
        "StringType" => match given(0) {
            Some(collation) => format!("string collate {collation}"),
            None => "string".to_owned(),
        },
        "CharType" | "VarcharType" | "GeometryType" | "GeographyType" => {
            format!("{}({})", name?, given(0)?)
        }
        "TimeType" => format!("time({})", given(0).unwrap_or("6")),
        _ if let Some(fields) = interval_fields(class) => {
            let field = |number: &str| fields.get(number.parse::<usize>().ok()?);
            let (first, last) = match (given(0), given(1)) {
                (None, None) => (fields.first()?, fields.last()?),
                (first, last) => (field(first?)?, field(last.or(first)?)?),
            };
            if first == last {
                format!("interval {first}")
            } else {
                format!("interval {first} to {last}")
            }
        }
        _ => name?.to_owned(),
    })
}

/// The number that a constant such as `DayTimeIntervalType.HOUR` is.
pub(super) fn interval_constant(class: &str, constant: &str) -> Option<usize> {
    interval_fields(class)?.iter().position(|field| *field == constant)
}

fn interval_fields(class: &str) -> Option<&'static [&'static str]> {
    match class {
        "DayTimeIntervalType" => Some(&DAY_TIME),
        "YearMonthIntervalType" => Some(&YEAR_MONTH),
        _ => None,
    }
}
