//! A posting list: ascending numbers below a known bound. It is stored as varints, unless a bitmap would be no longer.
//! So a list with exactly the bitmap's length is the bitmap, lowest bit first.
//!
//! The first varint is the zigzag-coded difference from a `base` that reader and writer both know. The others are
//! gaps.

use unsigned_varint::{decode, encode};

use crate::BitSet;

const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

#[inline]
pub fn push_varint(out: &mut Vec<u8>, value: u32) {
    if value < 0x80 {
        return out.push(value as u8);
    }
    out.extend_from_slice(encode::u32(value, &mut encode::u32_buffer()));
}

#[inline]
pub fn take_varint(bytes: &mut &[u8]) -> Option<u32> {
    let value;
    (value, *bytes) = decode::u32(bytes).ok()?;
    Some(value)
}

pub fn write_gaps(numbers: &[u32], mut previous: u32, out: &mut Vec<u8>) {
    for number in numbers {
        push_varint(out, number - previous);
        previous = *number;
    }
}

#[inline]
pub fn read_gaps(mut bytes: &[u8], mut number: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        number = number.wrapping_add(take_varint(&mut bytes)?);
        Some(number)
    })
}

/// Appends a whole list to `out`.
pub fn write(numbers: &[u32], base: u32, bound: usize, out: &mut Vec<u8>) {
    let start = out.len();
    write_varints(numbers, base, out);
    if out.len() - start >= bound.div_ceil(8) {
        out.truncate(start);
        write_bitmap(numbers.iter().copied(), bound, out);
    }
}

/// Starts a list whose bound is not known yet. [`write_gaps`] continues it, and [`finish`] completes it.
pub fn write_varints(numbers: &[u32], base: u32, out: &mut Vec<u8>) {
    let Some((first, others)) = numbers.split_first() else { return };
    let step = first.wrapping_sub(base) as i32;
    push_varint(out, (step << 1 ^ step >> 31) as u32);
    write_gaps(others, *first, out);
}

/// The stored form of a list of varints with base 0.
pub fn finish(varints: Vec<u8>, bound: usize) -> Vec<u8> {
    let Some((first, gaps)) = split_first(&varints, 0).filter(|_| varints.len() >= bound.div_ceil(8)) else {
        return varints;
    };
    let mut bitmap = Vec::new();
    write_bitmap([first].into_iter().chain(read_gaps(gaps, first)), bound, &mut bitmap);
    bitmap
}

fn write_bitmap(numbers: impl Iterator<Item = u32>, bound: usize, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + bound.div_ceil(8), 0);
    numbers.for_each(|number| out[start + number as usize / 8] |= 1 << (number % 8));
}

/// The first number of a list of varints, and the gaps after it.
fn split_first(mut list: &[u8], base: u32) -> Option<(u32, &[u8])> {
    let zigzag = take_varint(&mut list)?;
    Some((base.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()), list))
}

/// Adds the list's numbers to a set whose length is the bound. Returns `None` if a number is past it.
pub fn add_to(list: &[u8], base: u32, set: &mut BitSet) -> Option<()> {
    let bound = set.len();
    if list.len() != bound.div_ceil(8) {
        let (first, gaps) = split_first(list, base)?;
        let mut add = |number: u32| ((number as usize) < bound).then(|| set.insert(number as usize));
        add(first)?;
        return read_gaps(gaps, first).try_for_each(add);
    }
    for (word, chunk) in set.as_mut_slice().iter_mut().zip(list.chunks(size_of::<usize>())) {
        let mut bytes = [0; size_of::<usize>()];
        bytes[..chunk.len()].copy_from_slice(chunk);
        *word |= usize::from_le_bytes(bytes);
    }
    Some(())
}

/// Intersects the set with a list whose base is 0, and returns how many numbers that removed. For a small set and a
/// long list this is far quicker than [`add_to`], as it skips eight one-byte gaps at once.
pub fn retain(list: &[u8], set: &mut BitSet) -> usize {
    let is_bitmap = list.len() == set.len().div_ceil(8);
    let (mut reached, mut gaps) = split_first(list, 0).unwrap_or((u32::MAX, &[]));
    let mut has = |number: u32| {
        if is_bitmap {
            return list[number as usize / 8] >> (number % 8) & 1 == 1;
        }
        while reached < number {
            let eight = gaps.first_chunk().map(|bytes| u64::from_ne_bytes(*bytes)).filter(|it| it & HIGH_BITS == 0);
            match eight.map(|eight| reached.wrapping_add(sum_of_bytes(eight))).filter(|after| *after <= number) {
                Some(after) => (reached, gaps) = (after, &gaps[8..]),
                None => reached = take_varint(&mut gaps).map_or(u32::MAX, |gap| reached.wrapping_add(gap)),
            }
        }
        reached == number
    };
    let mut taken = 0;
    for (word, first) in set.as_mut_slice().iter_mut().zip((0u32..).step_by(usize::BITS as usize)) {
        let mut unasked = *word;
        while unasked != 0 {
            let bit = unasked.trailing_zeros();
            unasked &= unasked - 1;
            if !has(first + bit) {
                *word &= !(1 << bit);
                taken += 1;
            }
        }
    }
    taken
}

fn sum_of_bytes(word: u64) -> u32 {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    let pairs = (word & EVEN_BYTES) + (word >> 8 & EVEN_BYTES);
    (pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_any_density_reads_back_both_ways() {
        const BOUND: u32 = 70_000;
        let mut chance = fastrand::Rng::with_seed(1);
        for one_in in [2, 7, 9, 40, 130, 3000, 30_000] {
            let mut drawn = |one_in| Vec::from_iter((0..BOUND).filter(|_| chance.u32(..one_in) == 0));
            let (numbers, wanted) = ([drawn(one_in), vec![BOUND]].concat(), drawn(50));
            let (base, bound, mut list) = (chance.u32(..BOUND), BOUND as usize + 1, Vec::new());
            write(&numbers, base, bound, &mut list);

            let mut set = BitSet::with_capacity(bound);
            add_to(&list, base, &mut set).unwrap();
            assert!(set.ones().eq(numbers.iter().map(|number| *number as usize)), "one in {one_in}");

            let mut kept = BitSet::from_iter(wanted.into_iter().chain([numbers[0], BOUND]).map(|it| it as usize));
            let both = &kept & &set;
            let lacking = kept.count_ones(..) - both.count_ones(..);
            let mut varints = Vec::new();
            write_varints(&numbers, 0, &mut varints);
            assert_eq!(retain(&finish(varints, bound), &mut kept), lacking);
            assert_eq!(kept, both, "one in {one_in}");
        }
    }
}
