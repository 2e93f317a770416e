//! The types.

use crate::{Collation, Field, Step};

/// Digits of a second that Spark and BigQuery keep.
pub const MICROS: u8 = 6;

/// A column's type. `Display` and `FromStr` use the type syntax of `--set`.
///
/// Spark has a few types that its own file readers refuse (`varchar`, `time`, `interval`,
/// `geography`). They are kept apart from the like types of other formats, which Spark gets as
/// strings, so that a Spark schema stays what it was and any other one loads data.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the plain types are their names")]
#[non_exhaustive]
pub enum DataType {
    /// Only ever null.
    Null,
    Boolean,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float16,
    Float32,
    Float64,
    Decimal(Decimal),
    String(Text),
    Binary(Length),
    Date,
    /// A time of day, with this many digits of a second.
    Time(u8),
    /// Spark's own `time(p)`.
    SparkTime(u8),
    /// An instant if it has a zone, else a date and time on no particular clock.
    Timestamp {
        /// Digits of a second.
        precision: u8,
        zone: Option<String>,
    },
    /// Elapsed time, with this many digits of a second.
    Duration(u8),
    Interval(Interval),
    /// Any JSON value.
    Json,
    /// Spark's binary form of any JSON value.
    Variant,
    /// A shape on the earth, as BigQuery has it.
    Geography,
    /// Spark's own `geometry` and `geography`.
    Spatial(Spatial),
    /// A start and an end, either of which may be unbounded.
    Range(Box<DataType>),
    List(Box<Element>),
    /// Keys, which are never null, and values.
    Map(Box<DataType>, Box<Element>),
    Struct(Vec<Field>),
}

/// An exact number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Decimal {
    /// All digits.
    pub precision: u16,
    /// Digits after the point.
    pub scale: u16,
}

impl Decimal {
    /// BigQuery's `NUMERIC` with no parameters.
    pub const NUMERIC: Self = Self { precision: 38, scale: 9 };
    /// BigQuery's `BIGNUMERIC` with no parameters.
    pub const BIGNUMERIC: Self = Self { precision: 76, scale: 38 };
    /// The most digits that Spark's decimal has.
    pub const SPARK_DIGITS: u16 = 38;
    /// The most digits that the type syntax takes.
    pub const MAX_DIGITS: u16 = 255;

    /// Digits before the point.
    pub fn whole_digits(self) -> u16 {
        self.precision.saturating_sub(self.scale)
    }

    /// The narrowest decimal that holds both.
    pub fn join(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self {
            precision: self.whole_digits().max(other.whole_digits()).saturating_add(scale),
            scale,
        }
    }

    /// Whether every value of `other` fits.
    pub fn holds(self, other: Self) -> bool {
        self.join(other) == self
    }
}

/// What is known of a string.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Text {
    /// In characters.
    pub length: Length,
    /// `None` compares bytes.
    pub collation: Option<Collation>,
}

/// A bound on the characters of a string or the bytes of a binary.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Length {
    /// No bound.
    #[default]
    Any,
    /// BigQuery's `maxLength`.
    AtMost(u64),
    /// Spark's own `varchar(n)`.
    Varchar(u64),
    /// Spark's own `char(n)`, and Arrow's fixed-size binary.
    Exactly(u64),
}

impl Length {
    /// The greatest length, if there is one.
    pub fn limit(self) -> Option<u64> {
        match self {
            Self::Any => None,
            Self::AtMost(limit) | Self::Varchar(limit) | Self::Exactly(limit) => Some(limit),
        }
    }
}

/// A span of calendar time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interval {
    /// SQL's `INTERVAL DAY TO SECOND` and its kin: the first field and the last.
    Between(IntervalField, IntervalField),
    /// Months, days and time together, with this many digits of a second.
    Mixed(u8),
    /// Spark's own `interval`.
    SparkCalendar,
}

/// A field of an [`Interval::Between`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the fields are their names")]
#[non_exhaustive]
pub enum IntervalField {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

impl IntervalField {
    /// Whether the field counts months, not a fixed length of time.
    pub fn counts_months(self) -> bool {
        self <= Self::Month
    }
}

/// The parameters of Spark's spatial types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spatial {
    /// `geography` if true, else the planar `geometry`.
    pub spherical: bool,
    /// The reference system; `None` if each value names its own.
    pub srid: Option<u32>,
}

/// A list's elements or a map's values.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Element {
    /// Their type.
    pub data_type: DataType,
    /// Whether one may be null.
    pub nullable: bool,
}

