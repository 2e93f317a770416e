//! One pass over a piece, 64 bytes at a time, that marks where strings and runs of digits can end.
//!
//! The grammar then finds the end of a token with one shift, where a vector comparison would make
//! each token wait some twenty cycles for the one before. The marks hold in every dialect and after
//! any fault, since none depends on what is inside a string and what is not.

use fearless_simd::{Level, Simd, dispatch, mask8x64, prelude::*, u8x32, u8x64};

use super::PADDING;

/// At the low half of its byte, each usual escape but `\"` and `\u`.
const USUAL_ESCAPES: [u8; 16] = *b"\x01\0r\0t\0f\0\0\0\0\0\\\0n/";

/// A bit for each byte of a text.
#[derive(Default)]
pub(crate) struct Survey {
    /// Unescaped double quotes, control characters, and the letters of unusual escapes, such as
    /// half of a surrogate pair.
    string_stops: Vec<[u8; 8]>,
    non_digits: Vec<[u8; 8]>,
    pub line_feeds: u64,
    pub has_return: bool,
    pub is_ascii: bool,
}

impl Survey {
    /// `bytes` is the text and its padding.
    pub fn take(&mut self, bytes: &[u8], length: usize) {
        dispatch!(Level::new(), simd => self.mark(simd, &bytes[..length + PADDING]));
    }

    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, bytes: &[u8]) {
        let blocks = bytes.as_chunks().0;
        self.string_stops.resize(blocks.len(), [0; 8]);
        self.non_digits.resize(blocks.len(), [0; 8]);
        let table = u8x32::from_fn(simd, |lane| USUAL_ESCAPES[lane % 16]);
        let table = table.combine(table);
        let (mut escapes, mut line_feeds, mut all) = (Escapes::default(), 0, u8x64::splat(simd, 0));
        let (mut returns, mut second_half) = (mask8x64::splat(simd, false), 0);
        let marks = self.string_stops.iter_mut().zip(&mut self.non_digits);
        for (index, (block, (string_stops, non_digits))) in blocks.iter().zip(marks).enumerate() {
            let block = u8x64::load_array_ref(simd, block);
            let escaped = escapes.next(block.simd_eq(b'\\').to_bitmask());
            let quotes = block.simd_eq(b'"');
            let usual = table.swizzle_dyn_within_blocks(block & 0x0f).simd_eq(block) | quotes;
            let plain = (quotes | block.simd_lt(b' ')).to_bitmask();
            let mut unusual = escaped & !usual.to_bitmask();
            if unusual != 0
                && let Some(ahead) = bytes[index * 64 + 4..].first_chunk()
            {
                std::hint::cold_path();
                let valid = unusual & unicode_escapes(block, u8x64::load_array_ref(simd, ahead));
                unusual &= !valid;
                // A surrogate's first digit is a `d`, which may be in the next block.
                let before_d = (block | 0x20).simd_eq(b'd').to_bitmask() >> 1 | 1 << 63;
                if valid & before_d != 0 {
                    unusual |=
                        lone_surrogates(bytes, index * 64, valid & before_d, &mut second_half);
                }
            }
            *string_stops = (plain & !escaped | unusual).to_le_bytes();
            *non_digits = (block - b'0').simd_gt(9).to_bitmask().to_le_bytes();
            line_feeds += u64::from(block.simd_eq(b'\n').to_bitmask().count_ones());
            returns |= block.simd_eq(b'\r');
            all |= block;
        }
        self.has_return = returns.any_true();
        (self.line_feeds, self.is_ascii) = (line_feeds, all.simd_lt(0x80).all_true());
    }

    /// Makes every token stop at a byte that has been replaced with NUL.
    pub fn stop_at(&mut self, at: usize) {
        self.string_stops[at / 64][at / 8 % 8] |= 1 << (at % 8);
        self.non_digits[at / 64][at / 8 % 8] |= 1 << (at % 8);
    }

    pub(super) fn text<'a>(&'a self, bytes: &'a [u8]) -> Surveyed<'a> {
        let (string_stops, non_digits) =
            (self.string_stops.as_flattened(), self.non_digits.as_flattened());
        Surveyed { bytes, string_stops, non_digits }
    }
}

/// Each `u` with four hexadecimal digits after it. `ahead` starts four bytes after `block`.
#[inline(always)]
fn unicode_escapes<S: Simd>(block: u8x64<S>, ahead: u8x64<S>) -> u64 {
    let digits = u128::from(hex_digits(block)) | u128::from(hex_digits(ahead)) << 4;
    block.simd_eq(b'u').to_bitmask()
        & (digits >> 1 & digits >> 2 & digits >> 3 & digits >> 4) as u64
}

