use std::path::PathBuf;

use anyhow::{Result, anyhow};
use symtrail_protocol::{
    Case, Grep, GrepOutput, GrepPlace, GrepRequest, LocateWorkingFolder, Location, PatternOptions,
};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::GrepArgs;
use crate::output::{Layout, MatchPrinter, Output, say};

pub fn grep(context: &Context, args: GrepArgs, output: &mut Output) -> Result<ExitReason> {
    let (mut patterns, mut paths) = (args.regexp, args.paths);
    match args.pattern {
        Some(path) if !patterns.is_empty() => paths.insert(0, PathBuf::from(path)),
        Some(pattern) => patterns.push(pattern.into_string().map_err(|_| anyhow!("the pattern is not UTF-8"))?),
        None => {}
    }
    let scope = CommandScope::new(context, &args.scope);
    let within: Vec<Location> = match &paths[..] {
        [] => scope.projects(None)?.into_iter().map(|project| Location { project, path: Vec::new() }).collect(),
        paths => paths.iter().map(|path| scope.locate(path)).collect::<Result<_>>()?,
    };
    let projects: Vec<String> = within.iter().map(|location| location.project.clone()).collect();
    let globs_base =
        (!args.glob.is_empty()).then(|| scope.client.ask(LocateWorkingFolder { projects: projects.clone() }));
    let seeks_cr = !args.fixed_strings && patterns.iter().any(|pattern| pattern.contains(r"\r"));

    let layout = match () {
        () if args.files_with_matches => Layout::Paths,
        () if args.count => Layout::Counts,
        () if args.vimgrep || args.only_matching => {
            Layout::EachMatch { with_column: args.vimgrep, is_match_only: args.only_matching }
        }
        () => Layout::Lines,
    };
    let shows_lines = !matches!(layout, Layout::Paths | Layout::Counts);
    let around = |own: Option<u32>| own.or(args.context).filter(|_| shows_lines).unwrap_or(0);
    let request = GrepRequest {
        options: PatternOptions {
            case: match (args.ignore_case, args.smart_case) {
                (true, _) => Case::Insensitive,
                (_, true) => Case::Smart,
                _ => Case::Sensitive,
            },
            fixed: args.fixed_strings,
            whole_word: args.word_regexp,
            multiline: args.multiline,
        },
        patterns,
        within: within.into_iter().map(|location| GrepPlace { location, globs: args.glob.clone() }).collect(),
        globs_base: globs_base.transpose()?.flatten(),
        types: args.types,
        excluded_types: args.type_not,
        max_lines: args.max_count.unwrap_or(usize::MAX).min(if layout == Layout::Paths { 1 } else { usize::MAX }),
        lines_before: around(args.before_context),
        lines_after: around(args.after_context),
        output: match layout {
            Layout::Counts if args.only_matching => GrepOutput::MatchCount,
            Layout::Paths | Layout::Counts => GrepOutput::Count,
            Layout::Lines if !output.is_coloured => GrepOutput::Lines,
            _ => GrepOutput::Matches,
        },
        is_ranked: false,
    };

    let mut printer = MatchPrinter::new(output, &scope.client, layout);
    printer.marks_gaps = (request.lines_before, request.lines_after) != (0, 0);
    let ending = scope.when_current(&projects)?.stream(Grep { request }, |found| printer.take(&found))?;
    let is_found = printer.finish()?;
    say_all(&ending.notes);
    if !is_found && paths.is_empty() {
        scope.say_if_left_out(projects)?;
    }
    if !is_found && seeks_cr {
        say(r"every line end is searched as \n, so \r matches only a CR that ends no line");
    }
    Ok(conclude(is_found, &ending.incomplete))
}
