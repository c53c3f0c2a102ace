//! Ranked search. Files come in order of closeness; then main code, tests, generated code; then those that define
//! the name as a type, a function or anything else; and last by project and path.
//!
//! The index can say which files may reach each rank, and the order within one needs no text. So candidates are
//! read in their final order, and a page is done as soon as it is full.

use std::ops::ControlFlow;
use std::time::Duration;

use symtrail_git::Cancel;
use symtrail_index::{BitSet, Position};
use symtrail_query::{Closeness, Query};

use super::condition::Node;
use super::deadline::Deadline;
use super::ordered::for_each_ordered;
use super::reader::Reader;
use super::sorted::{Order, in_sorted_order};
use super::term::Term;
use super::tester::Tester;
use super::{Coverage, File, FileMatch, SearchSink, note_time_out};
use crate::analysis::Prominence;
use crate::browse::missing;
use crate::file_info::{EntryKind, FileInfo};
use crate::{Result, View};

#[derive(Clone)]
pub struct PageRequest {
    /// How many files to pass over.
    pub start: usize,
    pub files: usize,
    pub order: Order,
    pub lines_per_file: usize,
    /// Files are counted up to this number, or to the end of the page.
    pub files_to_count: usize,
    /// The rest are counted only if the whole search takes no more than this many blocks of text.
    pub blocks_to_count: usize,
    pub time_limit: Duration,
    /// Ends the reading of history.
    pub cancel: Cancel,
}

