use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use symtrail_index::{ProjectState, Snapshot};
use symtrail_lang::Language;
use symtrail_protocol::Options;

use crate::analysis::{ANALYSER_VERSION, language_version, language_versions};
use crate::project_settings::{ProjectSettings, stored_path};

/// How a project's catalogue was made. This is the JSON that the manifest keeps with the project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexMetadata {
    #[serde(with = "stored_path")]
    pub root: PathBuf,
    pub root_identity: String,
    /// The identity of the build folder. It is kept while that folder is missing.
    pub build_identity: Option<String>,
    pub options: Options,
    pub analyser_version: u32,
    /// See [`language_versions`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub language_versions: BTreeMap<String, u32>,
    /// The version of the rule that tells text from binary files.
    #[serde(default)]
    pub reader_version: u8,
    /// For a revision: its commit, and when that was made.
    pub commit: Option<String>,
    #[serde(default)]
    pub committed: i64,
    /// When a change was last stored, in seconds since 1970.
    pub updated: u64,
}

impl IndexMetadata {
    /// Whether every stored analysis is what this program would make.
    pub fn has_current_analyses(&self) -> bool {
        self.analyser_version == ANALYSER_VERSION && self.language_versions == language_versions()
    }

    /// The languages whose front ends have changed since the catalogue was made.
    pub fn changed_languages(&self) -> Vec<Language> {
        let stored = |language: Language| self.language_versions.get(language.name()).copied().unwrap_or(0);
        Language::ALL.iter().copied().filter(|&language| stored(language) != language_version(language)).collect()
    }

    /// What the index holds for a project. What an earlier project of that name left behind does not count.
    pub fn find<'a>(
        snapshot: &'a Snapshot,
        name: &str,
        project: &ProjectSettings,
    ) -> Option<(&'a ProjectState, IndexMetadata)> {
        let state = snapshot.project(name)?;
        let notes = IndexMetadata::deserialize(&state.notes).ok()?;
        (notes.root == project.root && notes.commit.is_some() == project.pin.is_some()).then_some((state, notes))
    }

    /// The projects whose catalogues were made from a commit.
    pub fn revisions(snapshot: &Snapshot) -> Vec<String> {
        let has_commit = |name: &&str| snapshot.project(name).is_some_and(|state| state.notes["commit"].is_string());
        snapshot.project_names().filter(has_commit).map(str::to_owned).collect()
    }
}
