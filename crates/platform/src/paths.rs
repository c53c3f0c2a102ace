//! Paths inside a project are `/`-separated bytes on every system.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

/// The exact bytes on Unix. On Windows it is UTF-8, with unpaired surrogates replaced.
pub fn os_bytes(text: &OsStr) -> Cow<'_, [u8]> {
    Vec::from_os_str_lossy(text)
}

/// The inverse of [`os_bytes`].
pub fn path_from_bytes(bytes: &[u8]) -> Cow<'_, Path> {
    bytes.to_path_lossy()
}

/// Appends a `/`-separated path to `root`, with the system's own separator.
pub fn join_relative(root: &Path, relative: &[u8]) -> PathBuf {
    let mut path = root.to_owned();
    path.extend(relative.split_str("/").filter(|part| !part.is_empty()).map(path_from_bytes));
    path
}

/// The `/`-separated path from `root` to `path`, or `None` if `path` is not within `root`.
pub fn relative_bytes(root: &Path, path: &Path) -> Option<Vec<u8>> {
    Some(bstr::join("/", path.strip_prefix(root).ok()?.iter().map(os_bytes)))
}

/// Resolves the links in an absolute path, as far as its folders exist.
pub fn resolve_existing(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|there| {
        let mut resolved = dunce::canonicalize(there).ok()?;
        resolved.extend(path.strip_prefix(there).ok()?);
        Some(resolved)
    })
}
