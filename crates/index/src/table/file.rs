use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use super::{Bytes, Table};
use crate::error::WithPath;
use crate::manifest::TableName;
use crate::{Damage, Result};

/// Reading a file of up to this size is quicker than mapping it.
const MAX_READ_BYTES: u64 = 16 << 10;

/// An index of up to this size is expected to stay in the page cache, even on a small machine.
const MAX_CACHED_INDEX_BYTES: u64 = 2 << 30;

/// A table that the manifest names. It is mapped on first use, so damage to one project spares the others.
pub struct TableFile {
    pub name: TableName,
    path: PathBuf,
    opened: OnceLock<Table>,
    /// When the file was last written, as of the first time that it was opened.
    written: OnceLock<Option<SystemTime>>,
    is_warming: AtomicBool,
    stays_cached: bool,
}

impl TableFile {
    pub fn on_disk(name: TableName, path: PathBuf) -> TableFile {
        let (opened, written, is_warming) = Default::default();
        TableFile { name, path, opened, written, is_warming, stays_cached: false }
    }

    /// Tells it the size of the whole index that it belongs to.
    pub fn in_index_of(self, index_bytes: u64) -> TableFile {
        TableFile { stays_cached: index_bytes <= MAX_CACHED_INDEX_BYTES, ..self }
    }

    pub fn in_memory(name: String, bytes: Vec<u8>) -> Result<TableFile> {
        let name = TableName { name, len: bytes.len() as u64 };
        let opened = Table::new(&name.name, Bytes::Owned(bytes))?.into();
        Ok(TableFile { opened, ..TableFile::on_disk(name, PathBuf::new()) })
    }

    #[inline]
    pub fn table(&self) -> Result<&Table> {
        match self.opened.get() {
            Some(table) => Ok(table),
            None => self.open().map(|table| self.opened.get_or_init(|| table)),
        }
    }

    fn open(&self) -> Result<Table> {
        let TableName { name, len } = &self.name;
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Damage::new(name, "it is missing"))?,
            file => file.with_path(&self.path)?,
        };
        let metadata = file.metadata().with_path(&self.path)?;
        self.written.get_or_init(|| metadata.modified().ok());
        let found = metadata.len();
        if found != *len {
            Err(Damage::new(name, format!("it has {found} bytes, not {len}")))?;
        }
        let bytes = match found {
            ..=MAX_READ_BYTES => {
                let mut bytes = vec![0; found as usize];
                (&file).read_exact(&mut bytes).map(|()| Bytes::Owned(bytes))
            }
            _ => symtrail_platform::map(&file).map(|mapped| {
                if self.stays_cached {
                    symtrail_platform::read_in_huge_pages(&mapped);
                }
                Bytes::Mapped(mapped)
            }),
        };
        Ok(Table::new(name, bytes.with_path(&self.path)?)?)
    }

    /// Whether someone has written to the file since it was mapped. Its pages may then be gone, or differ from what was
    /// checked. Removing the file does a mapping no harm.
    pub fn is_altered(&self) -> bool {
        let differs =
            |now: std::fs::Metadata| now.len() != self.name.len || Some(&now.modified().ok()) != self.written.get();
        self.opened.get().is_some() && std::fs::metadata(&self.path).is_ok_and(differs)
    }

    /// Returns true to the first caller only, who then warms the table.
    pub fn claim_warming(&self) -> bool {
        !self.is_warming.swap(true, Relaxed)
    }

    /// Reads the file anew and checks all of it.
    pub fn verify(&self) -> Result<()> {
        Ok(self.open()?.verify()?)
    }
}
