//! The lexical rules of Perl. Only running it can tell a regex from a division, so whatever is in doubt is code.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, byte_before, find_any, line_end, may_be_word, past, word_before};
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Holes, Interruption, Quote};
use symtrail_lang::syntax::LexRule::{Custom, Escape};
use symtrail_lang::syntax::{Syntax, announce_heredoc};

/// How far back on its line a `#` looks for the start of a regex.
const MAX_REGEX_BYTES: usize = 256;

pub(super) static SYNTAX: Syntax = Syntax::code(
    &[
        Escape("\\"),
        Escape("$"),
        Custom("#", comment),
        Custom("\"", string),
        Custom("'", string),
        Custom("=", pod),
        Custom("<<", heredoc),
    ],
    "and cmp do else elsif eq for foreach ge gt if le local lt my ne not or our package qq qr qw return sub unless until use while",
);

/// `$x`, `@x`, `${x}` and `@{[ x ]}`.
const HOLES: Holes = Holes::Custom(*b"$@", |text, at| match byte_at(text, at + 1) {
    b'{' if byte_at(text, find_any(text, at, [b'}', b'"', b'\n'])) == b'}' => Interruption::code(at + 2, b'}'),
    _ => Interruption::name(text, at + 1),
});

fn comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let near = &text[at.saturating_sub(MAX_REGEX_BYTES)..at];
    let line = near.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    let is_in_regex = line.contains(&b'~') && line.iter().filter(|byte| **byte == b'/').count() % 2 == 1;
    if b" \t\n;{},".contains(&byte_before(text, at)) && !is_in_regex {
        lexer.mark(at..line_end(text, at), TokenKind::Comment);
    }
}

fn string(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let may_start = word_before(text, at).is_empty() && !b"/[^".contains(&byte_before(text, at));
    if may_start && byte_at(text, find_any(text, at + 1, [text[at], b'\n'])) != b'\n' {
        Quote::new(text[at]).with(if text[at] == b'"' { HOLES } else { Holes::None }).scan(lexer, at, at + 1);
    }
}

fn pod(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if byte_before(text, at) == b'\n' && byte_at(text, at + 1).is_ascii_lowercase() {
        let last = if text[at..].starts_with(b"=cut") { at } else { past(text, at, b"\n=cut") };
        lexer.mark(at..line_end(text, last), TokenKind::Comment);
    }
}

fn heredoc(lexer: &mut Lexer, at: usize) {
    let may_be_indented = byte_at(lexer.text, at + 2) == b'~';
    let tag = at + 2 + usize::from(may_be_indented);
    let first = byte_at(lexer.text, tag);
    // `1<<BITS` is a shift.
    let follows_number = word_before(lexer.text, at).first().is_some_and(u8::is_ascii_digit);
    if (b"\"'_".contains(&first) || first.is_ascii_uppercase()) && !follows_number {
        announce_heredoc(
            lexer,
            at,
            tag,
            may_be_word,
            may_be_indented,
            if first == b'\'' { Holes::None } else { HOLES },
        );
    }
}
