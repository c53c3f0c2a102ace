//! OpenGrok's six search fields, each in Lucene's classic syntax, read into one [`Query`].
//!
//! `lexer` and `parser` read one field's value. `terms` cuts each term as its field does, with `regex` for Lucene's
//! dialect and `types` for OpenGrok's names of languages. The result is a `clause`, which also prints as Lucene would.
//!
//! ```
//! use symtrail_lucene::{Field, parse};
//!
//! let reading = parse(&[(Field::Path, "-test"), (Field::Full, "\"p->next\" OR lock*")])?;
//! assert_eq!(reading.echo, "+(full:\"p - > next\" full:lock*) -path:test");
//! # Ok::<(), symtrail_query::QueryError>(())
//! ```

mod clause;
mod lexer;
mod parser;
mod regex;
mod terms;
mod types;

use symtrail_query::{MAX_QUERY_BYTES, Query, QueryError};

use crate::clause::Clause;
use crate::terms::Remarks;

pub use types::TYPES;

/// In the order in which a query is echoed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Definitions,
    Full,
    History,
    Path,
    References,
    Type,
}

impl Field {
    /// In the order of a search form.
    pub const ALL: [Field; 6] =
        [Field::Full, Field::Definitions, Field::References, Field::Path, Field::History, Field::Type];

    pub fn name(self) -> &'static str {
        match self {
            Field::Definitions => "defs",
            Field::Full => "full",
            Field::History => "hist",
            Field::Path => "path",
            Field::References => "refs",
            Field::Type => "type",
        }
    }

    pub fn named(name: &str) -> Option<Field> {
        Field::ALL.into_iter().find(|field| field.name() == name)
    }

    fn ignores_case(self) -> bool {
        !matches!(self, Field::Definitions | Field::References)
    }
}

#[derive(Clone, Debug)]
pub struct Reading {
    pub query: Query,
    /// The query as Lucene prints it.
    pub echo: String,
    /// What was dropped, or cannot match, in words.
    pub notes: Vec<String>,
    /// No term asks for anything. OpenGrok then finds nothing, whatever [`Reading::query`] would.
    pub asks_for_nothing: bool,
    /// The first term in `full` whose tokens are looked for apart, or that has characters which are in no token.
    pub loosened_text: Option<String>,
}

/// A file must meet every value. A field may come more than once.
pub fn parse(values: &[(Field, &str)]) -> Result<Reading, QueryError> {
    let bytes: usize = values.iter().map(|(_, value)| value.len()).sum();
    if bytes > MAX_QUERY_BYTES {
        return Err(QueryError::new(format!("the query has {bytes} bytes; the limit is {MAX_QUERY_BYTES}")));
    }
    let mut values = values.to_vec();
    values.retain(|(_, value)| !value.trim().is_empty());
    values.sort_by_key(|(field, _)| *field);
    if values.is_empty() {
        return Err(QueryError::new("the query is empty"));
    }
    let (mut remarks, mut parts) = (Remarks::default(), Vec::new());
    for (field, value) in values {
        match parser::parse(field, value.trim(), &mut remarks)? {
            Some(Clause::All(inner)) => parts.extend(inner),
            clause => parts.extend(clause),
        }
    }
    let asks_for_nothing = parts.iter().all(Clause::is_exclusion);
    let clause = Clause::all(parts).unwrap_or(Clause::All(Vec::new()));
    let Remarks { notes, loosened_text, .. } = remarks;
    Ok(Reading { echo: clause.to_string(), query: clause.into_query(), notes, asks_for_nothing, loosened_text })
}
