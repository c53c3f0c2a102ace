mod grep;
mod help;
mod index;
mod mcp;
mod navigate;
mod reload;
mod scope;
mod search;
mod serve;
mod status;
mod token;

use std::io::Write;

use anyhow::{Context as _, Result};
use etcetera::BaseStrategy;
use symtrail_engine::{Engine, Question};

use crate::Outcome;
use crate::args::{Cli, Command};
use crate::output::Output;

pub fn run(cli: Cli) -> Result<Outcome> {
    let folder = match cli.index {
        Some(folder) => folder,
        None => etcetera::base_strategy::choose_native_strategy()
            .context("name a folder for the index with --index")?
            .cache_dir()
            .join("symtrail"),
    };
    // A worker maps nothing of the index, and its parent tells how it ended.
    if !matches!(cli.command, Command::ClangWorker) {
        symtrail_engine::report_storage_faults();
    }
    let engine = Engine::new(&folder);
    let mut output = Output::new(cli.json, cli.color);
    let outcome = match cli.command {
        Command::Serve(args) => serve::serve(&engine, args, &mut output),
        Command::Index(args) => index::index(&engine, args, &mut output),
        Command::Search(args) => search::search(&engine, &args, &mut output),
        Command::Grep(args) => grep::grep(&engine, args, &mut output),
        Command::Def(args) => navigate::navigate(&engine, Question::Def, &args, &mut output),
        Command::Decls(args) => navigate::navigate(&engine, Question::Decls, &args, &mut output),
        Command::Refs(args) => navigate::navigate(&engine, Question::Refs, &args, &mut output),
        Command::Derived(args) => navigate::navigate(&engine, Question::Derived, &args, &mut output),
        Command::Overrides(args) => navigate::navigate(&engine, Question::Overrides, &args, &mut output),
        Command::Callers(args) => navigate::navigate(&engine, Question::Callers, &args, &mut output),
        Command::Callees(args) => navigate::navigate(&engine, Question::Callees, &args, &mut output),
        Command::Record(args) => navigate::record(&engine, &args, &mut output),
        Command::Outline(args) => navigate::outline(&engine, &args, &mut output),
        Command::Status(args) => status::status(&engine, &args, &mut output),
        Command::Mcp(args) => mcp::mcp(&engine, args),
        Command::Verify => index::verify(&engine, &mut output),
        Command::Remove { names } => index::remove(&engine, &names, &mut output),
        Command::Token { user } => token::token(&user, &mut output),
        Command::ClangWorker => symtrail_engine::run_clang_worker(),
        Command::Completions { shell } => help::completions(shell, &mut output),
        Command::Manual { folder } => help::manual(&folder),
    };
    let flushed = output.flush();
    outcome.and_then(|outcome| Ok(flushed.map(|()| outcome)?))
}
