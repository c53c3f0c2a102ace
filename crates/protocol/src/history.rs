//! Commits, logs and blame.

use std::fmt;

use bstr::ByteSlice;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The full id of a commit, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CommitId(pub String);

impl CommitId {
    /// All the digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The first eight digits.
    pub fn short(&self) -> &str {
        self.0.get(..8).unwrap_or(&self.0)
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A time in seconds since 1970, as in `2024-05-01T12:00:00Z`.
pub fn timestamp(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().to_string()
}

/// Its day in UTC, as in `2024-05-01`.
pub fn day(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}

/// One commit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Commit {
    /// Its id.
    pub id: CommitId,
    /// Its parents, in order. A merge has more than one.
    pub parents: Vec<CommitId>,
    /// The author's name.
    pub author: String,
    /// The author's address, without angle brackets.
    pub author_email: String,
    /// The author date, in seconds since 1970.
    pub time: i64,
    /// The whole message, trimmed.
    pub message: String,
}

impl Commit {
    /// The first line of the message, and the rest.
    pub fn summary_and_body(&self) -> (&str, &str) {
        let (summary, body) = self.message.split_once('\n').unwrap_or((&self.message, ""));
        (summary.trim(), body.trim_start_matches(['\r', '\n']))
    }
}

/// In one line, as in `1a2b3c4d 2024-05-01 Name: Subject`.
impl fmt::Display for Commit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {} {}: {}", self.id.short(), day(self.time), self.author, self.summary_and_body().0)
    }
}

/// A file or folder at one commit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PastPath {
    /// The commit.
    pub commit: CommitId,
    /// Its path in the project at that time.
    pub path: Vec<u8>,
    /// Whether it was a folder, or a submodule.
    pub is_folder: bool,
}

/// Why an answer lacks some history. It displays as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HistoryGap {
    /// The commits before some point were not cloned.
    ShallowClone,
    /// A file may have been renamed, and a partial clone lacks the contents that would tell.
    UnfollowedRename,
}

impl fmt::Display for HistoryGap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            HistoryGap::ShallowClone => {
                "this is a shallow clone, so older history is missing, and its oldest commit seems to add every file"
            }
            HistoryGap::UnfollowedRename => {
                "the file may have had another name before; this partial clone lacks the old contents that would tell"
            }
        })
    }
}

/// Some rows of a file's or a folder's log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    /// Whether it is a folder's.
    pub is_folder: bool,
    /// Newest first.
    pub entries: Vec<LogEntry>,
    /// Whether older rows follow.
    pub has_more: bool,
    /// Why the whole log may lack older commits.
    pub gap: Option<HistoryGap>,
}

/// One row of a [`Log`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogEntry {
    /// The commit.
    pub commit: Commit,
    /// The tags that point at it.
    pub tags: Vec<String>,
    /// The file's path after this commit. `None` if the commit deleted it.
    pub path: Option<Vec<u8>>,
    /// The paths in the whole project that the commit changed, if they were asked for.
    pub files: Vec<Vec<u8>>,
}

/// One commit, with what it changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CommitDetails {
    /// The commit.
    pub commit: Commit,
    /// The tags that point at it.
    pub tags: Vec<String>,
    /// The project's files that differ from the first parent.
    pub files: Vec<ChangedFile>,
    /// Why `files` may not be what the commit changed.
    pub gap: Option<HistoryGap>,
}

/// A side is `None` where the project has no such file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedFile {
    /// The file in the first parent.
    pub before: Option<PastPath>,
    /// The file in the commit.
    pub after: Option<PastPath>,
    /// Whether both sides are files, and their bytes differ.
    pub is_edited: bool,
    /// git's modes of the two sides, if they differ.
    pub modes: Option<(u32, u32)>,
}

impl ChangedFile {
    /// In a few words, if the file was added, deleted or renamed.
    pub fn fate(&self) -> Option<String> {
        match (&self.before, &self.after) {
            (None, _) => Some("added".to_owned()),
            (_, None) => Some("deleted".to_owned()),
            (Some(old), Some(new)) => (old.path != new.path).then(|| format!("renamed from {}", old.path.as_bstr())),
        }
    }

    /// The file after the change, or before it if it was deleted.
    pub fn latest(&self) -> &PastPath {
        self.after.as_ref().or(self.before.as_ref()).expect("a change has a side")
    }
}

/// Lines that follow each other and were changed together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlameRun {
    /// How many lines there are.
    pub lines: usize,
    /// `None` if they are not committed.
    pub source: Option<LineSource>,
}

/// The commit that last changed some lines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineSource {
    /// Its id.
    pub commit: CommitId,
    /// The author's name.
    pub author: String,
    /// The author's address.
    pub author_email: String,
    /// In seconds since 1970.
    pub time: i64,
    /// `None` if the file was not in the project then.
    pub summary: Option<String>,
    /// The number of the first line in that commit.
    pub line: u32,
    /// The file's path in that commit. `None` if it was not in the project then.
    pub path: Option<Vec<u8>>,
    /// The commit and the path of the file just before the change.
    pub previous: Option<(CommitId, Vec<u8>)>,
    /// Why the lines may be older than this commit.
    pub gap: Option<HistoryGap>,
}

impl BlameRun {
    /// Why some of `runs` may be older than their commits.
    pub fn gap_in(runs: &[BlameRun]) -> Option<HistoryGap> {
        runs.iter().find_map(|run| run.source.as_ref()?.gap)
    }
}
