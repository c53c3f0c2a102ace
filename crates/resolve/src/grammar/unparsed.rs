//! Names in which the grammar saw only tokens: in a macro's arguments, in broken code, and in PHP's qualified names.
//! The text next to them still says much.

use foldhash::HashSet;
use symtrail_lang::{Language, TokenKind, tokens};
use symtrail_outline::Span;
use symtrail_outline::grammar::Use;

use super::written::is_in_word;

/// How far back the brace of a struct literal is looked for.
const MAX_LITERAL: usize = 2_000;

/// `name` in `receiver.name` or `receiver::name`. A receiver that is more than a word is left empty.
pub(super) fn member(text: &str, name: Span) -> Option<Use> {
    let before = Span::new(0, name.start).of(text);
    let path = before.strip_suffix("::").filter(|rest| !rest.ends_with([' ', '(']));
    let rest = path.or_else(|| before.strip_suffix('.').filter(|rest| !rest.ends_with('.')))?;
    Some(Use::Member { receiver: last_word(rest) })
}

/// `name` in Rust's `Owner { name: 1 }` or `Owner { name }`.
pub(super) fn field_of_literal(text: &str, name: Span) -> Option<Use> {
    let before = Span::new(0, name.start).of(text).trim_end();
    let after = text.get(name.end as usize..)?.trim_start();
    if !before.ends_with(['{', ',']) || !after.starts_with([':', ',', '}']) || after.starts_with("::") {
        return None;
    }
    let mut depth = 0;
    let (opening, _) = before.bytes().enumerate().rev().take(MAX_LITERAL).find(|&(_, byte)| {
        depth += i32::from(b")]}".contains(&byte)) - i32::from(b"([{".contains(&byte));
        depth < 0
    })?;
    let owner = last_word(before[..opening].trim_end());
    let is_literal = before[opening..].starts_with('{') && owner.of(text).starts_with(char::is_uppercase);
    is_literal.then(|| if after.starts_with(':') { Use::Key { owner } } else { Use::Shorthand { owner } })
}

/// The PHP name, such as `\A\B`, that ends with `name`.
pub(super) fn qualified_name(text: &str, name: Span) -> Option<&str> {
    let before = Some(Span::new(0, name.start).of(text)).filter(|before| before.ends_with('\\'))?;
    text.get(before.trim_end_matches(|letter| is_in_word(letter) || letter == '\\').len()..name.end as usize)
}

/// Where each string of a Rust file ends, or is interrupted by a name that it captures.
pub(super) fn string_ends(text: &str) -> HashSet<u32> {
    let strings = tokens(Language::Rust, text).filter(|token| token.kind == TokenKind::String);
    strings.map(|string| string.range.end as u32).collect()
}

fn last_word(text: &str) -> Span {
    Span::from(text.trim_end_matches(is_in_word).len()..text.len())
}
