//! Finds repositories from their files alone. git's own search refuses one that another user owns.

use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::{Folder, os_bytes, path_from_bytes, relative_bytes};

use crate::trust::Claim;

/// A folder that has all of these is a git folder.
pub const GIT_FOLDER_NAMES: [&str; 3] = ["HEAD", "objects", "refs"];

const SMALL_BYTES: usize = 8 << 10;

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

    /// The innermost repository that holds `path` below the folder `root`, and the same path from that repository's
    /// top. The path need not exist, and no link on it is followed. Neither path has a `/` at either end.
    /// `root` has its links resolved. A `.git` that leads to a repository which is not its own is passed over.
    pub fn holding(root: &Path, path: &[u8]) -> Option<(Repository, Vec<u8>)> {
        let names: Vec<&[u8]> = path.split_str("/").filter(|name| !name.is_empty()).collect();
        let is_one_step = |name: &&[u8]| path_from_bytes(name).file_name().is_some_and(|last| os_bytes(last) == *name);
        if !names.iter().all(is_one_step) {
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
            let claim = Claim { top: &top, root: if top.starts_with(root) { root } else { &top }, enclosing: &found };
            let repository = match top == root && Repository::is_bare(root) {
                true => claim.bare_folder().map(|git_folder| Repository { git_folder, work_tree: None }),
                false => claim.git_folder().map(|git_folder| Repository { git_folder, work_tree: Some(top.clone()) }),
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

    /// Where `HEAD` is.
    pub fn git_folder(&self) -> &Path {
        &self.git_folder
    }

    /// Where the objects and refs are, which linked work trees share.
    pub fn common_folder(&self) -> PathBuf {
        read_pointer(&self.git_folder, "commondir").unwrap_or_else(|| self.git_folder.clone())
    }

    /// `None` if the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.work_tree.as_deref()
    }
}

/// The path in the file `name` of `folder`, read exactly as git reads it.
pub(crate) fn read_pointer(folder: &Path, name: &str) -> Option<PathBuf> {
    let pointer = read_small(&folder.join(name)).filter(|pointer| pointer.len() < SMALL_BYTES)?;
    Some(folder.join(path_from_bytes(pointer.trim_end_with(|c| matches!(c, '\r' | '\n')))))
}

/// A file that holds one path or id.
pub(crate) fn read_small(path: &Path) -> Option<Vec<u8>> {
    read_at_most(path, SMALL_BYTES as u64)
}

/// The start of a regular file. This follows no link and opens no pipe.
pub(crate) fn read_at_most(path: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    let (file, _) = Folder::open(path.parent()?).ok()?.open_file(&os_bytes(path.file_name()?)).ok()?;
    let mut bytes = Vec::new();
    file.take(max_bytes).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
