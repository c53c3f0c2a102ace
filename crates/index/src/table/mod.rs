//! The frame of every file in `tables/`: numbered sections, checked a page at a time on first use.
//!
//! ```text
//! body       the sections, one after another
//! checksums  u32 CRC-32 of each 4,096 bytes of the body; the last page may be short
//! directory  u64 end of each section within the body
//! footer     u32 number of sections, u32 CRC-32 of the directory and that number, "symtrail"
//! ```

mod file;
mod writer;

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use file::TableFile;
pub use writer::{Destination, TableWriter};

use crate::Damage;

const PAGE: usize = 4096;
const MAGIC: &[u8; 8] = b"symtrail";

/// The result of reading stored bytes, which can fail only through damage.
pub type Checked<T> = Result<T, Damage>;

/// A fixed-size record that can be read in place.
pub trait TableRow: FromBytes + IntoBytes + Immutable + KnownLayout + Sized {}
impl<T: FromBytes + IntoBytes + Immutable + KnownLayout> TableRow for T {}

pub enum Bytes {
    Mapped(symtrail_platform::Mapped),
    Owned(Vec<u8>),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Bytes::Mapped(mapped) => mapped,
            Bytes::Owned(bytes) => bytes,
        }
    }
}

pub struct Table {
    name: String,
    bytes: Bytes,
    sections: Vec<Range<usize>>,
    body_len: usize,
    /// One bit for each page whose checksum has been found right.
    checked: Vec<AtomicU64>,
}

impl Table {
    pub fn new(name: &str, bytes: Bytes) -> Checked<Table> {
        let sections = read_directory(&bytes).ok_or_else(|| Damage::new(name, "its footer is wrong"))?;
        let body_len = sections.last().map_or(0, |section| section.end);
        let checked = (0..body_len.div_ceil(PAGE * 64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Table { name: name.to_owned(), bytes, sections, body_len, checked })
    }

    #[cold]
    pub fn damage(&self, fault: impl Into<String>) -> Damage {
        Damage::new(&self.name, fault)
    }

    /// Checks a stored number before it is used as an index into a bit set, which would otherwise grow or panic.
    #[inline]
    pub fn check_below(&self, number: usize, bound: usize) -> Checked<usize> {
        if number < bound { Ok(number) } else { Err(self.damage("a number is out of range")) }
    }

    pub fn section_len(&self, section: usize) -> usize {
        self.sections.get(section).map_or(0, Range::len)
    }

    #[inline]
    pub fn bytes(&self, section: usize, start: u64, len: usize) -> Checked<&[u8]> {
        let range = self.sections.get(section).and_then(|section| {
            let start = section.start.checked_add(usize::try_from(start).ok()?)?;
            Some(start..start.checked_add(len).filter(|end| *end <= section.end)?)
        });
        let range = range.ok_or_else(|| self.damage("an offset is out of range"))?;
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            if self.checked[page / 64].load(Relaxed) >> (page % 64) & 1 == 0 {
                self.check_page(page)?;
            }
        }
        Ok(&self.bytes[range])
    }

    pub fn count<T: TableRow>(&self, section: usize) -> usize {
        self.section_len(section) / size_of::<T>()
    }

    #[inline]
    pub fn rows<T: TableRow>(&self, section: usize, rows: Range<usize>) -> Checked<&[T]> {
        let bytes = self.bytes(section, (rows.start * size_of::<T>()) as u64, rows.len() * size_of::<T>())?;
        <[T]>::ref_from_bytes(bytes).map_err(|_| self.damage("a row is cut short"))
    }

    pub fn all_rows<T: TableRow>(&self, section: usize) -> Checked<&[T]> {
        self.rows(section, 0..self.count::<T>(section))
    }

    #[inline]
    pub fn row<T: TableRow>(&self, section: usize, row: usize) -> Checked<&T> {
        Ok(&self.rows(section, row..row + 1)?[0])
    }

