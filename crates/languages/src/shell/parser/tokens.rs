//! A script's tokens as the parser needs them.
//!
//! A shell's brackets need not balance, as `case` and `[` show, so each is a token of its own and none is paired. What
//! opens and closes an expansion in a string is taken out of the string, so that it reads as it does outside one.

use std::ops::Range;

use symtrail_lang::{Token, TokenKind};

use crate::shell::syntax::SYNTAX;

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::with_capacity(text.len() / 4), 0);
    for Token { mut range, kind } in symtrail_lang::tokens(&SYNTAX, text) {
        signs(text, at..range.start, &mut tokens);
        at = range.end;
        if kind == TokenKind::String {
            let piece = &text[range.clone()];
            let opener = ["$", "${", "$(", "`"].into_iter().find(|opener| piece.ends_with(opener));
            at -= if matches!(piece, ")" | "}") { 1 } else { opener.map_or(0, str::len) };
            range.end = at;
        }
        // A string that ended with a brace would open an interpolation.
        let kind = if kind == TokenKind::String && text[..range.end].ends_with('{') { TokenKind::Number } else { kind };
        tokens.extend((!range.is_empty()).then_some(Token { range, kind }));
    }
    signs(text, at..text.len(), &mut tokens);
    tokens
}

/// Adds the brackets and escaped signs in `range`.
fn signs(text: &str, range: Range<usize>, tokens: &mut Vec<Token>) {
    let (bytes, mut at) = (&text.as_bytes()[..range.end], range.start);
    while at < range.end {
        let (length, kind) = match bytes[at..] {
            [b'\\', next, ..] if next != b'\n' && next.is_ascii() => (2, Some(TokenKind::Number)),
            [b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] => (1, Some(TokenKind::Keyword)),
            _ => (1, None),
        };
        tokens.extend(kind.map(|kind| Token { range: at..at + length, kind }));
        at += length;
    }
}
