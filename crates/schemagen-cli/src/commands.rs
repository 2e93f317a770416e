//! From arguments to one call of the library, and from its result to the terminal.

use std::path::PathBuf;

use clap::CommandFactory;
use schemagen::job::{self, Delivery, Destination, Input, Job, Outcome};
use schemagen::scan::{Check, Infer, Scan};
use schemagen::{Adjustments, Format, Result, WriteOptions};

use crate::arguments::{Changes, Cli, Command, Data, InferArguments, Output, Schemas};
use crate::{Status, print, progress};

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Convert { schemas, from } => convert(schemas, from, Format::Spark),
        Command::Bq2spark(schemas) => convert(schemas, Some(Format::BigQuery), Format::Spark),
        Command::Spark2bq(schemas) => convert(schemas, Some(Format::Spark), Format::BigQuery),
        Command::Infer(arguments) => infer(arguments),
        Command::Merge { inputs: schemas, output } => finish(&job(output).merge(inputs(&schemas))?),
        Command::Check { schema, data, changes, reporting } => {
            let check = Check {
                scan: scan(&data)?,
                engine: reporting.engine,
                adjustments: adjustments(changes),
            };
            let report = job::check(&check, Input::argument(schema), inputs(&data.paths))?;
            if reporting.json { print::json(&report.to_json()) } else { print::report(&report) }?;
            Ok(if report.findings.is_empty() { Status::Done } else { Status::Finding })
        }
        Command::Diff { old, new, reporting } => {
            let diff = job::diff(Input::argument(old), Input::argument(new), reporting.engine)?;
            if reporting.json { print::json(&diff.to_json()) } else { print::diff(&diff) }?;
            Ok(if diff.is_breaking() { Status::Finding } else { Status::Done })
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "schemagen", &mut script);
            print::result(&script)?;
            Ok(Status::Done)
        }
    }
}

fn convert(schemas: Schemas, from: Option<Format>, default: Format) -> Result<Status> {
    finish(&job(schemas.output).convert(inputs(&schemas.inputs), from, default)?)
}

fn infer(arguments: InferArguments) -> Result<Status> {
    let InferArguments { data, like_spark, keep_order, required, dates, stats, base, output } =
        arguments;
    let infer = Infer {
        scan: scan(&data)?,
        like_spark,
        keep_order,
        required,
        dates,
        stats,
        ..Infer::default()
    };
    let (outcome, stats) =
        job(output).infer(infer, base.map(Input::argument), inputs(&data.paths))?;
    if let Some(stats) = stats {
        print::aside(&stats);
    }
    finish(&outcome)
}

fn inputs(paths: &[PathBuf]) -> Vec<Input<'static>> {
    paths.iter().map(Input::argument).collect()
}

fn job(output: Output) -> Job {
    let Output { to, output, check, strict, changes, name, namespace, derive } = output;
    let options = WriteOptions { name, table: None, namespace, derives: derive };
    Job { to, options, adjustments: adjustments(changes), output, check, strict }
}

fn adjustments(changes: Changes) -> Adjustments {
    Adjustments { matching: changes.matching, overrides: changes.set }
}

fn scan(data: &Data) -> Result<Scan> {
    let mut scan = Scan {
        threads: data.threads.map(usize::from),
        on_progress: progress::bar(),
        ..Scan::default()
    };
    for (key, value) in &data.option {
        scan.options.set(key, value)?;
    }
    Ok(scan)
}

fn finish(outcome: &Outcome) -> Result<Status> {
    print::losses(&outcome.notes, None);
    let has_several = outcome.products.len() > 1;
    for product in &outcome.products {
        print::losses(&product.written.losses, has_several.then_some(&product.name));
    }
    match &outcome.delivery {
        Delivery::Done => {
            for product in &outcome.products {
                if product.destination == Destination::StandardOutput {
                    print::result(&product.written.output)?;
                }
            }
            return Ok(Status::Done);
        }
        Delivery::Stale(paths) => {
            for path in paths {
                print::error(&format_args!(
                    "{} is stale; run this without --check",
                    path.display()
                ));
            }
        }
        _ => print::error(&"something would be lost, so --strict writes nothing"),
    }
    Ok(Status::Finding)
}
