use std::ops::Range;

use wide::u8x16;

/// The longest term. A longer run of bytes is indexed as overlapping windows of this length.
pub const MAX_TERM_LEN: usize = 255;

/// The longest fragment. Windows overlap by this much, so every fragment lies whole in one. It also fits a 64-bit match
/// state.
pub const MAX_FRAGMENT_LEN: usize = 64;

/// A term is a maximal run of bytes of one kind. Spaces and control characters belong to no term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermKind {
    /// ASCII letters, digits and `_`.
    Word,
    /// The other printable ASCII characters.
    Punctuation,
    /// Bytes from 0x80 up.
    NonAscii,
}

impl TermKind {
    /// The kind of term that this byte belongs to, if any.
    pub const fn of(byte: u8) -> Option<TermKind> {
        match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => Some(TermKind::Word),
            0x80.. => Some(TermKind::NonAscii),
            _ if byte.is_ascii_punctuation() => Some(TermKind::Punctuation),
            _ => None,
        }
    }
}

/// Reports each term of `text`, in order.
#[inline]
pub fn split(text: &[u8], mut report: impl FnMut(Range<usize>)) {
    let (chunks, rest) = text.as_chunks::<64>();
    // The zeros after the last bytes end any open term.
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);

    let mut before = [0; 3];
    let mut open = None;
    for (number, chunk) in chunks.iter().chain([&last]).enumerate() {
        let base = number * 64;
        let (mut starts, mut ends) = (0, 0);
        for (mask, before) in kind_masks(chunk).into_iter().zip(&mut before) {
            let shifted = mask << 1 | *before;
            starts |= mask & !shifted;
            ends |= !mask & shifted;
            *before = mask >> 63;
        }
        while ends != 0 {
            let start = open.take().unwrap_or_else(|| base + take_lowest(&mut starts));
            report_windows(start, base + take_lowest(&mut ends), &mut report);
        }
        if starts != 0 {
            open = Some(base + take_lowest(&mut starts));
        }
    }
}

#[inline(always)]
fn report_windows(mut start: usize, end: usize, report: &mut impl FnMut(Range<usize>)) {
    loop {
        let cut = end.min(start + MAX_TERM_LEN);
        report(start..cut);
        if cut == end {
            return;
        }
        start = cut - MAX_FRAGMENT_LEN;
    }
}

#[inline(always)]
fn take_lowest(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros();
    *bits &= bits.wrapping_sub(1);
    lowest as usize
}

/// One bit per byte for each [`TermKind`].
#[inline(always)]
fn kind_masks(chunk: &[u8; 64]) -> [u64; 3] {
    let within = |bytes: u8x16, low: u8, high: u8| {
        let moved = bytes - u8x16::splat(low);
        moved.min(u8x16::splat(high - low)).simd_eq(moved)
    };
    let (mut word, mut graphic, mut non_ascii) = (0, 0, 0);
    for (number, lane) in chunk.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(*lane);
        let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
        let in_word = letters | within(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'));
        word |= u64::from(in_word.to_bitmask()) << (number * 16);
        graphic |= u64::from(within(bytes, b'!', b'~').to_bitmask()) << (number * 16);
        non_ascii |= u64::from(bytes.to_bitmask()) << (number * 16);
    }
    [word, graphic & !word, non_ascii]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn terms(text: &[u8]) -> Vec<&[u8]> {
        let mut terms = Vec::new();
        split(text, |term| terms.push(&text[term]));
        terms
    }

    #[test]
    fn every_fragment_of_a_long_run_lies_in_one_window() {
        let run: Vec<u8> = (0..400).flat_map(|number| format!("n{number}").into_bytes()).collect();
        let windows = terms(&run);
        assert!(windows.iter().all(|window| window.len() <= MAX_TERM_LEN));
        for fragment in run.windows(MAX_FRAGMENT_LEN) {
            assert!(windows.iter().any(|window| window.windows(MAX_FRAGMENT_LEN).any(|part| part == fragment)));
        }
        assert!(windows[0].starts_with(&run[..MAX_FRAGMENT_LEN]));
        assert!(windows[windows.len() - 1].ends_with(&run[run.len() - MAX_FRAGMENT_LEN..]));
    }

    proptest! {
        #[test]
        fn vectors_agree_with_the_byte_rule(text in prop::collection::vec(any::<u8>(), 0..200)) {
            let runs = text.chunk_by(|a, b| TermKind::of(*a) == TermKind::of(*b));
            let expected: Vec<_> = runs.filter(|run| TermKind::of(run[0]).is_some()).collect();
            prop_assert_eq!(terms(&text), expected);
        }
    }
}
