//! The RUN lines and FileCheck directives of a lit test, in any host language.
//!
//! ```
//! use symtrail_languages::lit::Test;
//!
//! let test = Test::read("; RUN: llc < %s | FileCheck %s --check-prefix=NEW\n; NEW: add\n; OLD-NEXT: sub\n");
//! let checks: Vec<_> = test.checks.iter().map(|check| (check.line, check.prefix, check.is_enabled)).collect();
//! assert_eq!(checks, [(2, "NEW", true), (3, "OLD", false)]);
//! assert!(test.runs[0].enables("NEW"));
//! ```
//!
//! [`Test::read`] sees a whole file, and so knows which prefixes are in use. [`directive_start`] serves the scanner,
//! which sees one line and has to go by its shape.

mod highlight;
mod script;
mod shape;
mod test_lines;
mod words;

use std::collections::HashSet;
use std::ops::Range;

use symtrail_lang::bytes::lines;

pub(crate) use highlight::overlay;
pub use script::{Checker, Prefix, Run, RunArgument, with_flags};
pub use shape::directive_start;
use shape::{Head, Likeness};
pub(crate) use test_lines::test_lines;
pub use words::{LitWord, Usage, check_words, run_words};

/// Each partial prefix is tried on every line, so there is a limit to how many count.
const MAX_PARTIAL_PREFIXES: usize = 16;

/// What lit and FileCheck make of a file. Both lists are in the order of the text.
#[derive(Clone, Debug, Default)]
pub struct Test<'a> {
    /// Its RUN lines.
    pub runs: Vec<Run<'a>>,
    /// Its check lines.
    pub checks: Vec<Check<'a>>,
}

/// One check line, such as `CHECK-NEXT: ret`.
#[derive(Clone, Debug)]
pub struct Check<'a> {
    /// From 1.
    pub line: usize,
    /// The bytes from the prefix to the end of the line.
    pub range: Range<usize>,
    /// Its prefix, such as `CHECK`.
    pub prefix: &'a str,
    /// Such as `-NEXT`, or nothing.
    pub suffix: &'a str,
    /// Whether any RUN line enables the prefix.
    pub is_enabled: bool,
}

impl<'a> Test<'a> {
    /// A file without a RUN line is not a test, and has no checks.
    pub fn read(text: &'a str) -> Self {
        let runs = script::runs(text);
        if runs.is_empty() {
            return Test::default();
        }
        let checks = without_prose(text, candidates(text, &runs));
        Test { runs, checks }
    }

    /// The check whose directive or pattern holds the byte at `offset`.
    pub fn check_at(&self, offset: usize) -> Option<&Check<'a>> {
        let index = self.checks.partition_point(|check| check.range.end <= offset);
        self.checks.get(index).filter(|check| check.range.contains(&offset))
    }

    /// The RUN line that holds the byte at `offset`, and the one of its lines that does.
    pub fn run_at(&self, offset: usize) -> Option<(&Run<'a>, Range<usize>)> {
        let is_before = |line: &Range<usize>| line.end <= offset;
        let run = self.runs.get(self.runs.partition_point(|run| run.lines.last().is_some_and(is_before)))?;
        let line = run.lines.get(run.lines.partition_point(is_before))?;
        line.contains(&offset).then(|| (run, line.clone()))
    }
}

impl Check<'_> {
    /// Whether it is a `-LABEL` check.
    pub fn is_label(&self) -> bool {
        self.suffix == "-LABEL"
    }
}

/// The lines that FileCheck would run, and those that look as if it should, each with how much it does.
fn candidates<'a>(text: &'a str, runs: &[Run]) -> Vec<(Check<'a>, Likeness)> {
    let prefixes = || runs.iter().flat_map(Run::prefixes);
    let whole: HashSet<&str> = prefixes().map(|prefix| prefix.name).collect();
    let partial: Vec<&Prefix> = prefixes().filter(|prefix| prefix.is_partial).take(MAX_PARTIAL_PREFIXES).collect();
    let mut found = Vec::new();
    for (line, range) in (1..).zip(lines(text)) {
        let colons = memchr::memchr_iter(b':', text[range.clone()].as_bytes());
        for head in colons.filter_map(|colon| Head::before(text, range.start + colon)) {
            let mut prefix = head.prefix();
            if prefix != head.word && !whole.contains(prefix) && whole.contains(head.word) {
                prefix = head.word;
            }
            // As in FileCheck, these make a comment of the rest of the line.
            if matches!(head.word, "RUN" | "COM") || (head.word.ends_with("DEFINE") && !whole.contains(prefix)) {
                break;
            }
            let likeness = if whole.contains(prefix) { Likeness::Sure } else { head.likeness(text) };
            if likeness != Likeness::Unlike {
                let is_enabled = whole.contains(prefix) || partial.iter().any(|start| start.matches(prefix));
                let (range, suffix) = (head.start..range.end, &head.word[prefix.len()..]);
                found.push((Check { line, range, prefix, suffix, is_enabled }, likeness));
                break;
            }
        }
    }
    found
}

/// Drops remarks such as `ARM: no need to`. A prefix that is not enabled stays if one of its lines has a suffix or
/// FileCheck's brackets, or if it stands among running checks more than once.
fn without_prose<'a>(text: &str, candidates: Vec<(Check<'a>, Likeness)>) -> Vec<Check<'a>> {
    let (mut proven, mut suspected) = (HashSet::new(), HashSet::new());
    for (index, (check, likeness)) in candidates.iter().enumerate().filter(|(_, (check, _))| !check.is_enabled) {
        let pattern = &text[check.range.clone()];
        let mut neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|index| candidates.get(index));
        let is_among_checks = neighbours.any(|(other, _)| other.is_enabled && other.line.abs_diff(check.line) == 1);
        if *likeness == Likeness::Sure
            || pattern.contains("{{")
            || pattern.contains("[[")
            || (is_among_checks && !suspected.insert(check.prefix))
        {
            proven.insert(check.prefix);
        }
    }
    let checks = candidates.into_iter().map(|(check, _)| check);
    checks.filter(|check| check.is_enabled || proven.contains(check.prefix)).collect()
}
