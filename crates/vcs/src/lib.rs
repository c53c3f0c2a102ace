//! History, whatever system keeps it. This crate knows nothing of indexes or projects.
//!
//! [`Vcs`] is all that the engine asks of a repository. `symtrail-git` implements it for git. [`Mercurial`] and
//! [`Subversion`] answer a few plainer questions by running `hg` and `svn`, and `adapter` works the rest out from those.
//!
//! Every program runs as a [`Process`], which has limits on its time and output, and is killed when it is cancelled or
//! dropped. Only [`Vcs::resolve`] sees a user's text. All else takes ids, so its answers can be [`cached`].

#![warn(missing_docs)]

mod adapter;
mod bulk;
mod cache;
mod error;
mod mercurial;
mod process;
mod revision;
mod slots;
mod subversion;
mod types;

use std::io::BufRead;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

pub use adapter::Adapter;
pub use bulk::{Renames, Touch, parse_messages, parse_touches};
pub use cache::cached;
pub use error::{Error, Result};
pub use mercurial::Mercurial;
pub use process::{BULK_LIMITS, Process, RunLimits, WATCH_INTERVAL};
pub use revision::{ObjectId, PublicHistory, is_plain_revision, split_steps};
pub use slots::{PROCESSES, SEARCHES, Slot};
pub use subversion::Subversion;
use symtrail_cancel::Cancel;
pub use types::*;

/// A repository. Paths are from its top, with no `/` at either end, and an empty one means everything.
pub trait Vcs: Send + Sync {
    /// The system's name, as OpenGrok writes it.
    fn name(&self) -> &'static str;

    /// The top of the work tree, or `None` if there is none.
    fn work_tree(&self) -> Option<&Path>;

    /// The commit that the work tree stands on, or `None` if there are no commits yet.
    fn current_commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>>;

    /// The commit that a user's text names. It is [`Error::UnknownRevision`] unless that commit is `public`.
    fn resolve(&self, revision: &str, public: &PublicHistory, cancel: &Cancel) -> Result<ObjectId>;

    /// Every tag.
    fn tags(&self, cancel: &Cancel) -> Result<Tags>;

    /// The oldest commits of a shallow clone. Their parents are missing, so each seems to add every file.
    fn shallow_commits(&self) -> Result<Vec<ObjectId>> {
        Ok(Vec::new())
    }

    /// One commit's metadata.
    fn commit(&self, id: &ObjectId, cancel: &Cancel) -> Result<Changeset>;

    /// The same for each of `ids`, which has one id per line.
    fn commits(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<Changeset>>;

    /// The range `rows` of the commits that changed anything in a folder, newest first.
    fn folder_log(&self, start: &ObjectId, path: &[u8], rows: Range<usize>, cancel: &Cancel) -> Result<Vec<Changeset>>;

    /// How many rows that log has in all.
    fn folder_log_length(&self, start: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<usize>;

    /// The newest `count` commits that changed a file, following renames.
    fn file_log(&self, start: &ObjectId, path: &[u8], count: usize, cancel: &Cancel) -> Result<FileLog>;

    /// The names that the file at `path` in `start` has had since `earlier`, oldest first.
    fn former_names(&self, start: &ObjectId, path: &[u8], earlier: &ObjectId, cancel: &Cancel) -> Result<Vec<Vec<u8>>>;

    /// The newest `count` commits that changed some lines of a file.
    fn line_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        lines: &RangeInclusive<u32>,
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<LineChange>>;

    /// What a commit changed below `path`, compared with its first parent.
    fn changes(&self, commit: &Changeset, path: &[u8], cancel: &Cancel) -> Result<Vec<FileChange>>;

    /// The same for many commits. Those that changed nothing there are left out, and a rename may be two changes.
    fn changes_of_all(&self, commits: &[Changeset], path: &[u8], cancel: &Cancel) -> Result<ChangesByCommit>;

    /// The entry at `path` in `commit`, if there is one.
    fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<TreeEntry>>;

    /// The entries of `folder`, which is at `path`.
    fn children(&self, folder: &TreeEntry, path: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>>;

    /// The stored bytes of the file with this id, which is at `path`. No filter is applied.
    fn blob(&self, id: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>>;

    /// The commits that blame is to look through, as listed in the work tree or else in `commit`.
    fn ignored_in_blame(&self, _commit: &ObjectId, _in_work_tree: bool, _cancel: &Cancel) -> Result<Vec<ObjectId>> {
        Ok(Vec::new())
    }

    /// One entry for each line of a committed file. Changes by the `ignored` commits are attributed to earlier ones.
    fn blame(&self, commit: &ObjectId, path: &[u8], ignored: &[ObjectId], cancel: &Cancel) -> Result<Vec<BlamedLine>>;

    /// The ids of `tip` and its ancestors, one per line and newest first. Merges are left out.
    fn ancestry(&self, tip: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>>;

    /// The messages of `ids`, in the form that [`parse_messages`] reads.
    fn messages(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<u8>>;

    /// The files that each of `ids` changed, in the form that [`parse_touches`] reads.
    fn touches(&self, ids: &[u8], renames: Renames, cancel: &Cancel) -> Result<Vec<u8>>;

    /// Begins a search of changes, once few enough others are running.
    fn scan<'a>(
        &'a self,
        filter: ChangeFilter<'a>,
        cores: usize,
        cancel: &'a Cancel,
    ) -> Result<Box<dyn ChangeScan + 'a>>;
}

/// One search of changes, which several threads may ask.
pub trait ChangeScan: Sync {
    /// Starts to list the ids of `tip` and its ancestors, one per line and newest first, with the merges.
    fn ancestry(&self, tip: &ObjectId) -> Result<Box<dyn BufRead>>;

    /// Those of `ids` that have changes which pass the filter, each with just those. Merges have none.
    fn matches(&self, ids: &[u8]) -> Result<Vec<(Changeset, Vec<FileChange>)>>;
}

/// Input for a program that reads ids.
pub fn one_per_line<'a>(ids: impl Iterator<Item = &'a ObjectId>) -> Vec<u8> {
    ids.flat_map(|id| [id.as_str(), "\n"]).collect::<String>().into_bytes()
}
