//! One project of a view, as the resolver sees it. A file's id is its position in the catalogue.

mod outside;

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
use symtrail_index::{BitSet, BlockCache};
use symtrail_lang::Language;
use symtrail_outline::{Key, Outline};
use symtrail_precise::table::{FactTable, FreshnessCheck};
use symtrail_protocol::Location;
use symtrail_query::word_plan;
use symtrail_resolve::{FileId, Project};

use crate::candidates::Candidates;
use crate::decode::into_string;
use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::view::{Indexed, View};

pub use outside::OutsideFile;

/// The id of the one file that no project has.
pub const OUTSIDE: FileId = FileId(u32::MAX);

pub struct IndexedProject<'a> {
    pub view: &'a View,
    indexed: &'a Indexed<'a>,
    outside: Option<OutsideFile>,
    /// The resolver cannot hear of damage, so it is kept here and voids the answer.
    failure: Mutex<Option<Error>>,
}

impl<'a> IndexedProject<'a> {
    pub fn new(view: &'a View, indexed: &'a Indexed<'a>, outside: Option<OutsideFile>) -> IndexedProject<'a> {
        IndexedProject { view, indexed, outside, failure: Mutex::new(None) }
    }

    pub fn check(&self) -> Result<()> {
        self.failure.lock().take().map_or(Ok(()), Err)
    }

    pub fn location(&self, file: FileId) -> Location {
        let project = if file == OUTSIDE { "" } else { self.indexed.name };
        Location { project: project.to_owned(), path: self.path(file).into_owned() }
    }

    /// What compilers said, if the project's options still ask for it.
    pub fn facts(&self) -> Option<FactTable<'_>> {
        self.view.uses_compiler_facts(self.indexed.name).then_some(())?;
        let facts = self.noting(self.indexed.state.facts().map_err(Error::from))?;
        Some(FactTable::new(move |key| self.noting(facts.record(key).map_err(Error::from))))
    }

    /// Prepares to check which units of the table are up to date.
    pub fn unit_freshness(&self, table: &FactTable) -> FreshnessCheck {
        self.view.unit_freshness(self.indexed.name, table)
    }

    /// Whether the file lies in the build folder.
    pub fn is_built(&self, file: FileId) -> bool {
        self.view.settings.projects.get(self.indexed.name).is_some_and(|it| it.tree().is_built(&self.path(file)))
    }

    pub fn outside(&self, file: FileId) -> Option<&OutsideFile> {
        self.outside.as_ref().filter(|_| file == OUTSIDE)
    }

    pub fn file(&self, file: FileId) -> Option<File<'a>> {
        (file != OUTSIDE).then(|| self.noting(File::at(self.indexed, file.0 as usize)))?
    }

    fn noting<T: Default>(&self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            *self.failure.lock() = Some(error);
            T::default()
        })
    }

    /// What was worked out from a folder must not reach a caller who may not see that folder.
    fn cache_key(&self, name: &[u8]) -> [u8; 32] {
        let withheld = self.view.withheld_folders(self.indexed.name).into_iter().flat_map(|it| &it.folders);
        blake3::hash(&bstr::join("\0", [name].into_iter().chain(withheld.map(Vec::as_slice)))).into()
    }

    fn ids(&self, positions: Result<BitSet>) -> Vec<FileId> {
        self.noting(positions).ones().map(|position| FileId(position as u32)).collect()
    }
}

impl Project for IndexedProject<'_> {
    fn files_with_key(&self, key: Key) -> Vec<FileId> {
        self.ids(self.view.files_tagged(self.indexed, [key.0]))
    }

    fn files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        let candidates = Candidates::find(self.view, std::slice::from_ref(self.indexed), &word_plan(identifier), false);
        self.ids(candidates.and_then(|candidates| candidates.files(self.indexed)))
    }

    fn file_at(&self, path: &[u8]) -> Option<FileId> {
        let (position, entry) = self.noting(self.indexed.catalogue.find(path).map_err(Error::from))?;
        entry.record.content.map(|_| FileId(position as u32))
    }

    fn files_ending_with(&self, suffix: &[u8]) -> Vec<FileId> {
        let namesakes =
            self.noting(self.indexed.catalogue.files_named(crate::paths::split_path(suffix).1).map_err(Error::from));
        let ends_so =
            |path: &[u8]| path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"));
        namesakes
            .into_iter()
            .filter(|(_, entry)| ends_so(entry.path))
            .map(|(position, _)| FileId(position as u32))
            .collect()
    }

    fn path(&self, file: FileId) -> Cow<'_, [u8]> {
        let outside = self.outside(file).map(|outside| &outside.path[..]);
        outside.or_else(|| Some(self.file(file)?.entry.path)).unwrap_or_default().into()
    }

    fn language(&self, file: FileId) -> Language {
        let outside = self.outside(file).map(|outside| outside.language);
        outside.or_else(|| Some(self.file(file)?.info.language)).unwrap_or(Language::Plain)
    }

    fn outline(&self, file: FileId) -> Option<Arc<Outline>> {
        let outside = self.outside(file).map(|outside| outside.outline.clone());
        outside.or_else(|| {
            Some(self.noting(self.view.outline_of(self.indexed.analysis(&self.file(file)?.entry.record))).into())
        })
    }

    fn content_hash(&self, file: FileId) -> [u8; 32] {
        let stored = |id| Ok(*self.view.snapshot.content(id)?.key());
        let outside = self.outside(file).map(|outside| blake3::hash(outside.text.as_bytes()).into());
        outside.or_else(|| Some(self.noting(stored(self.file(file)?.entry.record.content?)))).unwrap_or_default()
    }

    fn cached(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.view.engine.cache(self.indexed.name).get(&self.cache_key(name))
    }

    fn cache(&self, name: &[u8], bytes: Vec<u8>) {
        // What was worked out while the index failed us may be wrong.
        if self.failure.lock().is_none() {
            self.view.engine.cache(self.indexed.name).put(&self.cache_key(name), &bytes);
        }
    }

    fn text(&self, file: FileId) -> Option<Arc<str>> {
        let read = |id| Ok(self.view.snapshot.content(id)?.text(&mut BlockCache::default())?);
        let outside = self.outside(file).map(|outside| outside.text.clone());
        outside.or_else(|| Some(into_string(self.noting(read(self.file(file)?.entry.record.content?))).into()))
    }
}
