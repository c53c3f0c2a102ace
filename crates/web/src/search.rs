//! A search, apart from how its address spelled it.

use symtrail_protocol::{Interpretation, SortOrder, TypedQuery};

use crate::failure::Failure;
use crate::request::Request;

/// All that the results page and "Lines Matching" need to know of what was asked.
pub struct SearchForm {
    pub meant: Interpretation,
    /// How the query was read, in the syntax that it was typed in.
    pub reading: String,
    /// The nearest that the search box can say, from which other searches are made if nothing matches.
    pub in_our_language: String,
    /// What the page's title starts with.
    pub title: String,
    pub projects: Vec<String>,
    /// The same as the header shows them. None means all.
    pub chosen: Vec<String>,
    pub order: SortOrder,
    /// What the reader should know about how the query was read.
    pub notes: Vec<String>,
    /// The markup of a form that stands above the results.
    pub form: Option<String>,
    /// The parameters of that form, which the search box must send too.
    pub kept: Vec<(String, String)>,
}

impl SearchForm {
    /// What the search box sent.
    pub fn typed(request: &Request) -> Result<SearchForm, Failure> {
        let typed = TypedQuery::new(request.query_text())?;
        let chosen = if request.parameter("searchall") == Some("true") { Vec::new() } else { request.project_names() };
        let projects = request.select(&chosen)?;
        let meant = typed.interpret(&request.limited(), &projects)?;
        Ok(SearchForm {
            reading: meant.parsed.query.to_string(),
            meant,
            in_our_language: request.query_text().to_owned(),
            title: request.query_text().to_owned(),
            projects,
            chosen: chosen.into_iter().map(str::to_owned).collect(),
            order: SortOrder::Rank,
            notes: Vec::new(),
            form: None,
            kept: Vec::new(),
        })
    }
}
