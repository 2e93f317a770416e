//! The rarer forms of strings and keys, and their values.

use std::borrow::Cow;

use fearless_simd::Simd;
use schemagen_core::Oddity;
use schemagen_core::values::MAX_STRING_LENGTH;

use super::{Flaw, Scanner, Visitor};

/// Jackson refuses a longer key, and Spark runs on it.
const MAX_KEY_BYTES: usize = 50_000;

impl<S: Simd, V: Visitor> Scanner<'_, S, V> {
    pub(super) fn opens_string(&mut self, at: usize) -> bool {
        let is_single = self.text.bytes[at] == b'\'' && self.leniency.single_quotes;
        self.was_lenient |= is_single;
        is_single || self.text.bytes[at] == b'"'
    }

    /// Any string, in either kind of quotes.
    pub(super) fn odd_string(&mut self, open: usize) -> Option<usize> {
        let (text, quote, mut at) = (self.text, self.text.bytes[open], open + 1);
        loop {
            if quote == b'"' {
                at = text.next_string_stop(at, usize::MAX)?;
                // An escape is marked on the byte after its backslash.
                at -= text.bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2;
            }
            let (is_allowed, flaw, last) = match text.window::<6>(at) {
                [first, ..] if *first == quote => return Some(at + 1),
                [b'\\', b'u', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => {
                    at += 6;
                    continue;
                }
                [b'\\', b'u', ..] => (false, Flaw::Escape, at + 1),
                [b'\\', escaped, ..] if *escaped == quote || b"\"\\/bfnrt".contains(escaped) => {
                    at += 2;
                    continue;
                }
                [b'\\', b'\'', ..] => {
                    (self.leniency.single_quotes || self.leniency.any_escape, Flaw::Escape, at + 1)
                }
                [b'\\', ..] => (self.leniency.any_escape, Flaw::Escape, at + 1),
                [b' '..=u8::MAX, ..] => {
                    at += 1;
                    continue;
                }
                _ => (self.leniency.control_characters, Flaw::ControlCharacter, at),
            };
            if !is_allowed || last >= self.end {
                return self.fail(flaw, last);
            }
            (self.was_lenient, at) = (true, last + 1);
        }
    }

    /// Reads a key into `key`, and returns its end.
    pub(super) fn any_key(&mut self, at: usize) -> Option<usize> {
        self.key.clear();
        if self.opens_string(at) {
            let end = self.odd_string(at)?;
            if !unescape_into(&self.text.bytes[at + 1..end - 1], self.key) {
                return self.fail(Flaw::HalfSurrogate, end - 1);
            }
            return if self.key.len() > MAX_KEY_BYTES {
                self.fail(Flaw::LongKey, end - 1)
            } else {
                Some(end)
            };
        }
        self.was_lenient = true;
        let is_bare = |byte: &&u8| {
            self.leniency.bare_keys && (byte.is_ascii_alphanumeric() || b"_$@#+-*".contains(byte))
        };
        self.key.extend(self.text.bytes[at..].iter().take_while(is_bare));
        if self.key.is_empty() { self.fail(Flaw::Key, at) } else { Some(at + self.key.len()) }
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

/// Why not every reader takes a string token, if that is so.
pub(crate) fn string_oddity(token: &[u8]) -> Option<Oddity> {
    if token.len() <= MAX_STRING_LENGTH && !token.contains(&b'\\') {
        return None;
    }
    let mut value = Vec::with_capacity(token.len());
    let is_whole = unescape_into(token.get(1..token.len() - 1)?, &mut value);
    let is_long = value.len() > MAX_STRING_LENGTH
        && String::from_utf8_lossy(&value).encode_utf16().count() > MAX_STRING_LENGTH;
    if is_long { Some(Oddity::LongString) } else { (!is_whole).then_some(Oddity::HalfSurrogate) }
}

/// Returns false if there was half of a surrogate pair.
fn unescape_into(mut text: &[u8], value: &mut Vec<u8>) -> bool {
    let unit = |text: &[u8]| {
        u16::from_str_radix(str::from_utf8(text.strip_prefix(b"\\u")?.get(..4)?).ok()?, 16).ok()
    };
    let mut is_whole = true;
    let plain = text.iter().position(|byte| *byte == b'\\').unwrap_or(text.len());
    value.extend_from_slice(text.split_off(..plain).unwrap_or_default());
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
