//! One project of a view, as the resolver sees it, with the others that its imports may lead to.
//!
//! A file's id is its position in the project's catalogue. The ids of the other projects follow on, one after another.

mod files;
mod foreign;
mod foreign_files;
mod outside;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use symtrail_index::BitSet;
use symtrail_lang::Language;
use symtrail_outline::{Key, Outline};
use symtrail_precise::table::{FactTable, FreshnessCheck};
use symtrail_protocol::Location;
use symtrail_query::{caseless_word_plan, word_plan};
use symtrail_resolve::{FileId, Project};

use crate::candidates::Candidates;
use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::view::{Indexed, View};

use files::{Holder, Numbered, NumberedFiles};
use foreign::ForeignProject;
pub use foreign::ForeignShards;
pub use outside::{OutsideFile, read_from_disk};

/// The id of the one file that no project has.
pub const OUTSIDE: FileId = FileId(u32::MAX);

pub struct IndexedProject<'a> {
    pub view: &'a View,
    own: Numbered<'a>,
    files: Arc<NumberedFiles<'a>>,
    others: OnceLock<Vec<Neighbour<'a>>>,
}

/// The projects that one's imports may lead into, and theirs into it.
#[derive(Clone, Copy, Default)]
pub struct Neighbours<'a> {
    /// Those of the same view.
    pub names: &'a [String],
    pub shards: Option<&'a ForeignShards<'a>>,
}

enum Neighbour<'a> {
    Here(IndexedProject<'a>),
    OtherShard(ForeignProject<'a>),
}

impl Neighbour<'_> {
    fn name(&self) -> &str {
        match self {
            Neighbour::Here(project) => project.name(),
            Neighbour::OtherShard(project) => &project.stored.name,
        }
    }

    fn project(&self) -> &dyn Project {
        match self {
            Neighbour::Here(project) => project,
            Neighbour::OtherShard(project) => project,
        }
    }
}

impl<'a> IndexedProject<'a> {
    /// A project on its own.
    pub fn new(view: &'a View, indexed: &Indexed<'a>, outside: Option<OutsideFile>) -> IndexedProject<'a> {
        IndexedProject::among(view, indexed, outside, Neighbours::default())
    }

    pub fn among(
        view: &'a View,
        indexed: &Indexed<'a>,
        outside: Option<OutsideFile>,
        neighbours: Neighbours<'a>,
    ) -> IndexedProject<'a> {
        let own = Numbered { indexed: *indexed, first_id: 0 };
        IndexedProject {
            view,
            own,
            files: NumberedFiles::new(view, own, outside, neighbours).into(),
            others: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.own.indexed.name
    }

    /// Itself or the neighbour that has this name.
    pub fn named(&self, name: &str) -> Option<&dyn Project> {
        if self.name() == name {
            Some(self)
        } else {
            Some(self.neighbours().iter().find(|it| it.name() == name)?.project())
        }
    }

    pub fn check(&self) -> Result<()> {
        self.files.failure.lock().take().map_or(Ok(()), Err)
    }

    /// Whether the answer has depended on what the neighbours hold.
    pub fn has_read_neighbours(&self) -> bool {
        self.others.get().is_some()
    }

    pub fn location(&self, file: FileId) -> Location {
        self.files.location(file)
    }

    /// Whether the file is one of its own.
    pub fn holds(&self, file: FileId) -> bool {
        self.own.holds(file)
    }

    /// What compilers said, if the project's options still ask for it.
    pub fn facts(&self) -> Option<FactTable<'_>> {
        self.view.uses_compiler_facts(self.own.indexed.name).then_some(())?;
        let facts = self.noting(self.own.indexed.state.facts().map_err(Error::from))?;
        Some(FactTable::new(move |key| self.noting(facts.record(key).map_err(Error::from))))
    }

    /// Prepares to check which units of the table are up to date.
    pub fn unit_freshness(&self, table: &FactTable) -> FreshnessCheck {
        self.view.unit_freshness(self.own.indexed.name, table)
    }

    /// Whether the file lies in the build folder.
    pub fn is_built(&self, file: FileId) -> bool {
        self.view.settings.projects.get(self.own.indexed.name).is_some_and(|it| it.tree().is_built(&self.path(file)))
    }

    /// `None` unless this index has it.
    pub fn file(&self, file: FileId) -> Option<File<'_>> {
        self.files.stored(file)
    }

    fn noting<T: Default>(&self, outcome: Result<T>) -> T {
        self.files.noting(outcome)
    }

    /// What was worked out from a folder must not reach a caller who may not see that folder.
    fn cache_key(&self, name: &[u8]) -> [u8; 32] {
        let withheld = self.view.withheld_folders(self.own.indexed.name).into_iter().flat_map(|it| &it.folders);
        blake3::hash(&bstr::join("\0", [name].into_iter().chain(withheld.map(Vec::as_slice)))).into()
    }

    fn ids(&self, positions: Result<BitSet>) -> Vec<FileId> {
        self.noting(positions).ones().map(|position| self.own.id(position)).collect()
    }

    fn neighbours(&self) -> &[Neighbour<'a>] {
        let neighbour = |(first_id, holder): &(u32, Holder<'a>)| {
            let files = self.files.clone();
            match *holder {
                Holder::Here(own) => {
                    Neighbour::Here(IndexedProject { view: self.view, own, files, others: Vec::new().into() })
                }
                Holder::OtherShard(stored) => {
                    Neighbour::OtherShard(ForeignProject { stored, first_id: *first_id, files })
                }
            }
        };
        self.others.get_or_init(|| self.files.others().iter().map(neighbour).collect())
    }
}

