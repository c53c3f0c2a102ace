//! Opens a project's folders and files. Text comes from the index, so that it agrees with search results. A
//! project that has no catalogue yet is read from disk, under the same rules.

use std::fs::File;
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_index::{BlockCache, Entry};
use symtrail_outline::Outline;
use symtrail_platform::{FileKind, Folder};
use symtrail_protocol::{FolderEntry, FolderEntryKind, Location, PathContent, TextFile};

use crate::decode::original_bytes;
use crate::error::{Error, Result, missing};
use crate::file_info::{EntryKind, FileInfo};
use crate::paths::split_path;
use crate::source::{Lister, LoadedText, Verdict, load_text};
use crate::validators::version_of_file;
use crate::view::View;

/// A file's own bytes.
pub enum RawBytes {
    Stored(Vec<u8>),
    /// The index does not hold binary files.
    OnDisk {
        file: File,
        /// It differs whenever the bytes do.
        version: String,
    },
}

/// What is at a path. The outline is that of a text file that the index does not hold, and is otherwise empty.
pub struct Opened {
    pub content: PathContent,
    pub outline: Outline,
}

impl From<PathContent> for Opened {
    fn from(content: PathContent) -> Opened {
        Opened { content, outline: Outline::default() }
    }
}

impl Opened {
    /// A text file that was read from disk or from git.
    pub fn loaded(entry: FolderEntry, LoadedText { text, language, has_invalid_bytes, outline }: LoadedText) -> Opened {
        let entry = FolderEntry { lines: Some(text.lines().count() as u32), ..entry };
        Opened { content: PathContent::Text(TextFile { entry, text, language, has_invalid_bytes }), outline }
    }
}

impl View {
    /// `path` has no `/` at either end.
    pub fn open(&self, project: &str, path: &[u8]) -> Result<Opened> {
        let Some(indexed) = self.indexed(project)? else { return self.open_on_disk(project, path) };
        let time = self.pinned_time(project);
        let folder = if path.is_empty() { Vec::new() } else { [path, b"/"].concat() };
        if let Some((_, entry)) = indexed.catalogue.find(&folder)? {
            if entry.record.has_read_error && indexed.catalogue.subtree(&folder)?.len() == 1 {
                return Err(unavailable(project, path, entry.detail.as_bstr()));
            }
            let children = indexed.catalogue.children(&folder, indexed.catalogue.subtree(&folder)?)?;
            let entries = children.iter().filter_map(|(entry, _)| self.folder_entry(entry, time).transpose());
            return Ok(sorted_folder(entries.collect::<Result<_>>()?));
        }
        let (_, entry) = indexed.catalogue.find(path)?.ok_or_else(|| missing(project, path))?;
        let listed = self.folder_entry(&entry, time)?.ok_or_else(|| missing(project, path))?;
        let Some(content) = entry.record.content else { return Ok(PathContent::Other(listed).into()) };
        let text = crate::decode::into_string(self.snapshot.content(content)?.text(&mut BlockCache::default())?);
        let FileInfo { language, has_invalid_bytes, .. } = FileInfo::of(&entry.record);

        Ok(PathContent::Text(TextFile { entry: listed, text, language, has_invalid_bytes }).into())
    }

    /// What a listing says of a file that has bytes to give.
    pub fn file_entry(&self, location @ Location { project, path }: &Location) -> Result<FolderEntry> {
        let entry = match self.indexed(project)? {
            Some(indexed) => match indexed.catalogue.find(path)? {
                Some((_, entry)) => self.folder_entry(&entry, self.pinned_time(project))?,
                None => None,
            },
            None => Some(self.find_on_disk(project, path)?.1),
        };
        let is_file = |entry: &FolderEntry| {
            matches!(entry.kind, FolderEntryKind::Text | FolderEntryKind::Binary | FolderEntryKind::Unread { .. })
        };
        entry.filter(is_file).ok_or_else(|| match self.contains(location) {
            Ok(true) => Error::NotFound(format!("{project}/{} is not a file", path.as_bstr())),
            _ => missing(project, path),
        })
    }

    pub fn raw(&self, project: &str, path: &[u8]) -> Result<RawBytes> {
        if let Some(indexed) = self.indexed(project)? {
            let entry = indexed.catalogue.find(path)?.filter(|(_, entry)| FileInfo::of(&entry.record).kind.is_file());
            let (_, Entry { record, detail, .. }) = entry.ok_or_else(|| missing(project, path))?;
            if let Some(content) = record.content {
                return Ok(RawBytes::Stored(original_bytes(&self.snapshot.content(content)?)?));
            }
            self.need_trees()?;
            if self.pinned_commit(project).is_some() {
                return self.pinned_bytes(project, detail, record.size).map(RawBytes::Stored);
            }
        } else if self.find_on_disk(project, path)?.1.kind != FolderEntryKind::Text {
            return Err(missing(project, path));
        }
        let ((folder, name), now) = (split_path(path), SystemTime::now());
        let opened = self.settings.project(project)?.tree().open(folder).and_then(|folder| folder.open_file(name));
        let raw = opened.and_then(|(file, metadata)| {
            Ok(RawBytes::OnDisk { version: version_of_file(&file, &metadata, now)?, file })
        });
        raw.map_err(|error| unavailable(project, path, error))
    }

