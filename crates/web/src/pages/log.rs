//! The commits that changed a file or folder.

use std::ops::Range;

use askama::Template;
use bstr::ByteSlice;
use symtrail_protocol::{FindRepository, GetLog, HistoryGap, Location, Log, LogEntry};

use super::figures::{date, date_and_time};
use super::past::commit_link;
use super::{Link, PageFrame, breadcrumbs, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;

const DEFAULT_ROWS: usize = 25;
const MAX_ROWS: usize = 1000;
const MAX_START: usize = 10_000_000;

#[derive(Template)]
#[template(path = "log.html")]
struct LogPage {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    /// Where two revisions of a file are compared.
    diff: Option<String>,
    feed: String,
    /// The path as a target, for the search of its history.
    target: String,
    /// The revisions that were picked on another page: the radio button's name, its value and its label.
    carried: Vec<(&'static str, String, String)>,
    gap: Option<HistoryGap>,
    rows: Vec<CommitRow>,
    previous: Option<String>,
    next: Option<String>,
}

struct CommitRow {
    entry: LogEntry,
    commit: Link,
    /// The file or folder at this commit, and how `/diff` names it.
    version: Option<(String, String)>,
    former_name: Option<String>,
    is_from: bool,
    is_to: bool,
    date: String,
    time: String,
}

pub fn log(request: &Request) -> Reply {
    let location = request.location()?;
    let Location { project, path } = &location;
    let (start, count) = (request.number("start", 0, MAX_START)?, request.number("n", DEFAULT_ROWS, MAX_ROWS)?.max(1));
    let to = request.number("r2", start, MAX_START)?;
    let from = request.number("r1", to + 1, MAX_START)?;
    let top = request.ask(FindRepository { location: location.clone() })?;
    let Log { is_folder, entries, has_more, gap } = read(request, &location, start..start + count, false)?;
    let picked = [("r1", request.parameter("from")), ("r2", request.parameter("to"))];
    let rows = entries.into_iter().zip(start..).map(|(entry, number)| {
        let id = &entry.commit.id;
        let version = entry.path.as_ref().map(|then| {
            // A parameter cannot hold a name that is not UTF-8. The revision alone finds it too.
            let side = then.to_str().map_or_else(|_| id.to_string(), |then| format!("/{project}/{then}@{id}"));
            let slash: &[u8] = if is_folder && !then.is_empty() { b"/" } else { b"" };
            (request.site.link_at("xref", project, &[then, slash].concat(), id), side)
        });
        let is_picked = |side: Option<&str>, usual| {
            side.map_or(number == usual, |side| version.as_ref().is_some_and(|it| it.1 == side))
        };
        CommitRow {
            is_from: is_picked(picked[0].1, from),
            is_to: is_picked(picked[1].1, to),
            commit: commit_link(request, project, &top, id),
            version,
            former_name: entry.path.as_ref().filter(|then| *then != path).map(|then| then.to_str_lossy().into_owned()),
            date: date(entry.commit.time),
            time: date_and_time(entry.commit.time),
            entry,
        }
    });
    let rows = Vec::from_iter(rows);
    let carried = picked.into_iter().filter_map(|(name, side)| {
        let side = side.filter(|side| rows.iter().all(|row| row.version.as_ref().is_none_or(|it| it.1 != *side)))?;
        Some((name, side.to_owned(), side.rsplit('@').next()?.chars().take(8).collect()))
    });
    let page_from = |start: usize| format!("?{}", request.with_parameter("start", Some(&start.to_string())));
    html(&LogPage {
        frame: PageFrame::about(request, &location, "history log"),
        breadcrumbs: breadcrumbs(request, &location, is_folder),
        diff: (!is_folder).then(|| request.site.link("diff", project, path)),
        feed: request.site.link("rss", project, path),
        gap,
        target: location.to_string(),
        carried: carried.collect(),
        rows,
        previous: (start > 0).then(|| page_from(start.saturating_sub(count))),
        next: has_more.then(|| page_from(start + count)),
    })
}

/// A log with no commits at all is not found.
pub fn read(request: &Request, location: &Location, rows: Range<usize>, with_files: bool) -> Result<Log, Failure> {
    let (revision, is_first_page) = (request.parameter("r").map(str::to_owned), rows.start == 0);
    let log = request.ask(GetLog { location: location.clone(), revision, rows, with_files })?;
    if log.entries.is_empty() && is_first_page {
        let Location { project, path } = location;
        let cause = log.gap.map_or("it was never committed".to_owned(), |gap| gap.to_string());
        return Err(Failure::not_found(format!("{project}/{} has no history: {cause}", path.as_bstr())));
    }
    Ok(log)
}
