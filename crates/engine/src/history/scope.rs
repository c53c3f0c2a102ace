//! The part of a repository that a project shows. Today's rules decide, for every commit: a secret that was committed
//! once and is ignored now stays hidden.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_platform::{join_relative, relative_bytes};
use symtrail_vcs::Vcs;

use crate::error::Result;
use crate::paths::split_path;
use crate::project_settings::FileRules;
use crate::source::{GitRules, Lister, is_version_control_name};
use crate::view::{Indexed, View, Withheld};

/// No project has a deeper folder, and judging one takes a call for each level.
const MAX_DEPTH: usize = 128;

pub struct HistoryScope<'a> {
    lister: Lister<'a>,
    indexed: Option<Indexed<'a>>,
    withheld: Option<&'a Withheld>,
    /// Where the project begins in the repository, and the repository in the project. One of them is empty.
    project_top: Vec<u8>,
    repository_top: Vec<u8>,
    folders: RefCell<HashMap<Vec<u8>, FolderVerdict>>,
}

#[derive(Clone)]
enum FolderVerdict {
    Hidden,
    Shown(Option<Arc<GitRules>>),
}

impl<'a> HistoryScope<'a> {
    pub fn new(view: &'a View, project: &str, repository: &dyn Vcs) -> Result<HistoryScope<'a>> {
        let settings = view.settings.project(project)?;
        let (root, top) = (&settings.root, repository.work_tree().unwrap_or(&settings.root));
        Ok(HistoryScope {
            lister: Lister::new(settings, view.engine.folder())?,
            indexed: view.indexed(project)?,
            withheld: view.withheld_folders(project),
            project_top: relative_bytes(top, root).unwrap_or_default(),
            repository_top: relative_bytes(root, top).unwrap_or_default(),
            folders: RefCell::default(),
        })
    }

    pub fn rules(&self) -> &FileRules {
        &self.lister.rules
    }

    /// Whether a commit in the project's folder may have changed nothing that is shown.
    pub fn may_hide_commits(&self) -> bool {
        self.rules().may_exclude() || self.withheld.is_some()
    }

    pub fn root(&self) -> &std::path::Path {
        self.lister.tree.root
    }

    pub fn top(&self) -> &[u8] {
        &self.repository_top
    }

    /// Whether the project is only a folder of the repository.
    pub fn is_partial(&self) -> bool {
        !self.project_top.is_empty()
    }

    /// The repository's name for a path of the project, which lies in [`HistoryScope::top`]. For a hidden path it is a
    /// name that no commit has.
    pub fn to_repository(&self, path: &[u8]) -> Vec<u8> {
        if !self.shows(path, true) && !self.shows(path, false) {
            return b".git/hidden".to_vec();
        }
        joined(&self.project_top, below(&self.repository_top, path).unwrap_or(path))
    }

    /// The project's name for a path of the repository. `None` if it must not be shown.
    pub fn to_project(&self, path: &[u8], is_folder: bool) -> Option<Vec<u8>> {
        Some(joined(&self.repository_top, below(&self.project_top, path)?)).filter(|path| self.shows(path, is_folder))
    }

    /// Whether the project would have this file or folder, if it existed.
    pub fn shows(&self, path: &[u8], is_folder: bool) -> bool {
        if path.is_empty() || self.indexed_kind(path) == Some(is_folder) {
            return true;
        }
        if path.find_iter("/").count() > MAX_DEPTH || self.withheld.is_some_and(|it| it.covers(path)) {
            return false;
        }
        let (parent, name) = split_path(path);
        let is_odd = matches!(name, b"." | b"..") || name.contains(&0) || is_version_control_name(name);
        let FolderVerdict::Shown(git) = self.verdict(parent.trim_end_with(|c| c == '/')) else { return false };
        let is_ignored = |git: Arc<GitRules>| git.leaves_out(name, is_folder) != Ok(false);
        !(is_odd || self.rules().excludes(path, is_folder) || git.is_some_and(is_ignored))
    }

    /// Whether the index has this path as a folder or as something else. `None` if it does not have it.
    pub fn indexed_kind(&self, path: &[u8]) -> Option<bool> {
        let indexed = self.indexed.as_ref().filter(|indexed| indexed.positions_of(path).is_ok())?;
        Some(path.is_empty() || indexed.catalogue.find(path).ok()?.is_none())
    }

    fn verdict(&self, folder: &[u8]) -> FolderVerdict {
        if let Some(known) = self.folders.borrow().get(folder) {
            return known.clone();
        }
        let (parent, name) = split_path(folder);
        let verdict = if !self.shows(folder, true) {
            FolderVerdict::Hidden
        } else if folder.is_empty() || folder == self.repository_top {
            FolderVerdict::Shown(GitRules::in_folder(&join_relative(self.lister.tree.root, folder)))
        } else {
            match self.verdict(parent.trim_end_with(|c| c == '/')) {
                FolderVerdict::Shown(git) => FolderVerdict::Shown(git.map(|git| git.below(name, true))),
                hidden => hidden,
            }
        };
        self.folders.borrow_mut().insert(folder.to_vec(), verdict.clone());
        verdict
    }
}

pub fn joined(folder: &[u8], path: &[u8]) -> Vec<u8> {
    bstr::join("/", [folder, path].into_iter().filter(|part| !part.is_empty()))
}

fn below<'p>(folder: &[u8], path: &'p [u8]) -> Option<&'p [u8]> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix(b"/"),
    }
}
