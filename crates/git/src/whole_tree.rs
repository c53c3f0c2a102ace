//! Everything that a commit holds, for reading it without a checkout.

use std::io::{self, Read};
use std::time::Duration;

use bstr::ByteSlice;

use crate::{Cancel, Error, Limits, ObjectId, Process, Repository, Result, Subcommand};

/// Enough for about ten million files. A few nested trees can spell out billions.
const LISTING: Limits = Limits { time: Duration::from_secs(600), output_bytes: 1 << 30 };

/// The reader of blobs knows their sizes beforehand, and stops where it likes.
const READING: Limits = Limits { output_bytes: u64::MAX, ..LISTING };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    File,
    Link,
    Folder,
    Submodule,
}

pub struct Member {
    /// It has no `/` at either end.
    pub path: Vec<u8>,
    pub kind: MemberKind,
    pub id: ObjectId,
}

impl Repository {
    /// All that lies below `folder` in a commit, each folder before what it holds. Paths start from `folder`.
    pub fn members(&self, commit: &ObjectId, folder: &[u8], cancel: &Cancel) -> Result<Vec<Member>> {
        let prefix = if folder.is_empty() { Vec::new() } else { [folder, b"/"].concat() };
        let command = self.git(Subcommand::LsTree, cancel).args(["-r", "-t", "-z", commit.as_str()]);
        let mut process = command.path(&prefix).limits(LISTING).spawn()?;
        let mut members = Vec::new();
        while let Some(record) = process.next_record(0)? {
            members.extend(parse_member(&record, &prefix));
        }
        Ok(members)
    }

    /// When a commit was made, in seconds since 1970.
    pub fn commit_time(&self, commit: &ObjectId, cancel: &Cancel) -> Result<i64> {
        let command = self.git(Subcommand::RevList, cancel).args(["--no-walk", "--timestamp", commit.as_str()]);
        let line = command.path(b"").output()?;
        Ok(line.split_str(" ").next().and_then(|seconds| seconds.to_str().ok()?.parse().ok()).unwrap_or_default())
    }

    pub fn blob_sizes<'a>(&self, ids: impl Iterator<Item = &'a ObjectId>, cancel: &Cancel) -> Result<Vec<u64>> {
        let command = self.git(Subcommand::CatFile, cancel).args(["--batch-check=%(objectsize)", "--buffer"]);
        command.input(one_per_line(ids)).limits(LISTING).output()?.lines().map(parse_size).collect()
    }

    pub fn blobs<'a>(&self, ids: impl Iterator<Item = &'a ObjectId>, cancel: &Cancel) -> Result<Blobs> {
        let command = self.git(Subcommand::CatFile, cancel).args(["--batch=%(objectsize)", "--buffer"]);
        Ok(Blobs { output: command.input(one_per_line(ids)).limits(READING).spawn()?.take(0), has_begun: false })
    }
}

/// Blobs from one process, in the order in which they were asked for.
pub struct Blobs {
    /// Limited to what is left of the current blob.
    output: io::Take<Process>,
    has_begun: bool,
}

impl Blobs {
    /// What was not read of the blob before is passed over.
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

fn one_per_line<'a>(ids: impl Iterator<Item = &'a ObjectId>) -> Vec<u8> {
    ids.flat_map(|id| [id.as_str(), "\n"]).collect::<String>().into_bytes()
}

/// In place of a size, git says `ID missing`.
fn parse_size(line: &[u8]) -> Result<u64> {
    line.to_str_lossy().parse().map_err(|_| Error::Failed(format!("object {}", line.as_bstr())))
}

/// Reads `MODE TYPE ID<tab>PATH`. A path that git would refuse to check out is dropped.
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
    let is_sound = path.split_str("/").all(|name| !matches!(name, b"" | b"." | b".." | b".git"));
    is_sound.then(|| Member { path: path.to_vec(), kind, id })
}
