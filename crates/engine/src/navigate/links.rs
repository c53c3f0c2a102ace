//! What a file page marks besides uses and definitions. It takes resolving every name, so a page asks for it apart.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use symtrail_resolve::{Project, Resolver};

use super::facts::{CurrentFacts, Symbol};
use super::project::IndexedProject;
use crate::document::span_of;
use crate::{Location, Result, View};

/// Byte offsets of names in the file's text.
#[derive(Clone, Debug, Default)]
pub struct Links {
    pub with_several_definitions: BTreeSet<usize>,
    pub unreferenced: BTreeSet<usize>,
    pub is_complete: bool,
}

impl View {
    pub fn links(&self, location: &Location, lines: &RangeInclusive<u32>, time_limit: Duration) -> Result<Links> {
        let indexed = self.indexed(&location.project)?.filter(|indexed| indexed.has_current_analyses);
        let Some(indexed) = indexed else { return Ok(Links::default()) };
        let project = IndexedProject::new(self, &indexed, None);
        let file = self.text_file(&project, location)?;
        let span = span_of(&project.text(file).unwrap_or_default(), 0, lines).into();
        let mut links = Resolver::new(&project, Instant::now().checked_add(time_limit)).links(file, span);
        if let Some(facts) = CurrentFacts::of(&project) {
            // The compiler knows of uses that the rules miss.
            let is_used = |symbol: &Symbol| !facts.references(symbol, false).is_empty();
            links.unreferenced.retain(|&offset| !facts.symbols_at(file, offset).iter().any(is_used));
            // It also chooses among the overloads that the resolver cannot tell apart.
            let is_settled = |offset| matches!(&facts.symbols_at(file, offset)[..], [only] if only.definitions.len() == 1 && only.kind.is_callable());
            links.with_several_definitions.retain(|&offset| !is_settled(offset));
        }
        project.check()?;
        let offsets = |offsets: Vec<u32>| offsets.into_iter().map(|offset| offset as usize).collect();
        Ok(Links {
            with_several_definitions: offsets(links.with_several_definitions),
            unreferenced: offsets(links.unreferenced),
            is_complete: !links.is_cut_short,
        })
    }
}
