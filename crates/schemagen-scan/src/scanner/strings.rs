//! Strings and keys.

use std::borrow::Cow;

use fearless_simd::{Simd, prelude::*, u8x32, u8x64};

use super::{Flaw, Scanner, Visitor};

/// At the low half of its byte, each usual escape but `\"`. The others are checked one by one.
const USUAL_ESCAPES: [u8; 16] = *b"\x01\0r\0t\0f\0\0\0\0\0\\\0n/";
/// Jackson refuses a longer key, and Spark runs on it.
const MAX_KEY_BYTES: usize = 50_000;

impl<S: Simd, V: Visitor> Scanner<'_, S, V> {
    /// The length of a string in double quotes, if it is short and has no escape.
    #[inline(always)]
    fn plain_length(&self, open: usize) -> Option<usize> {
        let block = u8x64::load_array_ref(self.simd, self.window(open + 1));
        let quotes = block.simd_eq(b'"').to_bitmask();
        let trouble = (block.simd_eq(b'\\') | block.simd_lt(b' ')).to_bitmask();
        (quotes != 0 && trouble & (quotes ^ (quotes - 1)) == 0)
            .then_some(quotes.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(super) fn string(&mut self, open: usize) -> Option<usize> {
        match self.plain_length(open) {
            Some(length) => Some(open + length + 2),
            None => self.long_string(open),
        }
    }

    #[inline(always)]
    pub(super) fn plain_key_length(&self, at: usize) -> Option<usize> {
        if self.bytes[at] != b'"' {
            return None;
        }
        let block = self.vector(at + 1);
        let stops = (block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_lt(b' ')).to_bitmask();
        let length = (stops as u32).trailing_zeros() as usize;
        if self.bytes[at + 1 + length] == b'"' { Some(length) } else { self.plain_length(at) }
    }

    /// Any string, in either kind of quotes.
    #[inline(never)]
    pub(super) fn long_string(&mut self, open: usize) -> Option<usize> {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let quote = self.bytes[open];
                let table = u8x32::from_fn(self.simd, |lane| USUAL_ESCAPES[lane % 16]);
                let table = table.combine(table);
                let (mut at, mut escapes) = (open + 1, Escapes::default());
                loop {
                    let block = u8x64::load_array_ref(self.simd, self.window(at));
                    let escaped = escapes.next(block.simd_eq(b'\\').to_bitmask());
                    let quotes = block.simd_eq(quote).to_bitmask();
                    let usual =
                        table.swizzle_dyn_within_blocks(block & 0x0f).simd_eq(block).to_bitmask()
                            | quotes;
                    let ends = quotes & !escaped;
                    let inside = ends.wrapping_sub(1) & !ends;
                    let doubtful = (escaped & !usual | block.simd_lt(b' ').to_bitmask()) & inside;
                    if doubtful != 0 {
                        self.vet(at, doubtful, escaped)?;
                    }
                    if ends != 0 {
                        return Some(at + ends.trailing_zeros() as usize + 1);
                    }
                    at += 64;
                }
            },
        )
    }

    /// Looks at each control character and unusual escape of a block.
    #[inline(always)]
    fn vet(&mut self, block: usize, mut doubtful: u64, escaped: u64) -> Option<()> {
        while doubtful != 0 {
            let lane = doubtful.trailing_zeros();
            let at = block + lane as usize;
            doubtful &= doubtful - 1;
            let (is_allowed, flaw) = match self.bytes[at] {
                _ if at >= self.end => (false, Flaw::CutOff),
                _ if escaped >> lane & 1 == 0 => {
                    (self.dialect.control_characters, Flaw::ControlCharacter)
                }
                b'u' if self.window::<4>(at + 1).iter().all(u8::is_ascii_hexdigit) => continue,
                b'b' | b'"' => continue,
                b'u' => (false, Flaw::Escape),
                b'\'' => (self.dialect.single_quotes || self.dialect.any_escape, Flaw::Escape),
                _ => (self.dialect.any_escape, Flaw::Escape),
            };
            if !is_allowed {
                return self.fail(flaw, at);
            }
            self.was_lenient = true;
        }
        Some(())
    }

    /// Reads a key that is long, escaped or not in double quotes into `scratch`.
    #[inline(never)]
    pub(super) fn odd_key(&mut self, at: usize) -> Option<usize> {
        self.scratch.clear();
        let first = self.bytes[at];
        self.was_lenient |= first != b'"';
        if first == b'"' || first == b'\'' && self.dialect.single_quotes {
            let end = self.long_string(at)?;
            if !unescape_into(&self.bytes[at + 1..end - 1], self.scratch) {
                return self.fail(Flaw::Escape, at);
            }
            return if self.scratch.len() > MAX_KEY_BYTES {
                self.fail(Flaw::LongKey, at)
            } else {
                Some(end)
            };
        }
        let is_bare = |byte: &&u8| {
            self.dialect.bare_keys && (byte.is_ascii_alphanumeric() || b"_$@#+-*".contains(byte))
        };
        self.scratch.extend(self.bytes[at..].iter().take_while(is_bare));
        if self.scratch.is_empty() {
            self.fail(Flaw::Key, at)
        } else {
            Some(at + self.scratch.len())
        }
    }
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

/// The value of a string token that the scanner has accepted.
#[inline]
pub(crate) fn unescape(token: &[u8]) -> Cow<'_, [u8]> {
    let inner = token.get(1..token.len().saturating_sub(1)).unwrap_or_default();
    if !inner.contains(&b'\\') {
        return Cow::Borrowed(inner);
    }
    let mut value = Vec::with_capacity(inner.len());
    unescape_into(inner, &mut value);
    Cow::Owned(value)
}

/// Returns false if there was half of a surrogate pair.
fn unescape_into(mut text: &[u8], value: &mut Vec<u8>) -> bool {
    let unit = |text: &[u8]| {
        u16::from_str_radix(str::from_utf8(text.strip_prefix(b"\\u")?.get(..4)?).ok()?, 16).ok()
    };
    let mut is_whole = true;
    while let [first, rest @ ..] = text {
        if let Some(high) = unit(text) {
            let decoded = char::decode_utf16([high].into_iter().chain(unit(&text[6..])))
                .next()
                .and_then(Result::ok);
            is_whole &= decoded.is_some();
            let c = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            value.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
            text = &text[6 * c.len_utf16()..];
        } else if let (b'\\', [escaped, rest @ ..]) = (first, rest) {
            value.push(
                b"bfnrt"
                    .iter()
                    .position(|letter| letter == escaped)
                    .map_or(*escaped, |at| b"\x08\x0c\n\r\t"[at]),
            );
            text = rest;
        } else {
            value.push(*first);
            text = rest;
        }
    }
    is_whole
}
