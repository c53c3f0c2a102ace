//! The text of a config file, as editors and web pages leave it.
//!
//! Between values, any Unicode space counts as a space. Inside a string, a character that cannot be seen would make a
//! name or a glob silently match nothing, so it is refused by name.

use std::ops::Range;
use std::path::Path;

use symtrail_lang::line_around;
use toml::de::{DeTable, DeValue};

use crate::error::Result;

/// Decodes the file and turns the unusual spaces between its values into plain ones.
pub fn config_text(bytes: &[u8]) -> Result<String, String> {
    let decoded = crate::decode::decode(bytes, encoding_rs::UTF_8).ok_or("it is not text")?;
    if let Some(at) = decoded.text.find('\u{fffd}').filter(|_| decoded.has_invalid_bytes) {
        return Err(format!("line {} is not UTF-8", line_number(&decoded.text, at)));
    }
    Ok(with_plain_spaces(decoded.text.into_owned()))
}

/// The parser knows what is inside a string, so only characters at which it stops are replaced.
fn with_plain_spaces(mut text: String) -> String {
    while text.contains(is_invisible) {
        let mut spans: Vec<_> = DeTable::parse_recoverable(&text).1.iter().filter_map(toml::de::Error::span).collect();
        spans.sort_by_key(|span| span.start);
        let culprit = |span: Range<usize>| {
            let line = line_around(&text, span.start);
            let found = text[line.clone()].match_indices(is_invisible);
            let found: Vec<_> = found.map(|(at, it)| line.start + at..line.start + at + it.len()).collect();
            // An error may span a string and the space beside it, and the string must stay as it is.
            let at_edge = found.iter().find(|it| it.start == span.start || it.end == span.end);
            at_edge.or(found.iter().find(|it| span.contains(&it.start))).or(found.last()).cloned()
        };
        let Some(culprit) = spans.into_iter().find_map(culprit) else { break };
        let is_space = text[culprit.clone()].starts_with(char::is_whitespace);
        text.replace_range(culprit, if is_space { " " } else { "" });
    }
    text
}

/// A parser's error, with the name of the typographic character that is its likely cause.
pub fn explain(text: &str, error: &toml::de::Error) -> String {
    let line = error.span().map_or("", |span| &text[line_around(text, span.start)]);
    let hint = line.chars().find_map(|c| {
        let (name, plain) = match c {
            '“' | '”' | '„' | '«' | '»' | '″' | '＂' => ("a typographic quotation mark", '"'),
            '‘' | '’' | '‚' | '´' | '′' => ("a typographic apostrophe", '\''),
            '‐'..='―' | '−' => ("a typographic dash", '-'),
            '！'..='～' => ("a full-width character", char::from_u32(c as u32 - 0xfee0)?),
            _ => return None,
        };
        Some(format!("\nthe line has {name}, {c} (U+{:04X}); write {plain} in its place", c as u32))
    });
    error.to_string().trim_end().to_owned() + &hint.unwrap_or_default()
}

/// Refuses an invisible character in a key or a string, unless the string is the path of something in `folder`.
pub fn refuse_invisible(text: &str, table: &DeTable, folder: &Path) -> Result<(), String> {
    table.iter().try_for_each(|(key, value)| {
        refuse_in_string(text, key.span())?;
        refuse_in_value(text, value, folder)
    })
}

fn refuse_in_value(text: &str, value: &toml::Spanned<DeValue>, folder: &Path) -> Result<(), String> {
    match value.get_ref() {
        DeValue::String(string) => refuse_in_string(text, value.span())
            .or_else(|fault| folder.join(&**string).metadata().map(drop).or(Err(fault))),
        DeValue::Array(items) => items.iter().try_for_each(|item| refuse_in_value(text, item, folder)),
        DeValue::Table(table) => refuse_invisible(text, table, folder),
        _ => Ok(()),
    }
}

fn refuse_in_string(text: &str, span: Range<usize>) -> Result<(), String> {
    let written = &text[span.clone()];
    let Some((at, c)) = written.char_indices().find(|(_, c)| is_invisible(*c)) else { return Ok(()) };
    let name = match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        _ if c.is_whitespace() => "an unusual space",
        _ => "an invisible character",
    };
    let (line, code) = (line_number(text, span.start + at), c as u32);
    Err(format!("line {line}: {written} has {name} (U+{code:04X}); delete it, or write \\u{code:04X} if it is meant"))
}

/// Spaces outside ASCII, the soft hyphen, zero-width spaces, byte-order marks and marks of writing direction. The
/// zero-width joiners are not among them, since several scripts spell with those.
fn is_invisible(c: char) -> bool {
    (c.is_whitespace() && !c.is_ascii())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn line_number(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count() + 1
}
