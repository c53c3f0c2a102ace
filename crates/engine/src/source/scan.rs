//! Compares a tree with its catalogue, without reading any file's content.
//!
//! A folder is listed only if its stamp or the rules that reach it have changed. Otherwise its stored entries
//! are the list, and each costs one `stat`.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use symtrail_index::{Catalogue, Change, Entry, EntryPosition, Record};
use symtrail_platform::{FileKind, Folder, Metadata, Stamp};

use super::absence::{UNMOUNTED, holds_no_files, is_gone, is_outage};
use super::git_rules::GitRules;
use super::read::encoding_detail;
use super::{FileToRead, Lister, Verdict};
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::paths::split_path;

/// Each level keeps a folder open, and some stack.
const MAX_DEPTH: usize = 128;

/// A scan of no more folders than this stays on one thread.
const FEW_FOLDERS: usize = 16;

/// The rules stamp of a folder in which no rules begin.
const NO_RULES: Stamp = Stamp(1);

/// Where changes are expected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Focus {
    Everywhere,
    /// Directly in these folders, or anywhere below a new one.
    Folders(BTreeSet<Vec<u8>>),
}

impl Focus {
    pub fn widen(&mut self, more: Focus) {
        match (&mut *self, more) {
            (Focus::Folders(folders), Focus::Folders(more)) => folders.extend(more),
            _ => *self = Focus::Everywhere,
        }
    }

    fn is_on(&self, folder: &[u8]) -> bool {
        match self {
            Focus::Everywhere => true,
            Focus::Folders(folders) => folders.contains(folder),
        }
    }

    fn is_on_or_below(&self, folder: &[u8]) -> bool {
        match self {
            Focus::Everywhere => true,
            Focus::Folders(folders) => {
                folders.range(folder.to_vec()..).next().is_some_and(|next| next.starts_with(folder))
            }
        }
    }
}

#[derive(Default)]
pub struct TreeDiff {
    /// What is known without reading a file.
    pub changes: Vec<Change>,
    pub to_read: Vec<FileToRead>,
    /// The folders that can change with no event in them. Only a scan that watches lists them all.
    pub volatile: Vec<Vec<u8>>,
    /// A file with several names has changed. Its other names may be outside the focus.
    pub has_changed_link: bool,
    /// Some folder is out of reach, and what is stored below it was not compared.
    pub has_missing_folder: bool,
}

/// The folder that has the entry at `path`, and the entry itself if it is a folder.
pub fn folders_holding(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    [split_path(path).0].into_iter().chain(path.ends_with(b"/").then_some(path))
}

impl TreeDiff {
    /// What a later scan must cover to find all this again.
    pub fn focus(&self) -> Focus {
        Focus::Folders(self.folders().map(<[u8]>::to_vec).collect())
    }

    /// The folders that differ. Each may come many times.
    pub fn folders(&self) -> impl Iterator<Item = &[u8]> {
        let paths = self.changes.iter().map(|change| &change.path).chain(self.to_read.iter().map(|file| &file.path));
        paths.flat_map(|path| folders_holding(path))
    }

    fn merged(mut self, mut more: TreeDiff) -> TreeDiff {
        self.changes.append(&mut more.changes);
        self.to_read.append(&mut more.to_read);
        self.volatile.append(&mut more.volatile);
        self.has_changed_link |= more.has_changed_link;
        self.has_missing_folder |= more.has_missing_folder;
        self
    }

    /// Records an entry, unless the catalogue has it already.
    fn put(&mut self, entry: Entry, old: Option<&Stored>) {
        if old.is_none_or(|(old, _)| *old != entry) {
            self.changes.push(Change {
                path: entry.path.to_vec(),
                detail: entry.detail.to_vec(),
                record: Some(entry.record),
            });
        }
    }
}

/// An entry with the positions of everything at or below it.
type Stored<'a> = (Entry<'a>, Range<EntryPosition>);

