//! Cuts a query into tokens. Most punctuation is text to search for, so `(`, `)`, `-`, `"` and `/` are
//! syntax only where they could not be part of the word.

use std::ops::Range;

use crate::{QueryError, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum QueryToken {
    Open,
    Close,
    And,
    Or,
    Not,
    Minus,
    Field(Field),
    Value(Value),
}

/// A field of the query language: the word before a colon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    /// `defs:`, the name of a definition.
    Definitions,
    /// `refs:`, an identifier.
    References,
    /// `full:`, a whole word.
    Full,
    /// `path:`, part of a file's path.
    Path,
    /// `type:`, a file's language.
    Language,
    /// `project:`, a project's name.
    Project,
    /// `hist:`, a commit that changed the file.
    History,
    /// `kind:`, which limits definitions to functions, classes and so on.
    Kind,
    /// `in:`, which limits matches to code, comments or strings.
    In,
    /// `is:`, a test, generated or binary file.
    Is,
    /// `case:`, whether case matters.
    Case,
}

impl Field {
    /// The field with this name or alias.
    pub fn named(name: &str) -> Option<Field> {
        Some(match name {
            "defs" | "def" | "sym" | "symbol" => Field::Definitions,
            "refs" => Field::References,
            "full" => Field::Full,
            "path" | "file" => Field::Path,
            "type" | "lang" | "language" => Field::Language,
            "project" | "repo" => Field::Project,
            "hist" => Field::History,
            "kind" => Field::Kind,
            "in" => Field::In,
            "is" => Field::Is,
            "case" => Field::Case,
            _ => return None,
        })
    }
}

pub type Spanned = (QueryToken, Range<usize>);

pub fn tokenize(query: &str) -> Result<Vec<Spanned>, QueryError> {
    let mut tokens: Vec<Spanned> = Vec::new();
    let mut depth = 0;
    let mut at = 0;
    loop {
        let rest = query[at..].trim_start();
        at = query.len() - rest.len();
        if rest.is_empty() {
            return Ok(tokens);
        }
        let cursor = QueryCursor { rest, depth };
        let previous = tokens.last().map(|(token, _)| token);
        let (token, len) = cursor.next_token(previous).ok_or_else(|| {
            QueryError::at(r#"this quote is never closed; write "\"" to search for a quote"#, query, at..at + 1)
        })?;
        match token {
            QueryToken::Open => depth += 1,
            QueryToken::Close => depth -= 1,
            _ => {}
        }
        tokens.push((token, at..at + len));
        at += len;
    }
}

/// Whether a `-` before `rest` excludes it. `->x`, `--x` and `-=` are text.
pub fn minus_negates(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '"' | '(' | '/'))
}

struct QueryCursor<'a> {
    rest: &'a str,
    /// How many groups are open.
    depth: usize,
}

