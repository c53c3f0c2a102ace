//! The page that says what went wrong, and where to go from there.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bstr::ByteSlice;
use symtrail_protocol::{CheckQuery, FindFiles, Value, parse_query};

use super::{Link, PageFrame, html};
use crate::failure::Failure;
use crate::request::Request;

const NAMESAKES_SHOWN: usize = 5;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: PageFrame,
    heading: &'a str,
    message: &'a str,
    /// The lines that point at the fault.
    place: Option<&'a str>,
    as_text: Option<Link>,
    namesakes: Vec<Link>,
}

pub fn error(request: &Request, failure: &Failure) -> Response {
    let is_bad_request = failure.status == StatusCode::BAD_REQUEST;
    let heading = match failure.status {
        _ if is_bad_request && request.local_path().starts_with("/search") => "That search cannot be run",
        StatusCode::BAD_REQUEST => "That cannot be answered",
        StatusCode::NOT_FOUND => "Not found",
        _ => "That cannot be shown now",
    };
    let parts = failure.message.split_once('\n').filter(|_| is_bad_request);
    let page = ErrorPage {
        frame: PageFrame::new(request, format!("{heading} - symtrail")),
        heading,
        message: parts.map_or(&failure.message, |(message, _)| message),
        place: parts.map(|(_, place)| place),
        as_text: is_bad_request.then(|| as_text(request)).flatten(),
        namesakes: if failure.status == StatusCode::NOT_FOUND {
            namesakes(request).unwrap_or_default()
        } else {
            Vec::new()
        },
    };
    html(&page).unwrap_or_else(|_| failure.message.clone().into_response())
}

/// The search for a bad query's very characters, which may have been pasted from source.
fn as_text(request: &Request) -> Option<Link> {
    let typed = request.parameter("query")?.trim();
    let quoted = Value::Quoted(typed.to_owned()).to_string();
    let href = format!("{}/search?{}", request.site.base, request.with_parameter("query", Some(&quoted)));
    let is_bad = parse_query(typed).map_or(true, |it| request.ask(CheckQuery { query: it.query }).is_err());
    (is_bad && parse_query(&quoted).is_ok()).then_some(Link { text: quoted, href })
}

/// Files with a name like that of one that is not there, since it has often just moved.
fn namesakes(request: &Request) -> Option<Vec<Link>> {
    let location = request.location().ok().filter(|_| request.local_path().starts_with("/xref/"))?;
    let name = location.path.rsplit_str("/").next().filter(|name| !name.is_empty())?.to_str_lossy();
    let projects = request.select(&[&location.project]).ok()?;
    let found = request.ask(FindFiles { letters: name.into_owned(), projects, most: NAMESAKES_SHOWN }).ok()?.files;
    let links = found.into_iter().filter(|file| file.path != location.path).map(|file| Link {
        text: format!("{}/{}", file.project, file.path.as_bstr()),
        href: request.site.link("xref", &file.project, &file.path),
    });
    Some(links.collect())
}
