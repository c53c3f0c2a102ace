//! The `symtrail` program. It only wires the engine to a front end: the commands, or for `serve` the site.

mod allocator;
mod cluster;
mod daemon;
mod reload;
mod serve;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use etcetera::BaseStrategy;
use symtrail_cli::{Cli, Command, ExitReason, Output};
use symtrail_engine::{Engine, LocalIndex, WORKER_COMMAND, run_clang_worker};
use symtrail_protocol::{Cancel, Canceller};
use symtrail_remote::{TeamServer, Token};

fn main() -> ExitCode {
    allocator::tune();
    // `index` and `serve` start this program again to parse with clang.
    if std::env::args_os().nth(1).is_some_and(|command| command == WORKER_COMMAND) {
        run_clang_worker();
    }
    run(Cli::from_arguments()).unwrap_or_else(|error| ExitCode::from(ExitReason::of_error(&error) as u8))
}

fn run(cli: Cli) -> Result<ExitCode> {
    let folder = match cli.index {
        Some(folder) => folder,
        None => etcetera::base_strategy::choose_native_strategy()
            .context("name a folder for the index with --index")?
            .cache_dir()
            .join("symtrail"),
    };
    symtrail_platform::report_storage_faults();
    let (engine, mut output) = (Engine::new(&folder), Output::new(cli.json, cli.color));
    if cli.server.is_some() && !cli.command.is_query() {
        bail!("only a query can be put to a server; leave out --server");
    }
    let server = cli.server.or_else(|| std::env::var("SYMTRAIL_SERVER").ok()).filter(|url| !url.is_empty());
    let outcome = match cli.command {
        command if let Some(url) = server.filter(|_| command.is_query()) => {
            let written = std::env::var("SYMTRAIL_TOKEN").ok().filter(|it| !it.trim().is_empty());
            let token = written.map(|it| Token::new(&it).context("SYMTRAIL_TOKEN must hold one word")).transpose()?;
            let server = TeamServer::new(&url, token).map_err(|cause| anyhow!("cannot use that server: {cause}"))?;
            symtrail_cli::run(command, &server.connector(), &Canceller::default(), &mut output)
        }
        Command::Serve(args) => serve::serve(&engine, args, &mut output),
        Command::Publish(args) => cluster::publish(&engine, args, &mut output),
        Command::Node(args) => cluster::node(&engine, args),
        Command::Daemon(command) => daemon::run(&engine, command, &mut output),
        Command::Rg { arguments } => {
            let index = LocalIndex::new(daemon::for_commands(engine.clone())?, Cancel::NEVER);
            return Ok(symtrail_rg::run(arguments, &index.connector(), |folder| daemon::index_later(&engine, folder)));
        }
        command => {
            let interrupt = Canceller::default();
            let index = LocalIndex::new(daemon::for_commands(engine)?, interrupt.token());
            let outcome = symtrail_cli::run(command, &index.connector(), &interrupt, &mut output);
            index.close();
            outcome
        }
    };
    let flushed = output.flush();
    outcome.and_then(|outcome| Ok(flushed.map(|()| ExitCode::from(outcome as u8))?))
}
