//! C, C++, Objective-C and CUDA, read as they are written: without a preprocessor, and without knowing any type.
//!
//! `reader` cuts the file into statements, skipping function bodies and initializers byte by byte, and `directives`
//! lets it read every arm of an `#if`. `declaration` walks one statement and hands it to `types`, `functions`,
//! `variables`, `macro_made` or `objc`. A word that is spelled like a macro is taken for one wherever the statement
//! makes sense without it. Nothing here recurses, and each token is looked at a bounded number of times.
//!
//! The [`CppLexer`] is shared with the rules, which read signatures and bodies with it.

mod declaration;
mod directives;
mod functions;
mod keywords;
mod lexer;
mod macro_made;
mod objc;
mod reader;
mod statement;
mod types;
mod variables;

pub use keywords::{Keyword, looks_like_macro};
pub use lexer::{CppLexer, CppToken, CppTokenKind};
pub(crate) use reader::read;

use symtrail_lang::Language;

/// Whether words such as `class` and `new` are reserved. Objective-C counts, since it may be Objective-C++.
pub fn has_cpp_keywords(language: Language) -> bool {
    language != Language::C
}
