//! The projects, and the query language by example.

mod examples;

use askama::Template;
use symtrail_protocol::ListProjectSummaries;
use symtrail_protocol::figures::{bytes, count};

use self::examples::{Example, examples};
use super::figures::date_and_time;
use super::{PageFrame, html};
use crate::failure::Reply;
use crate::request::Request;

/// A longer list gets a box that filters it.
const PROJECTS_AT_A_GLANCE: usize = 10;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    frame: PageFrame,
    projects: Vec<ProjectRow>,
    examples: Vec<Example>,
}

struct ProjectRow {
    name: String,
    href: String,
    files: String,
    size: String,
    state: String,
}

pub fn home(request: &Request) -> Reply {
    let projects = request.ask(ListProjectSummaries {})?.into_iter().map(|project| ProjectRow {
        href: request.site.link("xref", &project.name, b""),
        files: project.files.map(count).unwrap_or_default(),
        size: project.files.map(|_| bytes(project.bytes)).unwrap_or_default(),
        state: match (project.scan_error, project.updated) {
            (Some(scan_error), _) => scan_error,
            (None, Some(updated)) if !project.is_updating => date_and_time(updated as i64),
            (None, Some(_)) => "Being updated".to_owned(),
            (None, None) => "Being indexed".to_owned(),
        },
        name: project.name,
    });
    let chosen = request.index.default_projects.clone();
    let frame = PageFrame::choosing(request, "symtrail".to_owned(), &chosen);
    let examples = examples(request, &request.select(&chosen)?)?;
    html(&HomePage { frame, projects: projects.collect(), examples })
}
