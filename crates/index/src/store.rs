//! An index folder: its manifest, its settings and its locks.
//!
//! Settings say which projects exist and who may read them, so no repair may lose or roll them back. They are a
//! checksummed file of the caller's own JSON, kept twice. The copy is written first and so is never the older one.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use symtrail_platform::{Lock, Metadata, Stamp, draft_of};

use crate::error::WithPath;
use crate::manifest::Manifest;
use crate::{Damage, Error, Result, Snapshot, checksummed};

pub const MANIFEST: &str = "manifest";
pub const WRITE_LOCK: &str = "write.lock";
const SETTINGS_LOCK: &str = "settings.lock";
const SETTINGS: [&str; 2] = ["settings", "settings.copy"];

/// An index folder.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// Does no I/O. A folder that does not exist is an empty index.
    pub fn new(folder: PathBuf) -> Store {
        Store { folder }
    }

    /// The folder's path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The current snapshot. The tables of the `wanted` projects are opened now, so that a later commit cannot
    /// take them away.
    pub fn snapshot(&self, previous: &Snapshot, wanted: impl Fn(&str) -> bool) -> Result<Snapshot> {
        let mut manifest = self.manifest()?;
        loop {
            let snapshot = Snapshot::new(&manifest, &self.tables(), previous);
            if snapshot.open_tables(&wanted) {
                return Ok(snapshot);
            }
            // Either a commit has removed the table, or the index is damaged. Damage is reported when the table is
            // read.
            let newer = self.manifest()?;
            if newer == manifest {
                return Ok(snapshot);
            }
            manifest = newer;
        }
    }

    /// The stamps of the manifest and the settings, which change with every commit or change of settings.
    pub fn stamps(&self) -> [Option<Stamp>; 2] {
        [MANIFEST, SETTINGS[0]].map(|name| Metadata::of(&self.folder.join(name)).ok().map(|file| file.stamp()))
    }

    /// Reads the settings, from their copy if the first file is damaged.
    pub fn settings<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.refuse_foreign_files()?;
        let mut damage = None;
        for name in SETTINGS {
            match checksummed::read(&self.folder.join(name)) {
                Ok(Some(settings)) => return Ok(settings),
                Ok(None) => {}
                Err(Error::Damaged(found)) => damage = Some(found),
                Err(error) => return Err(error),
            }
        }
        let has_projects = || {
            checksummed::read::<Manifest>(&self.folder.join(MANIFEST))
                .is_ok_and(|manifest| manifest.is_some_and(|manifest| !manifest.projects.is_empty()))
        };
        match damage {
            Some(damage) => Err(Error::SettingsLost(damage)),
            None if !has_projects() => Ok(T::default()),
            // Another process may have made the whole index meanwhile.
            None => checksummed::read(&self.folder.join(SETTINGS[0]))?
                .ok_or_else(|| Error::SettingsLost(Damage::new(SETTINGS[0], "it is missing"))),
        }
    }

    /// Changes the settings under a lock of their own, so that it never waits for a build. It also repairs a damaged
    /// copy.
    pub fn edit_settings<T, R, E>(&self, edit: impl FnOnce(&mut T) -> Result<R, E>) -> Result<R, E>
    where
        T: Serialize + DeserializeOwned + Default + PartialEq,
        E: From<Error>,
    {
        let path = self.lock_path(SETTINGS_LOCK)?;
        let _lock = Lock::wait(&path).with_path(&path)?;
        self.refuse_newer_format()?;
        let mut settings: T = self.settings()?;
        let outcome = edit(&mut settings)?;
        // An index with settings must have a manifest, so that a missing one can be reported as damage.
        if !self.has_settings() && !self.folder.join(MANIFEST).exists() {
            checksummed::write(&self.folder.join(MANIFEST), &Manifest::default())?;
        }
        for path in SETTINGS.iter().rev().map(|name| self.folder.join(name)) {
            if !checksummed::read::<T>(&path).is_ok_and(|stored| stored.as_ref() == Some(&settings)) {
                checksummed::write(&path, &settings)?;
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
            match checksummed::read::<serde_json::Value>(&self.folder.join(name)) {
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
        match checksummed::read(&self.folder.join(MANIFEST))? {
            None if is_expected => Err(Damage::new(MANIFEST, "it is missing").into()),
            manifest => Ok(manifest.unwrap_or_default()),
        }
    }

    pub(crate) fn tables(&self) -> PathBuf {
        self.folder.join("tables")
    }

    /// Fails if the folder holds a user's own file called `manifest` or the like, which a repair would overwrite. A
    /// real index has its lock files before anything else, and a copy without them still has a file with a valid
    /// checksum.
    fn refuse_foreign_files(&self) -> Result<()> {
        let paths = |names: &[&str]| names.iter().map(|name| self.folder.join(name)).collect::<Vec<_>>();
        let has_checksum =
            |path: &PathBuf| !matches!(checksummed::read::<serde_json::Value>(path), Ok(None) | Err(Error::Damaged(_)));
        let checksummed = paths(&[MANIFEST, SETTINGS[0], SETTINGS[1]]);
        let has_lock = || paths(&[SETTINGS_LOCK, WRITE_LOCK]).iter().any(|lock| lock.exists());
        if has_lock() || checksummed.iter().any(has_checksum) {
            return Ok(());
        }
        let drafts = checksummed.iter().map(|path| draft_of(path));
        let mut ours = checksummed.iter().cloned().chain(drafts).chain(paths(&["tables", "cache"]));
        // Another process may have created the index since the first check for its locks.
        ours.find(|path| path.exists()).filter(|_| !has_lock()).map_or(Ok(()), |path| Err(Error::Foreign(path)))
    }

    /// Checks all three files, since a newer version may have rewritten only some of them so far.
    fn refuse_newer_format(&self) -> Result<()> {
        let read = |name| checksummed::read::<IgnoredAny>(&self.folder.join(name)).err();
        let mut errors = [MANIFEST].into_iter().chain(SETTINGS).filter_map(read);
        errors.find(|error| matches!(error, Error::NewerFormat { .. })).map_or(Ok(()), Err)
    }

    /// Whether anything has ever been registered.
    pub fn has_settings(&self) -> bool {
        SETTINGS.iter().any(|name| self.folder.join(name).exists())
    }

    pub(crate) fn lock_path(&self, name: &str) -> Result<PathBuf> {
        symtrail_platform::create_private_folder(&self.folder).with_path(&self.folder)?;
        Ok(self.folder.join(name))
    }
}
