//! GNU assembly, for any target.
//!
//! `#`, `;` and `@` start comments on some targets and are code on others, and a file does not say which it is for.
//! They are comments only where no target would write code that way; the rest stays code, which loses no reference.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, byte_before, is_blank, line_end, nonblank_before, run_end};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::syntax::{DOUBLE_QUOTED, LexRule, SLASH_COMMENT, STAR_COMMENT, Syntax, preprocessor};

pub(super) static SYNTAX: Syntax = Syntax {
    leaves_comments_as_code: true,
    ..Syntax::code(
        &[
            SLASH_COMMENT,
            STAR_COMMENT,
            DOUBLE_QUOTED,
            LexRule::Custom("'", character),
            LexRule::Custom("#", preprocessor::directive),
            LexRule::Custom("#", whole_line_comment),
            LexRule::Custom("#", trailing_comment),
            LexRule::Custom("@", whole_line_comment),
            LexRule::Custom("@", trailing_comment),
            LexRule::Custom(";", whole_line_comment),
            LexRule::Custom("!", whole_line_comment),
        ],
        "",
    )
};

/// The closing quote is optional in `'a`, and any other apostrophe is prose.
fn character(lexer: &mut Lexer, at: usize) {
    match lexer.text[at..] {
        [_, b'\\', byte, b'\'', ..] if byte != b'\n' => lexer.mark(at..at + 4, TokenKind::String),
        [_, byte, b'\'', ..] if byte != b'\n' => lexer.mark(at..at + 3, TokenKind::String),
        [_, b'"', ..] => lexer.mark(at..at + 2, TokenKind::String),
        _ => {}
    }
}

fn whole_line_comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if nonblank_before(text, at) != b'\n' {
        return;
    }
    // `!defined(X)` continues a condition, and `@@loop:` is a label.
    if b"!@".contains(&text[at]) && byte_at(text, run_end(text, at, |byte| byte == text[at])).is_ascii_graphic() {
        return;
    }
    // A continued line is part of a macro, where `;` separates statements.
    let end = line_end(text, at);
    if text[end - 1] != b'\\' {
        lexer.mark(at..end, TokenKind::Comment);
    }
}

/// A sign that stands alone, as in `ret # done`, unlike `#4`, `r0, # 4`, `a ## b` and `f@PLT`.
fn trailing_comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let stands_alone = is_blank(byte_before(text, at)) && byte_at(text, at + 1).is_ascii_whitespace();
    if stands_alone && nonblank_before(text, at) != b',' {
        lexer.mark(at..line_end(text, at), TokenKind::Comment);
    }
}
