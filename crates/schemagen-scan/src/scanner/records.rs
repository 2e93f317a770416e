//! The level above values: where the records of a frame start and end.

use fearless_simd::Simd;
use schemagen_core::limits::MAX_DEPTH;

use super::piece::{Frame, bare_returns};
use super::probes::Validator;
use super::walk::{LEVELS, Level, Walk};
use super::{Fault, Flaw, PieceReport, Resume, Scanner, Visitor};

/// Jackson's limit, past which Spark calls a record corrupt.
const SPARK_MAX_DEPTH: usize = 1000;
const BOM: &[u8] = b"\xef\xbb\xbf";

pub(super) struct Records<'a, S, V> {
    pub scanner: Scanner<'a, S, V>,
    pub levels: &'a mut [Level; LEVELS],
    pub validator: &'a mut Validator,
    pub frame: Frame<'a>,
    /// Where the next invalid UTF-8 is.
    pub invalid: usize,
    pub seen: &'a mut PieceReport,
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
            self.seen.last_mark = Some(at);
            at += BOM.len();
        }
    }

    #[inline(always)]
    pub fn first_value(&mut self) {
        let mut at = self.skip_gap(self.frame.start);
        if at < self.frame.end
            && let Err(fault) = self.record(&mut at, Resume::NewLine)
        {
            self.reject(at, fault);
        }
    }

    #[inline(always)]
    pub fn all_values(&mut self) {
        let Frame { bytes, end, start: mut at, mut resume, .. } = self.frame;
        loop {
            // A cut goes before the gap, since recovery looks at how a record is indented.
            let before_gap = (at, resume);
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
            self.seen.last_start = Some(before_gap);
            let is_element = resume == Resume::InArray;
            self.seen.top_level_values += u64::from(!is_element);
            self.seen.shares_line |= resume == Resume::AfterValue;
            let outcome = if !is_element && bytes[start] == b'[' {
                Ok(self.open_array(start))
            } else if is_element && bytes[start] == b']' {
                Err(Fault { flaw: Flaw::TrailingComma, at: start })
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
            // To a reader of lines, a comment that spans some is like a record that does.
            if !(gap.contains(&b'*') && has_long_comment(gap)) {
                self.seen.breaks_between +=
                    gap.iter().filter(|byte| **byte == b'\n').count() as u64;
            }
            if gap != b"\r\n" {
                self.seen.returns_between += bare_returns(self.frame.bytes, at..start);
            }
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
            _ if self.scanner.is_unclosed_comment(next) => {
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
            // These may run over lines, past where the scan goes on, so they are not read.
            if matches!(self.frame.bytes[start], b'"' | b'\'' | b'[') {
                return Err(Fault { flaw: Flaw::NotAnObject, at: start });
            }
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
        // Until a record or a comment has ended, it is not known where the scan goes on.
        let is_undecided = self.frame.is_partial && reached > self.frame.end;
        if self.invalid < reached && !is_undecided {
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
}

#[cold]
fn has_long_comment(gap: &[u8]) -> bool {
    let text = String::from_utf8_lossy(gap);
    text.split("/*")
        .skip(1)
        .any(|rest| rest.split_once("*/").is_some_and(|(comment, _)| comment.contains('\n')))
}
