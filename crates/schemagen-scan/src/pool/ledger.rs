//! What the threads report of each piece. Lines can be numbered only once all earlier pieces are in.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{BufRead, BufReader, Read};

use schemagen_core::engines::Layout;
use schemagen_core::limits::too_deep;
use schemagen_core::sources::Source;
use schemagen_core::text::{printable, shortened};
use schemagen_core::{Error, ErrorKind, Path, Result};

use crate::scanner::{Flaw, Framing, Malformed, PieceReport, Rules};

/// A byte of the decoded inputs. Places order as the data does, however it was split.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "messages", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place {
    pub source: u32,
    pub offset: u64,
}

impl Place {
    /// This place, once its scan is the one numbered `order` among several. Order is kept for
    /// up to a million inputs of 16 TiB each.
    pub fn within(self, order: u32) -> Self {
        Self { source: order, offset: u64::from(self.source) << 44 | self.offset }
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes as u64, ..self }
    }
}

/// A place in the data, for people.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The file, or the name of the stream.
    pub file: String,
    /// From 1.
    pub line: u64,
    /// In characters, from 1.
    pub column: u64,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(&self.file), self.line, self.column)
    }
}

/// How far a stretch of text moves the line and the column.
#[derive(Debug, Clone, Copy, Default)]
struct Extent {
    lines: u64,
    columns: u64,
}

impl Extent {
    fn of(text: &[u8], line_end: u8) -> Self {
        Self::with_lines(text, line_end, memchr::memchr_iter(line_end, text).count() as u64)
    }

    fn with_lines(text: &[u8], line_end: u8, lines: u64) -> Self {
        let last_line =
            (lines > 0).then(|| memchr::memrchr(line_end, text)).flatten().map_or(0, |at| at + 1);
        Self { lines, columns: bytecount::num_chars(&text[last_line..]) as u64 }
    }

