//! Whether a `.git` leads to a repository of its own. Whoever can put files in a tree, as by unpacking an archive,
//! could otherwise point at any repository that we can read.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::path_from_bytes;

use crate::Repository;
use crate::repository::{read_at_most, read_pointer, read_small};

const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// A folder that may be the top of a repository. Its paths have their links resolved.
pub(crate) struct Claim<'a> {
    pub top: &'a Path,
    /// `top` or a folder above it, all of which may be shown.
    pub root: &'a Path,
    /// The repositories round `top`.
    pub enclosing: &'a [Repository],
}

impl Claim<'_> {
    /// In a submodule or a linked work tree, `.git` is a file that points to the git folder.
    pub fn git_folder(&self) -> Option<PathBuf> {
        let (dot_git, is_nested) = (self.top.join(".git"), self.top != self.root);
        if dot_git.symlink_metadata().ok()?.is_symlink() && is_nested {
            return None;
        }
        let folder = real(&match read_small(&dot_git) {
            Some(pointer) => self.top.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii())),
            None => dot_git,
        })?;
        let common = self.common_folder(&folder)?;
        let leads_away = |name: &&str| {
            real(&common.join(name)).is_some_and(|target| !target.starts_with(&common) && !self.holds(&target))
        };
        let is_sound = folder.join("HEAD").exists()
            && (self.holds(&folder) || self.is_acknowledged_by(&folder))
            && !(is_nested && ["objects", "refs", "packed-refs"].iter().any(leads_away));
        is_sound.then_some(folder)
    }

    pub fn bare_folder(&self) -> Option<PathBuf> {
        self.common_folder(self.top).map(|_| self.top.to_owned())
    }

    /// `None` if `commondir` leads anywhere but to what is held, or to the repository that has this linked work tree.
    fn common_folder(&self, folder: &Path) -> Option<PathBuf> {
        if folder.join("commondir").symlink_metadata().is_err() {
            return Some(folder.to_owned());
        }
        let common = real(&read_pointer(folder, "commondir")?)?;
        (self.holds(&common) || folder.parent() == Some(&common.join("worktrees"))).then_some(common)
    }

    /// Whether `target` lies under the root, or among the submodules of an enclosing repository. That repository
    /// itself does not count: under a second path, its files would escape the rules that hide them.
    fn holds(&self, target: &Path) -> bool {
        let mut outer = self.enclosing.iter().map(Repository::git_folder);
        match outer.clone().any(|outer| target.starts_with(outer)) {
            true => outer.any(|outer| target.starts_with(outer.join("modules"))),
            false => target.starts_with(self.root),
        }
    }

    /// Whether a git folder names `top` as its work tree. One made by `--separate-git-dir` names none, so the root may
    /// have a folder that is neither bare nor another work tree's.
    fn is_acknowledged_by(&self, folder: &Path) -> bool {
        let is_top = |path: &Path| real(path).is_some_and(|path| path == self.top);
        if let Some(dot_git) = read_pointer(folder, "gitdir") {
            return dot_git.parent().is_some_and(is_top);
        }
        let text = read_at_most(&folder.join("config"), MAX_CONFIG_BYTES).unwrap_or_default();
        let Ok(config) = text.to_str_lossy().parse::<gix_config::File>() else { return false };
        match config.string("core.worktree") {
            Some(work_tree) => is_top(&folder.join(path_from_bytes(&work_tree))),
            None => {
                let has_work_tree = matches!(config.boolean("core.bare"), Ok(Some(false)));
                self.top == self.root && has_work_tree && !folder.ends_with(".git")
            }
        }
    }
}

fn real(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
