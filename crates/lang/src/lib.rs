//! What a file is written in, and what each part of its text is.
//!
//! [`Language::detect`] names a file's language. A [`Scanner`] then says what lies at given offsets, [`tokens`]
//! lists everything for highlighting, and [`restart_points`] finds the lines where a scan may begin.
//!
//! ```
//! use symtrail_lang::{Context, Language, Scanner};
//!
//! let text = "int count; // count";
//! let mut scanner = Scanner::new(Language::detect(b"src/main.c", text), text);
//! assert_eq!(scanner.reference_at(6), Some(4..9));
//! assert_eq!(scanner.context_at(15), Context::Comment);
//! ```
//!
//! The work has two levels. `lexer` skips from one comment or string to the next, by the rules in `syntax`, and
//! `words` works out a name from the bytes round it. Neither looks beyond the current line to decide anything, so
//! text may be cut at any line end. Text has LF line ends; paths are relative to the project and use `/`.
//!
//! [`ir`] has the finer lexemes of LLVM IR and MIR, and [`lit`] reads the RUN and check lines of a whole test.

mod bytes;
mod conventions;
mod detect;
pub mod ir;
mod keywords;
mod kind;
mod language;
mod lexer;
pub mod lit;
mod quote;
mod scanner;
mod sniff;
mod syntax;
mod tokens;
mod words;

pub use bytes::{line_around, line_end, lines};
pub use conventions::{is_generated, is_test};
pub use kind::{Kind, Role};
pub use language::{Language, scope_separator};
pub use scanner::{Context, Scanner, restart_points};
pub use tokens::{Token, TokenKind, tokens};

/// Raised whenever any answer of this crate changes, so that stored answers are worked out again.
pub const VERSION: u32 = 3;
