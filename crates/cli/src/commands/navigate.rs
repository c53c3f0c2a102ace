use std::io::Write;
use std::path::Path;

use anyhow::Result;
use symtrail_protocol::{
    FindPaths, GetRecord, ListDefinitions, Navigate, NavigationOptions, Occurrence, Question, Target,
};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::{AnswerArgs, NavigateArgs, OutlineArgs, PathArgs, RecordArgs};
use crate::output::{Layout, MatchPrinter, Output, printable, say};

pub fn navigate(context: &Context, question: Question, args: &NavigateArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let (target, projects) = open_target(&scope, &args.target)?;
    let (is_position, options) = (matches!(target, Target::Position(_)), options(&scope, &args.answer));
    let navigation =
        scope.when_current(&projects)?.ask(Navigate { options, ..Navigate::new(question, target, projects) })?;

    let is_found = print(&navigation.results, &scope, args.answer.vimgrep, output)?;
    say_all(&navigation.notes);
    let count = |is_counted: fn(&Occurrence) -> bool| navigation.results.iter().filter(|it| is_counted(it)).count();
    let (doubtful, indirect) = (count(Occurrence::is_doubtful), count(|it| it.symbol.via.is_some()));
    if !output.is_json && !output.is_terminal {
        let total = navigation.results.len();
        if doubtful > 0 && is_position {
            say(&format!("{doubtful} of these {total} rows match by name only; --json says which"));
        }
        if indirect > 0 && question != Question::Includers {
            say(&format!(
                "{indirect} of these {total} rows are indirect; --json gives their `via`, and --direct leaves them out"
            ));
        }
    }
    Ok(conclude(is_found, &navigation.incomplete))
}

pub fn path(context: &Context, args: &PathArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let ((from, mut projects), (to, home)) = (open_target(&scope, &args.from)?, open_target(&scope, &args.to)?);
    if from.file().is_none() && !home.iter().all(|it| projects.contains(it)) {
        projects = home;
    }
    let options = options(&scope, &args.answer);
    let rows = scope.when_current(&projects)?.ask(FindPaths { from, to, projects, options })?.into_rows();
    let is_found = print(&rows.results, &scope, args.answer.vimgrep, output)?;
    say_all(&rows.notes);
    Ok(conclude(is_found, &rows.incomplete))
}

/// Returns whether there was any row.
fn print(rows: &[Occurrence], scope: &CommandScope, is_vimgrep: bool, output: &mut Output) -> Result<bool> {
    let mut printer = MatchPrinter::new(output, &scope.client, Layout::Lines);
    if is_vimgrep {
        (printer.fields.has_headings, printer.fields.has_columns) = (false, true);
    }
    let _ = printer.take_occurrences(rows);
    Ok(printer.finish()?)
}

fn options(scope: &CommandScope, args: &AnswerArgs) -> NavigationOptions {
    // A path that exists is read from the working folder, as the shell completed it.
    let within = args.within.iter().map(|written| {
        let (negation, path) = written.split_at(usize::from(written.starts_with('!')));
        let place = Path::new(path).exists().then(|| scope.locate(Path::new(path)).ok()).flatten();
        place.map_or_else(|| written.clone(), |place| [negation, &place.glob()].concat())
    });
    let AnswerArgs { no_tests, direct, reads, depth, .. } = *args;
    NavigationOptions { within: within.collect(), no_tests, direct, reads, depth, arch: args.arch.clone() }
}

pub fn record(context: &Context, args: &RecordArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let (target, projects) = open_target(&scope, &args.target)?;
    let (card, incomplete) = scope.when_current(&projects)?.ask(GetRecord { target, projects })?;
    let Some(card) = card else { return Ok(conclude(false, &incomplete)) };
    say_all(&card.notes);
    if output.is_json {
        output.json(&card.row())?;
        return Ok(conclude(true, &incomplete));
    }
    print(&card.chain, &scope, false, output)?;
    for line in [String::new()].into_iter().chain(card.listing()) {
        writeln!(output, "{}", printable(&line))?;
    }
    Ok(conclude(true, &incomplete))
}

pub fn outline(context: &Context, args: &OutlineArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let place = scope.locate_target(&args.path)?;
    let projects = scope.projects_for(Some(&place))?;
    let mut printer = MatchPrinter::new(output, &scope.client, Layout::Lines);
    let incomplete = scope
        .when_current(&projects)?
        .stream(ListDefinitions { place, projects }, |found| printer.take_occurrences(&found))?;
    Ok(conclude(printer.finish()?, &incomplete))
}

/// The target, and the projects to ask about it.
fn open_target(scope: &CommandScope, written: &str) -> Result<(Target, Vec<String>)> {
    // A path alone is read as a name, so the file is kept here.
    let mut file = None;
    let target = Target::parse(written, |path| anyhow::Ok(file.insert(scope.locate_target(Path::new(path))?).clone()))?;
    Ok((target, scope.projects_for(file.as_ref())?))
}
