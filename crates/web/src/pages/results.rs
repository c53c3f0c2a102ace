//! The search results.

mod filters;
mod frames;
mod next_steps;
mod reading;
mod rewording;

use std::time::Instant;

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use bstr::ByteSlice;
use symtrail_protocol::figures::count;
use symtrail_protocol::{
    FileCategory, FileMatch, Frame, Interpretation, MatchKind, MatchSpelling, Overview, PageRequest, Query,
    ResultGroup, SearchOverview, TextTerm, Value, Warning, sentences,
};

use self::filters::Filters;
use self::frames::FrameRow;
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
    frames: Vec<FrameRow>,
    /// The line that Enter opens in the place of this page.
    opens: Option<String>,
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
    /// For a text that is nowhere now, the search of history for it.
    in_history: Option<String>,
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
    /// The commits that made it match `hist:`.
    commits: Vec<Link>,
}

struct Heading {
    kind: &'static str,
    qualifiers: String,
}

impl Heading {
    fn of(ResultGroup { has_words_apart, spelling, category, kind }: ResultGroup) -> Heading {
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
        let apart = has_words_apart.then_some("with the words apart");
        Heading { kind, qualifiers: Vec::from_iter(apart.into_iter().chain(category).chain(spelling)).join(", ") }
    }
}

pub struct Notices {
    pub incomplete: Vec<Warning>,
    /// The words that exclude files, and the search that has them as text.
    pub exclusion: Option<(String, Link)>,
    /// Each remark on how the query was read, with the search that it leads up to.
    pub hints: Vec<(&'static str, Link)>,
}

impl Notices {
    /// `page` is the address of the page, without its parameters.
    pub(super) fn of_search(
        request: &Request,
        page: &str,
        meant: &Interpretation,
        incomplete: Vec<Warning>,
    ) -> Notices {
        let link = |query: &str| Link {
            text: query.to_owned(),
            href: format!("{page}?{}", request.with_parameter("query", Some(query))),
        };
        let words = Some(meant.parsed.excluded_words.join(" ")).filter(|words| !words.is_empty());
        let hints = meant.hints.iter().map(|hint| (hint.remark, link(&hint.query))).collect();
        Notices { incomplete, exclusion: words.map(|words| (words, link(&meant.parsed.with_words_quoted))), hints }
    }
}

/// A pasted place that leads to one line, and to nothing else, opens that line.
pub fn results(request: &Request, search: SearchForm) -> Reply {
    let line = only_line(request, &search.meant);
    results_unless(request, search, |page| {
        Ok(line.filter(|_| has_nothing(page)).map(|it| Redirect::to(&it).into_response()))
    })
}

fn has_nothing(page: &symtrail_protocol::SearchPage) -> bool {
    page.total_files == 0 && page.total_is_exact
}

fn only_line(request: &Request, meant: &Interpretation) -> Option<String> {
    let [Frame { files, .. }] = &meant.frames[..] else { return None };
    let [FileMatch { project, path, lines, .. }] = &files[..] else { return None };
    Some(format!("{}#{}", request.site.link("xref", project, path), lines.first()?.number))
}

/// `shortcut` may answer in the page's place, once it has seen what was found.
pub fn results_unless(
    request: &Request,
    search: SearchForm,
    shortcut: impl FnOnce(&symtrail_protocol::SearchPage) -> Result<Option<Response>, Failure>,
) -> Reply {
    let (address, began) = (format!("{}/search", request.site.base), Instant::now());
    let SearchForm { meant, reading, in_our_language, title, projects, chosen, order, mut notes, form, kept } = search;
    let (start, files) =
        (request.number("start", 0, MAX_START)?, request.number("n", PageRequest::default().files, MAX_FILES)?.max(1));
    let wanted = PageRequest {
        start,
        files,
        order,
        ranks_lines: meant.ranks_lines,
        files_to_count: FILES_TO_COUNT,
        blocks_to_count: BLOCKS_TO_COUNT,
        ..Default::default()
    };
    let Overview { page, groups, facets } = request.limited().ask(SearchOverview {
        query: meant.query.clone(),
        projects: projects.clone(),
        page: wanted,
    })?;
    let milliseconds = began.elapsed().as_millis().max(1);
    if let Some(response) = shortcut(&page)? {
        return Ok(response);
    }

    let is_typed = form.is_none() && meant.parsed.query != Query::Or(Vec::new());
    let opens = only_line(request, &meant).filter(|_| has_nothing(&page));
    let has_nothing = has_nothing(&page) && meant.places().next().is_none();
    if has_nothing {
        notes.extend(sentences(&page.notes));
    }
    let end = start + page.files.len();
    let at_least = if page.total_is_exact { "" } else { "+" };
    let page_link = |start: usize| format!("{address}?{}", request.with_parameter("start", Some(&start.to_string())));
    html(&SearchPage {
        frame: PageFrame {
            kept,
            ..PageFrame::choosing(request, format!("{title} - symtrail search results"), &chosen)
        },
        frames: meant.frames.iter().filter(|_| start == 0).map(|frame| FrameRow::of(request, frame)).collect(),
        opens,
        reading,
        reading_in_words: is_typed.then(|| reading::in_words(&meant.parsed.query)),
        in_history: history_search(request, &meant, &chosen).filter(|_| has_nothing),
        notes,
        form,
        range: (end > start).then(|| format!("{} – {end} of {}{at_least}", start + 1, page.total_files)),
        total_files: page.total_files,
        milliseconds,
        filters: Filters::new(request, &page, facets),
        next_steps: if has_nothing { next_steps::find(request, &in_our_language, &projects)? } else { Vec::new() },
        previous: (start > 0).then(|| page_link(start.min(page.total_files).saturating_sub(files))),
        next: (end < page.total_files).then(|| page_link(end)),
        notices: Notices::of_search(request, &address, &meant, page.incomplete),
        files: file_results(request, page.files, &groups),
    })
}

fn history_search(request: &Request, meant: &Interpretation, projects: &[String]) -> Option<String> {
    let (name, text) = match &meant.parsed.query {
        Query::Text(TextTerm { value: Value::Regex(regex), .. }) => ("regex", regex.as_str()),
        Query::Text(term) => ("text", term.value.text()),
        _ if meant.ranks_lines => ("text", request.query_text().trim()),
        _ => return None,
    };
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair(name, text).extend_pairs(projects.iter().map(|name| ("project", name)));
    Some(format!("{}/commits?{}", request.site.base, query.finish()))
}

fn file_results(request: &Request, files: Vec<FileMatch>, groups: &[ResultGroup]) -> Vec<FileResult> {
    let (mut last_group, mut last_folder) = (None, String::new());
    let result = |(at, FileMatch { project, path, mut lines, more_lines, commits, .. })| {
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
            commits: Vec::from_iter(commits.iter().map(|commit| Link {
                text: commit.to_string(),
                href: request.site.link_at("commit", &project, &path, &commit.id),
            })),
        }
    };
    files.into_iter().enumerate().map(result).collect()
}
