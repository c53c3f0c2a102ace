//! The search results, and "Lines Matching", which shows all of one file's.

use std::time::Instant;

use askama::Template;
use bstr::ByteSlice;
use symtrail_engine::figures::{count, counted};
use symtrail_engine::{FileMatch, PageRequest, ParsedQuery};

use super::{Frame, Link, breadcrumbs, html};
use crate::api::{MAX_FILES, MAX_START};
use crate::failure::Reply;
use crate::markup;
use crate::request::Request;
use crate::search::Search;

/// How much of a line a result shows.
const RESULT_CHARS: usize = 150;

/// People like an exact count, and will not notice the few milliseconds that this much counting takes.
const FILES_TO_COUNT: usize = 499;
const BLOCKS_TO_COUNT: usize = 3000;

const MAX_MORE_LINES: usize = 32_767;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    frame: Frame,
    reading: String,
    notes: Vec<String>,
    form: Option<String>,
    notices: Notices,
    /// Such as `1 – 25 of 812`.
    range: Option<String>,
    total_files: usize,
    milliseconds: u128,
    files: Vec<FileResult>,
    previous: Option<String>,
    next: Option<String>,
}

struct FileResult {
    /// Given only where it differs from that of the file before.
    folder: Option<Link>,
    file: Link,
    rows: String,
    all_lines: Option<Link>,
}

pub struct Notices {
    pub incomplete: Vec<String>,
    /// The words that exclude files, and the search that has them as text.
    pub exclusion: Option<(String, Link)>,
}

impl Notices {
    fn new(request: &Request, parsed: &ParsedQuery, incomplete: Vec<String>) -> Notices {
        let exclusion = (!parsed.excluded_words.is_empty()).then(|| {
            let mut parameters = form_urlencoded::Serializer::new(String::new());
            parameters.append_pair("query", &parsed.with_words_quoted);
            parameters.extend_pairs(request.project_names().into_iter().map(|name| ("project", name)));
            let href = format!("{}?{}", request.uri.path(), parameters.finish());
            (parsed.excluded_words.join(" "), Link { text: parsed.with_words_quoted.clone(), href })
        });
        Notices { incomplete, exclusion }
    }
}

pub fn results(request: &Request, search: Search) -> Reply {
    let (base, began) = (&request.site.base, Instant::now());
    let Search { parsed, reading, title, projects, order, notes, form } = search;
    let (start, files) =
        (request.number("start", 0, MAX_START)?, request.number("n", PageRequest::default().files, MAX_FILES)?.max(1));
    let wanted = PageRequest {
        cancel: request.cancel.clone(),
        start,
        files,
        order,
        files_to_count: FILES_TO_COUNT,
        blocks_to_count: BLOCKS_TO_COUNT,
        ..Default::default()
    };
    let page = request.view.search_page(&parsed.query, &projects, &wanted)?;

    let end = start + page.files.len();
    let at_least = if page.total_is_exact { "" } else { "+" };
    let page_link =
        |start: usize| format!("{base}/search?{}", request.with_parameter("start", Some(&start.to_string())));
    let mut last_folder = String::new();
    html(&SearchPage {
        frame: Frame::new(request, format!("{title} - symtrail search results")),
        reading,
        notes,
        form,
        notices: Notices::new(request, &parsed, page.incomplete),
        range: (end > start).then(|| format!("{} – {end} of {}{at_least}", start + 1, page.total_files)),
        total_files: page.total_files,
        milliseconds: began.elapsed().as_millis().max(1),
        files: page.files.into_iter().map(|file| file_result(request, file, &mut last_folder)).collect(),
        previous: (start > 0).then(|| page_link(start.min(page.total_files).saturating_sub(files))),
        next: (end < page.total_files).then(|| page_link(end)),
    })
}

fn file_result(request: &Request, found: FileMatch, last_folder: &mut String) -> FileResult {
    let FileMatch { project, path, mut lines, more_lines } = found;
    let (folder, name) = path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1));
    let folder =
        Link { text: format!("/{project}/{}", folder.as_bstr()), href: request.site.link("xref", &project, folder) };
    let is_new_folder = std::mem::replace(last_folder, folder.href.clone()) != folder.href;
    let file = Link { text: name.to_str_lossy().into_owned(), href: request.site.link("xref", &project, &path) };
    lines.iter_mut().for_each(|line| line.clip(RESULT_CHARS));
    let all_lines = (more_lines > 0).then(|| Link {
        text: format!("all {} lines", count(lines.len() + more_lines)),
        href: format!("{}?{}", request.site.link("more", &project, &path), request.with_parameter("n", None)),
    });
    FileResult {
        folder: is_new_folder.then_some(folder),
        rows: markup::rows(&file.href, lines.iter().map(|line| (line, line.remark()))),
        file,
        all_lines,
    }
}

#[derive(Template)]
#[template(path = "more.html")]
struct MorePage {
    frame: Frame,
    breadcrumbs: Vec<Link>,
    notices: Notices,
    query: String,
    summary: String,
    rows: String,
}

pub fn lines_matching(request: &Request, Search { parsed, reading, .. }: Search) -> Reply {
    let location = request.location()?;
    let wanted = PageRequest { lines_per_file: MAX_MORE_LINES, cancel: request.cancel.clone(), ..Default::default() };
    let mut page = request.view.search_file(&parsed.query, &location.project, &location.path, &wanted)?;
    let (lines, more_lines) = page.files.pop().map(|file| (file.lines, file.more_lines)).unwrap_or_default();
    if more_lines > 0 {
        page.incomplete
            .push(format!("only the first {} lines are shown; `symtrail search` lists them all", count(lines.len())));
    }
    html(&MorePage {
        frame: Frame::at(request, &location),
        breadcrumbs: breadcrumbs(request, &location, false),
        notices: Notices::new(request, &parsed, page.incomplete),
        query: reading,
        summary: counted(lines.len() + more_lines, "line"),
        rows: markup::rows(
            &request.site.link("xref", &location.project, &location.path),
            lines.iter().map(|line| (line, line.remark())),
        ),
    })
}
