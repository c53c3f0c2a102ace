//! A `.facts` table: one project's compiler facts, as keyed records that the index does not interpret.
//!
//! ```text
//! 0 data   each record, as one lz4 block
//! 1 rows   a `FactRow` for each, in order of key
//! 2 head   the caller's own bytes about the whole
//! ```

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Result;
use crate::table::{Destination, Table, TableFile, TableWriter};
use crate::text::CompressedSpan;

const ROWS: usize = 1;
const HEAD: usize = 2;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct FactRow {
    key: U64,
    packed: CompressedSpan,
}

/// A project's stored compiler facts.
#[derive(Clone, Copy)]
pub struct Facts<'a>(pub(crate) &'a Table);

impl<'a> Facts<'a> {
    /// The bytes that were stored as [`NewFacts::head`].
    pub fn head(self) -> Result<&'a [u8]> {
        Ok(self.0.all_rows(HEAD)?)
    }

    /// The record with this key, decompressed.
    pub fn record(self, key: u64) -> Result<Option<Vec<u8>>> {
        let at = self.0.seek(ROWS, |row: &FactRow| Ok(row.key.get() < key))?;
        if at == self.0.count::<FactRow>(ROWS) {
            return Ok(None);
        }
        let row: &FactRow = self.0.row(ROWS, at)?;
        Ok((row.key.get() == key).then(|| row.packed.unpack(self.0)).transpose()?)
    }
}

/// Compiler facts that are gathered in memory, so that the write lock is needed only to copy them out.
#[derive(Default)]
pub struct NewFacts {
    /// Bytes about the whole table, which the caller defines.
    pub head: Vec<u8>,
    data: Vec<u8>,
    rows: Vec<FactRow>,
}

impl NewFacts {
    /// Adds a record under a key that no other has.
    pub fn add(&mut self, key: u64, record: &[u8]) {
        let block = lz4_flex::block::compress(record);
        let packed = CompressedSpan {
            offset: U64::new(self.data.len() as u64),
            len: U32::new(block.len() as u32),
            unpacked_len: U32::new(record.len() as u32),
        };
        self.rows.push(FactRow { key: U64::new(key), packed });
        self.data.extend(block);
    }

    pub(crate) fn write(mut self, destination: &Destination) -> Result<TableFile> {
        self.rows.sort_unstable_by_key(|row| row.key.get());
        let mut writer = TableWriter::create(destination, "facts")?;
        writer.section(&self.data[..])?;
        writer.section(&self.rows[..])?;
        writer.section(&self.head[..])?;
        writer.finish()
    }
}
