//! The files that git tracks, from its index.
//!
//! A sparse index has one entry for a whole folder that is not checked out. Only the repository knows what is in it, so
//! git is run, and only when something is asked about a path in such a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_index::Entry;
use gix_index::entry::Flags;
use parking_lot::Mutex;
use symtrail_cancel::Cancel;
use symtrail_git::Repository;
use symtrail_vcs::ObjectId;

use super::rule_file::{RuleError, unreadable};
use crate::error::Result;

/// Every file and folder below a folder, by its path from there.
type Members = HashMap<Vec<u8>, ObjectId>;

pub struct TrackedFiles {
    work_tree: PathBuf,
    index: gix_index::File,
    /// By the path of each sparse folder that has been listed.
    sparse_folders: Mutex<HashMap<Vec<u8>, Result<Members, RuleError>>>,
}

impl TrackedFiles {
    /// A repository with no index file tracks nothing.
    pub fn read(work_tree: &Path, file: &Path, hash: gix_hash::Kind) -> Result<TrackedFiles, RuleError> {
        let index = gix_index::File::at_or_default(file, hash, true, Default::default()).map_err(|error| {
            let cause = std::fs::File::open(file).map_or_else(|cause| cause.to_string(), |_| error.to_string());
            unreadable(file, cause)
        })?;
        Ok(TrackedFiles { work_tree: work_tree.to_owned(), index, sparse_folders: Mutex::default() })
    }

    /// Whether git tracks this path, or anything below it.
    pub fn contains(&self, path: &[u8]) -> Result<bool, RuleError> {
        let first_from = |path: &[u8]| self.split_at(path).1.first().map_or(&[][..], |entry| self.path_of(entry));
        let below = [path, b"/"].concat();
        Ok(first_from(path) == path || first_from(&below).starts_with(&below) || self.in_sparse_folder(path)?.is_some())
    }

    /// The content of a tracked file that a sparse checkout leaves off the disk.
    pub fn skipped_file(&self, path: &[u8]) -> Result<Option<Vec<u8>>, RuleError> {
        let is_skipped = |entry: &&Entry| self.path_of(entry) == path && entry.flags.contains(Flags::SKIP_WORKTREE);
        let id = match self.split_at(path).1.first().filter(is_skipped) {
            Some(entry) => id_of(entry),
            None => self.in_sparse_folder(path)?,
        };
        id.map(|id| self.ask_git(path, |git| git.blob(&id, &Cancel::NEVER).map(|blob| blob.to_vec()))).transpose()
    }

    fn in_sparse_folder(&self, path: &[u8]) -> Result<Option<ObjectId>, RuleError> {
        // Such a folder has no entries below it, so it comes just before anything that it holds.
        let Some(entry) = self.split_at(path).0.last().filter(|entry| entry.mode.is_sparse()) else { return Ok(None) };
        let folder = self.path_of(entry);
        let Some((inside, tree)) = path.strip_prefix(folder).zip(id_of(entry)) else { return Ok(None) };
        let mut listed = self.sparse_folders.lock();
        let members = listed.entry(folder.to_vec()).or_insert_with(|| {
            let members = self.ask_git(folder, |git| git.members(&tree, b"", &Cancel::NEVER))?;
            Ok(members.into_iter().map(|member| (member.path, member.id)).collect())
        });
        Ok(members.as_ref().map_err(Clone::clone)?.get(inside).cloned())
    }

    fn ask_git<T>(&self, path: &[u8], ask: impl Fn(&Repository) -> symtrail_vcs::Result<T>) -> Result<T, RuleError> {
        let failed =
            |cause: &str| format!("cannot read {} from the sparse checkout's repository: {cause}", path.as_bstr());
        let own = Repository::holding(&self.work_tree, b"").filter(|(_, from_top)| from_top.is_empty());
        let (repository, _) = own.ok_or_else(|| failed("it is not the work tree's own"))?;
        ask(&repository).map_err(|error| failed(&error.to_string()))
    }

    /// The entries before `path`, and those from it on.
    fn split_at(&self, path: &[u8]) -> (&[Entry], &[Entry]) {
        let entries = self.index.entries();
        entries.split_at(entries.partition_point(|entry| self.path_of(entry) < path))
    }

    fn path_of(&self, entry: &Entry) -> &[u8] {
        entry.path(&self.index).as_bytes()
    }
}

fn id_of(entry: &Entry) -> Option<ObjectId> {
    ObjectId::parse(entry.id.to_string().as_bytes())
}
