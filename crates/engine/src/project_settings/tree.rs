//! Where a project's paths lie on disk: under its root, or in the build folder that appears as `gen/`.

use std::io;
use std::path::{Path, PathBuf};

use symtrail_platform::{Folder, join_relative, relative_bytes};

use crate::project_settings::ProjectSettings;

pub struct Tree<'a> {
    pub root: &'a Path,
    /// The build folder's name in the project, and its path on disk.
    build: Option<(String, &'a Path)>,
}

impl ProjectSettings {
    pub fn tree(&self) -> Tree<'_> {
        // A build in the root itself has its files in the project already.
        let folder = self.options.build_folder(&self.root).filter(|folder| *folder != self.root);
        let mut names = ["gen".to_owned()].into_iter().chain((2..).map(|number| format!("gen-{number}")));
        let name = folder.and_then(|_| names.find(|name| self.root.join(name).symlink_metadata().is_err()));
        Tree { root: &self.root, build: name.zip(folder) }
    }
}

impl Tree<'_> {
    /// `gen`, or with a number if the tree has a `gen` of its own.
    pub fn build_name(&self) -> Option<&[u8]> {
        self.build.as_ref().map(|(name, _)| name.as_bytes())
    }

    pub fn build_folder(&self) -> Option<&Path> {
        self.build.as_ref().map(|(_, folder)| *folder)
    }

    pub fn is_built(&self, path: &[u8]) -> bool {
        self.split(path).0 != self.root
    }

    pub fn is_build_folder(&self, path: &[u8]) -> bool {
        self.is_built(path) && self.split(path).1.is_empty()
    }

    pub fn disk_path(&self, path: &[u8]) -> PathBuf {
        let (top, below) = self.split(path);
        join_relative(top, below)
    }

    /// The path in the project of a path on disk, which has its links resolved.
    pub fn project_path(&self, on_disk: &Path) -> Option<Vec<u8>> {
        let built = self.build.as_ref().and_then(|(name, folder)| {
            let below = relative_bytes(folder, on_disk)
                .filter(|_| !on_disk.starts_with(self.root) || folder.starts_with(self.root))?;
            Some(if below.is_empty() { name.clone().into_bytes() } else { [name.as_bytes(), b"/", &below].concat() })
        });
        built.or_else(|| relative_bytes(self.root, on_disk))
    }

    /// The folder at `path`, reached through no link.
    pub fn open(&self, path: &[u8]) -> io::Result<Folder> {
        let (top, below) = self.split(path);
        Folder::open(top)?.descend(below)
    }

    fn split<'p>(&self, path: &'p [u8]) -> (&Path, &'p [u8]) {
        let built = self.build.as_ref().and_then(|(name, folder)| match path.strip_prefix(name.as_bytes())? {
            rest @ [] | [b'/', rest @ ..] => Some((*folder, rest)),
            _ => None,
        });
        built.unwrap_or((self.root, path))
    }
}
