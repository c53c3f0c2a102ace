//! A whole history in bulk, for searching it. Each answer is git's own bytes, so that a caller can keep it.

use std::io::{ErrorKind, Read};
use std::time::Duration;

use bstr::ByteSlice;
use symtrail_platform::Folder;

use crate::{Cancel, Limits, ObjectId, Repository, Result, Subcommand};

const MAX_OUTPUT_BYTES: u64 = 1 << 30;

/// Stated here, so that the answer does not depend on the repository's settings.
const RENAME_LIMIT: &str = "-l2000";

/// Whoever keeps git's answers must know them by this too.
pub const MESSAGE_FORMAT: &str = "--format=%H%n%ad%n%an <%ae>%n%B";

/// What one commit did to one file.
pub struct Touch<'a> {
    pub commit: &'a [u8],
    pub path: &'a [u8],
    /// No file had this path before the commit.
    pub is_new: bool,
    pub renamed_from: Option<&'a [u8]>,
}

impl Repository {
    /// The ids of the commits at which a shallow clone is cut off, one a line. What they changed is not known.
    pub fn shallow_ends(&self) -> Result<Vec<u8>> {
        let mut ends = Vec::new();
        match Folder::open(&self.common_folder())?.open_file(b"shallow") {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => drop(opened?.0.take(MAX_OUTPUT_BYTES).read_to_end(&mut ends)?),
        }
        Ok(ends)
    }

    /// The ids of `tip` and its ancestors, one a line, newest first and with no merges.
    pub fn ancestry(&self, tip: &ObjectId, time: Duration, cancel: &Cancel) -> Result<Vec<u8>> {
        let command = self.git(Subcommand::RevList, cancel).args(["--date-order", "--no-merges", tip.as_str()]);
        command.path(b"").limits(within(time)).output()
    }

    /// For [`parse_messages`]. `ids` has one a line.
    pub fn messages(&self, ids: &[u8], time: Duration, cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--no-walk=unsorted", "--stdin", "-z", "--date=default", MESSAGE_FORMAT];
        self.git(Subcommand::Log, cancel).args(options).input(ids.to_vec()).limits(within(time)).output()
    }

    /// For [`parse_touches`]. `ids` has one a line.
    pub fn touches(&self, ids: &[u8], time: Duration, cancel: &Cancel) -> Result<Vec<u8>> {
        let options = ["--stdin", "-r", "--root", "-z", "--name-status", "-M", RENAME_LIMIT];
        self.git(Subcommand::DiffTree, cancel).args(options).input(ids.to_vec()).limits(within(time)).output()
    }
}

fn within(time: Duration) -> Limits {
    Limits { time, output_bytes: MAX_OUTPUT_BYTES }
}

/// Each commit's id, its date, and a text of its author's name and address on one line and then its message.
pub fn parse_messages(output: &[u8]) -> impl Iterator<Item = [&[u8]; 3]> {
    output.split_str("\0").filter_map(|record| Vec::from_iter(record.splitn_str(3, "\n")).try_into().ok())
}

/// git gives a commit's id, and then for each file a status and one path, or two for a rename.
pub fn parse_touches(output: &[u8]) -> impl Iterator<Item = Touch<'_>> {
    let (mut fields, mut commit) = (output.split_str("\0"), &b""[..]);
    std::iter::from_fn(move || {
        let mut status = fields.next()?;
        while !status.first()?.is_ascii_uppercase() {
            (commit, status) = (status, fields.next()?);
        }
        let renamed_from = if status[0] == b'R' { fields.next() } else { None };
        Some(Touch { commit, path: fields.next()?, is_new: matches!(status[0], b'A' | b'R'), renamed_from })
    })
}
