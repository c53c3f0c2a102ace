//! Names in the arguments of a macro, where the grammar sees only tokens.

use symtrail_frontend::FileId;
use symtrail_outline::Span;
use symtrail_outline::grammar::Use;

use crate::grammar::{Engine, last_word, member_by_text};

/// How far back the brace of a struct literal is looked for.
const MAX_LITERAL: usize = 2_000;

/// How the text around `name` uses it. In a format string that text is not code, and says nothing.
pub(super) fn use_at(rules: &Engine, file: FileId, name: Span) -> Option<Use> {
    let text = rules.text(file);
    let is_captured = || {
        file == rules.origin.file
            && (text[..name.start as usize].ends_with('{') || text[name.end as usize..].starts_with('$'))
            && rules.string_ends_at(name.start)
    };
    member_by_text(text, name).or_else(|| field_of_literal(text, name)).filter(|_| !is_captured())
}

/// `name` in `Owner { name: 1 }` or `Owner { name }`.
fn field_of_literal(text: &str, name: Span) -> Option<Use> {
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
