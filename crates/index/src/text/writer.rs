use parking_lot::Mutex;
use zerocopy::little_endian::U32;

use super::{BLOCK_BYTES, BlockRow, CompressedSpan, ContentRow, piece_starts};
use crate::keyed::KeyedRows;
use crate::table::{Destination, TableFile, TableWriter};
use crate::{ItemKey, Result};

/// A file's text, ready to be stored.
pub struct NewContent<'a> {
    /// What is searched. Its lines end in LF.
    pub text: &'a [u8],
    /// Flags that the caller defines, for how the file's bytes differ from `text`, such as by CRLF line ends.
    pub form: u32,
    /// The file's bytes, where `form` is not enough to get them back.
    pub original: Option<&'a [u8]>,
}

/// The table that all threads add to.
pub struct TextWriter(Mutex<TextSections>);

struct TextSections {
    table: TableWriter,
    blocks: Vec<BlockRow>,
    members: Vec<U32>,
    contents: KeyedRows<ContentRow>,
}

impl TextWriter {
    pub fn create(destination: &Destination) -> Result<TextWriter> {
        let table = TableWriter::create(destination, "text")?;
        Ok(TextWriter(Mutex::new(TextSections {
            table,
            blocks: Vec::new(),
            members: Vec::new(),
            contents: KeyedRows::new(),
        })))
    }

    pub fn claim(&self, key: &ItemKey) -> (u32, bool) {
        self.0.lock().contents.claim(key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().contents.rows.is_empty()
    }

    pub fn block_count(&self) -> usize {
        self.0.lock().blocks.len()
    }

    pub fn finish(self) -> Result<TableFile> {
        let TextSections { mut table, blocks, members, contents } = self.0.into_inner();
        table.end_section();
        table.section(&blocks[..])?;
        table.section(&members[..])?;
        contents.write(&mut table)?;
        table.finish()
    }
}

impl CompressedSpan {
    pub fn append(table: &mut TableWriter, packed: &[u8], unpacked_len: usize) -> Result<CompressedSpan> {
        let (len, unpacked_len) = (U32::new(packed.len() as u32), U32::new(unpacked_len as u32));
        Ok(CompressedSpan { offset: table.append(packed)?.into(), len, unpacked_len })
    }
}

/// Packs one thread's contents into blocks of a [`TextWriter`]. It reports each block that it writes, in ascending
/// order.
pub struct TextPacker<'a> {
    writer: &'a TextWriter,
    /// The small contents that will share the next block.
    shared_text: Vec<u8>,
    shared_rows: Vec<(u32, ContentRow)>,
}

impl<'a> TextPacker<'a> {
    pub fn new(writer: &'a TextWriter) -> TextPacker<'a> {
        TextPacker { writer, shared_text: Vec::new(), shared_rows: Vec::new() }
    }

    pub fn add(
        &mut self,
        ordinal: u32,
        key: &ItemKey,
        content: &NewContent,
        report: &mut impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let text = content.text;
        let original = content.original.map(|bytes| {
            let packed = lz4_flex::block::compress(bytes);
            CompressedSpan::append(&mut self.writer.0.lock().table, &packed, bytes.len())
        });
        let unterminated = usize::from(text.last().is_some_and(|last| *last != b'\n'));
        let mut row = ContentRow {
            key: *key,
            first_block: U32::ZERO,
            block_count: U32::ZERO,
            start: U32::ZERO,
            len: U32::new(text.len() as u32),
            lines: U32::new((line_ends(text) + unterminated) as u32),
            form: content.form.into(),
            original: original.transpose()?.unwrap_or_default(),
        };
        if text.is_empty() || text.len() > BLOCK_BYTES {
            return self.write(text, vec![(ordinal, row)], report);
        }
        if self.shared_text.len() + text.len() > BLOCK_BYTES {
            self.flush(report)?;
        }
        row.start = U32::new(self.shared_text.len() as u32);
        self.shared_rows.push((ordinal, row));
        self.shared_text.extend_from_slice(text);
        // Keeps the last term of one file apart from the first of the next.
        if unterminated == 1 && self.shared_text.len() < BLOCK_BYTES {
            self.shared_text.push(b'\n');
        }
        Ok(())
    }

    pub fn flush(&mut self, report: &mut impl FnMut(u32, &[u8]) -> Result<()>) -> Result<()> {
        let rows = std::mem::take(&mut self.shared_rows);
        self.write(&self.shared_text, rows, report)?;
        self.shared_text.clear();
        Ok(())
    }

    /// Writes `text` as consecutive blocks that hold the contents in `rows`.
    fn write(
        &self,
        text: &[u8],
        rows: Vec<(u32, ContentRow)>,
        report: &mut impl FnMut(u32, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let starts = piece_starts(text);
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        let pieces: Vec<&[u8]> = starts.iter().zip(ends).map(|(start, end)| &text[*start..end]).collect();
        let packed: Vec<_> = pieces.iter().map(|piece| (lz4_flex::block::compress(piece), line_ends(piece))).collect();

        let mut shared = self.writer.0.lock();
        let first_block = shared.blocks.len() as u32;
        let (first_member, member_count) = (U32::new(shared.members.len() as u32), U32::new(rows.len() as u32));
        let mut lines_before = U32::ZERO;
        for ((piece, start), (packed, lines)) in pieces.iter().zip(&starts).zip(packed) {
            let packed = CompressedSpan::append(&mut shared.table, &packed, piece.len())?;
            let bytes_before = U32::new(*start as u32);
            shared.blocks.push(BlockRow { packed, first_member, member_count, lines_before, bytes_before });
            lines_before += lines as u32;
        }
        for (ordinal, row) in rows {
            shared.members.push(ordinal.into());
            let block_count = U32::new(pieces.len() as u32);
            shared.contents.rows[ordinal as usize] = ContentRow { first_block: first_block.into(), block_count, ..row };
        }
        drop(shared);
        (first_block..).zip(pieces).try_for_each(|(block, piece)| report(block, piece))
    }
}

fn line_ends(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}
