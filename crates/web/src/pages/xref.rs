//! Files. The same addresses lead to folders.

use std::time::Duration;

use askama::Template;
use axum::Json;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use serde_json::json;
use symtrail_engine::figures::{bytes, counted};
use symtrail_engine::{FolderEntry, Item, ItemKind, Language, Links, Location, TextFile};

use super::counterparts::{CounterpartRow, counterpart_rows};
use super::past::{HistoryLinks, Past, path_links};
use super::{Frame, Link, blame, folder, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::source_markup::{self, Trimmings};

/// The page of a bigger file would be more than a browser can hold.
const MAX_SHOWN_BYTES: usize = 64 << 20;

const MAX_LINKED_BYTES: usize = 8 << 20;

/// Every page view asks for this work, so it gets less time than a search.
const LINKS_TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "file.html")]
struct FilePage {
    frame: Frame,
    breadcrumbs: Vec<Link>,
    facts: Vec<String>,
    /// The raw and download addresses, for what has bytes to give.
    bytes_links: Option<(String, String)>,
    history: Option<HistoryLinks>,
    counterparts: Vec<CounterpartRow>,
    /// Shows or hides the blame of a text file.
    blame_toggle: Option<Link>,
    /// Why blame was asked for in vain.
    blame_notice: Option<String>,
    notice: Option<String>,
    source: Option<String>,
    has_legend: bool,
    /// Whether the names with several definitions, or no reference, are marked already.
    are_links_judged: bool,
}

pub fn xref(request: &Request) -> Reply {
    let location = request.location()?;
    let past = Past::of(request, &location)?;
    let past = past.as_ref();
    if let Some(answer) = super::navigation::from_file(request, &location, past) {
        return answer;
    }
    let item = match past {
        // A listing's links are relative, so it must be shown under the name that it had.
        Some(past @ Past { version, .. }) if version.is_folder() && version.path != location.path => {
            let folder = request.site.link("xref", &location.project, &version.path);
            return Ok(Redirect::temporary(&(folder + &past.query())).into_response());
        }
        Some(Past { history, version }) => history.open(version)?,
        None => request.view.open(&location.project, &location.path)?,
    };
    match item {
        Item::Folder(entries) => folder::page(request, &location, past, &entries),
        Item::Text(file) if request.parameter("a") == Some("json") => {
            Ok(match blame::strip(request, &location, past, &file) {
                Ok(runs) => Json(json!({ "runs": runs })).into_response(),
                Err(failure) => (failure.status, Json(json!({ "message": no_blame(&failure) }))).into_response(),
            })
        }
        Item::Text(file) if past.is_none() && request.parameter("links") == Some("json") => {
            let links = request.view.links(&location, LINKS_TIME_LIMIT)?;
            let [several, unreferenced] = [&links.with_several_definitions, &links.unreferenced]
                .map(|offsets| source_markup::places(&file.text, offsets));
            Ok(Json(json!({ "several": several, "unreferenced": unreferenced, "complete": links.is_complete }))
                .into_response())
        }
        Item::Text(file) => html(&text_page(request, &location, past, &file)?),
        Item::Other(entry) => {
            html(&FilePage { notice: Some(explanation(&entry.kind)), ..file_page(request, &location, past, &entry) })
        }
    }
}

fn file_page(request: &Request, location: &Location, past: Option<&Past>, entry: &FolderEntry) -> FilePage {
    let has_bytes = !matches!(entry.kind, ItemKind::Link { .. } | ItemKind::Special);
    let link =
        |page| request.site.link(page, &location.project, &location.path) + &past.map(Past::query).unwrap_or_default();
    let lines = entry.lines.map(|lines| counted(lines as usize, "line"));
    FilePage {
        frame: Frame::at(request, location),
        breadcrumbs: path_links(request, location, past, false),
        facts: lines.into_iter().chain(has_bytes.then(|| bytes(entry.size))).collect(),
        bytes_links: has_bytes.then(|| (link("raw"), link("download"))),
        history: HistoryLinks::of(request, location, past),
        counterparts: if past.is_none() { counterpart_rows(request, location) } else { Vec::new() },
        blame_toggle: None,
        blame_notice: None,
        notice: None,
        source: None,
        has_legend: false,
        are_links_judged: false,
    }
}

fn text_page(
    request: &Request,
    location: &Location,
    past: Option<&Past>,
    file: &TextFile,
) -> Result<FilePage, Failure> {
    let mut page = file_page(request, location, past, &file.entry);
    page.facts.insert(0, file.language.title().to_owned());
    if file.text.len() > MAX_SHOWN_BYTES {
        let limit = bytes(MAX_SHOWN_BYTES as u64);
        page.notice = Some(format!("This file is searched, but is too big to show. The limit is {limit}."));
        return Ok(page);
    }
    let links = match request.parameter("links") {
        _ if file.text.len() > MAX_LINKED_BYTES => None,
        Some(_) if past.is_none() => Some(request.view.links(location, LINKS_TIME_LIMIT)?),
        _ => Some(Links::default()),
    };
    let invalid =
        "This file has invalid bytes, shown as \u{fffd}. If it is in another encoding, index it with --encoding.";
    let unlinked = || format!("Names are not links in a file over {}.", bytes(MAX_LINKED_BYTES as u64));
    page.notice = file.has_invalid_bytes.then(|| invalid.to_owned()).or_else(|| links.is_none().then(unlinked));
    page.has_legend = links.is_some() && past.is_none() && file.language != Language::Plain;
    page.are_links_judged = links.as_ref().is_some_and(|links| links.is_complete);
    let chosen_run = Some(request.number("run", 0, u32::MAX as usize)? as u32).filter(|line| *line > 0);

    let is_blamed = request.parameter("a") == Some("true");
    page.blame_toggle = page.history.is_some().then(|| Link {
        text: if is_blamed { "Hide blame" } else { "Blame" }.to_owned(),
        href: format!("?{}", request.with_parameter("a", (!is_blamed).then_some("true"))),
    });
    let strip = if is_blamed { blame::strip(request, location, past, file) } else { Ok(Vec::new()) };
    page.blame_notice = strip.as_ref().err().map(no_blame);
    let strip = &blame::cells(strip.as_deref().unwrap_or_default());
    let trimmings =
        Trimmings { links: links.as_ref(), chosen_run, commit: past.map(|past| &past.version.commit), strip };
    Ok(FilePage { source: Some(source_markup::source(file, trimmings)), ..page })
}

fn no_blame(failure: &Failure) -> String {
    format!("There is no blame: {}.", failure.message)
}

fn explanation(kind: &ItemKind) -> String {
    match kind {
        ItemKind::Link { target } => {
            format!("This is a symbolic link to {}. Links are not followed.", target.as_bstr())
        }
        ItemKind::Special => "This is a pipe, socket or device, and is never opened.".to_owned(),
        ItemKind::Unread { reason } => format!("This file is not indexed: {reason}."),
        _ => "This is a binary file. It is found by its path, and not by its content.".to_owned(),
    }
}
