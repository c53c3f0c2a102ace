//! Resolves the revision that a user typed to a commit.

use std::collections::HashMap;
use std::fmt;

use crate::{Cancel, Error, Repository, Result, Subcommand};

/// The full hexadecimal name of a commit, tree or blob. It cannot be taken for an option, a range or a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(String);

impl ObjectId {
    /// Accepts a full SHA-1 or SHA-256 id in lower case.
    pub fn parse(hex: &[u8]) -> Option<ObjectId> {
        let is_id = matches!(hex.len(), 40 | 64) && hex.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        is_id.then(|| ObjectId(String::from_utf8_lossy(hex).into_owned()))
    }

    /// All the digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The first eight digits.
    pub fn short(&self) -> &str {
        &self.0[..8]
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The commits that may be shown: those named here, and their ancestors.
///
/// A repository also holds what its owner never published, such as stashes, notes, tools' snapshots, and commits that
/// were amended or reset away. No branch or tag leads to those.
#[derive(Clone, Debug, Hash)]
pub struct PublicHistory {
    /// Whether every branch, remote branch and tag counts.
    pub has_branches_and_tags: bool,
    /// Further commits, such as the one that is checked out.
    pub commits: Vec<ObjectId>,
}

impl Repository {
    /// Resolves a branch, a tag or a commit id, optionally followed by `^` or `~` steps. The result is
    /// [`Error::UnknownRevision`] unless the part before the steps names a commit in `public`.
    pub fn resolve(&self, revision: &str, public: &PublicHistory, cancel: &Cancel) -> Result<ObjectId> {
        if !is_plain_revision(revision) {
            return Err(Error::MalformedRevision(revision.to_owned()));
        }
        if let Some(commit) = public.commits.iter().find(|commit| commit.as_str() == revision) {
            return Ok(commit.clone());
        }
        let run = || Ok(self.find_public(revision, public, cancel)?.0.into_bytes());
        let id = self.cached(("resolve", revision, public), &self.ref_files(&[revision]), run)?;
        Ok(ObjectId(String::from_utf8_lossy(&id).into_owned()))
    }

    pub(crate) fn unknown_revision(&self, revision: &str) -> Error {
        let is_shallow = self.shallow_commits().is_ok_and(|commits| !commits.is_empty());
        Error::UnknownRevision { revision: revision.to_owned(), is_shallow }
    }

    fn find_public(&self, revision: &str, public: &PublicHistory, cancel: &Cancel) -> Result<ObjectId> {
        let (name, steps) = split_steps(revision);
        // git prefers `refs/stash` to a branch called `stash`, so tags and branches are also asked for by full name.
        let names = ["", "refs/tags/", "refs/heads/"].map(|prefix| format!("{prefix}{name}"));
        let spellings = names.iter().flat_map(|name| [name.clone(), format!("{name}{steps}")]);
        let commits: HashMap<String, ObjectId> = self.resolve_all(spellings.collect(), cancel)?.into_iter().collect();
        for name in names {
            if let (Some(start), Some(commit)) = (commits.get(&name), commits.get(&format!("{name}{steps}")))
                && self.is_public(start, public, cancel)?
            {
                return Ok(commit.clone());
            }
        }
        Err(self.unknown_revision(revision))
    }

    /// Lists the public commits, newest first, until `commit` turns up. `rev-list COMMIT --not --branches` would be
    /// shorter, but it trusts commit dates, and so calls a public commit private behind a few wrongly dated ones.
    fn is_public(&self, commit: &ObjectId, public: &PublicHistory, cancel: &Cancel) -> Result<bool> {
        if public.commits.contains(commit) {
            return Ok(true);
        }
        let refs = ["--branches", "--tags", "--remotes"].into_iter().filter(|_| public.has_branches_and_tags);
        // With `--ignore-missing`, one broken ref does not hide the others.
        let command = self.git(Subcommand::RevList, cancel).args(["--ignore-missing", "--stdin"]).args(refs);
        let mut listing = command.path(b"").input(one_per_line(public.commits.iter())).spawn()?;
        while let Some(id) = listing.next_record(b'\n')? {
            if id == commit.as_str().as_bytes() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Input for a git command that reads ids.
pub(crate) fn one_per_line<'a>(ids: impl Iterator<Item = &'a ObjectId>) -> Vec<u8> {
    ids.flat_map(|id| [id.as_str(), "\n"]).collect::<String>().into_bytes()
}

/// Splits `main~2^2` into `main` and `~2^2`.
pub(crate) fn split_steps(revision: &str) -> (&str, &str) {
    revision.split_at(revision.find(['^', '~']).unwrap_or(revision.len()))
}

/// Whether this is a name with optional `^` and `~` steps. The rest of git's notation is refused: ranges, paths,
/// reflogs and message searches.
pub(crate) fn is_plain_revision(revision: &str) -> bool {
    const MAX_BYTES: usize = 1024;
    let is_notation = |c: char| c.is_control() || " :?*[\\{}".contains(c);
    (1..=MAX_BYTES).contains(&revision.len())
        && !revision.starts_with(['-', '^', '/'])
        && !revision.contains("..")
        && !revision.contains(is_notation)
        && split_steps(revision).1.chars().all(|c| matches!(c, '^' | '~' | '0'..='9'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_is_only_a_revision() {
        for revision in ["main", "release/1.x", "v1.0^", "HEAD~3", "0a1b2c3d", "größe"] {
            assert!(is_plain_revision(revision), "{revision}");
        }
        for revision in ["", "--all", "a..b", "HEAD:a.c", ":/fix", "HEAD^{/fix}", "@{1}", "^main", "a\nb", "a b"] {
            assert!(!is_plain_revision(revision), "{revision}");
        }
    }
}
