//! OpenGrok's six search fields, each in Lucene's classic syntax, read into one [`Query`].
//!
//! `lexer` and `parser` read one field's value. `terms` tokenizes each term as its field does, with `regex` for
//! Lucene's regex dialect and `types` for OpenGrok's names of languages. The result is a `clause`, which also prints as
//! Lucene would.
//!
//! ```
//! use symtrail_lucene::{LuceneField, parse};
//!
//! let reading = parse(&[(LuceneField::Path, "-test"), (LuceneField::Full, "\"p->next\" OR lock*")])?;
//! assert_eq!(reading.echo, "+(full:\"p - > next\" full:lock*) -path:test");
//! # Ok::<(), symtrail_query::QueryError>(())
//! ```

#![warn(missing_docs)]

mod clause;
mod lexer;
mod parser;
mod regex;
mod terms;
mod types;

use symtrail_query::{MAX_QUERY_BYTES, Query, QueryError};

use crate::clause::Clause;
use crate::terms::Diagnostics;

pub use types::TYPES;

/// One of OpenGrok's search fields. They sort in the order in which Lucene prints a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LuceneField {
    /// `defs`, the names of definitions.
    Definitions,
    /// `full`, all text.
    Full,
    /// `hist`, the commits that changed a file.
    History,
    /// `path`, a file's project and path.
    Path,
    /// `refs`, identifiers.
    References,
    /// `type`, a file's language or format.
    Type,
}

impl LuceneField {
    /// Every field, in the order of OpenGrok's search form.
    pub const ALL: [LuceneField; 6] = [
        LuceneField::Full,
        LuceneField::Definitions,
        LuceneField::References,
        LuceneField::Path,
        LuceneField::History,
        LuceneField::Type,
    ];

    /// The field's name in a query or a URL.
    pub fn name(self) -> &'static str {
        match self {
            LuceneField::Definitions => "defs",
            LuceneField::Full => "full",
            LuceneField::History => "hist",
            LuceneField::Path => "path",
            LuceneField::References => "refs",
            LuceneField::Type => "type",
        }
    }

    /// The field with this name.
    pub fn named(name: &str) -> Option<LuceneField> {
        LuceneField::ALL.into_iter().find(|field| field.name() == name)
    }

    fn ignores_case(self) -> bool {
        !matches!(self, LuceneField::Definitions | LuceneField::References)
    }
}

/// A parsed OpenGrok query.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What it means.
    pub query: Query,
    /// The query as Lucene prints it.
    pub echo: String,
    /// Warnings for the user about terms that were dropped or cannot match.
    pub notes: Vec<String>,
    /// Whether every term is an exclusion. OpenGrok then finds nothing, whatever [`Reading::query`] would find.
    pub asks_for_nothing: bool,
    /// The first `full` term that is not searched for literally, because it was split into tokens or lost characters.
    pub loosened_text: Option<String>,
}

/// Parses the values of a search form into one query, in which a file must meet them all. A field may come more than
/// once.
pub fn parse(values: &[(LuceneField, &str)]) -> Result<Reading, QueryError> {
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
    let (mut diagnostics, mut parts) = (Diagnostics::default(), Vec::new());
    for (field, value) in values {
        match parser::parse(field, value.trim(), &mut diagnostics)? {
            Some(Clause::All(inner)) => parts.extend(inner),
            clause => parts.extend(clause),
        }
    }
    let asks_for_nothing = parts.iter().all(Clause::is_exclusion);
    let clause = Clause::all(parts).unwrap_or(Clause::All(Vec::new()));
    let Diagnostics { notes, loosened_text, .. } = diagnostics;
    Ok(Reading { echo: clause.to_string(), query: clause.into_query(), notes, asks_for_nothing, loosened_text })
}
