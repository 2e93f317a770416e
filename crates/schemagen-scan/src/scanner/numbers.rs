//! Numbers are measured, never converted.

use fearless_simd::{Simd, prelude::*};

use super::{Flaw, NodeId, Scalar, Scanner, Visitor};

/// Jackson refuses a longer number, and Spark runs on it.
const MAX_DIGITS: usize = 1000;

/// One test for the sign and the digits, since the sign is unpredictable.
#[inline(always)]
pub(super) fn opens_number(byte: u8) -> bool {
    byte.wrapping_sub(b'-') <= b'9' - b'-' && byte != b'/'
}

impl<S: Simd, V: Visitor> Scanner<'_, S, V> {
    #[inline(always)]
    pub(super) fn number(&mut self, at: usize, node: NodeId) -> Option<usize> {
        let text = self.window::<64>(at);
        let sign = u64::from(text[0] == b'-');
        let others = (self.vector(at) - b'0').simd_gt(9).to_bitmask() & !sign | 0b11 << 32;
        let point = others.trailing_zeros() as usize;
        let digits = point - sign as usize;
        let opens_with_zero = text[sign as usize] == b'0';
        // A lone zero has no digits that count, and no other number may open with one.
        let whole = digits.wrapping_sub(usize::from(opens_with_zero));
        if digits == 0 || opens_with_zero && digits > 1 {
            return self.odd_number(at, node);
        }
        let is_last = |end: usize| end < 32 && text[end & 63] | 0x20 != b'e';
        if text[point & 63] == b'.' {
            let end = (others & (others - 1)).trailing_zeros() as usize;
            if end > point + 1 && is_last(end) {
                let number =
                    Scalar::PlainNumber { whole: whole as u16, scale: (end - point - 1) as u16 };
                self.visitor.scalar(node, number, self.span(at, at + end));
                return Some(at + end);
            }
        } else if is_last(point) && !text.starts_with(b"-0") {
            self.visitor.scalar(
                node,
                Scalar::PlainNumber { whole: whole as u16, scale: 0 },
                self.span(at, at + point),
            );
            return Some(at + point);
        }
        self.odd_number(at, node)
    }

    /// A number that is long, has an exponent, is `-0`, or is not valid.
    #[inline(never)]
    fn odd_number(&mut self, start: usize, node: NodeId) -> Option<usize> {
        let bytes = self.bytes;
        let digits_end = |from: usize| {
            Some(from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count())
                .filter(|end| *end > from)
        };
        let first = start + usize::from(bytes[start] == b'-');
        let Some(mut end) = digits_end(first) else {
            return self.non_finite(start, node, Flaw::Number);
        };
        if bytes[first] == b'0' && end > first + 1 {
            if !self.dialect.leading_zeros {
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
        self.visitor.scalar(node, Scalar::OtherNumber, self.span(start, end));
        Some(end)
    }

    #[cold]
    pub(super) fn non_finite(&mut self, at: usize, node: NodeId, otherwise: Flaw) -> Option<usize> {
        let word = crate::values::NON_FINITE
            .into_iter()
            .find(|word| self.dialect.non_finite && self.bytes[at..].starts_with(word));
        let end = at + word.or_else(|| self.fail(otherwise, at))?.len();
        self.was_lenient = true;
        self.visitor.scalar(node, Scalar::OtherNumber, self.span(at, end));
        Some(end)
    }
}
