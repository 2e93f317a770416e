//! The grammar of JSON and of Spark's lenient dialects. It builds no values.
//!
//! A `survey` marks where tokens can end. A `walk` then passes all that its `paths` find familiar,
//! and at its `stops` a [`Visitor`] hears of the rest. A `piece` of input is cut into frames,
//! and `records` starts a walk for each record of a frame.
//!
//! The text is followed by NUL bytes, which no token can hold, so that the hot paths never ask
//! where it ends. A [`Scanner`]'s methods return `None` once they have set `fault`.

mod fault;
mod keys;
mod long_fractions;
mod numbers;
mod paths;
mod piece;
mod probes;
mod records;
mod recovery;
mod rules;
mod stops;
mod strings;
mod survey;
mod tokens;
mod utf8;
mod visitor;
mod walk;

use fearless_simd::Simd;

pub(crate) use fault::{Fault, Flaw};
pub(crate) use keys::Key;
pub(crate) use paths::{Familiar, NodeId, Paths};
pub(crate) use piece::{Malformed, PieceReport, Resume, Workspace, last_record_start, scan_piece};
pub(crate) use rules::{Framing, Leniency, Rules};
pub(crate) use strings::{string_oddity, unescape};
pub(crate) use survey::Escapes;
pub(crate) use visitor::{Kind, Scalar, Span, Visitor};

use self::keys::KeyIndex;
use self::survey::{Survey, Surveyed};

/// The NUL bytes that must follow the text.
pub(crate) const PADDING: usize = 192;

struct Scanner<'a, S, V> {
    simd: S,
    /// The text up to `end`, a NUL, and at least [`PADDING`] bytes in all.
    text: Surveyed<'a>,
    end: usize,
    leniency: Leniency,
    visitor: &'a mut V,
    /// How deep the walk was when it last stopped.
    depth: usize,
    /// Holds a key while its escapes are undone.
    key: &'a mut Vec<u8>,
    fault: Fault,
    /// Whether anything beyond strict JSON was seen.
    was_lenient: bool,
}

impl<S: Simd, V: Visitor> Scanner<'_, S, V> {
    /// A scanner of the same text, for another visitor.
    fn with<'b, W: Visitor>(&'b mut self, visitor: &'b mut W) -> Scanner<'b, S, W> {
        let Self { simd, text, end, leniency, fault, .. } = *self;
        Scanner {
            simd,
            text,
            end,
            leniency,
            visitor,
            depth: 0,
            key: self.key,
            fault,
            was_lenient: false,
        }
    }

    #[cold]
    fn fail<T>(&mut self, flaw: Flaw, at: usize) -> Option<T> {
        let is_between_tokens = flaw != Flaw::Number;
        let (flaw, at) = match self.text.bytes.get(at..self.end).unwrap_or_default() {
            [] => (Flaw::CutOff, self.end),
            [b'/', b'/' | b'*', ..] if is_between_tokens && !self.leniency.comments => {
                (Flaw::Comment, at)
            }
            _ if is_between_tokens && self.is_unclosed_comment(at) => (Flaw::CutOff, self.end),
            _ => (flaw, at),
        };
        self.fault = Fault { flaw, at };
        None
    }

    /// For a place that spaces and comments were passed up to: one that closes has been passed.
    fn is_unclosed_comment(&self, at: usize) -> bool {
        self.leniency.comments
            && self.text.bytes.get(at..self.end).is_some_and(|rest| rest.starts_with(b"/*"))
    }

    /// Passes spaces and comments.
    #[inline(always)]
    fn skip_space(&mut self, mut at: usize) -> usize {
        loop {
            at = self.text.skip_blanks(self.simd, at);
            match self.text.window(at) {
                b"/" if let Some(end) = self.comment_end(at) => at = end,
                _ => return at,
            }
        }
    }

    #[cold]
    fn comment_end(&mut self, at: usize) -> Option<usize> {
        let text = self.text.bytes.get(at + 2..self.end).filter(|_| self.leniency.comments)?;
        let length = match self.text.bytes[at + 1] {
            b'/' => memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()),
            b'*' => memchr::memmem::find(text, b"*/")? + 2,
            _ => return None,
        };
        self.was_lenient = true;
        Some(at + 2 + length)
    }
}
