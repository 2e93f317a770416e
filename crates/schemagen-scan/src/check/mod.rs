//! Says what an engine would do to data under a schema, before the load.

mod checker;
mod evidence;
mod findings;
mod fixes;
mod obstacles;
mod other_types;
mod report;
mod values;

use schemagen_core::engines::{Misfit, Problem, Reading};
use schemagen_core::passes::Adjustments;
use schemagen_core::sources::Input;
use schemagen_core::{Engine, LossKind, Path, Remedy, Result, Rows, Schema};

pub use report::{Example, Finding, Report};

use self::values::Judged;
use crate::input::Files;
use crate::pool::{Ledger, Scan};

/// How to check data against a schema.
#[derive(Clone, Default)]
pub struct Check {
    /// How to read the data.
    pub scan: Scan,
    /// Whose rules apply. `None` is the one that `--match` is for, or else the schema's own, or
    /// else Spark.
    pub engine: Option<Engine>,
    /// Applied to the schema first.
    pub adjustments: Adjustments,
}

impl Check {
    /// Reads every byte of the inputs.
    pub fn run<'a>(
        &self,
        schema: &Schema,
        inputs: impl IntoIterator<Item = Input<'a>>,
    ) -> Result<Report> {
        let engine = schema.engine_or_own(self.engine.or(self.adjustments.engine()));
        let declared = self.adjusted(schema, engine)?;
        let mut fitted = engine.rules().fit(&declared).into_result()?;
        let files = Files::list(inputs, engine, &self.scan.options, None)?;
        let has_compressed_files = files.has_compressed_name();
        let reading = &Reading { has_compressed_files, ..self.scan.options.reading.clone() };
        let folder_keys = files.common_folder_keys();
        let mut report = Report { engine, records: 0, findings: Vec::new(), notes: files.skipped };
        report.check_partitions(&fitted.fields, &files.partitions);
        let shadows = report.take_shadowed(&mut fitted.fields, reading, &files.partitions);

        let Judged { columns, evidence, ledger, needs } =
            self.judge_as_needed(fitted.fields, engine, reading, files.sources)?;
        report.records = ledger.records + ledger.malformed_count;
        if report.records == 0 {
            return Err(ledger.in_only_file(crate::no_record()));
        }
        for refusal in fitted.losses.into_iter().filter(|loss| loss.kind == LossKind::Unreadable) {
            report.add_refusal(refusal);
        }
        for obstacle in files.obstacles.into_iter().chain(needs) {
            report.add_obstacle(obstacle);
        }
        let in_values = findings::from_evidence(evidence, &columns, &ledger);
        for found in malformed(&ledger, engine).into_iter().chain(in_values) {
            let misfit = Misfit { problem: found.problem, effect: found.effect };
            report
                .findings
                .push(Finding { effect: engine.rules().effect_with(reading, misfit), ..found });
        }
        report.explain_shadowed(shadows, reading, &files.partitions);
        report.excuse_filled(&declared.fields, &folder_keys, ledger.records);
        fixes::make_applicable(&mut report.findings, &declared, engine);
        Ok(report)
    }

    /// The schema to check by. What was lost on the way to it, and the folders that it may have
    /// been inferred from, say nothing of this data.
    fn adjusted(&self, schema: &Schema, engine: Engine) -> Result<Schema> {
        schema.check_limits()?;
        let mut schemas = [schema.clone()];
        self.adjustments.apply(&mut schemas, &[engine])?;
        let [mut adjusted] = schemas;
        if let Some(observed) = &mut adjusted.observed {
            observed.partitions.clear();
        }
        if !adjusted.rows.exist() {
            // The rows are in these files, whatever `--match` says.
            adjusted.rows = Rows::Planned;
        }
        adjusted.losses.clear();
        adjusted.engine_losses.clear();
        Ok(adjusted)
    }
}

fn malformed(ledger: &Ledger, engine: Engine) -> Option<Finding> {
    let detail = ledger.malformed.first()?.flaw.message().to_owned();
    let effect = engine.rules().effect_of(Problem::Malformed);
    let examples = (ledger.malformed.iter()).filter_map(|bad| {
        Some(Example { location: ledger.locate(bad.place)?, value: bad.text.clone() })
    });
    Some(Finding {
        count: ledger.malformed_count,
        examples: examples.collect(),
        remedy: Some(Remedy::RewriteFiles),
        ..Finding::new(Path::ROOT, Problem::Malformed, effect, detail)
    })
}