impl Project for IndexedProject<'_> {
    fn files_with_key(&self, key: Key) -> Vec<FileId> {
        self.ids(self.view.files_tagged(&self.own.indexed, [key.0]))
    }

    fn files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        let indexed = &self.own.indexed;
        let candidates = Candidates::find(self.view, std::slice::from_ref(indexed), &word_plan(identifier), false);
        self.ids(candidates.and_then(|candidates| candidates.files(indexed)))
    }

    fn caseless_files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        let indexed = &self.own.indexed;
        self.ids(self.view.files_tagged(indexed, [Key::any_caseless().0]).and_then(|caseless| {
            if caseless.is_clear() {
                return Ok(caseless);
            }
            let plan = caseless_word_plan(identifier);
            Ok(&Candidates::find(self.view, std::slice::from_ref(indexed), &plan, false)?.files(indexed)? & &caseless)
        }))
    }

    fn file_at(&self, path: &[u8]) -> Option<FileId> {
        let (position, entry) = self.noting(self.own.indexed.catalogue.find(path).map_err(Error::from))?;
        entry.record.content.map(|_| self.own.id(position))
    }

    fn files_ending_with(&self, suffix: &[u8]) -> Vec<FileId> {
        let namesakes = self.own.indexed.catalogue.files_named(crate::paths::split_path(suffix).1);
        let ends_so =
            |path: &[u8]| path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"));
        let found = self.noting(namesakes.map_err(Error::from)).into_iter().filter(|(_, entry)| ends_so(entry.path));
        found.map(|(position, _)| self.own.id(position)).collect()
    }

    fn path(&self, file: FileId) -> Cow<'_, [u8]> {
        self.files.path(file)
    }

    fn language(&self, file: FileId) -> Language {
        self.files.language(file)
    }

    fn outline(&self, file: FileId) -> Option<Arc<Outline>> {
        self.files.outline(file)
    }

    fn content_hash(&self, file: FileId) -> [u8; 32] {
        self.files.content_hash(file)
    }

    fn cached(&self, name: &[u8]) -> Option<Vec<u8>> {
        let (project, key) = (self.name(), self.cache_key(name));
        let unsaved =
            self.view.unsaved_cache.as_ref().and_then(|it| it.lock().get(&(project.to_owned(), key)).cloned());
        unsaved.or_else(|| self.view.engine.cache(project).get(&key))
    }

    fn cache(&self, name: &[u8], bytes: Vec<u8>) {
        // What was worked out while the index failed us may be wrong.
        if self.files.failure.lock().is_none() {
            match &self.view.unsaved_cache {
                Some(cache) => drop(cache.lock().insert((self.name().to_owned(), self.cache_key(name)), bytes)),
                None => self.view.engine.cache(self.name()).put(&self.cache_key(name), &bytes),
            }
        }
    }

    fn text(&self, file: FileId) -> Option<Arc<str>> {
        self.files.text(file)
    }

    fn version(&self) -> Option<[u8; 32]> {
        self.files.version()
    }

    fn revision(&self) -> Option<&str> {
        Some(&self.view.settings.projects.get(self.own.indexed.name)?.pin.as_ref()?.revision)
    }

    fn others(&self) -> Vec<&dyn Project> {
        self.neighbours().iter().map(Neighbour::project).collect()
    }

    fn home(&self, file: FileId) -> Option<&dyn Project> {
        let at = self.files.neighbour_with(file)?;
        Some(self.neighbours().get(at)?.project())
    }
}
