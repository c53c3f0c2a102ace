//! What the index remembers apart from its tables. These types are the JSON in its `settings` file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use symtrail_protocol::Options;

use super::revisions::RevisionSource;
use super::{Checkout, ClosedFolder, Listing, Remote};
use crate::engine::Engine;
use crate::error::Result;
use crate::project_settings::{ProjectSettings, stored_path};

/// The projects of an index, with their options and readers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub(crate) projects: BTreeMap<String, ProjectSettings>,
    #[serde(default)]
    pub(crate) revision_sources: BTreeMap<String, RevisionSource>,
    pub(crate) source_roots: Vec<SourceRoot>,
    /// Names that stand for the projects that their globs match.
    pub(crate) groups: BTreeMap<String, Vec<String>>,
    /// The projects that the site's search form starts with.
    pub(crate) default_projects: Vec<String>,
    /// For each source that not everyone may read, its users and `@teams`.
    #[serde(default)]
    pub(crate) readers: BTreeMap<String, Vec<String>>,
    /// Every folder that is known to hold files of those sources.
    #[serde(default)]
    pub(crate) closed_folders: BTreeSet<ClosedFolder>,
    /// For the front of a cluster. Only a publisher adds to them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) checkouts: Vec<Checkout>,
    /// The sources that have a table in the config file, each with the closed sources that it `opens`.
    #[serde(default)]
    pub(crate) tables: BTreeMap<String, Vec<String>>,
    /// The sources that appeared in a source root when some source had `readers` already. Nobody chose to open them.
    #[serde(default)]
    pub(crate) latecomers: BTreeSet<String>,
    /// The sources that a query added by itself.
    #[serde(default)]
    pub(crate) adopted: BTreeSet<String>,
    /// Those of them that were an editor's folder, and no work tree.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) adopted_folders: BTreeSet<String>,
    /// Who may read the sources that have no `readers`. `None` is whoever the server lets in.
    #[serde(default)]
    pub(crate) default_readers: Option<Vec<String>>,
    /// The owners whose repositories are mirrored, and how each was last listed.
    #[serde(default)]
    pub(crate) remotes: BTreeMap<String, Remote>,
    #[serde(default)]
    pub(crate) listings: BTreeMap<String, Listing>,
    /// The servers that Subversion may ask.
    #[serde(default)]
    pub(crate) subversion_hosts: Vec<String>,
}

/// A folder whose subfolders become projects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceRoot {
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    /// For the projects that appear in it later.
    pub options: Options,
    /// Projects that were removed, and must not come back by themselves.
    pub removed: BTreeSet<String>,
}

impl Engine {
    /// Reads the stored settings. An index that does not exist has the default ones.
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.store.settings()?)
    }
}

impl Settings {
    /// The names of all projects, in order.
    pub fn project_names(&self) -> Vec<String> {
        self.projects.keys().cloned().collect()
    }

    /// The names of the projects that are trees on disk, and not revisions.
    pub(crate) fn checkout_names(&self) -> impl Iterator<Item = &String> {
        self.projects.iter().filter(|(_, project)| project.pin.is_none()).map(|(name, _)| name)
    }

    /// The names of all groups, in order.
    pub fn group_names(&self) -> Vec<String> {
        self.groups.keys().cloned().collect()
    }

    /// Each name under which a folder was given, with that folder. It may come twice.
    pub(crate) fn sources(&self) -> impl Iterator<Item = (&String, &Path)> + Clone {
        let checkouts = self.projects.iter().filter(|(_, project)| project.pin.is_none());
        let of_revisions = self.revision_sources.iter().map(|(name, source)| (name, &*source.root));
        checkouts.map(|(name, project)| (name, &*project.root)).chain(of_revisions)
    }

    /// The folder and options of a project, or of a source that has only revisions.
    pub(super) fn source(&self, name: &str) -> Option<(&Path, &Options)> {
        let of_revisions = || self.revision_sources.get(name).map(|source| (&*source.root, &source.options));
        // A mirror's default branch has the name of its source.
        let project =
            self.projects.get(name).filter(|project| project.pin.as_ref().is_none_or(|pin| pin.source != name));
        project.map(|project| (&*project.root, &project.options)).or_else(of_revisions)
    }
}

impl Settings {
    /// In words, why those of `remotes` that could not be listed were not.
    pub(crate) fn listing_problems(&self, remotes: &[String]) -> Vec<String> {
        let problem = |name| Some(format!("cannot list {name}: {}", self.listings.get(name)?.error.as_ref()?));
        remotes.iter().filter_map(problem).collect()
    }

    /// The same settings with only these projects.
    pub fn restricted_to(&self, projects: &[String]) -> Settings {
        let kept = projects.iter().filter_map(|name| Some((name.clone(), self.projects.get(name)?.clone())));
        Settings { projects: kept.collect(), ..self.clone() }
    }
}
