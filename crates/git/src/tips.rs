//! Many branches and tags at once, and a way to tell without running git that none has moved.

use std::hash::{DefaultHasher, Hasher};
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_platform::{Metadata, Stamp};

use crate::revision::is_plain_revision;
use crate::{Cancel, ObjectId, Repository, Result, Subcommand};

impl Repository {
    /// Tags, branches and remote branches, as in `v1.0`, `main` and `origin/main`. Aliases such as `origin/HEAD` are
    /// left out.
    pub fn tip_names(&self, cancel: &Cancel) -> Result<Vec<String>> {
        let command = self.git(Subcommand::ForEachRef, cancel).arg("--format=%(refname:lstrip=2) %(symref)");
        let listed = command.args(["refs/tags", "refs/heads", "refs/remotes"]).output()?;
        Ok(listed.lines().filter_map(|line| Some(line.strip_suffix(b" ")?.to_str().ok()?.to_owned())).collect())
    }

    /// As [`Repository::resolve`], with one process for all. Those that name no commit are left out.
    pub fn resolve_all(&self, mut revisions: Vec<String>, cancel: &Cancel) -> Result<Vec<(String, ObjectId)>> {
        revisions.retain(|revision| is_plain_revision(revision));
        let questions: String = revisions.iter().map(|revision| format!("{revision}^{{commit}}\n")).collect();
        let command = self.git(Subcommand::CatFile, cancel).arg("--batch-check=%(objectname)");
        let answers = command.input(questions.into_bytes()).output()?;
        let resolved = revisions.into_iter().zip(answers.lines());
        Ok(resolved.filter_map(|(revision, answer)| Some((revision, ObjectId::parse(answer)?))).collect())
    }

    /// While this stays the same, so does every ref. `None` if one changed too recently to tell.
    pub fn tips_stamp(&self) -> Option<u64> {
        let (now, own, common) = (SystemTime::now(), self.git_folder(), self.common_folder());
        let mut paths =
            vec![own.join("HEAD"), own.join("reftable"), common.join("reftable"), common.join("packed-refs")];
        // git writes a ref by renaming a file, which shows in the times of its folder.
        let mut folders = vec![common.join("refs")];
        while let Some(folder) = folders.pop() {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let subfolders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.extend(subfolders.map(|entry| entry.path()));
            paths.push(folder);
        }
        let mut digest = DefaultHasher::new();
        for metadata in paths.iter().filter_map(|path| Metadata::of(path).ok()) {
            digest.write_u64(Some(metadata.stamp_seen_at(now)).filter(|stamp| *stamp != Stamp::UNTRUSTED)?.0);
        }
        Some(digest.finish())
    }
}
