//! One commit, with what it changed.

use askama::Template;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{Commit, CommitDetails, FindRepository, Focus, GetCommit, GetHead, HistoryGap, Location};

use super::changed_file::ChangedFileRow;
use super::figures::date_and_time;
use super::past::commit_link;
use super::{Link, PageFrame, html};
use crate::failure::Reply;
use crate::request::Request;

const MAX_LISTED_FILES: usize = 5000;

/// Each costs two runs of git. The others are one link away.
const MAX_SHOWN_DIFFS: usize = 25;

#[derive(Template)]
#[template(path = "commit.html")]
struct CommitPage {
    frame: PageFrame,
    commit: Commit,
    tags: Vec<String>,
    time: String,
    parents: Vec<Link>,
    tree: String,
    count: String,
    gap: Option<HistoryGap>,
    is_cut_short: bool,
    files: Vec<ChangedFileRow>,
}

pub fn commit(request: &Request) -> Reply {
    let location = request.location()?;
    let Location { project, .. } = &location;
    let top = request.ask(FindRepository { location: location.clone() })?;
    let start = request.ask(GetHead { location: location.clone() })?.map(|commit| commit.to_string());
    let revision = request.parameter("r").or(start.as_deref()).unwrap_or("HEAD");
    let CommitDetails { commit, tags, files, gap } =
        request.ask(GetCommit { location: location.clone(), revision: revision.to_owned() })?;
    let rows = files.iter().take(MAX_LISTED_FILES).enumerate().map(|(index, file)| match index < MAX_SHOWN_DIFFS {
        true => ChangedFileRow::shown(request, &location, file, Focus::default()),
        false => ChangedFileRow::listed(request, project, file),
    });
    let title = format!("{} {} - symtrail commit in /{project}", commit.id.short(), commit.summary_and_body().0);
    html(&CommitPage {
        frame: PageFrame::choosing(request, title, &[project]),
        tags,
        time: date_and_time(commit.time),
        parents: commit.parents.iter().map(|parent| commit_link(request, project, &top, parent)).collect(),
        tree: request.site.link_at("xref", project, &top, &commit.id),
        count: counted(files.len(), "file"),
        gap,
        is_cut_short: files.len() > MAX_LISTED_FILES,
        files: rows.collect(),
        commit,
    })
}