impl DataType {
    /// A string with no bound or collation.
    pub const STRING: Self = Self::String(Text { length: Length::Any, collation: None });
    /// Bytes with no bound.
    pub const BINARY: Self = Self::Binary(Length::Any);
    /// A date and time with no zone, to the microsecond.
    pub const DATETIME: Self = Self::Timestamp { precision: MICROS, zone: None };

    /// An instant in UTC, with this many digits of a second.
    pub fn timestamp(precision: u8) -> Self {
        Self::Timestamp { precision, zone: Some("UTC".to_owned()) }
    }

    /// A decimal of `precision` digits, `scale` of them after the point.
    pub const fn decimal(precision: u16, scale: u16) -> Self {
        Self::Decimal(Decimal { precision, scale })
    }

    /// A list whose elements may be null or not.
    pub fn list(data_type: Self, nullable: bool) -> Self {
        Self::List(Box::new(Element { data_type, nullable }))
    }

    /// A map whose values may be null or not.
    pub fn map(key: Self, data_type: Self, nullable: bool) -> Self {
        Self::Map(Box::new(key), Box::new(Element { data_type, nullable }))
    }

    /// How a range is written where there is no such type.
    pub fn range_as_struct(bound: &Self) -> Self {
        Self::Struct(vec![Field::new("start", bound.clone()), Field::new("end", bound.clone())])
    }

    /// Whether this is a struct, a list or a map.
    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::List(_) | Self::Map(..))
    }

    /// Whether JSON has a value of this type as a string.
    pub fn is_written_as_text(&self) -> bool {
        use DataType::*;
        self.second_digits().is_some()
            || matches!(self, String(_) | Binary(_) | Date | Geography | Spatial(_))
    }

    /// The least and the greatest value of an integer type.
    pub fn integer_range(&self) -> Option<(i128, i128)> {
        Some(match self {
            Self::Int8 => (i8::MIN.into(), i8::MAX.into()),
            Self::Int16 => (i16::MIN.into(), i16::MAX.into()),
            Self::Int32 => (i32::MIN.into(), i32::MAX.into()),
            Self::Int64 => (i64::MIN.into(), i64::MAX.into()),
            Self::UInt8 => (0, u8::MAX.into()),
            Self::UInt16 => (0, u16::MAX.into()),
            Self::UInt32 => (0, u32::MAX.into()),
            Self::UInt64 => (0, u64::MAX.into()),
            _ => return None,
        })
    }

    /// The narrowest decimal that holds an integer or decimal type.
    pub fn as_decimal(&self) -> Option<Decimal> {
        match self {
            Self::Decimal(decimal) => Some(*decimal),
            _ => self
                .integer_range()
                .map(|(_, max)| Decimal { precision: max.ilog10() as u16 + 1, scale: 0 }),
        }
    }

    /// The digits of a second that a temporal type keeps.
    pub fn second_digits(&self) -> Option<u8> {
        match *self {
            Self::Time(digits)
            | Self::SparkTime(digits)
            | Self::Duration(digits)
            | Self::Interval(Interval::Mixed(digits))
            | Self::Timestamp { precision: digits, .. } => Some(digits),
            Self::Interval(_) => Some(MICROS),
            _ => None,
        }
    }

    /// The type under all lists and map values.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Map(_, inner) => inner.data_type.innermost(),
            other => other,
        }
    }

    /// Like [`innermost`](Self::innermost), to change it.
    pub fn innermost_mut(&mut self) -> &mut Self {
        match self {
            Self::List(inner) | Self::Map(_, inner) => inner.data_type.innermost_mut(),
            other => other,
        }
    }

    /// The types directly inside a list or a map, with the step to each.
    pub fn parts(&self) -> impl Iterator<Item = (Step<&'static str>, &Self)> {
        let parts = match self {
            Self::List(element) => [Some((Step::Element, &element.data_type)), None],
            Self::Map(key, value) => {
                [Some((Step::Key, &**key)), Some((Step::Value, &value.data_type))]
            }
            _ => [None, None],
        };
        parts.into_iter().flatten()
    }

    /// Whether this type, or any that is nested in it, passes the test.
    pub fn has_any(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            _ if test(self) => true,
            Self::Struct(fields) => fields.iter().any(|field| field.data_type.has_any(test)),
            _ => self.parts().any(|(_, part)| part.has_any(test)),
        }
    }

    /// Like [`parts`](Self::parts), to change them.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = (Step<&'static str>, &mut Self)> {
        let parts = match self {
            Self::List(element) => [Some((Step::Element, &mut element.data_type)), None],
            Self::Map(key, value) => {
                [Some((Step::Key, &mut **key)), Some((Step::Value, &mut value.data_type))]
            }
            _ => [None, None],
        };
        parts.into_iter().flatten()
    }
}
