//! Finds the work trees and local clones that one shard has of another's closed projects. No publisher knows what the
//! others have closed, so each lists its checkouts, and the front compares them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symtrail_git::Lineage;

use super::{ClosedFolder, Settings, Tracer};
use crate::project_settings::stored_path;

/// A git checkout that holds a project or lies in one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkout {
    top: Folder,
    /// As in [`Lineage`], followed by those that it once had. Its remotes' addresses are left out, as they may hold passwords.
    git_folders: Vec<Folder>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Folder(#[serde(with = "stored_path")] PathBuf);

impl Checkout {
    /// `None` unless `top` is the top of one.
    pub fn at(top: PathBuf) -> Option<Checkout> {
        let git_folders = Lineage::of(&top)?.git_folders.into_iter().map(Folder).collect();
        Some(Checkout { top: Folder(top), git_folders })
    }

    fn lineage(&self) -> Lineage {
        Lineage::with_git_folders(self.git_folders.iter().map(|folder| folder.0.clone()).collect())
    }
}

impl Settings {
    pub(crate) fn all_folders(&self) -> BTreeSet<PathBuf> {
        self.sources().flat_map(|(name, _)| self.folders_of(name)).collect()
    }

    /// Nothing is forgotten while a source has files there, since the index may hold them after the evidence has gone.
    pub(crate) fn add_checkouts(&mut self, found: &[Checkout]) {
        let mut by_top = BTreeMap::from_iter(found.iter().map(|it| (it.top.0.clone(), it.clone())));
        for known in self.checkouts.drain(..) {
            let git_folders = &mut by_top.entry(known.top.0.clone()).or_insert_with(|| known.clone()).git_folders;
            git_folders.extend(Vec::from_iter(known.git_folders.into_iter().filter(|it| !git_folders.contains(it))));
        }
        let roots = self.all_folders();
        let holders = BTreeSet::from_iter(roots.iter().flat_map(|root| root.ancestors()));
        by_top.retain(|top, _| holders.contains(top.as_path()) || top.ancestors().any(|it| roots.contains(it)));
        self.checkouts = by_top.into_values().collect();
    }
}

/// The checkouts of all shards. One path is taken to mean one folder on all machines.
pub struct Checkouts<'a> {
    by_top: HashMap<&'a Path, &'a Checkout>,
    /// Those that share a git folder, or have one outside their top. The rest point to no other checkout.
    related: Vec<(&'a Path, Lineage)>,
}

impl<'a> Checkouts<'a> {
    pub fn new(all: impl Iterator<Item = &'a Checkout>) -> Self {
        let by_top = HashMap::<_, _>::from_iter(all.map(|checkout| (checkout.top.0.as_path(), checkout)));
        let mut users = HashMap::<&Path, usize>::new();
        by_top.values().flat_map(|it| &it.git_folders).for_each(|folder| *users.entry(&folder.0).or_default() += 1);
        let is_related = |(top, checkout): &(&&Path, &&Checkout)| {
            checkout.git_folders.iter().any(|Folder(folder)| users[folder.as_path()] > 1 || !folder.starts_with(top))
        };
        let related = by_top.iter().filter(is_related).map(|(top, checkout)| (*top, checkout.lineage())).collect();
        Checkouts { by_top, related }
    }

    /// Adds the folders that are checkouts of `closed` ones. A clone of a clone is found in the next round.
    pub fn trace(&self, closed: &mut BTreeSet<ClosedFolder>) {
        let mut traced = 0;
        while traced < closed.len() && !self.related.is_empty() {
            traced = closed.len();
            let tracer = Tracer::unseen(closed, |top| self.by_top.get(top).map(|checkout| checkout.lineage()));
            closed.extend(self.related.iter().flat_map(|(top, lineage)| tracer.checked_out_with(top, lineage, false)));
        }
    }
}
