//! What the index remembers apart from its tables. These types are the JSON in its `settings` file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Engine, Options, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub(crate) projects: BTreeMap<String, ProjectSettings>,
    pub(crate) source_roots: Vec<SourceRoot>,
    /// Names that stand for the projects that their globs match.
    pub(crate) groups: BTreeMap<String, Vec<String>>,
    /// The projects that the site's search form starts with.
    pub(crate) default_projects: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectSettings {
    /// Absolute, with links resolved.
    #[serde(with = "stored_path")]
    pub root: PathBuf,
    pub options: Options,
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
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.store.settings()?)
    }
}

impl Settings {
    pub fn project_names(&self) -> Vec<String> {
        self.projects.keys().cloned().collect()
    }
}

/// A path as a JSON string, or as an array of bytes if it is not UTF-8.
pub mod stored_path {
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use symtrail_platform::{os_bytes, path_from_bytes};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Bytes(Vec<u8>),
    }

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let text = String::from_utf8(os_bytes(path.as_os_str()).into_owned());
        text.map_or_else(|error| Stored::Bytes(error.into_bytes()), Stored::Text).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Bytes(bytes) => path_from_bytes(&bytes).into_owned(),
        })
    }
}
