//! The commands: arguments in, and terminal output and an exit status out.
//!
//! `args` defines every option. Each of `commands` opens one session through the
//! [`Connector`](symtrail_protocol::Connector) that [`run`] is given, and prints its answers through `output`. `serve`
//! and `daemon` are not here, since they start a service and do not ask one.

#![warn(missing_docs)]

#[allow(missing_docs, rustdoc::broken_intra_doc_links, reason = "clap prints doc comments as help")]
mod args;
mod commands;
mod output;

pub use args::{Cli, Command, DaemonCommand, NodeArgs, PublishArgs, ServeArgs, SourceArgs};
pub use commands::{new_token, run, say_problems};
pub use output::{Output, ProgressBar, say};

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitReason {
    /// It found something, or did its job.
    Done = 0,
    /// It found nothing, and searched everything.
    NothingFound = 1,
    /// An error, or an answer that may lack something.
    Trouble = 2,
    /// Ctrl-C stopped it.
    Interrupted = 130,
}

impl ExitReason {
    /// Tells the user of an error, and gives the exit status for it. A closed pipe is a normal end.
    pub fn of_error(error: &anyhow::Error) -> ExitReason {
        if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
            return ExitReason::Done;
        }
        say(&format!("{error:#}"));
        match error.downcast_ref() {
            Some(symtrail_protocol::Error::Interrupted(_)) => ExitReason::Interrupted,
            _ => ExitReason::Trouble,
        }
    }
}
