//! `search`.

use anyhow::Result;
use symtrail_protocol::TypedQuery;

use super::Context;
use super::scope::{CommandScope, conclude, say_all};
use crate::ExitReason;
use crate::args::SearchArgs;
use crate::output::{Layout, MatchPrinter, Output};

pub fn search(context: &Context, args: &SearchArgs, output: &mut Output) -> Result<ExitReason> {
    let typed = TypedQuery::new(&args.query.join(" "))?;
    let scope = CommandScope::new(context, &args.scope);
    let projects = scope.projects(typed.query())?;

    let layout = if args.files_with_matches { Layout::Paths } else { Layout::Lines };
    let mut printer = MatchPrinter::new(output, &scope.client, layout);
    printer.max_files = args.max_files.map_or(usize::MAX, Into::into);
    let client = scope.when_current(&projects)?;
    let search = typed.interpret(&client, &projects)?;
    let ending = search.stream(&client, projects.clone(), |found| printer.take(&found))?;
    let is_found = printer.finish()?;
    say_all(&search.notes());
    say_all(&ending.notes);
    if !is_found {
        scope.say_if_left_out(projects)?;
    }
    Ok(conclude(is_found, &ending.incomplete))
}
