//! The current commit and the tags. They move, so each answer is kept only while the files behind it stay the same.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_platform::join_relative;

use crate::repository::read_small;
use crate::{Cancel, Error, ObjectId, Repository, Result, Subcommand};

/// Every tag of a repository, as lines of `ID PEELED_ID NAME`.
pub struct Tags(Arc<[u8]>);

impl Tags {
    pub fn of(&self, commit: &ObjectId) -> Vec<String> {
        let lines = self.0.find_iter(commit.as_str()).filter_map(|at| {
            let start = self.0[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
            let (ids, name) = self.0[start..].lines().next()?.rsplit_once_str(" ")?;
            (at - start < ids.len()).then(|| name.to_str_lossy().into_owned())
        });
        lines.collect()
    }
}

impl Repository {
    /// `None` if there are no commits yet. Most of the time this runs no program.
    pub fn current_commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        let head = read_small(&self.git_folder().join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix(b"ref:").map(<[u8]>::trim_ascii);
        let branch_file = branch.map(|branch| join_relative(&self.common_folder(), branch));
        let written = branch_file.as_deref().and_then(read_small);
        if let Some(commit) = ObjectId::parse(written.as_ref().unwrap_or(&head).trim_ascii()) {
            return Ok(Some(commit));
        }
        let ask = || match self.resolve("HEAD", cancel) {
            Err(Error::UnknownRevision(_)) => Ok(Vec::new()),
            commit => Ok(commit?.as_str().into()),
        };
        // A branch that is itself a pointer could lead anywhere.
        if written.is_some() || branch.is_none() {
            return Ok(ObjectId::parse(&ask()?));
        }
        Ok(ObjectId::parse(&self.remembered(("head", &head), &self.packed_ref_files(), ask)?))
    }

    pub fn tags(&self, cancel: &Cancel) -> Result<Tags> {
        // git writes a ref by renaming a file, which changes its folder.
        let mut folders = vec![self.common_folder().join("refs/tags")];
        let mut inputs = self.packed_ref_files();
        while let Some(folder) = folders.pop() {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let subfolders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.extend(subfolders.map(|entry| entry.path()));
            inputs.push(folder);
        }
        let format = "--format=%(objectname) %(*objectname) %(refname:strip=2)";
        let ask = || self.git(Subcommand::ForEachRef, cancel).args([format, "refs/tags"]).output();
        self.remembered("tags", &inputs, ask).map(Tags)
    }

    fn packed_ref_files(&self) -> Vec<PathBuf> {
        let (common, tables) = (self.common_folder(), "reftable/tables.list");
        vec![common.join("packed-refs"), common.join(tables), self.git_folder().join(tables)]
    }
}
