//! The lexical rules of Kotlin.

use symtrail_lang::bytes::{byte_at, byte_before, find_any};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Closer, Holes, Interruption, Quote};
use symtrail_lang::syntax::{LexRule, SINGLE_QUOTED, SLASH_COMMENT, Syntax};

pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'`' || text[..word.start].ends_with(b"::"),
    ..Syntax::code(
        &[
            SLASH_COMMENT,
            LexRule::NestedComment("/*", "*/"),
            LexRule::Quoted("\"\"\"", Quote::until(Closer::QuoteRun(3)).raw().multiline().with(HOLES)),
            LexRule::Quoted("\"", Quote::new(b'"').with(HOLES)),
            SINGLE_QUOTED,
            LexRule::Custom("`", quoted_name),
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

/// A string holds `${x}` and `$x`.
const HOLES: Holes = Holes::Custom(*b"$$", |text, at| match byte_at(text, at + 1) {
    b'{' => Interruption::code(at + 2, b'}'),
    _ => Interruption::name(text, at + 1),
});
