//! Scores a path by some of its letters, in order.

use std::ops::Range;

use nucleo_matcher::chars::{is_upper_case, to_lower_case};
use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization};
use nucleo_matcher::{Config, Matcher, Utf32Str};

pub struct FuzzyPattern {
    words: Vec<Atom>,
    matcher: Matcher,
    chars: Vec<char>,
}

impl FuzzyPattern {
    /// Case matters only in a word with a capital.
    pub fn new(typed: &str) -> FuzzyPattern {
        let word = |word| Atom::new(word, CaseMatching::Smart, Normalization::Never, AtomKind::Fuzzy, false);
        let matcher = Matcher::new(Config::DEFAULT.match_paths());
        FuzzyPattern { words: typed.split_whitespace().map(word).collect(), matcher, chars: Vec::new() }
    }

    /// `None` unless the path has every word. A match within the file's own name counts for more.
    pub fn score(&mut self, path: &str) -> Option<u32> {
        let FuzzyPattern { words, matcher, chars } = self;
        let name = &path[name_start(path)..];
        let score = |word: &Atom| {
            let anywhere = u32::from(word.score(Utf32Str::new(path, chars), matcher)?);
            let name = Utf32Str::new(name, chars);
            let Some(in_name) = word.score(name, matcher) else { return Some(anywhere) };
            // The matcher rewards each letter that follows a `-`, which would put `si-instr.ll` before `SIInstr.h`.
            Some(u32::from(in_name) * if unbroken(word, name).is_some() { 3 } else { 2 })
        };
        words.iter().map(score).sum()
    }

    /// Where the characters that match start.
    pub fn offsets(&mut self, path: &str) -> Vec<usize> {
        let (FuzzyPattern { words, matcher, chars }, mut offsets) = (self, Vec::new());
        for word in words {
            for start in [name_start(path), 0] {
                let (text, mut numbers) = (&path[start..], Vec::new());
                let letters = Utf32Str::new(text, chars);
                if word.indices(letters, matcher, &mut numbers).is_some() {
                    numbers = unbroken(word, letters).map_or(numbers, Vec::from_iter);
                    let matched = (0..).zip(text.char_indices()).filter(|(number, _)| numbers.contains(number));
                    offsets.extend(matched.map(|(_, (at, _))| start + at));
                    break;
                }
            }
        }
        offsets
    }
}

/// The first characters of `text` that spell the word with no gap.
fn unbroken(word: &Atom, text: Utf32Str) -> Option<Range<u32>> {
    let word = word.needle_text();
    let has_capital = word.chars().any(is_upper_case);
    let fold = |letter| if has_capital { letter } else { to_lower_case(letter) };
    let mut places = (0..(text.len() + 1).saturating_sub(word.len()) as u32).map(|at| at..at + word.len() as u32);
    places.find(|place| text.slice_u32(place.clone()).chars().map(fold).eq(word.chars()))
}

fn name_start(path: &str) -> usize {
    path.rfind('/').map_or(0, |slash| slash + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn a_path_matches_if_it_has_the_letters_in_order(path in "[abAéÉж字1_./-]{0,14}", word in "[abAéÉж字1_./-]{1,4}") {
            let is_exact = word.contains(char::is_uppercase);
            let folded = |text: &str| if is_exact { text.to_owned() } else { text.to_lowercase() };
            let (haystack, mut pattern) = (folded(&path), FuzzyPattern::new(&word));
            let mut rest = haystack.chars();
            let has_them = word.chars().all(|letter| rest.any(|it| it == letter));
            prop_assert_eq!(pattern.score(&path).is_some(), has_them);
            let marked = String::from_iter(pattern.offsets(&path).iter().flat_map(|at| path[*at..].chars().next()));
            prop_assert_eq!(folded(&marked), if has_them { &word } else { "" });
        }
    }
}
