//! Two compact forms for the facts of many commits. They are git's own output, which is cached as it comes.

use bstr::ByteSlice;

use crate::{Changeset, Error, FileChange, Result};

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

/// Which renames are to be detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renames {
    /// Also those of files that were edited. This needs the files' contents.
    Similar,
    /// Only those of unchanged files. This needs no blobs.
    Exact,
}

impl Renames {
    /// Calls `ask` for similar files, and again for exact renames if a partial clone lacks the blobs to compare.
    pub fn best_possible<T>(mut run: impl FnMut(Renames) -> Result<T>) -> Result<(T, Renames)> {
        match run(Renames::Similar) {
            Err(Error::NotFetched(_)) => Ok((run(Renames::Exact)?, Renames::Exact)),
            answer => Ok((answer?, Renames::Similar)),
        }
    }
}

/// Splits the output of [`Vcs::messages`](crate::Vcs::messages) into each commit's id, date and text. The text is the author's
/// `Name <address>` on one line, followed by the message.
pub fn parse_messages(output: &[u8]) -> impl Iterator<Item = [&[u8]; 3]> {
    output.split_str("\0").filter_map(|record| Vec::from_iter(record.splitn_str(3, "\n")).try_into().ok())
}

/// Parses the output of [`Vcs::touches`](crate::Vcs::touches): a commit's id, and then for each file a status and one path, or two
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

pub(crate) fn write_messages(commits: &[Changeset]) -> Vec<u8> {
    let record = |Changeset { id, author, author_email, time, message, .. }: &Changeset| {
        let date = jiff::Timestamp::from_second(*time).unwrap_or_default().strftime("%a %b %-d %H:%M:%S %Y +0000");
        format!("{id}\n{date}\n{author} <{author_email}>\n{message}\n").replace('\0', " ") + "\0"
    };
    String::from_iter(commits.iter().map(record)).into_bytes()
}

pub(crate) fn write_touches(commits: &[(Changeset, Vec<FileChange>)]) -> Vec<u8> {
    let mut fields: Vec<&[u8]> = Vec::new();
    for (commit, changes) in commits {
        fields.push(commit.id.as_str().as_bytes());
        for FileChange { before, after } in changes {
            match (before, after) {
                (Some(old), Some(new)) if old.path != new.path => fields.extend([b"R", &old.path[..], &new.path]),
                (_, Some(new)) => fields.extend([if before.is_some() { b"M" } else { b"A" }, &new.path[..]]),
                (old, None) => fields.extend(old.iter().flat_map(|old| [b"D", &old.path[..]])),
            }
        }
    }
    bstr::join("\0", fields)
}
