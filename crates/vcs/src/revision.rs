//! How commits are named.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The full hexadecimal name of a commit, tree or blob, or the number of a revision. It cannot be taken for an option, a range or a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

    /// The id of a revision of Subversion.
    pub fn numbered(revision: u64) -> ObjectId {
        ObjectId(revision.to_string())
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

/// Splits `main~2^2` into `main` and `~2^2`.
pub fn split_steps(revision: &str) -> (&str, &str) {
    revision.split_at(revision.find(['^', '~']).unwrap_or(revision.len()))
}

/// Whether this is a name with optional `^` and `~` steps. The rest of git's notation is refused: ranges, paths,
/// reflogs and message searches.
pub fn is_plain_revision(revision: &str) -> bool {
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
