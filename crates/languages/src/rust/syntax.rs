//! The lexical rules of Rust.

use symtrail_lang::TokenKind;
use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, may_be_word, run_end, run_start, word_before};
use symtrail_lang::lexer::{Frame, Hole, HoleKind, Lexer};
use symtrail_lang::quote::{Closer, Holes, Interruption, Quote};
use symtrail_lang::syntax::{LexRule, SLASH_COMMENT, Syntax};

/// `async`, `dyn`, `try`, `gen` and `union` are names in some editions or places.
pub(super) static SYNTAX: Syntax = Syntax {
    keyword_is_name: |text, word| byte_before(text, word.start) == b'#',
    ..Syntax::code(
        &[
            SLASH_COMMENT,
            LexRule::NestedComment("/*", "*/"),
            LexRule::Custom("\"", raw),
            LexRule::Custom("\"", string),
            LexRule::Custom("#", raw),
            LexRule::Custom("'", character),
            LexRule::Custom("!(", macro_call),
        ],
        "as break const continue crate else enum extern false fn for if impl in let loop match mod move mut pub ref \
         return self Self static struct super trait true type unsafe use where while",
    )
};

/// Any other macro may hand its strings on to `format_args!`.
const MACROS_WITHOUT_FORMAT: [&[u8]; 7] = [b"cfg", b"concat", b"env", b"include_str", b"matches", b"stringify", b"vec"];

fn macro_call(lexer: &mut Lexer, at: usize) {
    let name = word_before(lexer.text, at);
    if !name.is_empty() && !MACROS_WITHOUT_FORMAT.contains(&name) {
        lexer.position = at + 2;
        lexer.enter(Frame::Hole(Hole::new(b')', HoleKind::Group)));
    }
}

/// A string that stands directly in a macro's parentheses may capture names.
fn holes(lexer: &Lexer, is_text: bool) -> Holes {
    if is_text && lexer.hole().is_some_and(|hole| hole.depth == 0) { HOLES } else { Holes::None }
}

fn string(lexer: &mut Lexer, at: usize) {
    let has_prefix = matches!(word_before(lexer.text, at), b"b" | b"c");
    Quote::new(b'"').multiline().with(holes(lexer, !has_prefix)).scan(lexer, at - usize::from(has_prefix), at + 1);
}

/// A raw string, or the `r#` of a raw name.
fn raw(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let prefix = word_before(text, at);
    if !matches!(prefix, b"r" | b"br" | b"cr") {
        return;
    }
    let quote = run_end(text, at, |byte| byte == b'#');
    if byte_at(text, quote) == b'"' {
        let string = Quote::until(Closer::Hashes(quote - at)).raw().multiline().with(holes(lexer, prefix == b"r"));
        string.scan(lexer, at - prefix.len(), quote + 1);
    } else if prefix == b"r" && may_be_word(byte_at(text, at + 1)) {
        lexer.mark(at - 1..at + 1, TokenKind::Keyword);
    }
}

/// Leaves a lifetime as code.
fn character(lexer: &mut Lexer, at: usize) {
    let text = lexer.text;
    let first = byte_at(text, at + 1);
    let width = first.leading_ones().max(1) as usize;
    if first == b'\\' || (first != b'\n' && byte_at(text, at + 1 + width) == b'\'') {
        Quote::new(b'\'').scan(lexer, at - usize::from(word_before(text, at) == b"b"), at + 1);
    }
}

/// A format string captures names in `{x}` and `{:x$}`.
const HOLES: Holes = Holes::Custom(*b"{$", capture);

fn capture(text: &[u8], at: usize) -> Interruption {
    match Interruption::name(text, at + 1) {
        _ if text[at] == b'$' => format_width(text, at),
        _ if byte_at(text, at + 1) == b'{' => Interruption::Text(at + 2),
        name @ Interruption::Names(_, to) if b":}".contains(&byte_at(text, to)) && !text[..at].ends_with(b"\\u") => {
            name
        }
        _ => Interruption::Text(at + 1),
    }
}

/// The name before the `$` at `at`, in `{:>width$}` or `{x:.precision$}`.
fn format_width(text: &[u8], at: usize) -> Interruption {
    const MAX_FORMAT: usize = 80;
    let from = run_start(text, at, is_ascii_word);
    let brace = text[..from].iter().rev().take(MAX_FORMAT).find(|byte| b"{}\"\n".contains(byte));
    let is_name = from < at && !text[from].is_ascii_digit();
    if is_name && brace == Some(&b'{') && b":.<^>+#".contains(&byte_before(text, from)) {
        Interruption::Names(from, at)
    } else {
        Interruption::Text(at + 1)
    }
}
