//! The strip beside the code, in the markup that OpenGrok's clients read.

use std::ops::RangeInclusive;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use serde::Serialize;
use symtrail_diff::line_before;
use symtrail_protocol::{Blame, BlameRun, FindPastPath, FindRepository, LineSource, Location, ReadPastText};

use super::figures::{date_and_time, year};
use super::past::{Past, commit_link, path_version};
use crate::failure::{Failure, Reply};
use crate::request::Request;
use crate::site::escaped;

/// The markup for lines that were changed together.
#[derive(Serialize)]
pub struct StripRun {
    lines: usize,
    first: String,
    rest: String,
}

/// The blame of a whole file.
#[derive(Default, Serialize)]
pub struct Strip {
    pub runs: Vec<StripRun>,
    /// A sentence that says why some lines may be older than their commits.
    pub notice: Option<String>,
}

#[derive(Template)]
#[template(path = "blame_cell.html")]
struct Cell<'a> {
    is_first: bool,
    /// Neighbouring runs take turns.
    is_dark: bool,
    source: Option<&'a BlamedCommit>,
}

struct BlamedCommit {
    short_id: String,
    href: Option<String>,
    title: String,
    year: String,
    before: Option<String>,
}

pub fn strip(request: &Request, location: &Location, past: Option<&Past>) -> Result<Strip, Failure> {
    let top = request.ask(FindRepository { location: location.clone() })?;
    let describe = |LineSource { commit, author, time, summary, line, path, previous, .. }: LineSource| BlamedCommit {
        short_id: commit.short().to_owned(),
        href: summary.as_ref().map(|_| commit_link(request, &location.project, &top, &commit).href),
        title: format!(
            "changeset: {commit}\nsummary: {}\nuser: {author}\ndate: {}",
            summary.as_deref().unwrap_or("(written outside this project)"),
            date_and_time(time)
        ),
        year: year(time),
        before: previous.zip(path).map(|((earlier, old_path), path)| {
            let page = request.site.link_at("xref", &location.project, &path, &commit);
            let renamed = if old_path == path { String::new() } else { format!("&was={}", escaped(&old_path)) };
            format!("{page}&before={earlier}{renamed}&line={line}&a=true")
        }),
    };
    let runs = request.ask(Blame { path: path_version(location, past) })?;
    let notice = BlameRun::gap_in(&runs).map(|gap| format!("The blame is incomplete: {gap}."));
    let runs = runs.into_iter().enumerate().map(|(index, BlameRun { lines, source })| {
        let source = source.map(describe);
        let cell = |is_first| Cell { is_first, is_dark: index % 2 == 1, source: source.as_ref() }.render();
        Ok(StripRun { lines, first: cell(true)?, rest: if lines > 1 { cell(false)? } else { String::new() } })
    });
    Ok(Strip { runs: runs.collect::<Result<_, Failure>>()?, notice })
}

/// Leads from `line` of a revision to the same place in the `earlier` one. Finding it takes a comparison, which a whole
/// strip could not afford for each of its commits.
pub fn to_line_before(request: &Request, location: &Location, past: &Past, earlier: &str) -> Reply {
    let old_place = request
        .parameter("was")
        .map_or_else(|| location.clone(), |path| Location::new(&location.project, path.as_bytes()));
    let old = request.ask(FindPastPath { location: old_place.clone(), revision: earlier.to_owned() })?;
    let text = |location: &Location, past| {
        request.ask(ReadPastText { location: location.clone(), past }).map(Option::unwrap_or_default)
    };
    let line = line_before(
        &text(&old_place, old.clone())?,
        &text(location, past.version.clone())?,
        request.number("line", 1, u32::MAX as usize)?,
    );
    let page = request.site.link_at("xref", &location.project, &old.path, &old.commit);
    let blame = if request.parameter("a").is_some() { "&a=true" } else { "" };
    Ok(Redirect::temporary(&format!("{page}{blame}#{line}")).into_response())
}

/// One for each of `lines`.
pub fn cells<'a>(strip: &'a [StripRun], lines: &RangeInclusive<u32>) -> Vec<&'a str> {
    let all = strip.iter().flat_map(|run| (0..run.lines).map(|line| if line == 0 { &*run.first } else { &*run.rest }));
    all.take(*lines.end() as usize).skip(*lines.start() as usize - 1).collect()
}

pub fn refusal(failure: &Failure) -> String {
    format!("There is no blame: {}.", failure.message)
}