    /// `None` for what the project leaves out. The entries of a revision have no `time` of their own.
    pub(crate) fn folder_entry(&self, entry: &Entry, time: Option<i64>) -> Result<Option<FolderEntry>> {
        let kind = match FileInfo::of(&entry.record).kind {
            EntryKind::Excluded | EntryKind::Ignored => return Ok(None),
            EntryKind::Folder => FolderEntryKind::Folder,
            EntryKind::Text => FolderEntryKind::Text,
            EntryKind::Binary => FolderEntryKind::Binary,
            EntryKind::Link => FolderEntryKind::Link { target: entry.detail.to_vec() },
            EntryKind::Special => FolderEntryKind::Special,
            EntryKind::Unread => FolderEntryKind::Unread { reason: entry.detail.to_str_lossy().into_owned() },
        };
        Ok(Some(FolderEntry {
            name: split_path(entry.path).1.to_vec(),
            size: if kind == FolderEntryKind::Folder { 0 } else { entry.record.size },
            kind,
            modified: time.unwrap_or(entry.record.modified),
            lines: entry.record.content.map(|id| self.snapshot.content(id)).transpose()?.map(|content| content.lines()),
        }))
    }

    fn open_on_disk(&self, project: &str, path: &[u8]) -> Result<Opened> {
        if path.is_empty() {
            return Ok(sorted_folder(self.list_on_disk(project, b"")?.1));
        }
        let (folder, entry) = self.find_on_disk(project, path)?;
        match entry.kind {
            FolderEntryKind::Folder => return Ok(sorted_folder(self.list_on_disk(project, &[path, b"/"].concat())?.1)),
            FolderEntryKind::Text => {}
            _ => return Ok(PathContent::Other(entry).into()),
        }
        let settings = self.settings.project(project)?;
        let rules = crate::project_settings::FileRules::new(&settings.options)?;
        match load_text(&folder, path, &rules, &settings.tree().disk_path(path)) {
            Ok(Some(loaded)) => Ok(Opened::loaded(entry, loaded)),
            Ok(None) => Ok(PathContent::Other(FolderEntry { kind: FolderEntryKind::Binary, ..entry }).into()),
            Err(error) => Ok(PathContent::Other(FolderEntry {
                kind: FolderEntryKind::Unread { reason: error.to_string() },
                ..entry
            })
            .into()),
        }
    }

    fn find_on_disk(&self, project: &str, path: &[u8]) -> Result<(Folder, FolderEntry)> {
        let (parent, name) = split_path(path);
        let (folder, entries) = self.list_on_disk(project, parent)?;
        Ok((folder, entries.into_iter().find(|entry| entry.name == name).ok_or_else(|| missing(project, path))?))
    }

    /// Every regular file counts as text here, since none is read.
    fn list_on_disk(&self, project: &str, path: &[u8]) -> Result<(Folder, Vec<FolderEntry>)> {
        if self.pinned_commit(project).is_some() {
            return Err(unavailable(project, path, "the revision is not indexed yet"));
        }
        self.need_trees()?;
        if self.is_withheld(project, path)? {
            return Err(missing(project, path));
        }
        let lister = Lister::new(self.settings.project(project)?, self.engine.folder())?;
        let listed = lister.list_alone(path).map_err(|error| unavailable(project, path, error))?;
        let (folder, listing) = listed.ok_or_else(|| missing(project, path))?;
        let entries = listing.entries.into_iter().filter_map(|(name, verdict)| {
            let Verdict::Kept(metadata) = verdict else { return None };
            let kind = match metadata.kind {
                FileKind::File => FolderEntryKind::Text,
                FileKind::Folder if self.is_withheld(project, &[path, &name].concat()).ok()? => return None,
                FileKind::Folder => FolderEntryKind::Folder,
                FileKind::Link => FolderEntryKind::Link { target: folder.link_target(&name).unwrap_or_default() },
                FileKind::Special => FolderEntryKind::Special,
            };
            Some(FolderEntry { name, kind, size: metadata.size, modified: metadata.modified_seconds(), lines: None })
        });
        let entries = entries.collect();
        Ok((folder, entries))
    }
}

pub(crate) fn sorted_folder(mut entries: Vec<FolderEntry>) -> Opened {
    entries.sort_by_cached_key(|entry| {
        (entry.kind != FolderEntryKind::Folder, entry.name.to_ascii_lowercase(), entry.name.clone())
    });
    PathContent::Folder(entries).into()
}

fn unavailable(project: &str, path: &[u8], cause: impl std::fmt::Display) -> Error {
    Error::Unavailable(format!("cannot read {project}/{}: {cause}", path.as_bstr()))
}
