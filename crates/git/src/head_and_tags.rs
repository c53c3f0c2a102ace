//! Reads `HEAD` and the tags. These can move, so each result is cached only while the files that store them are
//! unchanged.

use std::path::PathBuf;

use symtrail_platform::join_relative;

use crate::refs::folders_below;
use crate::repository::read_small;
use crate::{Cancel, ObjectId, Repository, Result, Subcommand, Tags};

impl Repository {
    /// Returns the commit of `HEAD`, or `None` if there are no commits yet. It usually reads files and runs no program.
    pub fn current_commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        let head = read_small(&self.git_folder().join("HEAD")).unwrap_or_default();
        let branch = head.strip_prefix(b"ref:").map(<[u8]>::trim_ascii);
        let branch_file = branch.map(|branch| join_relative(&self.common_folder(), branch));
        let written = branch_file.as_deref().and_then(read_small);
        if let Some(commit) = ObjectId::parse(written.as_ref().unwrap_or(&head).trim_ascii()) {
            return Ok(Some(commit));
        }
        let run = || {
            let head = self.resolve_all(vec!["HEAD".to_owned()], cancel)?.pop();
            Ok(head.map(|(_, commit)| Vec::from(commit.as_str())).unwrap_or_default())
        };
        // If the branch is itself a symbolic ref, the files that it depends on are unknown, so nothing is cached.
        if written.is_some() || branch.is_none() {
            return Ok(ObjectId::parse(&run()?));
        }
        Ok(ObjectId::parse(&self.cached(("head", &head), &self.packed_ref_files(), run)?))
    }

    /// Lists every tag.
    pub fn tags(&self, cancel: &Cancel) -> Result<Tags> {
        let mut inputs = self.packed_ref_files();
        inputs.extend(folders_below(self.common_folder().join("refs/tags")));
        let format = "--format=%(objectname) %(*objectname) %(refname:strip=2)";
        let run = || self.git(Subcommand::ForEachRef, cancel).args([format, "refs/tags"]).output();
        self.cached("tags", &inputs, run).map(Tags)
    }

    /// The files that hold many refs at once: `packed-refs`, and the lists of reftables.
    pub(crate) fn packed_ref_files(&self) -> Vec<PathBuf> {
        let (common, tables) = (self.common_folder(), "reftable/tables.list");
        vec![common.join("packed-refs"), common.join(tables), self.git_folder().join(tables)]
    }
}
