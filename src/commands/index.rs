//! The commands that change or check the index.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::json;
use symtrail_engine::figures::{bytes, counted};
use symtrail_engine::{Config, Engine, Options, Progress, Registration, Source};

use super::status::{say_lapsed_revisions, say_problems};
use crate::Outcome;
use crate::args::SourceArgs;
use crate::output::{Output, ProgressBar, say};

/// How long an interrupted command may take to clear up. It may be stuck waiting for another writer.
const PATIENCE: Duration = Duration::from_secs(1);

/// With no source, in a git work tree and on an empty index, the source is that tree.
pub fn registration(engine: &Engine, args: SourceArgs) -> Result<Registration> {
    let mut registration = Registration {
        sources: args.sources.iter().map(|source| Source::parse(source)).collect(),
        source_roots: args.source_root,
        options: Options {
            exclude: args.exclude,
            encoding: args.encoding,
            rev: args.rev,
            generated: args.generated,
            compile_commands: args.compile_commands,
            units: args.units,
            scip: args.scip,
            ..Default::default()
        },
        config: args.config.as_deref().map(Config::load).transpose()?.unwrap_or_default(),
    };
    let settings = engine.settings()?;
    if !registration.names_sources()
        && settings.project_names().is_empty()
        && let Some(tree) = settings.unindexed_work_tree(".".as_ref())
    {
        say(&format!("adding {} to the index", tree.display()));
        registration.sources.push(Source::unnamed(tree));
    }
    Ok(registration)
}

pub fn index(engine: &Engine, args: SourceArgs, output: &mut Output) -> Result<Outcome> {
    let began = Instant::now();
    let projects = engine.register(&registration(engine, args)?)?;
    if !engine.exists() {
        bail!("there is nothing to index; name a folder, as in `symtrail index DIR`");
    }
    let (report, compiled) = interruptible(|progress| {
        let report = engine.update(&projects, progress, |_| {})?;
        report.repaired.iter().for_each(|damage| say(&format!("repaired {damage}")));
        Ok((report, engine.compile(&projects, progress)?))
    })?;

    let settings = engine.settings()?;
    say_lapsed_revisions(&settings);
    let view = engine.stored_view(&settings, &projects)?;
    let mut is_complete = report.obstacles.is_empty() && compiled.problems.is_empty();
    for name in &projects {
        let mut status = view.project_status(name)?;
        if let Some((_, obstacle)) = report.obstacles.iter().find(|(project, _)| project == name) {
            status.problem = Some(format!("{obstacle}; `symtrail remove {name}` drops the project"));
        }
        is_complete &= status.unread.is_empty() && status.problem.is_none();
        say_problems(&status);
        if output.is_json {
            output.json(&status)?;
        }
    }
    let (read, size) = (counted(report.read_files, "file"), bytes(report.read_bytes));
    let (seconds, total) = (began.elapsed().as_secs_f64(), bytes(view.index_status().bytes));
    let parsed = match compiled.parsed_units {
        0 => String::new(),
        units => format!(" and parsed {}", counted(units, "unit")),
    };
    say(&format!("read {read} ({size}){parsed} in {seconds:.1} s; the index takes {total}"));
    Ok(if is_complete { Outcome::Done } else { Outcome::Trouble })
}

pub fn verify(engine: &Engine, output: &mut Output) -> Result<Outcome> {
    if !engine.exists() && engine.settings()?.project_names().is_empty() {
        bail!("there is no index in {}", engine.folder().display());
    }
    let faults = engine.verify()?;
    faults.iter().for_each(|fault| say(&format!("damaged: {fault}")));
    if output.is_json {
        output.json(&json!({ "sound": faults.is_empty(), "damage": faults }))?;
    } else if faults.is_empty() {
        writeln!(output, "The index is sound.")?;
    }
    if !faults.is_empty() {
        bail!("run `symtrail index` to repair the index");
    }
    Ok(Outcome::Done)
}

pub fn remove(engine: &Engine, names: &[String], output: &mut Output) -> Result<Outcome> {
    interruptible(|progress| engine.remove(names, progress))?;
    for name in names {
        if output.is_json { output.json(&json!({ "removed": name }))? } else { say(&format!("removed {name}")) }
    }
    Ok(Outcome::Done)
}

/// Runs a writer with a progress bar. Ctrl-C makes it stop and take back what it wrote.
pub fn interruptible<T>(work: impl FnOnce(&Progress) -> symtrail_engine::Result<T>) -> Result<T> {
    let progress = Progress::default();
    let interrupted = progress.clone();
    ctrlc::set_handler(move || {
        interrupted.interrupt();
        std::thread::sleep(PATIENCE);
        std::process::exit(Outcome::Interrupted as i32);
    })?;
    let _bar = ProgressBar::follow(progress.clone());
    Ok(work(&progress)?)
}
