//! The search results.

mod filters;
mod next_steps;
mod reading;
mod rewording;

use std::time::Instant;

use askama::Template;
use axum::response::Response;
use bstr::ByteSlice;
use symtrail_protocol::figures::count;
use symtrail_protocol::{
    FileCategory, FileMatch, MatchKind, MatchSpelling, Overview, PageRequest, ParsedQuery, ResultGroup, SearchOverview,
    Warning, sentences,
};

use self::filters::Filters;
use self::next_steps::NextStep;
use super::{Link, PageFrame, html};
use crate::api::{MAX_FILES, MAX_START};
use crate::failure::{Failure, Reply};
use crate::markup;
use crate::request::Request;
use crate::search::SearchForm;

/// How much of a line a result shows.
pub const RESULT_CHARS: usize = 150;

/// People like an exact count, and will not notice the few milliseconds that this much counting takes.
const FILES_TO_COUNT: usize = 499;
const BLOCKS_TO_COUNT: usize = 3000;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage {
    frame: PageFrame,
    reading: String,
    /// The markup of the same in words, for a query from the search box.
    reading_in_words: Option<String>,
    notes: Vec<String>,
    form: Option<String>,
    notices: Notices,
    /// Such as `1 – 25 of 812`.
    range: Option<String>,
    total_files: usize,
    milliseconds: u128,
    files: Vec<FileResult>,
    filters: Filters,
    next_steps: Vec<NextStep>,
    previous: Option<String>,
    next: Option<String>,
}

struct FileResult {
    /// This and the folder are given only where they differ from those of the file before.
    heading: Option<Heading>,
    folder: Option<Link>,
    file: Link,
    rows: String,
    all_lines: Option<Link>,
}

struct Heading {
    kind: &'static str,
    qualifiers: String,
}

impl Heading {
    fn of(ResultGroup { spelling, category, kind }: ResultGroup) -> Heading {
        let kind = match kind {
            MatchKind::Definition => "Definitions",
            MatchKind::Declaration => "Declarations",
            MatchKind::Use => "Uses",
            MatchKind::Text => "Text",
            MatchKind::File => "Files",
        };
        let category = match category {
            FileCategory::Main => None,
            FileCategory::Test => Some("in tests"),
            FileCategory::Generated => Some("in generated code"),
            FileCategory::Vendored => Some("in vendored code"),
        };
        let spelling = match spelling {
            MatchSpelling::AsTyped => None,
            MatchSpelling::OtherCase => Some("in another case"),
            MatchSpelling::PartOfWord => Some("as part of a longer word"),
        };
        Heading { kind, qualifiers: Vec::from_iter(category.into_iter().chain(spelling)).join(", ") }
    }
}

pub struct Notices {
    pub incomplete: Vec<Warning>,
    /// The words that exclude files, and the search that has them as text.
    pub exclusion: Option<(String, Link)>,
}

impl Notices {
    /// `page` is the address of the page, without its parameters.
    pub(super) fn of_search(request: &Request, page: &str, parsed: &ParsedQuery, incomplete: Vec<Warning>) -> Notices {
        let exclusion = (!parsed.excluded_words.is_empty()).then(|| {
            let href = format!("{page}?{}", request.with_parameter("query", Some(&parsed.with_words_quoted)));
            (parsed.excluded_words.join(" "), Link { text: parsed.with_words_quoted.clone(), href })
        });
        Notices { incomplete, exclusion }
    }
}

/// The results for what is being typed. A query that is bad so far is an ordinary answer, since a browser reports
/// every failed request as an error.
pub fn results_so_far(request: &Request) -> Reply {
    SearchForm::typed(request).and_then(|search| results(request, search)).or_else(|failure| {
        if failure.status.is_client_error() { Ok(super::error(request, &failure)) } else { Err(failure) }
    })
}

pub fn results(request: &Request, search: SearchForm) -> Reply {
    results_unless(request, search, |_| Ok(None))
}

