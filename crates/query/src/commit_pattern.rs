use crate::{Case, QueryError, TextField, TextMatcher, TextTerm, Value};

/// The shortest prefix that counts as a commit id. Fewer digits would turn words such as `added` into ids.
pub const MIN_ID_DIGITS: usize = 7;

/// The compiled value of a `hist:` term.
pub struct CommitPattern {
    text: TextMatcher,
    id_start: Option<String>,
}

impl CommitPattern {
    /// Compiles the value as a substring, or as a whole word if it has the wildcards `*` or `?`.
    pub fn new(value: &Value, case: Case) -> Result<CommitPattern, QueryError> {
        let written = value.text();
        let has_wildcards = matches!(value, Value::Bare(_)) && written.contains(['*', '?']);
        let field = if has_wildcards { TextField::Word } else { TextField::Text };
        let text = TextMatcher::new(&TextTerm { case, ..TextTerm::new(field, value.clone()) })?;
        Ok(CommitPattern { text, id_start: (written.len() >= MIN_ID_DIGITS).then(|| written.to_ascii_lowercase()) })
    }

    /// Whether a commit matches. `text` is its author and message. Its date is matched only by whole tokens, since a
    /// short substring such as `1` would be in nearly every date.
    pub fn matches(&self, id: &[u8], date: &[u8], text: &[u8]) -> bool {
        self.id_start.as_ref().is_some_and(|start| id.starts_with(start.as_bytes()))
            || self.text.is_in(text)
            || (self.text.tokens().is_some() && self.text.is_in(date))
    }
}
