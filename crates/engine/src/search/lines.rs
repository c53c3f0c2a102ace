//! Turns matches into numbered lines.

use std::ops::Range;

use bstr::ByteSlice;
use symtrail_lang::{Language, line_around};
use symtrail_outline::{Kind, Outline, scope_separator};
use symtrail_protocol::LineMatch;
use symtrail_query::Pattern;

use super::condition::Node;
use super::reader::{Stretch, TextReader};
use crate::decode::as_str;
use crate::error::Result;
use crate::indexed_file::File;

/// Says how well one line answers a query of several words. The default one ranks all lines alike.
#[derive(Default)]
pub struct LineRanker<'a> {
    preferred: Vec<&'a Pattern>,
    all: Vec<&'a Pattern>,
}

impl<'a> LineRanker<'a> {
    pub fn of(root: &'a Node) -> LineRanker<'a> {
        let patterns = |node: &'a Node| node.wanted_terms().map(|term| &term.matcher.pattern);
        let preferred = root.preferred().into_iter().flat_map(|(node, _)| patterns(node)).collect();
        LineRanker { preferred, all: patterns(root).collect() }
    }

    /// Whether it has a preferred term, and if not, how many terms it has.
    pub fn rank(&self, line: &[u8]) -> (bool, usize) {
        let is_in = |pattern: &&&Pattern| pattern.find(line, 0).is_some();
        let is_preferred = self.preferred.iter().any(|pattern| is_in(&pattern));
        (is_preferred, if is_preferred { 0 } else { self.all.iter().filter(is_in).count() })
    }
}

/// Lines with a preferred term are kept first, then favoured ones, then those with the most terms.
type Priority = (bool, bool, usize);

/// Gathers the lines of one file, keeping some and counting the rest.
pub struct LineCollector<'a> {
    lines: Vec<LineMatch>,
    count: usize,
    keep: usize,
    /// Offsets whose lines are kept in preference to others, last first.
    favoured: Vec<usize>,
    ranker: Option<&'a LineRanker<'a>>,
    /// One for each of `lines`, and the lowest of them.
    priorities: Vec<Priority>,
    lowest: Option<Priority>,
    is_last_kept: bool,
}

impl<'a> LineCollector<'a> {
    pub fn keeping(keep: usize, favoured: impl IntoIterator<Item = usize>) -> LineCollector<'a> {
        let mut favoured: Vec<usize> = favoured.into_iter().take(keep).collect();
        favoured.sort_unstable_by(|a, b| b.cmp(a));
        let (lines, priorities) = Default::default();
        LineCollector { lines, count: 0, keep, favoured, ranker: None, priorities, lowest: None, is_last_kept: false }
    }

    pub fn ranked_by(self, ranker: &'a LineRanker<'a>) -> LineCollector<'a> {
        LineCollector { ranker: Some(ranker).filter(|_| self.keep < usize::MAX), ..self }
    }

    pub fn is_full(&self) -> bool {
        self.lines.len() >= self.keep
    }

    /// The lines that were kept, and how many were not.
    pub fn finish(self) -> (Vec<LineMatch>, usize) {
        let more = self.count - self.lines.len();
        (self.lines, more)
    }

    /// Decides about a line that starts at `start` in the file. Past the limit, it may take the place of the last line
    /// of the lowest priority.
    fn make_room(&mut self, start: usize, line: &[u8]) -> bool {
        let mut is_favoured = false;
        while let Some(offset) = self.favoured.pop_if(|offset| *offset <= start + line.len()) {
            is_favoured |= offset >= start;
        }
        let (is_preferred, terms) = self.ranker.map(|ranker| ranker.rank(line)).unwrap_or_default();
        let priority = (is_preferred, is_favoured, terms);
        if self.is_full() {
            let lowest = self.lowest.filter(|lowest| *lowest < priority);
            let Some(at) = lowest.and_then(|lowest| self.priorities.iter().rposition(|it| *it == lowest)) else {
                return false;
            };
            self.lines.remove(at);
            self.priorities.remove(at);
            self.lowest = self.priorities.iter().min().copied();
        }
        self.priorities.push(priority);
        self.lowest = Some(self.lowest.map_or(priority, |lowest| lowest.min(priority)));
        true
    }

    /// Adds each line that one of `spans` touches. They are sorted by their starts, and may overlap.
    pub fn add(&mut self, stretch: &Stretch, spans: &[Range<usize>]) {
        let (text, base) = (&*stretch.text, stretch.bytes_before);
        let (mut number, mut counted_to) = (stretch.lines_before + 1, 0);
        let mut line: Option<Range<usize>> = None;
        for span in spans {
            let mut at = span.start.max(line.as_ref().map_or(0, |line| line.start));
            while at < span.end || at == span.start {
                let current = match line.take().filter(|line| at <= line.end) {
                    Some(current) => current,
                    None => {
                        let current = line_around(text, at);
                        self.is_last_kept = self.make_room(base + current.start, &text[current.clone()]);
                        if self.is_last_kept {
                            number += memchr::memchr_iter(b'\n', &text[counted_to..current.start]).count() as u32;
                            counted_to = current.start;
                            let (column, text) = (at - current.start + 1, as_str(&text[current.clone()]).into_owned());
                            self.lines.push(LineMatch {
                                number,
                                column,
                                offset: base + at,
                                text,
                                ..LineMatch::default()
                            });
                        }
                        self.count += 1;
                        current
                    }
                };
                if let Some(kept) = self.lines.last_mut().filter(|_| self.is_last_kept) {
                    let within = at - current.start..span.end.min(current.end) - current.start;
                    match kept.spans.last_mut() {
                        Some(last) if within.start < last.end => last.end = last.end.max(within.end),
                        _ => kept.spans.push(within),
                    }
                }
                at = current.end + 1;
                line = Some(current);
            }
        }
    }
}

