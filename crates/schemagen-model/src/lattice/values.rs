//! Sets of values, and their unions.

use super::Numbers;
use crate::{Collation, DataType, Interval, Length, Text};

/// The values of one or more types. Structs, lists and maps count as wholes here.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Values {
    /// Numbers of any types.
    Numbers(Numbers),
    /// Those of one type that is not numeric.
    Of(DataType),
    /// Values of several sorts, which only JSON holds.
    Mixed,
}

impl Values {
    /// The values of a type.
    pub fn of(data_type: &DataType) -> Self {
        match Numbers::of(data_type) {
            Some(numbers) => Self::Numbers(numbers),
            None => Self::Of(data_type.clone()),
        }
    }

    /// The values of any of the types.
    pub fn of_all<'a>(types: impl IntoIterator<Item = &'a DataType>) -> Self {
        types.into_iter().map(Self::of).fold(Self::Of(DataType::Null), Self::union)
    }

    /// The values of either set. The result is the same in any order and any grouping.
    pub fn union(self, other: Self) -> Self {
        use DataType::{Json, Null, Variant};
        match (self, other) {
            (Self::Of(Null), other) | (other, Self::Of(Null)) => other,
            (Self::Of(Json), _) | (_, Self::Of(Json)) => Self::Of(Json),
            (Self::Of(Variant), _) | (_, Self::Of(Variant)) => Self::Of(Variant),
            (Self::Numbers(a), Self::Numbers(b)) => Self::Numbers(a.union(b)),
            (Self::Of(a), Self::Of(b)) => join(a, b).map_or(Self::Mixed, Self::Of),
            _ => Self::Mixed,
        }
    }

    /// The types of their own sort that hold them, the best first.
    pub fn types(&self) -> Vec<DataType> {
        match self {
            Self::Numbers(numbers) => numbers.types(),
            Self::Of(data_type) => vec![data_type.clone()],
            Self::Mixed => Vec::new(),
        }
    }
}

/// The narrowest type of their sort that holds both, if they are of one sort.
fn join(left: DataType, right: DataType) -> Option<DataType> {
    use DataType::{Binary, Duration, Geography, SparkTime, String, Time, Timestamp};
    let digits = left.second_digits().max(right.second_digits()).unwrap_or_default();
    Some(match (left, right) {
        (left, right) if left == right => left,
        (String(a), String(b)) => String(Text {
            length: join_lengths(a.length, b.length, Length::Varchar),
            collation: join_collations(a.collation, b.collation)?,
        }),
        (Binary(a), Binary(b)) => Binary(join_lengths(a, b, Length::AtMost)),
        (SparkTime(_), SparkTime(_)) => SparkTime(digits),
        (Time(_) | SparkTime(_), Time(_) | SparkTime(_)) => Time(digits),
        (Timestamp { zone: a, .. }, Timestamp { zone: b, .. }) if a == b => {
            Timestamp { precision: digits, zone: a }
        }
        (Timestamp { zone: Some(_), .. }, Timestamp { zone: Some(_), .. }) => {
            DataType::timestamp(digits)
        }
        (a @ (Duration(_) | DataType::Interval(_)), b @ (Duration(_) | DataType::Interval(_))) => {
            join_spans(&a, &b, digits)
        }
        (Geography, other) | (other, Geography) if Geography.holds(&other) => Geography,
        _ => return None,
    })
}

/// `varying` makes the bound for lengths that are each fixed, or Spark's own.
fn join_lengths(left: Length, right: Length, varying: fn(u64) -> Length) -> Length {
    match (left, right, left.limit().zip(right.limit())) {
        _ if left == right => left,
        (.., None) => Length::Any,
        (Length::AtMost(_), _, Some((a, b))) | (_, Length::AtMost(_), Some((a, b))) => {
            Length::AtMost(a.max(b))
        }
        (.., Some((a, b))) => varying(a.max(b)),
    }
}

/// A collation that only one side states is kept. Two that differ have no join.
fn join_collations(left: Option<Collation>, right: Option<Collation>) -> Option<Option<Collation>> {
    match (left, right) {
        (None, other) | (other, None) => Some(other),
        (Some(a), Some(b)) if a == b || b.is_binary() => Some(Some(a)),
        (Some(a), Some(b)) if a.is_binary() => Some(Some(b)),
        _ => None,
    }
}

fn join_spans(left: &DataType, right: &DataType, digits: u8) -> DataType {
    let ((first, last), (other_first, other_last)) = (left.span(), right.span());
    let (first, last) = (first.min(other_first), last.max(other_last));
    if first.counts_months() != last.counts_months() {
        DataType::Interval(Interval::Mixed(digits))
    } else if matches!(left, DataType::Duration(_)) || matches!(right, DataType::Duration(_)) {
        DataType::Duration(digits)
    } else {
        DataType::Interval(Interval::Between(first, last))
    }
}
