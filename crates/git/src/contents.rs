//! Reads single files and folders of a commit.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::{Cancel, ObjectId, Repository, Result, RunLimits, Subcommand};

const MAX_BLOB_BYTES: u64 = 64 << 20;

/// An entry of a git tree.
#[derive(Clone, Debug)]
pub struct GitEntry {
    /// The last component of its path.
    pub name: Vec<u8>,
    /// What the entry is.
    pub kind: NodeKind,
    /// The id of its blob or tree, or of a submodule's commit.
    pub id: ObjectId,
    /// A blob's size in bytes. It is 0 for anything else, and for a blob that a partial clone lacks.
    pub size: u64,
}

/// The type of a [`GitEntry`].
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

impl Repository {
    /// Returns the entry at `path` in `commit`, if there is one. An empty path means the top folder.
    pub fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<GitEntry>> {
        if path.is_empty() {
            // git accepts a commit's id wherever it expects the id of that commit's top tree.
            return Ok(Some(GitEntry { name: Vec::new(), kind: NodeKind::Folder, id: commit.clone(), size: 0 }));
        }
        Ok(self.list_tree(commit, path, cancel)?.pop())
    }

    /// Lists the entries of a folder.
    pub fn children(&self, folder: &GitEntry, cancel: &Cancel) -> Result<Vec<GitEntry>> {
        self.list_tree(&folder.id, b"", cancel)
    }

    /// Returns a blob's bytes as git stores them, with no filter applied.
    pub fn blob(&self, id: &ObjectId, cancel: &Cancel) -> Result<Arc<[u8]>> {
        let limits = RunLimits { output_bytes: MAX_BLOB_BYTES, ..RunLimits::default() };
        let run = || self.git(Subcommand::CatFile, cancel).args(["blob", id.as_str()]).limits(limits).output();
        self.cached(("blob", id), &[], run)
    }

    fn list_tree(&self, tree: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<GitEntry>> {
        let run = || self.git(Subcommand::LsTree, cancel).args(["-z", "--long", tree.as_str()]).path(path).output();
        Ok(self.cached(("nodes", tree, path), &[], run)?.split_str("\0").filter_map(parse_node).collect())
    }
}

/// Parses one record of `git ls-tree --long`: `MODE TYPE ID SIZE`, a tab, and the path.
pub fn parse_node(line: &[u8]) -> Option<GitEntry> {
    let (facts, path) = line.split_once_str("\t")?;
    let [mode, _, id, size] = facts.to_str().ok()?.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let kind = match mode {
        "040000" => NodeKind::Folder,
        "120000" => NodeKind::Link,
        "160000" => NodeKind::Submodule,
        _ => NodeKind::File,
    };
    let name = path.rsplit_str("/").next()?.to_vec();
    Some(GitEntry { name, kind, id: ObjectId::parse(id.as_bytes())?, size: size.parse().unwrap_or(0) })
}
