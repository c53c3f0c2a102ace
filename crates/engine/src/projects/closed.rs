//! Makes `readers` follow a project's files, under whatever name they turn up.
//!
//! Each project with `readers` has a list of closed folders: its root, its build folder, and every folder that was
//! found to hold the same files. That is the same folder after a rename, or another checkout of its repository. A
//! folder stays on the list when the evidence goes away, as it does when the repository behind a work tree is deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symtrail_git::Lineage;
use symtrail_platform::{folder_identity, join_relative, relative_bytes};

use super::repository_of;
use crate::engine::Engine;
use crate::error::Error;
use crate::project_settings::stored_path;
use crate::projects::Settings;

/// A folder that only the readers of some project may see.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClosedFolder {
    /// The source whose `readers` apply.
    pub owner: String,
    /// Absolute, with links resolved.
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    /// By this it is recognised after a rename. `None` if it did not exist when it was listed.
    identity: Option<String>,
}

impl ClosedFolder {
    /// The folder that is at `path` now.
    pub fn new(owner: &str, path: PathBuf) -> ClosedFolder {
        ClosedFolder { owner: owner.to_owned(), identity: folder_identity(&path).ok(), path }
    }

    /// A folder on another machine.
    pub fn unseen(owner: &str, path: &Path) -> ClosedFolder {
        ClosedFolder { owner: owner.to_owned(), identity: None, path: path.to_owned() }
    }
}

/// The part of a repository that a closed folder is a checkout of.
struct ClosedRepository {
    owner: String,
    lineage: Lineage,
    /// Empty for the whole repository.
    path: Vec<u8>,
}

/// Recognises other names and copies of some closed folders.
pub struct Tracer {
    known: BTreeSet<ClosedFolder>,
    /// Those that are no longer at their path.
    moved: Vec<ClosedFolder>,
    repositories: Vec<ClosedRepository>,
}

impl Tracer {
    pub fn new(known: &BTreeSet<ClosedFolder>) -> Tracer {
        let (present, moved): (Vec<_>, Vec<_>) =
            known.iter().partition(|it| it.identity.is_none() || folder_identity(&it.path).ok() == it.identity);
        let repositories = present.iter().filter_map(|folder| {
            let (repository, path) = repository_of(&folder.path).ok()?;
            let lineage = Lineage::of(repository.work_tree().unwrap_or(repository.git_folder()))?;
            Some(ClosedRepository { owner: folder.owner.clone(), lineage, path })
        });
        let is_found =
            |it: &ClosedFolder| present.iter().any(|at| (&at.owner, &at.identity) == (&it.owner, &it.identity));
        let moved = moved.into_iter().filter(|folder| !is_found(folder)).cloned().collect();
        Tracer { known: known.clone(), moved, repositories: repositories.collect() }
    }

    /// For folders on other machines. `lineage_at` stands in for the disk, and knows the tops of their checkouts.
    pub fn unseen(known: &BTreeSet<ClosedFolder>, lineage_at: impl Fn(&Path) -> Option<Lineage>) -> Tracer {
        let repositories = known.iter().filter_map(|ClosedFolder { owner, path, .. }| {
            let (top, lineage) = path.ancestors().find_map(|top| Some((top, lineage_at(top)?)))?;
            Some(ClosedRepository { owner: owner.clone(), lineage, path: relative_bytes(top, path)? })
        });
        Tracer { known: known.clone(), moved: Vec::new(), repositories: repositories.collect() }
    }

    /// The closed folders that have been renamed or deleted, and not found again.
    pub fn moved(&self) -> &[ClosedFolder] {
        &self.moved
    }

    /// Finds the closed folders that are `folder`, lie around it, or lie in a checkout that holds it. With
    /// `is_suspect`, a checkout that only [resembles](Lineage::resembles) a closed one counts too.
    pub fn trace(&self, folder: &Path, is_suspect: bool) -> Vec<ClosedFolder> {
        let found = folder.ancestors().flat_map(|folder| {
            let identity = self.moved.first().and_then(|_| folder_identity(folder).ok());
            self.renamed_to(folder, identity.as_deref()).into_iter().chain(self.checked_out_at(folder, is_suspect))
        });
        found.collect()
    }

    /// The closed folders that have moved to `path`, given the identity of what is or was there.
    pub fn renamed_to(&self, path: &Path, identity: Option<&str>) -> Vec<ClosedFolder> {
        let same = self.moved.iter().filter(|moved| moved.identity.as_deref() == identity);
        same.map(|moved| ClosedFolder { path: path.to_owned(), ..moved.clone() }).collect()
    }

    /// The closed folders in the checkout whose top is `top`, if it is one.
    pub fn checked_out_at(&self, top: &Path, is_suspect: bool) -> Vec<ClosedFolder> {
        let found = Lineage::of(top).into_iter().flat_map(|lineage| self.checked_out_with(top, &lineage, is_suspect));
        found.map(|ClosedFolder { owner, path, .. }| ClosedFolder::new(&owner, path)).collect()
    }

