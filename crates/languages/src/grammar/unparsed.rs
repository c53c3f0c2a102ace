//! Names in which the grammar saw only tokens: in a macro's arguments, and in broken code.
//! The text next to them still says much.

use symtrail_outline::Span;
use symtrail_outline::grammar::Use;

use super::written::is_in_word;

/// `name` in `receiver.name` or `receiver::name`. A receiver that is more than a word is left empty.
pub(crate) fn member(text: &str, name: Span) -> Option<Use> {
    let before = Span::new(0, name.start).of(text);
    let path = before.strip_suffix("::").filter(|rest| !rest.ends_with([' ', '(']));
    let rest = path.or_else(|| before.strip_suffix('.').filter(|rest| !rest.ends_with('.')))?;
    Some(Use::Member { receiver: last_word(rest) })
}

/// The word that `text` ends with, which may be empty.
pub(crate) fn last_word(text: &str) -> Span {
    Span::from(text.trim_end_matches(is_in_word).len()..text.len())
}
