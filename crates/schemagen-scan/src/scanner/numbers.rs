//! The rarer forms of a number.

use fearless_simd::Simd;

use super::{Flaw, Scanner, Visitor};
use schemagen_core::values::NON_FINITE;

/// Jackson refuses a longer number, and Spark runs on it.
const MAX_DIGITS: usize = 1000;

impl<S: Simd, V: Visitor> Scanner<'_, S, V> {
    /// A number that is long, has an exponent, is `-0` or is a word; or else no value at all.
    pub(super) fn odd_number(&mut self, start: usize) -> Option<usize> {
        let bytes = self.text.bytes;
        let digits_end = |from: usize| {
            Some(from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count())
                .filter(|end| *end > from)
        };
        let first = start + usize::from(bytes[start] == b'-');
        let Some(mut end) = digits_end(first) else {
            return self.non_finite(start);
        };
        if bytes[first] == b'0' && end > first + 1 {
            if !self.leniency.leading_zeros {
                return self.fail(Flaw::Number, start);
            }
            self.was_lenient = true;
        }
        let mut marks = first - start;
        if bytes[end] == b'.' {
            end = digits_end(end + 1).or_else(|| self.fail(Flaw::Number, end + 1))?;
            marks += 1;
        }
        if bytes[end] | 0x20 == b'e' {
            let exponent = end + 1 + usize::from(matches!(bytes[end + 1], b'+' | b'-'));
            marks += exponent - end;
            end = digits_end(exponent).or_else(|| self.fail(Flaw::Number, exponent))?;
        }
        if end - start - marks > MAX_DIGITS {
            return self.fail(Flaw::LongNumber, start);
        }
        Some(end)
    }

    #[cold]
    fn non_finite(&mut self, at: usize) -> Option<usize> {
        let text = &self.text.bytes[at..];
        let otherwise = if matches!(text[0], b'-' | b'.') { Flaw::Number } else { Flaw::Value };
        let word =
            NON_FINITE.into_iter().find(|word| self.leniency.non_finite && text.starts_with(word));
        let end = at + word.or_else(|| self.fail(otherwise, at))?.len();
        self.was_lenient = true;
        Some(end)
    }
}
