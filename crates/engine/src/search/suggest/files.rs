//! Finds files by some letters of their paths, in order.

use std::cmp::Reverse;
use std::ops::Range;

use bstr::ByteSlice;
use rayon::prelude::*;
use symtrail_index::EntryPosition;
use symtrail_protocol::{FoundFile, FoundFiles, FoundRank, Warning};
use symtrail_query::{composed_text, places_in};

use super::check_length;
use super::fuzzy::FuzzyPattern;
use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::search::Coverage;
use crate::search::places::{closeness, files_meant};
use crate::view::{Indexed, View};

/// No more projects are read once those before them had this many entries.
pub const MAX_ENTRIES: usize = 4_000_000;

const MAX_WORDS: usize = 16;

const ENTRIES_PER_TASK: usize = 4096;

/// With the project's number and the position.
type Rank = (FoundRank, usize, EntryPosition);

impl View {
    /// The best `most` files whose `PROJECT/path` has the letters of each word of `typed`, in order.
    pub fn find_files(&self, typed: &str, projects: &[String], most: usize) -> Result<FoundFiles> {
        check_length(typed)?;
        let place = places_in(typed).into_iter().next();
        let Coverage { projects, mut incomplete } = Coverage::new(self, projects)?;
        let line = place.as_ref().map(|place| place.line);
        let path = place.map_or_else(|| typed.trim().trim_end_matches(':').replace('\\', "/"), |place| place.path);
        // Fuzzy matching cannot pass over the folders of another machine.
        let is_pasted = line.is_some()
            || path.starts_with('/')
            || path.starts_with("./")
            || path.starts_with("../")
            || path.contains(":/");
        let meant = if is_pasted { files_meant(&path, &projects)? } else { Vec::new() };
        if !meant.is_empty() {
            let mut finder = PathFinder::new("");
            let describe = |file: &File| {
                let closeness = closeness(&path, file.project.name, file.entry.path).unwrap_or_default();
                let rank = FoundRank::Meant(Reverse(closeness), file.info.category(), file.entry.path.len());
                finder.describe(file, line, rank)
            };
            let files = meant.iter().take(most).map(describe).collect();
            return Ok(FoundFiles { files, total_files: meant.len(), incomplete });
        }
        let typed = &*composed_text(&path);
        if typed.split_whitespace().count() > MAX_WORDS {
            return Err(Error::Invalid(format!("a file is found by at most {MAX_WORDS} words")));
        }
        let (mut tasks, mut entries) = (Vec::new(), 0);
        for (number, project) in projects.iter().enumerate() {
            if entries > MAX_ENTRIES {
                incomplete.push(Warning::TooManyProjects(number));
                break;
            }
            let end = project.catalogue.positions().end;
            entries += end;
            tasks.extend((0..end).step_by(ENTRIES_PER_TASK).map(|at| (number, at..end.min(at + ENTRIES_PER_TASK))));
        }
        let parts = tasks.into_par_iter().map(|(number, positions)| {
            if self.cancel.is_cancelled() {
                return Err(Error::TimedOut);
            }
            let mut ranks = PathFinder::new(typed).ranks(&projects[number], number, positions)?;
            let total = ranks.len();
            ranks.sort_unstable();
            ranks.truncate(most);
            Ok((total, ranks))
        });
        let (totals, ranks): (Vec<usize>, Vec<Vec<Rank>>) = parts.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let mut ranks = ranks.concat();
        ranks.sort_unstable();

        let (mut finder, mut files) = (PathFinder::new(typed), Vec::new());
        for (rank, number, position) in ranks.into_iter().take(most) {
            files.extend(File::at(&projects[number], position)?.map(|file| finder.describe(&file, line, rank)));
        }
        Ok(FoundFiles { files, total_files: totals.iter().sum(), incomplete })
    }
}

struct PathFinder(FuzzyPattern);

impl PathFinder {
    fn new(typed: &str) -> PathFinder {
        PathFinder(FuzzyPattern::new(typed))
    }

    fn ranks(&mut self, project: &Indexed, number: usize, positions: Range<EntryPosition>) -> Result<Vec<Rank>> {
        let (mut ranks, mut whole) = (Vec::new(), format!("{}/", composed_text(project.name)));
        let path_start = whole.len();
        for position in positions {
            let Some(File { entry, info, .. }) = File::at(project, position)? else { continue };
            whole.truncate(path_start);
            whole.push_str(&composed_text(&entry.path.to_str_lossy()));
            if let Some(score) = self.0.score(&whole) {
                ranks.push((
                    FoundRank::Letters(Reverse(score), info.is_test || info.is_generated, entry.path.len()),
                    number,
                    position,
                ));
            }
        }
        Ok(ranks)
    }

    fn describe(&mut self, file: &File, line: Option<u32>, rank: FoundRank) -> FoundFile {
        let stored = file.entry.path.to_str_lossy();
        let path = composed_text(&stored);
        let mut matched = self.0.offsets(&path);
        if path != stored {
            // An offset in the composed path belongs to the first stored character that reaches it.
            let ends = stored.char_indices().map(|(at, c)| (at, composed_text(&stored[..at + c.len_utf8()]).len()));
            let letters: Vec<(usize, usize)> = ends.collect();
            let start_of = |offset| letters.iter().find(|(_, end)| *end > offset);
            matched = matched.into_iter().filter_map(start_of).map(|(at, _)| *at).collect();
        }
        matched.sort_unstable();
        matched.dedup();
        FoundFile { project: file.project.name.to_owned(), path: file.entry.path.to_vec(), matched, line, rank }
    }
}
