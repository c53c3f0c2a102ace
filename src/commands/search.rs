use anyhow::Result;
use symtrail_engine::{Engine, parse_query};

use super::scope::{Scope, conclude};
use crate::Outcome;
use crate::args::SearchArgs;
use crate::output::{Layout, MatchPrinter, Output, say};

pub fn search(engine: &Engine, args: &SearchArgs, output: &mut Output) -> Result<Outcome> {
    let parsed = parse_query(&args.query.join(" "))?;
    let mut scope = Scope::new(engine, &args.scope)?;
    let projects = scope.projects_for(&parsed.query)?;
    let view = scope.view(&projects)?;

    let layout = if args.files_with_matches { Layout::Paths } else { Layout::Lines };
    let mut printer = MatchPrinter::new(output, &scope.settings, layout);
    printer.max_files = args.max_files.map_or(usize::MAX, Into::into);
    let incomplete =
        view.search_all(&parsed.query, &projects, args.scope.timeout, &mut |found| printer.take(&found))?;
    let is_found = printer.finish()?;
    parsed.exclusion_note().inspect(|note| say(note));
    if !is_found {
        view.empty_search_notes(&parsed.query, &projects)?.iter().for_each(|note| say(note));
        scope.say_if_left_out(&view, &projects)?;
    }
    Ok(conclude(is_found, &incomplete))
}
