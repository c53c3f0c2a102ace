//! Finds repositories from their files alone. git's own search refuses one that another user owns.

use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use symtrail_platform::{Folder, os_bytes, path_from_bytes, relative_bytes};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repository {
    git_folder: PathBuf,
    work_tree: Option<PathBuf>,
}

impl Repository {
    /// `None` unless `folder` is the top of a work tree, or a bare repository.
    pub fn at(folder: &Path) -> Option<Repository> {
        let is_bare = || ["HEAD", "objects", "refs"].iter().all(|name| folder.join(name).exists());
        let bare = || is_bare().then(|| Repository { git_folder: folder.to_owned(), work_tree: None });
        Repository::of_work_tree(folder).or_else(bare)
    }

    /// The innermost repository that holds `path` below the folder `root`, and the same path from that repository's
    /// top. The path need not exist, and no link on it is followed. Neither path has a `/` at either end.
    pub fn holding(root: &Path, path: &[u8]) -> Option<(Repository, Vec<u8>)> {
        let names: Vec<&[u8]> = path.split_str("/").filter(|name| !name.is_empty()).collect();
        let is_one_step = |name: &&[u8]| path_from_bytes(name).file_name().is_some_and(|last| os_bytes(last) == *name);
        if !names.iter().all(is_one_step) {
            return None;
        }
        let (mut folder, mut nested) = (root.to_owned(), None);
        for (index, name) in names.iter().enumerate() {
            folder.push(path_from_bytes(name));
            if !folder.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                break;
            }
            if let Some(repository) = Repository::of_work_tree(&folder) {
                nested = Some((repository, bstr::join("/", &names[index + 1..])));
            }
        }
        nested.or_else(|| {
            let repository = Repository::at(root).or_else(|| root.ancestors().find_map(Repository::of_work_tree))?;
            let above = relative_bytes(repository.work_tree().unwrap_or(root), root)?;
            let names = [&above[..]].into_iter().chain(names).filter(|name| !name.is_empty());
            Some((repository, bstr::join("/", names)))
        })
    }

    /// In a submodule or a linked work tree, `.git` is a file that points to the git folder.
    fn of_work_tree(top: &Path) -> Option<Repository> {
        let dot_git = top.join(".git");
        let git_folder = match read_small(&dot_git) {
            Some(pointer) => top.join(path_from_bytes(pointer.strip_prefix(b"gitdir:")?.trim_ascii())),
            None => dot_git,
        };
        git_folder.join("HEAD").exists().then(|| Repository { git_folder, work_tree: Some(top.to_owned()) })
    }

    /// Where `HEAD` is.
    pub fn git_folder(&self) -> &Path {
        &self.git_folder
    }

    /// Where the objects and refs are, which linked work trees share.
    pub fn common_folder(&self) -> PathBuf {
        let pointer = read_small(&self.git_folder.join("commondir")).unwrap_or_default();
        self.git_folder.join(path_from_bytes(pointer.trim_ascii()))
    }

    /// `None` if the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.work_tree.as_deref()
    }
}

/// A file that holds one path or id.
pub(crate) fn read_small(path: &Path) -> Option<Vec<u8>> {
    read_at_most(path, 8 << 10)
}

/// The start of a regular file. This follows no link and opens no pipe.
pub(crate) fn read_at_most(path: &Path, max_bytes: u64) -> Option<Vec<u8>> {
    let (file, _) = Folder::open(path.parent()?).ok()?.open_file(&os_bytes(path.file_name()?)).ok()?;
    let mut bytes = Vec::new();
    file.take(max_bytes).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
