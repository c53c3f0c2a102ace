//! `search`.

use anyhow::Result;
use symtrail_protocol::{SearchAll, parse_query};

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::SearchArgs;
use crate::output::{Layout, MatchPrinter, Output, say};

pub fn search(context: &Context, args: &SearchArgs, output: &mut Output) -> Result<ExitReason> {
    let parsed = parse_query(&args.query.join(" "))?;
    let scope = CommandScope::new(context, &args.scope);
    let projects = scope.projects(Some(&parsed.query))?;

    let layout = if args.files_with_matches { Layout::Paths } else { Layout::Lines };
    let mut printer = MatchPrinter::new(output, &scope.client, layout);
    printer.max_files = args.max_files.map_or(usize::MAX, Into::into);
    let request = SearchAll { query: parsed.query.clone(), projects: projects.clone() };
    let ending = scope.when_current(&projects)?.stream(request, |found| printer.take(&found))?;
    let is_found = printer.finish()?;
    parsed.exclusion_note().inspect(|note| say(note));
    say_all(&ending.notes);
    if !is_found {
        scope.say_if_left_out(projects)?;
    }
    Ok(conclude(is_found, &ending.incomplete))
}
