//! Which entries of a folder git would list. Ignore files are read only when a folder must be listed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use bstr::ByteSlice;
use symtrail_platform::{Metadata, Stamp, join_relative, os_bytes};

use super::repository::{IgnoreFile, Repository, enclosing_work_tree};
use super::split_path;

pub fn is_version_control_name(name: &[u8]) -> bool {
    matches!(name, b".git" | b".hg" | b".svn" | b".bzr" | b".jj" | b".sl" | b".pijul" | b".repo" | b"_darcs" | b"CVS")
}

/// The rules in force in one folder of a work tree.
pub struct GitRules {
    repository: Arc<Repository>,
    work_tree: Arc<Path>,
    parent: Option<Arc<GitRules>>,
    /// From the top of the work tree, ending in `/` below the top.
    path: Vec<u8>,
    has_gitignore: bool,
    gitignore: OnceLock<IgnoreFile>,
    is_ignored: OnceLock<bool>,
}

impl GitRules {
    /// The rules at the top of a work tree.
    pub fn at_top(work_tree: &Path) -> Option<Arc<GitRules>> {
        Some(Arc::new(GitRules {
            repository: Arc::new(Repository::at(work_tree)?),
            work_tree: work_tree.into(),
            parent: None,
            path: Vec::new(),
            has_gitignore: true,
            gitignore: OnceLock::new(),
            is_ignored: false.into(),
        }))
    }

    /// The rules in any folder, or `None` outside git.
    pub fn in_folder(folder: &Path) -> Option<Arc<GitRules>> {
        let work_tree = enclosing_work_tree(folder)?;
        let names = folder.strip_prefix(&work_tree).ok()?.iter();
        let rules = names.fold(GitRules::at_top(&work_tree)?, |rules, name| rules.below(&os_bytes(name), true));
        // Whoever asks for an ignored folder, such as a build tree, wants its files.
        let is_outside =
            rules.is_ignored() && rules.repository.tracks(rules.path.trim_end_with(|c| c == '/')) == Ok(false);
        (!is_outside).then_some(rules)
    }

    pub fn below(self: &Arc<Self>, name: &[u8], has_gitignore: bool) -> Arc<GitRules> {
        Arc::new(GitRules {
            repository: self.repository.clone(),
            work_tree: self.work_tree.clone(),
            parent: Some(self.clone()),
            path: [&self.path, name, b"/"].concat(),
            has_gitignore,
            gitignore: OnceLock::new(),
            is_ignored: OnceLock::new(),
        })
    }

    /// Whether git would leave out the entry `name` of this folder.
    pub fn leaves_out(&self, name: &[u8], is_folder: bool) -> Result<bool, String> {
        let path = [&self.path, name].concat();
        Ok(self.ignores(&path, is_folder) && !self.repository.tracks(&path)?)
    }

    /// Whether git tracks the entry `name` of this folder, or anything below it.
    pub fn tracks(&self, name: &[u8]) -> Result<bool, String> {
        self.repository.tracks(&[&self.path, name].concat())
    }

    /// A digest of the rules that begin in this folder, and with `inherited` of all that reach it.
    /// It is [`Stamp::UNTRUSTED`] if one of their files has just changed.
    pub fn stamp(&self, inherited: bool, now: SystemTime) -> Stamp {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[self.repository.ignores_case.into()]);
        for file in self.files(inherited) {
            let stamp = Metadata::of(&file).ok().map(|metadata| metadata.stamp_seen_at(now));
            if stamp == Some(Stamp::UNTRUSTED) {
                return Stamp::UNTRUSTED;
            }
            hasher.update(&stamp.map_or(0, |stamp| stamp.0).to_le_bytes());
        }
        Stamp(u64::from_le_bytes(hasher.finalize().as_bytes().as_chunks().0[0]).max(2))
    }

    fn files(&self, inherited: bool) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for rules in self.outward().take(if inherited { usize::MAX } else { 1 }) {
            files.extend(rules.has_gitignore.then(|| rules.gitignore_path()));
            if rules.parent.is_none() {
                files.extend(self.repository.rule_files());
            }
        }
        files
    }

    fn outward(&self) -> impl Iterator<Item = &GitRules> {
        std::iter::successors(Some(self), |rules| rules.parent.as_deref())
    }

    fn gitignore_path(&self) -> PathBuf {
        join_relative(&self.work_tree, &self.path).join(".gitignore")
    }

    fn is_ignored(&self) -> bool {
        let path = &self.path[..self.path.len().saturating_sub(1)];
        *self.is_ignored.get_or_init(|| self.parent.as_ref().is_some_and(|parent| parent.ignores(path, true)))
    }

    fn ignores(&self, path: &[u8], is_folder: bool) -> bool {
        let own = self.outward().filter(|rules| rules.has_gitignore).map(|rules| {
            let gitignore = rules.gitignore.get_or_init(|| self.repository.read_ignore_file(&rules.gitignore_path()));
            (gitignore, &path[rules.path.len()..])
        });
        let shared = self.repository.excludes().iter().map(|excludes| (excludes, path));
        self.is_ignored()
            || is_version_control_name(split_path(path).1)
            || own.chain(shared).find_map(|(file, path)| file.ignores(path, is_folder)) == Some(true)
    }
}

/// The files that decide what git lists in `folder`, which a watcher of the tree alone would miss.
pub fn rule_files(folder: &Path) -> Vec<PathBuf> {
    GitRules::in_folder(folder).map_or_else(Vec::new, |rules| rules.files(true))
}
