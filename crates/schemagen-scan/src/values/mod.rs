//! What the text of a number or a string stands for, on the rare occasions that it matters.

mod moment;
mod numeral;

pub(crate) use moment::Moment;
pub(crate) use numeral::{DOUBLE_DIGITS, LONG_DIGITS, NON_FINITE, Numeral, SAFE_INTEGER_DIGITS};
