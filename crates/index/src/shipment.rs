//! Moves an index to another machine. Tables never change, so a copy is brought up to date by adding those that it lacks.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::WithPath;
use crate::manifest::{Manifest, TableName};
use crate::table::{TableFile, TableWriter};
use crate::{Damage, Error, Result, Snapshot, Store, WriteLock};

/// The file in which a copy keeps its owner's record of what it holds.
const RECEIPT: &str = "receipt";

/// Names the tables of some projects, and says how they fit together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shipment(Manifest);

impl Shipment {
    /// Each table's name and size.
    pub fn tables(&self) -> BTreeMap<&str, u64> {
        self.0.tables().map(|table| (table.name.as_str(), table.len)).collect()
    }

    /// Whether it holds this project.
    pub fn has(&self, project: &str) -> bool {
        self.0.projects.contains_key(project)
    }

    /// How many segments it has.
    pub fn segment_count(&self) -> usize {
        self.0.segments.len()
    }
}

impl Snapshot {
    /// The `wanted` projects, with the segments that they use.
    pub fn shipment(&self, wanted: impl Fn(&str) -> bool) -> Shipment {
        let mut manifest = self.manifest();
        manifest.projects.retain(|name, _| wanted(name));
        let Manifest { segments, projects, .. } = &mut manifest;
        segments.retain(|id, _| projects.values().any(|project| project.segments.contains(id)));
        Shipment(manifest)
    }

    /// All the bytes of one table, once they have been checked. They stay readable after a commit has removed its file.
    pub fn table_bytes(&self, name: &str) -> Result<&[u8]> {
        let file = self.tables().find(|file| file.name.name == name);
        Ok(file.ok_or_else(|| Damage::new(name, "it is missing"))?.table()?.whole()?)
    }
}

/// A folder of tables that were made elsewhere. Only one process has it at a time.
pub struct TableCopy {
    lock: WriteLock,
}

impl Store {
    /// `None` if another process has it.
    pub fn table_copy(&self) -> Result<Option<TableCopy>> {
        let Some(lock) = self.try_lock()? else { return Ok(None) };
        fs::create_dir_all(self.tables()).with_path(&self.tables())?;
        Ok(Some(TableCopy { lock }))
    }
}

impl TableCopy {
    /// Whether it has the table, with every byte right.
    pub fn has_whole(&self, name: &str, len: u64) -> Result<bool> {
        match TableFile::on_disk(TableName { name: name.to_owned(), len }, self.path_of(name)?).verify() {
            Err(Error::Damaged(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// An empty file for a table. Any file of that name is removed first, since it may be mapped.
    pub fn create(&self, name: &str) -> Result<File> {
        let path = self.path_of(name)?;
        symtrail_platform::remove_mapped(&path);
        File::create_new(&path).with_path(&path)
    }

    /// Maps the tables of a shipment. Those that `previous` has open are shared with it.
    pub fn open(&self, shipment: &Shipment, previous: &Snapshot) -> Result<Snapshot> {
        let snapshot = Snapshot::new(&shipment.0, &self.lock.store.tables(), previous);
        snapshot.tables().try_for_each(|file| self.path_of(&file.name.name).and(file.table().map(drop)))?;
        Ok(snapshot)
    }

    /// Stores its owner's record of the tables that it has now.
    pub fn store_receipt(&self, receipt: &[u8]) -> Result<()> {
        let (tables, path) = (self.lock.store.tables(), self.lock.store.folder().join(RECEIPT));
        symtrail_platform::sync_folder(&tables).with_path(&tables)?;
        symtrail_platform::replace(&path, receipt).with_path(&path)
    }

    /// Removes every table that none of these shipments names.
    pub fn keep_only(&self, shipments: &[&Shipment]) {
        self.lock.remove_tables_but(shipments.iter().flat_map(|shipment| shipment.0.tables()));
    }

    /// What [`TableCopy::store_receipt`] last stored.
    pub fn receipt(&self) -> Result<Option<Vec<u8>>> {
        let path = self.lock.store.folder().join(RECEIPT);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some).with_path(&path),
        }
    }

    /// A name comes from another machine, and must not lead out of the folder.
    fn path_of(&self, name: &str) -> Result<PathBuf> {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.');
        match is_plain && TableWriter::is_table_name(name) {
            true => Ok(self.lock.store.tables().join(name)),
            false => Err(Damage::new(&name.escape_debug().to_string(), "it is no table's name").into()),
        }
    }
}
