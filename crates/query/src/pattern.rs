use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use memchr::memmem::Finder;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Input, meta};
use regex_syntax::hir::{Hir, HirKind};
use symtrail_terms::Plan;

use crate::sieve::Sieve;
use crate::stoppable::{StoppableRegex, Stopped, steps_per_byte};
use crate::syntax::{names_line_end, parse_regex, within_one_line};
use crate::{PatternOptions, QueryError, planner};

const MAX_COMPILED_BYTES: usize = 64 << 20;

/// Room for the states of a wide Unicode class. With less, the lazy DFA gives way to a far slower engine.
pub(crate) const DFA_CACHE_BYTES: usize = 16 << 20;

/// The most steps that a search may take with no chance to stop it. The slowest engine needs about half a second.
const MAX_BLIND_STEPS: usize = 32 << 20;

/// A sieve is made once this much text has been searched, and is used where this much is left.
const BYTES_BEFORE_SIEVE: usize = 1 << 20;
const MIN_SIEVED_BYTES: usize = 512;

/// A compiled pattern, for text whose lines end in LF.
pub struct Pattern {
    hir: Hir,
    searcher: Searcher,
    spans_lines: bool,
    steps_per_byte: usize,
    stoppable: OnceLock<Option<Box<StoppableRegex>>>,
    sieve: OnceLock<Option<Box<Sieve>>>,
    bytes_searched: AtomicUsize,
}

enum Searcher {
    /// Building a regex would take longer than most searches for plain text do.
    Literal(Box<Finder<'static>>),
    Regex(meta::Regex),
}

impl Pattern {
    /// Matches what any of `patterns` does.
    pub fn new(patterns: &[impl AsRef<str>], options: PatternOptions) -> Result<Pattern, QueryError> {
        let hir = parse_regex(patterns, options)?;
        if !options.multiline && spells_line_feed(&hir) {
            return Err(QueryError::new("the pattern holds a line end; add -U (multiline) to match across lines"));
        }
        let spans_lines = options.multiline && looks_past_its_line(&hir);
        Pattern::compile(hir, spans_lines)
    }

    /// A pattern that spans lines only if it names a line end.
    pub(crate) fn from_hir(hir: Hir) -> Result<Pattern, QueryError> {
        let spans_lines = names_line_end(&hir);
        Pattern::compile(hir, spans_lines)
    }

    fn compile(hir: Hir, spans_lines: bool) -> Result<Pattern, QueryError> {
        let hir = if spans_lines { hir } else { within_one_line(hir) };
        let searcher = match hir.kind() {
            HirKind::Literal(literal) => Searcher::Literal(Box::new(Finder::new(&literal.0).into_owned())),
            _ => Searcher::Regex(build_regex(&hir)?),
        };
        Ok(Pattern {
            steps_per_byte: steps_per_byte(&hir),
            hir,
            searcher,
            spans_lines,
            stoppable: OnceLock::new(),
            sieve: OnceLock::new(),
            bytes_searched: AtomicUsize::new(0),
        })
    }

    /// Whether the pattern must see a whole file at once.
    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    pub fn plan(&self) -> Plan {
        planner::plan(&self.hir)
    }

    pub(crate) fn hir(&self) -> &Hir {
        &self.hir
    }

    /// The first match that starts at `from` or later.
    pub fn find(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        match &self.searcher {
            Searcher::Literal(finder) => {
                let start = from + finder.find(text.get(from..)?)?;
                Some(start..start + finder.needle().len())
            }
            Searcher::Regex(_) if from > text.len() => None,
            Searcher::Regex(regex) => regex.search(&Input::new(text).range(from..)).map(|found| found.range()),
        }
    }

    /// As [`Pattern::find`], but it asks `must_stop` now and then if the search could be a long one.
    pub fn find_or_stop(
        &self,
        text: &[u8],
        from: usize,
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Range<usize>>, Stopped> {
        let steps = self.steps_per_byte.saturating_mul(text.len().saturating_sub(from));
        if steps > MAX_BLIND_STEPS / 32 && matches!(self.searcher, Searcher::Regex(_)) {
            if must_stop() {
                return Err(Stopped);
            }
            if steps > MAX_BLIND_STEPS
                && let Some(regex) = self.stoppable.get_or_init(|| StoppableRegex::new(&self.hir).map(Box::new))
            {
                return regex.find(text, from, must_stop);
            }
        }
        Ok(self.find(text, self.sieve_for(text, from).map_or(from, |sieve| sieve.skip(text, from))))
    }

    fn sieve_for(&self, text: &[u8], from: usize) -> Option<&Sieve> {
        let left = text.len().saturating_sub(from);
        let is_slow = matches!(&self.searcher, Searcher::Regex(regex) if !regex.is_accelerated());
        let suits = is_slow && !self.spans_lines && left >= MIN_SIEVED_BYTES && (from == 0 || text[from - 1] == b'\n');
        let is_due =
            || self.sieve.get().is_some() || self.bytes_searched.fetch_add(left, Relaxed) >= BYTES_BEFORE_SIEVE;
        (suits && is_due()).then(|| self.sieve.get_or_init(|| Sieve::new(&self.hir).map(Box::new)))?.as_deref()
    }
}

/// Whether keeping the regex within one line would change it.
fn looks_past_its_line(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Class(_) | HirKind::Look(_) => within_one_line(hir.clone()) != *hir,
        kind => (kind.subs().is_empty() && spells_line_feed(hir)) || kind.subs().iter().any(looks_past_its_line),
    }
}

fn spells_line_feed(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        kind => kind.subs().iter().any(spells_line_feed),
    }
}

/// The regexes of one query share the limit on size, or a short query could take many times that much memory. What else
/// is wrong with one is left for its own compilation to say.
pub(crate) fn check_joint_size(regexes: &[&str]) -> Result<(), QueryError> {
    let mut room = MAX_COMPILED_BYTES;
    let parsed =
        regexes.iter().filter(|_| regexes.len() > 1).flat_map(|regex| parse_regex(&[regex], Default::default()));
    for hir in parsed {
        let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None).nfa_size_limit(Some(room));
        let Ok(nfa) = thompson::Compiler::new().configure(config).build_from_hir(&hir) else {
            let limit = MAX_COMPILED_BYTES >> 20;
            return Err(QueryError::new(format!(
                "the regexes are too big: compiled, they are over the limit of {limit} MiB"
            )));
        };
        room = room.saturating_sub(nfa.memory_usage());
    }
    Ok(())
}

pub(crate) fn build_regex(hir: &Hir) -> Result<meta::Regex, QueryError> {
    let config = meta::Config::new()
        .utf8_empty(false)
        .which_captures(WhichCaptures::Implicit)
        .nfa_size_limit(Some(MAX_COMPILED_BYTES))
        .hybrid_cache_capacity(DFA_CACHE_BYTES)
        .dfa(false);
    meta::Builder::new().configure(config).build_from_hir(hir).map_err(|error| {
        QueryError::new(match error.size_limit() {
            Some(limit) => format!("the regex is too big: compiled, it is over the limit of {} MiB", limit >> 20),
            None => format!("bad regex: {error}"),
        })
    })
}
