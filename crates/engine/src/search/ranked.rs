//! Ranked search. Files come in order of closeness, then main code before tests before generated code, then by
//! project and path.
//!
//! The index can say which files may reach each grade of closeness, and the rest of the order needs no text. So
//! candidates are read in their final order, and a page is done as soon as it is full.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use symtrail_index::{BitSet, BlockCache, Position};
use symtrail_query::{Closeness, Query};

use super::condition::{Node, Tester};
use super::deadline::Deadline;
use super::ordered::for_each_ordered;
use super::{Coverage, File, FileMatch, SearchSink, note_time_out};
use crate::browse::missing;
use crate::file_info::{EntryKind, FileInfo};
use crate::{Result, View};

#[derive(Clone, Debug)]
pub struct PageRequest {
    /// How many files to pass over.
    pub start: usize,
    pub files: usize,
    pub lines_per_file: usize,
    /// Files past the page are counted only if that takes no more than this many blocks of text.
    pub blocks_to_count: usize,
    pub time_limit: Duration,
}

impl Default for PageRequest {
    fn default() -> PageRequest {
        PageRequest {
            start: 0,
            files: 25,
            lines_per_file: 10,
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
    /// What was not searched, in words.
    pub incomplete: Vec<String>,
}

impl View {
    pub fn search_page(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(request.time_limit);
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects)?;
        let tester = Tester { view: self, projects: &projects, root: &root, deadline: &deadline };
        let mut page = SearchPage { total_is_exact: true, incomplete, ..Default::default() };
        let end = request.start.saturating_add(request.files);
        let outcome = in_rank_order(
            &tester,
            |_, _| Ok(()),
            |file, (), cache| {
                if (request.start..end).contains(&page.total_files) {
                    page.files.push(tester.lines(&file, request.lines_per_file, cache)?);
                }
                page.total_is_exact = page.total_files != end || tester.blocks_at_most()? <= request.blocks_to_count;
                page.total_files += 1;
                Ok(if page.total_is_exact { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        );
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
        let deadline = Deadline::new(time_limit);
        let (root, Coverage { projects, mut incomplete }) = self.prepare(query, projects)?;
        let tester = Tester { view: self, projects: &projects, root: &root, deadline: &deadline };
        let lines = |file: &_, cache: &mut _| tester.lines(file, usize::MAX, cache);
        let outcome = in_rank_order(&tester, lines, |_, found, _| Ok(deadline.paused(|| sink(found))));
        note_time_out(outcome, &deadline, &mut incomplete)?;
        Ok(incomplete)
    }

    /// A page of just this file, if it matches.
    pub fn search_file(&self, query: &Query, project: &str, path: &[u8], request: &PageRequest) -> Result<SearchPage> {
        let deadline = Deadline::new(request.time_limit);
        let root = Node::compile(query, &self.settings)?;
        let mut coverage = Coverage::new(self, [&project.to_owned()])?;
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

        let tester = Tester { view: self, projects: &projects, root: &root, deadline: &deadline };
        let cache = &mut BlockCache::default();
        let outcome = tester.passes(&root, &file, Closeness::Part, cache).and_then(|passes| {
            page.files.extend(passes.then(|| tester.lines(&file, request.lines_per_file, cache)).transpose()?);
            Ok(())
        });
        note_time_out(outcome, &deadline, &mut page.incomplete)?;
        page.total_files = page.files.len();
        Ok(page)
    }

    fn prepare(&self, query: &Query, projects: &[String]) -> Result<(Node, Coverage<'_>)> {
        let root = Node::compile(query, &self.settings)?;
        let mut coverage = Coverage::new(self, projects.iter().filter(|name| root.may_match_in(name)))?;
        coverage.note_unread(|file| file.info.kind == EntryKind::Folder || root.without_text(file).is_none())?;
        Ok((root, coverage))
    }
}

/// Main code, tests, generated code.
const STANDINGS: usize = 3;

fn standing(info: FileInfo) -> usize {
    if info.is_generated { 2 } else { usize::from(info.is_test) }
}

/// Calls `work` on each matching file, on any thread, and `take` on each result in rank order.
fn in_rank_order<'a, R: Send>(
    tester: &Tester<'a>,
    work: impl Fn(&File<'a>, &mut BlockCache<'a>) -> Result<R> + Sync,
    mut take: impl FnMut(File<'a>, R, &mut BlockCache<'a>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (root, projects) = (tester.root, tester.projects);
    let taken: Vec<RefCell<BitSet>> = projects.iter().map(|_| RefCell::default()).collect();
    let is_reached = |grade: &Closeness| *grade == Closeness::ExactWord || root.terms().any(|term| term.can_be(*grade));
    for closeness in Closeness::ALL.into_iter().filter(is_reached) {
        let mut candidates = Vec::new();
        for (project, taken) in projects.iter().zip(&taken) {
            let mut files = tester
                .candidate_files(root, project, closeness)?
                .unwrap_or_else(|| project.catalogue.positions().collect());
            files.difference_with(&taken.borrow());
            candidates.push(files);
        }
        let places = (0..STANDINGS).flat_map(|wanted| {
            let numbered = candidates.iter().enumerate();
            numbered.flat_map(move |(number, files)| files.ones().map(move |position| (wanted, number, position)))
        });
        let file_at = |(wanted, number, position): (usize, usize, Position)| {
            let project = &projects[number];
            if project.catalogue.record(position)?.is_none_or(|record| standing(FileInfo::of(&record)) != wanted) {
                return Ok(None);
            }
            Ok(File::at(project, position)?.map(|file| (file, (number, position))))
        };
        let flow = for_each_ordered(
            places.filter_map(|place| file_at(place).transpose()),
            |file, place, cache| match tester.passes(root, file, closeness, cache)? {
                true => Ok(Some((*file, *place, work(file, cache)?))),
                false => tester.deadline.check().map(|()| None),
            },
            |(file, (number, position), result), cache| {
                taken[number].borrow_mut().grow_and_insert(position);
                take(file, result, cache)
            },
        )?;
        if flow.is_break() {
            break;
        }
    }
    Ok(())
}
