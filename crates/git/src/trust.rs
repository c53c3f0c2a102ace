//! Decides whether a `.git` really belongs to the folder that it is in. Without this check, anyone who can put files in
//! a tree, for example by unpacking an archive, could point to any repository that the server can read.

use std::path::{Path, PathBuf};

use symtrail_platform::path_from_bytes;

use crate::Repository;
use crate::repository::{read_config, read_pointer, read_small};

/// The entries of a git folder that store its objects and refs.
const DATA_ENTRIES: [&str; 4] = ["objects", "refs", "packed-refs", "reftable"];

/// A checkout made by Android's `repo` tool, which keeps the git folder of `PATH` in `.repo/projects/PATH.git`.
///
/// Since 2021, `PATH/.git` is a link to that folder. Before, it was a folder of links to that folder's entries. In
/// both, `objects` leads on to `.repo/project-objects`.
struct RepoClient {
    /// The `.repo` folder.
    store: PathBuf,
    /// The git folder that `repo` keeps for the work tree being checked. No other one is accepted.
    git_folder: PathBuf,
    /// Whether `.repo` lies outside the project, where the project's own files cannot have changed it.
    is_above_root: bool,
}

impl RepoClient {
    /// Whether `target` is the entry `name` of the work tree's git folder. An empty name means that folder itself.
    fn provides(&self, target: &Path, name: &str) -> bool {
        canonical(&self.git_folder.join(name)).is_some_and(|own| own == target)
            && (self.is_above_root || target.starts_with(&self.store))
    }
}

/// A folder that may be the top of a repository. All its paths are canonical.
pub(crate) struct Candidate<'a> {
    /// The folder being checked.
    pub top: &'a Path,
    /// The project's root: `top` or a folder above it. Everything below it may be shown.
    pub root: &'a Path,
    /// The repositories that contain `top`.
    pub enclosing: &'a [Repository],
}

impl Candidate<'_> {
    /// Returns the git folder that `top/.git` leads to, if it belongs to `top`. In a submodule or a linked work tree,
    /// `.git` is a file that holds the folder's path.
    pub fn git_folder(&self) -> Option<PathBuf> {
        let (dot_git, is_nested) = (self.top.join(".git"), self.top != self.root);
        let is_link = dot_git.symlink_metadata().ok()?.is_symlink();
        let folder = canonical(&match read_small(&dot_git) {
            Some(pointer) => self.top.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii())),
            None => dot_git,
        })?;
        let common = self.common_folder(&folder)?;
        let repo_client = self.repo_client();
        let is_from_repo = |path: &Path, name: &str| repo_client.as_ref().is_some_and(|it| it.provides(path, name));
        let links_outside = |name: &&str| {
            canonical(&common.join(name)).is_some_and(|target| {
                !target.starts_with(&common) && !self.is_in_project(&target) && !is_from_repo(&target, name)
            })
        };
        let is_own = match is_link && is_nested {
            true => is_from_repo(&folder, ""),
            false => self.is_in_project(&folder) || is_from_repo(&folder, "") || self.is_work_tree_of(&folder),
        };
        // Nothing in the project can have made a link in a `.repo` that lies above it.
        let has_trusted_links =
            !is_nested || repo_client.as_ref().is_some_and(|it| it.is_above_root && common.starts_with(&it.store));
        let is_valid =
            folder.join("HEAD").exists() && is_own && (has_trusted_links || !DATA_ENTRIES.iter().any(links_outside));
        is_valid.then_some(folder)
    }

    /// Returns `top`, a bare repository, unless its `commondir` leads to another repository.
    pub fn bare_folder(&self) -> Option<PathBuf> {
        self.common_folder(self.top).map(|_| self.top.to_owned())
    }

    /// Finds the nearest `.repo` above `top`. One inside the project must not be a link, which could lead to another
    /// checkout.
    fn repo_client(&self) -> Option<RepoClient> {
        let client = self.top.ancestors().skip(1).find(|folder| folder.join(".repo").is_dir())?;
        let (store, is_above_root) = (canonical(&client.join(".repo"))?, !client.starts_with(self.root));
        let mut git_folder = store.join("projects").join(self.top.strip_prefix(client).ok()?).into_os_string();
        git_folder.push(".git");
        let is_own = is_above_root || store == client.join(".repo");
        is_own.then(|| RepoClient { store, git_folder: git_folder.into(), is_above_root })
    }

    /// Follows `commondir`. Returns `None` unless it leads into the project, or to the repository that owns this linked
    /// work tree.
    fn common_folder(&self, folder: &Path) -> Option<PathBuf> {
        if folder.join("commondir").symlink_metadata().is_err() {
            return Some(folder.to_owned());
        }
        let common = canonical(&read_pointer(folder, "commondir")?)?;
        (self.is_in_project(&common) || folder.parent() == Some(&common.join("worktrees"))).then_some(common)
    }

    /// Whether `target` lies below the root, or among the submodules of an enclosing repository. The enclosing
    /// repository itself does not count: shown under a second path, its files would escape the rules that hide them.
    fn is_in_project(&self, target: &Path) -> bool {
        let mut outer = self.enclosing.iter().map(Repository::git_folder);
        match outer.clone().any(|outer| target.starts_with(outer)) {
            true => {
                outer.any(|outer| ["modules", "subprojects"].iter().any(|name| target.starts_with(outer.join(name))))
            }
            false => target.starts_with(self.root),
        }
    }

    /// Whether the git folder `folder` names `top` as its work tree. A folder made by `--separate-git-dir` names none,
    /// so at the root it is enough that the folder is not bare and is not the `.git` of another tree.
    fn is_work_tree_of(&self, folder: &Path) -> bool {
        let is_top = |path: &Path| canonical(path).is_some_and(|path| path == self.top);
        if let Some(dot_git) = read_pointer(folder, "gitdir") {
            return dot_git.parent().is_some_and(is_top);
        }
        let Some(config) = read_config(folder) else { return false };
        match config.string("core.worktree") {
            Some(work_tree) => is_top(&folder.join(path_from_bytes(&work_tree))),
            None => {
                let has_work_tree = matches!(config.boolean("core.bare"), Ok(Some(false)));
                self.top == self.root && has_work_tree && !folder.ends_with(".git")
            }
        }
    }
}

fn canonical(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
