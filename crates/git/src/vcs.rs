//! A git repository as the engine asks it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use symtrail_vcs::*;

use crate::{Cancel, Repository};

impl Vcs for Repository {
    fn name(&self) -> &'static str {
        "git"
    }

    fn work_tree(&self) -> Option<&Path> {
        self.work_tree()
    }

    fn current_commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        self.current_commit(cancel)
    }

    fn resolve(&self, revision: &str, public: &PublicHistory, cancel: &Cancel) -> Result<ObjectId> {
        self.resolve(revision, public, cancel)
    }

    fn tags(&self, cancel: &Cancel) -> Result<Tags> {
        self.tags(cancel)
    }

    fn shallow_commits(&self) -> Result<Vec<ObjectId>> {
        self.shallow_commits()
    }

    fn commit(&self, id: &ObjectId, cancel: &Cancel) -> Result<Changeset> {
        self.commit(id, cancel)
    }

    fn commits(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<Changeset>> {
        self.commits(ids, cancel)
    }

    fn folder_log(&self, start: &ObjectId, path: &[u8], rows: Range<usize>, cancel: &Cancel) -> Result<Vec<Changeset>> {
        self.folder_log(start, path, rows, cancel)
    }

    fn folder_log_length(&self, start: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<usize> {
        self.folder_log_length(start, path, cancel)
    }

    fn file_log(&self, start: &ObjectId, path: &[u8], count: usize, cancel: &Cancel) -> Result<FileLog> {
        self.file_log(start, path, count, cancel)
    }

    fn former_names(&self, start: &ObjectId, path: &[u8], earlier: &ObjectId, cancel: &Cancel) -> Result<Vec<Vec<u8>>> {
        self.former_names(start, path, earlier, cancel)
    }

    fn line_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        lines: &RangeInclusive<u32>,
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<LineChange>> {
        self.line_log(start, path, lines, count, cancel)
    }

    fn changes(&self, commit: &Changeset, path: &[u8], cancel: &Cancel) -> Result<Vec<FileChange>> {
        self.changes(commit, path, cancel)
    }

    fn changes_of_all(&self, commits: &[Changeset], path: &[u8], cancel: &Cancel) -> Result<ChangesByCommit> {
        self.changes_of_all(commits, path, cancel)
    }

    fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<TreeEntry>> {
        self.node(commit, path, cancel)
    }

    fn children(&self, folder: &TreeEntry, _path: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        self.children(folder, cancel)
    }

    fn blob(&self, id: &ObjectId, _path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>> {
        self.blob(id, cancel)
    }

    fn ignored_in_blame(&self, commit: &ObjectId, in_work_tree: bool, cancel: &Cancel) -> Result<Vec<ObjectId>> {
        self.ignored_in_blame(commit, in_work_tree, cancel)
    }

    fn blame(&self, commit: &ObjectId, path: &[u8], ignored: &[ObjectId], cancel: &Cancel) -> Result<Vec<BlamedLine>> {
        self.blame(commit, path, ignored, cancel)
    }

    fn ancestry(&self, tip: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>> {
        self.ancestry(tip, cancel)
    }

    fn messages(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<u8>> {
        self.messages(ids, cancel)
    }

    fn touches(&self, ids: &[u8], renames: Renames, cancel: &Cancel) -> Result<Vec<u8>> {
        self.touches(ids, renames, cancel)
    }

    fn scan<'a>(
        &'a self,
        filter: ChangeFilter<'a>,
        cores: usize,
        cancel: &'a Cancel,
    ) -> Result<Box<dyn ChangeScan + 'a>> {
        Ok(Box::new(self.scan(filter, cores, cancel)?))
    }
}
