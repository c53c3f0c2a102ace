//! Folders and files.

use std::time::Duration;

use askama::Template;
use axum::Json;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use serde_json::json;
use symtrail_engine::figures::{bytes, count, counted};
use symtrail_engine::{FolderEntry, Item, ItemKind, Language, Links, Location, TextFile};

use super::figures::date;
use super::{Frame, Link, breadcrumbs, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::site::escaped;
use crate::source_markup;

/// The page of a bigger file would be more than a browser can hold.
const MAX_SHOWN_BYTES: usize = 64 << 20;

const MAX_LINKED_BYTES: usize = 8 << 20;

/// Every page view asks for this work, so it gets less time than a search.
const LINKS_TIME_LIMIT: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage {
    frame: Frame,
    breadcrumbs: Vec<Link>,
    entries: Vec<EntryRow>,
}

struct EntryRow {
    link: Link,
    is_folder: bool,
    remark: String,
    date: String,
    size: String,
    lines: String,
}

#[derive(Template)]
#[template(path = "file.html")]
struct FilePage {
    frame: Frame,
    breadcrumbs: Vec<Link>,
    facts: Vec<String>,
    /// The raw and download addresses, for what has bytes to give.
    bytes_links: Option<(String, String)>,
    notice: Option<String>,
    source: Option<String>,
    has_legend: bool,
    /// Whether the names with several definitions, or no reference, are marked already.
    are_links_judged: bool,
}

pub fn xref(request: &Request) -> Reply {
    let location = request.location()?;
    if let Some(answer) = super::navigation::from_file(request, &location) {
        return answer;
    }
    match request.view.open(&location.project, &location.path)? {
        Item::Folder(_) if !request.uri.path().ends_with('/') => {
            let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            Ok(Redirect::temporary(&format!("{}/{query}", request.uri.path())).into_response())
        }
        Item::Folder(entries) => html(&FolderPage {
            frame: Frame::at(request, &location),
            breadcrumbs: breadcrumbs(request, &location, true),
            entries: entries.iter().map(entry_row).collect(),
        }),
        Item::Text(file) if request.parameter("links") == Some("json") => {
            let links = request.view.links(&location, LINKS_TIME_LIMIT)?;
            let [several, unreferenced] = [&links.with_several_definitions, &links.unreferenced]
                .map(|offsets| source_markup::places(&file.text, offsets));
            Ok(Json(json!({ "several": several, "unreferenced": unreferenced, "complete": links.is_complete }))
                .into_response())
        }
        Item::Text(file) => html(&text_page(request, &location, &file)?),
        Item::Other(entry) => {
            html(&FilePage { notice: Some(explanation(&entry.kind)), ..file_page(request, &location, &entry) })
        }
    }
}

fn entry_row(entry: &FolderEntry) -> EntryRow {
    let is_folder = entry.kind == ItemKind::Folder;
    let is_file = matches!(entry.kind, ItemKind::Text | ItemKind::Binary | ItemKind::Unread { .. });
    let slash = if is_folder { "/" } else { "" };
    EntryRow {
        link: Link {
            text: format!("{}{slash}", entry.name.as_bstr()),
            href: format!("{}{slash}", escaped(&entry.name)),
        },
        is_folder,
        remark: match &entry.kind {
            ItemKind::Link { target } => format!("→ {}", target.as_bstr()),
            ItemKind::Unread { .. } => "not indexed".to_owned(),
            _ => String::new(),
        },
        date: if entry.kind == ItemKind::Special { String::new() } else { date(entry.modified) },
        size: if is_file { bytes(entry.size) } else { String::new() },
        lines: entry.lines.map(|lines| count(lines as usize)).unwrap_or_default(),
    }
}

fn file_page(request: &Request, location: &Location, entry: &FolderEntry) -> FilePage {
    let has_bytes = !matches!(entry.kind, ItemKind::Link { .. } | ItemKind::Special);
    let link = |page| request.site.link(page, &location.project, &location.path);
    let lines = entry.lines.map(|lines| counted(lines as usize, "line"));
    FilePage {
        frame: Frame::at(request, location),
        breadcrumbs: breadcrumbs(request, location, false),
        facts: lines.into_iter().chain(has_bytes.then(|| bytes(entry.size))).collect(),
        bytes_links: has_bytes.then(|| (link("raw"), link("download"))),
        notice: None,
        source: None,
        has_legend: false,
        are_links_judged: false,
    }
}

fn text_page(request: &Request, location: &Location, file: &TextFile) -> Result<FilePage, Failure> {
    let mut page = file_page(request, location, &file.entry);
    page.facts.insert(0, file.language.title().to_owned());
    if file.text.len() > MAX_SHOWN_BYTES {
        let limit = bytes(MAX_SHOWN_BYTES as u64);
        page.notice = Some(format!("This file is searched, but is too big to show. The limit is {limit}."));
        return Ok(page);
    }
    let links = match request.parameter("links") {
        _ if file.text.len() > MAX_LINKED_BYTES => None,
        Some(_) => Some(request.view.links(location, LINKS_TIME_LIMIT)?),
        None => Some(Links::default()),
    };
    let invalid =
        "This file has invalid bytes, shown as \u{fffd}. If it is in another encoding, index it with --encoding.";
    let unlinked = || format!("Names are not links in a file over {}.", bytes(MAX_LINKED_BYTES as u64));
    page.notice = file.has_invalid_bytes.then(|| invalid.to_owned()).or_else(|| links.is_none().then(unlinked));
    page.has_legend = links.is_some() && file.language != Language::Plain;
    page.are_links_judged = links.as_ref().is_some_and(|links| links.is_complete);
    let chosen_run = Some(request.number("run", 0, u32::MAX as usize)? as u32).filter(|line| *line > 0);
    Ok(FilePage { source: Some(source_markup::source(file, links.as_ref(), chosen_run)), ..page })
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
