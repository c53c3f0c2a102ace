//! Resolves the revision that a user typed to a commit.

use std::collections::HashMap;

use symtrail_vcs::{PublicHistory, is_plain_revision, one_per_line, split_steps};

use crate::{Cancel, Error, ObjectId, Repository, Result, Subcommand};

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
        let run = || Ok(self.find_public(revision, public, cancel)?.as_str().into());
        let id = self.cached(("resolve", revision, public), &self.ref_files(&[revision]), run)?;
        ObjectId::parse(&id).ok_or_else(|| self.unknown_revision(revision))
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
