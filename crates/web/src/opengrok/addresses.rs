//! Old and small addresses.

use askama::Template;
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::middleware::map_request;
use axum::response::{IntoResponse, Response};
use symtrail_protocol::figures::bytes;
use symtrail_protocol::{ListProjectSummaries, PathContent};

use super::choices::named_projects;
use crate::failure::Reply;
use crate::pages;
use crate::request::Request;
use crate::site::escaped;

/// Some clients add `/search` to an address that ends in a slash already.
pub fn with_single_slashes(router: Router) -> Router {
    Router::new().fallback_service(router).layer(map_request(async |mut request: axum::extract::Request| {
        if let Some(uri) = without_doubled_slashes(request.uri()) {
            *request.uri_mut() = uri;
        }
        request
    }))
}

fn without_doubled_slashes(uri: &Uri) -> Option<Uri> {
    let mut path = uri.path().contains("//").then(|| Vec::from(uri.path()))?;
    path.dedup_by(|next, last| (*last, *next) == (b'/', b'/'));
    path.extend(uri.query().into_iter().flat_map(|query| [b"?", query.as_bytes()].concat()));
    Uri::try_from(path).ok()
}

/// With the status that OpenGrok gives.
pub fn redirect(address: String) -> Response {
    (StatusCode::FOUND, [(header::LOCATION, address)]).into_response()
}

pub fn home(request: &Request) -> Reply {
    Ok(redirect(format!("{}/", request.site.base)))
}

#[derive(Template)]
#[template(path = "opengrok/projects.html")]
struct ProjectListing {
    rows: Vec<ProjectRow>,
}

struct ProjectRow {
    name: String,
    href: String,
    date: String,
    size: String,
}

/// The projects as the folders of one tree, which is how some clients find them.
pub fn source_root(request: &Request) -> Reply {
    if !request.uri.path().ends_with('/') {
        return Ok(redirect(format!("{}/", request.uri.path())));
    }
    let rows = request.ask(ListProjectSummaries {})?.into_iter().map(|project| ProjectRow {
        href: escaped(project.name.as_bytes()),
        date: project.updated.map_or("-".to_owned(), |seconds| pages::date(seconds as i64)),
        size: bytes(project.bytes),
        name: project.name,
    });
    pages::framed(request, "symtrail cross reference for /", &[], ProjectListing { rows: rows.collect() }.render()?)
}

/// `mo` counts characters into the file, and leads on to that line.
pub fn xref(request: &Request) -> Reply {
    if request.parameter("mo").is_none() || ["fi", "r"].iter().any(|name| request.parameter(name).is_some()) {
        return pages::xref(request);
    }
    let (location, offset) = (request.location()?, request.number("mo", 0, usize::MAX)?);
    let PathContent::Text(file) = request.open(&location)? else { return pages::xref(request) };
    let text = file.text.strip_suffix('\n').unwrap_or(&file.text);
    let line = (1 + text.chars().take(offset).filter(|c| *c == '\n').count()).to_string();
    Ok(redirect(format!("{}?{}#{line}", request.uri.path(), request.with_parameter("fi", Some(&line)))))
}

#[derive(Template)]
#[template(path = "opengrok/opensearch.xml")]
struct Description {
    /// With no final slash.
    site: String,
    projects: Vec<String>,
}

pub fn opensearch(request: &Request) -> Reply {
    let names = named_projects(request, &["project", "group"]);
    let projects = if names.is_empty() { Vec::new() } else { request.select(&names)? };
    let description = Description { site: request.origin() + &request.site.base, projects }.render()?;
    Ok(([(header::CONTENT_TYPE, "application/opensearchdescription+xml")], description).into_response())
}
