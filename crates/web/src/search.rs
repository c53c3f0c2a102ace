//! A search, apart from how its address spelled it.

use symtrail_protocol::{ParsedQuery, SortOrder};

use crate::failure::Failure;
use crate::request::Request;

/// All that the results page and "Lines Matching" need to know of what was asked.
pub struct SearchForm {
    pub parsed: ParsedQuery,
    /// How the query was read, in the syntax that it was typed in.
    pub reading: String,
    /// The nearest that the search box can say, from which other searches are made if nothing matches.
    pub in_our_language: String,
    /// What the page's title starts with.
    pub title: String,
    pub projects: Vec<String>,
    pub order: SortOrder,
    /// What the reader should know about how the query was read.
    pub notes: Vec<String>,
    /// The markup of a form that stands above the results.
    pub form: Option<String>,
}

impl SearchForm {
    /// What the search box sent.
    pub fn typed(request: &Request) -> Result<SearchForm, Failure> {
        let parsed = request.query()?;
        Ok(SearchForm {
            reading: parsed.query.to_string(),
            parsed,
            in_our_language: request.query_text().to_owned(),
            title: request.query_text().to_owned(),
            projects: request.projects()?,
            order: SortOrder::Rank,
            notes: Vec::new(),
            form: None,
        })
    }
}
