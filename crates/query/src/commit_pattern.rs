use crate::{Case, QueryError, TextField, TextMatcher, TextTerm, Value};

/// Fewer digits would turn words such as `added` and numbers such as `1234` into ids.
pub const MIN_ID_DIGITS: usize = 7;

/// The value of a `hist:` term.
pub struct CommitPattern {
    text: TextMatcher,
    id_start: Option<String>,
}

impl CommitPattern {
    /// A value is text as in a term with no field, or with `*` or `?` a whole word as in `full:`.
    pub fn new(value: &Value, case: Case) -> Result<CommitPattern, QueryError> {
        let written = value.text();
        let has_wildcards = matches!(value, Value::Bare(_)) && written.contains(['*', '?']);
        let field = if has_wildcards { TextField::Word } else { TextField::Text };
        let text = TextMatcher::new(&TextTerm { case, ..TextTerm::new(field, value.clone()) })?;
        Ok(CommitPattern { text, id_start: (written.len() >= MIN_ID_DIGITS).then(|| written.to_ascii_lowercase()) })
    }

    /// `text` is the commit's author and message. Only tokens are looked for in its date, which any short text is in.
    pub fn matches(&self, id: &[u8], date: &[u8], text: &[u8]) -> bool {
        self.id_start.as_ref().is_some_and(|start| id.starts_with(start.as_bytes()))
            || self.text.is_in(text)
            || (self.text.tokens().is_some() && self.text.is_in(date))
    }
}
