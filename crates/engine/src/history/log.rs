//! The commits that changed a file or folder, and what one commit changed.

use std::collections::HashMap;
use std::ops::Range;

use symtrail_protocol::{ChangedFile, CommitDetails, HistoryGap, Log, LogEntry};
use symtrail_vcs::{Changeset, FileChange, FileLog, FileState, ObjectId};

use super::{History, PastNode, commit_id};
use crate::error::{Error, Result};

/// How many commits are judged at once, at most, for a folder's log.
const MAX_BATCH: usize = 1024;

/// A commit, and the path that the file or folder has after it.
type LogRow = (Changeset, Option<Vec<u8>>);

impl History<'_> {
    /// Some `rows` of the log that leads to a revision, or else to the project's files. It is empty if there are no
    /// commits yet. A file is followed across renames, for as long as it stays in the project.
    pub fn log(&self, revision: Option<&str>, rows: Range<usize>, with_files: bool) -> Result<Log> {
        let Some((start, path, is_folder)) = self.log_start(revision)? else { return Ok(Log::default()) };
        let (repository, cancel) = (&self.repository, &self.view.cancel);
        // The extra row tells whether there are more.
        let (tags, found) = std::thread::scope(|threads| {
            let tags = threads.spawn(|| repository.tags(cancel));
            let found = self.log_rows(&start, &path, is_folder, rows.start..rows.end + 1);
            (tags.join().expect("reading tags does not panic"), found)
        });
        let ((mut found, gap), tags) = (found?, tags?);
        let has_more = found.len() > rows.len();
        found.truncate(rows.len());
        let commits = Vec::from_iter(found.iter().filter(|_| with_files).map(|(commit, _)| commit.clone()));
        let mut changed = self.changed_paths(&commits)?;
        let entry = |(commit, path): LogRow| LogEntry {
            tags: tags.of(&commit.id),
            files: changed.remove(&commit.id).unwrap_or_default(),
            commit: plain(commit),
            path,
        };
        Ok(Log { is_folder, entries: found.into_iter().map(entry).collect(), has_more, gap })
    }

    /// The commit that a log starts from, the path there, and whether that is a folder. `None` if there is no commit yet.
    pub(super) fn log_start(&self, revision: Option<&str>) -> Result<Option<(ObjectId, Vec<u8>, bool)>> {
        if let Some(version) = revision.map(|revision| self.at(revision)).transpose()? {
            return Ok(Some((version.commit.clone(), version.path.clone(), version.is_folder())));
        }
        let Some(start) = self.start()? else { return Ok(None) };
        let is_folder = match self.scope.indexed_kind(&self.location.path) {
            Some(is_folder) => is_folder,
            None => self.version(&start, &self.location.path)?.is_some_and(|version| version.is_folder()),
        };
        Ok(Some((start, self.location.path.clone(), is_folder)))
    }

    /// How many rows the whole of [`History::log`] has.
    pub fn commit_count(&self, is_folder: bool) -> Result<usize> {
        let (Some(start), path) = (self.start()?, &self.location.path) else { return Ok(0) };
        if is_folder && !self.scope.may_hide_commits() {
            return Ok(self.repository.folder_log_length(
                &start,
                &self.scope.to_repository(path),
                &self.view.cancel,
            )?);
        }
        Ok(self.log_rows(&start, path, is_folder, 0..i32::MAX as usize)?.0.len())
    }

    /// The paths in the whole project that each commit changed. It takes one run of git.
    fn changed_paths(&self, commits: &[Changeset]) -> Result<HashMap<ObjectId, Vec<Vec<u8>>>> {
        if commits.is_empty() {
            return Ok(HashMap::new());
        }
        let path = |FileChange { before, after }: FileChange| {
            after.or(before).and_then(|state| self.scope.to_project(&state.path, state.is_submodule))
        };
        let changes =
            self.repository.changes_of_all(commits, &self.scope.to_repository(self.top()), &self.view.cancel)?;
        Ok(changes.into_iter().map(|(id, changes)| (id, changes.into_iter().filter_map(path).collect())).collect())
    }

    /// One commit, and the sides of the files that it changed.
    pub fn commit(&self, revision: &str) -> Result<(CommitDetails, Vec<PastNode>)> {
        let commit = self.repository.commit(&self.resolve(revision)?, &self.view.cancel)?;
        let changes = self.repository.changes(&commit, &self.scope.to_repository(self.top()), &self.view.cancel)?;
        let files = self.shown_sides(&commit, changes);
        let changes_any =
            || self.repository.changes(&commit, b"", &self.view.cancel).map(|changes| !changes.is_empty());
        if files.is_empty() && (self.scope.is_partial() || (self.scope.may_hide_commits() && changes_any()?)) {
            return Err(Error::NotFound(format!("{revision} changes nothing in project {}", self.location.project)));
        }
        let gap = self.repository.shallow_commits()?.contains(&commit.id).then_some(HistoryGap::ShallowClone);
        let tags = self.repository.tags(&self.view.cancel)?.of(&commit.id);
        let details =
            CommitDetails { tags, commit: plain(commit), files: files.iter().map(changed_file).collect(), gap };
        Ok((details, files.into_iter().flatten().flatten().collect()))
    }

    /// Each of `changes` that the project shows, before and after.
    pub(super) fn shown_sides(&self, commit: &Changeset, changes: Vec<FileChange>) -> Vec<[Option<PastNode>; 2]> {
        let version = |commit: Option<&ObjectId>, state: Option<FileState>| {
            let state = state?;
            Some(PastNode::of_file(commit?, self.scope.to_project(&state.path, state.is_submodule)?, state))
        };
        let files = changes.into_iter().map(|FileChange { before, after }| {
            [version(commit.parents.first(), before), version(Some(&commit.id), after)]
        });
        files.filter(|sides| sides.iter().any(Option::is_some)).collect()
    }

    pub(super) fn log_rows(
        &self,
        start: &ObjectId,
        path: &[u8],
        is_folder: bool,
        rows: Range<usize>,
    ) -> Result<(Vec<LogRow>, Option<HistoryGap>)> {
        let (full_path, shallow) = (self.scope.to_repository(path), self.repository.shallow_commits()?);
        let shallow_gap = (!shallow.is_empty()).then_some(HistoryGap::ShallowClone);
        if is_folder {
            let commits = self.folder_rows(start, &full_path, rows)?;
            return Ok((commits.into_iter().map(|commit| (commit, Some(path.to_vec()))).collect(), shallow_gap));
        }
        let FileLog { rows: commits, may_end_at_rename } =
            self.repository.file_log(start, &full_path, rows.end, &self.view.cancel)?;
        // A file that was added after the oldest commit of a shallow clone has its whole log.
        let is_whole = commits.last().is_some_and(|(_, change)| change.before.is_none())
            && commits.iter().all(|(commit, _)| !shallow.contains(&commit.id));
        let gap = shallow_gap.filter(|_| !is_whole).or(may_end_at_rename.then_some(HistoryGap::UnfollowedRename));
        let inside = commits.into_iter().map_while(|(commit, FileChange { before, after })| {
            let path = self.scope.to_project(&after.as_ref().or(before.as_ref())?.path, false)?;
            Some((commit, after.map(|_| path)))
        });
        Ok((inside.skip(rows.start).collect(), gap))
    }

    /// Where files are excluded, a commit that changed only hidden ones takes no row, so git cannot skip to the first.
    fn folder_rows(&self, start: &ObjectId, full_path: &[u8], rows: Range<usize>) -> Result<Vec<Changeset>> {
        if !self.scope.may_hide_commits() {
            return Ok(self.repository.folder_log(start, full_path, rows, &self.view.cancel)?);
        }
        let is_shown = |FileChange { before, after }: &FileChange| {
            before.iter().chain(after).any(|state| self.scope.to_project(&state.path, state.is_submodule).is_some())
        };
        let (mut shown, mut batch) = (Vec::new(), 0..rows.end.min(MAX_BATCH));
        while shown.len() < rows.end {
            let mut commits = self.repository.folder_log(start, full_path, batch.clone(), &self.view.cancel)?;
            let is_last = commits.len() < batch.len();
            let changes = self.repository.changes_of_all(&commits, full_path, &self.view.cancel)?;
            commits.retain(|commit| changes.get(&commit.id).is_none_or(|changes| changes.iter().any(is_shown)));
            shown.extend(commits);
            if is_last {
                break;
            }
            batch = batch.end..batch.end + (2 * batch.len()).min(MAX_BATCH);
        }
        Ok(shown.into_iter().take(rows.end).skip(rows.start).collect())
    }
}

pub(super) fn changed_file([before, after]: &[Option<PastNode>; 2]) -> ChangedFile {
    let both = before.as_ref().zip(after.as_ref());
    ChangedFile {
        before: before.as_ref().map(PastNode::past_path),
        after: after.as_ref().map(PastNode::past_path),
        is_edited: both.is_some_and(|(before, after)| before.is_edited_in(after)),
        modes: both.and_then(|(before, after)| before.mode.zip(after.mode)).filter(|(before, after)| before != after),
    }
}

pub(super) fn plain(
    Changeset { id, parents, author, author_email, time, message, .. }: Changeset,
) -> symtrail_protocol::Commit {
    let (id, parents) = (commit_id(&id), parents.iter().map(commit_id).collect());
    symtrail_protocol::Commit { id, parents, author, author_email, time, message }
}
