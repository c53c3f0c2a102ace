use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// How much of the query is shown on each side of the fault.
const EXCERPT_CHARS: usize = 60;

/// A query, pattern or glob that cannot be used.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub struct QueryError {
    /// What is wrong, without the excerpt that is printed below it.
    pub message: String,
    /// The text at fault, and the bytes of it that cause the fault.
    place: Option<(String, Range<usize>)>,
}

impl QueryError {
    /// An error that points at no particular place.
    pub fn new(message: impl Into<String>) -> QueryError {
        QueryError { message: message.into(), place: None }
    }

    /// An error that prints `text` with `span` underlined.
    pub fn at(message: impl Into<String>, text: &str, span: Range<usize>) -> QueryError {
        QueryError { message: message.into(), place: Some((text.to_owned(), span)) }
    }
}

impl fmt::Display for QueryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let Some((text, span)) = &self.place else { return Ok(()) };
        let before = text[..span.start].chars().count();
        let shown_before = before.min(EXCERPT_CHARS);
        let excerpt = text.chars().skip(before - shown_before).take(shown_before + EXCERPT_CHARS);
        let excerpt: String = excerpt.map(|c| if c.is_control() { ' ' } else { c }).collect();
        let width = text[span.clone()].chars().count().clamp(1, EXCERPT_CHARS);
        write!(f, "\n    {excerpt}\n    {}{}", " ".repeat(shown_before), "^".repeat(width))
    }
}
