use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use memchr::memmem::Finder;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Input, meta};
use regex_syntax::hir::{Hir, HirKind};
use symtrail_cancel::{Cancel, Cancelled};
use symtrail_terms::Plan;

use crate::line_prefilter::LinePrefilter;
use crate::stoppable::{StoppableRegex, steps_per_byte};
use crate::syntax::{names_line_end, parse_regex, within_one_line, without_anchors};
use crate::{PatternOptions, QueryError, planner};

const MAX_COMPILED_BYTES: usize = 64 << 20;

/// Room for the states of a wide Unicode class. With less, the lazy DFA gives way to a far slower engine.
pub(crate) const DFA_CACHE_BYTES: usize = 16 << 20;

/// The most steps that a search may take with no chance to stop it. The slowest engine needs about half a second.
const MAX_UNSTOPPABLE_STEPS: usize = 32 << 20;

/// A line prefilter takes time to build, so that waits until this much text has been searched.
const BYTES_BEFORE_PREFILTER: usize = 1 << 20;
/// With less text left than this, the prefilter costs more than it saves.
const MIN_PREFILTERED_BYTES: usize = 512;

/// A compiled pattern, for text whose lines end in LF.
pub struct Pattern {
    hir: Hir,
    searcher: Searcher,
    spans_lines: bool,
    steps_per_byte: usize,
    stoppable: OnceLock<Option<Box<StoppableRegex>>>,
    prefilter: OnceLock<Option<Box<LinePrefilter>>>,
    bytes_searched: AtomicUsize,
}

enum Searcher {
    /// Building a regex would take longer than most searches for plain text do.
    Literal(Box<Finder<'static>>),
    Regex(meta::Regex),
}

impl Pattern {
    /// Compiles a pattern that matches wherever any of `patterns` does.
    pub fn new(patterns: &[impl AsRef<str>], options: PatternOptions) -> Result<Pattern, QueryError> {
        let hir = parse_regex(patterns, options)?;
        if !options.multiline && has_literal_line_feed(&hir) {
            return Err(QueryError::new("the pattern holds a line end; add -U (multiline) to match across lines"));
        }
        let spans_lines = options.multiline && can_span_lines(&hir);
        Pattern::compile(hir, spans_lines)
    }

    /// Compiles a parsed regex, which spans lines only if it spells out a line end.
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
            prefilter: OnceLock::new(),
            bytes_searched: AtomicUsize::new(0),
        })
    }

    /// Whether the pattern must see a whole file at once.
    pub fn spans_lines(&self) -> bool {
        self.spans_lines
    }

    /// The index terms that text must contain for the pattern to match in it.
    pub fn plan(&self) -> Plan {
        planner::plan(&self.hir)
    }

    /// Whether it matches only valid UTF-8.
    pub fn is_utf8(&self) -> bool {
        self.hir.properties().is_utf8()
    }

    /// The same with no `^`, `$` or `\b`, which matches wherever this does.
    pub fn without_anchors(self) -> Result<Pattern, QueryError> {
        Pattern::compile(without_anchors(self.hir), self.spans_lines)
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

    /// Like [`Pattern::find`], but polls `cancel` if the search could take long.
    pub fn find_or_stop(&self, text: &[u8], from: usize, cancel: &Cancel) -> Result<Option<Range<usize>>, Cancelled> {
        let steps = self.steps_per_byte.saturating_mul(text.len().saturating_sub(from));
        if steps > MAX_UNSTOPPABLE_STEPS / 32 && matches!(self.searcher, Searcher::Regex(_)) {
            if cancel.is_cancelled() {
                return Err(Cancelled);
            }
            if steps > MAX_UNSTOPPABLE_STEPS
                && let Some(regex) = self.stoppable.get_or_init(|| StoppableRegex::new(&self.hir).map(Box::new))
            {
                return regex.find(text, from, cancel);
            }
        }
        Ok(self.find(text, self.prefilter_for(text, from).map_or(from, |prefilter| prefilter.skip(text, from))))
    }

    fn prefilter_for(&self, text: &[u8], from: usize) -> Option<&LinePrefilter> {
        let left = text.len().saturating_sub(from);
        let is_slow = matches!(&self.searcher, Searcher::Regex(regex) if !regex.is_accelerated());
        let suits =
            is_slow && !self.spans_lines && left >= MIN_PREFILTERED_BYTES && (from == 0 || text[from - 1] == b'\n');
        let is_due =
            || self.prefilter.get().is_some() || self.bytes_searched.fetch_add(left, Relaxed) >= BYTES_BEFORE_PREFILTER;
        (suits && is_due())
            .then(|| self.prefilter.get_or_init(|| LinePrefilter::new(&self.hir).map(Box::new)))?
            .as_deref()
    }
}

/// Whether keeping the regex within one line would change it.
fn can_span_lines(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Class(_) | HirKind::Look(_) => within_one_line(hir.clone()) != *hir,
        kind => (kind.subs().is_empty() && has_literal_line_feed(hir)) || kind.subs().iter().any(can_span_lines),
    }
}

fn has_literal_line_feed(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        kind => kind.subs().iter().any(has_literal_line_feed),
    }
}

/// Checks that the regexes of one query fit the size limit together, since a short query could otherwise take many
/// times that much memory. Any other error in a regex is reported when it is compiled.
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