/// `shortcut` may answer in the page's place, once it has seen what was found.
pub fn results_unless(
    request: &Request,
    search: SearchForm,
    shortcut: impl FnOnce(&symtrail_protocol::SearchPage) -> Result<Option<Response>, Failure>,
) -> Reply {
    let (address, began) = (format!("{}/search", request.site.base), Instant::now());
    let SearchForm { parsed, reading, in_our_language, title, projects, order, mut notes, form } = search;
    let (start, files) =
        (request.number("start", 0, MAX_START)?, request.number("n", PageRequest::default().files, MAX_FILES)?.max(1));
    let wanted = PageRequest {
        start,
        files,
        order,
        files_to_count: FILES_TO_COUNT,
        blocks_to_count: BLOCKS_TO_COUNT,
        ..Default::default()
    };
    let Overview { page, groups, facets } = request.limited().ask(SearchOverview {
        query: parsed.query.clone(),
        projects: projects.clone(),
        page: wanted,
    })?;
    let milliseconds = began.elapsed().as_millis().max(1);
    if let Some(response) = shortcut(&page)? {
        return Ok(response);
    }

    let is_typed = request.query().is_ok_and(|typed| typed.query == parsed.query);
    let has_nothing = page.total_files == 0 && page.total_is_exact;
    if has_nothing {
        notes.extend(sentences(&page.notes));
    }
    let end = start + page.files.len();
    let at_least = if page.total_is_exact { "" } else { "+" };
    let page_link = |start: usize| format!("{address}?{}", request.with_parameter("start", Some(&start.to_string())));
    html(&SearchPage {
        frame: PageFrame::new(request, format!("{title} - symtrail search results")),
        reading,
        reading_in_words: is_typed.then(|| reading::in_words(&parsed.query)),
        notes,
        form,
        range: (end > start).then(|| format!("{} – {end} of {}{at_least}", start + 1, page.total_files)),
        total_files: page.total_files,
        milliseconds,
        filters: Filters::new(request, &page, facets),
        next_steps: if has_nothing { next_steps::find(request, &in_our_language, &projects)? } else { Vec::new() },
        previous: (start > 0).then(|| page_link(start.min(page.total_files).saturating_sub(files))),
        next: (end < page.total_files).then(|| page_link(end)),
        notices: Notices::of_search(request, &address, &parsed, page.incomplete),
        files: file_results(request, page.files, &groups),
    })
}

fn file_results(request: &Request, files: Vec<FileMatch>, groups: &[ResultGroup]) -> Vec<FileResult> {
    let (mut last_group, mut last_folder) = (None, String::new());
    let result = |(at, FileMatch { project, path, mut lines, more_lines, .. })| {
        let group: Option<&ResultGroup> = groups.get(at);
        let heading = group.filter(|_| std::mem::replace(&mut last_group, group) != group).copied().map(Heading::of);
        let (folder, name) = path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1));
        let folder = Link {
            text: format!("/{project}/{}", folder.as_bstr()),
            href: request.site.link("xref", &project, folder),
        };
        let is_new_folder = std::mem::replace(&mut last_folder, folder.href.clone()) != folder.href;
        let file = Link { text: name.to_str_lossy().into_owned(), href: request.site.link("xref", &project, &path) };
        lines.iter_mut().for_each(|line| line.clip(RESULT_CHARS));
        let all_lines = (more_lines > 0).then(|| Link {
            text: format!("all {} lines", count(lines.len() + more_lines)),
            href: format!("{}?{}", request.site.link("more", &project, &path), request.with_parameter("n", None)),
        });
        FileResult {
            folder: (is_new_folder || heading.is_some()).then_some(folder),
            heading,
            rows: markup::rows(&file.href, lines.iter().map(|line| (line, line.remark()))),
            file,
            all_lines,
        }
    };
    files.into_iter().enumerate().map(result).collect()
}
