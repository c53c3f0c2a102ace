//! PHP's tokens as the parser needs them. The highlighter must be able to start at any line, so it cannot know where a
//! long string or the page around the code ends.

use symtrail_lang::bytes::{byte_at, find_any, is_blank, line_end, may_be_word, past, run_end};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Holes, Interruption, Quote};
use symtrail_lang::syntax::LexRule::{Custom, Quoted};
use symtrail_lang::syntax::{STAR_COMMENT, Syntax};
use symtrail_lang::{Token, TokenKind};

pub(super) static SYNTAX: Syntax = Syntax::code(
    &[
        Custom("//", line_comment),
        STAR_COMMENT,
        Custom("#[", |lexer, at| lexer.position = at + 2),
        Custom("#", line_comment),
        Quoted("\"", Quote::new(b'"').multiline().with(HOLES)),
        Quoted("`", Quote::new(b'`').multiline().with(HOLES)),
        Quoted("'", Quote::new(b'\'').multiline()),
        Custom("<<<", heredoc),
        Custom("?>", |lexer, at| lexer.mark(at..code_start(lexer.text, at + 2), TokenKind::Comment)),
    ],
    "as instanceof",
);

/// The text outside `<?php … ?>` is a comment.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let start = code_start(text.as_bytes(), 0);
    let code = symtrail_lang::tokens(&SYNTAX, &text[start..]);
    let code = code.map(|Token { range, kind }| Token { range: start + range.start..start + range.end, kind });
    std::iter::once(Token { range: 0..start, kind: TokenKind::Comment }).chain(code).collect()
}

/// The offset after the next opening tag.
fn code_start(text: &[u8], mut at: usize) -> usize {
    while at < text.len() {
        at = past(text, at, b"<?");
        match &text[at..] {
            [b'=', ..] => return at + 1,
            [next, ..] if next.is_ascii_whitespace() => return at,
            rest if rest.get(..3).is_some_and(|tag| tag.eq_ignore_ascii_case(b"php")) => return at + 3,
            _ => {}
        }
    }
    text.len()
}

/// The closing tag ends it too.
fn line_comment(lexer: &mut Lexer, at: usize) {
    let mut end = find_any(lexer.text, at, [b'?', b'\n']);
    while byte_at(lexer.text, end) == b'?' && byte_at(lexer.text, end + 1) != b'>' {
        end = find_any(lexer.text, end + 1, [b'?', b'\n']);
    }
    lexer.mark(at..end, TokenKind::Comment);
}

fn heredoc(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let quote = run_end(text, at + 3, is_blank);
    let tag = quote + usize::from(b"'\"".contains(&byte_at(text, quote)));
    let tag = &text[tag..run_end(text, tag, may_be_word)];
    if tag.is_empty() {
        return;
    }
    let (mut start, mut line) = (at, line_end(text, at));
    while line < text.len() {
        let first = run_end(text, line + 1, is_blank);
        if text[first..].starts_with(tag) && !may_be_word(byte_at(text, first + tag.len())) {
            line = first + tag.len();
            break;
        }
        line = line_end(text, first);
        for sigil in memchr::memchr_iter(b'$', &text[first..line]).filter(|_| text[quote] != b'\'') {
            if let Interruption::Names(from, to) = Interruption::name(text, first + sigil + 1) {
                lexer.mark(start..from, TokenKind::String);
                start = to;
                lexer.mark(from..to, TokenKind::Name);
            }
        }
    }
    lexer.mark(start..line, TokenKind::String);
}

/// A string holds `$x` and `{$x->y}`.
const HOLES: Holes = Holes::Custom(*b"${", |text, at| match (text[at], byte_at(text, at + 1)) {
    (b'{', b'$') => Interruption::code(at + 1, b'}'),
    (b'{', _) => Interruption::Text(at + 1),
    _ => Interruption::name(text, at + 1),
});
