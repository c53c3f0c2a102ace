//! The reader for every language that has a tree-sitter grammar.
//!
//! A language is a table of rules, in `languages`: each says what one kind of node means, and where its parts are.
//! One walk over the tree applies them and writes the outline. For the file being resolved, the same walk also
//! collects [`Bodies`], so nothing outside this module sees a syntax tree.
//!
//! Tables stand in for tree-sitter's queries because a query has to be compiled, which a command that re-reads one
//! edited file would wait for.

mod bodies;
mod definitions;
mod expressions;
mod imports;
mod languages;
mod parse;
mod rule;
mod selector;
mod table;
mod walk;

use symtrail_lang::Language;

pub use bodies::{Binding, Bodies, Expression, Use, Value};

use crate::Builder;
use walk::Walk;

/// Does nothing for a language with no grammar.
pub(crate) fn read<'a>(language: Language, path: &[u8], text: &'a str, builder: &mut Builder<'a>) {
    if let Some(grammar) = languages::grammar(language, path) {
        Walk::run(grammar, text, builder, false);
    }
}

/// What the outline of a file leaves out. It is empty for a language with no grammar.
pub fn bodies(language: Language, path: &[u8], text: &str) -> Bodies {
    let walk = |grammar| Walk::run(grammar, text, &mut Builder::new(text), true);
    languages::grammar(language, path).map(walk).unwrap_or_default()
}
