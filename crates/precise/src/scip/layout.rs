//! Maps the paths of a SCIP index to those of a project, whose root may lie above or below the index's own.

use std::path::{Component, Path};

/// Turns a document's path into a path in the project.
#[derive(Clone, Debug, Default)]
pub struct PathMapping {
    /// The folders that lead from the project's root down to the index's.
    added: Vec<String>,
    /// The folders that lead from the index's root down to the project's.
    removed: Vec<String>,
}

impl PathMapping {
    /// For an index whose paths start at this folder of the project.
    pub fn index_below(folder: &Path) -> PathMapping {
        PathMapping { added: parts(folder), removed: Vec::new() }
    }

    /// For a project that is this folder of what the index describes.
    pub fn project_below(folder: &Path) -> PathMapping {
        PathMapping { added: Vec::new(), removed: parts(folder) }
    }

    /// Every mapping that the names of the two roots allow, for an index that was made somewhere else. The one that
    /// changes nothing is first.
    pub fn guesses(index_root: &Path, project_root: &Path) -> Vec<PathMapping> {
        let endings = |path| {
            let parts = parts(path);
            (0..parts.len()).rev().map(move |start| parts[start..].to_vec())
        };
        let index_below = endings(index_root).map(|added| PathMapping { added, removed: Vec::new() });
        let project_below = endings(project_root).map(|removed| PathMapping { added: Vec::new(), removed });
        [PathMapping::default()].into_iter().chain(index_below).chain(project_below).collect()
    }

    /// `None` for a document outside the project.
    pub fn project_path(&self, document: &str) -> Option<String> {
        let mut path: Vec<&str> = self.added.iter().map(String::as_str).collect();
        for part in document.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => _ = path.pop()?,
                _ => path.push(part),
            }
        }
        let (start, rest) = path.split_at_checked(self.removed.len())?;
        (start == self.removed).then(|| rest.join("/"))
    }
}

fn parts(path: &Path) -> Vec<String> {
    let named = path.components().filter(|part| matches!(part, Component::Normal(_)));
    named.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
}
