//! What a file page marks besides uses and definitions. It takes resolving every name, so a page asks for it apart.

use std::ops::RangeInclusive;

use symtrail_protocol::{Location, NameMarks};
use symtrail_resolve::{Project, Resolver};

use super::facts::{CurrentFacts, KnownSymbol};
use crate::document::span_of;
use crate::error::Result;
use crate::resolver_input::IndexedProject;
use crate::view::View;

impl View {
    pub fn name_marks(&self, location: &Location, lines: &RangeInclusive<u32>) -> Result<NameMarks> {
        let indexed = self.indexed(&location.project)?.filter(|indexed| indexed.has_current_analyses);
        let Some(indexed) = indexed else { return Ok(NameMarks::default()) };
        let project = IndexedProject::new(self, &indexed, None);
        let file = self.text_file(&project, location)?;
        let span = span_of(&project.text(file).unwrap_or_default(), 0, lines).into();
        let mut links = Resolver::new(&project, self.cancel.clone()).links(file, span);
        if let Some(facts) = CurrentFacts::of(&project) {
            // The compiler knows of uses that the rules miss.
            let is_used = |symbol: &KnownSymbol| !facts.references(symbol, false).is_empty();
            links.unreferenced.retain(|&offset| !facts.symbols_at(file, offset).iter().any(is_used));
            // It also chooses among the overloads that the resolver cannot tell apart.
            let is_settled = |offset| matches!(&facts.symbols_at(file, offset)[..], [only] if only.definitions.len() == 1 && only.kind.is_callable());
            links.with_several_definitions.retain(|&offset| !is_settled(offset));
        }
        project.check()?;
        let offsets = |offsets: Vec<u32>| offsets.into_iter().map(|offset| offset as usize).collect();
        Ok(NameMarks {
            with_several_definitions: offsets(links.with_several_definitions),
            unreferenced: offsets(links.unreferenced),
            is_complete: !links.is_cut_short,
        })
    }
}
