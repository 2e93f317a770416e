//! What was seen at one path.

use schemagen_core::Decimal;

use crate::pool::Place;
use crate::scanner::Kind;
use schemagen_core::values::Numeral;

/// A set of things that some value was.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Traits(u32);

impl Traits {
    pub const NONE: Self = Self(0);
    pub const EMPTY_TEXT: Self = Self(1);
    pub const PLAIN_TEXT: Self = Self(1 << 1);
    pub const DATE_TEXT: Self = Self(1 << 2);
    pub const LOCAL_TIME_TEXT: Self = Self(1 << 3);
    pub const INSTANT_TEXT: Self = Self(1 << 4);
    pub const DECIMAL_TEXT: Self = Self(1 << 5);
    pub const ANY_TEXT: Self = Self((1 << 6) - 1);
    pub const BEYOND_DOUBLE: Self = Self(1 << 6);
    pub const NON_FINITE: Self = Self(1 << 7);
    /// A number that Spark types as double, even if it prefers decimals.
    pub const SPARK_DOUBLE: Self = Self(1 << 8);
    pub const NEGATIVE_ZERO: Self = Self(1 << 9);
    /// An object with two keys that differ only by case.
    pub const TWINS_TOGETHER: Self = Self(1 << 10);
    /// These are the [oddities](schemagen_core::Oddity) of the same names.
    pub const HALF_SURROGATE: Self = Self(1 << 11);
    pub const LONG_STRING: Self = Self(1 << 12);
    pub const WIDE_INTEGER: Self = Self(1 << 13);
    pub const LONG_FRACTION: Self = Self(1 << 14);
    pub const BEYOND_DECIMAL: Self = Self(1 << 15);
    pub const OWN_FORMAT: Self = Self(1 << 16);
    pub const ZONE_NAME: Self = Self(1 << 17);

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    pub fn only(self, of: Self) -> Self {
        Self(self.0 & of.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The most digits seen before the point and after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Digits {
    pub whole: u16,
    pub scale: u16,
}

impl Digits {
    #[inline(always)]
    pub fn add(&mut self, whole: u16, scale: u16) {
        if (whole > self.whole) | (scale > self.scale) {
            *self = Self { whole: self.whole.max(whole), scale: self.scale.max(scale) };
        }
    }

    pub fn decimal(self) -> Decimal {
        Decimal { precision: (self.whole + self.scale).max(1), scale: self.scale }
    }
}

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tally {
    pub digits: Digits,
    /// The most digits after the point, with the zeros at the end that `digits` may leave out.
    pub written_scale: u16,
    /// Of the numbers that Spark types as decimal.
    pub spark_digits: Digits,
    pub counts: [u64; Kind::ALL.len()],
    pub traits: Traits,
    /// How many of the integers do not fit 64 bits.
    pub big_integers: u64,
    /// How often the key came again in the same object.
    pub repeats: u64,
    /// Where each kind was first seen, if it was.
    pub first: [Place; Kind::ALL.len()],
}

impl Tally {
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts[kind as usize]
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.count(kind) > 0
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.has(*kind))
    }

    /// Whether this member has a value other than null in each of its `objects`.
    pub fn is_in_every(&self, objects: &Self) -> bool {
        !self.has(Kind::Null) && self.total() - self.repeats >= objects.count(Kind::Object)
    }

    pub fn first_seen(&self) -> Option<Place> {
        self.kinds().map(|kind| self.first[kind as usize]).min()
    }

    pub fn written_digits(&self) -> Decimal {
        Digits { whole: self.digits.whole, scale: self.digits.scale.max(self.written_scale) }
            .decimal()
    }

    /// Takes the measure of a number that is too long or too odd to judge by its digit counts.
    pub fn add_numeral(&mut self, numeral: Numeral) {
        self.digits.add(numeral.whole(), numeral.scale());
        if numeral.is_integer && numeral.is_negative_zero() {
            self.traits.add(Traits::NEGATIVE_ZERO);
        }
        self.written_scale = self.written_scale.max(numeral.as_written().1.clamp(0, 10_000) as u16);
        if numeral.is_wide_integer() {
            self.traits.add(Traits::WIDE_INTEGER);
        }
        // To prove that a double does not hold a number is slow, and once is enough.
        let is_known = !numeral.is_integer
            && self.traits.has(Traits::LONG_FRACTION)
            && (numeral.is_plain_decimal() || self.traits.has(Traits::BEYOND_DECIMAL));
        if !is_known && !numeral.fits_double() {
            self.traits.add(Traits::BEYOND_DOUBLE);
            if !numeral.is_integer {
                self.traits.add(Traits::LONG_FRACTION);
            }
            if !numeral.is_plain_decimal() {
                self.traits.add(Traits::BEYOND_DECIMAL);
            }
        }
        if numeral.is_integer
            && numeral.to_integer().is_none_or(|value| i64::try_from(value).is_err())
        {
            self.big_integers += 1;
            self.spark_digits.add(numeral.whole(), 0);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for kind in other.kinds() {
            let (is_new, first) = (!self.has(kind), &mut self.first[kind as usize]);
            *first = if is_new {
                other.first[kind as usize]
            } else {
                other.first[kind as usize].min(*first)
            };
            self.counts[kind as usize] += other.count(kind);
        }
        self.digits.add(other.digits.whole, other.digits.scale);
        self.spark_digits.add(other.spark_digits.whole, other.spark_digits.scale);
        self.written_scale = self.written_scale.max(other.written_scale);
        self.traits.add(other.traits);
        self.big_integers += other.big_integers;
        self.repeats += other.repeats;
    }
}
