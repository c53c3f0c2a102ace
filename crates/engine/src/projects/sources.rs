//! Adds a folder to the settings as a project, under a name that is free.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use symtrail_git::Repository;
use symtrail_platform::{os_bytes, resolve_existing};
use symtrail_protocol::Options;

use super::Source;
use super::revisions::{CHECKOUT, repository_of};
use super::settings::SourceRoot;
use crate::error::{Error, Result};
use crate::project_settings::ProjectSettings;
use crate::projects::Settings;
use crate::source::{holds_no_files, is_version_control_name};

impl Settings {
    pub(crate) fn add(&mut self, source: &Source, options: &Options, index: &Path) -> Result<String> {
        if let Some(url) = source.url()? {
            return self.add_url(source.name.as_deref(), &url, options, index);
        }
        self.add_folder(source, options)
    }

    pub(super) fn add_folder(&mut self, source: &Source, options: &Options) -> Result<String> {
        let root = existing_folder(&source.folder).or_else(|error| self.root_while_missing(source).ok_or(error))?;
        let name = match &source.name {
            Some(name) => self.given_name(name, &root)?,
            None => self.default_name(&source.folder, &root),
        };
        self.set_options(&name, &root, options, true);
        self.adopted.remove(&name);
        if Repository::is_bare(&root) && !self.revision_sources.contains_key(&name) {
            return Err(cannot_use(&root, &"it is a bare repository; name its branches or tags with --rev"));
        }
        Ok(name)
    }

    /// A known project whose folder is missing, as when a disk is not mounted yet, must not keep the others from
    /// starting.
    fn root_while_missing(&self, source: &Source) -> Option<PathBuf> {
        let (root, _) = self.source(source.name.as_ref()?)?;
        let written = std::path::absolute(&source.folder).ok()?;
        let resolved = resolve_existing(&written)?;
        (resolved == root && !written.exists()).then_some(resolved)
    }

    /// A folder that `is_named` becomes a project, unless revisions are asked for in its place. A bare repository
    /// never does.
    pub(super) fn set_options(&mut self, name: &str, root: &Path, given: &Options, is_named: bool) {
        let options = self.source(name).map(|(_, options)| options.clone()).unwrap_or_default().replaced_by(given);
        if self.revision_sources.get(name).is_some_and(|source| source.mirror.is_some()) {
            return self.set_revisions(name, root, &options, !given.revisions().is_empty());
        }
        let repository = || repository_of(root).ok().map(|(repository, _)| repository);
        if self.revision_sources.contains_key(name) || (!options.revisions().is_empty() && repository().is_some()) {
            self.set_revisions(name, root, &options, !given.revisions().is_empty());
        }
        let has_checkout = || repository().is_some_and(|repository| repository.work_tree().is_some());
        let is_wanted = match &given.revisions()[..] {
            _ if !self.revision_sources.contains_key(name) => is_named && !Repository::is_bare(root),
            [] => is_named && has_checkout(),
            revisions => revisions.contains(&CHECKOUT) && has_checkout(),
        };
        if is_wanted || self.checkout(name).is_some() {
            self.projects.insert(name.to_owned(), ProjectSettings { root: root.to_owned(), options, pin: None });
        }
    }

    pub(super) fn given_name(&self, name: &str, root: &Path) -> Result<String> {
        if name.is_empty() || name.trim_matches('.').is_empty() || name.contains(is_barred_from_names) {
            let rule = "it cannot be empty or only dots, or hold a slash, a comma or a control character";
            return Err(Error::Invalid(format!("`{name}` cannot name a project: {rule}")));
        }
        let is_revision = self.source_name(name) != name;
        match self.source(name) {
            Some((other, _)) if other != root || is_revision => Err(Error::Invalid(format!(
                "project {name} is already {}; give another name with NAME=DIR, or run `symtrail remove {name}` first",
                self.mirror_of(name).map_or_else(|| other.display().to_string(), |mirror| mirror.url.to_string())
            ))),
            _ => Ok(name.to_owned()),
        }
    }

