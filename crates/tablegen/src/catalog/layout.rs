//! The bytes of a catalog, which are used where they lie.
//!
//! ```text
//! the limit that was met (0 for none, else 1 + its place in `Limit::ALL`)
//! the number of rows in each table, in the order below
//! the rows of each table
//! the strings, back to back
//! ```
//!
//! Every number is a little-endian `u32`, and `NONE` marks one that is absent.
//!
//! | Table | Row | Order |
//! |---|---|---|
//! | strings | where it ends | |
//! | files | path, hash | the root first |
//! | includes | including file, path as written, file found | |
//! | steps | file, offset, the step before | |
//! | records | name, last step, classes parted by spaces, namespace, category | by name |
//! | aliases | sort, text, record | by sort, then by the text before any operand |
//!
//! A record's steps run from its outermost defm to its def. Records of one defm share the first.

use foldhash::HashMap;

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum CatalogTable {
    Strings,
    Files,
    Includes,
    Steps,
    Records,
    Aliases,
}

const TABLES: usize = 6;
const WIDTHS: [usize; TABLES] = [1, 2, 3, 3, 5, 3];
const HEADER_WORDS: usize = 1 + TABLES;

#[derive(Default)]
pub(super) struct CatalogWriter {
    tables: [Vec<u32>; TABLES],
    strings: Vec<u8>,
    string_numbers: HashMap<Box<[u8]>, u32>,
}

impl CatalogWriter {
    /// Gives the number of the new row.
    pub fn push<const WIDTH: usize>(&mut self, table: CatalogTable, row: [u32; WIDTH]) -> u32 {
        debug_assert_eq!(WIDTH, WIDTHS[table as usize]);
        self.tables[table as usize].extend(row);
        (self.tables[table as usize].len() / WIDTH - 1) as u32
    }

    pub fn string(&mut self, string: impl AsRef<[u8]>) -> u32 {
        let string = string.as_ref();
        if let Some(&number) = self.string_numbers.get(string) {
            return number;
        }
        self.strings.extend(string);
        let number = self.push(CatalogTable::Strings, [self.strings.len() as u32]);
        self.string_numbers.insert(string.into(), number);
        number
    }

    pub fn finish(self, limit: u32) -> CatalogReader {
        let counts = self.tables.iter().zip(WIDTHS).map(|(words, width)| (words.len() / width) as u32);
        let words = std::iter::once(limit).chain(counts).chain(self.tables.iter().flatten().copied());
        CatalogReader::new(words.flat_map(u32::to_le_bytes).chain(self.strings.iter().copied()).collect())
            .unwrap_or_default()
    }
}

/// Any bytes are safe to read: a row or string that is out of range is absent or empty.
#[derive(Default)]
pub(super) struct CatalogReader {
    pub bytes: Vec<u8>,
    /// The byte offset of each table, and then that of the strings.
    starts: [usize; TABLES + 1],
}

impl CatalogReader {
    pub fn new(bytes: Vec<u8>) -> Option<CatalogReader> {
        let mut reader = CatalogReader { bytes, starts: [HEADER_WORDS * 4; TABLES + 1] };
        for (table, width) in WIDTHS.into_iter().enumerate() {
            let size = (reader.word(4 + table * 4)? as usize).checked_mul(width * 4)?;
            reader.starts[table + 1] = reader.starts[table].checked_add(size)?;
        }
        let last_string = reader.row(CatalogTable::Strings, reader.count(CatalogTable::Strings).wrapping_sub(1));
        let end = reader.starts[TABLES].checked_add(last_string.map_or(0, |[end]| end as usize))?;
        (end == reader.bytes.len()).then_some(reader)
    }

    pub fn limit(&self) -> u32 {
        self.word(0).unwrap_or(0)
    }

    pub fn count(&self, table: CatalogTable) -> u32 {
        let table = table as usize;
        ((self.starts[table + 1] - self.starts[table]) / (WIDTHS[table] * 4)) as u32
    }

    pub fn row<const WIDTH: usize>(&self, table: CatalogTable, number: u32) -> Option<[u32; WIDTH]> {
        let start = (number < self.count(table)).then(|| self.starts[table as usize] + number as usize * WIDTH * 4)?;
        let (words, _) = self.bytes.get(start..start + WIDTH * 4)?.as_chunks();
        Some(std::array::from_fn(|column| u32::from_le_bytes(words[column])))
    }

    pub fn rows<const WIDTH: usize>(&self, table: CatalogTable, first: u32) -> impl Iterator<Item = [u32; WIDTH]> {
        (first..self.count(table)).filter_map(move |number| self.row(table, number))
    }

    /// The number of the first row that is not before the one sought.
    pub fn search<const WIDTH: usize>(&self, table: CatalogTable, is_before: impl Fn([u32; WIDTH]) -> bool) -> u32 {
        let (mut low, mut high) = (0, self.count(table));
        while low < high {
            let middle = low.midpoint(high);
            if self.row(table, middle).is_some_and(&is_before) { low = middle + 1 } else { high = middle }
        }
        low
    }

    pub fn string(&self, number: u32) -> &[u8] {
        let end_of = |number| self.row(CatalogTable::Strings, number).map_or(0, |[end]| end as usize);
        let strings = self.bytes.get(self.starts[TABLES]..).unwrap_or_default();
        strings.get(end_of(number.wrapping_sub(1))..end_of(number)).unwrap_or_default()
    }

    pub fn text(&self, number: u32) -> &str {
        str::from_utf8(self.string(number)).unwrap_or("")
    }

    fn word(&self, offset: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.bytes.get(offset..)?.first_chunk()?))
    }
}
