//! An `.analyses` table: an analyser's output for each content, as bytes that the index does not interpret. The same
//! content has one analysis for each language that it is read as.
//!
//! ```text
//! 0  data     each analysis's head as it is, and its body in lz4
//! 1  rows     an AnalysisRow each
//! 2  order    u32 ordinals, sorted by key
//! 3  tags     a u32 for each tag of each analysis, in buckets; see `tags`
//! 4  buckets  u32 start of each bucket, and the end of the last
//! ```

mod tags;
mod writer;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use writer::{AnalysesWriter, NewAnalysis};

use crate::ItemKey;
use crate::keyed::{self, KeyedRow};
use crate::table::{Checked, Table};
use crate::text::CompressedSpan;

const DATA: usize = 0;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct AnalysisRow {
    key: ItemKey,
    head_offset: U64,
    head_len: U32,
    body: CompressedSpan,
}

impl KeyedRow for AnalysisRow {
    const SECTION: usize = 1;

    fn key(&self) -> &ItemKey {
        &self.key
    }
}

#[derive(Clone, Copy)]
pub struct AnalysesTable<'a>(pub &'a Table);

impl<'a> AnalysesTable<'a> {
    pub fn count(self) -> usize {
        self.0.count::<AnalysisRow>(AnalysisRow::SECTION)
    }

    pub fn find(self, key: &ItemKey) -> Checked<Option<u32>> {
        keyed::find::<AnalysisRow>(self.0, key)
    }

    pub fn key(self, ordinal: u32) -> Checked<&'a ItemKey> {
        Ok(&self.row(ordinal)?.key)
    }

    pub fn head(self, ordinal: u32) -> Checked<&'a [u8]> {
        let row = self.row(ordinal)?;
        self.0.bytes(DATA, row.head_offset.get(), row.head_len.get() as usize)
    }

    pub fn body(self, ordinal: u32) -> Checked<Vec<u8>> {
        self.row(ordinal)?.body.unpack(self.0)
    }

    pub fn stored_bytes(self, ordinal: u32) -> Checked<u64> {
        let row = self.row(ordinal)?;
        Ok(u64::from(row.head_len.get()) + u64::from(row.body.unpacked_len.get()))
    }

    pub fn tags(self) -> tags::TagIndex<'a> {
        tags::TagIndex::new(self.0, self.count())
    }

    fn row(self, ordinal: u32) -> Checked<&'a AnalysisRow> {
        self.0.row(AnalysisRow::SECTION, ordinal as usize)
    }
}
