//! The usual forms of each token. `None` is no fault: it only says that something else stands here.

use fearless_simd::Simd;

use super::{Key, Scalar, Text};

/// Gives `take` the scalar at `at` and its end. A callback, so that each kind gets its own code.
#[inline(always)]
pub(super) fn plain_scalar<T>(
    text: Text,
    at: usize,
    take: impl FnOnce(Scalar, usize) -> Option<T>,
) -> Option<T> {
    let bytes = text.window::<34>(at);
    if bytes[0] == b'"' {
        let stop = text.next_string_stop(at + 1);
        if text.window(stop) == b"\"" { take(Scalar::String, stop + 1) } else { None }
    } else if bytes[0] <= b'9' {
        plain_number(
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

/// A short number with no exponent, but not `-0`. It is measured, never converted.
#[inline(always)]
fn plain_number<T>(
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
    let is_last = |end: u32| end < 32 && bytes[end as usize] | 0x20 != b'e';
    if bytes[point as usize] == b'.' {
        let end = (others & others.wrapping_sub(1)).trailing_zeros();
        if is_last(end) && end > point + 1 {
            return take(
                Scalar::Fraction { whole: whole as u8, scale: (end - point - 1) as u8 },
                end as usize,
            );
        }
    } else if is_last(point) && sign & zero == 0 {
        return take(Scalar::Integer { digits: whole as u8 }, point as usize);
    }
    None
}

/// A short key in double quotes, perhaps after spaces, and the place after its colon.
#[inline(always)]
pub(super) fn plain_key<S: Simd>(
    simd: S,
    text: Text<'_>,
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
        std::hint::cold_path();
        value_at = text.skip_blanks(simd, value_at);
    }
    (length < Key::HEAD).then_some((Key::raw(text.window(at + 1), length), value_at))
}
