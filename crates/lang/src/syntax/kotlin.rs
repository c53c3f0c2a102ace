//! Kotlin.

use super::{Rule, SINGLE_QUOTED, SLASH_COMMENT, Syntax};
use crate::bytes::{byte_at, byte_before, find_any};
use crate::lexer::Lexer;
use crate::quote::{Closer, Holes, Quote};

pub(super) static KOTLIN: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'`' || text[..word.start].ends_with(b"::"),
    ..Syntax::code(
        &[
            SLASH_COMMENT,
            Rule::NestedComment("/*", "*/"),
            Rule::Quoted("\"\"\"", Quote::until(Closer::QuoteRun(3)).raw().multiline().with(Holes::Kotlin)),
            Rule::Quoted("\"", Quote::new(b'"').with(Holes::Kotlin)),
            SINGLE_QUOTED,
            Rule::Custom("`", quoted_name),
        ],
        "as break class continue do else false for fun if in interface is null object package return super this \
         throw true try typealias val var when while",
    )
};

/// Tests are named with whole sentences, apostrophes included.
fn quoted_name(lexer: &mut Lexer, at: usize) {
    let end = find_any(lexer.text, at + 1, [b'`', b'\n']);
    if byte_at(lexer.text, end) == b'`' {
        lexer.position = end + 1;
    }
}
