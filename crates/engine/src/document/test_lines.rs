//! The part that each line of a lit test plays.

use std::collections::BTreeMap;

use symtrail_lang::lit::Test;

use super::Passage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestLine {
    /// A RUN line that calls FileCheck, or a continuation of it. A run is known by the number of its first line.
    Run { first: u32 },
    /// A check that the chosen RUN line does not run.
    Skipped,
    /// A check whose prefix no RUN line enables.
    NeverRun,
}

impl Passage<'_> {
    /// By line number. `chosen` is the first line of a run. Only a whole file can be read as a test.
    pub fn test_lines(&self, chosen: Option<u32>) -> BTreeMap<u32, TestLine> {
        if self.text.len() < self.document.bytes() {
            return BTreeMap::new();
        }
        let test = Test::read(self.text);
        let mut lines = BTreeMap::new();
        let (mut number, mut counted_to, mut chosen_run) = (1, 0, None);
        for run in test.runs.iter().filter(|run| !run.checkers.is_empty()) {
            let mut first = None;
            for line in &run.lines {
                number += memchr::memchr_iter(b'\n', &self.text.as_bytes()[counted_to..line.start]).count() as u32;
                counted_to = line.start;
                lines.insert(number, TestLine::Run { first: *first.get_or_insert(number) });
            }
            chosen_run = chosen_run.or(Some(run).filter(|_| first == chosen));
        }
        for check in &test.checks {
            let is_skipped = chosen_run.is_some_and(|run| !run.enables(check.prefix));
            let part =
                if check.is_enabled { is_skipped.then_some(TestLine::Skipped) } else { Some(TestLine::NeverRun) };
            lines.extend(part.map(|part| (check.line as u32, part)));
        }
        lines
    }
}
