use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_engine::figures::counted;
use symtrail_engine::{
    ChangedFile, CommitDetails, Error, History, Location, ObjectId, Result, Version, compare, patch,
};

use super::Tool;
use crate::page::Page;
use crate::scope::{Scope, path_text};

/// Following a file is slow in a long history, so git is first asked for about one page of commits.
const FIRST_BATCH: usize = 250;

const CONTEXT_LINES: usize = 3;
const MAX_COMPARED_BYTES: usize = 8 << 20;

/// List the commits that changed a file or folder, newest first and across renames. With `commit`, show that commit's
/// message and diff instead.
#[derive(Deserialize, JsonSchema)]
pub struct Log {
    /// A file or folder. Default: the whole project.
    path: Option<String>,
    /// List the commits that lead to this commit, branch or tag.
    revision: Option<String>,
    /// The commit to show.
    commit: Option<String>,
}

impl Tool for Log {
    fn answer(&self, scope: &Scope, page: &mut Page) -> Result<()> {
        let places =
            self.path.as_deref().map_or_else(|| scope.places(None), |path| Ok(vec![scope.locate_in_history(path)?]))?;
        let [place] = &places[..] else {
            return Err(Error::Invalid("each project has its own history; give a `path` or one `project`".to_owned()));
        };
        let view = scope.view_of(place)?;
        let history = view.history(place)?;
        match (&self.commit, &self.revision) {
            (Some(_), Some(_)) => Err(Error::Invalid("give `commit` or `revision`, and not both".to_owned())),
            (Some(commit), None) => write_commit(&history, commit, place, scope, page),
            (None, revision) => write_log(&history, revision.as_deref(), place, scope, page),
        }
    }
}

fn write_log(
    history: &History,
    revision: Option<&str>,
    place: &Location,
    scope: &Scope,
    page: &mut Page,
) -> Result<()> {
    let (mut rows, mut has_more) = (0, true);
    while has_more && !page.is_full() {
        let log = history.log(revision, rows..(2 * rows).max(FIRST_BATCH))?;
        (rows, has_more) = (rows + log.entries.len(), log.has_more);
        page.incomplete = Vec::from_iter(log.gap.map(|gap| gap.to_string()));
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

fn write_commit(history: &History, revision: &str, place: &Location, scope: &Scope, page: &mut Page) -> Result<()> {
    let CommitDetails { commit, files, gap, .. } = history.commit(revision)?;
    page.incomplete.extend(gap.map(|gap| gap.to_string()));
    let is_in_place =
        |file: &&ChangedFile| file.before.iter().chain(&file.after).any(|side| place.overlaps(&side.path));
    let shown: Vec<&ChangedFile> = files.iter().filter(is_in_place).collect();
    let (day, changed) = (date(commit.time), counted(files.len(), "file"));
    page.summary = format!("Commit {} of {day} by {} changed {changed}.", commit.id, commit.author);
    if shown.len() < files.len() {
        page.notes.push(format!("{} outside `path` left out", counted(files.len() - shown.len(), "file")));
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
        let diff = match diff(history, file) {
            Err(error) if error.is_not_fetched() => "(this partial clone has not fetched the contents)".to_owned(),
            diff => diff?,
        };
        diff.lines().for_each(|line| page.row(line));
    }
    Ok(())
}

fn diff(history: &History, file: &ChangedFile) -> Result<String> {
    let text = |side: &Option<Version>| match side {
        Some(side) if side.is_folder() => Ok(None),
        Some(side) => history.text(side),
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

pub fn commit_line(id: &ObjectId, time: i64, author: &str, summary: &str) -> String {
    let name = author.split_once(" <").map_or(author, |(name, _)| name);
    format!("{} {} {name}: {summary}", id.short(), date(time))
}

/// In UTC.
fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}