    fn then(self, next: Self) -> Self {
        Self {
            lines: self.lines + next.lines,
            columns: next.columns + if next.lines == 0 { self.columns } else { 0 },
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct BadRecord {
    pub place: Place,
    pub flaw: Flaw,
    pub path: Path,
    pub text: String,
}

/// One piece's report, worked out before the ledger is locked.
pub(super) struct LedgerEntry {
    start: Place,
    extent: Extent,
    marks: Vec<(Place, Extent)>,
    malformed: Vec<BadRecord>,
    fatal: Option<BadRecord>,
    longest_line: u64,
    seen: PieceReport,
}

impl LedgerEntry {
    pub fn new(
        start: Place,
        text: &[u8],
        seen: PieceReport,
        mut marks: Vec<usize>,
        rules: &Rules,
    ) -> Self {
        let describe = |bad: &Malformed| {
            let line = text[bad.start.min(text.len())..]
                .iter()
                .take(400)
                .take_while(|byte| **byte != line_end(rules))
                .copied();
            let text = shortened(String::from_utf8_lossy(&Vec::from_iter(line)).trim_end(), 60)
                .into_owned();
            BadRecord {
                place: start.plus(bad.fault.at),
                flaw: bad.fault.flaw,
                path: bad.path.clone(),
                text,
            }
        };
        marks.extend(seen.malformed.iter().chain(&seen.fatal).map(|bad| bad.fault.at));
        marks.sort_unstable();
        let (mut extent, mut reached) = (Extent::default(), 0);
        let mut advance = |to: usize| {
            extent = extent
                .then(Extent::of(&text[std::mem::replace(&mut reached, to)..to], line_end(rules)));
            extent
        };
        let marks =
            marks.into_iter().map(|at| (start.plus(at), advance(at.min(text.len())))).collect();
        let (malformed, fatal) =
            (seen.malformed.iter().map(describe).collect(), seen.fatal.as_ref().map(describe));
        let extent = match line_end(rules) {
            b'\n' => Extent::with_lines(text, b'\n', seen.line_feeds),
            other => Extent::of(text, other),
        };
        Self {
            start,
            extent,
            marks,
            malformed,
            fatal,
            longest_line: longest_line(text, rules),
            seen,
        }
    }
}

/// Zero unless a line is long. A piece is small unless one of its records is large.
fn longest_line(text: &[u8], rules: &Rules) -> u64 {
    if text.len() < Layout::LONG_LINE {
        return 0;
    }
    let (mut start, mut longest) = (0, 0);
    for end in memchr::memchr_iter(line_end(rules), text).chain([text.len()]) {
        (start, longest) = (end + 1, longest.max(end - start));
    }
    if longest < Layout::LONG_LINE { 0 } else { longest as u64 }
}

fn line_end(rules: &Rules) -> u8 {
    match &rules.framing {
        Framing::Separator(separator) if separator.len() == 1 => separator[0],
        _ => b'\n',
    }
}

pub(crate) struct Ledger {
    names: Vec<String>,
    /// For each input that is a part of a file, that file.
    whole_files: Vec<Option<Source<'static>>>,
    /// The top-level values of each input.
    values: Vec<u64>,
    is_free: bool,
    line_end: u8,
    /// By their starts: the extent of each piece and, once closed, of all before it in its input.
    pieces: BTreeMap<Place, Extent>,
    /// Each mark's piece, and how far into it the mark is.
    marks: BTreeMap<Place, (Place, Extent)>,
    failure: Option<(Place, Error)>,
    pub layout: Layout,
    pub records: u64,
    pub malformed_count: u64,
    /// The first few.
    pub malformed: Vec<BadRecord>,
}

impl Ledger {
    pub(super) fn new(sources: &[Source], rules: &Rules) -> Self {
        Self {
            names: sources.iter().map(|source| source.name().to_owned()).collect(),
            whole_files: sources.iter().map(Source::whole_file).collect(),
            line_end: line_end(rules),
            pieces: BTreeMap::new(),
            marks: BTreeMap::new(),
            failure: None,
            values: vec![0; sources.len()],
            is_free: rules.framing == Framing::Free,
            layout: Layout::default(),
            records: 0,
            malformed_count: 0,
            malformed: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, entry: LedgerEntry) {
        self.pieces.insert(entry.start, entry.extent);
        self.marks
            .extend(entry.marks.into_iter().map(|(place, extent)| (place, (entry.start, extent))));
        let values = &mut self.values[entry.start.source as usize];
        *values += entry.seen.top_level_values;
        self.layout.merge(Layout {
            has_several_values: *values > 1,
            spans_lines: self.is_free
                && (entry.seen.line_feeds > entry.seen.breaks_between
                    || entry.seen.bare_returns > entry.seen.returns_between),
            has_bare_return: self.is_free && entry.seen.bare_returns > 0,
            longest_line: entry.longest_line,
            has_inner_mark: entry.seen.last_mark.is_some_and(|at| entry.start.plus(at).offset > 0),
            shares_line: entry.seen.shares_line,
            has_array: entry.seen.has_array,
            has_null: entry.seen.has_null,
            is_lenient: entry.seen.was_lenient,
            ..Layout::default()
        });
        self.records += entry.seen.records;
        self.malformed_count += entry.seen.malformed_count;
        self.malformed.extend(entry.malformed);
        self.malformed.sort_by_key(|bad| bad.place);
        self.malformed.truncate(crate::EXAMPLES);
        if let Some(BadRecord { place, flaw, path, .. }) = entry.fatal {
            let error = if flaw == Flaw::TooDeep {
                too_deep()
            } else {
                Error::new(ErrorKind::Data, flaw.message())
            };
            self.fail(place, error.at(path));
        }
    }

    pub(super) fn fail_at_start(&mut self, source: u32, error: Error) {
        self.fail(Place { source, offset: 0 }, error);
    }

    /// Reading failed after `text`, which starts at `start`.
    pub(super) fn fail_after(&mut self, start: Place, text: &[u8], error: Error) {
        self.pieces.entry(start).or_default();
        self.marks.insert(start.plus(text.len()), (start, Extent::of(text, self.line_end)));
        self.fail(start.plus(text.len()), error);
    }

    fn fail(&mut self, place: Place, error: Error) {
        if self.failure.as_ref().is_none_or(|(first, _)| place < *first) {
            self.failure = Some((place, error));
        }
    }

    pub(super) fn has_failed_before(&self, place: Place) -> bool {
        self.failure.as_ref().is_some_and(|(first, _)| *first <= place)
    }

    /// Gives the first error, or else a ledger that can locate its marks.
    pub(super) fn close(mut self) -> Result<Self> {
        let first_bad = self
            .failure
            .as_ref()
            .map(|failure| failure.0)
            .or(self.malformed.first().map(|bad| bad.place));
        let (mut source, mut before) = (None, Extent::default());
        for (start, extent) in &mut self.pieces {
            if source.replace(start.source) != Some(start.source) {
                before = Extent::default();
                if first_bad.is_some_and(|bad| bad.source == start.source)
                    && let Some(file) = self.whole_files[start.source as usize].take()
                {
                    let skipped = BufReader::new(file.open()?.reader.take(start.offset));
                    before.lines =
                        skipped.split(self.line_end).map_while(Result::ok).count() as u64;
                }
            }
            before = before.then(std::mem::replace(extent, before));
        }
        let Some((place, error)) = self.failure.take() else { return Ok(self) };
        let error = error.in_file(&self.names[place.source as usize]);
        Err(match self.locate(place).filter(|_| error.kind() != ErrorKind::Io) {
            Some(at) => error.on_line(at.line, Some(at.column)),
            None => error,
        })
    }

    pub fn locate(&self, place: Place) -> Option<Location> {
        let (start, within) = self.marks.get(&place)?;
        let extent = self.pieces.get(start)?.then(*within);
        Some(Location {
            file: self.names.get(place.source as usize)?.clone(),
            line: extent.lines + 1,
            column: extent.columns + 1,
        })
    }

    /// Names the input in an error, if there is just one.
    pub fn in_only_file(&self, error: Error) -> Error {
        if let [name] = &self.names[..] { error.in_file(name) } else { error }
    }
}