/// What has changed since the catalogue was made, apart from the files.
pub struct ScanOptions<'a> {
    pub must_list: bool,
    /// Whether a stored file must be read again although it has not changed.
    pub must_read: &'a (dyn Fn(&Entry) -> bool + Sync),
    /// The options and the analysers are the same, so what is stored of a folder that is missing still holds.
    pub has_same_rules: bool,
    /// Another folder has taken the build folder's place, and holds no files.
    pub is_build_unmounted: bool,
    pub watch: Option<Watch<'a>>,
}

/// Is given each folder before anything is read of it, and says whether every later change in it will be reported.
pub type Watch<'a> = &'a (dyn Fn(&[u8], &Folder) -> bool + Sync);

pub struct TreeScanner<'a> {
    lister: &'a Lister<'a>,
    catalogue: Option<Catalogue<'a>>,
    options: &'a ScanOptions<'a>,
    now: SystemTime,
}

struct Visit<'a, 'p> {
    /// Ends in `/`, or is empty.
    path: Vec<u8>,
    old: Option<Stored<'a>>,
    parent_git: Option<&'p Arc<GitRules>>,
    must_list: bool,
    focus: &'p Focus,
    depth: usize,
    parent_device: Option<u64>,
}

/// The folder whose entries are being compared.
struct Parent<'p> {
    folder: &'p Folder,
    git: Option<&'p GitRules>,
    /// If not, neither its names nor git's rules have changed.
    is_listed: bool,
    device: u64,
    /// Whether an entry was met that can change with no event in this folder.
    is_volatile: Cell<bool>,
}

/// `Err` in the result is for the index; `Err` within it means that the tree cannot be opened.
pub fn scan_tree(
    lister: &Lister,
    catalogue: Option<Catalogue>,
    focus: &Focus,
    options: &ScanOptions,
) -> Result<io::Result<TreeDiff>> {
    let scanner = TreeScanner { lister, catalogue, options, now: SystemTime::now() };
    let root = match Folder::open(lister.tree.root) {
        Ok(root) => root,
        Err(error) => return Ok(Err(error)),
    };
    let old = catalogue.map(|catalogue| {
        Ok::<_, crate::error::Error>(catalogue.find(b"")?.map(|(_, entry)| (entry, catalogue.positions())))
    });
    let visit = Visit {
        path: Vec::new(),
        old: old.transpose()?.flatten(),
        parent_git: None,
        must_list: options.must_list,
        focus,
        depth: 0,
        parent_device: None,
    };
    let mut diff = scanner.visit(Ok(root), visit)?;
    diff.to_read.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(Ok(diff))
}

