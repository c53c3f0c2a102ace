use std::io::Write;
use std::path::Path;

use anyhow::Result;
use symtrail_protocol::{GetRecord, ListDefinitions, Navigate, Question, Target};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::{NavigateArgs, OutlineArgs};
use crate::output::{Layout, MatchPrinter, Output, printable, say};

pub fn navigate(context: &Context, question: Question, args: &NavigateArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let (target, projects) = open_target(&scope, &args.target)?;
    let is_position = matches!(target, Target::Position(_));
    let navigation = scope.when_current(&projects)?.ask(Navigate { question, target, projects, most: usize::MAX })?;

    let hides_precision = !output.is_json && !output.is_terminal;
    let mut printer = MatchPrinter::new(output, &scope.client, Layout::Lines);
    let _ = printer.take_occurrences(&navigation.results);
    let is_found = printer.finish()?;
    say_all(&navigation.notes);
    let doubtful = navigation.results.iter().filter(|result| result.is_doubtful()).count();
    if hides_precision && doubtful > 0 && is_position {
        say(&format!("{doubtful} of these {} rows match by name only; --json says which", navigation.results.len()));
    }
    Ok(conclude(is_found, &navigation.incomplete))
}

pub fn record(context: &Context, args: &NavigateArgs, output: &mut Output) -> Result<ExitReason> {
    let scope = CommandScope::new(context, &args.scope);
    let (target, projects) = open_target(&scope, &args.target)?;
    let (card, incomplete) = scope.when_current(&projects)?.ask(GetRecord { target, projects })?;
    let Some(card) = card else { return Ok(conclude(false, &incomplete)) };
    say_all(&card.notes);
    if output.is_json {
        output.json(&card.row())?;
        return Ok(conclude(true, &incomplete));
    }
    let mut printer = MatchPrinter::new(output, &scope.client, Layout::Lines);
    let _ = printer.take_occurrences(&card.chain);
    printer.finish()?;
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
