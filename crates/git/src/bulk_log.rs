//! Reads many commits at once, for searching a whole history. The methods return git's raw output, so that the caller
//! can cache it on disk and parse it later.

use symtrail_vcs::BULK_LIMITS;

use crate::clones::rename_option;
use crate::{Cancel, ObjectId, Renames, Repository, Result, Subcommand};

/// Passed explicitly, so that the result does not depend on the repository's `diff.renameLimit`.
pub(crate) const RENAME_LIMIT: &str = "-l2000";

const MESSAGE_FORMAT: &str = "--format=%H%n%ad%n%an <%ae>%n%B";

impl Repository {
    /// Lists the ids of `tip` and its ancestors, one per line and newest first. Merges are left out.
    pub fn ancestry(&self, tip: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>> {
        let command = self.git(Subcommand::RevList, cancel).args(["--date-order", "--no-merges", tip.as_str()]);
        command.path(b"").buffered().limits(BULK_LIMITS).output()
    }

    /// Reads the messages of the commits in `ids`, which has one id per line.
    pub fn messages(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--no-walk=unsorted", "--stdin", "-z", "--date=default", MESSAGE_FORMAT];
        self.git(Subcommand::Log, cancel).args(options).input(ids.to_vec()).buffered().limits(BULK_LIMITS).output()
    }

    /// Lists the files that each commit in `ids` changed.
    pub fn touches(&self, ids: &[u8], renames: Renames, cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--stdin", "-r", "--root", "-z", "--name-status", rename_option(renames), RENAME_LIMIT];
        self.git(Subcommand::DiffTree, cancel).args(options).input(ids.to_vec()).buffered().limits(BULK_LIMITS).output()
    }
}
