//! Rewrites the syntax of other search tools into ours. All of it is valid here too, as text, so a caller uses the
//! result only if the query as typed finds nothing.

use std::ops::Range;

use crate::Value;
use crate::lexer::{QueryToken, tokenize};

/// Other tools' fields, with what takes their place.
const FIELDS: [(&str, &str); 8] = [
    ("filename:", "path:"),
    ("f:", "path:"),
    ("extension:", "path:*."),
    ("ext:", "path:*."),
    ("r:", "project:"),
    ("l:", "lang:"),
    ("content:", ""),
    ("c:", ""),
];

/// A query as it would be written here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewording {
    /// The whole query.
    pub text: String,
    /// Whether it is worth offering even if the query as typed has matches.
    pub is_likely: bool,
}

/// `None` if nothing in `typed` looks like another tool's syntax.
pub fn reworded(typed: &str) -> Option<Rewording> {
    // As a word processor or a chat program leaves them.
    let mut text = typed.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'").replace(['‐', '‑'], "-");
    if let Some(inner) = text.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        text = Value::Quoted(inner.to_owned()).to_string();
    }
    let mut is_likely = typed.contains(['“', '”']);
    let tokens = tokenize(&text).ok()?;
    let bare = tokens.iter().filter(|(token, _)| matches!(token, QueryToken::Value(Value::Bare(_))));
    let words: Vec<Range<usize>> = bare.map(|(_, span)| span.clone()).collect();
    // In `no such file or directory`, the `or` is only a word.
    let is_operator = |span: &Range<usize>| matches!(&text[span.clone()], "or" | "and" | "|" | "||" | "&&");
    let operands = tokens.iter().filter(|(token, span)| match token {
        QueryToken::Value(_) => !is_operator(span) && !text[..span.start].ends_with(':'),
        _ => false,
    });
    let are_operators = operands.count() <= words.iter().filter(|span| is_operator(span)).count() + 1;

    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for (index, span) in words.iter().enumerate() {
        let word = &text[span.clone()];
        let is_inside = span.start > 0 && span.end < text.trim_end().len();
        let field = FIELDS.iter().find_map(|(theirs, ours)| Some((ours, word.strip_prefix(theirs)?)));
        if changes.last().is_some_and(|(changed, _)| changed.end > span.start) {
        } else if is_operator(span) && are_operators && is_inside {
            is_likely |= word.contains(char::is_alphabetic);
            changes.push((span.clone(), if matches!(word, "and" | "&&") { "AND" } else { "OR" }.to_owned()));
        } else if let Some((ours, value)) = field.filter(|(_, value)| !value.is_empty() && !value.starts_with(':')) {
            changes.push((
                span.clone(),
                format!("{ours}{}", value.strip_prefix('.').filter(|_| ours.ends_with('.')).unwrap_or(value)),
            ));
        } else if word.starts_with('/') && word.len() > 1 && !word.starts_with("//") && !word.starts_with("/*") {
            let with_flags = words[index..].iter().find_map(|last| {
                let (regex, flags) = text[span.start + 1..last.end].rsplit_once('/')?;
                let are_flags =
                    !flags.is_empty() && flags.len() <= 3 && flags.chars().all(|flag| "gimu".contains(flag));
                let case = if flags.contains('i') { "(?i)" } else { "" };
                are_flags.then(|| (span.start..last.end, format!("/{case}{regex}/")))
            });
            is_likely |= with_flags.is_some();
            changes.push(with_flags.unwrap_or_else(|| (span.clone(), format!("{word}/"))));
        }
    }
    for (span, replacement) in changes.into_iter().rev() {
        text.replace_range(span, &replacement);
    }
    (text != typed).then_some(Rewording { text, is_likely })
}

#[cfg(test)]
mod tests {
    #[test]
    fn habits_are_put_in_our_words() {
        for (typed, expected) in [
            ("a or b or c lang:go", Some("a OR b OR c lang:go")),
            ("(a || \"b c\") and d", Some("(a OR \"b c\") AND d")),
            ("no such file or directory", None),
            ("or else", None),
            ("/a b/i c", Some("/(?i)a b/ c")),
            ("/boil.*pot", Some("/boil.*pot/")),
            ("“too hot” isn’t", Some("\"too hot\" isn't")),
            ("'too hot'", Some("\"too hot\"")),
            ("pot ext:.go -f:test content:lid", Some("pot path:*.go -path:test lid")),
            ("c::d /a/ \"/b\"", None),
        ] {
            assert_eq!(super::reworded(typed).map(|it| it.text).as_deref(), expected, "{typed}");
        }
    }
}
