//! What a git repository says about its whole work tree, read straight from its files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gix_ignore::glob::pattern::Case;
use symtrail_platform::{join_relative, path_from_bytes};
use symtrail_query::composed;

use super::absence::is_gone;
use super::attributes::{ATTRIBUTES_FILE, AttributeMacros, AttributesFile};
use super::git_config::GitConfig;
use super::rule_file::{self, IgnoreFile, RuleError, SymlinkPolicy, unreadable};
use super::tracked::TrackedFiles;
use crate::error::Result;

pub struct RepositorySettings {
    pub work_tree: PathBuf,
    /// An error if `.git` itself cannot be read.
    index_file: Result<PathBuf, RuleError>,
    config: GitConfig,
    /// Why the settings are not known. Any file that git does not track may then be ignored.
    pub config_error: Option<RuleError>,
    pub config_files: Vec<PathBuf>,
    /// Each of these lists has the file in `info/` first, and then the user's own.
    exclude_files: Vec<PathBuf>,
    attribute_files: Vec<PathBuf>,
    excludes: OnceLock<Vec<Result<IgnoreFile, RuleError>>>,
    attributes: OnceLock<SharedAttributes>,
    tracked: OnceLock<Result<TrackedFiles, RuleError>>,
}

/// The attributes that do not belong to a folder.
pub struct SharedAttributes {
    pub macros: AttributeMacros,
    /// `info/attributes`, which outranks every `.gitattributes`.
    pub first: AttributesFile,
    /// The user's own file, which every `.gitattributes` outranks.
    pub last: AttributesFile,
}

/// The top of the innermost work tree that holds `path`.
pub fn enclosing_work_tree(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| is_work_tree(folder)).map(Path::to_owned)
}

/// Whether `folder` is the top of a work tree. A `.git` that cannot be read counts.
pub fn is_work_tree(folder: &Path) -> bool {
    git_folder(folder).is_some()
}

/// Whether `git worktree add` made this work tree.
pub fn is_linked_work_tree(folder: &Path) -> bool {
    matches!(git_folder(folder), Some(Ok(git_folder)) if git_folder.join("commondir").exists())
}

/// Whether the `.git` of this work tree points to a repository that is not there.
pub fn has_lost_repository(folder: &Path) -> bool {
    matches!(git_folder(folder), Some(Ok(git_folder)) if git_folder.metadata().is_err_and(|error| is_gone(&error)))
}

/// `.git`, or where it points in a submodule or linked work tree. A pointer or a link counts even if it leads nowhere,
/// so that a work tree whose repository has moved still keeps its ignored files out.
fn git_folder(work_tree: &Path) -> Option<Result<PathBuf, RuleError>> {
    let dot_git = work_tree.join(".git");
    let is_link = dot_git.symlink_metadata().ok()?.is_symlink();
    match rule_file::read(&dot_git, SymlinkPolicy::Followed) {
        Ok(Some(pointer)) => Some(Ok(work_tree.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii())))),
        Ok(None) => match dot_git.join("HEAD").symlink_metadata() {
            Ok(_) => Some(Ok(dot_git)),
            Err(error) if is_gone(&error) => is_link.then_some(Ok(dot_git)),
            Err(error) => Some(Err(unreadable(&dot_git, error))),
        },
        Err(error) => Some(Err(error)),
    }
}

impl RepositorySettings {
    /// `None` unless `work_tree` is the top of a work tree.
    pub fn at(work_tree: &Path) -> Option<RepositorySettings> {
        let folders = git_folder(work_tree)?.and_then(|git_folder| {
            let pointer = rule_file::read(&git_folder.join("commondir"), SymlinkPolicy::Followed)?.unwrap_or_default();
            Ok((git_folder.join(path_from_bytes(pointer.trim_ascii())), git_folder))
        });
        let (config, config_files) = match &folders {
            Ok((common, git_folder)) => GitConfig::read(git_folder, common),
            Err(error) => (Err(error.clone()), vec![work_tree.join(".git")]),
        };
        let (config_error, config) = (config.as_ref().err().cloned(), config.unwrap_or_default());
        let shared_files = |name: &str, own: &Option<PathBuf>| {
            let in_info = folders.iter().map(|(common, _)| common.join("info").join(name));
            in_info.chain(own.iter().map(|path| work_tree.join(path))).collect()
        };
        Some(RepositorySettings {
            work_tree: work_tree.to_owned(),
            exclude_files: shared_files("exclude", &config.excludes_file),
            attribute_files: shared_files("attributes", &config.attributes_file),
            index_file: folders.map(|(_, git_folder)| git_folder.join("index")),
            config,
            config_error,
            config_files,
            excludes: OnceLock::new(),
            attributes: OnceLock::new(),
            tracked: OnceLock::new(),
        })
    }

    /// The files outside the work tree that hold its rules.
    pub fn rule_files(&self) -> impl Iterator<Item = PathBuf> {
        self.index_file.iter().chain(&self.exclude_files).chain(&self.attribute_files).cloned()
    }

    /// The settings that change what the rules mean, to put in a digest.
    pub fn flags(&self) -> [u8; 4] {
        let GitConfig { ignores_case, precomposes_unicode, is_sparse, .. } = self.config;
        [ignores_case, precomposes_unicode, is_sparse, self.config_error.is_some()].map(u8::from)
    }

    pub fn case(&self) -> Case {
        if self.config.ignores_case { Case::Fold } else { Case::Sensitive }
    }

    /// A name on disk as git sees it. On macOS it composes accents.
    pub fn spelling<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        if cfg!(target_os = "macos") && self.config.precomposes_unicode { composed(name) } else { name.into() }
    }

    /// In order of precedence.
    pub fn excludes(&self) -> &[Result<IgnoreFile, RuleError>] {
        let read = |path: &PathBuf| IgnoreFile::parse(path, rule_file::read(path, SymlinkPolicy::Followed)?);
        self.excludes.get_or_init(|| self.exclude_files.iter().map(read).collect())
    }

    /// Attributes that cannot be read hide nothing, so such a file counts as empty.
    pub fn attributes(&self) -> &SharedAttributes {
        self.attributes.get_or_init(|| {
            let [first, last] = [0, 1].map(|number| {
                let path = self.attribute_files.get(number);
                path.and_then(|path| rule_file::read(path, SymlinkPolicy::Followed).ok()?).unwrap_or_default()
            });
            let top = self.read_in_tree(ATTRIBUTES_FILE.as_bytes(), true).ok().flatten().unwrap_or_default();
            let mut macros = AttributeMacros::default();
            [&last, &top, &first].into_iter().for_each(|bytes| macros.learn(bytes));
            SharedAttributes { first: macros.parse(&first), last: macros.parse(&last), macros }
        })
    }

    /// Reads a `.gitignore` or `.gitattributes`. Like git, it takes one that a sparse checkout skips from the index.
    pub fn read_in_tree(&self, path: &[u8], may_be_on_disk: bool) -> Result<Option<Vec<u8>>, RuleError> {
        let on_disk =
            may_be_on_disk.then(|| rule_file::read(&join_relative(&self.work_tree, path), SymlinkPolicy::Skipped));
        match on_disk.transpose()?.flatten() {
            None if self.config.is_sparse => self.tracked()?.skipped_file(path),
            found => Ok(found),
        }
    }

    /// git's index is read only when this is first called.
    pub fn tracked(&self) -> Result<&TrackedFiles, RuleError> {
        let hash = if self.config.is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 };
        let read = || TrackedFiles::read(&self.work_tree, &self.index_file.clone()?, hash);
        self.tracked.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}
