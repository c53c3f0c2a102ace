//! Decides which entries of a folder belong to the project.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_platform::{FileKind, Folder, Metadata, join_relative, relative_bytes};

use super::git_rules::{GitRules, is_version_control_name};
use super::split_path;
use crate::Result;
use crate::projects::{FileRules, ProjectSettings};

pub struct Lister<'a> {
    pub root: &'a Path,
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
    /// Why some entries may be missing.
    pub doubt: Option<String>,
}

impl<'a> Lister<'a> {
    pub fn new(project: &'a ProjectSettings, index: &Path) -> Result<Lister<'a>> {
        let index = dunce::canonicalize(index).ok().and_then(|index| relative_bytes(&project.root, &index));
        Ok(Lister { root: &project.root, rules: FileRules::new(&project.options)?, index })
    }

    /// The git rules in the folder at `path`, given those of its parent.
    pub fn git_rules(
        &self,
        parent: Option<&Arc<GitRules>>,
        path: &[u8],
        (has_git, has_gitignore): (bool, bool),
    ) -> Option<Arc<GitRules>> {
        if path.is_empty() {
            return GitRules::in_folder(self.root);
        }
        let own = has_git.then(|| GitRules::at_top(&join_relative(self.root, path))).flatten();
        own.or_else(|| Some(parent?.below(split_path(path).1, has_gitignore)))
    }

    /// Whether the names hold a `.git` and a `.gitignore`.
    pub fn git_marks(names: &[Vec<u8>]) -> (bool, bool) {
        (names.iter().any(|name| name == b".git"), names.iter().any(|name| name == b".gitignore"))
    }

    pub fn judge(&self, folder: &Folder, path: &[u8], names: Vec<Vec<u8>>, git: Option<&Arc<GitRules>>) -> Listing {
        let mut listing = Listing { entries: Vec::new(), doubt: None };
        for name in names {
            let metadata = folder.metadata_of(&name);
            let is_folder = metadata.as_ref().is_ok_and(|metadata| metadata.kind == FileKind::Folder);
            let full_path = [path, &name].concat();
            let is_gone = metadata.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
            if is_gone || name == b".git" || self.index.as_ref() == Some(&full_path) {
                continue;
            }
            let is_ignored = || match git {
                Some(git) => git.leaves_out(&name, is_folder),
                None => Ok(is_folder && is_version_control_name(&name)),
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

    /// Opens one folder of a project that has no catalogue yet, and lists it. `None` if it is not in the project.
    pub fn list_alone(&self, path: &[u8]) -> io::Result<Option<(Folder, Listing)>> {
        let mut folder = Folder::open(self.root)?;
        let mut git = None;
        let mut reached = 0;
        loop {
            let mut names = folder.names()?;
            git = self.git_rules(git.as_ref(), &path[..reached], Lister::git_marks(&names));
            let next = path[reached..].split_once_str("/").map(|(next, _)| next);
            names.retain(|name| next.is_none_or(|next| name == next));
            let listing = self.judge(&folder, &path[..reached], names, git.as_ref());
            let Some(next) = next else { return Ok(Some((folder, listing))) };
            match listing.entries.first() {
                Some((_, Verdict::Kept(metadata))) if metadata.kind == FileKind::Folder => {
                    folder = folder.subfolder(next)?
                }
                _ => return Ok(None),
            }
            reached += next.len() + 1;
        }
    }
}
