//! From the names and paths that a user gives to the projects that they mean.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::{os_bytes, relative_bytes};
use symtrail_protocol::Location;
use symtrail_query::{Globs, composed_text};

use crate::error::{Error, Result};
use crate::paths::real_path;
use crate::project_settings::ProjectSettings;
use crate::projects::Settings;
use crate::source::{Lister, enclosing_work_tree, is_linked_work_tree, is_work_tree};

/// How many names a message lists.
const NAMES_SHOWN: usize = 10;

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

    /// Where a path on disk lies, in the innermost of the `among` projects that holds it. A project does not hold
    /// what lies in a separate work tree.
    pub fn locate_on_disk(&self, path: &Path, among: &[String]) -> Option<Location> {
        let on_disk = real_path(path)?;
        let holders = among.iter().filter_map(|name| {
            let (project, tree) = self.checkout(name).map(|project| (project, project.tree()))?;
            let path = tree.project_path(&on_disk)?;
            let is_held = tree.is_built(&path) || !project.has_separate_work_tree_at(&on_disk);
            is_held.then(|| Location { project: name.clone(), path })
        });
        holders.min_by_key(|location| location.path.len())
    }

    /// As [`Settings::locate_on_disk`], for a file that need not exist if its folder does.
    pub fn locate_file(&self, path: &Path, among: &[String]) -> Option<Location> {
        let in_folder = || {
            let Location { project, path: folder } = self.locate_on_disk(path.parent()?, among)?;
            let parts = [&folder[..], &os_bytes(path.file_name()?)].map(<[u8]>::to_vec);
            Some(Location { project, path: bstr::join("/", parts.iter().filter(|part| !part.is_empty())) })
        };
        self.locate_on_disk(path, among).or_else(in_folder)
    }

    /// Reads a path as `PROJECT/path`.
    pub fn locate_by_name(&self, path: &Path) -> Option<Location> {
        let mut parts = path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
        let typed = parts.next()?.as_os_str().to_str()?;
        let alike =
            || self.projects.keys().find(|name| !typed.is_ascii() && composed_text(name) == composed_text(typed));
        let project = self.projects.get_key_value(typed).map(|(name, _)| name).or_else(alike)?;
        let path = bstr::join("/", parts.map(|part| os_bytes(part.as_os_str())));
        Some(Location { project: project.to_owned(), path: path.as_bytes().to_vec() })
    }

    /// The git work tree around `path`, if no project holds `path` and the tree is not the home folder.
    pub fn unindexed_work_tree(&self, path: &Path) -> Option<PathBuf> {
        if self.locate_on_disk(path, &self.project_names()).is_some() {
            return None;
        }
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        enclosing_work_tree(&real_path(path)?).filter(|tree| Some(tree) != home.as_ref())
    }

    /// As [`Settings::unindexed_work_tree`], if that tree lies within a project's folder. `path` need not exist.
    pub fn nested_work_tree(&self, path: &Path) -> Option<PathBuf> {
        let tree = self.unindexed_work_tree(&path.ancestors().find_map(real_path)?)?;
        self.projects.values().any(|project| project.pin.is_none() && tree.starts_with(&project.root)).then_some(tree)
    }

    /// `None` for a revision, whose files are on no disk.
    pub(crate) fn checkout(&self, name: &str) -> Option<&ProjectSettings> {
        self.projects.get(name).filter(|project| project.pin.is_none())
    }
}

impl ProjectSettings {
    /// Whether `on_disk` lies in a work tree below the root that answers for itself: one that the project leaves out,
    /// or a linked work tree within a checkout, which is a second copy of the same files.
    fn has_separate_work_tree_at(&self, on_disk: &Path) -> bool {
        let below_root = on_disk.ancestors().take_while(|folder| *folder != self.root);
        below_root.filter(|folder| is_work_tree(folder)).any(|top| {
            let path = [&relative_bytes(&self.root, top).unwrap_or_default()[..], b"/"].concat();
            (is_linked_work_tree(top) && is_work_tree(&self.root))
                || Lister::new(self, Path::new("")).is_ok_and(|lister| lister.leaves_out_folder(&path))
        })
    }
}
