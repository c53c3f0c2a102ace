//! Which commit last changed each line. The committed file is blamed, and edits since are found by comparing.

use std::sync::Arc;

use symtrail_diff::line_map;
use symtrail_protocol::{BlameRun, HistoryGap, LineSource};
use symtrail_vcs::{BlamedLine, ObjectId};

use super::{History, PastNode, commit_id};
use crate::decode::as_str;
use crate::error::{Error, Result};
use crate::notebook::{Cells, is_notebook};

/// How the text starts that git stores in place of a file that is in Git LFS.
const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/";

impl History<'_> {
    /// Covers every line of `text`, which is that of `version`, or else of the file as it is now.
    pub fn blame(&self, version: Option<&PastNode>, text: &str) -> Result<Vec<BlameRun>> {
        let uncommitted = || Ok(vec![BlameRun { lines: text.lines().count(), source: None }]);
        let path = version.map_or(&self.location.path, |version| &version.path);
        let start = self.start()?;
        let Some(commit) = version.map(|version| &version.commit).or(start.as_ref()) else { return uncommitted() };
        let (repository, cancel, full_path) = (&self.repository, &self.view.cancel, self.scope.to_repository(path));
        // The newest list also serves old revisions.
        let ignored = repository.ignored_in_blame(start.as_ref().unwrap_or(commit), self.pinned.is_none(), cancel)?;
        let (blamed, committed) = std::thread::scope(|threads| {
            let blamed = threads.spawn(|| repository.blame(commit, &full_path, &ignored, cancel));
            let committed = self.committed_text(commit, path);
            (blamed.join().expect("blaming does not panic"), committed)
        });
        let Some(committed) = committed? else { return uncommitted() };
        if committed.starts_with(LFS_POINTER) && !text.starts_with(LFS_POINTER) {
            return Err(Error::Invalid("this file is in Git LFS, so git does not have its lines".to_owned()));
        }
        // git-crypt stores a file encrypted, after a header with NULs.
        if committed.contains('\0') && !text.contains('\0') {
            return Err(committed_as_binary());
        }
        let (mut blamed, shallow) = (blamed?, repository.shallow_commits()?);
        if let Some(file) = is_notebook(path).then(|| self.version(commit, path)).transpose()?.flatten() {
            let bytes = self.bytes(&file)?;
            let json = as_str(&bytes);
            if let Some(cells) = Cells::of(&json).filter(|cells| cells.text == committed) {
                let lines = (1..).zip(cells.lines_in(&json));
                blamed = lines
                    .filter_map(|(number, line)| Some(BlamedLine { number, ..blamed.get(line)?.clone() }))
                    .collect();
            }
        }
        if blamed.len() < committed.lines().count() {
            return Err(Error::Invalid("its repository does not see this file's line ends".to_owned()));
        }
        let lines: Vec<Option<&BlamedLine>> =
            line_map(&committed, text).into_iter().map(|index| blamed.get(index?)).collect();
        let runs = lines.chunk_by(|line, next| match (line, next) {
            (Some(line), Some(next)) => Arc::ptr_eq(&line.origin, &next.origin),
            _ => line.is_none() && next.is_none(),
        });
        Ok(runs
            .map(|run| BlameRun { lines: run.len(), source: run[0].map(|line| self.source(line, &shallow)) })
            .collect())
    }

    fn committed_text(&self, commit: &ObjectId, path: &[u8]) -> Result<Option<String>> {
        let file = self.version(commit, path)?.filter(|version| !version.is_folder());
        file.map(|file| self.text(&file)?.ok_or_else(committed_as_binary)).transpose()
    }

    fn source(&self, BlamedLine { origin, number }: &BlamedLine, shallow: &[ObjectId]) -> LineSource {
        let path = self.scope.to_project(&origin.path, false);
        let is_inside = path.is_some();
        let previous = origin.previous.as_ref().filter(|_| is_inside);
        LineSource {
            commit: commit_id(&origin.commit),
            author: origin.author.clone(),
            author_email: origin.author_email.clone(),
            gap: shallow.contains(&origin.commit).then_some(HistoryGap::ShallowClone),
            time: origin.time,
            summary: is_inside.then(|| origin.summary.clone()),
            line: *number,
            path,
            previous: previous
                .and_then(|(commit, path)| Some((commit_id(commit), self.scope.to_project(path, false)?))),
        }
    }
}

fn committed_as_binary() -> Error {
    Error::Invalid("this file was committed as binary data, so its repository does not have its lines".to_owned())
}
