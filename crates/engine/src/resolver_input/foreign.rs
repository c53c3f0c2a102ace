//! The projects that other shards of a cluster hold, as the resolver sees them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use symtrail_lang::Language;
use symtrail_outline::{Key, Outline};
use symtrail_protocol::{FileLookup, Found, Lookup, OtherShards, StoredFile, StoredProject, Warning};
use symtrail_resolve::{FileId, Project};

use super::files::NumberedFiles;
use super::foreign_files::{BATCH_FILES, ForeignFile};
use crate::view::View;

const KEPT_BYTES: u64 = 64 << 20;

/// What an answer takes beside its files, and again each of its projects.
const USUAL_BYTES: u64 = 512;

/// The projects that have the files of one lookup, in name order.
type Holders = Arc<[StoredProject]>;

/// The answers to lookups, by their [`Found::versions`], which differ between callers who may read different files.
static KEPT: LazyLock<Cache<(u64, FileLookup), Holders, BySize>> =
    LazyLock::new(|| Cache::with_weighter((KEPT_BYTES / USUAL_BYTES) as usize, KEPT_BYTES, BySize));

#[derive(Clone)]
struct BySize;

impl Weighter<(u64, FileLookup), Holders> for BySize {
    fn weight(&self, (_, lookup): &(u64, FileLookup), holders: &Holders) -> u64 {
        let key = match lookup {
            FileLookup::WithKey(_) => 0,
            FileLookup::Mentioning(word) | FileLookup::MentioningCaseless(word) => word.len(),
            FileLookup::At(path) | FileLookup::EndingWith(path) => path.len(),
        };
        let files = holders.iter().flat_map(|it| &it.files).map(|file| size_of_val(file) + file.path.len());
        USUAL_BYTES * (1 + holders.len() as u64) + (key + files.sum::<usize>()) as u64
    }
}

/// What one question has learnt from the other shards. Each lookup covers all of their projects at once.
pub struct ForeignShards<'a> {
    view: &'a View,
    look_up: &'a OtherShards,
    listing: OnceLock<Found>,
    lookups: Mutex<HashMap<FileLookup, Arc<OnceLock<Holders>>>>,
    /// What could not be read after the projects had been listed.
    gaps: Mutex<Vec<Warning>>,
}

impl<'a> ForeignShards<'a> {
    /// `None` unless the view is of one shard among several.
    pub fn of(view: &'a View) -> Option<ForeignShards<'a>> {
        let (listing, lookups, gaps) = Default::default();
        Some(ForeignShards { view, look_up: view.other_shards.as_ref()?, listing, lookups, gaps })
    }

    fn listing(&self) -> &Found {
        self.listing.get_or_init(|| self.ask(Lookup::Projects))
    }

    pub(super) fn projects(&self) -> impl Iterator<Item = &StoredProject> {
        self.listing().projects.iter().filter(|project| !self.view.settings.projects.contains_key(&project.name))
    }

    pub(super) fn has_gaps(&self) -> bool {
        !self.gaps.lock().is_empty()
    }

    /// Why an answer that has read the other shards may lack something.
    pub fn incomplete(&self) -> Vec<Warning> {
        let listed = self.listing.get().into_iter().flat_map(|listing| listing.incomplete.clone());
        listed.chain(self.gaps.lock().clone()).collect()
    }

    pub(super) fn ask(&self, lookup: Lookup) -> Found {
        let found = (self.look_up)(lookup).unwrap_or_else(|error| Found {
            incomplete: vec![Warning::Remark(format!("another shard could not be read: {error}"))],
            ..Found::default()
        });
        if let Some(listing) = self.listing.get() {
            let news = found.incomplete.iter().filter(|it| !listing.incomplete.contains(it));
            Warning::add_new(&mut self.gaps.lock(), news.cloned());
        }
        found
    }

    fn holders(&self, lookup: FileLookup) -> Holders {
        KEPT.get(&(self.listing().versions, lookup.clone())).unwrap_or_else(|| {
            let Found { mut projects, versions, .. } = self.ask(Lookup::Files(lookup.clone()));
            projects.sort_by(|a, b| a.name.cmp(&b.name));
            let holders = Holders::from(projects);
            KEPT.insert((versions, lookup), holders.clone());
            holders
        })
    }

    fn files(&self, project: &StoredProject, lookup: FileLookup) -> Vec<StoredFile> {
        let known = self.lookups.lock().entry(lookup.clone()).or_default().clone();
        let holders = known.get_or_init(|| self.holders(lookup));
        match holders.binary_search_by(|it| it.name.cmp(&project.name)).map(|at| &holders[at]) {
            Ok(holder) if holder.version == project.version => return holder.files.clone(),
            Ok(_) => Warning::add_new(&mut self.gaps.lock(), [Warning::ProjectUpdating(project.name.clone())]),
            Err(_) => {}
        }
        Vec::new()
    }
}

pub(super) struct ForeignProject<'a> {
    pub stored: &'a StoredProject,
    pub first_id: u32,
    pub files: Arc<NumberedFiles<'a>>,
}

impl ForeignProject<'_> {
    fn find(&self, lookup: FileLookup) -> Vec<FileId> {
        // Files that mention a name are about to be read, and the others only to have their outlines looked at.
        let with_text = matches!(lookup, FileLookup::Mentioning(_) | FileLookup::MentioningCaseless(_));
        let found = self.files.shards.map(|shards| shards.files(self.stored, lookup)).unwrap_or_default();
        let (id, mut known) = (|file: &StoredFile| FileId(self.first_id + file.position), self.files.foreign.lock());
        let mut new = Vec::from_iter(found.iter().filter(|file| !known.contains_key(&id(file))));
        // A question reads the files of only a few languages.
        new.sort_by_key(|file| file.language.code());
        for files in new.chunk_by(|a, b| a.language == b.language).flat_map(|files| files.chunks(BATCH_FILES)) {
            let batch = ForeignFile::batch(&self.stored.name, files, with_text).into_iter().map(Arc::new);
            known.extend(files.iter().map(|file| id(file)).zip(batch));
        }
        found.iter().map(id).collect()
    }
}

impl Project for ForeignProject<'_> {
    fn files_with_key(&self, key: Key) -> Vec<FileId> {
        self.find(FileLookup::WithKey(key.0))
    }

    fn files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        self.find(FileLookup::Mentioning(identifier.to_owned()))
    }

    fn caseless_files_mentioning(&self, identifier: &str) -> Vec<FileId> {
        self.find(FileLookup::MentioningCaseless(identifier.to_owned()))
    }

    fn file_at(&self, path: &[u8]) -> Option<FileId> {
        self.find(FileLookup::At(path.to_vec())).pop()
    }

    fn files_ending_with(&self, suffix: &[u8]) -> Vec<FileId> {
        self.find(FileLookup::EndingWith(suffix.to_vec()))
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

    fn text(&self, file: FileId) -> Option<Arc<str>> {
        self.files.text(file)
    }

    fn content_hash(&self, file: FileId) -> [u8; 32] {
        self.files.content_hash(file)
    }

    fn cached(&self, _name: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn cache(&self, _name: &[u8], _bytes: Vec<u8>) {}

    fn version(&self) -> Option<[u8; 32]> {
        self.files.version()
    }

    fn revision(&self) -> Option<&str> {
        self.stored.revision.as_deref()
    }
}
