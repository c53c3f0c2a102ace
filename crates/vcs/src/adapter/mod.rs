//! Makes a [`Vcs`] of a program that can list commits, show a file and annotate it.
//!
//! Such a system has no ids for files and folders, so each goes by the id of the commit that it was read from.

mod lines;
mod scan;

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_cancel::Cancel;

use crate::{
    BlamedLine, ChangeFilter, ChangeScan, ChangesByCommit, Changeset, Error, FileChange, FileLog, FileState,
    LineChange, LineOrigin, NodeKind, ObjectId, PublicHistory, Renames, Result, Tags, TreeEntry, Vcs, bulk,
    is_plain_revision,
};

/// A commit, with all that it changed if that was asked for.
pub(crate) type Entry = (Changeset, Vec<FileChange>);

/// Which commits a program is asked for. They come newest first.
#[derive(Clone, Copy)]
pub enum Commits<'a> {
    /// Just these, in this order.
    Listed(&'a [ObjectId]),
    /// The first so many from a commit back that changed a folder.
    OfFolder(&'a ObjectId, &'a [u8], usize),
    /// The same for a file, under all its names.
    OfFile(&'a ObjectId, &'a [u8], usize),
}

/// What a system's own program must tell.
pub trait Program: Send + Sync {
    const NAME: &str;
    /// The length of what a patch has before each path, such as `a/`.
    const PATCH_PREFIX_BYTES: usize;

