//! The usual forms of each token. `None` is no fault: it only says that something else stands here.

use std::hint::cold_path;

use fearless_simd::Simd;

use super::long_fractions::Fraction;
use super::{Key, Scalar, Surveyed};
use schemagen_core::values::{DOUBLE_DIGITS, MAX_STRING_LENGTH, SAFE_INTEGER_DIGITS};

/// A string of about this many bytes is far from any reader's limit.
const PLAIN_STRING_BYTES: usize = MAX_STRING_LENGTH / 2;

/// Gives `take` the scalar at `at` and its end. A callback, so that each kind gets its own code.
#[inline(always)]
pub(super) fn plain_scalar<S: Simd, T>(
    simd: S,
    text: Surveyed,
    at: usize,
    take: impl FnOnce(Scalar, usize) -> Option<T>,
) -> Option<T> {
    let bytes = text.window::<34>(at);
    if bytes[0] == b'"' {
        let stop = text.next_string_stop(at + 1, PLAIN_STRING_BYTES)?;
        if text.window(stop) == b"\"" { take(Scalar::String, stop + 1) } else { None }
    } else if bytes[0] <= b'9' {
        plain_number(
            simd,
            bytes,
            text.non_digits(at) as u32,
            #[inline(always)]
            |number, length| take(number, at + length),
        )
    } else if bytes[0] | 0x20 == b'{' {
        None
    } else if bytes.starts_with(b"null") {
        take(Scalar::Null, at + 4)
    } else {
        // Whether a flag is true is unpredictable, so it must not be a branch.
        let is_false = usize::from(bytes[0] == b'f');
        let is_flag = bytes[is_false..][..4] == [*b"true", *b"alse"][is_false];
        if is_flag { take(Scalar::Boolean, at + 4 + is_false) } else { None }
    }
}

/// A short number, which is measured. Only one that is nearly as long as a double is converted.
#[inline(always)]
fn plain_number<S: Simd, T>(
    simd: S,
    bytes: &[u8; 34],
    non_digits: u32,
    take: impl FnOnce(Scalar, usize) -> Option<T>,
) -> Option<T> {
    // The sign and the first digit are unpredictable, so they must not be branches.
    let sign = u32::from(bytes[0] == b'-');
    let zero = u32::from(bytes[sign as usize] == b'0');
    let others = non_digits & !sign;
    let point = others.trailing_zeros();
    // A lone zero has no digits that count, and no other number may open with one.
    let whole = point.wrapping_sub(sign + zero);
    if u32::from(whole == 0) != zero {
        return None;
    }
    let is_exponent = |at: u32| bytes[at as usize] | 0x20 == b'e';
    let (end, scale) = if bytes[point as usize] == b'.' {
        let end = (others & others.wrapping_sub(1)).trailing_zeros();
        (end, Some(end.wrapping_sub(point + 1)).filter(|scale| end < 32 && *scale > 0)?)
    } else if point == 32 {
        return None;
    } else if is_exponent(point) {
        (point, 0)
    } else {
        let is_plain = sign & zero == 0
            && (whole <= SAFE_INTEGER_DIGITS.into() || bytes[sign as usize] != b'9');
        return if is_plain {
            take(Scalar::Integer { digits: whole as u8 }, point as usize)
        } else {
            None
        };
    };
    let digits = whole + scale;
    let mut fraction =
        Fraction { start: sign + zero, before_point: whole, end, digits, power: -(scale as i32) };
    if is_exponent(end) {
        cold_path();
        let (exponent, length) =
            plain_exponent(&bytes[end as usize + 1..]).filter(|_| zero == 0)?;
        fraction.power += i32::from(exponent);
        let (whole, scale) = (
            (whole as u8).saturating_add_signed(exponent),
            (scale as u8).saturating_add_signed(-exponent),
        );
        let digits = Some(fraction.digits_to_report(simd, bytes))
            .filter(|digits| *digits <= DOUBLE_DIGITS)?;
        return take(Scalar::Fraction { whole, scale, digits }, end as usize + 1 + length);
    }
    let (whole, scale) = (whole as u8, scale as u8);
    if digits > DOUBLE_DIGITS.into() && zero == 1 {
        cold_path();
        let first_eight = u64::from_le_bytes(*bytes[point as usize + 1..].first_chunk()?);
        let zeros = (first_eight ^ u64::from_le_bytes([b'0'; 8])).trailing_zeros() / 8;
        let digits = Fraction { start: point + zeros, digits: digits - zeros, ..fraction }
            .digits_to_report(simd, bytes);
        return take(Scalar::Fraction { whole, scale, digits }, end as usize);
    }
    take(
        Scalar::Fraction { whole, scale, digits: fraction.digits_to_report(simd, bytes) },
        end as usize,
    )
}

/// An exponent of one or two digits, and its length.
#[inline(always)]
fn plain_exponent(bytes: &[u8]) -> Option<(i8, usize)> {
    let sign = usize::from(matches!(bytes.first(), Some(b'+' | b'-')));
    let (value, digits) =
        match bytes.get(sign..)?.first_chunk()?.map(|byte| byte.wrapping_sub(b'0')) {
            [tens @ 0..10, ones @ 0..10, 10..=u8::MAX] => (tens * 10 + ones, 2),
            [ones @ 0..10, 10..=u8::MAX, _] => (ones, 1),
            _ => return None,
        };
    Some((if bytes[0] == b'-' { -(value as i8) } else { value as i8 }, sign + digits))
}

/// A short key in double quotes, perhaps after spaces, and the place after its colon.
#[inline(always)]
pub(super) fn plain_key<S: Simd>(
    simd: S,
    text: Surveyed<'_>,
    mut at: usize,
) -> Option<(Key<'_>, usize)> {
    if text.window(at) != b"\"" {
        at = Some(text.skip_blanks(simd, at)).filter(|at| text.window(*at) == b"\"")?;
    }
    let length = (text.string_stops(at + 1) as u32).trailing_zeros() as usize;
    let [b'"', b':', after, ..] = text.window::<35>(at + 1)[length..] else { return None };
    let mut value_at = at + length + 3;
    if after == b' ' {
        // A branch, which is predictable, and not a sum, which the value would have to wait for.
        cold_path();
        value_at = text.skip_blanks(simd, value_at);
    }
    (length < Key::HEAD).then_some((Key::raw(text.window(at + 1), length), value_at))
}
