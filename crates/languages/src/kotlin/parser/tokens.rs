//! Names in backticks, which may hold spaces or be spelled like a keyword.

use symtrail_ast::Parser;
use symtrail_lang::bytes::{byte_at, byte_before, find_any};
use symtrail_lang::{Token, TokenKind};

use crate::kotlin::syntax::SYNTAX;

/// What backticks hold is one name, and the backticks themselves are hidden.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (bytes, mut tokens, mut taken) = (text.as_bytes(), Vec::with_capacity(text.len() / 8), 0);
    if text.starts_with("#!") {
        taken = find_any(bytes, 0, [b'\n']);
        tokens.push(Token { range: 0..taken, kind: TokenKind::Comment });
    }
    for token in symtrail_lang::tokens(&SYNTAX, text) {
        let Some(gap) = bytes.get(taken..token.range.start) else { continue };
        let start = gap.iter().position(|&byte| byte == b'`').map(|offset| taken + offset + 1);
        match start.map(|start| start..find_any(bytes, start, [b'`', b'\n'])) {
            Some(name) if name.end > token.range.start && byte_at(bytes, name.end) == b'`' => {
                taken = name.end + 1;
                let backtick = |at: usize| Token { range: at..at + 1, kind: TokenKind::Comment };
                tokens.extend([
                    backtick(name.start - 1),
                    Token { range: name, kind: TokenKind::Name },
                    backtick(taken - 1),
                ]);
            }
            _ => {
                taken = token.range.end;
                tokens.push(token);
            }
        }
    }
    tokens
}

/// The text of the current token, or nothing if backticks make it a plain name.
pub(super) fn keyword<'t>(p: &Parser<'t>) -> &'t str {
    if p.at_name() && byte_before(p.text().as_bytes(), p.span().start as usize) == b'`' { "" } else { p.peek() }
}
