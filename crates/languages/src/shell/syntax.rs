//! The lexical rules of the Bourne shell and its descendants.

use std::ops::Range;

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, byte_before, find_any, is_blank, line_end, may_be_word, run_end, word_before};
use symtrail_lang::lexer::{Frame, Hole, HoleKind, Lexer};
use symtrail_lang::quote::{Holes, Interruption, Quote};
use symtrail_lang::syntax::{LexRule, Syntax, announce_heredoc};

pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name,
    ..Syntax::code(
        &[
            LexRule::Custom("#", comment),
            LexRule::Quoted("\"", Quote::new(b'"').multiline().with(HOLES)),
            LexRule::Custom("'", single_quoted),
            LexRule::Escape("\\"),
            LexRule::Quoted("$'", Quote::new(b'\'').multiline()),
            LexRule::Custom("${", |lexer, at| group(lexer, at + 2, b'}')),
            LexRule::Custom("$(", substitution),
            LexRule::Custom("((", |lexer, at| group(lexer, at + 1, b')')),
            LexRule::Custom("(", arithmetic),
            LexRule::Custom("<<<", |lexer, at| lexer.position = at + 3),
            LexRule::Custom("<<", heredoc),
        ],
        "case do done elif else esac fi for function if in select then until while",
    )
};

/// A keyword is a whole word of the shell, unlike `$done`, `done=1` and `--select`.
fn keyword_is_name(text: &[u8], word: Range<usize>) -> bool {
    !b" \t\n;&|(`".contains(&byte_before(text, word.start)) || !b" \t\n;)`".contains(&byte_at(text, word.end))
}

fn group(lexer: &mut Lexer, from: usize, close: u8) {
    lexer.position = from;
    lexer.enter(Frame::Hole(Hole::new(close, HoleKind::Group)));
}

/// Inside `${x:-$(…)}` or arithmetic, a command brings back the ordinary rules. Elsewhere it needs no tracking.
fn substitution(lexer: &mut Lexer, at: usize) {
    if lexer.hole().is_some() {
        lexer.position = at + 2;
        lexer.enter(Frame::Hole(Hole::new(b')', HoleKind::Command)));
    }
}

/// The second bracket of `$((`, when the first has been read as the start of a command.
fn arithmetic(lexer: &mut Lexer, at: usize) {
    if lexer.text[..at].ends_with(b"$(") {
        group(lexer, at + 1, b')');
    }
}

fn in_parameter(lexer: &Lexer) -> bool {
    lexer.hole().is_some_and(|hole| hole.close == b'}')
}

/// `#` is ordinary inside a word, as in `$#` and `${path#prefix}`.
fn comment(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if !b" \t\n;&|(`".contains(&byte_before(text, at)) || text[..at].ends_with(b"\\ ") || in_parameter(lexer) {
        return;
    }
    let in_backticks = byte_before(text, at) == b'`' || lexer.hole().is_some_and(|hole| hole.close == b'`');
    let end = if in_backticks { find_any(text, at, [b'`', b'\n']) } else { line_end(text, at) };
    lexer.mark(at..end, TokenKind::Comment);
}

fn single_quoted(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    // In `"${x:-don't}"` it is an apostrophe.
    let is_apostrophe = in_parameter(lexer)
        && match byte_at(text, find_any(text, at + 1, [b'\'', b'}', b'\n'])) {
            b'}' => may_be_word(byte_before(text, at)),
            stop => stop == b'\n',
        };
    if !is_apostrophe {
        Quote::new(b'\'').raw().multiline().scan(lexer, at, at + 1);
    }
}

fn heredoc(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    // `$[1<<n]` and `let x=1<<n` shift too, and nobody feeds a heredoc to standard output.
    let is_shift = lexer.hole().is_some_and(|hole| hole.kind == HoleKind::Group) || word_before(text, at) == b"1";
    let may_be_indented = byte_at(text, at + 2) == b'-';
    let tag = run_end(text, at + 2 + usize::from(may_be_indented), is_blank);
    if !is_shift {
        let holes = if b"'\"\\".contains(&byte_at(text, tag)) { Holes::None } else { HOLES };
        let tag = tag + usize::from(byte_at(text, tag) == b'\\');
        announce_heredoc(lexer, at, tag, |byte| may_be_word(byte) || b"-.!".contains(&byte), may_be_indented, holes);
    }
}

/// A string holds `${x}`, `$x`, `$(x)` and backticks.
const HOLES: Holes = Holes::Custom(*b"$`", |text, at| match byte_at(text, at + 1) {
    _ if text[at] == b'`' => Interruption::code(at + 1, b'`'),
    b'{' => Interruption::code(at + 2, b'}'),
    b'(' => Interruption::code(at + 2, b')'),
    b'$' => Interruption::Text(at + 2),
    _ => Interruption::name(text, at + 1),
});
