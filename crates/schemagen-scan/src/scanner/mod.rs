//! The grammar of JSON and of Spark's lenient dialects. It builds no values: it tells a
//! [`Visitor`] what it sees.
//!
//! The text is followed by NUL bytes, which no token can hold, so that the hot paths load whole
//! vectors and never ask where the text ends. Methods take a position and return the one after
//! what they read, or `None` once they have set `fault`.

mod fault;
mod keys;
mod numbers;
mod records;
mod strings;
mod visitor;

use fearless_simd::{Simd, prelude::*, u8x32};

pub(crate) use fault::{Fault, Flaw};
pub(crate) use keys::{Key, KeyIndex, NodeId};
pub(crate) use records::{Framing, Malformed, Resume, Rules, Seen, last_record_start, scan_piece};
pub(crate) use strings::{Escapes, unescape};
pub(crate) use visitor::{Object, Scalar, Span, Visitor};

/// The NUL bytes that must follow the text.
pub(crate) const PADDING: usize = 192;

/// What is allowed beyond strict JSON.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    pub comments: bool,
    pub bare_keys: bool,
    pub single_quotes: bool,
    pub leading_zeros: bool,
    pub non_finite: bool,
    pub any_escape: bool,
    pub control_characters: bool,
}

impl Dialect {
    pub const STRICT: Self = Self {
        comments: false,
        bare_keys: false,
        single_quotes: false,
        leading_zeros: false,
        non_finite: false,
        any_escape: false,
        control_characters: false,
    };
}

impl Default for Dialect {
    /// Spark's.
    fn default() -> Self {
        Self { single_quotes: true, non_finite: true, ..Self::STRICT }
    }
}

struct Scanner<'a, S, V> {
    simd: S,
    /// The text up to `end`, a NUL, and at least [`PADDING`] bytes in all.
    bytes: &'a [u8],
    end: usize,
    dialect: Dialect,
    visitor: &'a mut V,
    /// Holds a key while its escapes are undone.
    scratch: &'a mut Vec<u8>,
    fault: Fault,
    /// Whether anything beyond strict JSON was seen.
    was_lenient: bool,
}

impl<'a, S: Simd, V: Visitor> Scanner<'a, S, V> {
    #[inline(always)]
    fn new(
        simd: S,
        bytes: &'a [u8],
        end: usize,
        dialect: Dialect,
        visitor: &'a mut V,
        scratch: &'a mut Vec<u8>,
    ) -> Self {
        Self {
            simd,
            bytes,
            end,
            dialect,
            visitor,
            scratch,
            fault: Fault { flaw: Flaw::CutOff, at: end },
            was_lenient: false,
        }
    }

    /// A scanner of the same text, for another visitor.
    fn with<'b, W: Visitor>(&'b mut self, visitor: &'b mut W) -> Scanner<'b, S, W> {
        Scanner::new(self.simd, self.bytes, self.end, self.dialect, visitor, self.scratch)
    }

