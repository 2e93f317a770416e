//! A piece of input, and its frames: the lines, or whatever else bounds its records.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use memchr::memmem;
use schemagen_core::Path;

use super::probes::Validator;
use super::records::Records;
use super::utf8::{self, first_invalid};
use super::walk::{LEVELS, Level as Nesting};
use super::{Fault, Flaw, Framing, PADDING, Rules, Scanner, Survey, Visitor};
use crate::input::Piece;

/// What came just before a piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resume {
    NewLine,
    /// A top-level value, on the same line.
    AfterValue,
    /// A comma in a top-level array.
    InArray,
}

#[derive(Debug, Clone)]
pub(crate) struct Malformed {
    pub fault: Fault,
    pub start: usize,
    pub path: Path,
}

/// What a piece held, besides what its visitor saw.
#[derive(Debug, Default)]
pub(crate) struct PieceReport {
    pub records: u64,
    pub top_level_values: u64,
    pub has_null: bool,
    pub malformed_count: u64,
    pub malformed: Vec<Malformed>,
    /// A fault that ends the scan.
    pub fatal: Option<Malformed>,
    pub has_array: bool,
    pub shares_line: bool,
    pub was_lenient: bool,
    /// Where the last byte order mark between values is.
    pub last_mark: Option<usize>,
    pub line_feeds: u64,
    /// Line feeds that are in no value.
    pub breaks_between: u64,
    /// Carriage returns with no line feed after them, and those of them that are in no value.
    pub bare_returns: u64,
    pub returns_between: u64,
    /// The last place where the piece could have been cut.
    pub(super) last_start: Option<(usize, Resume)>,
}

/// Scans the piece at the start of `buffer`, which is padded.
pub(crate) fn scan_piece<V: Visitor>(
    buffer: &mut [u8],
    piece: &Piece,
    rules: &Rules,
    visitor: &mut V,
    workspace: &mut Workspace,
) -> PieceReport {
    let Piece { length, resume, goes_on, .. } = *piece;
    let mut invalid = workspace.prepare(buffer, length);
    let (mut start, mut seen) =
        (0, PieceReport { line_feeds: workspace.survey.line_feeds, ..PieceReport::default() });
    if workspace.survey.has_return {
        seen.bare_returns = bare_returns(buffer, 0..length);
    }
    visitor.paths().map_keys.clear();
    let separator = if let Framing::Separator(separator) = &rules.framing {
        Some(memmem::Finder::new(separator))
    } else {
        None
    };

    while start <= length && seen.fatal.is_none() {
        let rest = &buffer[start..length];
        let (found, width) = match &separator {
            Some(separator) => (separator.find(rest), separator.needle().len()),
            None if rules.framing == Framing::Lines => (memchr::memchr2(b'\n', b'\r', rest), 1),
            None => (None, 1),
        };
        let end = start + found.unwrap_or(rest.len());
        let covered = std::mem::replace(&mut buffer[end], 0);
        workspace.survey.stop_at(end);
        if invalid < start {
            invalid = first_invalid(&buffer[..length], start);
        }
        let frame = Frame { bytes: buffer, start, end, resume, rules, goes_on, is_partial: false };
        let values_before = seen.top_level_values;
        frame.scan(invalid, visitor, workspace, &mut seen);
        seen.shares_line |= separator.is_some() && seen.top_level_values > values_before + 1;
        buffer[end] = covered;
        start = end + width;
    }
    seen
}

/// The carriage returns in a range of padded bytes that have no line feed after them.
pub(super) fn bare_returns(bytes: &[u8], range: Range<usize>) -> u64 {
    let returns = memchr::memchr_iter(b'\r', &bytes[range.clone()]);
    returns.filter(|at| bytes.get(range.start + at + 1) != Some(&b'\n')).count() as u64
}

/// Where the last record that surely starts in `buffer[..length]` does, though the text goes on.
/// `Err` if the text is malformed for good, so that there is no need to read more.
pub(crate) fn last_record_start(
    buffer: &[u8],
    length: usize,
    resume: Resume,
    rules: &Rules,
    workspace: &mut Workspace,
) -> Result<Option<(usize, Resume)>, ()> {
    let mut seen = PieceReport::default();
    let frame = Frame {
        bytes: buffer,
        start: 0,
        end: length,
        resume,
        rules,
        goes_on: true,
        is_partial: true,
    };
    frame.scan(workspace.prepare(buffer, length), &mut Validator::default(), workspace, &mut seen);
    if seen.fatal.is_some() { Err(()) } else { Ok(seen.last_start.filter(|(at, _)| *at > 0)) }
}

/// What a thread keeps from one piece to the next, so that it allocates nothing.
pub(crate) struct Workspace {
    survey: Survey,
    levels: [Nesting; LEVELS],
    key: Vec<u8>,
    scratch: Vec<u8>,
    validator: Validator,
}

impl Workspace {
    pub fn new() -> Self {
        let (survey, key, scratch, validator) = Default::default();
        Self { survey, levels: [Nesting::default(); LEVELS], key, scratch, validator }
    }
    /// Surveys a padded text, and returns where its first invalid UTF-8 is.
    fn prepare(&mut self, buffer: &[u8], length: usize) -> usize {
        self.survey.take(buffer, length);
        let is_valid =
            self.survey.is_ascii || utf8::is_valid(&buffer[..length + PADDING], &mut self.scratch);
        if is_valid { usize::MAX } else { first_invalid(&buffer[..length], 0) }
    }
}

/// Text that no record may run out of. A NUL stands at its end.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
    pub end: usize,
    pub resume: Resume,
    pub rules: &'a Rules,
    /// The frame may end inside a top-level array.
    pub goes_on: bool,
    /// The frame may end anywhere, even inside a token.
    pub is_partial: bool,
}

impl Frame<'_> {
    fn scan<V: Visitor>(
        self,
        invalid: usize,
        visitor: &mut V,
        workspace: &mut Workspace,
        seen: &mut PieceReport,
    ) {
        let Workspace { survey, levels, key, validator, .. } = workspace;
        let (text, end, leniency) = (survey.text(self.bytes), self.end, self.rules.leniency);
        let fault = Fault { flaw: Flaw::CutOff, at: end };
        dispatch!(Level::new(), simd => {
            let was_lenient = false;
            let scanner = Scanner { simd, text, end, leniency, visitor, depth: 0, key, fault, was_lenient };
            let mut records = Records { scanner, levels, validator, frame: self, invalid, seen };
            if self.rules.like_spark { records.first_value() } else { records.all_values() };
            records.seen.was_lenient |= records.scanner.was_lenient;
        });
    }
}
