//! Small sets of words, hashed at compile time, because every name in a file is looked up.

const SLOTS: usize = 256;

/// A set of up to 128 words.
pub struct Keywords {
    list: &'static [u8],
    /// Each word's start and length in `list`, with linear probing. A length of zero is a free slot.
    slots: [(u16, u8); SLOTS],
}

impl Keywords {
    /// `list` has one space between words.
    pub const fn new(list: &'static str) -> Self {
        let list = list.as_bytes();
        let mut slots = [(0, 0); SLOTS];
        let (mut start, mut count) = (0, 0);
        while start < list.len() {
            let mut end = start;
            while end < list.len() && list[end] != b' ' {
                end += 1;
            }
            let mut slot = hash(list[start], list[end - 1], end - start);
            while slots[slot].1 != 0 {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = (start as u16, (end - start) as u8);
            count += 1;
            assert!(count <= SLOTS / 2, "too many words for short probes");
            start = end + 1;
        }
        Keywords { list, slots }
    }

    /// Whether `word` is in the set.
    #[inline]
    pub fn contains(&self, word: &[u8]) -> bool {
        let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return false };
        let mut slot = hash(first, last, word.len());
        loop {
            let (start, length) = (usize::from(self.slots[slot].0), usize::from(self.slots[slot].1));
            if length == 0 {
                return false;
            }
            if length == word.len() && self.list[start..start + length].iter().eq(word) {
                return true;
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

const fn hash(first: u8, last: u8, length: usize) -> usize {
    (first as usize * 31 + last as usize * 7 + length % SLOTS * 59) % SLOTS
}
