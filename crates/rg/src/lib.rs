//! `symtrail rg`: ripgrep's command line, output and exit status.
//!
//! The index only says which files cannot match. ripgrep's own crates walk the tree past those, and read and print the
//! rest, so its rules for files, line ends and binary data hold by construction.
//!
//! `flags` and `command_line` read what was asked. `walk` lists files, `searcher` reads one, and `report` prints them in
//! order. `hand_over` runs the real ripgrep wherever an index is of no use.

#![warn(missing_docs)]

mod command_line;
mod flags;
mod hand_over;
mod report;
mod searcher;
mod walk;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use symtrail_protocol::{Cancel, Client, Connector, GetShortlist, Refresh, SessionOptions, Shortlist};

pub use flags::{Flag, Flags};
pub use grep_cli::is_readable_stdin as has_piped_input;

use crate::command_line::CommandLine;
use crate::hand_over::Ripgrep;
use crate::report::Report;
use crate::walk::Walk;

/// Answers as `rg` does to `arguments`. `index_later` must start to index a work tree without waiting for that.
pub fn run(arguments: Vec<OsString>, connect: &Connector, index_later: impl Fn(&Path)) -> ExitCode {
    let ripgrep = Ripgrep::new(&arguments);
    // A wrapper that leads back here has been given the question already.
    let prepared =
        if ripgrep.has_come_back() { None } else { Some(prepare(&arguments, connect, &ripgrep, index_later)) };
    let reason = match prepared {
        Some(Ok(report)) => return report.print(&ripgrep),
        Some(Err(reason)) => format!("{reason:#}"),
        None => "the `rg` on the PATH leads back to symtrail".to_owned(),
    };
    eprintln!("rg: {}\n{}", reason.trim_end(), ripgrep.take_over());
    ExitCode::from(2)
}

/// An error is a reason to hand over. Nothing has been printed by then, so ripgrep words any mistake in its own way.
fn prepare(
    arguments: &[OsString],
    connect: &Connector,
    ripgrep: &Ripgrep,
    index_later: impl Fn(&Path),
) -> Result<Report> {
    let line = CommandLine::read(arguments, ripgrep)?;
    let must_answer = !ripgrep.exists();
    let lookup = line.lookup()?;
    if !must_answer && (lookup.is_none() || !line.paths.iter().any(|path| path.is_dir())) {
        bail!("every file must be read");
    }

    let working_folder = Some(std::env::current_dir()?.into());
    let session = SessionOptions { working_folder, refresh: Refresh::Always, ..SessionOptions::default() };
    let (client, mut walk) = (Client::new(connect(session), Cancel::NEVER), Walk::new(&line)?);
    for (number, folder) in line.paths.iter().enumerate().filter(|(_, path)| path.is_dir()) {
        let request = GetShortlist { folder: folder.into(), lookup: lookup.clone(), builds_index: must_answer };
        match client.ask(request)? {
            Shortlist::Paths(paths) => walk.reach(number, folder, paths),
            Shortlist::Everything if must_answer => walk.reach(number, folder, vec![Vec::new()]),
            Shortlist::Everything => bail!("most files must be read"),
            Shortlist::NotIndexedYet => {
                index_later(folder);
                bail!("{} has no index yet", folder.display())
            }
            Shortlist::NoProject => bail!("{} is in no project; add it with `symtrail index DIR`", folder.display()),
        }
    }
    Report::new(walk, line)
}
