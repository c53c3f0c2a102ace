//! A `.catalogue` table: one layer of a project's entries, sorted by path.
//!
//! ```text
//! 0  names        each entry's path, followed by its detail
//! 1  entries      an EntryRow each
//! 2  by content   a LinkRow for each entry that has a content, sorted
//! 3  by analysis  the same for analyses
//! 4  by name      the same, with the CRC-32 of the file's name in place of an id
//! 5  read errors  u32 numbers of the entries that have one
//! 6  positions    in a delta: the u32 position of each entry among those of both layers
//! 7  hidden       in a delta: u32 numbers of the base's entries that were replaced or removed
//! ```

use std::collections::BTreeSet;

use zerocopy::little_endian::{I64, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::{Entry, Record};
use crate::table::{Checked, Destination, Table, TableFile, TableWriter, partition_point};
use crate::{BitSet, Id, Result};

const NAMES: usize = 0;
const ENTRIES: usize = 1;
pub const BY_CONTENT: usize = 2;
pub const BY_ANALYSIS: usize = 3;
const BY_NAME: usize = 4;
pub const NOTED: usize = 5;
pub const POSITIONS: usize = 6;
pub const HIDDEN: usize = 7;

/// An id is its segment in the high half and its ordinal in the low half.
const NO_ID: u64 = u64::MAX;

/// One search of the links takes as long as a pass over this many.
const LINKS_PER_SEARCH: usize = 100;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct EntryRow {
    name_offset: U64,
    path_len: U32,
    detail_len: U32,
    stamp: U64,
    size: U64,
    modified: I64,
    content: U64,
    analysis: U64,
    attributes: U32,
    has_read_error: u8,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct LinkRow {
    id: U64,
    entry: U32,
}

fn pack(id: Option<Id>) -> u64 {
    id.map_or(NO_ID, |id| u64::from(id.segment) << 32 | u64::from(id.ordinal))
}

fn name_id(path: &[u8]) -> U64 {
    u64::from(crc32fast::hash(path.rsplit(|byte| *byte == b'/').next().unwrap_or_default())).into()
}

fn unpack(id: U64) -> Option<Id> {
    (id != NO_ID).then(|| Id { segment: (id.get() >> 32) as u32, ordinal: id.get() as u32 })
}

#[derive(Clone, Copy)]
pub struct CatalogueLayer<'a>(pub &'a Table);

impl<'a> CatalogueLayer<'a> {
    pub fn len(self) -> usize {
        self.0.count::<EntryRow>(ENTRIES)
    }

    #[inline]
    pub fn record(self, number: usize) -> Checked<Record> {
        let row: &EntryRow = self.0.row(ENTRIES, number)?;
        Ok(Record {
            stamp: row.stamp.get(),
            size: row.size.get(),
            modified: row.modified.get(),
            content: unpack(row.content),
            analysis: unpack(row.analysis),
            attributes: row.attributes.get(),
            has_read_error: row.has_read_error != 0,
        })
    }

    #[inline]
    pub fn entry(self, number: usize) -> Checked<Entry<'a>> {
        let row: &EntryRow = self.0.row(ENTRIES, number)?;
        let (path_len, detail_len) = (row.path_len.get() as usize, row.detail_len.get() as usize);
        let (path, detail) = self.0.bytes(NAMES, row.name_offset.get(), path_len + detail_len)?.split_at(path_len);
        Ok(Entry { path, detail, record: self.record(number)? })
    }

    /// The number of the first entry whose path is not before `path`.
    pub fn seek(self, path: &[u8]) -> Checked<usize> {
        partition_point(0..self.len(), |number| Ok(self.entry(number)?.path < path))
    }

    pub fn numbers(self, section: usize) -> Checked<&'a [U32]> {
        self.0.all_rows(section)
    }

    /// The numbers of the entries with content whose file name has the same hash as that of `path`.
    pub fn namesakes(self, path: &[u8]) -> Checked<impl Iterator<Item = usize> + use<'a>> {
        let id = name_id(path);
        let start = self.0.seek(BY_NAME, |link: &LinkRow| Ok(link.id < id))?;
        let end = self.0.seek(BY_NAME, |link: &LinkRow| Ok(link.id <= id))?;
        Ok(self.0.rows::<LinkRow>(BY_NAME, start..end)?.iter().map(|link| link.entry.get() as usize))
    }

    /// The segments that the entries refer to, counting only those whose number `is_live`. It searches the sorted links
    /// once for each segment, and does not read them all.
    pub fn segments_used(self, is_live: impl Fn(usize) -> bool) -> Checked<BTreeSet<u32>> {
        let mut used = BTreeSet::new();
        for links in [BY_CONTENT, BY_ANALYSIS] {
            let link = |number: usize| self.0.row::<LinkRow>(links, number);
            let segment_at = |number: usize| Ok((link(number)?.id.get() >> 32) as u32);
            let (mut next, count) = (0, self.0.count::<LinkRow>(links));
            while next < count {
                let (segment, entry) = (segment_at(next)?, link(next)?.entry.get() as usize);
                next += 1;
                if is_live(entry) {
                    used.insert(segment);
                    next = partition_point(next..count, |number| Ok(segment_at(number)? <= segment))?;
                }
            }
        }
        Ok(used)
    }

    /// From the first to the last of a segment's ordinals that the `links` section has.
    pub fn ordinals(self, links: usize, segment: u32) -> Checked<std::ops::Range<usize>> {
        let first_of = |segment: u64| self.0.seek(links, |link: &LinkRow| Ok(link.id.get() >> 32 < segment));
        let (start, end) = (first_of(segment.into())?, first_of(u64::from(segment) + 1)?);
        let ordinal = |number| self.0.row::<LinkRow>(links, number).map(|link| link.id.get() as u32 as usize);
        Ok(if start < end { ordinal(start)?..ordinal(end - 1)? + 1 } else { 0..0 })
    }

    /// Reports the number of each entry that refers to one of a segment's `ordinals`, by the `links` section.
    pub fn linked(
        self,
        links: usize,
        segment: u32,
        ordinals: &BitSet,
        mut report: impl FnMut(usize) -> Checked<()>,
    ) -> Checked<()> {
        let id = |ordinal: usize| pack(Some(Id { segment, ordinal: 0 })) + ordinal as u64;
        if ordinals.is_empty() {
            return Ok(());
        }
        let link = |number: usize| self.0.row::<LinkRow>(links, number);
        let start = self.0.seek(links, |link: &LinkRow| Ok(link.id.get() < id(0)))?;
        let end = self.0.seek(links, |link: &LinkRow| Ok(link.id.get() < id(ordinals.len())))?;
        if start >= end {
            return Ok(());
        }
        let ordinal_at =
            |number| self.0.check_below(link(number)?.id.get().wrapping_sub(id(0)) as usize, ordinals.len());
        let highest = ordinal_at(end - 1)?;
        let lowest = self.0.check_below(ordinal_at(start)?, highest + 1)?;
        if ordinals.count_ones(lowest..highest + 1) * LINKS_PER_SEARCH > end - start {
            let rows = self.0.rows::<LinkRow>(links, start..end)?.iter();
            let mut wanted = rows.filter(|link| ordinals.contains(link.id.get() as u32 as usize));
            return wanted.try_for_each(|link| report(link.entry.get() as usize));
        }
        let mut next = start;
        for ordinal in ordinals.ones().filter(|ordinal| (lowest..=highest).contains(ordinal)) {
            next = partition_point(next..end, |number| Ok(link(number)?.id.get() < id(ordinal)))?;
            while next < end && link(next)?.id == id(ordinal) {
                report(link(next)?.entry.get() as usize)?;
                next += 1;
            }
        }
        Ok(())
    }
}

