//! The test of a number with 16 or 17 digits, which is how most doubles are printed.

use std::hint::cold_path;

use fearless_simd::{Simd, prelude::*, u8x16, u16x8, u32x4, u64x2};
use schemagen_core::values::{DOUBLE_DIGITS, surely_fits_double};

/// For 16, 17, 14 and 15 digits: what the first eight are worth, and the second eight; a mask for
/// the last digit; and a number that always passes, to stand for the short ones.
const WEIGHTS: [[u64; 4]; 4] =
    [[100_000_000, 1, 0, 0], [1_000_000_000, 10, 0x0f, 0], [0, 0, 0, 1 << 40], [0, 0, 0, 1 << 40]];

/// Where the digits of a fraction stand among its bytes.
#[derive(Clone, Copy)]
pub(super) struct Fraction {
    /// The first digit or, if that is after the point, the byte before it.
    pub start: u32,
    pub before_point: u32,
    /// The place after the last digit.
    pub end: u32,
    pub digits: u32,
    /// The number is its digits times ten to this power.
    pub power: i32,
}

impl Fraction {
    /// Its count of digits, or over 17 unless a double surely holds it.
    #[inline(always)]
    pub fn digits_to_report<S: Simd>(self, simd: S, bytes: &[u8; 34]) -> u8 {
        // Printed doubles have 14 to 17 digits at random, so all of those take one branch.
        if self.digits < 14 || surely_fits_double(self.value(simd, bytes), self.power) {
            self.digits as u8
        } else {
            cold_path();
            (self.digits as u8).max(DOUBLE_DIGITS + 1)
        }
    }

    /// The digits as an integer, if they are 16 or 17.
    #[inline(always)]
    fn value<S: Simd>(self, simd: S, bytes: &[u8; 34]) -> u64 {
        let start = self.start as usize % 16;
        let sixteen =
            |at: usize| u8x16::load_array_ref(simd, bytes[at..].first_chunk().unwrap_or(&[0; 16]));
        // The digits after the point are taken from one byte further on.
        let is_whole = u8x16::from_fn(simd, |lane| lane as u8).simd_lt(self.before_point as u8);
        let (first_eight, second_eight) =
            eights_of(is_whole.select(sixteen(start), sixteen(start + 1)));
        // A table, since the length is unpredictable and must not be a branch.
        let [upper, lower, last_mask, short] = WEIGHTS[self.digits as usize % 4];
        let last = u64::from(bytes[(self.end as usize - 1) % 32]) & last_mask | short;
        first_eight * upper + second_eight * lower + last
    }
}

/// The two numbers that twice eight digits spell. Neighbours are joined into pairs, fours and eights.
#[inline(always)]
fn eights_of<S: Simd>(text: u8x16<S>) -> (u64, u64) {
    let pairs = ((text & 0x0f).bitcast::<u16x8<S>>() * (10 << 8 | 1)) >> 8;
    let fours = (pairs.bitcast::<u32x4<S>>() * (100 << 16 | 1)) >> 16;
    let fours = fours.bitcast::<u64x2<S>>();
    let eight = |half: u64| half.wrapping_mul(10_000 << 32 | 1) >> 32;
    (eight(fours[0]), eight(fours[1]))
}
