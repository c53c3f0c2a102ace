//! One file or folder as a commit has it.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::{Cancel, Limits, ObjectId, Repository, Result, Subcommand};

const MAX_BLOB_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Node {
    pub name: Vec<u8>,
    pub kind: NodeKind,
    pub id: ObjectId,
    pub size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    File,
    Folder,
    Link,
    Submodule,
}

impl Repository {
    pub fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<Node>> {
        if path.is_empty() {
            // git takes a commit wherever it wants that commit's top folder.
            return Ok(Some(Node { name: Vec::new(), kind: NodeKind::Folder, id: commit.clone(), size: 0 }));
        }
        Ok(self.nodes(commit, path, cancel)?.pop())
    }

    pub fn children(&self, folder: &Node, cancel: &Cancel) -> Result<Vec<Node>> {
        self.nodes(&folder.id, b"", cancel)
    }

    /// The stored bytes, which no filter has touched.
    pub fn blob(&self, id: &ObjectId, cancel: &Cancel) -> Result<Arc<[u8]>> {
        let limits = Limits { output_bytes: MAX_BLOB_BYTES, ..Limits::default() };
        let ask = || self.git(Subcommand::CatFile, cancel).args(["blob", id.as_str()]).limits(limits).output();
        self.remembered(("blob", id), &[], ask)
    }

    fn nodes(&self, tree: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<Node>> {
        let ask = || self.git(Subcommand::LsTree, cancel).args(["-z", "--long", tree.as_str()]).path(path).output();
        Ok(self.remembered(("nodes", tree, path), &[], ask)?.split_str("\0").filter_map(parse_node).collect())
    }
}

/// `MODE TYPE ID SIZE`, a tab and the path.
pub fn parse_node(line: &[u8]) -> Option<Node> {
    let (facts, path) = line.split_once_str("\t")?;
    let [mode, _, id, size] = facts.to_str().ok()?.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let kind = match mode {
        "040000" => NodeKind::Folder,
        "120000" => NodeKind::Link,
        "160000" => NodeKind::Submodule,
        _ => NodeKind::File,
    };
    let name = path.rsplit_str("/").next()?.to_vec();
    Some(Node { name, kind, id: ObjectId::parse(id.as_bytes())?, size: size.parse().unwrap_or(0) })
}
