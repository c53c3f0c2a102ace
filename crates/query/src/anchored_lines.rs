//! Skips the lines that a regex with `^` or `$` cannot match, by reading only that end of each.

use memchr::memchr_iter;
use regex_automata::Anchored;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::pool::Pool;
use regex_automata::util::start;
use regex_syntax::hir::{Hir, Look};

use crate::line_prefilter::line_dfa;

/// Reading more than one byte in this many is slower than reading all of them in lanes.
const BYTES_PER_STEP: usize = 4;

/// Steps that are allowed beyond that, so that a few long lines do not end the attempt.
const SPARE_STEPS: usize = 256;

pub struct AnchoredLines {
    dfa: DFA,
    caches: Pool<Option<Cache>>,
    is_reverse: bool,
}

impl AnchoredLines {
    /// Returns `None` unless every match starts a line, or every match ends one. The regex must not be able to span lines.
    pub fn new(hir: &Hir) -> Option<AnchoredLines> {
        let is_reverse = hir.properties().look_set_suffix().contains(Look::EndLF);
        let is_anchored = is_reverse || hir.properties().look_set_prefix().contains(Look::StartLF);
        let dfa = is_anchored.then(|| line_dfa(hir, is_reverse))??;
        Some(AnchoredLines { dfa, caches: Pool::new(|| None), is_reverse })
    }

    /// Returns the length of the whole lines at the start of `text` in which no match has been found possible.
    pub fn skip(&self, text: &[u8]) -> usize {
        let mut cache = self.caches.get();
        let cache = cache.get_or_insert_with(|| self.dfa.create_cache());
        let config = start::Config::new().anchored(Anchored::Yes).look_behind(Some(b'\n'));
        let Ok(first) = self.dfa.start_state(cache, &config) else { return 0 };
        let (mut start, mut steps) = (0, 0);
        for end in memchr_iter(b'\n', text) {
            let (line, mut state, mut read) = (&text[start..end], first, 0);
            // A DFA reports a match one byte late, and so the line end on the far side is read too.
            while !state.is_tagged() && read <= line.len() {
                let at = if self.is_reverse { line.len().wrapping_sub(read + 1) } else { read };
                let Ok(next) = self.dfa.next_state(cache, state, *line.get(at).unwrap_or(&b'\n')) else { return start };
                (state, read) = (next, read + 1);
            }
            steps += read;
            if !state.is_dead() || steps > end / BYTES_PER_STEP + SPARE_STEPS {
                break;
            }
            start = end + 1;
        }
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Pattern, PatternOptions};

    fn compiled(regex: &str) -> Option<AnchoredLines> {
        AnchoredLines::new(Pattern::new(&[regex], PatternOptions::default()).unwrap().hir())
    }

    #[test]
    fn it_stops_at_the_line_of_the_first_match() {
        let text = b"x = 1;\n\n  \ny =   \nEND: z\nlast";
        for (regex, skipped) in [(r"\S\s{3,}$", 11), (r"^\s+$", 8), ("^$", 7), ("^[A-Z]+:", 18), ("[p-t]$", 25)] {
            assert_eq!(compiled(regex).unwrap().skip(text), skipped, "{regex}");
        }
        assert!(compiled(r"^\s|\s$").is_none());
    }

    #[test]
    fn it_gives_up_on_a_regex_that_reads_whole_lines() {
        let text = "x = 1;\n".repeat(1000);
        assert!(compiled("[A-Z].*$").unwrap().skip(text.as_bytes()) < 2 * SPARE_STEPS);
    }
}
