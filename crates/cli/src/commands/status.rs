use std::io::Write;

use anyhow::Result;
use symtrail_protocol::figures::{bytes, count, counted};
use symtrail_protocol::{CompilerStatus, FileList, GetIndexInfo, GetStatus, LastFetch, ProjectStatus, StatusReport};

use super::Context;
use crate::ExitReason;
use crate::args::StatusArgs;
use crate::output::{Output, printable, say};

/// How many files of each kind are named without `--all`.
const NAMED: usize = 5;

pub fn status(context: &Context, args: &StatusArgs, output: &mut Output) -> Result<ExitReason> {
    let (client, bar) = context.open(super::refresh_unless(args.no_refresh));
    let StatusReport { index, projects } = client.ask(GetStatus { names: args.project.clone() })?;
    drop(bar);
    if !output.is_json {
        let (index, info) = (index.unwrap_or_default(), client.ask(GetIndexInfo {})?);
        let folder = info.folder.unwrap_or_else(|| "on the server".to_owned());
        let figures = [counted(info.projects.len(), "project"), bytes(index.bytes), counted(index.segments, "segment")];
        let shown = if info.is_unrestricted { &figures[..] } else { &figures[..1] };
        writeln!(output, "Index {}: {}", printable(&folder), shown.join(", "))?;
        for (name, listing) in &index.remotes {
            writeln!(output, "{}", printable(&format!("Remote {name}: listed {}", outcome(listing))))?;
        }
    }
    for status in projects {
        if output.is_json {
            output.json(&status)?;
        } else {
            writeln!(output)?;
            for line in describe(&status, if args.all { usize::MAX } else { NAMED }) {
                writeln!(output, "{}", printable(&line))?;
            }
        }
    }
    Ok(ExitReason::Done)
}

fn outcome(fetch: &LastFetch) -> String {
    fetch.error.iter().fold(fetch.last_success(), |when, error| format!("{when}; the last try failed: {error}"))
}

fn describe(status: &ProjectStatus, named: usize) -> Vec<String> {
    let mut lines = vec![format!("{}  {}", status.project, status.source)];
    lines.extend(status.fetch.iter().map(|fetch| format!("  fetched {}", fetch.last_success())));
    lines.extend(status.commit.iter().map(|commit| format!("  commit: {commit}")));
    lines.extend(status.indexed.then(|| format!("  {}", status.totals())));
    lines.extend(status.problem.iter().map(|problem| format!("  {problem}")));
    lines.extend(status.named_options().iter().map(|(name, value)| format!("  {name}: {value}")));
    lines.extend(status.readers.iter().map(|readers| match &readers[..] {
        [] => "  readers: nobody".to_owned(),
        readers => format!("  readers: {}", readers.join(" ")),
    }));
    lines.extend(status.closed_by.iter().map(|owner| format!("  holds files of {owner}, so only its readers see it")));
    lines.extend(status.lists().iter().flat_map(|list| name_files(list, named)));
    if let Some(compiler) = &status.compiler {
        lines.extend(describe_facts(compiler, &compiler.lists(), named));
    }
    lines
}

fn describe_facts(status: &CompilerStatus, lists: &[FileList], named: usize) -> Vec<String> {
    let mut lines = vec![format!("  compiler facts for {}", status.coverage())];
    lines.extend(status.problems.iter().map(|problem| format!("  {problem}")));
    lines.extend(lists.iter().flat_map(|list| name_files(list, named)));
    lines
}

fn name_files(FileList { files, meaning, .. }: &FileList, named: usize) -> Vec<String> {
    let heading = (!files.is_empty()).then(|| format!("  {} {meaning}:", count(files.len())));
    let more = (files.len() > named)
        .then(|| format!("    and {} more, which `symtrail status --all` names", count(files.len() - named)));
    heading.into_iter().chain(files.iter().take(named).map(|file| format!("    {file}"))).chain(more).collect()
}

/// Tells of a project that has just been indexed, and of what its owner may want to put right.
pub fn say_problems(status: &ProjectStatus) {
    let mut lines = vec![format!("{}: {}", status.project, status.problem.clone().unwrap_or_else(|| status.totals()))];
    let mendable =
        status.lists().into_iter().filter(|list| matches!(list.name, "unread" | "invalid_bytes" | "unknown_encoding"));
    lines.extend(mendable.flat_map(|list| name_files(&list, NAMED)));
    if let Some(compiler) = &status.compiler {
        // Nearly every build has flags that libclang does not need, so only `status` lists them.
        let lists = Vec::from_iter(compiler.lists().into_iter().filter(|list| list.name != "dropped_flags"));
        lines.extend(describe_facts(compiler, &lists, NAMED));
    }
    say(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"));
}
