//! What tells a client whether its copy of a file is still current: a version, and a date.

use std::fs::File;
use std::io::{self, Seek};
use std::time::{SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;
use symtrail_platform::{Metadata, Stamp};
use symtrail_protocol::Location;

use crate::error::Result;
use crate::paths::split_path;
use crate::view::View;

/// A bigger file on disk is known by its size, times and inode, so that it is not read twice for each download.
const MAX_HASHED_BYTES: u64 = 1 << 20;

impl View {
    /// The second in which a file last changed, if every other content at that path has another date.
    ///
    /// A modification time is no such date: a file can change twice within a second, and `cp -p` sets its time back.
    /// `None` while that second lasts, while the index is behind the disk, and for a revision, whose files have no
    /// times.
    pub fn unchanged_since(&self, Location { project, path }: &Location) -> Result<Option<i64>> {
        let now = SystemTime::now();
        let Some(indexed) =
            self.indexed(project)?.filter(|_| self.pinned_commit(project).is_none() && self.published.is_none())
        else {
            return Ok(None);
        };
        let Some((_, entry)) = indexed.catalogue.find(path)? else { return Ok(None) };
        let (tree, (folder, name)) = (self.settings.project(project)?.tree(), split_path(path));
        let file = tree.open(folder).and_then(|folder| folder.metadata_of(name)).ok();
        let Some(file) = file.filter(|file| file.stamp().0 == entry.record.stamp) else { return Ok(None) };
        // Renaming a folder puts other files at a path without changing their times.
        let on_disk = tree.disk_path(path);
        let folders = on_disk.ancestors().skip(1).take(path.split_str("/").count());
        let moved = folders.filter_map(|folder| Metadata::of(folder).ok()).filter(Metadata::may_have_moved);
        let changed = moved.map(|folder| folder.changed_seconds()).fold(file.changed_seconds(), i64::max);
        // The file system's clock can run a few milliseconds behind ours.
        let now_millis = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
        Ok(Some(changed).filter(|changed| *changed < (now_millis - 50) / 1000))
    }
}

/// A short text that differs whenever the file's bytes do. `opened` is a time from before `metadata` was read.
pub(crate) fn version_of_file(mut file: &File, metadata: &Metadata, opened: SystemTime) -> io::Result<String> {
    let stamp = metadata.stamp_seen_at(opened);
    if metadata.size > MAX_HASHED_BYTES && stamp != Stamp::UNTRUSTED {
        return Ok(format!("{:016x}", stamp.0));
    }
    let hash = blake3::Hasher::new().update_reader(file)?.finalize();
    file.rewind()?;
    Ok(hash.to_hex()[..32].to_owned())
}
