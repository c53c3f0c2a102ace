//! A regex search that can be stopped midway, which those of `regex_automata` cannot.
//!
//! A lazy DFA is quick for as long as its states fit its cache, and is made to give up when they do not. The NFA is
//! then simulated here, as a Pike VM does, with a check for a stop every so many steps.

use std::ops::Range;

use regex_automata::hybrid::{dfa::DFA, regex};
use regex_automata::nfa::thompson::{self, NFA, State, WhichCaptures};
use regex_automata::util::{pool::Pool, prefilter::Prefilter, primitives::StateID};
use regex_automata::{Input, MatchErrorKind, MatchKind, Span};
use regex_syntax::hir::{Hir, HirKind};
use symtrail_cancel::{Cancel, Cancelled};

use crate::pattern::DFA_CACHE_BYTES;

const STEPS_PER_CHECK: usize = 1 << 16;

pub struct StoppableRegex {
    nfa: NFA,
    prefilter: Option<Prefilter>,
    /// None if even a few of its states are too big for the cache.
    lazy: Option<regex::Regex>,
    caches: Pool<Option<regex::Cache>>,
}

/// About how many of the regex's threads can be alive at one byte.
pub fn steps_per_byte(hir: &Hir) -> usize {
    let parts = hir.kind().subs().iter().map(steps_per_byte);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        // These are compiled into a trie.
        HirKind::Alternation(_) if hir.properties().is_alternation_literal() => parts.max().unwrap_or(1),
        HirKind::Repetition(it) => parts.fold(it.max.unwrap_or(it.min).max(1) as usize, usize::saturating_mul),
        _ => parts.fold(0, usize::saturating_add).max(1),
    }
}

impl StoppableRegex {
    pub fn new(hir: &Hir) -> Option<StoppableRegex> {
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
        let compile =
            |reverse| thompson::Compiler::new().configure(config.clone().reverse(reverse)).build_from_hir(hir).ok();
        let (nfa, reversed) = (compile(false)?, compile(true)?);
        let prefilter = Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, hir);
        let config = DFA::config()
            .cache_capacity(DFA_CACHE_BYTES)
            .minimum_cache_clear_count(Some(0))
            .unicode_word_boundary(true);
        let forward = DFA::builder().configure(config.clone().prefilter(prefilter.clone())).build_from_nfa(nfa.clone());
        let reverse = DFA::builder().configure(config.match_kind(MatchKind::All)).build_from_nfa(reversed);
        let lazy = forward
            .ok()
            .zip(reverse.ok())
            .map(|(forward, reverse)| regex::Builder::new().build_from_dfas(forward, reverse));
        Some(StoppableRegex { nfa, prefilter, lazy, caches: Pool::new(|| None) })
    }

    pub fn find(&self, text: &[u8], from: usize, cancel: &Cancel) -> Result<Option<Range<usize>>, Cancelled> {
        if let Some(lazy) = &self.lazy {
            let mut cache = self.caches.get();
            match lazy.try_search(cache.get_or_insert_with(|| lazy.create_cache()), &Input::new(text).range(from..)) {
                Ok(found) => return Ok(found.map(|found| found.range())),
                Err(error) if matches!(error.kind(), MatchErrorKind::GaveUp { .. }) => *cache = None,
                // A Unicode word boundary has met text that is not ASCII.
                Err(_) => {}
            }
        }
        self.simulate(text, from, cancel)
    }

    fn simulate(&self, text: &[u8], from: usize, cancel: &Cancel) -> Result<Option<Range<usize>>, Cancelled> {
        // A thread is a state and where its match began. The most preferred is at the top of `stack`.
        let (mut stack, mut next): (Vec<(StateID, usize)>, Vec<_>) = Default::default();
        let mut visited_at = vec![usize::MAX; self.nfa.states().len()];
        let (mut found, mut at, mut steps) = (None, from, 0);
        while at <= text.len() && (found.is_none() || !next.is_empty()) {
            if let Some(prefilter) = self.prefilter.as_ref().filter(|_| next.is_empty()) {
                let Some(candidate) = prefilter.find(text, Span::from(at..text.len())) else { break };
                at = candidate.start;
            }
            stack.extend(found.is_none().then_some((self.nfa.start_anchored(), at)));
            stack.extend(next.drain(..).rev());
            while let Some((id, start)) = stack.pop() {
                if std::mem::replace(&mut visited_at[id], at) == at {
                    continue;
                }
                steps += 1;
                if steps % STEPS_PER_CHECK == 0 && cancel.is_cancelled() {
                    return Err(Cancelled);
                }
                let thread = |id: StateID| (id, start);
                match self.nfa.state(id) {
                    State::ByteRange { trans } => next.extend(trans.matches(text, at).then_some(thread(trans.next))),
                    State::Sparse(transitions) => next.extend(transitions.matches(text, at).map(thread)),
                    State::Dense(transitions) => next.extend(transitions.matches(text, at).map(thread)),
                    State::Look { look, next } => {
                        stack.extend(self.nfa.look_matcher().matches(*look, text, at).then_some(thread(*next)))
                    }
                    State::Union { alternates } => stack.extend(alternates.iter().rev().copied().map(thread)),
                    State::BinaryUnion { alt1, alt2 } => stack.extend([*alt2, *alt1].map(thread)),
                    State::Capture { next, .. } => stack.push(thread(*next)),
                    State::Fail => {}
                    State::Match { .. } => {
                        found = Some(start..at);
                        stack.clear();
                    }
                }
            }
            at += 1;
        }
        Ok(found)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Pattern, PatternOptions};

    pub fn regexes() -> impl Strategy<Value = String> {
        let leaves = ["a", "b", "ab", "é", "[ab]", ".", " ", r"\n", r"\b", r"\B", "^", "$", ""].map(str::to_owned);
        prop::sample::select(leaves.to_vec()).prop_recursive(4, 16, 2, |part| {
            let repeats = prop::sample::select(vec!["*", "+", "?", "*?", "+?", "{2}", "{1,3}"]);
            prop_oneof![
                (part.clone(), part.clone()).prop_map(|(a, b)| format!("{a}{b}")),
                (part.clone(), part.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
                (part, repeats).prop_map(|(a, repeat)| format!("(?:{a}){repeat}")),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(500))]

        #[test]
        fn both_ways_find_what_the_library_finds(regex in regexes(), text in "[abé \n]{0,12}") {
            let pattern = Pattern::new(&[regex], PatternOptions { multiline: true, ..Default::default() }).unwrap();
            let (stoppable, text) = (StoppableRegex::new(pattern.hir()).unwrap(), text.as_bytes());
            for from in 0..=text.len() {
                prop_assert_eq!(stoppable.find(text, from, &Cancel::NEVER), Ok(pattern.find(text, from)));
                prop_assert_eq!(stoppable.simulate(text, from, &Cancel::NEVER), Ok(pattern.find(text, from)));
            }
        }
    }
}
