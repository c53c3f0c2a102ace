//! The `symtrail` command: arguments in, terminal output and an exit status out.

mod args;
mod commands;
mod output;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Done = 0,
    NothingFound = 1,
    /// An error, or an answer that may lack something.
    Trouble = 2,
    Interrupted = 130,
}

fn main() -> ExitCode {
    let outcome = commands::run(args::Cli::parse()).unwrap_or_else(|error| {
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            return Outcome::Done;
        }
        output::say(&format!("{error:#}"));
        let is_interruption = error.downcast_ref().is_some_and(symtrail_engine::Error::is_interruption);
        if is_interruption { Outcome::Interrupted } else { Outcome::Trouble }
    });
    ExitCode::from(outcome as u8)
}
