//! Files and folders as they were.

use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_diff::line_map;
use symtrail_protocol::{FolderEntry, FolderEntryKind, PastPath, PathContent};
use symtrail_vcs::{FileState, NodeKind, ObjectId, TreeEntry};

use super::scope::joined;
use super::{History, commit_id};
use crate::browse::{Opened, sorted_folder};
use crate::error::{Error, Result};
use crate::paths::split_path;
use crate::source::{LoadedText, decode_blob};

/// A file or folder at one commit, with the repository's entry for it.
#[derive(Clone, Debug)]
pub struct PastNode {
    pub commit: ObjectId,
    /// Its path in the project at that time.
    pub path: Vec<u8>,
    node: TreeEntry,
    /// Known for a side of a change.
    pub(super) mode: Option<u32>,
}

impl PastNode {
    pub(super) fn of_file(commit: &ObjectId, path: Vec<u8>, state: FileState) -> PastNode {
        let kind = if state.is_submodule { NodeKind::Submodule } else { NodeKind::File };
        let node = TreeEntry { name: split_path(&path).1.to_vec(), kind, id: state.id, size: 0 };
        PastNode { commit: commit.clone(), path, node, mode: Some(state.mode) }
    }

    pub fn is_folder(&self) -> bool {
        is_folder(&self.node)
    }

    /// Whether both are files, and their bytes differ.
    pub fn is_edited_in(&self, other: &PastNode) -> bool {
        self.node.id != other.node.id && !self.is_folder() && !other.is_folder()
    }

    pub fn past_path(&self) -> PastPath {
        PastPath { commit: commit_id(&self.commit), path: self.path.clone(), is_folder: self.is_folder() }
    }
}

impl History<'_> {
    /// The file or folder at a revision, under this name or one that it had before.
    pub fn at(&self, revision: &str) -> Result<PastNode> {
        self.under_any_name(&self.resolve(revision)?)?.ok_or_else(|| self.missing_at(revision))
    }

    fn under_any_name(&self, commit: &ObjectId) -> Result<Option<PastNode>> {
        if let Some(version) = self.version(commit, &self.location.path)? {
            return Ok(Some(version));
        }
        self.former_names(commit)?.iter().find_map(|name| self.version(commit, name).transpose()).transpose()
    }

    /// Looks up what a caller says was at a commit. The commit must be public, and the path one that is shown.
    pub fn find(&self, PastPath { commit, path, .. }: &PastPath) -> Result<PastNode> {
        self.version(&self.resolve(commit.as_str())?, path)?.ok_or_else(|| self.missing_at(commit.as_str()))
    }

    pub fn open(&self, version: &PastNode) -> Result<Opened> {
        let PastNode { path, node, .. } = version;
        match node.kind {
            NodeKind::Folder => {
                let children =
                    self.repository.children(node, &self.scope.to_repository(path), &self.view.cancel)?.into_iter();
                let shown = children.filter(|child| self.scope.shows(&joined(path, &child.name), is_folder(child)));
                Ok(sorted_folder(shown.map(|child| entry(&child)).collect()))
            }
            NodeKind::Submodule => {
                Err(Error::NotFound(format!("{} is a submodule that is not checked out", path.as_bstr())))
            }
            NodeKind::Link => {
                let target = self.bytes(version)?.to_vec();
                Ok(PathContent::Other(FolderEntry { kind: FolderEntryKind::Link { target }, ..entry(node) }).into())
            }
            NodeKind::File => {
                let bytes = self.bytes(version)?;
                // A partial clone may have fetched the blob since its size was asked for.
                let entry = FolderEntry { size: bytes.len() as u64, ..entry(node) };
                Ok(match LoadedText::of_blob(&bytes, path, self.scope.rules(), self.scope.root()) {
                    Some(loaded) => Opened::loaded(entry, loaded),
                    None => PathContent::Other(FolderEntry { kind: FolderEntryKind::Binary, ..entry }).into(),
                })
            }
        }
    }

    pub fn bytes(&self, version: &PastNode) -> Result<Arc<[u8]>> {
        if version.is_folder() {
            return Err(Error::NotFound(format!("{} is a folder, and not a file", version.path.as_bstr())));
        }
        Ok(self.repository.blob(&version.node.id, &self.scope.to_repository(&version.path), &self.view.cancel)?)
    }

    /// `None` for a binary file.
    pub fn text(&self, version: &PastNode) -> Result<Option<String>> {
        Ok(decode_blob(&self.bytes(version)?, &version.path, self.scope.rules(), self.scope.root()))
    }

    /// For each line of the file as it is now, its number at a revision, unless it has changed since.
    pub fn line_numbers_at(&self, revision: &str) -> Result<Vec<Option<usize>>> {
        let old = self.under_any_name(&self.resolve(revision)?)?;
        let old = old.map(|version| self.text(&version)).transpose()?.flatten();
        let (Some(old), PathContent::Text(new)) =
            (old, self.view.open(&self.location.project, &self.location.path)?.content)
        else {
            return Ok(Vec::new());
        };
        Ok(line_map(&old, &new.text).into_iter().map(|index| Some(index? + 1)).collect())
    }

    pub(super) fn version(&self, commit: &ObjectId, path: &[u8]) -> Result<Option<PastNode>> {
        Ok(self.node(commit, path)?.map(|node| PastNode {
            commit: commit.clone(),
            path: path.to_vec(),
            node,
            mode: None,
        }))
    }

    pub(super) fn node(&self, commit: &ObjectId, path: &[u8]) -> Result<Option<TreeEntry>> {
        let node = self.repository.node(commit, &self.scope.to_repository(path), &self.view.cancel)?;
        Ok(node.filter(|node| self.scope.shows(path, is_folder(node))))
    }

    /// Oldest first. Only files can be followed, so a folder goes where its first file went.
    fn former_names(&self, earlier: &ObjectId) -> Result<Vec<Vec<u8>>> {
        let Some(start) = self.start()? else { return Ok(Vec::new()) };
        let Some(mut node) = self.node(&start, &self.location.path)? else { return Ok(Vec::new()) };
        let (top, mut inside) = (self.scope.to_repository(&self.location.path), Vec::new());
        while node.kind == NodeKind::Folder {
            let Some(first) = self
                .repository
                .children(&node, [&top[..], &inside].concat().trim_start_with(|c| c == '/'), &self.view.cancel)?
                .into_iter()
                .next()
            else {
                break;
            };
            inside = [&inside[..], b"/", &first.name].concat();
            node = first;
        }
        let file = [top, inside.clone()].concat();
        let names = self.repository.former_names(&start, &file, earlier, &self.view.cancel)?;
        let in_project = |name: &Vec<u8>| self.scope.to_project(name.strip_suffix(&inside[..])?, !inside.is_empty());
        Ok(names.iter().filter_map(in_project).collect())
    }
}

fn is_folder(node: &TreeEntry) -> bool {
    matches!(node.kind, NodeKind::Folder | NodeKind::Submodule)
}

/// A commit keeps no times. Every file counts as text here, since none is read.
fn entry(node: &TreeEntry) -> FolderEntry {
    let kind = if is_folder(node) { FolderEntryKind::Folder } else { FolderEntryKind::Text };
    FolderEntry { name: node.name.clone(), kind, size: node.size, modified: 0, lines: None }
}
