//! One syntax tree for many languages, and the kit that their parsers are built from.
//!
//! A language's parser is a set of functions over a [`Parser`]. It writes a [`Tree`] in a shared vocabulary: each node
//! has a [`NodeKind`], [`Modifiers`], and the [`Field`] that it fills in its parent. Types and patterns are made of the
//! same kinds of node as expressions. Scopes and the outline follow from the tree, by rules that name no language.
//!
//! Parsing never fails. Brackets are paired first, so an error spoils no more than the brackets around it.
//!
//! ```
//! use symtrail_ast::prelude::*;
//! use symtrail_ast::SyntaxFile;
//! use symtrail_lang::{Language, Syntax};
//!
//! static SYNTAX: Syntax = Syntax::code(&[], "def");
//!
//! fn function(p: &mut Parser) {
//!     let start = p.mark();
//!     p.expect("def");
//!     p.declared_name();
//!     p.finish(start, Declaration(Kind::Function));
//! }
//!
//! let lexicon = Lexicon { syntax: &SYNTAX, operators: &[] };
//! let tree = lexicon.parse("def boil def pour".into(), |p| p.repeat(function));
//! let file = SyntaxFile { id: 0, language: Language::Plain, tree: tree.into() };
//! assert_eq!(file.root().declared("pour").next().unwrap().span().start, 9);
//! ```

#![warn(missing_docs)]

mod assignments;
mod declarations;
mod imports;
mod kinds;
mod outline;
mod parser;
mod scopes;
mod tree;

pub use declarations::special_names;
pub use kinds::{Builtin, Field, LiteralKind, Modifiers, NodeKind, Operator};
pub use outline::write_outline;
pub use parser::{Lexicon, MAX_DEPTH, Mark, Parser, TokenClass};
pub use tree::{Node, NodeId, SyntaxFile, Tree};

/// The words that a parser is written in.
pub mod prelude {
    pub use symtrail_outline::{Kind, Span};

    pub use crate::NodeKind::*;
    pub use crate::{Builtin, Field, Lexicon, LiteralKind, Mark, Modifiers, NodeKind, Operator, Parser, TokenClass};
}
