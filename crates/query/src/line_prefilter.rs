//! Skips the lines that a regex cannot match, for a regex with no literal to look for.
//!
//! Each step of a DFA waits for the table lookup of the step before. A match lies within one line, so the text can be
//! cut at line ends into four *lanes* that are stepped together, and the processor overlaps their lookups.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memchr::{memchr, memrchr};
use regex_automata::Input;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::pool::Pool;
use regex_syntax::hir::Hir;

use crate::anchored_lines::AnchoredLines;

const LANES: usize = 4;

/// One call reads no further than this, so that an early match wastes little work in the later lanes.
const WINDOW_BYTES: usize = 32 << 10;

pub struct LinePrefilter {
    dfa: DFA,
    anchored: Option<AnchoredLines>,
    caches: Pool<Option<Cache>>,
    /// The regex has more states than the cache holds.
    gave_up: AtomicBool,
}

/// Whole lines that are still to be read, and the state before them.
#[derive(Clone, Copy)]
struct DfaLane {
    at: usize,
    end: usize,
    state: LazyStateID,
}

impl LinePrefilter {
    /// Returns `None` if no DFA can be built. The regex must not be able to span lines.
    pub fn new(hir: &Hir) -> Option<LinePrefilter> {
        let (dfa, anchored) = (line_dfa(hir, false)?, AnchoredLines::new(hir));
        Some(LinePrefilter { dfa, anchored, caches: Pool::new(|| None), gave_up: AtomicBool::new(false) })
    }

    /// Returns the start of a line such that no match starts between `from` and there. `from` must start a line.
    pub fn skip(&self, text: &[u8], from: usize) -> usize {
        let from = from + self.anchored.as_ref().map_or(0, |anchored| anchored.skip(&text[from..]));
        if self.gave_up.load(Relaxed) {
            return from;
        }
        let whole_lines_end = |at: usize| memrchr(b'\n', &text[from..at]).map_or(from, |found| from + found + 1);
        let (end, mut cache) = (whole_lines_end(text.len().min(from + WINDOW_BYTES)), self.caches.get());
        let Some(reached) = self.read(cache.get_or_insert_with(|| self.dfa.create_cache()), text, from, end) else {
            self.gave_up.store(true, Relaxed);
            return from;
        };
        whole_lines_end(reached)
    }

    /// Returns an offset up to `end` before which no match ends, or `None` if the DFA's cache is full.
    fn read(&self, cache: &mut Cache, text: &[u8], from: usize, end: usize) -> Option<usize> {
        let mut lanes = [DfaLane { at: from, end, state: LazyStateID::default() }; LANES];
        let mut at = from;
        for (number, lane) in lanes.iter_mut().enumerate() {
            let cut = at + (end - at) / (LANES - number);
            let lane_end = memchr(b'\n', &text[cut..end]).map_or(end, |found| cut + found + 1);
            let state = self.dfa.start_state_forward(cache, &Input::new(text).range(at..)).ok()?;
            if state.is_tagged() {
                return Some(from);
            }
            *lane = DfaLane { at, end: lane_end, state };
            at = lane_end;
        }
        self.advance(cache, text, &mut lanes)?;
        for lane in &mut lanes {
            self.advance(cache, text, std::array::from_mut(lane))?;
            if lane.at < lane.end {
                return Some(lane.at);
            }
        }
        Some(end)
    }

    /// Moves the lanes on together, until one is at its end or before a byte that may complete a match.
    fn advance<const N: usize>(&self, cache: &mut Cache, text: &[u8], lanes: &mut [DfaLane; N]) -> Option<()> {
        let len = lanes.iter().map(|lane| lane.end - lane.at).min()?;
        let bytes = lanes.map(|lane| &text[lane.at..][..len]);
        let (mut states, mut done) = (lanes.map(|lane| lane.state), 0);
        while done < len {
            let mut next: [_; N] =
                std::array::from_fn(|lane| self.dfa.next_state_untagged(cache, states[lane], bytes[lane][done]));
            if next.iter().fold(false, |any, state| any | state.is_tagged()) {
                for lane in 0..N {
                    next[lane] = self.dfa.next_state(cache, states[lane], bytes[lane][done]).ok()?;
                }
                if next.iter().any(LazyStateID::is_tagged) {
                    break;
                }
            }
            (states, done) = (next, done + 1);
        }
        for (lane, state) in lanes.iter_mut().zip(states) {
            (lane.at, lane.state) = (lane.at + done, state);
        }
        Some(())
    }
}

/// A lazy DFA whose states stay valid: it fails once its cache is full, where others would clear it.
pub fn line_dfa(hir: &Hir, is_reverse: bool) -> Option<DFA> {
    let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None).reverse(is_reverse);
    let nfa = thompson::Compiler::new().configure(config).build_from_hir(hir).ok()?;
    let config = DFA::config().minimum_cache_clear_count(Some(0)).unicode_word_boundary(true);
    DFA::builder().configure(config).build_from_nfa(nfa).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::stoppable::tests::regexes;
    use crate::{Pattern, PatternOptions};

    fn compiled(regex: &str) -> Option<(Pattern, LinePrefilter)> {
        let pattern = Pattern::new(&[regex], PatternOptions::default()).ok()?;
        let prefilter = LinePrefilter::new(pattern.hir())?;
        Some((pattern, prefilter))
    }

    #[test]
    fn it_stops_at_the_line_of_the_first_match_in_any_lane() {
        let (_, prefilter) = compiled(r"\S\s{3,}$").unwrap();
        for line in 0..=40 {
            let text = "x = 1;\n".repeat(line) + &"y =   \n".repeat(usize::from(line < 40)) + &"z;\n".repeat(40 - line);
            assert_eq!(prefilter.skip(text.as_bytes(), 0), line * 7);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(1500))]

        #[test]
        fn it_passes_over_no_match(
            start in "\\^?",
            regex in regexes(),
            end in "\\$?",
            text in "(x{0,3}\n|[abé x\n]){0,30}",
        ) {
            let Some((pattern, prefilter)) = compiled(&format!("{start}(?:{regex}){end}")) else { return Ok(()) };
            let text = text.as_bytes();
            for from in (0..=text.len()).filter(|at| *at == 0 || text[at - 1] == b'\n') {
                prop_assert_eq!(pattern.find(text, prefilter.skip(text, from)), pattern.find(text, from));
            }
        }
    }
}
