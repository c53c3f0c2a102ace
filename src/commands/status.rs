use std::io::Write;

use anyhow::Result;
use symtrail_engine::figures::{bytes, count, counted};
use symtrail_engine::{CompilerStatus, Engine, ProjectStatus, Settings};

use crate::Outcome;
use crate::args::StatusArgs;
use crate::output::{Output, printable, say, with_progress_bar};

/// How many files of each kind are named without `--all`.
const NAMED: usize = 5;

const INVALID_BYTES: &str = "searched with invalid bytes replaced; name their encoding with --encoding";

pub fn status(engine: &Engine, args: &StatusArgs, output: &mut Output) -> Result<Outcome> {
    let settings = if args.no_refresh { engine.settings() } else { engine.current_settings() }?;
    say_lapsed_revisions(&settings);
    let projects = settings.select(&args.project)?;
    let stored = engine.stored_view(&settings, &projects)?;
    // A first index is no work for `status`, and may be under way.
    let indexed: Vec<String> = projects.iter().filter(|name| stored.is_indexed(name)).cloned().collect();
    let current = match args.no_refresh {
        true => stored.clone(),
        false => with_progress_bar(|progress| engine.current_view(&settings, &indexed, progress))?,
    };
    if !output.is_json {
        let (index, folder) = (current.index_status(), engine.folder().display().to_string());
        let figures = [
            counted(settings.project_names().len(), "project"),
            bytes(index.bytes),
            counted(index.segments, "segment"),
        ];
        writeln!(output, "Index {}: {}", printable(&folder), figures.join(", "))?;
    }
    for name in &projects {
        let status = if indexed.contains(name) { &current } else { &stored }.project_status(name)?;
        if output.is_json {
            output.json(&status)?;
        } else {
            writeln!(output)?;
            for line in describe(&status, if args.all { usize::MAX } else { NAMED }) {
                writeln!(output, "{}", printable(&line))?;
            }
        }
    }
    Ok(Outcome::Done)
}

fn describe(status: &ProjectStatus, named: usize) -> Vec<String> {
    let mut lines = vec![format!("{}  {}", status.project, status.source.display())];
    lines.extend(status.commit.iter().map(|commit| format!("  commit: {commit}")));
    lines.extend(status.indexed.then(|| format!("  {}", totals(status))));
    lines.extend(status.problem.iter().map(|problem| format!("  {problem}")));
    let (options, listed) = (&status.options, |path: &Option<String>| path.clone().map(|path| vec![path]));
    for (name, values) in [
        ("exclude", &options.exclude),
        ("include", &options.include),
        ("encoding", &options.encoding),
        ("types", &options.types),
        ("rev", &options.rev),
        (
            "readers",
            &status.readers.clone().map(|readers| if readers.is_empty() { vec!["nobody".to_owned()] } else { readers }),
        ),
        ("generated", &listed(&options.generated)),
        ("compile-commands", &listed(&options.compile_commands)),
        ("units", &options.units),
        ("scip", &listed(&options.scip)),
    ] {
        let values = values.as_deref().unwrap_or_default().join(" ");
        lines.extend((!values.is_empty()).then(|| format!("  {name}: {values}")));
    }
    for (files, meaning) in [
        (&status.unread, "not searched"),
        (&status.invalid_bytes, INVALID_BYTES),
        (&status.partly_parsed, "parsed only in part, so some of their definitions may be missing"),
        (&status.binary, "binary, so found by path only"),
        (&status.links, "symbolic links, which are not followed"),
        (&status.special, "pipes, sockets or devices, which are not opened"),
        (&status.submodules, "submodules, whose files are not in this repository"),
        (&status.excluded, "excluded by the options"),
        (&status.ignored, "ignored by git, or version-control data"),
    ] {
        lines.extend(name_files(files, meaning, named));
    }
    if let Some(compiler) = &status.compiler {
        lines.extend(describe_facts(compiler, named));
    }
    lines
}

fn describe_facts(status: &CompilerStatus, named: usize) -> Vec<String> {
    let units = match status.units {
        0 => String::new(),
        units => format!("; {} of {} done", count(status.units_done), counted(units, "unit")),
    };
    let mut lines = vec![format!("  compiler facts for {}{units}", counted(status.files, "file"))];
    lines.extend(status.problems.iter().map(|problem| format!("  {problem}")));
    for (files, meaning) in [
        (&status.failed_units, "failed in clang"),
        (&status.outdated_units, "out of date, until `symtrail index` parses them again"),
        (&status.outdated_files, "not as the compiler saw them, so answered without its facts"),
        (&status.absent_files, "described by the compiler, but not in the project"),
    ] {
        lines.extend(name_files(files, meaning, named));
    }
    lines
}

fn totals(status: &ProjectStatus) -> String {
    [counted(status.files, "file"), bytes(status.bytes), counted(status.lines as usize, "line")].join(", ")
}

fn name_files(files: &[String], meaning: &str, named: usize) -> Vec<String> {
    let heading = (!files.is_empty()).then(|| format!("  {} {meaning}:", count(files.len())));
    let more = (files.len() > named)
        .then(|| format!("    and {} more, which `symtrail status --all` names", count(files.len() - named)));
    heading.into_iter().chain(files.iter().take(named).map(|file| format!("    {file}"))).chain(more).collect()
}

pub fn say_lapsed_revisions(settings: &Settings) {
    for (source, revision) in settings.lapsed_revisions() {
        say(&printable(&format!(
            "{source}: --rev {revision} stands for nothing any more; give --rev again to drop it"
        )));
    }
}

/// Tells of a project that has just been indexed, and of what its owner may want to put right.
pub fn say_problems(status: &ProjectStatus) {
    let mut lines = vec![format!("{}: {}", status.project, status.problem.clone().unwrap_or_else(|| totals(status)))];
    lines.extend(name_files(&status.unread, "not searched", NAMED));
    lines.extend(name_files(&status.invalid_bytes, INVALID_BYTES, NAMED));
    lines.extend(status.compiler.iter().flat_map(|compiler| describe_facts(compiler, NAMED)));
    say(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"));
}
