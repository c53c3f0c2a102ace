//! Places in projects, and how they relate to paths on disk.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use symtrail_platform::join_relative;

use crate::{TargetFile, Warning};

/// A file or folder of a project. The root's path is empty, and no path ends in `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The project's name.
    pub project: String,
    /// The path from the project's root. It need not be UTF-8.
    pub path: Vec<u8>,
}

impl Location {
    /// A glob for just this path of its project, and all below it.
    pub fn glob(&self) -> String {
        let escaped = |letter: char| "*?[]{}\\ ".contains(letter).then_some('\\').into_iter().chain([letter]);
        match String::from_utf8_lossy(&self.path).chars().flat_map(escaped).collect::<String>() {
            path if path.is_empty() => "*".to_owned(),
            path => format!("/{path}"),
        }
    }

    /// The file or folder at `path` in `project`.
    pub fn new(project: &str, path: &[u8]) -> Location {
        Location { project: project.to_owned(), path: path.to_vec() }
    }

    /// Whether the file or folder at `path`, in the same project, lies in this one or this one in it.
    pub fn overlaps(&self, path: &[u8]) -> bool {
        let path = path.strip_suffix(b"/").unwrap_or(path);
        let holds = |outer: &[u8], inner: &[u8]| {
            outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest[0] == b'/')
        };
        holds(&self.path, path) || holds(path, &self.path)
    }
}

/// What a typed path means.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PathLookup {
    /// It names this file or folder.
    Found(TargetFile),
    /// The index has nothing there.
    NotIndexed {
        /// The place that was most likely meant. It may have been deleted, or be left out.
        likeliest: Option<Location>,
        /// Why that place is not searched, if it is left out.
        reason: Option<Warning>,
        /// Whether the path exists on the caller's disk.
        is_on_disk: bool,
    },
}

/// Where a project's files lie on the caller's disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProjectFolders {
    /// The project's top folder.
    pub root: OsString,
    /// The build folder's name in the project, and its path on disk.
    pub build: Option<(Vec<u8>, OsString)>,
}

impl ProjectFolders {
    /// Where a file of the project lies.
    pub fn disk_path(&self, path: &[u8]) -> PathBuf {
        let built = self.build.as_ref().and_then(|(name, folder)| match path.strip_prefix(&name[..])? {
            rest @ [] | [b'/', rest @ ..] => Some((folder, rest)),
            _ => None,
        });
        let (top, below) = built.unwrap_or((&self.root, path));
        join_relative(Path::new(top), below)
    }
}

/// As `PROJECT/path`.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.project, self.path.as_bstr())
    }
}
