//! Which entries of a folder git would list, and the encodings that it declares for them. Rule files are read only when
//! a folder must be listed or a file must be read.
//!
//! Rules that cannot be read might ignore anything. Wherever they reach, only the files that git tracks are listed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_platform::{FileKind, Metadata, Stamp, join_relative, os_bytes};

use super::absence::is_gone;
use super::attributes::{ATTRIBUTES_FILE, AttributesFile};
use super::repository::{RepositorySettings, enclosing_work_tree};
use super::rule_file::{IgnoreFile, RuleError};
use crate::decode::DeclaredEncoding;
use crate::error::Result;
use crate::paths::split_path;

const IGNORE_FILE: &str = ".gitignore";

/// The files in a folder that hold rules for it.
pub const RULE_FILE_NAMES: [&str; 2] = [IGNORE_FILE, ATTRIBUTES_FILE];

pub fn is_version_control_name(name: &[u8]) -> bool {
    matches!(name, b".git" | b".hg" | b".svn" | b".bzr" | b".jj" | b".sl" | b".pijul" | b".repo" | b"_darcs" | b"CVS")
}

/// The rules in force in one folder of a work tree.
pub struct GitRules {
    repository: Arc<RepositorySettings>,
    parent: Option<Arc<GitRules>>,
    /// From the top of the work tree, ending in `/` below the top.
    path: Vec<u8>,
    /// If not, the folder is known to have none of [`RULE_FILE_NAMES`].
    may_have_rule_files: bool,
    gitignore: OnceLock<Result<IgnoreFile, RuleError>>,
    gitattributes: OnceLock<AttributesFile>,
    is_ignored: OnceLock<Result<bool, RuleError>>,
}

impl GitRules {
    /// The rules at the top of a work tree.
    pub fn at_top(work_tree: &Path) -> Option<Arc<GitRules>> {
        Some(GitRules::new(Arc::new(RepositorySettings::at(work_tree)?), None, Vec::new(), true))
    }

    /// The rules in any folder, or `None` outside git.
    pub fn in_folder(folder: &Path) -> Option<Arc<GitRules>> {
        let rules = GitRules::reaching(folder)?;
        // Whoever asks for an ignored folder, such as a build tree, wants its files.
        let is_outside = rules.is_ignored() == Ok(true) && rules.tracks_path(rules.own_path()) == Ok(false);
        (!is_outside).then_some(rules)
    }

    fn reaching(folder: &Path) -> Option<Arc<GitRules>> {
        let work_tree = enclosing_work_tree(folder)?;
        let names = folder.strip_prefix(&work_tree).ok()?.iter();
        Some(names.fold(GitRules::at_top(&work_tree)?, |rules, name| rules.below(&os_bytes(name), true)))
    }

    /// The rules in the subfolder `name`.
    pub fn below(self: &Arc<Self>, name: &[u8], may_have_rule_files: bool) -> Arc<GitRules> {
        let mut path = self.path_of(name);
        path.push(b'/');
        GitRules::new(self.repository.clone(), Some(self.clone()), path, may_have_rule_files)
    }

    fn new(
        repository: Arc<RepositorySettings>,
        parent: Option<Arc<Self>>,
        path: Vec<u8>,
        may_have_rule_files: bool,
    ) -> Arc<Self> {
        let (gitignore, gitattributes, is_ignored) = Default::default();
        Arc::new(GitRules { repository, parent, path, may_have_rule_files, gitignore, gitattributes, is_ignored })
    }