impl Default for PageRequest {
    fn default() -> PageRequest {
        PageRequest {
            start: 0,
            files: 25,
            order: Order::Rank,
            lines_per_file: 10,
            files_to_count: 0,
            blocks_to_count: 128,
            time_limit: Duration::from_secs(10),
            cancel: Cancel::default(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SearchPage {
    pub files: Vec<FileMatch>,
    /// If it is not exact, there are at least this many.
    pub total_files: usize,
    pub total_is_exact: bool,
    /// What was not searched, in words.
    pub incomplete: Vec<String>,
}

impl View {
    pub fn search_page(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(self, request.time_limit);
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects, &deadline, &request.cancel)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let mut page = SearchPage { total_is_exact: true, incomplete, ..Default::default() };
        let end = request.start.saturating_add(request.files);
        let take = |file, (), reader: &mut _| {
            if (request.start..end).contains(&page.total_files) {
                page.files.push(tester.lines(&file, request.lines_per_file, reader)?);
            }
            page.total_is_exact = page.total_files != end.max(request.files_to_count)
                || tester.blocks_at_most()? <= request.blocks_to_count;
            page.total_files += 1;
            Ok(if page.total_is_exact { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let outcome = match request.order {
            Order::Rank => in_rank_order(&tester, &deadline, |_, _| Ok(()), take),
            order => in_sorted_order(&tester, &deadline, order, take),
        };
        page.total_is_exact &= !note_time_out(outcome, &deadline, &mut page.incomplete)?;
        Ok(page)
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
        let (root, Coverage { projects, mut incomplete }) =
            self.prepare(query, projects, &deadline, &Cancel::default())?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let lines = |file: &_, reader: &mut _| tester.lines(file, usize::MAX, reader);
        let outcome = in_rank_order(&tester, &deadline, lines, |_, found, _| Ok(deadline.paused(|| sink(found))));
        note_time_out(outcome, &deadline, &mut incomplete)?;
        Ok(incomplete)
    }

    /// A page of just this file, if it matches.
    pub fn search_file(&self, query: &Query, project: &str, path: &[u8], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(self, request.time_limit);
        let mut root = Node::compile(query, &self.settings)?;
        let mut coverage = Coverage::new(self, [&project.to_owned()])?;
        self.read_history(root.history_terms(), &mut coverage, &deadline, &request.cancel)?;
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

        let tester = Tester { view: self, projects: &projects, root: &root };
        let reader = &mut Reader::new(self, &deadline);
        let outcome = tester.passes(&root, &file, Closeness::Part, reader).and_then(|passes| {
            page.files.extend(passes.then(|| tester.lines(&file, request.lines_per_file, reader)).transpose()?);
            Ok(())
        });
        note_time_out(outcome, &deadline, &mut page.incomplete)?;
        page.total_files = page.files.len();
        Ok(page)
    }

    fn prepare(
        &self,
        query: &Query,
        projects: &[String],
        deadline: &Deadline,
        cancel: &Cancel,
    ) -> Result<(Node, Coverage<'_>)> {
        let mut root = Node::compile(query, &self.settings)?;
        let mut coverage = Coverage::new(self, projects.iter().filter(|name| root.may_match_in(name)))?;
        self.read_history(root.history_terms(), &mut coverage, deadline, cancel)?;
        coverage.note_unread(|file| file.info.kind == EntryKind::Folder || root.without_text(file).is_none())?;
        if root.terms().any(Term::needs_outlines) {
            coverage.note_old_analyses();
        }
        Ok((root, coverage))
    }
}

/// Main code, tests, generated code.
pub(super) const STANDINGS: usize = 3;

pub(super) fn standing_of(info: FileInfo) -> usize {
    if info.is_generated { 2 } else { usize::from(info.is_test) }
}

/// Calls `work` on each matching file, on any thread, and `take` on each result in rank order.
fn in_rank_order<'a, R: Send>(
    tester: &Tester<'a>,
    deadline: &'a Deadline,
    work: impl Fn(&File<'a>, &mut Reader<'a>) -> Result<R> + Sync,
    mut take: impl FnMut(File<'a>, R, &mut Reader<'a>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (root, projects) = (tester.root, tester.projects);
    let reader = &mut Reader::new(tester.view, deadline);
    let mut taken = vec![BitSet::new(); projects.len()];
    let is_reached =
        |grade: &Closeness| *grade == Closeness::ExactWord || root.terms().any(|term| term.matcher.can_be(*grade));
    for closeness in Closeness::ALL.into_iter().filter(is_reached) {
        let mut candidates = Vec::new();
        for project in projects {
            deadline.check()?;
            let files = tester.candidate_files(root, project, closeness)?;
            candidates.push(files.unwrap_or_else(|| project.catalogue.positions().collect()));
        }
        let sorts = [Prominence::Type, Prominence::Function, Prominence::Other].map(Some);
        let passes = || sorts.into_iter().filter(move |_| closeness <= Closeness::Word).chain([None]);
        for (standing, defined_as) in (0..STANDINGS).flat_map(|standing| passes().map(move |pass| (standing, pass))) {
            let mut waiting = Vec::new();
            for ((project, candidates), taken) in projects.iter().zip(&candidates).zip(&taken) {
                let defining = defined_as.map(|prominence| tester.files_defining(project, prominence)).transpose()?;
                let mut files = defining.map_or_else(|| candidates.clone(), |defining| &defining & candidates);
                files.difference_with(taken);
                waiting.push(files);
            }
            let file_at = |number: usize, position: Position| {
                let project = &projects[number];
                if project
                    .catalogue
                    .record(position)?
                    .is_none_or(|record| standing_of(FileInfo::of(&record)) != standing)
                {
                    return Ok(None);
                }
                Ok(File::at(project, position)?.map(|file| (file, (number, position))))
            };
            let places = waiting
                .iter()
                .enumerate()
                .flat_map(|(number, files)| files.ones().map(move |position| (number, position)));
            let flow = for_each_ordered(
                reader,
                places.filter_map(|(number, position)| file_at(number, position).transpose()),
                |file, place, reader| {
                    deadline.check()?;
                    let passes = tester.passes(root, file, closeness, reader)?
                        && defined_as
                            .map_or(Ok(true), |prominence| tester.defines(file, prominence, closeness, reader))?;
                    passes.then(|| Ok((*file, *place, work(file, reader)?))).transpose()
                },
                |(file, (number, position), result), reader| {
                    taken[number].grow_and_insert(position);
                    take(file, result, reader)
                },
            )?;
            if flow.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
