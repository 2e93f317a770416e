//! The level above values: where records start and end, and what follows a malformed one.

use fearless_simd::{Level, Simd, dispatch};
use memchr::memmem;
use schemagen_core::Path;
use schemagen_core::limits::MAX_DEPTH;

use super::probes::{PathTracker, Validator};
use super::utf8::{self, first_invalid};
use super::walk::{LEVELS, Level as Nesting, Walk};
use super::{Dialect, Fault, Flaw, NodeId, PADDING, Scanner, Survey, Visitor};
use crate::EXAMPLES;
use crate::input::Piece;

/// Jackson's limit, past which Spark calls a record corrupt.
const SPARK_MAX_DEPTH: usize = 1000;
const BOM: &[u8] = b"\xef\xbb\xbf";

/// What bounds a record, besides its own brackets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Framing {
    /// Nothing: values follow each other, in any layout.
    Free,
    /// LF, CRLF or CR.
    Lines,
    Separator(Vec<u8>),
    WholeFile,
}

#[derive(Debug, Clone)]
pub(crate) struct Rules {
    pub dialect: Dialect,
    pub framing: Framing,
    /// Whether to go on after a malformed record.
    pub is_tolerant: bool,
    /// Read only the first value of each frame, and an array as one record.
    pub like_spark: bool,
    pub refuses_non_finite: bool,
}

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
pub(crate) struct Seen {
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
    pub line_feeds: u64,
    /// Line feeds that are in no value.
    pub breaks_between: u64,
    /// The last place where the piece could have been cut.
    last_start: Option<(usize, Resume)>,
}

/// Scans the piece at the start of `buffer`, which is padded.
pub(crate) fn scan_piece<V: Visitor>(
    buffer: &mut [u8],
    piece: &Piece,
    rules: &Rules,
    visitor: &mut V,
    workspace: &mut Workspace,
) -> Seen {
    let Piece { length, resume, goes_on, .. } = *piece;
    let mut invalid = workspace.prepare(buffer, length);
    let (mut start, mut seen) =
        (0, Seen { line_feeds: workspace.survey.line_feeds, ..Seen::default() });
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
        frame.scan(invalid, visitor, workspace, &mut seen);
        buffer[end] = covered;
        start = end + width;
    }
    seen
}

/// Where the last record that surely starts in `buffer[..length]` does, though the text goes on.
/// `Err` if the text is malformed for good, so that there is no need to read more.
pub(crate) fn last_record_start(
    buffer: &[u8],
    length: usize,
    resume: Resume,
    rules: &Rules,
) -> Result<Option<(usize, Resume)>, ()> {
    let mut seen = Seen::default();
    let frame = Frame {
        bytes: buffer,
        start: 0,
        end: length,
        resume,
        rules,
        goes_on: true,
        is_partial: true,
    };
    let mut workspace = Workspace::new();
    frame.scan(
        workspace.prepare(buffer, length),
        &mut Validator::default(),
        &mut workspace,
        &mut seen,
    );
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

#[derive(Clone, Copy)]
struct Frame<'a> {
    bytes: &'a [u8],
    start: usize,
    end: usize,
    resume: Resume,
    rules: &'a Rules,
    /// The frame may end inside a top-level array.
    goes_on: bool,
    /// The frame may end anywhere, even inside a token.
    is_partial: bool,
}

impl Frame<'_> {
    fn scan<V: Visitor>(
        self,
        invalid: usize,
        visitor: &mut V,
        workspace: &mut Workspace,
        seen: &mut Seen,
    ) {
        let Workspace { survey, levels, key, validator, .. } = workspace;
        let (text, end, dialect) = (survey.text(self.bytes), self.end, self.rules.dialect);
        let fault = Fault { flaw: Flaw::CutOff, at: end };
        dispatch!(Level::new(), simd => {
            let was_lenient = false;
            let scanner = Scanner { simd, text, end, dialect, visitor, depth: 0, key, fault, was_lenient };
            let mut records = Records { scanner, levels, validator, frame: self, invalid, seen };
            if self.rules.like_spark { records.first_value() } else { records.all_values() };
            records.seen.was_lenient |= records.scanner.was_lenient;
        });
    }
}

