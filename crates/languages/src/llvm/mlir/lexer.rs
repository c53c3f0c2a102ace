//! MLIR's tokens.

use symtrail_lang::bytes::{byte_at, line_end, may_be_word, run_end};
use symtrail_outline::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    /// `%value`
    Value,
    /// `^block`
    Block,
    /// `@symbol`
    Symbol,
    /// `#alias` or `#dialect.attribute`
    Attribute,
    /// `!alias` or `!dialect.type`
    Type,
    Word,
    Number,
    String,
    Comment,
    /// One byte of punctuation.
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MlirToken {
    pub class: Class,
    pub whole: Span,
    /// Without its sigil and quotes.
    pub name: Span,
    pub starts_line: bool,
    /// The indentation of its line, in bytes.
    pub margin: u32,
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = MlirToken> {
    let (bytes, mut at, mut margin) = (text.as_bytes(), 0, 0);
    std::iter::from_fn(move || {
        let start = run_end(bytes, at, |byte| byte.is_ascii_whitespace());
        let line_start = memchr::memrchr(b'\n', &bytes[at..start]).map(|it| at + it + 1).or((at == 0).then_some(0));
        margin = line_start.map_or(margin, |line_start| (start - line_start) as u32);
        let in_word = |byte: u8| may_be_word(byte) || matches!(byte, b'$' | b'.');
        let quoted = |class, quote: usize| {
            let end = string_end(bytes, quote + 1);
            (class, quote + 1..end, end + usize::from(byte_at(bytes, end) == b'"'))
        };
        let plain = |class, name: std::ops::Range<usize>| (class, name.clone(), name.end);
        let (class, name, end) = match (*bytes.get(start)?, byte_at(bytes, start + 1)) {
            (b'/', b'/') => plain(Class::Comment, start..line_end(bytes, start)),
            (b'"', _) => quoted(Class::String, start),
            (b'@', b'"') => quoted(Class::Symbol, start + 1),
            // `%pair#1` is one result of `%pair`.
            (b'#', b'0'..=b'9') | (b'0'..=b'9', _) => plain(Class::Number, start..run_end(bytes, start + 1, in_word)),
            (b'%' | b'^', b'0'..=b'9') => {
                plain(sigil_class(bytes[start]), start + 1..run_end(bytes, start + 1, |byte| byte.is_ascii_digit()))
            }
            (sigil @ (b'%' | b'^' | b'@' | b'#' | b'!'), next) if in_word(next) => {
                let end = run_end(bytes, start + 1, |byte| in_word(byte) || byte == b'-');
                plain(sigil_class(sigil), start + 1..end - usize::from(bytes[end - 1..].starts_with(b"->")))
            }
            (first, _) if may_be_word(first) => plain(Class::Word, start..run_end(bytes, start, in_word)),
            _ => plain(Class::Mark, start..start + 1),
        };
        at = end;
        Some(MlirToken {
            class,
            whole: Span::from(start..end),
            name: name.into(),
            starts_line: line_start.is_some(),
            margin,
        })
    })
}

fn sigil_class(sigil: u8) -> Class {
    match sigil {
        b'%' => Class::Value,
        b'^' => Class::Block,
        b'@' => Class::Symbol,
        b'#' => Class::Attribute,
        _ => Class::Type,
    }
}

/// The closing quote, or the end of the line if there is none.
fn string_end(text: &[u8], mut at: usize) -> usize {
    loop {
        at = symtrail_lang::bytes::find_any(text, at, [b'"', b'\\', b'\n']);
        match (byte_at(text, at), byte_at(text, at + 1)) {
            (b'\\', b'"' | b'\\') => at += 2,
            (b'\\', _) => at += 1,
            _ => return at,
        }
    }
}

/// Whether it is written as `dialect.operation` is.
pub(super) fn is_operation_name(word: &str) -> bool {
    let is_part =
        |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte));
    word.starts_with(|first: char| first.is_ascii_alphabetic()) && word.contains('.') && word.split('.').all(is_part)
}

/// Whether it is a word of the built-in syntax, such as a type.
pub(super) fn is_reserved(word: &str) -> bool {
    const WORDS: &str = "affine_map affine_set attributes bf16 complex dense false index loc memref nested none private \
        public sparse tensor true tuple unit vector";
    let width = ["i", "si", "ui", "f"].iter().find_map(|start| word.strip_prefix(start));
    width.is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))
        || crate::files::is_among(WORDS, word)
}
