//! The values that a column refused, and the type that would take them.

use super::{Alteration, Engine, Misfit, Problem, TypeInField};
use crate::lattice::{Numbers, Values};
use crate::values::{Literal, NON_FINITE, Numeral};
use crate::{DataType, Length, Text};

/// The digits of a second in the finest type that is common.
const NANOS: u8 = 9;

/// What the values that one column refused have in common. It merges in any order.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Refused {
    /// The numbers among them, quoted or not.
    numbers: Option<Numbers>,
    has_bare_number: bool,
    has_quoted_number: bool,
    has_text: bool,
    /// A boolean, an array or an object.
    has_other: bool,
    /// One was not just too long or too fine, but of another sort.
    has_other_sort: bool,
    /// The column also took a value that is not a string.
    took_bare_value: bool,
}

impl Refused {
    /// Notes a value, with what the column made of it.
    pub fn add(&mut self, value: Literal, misfit: Option<Misfit>) {
        let Some(Misfit { problem, .. }) = misfit else {
            self.took_bare_value |= !matches!(value, Literal::String(_));
            return;
        };
        self.has_other_sort |= !matches!(problem, Problem::Overflow | Problem::LostDigits);
        match value {
            Literal::Number(text) if let Some(numbers) = bare_number(text) => {
                self.has_bare_number = true;
                self.add_numbers(numbers);
            }
            Literal::String(text) if let Some(numbers) = quoted_number(text) => {
                self.has_quoted_number = true;
                self.add_numbers(numbers);
            }
            Literal::String(_) => self.has_text = true,
            _ => self.has_other = true,
        }
    }

    /// Notes an array or an object where the column holds none.
    pub fn add_nested(&mut self) {
        self.has_other = true;
    }

    /// Adds what was seen elsewhere.
    pub fn merge(&mut self, other: Self) {
        if let Some(numbers) = other.numbers {
            self.add_numbers(numbers);
        }
        self.has_bare_number |= other.has_bare_number;
        self.has_quoted_number |= other.has_quoted_number;
        self.has_text |= other.has_text;
        self.has_other |= other.has_other;
        self.has_other_sort |= other.has_other_sort;
        self.took_bare_value |= other.took_bare_value;
    }

    /// Whether every value was taken.
    pub fn is_empty(&self) -> bool {
        self.numbers.is_none() && !self.has_text && !self.has_other
    }

    /// The narrowest type under which `engine` reads these values, and all that it read under the
    /// fitted type `column`. A type that a table can take in place comes first.
    pub fn type_for_table(&self, column: &DataType, engine: Engine) -> DataType {
        let is_taken_in_place = |wider: &DataType| {
            let [old, new] =
                [column, wider].map(|data_type| TypeInField { data_type, field: None });
            engine.rules().obstacle(Alteration::Retype { old, new, is_in_array: false }).is_none()
        };
        let types = self.types_of_same_sort(column, engine);
        match types.iter().find(|wider| is_taken_in_place(wider)).or(types.first()) {
            Some(wider) => wider.clone(),
            None => self.type_of_other_sort(column, engine),
        }
    }

    /// The types of the column's own sort that take these values too, the narrowest first.
    pub fn types_of_same_sort(&self, column: &DataType, engine: Engine) -> Vec<DataType> {
        if self.has_other {
            return Vec::new();
        }
        let mut candidates = Vec::new();
        if let Some(numbers) = self.numbers.filter(|_| !self.has_text) {
            candidates = Values::of(column).union(Values::Numbers(numbers)).types();
            candidates
                .retain(|wider| Numbers::of(wider).is_some() && self.takes_forms(wider, engine));
        }
        if !self.has_other_sort && !self.has_bare_number {
            candidates.extend(widest_of_sort(column));
        }
        let rules = engine.rules();
        candidates.retain(|wider| {
            let fitted = rules.fit_type(wider);
            let is_stand_in = wider.integer_range().is_some() && fitted != *wider;
            !is_stand_in && fitted.holds(wider) && rules.reads(wider, column)
        });
        candidates
    }

    fn type_of_other_sort(&self, column: &DataType, engine: Engine) -> DataType {
        let has_only_strings = (column.is_written_as_text() || *column == DataType::Null)
            && !self.took_bare_value
            && !self.has_bare_number
            && !self.has_other;
        if has_only_strings { DataType::STRING } else { engine.rules().any_value_type() }
    }

    fn add_numbers(&mut self, numbers: Numbers) {
        self.numbers = Some(self.numbers.map_or(numbers, |known| known.union(numbers)));
    }

    /// Whether a numeric type takes numbers as these are written: bare, or in quotes.
    fn takes_forms(&self, wider: &DataType, engine: Engine) -> bool {
        let fitted = engine.rules().fit_type(wider);
        let takes = |sample| engine.rules().judge(&fitted, sample).is_none();
        (!self.has_bare_number || takes(Literal::Number(b"0")))
            && (!self.has_quoted_number || takes(Literal::String(b"0")))
    }
}

fn bare_number(text: &[u8]) -> Option<Numbers> {
    match Numeral::parse(text) {
        Some(numeral) => Some(numeral.numbers()),
        None if NON_FINITE.contains(&text) => Numbers::of(&DataType::Float32),
        None => None,
    }
}

fn quoted_number(text: &[u8]) -> Option<Numbers> {
    // The zeros of a code such as "007" would be lost in a number.
    if matches!(text, [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    Some(Numeral::parse(text)?.numbers())
}

/// The same type with no bound on its length, or with finer time.
fn widest_of_sort(column: &DataType) -> Option<DataType> {
    Some(match column {
        DataType::String(text) => DataType::String(Text { length: Length::Any, ..text.clone() }),
        DataType::Binary(_) => DataType::BINARY,
        DataType::Time(..NANOS) | DataType::SparkTime(..NANOS) => DataType::Time(NANOS),
        DataType::Timestamp { precision: ..NANOS, zone } => {
            DataType::Timestamp { precision: NANOS, zone: zone.clone() }
        }
        _ => return None,
    })
}
