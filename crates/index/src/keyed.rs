//! Contents and analyses are both stored once per key, and known by their place in a segment.
//!
//! Both tables have a section of rows that each start with their key, followed by a section of `u32` row
//! numbers in key order.

use foldhash::HashMap;
use zerocopy::little_endian::U32;

use crate::Result;
use crate::table::{Checked, Table, TableRow, TableWriter};

/// A hash of everything that the stored item depends on.
pub type ItemKey = [u8; 32];

/// Where a content or an analysis is stored. Compaction moves it, and so gives it a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    /// The segment's id.
    pub segment: u32,
    /// Its number among the segment's contents, or among its analyses.
    pub ordinal: u32,
}

pub trait KeyedRow: TableRow {
    /// The section of rows. The next one is their order by key.
    const SECTION: usize;
    fn key(&self) -> &ItemKey;
}

pub fn find<T: KeyedRow>(table: &Table, key: &ItemKey) -> Checked<Option<u32>> {
    let key_of = |ordinal: &U32| table.row::<T>(T::SECTION, ordinal.get() as usize).map(T::key);
    let at = table.seek(T::SECTION + 1, |ordinal| Ok(key_of(ordinal)? < key))?;
    if at == table.count::<U32>(T::SECTION + 1) {
        return Ok(None);
    }
    let ordinal = table.row(T::SECTION + 1, at)?;
    Ok((key_of(ordinal)? == key).then(|| ordinal.get()))
}

/// The rows of a table that is being written. A key gets its row at once, and the row is filled in later.
pub struct KeyedRows<T> {
    pub rows: Vec<T>,
    ordinals: HashMap<ItemKey, u32>,
}

impl<T: KeyedRow> KeyedRows<T> {
    pub fn new() -> KeyedRows<T> {
        KeyedRows { rows: Vec::new(), ordinals: HashMap::default() }
    }

    /// The key's row, and whether the caller is the first to ask and so must fill it.
    pub fn claim(&mut self, key: &ItemKey) -> (u32, bool) {
        let next = self.rows.len() as u32;
        let ordinal = *self.ordinals.entry(*key).or_insert(next);
        if ordinal == next {
            self.rows.push(T::new_zeroed());
        }
        (ordinal, ordinal == next)
    }

    pub fn write(self, writer: &mut TableWriter) -> Result<()> {
        let mut order: Vec<U32> = (0..self.rows.len() as u32).map(U32::new).collect();
        order.sort_unstable_by_key(|ordinal| self.rows[ordinal.get() as usize].key());
        writer.section(&self.rows[..])?;
        writer.section(&order[..])
    }
}
