//! Reads commits by their ids, and follows lines through history.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use symtrail_platform::path_from_bytes;

use crate::BULK_LIMITS;
use crate::blame::unquoted;
use crate::log::{FORMAT, parse_commit, parse_log};
use crate::{Cancel, Changeset, LineChange, ObjectId, Repository, Result, Subcommand};

/// These override the repository's own settings for patches.
pub(crate) const PATCH: [&str; 5] =
    ["--full-index", "--src-prefix=a/", "--dst-prefix=b/", "--diff-algorithm=myers", "--submodule=short"];

impl Repository {
    /// The commits in `ids`, which has one id per line.
    pub fn commits(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<Changeset>> {
        // With no ids, git would start from `HEAD`.
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let command = self.git(Subcommand::Log, cancel).args(FORMAT).args(["--no-walk=unsorted", "--stdin"]);
        let output = command.buffered().input(ids.to_vec()).limits(BULK_LIMITS).output()?;
        Ok(parse_log(&output).into_iter().map(|(commit, _)| commit).collect())
    }

    /// The newest `count` commits that changed some lines of a file.
    pub fn line_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        lines: &RangeInclusive<u32>,
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<LineChange>> {
        let mut range = OsString::from(format!("-L{},{}:", lines.start(), lines.end()));
        range.push(&*path_from_bytes(path));
        let limit = format!("--max-count={}", count.min(i32::MAX as usize));
        // The leading NUL parts each commit from the patch before it.
        let format = FORMAT[1].replace('=', "=%x00");
        let command =
            self.git(Subcommand::Log, cancel).args([FORMAT[0], &format, &limit, "--find-renames"]).args(PATCH);
        Ok(parse_line_log(&command.arg(range).arg(start.as_str()).limits(BULK_LIMITS).output()?))
    }
}

/// Parses the output of `git log -L`. A commit with no patch, as a merge may be, is left out.
pub fn parse_line_log(output: &[u8]) -> Vec<LineChange> {
    let (mut fields, mut changes) = (output.split_str("\0").peekable(), Vec::new());
    loop {
        while fields.next_if(|field| ObjectId::parse(field).is_none()).is_some() {}
        let Some(commit) = parse_commit(&mut fields) else { return changes };
        let patch = fields.next_if(|field| ObjectId::parse(field).is_none()).unwrap_or_default();
        let name = |mark: &[u8]| {
            let name = unquoted(patch.lines().find_map(|line| line.strip_prefix(mark))?);
            name.get(2..).filter(|_| name != b"/dev/null").map(<[u8]>::to_vec)
        };
        let hunks = Vec::from_iter(patch.lines().filter_map(|line| {
            let new_side = line.strip_prefix(b"@@ ")?.split_str(" ").nth(1)?.to_str().ok()?.strip_prefix('+')?;
            let (first, count) = new_side.split_once(',')?;
            Some((first.parse::<u32>().ok()?, count.parse::<u32>().ok()?))
        }));
        if let (Some(path), Some(first), Some(last)) = (name(b"+++ "), hunks.first(), hunks.last()) {
            let lines = first.0..=last.0.saturating_add(last.1.saturating_sub(1));
            changes.push(LineChange { commit, old_path: name(b"--- "), path, lines });
        }
    }
}
