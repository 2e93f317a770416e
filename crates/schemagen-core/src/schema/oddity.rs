//! Values that a type holds, but that not every reader takes.

use std::fmt;

use crate::Decimal;

/// Something that a scan saw at one path, and that the type there does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Oddity {
    /// A string with half of a surrogate pair, such as `"\ud83d"`.
    HalfSurrogate,
    /// A string of over 20,000,000 characters.
    LongString,
    /// An integer that neither `i64` nor `u64` holds.
    WideInteger,
    /// A fraction that a double would round, or cannot hold at all.
    LongFraction,
    /// A number with over 38 digits, or a long one with an exponent.
    BeyondDecimal,
    /// `NaN` or an infinity.
    NonFinite,
    /// An object has this key twice.
    RepeatedKey,
    /// A number or a boolean that an option has typed as a string.
    NotText,
    /// A date or a time in a format that the user gave.
    OwnFormat,
    /// A time whose zone is the word `UTC`.
    ZoneName,
    /// Dates in the usual form.
    Dates,
    /// Nothing but `{}`.
    EmptyObjects,
    /// Nothing but numbers, which with the zeros that they are written with need these digits.
    WrittenAs(Decimal),
    /// At the root: the files are not plain UTF-8 with one object after another.
    OtherLayout,
    /// At the root: a record takes over a mebibyte, or several lines.
    LongRecord,
}

impl Oddity {
    /// Whether some value has it, so that an engine may misread that value. The others only tell a
    /// writer how the values are spelt or laid out.
    pub fn is_in_a_value(self) -> bool {
        !matches!(
            self,
            Self::Dates
                | Self::ZoneName
                | Self::EmptyObjects
                | Self::WrittenAs(_)
                | Self::OtherLayout
                | Self::LongRecord
        )
    }
}

/// What follows "has" in a report.
impl fmt::Display for Oddity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::HalfSurrogate => "half of a surrogate pair in a string",
            Self::LongString => "a string of over 20,000,000 characters",
            Self::WideInteger => "an integer of over 64 bits",
            Self::LongFraction => "a number that a double does not hold",
            Self::BeyondDecimal => "a number that neither a double nor 38 plain digits hold",
            Self::NonFinite => "NaN or an infinity",
            Self::RepeatedKey => "a key twice in one object",
            Self::NotText => "numbers or booleans, and is a string",
            Self::OwnFormat => "dates in the format given for Spark",
            Self::ZoneName => "a zone written as `UTC`",
            Self::Dates => "dates",
            Self::EmptyObjects => "only empty objects",
            Self::WrittenAs(_) => "numbers with many digits",
            Self::OtherLayout => {
                "records in an array, a null record, misnamed compression, or text that is not strict JSON in UTF-8"
            }
            Self::LongRecord => "a record of several lines, or of over 1 MiB",
        })
    }
}
