//! The reader for every language that has a tree-sitter grammar.
//!
//! A [`Grammar`] has a table of rules: each says what one kind of node means, and where its parts are.
//! One walk over the tree applies them and writes the outline. For the file being resolved, the same walk also
//! collects [`Bodies`], so nothing outside this module sees a syntax tree.
//!
//! Tables stand in for tree-sitter's queries because a query has to be compiled, which a command that re-reads one
//! edited file would wait for.

mod bodies;
mod definitions;
mod expressions;
mod imports;
mod parse;
mod rule;
mod selector;
mod table;
mod walk;

pub use bodies::{Binding, Bodies, Expression, Use, ValueSource};
pub use table::Grammar;

use crate::Builder;
use walk::Walk;

/// The words that a language's table is written in.
pub mod prelude {
    pub use super::Grammar;
    pub use super::rule::Action::*;
    pub use super::rule::{Reach, Rule, on};
    pub use crate::{ImportKind, Kind};
}

impl Grammar {
    /// Parses `text`, and writes its outline.
    pub fn read<'a>(&'static self, text: &'a str, builder: &mut Builder<'a>) {
        Walk::run(self, text, builder, false);
    }

    /// Parses `text`, and gives what its outline leaves out.
    pub fn bodies(&'static self, text: &str) -> Bodies {
        Walk::run(self, text, &mut Builder::new(text), true)
    }

    /// The kinds of node and the fields that the rules name, and the grammar lacks. Such a rule never applies.
    pub fn unknown_names(&self) -> Vec<&'static str> {
        self.compile().1
    }
}
