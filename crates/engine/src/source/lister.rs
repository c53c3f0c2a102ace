//! Decides which entries of a folder belong to the project.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_git::GIT_FOLDER_NAMES;
use symtrail_languages::LANGUAGES;
use symtrail_platform::{FileKind, Folder, Metadata};

use super::absence::is_gone;
use super::git_rules::{GitRules, RULE_FILE_NAMES, is_version_control_name};
use super::repository::has_lost_repository;
use crate::error::Result;
use crate::paths::split_path;
use crate::project_settings::{FileRules, ProjectSettings, Tree};

pub struct Lister<'a> {
    pub tree: Tree<'a>,
    pub rules: FileRules,
    /// The index's own folder, if it lies in the tree.
    index: Option<Vec<u8>>,
}

pub enum Verdict {
    Kept(Metadata),
    Unreadable(io::Error),
    Excluded,
    Ignored,
}

pub struct Listing {
    pub entries: Vec<(Vec<u8>, Verdict)>,
    /// Why git's rules could not be read, if that left an entry out.
    pub doubt: Option<String>,
}

impl<'a> Lister<'a> {
    pub fn new(project: &'a ProjectSettings, index: &Path) -> Result<Lister<'a>> {
        let tree = project.tree();
        let index = dunce::canonicalize(index).ok().and_then(|index| tree.project_path(&index));
        Ok(Lister { tree, rules: FileRules::new(&project.options)?, index })
    }

    /// The git rules in the folder at `path`, given those of its parent.
    pub fn git_rules(
        &self,
        parent: Option<&Arc<GitRules>>,
        path: &[u8],
        (has_git, has_rule_files): (bool, bool),
    ) -> Option<Arc<GitRules>> {
        if path.is_empty() {
            return GitRules::in_folder(self.tree.root);
        }
        if self.tree.is_built(path) {
            return None;
        }
        // To git, a copied submodule whose `.git` leads nowhere is an ordinary folder, under the outer rules.
        let top =
            has_git.then(|| self.tree.disk_path(path)).filter(|top| parent.is_none() || !has_lost_repository(top));
        let own = top.and_then(|top| GitRules::at_top(&top));
        own.or_else(|| Some(parent?.below(split_path(path).1, has_rule_files)))
    }

    /// Whether a folder has a `.git`, and whether it has a file of git's rules.
    pub fn git_marks(has: impl Fn(&[u8]) -> bool) -> (bool, bool) {
        (has(b".git"), RULE_FILE_NAMES.iter().any(|name| has(name.as_bytes())))
    }

    pub fn judge(&self, folder: &Folder, path: &[u8], names: Vec<Vec<u8>>, git: Option<&Arc<GitRules>>) -> Listing {
        let mut listing = Listing { entries: Vec::new(), doubt: None };
        let is_built = self.tree.is_built(path);
        let is_git_folder = GIT_FOLDER_NAMES.iter().all(|name| folder.metadata_of(name.as_bytes()).is_ok());
        for name in names {
            let metadata = folder.metadata_of(&name);
            let is_folder = metadata.as_ref().is_ok_and(|metadata| metadata.kind == FileKind::Folder);
            let full_path = [path, &name].concat();
            let is_gone = metadata.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
            let is_passed_over =
                self.tree.build_name().is_some() && !self.is_in_its_place(&full_path, is_folder, is_built);
            if is_gone || is_passed_over || name == b".git" || self.index.as_ref() == Some(&full_path) {
                continue;
            }
            let is_ignored = || match git {
                Some(git) if is_git_folder => git.tracks(&name).map(|is_tracked| !is_tracked),
                Some(git) => git.leaves_out(&name, is_folder),
                None => Ok(is_git_folder || (is_folder && is_version_control_name(&name))),
            };
            let verdict = match self.rules.excludes(&full_path, is_folder) {
                true => Verdict::Excluded,
                false if is_ignored().map_err(|doubt| listing.doubt = Some(doubt)) != Ok(false) => Verdict::Ignored,
                false => metadata.map_or_else(Verdict::Unreadable, Verdict::Kept),
            };
            listing.entries.push((name, verdict));
        }
        listing
    }

    /// Of a build folder, only the source files count, and only under `gen/`, even if it lies in the tree.
    fn is_in_its_place(&self, path: &[u8], is_folder: bool, is_built: bool) -> bool {
        let is_at_home = self.tree.project_path(&self.tree.disk_path(path)).as_deref() == Some(path);
        match (is_built, is_folder) {
            (true, true) => is_at_home && split_path(path).1 != b"CMakeFiles",
            (true, false) => self.rules.language(path).is_some() || is_built_source(path),
            (false, true) => true,
            (false, false) => is_at_home || !is_built_source(path),
        }
    }

    /// Opens one folder of a project that has no catalogue yet, and lists it. `None` if it is not in the project.
    pub fn list_alone(&self, path: &[u8]) -> io::Result<Option<(Folder, Listing)>> {
        let Some((folder, git)) = self.enter(path)? else { return Ok(None) };
        let listing = self.judge(&folder, path, folder.names()?, git.as_ref());
        Ok(Some((folder, listing)))
    }

    /// Whether the rules leave out the folder at `path`, which ends in `/`.
    pub fn leaves_out_folder(&self, path: &[u8]) -> bool {
        matches!(self.enter(path), Ok(None))
    }

    /// Walks down to the folder at `path`, judging each step. `None` if it is not in the project.
    fn enter(&self, path: &[u8]) -> io::Result<Option<(Folder, Option<Arc<GitRules>>)>> {
        let mut folder = Folder::open(self.tree.root)?;
        let mut git = None;
        let mut reached = 0;
        loop {
            let marks = Lister::git_marks(|name| !folder.metadata_of(name).is_err_and(|error| is_gone(&error)));
            git = self.git_rules(git.as_ref(), &path[..reached], marks);
            let Some((next, _)) = path[reached..].split_once_str("/") else { return Ok(Some((folder, git))) };
            // Only a listed name counts: `..` opens too, and so does another case of a name on some systems.
            let names = folder.names()?.into_iter().filter(|name| name == next).collect();
            match self.judge(&folder, &path[..reached], names, git.as_ref()).entries.first() {
                Some((_, Verdict::Kept(metadata))) if metadata.kind == FileKind::Folder => {
                    folder = folder.subfolder(next)?
                }
                _ => return Ok(None),
            }
            reached += next.len() + 1;
        }
    }
}

/// What a build writes for a compiler to read, as opposed to its own scripts, logs and objects.
fn is_built_source(path: &[u8]) -> bool {
    let is_fragment = [".inc", ".def", ".gen"].iter().any(|ending| path.ends_with(ending.as_bytes()));
    is_fragment || LANGUAGES.profile(LANGUAGES.detect(path, "")).is_built_source
}
