//! One numbering for the files of several projects, and what each number stands for.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use symtrail_index::BlockCache;
use symtrail_lang::Language;
use symtrail_outline::Outline;
use symtrail_protocol::{Location, StoredProject};
use symtrail_resolve::FileId;

use super::foreign::ForeignShards;
use super::foreign_files::ForeignFile;
use super::{Neighbours, OUTSIDE, OutsideFile};
use crate::decode::into_string;
use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::view::{Indexed, View};

/// The ids from here on are the resolver's own, and that of the file outside.
const END_OF_IDS: usize = 4_000_000_000;

const FILES_HELD: usize = 1024;

/// A project, with the id of its first file.
#[derive(Clone, Copy)]
pub(super) struct Numbered<'a> {
    pub indexed: Indexed<'a>,
    pub first_id: u32,
}

impl Numbered<'_> {
    pub fn id(&self, position: usize) -> FileId {
        FileId(self.first_id + position as u32)
    }

    pub fn holds(&self, file: FileId) -> bool {
        (self.first_id as usize..self.first_id as usize + self.positions()).contains(&(file.0 as usize))
    }

    fn positions(&self) -> usize {
        self.indexed.catalogue.positions().end
    }
}

/// Where a neighbour's files are.
pub(super) enum Holder<'a> {
    Here(Numbered<'a>),
    OtherShard(&'a StoredProject),
}

/// What an id stands for.
enum Meaning<'f> {
    Outside(&'f OutsideFile),
    Stored(File<'f>),
    Foreign(Arc<ForeignFile>, &'f ForeignShards<'f>),
}

/// What a project shares with its neighbours.
pub(super) struct NumberedFiles<'a> {
    view: &'a View,
    first: Numbered<'a>,
    neighbours: &'a [String],
    pub shards: Option<&'a ForeignShards<'a>>,
    /// Each after the id of its first file. Most questions never leave their project, and open no other.
    others: OnceLock<Vec<(u32, Holder<'a>)>>,
    /// The files of other shards that lookups have named.
    pub foreign: Mutex<HashMap<FileId, Arc<ForeignFile>>>,
    pub outside: Option<OutsideFile>,
    /// The resolver cannot hear of damage, so it is kept here and voids the answer.
    pub failure: Mutex<Option<Error>>,
    files_read: AtomicUsize,
}

impl<'a> NumberedFiles<'a> {
    pub fn new(view: &'a View, first: Numbered<'a>, outside: Option<OutsideFile>, neighbours: Neighbours<'a>) -> Self {
        NumberedFiles {
            view,
            first,
            neighbours: neighbours.names,
            shards: neighbours.shards,
            others: OnceLock::new(),
            foreign: Mutex::default(),
            outside,
            failure: Mutex::new(None),
            files_read: AtomicUsize::new(0),
        }
    }

    pub fn noting<T: Default>(&self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            T::default()
        })
    }

    /// A digest of all that the numbered files depend on. `None` after a failure, or with a file from outside.
    pub fn version(&self) -> Option<[u8; 32]> {
        let mut hasher = blake3::Hasher::new();
        let mut add = |part: &[u8]| _ = hasher.update(&part.len().to_le_bytes()).update(part);
        add(&[self.first.indexed.has_current_analyses.into()]);
        for name in [self.first.indexed.name].into_iter().chain(self.neighbours.iter().map(String::as_str)) {
            add(name.as_bytes());
            add(self.view.project_version(name).as_bytes());
        }
        for project in self.shards.into_iter().flat_map(ForeignShards::projects) {
            add(project.name.as_bytes());
            add(project.version.as_bytes());
        }
        let has_failed = self.failure.lock().is_some() || self.shards.is_some_and(ForeignShards::has_gaps);
        (self.outside.is_none() && !has_failed).then(|| hasher.finalize().into())
    }

    /// The neighbours in the order of their ids, which is the same whichever shards hold them: working trees before
    /// revisions, and then by name.
    pub fn others(&self) -> &[(u32, Holder<'a>)] {
        self.others.get_or_init(|| {
            let names = self.neighbours.iter().filter(|&name| name != self.first.indexed.name);
            let here = names.filter_map(|name| self.noting(self.view.indexed(name))).map(|indexed| {
                let is_revision = self.view.settings.projects.get(indexed.name).is_some_and(|it| it.pin.is_some());
                ((is_revision, indexed.name), Holder::Here(Numbered { indexed, first_id: 0 }))
            });
            let foreign = self.shards.into_iter().flat_map(ForeignShards::projects);
            let foreign = foreign.map(|it| ((it.revision.is_some(), it.name.as_str()), Holder::OtherShard(it)));
            let mut all = Vec::from_iter(here.chain(foreign));
            all.sort_by_key(|(order, _)| *order);
            let mut end = self.first.positions();
            let numbered = all.into_iter().map_while(|(_, mut holder)| {
                let first_id = end as u32;
                end += match &mut holder {
                    Holder::Here(numbered) => {
                        numbered.first_id = first_id;
                        numbered.positions()
                    }
                    Holder::OtherShard(project) => project.positions as usize,
                };
                (end < END_OF_IDS).then_some((first_id, holder))
            });
            numbered.collect()
        })
    }

    /// Which of [`NumberedFiles::others`] has `file`.
    pub fn neighbour_with(&self, file: FileId) -> Option<usize> {
        let others = (!self.first.holds(file) && (file.0 as usize) < END_OF_IDS).then(|| self.others())?;
        others.partition_point(|(first_id, _)| *first_id <= file.0).checked_sub(1)
    }

    fn meaning(&self, file: FileId) -> Option<Meaning<'_>> {
        let numbered = match self.neighbour_with(file).map(|at| &self.others()[at].1) {
            _ if file == OUTSIDE => return self.outside.as_ref().map(Meaning::Outside),
            None => Some(&self.first).filter(|first| first.holds(file))?,
            Some(Holder::Here(numbered)) => numbered,
            Some(Holder::OtherShard(_)) => {
                return Some(Meaning::Foreign(self.foreign.lock().get(&file)?.clone(), self.shards?));
            }
        };
        self.noting(File::at(&numbered.indexed, (file.0 - numbered.first_id) as usize)).map(Meaning::Stored)
    }

    /// `None` unless this index has it.
    pub fn stored(&self, file: FileId) -> Option<File<'_>> {
        if let Meaning::Stored(file) = self.meaning(file)? { Some(file) } else { None }
    }

    pub fn location(&self, file: FileId) -> Location {
        match self.meaning(file) {
            Some(Meaning::Stored(file)) => Location::new(file.project.name, file.entry.path),
            Some(Meaning::Foreign(file, _)) => file.version().location.clone(),
            _ => Location::new("", &self.path(file)),
        }
    }

    pub fn path(&self, file: FileId) -> Cow<'_, [u8]> {
        self.meaning(file).map_or_else(Cow::default, |meaning| match meaning {
            Meaning::Outside(file) => file.path[..].into(),
            Meaning::Stored(file) => file.entry.path.into(),
            Meaning::Foreign(file, _) => file.version().location.path.clone().into(),
        })
    }

    pub fn language(&self, file: FileId) -> Language {
        self.meaning(file).map_or(Language::Plain, |meaning| match meaning {
            Meaning::Outside(file) => file.language,
            Meaning::Stored(file) => file.info.language,
            Meaning::Foreign(file, _) => file.language,
        })
    }

    pub fn outline(&self, file: FileId) -> Option<Arc<Outline>> {
        Some(match self.meaning(file)? {
            Meaning::Outside(file) => file.outline.clone(),
            Meaning::Stored(file) => {
                // Whatever reads a file's text reads its outline first.
                self.note_file_read();
                self.noting(self.view.outline_of(file.project.analysis(&file.entry.record))).into()
            }
            Meaning::Foreign(file, shards) => file.outline(&|lookup| shards.ask(lookup)),
        })
    }

    pub fn text(&self, file: FileId) -> Option<Arc<str>> {
        let read = |id| Ok(self.view.snapshot.content(id)?.text(&mut BlockCache::default())?);
        Some(match self.meaning(file)? {
            Meaning::Outside(file) => file.text.clone(),
            Meaning::Stored(file) => into_string(self.noting(read(file.entry.record.content?))).into(),
            Meaning::Foreign(file, shards) => file.text(&|lookup| shards.ask(lookup)),
        })
    }

    pub fn content_hash(&self, file: FileId) -> [u8; 32] {
        let stored = |id| self.noting(self.view.snapshot.content(id).map(|it| *it.key()).map_err(Error::from));
        self.meaning(file).map_or([0; 32], |meaning| match meaning {
            Meaning::Outside(file) => blake3::hash(file.text.as_bytes()).into(),
            Meaning::Stored(file) => file.entry.record.content.map(stored).unwrap_or_default(),
            Meaning::Foreign(file, _) => file.version().hash,
        })
    }

    /// Keeps a pass over thousands of files from ending with all of them in memory.
    fn note_file_read(&self) {
        if (self.files_read.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(FILES_HELD) {
            self.view.snapshot.release_text();
        }
    }
}
