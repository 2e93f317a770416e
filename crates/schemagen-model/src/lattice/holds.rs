//! Which type holds every value of which.

use super::Numbers;
use crate::{DataType, Element, Field, Interval, IntervalField, Length, group_fields};

impl DataType {
    /// Whether every value of `other` is also a value of this type. Only JSON holds values of
    /// another sort: a string does not hold a number, nor a timestamp a date.
    pub fn holds(&self, other: &Self) -> bool {
        use DataType::*;
        let is_as_fine = || self.second_digits() >= other.second_digits();
        match (self, other) {
            _ if self == other => true,
            (_, Null) | (Json | Variant, _) => true,
            (String(wide), String(narrow)) => length_holds(wide.length, narrow.length),
            (Binary(wide), Binary(narrow)) => length_holds(*wide, *narrow),
            (Time(_) | SparkTime(_), Time(_) | SparkTime(_)) => is_as_fine(),
            (Timestamp { zone: a, .. }, Timestamp { zone: b, .. }) => {
                a.is_some() == b.is_some() && is_as_fine()
            }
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
            (Struct(wide), Struct(narrow)) => fields_hold(wide, narrow),
            _ => Numbers::of(other).is_some_and(|numbers| numbers.fit_in(self)),
        }
    }

    /// The coarsest and the finest field of an interval or a duration.
    pub(super) fn span(&self) -> (IntervalField, IntervalField) {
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

fn fields_hold(wide: &[Field], narrow: &[Field]) -> bool {
    group_fields(&[wide, narrow], false).iter().all(|group| match group[..] {
        [(_, wide), (_, narrow)] => {
            wide.nullable >= narrow.nullable && wide.data_type.holds(&narrow.data_type)
        }
        [(0, added)] => added.nullable,
        _ => false,
    })
}

fn length_holds(wide: Length, narrow: Length) -> bool {
    match (wide, narrow.limit()) {
        (Length::Any, _) => true,
        (Length::Exactly(_), _) => wide == narrow,
        (_, limit) => limit.is_some() && limit <= wide.limit(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lattice::join_or_json;

    fn parsed(text: &str) -> DataType {
        text.parse().unwrap()
    }

    #[test]
    fn a_type_holds_only_values_of_its_own_sort() {
        for (wide, narrow, holds) in [
            ("BIGINT", "DECIMAL(18,0)", true),
            ("BIGINT", "DECIMAL(19,0)", false),
            ("DOUBLE", "UINT32", true),
            ("DOUBLE", "BIGINT", false),
            ("FLOAT", "INT", false),
            ("UINT64", "TINYINT", false),
            ("STRING", "BIGINT", false),
            ("TIMESTAMP", "DATE", false),
            ("TIMESTAMP", "TIMESTAMP_NTZ", false),
            ("JSON", "ARRAY<DATE>", true),
            ("STRUCT<a: BIGINT, b: DATE>", "STRUCT<a: INT NOT NULL>", true),
            ("STRUCT<a: INT>", "STRUCT<a: INT, b: DATE>", false),
        ] {
            assert_eq!(parsed(wide).holds(&parsed(narrow)), holds, "{wide} and {narrow}");
        }
    }

    #[test]
    fn a_join_is_the_narrowest_for_all_its_types_at_once() {
        for (types, joined) in [
            (&["TINYINT", "UINT8"][..], "SMALLINT"),
            (&["TINYINT", "UINT8", "DECIMAL(5,2)"], "DECIMAL(5,2)"),
            (&["INT", "UINT32", "FLOAT"], "DOUBLE"),
            (&["BIGINT", "UINT64"], "DECIMAL(20,0)"),
            (&["BIGINT", "DOUBLE"], "JSON"),
            (&["CHAR(3)", "CHAR(5)"], "VARCHAR(5)"),
            (&["INTERVAL YEAR", "DURATION(9)"], "INTERVAL(9)"),
            (&["ARRAY<INT NOT NULL>", "VOID", "ARRAY<BIGINT>"], "ARRAY<BIGINT>"),
        ] {
            let types: Vec<_> = types.iter().map(|text| parsed(text)).collect();
            assert_eq!(join_or_json(&Vec::from_iter(&types)).to_string(), joined);
        }
    }
}
