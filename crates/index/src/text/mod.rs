//! A `.text` table: each distinct content of a segment, in lz4 blocks of whole lines.
//!
//! ```text
//! 0  data      lz4 blocks, and the lz4 originals of contents that have one
//! 1  blocks    a BlockRow each
//! 2  members   u32 content ordinals, in a run for each block
//! 3  contents  a ContentRow each
//! 4  order     u32 content ordinals, sorted by key
//! ```
//!
//! A content of up to 16 KB lies whole in one block, which it shares with others. A longer one has
//! consecutive blocks to itself, cut by [`piece_starts`]. An empty one has no block.

mod writer;

use std::ops::Range;

use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use writer::{NewContent, TextPacker, TextWriter};

use crate::keyed::{self, KeyedRow};
use crate::table::{Checked, Table, partition_point};
use crate::{BitSet, ItemKey};

const BLOCK_BYTES: usize = 16 * 1024;

/// lz4 cannot compress by more than this, so a larger stored length is damage.
const MAX_LZ4_RATIO: usize = 255;

const DATA: usize = 0;
const BLOCKS: usize = 1;
const MEMBERS: usize = 2;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct BlockRow {
    packed: CompressedSpan,
    /// Its run in `members`.
    first_member: U32,
    member_count: U32,
    /// Where it starts within a content that has several blocks, in lines and in bytes. Otherwise zero.
    lines_before: U32,
    bytes_before: U32,
}

/// Where some lz4 data lies in section 0 of a table.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct CompressedSpan {
    pub offset: U64,
    pub len: U32,
    pub unpacked_len: U32,
}

impl CompressedSpan {
    /// Fills the start of `buffer`, which only ever grows, so that it need not be cleared each time.
    pub fn unpack_into(&self, table: &Table, buffer: &mut Vec<u8>) -> Checked<usize> {
        self.unpack_at(table, buffer, 0)
    }

    /// The same from `start` on, which is within the buffer.
    fn unpack_at(&self, table: &Table, buffer: &mut Vec<u8>, start: usize) -> Checked<usize> {
        let len = self.unpacked_len.get() as usize;
        let packed = table.bytes(DATA, self.offset.get(), self.len.get() as usize)?;
        if len / MAX_LZ4_RATIO > packed.len() {
            return Err(table.damage("a block is too short for its text"));
        }
        if buffer.len() < start + len {
            buffer.resize(start + len, 0);
        }
        let is_whole =
            len == 0 || lz4_flex::block::decompress_into(packed, &mut buffer[start..]).is_ok_and(|found| found == len);
        if is_whole { Ok(len) } else { Err(table.damage("a block does not decompress")) }
    }

    pub fn unpack(&self, table: &Table) -> Checked<Vec<u8>> {
        let mut bytes = Vec::new();
        self.unpack_into(table, &mut bytes)?;
        Ok(bytes)
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct ContentRow {
    key: ItemKey,
    first_block: U32,
    block_count: U32,
    /// Where it starts in its first block.
    start: U32,
    len: U32,
    lines: U32,
    /// See [`NewContent`] for these two.
    form: U32,
    original: CompressedSpan,
}

impl KeyedRow for ContentRow {
    const SECTION: usize = 3;

    fn key(&self) -> &ItemKey {
        &self.key
    }
}

/// Where each of a text's pieces starts. A piece is the part of a content that lies in one block.
pub fn piece_starts(text: &[u8]) -> Vec<usize> {
    let next = |start: &usize| {
        let window = text.get(*start..start + BLOCK_BYTES + 1)?;
        let after_window = start + BLOCK_BYTES;
        let line_end = match memchr::memrchr(b'\n', &window[..BLOCK_BYTES]) {
            Some(at) => start + at,
            None => after_window + memchr::memchr(b'\n', &text[after_window..])?,
        };
        Some(line_end + 1).filter(|next| *next < text.len())
    };
    std::iter::successors((!text.is_empty()).then_some(0), next).collect()
}

#[derive(Clone, Copy)]
pub struct TextTable<'a>(pub &'a Table);

impl<'a> TextTable<'a> {
    pub fn block_count(self) -> usize {
        self.0.count::<BlockRow>(BLOCKS)
    }

    pub fn content_count(self) -> usize {
        self.0.count::<ContentRow>(ContentRow::SECTION)
    }

    pub fn find(self, key: &ItemKey) -> Checked<Option<u32>> {
        keyed::find::<ContentRow>(self.0, key)
    }

    pub fn content(self, ordinal: u32) -> Checked<Content<'a>> {
        let content = Content { table: self.0, row: self.0.row(ContentRow::SECTION, ordinal as usize)? };
        if content.blocks().end > self.block_count() {
            return Err(self.0.damage("a content lies past the last block"));
        }
        Ok(content)
    }

    /// The ordinals of the contents that have a piece in one of `blocks`.
    pub fn contents_in(self, blocks: &BitSet) -> Checked<BitSet> {
        let mut contents = BitSet::with_capacity(self.content_count());
        for block in blocks.ones() {
            for ordinal in self.members(block)? {
                contents.insert(self.0.check_below(ordinal.get() as usize, contents.len())?);
            }
        }
        Ok(contents)
    }

