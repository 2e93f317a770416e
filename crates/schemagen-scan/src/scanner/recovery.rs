//! Where a malformed record went wrong, and where to go on after it.

use fearless_simd::Simd;
use schemagen_core::limits::MAX_DEPTH;

use super::piece::Frame;
use super::piece::bare_returns;
use super::probes::PathTracker;
use super::records::Records;
use super::utf8::first_invalid;
use super::walk::Walk;
use super::{Fault, Flaw, Malformed, NodeId, PADDING, Resume, Scanner, Survey, Visitor};
use crate::EXAMPLES;

impl<S: Simd, V: Visitor> Records<'_, S, V> {
    /// Notes a malformed record, and returns where to go on, if anywhere.
    #[cold]
    pub fn recover(
        &mut self,
        start: usize,
        resume: Resume,
        fault: Fault,
    ) -> Option<(usize, Resume)> {
        let Frame { bytes, end, is_partial, .. } = self.frame;
        // A token that the end of the buffer cut may look wrong a few bytes before it, and what
        // follows a fault bears on how it is told.
        if is_partial && fault.at + 16 >= bytes[..end].trim_ascii_end().len() {
            return None;
        }
        let next =
            next_record_line(&bytes[..end], start, resume).filter(|_| self.frame.rules.is_tolerant);
        // A piece may end where the scan goes on, so nothing past there may bear on the fault.
        let limit = next.map_or(end, |(at, _)| at);
        let fault = match fault.at < limit {
            true => fault,
            // The piece was cut between a comma and a brace, as only an array may have them.
            false if self.frame.goes_on && !self.frame.rules.is_tolerant => {
                Fault { flaw: Flaw::Key, at: limit }
            }
            false => Fault { flaw: Flaw::CutOff, at: limit },
        };
        self.reject(start, cut_off_at_line_end(&bytes[..limit], start, fault));
        let next = next.filter(|_| self.seen.fatal.is_none());
        let skipped = &bytes[start..limit];
        self.seen.breaks_between += memchr::memchr_iter(b'\n', skipped).count() as u64;
        self.seen.returns_between += bare_returns(skipped, 0..skipped.len());
        if let Some((at, _)) = next.filter(|(at, _)| self.invalid < *at) {
            self.invalid = first_invalid(&bytes[..end], at);
        }
        next
    }

    #[cold]
    pub fn reject(&mut self, start: usize, fault: Fault) {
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
