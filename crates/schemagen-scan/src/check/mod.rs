//! Says what an engine would do to data under a schema, before the load.

mod bigquery;
mod checker;
mod columns;
mod evidence;
mod fixes;
mod report;
mod spark;

use schemagen_core::formats;
use schemagen_core::{Engine, LossKind, Path, Result, Schema};

pub use report::{Effect, Example, Finding, Problem, Report};

use self::checker::Checker;
use self::columns::Columns;
use self::evidence::Evidence;
use crate::Input;
use crate::input::{Partitions, list};
use crate::pool::{Ledger, Scan};
use crate::scanner::{Dialect, Framing, Rules};

/// A scalar's problem, and what the engine does about it.
type Verdict = Option<(Problem, Effect)>;

/// How to check data against a schema.
#[derive(Clone, Default)]
pub struct Check {
    /// How to read the data.
    pub scan: Scan,
    /// Whose rules apply. `None` is the schema's own engine, or else Spark.
    pub engine: Option<Engine>,
}

impl Check {
    /// Reads every byte of the inputs.
    pub fn run<'a>(
        &self,
        schema: &Schema,
        inputs: impl IntoIterator<Item = Input<'a>>,
    ) -> Result<Report> {
        let engine = self.engine.unwrap_or(schema.origin.engine());
        let bare = Schema::with_origin(schema.origin, schema.fields.clone());
        let mut fitted = match engine {
            Engine::Spark => formats::spark::fit(&bare)?,
            Engine::BigQuery => formats::bigquery::fit(&bare)?,
        };
        let options = &self.scan.options;
        let rules = Rules {
            dialect: if engine == Engine::Spark { options.dialect } else { Dialect::STRICT },
            framing: options
                .line_separator
                .clone()
                .map_or(Framing::Free, |separator| Framing::Separator(separator.into_bytes())),
            is_tolerant: true,
            like_spark: false,
            refuses_non_finite: false,
        };
        let sources = list(inputs, engine)?.sources;
        let partitions = Partitions::of(&sources);
        let misfits = if engine == Engine::Spark {
            spark::take_partitions(&mut fitted, &partitions)
        } else {
            Vec::new()
        };
        let columns = Columns::new(&fitted, engine);
        let (checkers, ledger) = self.scan.run(sources, &rules, || Checker::new(&columns))?;
        if ledger.records + ledger.malformed_count == 0 {
            let error = schemagen_core::Error::new(
                schemagen_core::ErrorKind::Data,
                "the input holds no JSON record",
            );
            return Err(ledger.only_name().into_iter().fold(error, schemagen_core::Error::in_file));
        }
        let evidence =
            checkers.into_iter().map(Checker::finish).fold(Evidence::default(), Evidence::merge);
        let mut report = Report {
            engine,
            records: ledger.records + ledger.malformed_count,
            findings: misfits,
            notes: Vec::new(),
        };
        report.add_obstacles(&fitted, &ledger);
        report.findings.extend(malformed(&ledger, engine));
        report.findings.extend(evidence.into_findings(&columns, &ledger));
        fixes::make_applicable(&mut report.findings, schema);
        Ok(report)
    }
}

impl Report {
    /// What stands in the way of the whole load: a note if an option is enough, else a finding.
    fn add_obstacles(&mut self, fitted: &Schema, ledger: &Ledger) {
        let refusals = fitted.losses.iter().filter(|loss| loss.kind == LossKind::Unreadable);
        let refusals = refusals.map(|loss| {
            (loss.clone(), Problem::Schema, !loss.why.contains("spark.sql.caseSensitive"))
        });
        let needs = ledger
            .layout
            .needs(self.engine)
            .into_iter()
            .map(|need| (need.note, Problem::Layout, need.needs_rewrite));
        for (loss, problem, is_finding) in refusals.chain(needs) {
            if is_finding {
                let effect = if problem == Problem::Layout && self.engine == Engine::Spark {
                    Effect::LosesRecords
                } else {
                    Effect::FailsLoad
                };
                self.findings.push(Finding::new(
                    loss.path,
                    problem,
                    effect,
                    1,
                    format!("{}: {}", loss.what, loss.why),
                ));
            } else {
                self.notes.push(loss.to_string());
            }
        }
    }
}

fn malformed(ledger: &Ledger, engine: Engine) -> Option<Finding> {
    let first = ledger.malformed.first()?;
    let effect = if engine == Engine::Spark { Effect::LosesRecords } else { Effect::FailsLoad };
    let examples = ledger.malformed.iter().filter_map(|bad| {
        Some(Example { location: ledger.locate(bad.place)?, value: bad.text.clone() })
    });
    let finding = Finding::new(
        Path::ROOT,
        Problem::Malformed,
        effect,
        ledger.malformed_count,
        first.flaw.message().to_owned(),
    );
    Some(Finding { examples: examples.collect(), ..finding })
}

/// The bytes that base64 text stands for, if it is valid as Jackson reads it: padded, with
/// spaces only between groups.
fn base64_length(mut text: &[u8]) -> Option<u64> {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut length = 0;
    while let rest @ [_, ..] = text.trim_ascii_start() {
        let (group, rest) = rest.split_first_chunk::<4>()?;
        let digits = group.iter().take_while(|byte| is_digit(byte)).count();
        if digits < 2 || group[digits..].iter().any(|byte| *byte != b'=') {
            return None;
        }
        (length, text) = (length + digits as u64 - 1, rest);
    }
    Some(length)
}
