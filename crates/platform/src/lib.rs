//! Everything that differs between Linux, macOS and Windows: file identity, reading a tree without
//! following links, locking, watching, the life of mapped files, the daemon, and the account behind a connection.

#![warn(missing_docs)]

#[cfg_attr(target_os = "linux", path = "accounts_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "accounts_other.rs")]
mod accounts;
#[cfg_attr(not(target_os = "linux"), path = "daemon_other.rs")]
pub mod daemon;
#[cfg_attr(unix, path = "folder_unix.rs")]
#[cfg_attr(windows, path = "folder_windows.rs")]
mod folder;
mod lock;
mod memory;
mod metadata;
mod paths;
mod signals;
mod storage;
mod watch;

pub use accounts::AccountLookup;
pub use folder::Folder;
pub use lock::Lock;
pub use memory::resident_bytes;
pub use metadata::{FileKind, Metadata, Stamp, folder_identity};
pub use paths::{join_relative, os_bytes, path_from_bytes, relative_bytes, resolve_existing};
pub use signals::{Hangups, report_storage_faults};
pub use storage::{
    Mapped, create_private_folder, draft_of, map, read_ahead, read_in_huge_pages, release, remove_mapped, replace,
    sync_folder,
};
pub use watch::{Hint, WatchError, Watcher};

use std::io;

/// A local account, by its user id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Account(pub u32);

impl Account {
    /// Whether the id is one that Linux distributions keep for services, and give to no person: a system account, one
    /// of systemd's dynamic users, or `nobody`.
    pub fn is_service(self) -> bool {
        matches!(self.0, 0..1000 | 61184..=65519 | 65534)
    }
}

impl Folder {
    /// Opens the folder at `path` below this one, and follows no link. `path` is `/`-separated.
    pub fn descend(&self, path: &[u8]) -> io::Result<Folder> {
        let mut parts = path.split(|byte| *byte == b'/').filter(|part| !part.is_empty());
        parts.try_fold(self.subfolder(b".")?, |folder, part| folder.subfolder(part))
    }
}
