//! From what a user typed to a commit.

use std::fmt;

use crate::{Cancel, Error, Repository, Result, Subcommand};

/// The full hexadecimal name of a commit, tree or blob. It cannot be taken for an option, a range or a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(String);

impl ObjectId {
    pub fn parse(hex: &[u8]) -> Option<ObjectId> {
        let is_id = matches!(hex.len(), 40 | 64) && hex.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        is_id.then(|| ObjectId(String::from_utf8_lossy(hex).into_owned()))
    }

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

impl Repository {
    /// The commit that a branch, a tag or an id names, perhaps followed by `^` or `~` steps. `HEAD` is unknown in a
    /// repository with no commits yet.
    pub fn resolve(&self, revision: &str, cancel: &Cancel) -> Result<ObjectId> {
        if !is_plain_revision(revision) {
            return Err(Error::MalformedRevision(revision.to_owned()));
        }
        let answer = match ObjectId::parse(revision.as_bytes()) {
            Some(id) => self.remembered(("resolve", id), &[], || self.look_up(revision, cancel))?,
            None => self.look_up(revision, cancel)?.into(),
        };
        Ok(ObjectId(String::from_utf8_lossy(&answer).into_owned()))
    }

    /// Whether `commit` is one of `tips`, or an ancestor of one.
    pub fn is_reachable(&self, commit: &ObjectId, tips: &[ObjectId], cancel: &Cancel) -> Result<bool> {
        let ask = || {
            let input: String = tips.iter().map(|tip| format!("^{tip}\n")).collect();
            let command = self.git(Subcommand::RevList, cancel).args(["--max-count=1", commit.as_str(), "--stdin"]);
            command.path(b"").input(input.into_bytes()).output()
        };
        Ok(tips.contains(commit) || self.remembered(("beyond", commit, tips), &[], ask)?.is_empty())
    }

    fn look_up(&self, revision: &str, cancel: &Cancel) -> Result<Vec<u8>> {
        // On standard input a name is never an option, and an unknown one is an answer and not a failure.
        let command = self.git(Subcommand::CatFile, cancel).arg("--batch-check=%(objectname)");
        let answer = command.input(format!("{revision}^{{commit}}\n").into_bytes()).output()?;
        let id = ObjectId::parse(answer.trim_ascii()).ok_or_else(|| Error::UnknownRevision(revision.to_owned()))?;
        Ok(id.0.into_bytes())
    }
}

/// Leaves out the rest of git's notation: ranges, paths, reflogs and searches of messages.
pub(crate) fn is_plain_revision(revision: &str) -> bool {
    const MAX_BYTES: usize = 1024;
    let is_notation = |c: char| c.is_control() || " :?*[\\{}".contains(c);
    let steps = revision.find(['^', '~']).map_or("", |at| &revision[at..]);
    (1..=MAX_BYTES).contains(&revision.len())
        && !revision.starts_with(['-', '^', '/'])
        && !revision.contains("..")
        && !revision.contains(is_notation)
        && steps.chars().all(|c| matches!(c, '^' | '~' | '0'..='9'))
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
