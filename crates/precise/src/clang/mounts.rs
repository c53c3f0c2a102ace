//! From paths on disk to paths in the project.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A folder on disk whose files belong to the project. Where several hold a file, the innermost counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mount {
    /// The folder on disk.
    pub folder: PathBuf,
    /// What its files' paths in the project start with: empty, or ending in `/`, as `gen/` does.
    pub prefix: String,
}

/// With links resolved, innermost first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mounts(Vec<Mount>);

impl Mounts {
    /// Prepares to map paths through these mounts.
    pub fn new(mounts: &[Mount]) -> Mounts {
        let resolve = |mount: &Mount| Mount { folder: resolved(&mount.folder), prefix: mount.prefix.clone() };
        let mut mounts: Vec<_> = mounts.iter().map(resolve).collect();
        mounts.sort_by_key(|mount| Reverse(mount.folder.components().count()));
        Mounts(mounts)
    }

    /// `None` for a file outside the project. CMake's own wrappers, which it keeps under `CMakeFiles`, are outside too.
    pub fn project_path(&self, on_disk: &Path) -> Option<String> {
        let on_disk = resolved(on_disk);
        let path = self.0.iter().find_map(|mount| {
            let parts = on_disk.strip_prefix(&mount.folder).ok()?.iter().map(|part| part.to_str());
            Some(format!("{}{}", mount.prefix, parts.collect::<Option<Vec<_>>>()?.join("/")))
        });
        path.filter(|path| !path.split('/').any(|part| part == "CMakeFiles"))
    }
}

/// A path that does not exist stays as it is.
pub fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
