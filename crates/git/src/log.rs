//! Lists the commits that changed a path, and the files that a commit changed.

use std::collections::HashMap;
use std::iter::Peekable;
use std::ops::Range;

use bstr::ByteSlice;

use crate::clones::rename_option;
use crate::{Cancel, Changeset, FileChange, FileLog, FileState, ObjectId, Renames, Repository, Result, Subcommand};

/// Fields are separated by NUL, the one byte that no name or message can contain.
pub(crate) const FORMAT: [&str; 2] = ["-z", "--format=%H%x00%P%x00%an%x00%ae%x00%at%x00%ct%x00%B"];

const SUBMODULE_MODE: &[u8] = b"160000";
const ABSENT_MODE: &[u8] = b"000000";

impl Repository {
    /// Reads one commit's metadata.
    pub fn commit(&self, id: &ObjectId, cancel: &Cancel) -> Result<Changeset> {
        let found = self.folder_log(id, b"", 0..1, cancel)?.pop();
        found.ok_or_else(|| self.unknown_revision(id.as_str()))
    }

    /// Returns the range `rows` of the commits that changed anything in a folder, newest first.
    pub fn folder_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        rows: Range<usize>,
        cancel: &Cancel,
    ) -> Result<Vec<Changeset>> {
        let options = [format!("--skip={}", rows.start), format!("--max-count={}", rows.len()), start.to_string()];
        Ok(self.log(&options, path, cancel)?.into_iter().map(|(commit, _)| commit).collect())
    }

    /// How many rows [`Repository::folder_log`] has in all.
    pub fn folder_log_length(&self, start: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<usize> {
        let run = || self.git(Subcommand::RevList, cancel).args([start.as_str()]).path(path).output();
        Ok(self.cached(("ids of log", start.as_str(), path), &[], run)?.lines().count())
    }

    /// Returns the newest `count` commits that changed a file, following renames. A merge is included if the file
    /// differs from its version in every parent.
    ///
    /// There is no offset parameter, since git loses track of a rename among the commits that `--skip` leaves out.
    pub fn file_log(&self, start: &ObjectId, path: &[u8], count: usize, cancel: &Cancel) -> Result<FileLog> {
        // `git log --follow` shows either no merges or all of them, so the relevant ones come from a second log.
        let (followed, with_merges) = std::thread::scope(|threads| {
            let with_merges = threads.spawn(|| self.simplified_file_log(start, path, count, cancel));
            let followed = self.follow(&[format!("--max-count={count}"), start.to_string()], path, cancel);
            (followed, with_merges.join().expect("reading a log does not panic"))
        });
        let ((mut rows, renames), mut at) = (followed?, 0);
        for (commit, change) in with_merges? {
            if commit.parents.len() > 1 {
                at += rows[at..].iter().take_while(|(other, _)| other.committed > commit.committed).count();
                rows.insert(at, (commit, change));
                at += 1;
            } else if let Some(offset) = rows[at..].iter().position(|(other, _)| other.id == commit.id) {
                at += offset + 1;
            }
        }
        rows.truncate(count);
        let may_end_at_rename = match rows.last() {
            Some((oldest, FileChange { before: None, .. })) if renames == Renames::Exact => {
                self.changes(oldest, b"", cancel)?.iter().any(|change| change.after.is_none())
            }
            _ => false,
        };
        Ok(FileLog { rows, may_end_at_rename })
    }

    /// The names that the file at `path` in `start` has had since `earlier`, oldest first.
    pub fn former_names(
        &self,
        start: &ObjectId,
        path: &[u8],
        earlier: &ObjectId,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<u8>>> {
        let changes = self.follow(&[format!("{earlier}..{start}")], path, cancel)?.0.into_iter().rev();
        let mut names: Vec<_> = changes.filter_map(|(_, change)| Some(change.before?.path)).collect();
        names.dedup();
        Ok(names)
    }

    /// What a commit changed below `path`, compared with its first parent.
    pub fn changes(&self, commit: &Changeset, path: &[u8], cancel: &Cancel) -> Result<Vec<FileChange>> {
        let (output, _) = Renames::best_possible(|renames| {
            self.cached(("changes", &commit.id, path, rename_option(renames)), &[], || {
                let commits = commit.parents.first().into_iter().chain([&commit.id]).map(ObjectId::as_str);
                let options = ["-r", "-z", "--raw", "--no-abbrev", "--root", "--no-commit-id", rename_option(renames)];
                self.git(Subcommand::DiffTree, cancel).args(options).args(commits).path(path).output()
            })
        })?;
        let mut fields = output.split_str("\0");
        Ok(std::iter::from_fn(|| parse_change(&mut fields)).collect())
    }

    /// Like [`Repository::changes`] for many commits, with one process and no rename detection. Commits that changed
    /// nothing below `path` are left out.
    pub fn changes_of_all(
        &self,
        commits: &[Changeset],
        path: &[u8],
        cancel: &Cancel,
    ) -> Result<HashMap<ObjectId, Vec<FileChange>>> {
        let line = |Changeset { id, parents, .. }: &Changeset| match parents.first() {
            Some(parent) => format!("{id} {parent}\n"),
            None => format!("{id}\n"),
        };
        let input: String = commits.iter().map(line).collect();
        let output = self.cached(("changes of all", &input, path), &[], || {
            let options = ["--stdin", "-r", "-z", "--raw", "--no-abbrev", "--root", "--no-renames"];
            self.git(Subcommand::DiffTree, cancel).args(options).path(path).input(input.clone().into_bytes()).output()
        })?;
        let mut fields = output.split_str("\0").peekable();
        Ok(std::iter::from_fn(|| Some((ObjectId::parse(fields.next()?)?, parse_changes(&mut fields)))).collect())
    }

    /// Returns the newest `count` commits of git's simplified history of a file, which includes the merges that changed
    /// it. It runs one `git log` for each name that the file has had, each ending at the commit that introduced the
    /// name.
    fn simplified_file_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<(Changeset, FileChange)>> {
        let (mut rows, mut next) = (Vec::new(), Some((start.clone(), path.to_vec())));
        while let Some((start, path)) = next.take() {
            let limit = format!("--max-count={}", count - rows.len());
            let options = ["-c", "--raw", "--no-abbrev", "--remove-empty", &limit, start.as_str()].map(String::from);
            let found: Vec<_> = first_changes(self.log(&options, &path, cancel)?).collect();
            if let Some((oldest, FileChange { before: None, .. })) = found.last()
                && let [parent] = &oldest.parents[..]
                && rows.len() + found.len() < count
            {
                let renamed = self.follow(&["--max-count=1".to_owned(), oldest.id.to_string()], &path, cancel)?.0.pop();
                next = renamed.and_then(|(_, change)| Some((parent.clone(), change.before?.path)));
            }
            rows.extend(found);
        }
        Ok(rows)
    }

    fn follow(
        &self,
        options: &[String],
        path: &[u8],
        cancel: &Cancel,
    ) -> Result<(Vec<(Changeset, FileChange)>, Renames)> {
        Renames::best_possible(|renames| {
            let options =
                [&["--follow", "--raw", "--no-abbrev", rename_option(renames)].map(String::from), options].concat();
            Ok(first_changes(self.log(&options, path, cancel)?).collect())
        })
    }

    fn log(&self, options: &[String], path: &[u8], cancel: &Cancel) -> Result<Vec<(Changeset, Vec<FileChange>)>> {
        let run = || self.git(Subcommand::Log, cancel).args(FORMAT).args(options).path(path).output();
        Ok(parse_log(&self.cached(("log", options, path), &[], run)?))
    }
}

/// Parses `git log` in this module's format, with any `--raw` changes that follow each commit.
pub fn parse_log(output: &[u8]) -> Vec<(Changeset, Vec<FileChange>)> {
    let mut fields = output.split_str("\0").peekable();
    std::iter::from_fn(|| Some((parse_commit(&mut fields)?, parse_changes(&mut fields)))).collect()
}

fn first_changes(rows: Vec<(Changeset, Vec<FileChange>)>) -> impl Iterator<Item = (Changeset, FileChange)> {
    rows.into_iter().filter_map(|(commit, changes)| Some((commit, changes.into_iter().next()?)))
}

pub(crate) fn parse_commit<'a>(fields: &mut impl Iterator<Item = &'a [u8]>) -> Option<Changeset> {
    Some(Changeset {
        id: ObjectId::parse(fields.next()?)?,
        parents: fields.next()?.split_str(" ").filter_map(ObjectId::parse).collect(),
        author: fields.next()?.to_str_lossy().into_owned(),
        author_email: fields.next()?.to_str_lossy().into_owned(),
        time: fields.next()?.to_str_lossy().parse().unwrap_or(0),
        committed: fields.next()?.to_str_lossy().parse().unwrap_or(0),
        message: fields.next()?.to_str_lossy().trim().to_owned(),
    })
}

