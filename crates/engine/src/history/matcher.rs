//! Puts a [`CommitFilter`] to commits, with the repository's answers cached.

use std::collections::HashSet;

use parking_lot::Mutex;
use symtrail_protocol::{CommitFilter, Pattern, PatternOptions};
use symtrail_query::Case;
use symtrail_vcs::{ChangeFilter, ChangeScan, Changeset, FileChange};

use super::archive::{Archive, CommitChunk};
use crate::engine::{MESSAGES, SEARCHES};
use crate::error::{Error, Result};

type LinePredicate = dyn Fn(&[u8]) -> bool + Sync;

pub struct CompiledFilter<'a> {
    pub written: &'a CommitFilter,
    is_sought_line: Option<Box<LinePredicate>>,
    author: Option<Pattern>,
    message: Option<Pattern>,
}

impl<'a> CompiledFilter<'a> {
    pub fn new(written: &'a CommitFilter) -> Result<CompiledFilter<'a>> {
        written.check().map_err(Error::Invalid)?;
        let compile = |regex: &Option<String>| {
            let options = PatternOptions { case: Case::Smart, ..Default::default() };
            regex.as_ref().map(|regex| Pattern::new(&[regex], options)).transpose()
        };
        let (author, message) = (compile(&written.author)?, compile(&written.message)?);
        let pattern = written.changed_line_pattern()?.filter(|_| written.regex.is_some());
        let is_sought_line =
            pattern.map(|it| Box::new(move |line: &[u8]| it.find(line, 0).is_some()) as Box<LinePredicate>);
        Ok(CompiledFilter { written, is_sought_line, author, message })
    }

    pub fn asks_about_commits(&self) -> bool {
        self.author.is_some() || self.message.is_some() || self.written.since.or(self.written.until).is_some()
    }

    pub fn admits(&self, commit: &Changeset) -> bool {
        let is_in = |pattern: &Option<Pattern>, text: &str| {
            pattern.as_ref().is_none_or(|it| it.find(text.as_bytes(), 0).is_some())
        };
        self.written.since.is_none_or(|since| commit.time >= since)
            && self.written.until.is_none_or(|until| commit.time <= until)
            && is_in(&self.message, &commit.message)
            && is_in(&self.author, &format!("{} <{}>", commit.author, commit.author_email))
    }
}

/// Puts a filter to some commits at a time, from several threads.
pub struct RunMatcher<'a> {
    archive: &'a Archive<'a>,
    filter: &'a CompiledFilter<'a>,
    /// `None` if the changes do not matter.
    pub paths: Option<&'a [Vec<u8>]>,
    pub scan: Box<dyn ChangeScan + 'a>,
    /// What is asked of changes.
    question: Vec<u8>,
    /// The digests of the runs in which it finds nothing. Most are such, so they share one entry of the cache.
    barren: Mutex<HashSet<[u8; blake3::OUT_LEN]>>,
    barren_at_start: usize,
}

impl Drop for RunMatcher<'_> {
    fn drop(&mut self) {
        let barren = self.barren.get_mut();
        if barren.len() > self.barren_at_start {
            self.archive.keep(SEARCHES, &self.question, &Vec::from_iter(barren.iter().flatten().copied()));
        }
    }
}

impl<'a> RunMatcher<'a> {
    pub fn new(
        archive: &'a Archive<'a>,
        filter: &'a CompiledFilter<'a>,
        paths: Option<&'a [Vec<u8>]>,
    ) -> Result<RunMatcher<'a>> {
        let line = filter.is_sought_line.as_deref();
        let changes = ChangeFilter { paths: paths.unwrap_or_default(), text: filter.written.text.as_deref(), line };
        let scan = archive.repository.scan(changes, rayon::current_num_threads(), archive.cancel)?;
        let question = format!(
            "{:?}",
            (paths, &filter.written.text, &filter.written.regex, archive.repository.shallow_commits()?)
        )
        .into_bytes();
        let barren =
            HashSet::from_iter(archive.cached(SEARCHES, &question).unwrap_or_default().as_chunks().0.iter().copied());
        Ok(RunMatcher { archive, filter, paths, scan, question, barren_at_start: barren.len(), barren: barren.into() })
    }

    /// The commits that pass, in order, each with the changes that do.
    pub fn matches(&self, run: &[u8]) -> symtrail_vcs::Result<Vec<(Changeset, Vec<FileChange>)>> {
        let (RunMatcher { archive, filter, paths, scan, barren, .. }, mut ids) = (self, run.to_vec());
        if filter.asks_about_commits() || paths.is_none() {
            let read = || archive.repository.commits(run, archive.cancel);
            let mut commits = archive.remembered_value(MESSAGES, &[b"commits\n", run].concat(), read)?;
            commits.retain(|commit| filter.admits(commit));
            if paths.is_none() || commits.is_empty() {
                return Ok(commits.into_iter().map(|commit| (commit, Vec::new())).collect());
            }
            ids = id_lines(commits.iter());
        }
        let (digest, question) = (blake3::hash(&ids), [&self.question[..], &ids].concat());
        if barren.lock().contains(digest.as_bytes()) {
            return Ok(Vec::new());
        }
        if let Some(found) = archive.cached_value(SEARCHES, &question) {
            return Ok(found);
        }
        let found = scan.matches(&ids)?;
        match found.is_empty() {
            true => drop(barren.lock().insert(digest.into())),
            false => archive.keep_value(SEARCHES, &question, &found),
        }
        Ok(found)
    }
}

pub fn id_lines<'a>(commits: impl Iterator<Item = &'a Changeset>) -> CommitChunk {
    symtrail_vcs::one_per_line(commits.map(|commit| &commit.id))
}
