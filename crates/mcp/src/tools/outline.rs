use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::{ListDefinitions, Occurrence, Result, scope_separator};

use super::Tool;
use super::matches::MatchTally;
use crate::page::Page;
use crate::scope::CallScope;

/// Definitions in a file or folder, with their line ranges.
#[derive(Deserialize, JsonSchema)]
pub struct OutlineTool {
    /// A file or folder.
    path: String,
}

impl Tool for OutlineTool {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let place = scope.locate_target(&self.path)?;
        let mut tally = MatchTally::default();
        page.incomplete =
            scope.limited().stream(ListDefinitions { place, projects: scope.projects.clone() }, |definitions| {
                if definitions.is_empty() {
                    return ControlFlow::Continue(());
                }
                let flow = tally.add(definitions.len(), page);
                write(&definitions, scope, page);
                flow
            })?;
        page.summary = format!("{}.", tally.words("definition", page));
        Ok(())
    }
}

fn write(definitions: &[Occurrence], scope: &CallScope, page: &mut Page) {
    if page.is_full() {
        return;
    }
    page.heading(&scope.show(&definitions[0].project, &definitions[0].path));
    for Occurrence { line, symbol, extent, language, .. } in definitions {
        let last = extent.as_ref().map(|extent| extent.last_line).filter(|last| *last > line.number);
        let last = last.map(|last| format!("-{last}")).unwrap_or_default();
        let separator = if symbol.scope.is_empty() { "" } else { scope_separator(*language) };
        page.row(&format!("{}{last} {} {}{separator}{}", line.number, symbol.kind_word(), symbol.scope, symbol.name));
    }
}
