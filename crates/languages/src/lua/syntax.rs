//! The lexical rules of Lua.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, find_any, run_end};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::syntax::LexRule::{Custom, LineComment};
use symtrail_lang::syntax::{LexRule, Syntax, long_bracket};

pub(super) static SYNTAX: Syntax = Syntax::plain(RULES, KEYWORDS);
/// The same for the parser, to which `1.5` is one number.
pub(super) static CODE: Syntax = Syntax::code(RULES, KEYWORDS);

const RULES: &[LexRule] = &[
    Custom("--[", |lexer, at| long_bracket(lexer, at, at + 2, TokenKind::Comment)),
    LineComment("--"),
    Custom("[", |lexer, at| long_bracket(lexer, at, at, TokenKind::String)),
    Custom("\"", string),
    Custom("'", string),
];
const KEYWORDS: &str =
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

/// A string ends with its line, unless `\z` skips the line break.
fn string(lexer: &mut Lexer, start: usize) {
    let (text, mut at) = (lexer.text, start + 1);
    loop {
        at = find_any(text, at.min(text.len()), [text[start], b'\\', b'\n']);
        match (byte_at(text, at), byte_at(text, at + 1)) {
            (b'\\', b'z') => at = run_end(text, at + 2, |byte| byte.is_ascii_whitespace()),
            (b'\\', _) => at += 2,
            (last, _) => return lexer.mark(start..at + usize::from(last == text[start]), TokenKind::String),
        }
    }
}
