//! What the text of a JSON value stands for. The engines' rules are written in these terms.

mod moment;
mod numeral;
mod text;

pub use moment::{Moment, Zone};
pub use numeral::{DOUBLE_DIGITS, LONG_DIGITS, NON_FINITE, Numeral, SAFE_INTEGER_DIGITS};
pub(crate) use text::{base64_length, characters};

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
