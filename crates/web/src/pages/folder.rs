//! A folder's listing, in the table that OpenGrok's clients read, and its README.

use std::cmp::Reverse;
use std::collections::HashMap;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_protocol::figures::{bytes, count, counted};
use symtrail_protocol::{FolderEntry, FolderEntryKind, FolderTotals, GetSubfolderTotals, Location};

use super::figures::date;
use super::paging::Paging;
use super::past::{HistoryLinks, Past, path_links};
use super::readme::{RenderedFile, readme};
use super::{Link, PageFrame, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::site::escaped;

/// Clients read one page only, so this is above any real folder.
const MAX_ROWS: usize = 20_000;

/// A shorter listing is taken in at a glance.
const ROWS_WORTH_FILTERING: usize = 20;

const ORDERS: [&str; 4] = ["name", "date", "size", "lines"];

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage<'a> {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    history: Option<HistoryLinks>,
    facts: Vec<String>,
    /// What the names must hold. `None` where the listing offers no filter.
    filter: Option<&'a str>,
    /// What the filter's form must send too.
    kept: Vec<(&'a str, &'a str)>,
    /// Each order, and whether it is this one.
    orders: Vec<(Link, bool)>,
    entries: Vec<EntryRow>,
    paging: Option<Paging>,
    readme: Option<RenderedFile>,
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
    let below = if past.is_none() {
        request.ask(GetSubfolderTotals { location: location.clone() })?.into_iter().collect()
    } else {
        HashMap::new()
    };
    let mut listed: Vec<_> = entries.iter().map(|entry| (entry, totals_of(entry, &below))).collect();
    let facts = facts(&listed);

    let filter = request.parameter("name").unwrap_or_default().trim();
    let sought = filter.to_lowercase();
    listed.retain(|(entry, _)| sought.is_empty() || entry.name.to_str_lossy().to_lowercase().contains(&sought));
    let order = request.parameter("sort").unwrap_or(ORDERS[0]);
    if !ORDERS.contains(&order) {
        return Err(Failure::bad_request(format!("`sort` must be one of {}", ORDERS.join(", "))));
    }
    listed.sort_by_key(|(entry, totals)| {
        let figure = totals.and_then(|totals| match order {
            "date" => totals.modified,
            "size" => Some(totals.bytes as i64),
            "lines" => Some(totals.lines as i64),
            _ => None,
        });
        (entry.kind != FolderEntryKind::Folder, Reverse(figure))
    });
    let start = request.number("start", 0, u32::MAX as usize)?;
    let order_link = |name: &str| {
        let href = format!("?{}", request.with_parameter("sort", Some(name).filter(|name| *name != ORDERS[0])));
        (Link { text: name.to_owned(), href }, name == order)
    };
    html(&FolderPage {
        frame: PageFrame::at(request, location),
        breadcrumbs: path_links(request, location, past, true),
        history: HistoryLinks::of(request, location, past),
        facts,
        filter: (entries.len() > ROWS_WORTH_FILTERING || !filter.is_empty()).then_some(filter),
        kept: ["r", "sort"].into_iter().filter_map(|name| Some((name, request.parameter(name)?))).collect(),
        orders: ORDERS.map(order_link).into(),
        entries: listed.iter().skip(start).take(MAX_ROWS).map(|(entry, totals)| row(entry, *totals, past)).collect(),
        paging: Paging::of(request, start, MAX_ROWS, listed.len()),
        readme: readme(request, location, past, entries),
    })
}

/// `None` for what is no file, and for a folder that the index has not counted.
fn totals_of(entry: &FolderEntry, folders: &HashMap<Vec<u8>, FolderTotals>) -> Option<FolderTotals> {
    let lines = entry.lines.map_or(0, u64::from);
    match entry.kind {
        FolderEntryKind::Folder => folders.get(&entry.name).copied(),
        FolderEntryKind::Link { .. } | FolderEntryKind::Special => None,
        _ => Some(FolderTotals { files: 1, bytes: entry.size, lines, modified: Some(entry.modified) }),
    }
}

/// Of all that lies below, if that is known.
fn facts(listed: &[(&FolderEntry, Option<FolderTotals>)]) -> Vec<String> {
    if listed.iter().any(|(entry, totals)| entry.kind == FolderEntryKind::Folder && totals.is_none()) {
        return Vec::new();
    }
    let sum = |figure: fn(FolderTotals) -> u64| listed.iter().filter_map(|(_, totals)| totals.map(figure)).sum::<u64>();
    let lines = Some(sum(|it| it.lines)).filter(|lines| *lines > 0).map(|lines| counted(lines as usize, "line"));
    [counted(sum(|it| it.files as u64) as usize, "file"), bytes(sum(|it| it.bytes))].into_iter().chain(lines).collect()
}

fn row(entry: &FolderEntry, totals: Option<FolderTotals>, past: Option<&Past>) -> EntryRow {
    let is_folder = entry.kind == FolderEntryKind::Folder;
    let slash = if is_folder { "/" } else { "" };
    let modified = totals.and_then(|totals| totals.modified).unwrap_or(entry.modified);
    let lines = if is_folder { totals.map(|totals| totals.lines) } else { entry.lines.map(u64::from) };
    EntryRow {
        link: Link {
            text: entry.name.to_str_lossy().into_owned(),
            href: format!("{}{slash}{}", escaped(&entry.name), past.map(Past::query).unwrap_or_default()),
        },
        is_folder,
        remark: match (&entry.kind, totals) {
            (FolderEntryKind::Folder, Some(totals)) => counted(totals.files, "file"),
            (FolderEntryKind::Link { target }, _) => format!("→ {}", target.as_bstr()),
            (FolderEntryKind::Unread { .. }, _) => "not indexed".to_owned(),
            _ => String::new(),
        },
        date: if entry.kind == FolderEntryKind::Special || past.is_some() { "-".to_owned() } else { date(modified) },
        size: totals.map_or("-".to_owned(), |totals| bytes(totals.bytes).trim_end_matches(" B").to_owned()),
        lines: lines.map_or("-".to_owned(), |lines| count(lines as usize)),
    }
}
