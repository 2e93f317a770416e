//! From arguments to calls of the library.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use schemagen::job::{Delivery, Job, Product, read_schema};
use schemagen::scan::{Check, Infer, Input, Scan};
use schemagen::{Format, InputFormat, Origin, Result, Schema, WriteOptions};

use crate::arguments::{Changes, Cli, Command, Data, InferArguments, Output, Schemas, Verdict};
use crate::{Status, print, progress};

pub fn run(command: Command) -> Result<Status> {
    match command {
        Command::Convert { schemas, from } => convert(schemas, from, Format::Spark),
        Command::Bq2spark(schemas) => convert(schemas, Some(InputFormat::BigQuery), Format::Spark),
        Command::Spark2bq(schemas) => convert(schemas, Some(InputFormat::Spark), Format::BigQuery),
        Command::Infer(arguments) => infer(arguments),
        Command::Check { schema, data, changes, verdict } => {
            check(&schema, &data, &changes, &verdict)
        }
        Command::Diff { old, new, verdict } => diff(&old, &new, &verdict),
        Command::Merge { inputs, output } => merge(&inputs, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "schemagen", &mut script);
            print::result(&script).map(|()| Status::Done)
        }
    }
}

fn convert(schemas: Schemas, from: Option<InputFormat>, default: Format) -> Result<Status> {
    let job = job(schemas.output, default);
    deliver(&job, &job.convert(&schemas.inputs, from)?)
}

fn infer(arguments: InferArguments) -> Result<Status> {
    let InferArguments { data, like_spark, keep_order, required, dates, stats, base, output } =
        arguments;
    let base = base.map(|path| read_schema(&path, None)).transpose()?;
    let job = job(output, base.as_ref().map_or(Format::Spark, own_format));
    let listing =
        schemagen::scan::list(inputs(&data), job.to.engine().unwrap_or(schemagen::Engine::Spark))?;
    listing.refuse_to_overwrite(job.output.as_deref())?;
    let (scan, engine) = (scan(&data)?, job.to.engine());
    let found = Infer { scan, like_spark, keep_order, required, dates, stats, base, engine }
        .run(inputs(&data))?;
    found.stats.iter().for_each(print::aside);
    deliver(&job, &job.render(found.schema, &data.paths)?)
}

fn check(schema: &Path, data: &Data, changes: &Changes, verdict: &Verdict) -> Result<Status> {
    let mut schema = read_schema(schema, None)?;
    changes.matching.into_iter().for_each(|way| schema.match_with(way));
    changes.set.iter().try_for_each(|wanted| schema.set(wanted))?;
    // `--match` says how Spark gets the table.
    let engine = verdict.engine.or(changes.matching.map(|_| schemagen::Engine::Spark));
    let report = Check { scan: scan(data)?, engine }.run(&schema, inputs(data))?;
    if verdict.json { print::json(&report.to_json()) } else { print::report(&report) }?;
    Ok(if report.findings.is_empty() { Status::Done } else { Status::Finding })
}

fn diff(old: &Path, new: &Path, verdict: &Verdict) -> Result<Status> {
    let diff = schemagen::diff(&read_schema(old, None)?, &read_schema(new, None)?, verdict.engine);
    if verdict.json { print::json(&diff.to_json()) } else { print::diff(&diff) }?;
    Ok(if diff.is_breaking() { Status::Finding } else { Status::Done })
}

fn merge(inputs: &[PathBuf], mut output: Output) -> Result<Status> {
    let schemas =
        inputs.iter().map(|path| Ok((path.display().to_string(), read_schema(path, None)?)));
    let merged = schemagen::merge(
        schemas.collect::<Result<_>>()?,
        &std::mem::take(&mut output.changes.set),
    )?;
    let job = job(output, own_format(&merged));
    deliver(&job, &job.render(merged, inputs)?)
}

fn own_format(schema: &Schema) -> Format {
    if schema.origin == Origin::BigQuery { Format::BigQuery } else { Format::Spark }
}

fn job(output: Output, default: Format) -> Job {
    let Output { to, output, check, strict, changes, name, namespace, derive } = output;
    let options = WriteOptions { name, table: None, namespace, derives: derive };
    Job {
        to: to.unwrap_or(default),
        options,
        matching: changes.matching,
        overrides: changes.set,
        output,
        check,
        strict,
    }
}

fn scan(data: &Data) -> Result<Scan> {
    let mut scan = Scan {
        threads: data.threads.map(usize::from),
        on_progress: progress::bar(),
        ..Scan::default()
    };
    data.option.iter().try_for_each(|(key, value)| scan.options.set(key, value))?;
    Ok(scan)
}

fn inputs(data: &Data) -> impl Iterator<Item = Input<'static>> {
    data.paths.iter().map(Input::argument)
}

fn deliver(job: &Job, products: &[Product]) -> Result<Status> {
    for Product { task, written } in products {
        print::losses(&written.losses, (products.len() > 1).then(|| task.name()).as_deref());
    }
    match job.deliver(products)? {
        Delivery::Done => {
            let mut unfiled = products.iter().filter(|product| product.task.output.is_none());
            return unfiled
                .try_for_each(|product| print::result(&product.written.output))
                .map(|()| Status::Done);
        }
        Delivery::Refused => print::error(&"something would be lost, so --strict writes nothing"),
        Delivery::Stale(paths) => paths.iter().for_each(|path| {
            print::error(&format_args!("{} is stale; run this without --check", path.display()))
        }),
    }
    Ok(Status::Finding)
}
