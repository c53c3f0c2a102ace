//! File metadata, and the stamps by which a change is detected without reading the file.

use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// A file can change again within one tick of its file system's clock and keep its times.
const FINE_TICK_NANOS: i128 = 40_000_000;
const COARSE_TICK_NANOS: i128 = 3 * NANOS_PER_SECOND;

/// What a folder entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A regular file.
    File,
    /// A directory.
    Folder,
    /// A symbolic link, or on Windows a junction.
    Link,
    /// A pipe, socket or device.
    Special,
}

/// The result of `stat`, in the same form on every system.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// What the entry is.
    pub kind: FileKind,
    /// Its size in bytes.
    pub size: u64,
    /// Nanoseconds since 1970.
    pub(crate) modified: i128,
    /// When anything about the file last changed. Unlike `modified`, no program can set it back.
    pub(crate) changed: i128,
    pub(crate) inode: u64,
    /// Identifies the file system. On Windows, where a mount point is a link, it is always 0.
    pub device: u64,
    /// For a file, whether it has several hard links. On Windows it is always false.
    pub has_other_names: bool,
}

/// A digest of a file's size, times and identity. While it stays the same, so does the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub u64);

impl Stamp {
    /// Equal to no file's stamp.
    pub const UNTRUSTED: Stamp = Stamp(0);
}

impl Metadata {
    /// When the content was last modified, in seconds since 1970.
    pub fn modified_seconds(&self) -> i64 {
        self.modified.div_euclid(NANOS_PER_SECOND) as i64
    }

    /// When the content or anything else about the file last changed, in seconds since 1970. It cannot be set back.
    pub fn changed_seconds(&self) -> i64 {
        self.modified.max(self.changed).div_euclid(NANOS_PER_SECOND) as i64
    }

    /// For a folder, whether its last change may have been a rename. Adding or removing an entry sets both its times.
    pub fn may_have_moved(&self) -> bool {
        self.changed != self.modified
    }

    /// The file's stamp as it is now.
    pub fn stamp(&self) -> Stamp {
        let parts = [self.size, self.modified as u64, self.changed as u64, self.inode];
        // Each step is a bijection, so a change in any one part always changes the result.
        let mix = |digest: u64, part: u64| (digest.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Stamp(parts.into_iter().fold(1, mix).max(1))
    }

    /// The stamp to store, where `seen` is a time from before this metadata was read. It is [`Stamp::UNTRUSTED`] if the
    /// file changed so close to `seen` that a second change could have the same timestamp.
    pub fn stamp_seen_at(&self, seen: SystemTime) -> Stamp {
        let seen = seen.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128);
        let is_fine = self.changed % (NANOS_PER_SECOND / 100) != 0;
        let tick = if is_fine { FINE_TICK_NANOS } else { COARSE_TICK_NANOS };
        // Some file systems report a creation time as `changed`. A `modified` far ahead was set by hand.
        let is_recent = self.changed + tick > seen || (self.modified - seen).abs() < tick;
        if is_recent { Stamp::UNTRUSTED } else { self.stamp() }
    }
}

/// Tells a folder from another that later takes its path, such as the empty one under a mount point.
pub fn folder_identity(path: &Path) -> io::Result<String> {
    let metadata = std::fs::metadata(path)?;
    let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Ok(format!("{inode}:{}", created.unwrap_or_default().as_nanos()))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_time_too_close_to_the_scan_is_not_trusted() {
        let trusted = |changed: i128, seen_millis: u64| {
            let metadata = Metadata {
                kind: FileKind::File,
                size: 1,
                modified: changed,
                changed,
                inode: 1,
                device: 1,
                has_other_names: false,
            };
            metadata.stamp_seen_at(UNIX_EPOCH + Duration::from_millis(seen_millis)) == metadata.stamp()
        };
        assert!(!trusted(10_000_000_123, 10_005));
        assert!(trusted(10_000_000_123, 10_100));
        assert!(!trusted(10_000_000_000, 11_900));
        assert!(trusted(10_000_000_000, 14_000));
    }
}
