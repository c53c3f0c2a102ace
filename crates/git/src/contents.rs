//! Reads single files and folders of a commit.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::{Cancel, NodeKind, ObjectId, Repository, Result, RunLimits, Subcommand, TreeEntry};

impl Repository {
    /// Returns the entry at `path` in `commit`, if there is one. An empty path means the top folder.
    pub fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<TreeEntry>> {
        if path.is_empty() {
            // git accepts a commit's id wherever it expects the id of that commit's top tree.
            return Ok(Some(TreeEntry { name: Vec::new(), kind: NodeKind::Folder, id: commit.clone(), size: 0 }));
        }
        Ok(self.list_tree(commit, path, cancel)?.pop())
    }

    /// Lists the entries of a folder.
    pub fn children(&self, folder: &TreeEntry, cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        self.list_tree(&folder.id, b"", cancel)
    }

    /// Returns a blob's bytes as git stores them, with no filter applied.
    pub fn blob(&self, id: &ObjectId, cancel: &Cancel) -> Result<Arc<[u8]>> {
        let run = || self.git(Subcommand::CatFile, cancel).args(["blob", id.as_str()]).limits(RunLimits::BLOB).output();
        self.cached(("blob", id), &[], run)
    }

    fn list_tree(&self, tree: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        let run = || self.git(Subcommand::LsTree, cancel).args(["-z", "--long", tree.as_str()]).path(path).output();
        Ok(self.cached(("nodes", tree, path), &[], run)?.split_str("\0").filter_map(parse_node).collect())
    }
}

/// Parses one record of `git ls-tree --long`: `MODE TYPE ID SIZE`, a tab, and the path.
pub fn parse_node(line: &[u8]) -> Option<TreeEntry> {
    let (facts, path) = line.split_once_str("\t")?;
    let [mode, _, id, size] = facts.to_str().ok()?.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let kind = match mode {
        "040000" => NodeKind::Folder,
        "120000" => NodeKind::Link,
        "160000" => NodeKind::Submodule,
        _ => NodeKind::File,
    };
    let name = path.rsplit_str("/").next()?.to_vec();
    Some(TreeEntry { name, kind, id: ObjectId::parse(id.as_bytes())?, size: size.parse().unwrap_or(0) })
}
