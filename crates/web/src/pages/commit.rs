//! One commit, with what it changed.

use askama::Template;
use bstr::ByteSlice;
use symtrail_diff::compare;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{
    ChangedFile, Commit, CommitDetails, Error, FindRepository, GetCommit, GetHead, HistoryGap, Location, PastPath,
    ReadPastText,
};

use super::diff::CONTEXT_LINES;
use super::figures::date_and_time;
use super::past::commit_link;
use super::{Link, PageFrame, html};
use crate::diff_markup;
use crate::failure::Reply;
use crate::request::Request;

const MAX_LISTED_FILES: usize = 5000;

/// Each costs two runs of git. The others are one link away.
const MAX_SHOWN_DIFFS: usize = 25;
const MAX_SHOWN_DIFF_BYTES: usize = 256 << 10;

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
    files: Vec<FileRow>,
}

struct FileRow {
    file: Link,
    remark: String,
    comparison: Option<String>,
    diff: Option<String>,
    is_not_fetched: bool,
}

pub fn commit(request: &Request) -> Reply {
    let location = request.location()?;
    let Location { project, .. } = &location;
    let top = request.ask(FindRepository { location: location.clone() })?;
    let start = request.ask(GetHead { location: location.clone() })?.map(|commit| commit.to_string());
    let revision = request.parameter("r").or(start.as_deref()).unwrap_or("HEAD");
    let CommitDetails { commit, tags, files, gap } =
        request.ask(GetCommit { location: location.clone(), revision: revision.to_owned() })?;
    let rows = files.iter().take(MAX_LISTED_FILES).enumerate().map(|(index, file)| {
        let mut row = file_row(request, project, file);
        match (index < MAX_SHOWN_DIFFS).then(|| small_diff(request, &location, file)) {
            Some(Ok(diff)) => row.diff = diff,
            Some(Err(error)) => row.is_not_fetched = matches!(error, Error::NotFetched(_)),
            None => {}
        }
        row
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

fn file_row(request: &Request, project: &str, file: &ChangedFile) -> FileRow {
    let PastPath { commit, path, .. } = file.latest();
    let edited = file.before.as_ref().filter(|_| file.is_edited);
    FileRow {
        file: Link {
            text: path.to_str_lossy().into_owned(),
            href: request.site.link_at("xref", project, path, commit),
        },
        remark: match (&file.before, &file.after) {
            (None, _) => "added".to_owned(),
            (_, None) => "deleted".to_owned(),
            (Some(before), _) if before.path != *path => format!("renamed from {}", before.path.as_bstr()),
            _ => String::new(),
        },
        comparison: edited.map(|before| {
            let from = before.path.to_str().map(|name| format!("/{project}/{name}@")).unwrap_or_default();
            let sides = [("r1", format!("{from}{}", before.commit)), ("r2", commit.to_string())];
            let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(sides).finish();
            format!("{}?{query}", request.site.link("diff", project, path))
        }),
        diff: None,
        is_not_fetched: false,
    }
}

/// `None` for what is big, binary or unchanged, whose own page explains.
fn small_diff(request: &Request, location: &Location, file: &ChangedFile) -> symtrail_protocol::Result<Option<String>> {
    let text = |side: &Option<PastPath>| {
        side.as_ref().map_or(Ok(Some(String::new())), |side| {
            request.ask(ReadPastText { location: location.clone(), past: side.clone() })
        })
    };
    let (Some(old), Some(new)) = (text(&file.before)?, text(&file.after)?) else { return Ok(None) };
    let is_worth_comparing = old != new && old.len().max(new.len()) <= super::diff::MAX_COMPARED_BYTES;
    let rows = is_worth_comparing.then(|| diff_markup::unified(&compare(&old, &new, CONTEXT_LINES), None));
    Ok(rows.filter(|rows| rows.len() <= MAX_SHOWN_DIFF_BYTES))
}
