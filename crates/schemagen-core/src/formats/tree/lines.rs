//! The lines of a tree as people paste it: behind prompts, comment marks or margins, with remarks
//! after them and other output around them.

use crate::limits::{MAX_FIELDS, too_many_fields};
use crate::{Error, Result};

const FLAGS: [&str; 3] = ["(nullable", "(containsNull", "(valueContainsNull"];
/// What opens a remark on a line that has no flag.
const REMARKS: [&str; 6] = [" #", " //", " <-", " <=", " --", " /*"];
const SPACES: [char; 2] = [' ', '\u{a0}'];

pub(super) struct Branch<'a> {
    pub line: u64,
    /// How many bars stand before its own, and how many characters.
    bars: usize,
    column: usize,
    pub name: &'a str,
    pub type_name: &'a str,
    pub nullable: bool,
}

/// What stands before a line's `|-- `, and after it.
pub(super) fn split_branch(line: &str) -> Option<(&str, &str)> {
    let (indent, rest) = line.split_once("|--")?;
    // Text pasted from a web page has spaces that do not break.
    Some((indent, rest.strip_prefix(SPACES).filter(|rest| rest.contains(':'))?))
}

/// Whether the last word is `root`, with only marks or a log's prefix before it.
fn is_root(line: &str) -> bool {
    line.trim_end().strip_suffix("root").is_some_and(|before| {
        !before.ends_with(|c: char| c.is_alphanumeric() || "_/".contains(c))
            || before.trim() == "//"
    })
}

/// The branches of the only tree in a text.
pub(super) fn branches(text: &str) -> Result<Vec<Branch<'_>>> {
    let (mut branches, mut root, mut damaged) = (Vec::new(), None, None);
    for (number, line) in (1..).zip(text.lines()) {
        if let Some((indent, rest)) = split_branch(line) {
            if let Some(second) = root.take().filter(|_| !branches.is_empty()) {
                return Err(Error::schema("a second tree starts here; give one a file")
                    .on_line(second, None));
            } else if let Some(line) = damaged {
                return Err(invalid(line));
            } else if branches.len() == 3 * MAX_FIELDS {
                return Err(too_many_fields().on_line(number, None));
            }
            branches.push(Branch::parse(number, indent, rest).ok_or_else(|| invalid(number))?);
        } else if is_root(line) {
            (root, damaged) = (Some(number), None);
        } else if line.trim_start().starts_with('|') && line.contains(char::is_alphanumeric)
            || line.trim() == "..."
        {
            // After the tree, this may be what `show()` printed.
            let is_of_tree = FLAGS.iter().any(|flag| line.contains(flag)) || line.contains("|-- ");
            if is_of_tree {
                return Err(invalid(number));
            }
            damaged = damaged.or(Some(number).filter(|_| !branches.is_empty()));
        }
    }
    if branches.is_empty() && root.is_none() {
        return Err(Error::schema("this is not what printSchema() prints: no line has `|--`"));
    }
    Ok(branches)
}

fn invalid(line: u64) -> Error {
    Error::schema("expected a line like `|-- name: string (nullable = true)`").on_line(line, None)
}

impl<'a> Branch<'a> {
    fn parse(line: u64, indent: &str, rest: &'a str) -> Option<Self> {
        let (typed, nullable) = match flag_at(rest) {
            Some(at) => {
                let (_, value) = rest[at..].split_once(')')?.0.split_once('=')?;
                (&rest[..at], value.trim().to_ascii_lowercase().parse().ok()?)
            }
            None => (without_remark(rest), true),
        };
        let (name, type_name) = typed.rsplit_once(':')?;
        let (bars, column) = (indent.matches('|').count(), indent.chars().map(width).sum());
        Some(Self { line, bars, column, name, type_name: type_name.trim(), nullable })
    }

    /// Whether its bars put it inside `other`.
    pub fn has_more_bars_than(&self, other: &Self) -> bool {
        self.bars > other.bars
    }

    /// Whether it stands one level inside `other`, by its bars or by spaces alone. One space more
    /// is only an accident of pasting.
    pub fn is_under(&self, other: &Self) -> bool {
        self.bars > other.bars || self.bars == other.bars && self.column > other.column + 1
    }

    pub fn has_bars_of(&self, other: &Self) -> bool {
        self.bars == other.bars
    }
}

fn width(c: char) -> usize {
    if c == '\t' { 4 } else { 1 }
}

/// Where the flag is. A name may have a flag in it, and then the line ends with its own.
fn flag_at(text: &str) -> Option<usize> {
    let mut places: Vec<_> =
        FLAGS.iter().flat_map(|flag| text.match_indices(flag)).map(|(at, _)| at).collect();
    places.sort_unstable();
    let is_remark = |at: &usize| {
        text[*at..].split_once(')').is_some_and(|(_, rest)| {
            REMARKS.iter().any(|mark| rest.trim_start().starts_with(mark.trim()))
        })
    };
    let first = places.first().copied().filter(is_remark);
    first.or(places.last().copied()).filter(|at| text[..*at].contains(':'))
}

fn without_remark(text: &str) -> &str {
    let colon = text.find(':').unwrap_or(0);
    let end = REMARKS.iter().filter_map(|mark| text[colon..].find(mark)).min();
    &text[..end.map_or(text.len(), |end| colon + end)]
}
