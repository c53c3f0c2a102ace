//! Words that differ by a typing mistake or two from one that was typed.

use symtrail_protocol::{SuggestionKind, Suggestions};
use symtrail_terms::MAX_TERM_LEN;

use super::verifier::confirm;
use super::vocabulary::{fragment, is_plain_word, propose};
use crate::error::Result;
use crate::search::Coverage;
use crate::view::View;

/// Nearly every shorter word is one slip from another.
const MIN_LETTERS: usize = 4;

/// A word this long may have two slips.
const LETTERS_FOR_TWO_SLIPS: usize = 9;

/// How many typing mistakes lie between two words. Case counts as none.
pub fn slips_between(word: &str, other: &str) -> usize {
    strsim::osa_distance(&word.to_ascii_lowercase(), &other.to_ascii_lowercase())
}

impl View {
    /// Up to `most` other words that have a match in `projects`, the nearest first. Case counts as no slip.
    pub fn respell(&self, wanted: SuggestionKind, word: &str, projects: &[String], most: usize) -> Result<Suggestions> {
        if !is_plain_word(word) || !(MIN_LETTERS..=MAX_TERM_LEN).contains(&word.len()) {
            return Ok(Suggestions::default());
        }
        // Slips cannot spoil every piece. A letter is left out between pieces, where a swap would spoil two.
        let slips = if word.len() >= LETTERS_FOR_TWO_SLIPS { 2 } else { 1 };
        let edge = |piece: usize| piece * (word.len() + 1) / (slips + 1);
        let piece = |at| fragment(&word[edge(at)..edge(at + 1) - 1], true, at == 0, at == slips);
        let pieces: Vec<_> = (0..=slips).map(piece).collect();

        let letters = |text: &[u8]| text.iter().fold(0u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
        let typed_letters = letters(word.as_bytes());
        let distance = |other: &[u8]| {
            // Both tests are far cheaper than the distance, and rule out nearly all.
            let may_be_near = other.len().abs_diff(word.len()) <= slips
                && (letters(other) ^ typed_letters).count_ones() as usize <= 2 * slips
                && other != word.as_bytes();
            let other = str::from_utf8(other).ok().filter(|_| may_be_near)?;
            Some(slips_between(word, other)).filter(|distance| *distance <= slips)
        };
        let indexed = Coverage::new(self, projects)?.projects;
        let (words, is_cut) = propose(self, &indexed, &pieces, distance)?;
        let found = confirm(self, &indexed, wanted, words, most)?;
        Ok(Suggestions { is_partial: found.is_partial || is_cut, ..found })
    }
}
