//! Judges tokens one after another.

use std::collections::VecDeque;
use std::ops::{Bound, Range, RangeBounds};

use symtrail_terms::is_within_edits;

use super::automaton::Automaton;
use super::tokenize::is_near_an_edge;
use super::{MAX_EDITS, Tokens, fold_case, text_tokens};
use crate::{Pattern, QueryError};

/// A compiled [`Tokens`] condition.
pub struct TokenTest {
    kind: CompiledCondition,
    ignores_case: bool,
}

enum CompiledCondition {
    Phrase { words: Vec<PhraseWord>, length: usize, slop: u32 },
    Shaped(Automaton),
    Similar(Vec<char>, u8),
    Between(Bound<Vec<char>>, Bound<Vec<char>>),
}

/// A distinct token of a phrase, and its places there in rising order.
struct PhraseWord {
    spelling: String,
    places: Vec<i64>,
}

impl TokenTest {
    /// Compiles the condition. It fails only for a shape whose automaton would be too big.
    pub fn new(tokens: &Tokens, ignores_case: bool) -> Result<TokenTest, QueryError> {
        let letters = |token: &String| letters(token, ignores_case);
        let kind = match tokens {
            Tokens::Phrase { tokens, slop } => {
                let mut words: Vec<PhraseWord> = Vec::new();
                for (place, token) in (0..).zip(tokens) {
                    let Some(spelling) = token.as_ref().map(letters).map(String::from_iter) else { continue };
                    match words.iter_mut().find(|word| word.spelling == spelling) {
                        Some(word) => word.places.push(place),
                        None => words.push(PhraseWord { spelling, places: vec![place] }),
                    }
                }
                CompiledCondition::Phrase { words, length: tokens.len(), slop: *slop }
            }
            Tokens::Shaped(shape) => CompiledCondition::Shaped(Automaton::new(shape, ignores_case)?),
            Tokens::Similar { word, edits } => CompiledCondition::Similar(letters(word), MAX_EDITS.min(*edits)),
            Tokens::Between(from, to) => {
                CompiledCondition::Between(from.as_ref().map(letters), to.as_ref().map(letters))
            }
        };
        Ok(TokenTest { kind, ignores_case })
    }

    /// How many tokens apart two tokens of a match can be.
    pub fn reach(&self) -> usize {
        match self.kind {
            CompiledCondition::Phrase { length: length @ 2.., slop, .. } => length - 1 + slop as usize,
            _ => 0,
        }
    }

    /// Whether a match is always consecutive tokens, which a phrase with slop is not.
    pub fn is_rigid(&self) -> bool {
        !matches!(self.kind, CompiledCondition::Phrase { slop: 1.., .. })
    }

    /// Whether the token is a match, or may be part of one.
    pub fn accepts(&self, token: &str) -> bool {
        match &self.kind {
            CompiledCondition::Phrase { words, .. } => words.iter().any(|word| self.is_spelled(token, word)),
            CompiledCondition::Shaped(automaton) => automaton.matches(token),
            CompiledCondition::Similar(word, edits) => {
                token.chars().count().abs_diff(word.len()) <= usize::from(*edits)
                    && is_within_edits(word, &letters(token, self.ignores_case), *edits)
            }
            CompiledCondition::Between(from, to) => {
                (from.as_ref(), to.as_ref()).contains(&letters(token, self.ignores_case))
            }
        }
    }

    /// As [`TokenTest::accepts`], for a name, which can hold any character.
    pub fn accepts_name(&self, name: &str) -> bool {
        let is_token = || text_tokens(name).next() == Some(0..name.len());
        self.accepts(name) && (!matches!(self.kind, CompiledCondition::Similar(..)) || is_token())
    }

    /// Whether a match may extend beyond `lines`, which are only part of a file.
    pub fn may_leave(&self, lines: &str, hint: &Pattern, has_lines_before: bool) -> bool {
        is_near_an_edge(lines, hint, self.reach(), has_lines_before)
    }

    /// Starts a pass over one text.
    pub fn run<T: Clone>(&self) -> TokenRun<'_, T> {
        let words = if let CompiledCondition::Phrase { words, length: 2.., .. } = &self.kind { words.len() } else { 0 };
        TokenRun { test: self, seen: vec![VecDeque::new(); words] }
    }

    /// Whether these tokens of `text`, each with its position, contain a match.
    pub fn is_met_by(&self, text: &str, mut tokens: impl Iterator<Item = (i64, Range<usize>)>) -> bool {
        let mut run = self.run();
        tokens.any(|(number, token)| !run.take(number, &text[token], ()).is_empty())
    }

    fn is_spelled(&self, token: &str, word: &PhraseWord) -> bool {
        match (self.ignores_case, token.is_ascii()) {
            (false, _) => token == word.spelling,
            (true, true) => token.eq_ignore_ascii_case(&word.spelling),
            (true, false) => fold_case(token).eq(word.spelling.chars()),
        }
    }
}

fn letters(token: &str, ignores_case: bool) -> Vec<char> {
    if ignores_case { fold_case(token).collect() } else { token.chars().collect() }
}

/// The state of a pass over one text. `T` is the caller's handle for a token, such as its span.
pub struct TokenRun<'a, T> {
    test: &'a TokenTest,
    /// For each word of a phrase, where it was seen within reach.
    seen: Vec<VecDeque<(i64, T)>>,
}

impl<T: Clone> TokenRun<'_, T> {
    /// Takes the next token. If that completes a match, it returns the handles of the match's tokens in order.
    pub fn take(&mut self, number: i64, token: &str, handle: T) -> Vec<T> {
        let CompiledCondition::Phrase { words, length: 2.., slop } = &self.test.kind else {
            return Vec::from_iter(self.test.accepts(token).then_some(handle));
        };
        let Some(word) = words.iter().position(|word| self.test.is_spelled(token, word)) else { return Vec::new() };
        let (seen, oldest) = (&mut self.seen[word], number - self.test.reach() as i64);
        seen.drain(..seen.partition_point(|(number, _)| *number < oldest));
        seen.push_back((number, handle));
        let last_place = words[word].places.last().copied().unwrap_or_default();
        self.arrangement(words, number - last_place, i64::from(*slop)).unwrap_or_default()
    }

    /// Finds a match that ends with the newest token. A token's *shift* is its position in the text less its place in
    /// the phrase, and the shifts of a match differ by at most `slop`. Each place takes its latest token whose shift is
    /// under a ceiling, and the ceiling is lowered until the shifts fit or it would exclude the newest token.
    fn arrangement(&self, words: &[PhraseWord], newest_shift: i64, slop: i64) -> Option<Vec<T>> {
        let (mut ceiling, mut chosen) = (newest_shift + slop, Vec::new());
        while ceiling >= newest_shift {
            let (mut lowest, mut highest) = (i64::MAX, i64::MIN);
            chosen.clear();
            for (word, seen) in words.iter().zip(&self.seen) {
                let mut index = seen.len();
                for place in word.places.iter().rev() {
                    index = index.min(seen.partition_point(|(number, _)| number - place <= ceiling)).checked_sub(1)?;
                    (lowest, highest) = (lowest.min(seen[index].0 - place), highest.max(seen[index].0 - place));
                    chosen.push(&seen[index]);
                }
            }
            if highest - lowest <= slop {
                chosen.sort_unstable_by_key(|(number, _)| *number);
                return Some(chosen.into_iter().map(|(_, handle)| handle.clone()).collect());
            }
            ceiling = lowest + slop;
        }
        None
    }
}
