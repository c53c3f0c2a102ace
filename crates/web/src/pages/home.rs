use askama::Template;
use symtrail_engine::figures::{bytes, count};

use super::figures::date_and_time;
use super::{Frame, html};
use crate::failure::Reply;
use crate::request::Request;

const SYNTAX: [(&str, &str); 11] = [
    ("->next", "Exact text, punctuation included. Case matters only if you type a capital."),
    ("\"not implemented\"", "Text with spaces."),
    ("/TODO.*(leak|race)/", "A regular expression."),
    ("defs:main", "A definition. Add kind:function or kind:class to narrow it."),
    ("refs:main", "An identifier, outside comments and strings. It takes * and ?."),
    ("full:lock", "A whole word, in any case."),
    ("malloc -free", "Files with the one and without the other. Also OR and ( )."),
    ("FIXME path:*.h", "Narrow by path: text, a glob or a /regex/."),
    ("import lang:python", "Narrow by language. Also project:, is:test and is:generated."),
    ("hack in:comment", "Only in comments. Also in:code and in:string."),
    ("hist:overflow", "Files changed by a commit with this in its message or author, or with this id."),
];

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage {
    frame: Frame,
    projects: Vec<ProjectRow>,
}

struct ProjectRow {
    name: String,
    href: String,
    files: String,
    size: String,
    state: String,
}

pub fn home(request: &Request) -> Reply {
    let projects = request.view.summaries()?.into_iter().map(|project| ProjectRow {
        href: request.site.link("xref", &project.name, b""),
        files: project.files.map(count).unwrap_or_default(),
        size: project.files.map(|_| bytes(project.bytes)).unwrap_or_default(),
        state: match (project.obstacle, project.updated) {
            (Some(obstacle), _) => obstacle,
            (None, Some(updated)) if !project.is_updating => date_and_time(updated as i64),
            (None, Some(_)) => "Being updated".to_owned(),
            (None, None) => "Being indexed".to_owned(),
        },
        name: project.name,
    });
    let frame = Frame::choosing(request, "symtrail".to_owned(), &request.view.default_projects());
    html(&HomePage { frame, projects: projects.collect() })
}
