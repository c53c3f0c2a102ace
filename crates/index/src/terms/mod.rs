//! A `.terms` table: the vocabulary of a segment, the blocks that hold each term, and an index over the
//! vocabulary itself for finding terms by a fragment.
//!
//! ```text
//! 0  data      the terms of each group, and their postings
//! 1  groups    a GroupRow for each run of up to 32 terms, in byte order
//! 2  lists     the postings of each trigram, which list groups
//! 3  trigrams  a TrigramRow each, sorted
//! ```
//!
//! A term is written as: `u8` bytes shared with the one before it in the group, `u8` bytes that follow, those bytes,
//! and a varint length of its postings. `get` and `getOp`, with 3 and 1 bytes of postings, are `00 03 67 65 74 03  03
//! 02 4f 70 01`. A group's postings lie one after another, and each is relative to the group's first block, since terms
//! that are neighbours by spelling tend to be neighbours in a file.
//!
//! Trigrams are taken from each term in ASCII lower case, with one zero byte before it and two after.

mod inverter;
mod lookup;
mod merge;
mod narrow;
mod postings;
mod scan;
mod similar;
mod walk;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use inverter::{Inverter, SortedRun};
pub use merge::write_terms;
pub use narrow::PlanEvaluator;

use crate::table::{Checked, Table};

/// Raised whenever the splitter or this table changes.
pub const TERMS_VERSION: u32 = 2;

const GROUP_TERMS: usize = 32;

const DATA: usize = 0;
const GROUPS: usize = 1;
const LISTS: usize = 2;
const TRIGRAMS: usize = 3;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct GroupRow {
    terms_offset: U64,
    terms_len: U32,
    postings_offset: U64,
    first_block: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct TrigramRow {
    /// The first byte is the most significant of the low three.
    trigram: U32,
    list_len: U32,
    list_offset: U64,
}

fn trigram(bytes: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, bytes[0], bytes[1], bytes[2]])
}

/// A term as its group stores it.
struct StoredTerm<'a> {
    shared: usize,
    rest: &'a [u8],
    postings_offset: u64,
    postings_len: usize,
    base: u32,
}

#[derive(Clone, Copy)]
pub struct TermsTable<'a> {
    pub table: &'a Table,
    pub block_count: usize,
}

impl<'a> TermsTable<'a> {
    fn group_count(self) -> usize {
        self.table.count::<GroupRow>(GROUPS)
    }

    fn terms(self, group: &GroupRow) -> Checked<impl Iterator<Item = StoredTerm<'a>> + use<'a>> {
        let mut bytes = self.table.bytes(DATA, group.terms_offset.get(), group.terms_len.get() as usize)?;
        let (mut next_offset, base) = (group.postings_offset.get(), group.first_block.get());
        Ok(std::iter::from_fn(move || {
            let ([shared, len], after) = bytes.split_first_chunk()?;
            let rest;
            (rest, bytes) = after.split_at_checked(usize::from(*len))?;
            let postings_len = postings::take_varint(&mut bytes)? as usize;
            let postings_offset = next_offset;
            next_offset = next_offset.wrapping_add(postings_len as u64);
            Some(StoredTerm { shared: usize::from(*shared), rest, postings_offset, postings_len, base })
        }))
    }

    fn add_blocks(self, term: &StoredTerm, blocks: &mut crate::BitSet) -> Checked<()> {
        let list = self.table.bytes(DATA, term.postings_offset, term.postings_len)?;
        postings::add_to(list, term.base, blocks).ok_or_else(|| self.table.damage("a posting is out of range"))
    }
}
