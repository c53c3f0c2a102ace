//! Which folders are watched, and which project folder each of them stands for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use symtrail_index::Catalogue;
use symtrail_platform::{Hint, WatchError, Watcher};

use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::project_settings::Tree;
use crate::source::rule_files;

/// A project, and a folder in it.
pub type WatchedFolder = (String, Vec<u8>);

pub struct Watches {
    /// After a failure there is none, and the trees are polled.
    watcher: Option<Watcher>,
    failure: Option<WatchError>,
    /// What to scan when a path changes, or something directly in it.
    places: HashMap<PathBuf, Vec<WatchedFolder>>,
}

impl Watches {
    pub fn new(report: impl Fn(Hint) + Send + 'static) -> Watches {
        let (watcher, failure) =
            Watcher::new(report).map_or_else(|error| (None, Some(error)), |watcher| (Some(watcher), None));
        Watches { watcher, failure, places: HashMap::new() }
    }

    pub fn is_working(&self) -> bool {
        self.watcher.is_some()
    }

    /// Why watching stopped. It is given once.
    pub fn take_failure(&mut self) -> Option<WatchError> {
        self.failure.take()
    }

    pub fn is_watching(&self, project: &str, tree: &Tree, folder: &[u8]) -> bool {
        self.places.get(&tree.disk_path(folder)).is_some_and(|places| places.iter().any(|(name, _)| name == project))
    }

    pub fn places_for(&self, changed: &Path) -> impl Iterator<Item = &WatchedFolder> {
        changed.ancestors().take(2).filter_map(|path| self.places.get(path)).flatten()
    }

    pub fn watch_project(&mut self, project: &str, tree: &Tree, catalogue: Catalogue) -> Result<()> {
        for entry in catalogue.entries(catalogue.positions()) {
            let entry = entry?;
            self.watch_entry(project, tree, entry.path, FileInfo::of(&entry.record));
        }
        Ok(())
    }

    /// Watches the entry if it is a folder, and returns whether it is. Watching again does no harm, and is needed
    /// when another folder has taken the path.
    pub fn watch_entry(&mut self, project: &str, tree: &Tree, path: &[u8], info: FileInfo) -> bool {
        if info.kind != EntryKind::Folder || !self.is_working() {
            return false;
        }
        let folder = tree.disk_path(path);
        let place = (project.to_owned(), path.to_vec());
        if info.has_git || path.is_empty() {
            for file in rule_files(&folder) {
                let holder = file.parent().and_then(|parent| dunce::canonicalize(parent).ok());
                if let (Some(holder), Some(name)) = (holder, file.file_name()) {
                    self.watch(tree.root, &holder, holder.join(name), &place);
                }
            }
        }
        self.watch(tree.root, &folder, folder.clone(), &place);
        true
    }

    /// Stops reporting folders that are gone or no longer served. The system drops a deleted folder's watch itself.
    pub fn forget(&mut self, is_gone: impl Fn(&WatchedFolder) -> bool) {
        self.places.retain(|_, places| {
            places.retain(|place| !is_gone(place));
            !places.is_empty()
        });
    }

    fn watch(&mut self, root: &Path, folder: &Path, subject: PathBuf, place: &WatchedFolder) {
        if let Some(Err(error)) = self.watcher.as_mut().map(|watcher| watcher.watch(root, folder)) {
            // Dropping the watcher gives its watches back to other programs.
            *self = Watches { watcher: None, failure: Some(error), places: HashMap::new() };
            return;
        }
        let places = self.places.entry(subject).or_default();
        if !places.contains(place) {
            places.push(place.clone());
        }
    }
}
