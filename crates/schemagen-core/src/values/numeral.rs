//! The digits of a number, without rounding it.

use super::doubles::long_surely_fits_double;
use crate::Decimal;
use crate::lattice::Numbers;

/// The words that Spark takes for a number.
pub const NON_FINITE: [&[u8]; 6] =
    [b"NaN", b"Infinity", b"+Infinity", b"-Infinity", b"+INF", b"-INF"];
/// The most significant digits that a double needs, to be printed so that it reads back.
pub const DOUBLE_DIGITS: u8 = 17;
/// A double holds any number of this many digits, and such an integer is below 2^53.
pub const SAFE_INTEGER_DIGITS: u8 = 15;

/// The digits of the largest long.
pub const LONG_DIGITS: u8 = 19;

/// A finite number, as Java's `BigDecimal` reads it.
#[derive(Debug, Clone, Copy)]
pub struct Numeral<'a> {
    text: &'a str,
    /// It is written with no point and no exponent.
    pub is_integer: bool,
    /// From the first digit that is not zero to the last.
    significant: i64,
    /// The zeros written after those.
    trailing_zeros: i64,
    /// The places that the last written digit is after the point.
    written_scale: i64,
}

impl<'a> Numeral<'a> {
    /// Reads a whole text.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let unsigned =
            bytes.strip_prefix(b"-").or_else(|| bytes.strip_prefix(b"+")).unwrap_or(bytes);
        let (mut digits, mut leading, mut trailing, mut point, mut exponent) =
            (0, 0, 0, None, None);
        for (at, byte) in unsigned.iter().enumerate() {
            match byte {
                b'0' if leading == digits => (leading, digits) = (leading + 1, digits + 1),
                b'0' => (trailing, digits) = (trailing + 1, digits + 1),
                b'1'..=b'9' => (trailing, digits) = (0, digits + 1),
                b'.' if point.is_none() => point = Some(digits),
                b'e' | b'E' => {
                    exponent = Some(parse_exponent(&unsigned[at + 1..])?);
                    break;
                }
                _ => return None,
            }
        }
        (digits > 0).then_some(Self {
            text: str::from_utf8(bytes).ok()?,
            is_integer: point.is_none() && exponent.is_none(),
            significant: digits - leading - trailing,
            trailing_zeros: trailing,
            written_scale: digits - point.unwrap_or(digits) - exponent.unwrap_or(0),
        })
    }

    /// The places before the point of the first digit; negative for a small fraction.
    fn magnitude(self) -> i64 {
        if self.significant == 0 {
            0
        } else {
            self.significant + self.trailing_zeros - self.written_scale
        }
    }

    /// The digits that the value needs before the point.
    pub fn whole(self) -> u16 {
        clamp(self.magnitude())
    }

    /// The digits that the value needs after the point.
    pub fn scale(self) -> u16 {
        clamp(self.significant - self.magnitude())
    }

    /// The set of just this number. Only one that is written as an integer counts as one.
    pub fn numbers(self) -> Numbers {
        let scale = self.scale().max(u16::from(!self.is_integer));
        Numbers {
            range: self.to_integer().map(|value| (value, value)),
            digits: Some(Decimal { precision: (self.whole() + scale).max(1), scale }),
            float_bits: self.fits_double().then_some(64),
            prefers_decimal: false,
        }
    }

    /// `BigDecimal`'s precision and scale, which count the zeros as written.
    pub fn as_written(self) -> (i64, i64) {
        ((self.significant + self.trailing_zeros).max(1), self.written_scale)
    }

    /// Its value, if it is written as an integer of up to 128 bits.
    pub fn to_integer(self) -> Option<i128> {
        self.text.parse().ok()
    }

    /// Whether it is `-0`, in any spelling.
    pub fn is_negative_zero(self) -> bool {
        self.significant == 0 && self.text.starts_with('-')
    }

    fn is_past_2_53(self) -> bool {
        self.is_integer
            && self.whole() > SAFE_INTEGER_DIGITS.into()
            && self.to_integer().is_none_or(|value| value.unsigned_abs() > 1 << 53)
    }

    /// Whether the nearest float of type `F` is infinite.
    pub fn overflows<F: std::str::FromStr + Into<f64>>(self) -> bool {
        self.text.parse::<F>().is_ok_and(|value| value.into().is_infinite())
    }

    /// The rule for doubles, which inference and checking share: the nearest one, printed with as
    /// many digits, gives those digits back. Past 2^53, no integer is taken for a double.
    pub fn fits_double(self) -> bool {
        if self.is_integer { !self.is_past_2_53() } else { self.comes_back_from_double() }
    }

    /// Like `fits_double`, but it also lets pass a large integer that a double happens to hold.
    pub fn is_rounded_by_double(self) -> bool {
        !self.comes_back_from_double()
    }

    fn comes_back_from_double(self) -> bool {
        let count = self.digits_that_count();
        if count <= SAFE_INTEGER_DIGITS.into() && self.magnitude().abs() < 300 {
            return true;
        }
        if count <= Decimal::SPARK_DIGITS.into() {
            let significant =
                self.digits().fold(0, |sum, digit| sum * 10 + u128::from(digit - b'0'));
            let digits = significant * 10u128.pow((count - self.significant) as u32);
            if i32::try_from(self.magnitude() - count)
                .is_ok_and(|power| long_surely_fits_double(digits, power))
            {
                return true;
            }
        }
        self.comes_back_from::<f64>()
    }

    /// The significant digits, and the zeros that are written between them and the point.
    fn digits_that_count(self) -> i64 {
        if self.has_exponent() { self.significant } else { self.significant.max(self.magnitude()) }
    }

    /// Whether a 32-bit float rounds it. What a double would round counts too, so that a column
    /// of floats can always become one of doubles.
    pub fn is_rounded_by_float(self) -> bool {
        !self.comes_back_from::<f32>() || self.is_rounded_by_double()
    }

    /// Whether it is written with an exponent.
    fn has_exponent(self) -> bool {
        self.text.bytes().any(|byte| byte | 0x20 == b'e')
    }

    /// Whether it is an integer that neither `i64` nor `u64` holds.
    pub fn is_wide_integer(self) -> bool {
        let range = i128::from(i64::MIN)..=u64::MAX.into();
        self.is_integer && self.to_integer().is_none_or(|value| !range.contains(&value))
    }

    /// Whether it is written with no exponent, and with no more digits than Spark's decimals have.
    pub fn is_plain_decimal(self) -> bool {
        let (precision, scale) = self.as_written();
        !self.has_exponent() && precision.max(scale) <= Decimal::SPARK_DIGITS.into()
    }

    /// Whether it is past the largest 16-bit float.
    pub fn overflows_half(self) -> bool {
        self.to_double().abs() > 65504.0
    }

    /// Whether a 16-bit float rounds it. One has 11 bits, from which any three digits come back.
    pub fn is_rounded_by_half(self) -> bool {
        let size = self.to_double().abs();
        let keeps_digits = !self.is_integer && self.significant <= 3 && size >= 2f64.powi(-14);
        let last_bit = size.log2().floor().max(-14.0) - 10.0;
        let is_exact = (size / last_bit.exp2()).fract() == 0.0;
        !(keeps_digits || is_exact) || self.is_rounded_by_float()
    }

    /// The nearest double.
    pub fn to_double(self) -> f64 {
        self.text.parse().unwrap_or(f64::NAN)
    }

    /// Whether the nearest float of type `F`, printed with as many digits, is this same number.
    fn comes_back_from<F: std::str::FromStr + std::fmt::LowerExp>(self) -> bool {
        // No double has this many digits, and Rust prints only so many.
        const MOST: i64 = 1100;
        let places = self.digits_that_count().clamp(1, MOST) as usize - 1;
        self.text.parse::<F>().is_ok_and(|value| self.equals(&format!("{value:.places$e}")))
    }

    fn equals(self, printed: &str) -> bool {
        Numeral::parse(printed.as_bytes()).is_some_and(|other| {
            other.magnitude() == self.magnitude() && other.digits().eq(self.digits())
        })
    }

    fn digits(self) -> impl Iterator<Item = u8> {
        self.text
            .bytes()
            .filter(u8::is_ascii_digit)
            .skip_while(|digit| *digit == b'0')
            .take(self.significant as usize)
    }

    /// Whether it needs more whole digits than `decimal` has, once rounded half up to its scale.
    pub fn overflows_decimal(self, decimal: Decimal) -> bool {
        let kept = usize::from(decimal.precision);
        let rounds_up = || {
            self.digits().take(kept).all(|digit| digit == b'9')
                && self.digits().nth(kept) >= Some(b'5')
        };
        self.magnitude() > decimal.whole_digits().into()
            || self.magnitude() == i64::from(decimal.whole_digits()) && rounds_up()
    }
}

fn parse_exponent(text: &[u8]) -> Option<i64> {
    let digits = text.strip_prefix(b"-").or_else(|| text.strip_prefix(b"+")).unwrap_or(text);
    let value = digits.iter().try_fold(0, |value: i64, byte| {
        byte.is_ascii_digit().then(|| (value * 10 + i64::from(byte - b'0')).min(1 << 40))
    })?;
    (!digits.is_empty()).then_some(if text.starts_with(b"-") { -value } else { value })
}

fn clamp(digits: i64) -> u16 {
    digits.clamp(0, 9999) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exponent_needs_digits() {
        for (text, is_number) in [("e", false), ("1e", false), ("1E-", false), ("1E-2", true)] {
            assert_eq!(Numeral::parse(text.as_bytes()).is_some(), is_number, "{text}");
        }
    }
}
