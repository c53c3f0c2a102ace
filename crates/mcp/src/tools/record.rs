use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::{GetRecord, Result, Target};

use super::Tool;
use super::matches::{clipped, remarked_row};
use crate::page::Page;
use crate::scope::CallScope;

/// A TableGen record: its defm chain, classes and evaluated fields.
#[derive(Deserialize, JsonSchema)]
pub struct Record {
    target: String,
}

impl Tool for Record {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let target = Target::parse(&self.target, |path| scope.locate_target(path))?;
        let (card, incomplete) = scope.limited().ask(GetRecord { target, projects: scope.projects.clone() })?;
        page.incomplete = incomplete;
        let Some(card) = card else {
            page.summary = format!("No TableGen record was found for {}.", self.target);
            return Ok(());
        };
        page.summary = format!("record {}, from its outermost defm to its def.", card.name);
        for found in &card.chain {
            page.heading(&scope.show(&found.project, &found.path));
            let (place, text) = clipped(found.line.clone());
            page.row(&remarked_row(&place, &text, ""));
        }
        page.heading("Evaluated");
        card.listing().for_each(|line| page.row(&line));
        page.notes = card.notes;
        Ok(())
    }
}
