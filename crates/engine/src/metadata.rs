use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use symtrail_index::{ProjectState, Snapshot};
use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_platform::folder_identity;
use symtrail_protocol::Options;

use crate::analysis::{ANALYSER_VERSION, language_version, language_versions};
use crate::project_settings::{ProjectSettings, stored_path};
use crate::source::READER_VERSION;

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

    #[serde(default)]
    pub language_versions: LanguageVersions,
    /// The version of the rule that tells text from binary files.
    #[serde(default)]
    pub reader_version: u8,
    /// See [`symtrail_ctags::installation_stamp`].
    #[serde(default)]
    pub ctags_stamp: u64,
    /// For a revision: its commit, and when that was made.
    pub commit: Option<String>,
    #[serde(default)]
    pub committed: i64,
    /// When a change was last stored, in seconds since 1970.
    pub updated: u64,
}

/// It is stored as the map that [`language_versions`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, u32>", into = "BTreeMap<String, u32>")]
pub enum LanguageVersions {
    /// This program's own.
    Current,
    Other(BTreeMap<String, u32>),
}

static CURRENT_VERSIONS: LazyLock<BTreeMap<String, u32>> = LazyLock::new(language_versions);

impl Default for LanguageVersions {
    fn default() -> Self {
        BTreeMap::new().into()
    }
}

impl From<BTreeMap<String, u32>> for LanguageVersions {
    fn from(versions: BTreeMap<String, u32>) -> Self {
        if versions == *CURRENT_VERSIONS { LanguageVersions::Current } else { LanguageVersions::Other(versions) }
    }
}

impl From<LanguageVersions> for BTreeMap<String, u32> {
    fn from(versions: LanguageVersions) -> Self {
        match versions {
            LanguageVersions::Current => CURRENT_VERSIONS.clone(),
            LanguageVersions::Other(versions) => versions,
        }
    }
}

impl IndexMetadata {
    /// For a project that is read now for the first time.
    pub fn new(project: &ProjectSettings) -> IndexMetadata {
        IndexMetadata {
            root: project.root.clone(),
            root_identity: folder_identity(&project.root).unwrap_or_default(),
            build_identity: None,
            options: project.options.clone(),
            analyser_version: ANALYSER_VERSION,
            language_versions: LanguageVersions::Current,
            reader_version: READER_VERSION,
            ctags_stamp: symtrail_ctags::installation_stamp(),
            commit: project.pin.as_ref().map(|pin| pin.commit.clone()),
            committed: 0,
            updated: 0,
        }
    }

    /// Whether nothing would be gained by reading the project as `new` says. A process that cannot see ctags, such as one
    /// with another `PATH`, has no cause to.
    pub fn is_as_good_as(&self, new: &IndexMetadata) -> bool {
        self == new || (new.ctags_stamp == 0 && IndexMetadata { ctags_stamp: 0, ..self.clone() } == *new)
    }

    /// Whether every stored analysis is what this program would make.
    pub fn has_current_analyses(&self) -> bool {
        self.analyser_version == ANALYSER_VERSION && self.language_versions == LanguageVersions::Current
    }

    /// The languages whose files would be read differently now. Those that ctags has read stay as they are without it.
    pub fn changed_languages(&self) -> Vec<Language> {
        let has_new_ctags = ![0, self.ctags_stamp].contains(&symtrail_ctags::installation_stamp());
        let has_changed = |&language: &Language| match &self.language_versions {
            _ if has_new_ctags && LANGUAGES.profile(language).uses_ctags => true,
            LanguageVersions::Current => false,
            LanguageVersions::Other(versions) => {
                versions.get(language.name()).copied().unwrap_or(0) != language_version(language)
            }
        };
        Language::ALL.iter().copied().filter(has_changed).collect()
    }

    /// What the index holds for a project. What an earlier project of that name left behind does not count.
    pub fn find<'a>(
        snapshot: &'a Snapshot,
        name: &str,
        project: &ProjectSettings,
    ) -> Option<(&'a ProjectState, &'a IndexMetadata)> {
        let state = snapshot.project(name)?;
        let notes = state.notes.read::<IndexMetadata>()?;
        (notes.root.as_os_str() == project.root.as_os_str() && notes.commit.is_some() == project.pin.is_some())
            .then_some((state, notes))
    }

    /// The projects whose catalogues were made from a commit of the repository at `root`.
    pub fn revisions(snapshot: &Snapshot, root: &Path) -> Vec<String> {
        let has_commit = |name: &&str| {
            snapshot
                .project(name)
                .and_then(|it| it.notes.read::<IndexMetadata>())
                .is_some_and(|it| it.commit.is_some() && it.root.as_os_str() == root.as_os_str())
        };
        snapshot.project_names().filter(has_commit).map(str::to_owned).collect()
    }
}
