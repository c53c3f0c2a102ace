//! Which macros a name may stand for.

use symtrail_outline::{Key, Kind};

use super::analysis::Analysis;
use super::code::Code;
use super::model::{Bindings, Entity, Found, Instance, Item};
use super::usage::Usage;

impl<'a> Analysis<'a> {
    /// Lets macros take the place of `found`, or stand beside it when they may be its other `#if` arm.
    pub fn with_macros(&self, found: Found<'a>, code: &Code<'a>, at: usize, is_called: bool) -> Found<'a> {
        let (word, offset) = (code.word(at), self.viewpoint(code, at).offset);
        if matches!(found.entities.first(), Some(Entity::Local(..))) {
            return found;
        }
        if found.is_empty() || found.is_guess {
            let is_linked = code.chain_start(at) < at;
            let macros = if is_linked && code.is_cpp { Found::default() } else { self.macros(word, offset, is_called) };
            return if macros.is_empty()
                || (macros.is_guess && (is_linked || !found.is_empty() || !found.missing_bases.is_empty()))
            {
                found
            } else {
                macros
            };
        }
        let is_free = |instance: &&Instance| {
            matches!(instance.item.symbol.kind, Kind::Function | Kind::Variable | Kind::Enumerator)
        };
        let mut documents: Vec<_> = found.instances().filter(is_free).map(|instance| instance.item.document).collect();
        documents.push(self.origin);
        documents.sort_by_key(|document| document.file);
        documents.dedup_by_key(|document| document.file);
        let macros = documents.into_iter().flat_map(|document| Item::all_named(document, word));
        let macros = macros.filter(|item| {
            applies(item, is_called) && (item.document.file != self.origin.file || item.symbol.offset < offset)
        });
        let mut entities = found.entities;
        entities.extend(macros.map(|item| Entity::Symbol(Instance::plain(item))));
        Found { entities, ..found }
    }

    /// Whether `item` is a macro that is in sight of a name with an ordinary meaning. [`Self::with_macros`] does not
    /// look that far, since nearly always there is none and finding that out takes every include.
    pub fn may_replace(&self, item: Item<'a>, usage: &Usage<'a>) -> bool {
        let is_ordinary = usage.found.instances().all(|instance| instance.item.symbol.kind != Kind::Macro);
        let is_in_force = || match item.document.file == self.origin.file {
            true => item.symbol.extent.end <= usage.name.start,
            false => self.sees(self.origin, item.document.file),
        };
        is_ordinary && applies(&item, usage.arguments.is_some()) && is_in_force()
    }

    /// The macros called `name` that are in force at `offset` in the origin.
    pub fn macros(&self, name: &'a str, offset: u32, is_called: bool) -> Found<'a> {
        let named_in = |document| Item::all_named(document, name).filter(move |item| applies(item, is_called));
        let (mut earlier, later): (Vec<Item>, Vec<Item>) =
            named_in(self.origin).partition(|item| item.symbol.offset < offset);
        if !earlier.is_empty() {
            earlier.reverse();
            return Found::items(earlier, &Bindings::default());
        }
        let mut files: Vec<_> =
            self.headers_with(Key::macro_named(name)).filter(|&file| file != self.origin.file).collect();
        self.reach(self.origin, |reach| {
            reach.meets_any(self.session, &files);
            files.retain(|&file| reach.has_met(file));
        });
        let mut visible: Vec<Item> = files.into_iter().flat_map(|file| named_in(self.document(file))).collect();
        visible.sort_by_key(|item| self.reach(self.origin, |reach| reach.rank(item.document)));
        if visible.is_empty() {
            // An include guard is tested just before it is defined.
            return Found::items(later, &Bindings::default()).guess_if(true);
        }
        let is_ambiguous = visible.iter().any(|item| item.document.file != visible[0].document.file);
        Found { is_ambiguous, ..Found::items(visible, &Bindings::default()) }
    }
}

/// Whether `item` is a macro that would replace a name. One with parameters replaces only a name that is called.
fn applies(item: &Item, is_called: bool) -> bool {
    let symbol = item.symbol;
    symbol.kind == Kind::Macro && (is_called || symbol.signature.end <= symbol.offset + symbol.name.len() as u32)
}