    fn top(&self) -> &Path;
    fn current(&self, cancel: &Cancel) -> Result<Option<ObjectId>>;
    /// `revision` is a plain one. `None` if it names nothing that may be shown.
    fn resolve(&self, revision: &str, cancel: &Cancel) -> Result<Option<ObjectId>>;
    fn tags(&self, cancel: &Cancel) -> Result<Tags>;
    fn log(&self, commits: Commits, with_changes: bool, cancel: &Cancel) -> Result<Vec<Entry>>;
    /// As [`Vcs::ancestry`], with merges or without.
    fn ancestry(&self, tip: &ObjectId, with_merges: bool, cancel: &Cancel) -> Result<Vec<u8>>;
    /// The entries of a folder. There are none if it does not exist.
    fn list(&self, commit: &ObjectId, folder: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>>;
    fn cat(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>>;
    /// For each line, the commit that last changed it, and its number there if the program says.
    fn annotate(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Vec<(ObjectId, Option<u32>)>>;
    /// A unified diff without context for each of `commits`.
    fn patches(&self, commits: &[ObjectId], cancel: &Cancel) -> Result<Vec<Vec<u8>>>;
}

/// A [`Mercurial`](crate::Mercurial) or a [`Subversion`](crate::Subversion) as a [`Vcs`].
pub struct Adapter<P>(pub P);

/// What a commit did to its files, as a program lists that.
#[derive(Default)]
pub(crate) struct Listed {
    pub added: Vec<Vec<u8>>,
    pub deleted: Vec<Vec<u8>>,
    pub modified: Vec<Vec<u8>>,
    /// The file that an added one was copied from.
    pub sources: HashMap<Vec<u8>, Vec<u8>>,
}

impl Listed {
    /// In path order. A copy of a file that the commit deletes is a rename.
    pub fn changes(self, commit: &Changeset) -> Vec<FileChange> {
        let state = |id: &ObjectId, path: &[u8]| FileState {
            path: path.to_vec(),
            id: id.clone(),
            is_submodule: false,
            mode: 0o100644,
        };
        let change = |before: Option<&[u8]>, after: Option<&[u8]>| FileChange {
            before: commit.parents.first().zip(before).map(|(parent, path)| state(parent, path)),
            after: after.map(|path| state(&commit.id, path)),
        };
        let mut deleted: HashSet<&[u8]> = self.deleted.iter().map(Vec::as_slice).collect();
        let mut changes = Vec::from_iter(self.modified.iter().map(|path| change(Some(path), Some(path))));
        for path in &self.added {
            changes.push(change(self.sources.get(path).and_then(|source| deleted.take(&source[..])), Some(path)));
        }
        changes.extend(deleted.into_iter().map(|path| change(Some(path), None)));
        changes.retain(|change| change.path().is_some());
        changes.sort_by(|a, b| a.path().cmp(&b.path()));
        changes
    }
}

fn is_below(change: &FileChange, folder: &[u8]) -> bool {
    let holds =
        |state: &FileState| folder.is_empty() || matches!(state.path.strip_prefix(folder), Some([] | [b'/', ..]));
    change.before.iter().chain(&change.after).any(holds)
}

fn parse_ids(lines: &[u8]) -> Vec<ObjectId> {
    lines
        .lines()
        .filter_map(|id| ObjectId::parse(id).or_else(|| Some(ObjectId::numbered(id.to_str().ok()?.parse().ok()?))))
        .collect()
}

impl<P: Program> Adapter<P> {
    fn entries(&self, ids: &[ObjectId], with_changes: bool, cancel: &Cancel) -> Result<Vec<Entry>> {
        // A command line holds only so many.
        const BATCH: usize = 512;
        let batches = ids.chunks(BATCH).map(|ids| self.0.log(Commits::Listed(ids), with_changes, cancel));
        Ok(batches.collect::<Result<Vec<_>>>()?.concat())
    }
}

impl<P: Program> Vcs for Adapter<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    fn work_tree(&self) -> Option<&Path> {
        Some(self.0.top())
    }

    fn current_commit(&self, cancel: &Cancel) -> Result<Option<ObjectId>> {
        self.0.current(cancel)
    }

    fn resolve(&self, revision: &str, _public: &PublicHistory, cancel: &Cancel) -> Result<ObjectId> {
        if !is_plain_revision(revision) {
            return Err(Error::MalformedRevision(revision.to_owned()));
        }
        self.0
            .resolve(revision, cancel)?
            .ok_or_else(|| Error::UnknownRevision { revision: revision.to_owned(), is_shallow: false })
    }

    fn tags(&self, cancel: &Cancel) -> Result<Tags> {
        self.0.tags(cancel)
    }

    fn commit(&self, id: &ObjectId, cancel: &Cancel) -> Result<Changeset> {
        let found = self.folder_log(id, b"", 0..1, cancel)?.pop();
        found.ok_or_else(|| Error::UnknownRevision { revision: id.to_string(), is_shallow: false })
    }

    fn commits(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<Changeset>> {
        Ok(self.entries(&parse_ids(ids), false, cancel)?.into_iter().map(|(commit, _)| commit).collect())
    }

    fn folder_log(&self, start: &ObjectId, path: &[u8], rows: Range<usize>, cancel: &Cancel) -> Result<Vec<Changeset>> {
        let entries = self.0.log(Commits::OfFolder(start, path, rows.end), false, cancel)?;
        Ok(entries.into_iter().skip(rows.start).map(|(commit, _)| commit).collect())
    }

    fn folder_log_length(&self, start: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<usize> {
        Ok(self.folder_log(start, path, 0..usize::MAX, cancel)?.len())
    }

    fn file_log(&self, start: &ObjectId, path: &[u8], count: usize, cancel: &Cancel) -> Result<FileLog> {
        // A branch may go on under a name that another has given up.
        let (mut names, mut rows) = (vec![path.to_vec()], Vec::new());
        for (commit, mut changes) in self.0.log(Commits::OfFile(start, path, count), true, cancel)? {
            let Some(at) = names.iter().rev().find_map(|name| changes.iter().position(|it| it.path() == Some(name)))
            else {
                continue;
            };
            let change = changes.swap_remove(at);
            names.extend(change.before.iter().map(|state| state.path.clone()).find(|name| !names.contains(name)));
            rows.push((commit, change));
        }
        Ok(FileLog { rows, may_end_at_rename: false })
    }

    fn former_names(
        &self,
        start: &ObjectId,
        path: &[u8],
        _earlier: &ObjectId,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<u8>>> {
        let rows = self.file_log(start, path, usize::MAX, cancel)?.rows.into_iter().rev();
        let mut names: Vec<_> = rows.filter_map(|(_, change)| Some(change.before?.path)).collect();
        names.dedup();
        Ok(names)
    }

    fn line_log(
        &self,
        start: &ObjectId,
        path: &[u8],
        lines: &RangeInclusive<u32>,
        count: usize,
        cancel: &Cancel,
    ) -> Result<Vec<LineChange>> {
        let text = |state: &FileState| Ok(self.0.cat(&state.id, &state.path, cancel)?.to_str_lossy().into_owned());
        let current = self.0.cat(start, path, cancel)?.to_str_lossy().into_owned();
        lines::follow(self.file_log(start, path, usize::MAX, cancel)?, current, lines.clone(), count, text)
    }

    fn changes(&self, commit: &Changeset, path: &[u8], cancel: &Cancel) -> Result<Vec<FileChange>> {
        Ok(self.changes_of_all(std::slice::from_ref(commit), path, cancel)?.remove(&commit.id).unwrap_or_default())
    }

    fn changes_of_all(&self, commits: &[Changeset], path: &[u8], cancel: &Cancel) -> Result<ChangesByCommit> {
        let mut entries = self.entries(&Vec::from_iter(commits.iter().map(|it| it.id.clone())), true, cancel)?;
        entries.iter_mut().for_each(|(_, changes)| changes.retain(|change| is_below(change, path)));
        Ok(entries
            .into_iter()
            .filter(|(_, changes)| !changes.is_empty())
            .map(|(commit, changes)| (commit.id, changes))
            .collect())
    }

    fn node(&self, commit: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Option<TreeEntry>> {
        if path.is_empty() {
            return Ok(Some(TreeEntry { name: Vec::new(), kind: NodeKind::Folder, id: commit.clone(), size: 0 }));
        }
        let (folder, name) = path.rsplit_once_str("/").unwrap_or((b"", path));
        Ok(self.0.list(commit, folder, cancel)?.into_iter().find(|entry| entry.name == name))
    }

    fn children(&self, folder: &TreeEntry, path: &[u8], cancel: &Cancel) -> Result<Vec<TreeEntry>> {
        self.0.list(&folder.id, path, cancel)
    }

    fn blob(&self, id: &ObjectId, path: &[u8], cancel: &Cancel) -> Result<Arc<[u8]>> {
        self.0.cat(id, path, cancel)
    }

    fn blame(&self, commit: &ObjectId, path: &[u8], _ignored: &[ObjectId], cancel: &Cancel) -> Result<Vec<BlamedLine>> {
        let (lines, log) = std::thread::scope(|threads| {
            let log = threads.spawn(|| self.file_log(commit, path, usize::MAX, cancel));
            (self.0.annotate(commit, path, cancel), log.join().expect("reading a log does not panic"))
        });
        let (lines, rows) = (lines?, log?.rows);
        // A line of a copied file may be older than the file's log. It counts for the commit that made the copy.
        let origins = Vec::from_iter(rows.into_iter().filter_map(|(commit, change)| {
            let Changeset { id, author, author_email, time, message, .. } = commit;
            let (summary, path) = (message.lines().next().unwrap_or_default().to_owned(), change.after?.path);
            let previous = change.before.map(|state| (state.id, state.path));
            Some(Arc::new(LineOrigin { commit: id, author, author_email, time, summary, path, previous }))
        }));
        let by_id: HashMap<_, _> = origins.iter().map(|origin| (&origin.commit, origin)).collect();
        let blamed = (1..).zip(&lines).map(|(here, (id, number))| {
            let origin = by_id.get(id).copied().or(origins.last());
            let origin = origin.ok_or_else(|| Error::Failed(P::NAME, "it has no log of this file".to_owned()))?;
            Ok(BlamedLine { origin: origin.clone(), number: number.unwrap_or(here) })
        });
        blamed.collect()
    }

    fn ancestry(&self, tip: &ObjectId, cancel: &Cancel) -> Result<Vec<u8>> {
        self.0.ancestry(tip, false, cancel)
    }

    fn messages(&self, ids: &[u8], cancel: &Cancel) -> Result<Vec<u8>> {
        Ok(bulk::write_messages(&self.commits(ids, cancel)?))
    }

    fn touches(&self, ids: &[u8], _renames: Renames, cancel: &Cancel) -> Result<Vec<u8>> {
        Ok(bulk::write_touches(&self.entries(&parse_ids(ids), true, cancel)?))
    }

    fn scan<'a>(
        &'a self,
        filter: ChangeFilter<'a>,
        _cores: usize,
        cancel: &'a Cancel,
    ) -> Result<Box<dyn ChangeScan + 'a>> {
        Ok(Box::new(scan::PatchScan { adapter: self, filter, cancel, _slot: crate::SEARCHES.wait(cancel)? }))
    }
}
