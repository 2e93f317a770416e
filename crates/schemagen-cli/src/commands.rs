//! From arguments to one call of the library, and from its result to the terminal.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use schemagen::job::{self, Filter, Input, Job, StorageOptions};
use schemagen::scan::{Check, Infer, Scan};
use schemagen::{Adjustments, Format, Renaming, Result, WriteOptions};

use crate::arguments::{
    Changes, Cli, Command, Data, Files, InferArguments, Names, Output, Pick, Schemas,
};
use crate::print::{self, Notes};
use crate::{Status, outcome, progress};

pub fn run(cli: Cli) -> Result<Status> {
    let notes = if cli.quiet { Notes::Hidden } else { Notes::Shown };
    let convert = |schemas: Schemas, from, default| {
        let inputs = schema_inputs(&schemas.inputs, &schemas.files, &schemas.table)?;
        let job = job(schemas.output);
        outcome::report(&job.convert(inputs, from, default)?, &job, notes)
    };
    match cli.command {
        Command::Convert { schemas, from } => convert(schemas, from, Format::Spark),
        Command::Bq2spark(schemas) => convert(schemas, Some(Format::BigQuery), Format::Spark),
        Command::Spark2bq(schemas) => convert(schemas, Some(Format::Spark), Format::BigQuery),
        Command::Infer(arguments) => infer(arguments, notes),
        Command::Merge { inputs, table, files, output } => {
            let job = job(output);
            outcome::report(&job.merge(schema_inputs(&inputs, &files, &table)?)?, &job, notes)
        }
        Command::Check { schema, table, data, changes, reporting } => {
            let check = Check {
                scan: scan(&data)?,
                engine: reporting.engine,
                adjustments: adjustments(changes),
            };
            let schema = schema_beside(&schema, &data, table.table.as_deref())?;
            let report = job::check(&check, schema, inputs(&data.paths, &data.files)?)?;
            if reporting.json {
                print::json(&report.to_json())
            } else {
                print::report(&report, notes)
            }?;
            Ok(if report.findings.is_empty() { Status::Done } else { Status::Finding })
        }
        Command::Diff { old, new, table, files, reporting } => {
            let input = input_maker(&files)?;
            let side = |path: &Path| input(path).with_table(table.table.as_deref());
            let diff = job::diff(side(&old), side(&new), reporting.engine)?;
            print::losses(&diff.notes, None, notes);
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

fn infer(arguments: InferArguments, notes: Notes) -> Result<Status> {
    let InferArguments {
        data,
        like_spark,
        keep_order,
        required,
        dates,
        stats,
        base,
        table,
        output,
    } = arguments;
    let infer = Infer {
        scan: scan(&data)?,
        like_spark,
        keep_order,
        required,
        dates,
        stats,
        ..Infer::default()
    };
    let base = base.map(|base| schema_beside(&base, &data, table.as_deref())).transpose()?;
    let job = job(output);
    let (outcome, stats) = job.infer(infer, base, inputs(&data.paths, &data.files)?)?;
    if let Some(stats) = stats {
        print::aside(&stats);
    }
    outcome::report(&outcome, &job, notes)
}

/// Makes inputs of paths. The globs and the options are parsed once, however many those are.
fn input_maker(files: &Files) -> Result<impl Fn(&Path) -> Input<'static>> {
    let filter = Filter::new(&files.include, &files.exclude)?;
    let storage = StorageOptions::parse(&files.storage_option)?;
    Ok(move |path: &Path| {
        Input::argument(path).with_filter(filter.clone()).with_storage_options(storage.clone())
    })
}

fn inputs(paths: &[PathBuf], files: &Files) -> Result<Vec<Input<'static>>> {
    let input = input_maker(files)?;
    Ok(paths.iter().map(|path| input(path)).collect())
}

/// `--include` and `--exclude` are for the data alone.
fn schema_beside(path: &Path, data: &Data, table: Option<&str>) -> Result<Input<'static>> {
    let input = input_maker(&data.files)?;
    Ok(input(path).with_filter(Filter::default()).with_table(table))
}

fn schema_inputs(paths: &[PathBuf], files: &Files, pick: &Pick) -> Result<Vec<Input<'static>>> {
    Ok(inputs(paths, files)?
        .into_iter()
        .map(|input| input.with_table(pick.table.as_deref()))
        .collect())
}

fn job(output: Output) -> Job {
    let Output { to, output, package, check, strict, changes, names, name, namespace, derive } =
        output;
    let options = WriteOptions { name, table: None, namespace, derives: derive };
    let Names { rename, drop, fix_names } = names;
    let renaming = Renaming { renames: rename, drops: drop, fix_names, engine: None };
    Job { to, options, adjustments: adjustments(changes), renaming, output, package, check, strict }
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
