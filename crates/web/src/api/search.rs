use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::figures::count;
use symtrail_protocol::{CommitRow, FileRow, LineRow, PageRequest, SearchPage, TypedQuery, Warning, sentences};
use utoipa::ToSchema;

use super::Endpoint;
use crate::failure::{Failure, Reply};
use crate::request::Request;

pub const MAX_START: usize = 100_000_000;
pub const MAX_FILES: usize = 10_000;
const MAX_LINES: usize = 1000;
pub const MAX_LINES_IN_ALL: usize = 250_000;

#[derive(Serialize, ToSchema)]
struct SearchReply<'a> {
    files: Vec<FileReply<'a>>,
    total_files: usize,
    /// If not, there are at least `total_files`.
    total_is_exact: bool,
    /// What was not searched, in words.
    incomplete: Vec<String>,
    /// Anything else that the asker should know.
    notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct FileReply<'a> {
    #[serde(flatten)]
    file: FileRow<'a>,
    lines: Vec<LineRow<'a>>,
    /// Exactly how many matching lines were left out.
    more_lines: usize,
    /// With `hist:`, the newest few commits that made it match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commits: Vec<CommitRow<'a>>,
}

pub fn endpoint() -> Endpoint {
    let usual = PageRequest::default();
    Endpoint::json::<SearchReply>("/api/search", search, "A page of matching files, best first")
        .required("query", "refs:main lang:c", "A query, or a pasted message, place or trace, of at most 16 KiB.")
        .projects()
        .number("start", 0, MAX_START, "How many files to pass over. Past the end, `files` is empty.")
        .number("files", usual.files, MAX_FILES, "The most files to give.")
        .number("lines", usual.lines_per_file, MAX_LINES, "The most lines for each file. Definitions are kept first.")
        .choice("count", &["exact"], "Counts every matching file, within the time limit.")
}

fn search(request: &Request) -> Reply {
    let typed = TypedQuery::new(request.query_text())?;
    let usual = PageRequest::default();
    let wanted = PageRequest {
        start: request.number("start", 0, MAX_START)?,
        files: request.number("files", usual.files, MAX_FILES)?,
        lines_per_file: request.number("lines", usual.lines_per_file, MAX_LINES)?,
        lines_in_all: MAX_LINES_IN_ALL,
        blocks_to_count: match request.parameter("count") {
            None => usual.blocks_to_count,
            Some("exact") => usize::MAX,
            Some(_) => return Err(Failure::bad_request("`count` can only be `exact`")),
        },
        ..usual
    };
    let (start, files, projects) = (wanted.start, wanted.files, request.projects()?);
    let client = request.limited();
    let search = typed.interpret(&client, &projects)?;
    let mut page = search.page(&client, projects, wanted)?;
    let notes = [sentences(&search.notes()), sentences(&page.notes)].concat();
    note_early_end(&mut page, start, files);
    let files = page.files.iter().map(|file| FileReply {
        file: file.row(),
        lines: file.lines.iter().map(|line| file.line_row(line)).collect(),
        more_lines: file.more_lines,
        commits: file.commit_rows(),
    });
    let reply = SearchReply {
        files: files.collect(),
        total_files: page.total_files,
        total_is_exact: page.total_is_exact,
        incomplete: sentences(&page.incomplete),
        notes,
    };
    Ok(Json(reply).into_response())
}

/// Says so if the page has fewer than the `files` that were asked for, though more match.
pub fn note_early_end(page: &mut SearchPage, start: usize, files: usize) {
    let end = start + page.files.len();
    if end < page.total_files && page.files.len() < files {
        let limits = format!("{} files or {} lines", count(MAX_FILES), count(MAX_LINES_IN_ALL));
        page.incomplete
            .push(Warning::Remark(format!("a reply ends after {limits}; ask for the rest with start={end}")));
    }
}
