//! A search, apart from how its address spelled it.

use symtrail_engine::{Order, ParsedQuery};

use crate::failure::Failure;
use crate::request::Request;

/// All that the results page and "Lines Matching" need to know of what was asked.
pub struct Search {
    pub parsed: ParsedQuery,
    /// How the query was read, in the syntax that it was typed in.
    pub reading: String,
    /// The nearest that the search box can say, from which other searches are made if nothing matches.
    pub in_our_language: String,
    /// What the page's title starts with.
    pub title: String,
    pub projects: Vec<String>,
    pub order: Order,
    /// What the reader should know about how the query was read.
    pub notes: Vec<String>,
    /// The markup of a form that stands above the results.
    pub form: Option<String>,
}

impl Search {
    /// What the search box sent.
    pub fn typed(request: &Request) -> Result<Search, Failure> {
        let parsed = request.query()?;
        Ok(Search {
            reading: parsed.query.to_string(),
            parsed,
            in_our_language: request.query_text().to_owned(),
            title: request.query_text().to_owned(),
            projects: request.projects()?,
            order: Order::Rank,
            notes: Vec::new(),
            form: None,
        })
    }
}
