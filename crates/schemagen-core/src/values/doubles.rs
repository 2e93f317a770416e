//! Whether a double holds a number of 16 digits or more, in two or three multiplications.
//!
//! It does if the nearest double, printed with as many digits, gives those digits back: that is, if
//! it is less than half a unit of the last digit away. Powers of two only move a double's exponent,
//! so `digits × 10^power` lies among the doubles just as `digits × 5^power` does. The first 53 bits
//! of that product are a double, and the bits after them say how far off the number is.

const MAX_POWER: i32 = 140;
/// The first 128 bits of each power of five, from `-MAX_POWER` up.
const POWERS_OF_FIVE: [u128; 2 * MAX_POWER as usize + 1] = {
    let middle = MAX_POWER as usize;
    let mut table = [1u128 << 127; 2 * MAX_POWER as usize + 1];
    let mut step = 1;
    while step <= middle {
        let (smaller, larger) = (table[middle + 1 - step] / 5, table[middle + step - 1] / 8 * 5);
        table[middle - step] = smaller << smaller.leading_zeros();
        table[middle + step] = larger << larger.leading_zeros();
        step += 1;
    }
    table
};

/// True only if a double holds `digits × 10^power`. A rare tie gives false, as does a power far
/// from zero, so false is no proof.
#[inline(always)]
pub fn surely_fits_double(digits: u64, power: i32) -> bool {
    let Some(&five) = POWERS_OF_FIVE.get(power.wrapping_add(MAX_POWER) as usize) else {
        return false;
    };
    let (shift, high, low) = (digits.leading_zeros(), (five >> 64) as u64, five as u64);
    let shifted = digits.wrapping_shl(shift);
    let product = u128::from(shifted) * u128::from(high);
    let extra = (product >> 127) as u32;
    // The product has 127 or 128 bits, of which those from 42 on are enough. Both measures are in
    // 2^-32 of the step between doubles.
    let rest = ((shifted >> 32) * (low >> 32)) >> 42;
    let distance = (((product >> 42) as u64).wrapping_add(rest) >> extra) as i32;
    let half_unit = (high >> 43).wrapping_shl(shift) >> extra;
    // A little is added, for all that was cut off on the way.
    u64::from(distance.unsigned_abs()) + 3 < half_unit
}

/// The same for more digits, whose unit is too small for 32 bits of the step to measure.
pub(super) fn long_surely_fits_double(digits: u128, power: i32) -> bool {
    let Some(&five) = POWERS_OF_FIVE.get(power.wrapping_add(MAX_POWER) as usize) else {
        return false;
    };
    let shift = digits.leading_zeros();
    let halves = |number: u128| (number >> 64, u128::from(number as u64));
    let ((digits_high, digits_low), (high, low)) =
        (halves(digits.wrapping_shl(shift)), halves(five));
    let product = digits_high * high + ((digits_high * low) >> 64) + ((digits_low * high) >> 64);
    // Both measures are in 2^-64 of the step. The table is right to all but ten of those bits.
    let extra = (product >> 127) as u32;
    let distance = (product >> (10 + extra)) as i64;
    let half_unit = five >> (139 + extra - shift).min(127);
    u128::from(distance.unsigned_abs()) + (1 << 10) < half_unit
}
