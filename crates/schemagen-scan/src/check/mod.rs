//! Says what an engine would do to data under a schema, before the load.

mod checker;
mod evidence;
mod findings;
mod fixes;
mod report;

use schemagen_core::engines::{Effect, Problem};
use schemagen_core::passes::Adjustments;
use schemagen_core::sources::Input;
use schemagen_core::{Engine, Loss, LossKind, Path, Remedy, Result, Schema, Step, TypeOverride};

pub use report::{Example, Finding, Report};

use self::checker::Checker;
use self::evidence::Evidence;
use crate::columns::Columns;
use crate::input::{Partitions, list};
use crate::pool::{Ledger, Scan};
use crate::scanner::{Framing, Leniency, Rules};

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
        let listing = list(inputs, engine)?;
        let mut report = Report {
            engine,
            records: 0,
            findings: Vec::new(),
            notes: Vec::from_iter(listing.note()),
        };
        report.take_partitions(&mut fitted, &Partitions::of(&listing.sources));

        let columns = Columns::new(fitted.fields, engine);
        let (checkers, ledger) =
            self.scan.run(listing.sources, &self.rules(engine), || Checker::new(&columns))?;
        report.records = ledger.records + ledger.malformed_count;
        if report.records == 0 {
            return Err(ledger.in_only_file(crate::no_record()));
        }
        for refusal in fitted.losses.into_iter().filter(|loss| loss.kind == LossKind::Unreadable) {
            report.add_obstacle(refusal, Problem::Schema);
        }
        for need in engine.rules().needs(&ledger.layout) {
            report.add_obstacle(need, Problem::Layout);
        }
        report.findings.extend(malformed(&ledger, engine));
        let evidence =
            checkers.into_iter().map(Checker::finish).fold(Evidence::default(), Evidence::merge);
        report.findings.extend(findings::from_evidence(evidence, &columns, &ledger));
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
        adjusted.losses.clear();
        adjusted.engine_losses.clear();
        Ok(adjusted)
    }

    fn rules(&self, engine: Engine) -> Rules {
        let options = &self.scan.options;
        Rules {
            leniency: if engine.rules().reads_lenient_json() {
                options.leniency
            } else {
                Leniency::STRICT
            },
            framing: match &options.line_separator {
                Some(separator) => Framing::Separator(separator.clone().into_bytes()),
                None => Framing::Free,
            },
            is_tolerant: true,
            like_spark: false,
            refuses_non_finite: false,
        }
    }
}

impl Report {
    /// The rows need not have a column that is filled from folders, but it must hold their values.
    fn take_partitions(&mut self, fitted: &mut Schema, partitions: &Partitions) {
        for field in &mut fitted.fields {
            let Some(partition) = partitions.for_column(&field.name, self.engine) else { continue };
            field.nullable = true;
            let misfits = partition.misfits(&field.data_type, self.engine);
            let Some(first) = misfits.first() else { continue };
            let path = Path::ROOT.join(Step::Field(field.name.clone()));
            let detail = format!(
                "the schema says {}, and a folder is {}={first}",
                field.data_type, partition.key
            );
            let mut finding =
                Finding::new(path.clone(), Problem::WrongType, Effect::FailsLoad, detail);
            finding.count = misfits.len() as u64;
            let data_type = partition.wider_type(&field.data_type, self.engine);
            finding.remedy = Some(Remedy::Set(TypeOverride { path, data_type }));
            self.findings.push(finding);
        }
    }

    /// What stands in the way of the whole load: a note if an option is enough, else a finding.
    fn add_obstacle(&mut self, obstacle: Loss, problem: Problem) {
        if obstacle.remedy.as_ref().is_some_and(Remedy::is_configuration) {
            return self.notes.push(obstacle);
        }
        let (effect, detail) = (
            self.engine.rules().effect_of(problem),
            format!("{}: {}", obstacle.what, obstacle.why),
        );
        let finding = Finding::new(obstacle.path, problem, effect, detail);
        self.findings.push(Finding { remedy: obstacle.remedy, ..finding });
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
