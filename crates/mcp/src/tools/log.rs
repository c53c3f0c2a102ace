use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::counted;
use symtrail_protocol::{
    Change, ChangedFile, CommitDetails, CommitFilter, Error, FindCommits, Focus, FoundCommit, GetCommit, HistoryCursor,
    Location, LogSubject, Result, Warning, day,
};

use super::Tool;
use crate::page::Page;
use crate::scope::{CallScope, path_text};

/// Commits that changed `path`, or one `commit`'s diff. `path` may be a function. `text`: that added or removed it.
#[derive(Deserialize, JsonSchema)]
pub struct LogTool {
    /// A file or folder, PATH:FIRST-LAST, or the target of a definition. Default: the whole project.
    path: Option<String>,
    /// List the commits that lead to this commit, branch or tag.
    revision: Option<String>,
    /// The commit to show.
    commit: Option<String>,
    /// Only the commits that add or remove this text.
    text: Option<String>,
    /// Only those with a changed line that matches.
    regex: Option<String>,
    /// A regex for the author.
    author: Option<String>,
    /// A regex for the message.
    message: Option<String>,
    /// The first day.
    since: Option<String>,
    /// The last day.
    until: Option<String>,
}

impl Tool for LogTool {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let subject = scope.log_subject(self.path.as_deref())?;
        match (&self.commit, &self.revision, &subject.places[..]) {
            (Some(_), Some(_), _) => Err(Error::Invalid("give `commit` or `revision`, and not both".to_owned())),
            (Some(commit), None, [place]) => write_commit(commit, place, scope, page),
            (Some(_), ..) => {
                Err(Error::Invalid("each project has its own history; give a `path` or one `project`".to_owned()))
            }
            (None, ..) => self.write_log(&subject, scope, page),
        }
    }
}

impl LogTool {
    fn write_log(&self, subject: &LogSubject, scope: &CallScope, page: &mut Page) -> Result<()> {
        let [text, regex, author, message] = [&self.text, &self.regex, &self.author, &self.message].map(Clone::clone);
        let filter = CommitFilter { text, regex, author, message, ..Default::default() };
        let filter = filter.between(self.since.as_deref(), self.until.as_deref())?;
        let (revision, from, most) = (self.revision.clone(), HistoryCursor::default(), page.rows_to_fill());
        let request = FindCommits { subject: subject.clone(), revision, filter, from, most, patience: None };
        let mut rows = 0;
        let ending = scope.limited().stream(request, |found| {
            rows += 1;
            page.row(&log_row(&found, subject, scope));
            ControlFlow::Continue(())
        })?;
        let shown =
            Vec::from_iter(subject.places.iter().map(|place| scope.show(&place.project, &place.path))).join(", ");
        let lines =
            subject.lines.as_ref().map(|lines| format!(":{}-{}", lines.start(), lines.end())).unwrap_or_default();
        let bound = if ending.rest.is_some() { "over " } else { "" };
        page.summary = format!("{shown}{lines}: {bound}{}, newest first.", counted(rows, "commit"));
        page.notes.extend(subject.notes.iter().cloned());
        page.incomplete = ending.incomplete;
        Ok(())
    }
}

fn log_row(
    FoundCommit { repository, entry, files, lines }: &FoundCommit,
    subject: &LogSubject,
    scope: &CallScope,
) -> String {
    const FILES_NAMED: usize = 3;
    let (asked, show) = (&subject.places[0], |path: &[u8]| scope.show(&repository.project, path));
    let place = match &entry.path {
        _ if !files.is_empty() && lines.is_none() => {
            let more = (files.len() > FILES_NAMED).then(|| format!("{} more", files.len() - FILES_NAMED));
            Some(format!(
                "in {}",
                Vec::from_iter(files.iter().take(FILES_NAMED).map(|it| show(&it.latest().path)).chain(more)).join(", ")
            ))
        }
        _ if subject.places.len() > 1 || repository.path.len() > asked.path.len() => {
            Some(format!("in {}", show(&repository.path)))
        }
        Some(path) => (*path != asked.path).then(|| format!("as {}", path_text(path))),
        None => Some("deleted".to_owned()),
    };
    let remarks = entry.tags.iter().map(|tag| format!("tag {tag}")).chain(place).map(|remark| format!("  [{remark}]"));
    entry.commit.to_string() + &String::from_iter(remarks)
}

fn write_commit(revision: &str, place: &Location, scope: &CallScope, page: &mut Page) -> Result<()> {
    let CommitDetails { commit, files, gap, .. } =
        scope.client.ask(GetCommit { location: place.clone(), revision: revision.to_owned() })?;
    page.incomplete.extend(gap.map(Warning::HistoryIncomplete));
    let is_in_place =
        |file: &&ChangedFile| file.before.iter().chain(&file.after).any(|side| place.overlaps(&side.path));
    let shown: Vec<&ChangedFile> = files.iter().filter(is_in_place).collect();
    let (day, changed) = (day(commit.time), counted(files.len(), "file"));
    page.summary = format!("Commit {} of {day} by {} changed {changed}.", commit.id, commit.author);
    if shown.len() < files.len() {
        page.note(format!("{} outside `path` left out", counted(files.len() - shown.len(), "file")));
    }
    commit.message.trim_end().lines().for_each(|line| page.row(&format!("    {line}")));
    for file in shown {
        if page.is_full() {
            break;
        }
        let fate = file.fate().map(|fate| format!(" ({fate})")).unwrap_or_default();
        page.heading(&(scope.show(&place.project, &file.latest().path) + &fate));
        Change::read(&scope.client, place, file)?.patch(Focus::default()).lines().for_each(|line| page.row(line));
    }
    Ok(())
}
