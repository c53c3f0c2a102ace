//! Commits: those that changed a path, and what one of them changed.

use std::ops::Range;

use bstr::ByteSlice;

use crate::{Cancel, Error, ObjectId, Repository, Result, Subcommand};

/// NUL is the one byte that no name or message can hold.
const FORMAT: [&str; 2] = ["-z", "--format=%H%x00%P%x00%an%x00%at%x00%B"];

const SUBMODULE_MODE: &[u8] = b"160000";

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: ObjectId,
    pub parents: Vec<ObjectId>,
    pub author: String,
    /// When it was written, in seconds since 1970.
    pub time: i64,
    pub message: String,
}

impl Commit {
    /// The first line of the message, and the rest.
    pub fn summary_and_body(&self) -> (&str, &str) {
        let (summary, body) = self.message.split_once('\n').unwrap_or((&self.message, ""));
        (summary.trim(), body.trim_start_matches(['\r', '\n']))
    }
}

/// What one commit did to one file. A side is `None` where the file does not exist.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub before: Option<FileState>,
    pub after: Option<FileState>,
}

#[derive(Clone, Debug)]
pub struct FileState {
    pub path: Vec<u8>,
    /// A blob, or a submodule's commit.
    pub id: ObjectId,
    pub is_submodule: bool,
}

impl Repository {
    pub fn commit(&self, id: &ObjectId, cancel: &Cancel) -> Result<Commit> {
        let found = self.folder_log(id, b"", 0..1, cancel)?.pop();
        found.ok_or_else(|| Error::UnknownRevision(id.to_string()))
    }

    /// Some `rows` of the commits that changed anything in a folder, newest first.
    pub fn folder_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        rows: Range<usize>,
        cancel: &Cancel,
    ) -> Result<Vec<Commit>> {
        let options = [format!("--skip={}", rows.start), format!("--max-count={}", rows.len()), start.to_string()];
        Ok(self.log(&options, path, cancel)?.into_iter().map(|(commit, _)| commit).collect())
    }

    /// The newest `count` commits that changed a file, across renames. It cannot start further down, since git loses
    /// track of a rename in the rows that it skips.
    pub fn file_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<(Commit, FileChange)>> {
        self.follow(&[format!("--max-count={count}"), start.to_string()], path, cancel)
    }

    /// The names that the file at `path` in `start` has had since `earlier`, oldest first.
    pub fn former_names(
        &self,
        start: &ObjectId,
        path: &[u8],
        earlier: &ObjectId,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<u8>>> {
        let changes = self.follow(&[format!("{earlier}..{start}")], path, cancel)?.into_iter().rev();
        let mut names: Vec<_> = changes.filter_map(|(_, change)| Some(change.before?.path)).collect();
        names.dedup();
        Ok(names)
    }

    /// What a commit changed below `path`, compared with its first parent.
    pub fn changes(&self, commit: &Commit, path: &[u8], cancel: &Cancel) -> Result<Vec<FileChange>> {
        let output = self.remembered(("changes", &commit.id, path), &[], || {
            let commits = commit.parents.first().into_iter().chain([&commit.id]).map(ObjectId::as_str);
            let options = ["-r", "-z", "--raw", "--no-abbrev", "--root", "--no-commit-id", "--find-renames"];
            self.git(Subcommand::DiffTree, cancel).args(options).args(commits).path(path).output()
        })?;
        let mut fields = output.split_str("\0");
        Ok(std::iter::from_fn(|| parse_change(&mut fields)).collect())
    }

    fn follow(&self, options: &[String], path: &[u8], cancel: &Cancel) -> Result<Vec<(Commit, FileChange)>> {
        let options = [&["--follow", "--raw", "--no-abbrev"].map(String::from), options].concat();
        let rows = self.log(&options, path, cancel)?.into_iter();
        Ok(rows.filter_map(|(commit, changes)| Some((commit, changes.into_iter().next()?))).collect())
    }

    fn log(&self, options: &[String], path: &[u8], cancel: &Cancel) -> Result<Vec<(Commit, Vec<FileChange>)>> {
        let ask = || self.git(Subcommand::Log, cancel).args(FORMAT).args(options).path(path).output();
        let output = self.remembered(("log", options, path), &[], ask)?;
        let (mut fields, mut rows) = (output.split_str("\0").peekable(), Vec::new());
        while let Some(commit) = parse_commit(&mut fields) {
            let changes = std::iter::from_fn(|| {
                fields.peek()?.trim_ascii_start().starts_with(b":").then(|| parse_change(&mut fields))?
            });
            rows.push((commit, changes.collect()));
        }
        Ok(rows)
    }
}

fn parse_commit<'a>(fields: &mut impl Iterator<Item = &'a [u8]>) -> Option<Commit> {
    Some(Commit {
        id: ObjectId::parse(fields.next()?)?,
        parents: fields.next()?.split_str(" ").filter_map(ObjectId::parse).collect(),
        author: fields.next()?.to_str_lossy().into_owned(),
        time: fields.next()?.to_str_lossy().parse().unwrap_or(0),
        message: fields.next()?.to_str_lossy().trim().to_owned(),
    })
}

/// `:MODE MODE ID ID STATUS`, a path, and after a rename or a copy a second path.
fn parse_change<'a>(fields: &mut impl Iterator<Item = &'a [u8]>) -> Option<FileChange> {
    let words: Vec<&[u8]> = fields.next()?.trim_ascii_start().strip_prefix(b":")?.split_str(" ").collect();
    let [old_mode, new_mode, old_id, new_id, [status, ..]] = words[..] else { return None };
    let old_path = fields.next()?;
    let new_path = if matches!(status, b'R' | b'C') { fields.next()? } else { old_path };
    let state = |path: &[u8], id, mode| {
        Some(FileState { path: path.to_vec(), id: ObjectId::parse(id)?, is_submodule: mode == SUBMODULE_MODE })
    };
    Some(FileChange {
        before: state(old_path, old_id, old_mode).filter(|_| *status != b'A'),
        after: state(new_path, new_id, new_mode).filter(|_| *status != b'D'),
    })
}
