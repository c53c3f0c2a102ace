//! An index folder: its manifest, its settings and its locks.
//!
//! Settings say which projects exist and who may read them, so no repair may lose or roll them back. They are
//! a sealed file of the caller's own JSON, kept twice. The copy is written first and so is never the older one.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use symtrail_platform::{Lock, Metadata, Stamp, draft_of};

use crate::error::At;
use crate::manifest::Manifest;
use crate::table::TableWriter;
use crate::{Damage, Error, Result, Snapshot, sealed};

const MANIFEST: &str = "manifest";
const WRITE_LOCK: &str = "write.lock";
const SETTINGS_LOCK: &str = "settings.lock";
const SETTINGS: [&str; 2] = ["settings", "settings.copy"];

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

/// The right to add tables and replace the manifest.
pub struct WriteLock {
    pub(crate) store: Store,
    _lock: Lock,
}

impl Store {
    /// Touches nothing. A folder that does not exist is an empty index.
    pub fn new(folder: PathBuf) -> Store {
        Store { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The current snapshot. The tables of the `wanted` projects are opened now, so that a later commit cannot
    /// take them away.
    pub fn snapshot(&self, previous: &Snapshot, wanted: impl Fn(&str) -> bool) -> Result<Snapshot> {
        let mut manifest = self.manifest()?;
        loop {
            let snapshot = Snapshot::new(&manifest, &self.tables(), previous);
            let projects = snapshot.projects.iter().filter(|(name, _)| wanted(name));
            let of_segments = snapshot.segments.values().flat_map(|segment| segment.tables());
            let tables = of_segments.chain(projects.flat_map(|(_, project)| project.tables()));
            if tables.filter(|table| table.table().is_err()).count() == 0 {
                return Ok(snapshot);
            }
            // Either a writer has moved on, or this is damage, which whoever reads that table will hear of.
            let newer = self.manifest()?;
            if newer == manifest {
                return Ok(snapshot);
            }
            manifest = newer;
        }
    }

    /// Differs after any commit or change of settings.
    pub fn stamps(&self) -> [Option<Stamp>; 2] {
        [MANIFEST, SETTINGS[0]].map(|name| Metadata::of(&self.folder.join(name)).ok().map(|file| file.stamp()))
    }

    pub fn lock(&self) -> Result<WriteLock> {
        let path = self.lock_path(WRITE_LOCK)?;
        Ok(WriteLock { store: self.clone(), _lock: Lock::wait(&path).at(&path)? })
    }

    /// `None` if another writer is at work.
    pub fn try_lock(&self) -> Result<Option<WriteLock>> {
        let path = self.lock_path(WRITE_LOCK)?;
        Ok(Lock::attempt(&path).at(&path)?.map(|lock| WriteLock { store: self.clone(), _lock: lock }))
    }

    pub fn settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.refuse_foreign_files()?;
        let mut damage = None;
        for name in SETTINGS {
            match sealed::read(&self.folder.join(name)) {
                Ok(Some(settings)) => return Ok(settings),
                Ok(None) => {}
                Err(Error::Damaged(found)) => damage = Some(found),
                Err(error) => return Err(error),
            }
        }
        let has_projects = || {
            sealed::read::<Manifest>(&self.folder.join(MANIFEST))
                .is_ok_and(|manifest| manifest.is_some_and(|manifest| !manifest.projects.is_empty()))
        };
        match damage {
            Some(damage) => Err(Error::SettingsLost(damage)),
            None if !has_projects() => Ok(T::default()),
            // Another process may have made the whole index meanwhile.
            None => sealed::read(&self.folder.join(SETTINGS[0]))?
                .ok_or_else(|| Error::SettingsLost(Damage::new(SETTINGS[0], "it is missing"))),
        }
    }

    /// Changes the settings under a lock of their own, so that it never waits for a build. It also mends a
    /// damaged copy.
    pub fn edit_settings<T, R, E>(&self, edit: impl FnOnce(&mut T) -> Result<R, E>) -> Result<R, E>
    where
        T: Serialize + DeserializeOwned + Default + PartialEq,
        E: From<Error>,
    {
        let path = self.lock_path(SETTINGS_LOCK)?;
        let _lock = Lock::wait(&path).at(&path)?;
        self.refuse_newer_format()?;
        let mut settings: T = self.settings()?;
        let outcome = edit(&mut settings)?;
        // From here on a missing manifest is damage.
        if !self.has_settings() && !self.folder.join(MANIFEST).exists() {
            sealed::write(&self.folder.join(MANIFEST), &Manifest::default())?;
        }
        for path in SETTINGS.iter().rev().map(|name| self.folder.join(name)) {
            if !sealed::read::<T>(&path).is_ok_and(|stored| stored.as_ref() == Some(&settings)) {
                sealed::write(&path, &settings)?;
            } else {
                let _ = fs::remove_file(draft_of(&path));
            }
        }
        Ok(outcome)
    }

    /// What is wrong with either copy of the settings.
    pub fn verify_settings(&self) -> Result<Vec<Damage>> {
        let mut faults = Vec::new();
        for name in SETTINGS.into_iter().filter(|_| self.has_settings()) {
            match sealed::read::<serde_json::Value>(&self.folder.join(name)) {
                Ok(Some(_)) => {}
                Ok(None) => faults.push(Damage::new(name, "it is missing")),
                Err(Error::Damaged(damage)) => faults.push(damage),
                Err(error) => return Err(error),
            }
        }
        Ok(faults)
    }

    /// Checks every byte of the index, and returns what is wrong.
    pub fn verify(&self) -> Result<Vec<Damage>> {
        let faults = self.verify_settings()?;
        loop {
            let before = self.stamps();
            let found = match self.snapshot(&Snapshot::default(), |_| false) {
                Err(Error::Damaged(damage)) => vec![damage],
                snapshot => snapshot?.verify()?,
            };
            // A table that a commit removed meanwhile is not damage.
            if found.is_empty() || self.stamps() == before {
                return Ok([faults, found].concat());
            }
        }
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        // Asked first, because the manifest of a new index is written before its settings.
        let is_expected = self.has_settings();
        match sealed::read(&self.folder.join(MANIFEST))? {
            None if is_expected => Err(Damage::new(MANIFEST, "it is missing").into()),
            manifest => Ok(manifest.unwrap_or_default()),
        }
    }

    pub(crate) fn tables(&self) -> PathBuf {
        self.folder.join("tables")
    }

    /// Someone's own `manifest` must not be taken for a damaged one, and repaired. An index has its locks before
    /// anything else, and a copy that lacks them has a sealed file.
    fn refuse_foreign_files(&self) -> Result<()> {
        let paths = |names: &[&str]| names.iter().map(|name| self.folder.join(name)).collect::<Vec<_>>();
        let is_sealed =
            |path: &PathBuf| !matches!(sealed::read::<serde_json::Value>(path), Ok(None) | Err(Error::Damaged(_)));
        let sealed = paths(&[MANIFEST, SETTINGS[0], SETTINGS[1]]);
        let has_lock = || paths(&[SETTINGS_LOCK, WRITE_LOCK]).iter().any(|lock| lock.exists());
        if has_lock() || sealed.iter().any(is_sealed) {
            return Ok(());
        }
        let drafts = sealed.iter().map(|path| draft_of(path));
        let mut ours = sealed.iter().cloned().chain(drafts).chain(paths(&["tables", "cache"]));
        // Another process may have begun the index since the first look for its locks.
        ours.find(|path| path.exists()).filter(|_| !has_lock()).map_or(Ok(()), |path| Err(Error::Foreign(path)))
    }

    /// A newer version may have rewritten only some of the files so far.
    fn refuse_newer_format(&self) -> Result<()> {
        let read = |name| sealed::read::<IgnoredAny>(&self.folder.join(name)).err();
        let mut errors = [MANIFEST].into_iter().chain(SETTINGS).filter_map(read);
        errors.find(|error| matches!(error, Error::NewerFormat { .. })).map_or(Ok(()), Err)
    }

    /// Whether anything has ever been registered.
    pub fn has_settings(&self) -> bool {
        SETTINGS.iter().any(|name| self.folder.join(name).exists())
    }

    fn lock_path(&self, name: &str) -> Result<PathBuf> {
        symtrail_platform::create_private_folder(&self.folder).at(&self.folder)?;
        Ok(self.folder.join(name))
    }
}

impl WriteLock {
    pub(crate) fn publish(&self, manifest: &Manifest) -> Result<()> {
        let tables = self.store.tables();
        symtrail_platform::sync_folder(&tables).at(&tables)?;
        sealed::write(&self.store.folder.join(MANIFEST), manifest)
    }

    /// Removes the tables that the manifest does not name: those it replaced, and those of a writer that died.
    pub(crate) fn sweep(&self) {
        let (Ok(manifest), Ok(files)) = (self.store.manifest(), fs::read_dir(self.store.tables())) else { return };
        let _ = fs::remove_file(draft_of(&self.store.folder.join(MANIFEST)));
        let named: HashSet<&str> = manifest.tables().map(|table| table.name.as_str()).collect();
        for file in files.flatten() {
            if file.file_name().to_str().is_some_and(|name| TableWriter::made(name) && !named.contains(name)) {
                symtrail_platform::remove_mapped(&file.path());
            }
        }
    }
}
