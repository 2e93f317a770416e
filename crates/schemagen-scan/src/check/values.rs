//! Runs the checker over the data, under the options that the engine will really be given.

use schemagen_core::engines::{Effect, Obstacle, Reading};
use schemagen_core::sources::Source;
use schemagen_core::{Engine, Field, Result};

use super::Check;
use super::checker::Checker;
use super::evidence::Evidence;
use crate::columns::{Columns, Holds};
use crate::pool::Ledger;
use crate::scanner::{Framing, Kind, Leniency, NodeId, Rules};

pub(super) struct Judged {
    pub columns: Columns,
    pub evidence: Evidence,
    pub ledger: Ledger,
    /// What the engine needs to find the records.
    pub needs: Vec<Obstacle>,
}

impl Check {
    /// Only a scan shows which options the engine needs, and some of those change how it reads a
    /// value. In that rare case the data is read again.
    pub(super) fn judge_as_needed(
        &self,
        fields: Vec<Field>,
        engine: Engine,
        given: &Reading,
        sources: Vec<Source>,
    ) -> Result<Judged> {
        let again: Option<Vec<_>> = sources.iter().map(Source::again).collect();
        let mut first = self.judge(Columns::new(&fields, engine, given), sources)?;
        let needed = given.as_needed_for(&first.ledger.layout);
        if !first.may_differ_under(&needed) {
            return Ok(first);
        }
        let Some(sources) = again else {
            // A stream is gone, so it passes only once the user gives those options.
            for need in &mut first.needs {
                need.effect.get_or_insert(Effect::LosesRecords);
            }
            return Ok(first);
        };
        let second = self.judge(Columns::new(&fields, engine, &needed), sources)?;
        Ok(Judged { needs: first.needs, ..second })
    }

    fn judge(&self, columns: Columns, sources: Vec<Source>) -> Result<Judged> {
        let rules = self.rules(columns.engine);
        let (checkers, ledger) = self.scan.run(sources, &rules, || Checker::new(&columns))?;
        let evidence =
            checkers.into_iter().map(Checker::finish).fold(Evidence::default(), Evidence::merge);
        let needs = columns.engine.rules().needs(&columns.reading, &ledger.layout);
        Ok(Judged { columns, evidence, ledger, needs })
    }

    fn rules(&self, engine: Engine) -> Rules {
        let options = &self.scan.options;
        Rules {
            leniency: if engine.rules().reads_lenient_json() {
                options.leniency
            } else {
                Leniency::STRICT
            },
            framing: match &options.reading.line_separator {
                Some(separator) => Framing::Separator(separator.clone().into_bytes()),
                None => Framing::Free,
            },
            is_tolerant: true,
            like_spark: false,
            refuses_non_finite: false,
        }
    }
}

impl Judged {
    /// Whether a column took as text what the engine would parse under other options.
    fn may_differ_under(&self, other: &Reading) -> bool {
        let rules = self.columns.engine.rules();
        (0..).map(NodeId).zip(&self.columns.all).any(|(node, column)| {
            column.holds == Holds::Anything
                && rules.parses_any_value(other, &column.data_type)
                && !rules.parses_any_value(&self.columns.reading, &column.data_type)
                && node != NodeId::UNTRACKED
                && self.evidence.kinds_taken(node).iter().any(|kind| *kind != Kind::String)
        })
    }
}
