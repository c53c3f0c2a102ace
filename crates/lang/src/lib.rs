//! The names of languages, the kinds of tokens and symbols, and the kit that every language's lexer is built from.
//!
//! [`Language`], [`Kind`], [`Role`] and [`TokenKind`] are plain values that any crate may use. A language describes its
//! comments, strings and keywords with a [`Syntax`]. A [`Scanner`] then says what lies at given offsets, [`tokens()`]
//! lists everything for highlighting, and [`restart_points`] finds the lines where a scan may begin.
//!
//! ```
//! use symtrail_lang::syntax::{DOUBLE_QUOTED, SLASH_COMMENT};
//! use symtrail_lang::{Context, Scanner, Syntax};
//!
//! static SYNTAX: Syntax = Syntax::code(&[SLASH_COMMENT, DOUBLE_QUOTED], "int return");
//! let mut scanner = Scanner::new(&SYNTAX, "int count; // count");
//! assert_eq!(scanner.reference_at(6), Some(4..9));
//! assert_eq!(scanner.context_at(15), Context::Comment);
//! ```
//!
//! The work has two levels. [`lexer`] skips from one comment or string to the next, and `words` works out a name from
//! the bytes around it. Neither looks beyond the current line to decide anything, so text may be cut at any line end.
//! Text has LF line ends.

#![warn(missing_docs)]

pub mod bytes;
mod conventions;
mod flow_edge;
pub mod keywords;
mod kind;
mod language;
pub mod lexer;
mod macro_row;
pub mod paths;
pub mod quote;
mod registry;
mod scanner;
pub mod syntax;
mod tokens;
mod words;

pub use bytes::{line_around, line_end, lines};
pub use conventions::{has_generated_banner, is_test, is_vendored};
pub use flow_edge::FlowEdge;
pub use kind::{EmptyReason, Kind, Precision, Role};
pub use language::{Language, name_parts, scope_separator};
pub use macro_row::{MacroRow, WriterRow};
pub use scanner::{Context, Directives, Scanner, restart_points};
pub use syntax::Syntax;
pub use tokens::{TestLine, Token, TokenKind, tokens};

/// Raise this when a change to the kit alters what is stored for all languages. Every file is then read again.
pub const VERSION: u32 = 3;
