//! The fix for a column whose values are of another sort: the narrowest type that takes them all.

use schemagen_core::values::{Literal, Moment};
use schemagen_core::{DataType, MICROS};

use crate::columns::Columns;
use crate::scanner::Kind;

/// The narrowest first.
fn candidates() -> [DataType; 7] {
    use DataType::{Boolean, Date, Float64, Int64};
    [
        Boolean,
        Int64,
        Float64,
        Date,
        DataType::DATETIME,
        DataType::timestamp(MICROS),
        DataType::STRING,
    ]
}

/// The candidates that take every value that a column refused.
pub(super) struct OtherTypes(Vec<DataType>);

impl Default for OtherTypes {
    fn default() -> Self {
        Self(candidates().into())
    }
}

impl OtherTypes {
    /// `None` stands for an array or an object.
    pub fn add(&mut self, value: Option<Literal>, columns: &Columns) {
        self.0.retain(|candidate| {
            value.is_some_and(|value| {
                is_of_its_sort(candidate, value) && columns.judge(candidate, value).is_none()
            })
        });
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.retain(|candidate| other.0.contains(candidate));
    }

    /// The first that also takes the values that `column` took, which were of the kinds `taken`.
    pub fn narrowest(
        &self,
        column: &DataType,
        taken: &[Kind],
        columns: &Columns,
    ) -> Option<DataType> {
        let takes_the_others = |candidate: &&DataType| match (candidate, column, taken) {
            (_, _, []) | (DataType::String(_), _, [Kind::String]) => true,
            (DataType::Int64, DataType::Timestamp { .. }, [Kind::Integer]) => true,
            (DataType::Timestamp { .. }, DataType::Date, _) => {
                let is_usual = columns.reading.date_format.is_none();
                is_usual && columns.judge(candidate, Literal::String(b"2000-01-01")).is_none()
            }
            _ => columns.engine.rules().reads(candidate, column),
        };
        self.0.iter().find(takes_the_others).cloned()
    }
}

/// An engine may also read `1` as true or `"2024"` as a date, but that is no fix to suggest.
fn is_of_its_sort(candidate: &DataType, value: Literal) -> bool {
    match (candidate, value) {
        (DataType::Boolean, Literal::Boolean(_))
        | (DataType::Int64 | DataType::Float64, Literal::Number(_)) => true,
        (DataType::String(_), Literal::String(_)) => true,
        (_, Literal::String(text))
            if *candidate == DataType::Date || candidate.second_digits().is_some() =>
        {
            Moment::parse(text).and_then(Moment::standard_type).as_ref() == Some(candidate)
        }
        _ => false,
    }
}
