//! Searches over bytes. Offsets past the end are allowed, and "not found" is the end of the text.

use std::ops::Range;

/// The first offset from `from` on that holds one of `needles`.
///
/// `memchr` stops at three needles, and its set-up outweighs the short gaps of source code. The compiler turns the
/// inner loops into vector comparisons.
#[inline]
pub fn find_any<const N: usize>(text: &[u8], from: usize, needles: [u8; N]) -> usize {
    let (chunks, tail) = text.get(from..).unwrap_or_default().as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut hits = [0u8; 16];
        for needle in needles {
            for lane in 0..16 {
                hits[lane] |= if chunk[lane] == needle { 0xFF } else { 0 };
            }
        }
        // Without the barrier the optimiser takes the lanes apart again.
        let hits = u128::from_le_bytes(std::hint::black_box(hits));
        if hits != 0 {
            return from + index * 16 + hits.trailing_zeros() as usize / 8;
        }
    }
    text.len() - tail.len() + tail.iter().position(|byte| needles.contains(byte)).unwrap_or(tail.len())
}

/// The offset of the line feed that ends the line.
#[inline]
pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', text.get(from..).unwrap_or_default()).map_or(text.len(), |found| from + found)
}

/// The bytes of each line, without its end.
pub fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
}

/// The line that holds the byte at `offset`, without its end.
pub fn line_around(text: impl AsRef<[u8]>, offset: usize) -> Range<usize> {
    let text = text.as_ref();
    let before = &text[..offset.min(text.len())];
    memchr::memrchr(b'\n', before).map_or(0, |end| end + 1)..line_end(text, offset)
}

/// The offset just after the next `closer`.
#[inline]
pub fn past(text: &[u8], from: usize, closer: &[u8]) -> usize {
    if let &[first, last] = closer {
        // Comments close with two bytes, and are too short to repay building a searcher.
        let rest = text.get(from..).unwrap_or_default();
        let found = memchr::memchr_iter(last, rest).find(|&at| at > 0 && rest[at - 1] == first);
        return found.map_or(text.len(), |at| from + at + 1);
    }
    let found = memchr::memmem::find(text.get(from..).unwrap_or_default(), closer);
    found.map_or(text.len(), |at| from + at + closer.len())
}

/// The end of the run of wanted bytes that starts at `from`.
#[inline]
pub fn run_end(text: &[u8], from: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let from = from.min(text.len());
    from + text[from..].iter().take_while(|&&byte| wanted(byte)).count()
}

/// The start of the run of wanted bytes that ends at `end`.
#[inline]
pub fn run_start(text: &[u8], end: usize, wanted: impl Fn(u8) -> bool) -> usize {
    end - text[..end].iter().rev().take_while(|&&byte| wanted(byte)).count()
}

/// The byte at `at`. The end of the text reads as a line end, so cutting text there changes nothing.
#[inline]
pub fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(b'\n')
}

/// The byte before `at`. The start of the text reads as a line end, so starting at a line changes nothing.
#[inline]
pub fn byte_before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

/// The nearest byte before `at` that is not a blank; a line feed if `at` is first on its line.
#[inline]
pub fn nonblank_before(text: &[u8], at: usize) -> u8 {
    byte_before(text, run_start(text, at, is_blank))
}

/// The word that ends at `end`, or nothing.
#[inline]
pub fn word_before(text: &[u8], end: usize) -> &[u8] {
    &text[run_start(text, end, may_be_word)..end]
}

/// Whether the byte is a space or a tab.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Whether the byte is an ASCII letter, a digit or `_`.
#[inline]
pub const fn is_ascii_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Takes in all of non-ASCII, so a run of these never splits a name or a character.
#[inline]
pub fn may_be_word(byte: u8) -> bool {
    is_ascii_word(byte) || !byte.is_ascii()
}

/// Whether a short text holds `needle`.
#[inline]
pub fn contains(text: &[u8], needle: &str) -> bool {
    text.windows(needle.len()).any(|window| window == needle.as_bytes())
}