impl<'a> TreeScanner<'a> {
    fn visit(&self, folder: io::Result<Folder>, visit: Visit<'a, '_>) -> Result<TreeDiff> {
        let Visit { path, old, .. } = &visit;
        let is_watched =
            self.options.watch.zip(folder.as_ref().ok()).is_some_and(|(watch, folder)| watch(path, folder));
        let (folder, metadata) = match folder.and_then(|folder| folder.metadata().map(|metadata| (folder, metadata))) {
            Ok(opened) => opened,
            Err(error) => return self.close_off(&visit, &error),
        };
        let old_record = old.as_ref().map(|(entry, _)| entry.record).unwrap_or_default();
        let old_info = FileInfo::of(&old_record);
        let is_mount_point = visit.parent_device.is_some_and(|device| device != metadata.device);
        let is_unmounted = match self.lister.tree.is_build_folder(path) {
            true => self.options.is_build_unmounted,
            false => old_info.is_mount_point && !is_mount_point && holds_no_files(&self.lister.tree.disk_path(path)),
        };
        if is_unmounted && self.may_keep(&visit) {
            return self.close_off(&visit, &io::Error::other(UNMOUNTED));
        }
        let is_unchanged = !visit.must_list && old_record.stamp == metadata.stamp().0;
        let mut names = match (!is_unchanged).then(|| folder.names()).transpose() {
            Ok(names) => names,
            Err(error) => return self.close_off(&visit, &error),
        };

        let marks = names.as_ref().map(|names| Lister::git_marks(|wanted| names.iter().any(|name| name == wanted)));
        let (has_git, has_rule_files) = marks.unwrap_or((old_info.has_git, old_info.has_rule_files));
        let git = self.lister.git_rules(visit.parent_git, path, (has_git, has_rule_files));
        let rules_stamp = match &git {
            Some(git) if has_git || has_rule_files || path.is_empty() => git.stamp(path.is_empty(), self.now),
            _ => NO_RULES,
        };
        let must_list = visit.must_list || rules_stamp == Stamp::UNTRUSTED || rules_stamp.0 != old_record.size;
        if must_list && names.is_none() {
            match folder.names() {
                Ok(listed) => names = Some(listed),
                Err(error) => return self.close_off(&visit, &error),
            }
        }

        // Most queries end here, before the root's entries have been read from the catalogue.
        let has_no_focus = matches!(visit.focus, Focus::Folders(folders) if folders.is_empty());
        if has_no_focus && names.is_none() && self.options.watch.is_none() {
            return Ok(TreeDiff::default());
        }

        let (is_in_focus, stored) = (visit.focus.is_on(path), self.children(&visit)?);
        let mut diff = TreeDiff::default();
        let mut subfolders = Vec::new();
        let mut doubt = None;
        let parent = Parent {
            folder: &folder,
            git: git.as_deref(),
            is_listed: names.is_some(),
            device: metadata.device,
            is_volatile: Cell::default(),
        };
        if let Some(names) = names {
            let listing = self.lister.judge(&folder, path, names, git.as_ref());
            doubt = listing.doubt.map(|cause| format!("files that git may ignore are left out: {cause}"));
            let mut stored: HashMap<&[u8], Stored> =
                stored.into_iter().map(|child| (split_path(child.0.path).1, child)).collect();
            for (name, verdict) in listing.entries {
                let old = stored.remove(&name[..]);
                self.compare(&parent, &[path, &name[..]].concat(), verdict, old, &mut diff, &mut subfolders)?;
            }
            if let Some(name) = self.lister.tree.build_name().filter(|_| path.is_empty()) {
                let old = stored.extract_if(|_, (old, _)| old.path == [name, b"/"].concat()).next();
                subfolders.push(([name, b"/"].concat(), old.map(|(_, old)| old)));
            }
            stored.values().try_for_each(|gone| self.remove(gone, &mut diff))?;
        } else {
            for child in stored {
                let kind = FileInfo::of(&child.0.record).kind;
                if kind == EntryKind::Folder {
                    subfolders.push((child.0.path.to_vec(), Some(child)));
                } else if is_in_focus && !kind.is_hidden() {
                    let verdict =
                        folder.metadata_of(split_path(child.0.path).1).map_or_else(Verdict::Unreadable, Verdict::Kept);
                    self.compare(&parent, child.0.path, verdict, Some(child), &mut diff, &mut subfolders)?;
                }
            }
        }

        let has_unread_rules = doubt.is_some();
        // A repository's rules also lie outside the tree. Those of the root are looked at by every scan.
        let has_outer_rules = has_unread_rules || (has_git && !path.is_empty());
        if self.options.watch.is_some() && (!is_watched || has_outer_rules || parent.is_volatile.get()) {
            diff.volatile.push(path.clone());
        }
        let info =
            FileInfo { has_git, has_rule_files, has_unread_rules, is_mount_point, ..FileInfo::new(EntryKind::Folder) };
        let record = Record {
            stamp: if has_unread_rules { Stamp::UNTRUSTED } else { metadata.stamp_seen_at(self.now) }.0,
            size: rules_stamp.0,
            modified: metadata.modified_seconds(),
            attributes: info.bits(),
            has_read_error: has_unread_rules,
            ..Record::default()
        };
        diff.put(Entry { path, detail: doubt.as_deref().unwrap_or_default().as_bytes(), record }, old.as_ref());

        let with_focus = |(path, old): (Vec<u8>, Option<Stored<'a>>)| {
            // A folder that was moved here brings no hints for what is in it.
            let is_replaced = || {
                let now = folder.metadata_of(split_path(&path).1).ok();
                now.map(|now| now.stamp().0) != old.as_ref().map(|(old, _)| old.record.stamp)
            };
            let focus = match visit.focus {
                Focus::Folders(_) if must_list || ((is_in_focus || !is_unchanged) && is_replaced()) => {
                    &Focus::Everywhere
                }
                focus => Some(focus).filter(|focus| focus.is_on_or_below(&path))?,
            };
            Some((path, old, focus))
        };
        let visit_subfolder = |(path, old, focus): (Vec<u8>, _, _)| {
            let opened = match visit.depth {
                MAX_DEPTH => Err(io::Error::other(format!("it is more than {MAX_DEPTH} folders deep"))),
                0 => self.lister.tree.open(&path),
                _ => folder.subfolder(split_path(&path).1),
            };
            let (depth, parent_device) = (visit.depth + 1, Some(metadata.device));
            self.visit(opened, Visit { path, old, parent_git: git.as_ref(), must_list, focus, depth, parent_device })
        };
        let subfolders: Vec<_> = subfolders.into_iter().filter_map(with_focus).collect();
        // Starting threads would cost a narrow scan more than all the rest.
        if matches!(visit.focus, Focus::Folders(folders) if folders.len() <= FEW_FOLDERS) && !must_list {
            return subfolders.into_iter().try_fold(diff, |diff, it| Ok(diff.merged(visit_subfolder(it)?)));
        }
        let below =
            subfolders.into_par_iter().map(visit_subfolder).try_reduce(TreeDiff::default, |a, b| Ok(a.merged(b)))?;
        Ok(diff.merged(below))
    }