    /// Binary search in a sorted section: the first row for which `is_before` is false.
    pub fn seek<T: TableRow>(&self, section: usize, mut is_before: impl FnMut(&T) -> Checked<bool>) -> Checked<usize> {
        partition_point(0..self.count::<T>(section), |row| is_before(self.row(section, row)?))
    }

    /// How many pages have been read so far.
    #[cfg(test)]
    pub fn pages_read(&self) -> u32 {
        self.checked.iter().map(|bits| bits.load(Relaxed).count_ones()).sum()
    }

    /// Verifies the checksums of the sections from this one on.
    pub fn check_sections(&self, from: usize) -> Checked<()> {
        (from..self.sections.len()).try_for_each(|section| self.bytes(section, 0, self.section_len(section)).map(drop))
    }

    /// Takes the first section out of the process's memory, until it is read again.
    pub fn release_first_section(&self) {
        if let Bytes::Mapped(mapped) = &self.bytes {
            symtrail_platform::release(mapped, self.section_len(0));
        }
    }

    /// Checks every page, whether or not it was checked before.
    pub fn verify(&self) -> Checked<()> {
        (0..self.body_len.div_ceil(PAGE)).into_par_iter().with_min_len(256).try_for_each(|page| self.check_page(page))
    }

    /// All of its file, checked.
    pub fn whole(&self) -> Checked<&[u8]> {
        self.verify().map(|()| &self.bytes[..])
    }

    #[inline(never)]
    fn check_page(&self, page: usize) -> Checked<()> {
        let start = page * PAGE;
        let found = crc32fast::hash(&self.bytes[start..self.body_len.min(start + PAGE)]);
        if self.bytes[self.body_len + page * 4..][..4] != found.to_le_bytes() {
            return Err(self.damage(format!("wrong checksum at byte {start}")));
        }
        self.checked[page / 64].fetch_or(1 << (page % 64), Relaxed);
        Ok(())
    }
}

/// Like `slice::partition_point`, for a predicate that can fail on damage.
pub fn partition_point(mut range: Range<usize>, mut is_before: impl FnMut(usize) -> Checked<bool>) -> Checked<usize> {
    while !range.is_empty() {
        let middle = range.start + range.len() / 2;
        range = if is_before(middle)? { middle + 1..range.end } else { range.start..middle };
    }
    Ok(range.start)
}

fn read_directory(bytes: &[u8]) -> Option<Vec<Range<usize>>> {
    let (covered, checksum) = U32::read_from_suffix(bytes.strip_suffix(MAGIC)?).ok()?;
    let (rest, count) = U32::read_from_suffix(covered).ok()?;
    let (rest, ends) = <[U64]>::ref_from_suffix_with_elems(rest, count.get() as usize).ok()?;
    if crc32fast::hash(&covered[rest.len()..]) != checksum.get() {
        return None;
    }
    let mut sections = Vec::new();
    let mut start = 0;
    for end in ends {
        let end = usize::try_from(end.get()).ok().filter(|end| (start..=rest.len()).contains(end))?;
        sections.push(start..end);
        start = end;
    }
    (start + start.div_ceil(PAGE) * 4 == rest.len()).then_some(sections)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flipped_bit_or_lost_byte_goes_unnoticed() {
        let mut writer = TableWriter::create(&Destination::Memory, "test").unwrap();
        writer.section(&[7u8; 5000][..]).unwrap();
        writer.section(b"second").unwrap();
        let file = writer.finish().unwrap();
        let sound = file.table().unwrap();
        assert_eq!(sound.bytes(1, 3, 3).unwrap(), b"ond");
        assert!(sound.bytes(1, 3, 4).is_err());

        let reads = |bytes: Vec<u8>| Table::new("test", Bytes::Owned(bytes)).and_then(|table| table.verify()).is_ok();
        assert!(reads(sound.bytes.to_vec()));
        for at in 0..sound.bytes.len() {
            let mut flipped = sound.bytes.to_vec();
            flipped[at] ^= 1 << (at % 8);
            assert!(!reads(flipped), "a flip in byte {at}");
            assert!(!reads(sound.bytes[..at].to_vec()), "a cut at byte {at}");
        }
    }
}
