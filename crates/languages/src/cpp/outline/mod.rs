//! C, C++, Objective-C and CUDA, read as they are written: without the files that they include, and without
//! knowing any type.
//!
//! `reader` cuts the file into statements, skipping function bodies and initializers byte by byte, and `directives`
//! lets it read every arm of an `#if`. `declaration` walks one statement and hands it to `types`, `functions`,
//! `variables`, `macro_made` or `objc`. A word that is spelled like a macro is taken for one wherever the statement
//! makes sense without it. Each token is looked at a bounded number of times.
//!
//! `arms` notes which `#if` tests hold where. `own_macros` adds the names that a file declares by calling its own
//! macros, for which `expander` expands a call and `expanded` reads the result.
//!
//! The [`CppLexer`], [`Arms`] and [`Expansion`] are shared with the rules.

mod arms;
mod declaration;
mod directives;
mod expanded;
mod expander;
mod functions;
mod keywords;
mod lexer;
mod macro_made;
mod objc;
mod own_macros;
mod reader;
mod statement;
mod types;
mod variables;

pub use arms::{ArmTest, Arms};
pub use expanded::{CallPlace, Expansion};
pub use expander::{Expander, MacroText, SourceSpan};
pub use keywords::{Keyword, looks_like_macro};
pub use lexer::{CppLexer, CppToken, CppTokenKind};
pub use own_macros::{FUEL_FOR_A_CALL, skip_arguments};
pub(crate) use reader::read;

use symtrail_lang::Language;

/// Whether words such as `class` and `new` are reserved. Objective-C counts, since it may be Objective-C++.
pub fn has_cpp_keywords(language: Language) -> bool {
    language != Language::C
}
