//! Ranked search, as a page or as a stream. `rank_order` says what comes first.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use symtrail_protocol::{
    Cancel, FileMatch, FileRun, LineMatch, MAX_LINE_CHARS, PageRequest, RankKey, SearchPage, Sink, SortKey, SortOrder,
    TextFile, Warning,
};
use symtrail_query::{Closeness, Query};

use super::condition::Node;
use super::lines::LineCollector;
use super::rank_order::{candidates, in_rank_order};
use super::reader::{Stretch, TextReader};
use super::sorted::in_sorted_order;
use super::term::{CHEAP_LOOKUP_GROUPS, Term};
use super::tester::Tester;
use super::{Coverage, note_time_out};
use crate::candidates::Candidates;
use crate::error::{Result, missing};
use crate::file_info::EntryKind;
use crate::indexed_file::File;
use crate::omissions::encoding_notes;
use crate::view::View;

impl View {
    pub fn search_page(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<SearchPage> {
        let cancel = &self.cancel;
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects, cancel)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        fill_page(&tester, cancel, request, incomplete, |_, _, _, _| Ok(()))
    }

    /// Gives every matching file to `sink`, with all of its lines. Returns what was not searched.
    pub fn search_all(
        &self,
        query: &Query,
        projects: &[String],
        ranks_lines: bool,
        sink: &mut Sink<FileMatch>,
    ) -> Result<Vec<Warning>> {
        let cancel = &self.cancel;
        let (root, Coverage { projects, mut incomplete }) = self.prepare(query, projects, cancel)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let lines = |file: &_, rank, reader: &mut _| {
            Ok(FileMatch { rank: Some(rank), ..tester.lines(file, usize::MAX, ranks_lines, reader)? })
        };
        let outcome = in_rank_order(&tester, cancel, lines, |_, found, _| Ok(cancel.paused(|| sink(found))));
        note_time_out(outcome, cancel, &mut incomplete)?;
        Ok(incomplete)
    }

    /// What to tell someone whose query found nothing: the files whose encoding may hide a match.
    pub fn empty_search_notes(&self, query: &Query, projects: &[String]) -> Result<Vec<Warning>> {
        let projects = Coverage::new(self, projects)?.projects;
        // Most trees have no such file, and compiling the query again would cost more than the rest.
        let root = LazyCell::new(|| Node::compile(query, &self.settings, &self.cancel.without_time_limit()));
        let might_match = |file: &File| root.as_ref().ok().is_none_or(|root| root.without_text(file).is_none());
        let seeks_definitions = || root.as_ref().is_ok_and(|root| root.terms().any(Term::needs_outlines));
        let mut notes = encoding_notes(&projects, !query.to_string().is_ascii(), might_match)?;
        notes.extend(self.ctags_note(&projects, |file| seeks_definitions() && might_match(file))?);
        Ok(notes)
    }

    /// A page of just this file, if it matches.
    pub fn search_file(&self, query: &Query, project: &str, path: &[u8], request: &PageRequest) -> Result<SearchPage> {
        let cancel = &self.cancel;
        let mut root = Node::compile(query, &self.settings, &self.cancel.without_time_limit())?;
        let mut coverage = Coverage::new(self, [project])?;
        self.read_history(root.history_terms(), &mut coverage, cancel)?;
        coverage.note_unread(|file| file.entry.path == path)?;
        let Coverage { projects, incomplete } = coverage;
        let mut page = SearchPage { total_is_exact: true, incomplete, ..Default::default() };
        let Some(indexed) = projects.first() else { return Ok(page) };
        let position = indexed.catalogue.find(path)?.map(|(position, _)| position);
        let file = position
            .map(|position| File::at(indexed, position))
            .transpose()?
            .flatten()
            .ok_or_else(|| missing(project, path))?;
        if let Some(own) = Candidates::within(self, &file)? {
            root.terms().for_each(|term| term.confine_to(&own));
        }

        let tester = Tester { view: self, projects: &projects, root: &root };
        let reader = &mut TextReader::new(self, cancel);
        let outcome = tester.passes(&root, &file, Closeness::Part, reader).and_then(|passes| {
            page.files.extend(
                passes.then(|| tester.lines(&file, request.lines_per_file, request.ranks_lines, reader)).transpose()?,
            );
            Ok(())
        });
        note_time_out(outcome, cancel, &mut page.incomplete)?;
        page.total_files = page.files.len();
        Ok(page)
    }

