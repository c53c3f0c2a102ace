//! Shell completions and manual pages, made from the same definitions as `--help`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use clap::CommandFactory;

use crate::ExitReason;
use crate::args::Cli;
use crate::output::Output;

pub fn completions(shell: clap_complete::Shell, output: &mut Output) -> Result<ExitReason> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "symtrail", &mut script);
    output.write_all(&script)?;
    Ok(ExitReason::Done)
}

pub fn manual(folder: &Path) -> Result<ExitReason> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(ExitReason::Done)
}