    /// A folder that is found by itself takes a number if its name is in use. One that the user names does not,
    /// since they may have meant to move the project.
    pub(super) fn refuse_taken_name(&self, source: &Source) -> Result<()> {
        if source.url()?.is_some() {
            return Ok(());
        }
        let root = existing_folder(&source.folder)?;
        let is_known = self.sources().any(|(_, known)| known == root);
        if source.name.is_some() || is_known {
            Ok(())
        } else {
            self.given_name(&own_name(&source.folder, &root), &root).map(drop)
        }
    }

    /// The name that the folder has already, or else its own, with a number if that is taken.
    fn default_name(&self, written: &Path, root: &Path) -> String {
        let own = own_name(written, root);
        let mut known = self.sources().filter(|(_, known)| *known == root).map(|(name, _)| name);
        if let Some(name) = known.clone().find(|name| **name == own).or_else(|| known.next()) {
            return name.clone();
        }
        self.free_name(&own)
    }

    pub(super) fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(|name| self.source(name).is_none()).unwrap_or_default()
    }

    pub(super) fn add_source_root(&mut self, path: &Path, options: &Options, index: &Path) -> Result<Vec<String>> {
        let path = existing_folder(path)?;
        let known = self.source_roots.iter().position(|root| root.path == path);
        let remembered = known.map(|at| self.source_roots.remove(at).options).unwrap_or_default();
        let root = SourceRoot { path, options: remembered.replaced_by(options), removed: Default::default() };
        let mut names = self.add_subfolders(&root, true, index)?;
        // It may not be mounted. Its projects then say that they are missing, and stay on the site.
        if holds_no_files(&root.path) {
            let within = self.sources().filter(|(_, folder)| folder.parent() == Some(&root.path));
            names.extend(within.map(|(name, _)| name.clone()));
        }
        self.source_roots.insert(known.unwrap_or(self.source_roots.len()), root);
        Ok(names)
    }

    pub(super) fn add_subfolders(
        &mut self,
        root: &SourceRoot,
        update_known: bool,
        index: &Path,
    ) -> Result<Vec<String>> {
        let entries = std::fs::read_dir(&root.path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut folders: Vec<_> =
            entries.map_err(|error| cannot_use(&root.path, &error))?.iter().map(|entry| entry.path()).collect();
        folders.retain(|path| {
            path.is_dir() && !path.file_name().is_some_and(|name| is_version_control_name(&os_bytes(name)))
        });
        folders.retain(|folder| folder != index);
        folders.sort();
        let mut names = Vec::new();
        for folder in folders {
            let resolved = existing_folder(&folder)?;
            let name = self.default_name(&folder, &resolved);
            if root.removed.contains(&name) {
                continue;
            }
            let is_new = self.adopted.remove(&name) || self.source(&name).is_none();
            if is_new && !self.readers.is_empty() {
                self.latecomers.insert(name.clone());
            }
            if update_known || is_new {
                self.set_options(&name, &resolved, &root.options, true);
            }
            names.push(name);
        }
        Ok(names)
    }
}

fn own_name(written: &Path, root: &Path) -> String {
    let name = written.file_name().or(root.file_name()).map_or("root".into(), OsStr::to_string_lossy);
    name.replace(is_barred_from_names, "_")
}

/// A name is one part of a URL, and one item of a list.
pub(super) fn is_barred_from_names(c: char) -> bool {
    c.is_control() || matches!(c, '/' | '\\' | ',')
}

fn existing_folder(path: &Path) -> Result<PathBuf> {
    let resolved = dunce::canonicalize(path).map_err(|error| cannot_use(path, &error))?;
    if resolved.is_dir() { Ok(resolved) } else { Err(cannot_use(path, &"it is not a folder")) }
}

fn cannot_use(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Invalid(format!("cannot index {}: {cause}", path.display()))
}
