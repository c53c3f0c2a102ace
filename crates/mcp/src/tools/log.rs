use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_diff::{compare, patch};
use symtrail_protocol::figures::counted;
use symtrail_protocol::{
    ChangedFile, CommitDetails, CommitId, Error, GetCommit, GetLog, Location, PastPath, ReadPastText, Result, Warning,
};

use super::Tool;
use crate::page::Page;
use crate::scope::{CallScope, path_text};

/// Following a file is slow in a long history, so git is first asked for about one page of commits.
const FIRST_BATCH: usize = 250;

const CONTEXT_LINES: usize = 3;
const MAX_COMPARED_BYTES: usize = 8 << 20;

/// Commits that changed `path`, or one `commit`'s message and diff.
#[derive(Deserialize, JsonSchema)]
pub struct LogTool {
    /// A file or folder. Default: the whole project.
    path: Option<String>,
    /// List the commits that lead to this commit, branch or tag.
    revision: Option<String>,
    /// The commit to show.
    commit: Option<String>,
}

impl Tool for LogTool {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let places =
            self.path.as_deref().map_or_else(|| scope.places(None), |path| Ok(vec![scope.locate_in_history(path)?]))?;
        let [place] = &places[..] else {
            return Err(Error::Invalid("each project has its own history; give a `path` or one `project`".to_owned()));
        };

        match (&self.commit, &self.revision) {
            (Some(_), Some(_)) => Err(Error::Invalid("give `commit` or `revision`, and not both".to_owned())),
            (Some(commit), None) => write_commit(commit, place, scope, page),
            (None, revision) => write_log(revision.as_deref(), place, scope, page),
        }
    }
}

fn write_log(revision: Option<&str>, place: &Location, scope: &CallScope, page: &mut Page) -> Result<()> {
    let (mut rows, mut has_more) = (0, true);
    while has_more && !page.is_full() {
        let log = scope.client.ask(GetLog {
            location: place.clone(),
            revision: revision.map(str::to_owned),
            rows: rows..(2 * rows).max(FIRST_BATCH),
            with_files: false,
        })?;
        (rows, has_more) = (rows + log.entries.len(), log.has_more);
        page.incomplete = Vec::from_iter(log.gap.map(Warning::HistoryIncomplete));
        for entry in log.entries {
            let commit = &entry.commit;
            let tags = entry.tags.iter().map(|tag| format!("  [tag {tag}]"));
            let name = match &entry.path {
                Some(path) if *path == place.path => None,
                Some(path) => Some(format!("  [as {}]", path_text(path))),
                None => Some("  [deleted]".to_owned()),
            };
            let remarks: String = tags.chain(name).collect();
            page.row(&(commit_line(&commit.id, commit.time, &commit.author, commit.summary_and_body().0) + &remarks));
        }
    }
    let (path, bound) = (scope.show(&place.project, &place.path), if has_more { "over " } else { "" });
    page.summary = format!("{path}: {bound}{}, newest first.", counted(rows, "commit"));
    Ok(())
}

fn write_commit(revision: &str, place: &Location, scope: &CallScope, page: &mut Page) -> Result<()> {
    let CommitDetails { commit, files, gap, .. } =
        scope.client.ask(GetCommit { location: place.clone(), revision: revision.to_owned() })?;
    page.incomplete.extend(gap.map(Warning::HistoryIncomplete));
    let is_in_place =
        |file: &&ChangedFile| file.before.iter().chain(&file.after).any(|side| place.overlaps(&side.path));
    let shown: Vec<&ChangedFile> = files.iter().filter(is_in_place).collect();
    let (day, changed) = (date(commit.time), counted(files.len(), "file"));
    page.summary = format!("Commit {} of {day} by {} changed {changed}.", commit.id, commit.author);
    if shown.len() < files.len() {
        page.note(format!("{} outside `path` left out", counted(files.len() - shown.len(), "file")));
    }
    commit.message.trim_end().lines().for_each(|line| page.row(&format!("    {line}")));
    for file in shown {
        if page.is_full() {
            break;
        }
        let change = match (&file.before, &file.after) {
            (None, _) => " (added)".to_owned(),
            (_, None) => " (deleted)".to_owned(),
            (Some(old), Some(new)) if old.path != new.path => format!(" (renamed from {})", path_text(&old.path)),
            _ => String::new(),
        };
        page.heading(&(scope.show(&place.project, &file.latest().path) + &change));
        let diff = match diff(file, place, scope) {
            Err(Error::NotFetched(_)) => "(this partial clone has not fetched the contents)".to_owned(),
            diff => diff?,
        };
        diff.lines().for_each(|line| page.row(line));
    }
    Ok(())
}

fn diff(file: &ChangedFile, place: &Location, scope: &CallScope) -> Result<String> {
    let text = |side: &Option<PastPath>| match side {
        Some(side) if side.is_folder => Ok(None),
        Some(side) => scope.client.ask(ReadPastText { location: place.clone(), past: side.clone() }),
        None => Ok(Some(String::new())),
    };
    Ok(match (text(&file.before)?, text(&file.after)?) {
        (Some(old), Some(new)) if old.len().max(new.len()) <= MAX_COMPARED_BYTES => {
            patch(&compare(&old, &new, CONTEXT_LINES))
        }
        (Some(_), Some(_)) => "(too big to compare; `read` takes a `revision`)".to_owned(),
        _ => "(not text)".to_owned(),
    })
}

pub fn commit_line(id: &CommitId, time: i64, author: &str, summary: &str) -> String {
    let name = author.split_once(" <").map_or(author, |(name, _)| name);
    format!("{} {} {name}: {summary}", id.short(), date(time))
}

/// In UTC.
fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}