    /// Whether git would leave out the entry `name` of this folder. An error means that it may.
    pub fn leaves_out(&self, name: &[u8], is_folder: bool) -> Result<bool, RuleError> {
        let path = self.path_of(name);
        match self.ignores(&path, is_folder) {
            Ok(false) => Ok(false),
            Ok(true) => Ok(!self.tracks_path(&path)?),
            Err(_) if self.tracks_path(&path) == Ok(true) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Whether git tracks the entry `name` of this folder, or anything below it.
    pub fn tracks(&self, name: &[u8]) -> Result<bool, RuleError> {
        self.tracks_path(&self.path_of(name))
    }

    /// The `working-tree-encoding` of the file `name` in this folder.
    pub fn declared_encoding(&self, name: &[u8]) -> DeclaredEncoding {
        let shared = self.repository.attributes();
        let own = self.outward().map(|rules| (rules.gitattributes(), rules.path.len()));
        let files = [(&shared.first, 0)].into_iter().chain(own).chain([(&shared.last, 0)]);
        let mut files = files.filter(|(file, _)| !file.0.is_empty());
        files.find_map(|(file, start)| file.last_match(&self.path_of(name)[start..], false, self.repository.case()))?
    }

    /// A digest of the rules that begin in this folder, and with `inherited` of all that reach it.
    /// It is [`Stamp::UNTRUSTED`] if one of their files has just changed.
    pub fn stamp(&self, inherited: bool, now: SystemTime) -> Stamp {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.repository.flags());
        for file in self.files(inherited) {
            let state = match Metadata::of(&file) {
                Ok(metadata) if metadata.kind == FileKind::File => match metadata.stamp_seen_at(now) {
                    Stamp::UNTRUSTED => return Stamp::UNTRUSTED,
                    stamp => stamp.0,
                },
                Err(error) if !is_gone(&error) => 1,
                _ => 0,
            };
            hasher.update(&state.to_le_bytes());
        }
        Stamp(u64::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0]).max(2))
    }

    fn files(&self, inherited: bool) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for rules in self.outward().take(if inherited { usize::MAX } else { 1 }) {
            if rules.may_have_rule_files {
                files.extend(RULE_FILE_NAMES.map(|name| rules.disk_path(name)));
            }
            if rules.parent.is_none() {
                files.extend(self.repository.rule_files());
            }
        }
        files
    }

    fn outward(&self) -> impl Iterator<Item = &GitRules> {
        std::iter::successors(Some(self), |rules| rules.parent.as_deref())
    }

    fn own_path(&self) -> &[u8] {
        self.path.trim_end_with(|c| c == '/')
    }

    fn path_of(&self, name: &[u8]) -> Vec<u8> {
        [&self.path[..], &self.repository.spelling(name)].concat()
    }

    fn disk_path(&self, name: &str) -> PathBuf {
        join_relative(&self.repository.work_tree, &self.path).join(name)
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, RuleError> {
        self.repository.read_in_tree(&self.path_of(name.as_bytes()), self.may_have_rule_files)
    }

    fn gitignore(&self) -> &Result<IgnoreFile, RuleError> {
        self.gitignore.get_or_init(|| IgnoreFile::parse(&self.disk_path(IGNORE_FILE), self.read(IGNORE_FILE)?))
    }

    fn gitattributes(&self) -> &AttributesFile {
        self.gitattributes.get_or_init(|| {
            self.repository.attributes().macros.parse(&self.read(ATTRIBUTES_FILE).ok().flatten().unwrap_or_default())
        })
    }

    fn tracks_path(&self, path: &[u8]) -> Result<bool, RuleError> {
        self.repository.tracked()?.contains(path)
    }

    /// Whether this folder is ignored, as is all that it holds.
    fn is_ignored(&self) -> Result<bool, RuleError> {
        let decide = || match &self.parent {
            Some(parent) => parent.ignores(self.own_path(), true),
            None => self.repository.config_error.clone().map_or(Ok(false), Err),
        };
        self.is_ignored.get_or_init(decide).clone()
    }

    fn ignores(&self, path: &[u8], is_folder: bool) -> Result<bool, RuleError> {
        let inherited = self.is_ignored();
        if inherited == Ok(true) || is_version_control_name(split_path(path).1) {
            return Ok(true);
        }
        let own = self.outward().map(|rules| (rules.gitignore(), rules.path.len()));
        for (file, start) in own.chain(self.repository.excludes().iter().map(|file| (file, 0))) {
            let file = file.as_ref().map_err(|error| inherited.as_ref().err().unwrap_or(error).clone())?;
            match file.last_match(&path[start..], is_folder, self.repository.case()) {
                Some(true) => return Ok(true),
                Some(false) => break,
                None => {}
            }
        }
        inherited
    }
}

/// The `working-tree-encoding` of any file on disk.
pub fn declared_encoding(file: &Path) -> DeclaredEncoding {
    GitRules::in_folder(file.parent()?)?.declared_encoding(&os_bytes(file.file_name()?))
}

/// The files that decide what git lists in `folder`, which a watcher of the tree alone would miss.
pub fn rule_files(folder: &Path) -> Vec<PathBuf> {
    let Some(rules) = GitRules::reaching(folder) else { return Vec::new() };
    let mut files = [rules.files(true), rules.repository.config_files.clone()].concat();
    // A user's own settings are often links into a folder of dotfiles, where the edits happen.
    let targets: Vec<_> = files.iter().filter(|file| file.is_symlink()).flat_map(dunce::canonicalize).collect();
    files.extend(targets);
    files
}
