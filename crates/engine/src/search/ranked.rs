//! Ranked search, as a page or as a stream. `rank_order` says what comes first.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::time::Duration;

use symtrail_query::{Closeness, Query};

use super::condition::Node;
use super::deadline::Deadline;
use super::rank_order::{Rank, candidates, in_rank_order};
use super::reader::Reader;
use super::sorted::{Order, in_sorted_order};
use super::term::{CHEAP_LOOKUP_GROUPS, Term};
use super::tester::Tester;
use super::{Candidates, Coverage, File, FileMatch, SearchSink, note_time_out};
use crate::browse::missing;
use crate::file_info::EntryKind;
use crate::omissions::encoding_notes;
use crate::{Result, View};

#[derive(Clone)]
pub struct PageRequest {
    /// How many files to pass over.
    pub start: usize,
    pub files: usize,
    pub order: Order,
    pub lines_per_file: usize,
    /// The page takes no more files once it has this many lines.
    pub lines_in_all: usize,
    /// Files are counted up to this number, or to the end of the page.
    pub files_to_count: usize,
    /// The rest are counted only if the whole search takes no more than this many blocks of text.
    pub blocks_to_count: usize,
    pub time_limit: Duration,
}

impl Default for PageRequest {
    fn default() -> PageRequest {
        PageRequest {
            start: 0,
            files: 25,
            order: Order::Rank,
            lines_per_file: 10,
            lines_in_all: usize::MAX,
            files_to_count: 0,
            blocks_to_count: 128,
            time_limit: Duration::from_secs(10),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SearchPage {
    pub files: Vec<FileMatch>,
    /// If it is not exact, there are at least this many.
    pub total_files: usize,
    pub total_is_exact: bool,
    /// Whether the time limit ended the search of the files, or of their history.
    pub is_timed_out: bool,
    /// What was not searched, in words.
    pub incomplete: Vec<String>,
}

impl View {
    pub fn search_page(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(self, request.time_limit);
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects, &deadline)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        fill_page(&tester, &deadline, request, incomplete, |_, _, _, _| Ok(()))
    }

    /// Gives every matching file to `sink`, with all of its lines. Returns what was not searched.
    pub fn search_all(
        &self,
        query: &Query,
        projects: &[String],
        time_limit: Duration,
        sink: &mut SearchSink,
    ) -> Result<Vec<String>> {
        let deadline = Deadline::new(self, time_limit);
        let (root, Coverage { projects, mut incomplete }) = self.prepare(query, projects, &deadline)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let lines = |file: &_, _, reader: &mut _| tester.lines(file, usize::MAX, reader);
        let outcome = in_rank_order(&tester, &deadline, lines, |_, found, _| Ok(deadline.paused(|| sink(found))));
        note_time_out(outcome, &deadline, &mut incomplete)?;
        Ok(incomplete)
    }

    /// What to tell someone whose query found nothing: the files whose encoding may hide a match.
    pub fn empty_search_notes(&self, query: &Query, projects: &[String]) -> Result<Vec<String>> {
        let projects = Coverage::new(self, projects)?.projects;
        // Most trees have no such file, and compiling the query again would cost more than the rest.
        let root = LazyCell::new(|| Node::compile(query, &self.settings, &self.cancel));
        let might_match = |file: &File| root.as_ref().ok().is_none_or(|root| root.without_text(file).is_none());
        encoding_notes(&projects, !query.to_string().is_ascii(), might_match)
    }

    /// A page of just this file, if it matches.
    pub fn search_file(&self, query: &Query, project: &str, path: &[u8], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(self, request.time_limit);
        let mut root = Node::compile(query, &self.settings, &self.cancel)?;
        let mut coverage = Coverage::new(self, [project])?;
        self.read_history(root.history_terms(), &mut coverage, &deadline)?;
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
        let reader = &mut Reader::new(self, &deadline);
        let outcome = tester.passes(&root, &file, Closeness::Part, reader).and_then(|passes| {
            page.files.extend(passes.then(|| tester.lines(&file, request.lines_per_file, reader)).transpose()?);
            Ok(())
        });
        note_time_out(outcome, &deadline, &mut page.incomplete)?;
        page.total_files = page.files.len();
        page.is_timed_out = deadline.is_timed_out();
        Ok(page)
    }

    pub(super) fn prepare(
        &self,
        query: &Query,
        projects: &[String],
        deadline: &Deadline,
    ) -> Result<(Node, Coverage<'_>)> {
        let mut root = Node::compile(query, &self.settings, &self.cancel)?;
        let mut coverage = Coverage::new(self, projects.iter().filter(|name| root.may_match_in(name)))?;
        self.read_history(root.history_terms(), &mut coverage, deadline)?;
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
    deadline: &'a Deadline,
    request: &PageRequest,
    incomplete: Vec<String>,
    mut notice: impl FnMut(&File<'a>, Option<Rank>, Option<&FileMatch>, &mut Reader<'a>) -> Result<()>,
) -> Result<SearchPage> {
    let mut page = SearchPage { total_is_exact: true, incomplete, ..Default::default() };
    let end = request.start.saturating_add(request.files);
    let mut lines = 0;
    let mut take = |file, rank, reader: &mut _| {
        let is_shown = (request.start..end).contains(&page.total_files) && lines < request.lines_in_all;
        let shown = is_shown.then(|| tester.lines(&file, request.lines_per_file, reader)).transpose()?;
        notice(&file, rank, shown.as_ref(), reader)?;
        lines += shown.as_ref().map_or(0, |shown| shown.lines.len());
        page.files.extend(shown);
        page.total_is_exact = page.total_files != end.max(request.files_to_count)
            || is_quick_to_count(tester, deadline, request.blocks_to_count)?;
        page.total_files += 1;
        Ok(if page.total_is_exact { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    // A preference comes before all that a rank tells.
    let is_by_rank = tester.root.preferred().is_empty();
    let outcome = match request.order {
        Order::Rank => in_rank_order(tester, deadline, |_, rank, _| Ok(is_by_rank.then_some(rank)), take),
        order => in_sorted_order(tester, deadline, order, |file, (), reader| take(file, None, reader)),
    };
    page.total_is_exact &= !note_time_out(outcome, deadline, &mut page.incomplete)?;
    page.is_timed_out = deadline.is_timed_out();
    Ok(page)
}

/// Whether every file can be tested within `blocks`. The cheap reasons why not come first, since finding the blocks
/// that hold a letter or two takes a scan of most of the vocabulary.
fn is_quick_to_count(tester: &Tester, deadline: &Deadline, blocks: usize) -> Result<bool> {
    let Tester { view, projects, root } = *tester;
    if !view.is_unrestricted() {
        // Blocks are shared, so their number would tell whether a closed project has the text.
        let files = |project| Ok(candidates(tester, project, Closeness::Part, deadline)?.count_ones(..));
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
