use std::collections::HashMap;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_engine::{Item, Meaning, Occurrence, Result, View, scope_separator};

use super::Tool;
use super::matches::Tally;
use crate::page::Page;
use crate::scope::Scope;

/// List what a file or folder defines, with the lines that each definition covers. Far smaller than reading it.
#[derive(Deserialize, JsonSchema)]
pub struct Outline {
    /// A file or folder.
    path: String,
}

impl Tool for Outline {
    fn answer(&self, scope: &Scope, page: &mut Page) -> Result<()> {
        let place = scope.locate_target(&self.path)?;
        let view = scope.view_of_target(&place)?;
        let (mut tally, mut outcome) = (Tally::default(), Ok(()));
        page.incomplete = view.outline(&place, &scope.projects, scope.time_limit(), &mut |definitions| {
            if definitions.is_empty() {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(definitions.len(), page);
            outcome = write(&definitions, &view, scope, page);
            if outcome.is_ok() { flow } else { ControlFlow::Break(()) }
        })?;
        page.summary = format!("{}.", tally.words("definition", page));
        outcome
    }
}

fn write(definitions: &[Occurrence], view: &View, scope: &Scope, page: &mut Page) -> Result<()> {
    if page.is_full() {
        return Ok(());
    }
    let Occurrence { project, path, language, .. } = &definitions[0];
    let last_lines = match (!project.is_empty()).then(|| view.open(project, path)).transpose()? {
        Some(Item::Text(file)) => file.last_lines(),
        _ => HashMap::new(),
    };
    page.heading(&scope.show(project, path));
    for Occurrence { line, meaning: Meaning { name, kind, scope, .. }, .. } in definitions {
        let last = last_lines.get(&line.offset).filter(|last| **last > line.number as usize);
        let last = last.map(|last| format!("-{last}")).unwrap_or_default();
        let separator = if scope.is_empty() { "" } else { scope_separator(*language) };
        page.row(&format!("{}{last} {kind} {scope}{separator}{name}", line.number));
    }
    Ok(())
}
