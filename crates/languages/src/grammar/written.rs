//! Reading a type from the way it is written, in any language.

use symtrail_outline::name_parts;

use super::dialect::{Dialect, lists};

/// Words that may come before a type and change nothing about its members.
const QUALIFIERS: &str = "mut const dyn impl final readonly ref out in";
/// Members of a union that have no members themselves.
const NOTHINGS: &str = "None null undefined nil false";

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct WrittenType<'t> {
    /// The parts of its name. An array or a function has none.
    pub path: Vec<&'t str>,
    /// The type of what it holds.
    pub element: Option<&'t str>,
}

pub(crate) fn read_type<'t>(mut text: &'t str, dialect: &Dialect) -> WrittenType<'t> {
    // Each turn takes off one wrapper.
    for _ in 0..8 {
        let mut choices = split_outside_brackets(text, b'|').filter(|choice| !is_nothing(choice));
        let (Some(only), None) = (choices.next(), choices.next()) else { break };
        let bare = without_qualifiers(only);
        if let Some(element) = array_element(bare) {
            return WrittenType { path: Vec::new(), element: Some(element) };
        }
        let (path, rest) = bare.split_at(bare.find(|letter| !is_in_path(letter)).unwrap_or(bare.len()));
        let path: Vec<&str> = name_parts(path).collect();
        let name = path.last().copied().unwrap_or("");
        let inside = rest.strip_prefix(['<', '[']).and_then(|rest| rest.strip_suffix(['>', ']'])).unwrap_or("");
        let mut arguments = split_outside_brackets(inside, b',').filter(|argument| !is_lifetime(argument));
        if lists(dialect.wrappers, name)
            && let Some(wrapped) = arguments.next()
        {
            text = wrapped;
            continue;
        }
        let element = arguments.nth(usize::from(name.contains("Map"))).filter(|_| lists(dialect.containers, name));
        return WrittenType { path, element };
    }
    WrittenType::default()
}

pub(crate) fn is_nothing(text: &str) -> bool {
    lists(NOTHINGS, text)
}

pub(crate) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn is_in_path(letter: char) -> bool {
    is_in_word(letter) || matches!(letter, '.' | ':' | '\\')
}

fn is_lifetime(text: &str) -> bool {
    text.starts_with('\'') && !text.ends_with('\'')
}

fn without_qualifiers(mut text: &str) -> &str {
    if is_lifetime(text) || !text.starts_with('\'') {
        text = text.trim_matches('"');
    } else {
        text = text.trim_matches('\'');
    }
    loop {
        text = text.trim_start_matches(['&', '*', '?', ':', ' ']).trim_end_matches(['?', ' ']);
        match text.split_once(' ') {
            Some((word, rest)) if lists(QUALIFIERS, word) || word.starts_with('\'') => text = rest,
            _ => return text,
        }
    }
}

/// `T` in `T[]`, `[T]`, `[T; 2]`, `[]T` and `map[K]T`.
fn array_element(text: &str) -> Option<&str> {
    if let Some(element) = text.strip_suffix("[]") {
        return Some(element);
    }
    let inside = text.strip_prefix('[').or_else(|| text.strip_prefix("map["))?;
    match inside.strip_suffix(']') {
        Some(slice) if !slice.contains(']') => slice.split(';').next().filter(|element| !element.contains(',')),
        _ => inside.split_once(']').map(|(_, element)| element),
    }
}

/// The trimmed pieces between the separators that no bracket encloses, up to a bracket that closes the whole.
pub(crate) fn split_outside_brackets(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let (mut pieces, mut start, mut end, mut depth, mut previous) = (Vec::new(), 0, text.len(), 0usize, 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'>' if matches!(previous, b'-' | b'=') => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' if depth == 0 => {
                end = at;
                break;
            }
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 => pieces.push(&text[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
        previous = byte;
    }
    pieces.push(&text[start..end]);
    pieces.into_iter().map(str::trim).filter(|piece| !piece.is_empty())
}

/// The parameters of the signature whose name has just ended.
pub(crate) fn parameters(after_name: &str) -> Option<Vec<&str>> {
    let (_, list) = after_name.split_once('(')?;
    Some(split_outside_brackets(list, b',').collect())
}
