//! The JSON API.

mod complete;
mod files;

use std::ops::ControlFlow;

use axum::Json;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;
use symtrail_engine::{FileRow, LineRow, Navigation, Occurrence, OccurrenceRow, PageRequest, Question, TargetFile};

pub use complete::complete;
pub use files::files;

use crate::failure::{Failure, Reply};
use crate::pages::TIME_LIMIT;
use crate::request::Request;

pub const MAX_START: usize = 100_000_000;
pub const MAX_FILES: usize = 10_000;
const MAX_LINES: usize = 1000;
const MAX_RESULTS: usize = 100_000;

#[derive(Serialize)]
struct SearchReply<'a> {
    files: Vec<FileReply<'a>>,
    total_files: usize,
    total_is_exact: bool,
    incomplete: &'a [String],
    notes: Vec<String>,
}

#[derive(Serialize)]
struct FileReply<'a> {
    #[serde(flatten)]
    file: FileRow<'a>,
    lines: Vec<LineRow<'a>>,
    more_lines: usize,
}

pub fn search(request: &Request) -> Reply {
    let parsed = request.query()?;
    let usual = PageRequest::default();
    let wanted = PageRequest {
        cancel: request.cancel.clone(),
        start: request.number("start", 0, MAX_START)?,
        files: request.number("files", usual.files, MAX_FILES)?,
        lines_per_file: request.number("lines", usual.lines_per_file, MAX_LINES)?,
        blocks_to_count: if request.parameter("count") == Some("exact") { usize::MAX } else { usual.blocks_to_count },
        ..usual
    };
    let page = request.view.search_page(&parsed.query, &request.projects()?, &wanted)?;
    let files = page.files.iter().map(|file| FileReply {
        file: file.row(),
        lines: file.lines.iter().map(|line| file.line_row(line)).collect(),
        more_lines: file.more_lines,
    });
    let reply = SearchReply {
        files: files.collect(),
        total_files: page.total_files,
        total_is_exact: page.total_is_exact,
        incomplete: &page.incomplete,
        notes: parsed.exclusion_note().into_iter().collect(),
    };
    Ok(Json(reply).into_response())
}

#[derive(Serialize)]
struct NavigationReply<'a> {
    results: Vec<OccurrenceRow<'a>>,
    incomplete: &'a [String],
    notes: &'a [String],
}

pub fn navigate(request: &Request) -> Reply {
    let (target, projects) = (request.target()?, request.projects()?);
    if let Some(question) = Question::named(request.page_name()) {
        return navigation_reply(request.view.navigate(question, &target, &projects, TIME_LIMIT)?);
    }
    let (card, incomplete) = request.view.record(&target, &projects, TIME_LIMIT)?;
    Ok(Json(card.ok_or_else(|| Failure::no_record(&incomplete))?.row()).into_response())
}

pub fn outline(request: &Request) -> Reply {
    let path = request.parameter("target").or(request.parameter("path"));
    let location =
        request.locate(path.ok_or_else(|| Failure::bad_request("name a file or folder, as target=PROJECT/path"))?)?;
    let mut results = Vec::new();
    let incomplete = request.view.outline(&TargetFile::Indexed(location), &[], TIME_LIMIT, &mut |definitions| {
        results.extend(definitions);
        if results.len() > MAX_RESULTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    navigation_reply(Navigation { results, incomplete, ..Default::default() })
}

fn navigation_reply(Navigation { results, mut incomplete, notes, .. }: Navigation) -> Reply {
    if results.len() > MAX_RESULTS {
        incomplete.push(format!("only the first {MAX_RESULTS} results are given; the command line has no limit"));
    }
    let results = results.iter().take(MAX_RESULTS).map(Occurrence::row).collect();
    Ok(Json(NavigationReply { results, incomplete: &incomplete, notes: &notes }).into_response())
}

pub fn progress(request: &Request) -> Reply {
    Ok(Json(crate::pages::Indexing::of(request)).into_response())
}

pub fn error(_: &Request, failure: &Failure) -> Response {
    Json(json!({ "message": failure.message })).into_response()
}
