use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use symtrail_engine::{Engine, Occurrence, Position, Question, Target, TargetFile};

use super::scope::{Scope, conclude};
use crate::Outcome;
use crate::args::{NavigateArgs, OutlineArgs};
use crate::output::{Layout, MatchPrinter, Output, say};

pub fn navigate(engine: &Engine, question: Question, args: &NavigateArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let mut on_disk = None;
    let mut target = Target::parse(&args.target, |path| scope.locate_file(on_disk.insert(Path::new(path).to_owned())))?;
    let projects = match &target {
        Target::Position(Position { file: TargetFile::Indexed(location), .. }) => vec![location.project.clone()],
        _ => scope.projects()?,
    };
    let view = scope.view(&projects)?;
    // A file that its project leaves out, such as one in a build folder, can still be asked about.
    if let (Target::Position(Position { file, .. }), Some(path)) = (&mut target, on_disk)
        && matches!(file, TargetFile::Indexed(location) if !view.has_file(location)? && path.is_file())
    {
        *file = TargetFile::Outside(path);
    }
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
    let file = if args.path.is_dir() {
        TargetFile::Indexed(scope.locate(&args.path)?)
    } else {
        scope.locate_file(&args.path)?
    };
    let view = match &file {
        TargetFile::Indexed(location) => Some((scope.view(std::slice::from_ref(&location.project))?, location)),
        TargetFile::Outside(_) => None,
    };
    let mut printer = MatchPrinter::new(output, &scope.settings, Layout::Lines);
    let mut sink = |definitions: Vec<Occurrence>| -> ControlFlow<()> { printer.take_occurrences(&definitions) };
    let incomplete = match view {
        Some((view, location)) if !args.path.is_file() || view.has_file(location)? => {
            view.outline(location, args.scope.timeout, &mut sink)?
        }
        _ => Occurrence::outline_of_outside(&args.path).map(sink).map(|_| Vec::new())?,
    };
    Ok(conclude(printer.finish()?, &incomplete))
}
