//! The lexical rules of Python.

use symtrail_lang::bytes::word_before;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Closer, Holes, Quote};
use symtrail_lang::syntax::{HASH_COMMENT, LexRule, Syntax};
use symtrail_lang::{Token, TokenKind, bytes::line_end};

pub(super) static SYNTAX: Syntax = Syntax {
    has_bare_fractions: true,
    ..Syntax::code(
        &[HASH_COMMENT, LexRule::Custom("\"", string), LexRule::Custom("'", string)],
        "False None True and as assert break class continue def del elif else except finally for from global if \
         import in is lambda nonlocal not or pass raise return try while with yield",
    )
};

/// A backslash hides a quote in raw strings too, so `r` changes nothing here.
fn string(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let prefix = match word_before(text, at) {
        word @ [letter] if b"rbuft".contains(&letter.to_ascii_lowercase()) => word,
        word @ ([b'r' | b'R', other] | [other, b'r' | b'R']) if b"bft".contains(&other.to_ascii_lowercase()) => word,
        _ => &[],
    };
    let holes = if prefix.iter().any(|letter| b"fFtT".contains(letter)) { Holes::Braces } else { Holes::None };
    let start = at - prefix.len();
    if text[at..].starts_with(&[text[at]; 3]) {
        Quote::until(Closer::Repeated(text[at], 3)).multiline().with(holes).scan(lexer, start, at + 3);
    } else {
        Quote::new(text[at]).with(holes).scan(lexer, start, at + 1);
    }
}

/// The tokens of a notebook, with a comment for each line such as `%matplotlib inline` or `!ls`.
pub(super) fn without_magics(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut done, lexed) = (0, symtrail_lang::tokens(&SYNTAX, text));
    for token in lexed {
        let gap = text.get(done..token.range.start).unwrap_or_default();
        let sign = gap.rfind('\n').map(|at| done + at + 1).filter(|&at| text[at..].starts_with(['%', '!']));
        let token =
            sign.map_or(token, |at| Token { range: at..line_end(text.as_bytes(), at), kind: TokenKind::Comment });
        if token.range.start >= done {
            done = token.range.end;
            tokens.push(token);
        }
    }
    tokens
}
