use std::collections::{BTreeSet, HashMap};

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    Blame, BlameRun, CommitId, CountCommits, Error, FindPastPath, FindRepository, GetLog, LineSource, LogEntry, Open,
    PathContent, PathVersion,
};
use utoipa::ToSchema;

use super::{full_path, location, not_acceptable, reply, with_path};
use crate::api::{Endpoint, MAX_START};
use crate::failure::Reply;
use crate::pages::date_and_time;
use crate::request::Request;

const MAX_ENTRIES: usize = 1000;

pub fn endpoints() -> [Endpoint; 2] {
    [
        Endpoint::json::<HistoryReply>(
            "/api/v1/history",
            log,
            "The commits that changed a file or folder, newest first",
        )
        .number("start", 0, MAX_START, "How many commits to pass over.")
        .count("max", &format!("The most commits to give, and at most {MAX_ENTRIES}."))
        .choice("withFiles", &["true", "false"], "Lists the files that each changed.")
        .may_answer(StatusCode::NO_CONTENT, "It has no history."),
        Endpoint::bare::<Vec<Annotation>>("/api/v1/annotation", annotation, "The commit that last changed each line")
            .optional("revision", "A commit, branch or tag. The default is the file as it is now."),
    ]
    .map(with_path)
}

#[derive(Serialize, ToSchema)]
struct HistoryReply {
    entries: Vec<Entry>,
    start: usize,
    count: usize,
    total: usize,
    /// Why older commits may be missing. OpenGrok has no such field, so the last entry's `tags` say it too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    incomplete: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Entry {
    revision: String,
    /// `Name <address>`.
    author: String,
    message: String,
    date: i64,
    tags: Option<String>,
    files: BTreeSet<String>,
}

fn log(request: &Request) -> Reply {
    let location = location(request)?;
    let (start, count) =
        (request.number("start", 0, MAX_START)?, request.number("max", MAX_ENTRIES, usize::MAX)?.min(MAX_ENTRIES));
    // What exists and has no history is no error.
    let none = || request.open(&location).map(|_| StatusCode::NO_CONTENT.into_response());
    let with_files = request.parameter("withFiles").is_some_and(|value| value.eq_ignore_ascii_case("true"));
    if let Err(Error::NotFound(_)) = request.ask(FindRepository { location: location.clone() }) {
        return Ok(none()?);
    }
    let mut log =
        request.ask(GetLog { location: location.clone(), revision: None, rows: start..start + count, with_files })?;
    let has_last = !log.has_more && (start == 0 || !log.entries.is_empty());
    let total = if has_last {
        start + log.entries.len()
    } else {
        request.ask(CountCommits { location: location.clone(), is_folder: log.is_folder })?
    };
    if total == 0 {
        return Ok(none()?);
    }
    let incomplete = Vec::from_iter(log.gap.map(|gap| gap.to_string()));
    if let Some(last) = log.entries.last_mut().filter(|_| !log.has_more) {
        last.tags.extend(incomplete.iter().map(|reason| format!("INCOMPLETE: {reason}")));
    }
    let entries = log.entries.into_iter().map(|LogEntry { commit, tags, files, .. }| Entry {
        revision: commit.id.to_string(),
        files: files.iter().map(|path| full_path(&location.project, path)).collect(),
        author: format!("{} <{}>", commit.author, commit.author_email),
        message: commit.message.trim_end().to_owned(),
        date: commit.time.saturating_mul(1000),
        tags: (!tags.is_empty()).then(|| tags.join(", ")),
    });
    reply(HistoryReply { entries: entries.collect(), start, count, total, incomplete })
}

/// All are empty for a line that is not committed.
#[derive(Default, Serialize, ToSchema)]
struct Annotation {
    revision: String,
    author: String,
    description: String,
    version: String,
}

fn annotation(request: &Request) -> Reply {
    let (location, revision) = (location(request)?, request.parameter("revision"));
    request.ask(FindRepository { location: location.clone() })?;
    let revision = revision.map(str::to_owned);
    let past = revision.clone().map(|revision| request.ask(FindPastPath { location: location.clone(), revision }));
    let path = PathVersion { location: location.clone(), past: past.transpose()? };
    let item = request.ask(Open { path: path.clone() })?;
    let PathContent::Text(_) = item else { return Err(not_acceptable("only a text file has lines to annotate")) };
    let log = request.ask(GetLog { location, revision, rows: 0..MAX_START, with_files: false })?.entries;
    let numbers: HashMap<&CommitId, usize> = log.iter().rev().map(|entry| &entry.commit.id).zip(1..).collect();
    let describe = |LineSource { commit, author, author_email, time, summary, gap, .. }| Annotation {
        description: format!(
            "changeset: {commit}\nsummary: {}\nuser: {author} <{author_email}>\ndate: {}{}",
            summary.unwrap_or_default(),
            date_and_time(time),
            gap.map(|gap| format!("\nincomplete: {gap}")).unwrap_or_default()
        ),
        version: format!("{}/{}", numbers.get(&commit).unwrap_or(&0), log.len()),
        revision: commit.to_string(),
        author,
    };
    let runs = request.ask(Blame { path })?.into_iter();
    let runs: Vec<_> =
        runs.map(|BlameRun { lines, source }| (source.map(describe).unwrap_or_default(), lines)).collect();
    reply(Vec::from_iter(runs.iter().flat_map(|(annotation, lines)| std::iter::repeat_n(annotation, *lines))))
}
