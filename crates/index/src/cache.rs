//! What is slow to work out and spans files: an evaluated TableGen root, or a compiler's results for one unit. The
//! index does not read it.
//!
//! An entry is `cache/PROJECT/NAME` or `units/PROJECT/NAME`, each part a hash in hex, and holds the CRC-32 of the
//! bytes that follow. It is not in the manifest: it says for itself what it was made from, and one that is lost or
//! damaged is made again. So nothing here needs the write lock or waits for the disk.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use symtrail_platform::Lock;

use crate::error::At;
use crate::{Key, Result, Store};

/// Past this, a project's oldest entries go.
const MAX_BYTES: u64 = 256 << 20;

/// Entries that may go at any time. Nothing here fails.
pub struct Cache {
    folder: PathBuf,
}

/// Entries that stay until their one user, who holds this, lets them go.
pub struct UnitResults {
    folder: PathBuf,
    _lock: Lock,
}

impl Store {
    pub fn cache(&self, project: &Key) -> Cache {
        Cache { folder: self.folder().join("cache").join(file_name(project)) }
    }

    /// `None` while another process has them.
    pub fn try_unit_results(&self, project: &Key) -> Result<Option<UnitResults>> {
        let folder = self.units_folder(project);
        fs::create_dir_all(&folder).at(&folder)?;
        let lock = folder.with_extension("lock");
        Ok(Lock::attempt(&lock).at(&lock)?.map(|lock| UnitResults { folder, _lock: lock }))
    }

    pub fn clear_unit_results(&self, project: &Key) {
        let _ = fs::remove_dir_all(self.units_folder(project));
    }

    fn units_folder(&self, project: &Key) -> PathBuf {
        self.folder().join("units").join(file_name(project))
    }
}

impl Cache {
    pub fn get(&self, name: &Key) -> Option<Vec<u8>> {
        read_entry(&self.folder, name)
    }

    pub fn put(&self, name: &Key, bytes: &[u8]) {
        let _ = fs::create_dir_all(&self.folder).and_then(|()| write_entry(&self.folder, name, bytes));
        self.trim();
    }

    pub fn clear(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn trim(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        entries.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = 0;
        for (metadata, path) in entries {
            total += metadata.len();
            if total > MAX_BYTES {
                let _ = fs::remove_file(path);
            }
        }
    }
}

impl UnitResults {
    pub fn get(&self, name: &Key) -> Option<Vec<u8>> {
        read_entry(&self.folder, name)
    }

    pub fn put(&self, name: &Key, bytes: &[u8]) -> io::Result<()> {
        write_entry(&self.folder, name, bytes)
    }

    /// Also clears the drafts of a writer that died.
    pub fn keep_only(&self, names: &HashSet<Key>) -> io::Result<()> {
        let kept: HashSet<OsString> = names.iter().map(|name| file_name(name).into()).collect();
        let mut entries = fs::read_dir(&self.folder)?.flatten().filter(|entry| !kept.contains(&entry.file_name()));
        entries.try_for_each(|entry| fs::remove_file(entry.path()))
    }
}

fn read_entry(folder: &Path, name: &Key) -> Option<Vec<u8>> {
    let mut bytes = fs::read(folder.join(file_name(name))).ok()?;
    let (checksum, content) = bytes.split_first_chunk()?;
    (*checksum == crc32fast::hash(content).to_le_bytes()).then(|| bytes.drain(..4))?;
    Some(bytes)
}

fn write_entry(folder: &Path, name: &Key, bytes: &[u8]) -> io::Result<()> {
    let draft = folder.join(format!("{:016x}.new", fastrand::u64(..)));
    let written = fs::File::create_new(&draft).and_then(|mut file| {
        file.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
        file.write_all(bytes)
    });
    written
        .and_then(|()| fs::rename(&draft, folder.join(file_name(name))))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn file_name(key: &Key) -> String {
    key[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
