//! What a check finds.

use std::fmt;

use schemagen_core::engines::{Effect, Problem};
use schemagen_core::text::{counted, printable};
use schemagen_core::{Engine, Loss, Path, Remedy, TypeOverride};
use serde_json::{Value, json};

use crate::Location;

/// One place where a problem shows.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Where.
    pub location: Location,
    /// The JSON that stands there, cut short.
    pub value: String,
}

/// One kind of problem at one path.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
    /// The way out, if one is known.
    pub remedy: Option<Remedy>,
}

impl Finding {
    pub(super) fn new(path: Path, problem: Problem, effect: Effect, detail: String) -> Self {
        Self { path, problem, effect, count: 1, detail, examples: Vec::new(), remedy: None }
    }

    /// The `--set` under which these values would load.
    pub fn fix(&self) -> Option<&TypeOverride> {
        if let Some(Remedy::Set(fix)) = &self.remedy { Some(fix) } else { None }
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
                "{problem}, {times}: {}; {engine} {}",
                printable(&self.detail),
                self.effect.phrase()
            )?;
            for example in &self.examples {
                write!(f, "\n  {}: {}", example.location, printable(&example.value))?;
            }
            match &self.remedy {
                Some(command @ (Remedy::Set(_) | Remedy::Grow)) => write!(f, "\n  fix: {command}"),
                Some(Remedy::ReaderOption(option)) => {
                    write!(f, "\n  fix: --option {option}, here and in {engine}")
                }
                _ => Ok(()),
            }
        })
    }
}

/// All that a check found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Whose rules applied.
    pub engine: Engine,
    /// The records read, malformed ones included.
    pub records: u64,
    /// Empty if the data loads whole.
    pub findings: Vec<Finding>,
    /// Options that the engine needs for this data, and files that were skipped.
    pub notes: Vec<Loss>,
}

impl Report {
    /// What `check --json` prints.
    pub fn to_json(&self) -> Value {
        let example = |Example { location, value }: &Example| {
            let Location { file, line, column } = location;
            json!({"file": file, "line": line, "column": column, "value": value})
        };
        let finding = |finding: &Finding| {
            json!({
                "path": finding.path.to_string(),
                "problem": finding.problem.name(),
                "effect": finding.effect.name(),
                "count": finding.count,
                "detail": finding.detail,
                "examples": Vec::from_iter(finding.examples.iter().map(example)),
                "fix": finding.fix().map(ToString::to_string),
            })
        };
        json!({
            "engine": self.engine.name(),
            "records": self.records,
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
            "notes": Vec::from_iter(self.notes.iter().map(Loss::to_string)),
        })
    }
}