impl QueryCursor<'_> {
    /// The next token and its length, or `None` at an unclosed quote.
    fn next_token(&self, previous: Option<&QueryToken>) -> Option<(QueryToken, usize)> {
        let word = self.word();
        if word.is_empty() {
            return Some((QueryToken::Close, 1));
        }
        if opens_group(word) {
            return Some((QueryToken::Open, 1));
        }
        if !matches!(previous, Some(QueryToken::Field(_))) {
            if word.strip_prefix('-').is_some_and(minus_negates) {
                return Some((QueryToken::Minus, 1));
            }
            if let Some(field) = field_prefix(word) {
                return Some(field);
            }
        }
        if !matches!(previous, Some(QueryToken::Field(_) | QueryToken::Minus)) {
            match word {
                "AND" => return Some((QueryToken::And, word.len())),
                "OR" => return Some((QueryToken::Or, word.len())),
                "NOT" => return Some((QueryToken::Not, word.len())),
                _ => {}
            }
        }
        let delimited = match word.as_bytes()[0] {
            b'"' => Some(self.quoted()?).filter(|(_, len)| self.ends_token(*len)),
            b'/' => self.regex(word),
            _ => None,
        };
        let (value, len) = delimited.unwrap_or_else(|| (Value::Bare(word.to_owned()), word.len()));
        Some((QueryToken::Value(value), len))
    }

    /// The text up to the next space, without any trailing `)` that close open groups.
    fn word(&self) -> &str {
        let word = self.rest.split(char::is_whitespace).next().unwrap_or_default();
        let body = word.trim_end_matches(')');
        let unclosed = body.bytes().fold(0usize, |open, byte| match byte {
            b'(' => open + 1,
            b')' => open.saturating_sub(1),
            _ => open,
        });
        let spare = (word.len() - body.len()).saturating_sub(unclosed);
        &word[..word.len() - spare.min(self.depth)]
    }

    fn ends_token(&self, len: usize) -> bool {
        let after = &self.rest[len..];
        let after = if self.depth > 0 { after.trim_start_matches(')') } else { after };
        after.chars().next().is_none_or(char::is_whitespace)
    }

    /// Only `\"` and `\\` are escapes, so `"%d\n"` finds what it shows.
    fn quoted(&self) -> Option<(Value, usize)> {
        let mut text = String::new();
        let mut chars = self.rest.char_indices().skip(1).peekable();
        loop {
            match chars.next()? {
                (at, '"') if text.is_empty() => return Some((Value::Bare("\"\"".to_owned()), at + 1)),
                (at, '"') => return Some((Value::Quoted(text), at + 1)),
                (_, '\\') => text.push(chars.next_if(|(_, c)| matches!(c, '"' | '\\')).map_or('\\', |(_, c)| c)),
                (_, c) => text.push(c),
            }
        }
    }

    /// Reads a `/regex/`. Comment openers such as `//` and `/*`, and paths such as `/usr/bin`, are not regexes.
    fn regex(&self, word: &str) -> Option<(Value, usize)> {
        if word.starts_with("//") || word.starts_with("/*") {
            return None;
        }
        let (mut escaped, mut in_class) = (false, false);
        let mut slashes = self.rest.bytes().enumerate().skip(1).filter_map(|(at, byte)| {
            let is_plain = !std::mem::take(&mut escaped);
            match byte {
                b'\\' if is_plain => escaped = true,
                b'[' | b']' if is_plain => in_class = byte == b'[',
                b'/' if is_plain => return Some((at + 1, in_class)),
                _ => {}
            }
            None
        });
        let mut closed_inside_class = None;
        let len = loop {
            match slashes.next() {
                Some((len, false)) if self.ends_token(len) => break len,
                Some((len, false)) if len > word.len() => return None,
                Some((len, true)) if self.ends_token(len) => closed_inside_class = Some(len),
                Some(_) => {}
                // `/[a/` is taken as a regex, so that the regex parser can report its unclosed class.
                None => break closed_inside_class?,
            }
        };
        Some((Value::Regex(self.rest[1..len - 1].to_owned()), len))
    }
}

/// Whether the word's `(` is syntax. `(a` and `(a)` open a group, while `()` and `(int)x` are text.
fn opens_group(word: &str) -> bool {
    if !word.starts_with('(') || word.starts_with("()") {
        return false;
    }
    let mut open = 0;
    let close = word.bytes().position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open == 0
    });
    // Quotes and regexes may hold parentheses that do not pair up.
    let first = word.trim_start_matches(['(', '-']);
    let opens_delimited = first[field_prefix(first).map_or(0, |(_, len)| len)..].starts_with(['"', '/']);
    opens_delimited || close.is_none_or(|close| close + 1 == word.len())
}

/// The field that the word starts with, and its length. A bare `path:`, `path::Path` and `file://` are plain text.
fn field_prefix(word: &str) -> Option<(QueryToken, usize)> {
    let (name, value) = word.split_once(':')?;
    let field = Field::named(name)?;
    let has_value = !value.is_empty() && !value.starts_with(':') && !value.starts_with("//");
    has_value.then_some((QueryToken::Field(field), name.len() + 1))
}