struct Records<'a, S, V> {
    scanner: Scanner<'a, S, V>,
    levels: &'a mut [Nesting; LEVELS],
    validator: &'a mut Validator,
    frame: Frame<'a>,
    /// Where the next invalid UTF-8 is.
    invalid: usize,
    seen: &'a mut Seen,
}

impl<S: Simd, V: Visitor> Records<'_, S, V> {
    /// Passes spaces, and the byte order marks that joining files leaves.
    #[inline(always)]
    fn skip_gap(&mut self, mut at: usize) -> usize {
        loop {
            at = self.scanner.skip_space(at);
            if self.scanner.text.window::<3>(at) != BOM {
                return at;
            }
            at += BOM.len();
        }
    }

    #[inline(always)]
    fn first_value(&mut self) {
        let mut at = self.skip_gap(self.frame.start);
        if at < self.frame.end
            && let Err(fault) = self.record(&mut at, Resume::NewLine)
        {
            self.reject(at, fault);
        }
    }

    #[inline(always)]
    fn all_values(&mut self) {
        let Frame { bytes, end, start: mut at, mut resume, .. } = self.frame;
        loop {
            let mut start =
                if bytes[at] == b'\n' && bytes[at + 1] == b'{' && resume != Resume::InArray {
                    self.seen.breaks_between += 1;
                    resume = Resume::NewLine;
                    at + 1
                } else {
                    self.pass_gap(at, &mut resume)
                };
            if start >= end && (resume != Resume::InArray || self.frame.goes_on) {
                return;
            }
            self.seen.last_start = Some((start, resume));
            let is_element = resume == Resume::InArray;
            self.seen.top_level_values += u64::from(!is_element);
            self.seen.shares_line |= resume == Resume::AfterValue;
            let outcome = if !is_element && bytes[start] == b'[' {
                Ok(self.open_array(start))
            } else {
                match self.record(&mut start, resume) {
                    Ok(after) if is_element => self.after_element(after),
                    outcome => outcome.map(|after| (after, Resume::AfterValue)),
                }
            };
            (at, resume) = match outcome {
                Ok(next) => next,
                Err(fault) if let Some(next) = self.recover(start, resume, fault) => next,
                Err(_) => return,
            };
        }
    }

    #[inline(always)]
    fn pass_gap(&mut self, at: usize, resume: &mut Resume) -> usize {
        let start = self.skip_gap(at);
        if *resume != Resume::InArray {
            let gap = &self.frame.bytes[at..start];
            self.seen.breaks_between += gap.iter().filter(|byte| **byte == b'\n').count() as u64;
            if gap.iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
                *resume = Resume::NewLine;
            }
        }
        start
    }

    #[inline(always)]
    fn open_array(&mut self, open: usize) -> (usize, Resume) {
        self.seen.has_array = true;
        match self.scanner.skip_space(open + 1) {
            close if self.frame.bytes[close] == b']' => (close + 1, Resume::AfterValue),
            _ => (open + 1, Resume::InArray),
        }
    }

    #[inline(always)]
    fn after_element(&mut self, after: usize) -> Result<(usize, Resume), Fault> {
        let next = self.scanner.skip_space(after);
        match self.frame.bytes[next] {
            b',' => Ok((next + 1, Resume::InArray)),
            b']' => Ok((next + 1, Resume::AfterValue)),
            _ if self.frame.is_partial && next + 2 >= self.frame.end => {
                Err(Fault { flaw: Flaw::CutOff, at: self.frame.end })
            }
            _ => Err(Fault { flaw: Flaw::ArrayGoesOn, at: after }),
        }
    }

    /// Reads a record, and any that follow as long as they are wholly familiar. `last` moves from
    /// the start of the first to that of the last.
    #[inline(always)]
    fn record(&mut self, last: &mut usize, resume: Resume) -> Result<usize, Fault> {
        let (rules, start) = (self.frame.rules, *last);
        let is_object = self.frame.bytes[start] == b'{';
        if !is_object && !rules.like_spark {
            let end = self.validate(start)?;
            self.seen.has_null |= self.frame.bytes[start] == b'n';
            return if self.frame.bytes[start] == b'n' {
                Ok(end)
            } else {
                Err(Fault { flaw: Flaw::NotAnObject, at: start })
            };
        }
        let is_read_twice = rules.like_spark || rules.is_tolerant && !V::CAN_UNDO;
        if is_read_twice {
            self.validate(start)?;
        }
        let is_element = resume == Resume::InArray;
        let separator = Some(if is_element { b',' } else { b'\n' })
            .filter(|_| !is_read_twice && self.invalid == usize::MAX);
        let mut walk = Walk { separator, ..Walk::new(self.levels, start, MAX_DEPTH) };
        let end = self.scanner.value(&mut walk);
        if walk.passed > 0 {
            let lines = if is_element { 0 } else { walk.passed };
            self.seen.records += walk.passed;
            self.seen.top_level_values += lines;
            self.seen.breaks_between += lines;
            *last = walk.record_start();
        }
        let outcome = self.outcome(end.ok_or(self.scanner.fault));
        self.scanner.visitor.end_record(outcome.is_ok(), self.frame.bytes);
        self.seen.records += u64::from(outcome.is_ok());
        outcome
    }

    /// Invalid UTF-8 is the fault if it comes first.
    #[inline(always)]
    fn outcome(&self, scanned: Result<usize, Fault>) -> Result<usize, Fault> {
        let reached = scanned.unwrap_or_else(|fault| fault.at + 1);
        if self.invalid < reached {
            Err(Fault { flaw: Flaw::Utf8, at: self.invalid })
        } else {
            scanned
        }
    }

    #[inline(never)]
    fn validate(&mut self, start: usize) -> Result<usize, Fault> {
        let rules = self.frame.rules;
        self.validator.reset(rules.refuses_non_finite);
        let room = if rules.like_spark { SPARK_MAX_DEPTH } else { MAX_DEPTH };
        let mut scanner = self.scanner.with(self.validator);
        let mut walk = Walk::new(self.levels, start, room);
        let scanned = scanner
            .simd
            .vectorize(
                #[inline(always)]
                || scanner.value(&mut walk),
            )
            .ok_or(scanner.fault);
        match self.outcome(scanned) {
            Ok(_) if !self.validator.accepts() => Err(Fault { flaw: Flaw::NotAnObject, at: start }),
            Err(Fault { flaw: Flaw::TooDeep, at }) if rules.like_spark => {
                Err(Fault { flaw: Flaw::TooDeepForSpark, at })
            }
            outcome => outcome,
        }
    }

    /// Notes a malformed record, and returns where to go on, if anywhere.
    #[cold]
    fn recover(&mut self, start: usize, resume: Resume, fault: Fault) -> Option<(usize, Resume)> {
        let Frame { bytes, end, is_partial, .. } = self.frame;
        // A token that the end of the buffer cut may look wrong a few bytes before it.
        let is_unclosed_comment =
            bytes[fault.at..].starts_with(b"/*") && self.frame.rules.dialect.comments;
        if is_partial && (fault.at + 16 >= end || is_unclosed_comment) {
            return None;
        }
        let next =
            next_record_line(&bytes[..end], start, resume).filter(|_| self.frame.rules.is_tolerant);
        // A piece may end where the scan goes on, so nothing past there may bear on the fault.
        let limit = next.map_or(end, |(at, _)| at);
        let fault = if fault.at < limit { fault } else { Fault { flaw: Flaw::CutOff, at: limit } };
        self.reject(start, cut_off_at_line_end(&bytes[..limit], start, fault));
        let next = next.filter(|_| self.seen.fatal.is_none());
        let skipped = &bytes[start..limit];
        self.seen.breaks_between += memchr::memchr_iter(b'\n', skipped).count() as u64;
        if let Some((at, _)) = next.filter(|(at, _)| self.invalid < *at) {
            self.invalid = first_invalid(&bytes[..end], at);
        }
        next
    }

    #[cold]
    fn reject(&mut self, start: usize, fault: Fault) {
        let is_fatal = !self.frame.rules.is_tolerant || fault.flaw == Flaw::TooDeep;
        self.seen.malformed_count += 1;
        if !is_fatal && self.seen.malformed.len() >= EXAMPLES {
            return;
        }
        // The text is read again only as far as the fault, to find the field that it is in.
        let mut text = self.frame.bytes[start..fault.at.max(start)].to_vec();
        let end = text.len();
        text.resize(end + PADDING, 0);
        let (mut tracker, mut survey) = (PathTracker::new(), Survey::default());
        survey.take(&text, end);
        let mut scanner =
            Scanner { text: survey.text(&text), end, ..self.scanner.with(&mut tracker) };
        let ended = scanner
            .value(&mut Walk { node: NodeId::UNTRACKED, ..Walk::new(self.levels, 0, MAX_DEPTH) });
        let depth = ended.map_or(scanner.depth, |_| 0);
        let malformed = Malformed { fault, start, path: tracker.into_path(depth) };
        if is_fatal {
            self.seen.fatal = Some(malformed)
        } else {
            self.seen.malformed.push(malformed)
        }
    }
}