    /// The lines of a text that is in no index which have any term of the query, and how many more there are than `most`.
    pub fn search_text(&self, query: &Query, file: &TextFile, most: usize) -> Result<(Vec<LineMatch>, usize)> {
        let root = Node::compile(query, &self.settings, &self.cancel.without_time_limit())?;
        let (stretch, mut spans) =
            (Stretch { text: file.text.as_bytes().into(), lines_before: 0, bytes_before: 0 }, Vec::new());
        for term in root.wanted_terms() {
            let _ = term.plain_probe().find_in(&stretch, file.language, &self.cancel, |_, span| {
                spans.push(span);
                ControlFlow::Continue(0)
            })?;
        }
        spans.sort_by_key(|span| span.start);
        let mut collector = LineCollector::keeping(most, []);
        collector.add(&stretch, &spans);
        let (mut lines, more) = collector.finish();
        lines.iter_mut().for_each(|line| line.clip(MAX_LINE_CHARS));
        Ok((lines, more))
    }

    pub(super) fn prepare(&self, query: &Query, projects: &[String], cancel: &Cancel) -> Result<(Node, Coverage<'_>)> {
        let mut root = Node::compile(query, &self.settings, &self.cancel.without_time_limit())?;
        let mut coverage = Coverage::new(self, projects.iter().filter(|name| root.may_match_in(name)))?;
        self.read_history(root.history_terms(), &mut coverage, cancel)?;
        coverage.note_unread(|file| file.info.kind == EntryKind::Folder || root.without_text(file).is_none())?;
        if root.terms().any(Term::needs_outlines) {
            coverage.note_old_analyses();
        }
        Ok((root, coverage))
    }
}

/// `notice` hears of each file that is counted: its rank, if that is the order, and its lines, if it is on the page.
pub(super) fn fill_page<'a>(
    tester: &Tester<'a>,
    cancel: &'a Cancel,
    request: &PageRequest,
    incomplete: Vec<Warning>,
    mut notice: impl FnMut(&File<'a>, Option<RankKey>, Option<&FileMatch>, &mut TextReader<'a>) -> Result<()>,
) -> Result<SearchPage> {
    let mut page = SearchPage { total_is_exact: true, incomplete, ..Default::default() };
    let end = request.start.saturating_add(request.files);
    let mut lines = 0;
    // A boost overrides the rest of the rank. Only the one that a message gets has groups of its own.
    let has_boosts = !tester.root.preferred().is_empty() && !request.ranks_lines;
    let mut take = |file: File<'a>, rank: Option<RankKey>, reader: &mut _| {
        if request.lists_passed && page.total_files < request.start {
            note_passed(&mut page.passed, &file, request.order.key(rank, file.entry.record.modified));
        }
        let is_shown = (request.start..end).contains(&page.total_files) && lines < request.lines_in_all;
        let shown =
            is_shown.then(|| tester.lines(&file, request.lines_per_file, request.ranks_lines, reader)).transpose()?;
        let shown = shown.map(|shown| FileMatch { rank, ..shown });
        notice(&file, rank.filter(|_| !has_boosts), shown.as_ref(), reader)?;
        lines += shown.as_ref().map_or(0, |shown| shown.lines.len());
        page.files.extend(shown);
        page.total_is_exact = page.total_files != end.max(request.files_to_count)
            || is_quick_to_count(tester, cancel, request.blocks_to_count)?;
        page.total_files += 1;
        Ok(if page.total_is_exact { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };

    let outcome = match request.order {
        SortOrder::Rank => in_rank_order(tester, cancel, |_, rank, _| Ok(Some(rank)), take),
        order => in_sorted_order(tester, cancel, order, |file, (), reader| take(file, None, reader)),
    };
    page.total_is_exact &= !note_time_out(outcome, cancel, &mut page.incomplete)?;
    Ok(page)
}

fn note_passed(runs: &mut Vec<FileRun>, file: &File, key: SortKey) {
    match runs.last_mut().filter(|run| run.key == key && run.project == file.project.name) {
        Some(run) => run.files += 1,
        None => runs.push(FileRun { key, project: file.project.name.to_owned(), files: 1 }),
    }
}

/// Whether every file can be tested within `blocks`. The cheap reasons why not come first, since finding the blocks
/// that hold a letter or two takes a scan of most of the vocabulary.
fn is_quick_to_count(tester: &Tester, cancel: &Cancel, blocks: usize) -> Result<bool> {
    let Tester { view, projects, root } = *tester;
    if !view.is_unrestricted() {
        // Blocks are shared, so their number would tell whether a closed project has the text.
        let files = |project| Ok(candidates(tester, project, Closeness::Part, cancel)?.count_ones(..));
        return Ok(projects.iter().map(files).sum::<Result<usize>>()? <= blocks);
    }
    let blocks_for = |closeness| -> Result<usize> {
        root.terms().map(|term| Ok(term.candidates(view, projects, closeness)?.block_count())).sum()
    };
    let groups = || -> Result<usize> { root.terms().map(|term| term.cost_of_any_match(view, projects)).sum() };
    Ok(blocks_for(Closeness::ExactWord)? <= blocks
        && groups()? <= blocks.saturating_add(CHEAP_LOOKUP_GROUPS)
        && blocks_for(Closeness::Part)? <= blocks)
}