pub fn write<'e>(
    destination: &Destination,
    entries: impl Iterator<Item = Entry<'e>> + Clone,
    positions: &[U32],
    hidden: &[U32],
) -> Result<TableFile> {
    let mut table = TableWriter::create(destination, "catalogue")?;
    let mut rows = Vec::with_capacity(entries.clone().count());
    for Entry { path, detail, record } in entries.clone() {
        rows.push(EntryRow {
            name_offset: table.append(path)?.into(),
            path_len: U32::new(path.len() as u32),
            detail_len: U32::new(detail.len() as u32),
            stamp: record.stamp.into(),
            size: record.size.into(),
            modified: record.modified.into(),
            content: pack(record.content).into(),
            analysis: pack(record.analysis).into(),
            attributes: record.attributes.into(),
            has_read_error: record.has_read_error.into(),
        });
        table.append(detail)?;
    }
    table.end_section();
    table.section(&rows[..])?;
    let numbered = || rows.iter().zip((0..).map(U32::new));
    let by_name = |row: &EntryRow, path: &[u8]| if row.content == NO_ID { row.content } else { name_id(path) };
    for id_of in [|row: &EntryRow, _: &[u8]| row.content, |row: &EntryRow, _: &[u8]| row.analysis, by_name] {
        let links = numbered()
            .zip(entries.clone())
            .map(|((row, entry), Entry { path, .. })| LinkRow { id: id_of(row, path), entry });
        let mut links: Vec<_> = links.filter(|link| link.id != NO_ID).collect();
        links.sort_unstable_by_key(|link| (link.id.get(), link.entry.get()));
        table.section(&links[..])?;
    }
    let with_read_errors: Vec<U32> =
        numbered().filter(|(row, _)| row.has_read_error != 0).map(|(_, number)| number).collect();
    [&with_read_errors[..], positions, hidden].into_iter().try_for_each(|numbers| table.section(numbers))?;
    table.finish()
}
