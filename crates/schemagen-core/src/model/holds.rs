//! Which type holds every value of which.

use super::schema::pair_fields;
use super::{DataType, Element, Interval, IntervalField, Length};

impl DataType {
    /// Whether every value of `other` fits in this type unchanged. Strings and JSON hold
    /// anything, as its text.
    pub fn holds(&self, other: &Self) -> bool {
        use DataType::*;
        let is_as_fine = || self.second_digits() >= other.second_digits();
        match (self, other) {
            _ if self == other => true,
            (_, Null) | (Json | Variant, _) => true,
            (String(wide), String(narrow)) => length_holds(wide.length, narrow.length),
            (String(text), _) => text.length == Length::Any,
            (Binary(wide), Binary(narrow)) => length_holds(*wide, *narrow),
            (Float64, Float32 | Float16) | (Float32, Float16) => true,
            (Float64, _) => other.is_whole_within(1 << f64::MANTISSA_DIGITS),
            (Float32, _) => other.is_whole_within(1 << f32::MANTISSA_DIGITS),
            (Decimal(wide), _) => other.as_decimal().is_some_and(|narrow| wide.holds(narrow)),
            (Time(_) | SparkTime(_), Time(_) | SparkTime(_)) => is_as_fine(),
            (Timestamp { zone: a, .. }, Timestamp { zone: b, .. }) => {
                a.is_some() == b.is_some() && is_as_fine()
            }
            (Timestamp { .. }, Date) => true,
            (Duration(_) | Interval(_), Duration(_) | Interval(_)) => {
                let ((first, last), (other_first, other_last)) = (self.span(), other.span());
                // The first field is unbounded, so only months and fixed time must not be mixed up.
                let is_wide = first.counts_months() == other_first.counts_months()
                    || (first, last) == (IntervalField::Year, IntervalField::Second);
                let is_deep =
                    last >= other_last && (other_last != IntervalField::Second || is_as_fine());
                is_wide && is_deep
            }
            (Geography, Spatial(spatial)) => spatial.spherical && spatial.srid == Some(4326),
            (Range(wide), Range(narrow)) => wide.holds(narrow),
            (Struct(_), Range(bound)) => self.holds(&Self::range_as_struct(bound)),
            (List(wide), List(narrow)) => wide.holds(narrow),
            (Map(wide_key, wide), Map(narrow_key, narrow)) => {
                wide_key.holds(narrow_key) && wide.holds(narrow)
            }
            (Struct(wide), Struct(narrow)) => {
                pair_fields(wide, narrow, false).into_iter().all(|pair| match pair {
                    (Some(wide), Some(narrow)) => {
                        wide.nullable >= narrow.nullable && wide.data_type.holds(&narrow.data_type)
                    }
                    (Some(added), None) => added.nullable,
                    (None, _) => false,
                })
            }
            _ => match (self.integer_range(), other.whole_range()) {
                (Some((min, max)), Some((low, high))) => min <= low && high <= max,
                _ => false,
            },
        }
    }

    /// The range of a type that has only whole numbers.
    fn whole_range(&self) -> Option<(i128, i128)> {
        match self {
            Self::Decimal(decimal) if decimal.scale == 0 => {
                10_i128.checked_pow(decimal.precision.into()).map(|bound| (1 - bound, bound - 1))
            }
            _ => self.integer_range(),
        }
    }

    fn is_whole_within(&self, bound: i128) -> bool {
        self.whole_range().is_some_and(|(min, max)| -bound <= min && max <= bound)
    }

    /// The coarsest and the finest field of an interval or a duration.
    fn span(&self) -> (IntervalField, IntervalField) {
        match *self {
            Self::Interval(Interval::Between(first, last)) => (first, last),
            Self::Duration(_) => (IntervalField::Day, IntervalField::Second),
            _ => (IntervalField::Year, IntervalField::Second),
        }
    }
}

impl Element {
    fn holds(&self, other: &Self) -> bool {
        self.nullable >= other.nullable && self.data_type.holds(&other.data_type)
    }
}

fn length_holds(wide: Length, narrow: Length) -> bool {
    match (wide, narrow.limit()) {
        (Length::Any, _) => true,
        (Length::Exactly(_), _) => wide == narrow,
        (_, limit) => limit.is_some() && limit <= wide.limit(),
    }
}
