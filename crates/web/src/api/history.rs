//! Commits and blame.

use axum::Json;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    Blame, BlameRow, BlameRun, CommitRow, FindPastPath, LogSubject, Open, PathContent, PathVersion, Warning, sentences,
};
use utoipa::ToSchema;

use super::Endpoint;
use crate::commit_search::{MAX_COMMITS, find_commits};
use crate::failure::{Failure, Reply};
use crate::request::{Request, TIME_LIMIT};

const USUAL_COMMITS: usize = 100;

#[derive(Serialize, ToSchema)]
struct LogReply<'a> {
    /// Newest first, within each repository.
    results: Vec<CommitRow<'a>>,
    /// Give it as `cursor` to go on. It is null once all of history has been searched.
    cursor: Option<String>,
    incomplete: Vec<String>,
    notes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct BlameReply<'a> {
    results: Vec<BlameRow<'a>>,
    incomplete: Vec<String>,
}

pub fn endpoints() -> [Endpoint; 2] {
    let log = Endpoint::json::<LogReply>("/api/log", log, "Commits, by path, definition, change, author or date")
        .optional(
            "target",
            "`PROJECT/path`, with `:FIRST-LAST` for some lines, or a definition. The default is every project.",
        )
        .optional("text", "Only the commits that add or remove this text.")
        .optional("regex", "Only those with a changed line that matches.")
        .optional("author", "A regex for the author's name or address.")
        .optional("message", "A regex for the message.")
        .optional("since", "The first day, such as `2024-05-01` or `2 weeks ago`.")
        .optional("until", "The last day.")
        .optional("r", "The commit, branch or tag to start from.")
        .optional("cursor", "From the previous reply.")
        .number("n", USUAL_COMMITS, MAX_COMMITS, "The most commits to give.");
    let blame = Endpoint::json::<BlameReply>("/api/blame", blame, "The commit that last changed each line")
        .required("target", "PROJECT/path", "A file, with `:FIRST-LAST` for some lines, or a definition.")
        .optional("r", "The commit, branch or tag at which the whole file is blamed.");
    [log.projects(), blame.projects()]
}

fn subject(request: &Request) -> Result<LogSubject, Failure> {
    let names = Vec::from_iter(request.project_names().into_iter().map(str::to_owned));
    Ok(LogSubject::read(&request.limited(), request.parameter("target"), &names, false)?)
}

fn log(request: &Request) -> Reply {
    let (subject, most) = (subject(request)?, request.number("n", USUAL_COMMITS, MAX_COMMITS)?);
    let (found, ending) = find_commits(request, &subject, most, TIME_LIMIT)?;
    let mut incomplete = sentences(&ending.incomplete);
    let is_out_of_time = ending.rest.is_some() && found.len() < most;
    incomplete
        .extend(is_out_of_time.then(|| "older commits were not searched in time; go on with `cursor`".to_owned()));
    let (results, cursor) = (found.iter().map(|it| it.row()).collect(), ending.rest.map(|it| it.to_string()));
    Ok(Json(LogReply { results, cursor, incomplete, notes: sentences(&subject.notes) }).into_response())
}

fn blame(request: &Request) -> Reply {
    request.parameter("target").ok_or_else(|| Failure::bad_request("give a file, as target=PROJECT/path"))?;
    let LogSubject { mut places, lines, .. } = subject(request)?;
    let (location, revision) = (places.remove(0), request.parameter("r").map(str::to_owned));
    if revision.is_some() && lines.is_some() {
        return Err(Failure::bad_request("lines are those of the file as it is now, so `r` takes a whole file"));
    }
    let past = revision.map(|revision| request.ask(FindPastPath { location: location.clone(), revision }));
    let path = PathVersion { location: location.clone(), past: past.transpose()? };
    let PathContent::Text(file) = request.ask(Open { path: path.clone() })? else {
        return Err(Failure::bad_request(format!("{location} is not a text file")));
    };
    let runs = request.ask(Blame { path })?;
    let rows = BlameRow::all(&location, &file.text, &runs)
        .filter(|row| lines.as_ref().is_none_or(|it| it.contains(&row.line)));
    let incomplete = sentences(&Vec::from_iter(BlameRun::gap_in(&runs).map(Warning::HistoryIncomplete)));
    Ok(Json(BlameReply { results: rows.collect(), incomplete }).into_response())
}
