use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use symtrail_index::{ProjectState, Snapshot};

use crate::Options;
use crate::projects::{ProjectSettings, stored_path};

/// How a project's catalogue was made. This is the JSON that the manifest keeps with the project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    #[serde(with = "stored_path")]
    pub root: PathBuf,
    pub root_identity: String,
    pub options: Options,
    pub analyser_version: u32,
    /// When a change was last stored, in seconds since 1970.
    pub updated: u64,
}

impl Notes {
    /// What the index holds for a project. What an earlier project of that name left behind does not count.
    pub fn find<'a>(
        snapshot: &'a Snapshot,
        name: &str,
        project: &ProjectSettings,
    ) -> Option<(&'a ProjectState, Notes)> {
        let state = snapshot.project(name)?;
        let notes = Notes::deserialize(&state.notes).ok().filter(|notes| notes.root == project.root)?;
        Some((state, notes))
    }
}
