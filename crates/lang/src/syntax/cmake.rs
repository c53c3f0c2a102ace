//! CMake.

use super::{HASH_COMMENT, Rule, Syntax};
use crate::TokenKind;
use crate::bytes::{byte_at, byte_before, is_blank, nonblank_before, past, run_end};
use crate::lexer::Lexer;
use crate::quote::{Holes, Quote};

pub(super) static CMAKE: Syntax = Syntax {
    keyword_is_name: |text, word| {
        nonblank_before(text, word.start) != b'\n' || byte_at(text, run_end(text, word.end, is_blank)) != b'('
    },
    ..Syntax::code(
        &[
            Rule::Custom("#[", |lexer, at| long_bracket(lexer, at, at + 1, TokenKind::Comment)),
            HASH_COMMENT,
            Rule::Quoted("\"", Quote::new(b'"').multiline().with(Holes::CMake)),
            Rule::Custom("[", bracket_argument),
            Rule::Escape("\\"),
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

/// Marks from `start` on, if `[[` or `[=[` opens at `bracket`. Lua has the same form.
pub(super) fn long_bracket(lexer: &mut Lexer, start: usize, bracket: usize, kind: TokenKind) {
    let text = lexer.text;
    let second = run_end(text, bracket + 1, |byte| byte == b'=');
    if byte_at(text, second) == b'[' {
        let closer = [b"]", &text[bracket + 1..second], b"]"].concat();
        lexer.mark(start..past(text, second + 1, &closer), kind);
    }
}