/// Those of the `escapes` in the block at `start` that are half of a pair with no other half.
/// `second_half` is the place of the last escape that was known to end a pair.
#[inline(always)]
fn lone_surrogates(bytes: &[u8], start: usize, mut escapes: u64, second_half: &mut usize) -> u64 {
    let mut lone = 0;
    while escapes != 0 {
        let (bit, at) =
            (escapes & escapes.wrapping_neg(), start + escapes.trailing_zeros() as usize);
        escapes ^= bit;
        match bytes[at + 1..] {
            [
                b'd' | b'D',
                b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
                _,
                _,
                b'\\',
                b'u',
                b'd' | b'D',
                b'c'..=b'f' | b'C'..=b'F',
                ..,
            ] => *second_half = at + 6,
            [b'd' | b'D', b'8'..=u8::MAX, ..] if at != *second_half => lone |= bit,
            _ => {}
        }
    }
    lone
}

#[inline(always)]
fn hex_digits<S: Simd>(block: u8x64<S>) -> u64 {
    ((block - b'0').simd_lt(10) | ((block | 0x20) - b'a').simd_lt(6)).to_bitmask()
}

/// Padded bytes and their marks.
#[derive(Clone, Copy)]
pub(super) struct Surveyed<'a> {
    pub bytes: &'a [u8],
    string_stops: &'a [u8],
    non_digits: &'a [u8],
}

impl<'a> Surveyed<'a> {
    /// How many of the marks from any place on can be had in one step.
    const REACH: usize = 56;

    /// Tells the compiler that there is padding, so that each later bounds check is one comparison.
    #[inline(always)]
    pub fn checked(self) -> Self {
        assert!(self.bytes.len() >= 64 && self.string_stops.len() >= 8);
        Self { non_digits: &self.non_digits[..self.string_stops.len()], ..self }
    }

    #[inline(always)]
    pub fn window<const N: usize>(self, at: usize) -> &'a [u8; N] {
        window::<64>(self.bytes, at).first_chunk().unwrap_or(const { &[0; N] })
    }

    #[inline(always)]
    pub fn byte(self, at: usize) -> u8 {
        self.window::<1>(at)[0]
    }

    #[inline(always)]
    pub fn string_stops(self, at: usize) -> u64 {
        u64::from_le_bytes(*window(self.string_stops, at / 8)) >> (at % 8)
    }

    /// `None` if there is none in about `reach` bytes.
    #[inline(always)]
    pub fn next_string_stop(self, from: usize, reach: usize) -> Option<usize> {
        let (mut at, mut stops) = (from, self.string_stops(from));
        if stops == 0 {
            std::hint::cold_path();
            while stops == 0 {
                at += Self::REACH;
                stops = self.string_stops(at);
            }
            if at - from > reach {
                return None;
            }
        }
        Some(at + stops.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn skip_blanks<S: Simd>(self, simd: S, mut at: usize) -> usize {
        loop {
            match self.window(at) {
                [b'!'..=u8::MAX] => return at,
                b" " | b"\t" | b"\r" => at += 1,
                b"\n" => {
                    let indent = u8x32::load_array_ref(simd, self.window(at + 1)).simd_eq(b' ');
                    at += 1 + indent.to_bitmask().trailing_ones() as usize;
                }
                _ => return at,
            }
        }
    }

    #[inline(always)]
    pub fn non_digits(self, at: usize) -> u64 {
        u64::from_le_bytes(*window(self.non_digits, at / 8)) >> (at % 8)
    }
}

#[inline(always)]
fn window<const N: usize>(bytes: &[u8], at: usize) -> &[u8; N] {
    assert!(bytes.len() >= N && at <= bytes.len() - N, "no token runs into the padding");
    bytes[at..].first_chunk().unwrap_or(const { &[0; N] })
}

/// Finds the bytes that a backslash escapes, 64 at a time.
#[derive(Default)]
pub(crate) struct Escapes {
    /// 1 if the next block opens with an escaped byte.
    carry: u64,
}

impl Escapes {
    #[inline(always)]
    pub fn next(&mut self, backslashes: u64) -> u64 {
        const EVEN: u64 = 0x5555_5555_5555_5555;
        let backslashes = backslashes & !self.carry;
        let after = backslashes << 1 | self.carry;
        // Adding its first bit to a run that starts on an odd bit clears the run. What is left
        // tells, for every run, whether the even bits or the odd bits are the escaped ones.
        let (even_runs, overflowed) = backslashes.overflowing_add(backslashes & !EVEN & !after);
        self.carry = u64::from(overflowed);
        (EVEN ^ (even_runs << 1)) & after
    }
}
