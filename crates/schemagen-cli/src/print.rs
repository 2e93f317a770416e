//! Results go to standard output and all else to standard error, in colour on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use schemagen::scan::Report;
use schemagen::{Diff, Error, ErrorKind, Loss, LossReport, Result, TableStatus};
use schemagen_core::text::{counted, is_unprintable, printable};

const BAD: Style = AnsiColor::Red.on_default().bold();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const NOTE: Style = AnsiColor::Cyan.on_default().bold();

/// `--quiet` hides them.
#[derive(Clone, Copy, PartialEq)]
pub enum Notes {
    Shown,
    Hidden,
}

/// A schema, a script or JSON.
pub fn result(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    if !stdout.is_terminal() {
        return unless_closed(stdout.write_all(bytes).and_then(|()| stdout.flush()));
    }
    let text = str::from_utf8(bytes).map_err(|_| {
        Error::new(ErrorKind::Usage, "this format is binary; write it to a file with -o")
    })?;
    // Spark's DDL and tree leave control characters in names as they are.
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) && c != '\n' && c != '\t' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    unless_closed(stdout.write_all(shown.as_bytes()))
}

pub fn json(value: &impl Display) -> Result<()> {
    result(format!("{value:#}\n").as_bytes())
}

/// A reader that has seen enough, such as `head`, is no failure.
fn unless_closed(outcome: io::Result<()>) -> Result<()> {
    outcome.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(Error::from(error).in_file("<stdout>"))
        }
    })
}

pub fn aside(text: &impl Display) {
    let _nowhere_to_report = anstream::stderr().write_all(text.to_string().as_bytes());
}

pub fn error(error: &dyn Display) {
    aside(&format_args!("{BAD}error:{BAD:#} {}\n", printable(&error.to_string())));
}

/// An error, and all that came with it.
pub fn errors(all: Error) {
    let summary = all.summary().map(str::to_owned);
    for one in all.into_each() {
        error(&one);
    }
    if let Some(summary) = summary {
        aside(&format_args!("{summary}\n"));
    }
}

pub fn losses(losses: &[Loss], file: Option<&str>, notes: Notes) {
    let file = file.map(|file| format!("{}: ", printable(file))).unwrap_or_default();
    for group in LossReport::group(losses)
        .iter()
        .filter(|group| notes == Notes::Shown || !group.kind.is_note())
    {
        let (style, label) = if group.kind.is_note() { (NOTE, "note") } else { (DOUBTFUL, "loss") };
        aside(&format_args!("{style}{label} ({}):{style:#} {file}{group}\n", group.kind.name()));
    }
}

pub fn report(report: &Report, notes: Notes) -> Result<()> {
    // An ok may rest on a setting, which is then no mere note.
    for note in report.notes.iter().filter(|note| notes == Notes::Shown || note.remedy.is_some()) {
        aside(&format_args!("{NOTE}note:{NOTE:#} {note}\n"));
    }
    let findings = report.findings.iter().map(|finding| {
        format!("{BAD}{}{BAD:#}: {}\n", finding.subject(), finding.describe(report.engine))
    });
    let (records, engine) = (counted(report.records, "record"), report.engine);
    let needs_setting = report.notes.iter().any(|note| note.remedy.is_some());
    let summary = match report.findings.len() {
        0 if needs_setting => {
            format!("{GOOD}ok:{GOOD:#} {engine} would load {records} whole, if set as noted\n")
        }
        0 => format!("{GOOD}ok:{GOOD:#} {engine} would load {records} whole\n"),
        count => format!("{} in {records}\n", counted(count as u64, "finding")),
    };
    styled(findings.chain([summary]))
}

pub fn diff(diff: &Diff) -> Result<()> {
    let changes = diff.changes.iter().map(|change| match change.breaks {
        Some(_) => format!("{BAD}breaking{BAD:#} {change}\n"),
        None => format!("{GOOD}safe{GOOD:#}     {change}\n"),
    });
    styled(changes)?;
    if diff.changes.is_empty() {
        aside(&"no changes\n");
    }
    if !diff.tables.is_empty() {
        let count = |status: &TableStatus| {
            format!(
                "{} {}",
                diff.tables.iter().filter(|table| table.status == *status).count(),
                status.name()
            )
        };
        let counts: Vec<_> = TableStatus::ALL.iter().map(count).collect();
        aside(&format_args!(
            "{}: {}\n",
            counted(diff.tables.len() as u64, "table"),
            counts.join(", ")
        ));
    }
    Ok(())
}

fn styled(lines: impl Iterator<Item = String>) -> Result<()> {
    let mut stdout = anstream::stdout();
    unless_closed(
        stdout.write_all(lines.collect::<String>().as_bytes()).and_then(|()| stdout.flush()),
    )
}