/// A line that breaks off is only found wrong on a later line, or at the end of a piece.
/// The fault belongs where the record stopped, whichever it was.
fn cut_off_at_line_end(text: &[u8], start: usize, fault: Fault) -> Fault {
    let cut_at = |end: usize| Fault {
        flaw: Flaw::CutOff,
        at: start + text[start..end].trim_ascii_end().len(),
    };
    let opens_record = |line: usize| {
        matches!(text[line..].trim_ascii_start(), [] | [b'{' | b'[', ..])
            && !matches!(text.get(line), Some(b' ' | b'\t'))
    };
    let reached = &text[start..text.len().min(fault.at + 2).max(start)];
    let passed = &text[start..fault.at.max(start)];
    let follows_value =
        passed.ends_with(b"\n") && matches!(passed.trim_ascii_end().last(), Some(b'}' | b']'));
    match memchr::memchr(b'\n', reached).map(|at| start + at) {
        _ if matches!(fault.flaw, Flaw::TooDeep | Flaw::NotAnObject | Flaw::Utf8) => fault,
        Some(line_end)
            if opens_record(line_end + 1)
                && fault.at >= cut_at(line_end).at
                && fault.flaw != Flaw::ArrayGoesOn =>
        {
            cut_at(line_end)
        }
        Some(line_end) if opens_record(line_end + 1) && fault.at > line_end => cut_at(line_end),
        _ if fault.flaw == Flaw::CutOff || follows_value && opens_record(fault.at) => {
            cut_at(fault.at.max(start))
        }
        _ => fault,
    }
}

/// The next line that can start a record: one that is not indented or, in an array, one that is
/// indented as the malformed element was.
fn next_record_line(text: &[u8], start: usize, resume: Resume) -> Option<(usize, Resume)> {
    let indent = text[..start].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    memchr::memchr_iter(b'\n', &text[start..]).map(|at| start + at + 1).find_map(|line| {
        let content = text[line..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let follows_comma = || text[start..line].trim_ascii_end().ends_with(b",");
        match *text.get(line + content)? {
            b'{' if resume == Resume::InArray && content == indent && follows_comma() => {
                Some((line, Resume::InArray))
            }
            b'\r' | b'\n' | b'}' | b']' => None,
            _ => (content == 0 || resume != Resume::InArray && content <= indent)
                .then_some((line, Resume::NewLine)),
        }
    })
}
