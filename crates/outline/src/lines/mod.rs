//! Readers for languages whose definitions can be told a line at a time.

pub(crate) mod assembly;
pub(crate) mod cmake;
pub(crate) mod make;
pub(crate) mod markdown;

use crate::{Import, ImportKind, Kind, Span, Symbol};

/// Each line, without its end.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Where `part`, a slice of `text`, is.
fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    Span::from(start..start + part.len())
}

/// A symbol whose signature and extent are its line. Both `line` and `name` are slices of `text`.
fn on_line<'a>(text: &str, line: &str, name: &'a str, kind: Kind) -> Symbol<'a> {
    let line = span_in(text, line.trim_ascii());
    Symbol { extent: line, signature: line, ..Symbol::new(name, kind, span_in(text, name).start) }
}

/// An import of the file at `path`, a slice of `text`.
fn file_import<'a>(text: &str, path: &'a str) -> Import<'a> {
    Import { kind: ImportKind::File, path, alias: "", span: span_in(text, path), parent: None }
}

/// Splits after the leading letters, digits, `_` and bytes of `also`.
fn split_word<'a>(text: &'a str, also: &[u8]) -> (&'a str, &'a str) {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || also.contains(byte);
    text.split_at(text.bytes().take_while(is_in_word).count())
}
