//! The write lock, and the progress that its holder shows to those who wait for it.
//!
//! While a write takes long, `write.progress` holds a JSON pair: a counter that rises several times a second, and
//! the writer's own description of its work. A counter that stands still means that the writer is suspended.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use symtrail_platform::{Lock, draft_of};

use crate::error::WithPath;
use crate::manifest::{Manifest, TableName};
use crate::store::{MANIFEST, WRITE_LOCK};
use crate::table::TableWriter;
use crate::{Result, Store, checksummed};

/// A write that ends sooner than this never touches the progress file.
const HEARTBEAT: Duration = Duration::from_millis(200);

/// The right to add tables and replace the manifest. The system releases it if its holder dies.
pub struct WriteLock {
    pub(crate) store: Store,
    heartbeat: Option<(Sender<()>, JoinHandle<()>)>,
    _lock: Lock,
}

impl Store {
    /// Takes the write lock, and blocks until it is free.
    pub fn lock(&self) -> Result<WriteLock> {
        let path = self.lock_path(WRITE_LOCK)?;
        Ok(self.write_lock(Lock::wait(&path).with_path(&path)?))
    }

    /// Takes the write lock, or returns `None` if another writer has it.
    pub fn try_lock(&self) -> Result<Option<WriteLock>> {
        let path = self.lock_path(WRITE_LOCK)?;
        Ok(Lock::attempt(&path).with_path(&path)?.map(|lock| self.write_lock(lock)))
    }

    /// What the lock's holder last published through [`WriteLock::publish_progress`], after a counter that changes
    /// for as long as the holder runs.
    pub fn writer_progress<T: DeserializeOwned>(&self) -> Option<(u64, T)> {
        serde_json::from_slice(&fs::read(self.progress_path()).ok()?).ok()
    }

    fn write_lock(&self, lock: Lock) -> WriteLock {
        WriteLock { store: self.clone(), heartbeat: None, _lock: lock }
    }

    fn progress_path(&self) -> PathBuf {
        self.folder().join("write.progress")
    }
}

impl WriteLock {
    /// Shows the result of `describe` to other processes, several times a second, until the lock is released.
    pub fn publish_progress<T: Serialize>(mut self, describe: impl Fn() -> T + Send + 'static) -> WriteLock {
        let ((stop, stopped), path) = (mpsc::channel(), self.store.progress_path());
        let thread = thread::spawn(move || {
            for beat in (0u64..).take_while(|_| stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)) {
                // A reader that meets a half-written file cannot parse it, and tries again.
                let _ = fs::write(&path, serde_json::to_vec(&(beat, describe())).unwrap_or_default());
            }
        });
        self.heartbeat = Some((stop, thread));
        self
    }

    pub(crate) fn replace_manifest(&self, manifest: &Manifest) -> Result<()> {
        let tables = self.store.tables();
        symtrail_platform::sync_folder(&tables).with_path(&tables)?;
        checksummed::write(&self.store.folder().join(MANIFEST), manifest)
    }

    /// Removes the tables that the current manifest does not name: replaced ones, and those of a writer that died.
    pub(crate) fn remove_unused_tables(&self, manifest: &Manifest) {
        let _ = fs::remove_file(draft_of(&self.store.folder().join(MANIFEST)));
        self.remove_tables_but(manifest.tables());
    }

    pub(crate) fn remove_tables_but<'a>(&self, kept: impl Iterator<Item = &'a TableName>) {
        let Ok(files) = fs::read_dir(self.store.tables()) else { return };
        let named: HashSet<&str> = kept.map(|table| table.name.as_str()).collect();
        for file in files.flatten() {
            if file.file_name().to_str().is_some_and(|name| TableWriter::is_table_name(name) && !named.contains(name)) {
                symtrail_platform::remove_mapped(&file.path());
            }
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.heartbeat.take() {
            drop(stop);
            let _ = thread.join();
            let _ = fs::remove_file(self.store.progress_path());
        }
    }
}