    fn children(&self, visit: &Visit<'a, '_>) -> Result<Vec<Stored<'a>>> {
        let Some((catalogue, (_, subtree))) = self.catalogue.zip(visit.old.as_ref()) else { return Ok(Vec::new()) };
        Ok(catalogue.children(&visit.path, subtree.clone())?)
    }

    /// Compares one entry with what is stored for its name. `path` has no `/` at its end.
    fn compare(
        &self,
        parent: &Parent,
        path: &[u8],
        verdict: Verdict,
        mut old: Option<Stored<'a>>,
        diff: &mut TreeDiff,
        subfolders: &mut Vec<(Vec<u8>, Option<Stored<'a>>)>,
    ) -> Result<()> {
        let is_linked = matches!(&verdict, Verdict::Kept(it) if it.kind == FileKind::File && it.has_other_names);
        let is_mounted =
            matches!(&verdict, Verdict::Kept(it) if it.kind == FileKind::File && it.device != parent.device);
        if is_linked || is_mounted || matches!(verdict, Verdict::Unreadable(_)) {
            parent.is_volatile.set(true);
        }
        // A mount point whose file server is down cannot even be told to be a folder.
        let was_folder = old.as_ref().is_some_and(|(old, _)| old.path.ends_with(b"/"));
        if was_folder && matches!(&verdict, Verdict::Unreadable(error) if is_outage(error)) {
            subfolders.push(([path, b"/"].concat(), old));
            return Ok(());
        }
        let is_folder = matches!(&verdict, Verdict::Kept(metadata) if metadata.kind == FileKind::Folder);
        let is_gone = matches!(&verdict, Verdict::Unreadable(error) if error.kind() == ErrorKind::NotFound);
        if let Some(replaced) = old.take_if(|(old, _)| is_gone || old.path.ends_with(b"/") != is_folder) {
            self.remove(&replaced, diff)?;
        }
        let record = |kind: EntryKind| Record { attributes: FileInfo::new(kind).bits(), ..Record::default() };
        let dated = |kind, metadata: &Metadata| Record { modified: metadata.modified_seconds(), ..record(kind) };
        let mut put = |record, detail: &[u8]| diff.put(Entry { path, detail, record }, old.as_ref());
        match verdict {
            Verdict::Excluded => put(record(EntryKind::Excluded), b""),
            Verdict::Ignored => put(record(EntryKind::Ignored), b""),
            Verdict::Unreadable(_) if is_gone => {}
            Verdict::Unreadable(error) => {
                put(Record { has_read_error: true, ..record(EntryKind::Unread) }, error.to_string().as_bytes())
            }
            Verdict::Kept(metadata) => match metadata.kind {
                FileKind::Folder => subfolders.push(([path, b"/"].concat(), old)),
                FileKind::Special => put(record(EntryKind::Special), b""),
                FileKind::Link => put(
                    dated(EntryKind::Link, &metadata),
                    &parent.folder.link_target(split_path(path).1).unwrap_or_default(),
                ),
                FileKind::File => {
                    let declared = || parent.git?.declared_encoding(split_path(path).1);
                    let is_current = |(old, _): Stored| {
                        let was_read = || FileInfo::of(&old.record).kind != EntryKind::Unread;
                        old.record.stamp == metadata.stamp().0
                            && !(self.options.must_read)(&old)
                            && !(parent.is_listed && was_read() && old.detail != encoding_detail(declared()))
                    };
                    if !old.is_some_and(is_current) {
                        diff.has_changed_link |= is_linked;
                        diff.to_read.push(FileToRead {
                            path: path.to_vec(),
                            size: metadata.size,
                            declared: declared(),
                        });
                    }
                }
            },
        }
        Ok(())
    }

    /// Records a folder that cannot be opened or listed. If it is only missing or unmounted, what it held is kept.
    fn close_off(&self, visit: &Visit<'a, '_>, error: &io::Error) -> Result<TreeDiff> {
        let mut diff = TreeDiff { volatile: vec![visit.path.clone()], ..TreeDiff::default() };
        let is_build = self.lister.tree.is_build_folder(&visit.path);
        // A build folder keeps its entry, since nothing in the root changes when it comes back.
        if is_gone(error) && !is_build {
            visit.old.iter().try_for_each(|gone| self.remove(gone, &mut diff))?;
            return Ok(diff);
        }
        let is_missing = (is_gone(error) || is_outage(error)) && self.may_keep(visit);
        diff.has_missing_folder = is_missing;
        if !is_missing {
            self.children(visit)?.iter().try_for_each(|child| self.remove(child, &mut diff))?;
        }
        let is_mount_point = visit.old.as_ref().is_some_and(|(old, _)| FileInfo::of(&old.record).is_mount_point);
        let attributes = FileInfo { is_missing, is_mount_point, ..FileInfo::new(EntryKind::Folder) }.bits();
        let record = Record { attributes, has_read_error: is_missing || !is_gone(error), ..Record::default() };
        let detail = match (is_missing, self.lister.tree.disk_path(&visit.path).display()) {
            (true, folder) if is_build => format!("cannot read {folder}: {error}; `index --generated ''` drops it"),
            (true, folder) => format!("cannot read {folder}: {error}"),
            (false, _) => error.to_string(),
        };
        diff.put(Entry { path: &visit.path, detail: detail.as_bytes(), record }, visit.old.as_ref());
        Ok(diff)
    }

    /// Whether any files are stored below the folder, and would be read the same way now.
    fn may_keep(&self, visit: &Visit) -> bool {
        let Some((catalogue, (_, subtree))) = self.catalogue.zip(visit.old.as_ref()) else { return false };
        let mut entries = catalogue.entries(subtree.clone()).flatten();
        self.options.has_same_rules && entries.any(|entry| FileInfo::of(&entry.record).kind.is_file())
    }

    fn remove(&self, (_, subtree): &Stored, diff: &mut TreeDiff) -> Result<()> {
        for entry in self.catalogue.iter().flat_map(|catalogue| catalogue.entries(subtree.clone())) {
            diff.changes.push(Change { path: entry?.path.to_vec(), detail: Vec::new(), record: None });
        }
        Ok(())
    }
}
