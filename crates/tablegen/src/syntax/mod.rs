//! The syntax of one file, from LLVM 3 on.
//!
//! The tree lives in an [`Arena`] and borrows the text. Broken source gives a tree too, of what was understood, in
//! linear time. [`MAX_NESTING`] and [`MAX_SUFFIXES`] bound the depth of a tree, so it is safe to walk by recursion.

mod lexer;
mod parser;
mod statements;
mod tree;
mod values;

pub use bumpalo::Bump as Arena;
pub use tree::*;

/// How deeply statements and values may nest.
pub const MAX_NESTING: usize = 128;

/// How many fields and slices may follow one value, as in `a.b[0].c{3}`.
pub const MAX_SUFFIXES: usize = 8;

/// Parses a file. Text past 4 GB is left out, since offsets have 32 bits.
pub fn parse<'a>(arena: &'a Arena, text: &'a str) -> ParsedFile<'a> {
    parser::Parser::new(arena, &text[..text.floor_char_boundary(u32::MAX as usize)]).file()
}
