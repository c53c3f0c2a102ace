//! OpenGrok's addresses, queries and REST API, turned into the site's own terms.

use axum::response::{IntoResponse, Redirect};
use symtrail_engine::parse_query;

use crate::failure::{Failure, Reply};
use crate::pages;
use crate::request::Request;
use crate::search::Search;

/// Each stands for the field of the same name.
const FIELDS: [&str; 6] = ["defs", "full", "hist", "path", "refs", "type"];

pub fn search(request: &Request) -> Reply {
    if FIELDS.iter().chain(&["query"]).all(|name| request.parameter(name).is_none()) {
        return Ok(Redirect::to(&format!("{}/", request.site.base)).into_response());
    }
    pages::results(request, read(request)?)
}

pub fn more(request: &Request) -> Reply {
    pages::lines_matching(request, read(request)?)
}

fn read(request: &Request) -> Result<Search, Failure> {
    let fields = FIELDS.iter().filter_map(|field| {
        let value = request.parameter(field)?.trim();
        let is_one_term = !value.contains(char::is_whitespace) && !value.starts_with('-');
        Some(if is_one_term { format!("{field}:{value}") } else { format!("{field}:({value})") })
    });
    let mut fields: Vec<String> = fields.collect();
    if fields.is_empty() {
        return Search::typed(request);
    }
    if request.parameter("query").is_some() {
        fields.insert(0, format!("( {} )", request.query()?.query));
    }
    let parsed = parse_query(&fields.join(" "))?;
    let reading = parsed.query.to_string();
    let (projects, order) = (request.projects()?, Default::default());
    Ok(Search { title: reading.clone(), reading, parsed, projects, order, notes: Vec::new(), form: None })
}
