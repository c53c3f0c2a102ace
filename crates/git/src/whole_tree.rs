//! Lists and reads all the files of a commit, so that it can be indexed without a checkout.

use std::io::{self, Read};
use std::time::Duration;

use bstr::ByteSlice;

use crate::{Cancel, Error, ObjectId, Process, Repository, Result, RunLimits, Subcommand};
use symtrail_vcs::one_per_line;

/// Enough for about ten million files. A limit is needed, since a few nested trees can expand to billions of paths.
const LISTING_LIMITS: RunLimits = RunLimits { time: Duration::from_secs(600), output_bytes: 1 << 30 };

/// Blobs have no output limit, since the caller knows their sizes beforehand and can stop reading.
const BLOB_LIMITS: RunLimits = RunLimits { output_bytes: u64::MAX, ..LISTING_LIMITS };

/// The type of a [`Member`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    /// A regular or executable file.
    File,
    /// A symbolic link.
    Link,
    /// A tree.
    Folder,
    /// A gitlink, which records another repository's commit.
    Submodule,
}

/// An entry in the recursive listing of a commit.
pub struct Member {
    /// Its path from the listed folder, with no `/` at either end.
    pub path: Vec<u8>,
    /// What the entry is.
    pub kind: MemberKind,
    /// The id of its blob or tree, or of a submodule's commit.
    pub id: ObjectId,
}

impl Repository {
    /// Lists everything below `folder` in a commit. Each folder comes before its contents.
    pub fn members(&self, commit: &ObjectId, folder: &[u8], cancel: &Cancel) -> Result<Vec<Member>> {
        let prefix = if folder.is_empty() { Vec::new() } else { [folder, b"/"].concat() };
        let command = self.git(Subcommand::LsTree, cancel).args(["-r", "-t", "-z", commit.as_str()]);
        let mut process = command.path(&prefix).limits(LISTING_LIMITS).spawn()?;
        let mut members = Vec::new();
        while let Some(record) = process.next_record(0).map_err(|error| self.classify_error(error))? {
            members.extend(parse_member(&record, &prefix));
        }
        Ok(members)
    }

    /// Returns the committer date, in seconds since 1970.
    pub fn commit_time(&self, commit: &ObjectId, cancel: &Cancel) -> Result<i64> {
        let command = self.git(Subcommand::RevList, cancel).args(["--no-walk", "--timestamp", commit.as_str()]);
        let line = command.path(b"").output()?;
        Ok(line.split_str(" ").next().and_then(|seconds| seconds.to_str().ok()?.parse().ok()).unwrap_or_default())
    }

    /// Returns the size of each blob, in order. A missing blob is an error.
    pub fn blob_sizes<'a>(&self, ids: impl Iterator<Item = &'a ObjectId>, cancel: &Cancel) -> Result<Vec<u64>> {
        let command = self.git(Subcommand::CatFile, cancel).args(["--batch-check=%(objectsize)", "--buffer"]);
        let sizes = command.input(one_per_line(ids)).limits(LISTING_LIMITS).output()?;
        sizes.lines().map(|line| parse_size(line).map_err(|error| self.classify_error(error))).collect()
    }

    /// Starts one process that streams all these blobs.
    pub fn blobs<'a>(&self, ids: impl Iterator<Item = &'a ObjectId>, cancel: &Cancel) -> Result<Blobs> {
        let command = self.git(Subcommand::CatFile, cancel).args(["--batch=%(objectsize)", "--buffer"]);
        Ok(Blobs { output: command.input(one_per_line(ids)).limits(BLOB_LIMITS).spawn()?.take(0), has_begun: false })
    }
}

/// Blobs from one process, in the order in which they were asked for.
pub struct Blobs {
    /// Limited to what is left of the current blob.
    output: io::Take<Process>,
    has_begun: bool,
}

impl Blobs {
    /// Returns a reader for the next blob. Any unread part of the previous one is skipped.
    pub fn next_blob(&mut self) -> Result<impl Read> {
        if std::mem::replace(&mut self.has_begun, true) {
            io::copy(&mut self.output, &mut io::sink())?;
            self.output.get_mut().next_record(b'\n')?;
        }
        let size = parse_size(&self.output.get_mut().next_record(b'\n')?.unwrap_or_default())?;
        self.output.set_limit(size);
        Ok(&mut self.output)
    }
}

/// For an object that it lacks, git prints `ID missing` in place of the size.
fn parse_size(line: &[u8]) -> Result<u64> {
    line.to_str_lossy().parse().map_err(|_| Error::Failed("git", format!("object {}", line.as_bstr())))
}

/// Parses `MODE TYPE ID<tab>PATH`. Returns `None` for a path that git would refuse to check out.
pub fn parse_member(record: &[u8], prefix: &[u8]) -> Option<Member> {
    let (fields, path) = record.split_once_str("\t")?;
    let path = path.strip_prefix(prefix)?;
    let kind = match fields.split_once_str(" ")?.0 {
        b"040000" => MemberKind::Folder,
        b"120000" => MemberKind::Link,
        b"160000" => MemberKind::Submodule,
        _ => MemberKind::File,
    };
    let id = ObjectId::parse(fields.rsplit_once_str(" ")?.1)?;
    let is_valid = path.split_str("/").all(|name| !matches!(name, b"" | b"." | b".." | b".git"));
    is_valid.then(|| Member { path: path.to_vec(), kind, id })
}
