//! A folder's listing.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_engine::figures::{bytes, count};
use symtrail_engine::{FolderEntry, ItemKind, Location};

use super::figures::date;
use super::past::{HistoryLinks, Past, path_links};
use super::{Frame, Link, html};
use crate::failure::Reply;
use crate::request::Request;
use crate::site::escaped;

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage {
    frame: Frame,
    breadcrumbs: Vec<Link>,
    history: Option<HistoryLinks>,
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

pub fn page(request: &Request, location: &Location, past: Option<&Past>, entries: &[FolderEntry]) -> Reply {
    if !request.uri.path().ends_with('/') {
        let query = request.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        return Ok(Redirect::temporary(&format!("{}/{query}", request.uri.path())).into_response());
    }
    html(&FolderPage {
        frame: Frame::at(request, location),
        breadcrumbs: path_links(request, location, past, true),
        history: HistoryLinks::of(request, location, past),
        entries: entries.iter().map(|entry| entry_row(entry, past)).collect(),
    })
}

fn entry_row(entry: &FolderEntry, past: Option<&Past>) -> EntryRow {
    let is_folder = entry.kind == ItemKind::Folder;
    let is_file = matches!(entry.kind, ItemKind::Text | ItemKind::Binary | ItemKind::Unread { .. });
    let slash = if is_folder { "/" } else { "" };
    EntryRow {
        link: Link {
            text: format!("{}{slash}", entry.name.as_bstr()),
            href: format!("{}{slash}{}", escaped(&entry.name), past.map(Past::query).unwrap_or_default()),
        },
        is_folder,
        remark: match &entry.kind {
            ItemKind::Link { target } => format!("→ {}", target.as_bstr()),
            ItemKind::Unread { .. } => "not indexed".to_owned(),
            _ => String::new(),
        },
        date: if entry.kind == ItemKind::Special || past.is_some() { String::new() } else { date(entry.modified) },
        size: if is_file { bytes(entry.size) } else { String::new() },
        lines: entry.lines.map(|lines| count(lines as usize)).unwrap_or_default(),
    }
}
