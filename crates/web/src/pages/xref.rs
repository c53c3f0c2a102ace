//! Files. The same addresses lead to folders.

use std::ops::RangeInclusive;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use bstr::ByteSlice;
use symtrail_protocol::figures::{bytes, count, counted};
use symtrail_protocol::{
    FolderEntry, FolderEntryKind, Language, Location, NameMarks, Open, OpenDocument, PathContent, TextFile,
};

use super::blame::Strip;
use super::file_parts::{self, PageFile};
use super::other_revisions::{OtherRevisionRow, other_revision_rows};
use super::past::{HistoryLinks, Past, path_links, path_version};
use super::preview::Preview;
use super::{Link, PageFrame, blame, folder, html};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::source_markup::{CHUNK_LINES, SourceOptions};

const WINDOW_LINES: u32 = 5 * CHUNK_LINES;

#[derive(Template)]
#[template(path = "file.html")]
struct FilePage {
    frame: PageFrame,
    breadcrumbs: Vec<Link>,
    facts: Vec<String>,
    /// The raw and download addresses, for what has bytes to give.
    bytes_links: Option<(String, String)>,
    includers: Option<String>,
    history: Option<HistoryLinks>,
    preview: Option<Preview>,
    other_revisions: Vec<OtherRevisionRow>,
    /// Shows or hides the blame of a text file.
    blame_toggle: Option<Link>,
    /// Why there is no blame, or why it is incomplete.
    blame_notice: Option<String>,
    notice: Option<String>,
    source: Option<SourceBody>,
    window: Option<Window>,
    has_legend: bool,
    /// Whether the names with several definitions, or no reference, are marked already.
    are_links_judged: bool,
}

struct SourceBody {
    markup: String,
    /// Of the whole file.
    lines: u32,
    language: &'static str,
    version: String,
}

