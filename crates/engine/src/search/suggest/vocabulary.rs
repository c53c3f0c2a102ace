//! Words from the index's terms, which may be in no live file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use symtrail_terms::{ByteSet, Fragment, MAX_FRAGMENT_LEN, TermKind};

use crate::error::Result;
use crate::view::{Indexed, View};

/// How many groups of 32 terms one fragment may read in a segment.
const MAX_GROUPS: usize = 4096;

/// How many words are proposed.
const MAX_WORDS: usize = 400;

/// Whether the text lies within one term, so that the vocabulary has it.
pub fn is_plain_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| TermKind::of(byte) == Some(TermKind::Word))
}

/// `text` is a plain word.
pub fn fragment(text: &str, ignores_case: bool, starts_term: bool, ends_term: bool) -> Fragment {
    let allowed = |byte: u8| match ignores_case {
        true => ByteSet::from_iter([byte.to_ascii_lowercase(), byte.to_ascii_uppercase()]),
        false => ByteSet::of(byte),
    };
    let ends_term = ends_term && text.len() <= MAX_FRAGMENT_LEN;
    Fragment { bytes: text.bytes().take(MAX_FRAGMENT_LEN).map(allowed).collect(), starts_term, ends_term }
}

/// The words that hold one of the fragments and that `distance` takes: the nearest first, and then the commonest.
/// Also says whether some were passed over.
pub fn propose(
    view: &View,
    projects: &[Indexed],
    fragments: &[Fragment],
    distance: impl Fn(&[u8]) -> Option<usize>,
) -> Result<(Vec<String>, bool)> {
    let segments: BTreeSet<u32> = projects.iter().flat_map(|project| &project.state.segments).copied().collect();
    let mut weights = BTreeMap::<(usize, Vec<u8>), usize>::new();
    let mut is_partial = false;
    for id in segments {
        let mut kept = BinaryHeap::<(usize, Reverse<usize>, Vec<u8>)>::new();
        for fragment in fragments {
            let is_whole = view.snapshot.segment(id)?.for_each_term(fragment, MAX_GROUPS, |word, weight| {
                let Some(distance) = distance(word) else { return };
                if kept.len() == MAX_WORDS {
                    is_partial = true;
                    if kept.peek().is_some_and(|worst| (worst.0, worst.1) <= (distance, Reverse(weight))) {
                        return;
                    }
                    kept.pop();
                }
                kept.push((distance, Reverse(weight), word.to_vec()));
            })?;
            is_partial |= !is_whole;
        }
        for (distance, Reverse(weight), word) in BTreeSet::from_iter(kept) {
            *weights.entry((distance, word)).or_default() += weight;
        }
    }
    let mut words = Vec::from_iter(weights);
    words.sort_by_key(|((distance, word), weight)| (*distance, Reverse(*weight), word.len()));
    is_partial |= words.len() > MAX_WORDS;
    let words = words.into_iter().take(MAX_WORDS).filter_map(|((_, word), _)| String::from_utf8(word).ok());
    Ok((words.collect(), is_partial))
}
