//! From the names and paths that a user gives to the projects that they mean.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::os_bytes;
use symtrail_query::Globs;

use super::ProjectSettings;
use crate::source::enclosing_work_tree;
use crate::{Error, Result, Settings};

/// How many names a message lists.
const NAMES_SHOWN: usize = 10;

/// A file or folder of a project. The root's path is empty, and no path ends in `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub project: String,
    pub path: Vec<u8>,
}

impl Location {
    /// Whether the file or folder at `path`, in the same project, lies in this one or this one in it.
    pub fn overlaps(&self, path: &[u8]) -> bool {
        let path = path.strip_suffix(b"/").unwrap_or(path);
        let holds = |outer: &[u8], inner: &[u8]| {
            outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest[0] == b'/')
        };
        holds(&self.path, path) || holds(path, &self.path)
    }
}

impl Settings {
    pub(crate) fn project(&self, name: &str) -> Result<&ProjectSettings> {
        self.projects.get(name).ok_or_else(|| {
            let known: Vec<&str> = self.projects.keys().map(String::as_str).take(NAMES_SHOWN).collect();
            let more = if self.projects.len() > NAMES_SHOWN { ", …" } else { "" };
            Error::NotFound(match known.is_empty() {
                true => format!("there is no project {name}; the index is empty"),
                false => format!("there is no project {name}; the projects are {}{more}", known.join(", ")),
            })
        })
    }

    /// The projects that these names, groups and globs stand for, in name order. No names mean all projects.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<String>> {
        if names.is_empty() {
            return Ok(self.project_names());
        }
        let mut selected = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let matching = |globs: Globs| self.projects.keys().filter(move |name| globs.names(name.as_bytes(), false));
            let found: Vec<&String> = match (self.projects.get_key_value(name), self.groups.get(name)) {
                (Some((name, _)), _) => vec![name],
                (None, Some(globs)) => matching(Globs::new(globs)?).collect(),
                (None, None) if self.revision_sources.contains_key(name) => {
                    self.projects.keys().filter(|project| self.source_name(project) == name).collect()
                }
                (None, None) => matching(Globs::new(&[name])?).collect(),
            };
            if found.is_empty() && !self.groups.contains_key(name) {
                self.project(name)?;
            }
            selected.extend(found.into_iter().cloned());
        }
        selected.sort();
        selected.dedup();
        Ok(selected)
    }

    /// Where a path on disk lies, in the innermost of the `among` projects that holds it.
    pub fn locate_on_disk(&self, path: &Path, among: &[String]) -> Option<Location> {
        let path = dunce::canonicalize(path).ok()?;
        let holders = among.iter().filter_map(|name| {
            let path = self.checkout(name)?.tree().project_path(&path)?;
            Some(Location { project: name.clone(), path })
        });
        holders.min_by_key(|location| location.path.len())
    }

    /// Reads a path as `PROJECT/path`.
    pub fn locate_by_name(&self, path: &Path) -> Option<Location> {
        let mut parts = path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
        let project = parts.next()?.as_os_str().to_str().filter(|name| self.projects.contains_key(*name))?;
        let path = bstr::join("/", parts.map(|part| os_bytes(part.as_os_str())));
        Some(Location { project: project.to_owned(), path: path.as_bytes().to_vec() })
    }

    /// The git work tree round `path`, if no project holds `path` and the tree is not the home folder.
    pub fn unindexed_work_tree(&self, path: &Path) -> Option<PathBuf> {
        if self.locate_on_disk(path, &self.project_names()).is_some() {
            return None;
        }
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        enclosing_work_tree(&dunce::canonicalize(path).ok()?).filter(|tree| Some(tree) != home.as_ref())
    }

    /// A project's root, and where one of its files lies on disk. A revision's files lie nowhere.
    pub fn on_disk(&self, project: &str, path: &[u8]) -> Option<(&Path, PathBuf)> {
        self.checkout(project).map(|project| (project.root.as_path(), project.tree().disk_path(path)))
    }

    fn checkout(&self, name: &str) -> Option<&ProjectSettings> {
        self.projects.get(name).filter(|project| project.pin.is_none())
    }
}
