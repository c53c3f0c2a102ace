//! Lists and resolves many refs at once, and detects without running git whether any has moved.

use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_platform::{Metadata, Stamp};

use crate::{Cancel, ObjectId, Repository, Result, Subcommand};
use symtrail_vcs::{is_plain_revision, split_steps};

impl Repository {
    /// Lists the tags, branches and remote branches, as in `v1.0`, `main` and `origin/main`. Symbolic refs such as
    /// `origin/HEAD` are left out.
    pub fn tip_names(&self, cancel: &Cancel) -> Result<Vec<String>> {
        let command = self.git(Subcommand::ForEachRef, cancel).arg("--format=%(refname:lstrip=2) %(symref)");
        let listed = command.args(["refs/tags", "refs/heads", "refs/remotes"]).output()?;
        Ok(listed.lines().filter_map(|line| Some(line.strip_suffix(b" ")?.to_str().ok()?.to_owned())).collect())
    }

    /// The commit that each revision names, leaving out those that name none. Unlike [`Repository::resolve`], this
    /// also finds private commits, so it is only for revisions that the repository's owner chose.
    pub fn resolve_all(&self, mut revisions: Vec<String>, cancel: &Cancel) -> Result<Vec<(String, ObjectId)>> {
        revisions.retain(|revision| is_plain_revision(revision));
        let input: String = revisions.iter().map(|revision| format!("{revision}^{{commit}}\n")).collect();
        let command = self.git(Subcommand::CatFile, cancel).arg("--batch-check=%(objectname)");
        let answers = command.input(input.into_bytes()).output()?;
        let resolved = revisions.into_iter().zip(answers.lines());
        Ok(resolved.filter_map(|(revision, answer)| Some((revision, ObjectId::parse(answer)?))).collect())
    }

    /// Returns a value that changes when any ref moves, or when one of `revisions` does, such as `FETCH_HEAD`. Returns
    /// `None` if a ref file changed too recently for its timestamps to be trusted.
    pub fn tips_stamp(&self, revisions: &[&str]) -> Option<u64> {
        let (now, mut digest) = (SystemTime::now(), DefaultHasher::new());
        for metadata in self.ref_files(revisions).iter().filter_map(|path| Metadata::of(path).ok()) {
            digest.write_u64(Some(metadata.stamp_seen_at(now)).filter(|stamp| *stamp != Stamp::UNTRUSTED)?.0);
        }
        Some(digest.finish())
    }

    /// Lists the files and folders to check for a moved ref or a change to one of `revisions`. Some may not exist.
    pub(crate) fn ref_files(&self, revisions: &[&str]) -> Vec<PathBuf> {
        let (own, common) = (self.git_folder(), self.common_folder());
        let mut paths = self.packed_ref_files();
        paths.extend([own.join("HEAD"), common.join("shallow")]);
        paths.extend(folders_below(common.join("refs")));
        for name in revisions.iter().filter(|it| is_plain_revision(it)).map(|it| split_steps(it).0) {
            // Names such as `FETCH_HEAD` and `worktrees/fix/HEAD` are files outside the shared `refs` folder.
            let name = name.strip_prefix("main-worktree/").unwrap_or(name);
            paths.extend([own.join(name), common.join(name), own.join("refs").join(name)]);
            let other_work_tree = name.strip_prefix("worktrees/").and_then(|rest| rest.split('/').next());
            paths.extend(other_work_tree.map(|id| common.join("worktrees").join(id).join("reftable/tables.list")));
        }
        paths
    }
}

/// Lists a folder of refs and all folders below it. git updates a ref by renaming a file, which changes the folder's
/// timestamps, so the files themselves need not be checked.
pub(crate) fn folders_below(top: PathBuf) -> Vec<PathBuf> {
    let (mut unlisted, mut folders) = (vec![top], Vec::new());
    while let Some(folder) = unlisted.pop() {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let subfolders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        unlisted.extend(subfolders.map(|entry| entry.path()));
        folders.push(folder);
    }
    folders
}
