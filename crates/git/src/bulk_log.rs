//! Reads many commits at once, for searching a whole history. The methods return git's raw output, so that the caller
//! can cache it on disk and parse it later.

use std::time::Duration;

use bstr::ByteSlice;

use crate::{Cancel, ObjectId, Renames, Repository, Result, RunLimits, Subcommand};

/// The caller's `Cancel` is the only limit on time.
pub(crate) const BULK_LIMITS: RunLimits = RunLimits { time: Duration::MAX, output_bytes: 1 << 30 };

/// Passed explicitly, so that the result does not depend on the repository's `diff.renameLimit`.
pub(crate) const RENAME_LIMIT: &str = "-l2000";

/// The format of [`Repository::messages`]. A cache of that output must include this in its key.
pub const MESSAGE_FORMAT: &str = "--format=%H%n%ad%n%an <%ae>%n%B";

/// What one commit did to one file.
pub struct Touch<'a> {
    /// The commit's id, in hexadecimal.
    pub commit: &'a [u8],
    /// The file's path after the commit, or the path that was deleted.
    pub path: &'a [u8],
    /// No file had this path before the commit.
    pub is_new: bool,
    /// The commit deleted the file.
    pub is_deleted: bool,
    /// The previous path, if the commit renamed the file.
    pub renamed_from: Option<&'a [u8]>,
}

impl Repository {
    /// Lists the ids of `tip` and its ancestors, one per line and newest first. Merges are left out.
    pub fn ancestry(&self, tip: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>> {
        let command = self.git(Subcommand::RevList, cancel).args(["--date-order", "--no-merges", tip.as_str()]);
        command.path(b"").buffered().limits(BULK_LIMITS).output()
    }

    /// Reads the messages of the commits in `ids`, which has one id per line. [`parse_messages`] parses the output.
    pub fn messages(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--no-walk=unsorted", "--stdin", "-z", "--date=default", MESSAGE_FORMAT];
        self.git(Subcommand::Log, cancel).args(options).input(ids.to_vec()).buffered().limits(BULK_LIMITS).output()
    }

    /// Lists the files that each commit in `ids` changed. [`parse_touches`] parses the output.
    pub fn touches(&self, ids: &[u8], renames: Renames, cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--stdin", "-r", "--root", "-z", "--name-status", renames.option(), RENAME_LIMIT];
        self.git(Subcommand::DiffTree, cancel).args(options).input(ids.to_vec()).buffered().limits(BULK_LIMITS).output()
    }
}

/// Splits the output of [`Repository::messages`] into each commit's id, date and text. The text is the author's
/// `Name <address>` on one line, followed by the message.
pub fn parse_messages(output: &[u8]) -> impl Iterator<Item = [&[u8]; 3]> {
    output.split_str("\0").filter_map(|record| Vec::from_iter(record.splitn_str(3, "\n")).try_into().ok())
}

/// Parses the output of [`Repository::touches`]: a commit's id, and then for each file a status and one path, or two
/// paths for a rename.
pub fn parse_touches(output: &[u8]) -> impl Iterator<Item = Touch<'_>> {
    let (mut fields, mut commit) = (output.split_str("\0"), &b""[..]);
    std::iter::from_fn(move || {
        let mut status = fields.next()?;
        while !status.first()?.is_ascii_uppercase() {
            (commit, status) = (status, fields.next()?);
        }
        let renamed_from = if status[0] == b'R' { fields.next() } else { None };
        let (is_new, is_deleted) = (matches!(status[0], b'A' | b'R'), status[0] == b'D');
        Some(Touch { commit, path: fields.next()?, is_new, is_deleted, renamed_from })
    })
}