    /// The same for a checkout whose lineage is known, with no look at the disk.
    pub fn checked_out_with(&self, top: &Path, lineage: &Lineage, is_suspect: bool) -> Vec<ClosedFolder> {
        let related = self.repositories.iter().filter(|closed| {
            closed.lineage.git_folders.first().is_some_and(|common| lineage.git_folders.contains(common))
                || (is_suspect && lineage.resembles(&closed.lineage))
        });
        let mut found: Vec<_> =
            related.map(|closed| ClosedFolder::unseen(&closed.owner, &join_relative(top, &closed.path))).collect();
        // This finds the work trees of a submodule, and those of a repository that has gone.
        let holds_top = |owner: &str| self.known.iter().any(|it| it.owner == owner && top.starts_with(&it.path));
        let holders = self.known.iter().filter(|closed| {
            lineage.git_folders.iter().any(|folder| folder.starts_with(&closed.path)) && !holds_top(&closed.owner)
        });
        found.extend(holders.map(|closed| ClosedFolder::unseen(&closed.owner, top)));
        found
    }
}

impl Settings {
    /// The folders on disk that a source's files come from.
    pub(crate) fn folders_of(&self, source: &str) -> Vec<PathBuf> {
        let build = self.projects.get(source).and_then(|project| Some(project.tree().build_folder()?.to_owned()));
        self.source(source).map(|(root, _)| root.to_owned()).into_iter().chain(build).collect()
    }

    /// Brings the closed folders up to date with every source's own folders. `also_closed` are further ones to start
    /// from.
    pub(crate) fn trace_closed_folders(&mut self, also_closed: impl IntoIterator<Item = ClosedFolder>) {
        let own = self.readers.keys().flat_map(|owner| self.folders_of(owner).into_iter().map(move |it| (owner, it)));
        let own: Vec<_> = own.map(|(owner, path)| ClosedFolder::new(owner, path)).collect();
        self.closed_folders.extend(own.into_iter().chain(also_closed));
        // A clone of a clone is found in the next round.
        let mut traced = 0;
        while traced < self.closed_folders.len() {
            traced = self.closed_folders.len();
            let tracer = Tracer::new(&self.closed_folders);
            let found = self.sources().flat_map(|(name, _)| {
                let (tracer, is_suspect) = (&tracer, self.latecomers.contains(name));
                self.folders_of(name).into_iter().flat_map(move |folder| tracer.trace(&folder, is_suspect))
            });
            let found: Vec<_> = found.collect();
            self.closed_folders.extend(found);
        }
    }

    /// Whether `source` may show its own readers what it holds of `closed`. A `[projects.NAME]` table does that by
    /// naming a folder within the closed one, or by naming its owner under `opens`.
    pub(crate) fn opens(&self, source: &str, closed: &ClosedFolder) -> bool {
        let root = self.source(source).map(|(root, _)| root);
        source == closed.owner || self.tables.get(source).is_some_and(|opens| table_opens(root, opens, closed))
    }

    /// The other sources whose `readers` also apply to all of this one.
    pub fn closed_by(&self, project: &str) -> Vec<String> {
        let source = self.source_name(project);
        let Some((root, _)) = self.source(source) else { return Vec::new() };
        let holders = self.closed_folders.iter().filter(|it| root.starts_with(&it.path) && !self.opens(source, it));
        BTreeSet::from_iter(holders.map(|closed| closed.owner.clone())).into_iter().collect()
    }

    /// Whether a source other than the owner has files in one of the owner's closed folders.
    pub(super) fn has_copies_of(&self, owner: &str) -> bool {
        let others = self.sources().filter(|(name, _)| *name != owner).flat_map(|(name, _)| self.folders_of(name));
        let mut owned = self.closed_folders.iter().filter(|closed| closed.owner == owner);
        let others: Vec<PathBuf> = others.collect();
        owned.any(|closed| others.iter().any(|other| other.starts_with(&closed.path) || closed.path.starts_with(other)))
    }
}

/// As [`Settings::opens`], for a table with this folder and this `opens`.
pub fn table_opens(root: Option<&Path>, opens: &[String], closed: &ClosedFolder) -> bool {
    opens.contains(&closed.owner) || root.is_some_and(|root| root.starts_with(&closed.path) && root != closed.path)
}

impl Engine {
    /// Stores those of the folders that are not stored yet. An index that cannot be written is traced anew by each
    /// server.
    pub(crate) fn remember_closed_folders(&self, folders: &BTreeSet<ClosedFolder>) -> crate::error::Result<()> {
        let add = |settings: &mut Settings| {
            let owned = folders.iter().filter(|folder| settings.readers.contains_key(&folder.owner));
            settings.closed_folders.extend(owned.cloned());
            Ok::<_, Error>(())
        };
        self.change_settings_if_writable(|settings, _| add(settings))
    }
}
