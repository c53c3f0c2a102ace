//! The six search fields.

use symtrail_lucene::{LuceneField, Reading};
use symtrail_protocol::{Case, ParsedQuery, Query, TextField, TextTerm, Value};

use crate::failure::Failure;
use crate::request::Request;

/// Pages, the REST API and old versions each have their own names, and clients mix them up.
pub fn parameter_names(field: LuceneField) -> &'static [&'static str] {
    match field {
        LuceneField::Full => &["full", "q"],
        LuceneField::Definitions => &["defs", "def"],
        LuceneField::References => &["refs", "symbol"],
        LuceneField::Path => &["path"],
        LuceneField::History => &["hist"],
        LuceneField::Type => &["type"],
    }
}

/// The values that a request gives, in the order of the form.
pub struct Fields<'a>(pub Vec<(LuceneField, &'a str)>);

/// The fields and the search box, as one query.
pub struct Asked {
    pub parsed: ParsedQuery,
    pub echo: String,
    pub notes: Vec<String>,
    pub loosened_text: Option<String>,
}

impl<'a> Fields<'a> {
    pub fn of(request: &'a Request) -> Fields<'a> {
        let values = |field| request.values(parameter_names(field)).map(move |value| (field, value.trim()));
        Fields(LuceneField::ALL.into_iter().flat_map(values).collect())
    }

    pub fn has(&self, field: LuceneField) -> bool {
        self.0.iter().any(|(given, _)| *given == field)
    }

    /// The value, or one that means the same as all of them.
    pub fn value(&self, field: LuceneField) -> String {
        let values: Vec<&str> = self.0.iter().filter(|(given, _)| *given == field).map(|(_, value)| *value).collect();
        if values.len() > 1 { format!("({})", values.join(") (")) } else { values.concat() }
    }

    /// What the search box holds must be met too.
    pub fn read(&self, request: &Request) -> Result<Asked, Failure> {
        let Reading { query, mut echo, mut notes, asks_for_nothing, loosened_text } = symtrail_lucene::parse(&self.0)?;
        let alone = |query| ParsedQuery { query, excluded_words: Vec::new(), with_words_quoted: String::new() };
        let parsed = if request.parameter("query").is_some() {
            let typed = request.query()?;
            echo = format!("{echo} {}", typed.query);
            ParsedQuery { query: Query::And(vec![query, typed.query]), ..typed }
        } else if asks_for_nothing {
            let cause = "Exclusions alone match nothing; add `*:*` to start from every file.";
            notes.extend((!echo.is_empty()).then(|| cause.to_owned()));
            alone(Query::Or(Vec::new()))
        } else {
            alone(query)
        };
        Ok(Asked { parsed, echo, notes, loosened_text })
    }
}

/// Much the same query, in terms that the search box takes. Tokens become text as they were written, and
/// a part that nothing can match is taken for the unknown `type_name`.
pub fn nearest_typed(query: &Query, type_name: &str) -> Query {
    let nearest_typed = |query| nearest_typed(query, type_name);
    let plain = |value: &Value| match value {
        Value::Tokens(_, written) => Value::Bare(written.clone()),
        other => other.clone(),
    };
    let is_local = |part: &&Query| matches!(part, Query::Text(TextTerm { field: TextField::Local, .. }));
    let joined = |parts, join: fn(Vec<Query>) -> Query| {
        let mut parts: Vec<Query> = <[Query]>::iter(parts).filter(|part| !is_local(part)).map(nearest_typed).collect();
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    };
    match query {
        Query::And(parts) => joined(parts, Query::And),
        Query::Or(parts) if parts.is_empty() => Query::Language(type_name.to_owned()),
        Query::Or(parts) => joined(parts, Query::Or),
        Query::Not(inner) => Query::Not(Box::new(nearest_typed(inner))),
        Query::Preferred(inner, _) => nearest_typed(inner),
        Query::Text(term) => Query::Text(TextTerm { value: plain(&term.value), ..term.clone() }),
        Query::Path(value, _) => Query::Path(plain(value), Case::Smart),
        Query::History(value, _) => Query::History(plain(value), Case::Smart),
        other => other.clone(),
    }
}
