//! Which analyses have a tag. A tree can have ten million tags, so a pair of tag and ordinal is kept in 32 bits.
//!
//! With `b` the bits that the last ordinal needs, the top `b` bits of a tag pick a bucket. Its row then holds the other
//! bits of the tag, with the ordinal below them. Among 3 analyses `b` is 2, and tag `0xc000_0005` of analysis 1 is the
//! row `0x15` in bucket 3.

use std::ops::Range;

use zerocopy::little_endian::U32;

use crate::Result;
use crate::table::{Checked, Table, TableWriter, partition_point};

const ROWS: usize = 3;
const BUCKETS: usize = 4;

/// Packs a tag and an ordinal into a number that sorts by tag first.
pub fn pair(tag: u32, ordinal: u32) -> u64 {
    u64::from(tag) << 32 | u64::from(ordinal)
}

#[derive(Clone, Copy)]
struct Packing {
    bits: u32,
}

impl Packing {
    fn among(analyses: usize) -> Packing {
        Packing { bits: analyses.next_power_of_two().ilog2() }
    }

    fn bucket(self, tag: u32) -> usize {
        (u64::from(tag) << self.bits >> 32) as usize
    }

    fn row(self, tag: u32, ordinal: u32) -> u32 {
        (u64::from(tag) << self.bits) as u32 | ordinal
    }

    fn unpack(self, bucket: usize, row: u32) -> (u32, u32) {
        let whole = (bucket as u64) << 32 | u64::from(row);
        ((whole >> self.bits) as u32, (whole & ((1 << self.bits) - 1)) as u32)
    }
}

/// Writes the two tag sections. `pairs` must be sorted and distinct.
pub fn write(pairs: &[u64], analyses: usize, table: &mut TableWriter) -> Result<()> {
    let (packing, tag) = (Packing::among(analyses), |pair: &u64| (pair >> 32) as u32);
    for pairs in pairs.chunks(1 << 16) {
        let rows: Vec<u8> = pairs.iter().flat_map(|pair| packing.row(tag(pair), *pair as u32).to_le_bytes()).collect();
        table.append(&rows)?;
    }
    table.end_section();
    let start = |bucket| U32::new(pairs.partition_point(|pair| packing.bucket(tag(pair)) < bucket) as u32);
    table.section(&(0..=1 << packing.bits).map(start).collect::<Vec<_>>()[..])
}

#[derive(Clone, Copy)]
pub struct TagIndex<'a> {
    table: &'a Table,
    packing: Packing,
}

impl<'a> TagIndex<'a> {
    pub fn new(table: &'a Table, analyses: usize) -> TagIndex<'a> {
        TagIndex { table, packing: Packing::among(analyses) }
    }

    /// The analyses that have this tag, in ascending order.
    pub fn ordinals_with(self, tag: u32) -> Checked<impl DoubleEndedIterator<Item = u32> + use<'a>> {
        let bucket = self.packing.bucket(tag);
        let rows = self.rows_of(bucket)?;
        let tag_at = |row| Ok(self.packing.unpack(bucket, self.table.row::<U32>(ROWS, row)?.get()).0);
        let start = partition_point(rows.clone(), |row| Ok(tag_at(row)? < tag))?;
        let end = partition_point(start..rows.end, |row| Ok(tag_at(row)? <= tag))?;
        Ok(self.table.rows::<U32>(ROWS, start..end)?.iter().map(move |row| self.packing.unpack(bucket, row.get()).1))
    }

    /// Reports each tag with the ordinal that has it.
    pub fn for_each(self, mut report: impl FnMut(u32, u32)) -> Checked<()> {
        for bucket in 0..1 << self.packing.bits {
            for row in self.table.rows::<U32>(ROWS, self.rows_of(bucket)?)? {
                let (tag, ordinal) = self.packing.unpack(bucket, row.get());
                report(tag, ordinal);
            }
        }
        Ok(())
    }

    fn rows_of(self, bucket: usize) -> Checked<Range<usize>> {
        let start = |bucket| self.table.row::<U32>(BUCKETS, bucket).map(|row| row.get() as usize);
        Ok(start(bucket)?..start(bucket + 1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::Destination;

    #[test]
    fn every_pair_comes_back_among_any_number_of_analyses() {
        let mut chance = fastrand::Rng::with_seed(1);
        for analyses in [1, 2, 3, 4, 5, 1000] {
            let some_tags = [0, 1, 0xc000_0005, u32::MAX, chance.u32(..), chance.u32(..)];
            let draw = |_| pair(chance.choice(some_tags).unwrap(), chance.u32(..analyses as u32));
            let mut pairs: Vec<u64> = (0..40).map(draw).collect();
            pairs.sort_unstable();
            pairs.dedup();
            let mut writer = TableWriter::create(&Destination::Memory, "test").unwrap();
            (0..ROWS).for_each(|_| writer.end_section());
            write(&pairs, analyses, &mut writer).unwrap();
            let file = writer.finish().unwrap();
            let tags = TagIndex::new(file.table().unwrap(), analyses);

            let mut all = Vec::new();
            tags.for_each(|tag, ordinal| all.push(pair(tag, ordinal))).unwrap();
            assert_eq!(all, pairs);
            for tag in some_tags.into_iter().chain([2, u32::MAX - 1]) {
                let expected = pairs.iter().filter(|pair| *pair >> 32 == u64::from(tag)).map(|pair| *pair as u32);
                assert!(tags.ordinals_with(tag).unwrap().eq(expected), "tag {tag} among {analyses}");
            }
        }
    }
}
