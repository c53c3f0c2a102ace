//! A rising list of numbers below a known bound. It is stored as varints, the first number and then each gap,
//! unless a bitmap would be no longer. So a list with exactly the bitmap's length is the bitmap, lowest bit first.

use integer_encoding::VarInt;

use crate::BitSet;

#[inline]
pub fn push_varint(out: &mut Vec<u8>, value: u32) {
    if value < 0x80 {
        return out.push(value as u8);
    }
    let mut bytes = [0; 5];
    let len = value.encode_var(&mut bytes);
    out.extend_from_slice(&bytes[..len]);
}

pub fn write_gaps(numbers: &[u32], mut previous: u32, out: &mut Vec<u8>) {
    for number in numbers {
        push_varint(out, number - previous);
        previous = *number;
    }
}

#[inline]
pub fn read_gaps(mut bytes: &[u8]) -> impl Iterator<Item = u32> {
    let mut number = 0u32;
    std::iter::from_fn(move || {
        let first = *bytes.first()?;
        let (gap, len) = if first < 0x80 { (u32::from(first), 1) } else { u32::decode_var(bytes)? };
        bytes = &bytes[len..];
        number = number.wrapping_add(gap);
        Some(number)
    })
}

pub fn write(numbers: &[u32], bound: usize, out: &mut Vec<u8>) {
    let start = out.len();
    write_gaps(numbers, 0, out);
    if out.len() - start >= bound.div_ceil(8) {
        out.truncate(start);
        out.resize(start + bound.div_ceil(8), 0);
        numbers.iter().for_each(|number| out[start + *number as usize / 8] |= 1 << (number % 8));
    }
}

/// The set's length is the bound. `None` if a number is past it.
pub fn add_to(list: &[u8], set: &mut BitSet) -> Option<()> {
    let bound = set.len();
    if list.len() != bound.div_ceil(8) {
        return read_gaps(list).try_for_each(|number| ((number as usize) < bound).then(|| set.insert(number as usize)));
    }
    for (word, chunk) in set.as_mut_slice().iter_mut().zip(list.chunks(size_of::<usize>())) {
        let mut bytes = [0; size_of::<usize>()];
        bytes[..chunk.len()].copy_from_slice(chunk);
        *word |= usize::from_le_bytes(bytes);
    }
    Some(())
}
