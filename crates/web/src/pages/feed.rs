//! The latest commits of a file or folder, as RSS 2.0.

use askama::Template;
use axum::http::header;
use axum::response::IntoResponse;
use bstr::ByteSlice;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{FindRepository, HistoryGap, Location, Log, LogEntry};

use super::figures::date_in_feed;
use super::past::commit_link;
use crate::failure::Reply;
use crate::request::Request;

const COMMITS: usize = 20;
const MAX_LISTED_FILES: usize = 1000;

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed {
    subject: String,
    link: String,
    gap: Option<HistoryGap>,
    items: Vec<Item>,
}

struct Item {
    title: String,
    description: String,
    link: String,
    date: String,
    author: String,
}

pub fn feed(request: &Request) -> Reply {
    let location = request.location()?;
    let Location { project, path } = &location;
    let (top, origin) = (request.ask(FindRepository { location: location.clone() })?, request.origin());
    let item = |LogEntry { commit, files, .. }| {
        let paths = files.iter().take(MAX_LISTED_FILES).map(|file| format!("/{project}/{}\n", file.as_bstr()));
        let unlisted = files.len().saturating_sub(MAX_LISTED_FILES);
        let paths = paths.chain((unlisted > 0).then(|| format!("and {}\n", counted(unlisted, "more file"))));
        let link = commit_link(request, project, &top, &commit.id);
        Item {
            title: format!("{} - {}", link.text, commit.summary_and_body().0),
            description: format!("{}\n\nList of files:\n{}", commit.message, paths.collect::<String>()),
            link: format!("{origin}{}", link.href),
            date: date_in_feed(commit.time),
            author: commit.author,
        }
    };
    let Log { entries, gap, .. } = super::log::read(request, &location, 0..COMMITS, true)?;
    let feed = Feed {
        subject: format!("/{project}/{}", path.as_bstr()),
        link: format!("{origin}{}", request.site.link("history", project, path)),
        gap,
        items: entries.into_iter().map(item).collect(),
    };
    let is_forbidden_in_xml =
        |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let xml = feed.render()?.replace(is_forbidden_in_xml, "\u{fffd}");
    Ok(([(header::CONTENT_TYPE, "application/rss+xml; charset=utf-8")], xml).into_response())
}
