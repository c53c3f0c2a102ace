use std::path::Path;

use anyhow::Result;
use symtrail_engine::{Engine, Question, Target};

use super::scope::{Scope, conclude};
use crate::Outcome;
use crate::args::{NavigateArgs, OutlineArgs};
use crate::output::{Layout, MatchPrinter, Output, say};

pub fn navigate(engine: &Engine, question: Question, args: &NavigateArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let mut opened = None;
    let target = Target::parse(&args.target, |path| {
        let (file, projects, view) = scope.open(Path::new(path))?;
        opened = Some((projects, view));
        anyhow::Ok(file)
    })?;
    let (projects, view) = match opened {
        Some(opened) => opened,
        None => scope.projects().and_then(|projects| Ok((projects.clone(), scope.view(&projects)?)))?,
    };
    let navigation = view.navigate(question, &target, &projects, args.scope.timeout)?;

    let hides_precision = !output.is_json && !output.is_terminal;
    let mut printer = MatchPrinter::new(output, &scope.settings, Layout::Lines);
    let _ = printer.take_occurrences(&navigation.results);
    let is_found = printer.finish()?;
    navigation.notes.iter().for_each(|note| say(note));
    let doubtful = navigation.results.iter().filter(|result| result.is_doubtful()).count();
    if hides_precision && doubtful > 0 && matches!(target, Target::Position(_)) {
        say(&format!("{doubtful} of these {} rows match by name only; --json says which", navigation.results.len()));
    }
    Ok(conclude(is_found, &navigation.incomplete))
}

pub fn outline(engine: &Engine, args: &OutlineArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let (place, projects, view) = scope.open(&args.path)?;
    let mut printer = MatchPrinter::new(output, &scope.settings, Layout::Lines);
    let incomplete =
        view.outline(&place, &projects, args.scope.timeout, &mut |found| printer.take_occurrences(&found))?;
    Ok(conclude(printer.finish()?, &incomplete))
}
