//! What is slow to work out and spans files, such as an evaluated TableGen root. The index does not read it.
//!
//! An entry is `cache/PROJECT/NAME`, each part a hash in hex, and holds the CRC-32 of the bytes that follow. It is
//! not in the manifest: it says for itself what it was made from, and one that is lost or damaged is made again.
//! So nothing here needs a lock, waits for the disk, or fails.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use crate::{Key, Store};

/// Past this, a project's oldest entries go.
const MAX_BYTES: u64 = 256 << 20;

pub struct Cache {
    folder: PathBuf,
}

impl Store {
    pub fn cache(&self, project: &Key) -> Cache {
        Cache { folder: self.folder().join("cache").join(file_name(project)) }
    }
}

impl Cache {
    pub fn get(&self, name: &Key) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.folder.join(file_name(name))).ok()?;
        let (checksum, content) = bytes.split_first_chunk()?;
        (*checksum == crc32fast::hash(content).to_le_bytes()).then(|| bytes.drain(..4))?;
        Some(bytes)
    }

    pub fn put(&self, name: &Key, bytes: &[u8]) {
        let _ = fs::create_dir_all(&self.folder).and_then(|()| {
            let draft = self.folder.join(format!("{:016x}.new", fastrand::u64(..)));
            let written = fs::File::create_new(&draft).and_then(|mut file| {
                file.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
                file.write_all(bytes)
            });
            written
                .and_then(|()| fs::rename(&draft, self.folder.join(file_name(name))))
                .or_else(|_| fs::remove_file(&draft))
        });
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

fn file_name(key: &Key) -> String {
    key[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
