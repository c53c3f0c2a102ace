//! Fuzzy matching by edit distance.

use std::ops::Range;

use crate::{ByteSet, Fragment, MAX_FRAGMENT_LEN, TermKind};

/// The terms within some edit distance of a word, ignoring their case and any digits that they start with.
#[derive(Clone, PartialEq, Eq)]
pub struct Similar {
    pub(crate) word: String,
    pub(crate) edits: u8,
}

impl Similar {
    /// Returns `None` unless the word is all ASCII letters, digits and `_`, and every similar term fits a fragment.
    pub fn new(word: &str, edits: u8) -> Option<Similar> {
        let fits = word.len() + usize::from(edits) <= MAX_FRAGMENT_LEN
            && word.bytes().all(|byte| TermKind::of(byte) == Some(TermKind::Word));
        fits.then(|| Similar { word: word.to_ascii_lowercase(), edits })
    }

    /// Whether `term`, which must be in lower case, is similar to the word.
    pub fn matches(&self, term: &[u8]) -> bool {
        let digits = term.iter().take_while(|byte| byte.is_ascii_digit()).count();
        is_within_edits(self.word.as_bytes(), &term[digits..], self.edits)
    }

    /// Fragments of which every similar term contains at least one. There are none if the word is too short.
    pub fn fragments(&self) -> Vec<Fragment> {
        let either_case = |byte: u8| ByteSet::from_iter([byte, byte.to_ascii_uppercase()]);
        let fragment = |piece: Range<usize>| Fragment {
            ends_term: piece.end == self.word.len(),
            starts_term: false,
            bytes: self.word[piece].bytes().map(either_case).collect(),
        };
        surviving_pieces(self.word.len(), self.edits).into_iter().map(fragment).collect()
    }
}

/// Cuts a word into `edits + 1` pieces, so that at least one survives that many edits. There are none if the word is
/// too short. One letter is left between neighbouring pieces, since a single swap would otherwise change both.
pub fn surviving_pieces(length: usize, edits: u8) -> Vec<Range<usize>> {
    let pieces = usize::from(edits) + 1;
    let edge = |piece: usize| piece * (length + 1) / pieces;
    (0..pieces).filter(|_| length + 1 >= 2 * pieces).map(|piece| edge(piece)..edge(piece + 1) - 1).collect()
}

/// Whether the edit distance is at most `edits`. An edit adds, drops or changes a letter, or swaps two neighbours. The
/// time grows as 4 to the power of `edits`.
pub fn is_within_edits<T: PartialEq>(a: &[T], b: &[T], edits: u8) -> bool {
    if a.len().abs_diff(b.len()) > usize::from(edits) {
        return false;
    }
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let Some(left) = edits.checked_sub(1) else { return false };
    let is_swap = a.get(1) == b.first() && a.first() == b.get(1);
    let mut skips = [(1, 1), (1, 0), (0, 1)].into_iter().chain(is_swap.then_some((2, 2)));
    skips.any(|(of_a, of_b)| is_within_edits(&a[of_a..], &b[of_b..], left))
}
