//! A set of numbers, known by what it takes to hold them.

use crate::{DataType, Decimal};

const INTEGERS: [DataType; 8] = [
    DataType::Int8,
    DataType::UInt8,
    DataType::Int16,
    DataType::UInt16,
    DataType::Int32,
    DataType::UInt32,
    DataType::Int64,
    DataType::UInt64,
];
const FLOATS: [DataType; 3] = [DataType::Float16, DataType::Float32, DataType::Float64];
/// The digits of the largest 64-bit integer.
const INTEGER_DIGITS: u16 = 20;

/// The numbers of a type, or those that were seen in data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub struct Numbers {
    /// The least and the greatest, if all are integers.
    pub range: Option<(i128, i128)>,
    /// The narrowest decimal that holds them, if one does.
    pub digits: Option<Decimal>,
    /// The width of the narrowest float that holds them, if one does.
    pub float_bits: Option<u8>,
    /// They are meant as decimals, so a decimal is the first choice.
    pub prefers_decimal: bool,
}

impl Numbers {
    /// The numbers of a numeric type.
    pub fn of(data_type: &DataType) -> Option<Self> {
        let (range, float_bits) = match data_type {
            DataType::Decimal(Decimal { precision, scale: 0 }) => {
                let bound = 10_i128.checked_pow((*precision).into());
                (bound.map(|bound| (1 - bound, bound - 1)), None)
            }
            DataType::Decimal(_) => (None, None),
            _ if FLOATS.contains(data_type) => (None, width_of_float(data_type)),
            _ => (Some(data_type.integer_range()?), None),
        };
        Some(Self {
            range,
            digits: data_type.as_decimal(),
            float_bits: float_bits.or_else(|| float_bits_for(range?)),
            prefers_decimal: matches!(data_type, DataType::Decimal(_)),
        })
    }

    /// The numbers of either set.
    pub fn union(self, other: Self) -> Self {
        Self {
            range: self.range.zip(other.range).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))),
            digits: self.digits.zip(other.digits).map(|(a, b)| a.join(b)),
            float_bits: self.float_bits.zip(other.float_bits).map(|(a, b)| a.max(b)),
            prefers_decimal: self.prefers_decimal || other.prefers_decimal,
        }
    }

    /// Whether a numeric type holds them all.
    pub fn fit_in(self, data_type: &DataType) -> bool {
        if let DataType::Decimal(decimal) = data_type {
            self.digits.is_some_and(|digits| decimal.holds(digits))
        } else if let Some(bits) = width_of_float(data_type) {
            self.float_bits.is_some_and(|needed| needed <= bits)
        } else if let (Some((min, max)), Some((low, high))) =
            (data_type.integer_range(), self.range)
        {
            min <= low && high <= max
        } else {
            false
        }
    }

    /// The types that hold them, the best first. The narrowest decimal is followed by some with
    /// digits to spare, which an engine may need to read old integers.
    pub fn types(self) -> Vec<DataType> {
        let mut decimals = Vec::new();
        if let Some(digits) = self.digits {
            let least = digits.whole_digits();
            for whole in least..=least.max(INTEGER_DIGITS) {
                let precision = whole.saturating_add(digits.scale);
                if (1..=Decimal::MAX_DIGITS).contains(&precision) {
                    decimals.push(DataType::decimal(precision, digits.scale));
                }
            }
        }
        let mut types = if self.prefers_decimal {
            [&decimals[..], &FLOATS].concat()
        } else {
            [&INTEGERS[..], &FLOATS, &decimals].concat()
        };
        types.retain(|data_type| self.fit_in(data_type));
        types
    }
}

fn width_of_float(data_type: &DataType) -> Option<u8> {
    match data_type {
        DataType::Float16 => Some(16),
        DataType::Float32 => Some(32),
        DataType::Float64 => Some(64),
        _ => None,
    }
}

/// The width of the narrowest common float that has every integer of a range.
fn float_bits_for((min, max): (i128, i128)) -> Option<u8> {
    match min.unsigned_abs().max(max.unsigned_abs()) {
        largest if largest <= 1 << f32::MANTISSA_DIGITS => Some(32),
        largest if largest <= 1 << f64::MANTISSA_DIGITS => Some(64),
        _ => None,
    }
}
