//! What a check finds.

use std::fmt;

use schemagen_core::passes::TypeOverride;
use schemagen_core::text::{counted, printable};
use schemagen_core::{Engine, Path};
use serde_json::{Value, json};

use crate::Location;

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The engine refuses the schema itself.
    Schema,
    /// The engine cannot read records laid out so.
    Layout,
    /// A record is not valid JSON, or not an object.
    Malformed,
    /// A value is of another sort than its column.
    WrongType,
    /// A number is out of range, or a string too long.
    Overflow,
    /// A number or a time has more digits than its column keeps.
    LostDigits,
    /// A text is not a date or time that the engine reads.
    BadDate,
    /// A null stands where none may.
    Null,
    /// A required key is not there.
    Missing,
    /// An object has a key twice.
    RepeatedKey,
    /// The schema has no such key.
    UnknownKey,
    /// The schema has the key, in other letter case.
    NearMiss,
}

impl Problem {
    /// The word for this problem in reports.
    pub fn name(self) -> &'static str {
        [
            "schema",
            "layout",
            "malformed",
            "wrong-type",
            "overflow",
            "lost-digits",
            "bad-date",
            "null",
            "missing",
            "repeated-key",
            "unknown-key",
            "near-miss",
        ][self as usize]
    }
}

/// What the engine would do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Effect {
    /// Read null, and say nothing.
    Nulls,
    /// Keep fewer digits.
    Rounds,
    /// Read another value.
    Changes,
    /// Leave the key out.
    DropsKey,
    /// Let a null into a field that is said to have none.
    KeepsNull,
    /// Read the record as nulls, or not at all.
    LosesRecords,
    /// Refuse the whole load.
    FailsLoad,
}

impl Effect {
    /// The word for this effect in reports for programs.
    pub fn name(self) -> &'static str {
        ["null", "round", "change", "drop", "keep-null", "lose-record", "fail"][self as usize]
    }

    fn phrase(self) -> &'static str {
        [
            "read null",
            "round it",
            "read another value",
            "drop it",
            "let the null in",
            "lose records",
            "fail the load",
        ][self as usize]
    }
}

/// One place where a problem shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// Where.
    pub location: Location,
    /// The JSON that stands there, cut short.
    pub value: String,
}

/// One kind of problem at one path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The field, or the root.
    pub path: Path,
    /// What is wrong.
    pub problem: Problem,
    /// What the engine would do.
    pub effect: Effect,
    /// How often.
    pub count: u64,
    /// The particulars, in words.
    pub detail: String,
    /// The first few places.
    pub examples: Vec<Example>,
    /// The `--set` under which these values would load.
    pub fix: Option<TypeOverride>,
}

impl Finding {
    pub(super) fn new(
        path: Path,
        problem: Problem,
        effect: Effect,
        count: u64,
        detail: String,
    ) -> Self {
        Self { path, problem, effect, count, detail, examples: Vec::new(), fix: None }
    }

    /// The path as a report for people shows it.
    pub fn subject(&self) -> String {
        if self.path.is_root() {
            "(records)".to_owned()
        } else {
            printable(&self.path.to_string()).into_owned()
        }
    }

    /// What follows the [`subject`](Self::subject) in such a report.
    pub fn describe(&self, engine: Engine) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let (problem, times) = (self.problem.name(), counted(self.count, "time"));
            write!(
                f,
                "{problem}, {times}: {}; {engine:?} would {}",
                printable(&self.detail),
                self.effect.phrase()
            )?;
            self.examples.iter().try_for_each(|example| {
                write!(f, "\n  {}: {}", example.location, printable(&example.value))
            })?;
            match (&self.fix, self.problem) {
                (Some(fix), _) => write!(
                    f,
                    "\n  fix: --set {}",
                    schemagen_core::text::shell_quoted(&fix.to_string())
                ),
                (None, Problem::UnknownKey | Problem::Null | Problem::Missing) => {
                    write!(f, "\n  fix: grow the schema with `schemagen infer --base`")
                }
                (None, _) => Ok(()),
            }
        })
    }
}

/// All that a check found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    /// Whose rules applied.
    pub engine: Engine,
    /// The records read, malformed ones included.
    pub records: u64,
    /// Empty if the data loads whole.
    pub findings: Vec<Finding>,
    /// Options that the engine needs for this data.
    pub notes: Vec<String>,
}

impl Report {
    /// What `check --json` prints.
    pub fn to_json(&self) -> Value {
        let example = |Example { location, value }: &Example| json!({"file": location.file, "line": location.line, "column": location.column, "value": value});
        let finding = |finding: &Finding| {
            json!({
                "path": finding.path.to_string(),
                "problem": finding.problem.name(),
                "effect": finding.effect.name(),
                "count": finding.count,
                "detail": finding.detail,
                "examples": Vec::from_iter(finding.examples.iter().map(example)),
                "fix": finding.fix.as_ref().map(ToString::to_string),
            })
        };
        json!({"engine": self.engine.name(), "records": self.records, "findings": Vec::from_iter(self.findings.iter().map(finding)), "notes": self.notes})
    }
}