/// Parses the changes that follow a commit. For a merge, an empty field comes first.
fn parse_changes<'a>(fields: &mut Peekable<impl Iterator<Item = &'a [u8]>>) -> Vec<FileChange> {
    fields.next_if(|field| field.is_empty());
    let next = || fields.peek()?.trim_ascii_start().starts_with(b":").then(|| parse_change(fields))?;
    std::iter::from_fn(next).collect()
}

/// Parses `:MODE MODE ID ID STATUS` and a path, followed by a second path for a rename or a copy. A merge has one more
/// colon, mode and id for each further parent, and only one path.
fn parse_change<'a>(fields: &mut impl Iterator<Item = &'a [u8]>) -> Option<FileChange> {
    let words = fields.next()?.trim_ascii_start().strip_prefix(b":")?.trim_start_with(|c| c == ':');
    let words: Vec<&[u8]> = words.split_str(" ").collect();
    let (status, sides) = words.split_last()?;
    let ([old_mode, .., new_mode], [old_id, .., new_id]) = sides.split_at(sides.len() / 2) else { return None };
    let old_path = fields.next()?;
    let new_path = if matches!(status, [b'R' | b'C', b'0'..=b'9', ..]) { fields.next()? } else { old_path };
    let state = |path: &[u8], id: &[u8], mode: &[u8]| {
        let id = ObjectId::parse(id).filter(|_| mode != ABSENT_MODE)?;
        let (is_submodule, mode) = (mode == SUBMODULE_MODE, u32::from_str_radix(mode.to_str().ok()?, 8).ok()?);
        Some(FileState { path: path.to_vec(), id, is_submodule, mode })
    };
    Some(FileChange { before: state(old_path, old_id, old_mode), after: state(new_path, new_id, new_mode) })
}
