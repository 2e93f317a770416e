//! The `schemagen` command as a function, so that the Python package can run it too.
//! It parses arguments and prints; the library does the rest.

mod arguments;
mod commands;
mod outcome;
mod print;
mod progress;

use std::ffi::OsString;

use clap::Parser;
use schemagen::ErrorKind;
use schemagen::job::Input;

/// How a command ended, as its exit status.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    /// A strict loss, a stale file, data that does not fit, a breaking change or a conflict.
    Finding = 1,
    /// Bad usage or unreadable input.
    Failure = 2,
}

/// Runs a command line, the program's name first, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let status = match arguments::Cli::try_parse_from(&arguments) {
        Ok(cli) => commands::run(cli).unwrap_or_else(|error| {
            let status =
                if error.kind() == ErrorKind::Conflict { Status::Finding } else { Status::Failure };
            print::errors(error);
            status
        }),
        Err(usage) => {
            // Its message repeats an argument, which may be a URL with a secret.
            let shown = arguments.iter().map(|word| OsString::from(Input::path(word).name()));
            let usage = arguments::Cli::try_parse_from(shown).err().unwrap_or(usage);
            let _nowhere_to_report = usage.print();
            if usage.use_stderr() { Status::Failure } else { Status::Done }
        }
    };
    status as u8
}