    /// Adds the other blocks of each content that has one in `blocks`.
    pub fn extend_to_whole_contents(self, blocks: &mut BitSet) -> Checked<()> {
        for ordinal in self.contents_in(blocks)?.ones() {
            blocks.insert_range(self.content(ordinal as u32)?.blocks());
        }
        Ok(())
    }

    fn members(self, block: usize) -> Checked<&'a [U32]> {
        let row: &BlockRow = self.0.row(BLOCKS, block)?;
        let first = row.first_member.get() as usize;
        self.0.rows(MEMBERS, first..first + row.member_count.get() as usize)
    }
}

/// One stored text.
#[derive(Clone, Copy)]
pub struct Content<'a> {
    table: &'a Table,
    row: &'a ContentRow,
}

/// The part of a content that lies in one block.
pub struct TextPiece<'a> {
    /// Whole lines of the content.
    pub text: &'a [u8],
    /// How many lines of the content come before these.
    pub lines_before: u32,
    /// How many bytes do.
    pub bytes_before: usize,
}

/// The block read last. Files that are neighbours by path usually share it.
#[derive(Default)]
pub struct BlockCache<'a> {
    block: Option<&'a BlockRow>,
    buffer: Vec<u8>,
}

impl<'a> Content<'a> {
    /// The key that it was stored under.
    pub fn key(&self) -> &'a ItemKey {
        &self.row.key
    }

    /// The length of its text.
    pub fn bytes(&self) -> usize {
        self.row.len.get() as usize
    }

    /// How many lines it has.
    pub fn lines(&self) -> u32 {
        self.row.lines.get()
    }

    /// See [`NewContent::form`].
    pub fn form(&self) -> u32 {
        self.row.form.get()
    }

    /// The blocks of its segment that hold it.
    pub fn blocks(&self) -> Range<usize> {
        let first = self.row.first_block.get() as usize;
        first..first + self.row.block_count.get() as usize
    }

    /// The block that holds the byte at `offset`.
    pub fn block_at(&self, offset: usize) -> Checked<usize> {
        let starts_no_later =
            |block| Ok(self.table.row::<BlockRow>(BLOCKS, block)?.bytes_before.get() as usize <= offset);
        Ok(partition_point(self.blocks(), starts_no_later)?.saturating_sub(1))
    }

    /// The block that holds a line, counted from 1. A line out of range gives the nearest block.
    pub fn block_of_line(&self, line: u32) -> Checked<usize> {
        let starts_no_later = |block| Ok(self.table.row::<BlockRow>(BLOCKS, block)?.lines_before.get() < line.max(1));
        Ok(partition_point(self.blocks(), starts_no_later)?.saturating_sub(1))
    }

    /// The part of this content in `block`, which is one of [`Content::blocks`].
    pub fn piece<'c>(&self, block: usize, cache: &'c mut BlockCache<'a>) -> Checked<TextPiece<'c>> {
        let row: &BlockRow = self.table.row(BLOCKS, block)?;
        if !cache.block.is_some_and(|cached| std::ptr::eq(cached, row)) {
            cache.block = None;
            row.packed.unpack_into(self.table, &mut cache.buffer)?;
            cache.block = Some(row);
        }
        let whole = &cache.buffer[..row.packed.unpacked_len.get() as usize];
        let start = self.row.start.get() as usize;
        let text = if self.blocks().len() > 1 { Some(whole) } else { whole.get(start..start + self.bytes()) };
        Ok(TextPiece {
            text: text.ok_or_else(|| self.table.damage("a content lies outside its block"))?,
            lines_before: row.lines_before.get(),
            bytes_before: row.bytes_before.get() as usize,
        })
    }

    /// Its whole text, decompressed.
    pub fn text(&self, cache: &mut BlockCache<'a>) -> Checked<Vec<u8>> {
        let mut text = Vec::with_capacity(self.bytes().min(self.blocks().len() * BLOCK_BYTES));
        for block in self.blocks() {
            match self.blocks().len() {
                1 => text.extend_from_slice(self.piece(block, cache)?.text),
                // These blocks hold nothing else.
                _ => {
                    let end = text.len();
                    self.table.row::<BlockRow>(BLOCKS, block)?.packed.unpack_at(self.table, &mut text, end)?;
                }
            }
        }
        if text.len() == self.bytes() { Ok(text) } else { Err(self.table.damage("a content has the wrong length")) }
    }

    /// See [`NewContent::original`].
    pub fn original(&self) -> Checked<Option<Vec<u8>>> {
        self.has_original().then(|| self.row.original.unpack(self.table)).transpose()
    }

    /// Whether [`Content::original`] has any.
    pub fn has_original(&self) -> bool {
        self.row.original.len.get() > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_never_split_a_line() {
        let line = |len: usize| "x".repeat(len - 1) + "\n";
        assert_eq!(piece_starts(b""), [0; 0]);
        assert_eq!(piece_starts(line(BLOCK_BYTES).as_bytes()), [0]);
        assert_eq!(piece_starts(line(3 * BLOCK_BYTES).as_bytes()), [0]);
        assert_eq!(piece_starts((line(BLOCK_BYTES) + "y").as_bytes()), [0, BLOCK_BYTES]);
        assert_eq!(piece_starts((line(10) + &line(20_000) + &line(10)).as_bytes()), [0, 10, 20_010]);
    }
}
