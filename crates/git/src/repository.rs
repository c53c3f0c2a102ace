//! Finds repositories by reading their files. git's own discovery would refuse a repository that another user owns.

use std::hash::Hash;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use symtrail_platform::{Folder, os_bytes, path_from_bytes, relative_bytes};

use crate::Result;
use crate::trust::Candidate;

/// A folder that has all of these is a git folder.
pub const GIT_FOLDER_NAMES: [&str; 3] = ["HEAD", "objects", "refs"];

const MAX_SMALL_FILE_BYTES: usize = 8 << 10;
const MAX_CONFIG_BYTES: u64 = 1 << 20;

/// The location of a git repository. It holds no open files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repository {
    git_folder: PathBuf,
    work_tree: Option<PathBuf>,
}

impl Repository {
    /// Whether `folder` is itself a git folder, and not the top of a work tree.
    pub fn is_bare(folder: &Path) -> bool {
        GIT_FOLDER_NAMES.iter().all(|name| folder.join(name).exists()) && !folder.join(".git").exists()
    }

    /// Finds the innermost repository that contains `path`, which is relative to the folder `root`. Also returns the
    /// same path relative to that repository's top.
    ///
    /// `root` must be canonical. `path` need not exist, and no symbolic link in it is followed. Neither relative path
    /// has a `/` at either end. A `.git` that points to another tree's repository is skipped.
    pub fn holding(root: &Path, path: &[u8]) -> Option<(Repository, Vec<u8>)> {
        let names: Vec<&[u8]> = path.split_str("/").filter(|name| !name.is_empty()).collect();
        let is_one_component =
            |name: &&[u8]| path_from_bytes(name).file_name().is_some_and(|last| os_bytes(last) == *name);
        if !names.iter().all(is_one_component) {
            return None;
        }
        let mut tops: Vec<PathBuf> = root.ancestors().map(Path::to_owned).collect();
        tops.reverse();
        let mut folder = root.to_owned();
        for name in &names {
            folder.push(path_from_bytes(name));
            if !folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                break;
            }
            tops.push(folder.clone());
        }
        let mut found = Vec::new();
        for top in tops {
            let candidate =
                Candidate { top: &top, root: if top.starts_with(root) { root } else { &top }, enclosing: &found };
            let repository = match top == root && Repository::is_bare(root) {
                true => candidate.bare_folder().map(|git_folder| Repository { git_folder, work_tree: None }),
                false => {
                    candidate.git_folder().map(|git_folder| Repository { git_folder, work_tree: Some(top.clone()) })
                }
            };
            found.extend(repository);
        }
        let repository = found.pop()?;
        let top = repository.work_tree().unwrap_or(root);
        let above = relative_bytes(top, root).unwrap_or_default();
        let depth = top.strip_prefix(root).map_or(0, |below| below.iter().count());
        let names = [&above[..]].into_iter().chain(names.into_iter().skip(depth)).filter(|name| !name.is_empty());
        Some((repository, bstr::join("/", names)))
    }

    /// The folder that contains `HEAD`.
    pub fn git_folder(&self) -> &Path {
        &self.git_folder
    }

    /// The folder that contains the objects and refs. Linked work trees share it.
    pub fn common_folder(&self) -> PathBuf {
        read_pointer(&self.git_folder, "commondir").unwrap_or_else(|| self.git_folder.clone())
    }

    /// As [`symtrail_vcs::cached`]. Deepening a shallow clone changes what an id stands for.
    pub(crate) fn cached(
        &self,
        request: impl Hash,
        inputs: &[PathBuf],
        run: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Arc<[u8]>> {
        symtrail_vcs::cached((self, request), &[inputs, &[self.common_folder().join("shallow")]].concat(), run)
    }

    /// The top of the work tree, or `None` if the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.work_tree.as_deref()
    }
}

/// Reads the path stored in the file `name` of `folder`, such as `commondir`, exactly as git does.
pub(crate) fn read_pointer(folder: &Path, name: &str) -> Option<PathBuf> {
    let pointer = read_small(&folder.join(name)).filter(|pointer| pointer.len() < MAX_SMALL_FILE_BYTES)?;
    Some(folder.join(path_from_bytes(pointer.trim_end_with(|c| matches!(c, '\r' | '\n')))))
}

/// Reads the `config` of a git folder, without the files that it includes.
pub(crate) fn read_config(folder: &Path) -> Option<gix_config::File> {
    read_at_most(&folder.join("config"), MAX_CONFIG_BYTES)?.to_str_lossy().parse().ok()
}

/// Reads a file that holds one path or id.
pub(crate) fn read_small(path: &Path) -> Option<Vec<u8>> {
    read_at_most(path, MAX_SMALL_FILE_BYTES as u64)
}

/// Reads the start of a regular file. Returns `None` for a symbolic link or a pipe.
pub(crate) fn read_at_most(path: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    let (file, _) = Folder::open(path.parent()?).ok()?.open_file(&os_bytes(path.file_name()?)).ok()?;
    let mut bytes = Vec::new();
    file.take(max_bytes).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
