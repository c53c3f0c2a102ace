//! One numbering for the files of several projects.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use symtrail_resolve::FileId;

use super::OutsideFile;
use crate::error::{Error, Result};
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
        (self.first_id as usize..self.end()).contains(&(file.0 as usize))
    }

    fn end(&self) -> usize {
        self.first_id as usize + self.indexed.catalogue.positions().end
    }
}

/// What a project shares with its neighbours.
pub(super) struct NumberedFiles<'a> {
    view: &'a View,
    first: Numbered<'a>,
    neighbours: &'a [String],
    /// Most questions never leave their project, and open no other.
    others: OnceLock<Vec<Numbered<'a>>>,
    pub outside: Option<OutsideFile>,
    /// The resolver cannot hear of damage, so it is kept here and voids the answer.
    pub failure: Mutex<Option<Error>>,
    files_read: AtomicUsize,
}

impl<'a> NumberedFiles<'a> {
    pub fn new(view: &'a View, first: Numbered<'a>, outside: Option<OutsideFile>, neighbours: &'a [String]) -> Self {
        NumberedFiles {
            view,
            first,
            neighbours,
            others: OnceLock::new(),
            outside,
            failure: Mutex::new(None),
            files_read: AtomicUsize::new(0),
        }
    }

    /// Keeps a pass over thousands of files from ending with all of them in memory.
    pub fn note_file_read(&self) {
        if (self.files_read.fetch_add(1, Ordering::Relaxed) + 1).is_multiple_of(FILES_HELD) {
            self.view.snapshot.release_text();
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
            add(self.view.snapshot.project(name).map_or("", |it| it.catalogue_version()).as_bytes());
            self.view.withheld_folders(name).iter().flat_map(|it| &it.folders).for_each(|folder| add(folder));
        }
        (self.outside.is_none() && self.failure.lock().is_none()).then(|| hasher.finalize().into())
    }

    /// The neighbours in the order of their ids, which puts working trees before revisions.
    pub fn others(&self) -> &[Numbered<'a>] {
        self.others.get_or_init(|| {
            let mut names: Vec<&String> =
                self.neighbours.iter().filter(|&name| name != self.first.indexed.name).collect();
            names.sort_by_key(|&name| self.view.settings.projects.get(name).is_some_and(|it| it.pin.is_some()));
            let mut end = self.first.end();
            let numbered =
                names.into_iter().filter_map(|name| self.noting(self.view.indexed(name))).map_while(|indexed| {
                    let numbered = Numbered { indexed, first_id: end as u32 };
                    end = numbered.end();
                    (end < END_OF_IDS).then_some(numbered)
                });
            numbered.collect()
        })
    }

    /// The project that has `file`.
    pub fn holder(&self, file: FileId) -> Option<&Numbered<'a>> {
        if self.first.holds(file) {
            return Some(&self.first);
        }
        let others = ((file.0 as usize) < END_OF_IDS).then(|| self.others())?;
        others[..others.partition_point(|it| it.first_id <= file.0)].last()
    }
}
