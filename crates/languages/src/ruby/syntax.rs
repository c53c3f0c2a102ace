//! The lexical rules of Ruby.

use std::ops::Range;

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{
    byte_at, byte_before, find_any, is_blank, line_end, may_be_word, past, run_end, run_start, word_before,
};
use symtrail_lang::keywords::Keywords;
use symtrail_lang::lexer::Lexer;
use symtrail_lang::quote::{Closer, Holes, Interruption, Quote};
use symtrail_lang::syntax::{HASH_COMMENT, LexRule, Syntax, announce_heredoc};

pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name,
    ..Syntax::code(
        &[
            HASH_COMMENT,
            LexRule::Quoted("\"", Quote::new(b'"').multiline().with(HOLES)),
            LexRule::Quoted("'", Quote::new(b'\'').multiline()),
            LexRule::Custom("`", command),
            LexRule::Custom("=begin", block_comment),
            LexRule::Custom("%", percent_literal),
            LexRule::Custom("/", regex_literal),
            LexRule::Custom("<<", heredoc),
            LexRule::Custom("?", character),
            LexRule::Custom("$", special_variable),
        ],
        "alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo \
         rescue retry return self super then true undef unless until when while yield",
    )
};

static BEFORE_VALUE: Keywords = Keywords::new("and case else elsif if in not or return then unless until when while");

/// A variable, a symbol, a key, or the name of a method.
fn keyword_is_name(text: &[u8], word: Range<usize>) -> bool {
    b"@$:".contains(&byte_before(text, word.start))
        || b":?!".contains(&byte_at(text, word.end))
        || (text[..word.start].ends_with(b"def ") && byte_at(text, word.end) != b'.')
}

/// Whether the sign at `at` starts a value, rather than being an operator. After a name Ruby goes by the spacing:
/// `puts /x/` passes a regex, where `a / b` and `a/b` divide.
fn starts_value(text: &[u8], at: usize) -> bool {
    let gap = run_start(text, at, is_blank);
    match word_before(text, gap) {
        [] if gap == at && b":.".contains(&byte_before(text, at)) => false,
        [] => !b")]}\"'`".contains(&byte_before(text, gap)),
        b"def" | [b'0'..=b'9', ..] => false,
        word if BEFORE_VALUE.contains(word) => true,
        _ => gap < at && !b" \t\n=".contains(&byte_at(text, at + 1)),
    }
}

/// A backtick is also the name of a method.
fn command(lexer: &mut Lexer, at: usize) {
    if !b":.".contains(&byte_before(lexer.text, at)) && !lexer.text[..at].ends_with(b"def ") {
        Quote::new(b'`').multiline().with(HOLES).scan(lexer, at, at + 1);
    }
}

fn block_comment(lexer: &mut Lexer, at: usize) {
    if byte_before(lexer.text, at) == b'\n' {
        lexer.mark(at..line_end(lexer.text, past(lexer.text, at, b"\n=end")), TokenKind::Comment);
    }
}

fn percent_literal(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let letter = byte_at(text, at + 1);
    let delimiter = at + 1 + usize::from(b"qQwWiIrsx".contains(&letter));
    let closer = match byte_at(text, delimiter) {
        b'(' => Closer::Bracket { open: b'(', close: b')', depth: 0 },
        open @ (b'[' | b'{' | b'<') => Closer::Bracket { open, close: open + 2, depth: 0 },
        byte if b"!\"'|/^~%@:;,+*-`".contains(&byte) => Closer::Repeated(byte, 1),
        _ => return,
    };
    if starts_value(text, at) {
        let holes = if b"qwis".contains(&letter) { Holes::None } else { HOLES };
        Quote::until(closer).multiline().with(holes).scan(lexer, at, delimiter + 1);
    }
}

fn regex_literal(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    if !starts_value(text, at) {
        return;
    }
    // A regex of several lines is believed only where a division is impossible.
    let is_certain = b"=(,~:".contains(&byte_before(text, run_start(text, at, is_blank)));
    if is_certain || byte_at(text, find_any(text, at + 1, [b'/', b'\n'])) == b'/' {
        Quote::new(b'/').multiline().with(HOLES).scan(lexer, at, at + 1);
    }
}

fn heredoc(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let may_be_indented = b"~-".contains(&byte_at(text, at + 2));
    let tag = at + 2 + usize::from(may_be_indented);
    let first = byte_at(text, tag);
    // `list <<item` and `1<<BITS` are operators.
    let is_likely = may_be_indented || first.is_ascii_uppercase() || b"'\"_".contains(&first);
    if is_likely && starts_value(text, at) && !text[..at].ends_with(b"class ") {
        let holes = if first == b'\'' { Holes::None } else { HOLES };
        announce_heredoc(lexer, at, tag, may_be_word, may_be_indented, holes);
    }
}

/// `?"` is a character, and opens no string.
fn character(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let sign = at + 1 + usize::from(byte_at(text, at + 1) == b'\\');
    if b"\"'`#/%".contains(&byte_at(text, sign))
        && b" \t\n([,=".contains(&byte_before(text, at))
        && starts_value(text, at)
    {
        lexer.mark(at..sign + 1, TokenKind::String);
    }
}

fn special_variable(lexer: &mut Lexer, at: usize) {
    if b"\"'`/?<".contains(&byte_at(lexer.text, at + 1)) {
        lexer.position = at + 2;
    }
}

/// A string holds `#{x}`, `#@x` and `#$x`.
const HOLES: Holes = Holes::Custom(*b"##", |text, at| match byte_at(text, at + 1) {
    b'{' => Interruption::code(at + 2, b'}'),
    b'@' | b'$' => Interruption::name(text, run_end(text, at + 2, |byte| byte == b'@')),
    _ => Interruption::Text(at + 1),
});
