//! Looks for closed folders under other names, before each view is published.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};

use symtrail_platform::{Stamp, folder_identity};

use super::Follower;
use crate::error::Result;
use crate::file_info::{EntryKind, FileInfo};
use crate::live::LiveEvent;
use crate::metadata::IndexMetadata;
use crate::project_settings::ProjectSettings;
use crate::projects::{ClosedFolder, ProjectGrants, Tracer};

/// What has been looked through, so that an edit costs a look only at the folders that it changed.
#[derive(Default)]
pub struct Traced {
    /// The closed folders that were known, and those of them that had moved. If either changes, the rest is void.
    known: BTreeSet<ClosedFolder>,
    moved: Vec<ClosedFolder>,
    /// The version of each project's catalogue.
    catalogues: BTreeMap<String, String>,
    /// Hashes of the project, path and stamp of each folder that is not one of `moved`.
    folders: HashSet<u64>,
    hasher: RandomState,
    /// By project, the folders that were gone from disk before they could be judged, and may have been closed ones.
    pub untraced: BTreeMap<String, Vec<Vec<u8>>>,
}

impl Follower {
    /// Adds to the settings' closed folders. With `is_thorough`, every checkout is read again, since a new remote or a
    /// slowly copied `.git` changes no catalogue.
    pub(super) fn trace_closed_folders(&mut self, is_thorough: bool) {
        let pending = self.shared.pending();
        let also_closed: Vec<_> = pending.as_deref().into_iter().flat_map(ProjectGrants::closed_folders).collect();
        if self.all_settings.readers.is_empty() && also_closed.is_empty() {
            self.traced = Traced::default();
            return;
        }
        let before = self.all_settings.closed_folders.clone();
        if is_thorough {
            self.traced.catalogues.clear();
        }
        let mut must_trace_roots = is_thorough || self.traced.known != before || !also_closed.is_empty();
        loop {
            if must_trace_roots {
                self.all_settings.trace_closed_folders(also_closed.clone());
            }
            let found = self.trace_catalogues();
            let known = self.all_settings.closed_folders.len();
            self.all_settings.closed_folders.extend(found);
            must_trace_roots = self.all_settings.closed_folders.len() > known;
            if !must_trace_roots {
                break;
            }
        }
        self.settings.closed_folders.clone_from(&self.all_settings.closed_folders);
        if self.settings.closed_folders != before {
            let failure = self.engine.remember_closed_folders(&self.settings.closed_folders).err();
            self.events.extend(failure.map(|error| LiveEvent::Warning(error.to_string())));
        }
        let is_new = |folder: &&ClosedFolder| {
            !before.iter().any(|old| (&old.owner, &old.path) == (&folder.owner, &folder.path))
                && !self.all_settings.folders_of(&folder.owner).contains(&folder.path)
        };
        for ClosedFolder { owner, path, .. } in self.settings.closed_folders.iter().filter(is_new) {
            let message = format!("{} holds files of {owner}, so only its readers see it", path.display());
            self.events.push(LiveEvent::Warning(message));
        }
    }

    fn trace_catalogues(&mut self) -> Vec<ClosedFolder> {
        let known = &self.all_settings.closed_folders;
        let tracer = Tracer::new(known);
        if self.traced.known != *known || self.traced.moved != tracer.moved() {
            self.traced = Traced { known: known.clone(), moved: tracer.moved().to_vec(), ..Traced::default() };
        }
        let mut found = Vec::new();
        for (name, project) in self.settings.projects.iter().filter(|(_, project)| project.pin.is_none()) {
            let Some((state, notes)) = IndexMetadata::find(&self.current, name, project) else { continue };
            if self.traced.catalogues.get(name).is_some_and(|version| version == state.catalogue_version()) {
                continue;
            }
            // The stored files are those of the folder that was there when they were read.
            found.extend(tracer.renamed_to(&project.root, Some(&notes.root_identity)));
            let is_suspect = self.all_settings.latecomers.contains(name);
            found.extend(tracer.trace(&project.root, is_suspect));
            // A catalogue that cannot be read shows nothing either.
            if self.traced.trace_project(&tracer, name, project, state, &mut found).is_ok() {
                self.traced.catalogues.insert(name.clone(), state.catalogue_version().to_owned());
            }
        }
        found
    }
}

impl Traced {
    fn trace_project(
        &mut self,
        tracer: &Tracer,
        name: &str,
        project: &ProjectSettings,
        state: &symtrail_index::ProjectState,
        found: &mut Vec<ClosedFolder>,
    ) -> Result<()> {
        let (catalogue, tree, mut untraced) = (state.catalogue()?, project.tree(), Vec::new());
        // The folders of a tree that is missing as a whole have not been renamed.
        let mut next = if project.root.exists() { 1 } else { catalogue.positions().end };
        while catalogue.positions().contains(&next) {
            next += 1;
            let Some(info) = catalogue.record(next - 1)?.as_ref().map(FileInfo::of) else { continue };
            if info.kind != EntryKind::Folder || !(info.has_git || info.is_missing || !self.moved.is_empty()) {
                continue;
            }
            let Some(entry) = catalogue.entry(next - 1)? else { continue };
            if info.is_missing {
                next = catalogue.subtree(entry.path)?.end;
                continue;
            }
            let hash = self.hasher.hash_one((name, entry.path, entry.record.stamp));
            if !info.has_git && self.folders.contains(&hash) {
                continue;
            }
            let path = entry.path.strip_suffix(b"/").unwrap_or(entry.path);
            let on_disk = tree.disk_path(path);
            let Ok(identity) = folder_identity(&on_disk) else {
                untraced.push(path.to_vec());
                next = catalogue.subtree(entry.path)?.end;
                continue;
            };
            found.extend(tracer.renamed_to(&on_disk, Some(&identity)));
            found.extend(info.has_git.then(|| tracer.checked_out_at(&on_disk, false)).into_iter().flatten());
            self.folders.extend((entry.record.stamp != Stamp::UNTRUSTED.0).then_some(hash));
        }
        self.untraced.insert(name.to_owned(), untraced);
        Ok(())
    }
}
