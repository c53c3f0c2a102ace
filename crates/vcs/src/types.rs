//! What a repository answers with.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::ObjectId;

/// What each of some commits changed.
pub type ChangesByCommit = HashMap<ObjectId, Vec<FileChange>>;

/// A commit's metadata.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Changeset {
    /// The commit's id.
    pub id: ObjectId,
    /// Its parents, in order. A merge has more than one.
    pub parents: Vec<ObjectId>,
    /// The author's name.
    pub author: String,
    /// The author's address, without angle brackets.
    pub author_email: String,
    /// The author date, in seconds since 1970.
    pub time: i64,
    /// The committer date, by which a log is ordered.
    pub committed: i64,
    /// The whole message, trimmed.
    pub message: String,
}

/// What one commit did to one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileChange {
    /// `None` if the commit added the file.
    pub before: Option<FileState>,
    /// `None` if the commit deleted the file.
    pub after: Option<FileState>,
}

/// A file on one side of a [`FileChange`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileState {
    /// Its path from the repository's top.
    pub path: Vec<u8>,
    /// The id by which it is read, or a submodule's commit.
    pub id: ObjectId,
    /// Whether `id` is a commit of a submodule.
    pub is_submodule: bool,
    /// Its type and permissions, such as `0o100755`.
    pub mode: u32,
}

/// The commits that changed one file.
pub struct FileLog {
    /// The commits, newest first, each with its change to the file.
    pub rows: Vec<(Changeset, FileChange)>,
    /// The oldest commit adds this file and deletes another, and the partial clone lacks the blobs that would tell
    /// whether that is a rename.
    pub may_end_at_rename: bool,
}

impl FileChange {
    /// The file's path afterwards, or else the one that was deleted.
    pub fn path(&self) -> Option<&Vec<u8>> {
        self.after.as_ref().or(self.before.as_ref()).map(|state| &state.path)
    }
}

/// What one commit did to some lines that are followed through history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineChange {
    /// The commit.
    pub commit: Changeset,
    /// The file's path before, unless the commit added it.
    pub old_path: Option<Vec<u8>>,
    /// Its path after.
    pub path: Vec<u8>,
    /// Where the lines are after the commit.
    pub lines: RangeInclusive<u32>,
}

/// An entry of a folder in a commit.
#[derive(Clone, Debug)]
pub struct TreeEntry {
    /// The last component of its path.
    pub name: Vec<u8>,
    /// What the entry is.
    pub kind: NodeKind,
    /// The id by which it is read, or that of a submodule's commit.
    pub id: ObjectId,
    /// A blob's size in bytes. It is 0 for anything else, and for a blob that a partial clone lacks.
    pub size: u64,
}

/// The type of a [`TreeEntry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A regular or executable file.
    File,
    /// A tree.
    Folder,
    /// A symbolic link, whose blob holds its target.
    Link,
    /// A gitlink, which records another repository's commit.
    Submodule,
}

/// The commit that last changed some lines, and the path that the file had in it.
#[derive(Clone, Debug)]
pub struct LineOrigin {
    /// The commit's id.
    pub commit: ObjectId,
    /// The author's name.
    pub author: String,
    /// The author's address, without angle brackets.
    pub author_email: String,
    /// The author date, in seconds since 1970.
    pub time: i64,
    /// The first line of the commit message.
    pub summary: String,
    /// The file's path in this commit, from the repository's top.
    pub path: Vec<u8>,
    /// The parent commit and the file's path there. `None` if this commit added the file.
    pub previous: Option<(ObjectId, Vec<u8>)>,
}

/// The blame of one line.
#[derive(Clone, Debug)]
pub struct BlamedLine {
    /// The commit that last changed the line.
    pub origin: Arc<LineOrigin>,
    /// The line's number in that commit, from 1.
    pub number: u32,
}

/// Every tag of a repository, as lines of `ID PEELED_ID NAME`.
pub struct Tags(pub Arc<[u8]>);

impl Tags {
    /// Returns the names of the tags that point to `commit`.
    pub fn of(&self, commit: &ObjectId) -> Vec<String> {
        let lines = self.0.find_iter(commit.as_str()).filter_map(|at| {
            let start = self.0[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
            let line = self.0[start..].lines().next()?;
            let name = line.splitn_str(3, " ").nth(2)?;
            (at - start < line.len() - name.len()).then(|| name.to_str_lossy().into_owned())
        });
        lines.collect()
    }
}

/// Whether a line that a commit adds or removes is one that is sought.
pub type LineTest<'a> = &'a (dyn Fn(&[u8]) -> bool + Sync);

/// The changes that a scan looks for.
#[derive(Clone, Copy)]
pub struct ChangeFilter<'a> {
    /// Files or folders from the repository's top. An empty one means everything.
    pub paths: &'a [Vec<u8>],
    /// Only the files in which the number of times that this occurs has changed. It has no NUL.
    pub text: Option<&'a str>,
    /// Only the files with such a changed line.
    pub line: Option<LineTest<'a>>,
}
