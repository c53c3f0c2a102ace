//! When the rules cannot settle a name: which symbols of that spelling it could still be, and which are likeliest.

use std::cmp::Reverse;

use symtrail_lang::is_test;
use symtrail_outline::{Kind, Role};

use super::analysis::Analysis;
use super::counterparts::is_private;
use super::includes::is_source_file;
use super::model::{Entity, Item};
use super::scopes::is_standard;
use super::usage::{Form, Usage};
use crate::session::Document;

/// Only the likeliest candidates have their parameters counted, since that reads their files' text.
const MAX_SIGNATURES_READ: usize = 24;

impl<'a> Analysis<'a> {
    /// Whether the rules leave it open that `usage` means `item`.
    pub fn could_mean(&self, usage: &Usage<'a>, item: Item<'a>) -> bool {
        let Item { document, symbol } = item;
        if matches!(usage.found.entities.first(), Some(Entity::Library { .. })) && !usage.found.is_guess {
            return symbol.name == "std" || is_standard(&document.outline.scope(&symbol, document.language));
        }
        if usage.form == Form::Member && !is_member(item) && symbol.kind != Kind::Macro {
            return false;
        }
        let is_plain_field = symbol.kind == Kind::Field && symbol.qualifier.is_empty();
        let is_unlinked = is_private(item) || is_plain_field || matches!(symbol.kind, Kind::Macro | Kind::Enumerator);
        // A macro in a header names whatever is in scope where it is used.
        let is_in_shared_macro = usage.form == Form::Loose && !is_source_file(&self.origin.path);
        !(is_unlinked && is_source_file(&document.path)) || is_in_shared_macro || self.is_compiled_with(document)
    }

    /// Whether the origin and the source file `other` may end up in one translation unit.
    fn is_compiled_with(&self, other: &'a Document) -> bool {
        self.sees(other, self.origin.file)
            || (includes_source(self.origin) && self.sees(self.origin, other.file))
            || is_sibling_fragment(self.origin, other)
    }

    /// Drops the candidates that `usage` cannot mean, and puts the likeliest first.
    pub fn rank(&self, usage: &Usage<'a>, items: &mut Vec<Item<'a>>) {
        let is_library = matches!(usage.found.entities.first(), Some(Entity::Library { .. }));
        if is_library {
            items.retain(|&item| self.could_mean(usage, item));
        }
        if items.len() < 2 {
            return;
        }
        self.reach(self.origin, |reach| _ = reach.all(self.session));
        let hints: Vec<&str> = usage.found.missing_bases.iter().copied().chain(usage.qualifier).collect();
        let likelihood = |item: &Item<'a>| {
            let Item { document, symbol } = *item;
            let owner = document.outline.scopes_outward(&symbol).next().map_or("", |(name, _)| name);
            let is_in_qualifier =
                document.outline.scopes_outward(&symbol).any(|(name, _)| Some(name) == usage.qualifier);
            let is_misplaced = match usage.form {
                Form::Member => !is_member(*item),
                Form::Plain => is_member(*item) && hints.is_empty(),
                Form::Loose => false,
            };
            let is_unlike = usage.arguments.is_some() != symbol.kind.is_callable()
                && matches!(
                    symbol.kind,
                    Kind::Function | Kind::Method | Kind::Field | Kind::Variable | Kind::Enumerator
                );
            let is_visible = self.reach(self.origin, |reach| reach.has_met(document.file));
            // A generated base is usually named after the class that it extends in turn.
            let likeness = hints.iter().map(|hint| shared_ending(hint, owner)).max();
            ((is_misplaced, !is_visible, !is_in_qualifier, is_test(&document.path), is_unlike), Reverse(likeness))
        };
        items.sort_by_cached_key(likelihood);
        if let Some(count) = usage.arguments {
            let likeliest = items.len().min(MAX_SIGNATURES_READ);
            items[..likeliest].sort_by_cached_key(|item| (likelihood(item).0, !self.may_take(*item, count)));
        }
    }

    fn may_take(&self, function: Item<'a>, count: usize) -> bool {
        let code = self.signature(function);
        let Some(open) = code.own_parameter_list() else { return true };
        let parameters = code.parameters(open);
        let is_out_of_line = function.symbol.role == Role::Definition && !function.symbol.qualifier.is_empty();
        parameters.get(count).map_or(parameters.len() == count, |next| next.default.is_some() || is_out_of_line)
            || parameters.iter().any(|parameter| parameter.declarator.is_pack)
    }
}

fn is_member(item: Item) -> bool {
    matches!(item.symbol.kind, Kind::Field | Kind::Method)
        || item.parent().is_some_and(|parent| parent.symbol.kind.is_type())
}

fn includes_source(document: &Document) -> bool {
    document.outline.imports().any(|import| is_source_file(import.path.as_bytes()))
}

/// Whether `user` may be one of several source files that a third includes: it is beside `owner`, and includes nothing.
fn is_sibling_fragment(user: &Document, owner: &Document) -> bool {
    let folder = |path: &[u8]| path.iter().rposition(|&byte| byte == b'/').map(|slash| path[..slash].to_vec());
    user.outline.imports().next().is_none() && folder(&user.path) == folder(&owner.path)
}

/// How many whole words two names in camel case end with in common.
fn shared_ending(left: &str, right: &str) -> usize {
    let shared = left.bytes().rev().zip(right.bytes().rev()).take_while(|(left, right)| left == right);
    shared.filter(|(byte, _)| byte.is_ascii_uppercase()).count()
}
