//! The part that each line of a lit test plays.

use std::collections::BTreeMap;

use symtrail_lang::TestLine;

use super::Test;

/// The RUN lines, and the checks that do not run, by line number. `chosen` is the first line of a run.
pub(crate) fn test_lines(text: &str, chosen: Option<u32>) -> BTreeMap<u32, TestLine> {
    let test = Test::read(text);
    let mut lines = BTreeMap::new();
    let (mut number, mut counted_to, mut chosen_run) = (1, 0, None);
    for run in test.runs.iter().filter(|run| !run.checkers.is_empty()) {
        let mut first = None;
        for line in &run.lines {
            number += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..line.start]).count() as u32;
            counted_to = line.start;
            lines.insert(number, TestLine::Run { first: *first.get_or_insert(number) });
        }
        chosen_run = chosen_run.or(Some(run).filter(|_| first == chosen));
    }
    for check in &test.checks {
        let is_skipped = chosen_run.is_some_and(|run| !run.enables(check.prefix));
        let part = if check.is_enabled { is_skipped.then_some(TestLine::Skipped) } else { Some(TestLine::NeverRun) };
        lines.extend(part.map(|part| (check.line as u32, part)));
    }
    lines
}
