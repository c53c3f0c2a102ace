//! Tells a folder that is out of reach from one whose files were deleted. Only the second may empty the index.
//!
//! Deleting files leaves the folder itself in place. Unmounting puts another folder at its path, with no files in it.

use std::io::{self, ErrorKind};
use std::path::Path;

pub const UNMOUNTED: &str = "an empty folder has taken its place; is it mounted?";

/// What lies under a mount point often has folders for further mounts, or a dotfile that keeps it from being deleted.
pub fn holds_no_files(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|entries| {
        entries.flatten().all(|entry| {
            entry.file_name().as_encoded_bytes().starts_with(b".")
                || (entry.file_type().is_ok_and(|kind| kind.is_dir()) && holds_no_files(&entry.path()))
        })
    })
}

pub fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Whether the error says nothing of the folder's files, as when a disk or a file server fails. Taking away the right
/// to read them is meant, and must take them out of the index.
pub fn is_outage(error: &io::Error) -> bool {
    !is_gone(error) && error.kind() != ErrorKind::PermissionDenied
}
