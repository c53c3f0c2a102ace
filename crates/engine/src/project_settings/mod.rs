//! How one project is read: where its files are, and which of them count.

mod file_rules;
mod tree;

use std::path::PathBuf;

pub use file_rules::{FileRules, anchored, check_compiler_input};
use serde::{Deserialize, Serialize};
use symtrail_protocol::Options;
pub use tree::Tree;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProjectSettings {
    /// Absolute, with links resolved.
    #[serde(with = "stored_path")]
    pub root: PathBuf,
    pub options: Options,
    /// If there is one, the files are those of a commit and not those in `root`.
    pub pin: Option<Pin>,
}

impl ProjectSettings {
    /// Whether it is a mirror that has not been fetched yet.
    pub fn awaits_fetch(&self) -> bool {
        self.pin.as_ref().is_some_and(|pin| pin.commit.is_empty() && pin.scan_error.is_none())
    }
}

/// What makes a project a revision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    /// The `NAME` and `REV` of `NAME@REV`.
    pub source: String,
    pub revision: String,
    pub commit: String,
    /// Why the revision may have moved on.
    #[serde(skip)]
    pub scan_error: Option<String>,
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
