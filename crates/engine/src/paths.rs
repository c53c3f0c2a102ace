//! Paths in a project, and paths on disk as users type them.

use std::path::{Path, PathBuf};

use symtrail_platform::os_bytes;
use symtrail_query::composed;

/// The folder that holds `path`, with its `/`, and the last part of `path`, without one.
pub fn split_path(path: &[u8]) -> (&[u8], &[u8]) {
    let path = path.strip_suffix(b"/").unwrap_or(path);
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

/// Not every shell expands the `~` of `NAME=~/src`, and none does in a config file.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// The absolute path, with links resolved, of what `typed` names on disk.
pub fn real_path(typed: &Path) -> Option<PathBuf> {
    let exact = dunce::canonicalize(typed).ok();
    if exact.is_some() || typed.as_os_str().is_ascii() {
        return exact;
    }
    let typed = std::path::absolute(typed).ok()?;
    let (folder, name) = (real_path(typed.parent()?)?, typed.file_name()?);
    dunce::canonicalize(folder.join(name)).ok().or_else(|| {
        let wanted = composed(&os_bytes(name)).into_owned();
        let found =
            folder.read_dir().ok()?.flatten().find(|entry| *composed(&os_bytes(&entry.file_name())) == wanted)?;
        dunce::canonicalize(found.path()).ok()
    })
}
