//! The folders that a view lacks because its caller may not read them. `access` decides which they are.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use symtrail_index::EntryPosition;

use crate::error::Result;
use crate::projects::{ClosedFolder, Tracer};
use crate::view::View;

/// What a caller may not see of a project that they may read.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    /// Paths in the project, without a `/` at the end.
    pub folders: Vec<Vec<u8>>,
    /// The same folders in the project's catalogue.
    pub positions: Vec<Range<EntryPosition>>,
    /// All that are closed to the caller, in any project.
    pub closed: Arc<BTreeSet<ClosedFolder>>,
    /// The closed sources that this project's table opens.
    pub opened: BTreeSet<String>,
}

impl Withheld {
    /// Whether `path` is one of the folders, or lies in one.
    pub fn covers(&self, path: &[u8]) -> bool {
        self.folders.iter().any(|folder| matches!(path.strip_prefix(&folder[..]), Some([] | [b'/', ..])))
    }
}

impl View {
    /// Whether a path, which need not exist, lies in a folder that this view lacks.
    pub(crate) fn is_withheld(&self, project: &str, path: &[u8]) -> Result<bool> {
        let Some(withheld) = self.withheld.get(project) else { return Ok(false) };
        let is_indexed = self.indexed(project)?.is_some_and(|indexed| indexed.positions_of(path).is_ok());
        if is_indexed || withheld.covers(path) || self.published.is_some() {
            return Ok(!is_indexed);
        }
        // Only the folders in a catalogue have been traced.
        let tree = self.settings.project(project)?.tree();
        let on_disk = tree.disk_path(path);
        let found = Tracer::new(&withheld.closed).trace(&on_disk, false);
        Ok(found.iter().any(|closed| on_disk.starts_with(&closed.path) && !withheld.opened.contains(&closed.owner)))
    }

    /// What this view lacks of a project, if that is some of its folders.
    pub(crate) fn withheld_folders(&self, project: &str) -> Option<&Withheld> {
        self.withheld.get(project).filter(|withheld| !withheld.folders.is_empty())
    }

    /// If not, figures about the whole index would tell of projects that the caller may not read.
    pub fn is_unrestricted(&self) -> bool {
        self.is_unrestricted
    }
}