/// Which part of a big file the page holds, and the ways to the others.
struct Window {
    lines: String,
    earlier: Option<String>,
    later: Option<String>,
    /// The parameters that the form for a line must carry.
    kept: Vec<(&'static str, String)>,
}

pub fn xref(request: &Request) -> Reply {
    let location = request.location()?;
    let past = Past::of(request, &location)?;
    let past = past.as_ref();
    if let Some(answer) = super::navigation::from_file(request, &location, past) {
        return answer;
    }
    if let Some((past, earlier)) = past.zip(request.parameter("before")) {
        return blame::to_line_before(request, &location, past, earlier);
    }
    let path = path_version(&location, past);
    let Some(document) = request.ask(OpenDocument { path: path.clone() })? else {
        return match request.ask(Open { path })? {
            PathContent::Folder(entries) => folder(request, &location, past, &entries),
            PathContent::Text(TextFile { entry, .. }) | PathContent::Other(entry) => {
                other_page(request, &location, past, &entry)
            }
        };
    };
    let file = PageFile { request, location: &location, past, document: &document };
    file.part().unwrap_or_else(|| html(&text_page(&file)?))
}

fn folder(request: &Request, location: &Location, past: Option<&Past>, entries: &[FolderEntry]) -> Reply {
    match past {
        _ if request.parameter("part") == Some("tree") => Ok(file_parts::tree(entries, past)),
        // A listing's links are relative, so it must be shown under the name that it had.
        Some(past @ Past { version, .. }) if version.path != location.path => {
            let folder = request.site.link("xref", &location.project, &version.path);
            Ok(Redirect::temporary(&(folder + &past.query())).into_response())
        }
        _ => folder::page(request, location, past, entries),
    }
}

fn other_page(request: &Request, location: &Location, past: Option<&Past>, entry: &FolderEntry) -> Reply {
    let page = file_page(request, location, past, entry);
    let is_shown = matches!(page.preview, Some(Preview::Image(_)));
    html(&FilePage { notice: (!is_shown).then(|| explanation(&entry.kind)), ..page })
}

/// `None` for a path that is not UTF-8, which a target cannot name.
fn includers_link(request: &Request, Location { project, path }: &Location) -> Option<String> {
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("target", &format!("{project}/{}", str::from_utf8(path).ok()?)).append_pair("project", project);
    Some(format!("{}/includers?{}", request.site.base, query.finish()))
}

fn file_page(request: &Request, location: &Location, past: Option<&Past>, entry: &FolderEntry) -> FilePage {
    let has_bytes = !matches!(entry.kind, FolderEntryKind::Link { .. } | FolderEntryKind::Special);
    let link =
        |page| request.site.link(page, &location.project, &location.path) + &past.map(Past::query).unwrap_or_default();
    let lines = entry.lines.map(|lines| counted(lines as usize, "line"));
    FilePage {
        frame: PageFrame::at(request, location),
        breadcrumbs: path_links(request, location, past, false),
        facts: lines.into_iter().chain(has_bytes.then(|| bytes(entry.size))).collect(),
        includers: includers_link(request, location).filter(|_| past.is_none() && entry.lines.is_some()),
        bytes_links: has_bytes.then(|| (link("raw"), link("download"))),
        history: HistoryLinks::of(request, location, past),
        preview: Preview::of(request, location, past, &entry.kind),
        other_revisions: if past.is_none() { other_revision_rows(request, location) } else { Vec::new() },
        blame_toggle: None,
        blame_notice: None,
        notice: None,
        source: None,
        window: None,
        has_legend: false,
        are_links_judged: false,
    }
}

fn text_page(file: &PageFile) -> Result<FilePage, Failure> {
    let PageFile { request, location, past, document } = *file;
    let mut page = file_page(request, location, past, &document.entry);
    page.facts.insert(0, document.language.title().to_owned());
    let invalid =
        "This file has invalid bytes, shown as \u{fffd}. If it is in another encoding, index it with --encoding.";
    page.notice = document.has_invalid_bytes.then(|| invalid.to_owned());

    let asked = file.asked_line()?;
    let lines = if file.is_whole() { 1..=document.lines() } else { window(asked.unwrap_or(1), document.lines()) };
    page.window = (!file.is_whole()).then(|| Window::new(request, &lines, document.lines()));
    page.has_legend = file.is_whole() && past.is_none() && document.language != Language::Plain;
    let wants_links = page.has_legend && request.parameter("links").is_some();
    let links = if wants_links { file.links(&lines)? } else { NameMarks::default() };
    page.are_links_judged = links.is_complete;

    let is_blamed = request.parameter("a") == Some("true");
    page.blame_toggle = page.history.is_some().then(|| Link {
        text: if is_blamed { "Hide blame" } else { "Blame" }.to_owned(),
        href: format!("?{}", request.with_parameter("a", (!is_blamed).then_some("true"))),
    });
    let strip = if is_blamed { file.blame() } else { Ok(Strip::default()) };
    let strip = strip.unwrap_or_else(|failure| Strip { runs: Vec::new(), notice: Some(blame::refusal(&failure)) });
    page.blame_notice = strip.notice;
    let strip = &blame::cells(&strip.runs, &lines);
    let is_for_scraper = !request.is_from_browser();
    let options = SourceOptions { links, strip, asked, is_for_scraper, ..file.options()? };
    let markup = file.markup(lines, &options)?;
    let language = document.language.name();
    Ok(FilePage {
        source: Some(SourceBody { markup, lines: document.lines(), language, version: file.version() }),
        ..page
    })
}

/// The lines of a big file that its page holds.
fn window(asked: u32, total: u32) -> RangeInclusive<u32> {
    let before = asked.saturating_sub(1) / WINDOW_LINES * WINDOW_LINES;
    before + 1..=total.min(before + WINDOW_LINES)
}

impl Window {
    fn new(request: &Request, lines: &RangeInclusive<u32>, total: u32) -> Window {
        let (first, last) = (*lines.start(), *lines.end());
        let kept: Vec<_> =
            ["r", "a"].into_iter().filter_map(|name| Some((name, request.parameter(name)?.to_owned()))).collect();
        let link = |line: u32| {
            let mut query = form_urlencoded::Serializer::new(String::new());
            format!("?{}#{line}", query.extend_pairs(&kept).append_pair("line", &line.to_string()).finish())
        };
        Window {
            lines: format!("{} to {}", count(first as usize), count(last as usize)),
            earlier: (first > 1).then(|| link(first - WINDOW_LINES)),
            later: (last < total).then(|| link(last + 1)),
            kept,
        }
    }
}

fn explanation(kind: &FolderEntryKind) -> String {
    match kind {
        FolderEntryKind::Link { target } => {
            format!("This is a symbolic link to {}. Links are not followed.", target.as_bstr())
        }
        FolderEntryKind::Special => "This is a pipe, socket or device, and is never opened.".to_owned(),
        FolderEntryKind::Unread { reason } => format!("This file is not indexed: {reason}."),
        _ => "This is a binary file. It is found by its path, and not by its content.".to_owned(),
    }
}