    #[inline(always)]
    fn window<const N: usize>(&self, at: usize) -> &'a [u8; N] {
        self.bytes[at..at + N].first_chunk().unwrap_or(const { &[0; N] })
    }

    #[inline(always)]
    fn vector(&self, at: usize) -> u8x32<S> {
        u8x32::load_array_ref(self.simd, self.window(at))
    }

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span<'a> {
        Span { bytes: self.bytes, start, end }
    }

    #[cold]
    fn fail<T>(&mut self, flaw: Flaw, at: usize) -> Option<T> {
        self.fault =
            Fault { flaw: if at >= self.end { Flaw::CutOff } else { flaw }, at: at.min(self.end) };
        None
    }

    #[inline(never)]
    fn any_value(&mut self, at: usize, node: NodeId, room: u32) -> Option<usize> {
        self.simd.vectorize(
            #[inline(always)]
            move || self.value(at, node, room),
        )
    }

    /// `room` is how many more levels may open.
    #[inline(always)]
    fn value(&mut self, mut at: usize, node: NodeId, room: u32) -> Option<usize> {
        loop {
            let first = self.bytes[at];
            if first == b'"' {
                let end = self.string(at)?;
                self.visitor.scalar(node, Scalar::String, self.span(at, end));
                return Some(end);
            } else if numbers::opens_number(first) {
                return self.number(at, node);
            } else if first == b'{' {
                return self.object(at, node, room);
            } else if first == b'[' {
                return self.array(at, node, room);
            }
            let word = u64::from_le_bytes(*self.window(at));
            // Whether a flag is true is unpredictable, so it must not be a branch.
            let is_false = word << 24 == u64::from_le_bytes(*b"\0\0\0false");
            if is_false | (word as u32 == u32::from_le_bytes(*b"true")) {
                let end = at + 4 + usize::from(is_false);
                self.visitor.scalar(node, Scalar::Boolean, self.span(at, end));
                return Some(end);
            } else if word as u32 == u32::from_le_bytes(*b"null") {
                self.visitor.scalar(node, Scalar::Null, self.span(at, at + 4));
                return Some(at + 4);
            }
            match self.skip_space(at) {
                next if next > at => at = next,
                _ => return self.lenient_value(at, node),
            }
        }
    }

    #[cold]
    fn lenient_value(&mut self, at: usize, node: NodeId) -> Option<usize> {
        if self.bytes[at] != b'\'' || !self.dialect.single_quotes {
            return self.non_finite(at, node, Flaw::Value);
        }
        self.was_lenient = true;
        let end = self.long_string(at)?;
        self.visitor.scalar(node, Scalar::String, self.span(at, end));
        Some(end)
    }

    #[inline(never)]
    fn object(&mut self, open: usize, node: NodeId, room: u32) -> Option<usize> {
        self.simd.vectorize(
            #[inline(always)]
            move || self.object_inline(open, node, room),
        )
    }

    #[inline(always)]
    fn object_inline(&mut self, open: usize, node: NodeId, room: u32) -> Option<usize> {
        let Some(room) = room.checked_sub(1) else { return self.fail(Flaw::TooDeep, open) };
        let mut object = self.visitor.begin_object(node, self.span(open, open + 1));
        let (mut at, mut previous) = (open, object.opening);
        loop {
            // Keys mostly come in the order they came before, so one comparison usually covers
            // the comma, the key, the colon and the spaces between.
            let upcoming = self.vector(at);
            let (member, value_at) = match self.visitor.keys().and_then(
                #[inline(always)]
                |keys| keys.predict(previous, upcoming),
            ) {
                Some((member, length)) => (member, at + length),
                None => {
                    let is_first = at == open;
                    let mut key_at = self.skip_space(at + usize::from(is_first));
                    if self.bytes[key_at] == b'}' {
                        self.visitor.end_object(&object, self.span(open, key_at + 1));
                        return Some(key_at + 1);
                    } else if !is_first {
                        if self.bytes[key_at] != b',' {
                            return self.fail(Flaw::ObjectGoesOn, key_at);
                        }
                        key_at = self.skip_space(key_at + 1);
                    }
                    let (member, value_at) = self.member(key_at, &object)?;
                    let seen = self.window(at);
                    if let Some(keys) = self.visitor.keys() {
                        keys.learn(previous, seen, value_at - at, member);
                    }
                    (member, value_at)
                }
            };
            self.visitor.enter(&mut object, member, self.span(value_at, value_at));
            at = self.value(value_at, member, room)?;
            previous = member;
        }
    }

    /// Reads a key and its colon.
    #[inline(always)]
    fn member(&mut self, at: usize, object: &Object) -> Option<(NodeId, usize)> {
        let (member, end) = match self.plain_key_length(at) {
            Some(length) => {
                let key = Key::padded(&self.bytes[at + 1..at + 1 + length], self.window(at + 1));
                (self.visitor.member(object, key, at), at + length + 2)
            }
            None => {
                let end = self.odd_key(at)?;
                (self.visitor.member(object, Key::new(self.scratch), at), end)
            }
        };
        let colon = self.skip_space(end);
        if self.bytes[colon] != b':' {
            return self.fail(Flaw::Colon, colon);
        }
        Some((member, self.skip_space(colon + 1)))
    }

    #[inline(never)]
    fn array(&mut self, open: usize, node: NodeId, room: u32) -> Option<usize> {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let Some(room) = room.checked_sub(1) else { return self.fail(Flaw::TooDeep, open) };
                let element = self.visitor.begin_array(node, self.span(open, open + 1));
                let mut at = self.skip_space(open + 1);
                if self.bytes[at] == b']' {
                    return Some(at + 1);
                }
                loop {
                    at = self.value(at, element, room)?;
                    if self.bytes[at] != b',' {
                        at = self.skip_space(at);
                        match self.bytes[at] {
                            b']' => return Some(at + 1),
                            b',' => {}
                            _ => return self.fail(Flaw::ArrayGoesOn, at),
                        }
                    }
                    at += 1;
                    if self.bytes[at] == b' ' {
                        at += 1;
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn skip_space(&mut self, mut at: usize) -> usize {
        loop {
            match self.bytes[at] {
                byte if byte > b' ' && byte != b'/' => return at,
                b' ' | b'\t' | b'\r' => at += 1,
                b'\n' => {
                    at += 1
                        + (!self.vector(at + 1).simd_eq(b' ').to_bitmask()).trailing_zeros()
                            as usize
                }
                b'/' => match self.comment_end(at) {
                    Some(end) => at = end,
                    None => return at,
                },
                _ => return at,
            }
            if at >= self.end {
                return self.end;
            }
        }
    }

    #[cold]
    fn comment_end(&mut self, at: usize) -> Option<usize> {
        let text = self.bytes.get(at + 2..self.end).filter(|_| self.dialect.comments)?;
        let length = match self.bytes[at + 1] {
            b'/' => memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()),
            b'*' => memchr::memmem::find(text, b"*/")? + 2,
            _ => return None,
        };
        self.was_lenient = true;
        Some(at + 2 + length)
    }
}
