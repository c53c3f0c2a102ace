use std::path::PathBuf;

use anyhow::Result;
use symtrail_protocol::{Grep, GrepOutput, GrepPlace, GrepRequest, LocateWorkingFolder, Location};
use symtrail_rg::{Flag, has_piped_input};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::GrepArgs;
use crate::output::{Fields, Layout, MatchPrinter, Output, say};

pub fn grep(context: &Context, args: GrepArgs, output: &mut Output) -> Result<ExitReason> {
    let flags = &args.flags.0;
    let mut operands = Vec::from_iter(args.pattern.into_iter().chain(args.paths.into_iter().map(Into::into)));
    let (patterns, options, globs) =
        (flags.patterns(&mut operands)?, flags.pattern_options(), flags.texts(Flag::Glob)?);
    // A file of patterns may start with a byte-order mark, which the stored text never has.
    let patterns = Vec::from_iter(
        patterns
            .iter()
            .map(|it| it.strip_prefix('\u{feff}').filter(|_| flags.has(Flag::File)).unwrap_or(it).to_owned()),
    );
    let paths = Vec::from_iter(operands.into_iter().map(PathBuf::from));
    let reads_input = flags.reads_patterns_from_input() || flags.mode() == Some(Flag::Files);
    if paths.is_empty() && !reads_input && has_piped_input() {
        say("standard input is not searched, only the index; `symtrail rg` searches a pipe");
    }
    let scope = CommandScope::new(context, &args.scope);
    let within: Vec<Location> = match &paths[..] {
        [] => scope.projects(None)?.into_iter().map(|project| Location { project, path: Vec::new() }).collect(),
        paths => paths.iter().map(|path| scope.locate(path)).collect::<Result<_>>()?,
    };
    let projects: Vec<String> = within.iter().map(|location| location.project.clone()).collect();
    let globs_base = (!globs.is_empty()).then(|| scope.client.ask(LocateWorkingFolder { projects: projects.clone() }));
    let seeks_cr = !options.fixed && patterns.iter().any(|pattern| pattern.contains(r"\r"));

    let layout = match flags.mode() {
        _ if flags.has(Flag::Quiet) => Layout::Nothing,
        Some(Flag::Count | Flag::CountMatches) => Layout::Counts,
        Some(_) => Layout::Paths,
        None if flags.has(Flag::Vimgrep) || flags.has(Flag::OnlyMatching) => {
            Layout::EachMatch { is_match_only: flags.has(Flag::OnlyMatching) && !flags.has(Flag::InvertMatch) }
        }
        None => Layout::Lines,
    };
    let shows_lines = matches!(layout, Layout::Lines | Layout::EachMatch { .. });
    let (lines_before, lines_after) = flags.context()?.filter(|_| shows_lines).unwrap_or_default();
    let most_needed = if shows_lines || layout == Layout::Counts { usize::MAX } else { 1 };
    let no_dotfiles = (flags.setting(&[Flag::Hidden]) == Some(false)).then(|| "!.*".to_owned());
    let globs = Vec::from_iter(no_dotfiles.into_iter().chain(globs));
    let request = GrepRequest {
        options,
        patterns,
        is_inverted: flags.has(Flag::InvertMatch) && flags.mode() != Some(Flag::Files),
        within: within.into_iter().map(|location| GrepPlace { location, globs: globs.clone() }).collect(),
        globs_base: globs_base.transpose()?.flatten(),
        types: flags.texts(Flag::Type)?,
        excluded_types: flags.texts(Flag::TypeNot)?,
        max_lines: flags.value(Flag::MaxCount)?.unwrap_or(usize::MAX).min(most_needed),
        lines_before,
        lines_after,
        output: match flags.mode() {
            Some(Flag::Files | Flag::FilesWithoutMatch) => GrepOutput::OtherFiles,
            Some(Flag::CountMatches) => GrepOutput::MatchCount,
            _ if !shows_lines => GrepOutput::Count,
            _ if layout == Layout::Lines && !output.is_coloured => GrepOutput::Lines,
            _ => GrepOutput::Matches,
        },
        is_ranked: false,
    };

    let mut printer = MatchPrinter::new(output, &scope.client, layout);
    printer.fields = Fields {
        has_headings: flags.has_headings(printer.fields.has_headings),
        has_paths: flags.choice(&[Flag::WithFilename, Flag::NoFilename]) != Some(Flag::NoFilename),
        has_line_numbers: flags.choice(&[Flag::LineNumber, Flag::NoLineNumber]) != Some(Flag::NoLineNumber),
        has_columns: flags.has_columns(),
        ends_paths_with_nul: flags.has(Flag::Null),
        marks_gaps: (lines_before, lines_after) != (0, 0),
        flushes_each_file: printer.fields.flushes_each_file || flags.has(Flag::LineBuffered),
    };
    if layout == Layout::Nothing {
        printer.max_files = 1;
    }
    let ending = scope.when_current(&projects)?.stream(Grep { request }, |found| printer.take(&found))?;
    let is_found = printer.finish()?;
    if is_found && layout == Layout::Nothing {
        return Ok(ExitReason::Done);
    }
    say_all(&ending.notes);
    if !is_found && paths.is_empty() {
        scope.say_if_left_out(projects)?;
    }
    if !is_found && seeks_cr {
        say(r"every line end is searched as \n, so \r matches only a CR that ends no line");
    }
    Ok(conclude(is_found, &ending.incomplete))
}
