//! Paths inside a project are bytes split by `/` on every system.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::{ByteSlice, ByteVec};

pub fn os_bytes(text: &OsStr) -> Cow<'_, [u8]> {
    Vec::from_os_str_lossy(text)
}

pub fn path_from_bytes(bytes: &[u8]) -> Cow<'_, Path> {
    bytes.to_path_lossy()
}

pub fn join_relative(root: &Path, relative: &[u8]) -> PathBuf {
    let mut path = root.to_owned();
    path.extend(relative.split_str("/").filter(|part| !part.is_empty()).map(path_from_bytes));
    path
}

/// `path` as seen from `root`, or `None` if it lies elsewhere.
pub fn relative_bytes(root: &Path, path: &Path) -> Option<Vec<u8>> {
    Some(bstr::join("/", path.strip_prefix(root).ok()?.iter().map(os_bytes)))
}