/// Notes what each line defines. The lines are in order and not yet clipped.
pub fn note_definitions(lines: &mut [LineMatch], outline: &Outline) {
    for symbol in outline.definitions() {
        let on_its_line = lines.partition_point(|line| line.number < symbol.line);
        if let Some(line) = lines.get_mut(on_its_line).filter(|line| line.number == symbol.line) {
            let name = symbol.column as usize - 1..symbol.column as usize - 1 + symbol.name.len();
            let next = line.spans.get(line.spans.partition_point(|span| span.end <= name.start));
            if line.defines.is_none() && next.is_some_and(|span| span.start < name.end) {
                let is_member = matches!(symbol.kind, Kind::Method | Kind::Field | Kind::Enumerator);
                let holder = outline.scopes_outward(&symbol).next().filter(|_| is_member);
                (line.defines, line.defined_in) = (Some(symbol.kind), holder.map(|(name, _)| name.to_owned()));
            }
        }
    }
}

/// Notes the function that holds each line's first match. The lines are in order.
pub fn note_enclosing(lines: &mut [LineMatch], outline: &Outline, language: Language) {
    let mut holders = vec![None; lines.len()];
    let from = |offset: u32| lines.partition_point(|line| line.offset < offset as usize);
    // A function comes before those inside it, which then take their own lines from it.
    for function in outline.definitions().filter(|symbol| symbol.kind.is_callable() || symbol.kind == Kind::Config) {
        let start = from(function.extent.start.max(function.offset + function.name.len() as u32));
        holders[start..from(function.extent.end).max(start)].fill(Some(function));
    }
    for (line, holder) in lines.iter_mut().zip(holders) {
        line.enclosing = holder.map(|function| match outline.scopes_outward(&function).next() {
            Some((class, _)) if function.kind == Kind::Method => {
                [class, scope_separator(language), function.name].concat()
            }
            _ if function.kind == Kind::Config => format!("{} {}", Kind::Config.word(), function.name),
            _ => function.name.to_owned(),
        });
    }
}

/// Adds the lines around each of `lines`. Only the blocks that hold them are read.
pub fn with_context<'a>(
    lines: Vec<LineMatch>,
    (before, after): (u32, u32),
    file: &File<'a>,
    reader: &mut TextReader<'a>,
) -> Result<Vec<LineMatch>> {
    let wanted =
        Vec::from_iter(lines.iter().map(|it| it.number.saturating_sub(before)..=it.number.saturating_add(after)));
    let (mut all, mut matches, mut shown_until) = (Vec::new(), lines.into_iter().peekable(), 0);
    reader.for_blocks_of_lines(file, wanted, |stretch| {
        for (number, text) in numbered_lines(stretch) {
            if let Some(line) = matches.next_if(|line| line.number == number) {
                shown_until = number.saturating_add(after);
                all.push(line);
            } else if number <= shown_until || matches.peek().is_some_and(|next| next.number - number <= before) {
                all.push(plain_line(number, text));
            }
        }
    })?;
    Ok(all)
}

/// The first `most` lines of a file that are not among `lines`. Each has an empty match, which tells it from context.
pub fn other_lines<'a>(
    lines: &[LineMatch],
    most: usize,
    file: &File<'a>,
    reader: &mut TextReader<'a>,
) -> Result<Vec<LineMatch>> {
    let (mut others, mut taken) = (Vec::new(), lines.iter().map(|line| line.number).peekable());
    reader.for_blocks_of_lines(file, [1..=u32::MAX], |stretch| {
        let all = numbered_lines(stretch).filter(|(number, _)| taken.next_if_eq(number).is_none());
        let wanted = all.take(most - others.len());
        others.extend(
            wanted.map(|(number, text)| LineMatch { spans: vec![Range::default()], ..plain_line(number, text) }),
        );
    })?;
    Ok(others)
}

fn numbered_lines<'t>(stretch: &'t Stretch) -> impl Iterator<Item = (u32, &'t [u8])> {
    (stretch.lines_before + 1..).zip(stretch.text.lines_with_terminator())
}

fn plain_line(number: u32, text: &[u8]) -> LineMatch {
    let text = as_str(text.strip_suffix(b"\n").unwrap_or(text)).into_owned();
    LineMatch { number, column: 1, text, ..LineMatch::default() }
}
