//! The lexical rules of CMake.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, is_blank, may_be_word, nonblank_before, run_end};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Holes, Interruption, Quote};
use symtrail_lang::syntax::{HASH_COMMENT, LexRule, Syntax, long_bracket};

pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name: |text, word| {
        nonblank_before(text, word.start) != b'\n' || byte_at(text, run_end(text, word.end, is_blank)) != b'('
    },
    ..Syntax::code(
        &[
            LexRule::Custom("#[", |lexer, at| long_bracket(lexer, at, at + 1, TokenKind::Comment)),
            HASH_COMMENT,
            LexRule::Quoted("\"", Quote::new(b'"').multiline().with(HOLES)),
            LexRule::Custom("[", bracket_argument),
            LexRule::Escape("\\"),
        ],
        "if elseif else endif foreach endforeach while endwhile function endfunction macro endmacro block endblock \
         break continue return",
    )
};

/// Inside an argument, as in `^[[:alpha:]]`, brackets are ordinary characters.
fn bracket_argument(lexer: &mut Lexer, at: usize) {
    if b" \t\n(".contains(&byte_before(lexer.text, at)) {
        long_bracket(lexer, at, at, TokenKind::String);
    }
}

/// A string holds `${x}` and `$ENV{x}`, with only names inside.
const HOLES: Holes = Holes::Custom(*b"$$", variable);

/// Reads `${A_${B}_C}` in one go, so that an unclosed one cannot outlast its string.
fn variable(text: &[u8], at: usize) -> Interruption {
    let brace = run_end(text, at + 1, is_ascii_word);
    if byte_at(text, brace) != b'{' {
        return Interruption::Text(brace);
    }
    let (mut end, mut depth) = (brace + 1, 0usize);
    loop {
        match byte_at(text, end) {
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            byte if may_be_word(byte) || b"$/.+-".contains(&byte) => {}
            _ => return Interruption::Names(brace + 1, end),
        }
        end += 1;
    }
}
