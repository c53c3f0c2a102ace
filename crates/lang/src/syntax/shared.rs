//! Lexical rules that several languages have in common.

use crate::TokenKind;
use crate::bytes::{byte_at, byte_before, find_any, line_end, may_be_word, past, run_end};
use crate::lexer::Lexer;
use crate::quote::{Closer, Holes, Quote};

/// Marks from `start` on, if `[[` or `[=[` opens at `bracket`. CMake and Lua have this form.
pub fn long_bracket(lexer: &mut Lexer, start: usize, bracket: usize, kind: TokenKind) {
    let text = lexer.text;
    let second = run_end(text, bracket + 1, |byte| byte == b'=');
    if byte_at(text, second) == b'[' {
        let closer = [b"]", &text[bracket + 1..second], b"]"].concat();
        lexer.mark(start..past(text, second + 1, &closer), kind);
    }
}

/// Marks the `<<TAG` at `start` if a tag, quoted or bare, is at `tag`. Shells and Ruby have this form.
pub fn announce_heredoc(
    lexer: &mut Lexer,
    start: usize,
    tag: usize,
    is_bare: fn(u8) -> bool,
    may_be_indented: bool,
    holes: Holes,
) {
    let text = lexer.text;
    let (name, end) = match byte_at(text, tag) {
        quote @ (b'\'' | b'"') => {
            let close = find_any(text, tag + 1, [quote, b'\n']);
            if byte_at(text, close) != quote {
                return;
            }
            (tag + 1..close, close + 1)
        }
        b'0'..=b'9' => return,
        _ => {
            let end = run_end(text, tag, is_bare);
            (tag..end, end)
        }
    };
    if !name.is_empty() {
        lexer.mark(start..end, TokenKind::String);
        let body = Quote::until(Closer::Tag { start: name.start, end: name.end, may_be_indented }).multiline();
        lexer.announce_heredoc(if matches!(holes, Holes::None) { body.raw() } else { body.with(holes) });
    }
}

/// Marks a line comment, if its sign is at the start of a word.
pub fn spaced_comment(lexer: &mut Lexer, at: usize) {
    if byte_before(lexer.text, at).is_ascii_whitespace() {
        lexer.mark(at..line_end(lexer.text, at), TokenKind::Comment);
    }
}

/// Marks a string in single quotes, unless the quote is an apostrophe in prose or part of Verilog's `8'hFF`.
pub fn quoted_value(lexer: &mut Lexer, at: usize) {
    if !may_be_word(byte_before(lexer.text, at)) {
        Quote::new(b'\'').scan(lexer, at, at + 1);
    }
}
