//! A folder's README, and the rendered form of a Markdown file.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_protocol::{
    FindPastPath, FolderEntry, FolderEntryKind, Location, Open, PathContent, PathVersion, TextFile,
};

use super::past::{HistoryLinks, Past, path_links, path_version};
use super::{Link, PageFrame, html};
use crate::failure::Reply;
use crate::markdown::{self, Home};
use crate::markup::push_text;
use crate::request::Request;

/// A link to a README may lead to another link.
const MAX_LINKS: usize = 4;

pub struct RenderedFile {
    pub file: Link,
    /// Its markup, or why it is not shown.
    pub body: Result<String, String>,
}

#[derive(Template)]
#[template(path = "rendered.html")]
struct RenderedPage {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    history: Option<HistoryLinks>,
    document: RenderedFile,
}

pub fn is_markdown(path: &[u8]) -> bool {
    let extension = path.rsplit_once_str(".").map(|(_, extension)| extension.to_ascii_lowercase());
    matches!(extension.as_deref(), Some(b"md" | b"markdown"))
}

/// `/rendered/P`. Anything but Markdown has only its usual page.
pub fn rendered(request: &Request) -> Reply {
    let location = &request.location()?;
    let past = Past::of(request, location)?;
    let past = past.as_ref();
    let item = request.ask(Open { path: path_version(location, past) });
    let (PathContent::Text(file), true) = (item?, is_markdown(&location.path)) else {
        return Ok(Redirect::temporary(&file_link(request, location, past).href).into_response());
    };
    // Its links start from where it was at that time.
    let path = past.map_or(&location.path, |past| &past.version.path).clone();
    html(&RenderedPage {
        frame: PageFrame::at(request, location),
        breadcrumbs: path_links(request, location, past, false),
        history: HistoryLinks::of(request, location, past),
        document: document(request, &Location { project: location.project.clone(), path }, past, &file.text),
    })
}

/// The folder's README, in Markdown if there is a choice. One that cannot be read does not fail the listing.
pub fn readme(
    request: &Request,
    folder: &Location,
    past: Option<&Past>,
    entries: &[FolderEntry],
) -> Option<RenderedFile> {
    let is_readme = |entry: &&FolderEntry| {
        let stem = entry.name.split_str(".").next().unwrap_or_default();
        matches!(entry.kind, FolderEntryKind::Text | FolderEntryKind::Link { .. })
            && stem.eq_ignore_ascii_case(b"readme")
    };
    let entry = entries.iter().filter(is_readme).min_by_key(|entry| (!is_markdown(&entry.name), entry.name.len()))?;
    let mut path = joined(&folder.path, &entry.name)?;
    if let Err(reason) = markdown::check_size(entry.size) {
        return Some(RenderedFile {
            file: file_link(request, &Location::new(&folder.project, &path), past),
            body: Err(reason),
        });
    }
    // A link is followed by its text and within the project, so it shows nothing that the reader could not open.
    for _ in 0..=MAX_LINKS {
        let location = Location::new(&folder.project, &path);
        let version = past.map(|past| {
            request.ask(FindPastPath { location: location.clone(), revision: past.version.commit.to_string() })
        });
        match request
            .ask(Open { path: PathVersion { location: location.clone(), past: version.transpose().ok()? } })
            .ok()?
        {
            PathContent::Text(TextFile { text, .. }) => return Some(document(request, &location, past, &text)),
            PathContent::Other(FolderEntry { kind: FolderEntryKind::Link { target }, .. })
                if !target.starts_with(b"/") =>
            {
                path = joined(&path, &[b"../", &target[..]].concat())?;
            }
            _ => break,
        }
    }
    None
}

/// `None` if `relative` leads out of the project.
fn joined(folder: &[u8], relative: &[u8]) -> Option<Vec<u8>> {
    let mut parts = Vec::new();
    for part in folder.split_str("/").chain(relative.split_str("/")).filter(|part| !matches!(*part, b"" | b".")) {
        match part {
            b".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(bstr::join("/", parts))
}

fn document(request: &Request, file: &Location, past: Option<&Past>, text: &str) -> RenderedFile {
    let body = markdown::check_size(text.len() as u64).and_then(|()| {
        if is_markdown(&file.path) {
            return markdown::render(
                text,
                &Home { request, file, commit: past.map(|past| past.version.commit.as_str()) },
            );
        }
        let mut html = "<pre class=\"plain\">".to_owned();
        for line in text.lines() {
            push_text(&mut html, line);
            html.push('\n');
        }
        Ok(html + "</pre>")
    });
    RenderedFile { file: file_link(request, file, past), body }
}

fn file_link(request: &Request, Location { project, path }: &Location, past: Option<&Past>) -> Link {
    Link {
        text: path.rsplit_str("/").next().unwrap_or_default().to_str_lossy().into_owned(),
        href: request.site.link("xref", project, path) + &past.map(Past::query).unwrap_or_default(),
    }
}
