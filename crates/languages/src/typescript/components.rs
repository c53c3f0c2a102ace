//! Vue and Svelte files: scripts among markup. Only the scripts are parsed, and the markup's names are read as code.

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, find_any, past};
use symtrail_lang::{Language, Token, TokenKind};

use super::syntax::SYNTAX;

pub(super) fn is_component(language: Language) -> bool {
    matches!(language, Language::Vue | Language::Svelte)
}

/// The tokens of the scripts, with a comment for all that lies between them.
pub(super) fn script_tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut done) = (Vec::new(), 0);
    for script in scripts(text.as_bytes()) {
        tokens.push(Token { range: done..script.start, kind: TokenKind::Comment });
        let moved =
            |token: Token| Token { range: script.start + token.range.start..script.start + token.range.end, ..token };
        tokens.extend(symtrail_lang::tokens(&SYNTAX, &text[script.clone()]).map(moved));
        done = script.end;
    }
    tokens.extend((done < text.len()).then_some(Token { range: done..text.len(), kind: TokenKind::Comment }));
    tokens
}

/// The contents of each `<script>` element. As in HTML, one ends at the first `</script`.
fn scripts(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at = find_any(text, at, [b'<']);
            match text.get(at..).filter(|rest| !rest.is_empty())? {
                rest if rest.starts_with(b"<!--") => at = past(text, at, b"-->"),
                rest if rest.starts_with(b"<script") && b"> \t\n".contains(&byte_at(rest, 7)) => break,
                _ => at += 1,
            }
        }
        let start = tag_end(text, at);
        if text[..start].ends_with(b"/>") {
            at = start;
        } else {
            at = memchr::memmem::find(&text[start..], b"</script").map_or(text.len(), |length| start + length);
        }
        Some(start..at)
    })
}

/// An attribute may hold a `>`, as `generic="T extends Pot<U>"` does.
fn tag_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at = find_any(text, at, [b'>', b'"', b'\'']);
        match text.get(at) {
            Some(&quote @ (b'"' | b'\'')) => at = past(text, at + 1, &[quote]),
            _ => return (at + 1).min(text.len()),
        }
    }
}
