//! What the text of a JSON value stands for. The engines' rules are written in these terms.

mod doubles;
mod moment;
mod numeral;
mod pattern;
mod text;

pub use doubles::surely_fits_double;
pub use moment::{Moment, Zone};
pub use numeral::{DOUBLE_DIGITS, LONG_DIGITS, NON_FINITE, Numeral, SAFE_INTEGER_DIGITS};
pub use pattern::{Matched, Pattern};
pub(crate) use text::{base64_length, characters};

/// The years 1 to 9999, in seconds since 1970.
pub(crate) const EPOCH_SECONDS: std::ops::Range<f64> = -62_135_596_800.0..253_402_300_800.0;
/// Jackson reads no longer string, and Spark runs on it. The count is of UTF-16 units.
pub const MAX_STRING_LENGTH: usize = 20_000_000;

/// A JSON value that is not null, an array or an object.
#[derive(Debug, Clone, Copy)]
pub enum Literal<'a> {
    /// As it is written.
    Boolean(&'a [u8]),
    /// As it is written, `NaN` and the infinities included.
    Number(&'a [u8]),
    /// Without its quotes and escapes.
    String(&'a [u8]),
}
