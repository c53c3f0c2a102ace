//! Stored results that are slow to compute and span files: an evaluated TableGen root, or a compiler's output for one
//! translation unit. The index does not interpret them.
//!
//! An entry is `cache/PROJECT/NAME` or `units/PROJECT/NAME`, each part a hash in hex, and starts with the CRC-32 of the
//! bytes that follow. It is not in the manifest: each entry records its own inputs, and one that is lost or damaged is
//! computed again. So nothing here takes the write lock or syncs the disk.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use symtrail_platform::Lock;

use crate::error::WithPath;
use crate::{ItemKey, Result, Store};

/// Once a project's cache is larger than this, its oldest entries are evicted.
const MAX_BYTES: u64 = 256 << 20;
const TRIM_INTERVAL_BYTES: u64 = 1 << 20;

/// A project's cache. Entries may be evicted at any time, and an I/O error counts as a miss.
pub struct Cache {
    folder: PathBuf,
}

/// A project's compiler output, by translation unit. Nothing is evicted, and only one process holds it at a time.
pub struct UnitResults {
    folder: PathBuf,
    _lock: Lock,
}

impl Store {
    /// The cache of the project with this key.
    pub fn cache(&self, project: &ItemKey) -> Cache {
        Cache { folder: self.folder().join("cache").join(file_name(project)) }
    }

    /// Locks the project's unit results, or returns `None` while another process has them.
    pub fn try_unit_results(&self, project: &ItemKey) -> Result<Option<UnitResults>> {
        let folder = self.units_folder(project);
        fs::create_dir_all(&folder).with_path(&folder)?;
        let lock = folder.with_extension("lock");
        Ok(Lock::attempt(&lock).with_path(&lock)?.map(|lock| UnitResults { folder, _lock: lock }))
    }

    /// Deletes the project's unit results.
    pub fn clear_unit_results(&self, project: &ItemKey) {
        let _ = fs::remove_dir_all(self.units_folder(project));
    }

    fn units_folder(&self, project: &ItemKey) -> PathBuf {
        self.folder().join("units").join(file_name(project))
    }
}

impl Cache {
    /// The entry's bytes, unless it is missing or damaged.
    pub fn get(&self, name: &ItemKey) -> Option<Vec<u8>> {
        read_entry(&self.folder, name)
    }

    /// Stores an entry, and from time to time evicts the oldest if the cache is over its limit.
    pub fn put(&self, name: &ItemKey, bytes: &[u8]) {
        let _ = fs::create_dir_all(&self.folder).and_then(|()| write_entry(&self.folder, name, bytes));
        // Trimming lists every entry, so it is done about once for each mebibyte that is stored.
        if fastrand::u64(..TRIM_INTERVAL_BYTES) < on_disk(bytes.len() as u64) {
            self.trim();
        }
    }

    /// Deletes every entry.
    pub fn clear(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn trim(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, path) in entries {
            total += on_disk(metadata.len());
            if total > MAX_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl UnitResults {
    /// The entry's bytes, unless it is missing or damaged.
    pub fn get(&self, name: &ItemKey) -> Option<Vec<u8>> {
        read_entry(&self.folder, name)
    }

    /// Stores an entry, replacing any of that name.
    pub fn put(&self, name: &ItemKey, bytes: &[u8]) -> io::Result<()> {
        write_entry(&self.folder, name, bytes)
    }

    /// Deletes every other entry, and the temporary files of a writer that died.
    pub fn keep_only(&self, names: &HashSet<ItemKey>) -> io::Result<()> {
        let kept: HashSet<OsString> = names.iter().map(|name| file_name(name).into()).collect();
        let mut entries = fs::read_dir(&self.folder)?.flatten().filter(|entry| !kept.contains(&entry.file_name()));
        entries.try_for_each(|entry| fs::remove_file(entry.path()))
    }
}

/// The smallest file takes a block, so this also bounds the number of entries.
fn on_disk(bytes: u64) -> u64 {
    bytes.max(4096)
}

fn read_entry(folder: &Path, name: &ItemKey) -> Option<Vec<u8>> {
    let mut bytes = fs::read(folder.join(file_name(name))).ok()?;
    let (checksum, content) = bytes.split_first_chunk()?;
    (*checksum == crc32fast::hash(content).to_le_bytes()).then(|| bytes.drain(..4))?;
    Some(bytes)
}

fn write_entry(folder: &Path, name: &ItemKey, bytes: &[u8]) -> io::Result<()> {
    let draft = folder.join(format!("{:016x}.new", fastrand::u64(..)));
    let written = fs::File::create_new(&draft).and_then(|mut file| {
        file.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
        file.write_all(bytes)
    });
    written
        .and_then(|()| fs::rename(&draft, folder.join(file_name(name))))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn file_name(key: &ItemKey) -> String {
    key[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
