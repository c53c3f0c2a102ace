use std::io::Write;
use std::path::Path;

use anyhow::Result;
use symtrail_engine::{Engine, Question, Target, View};

use super::scope::{Scope, conclude};
use crate::Outcome;
use crate::args::{NavigateArgs, OutlineArgs};
use crate::output::{Layout, MatchPrinter, Output, printable, say};

pub fn navigate(engine: &Engine, question: Question, args: &NavigateArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let (target, projects, view) = open_target(&mut scope, &args.target)?;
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

pub fn record(engine: &Engine, args: &NavigateArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let (target, projects, view) = open_target(&mut scope, &args.target)?;
    let (card, incomplete) = view.record(&target, &projects, args.scope.timeout)?;
    let Some(card) = card else { return Ok(conclude(false, &incomplete)) };
    card.notes.iter().for_each(|note| say(note));
    if output.is_json {
        output.json(&card.row())?;
        return Ok(conclude(true, &incomplete));
    }
    let mut printer = MatchPrinter::new(output, &scope.settings, Layout::Lines);
    let _ = printer.take_occurrences(&card.chain);
    printer.finish()?;
    let colon = if card.superclasses.is_empty() { "" } else { " : " };
    let opening = format!("def {}{colon}{} {{", card.name, card.superclasses.join(", "));
    let fields = card.fields.iter().map(|field| format!("  {} {} = {};", field.type_name, field.name, field.value));
    let siblings = (!card.siblings.is_empty()).then(|| format!("// Made with it: {}", card.siblings.join(" ")));
    for line in [String::new(), opening].into_iter().chain(fields).chain(["}".to_owned()]).chain(siblings) {
        writeln!(output, "{}", printable(&line))?;
    }
    Ok(conclude(true, &incomplete))
}

pub fn outline(engine: &Engine, args: &OutlineArgs, output: &mut Output) -> Result<Outcome> {
    let mut scope = Scope::new(engine, &args.scope)?;
    let (place, projects, view) = scope.open(&args.path)?;
    let mut printer = MatchPrinter::new(output, &scope.settings, Layout::Lines);
    let incomplete =
        view.outline(&place, &projects, args.scope.timeout, &mut |found| printer.take_occurrences(&found))?;
    Ok(conclude(printer.finish()?, &incomplete))
}

/// The target, the projects to ask, and a view of them.
fn open_target(scope: &mut Scope, written: &str) -> Result<(Target, Vec<String>, View)> {
    let mut opened = None;
    let target = Target::parse(written, |path| {
        let (file, projects, view) = scope.open(Path::new(path))?;
        opened = Some((projects, view));
        anyhow::Ok(file)
    })?;
    let (projects, view) = match opened {
        Some(opened) => opened,
        None => scope.projects().and_then(|projects| Ok((projects.clone(), scope.view(&projects)?)))?,
    };
    Ok((target, projects, view))
}
