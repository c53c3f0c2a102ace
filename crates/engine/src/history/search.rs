//! Finds commits: by what they changed, by their author, message or date, or by the lines of one definition.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::thread;
use std::time::Instant;

use bstr::ByteSlice;
use symtrail_protocol::{ChangedFile, CommitFilter, FoundCommit, HistoryGap, Location, LogEntry, PastPath};
use symtrail_vcs::{Changeset, LineChange, ObjectId, Tags};

use super::archive::{Archive, CommitChunk, reading_ahead};
use super::log::{changed_file, plain};
use super::matcher::{CompiledFilter, RunMatcher, id_lines};
use super::{History, PastNode, commit_id};
use crate::engine::SEARCHES;
use crate::error::{Error, Result};

/// A plain log is read in batches, which double from this size.
const FIRST_BATCH: usize = 100;

/// What one repository is asked.
pub struct CommitSearch<'a> {
    pub filter: &'a CompiledFilter<'a>,
    /// Of the file as it is now.
    pub lines: Option<RangeInclusive<u32>>,
    pub revision: Option<&'a str>,
    /// How many commits an earlier request has dealt with.
    pub skip: usize,
    /// The most commits that the sink will take.
    pub most: usize,
    /// It stops at the first chance after this.
    pub until: Option<Instant>,
}

/// How a search of one repository ended.
#[derive(Default)]
pub struct SearchProgress {
    /// How many commits have been dealt with, skipped ones included.
    pub passed: usize,
    pub is_done: bool,
    pub gap: Option<HistoryGap>,
}

/// Takes a commit, and the sides of its files.
pub type CommitSink<'s> = dyn FnMut(FoundCommit, Vec<PastNode>) -> ControlFlow<()> + 's;

impl History<'_> {
    /// Gives the commits that match to `sink`, newest first. `progress` is kept true even if it fails.
    pub fn search(&self, search: &CommitSearch, progress: &mut SearchProgress, sink: &mut CommitSink) -> Result<()> {
        *progress = SearchProgress { passed: search.skip, ..Default::default() };
        let Some((start, path, is_folder)) = self.log_start(search.revision)? else {
            progress.is_done = true;
            return Ok(());
        };
        let tags = self.repository.tags(&self.view.cancel)?;
        let source = self.view.settings.source_name(&self.location.project);
        let archive =
            Archive { engine: &self.view.engine, source, repository: &*self.repository, cancel: &self.view.cancel };
        let mut searcher = Searcher { history: self, search, archive: &archive, tags, progress, sink };
        searcher.progress.gap = (!self.repository.shallow_commits()?.is_empty()).then_some(HistoryGap::ShallowClone);
        let flow = match &search.lines {
            Some(lines) => searcher.follow_lines(&start, &path, lines)?,
            None if search.filter.written.asks_about_changes() && !is_folder => searcher.search_file(&start, &path)?,
            None if *search.filter.written == CommitFilter::default() || !is_folder => {
                searcher.filter_log(&start, &path, is_folder)?
            }
            None => searcher.search_folder(&start, &path)?,
        };
        progress.is_done = flow.is_continue();
        Ok(())
    }

    /// The lines at `start` that `lines` of today's file come from. `None` if all of them are new.
    fn committed_lines(&self, start: &ObjectId, lines: &RangeInclusive<u32>) -> Result<Option<RangeInclusive<u32>>> {
        let numbers = self.line_numbers_at(start.as_str())?;
        let wanted = (1..).zip(numbers).filter(|(now, _)| lines.contains(now));
        let then = Vec::from_iter(wanted.filter_map(|(_, then)| then));
        Ok(then.first().zip(then.last()).map(|(first, last)| *first as u32..=*last as u32))
    }
}

struct Searcher<'a, 's> {
    history: &'a History<'a>,
    search: &'a CommitSearch<'a>,
    archive: &'a Archive<'a>,
    tags: Tags,
    progress: &'a mut SearchProgress,
    sink: &'a mut CommitSink<'s>,
}

impl Searcher<'_, '_> {
    /// Counts the commit as dealt with, even if the sink then ends the search.
    fn give(&mut self, commit: Changeset, found: Changed, nodes: Vec<PastNode>) -> ControlFlow<()> {
        let Changed { path, files, lines } = found;
        let entry = LogEntry { tags: self.tags.of(&commit.id), commit: plain(commit), path, files: Vec::new() };
        let repository = Location::new(&self.history.location.project, self.history.top());
        self.progress.passed += 1;
        (self.sink)(FoundCommit { repository, entry, files, lines }, nodes)
    }

    fn is_out_of_patience(&self) -> bool {
        self.search.until.is_some_and(|until| Instant::now() > until)
    }

    /// The log that the site shows, with its merges and renames.
    fn filter_log(&mut self, start: &ObjectId, path: &[u8], is_folder: bool) -> Result<ControlFlow<()>> {
        let is_filtered = self.search.filter.asks_about_commits();
        loop {
            let from = self.progress.passed;
            let count = if is_filtered {
                from.max(FIRST_BATCH)
            } else {
                from.max(FIRST_BATCH).min(self.search.most.saturating_add(1))
            };
            let (rows, gap) = self.history.log_rows(start, path, is_folder, from..from + count)?;
            let is_last = rows.len() < count;
            self.progress.gap = gap;
            for (commit, path) in rows {
                if !self.search.filter.admits(&commit) {
                    self.progress.passed += 1;
                } else if self.give(commit, Changed { path, ..Default::default() }, Vec::new()).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if is_last {
                return Ok(ControlFlow::Continue(()));
            }
        }
    }

    /// Searches only the commits of the file's log, under all the names that it has had.
    fn search_file(&mut self, start: &ObjectId, path: &[u8]) -> Result<ControlFlow<()>> {
        let (rows, gap) = self.history.log_rows(start, path, false, 0..i32::MAX as usize)?;
        self.progress.gap = gap;
        let names = rows.iter().filter_map(|(_, name)| name.as_deref()).chain([path]);
        let mut names = Vec::from_iter(names.map(|name| self.history.scope.to_repository(name)));
        names.sort();
        names.dedup();
        let ids = id_lines(rows.iter().skip(self.search.skip).map(|(commit, _)| commit));
        self.search_runs(&RunMatcher::new(self.archive, self.search.filter, Some(&names))?, [Ok(ids)].into_iter())
    }

    fn search_folder(&mut self, start: &ObjectId, path: &[u8]) -> Result<ControlFlow<()>> {
        let (filter, scope) = (self.search.filter, &self.history.scope);
        let paths = [scope.to_repository(path)];
        let needs_changes = filter.written.asks_about_changes() || !paths[0].is_empty() || scope.may_hide_commits();
        let matcher = RunMatcher::new(self.archive, filter, needs_changes.then_some(&paths[..]))?;
        self.search_runs(&matcher, self.archive.runs_from(&*matcher.scan, start, self.search.skip)?)
    }

    fn search_runs(
        &mut self,
        matcher: &RunMatcher,
        runs: impl Iterator<Item = symtrail_vcs::Result<CommitChunk>>,
    ) -> Result<ControlFlow<()>> {
        let (filter, needs_changes) = (self.search.filter, matcher.paths.is_some());
        let shallow = self.history.repository.shallow_commits()?;
        let read = |run: symtrail_vcs::Result<CommitChunk>| run.and_then(|run| Ok((matcher.matches(&run)?, run)));
        thread::scope(|threads| {
            for outcome in reading_ahead(threads, runs, &read) {
                let (matches, run) = outcome?;
                let before = self.progress.passed;
                let mut positions = (before..).zip(run.lines());
                for (commit, changes) in matches {
                    let position = positions.find(|(_, id)| *id == commit.id.as_str().as_bytes());
                    self.progress.passed = position.map_or(self.progress.passed, |(position, _)| position);
                    let sides = self.history.shown_sides(&commit, changes);
                    // A commit that has lost its parents seems to add every file.
                    if needs_changes && (sides.is_empty() || shallow.contains(&commit.id)) {
                        continue;
                    }
                    let files =
                        sides.iter().filter(|_| filter.written.asks_about_changes()).map(changed_file).collect();
                    let found = Changed { path: Some(self.history.location.path.clone()), files, lines: None };
                    if self.give(commit, found, sides.into_iter().flatten().flatten().collect()).is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                self.progress.passed = before + run.lines().count();
                if self.is_out_of_patience() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn follow_lines(&mut self, start: &ObjectId, path: &[u8], lines: &RangeInclusive<u32>) -> Result<ControlFlow<()>> {
        let (History { repository, scope, .. }, CommitSearch { filter, skip, most, .. }) = (self.history, self.search);
        let Some(lines) = self.history.committed_lines(start, lines)? else {
            return Err(Error::NotFound("these lines have no history, since none of them is committed".to_owned()));
        };
        let count = if *filter.written == CommitFilter::default() { most.saturating_add(skip + 1) } else { usize::MAX };
        let full_path = scope.to_repository(path);
        let question = format!("{:?}", ("lines", start, &full_path, &lines, count, repository.shallow_commits()?));
        let ask = || repository.line_log(start, &full_path, &lines, count, self.archive.cancel);
        let changes = self.archive.remembered_value(SEARCHES, question.as_bytes(), ask)?;

        // Like a file's log, it ends where the lines came into the project.
        let inside = changes.into_iter().map_while(|change| Some((scope.to_project(&change.path, false)?, change)));
        let inside = Vec::from_iter(inside.skip(*skip));
        let wanted = match filter.written.asks_about_changes() {
            true => {
                let ids = id_lines(inside.iter().map(|(_, change)| &change.commit));
                let names = inside.iter().flat_map(|(_, change)| change.old_path.iter().chain([&change.path]).cloned());
                let names = Vec::from_iter(std::collections::BTreeSet::from_iter(names));
                let matches = RunMatcher::new(self.archive, filter, Some(&names))?.matches(&ids)?;
                Some(HashSet::<ObjectId>::from_iter(matches.into_iter().map(|(commit, _)| commit.id)))
            }
            false => None,
        };
        for (path, LineChange { commit, old_path, lines, .. }) in inside {
            if !filter.admits(&commit) || wanted.as_ref().is_some_and(|wanted| !wanted.contains(&commit.id)) {
                self.progress.passed += 1;
                continue;
            }
            let side = |commit: &ObjectId, path| PastPath { commit: commit_id(commit), path, is_folder: false };
            let old_path = old_path.and_then(|old| scope.to_project(&old, false));
            let before = commit.parents.first().zip(old_path).map(|(parent, old)| side(parent, old));
            let after = Some(side(&commit.id, path.clone()));
            let file = ChangedFile { is_edited: before.is_some(), before, after, modes: None };
            if self
                .give(commit, Changed { path: Some(path), files: vec![file], lines: Some(lines) }, Vec::new())
                .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The parts of a [`FoundCommit`] that depend on the kind of search.
#[derive(Default)]
struct Changed {
    path: Option<Vec<u8>>,
    files: Vec<ChangedFile>,
    lines: Option<RangeInclusive<u32>>,
}
