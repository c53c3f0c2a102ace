//! The order of ranked search. Files that the query prefers come first, and then in order of closeness; then
//! main code, tests, generated code; then those that define the name as a type, a function or anything else, and
//! those that declare it; and last by project and path.
//!
//! The index can say which files may reach each rank, and the order within one needs no text. So candidates are
//! read in their final order, and a page is done as soon as it is full.

use std::ops::ControlFlow;

use rayon::prelude::*;
use symtrail_index::{BitSet, EntryPosition};
use symtrail_protocol::{Cancel, FileCategory, MatchRole, Prominence, RankKey};
use symtrail_query::Closeness;

use super::ordered::for_each_ordered;
use super::reader::TextReader;
use super::term::Term;
use super::tester::Tester;
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::indexed_file::File;
use crate::view::Indexed;

const POSITIONS_PER_TASK: usize = 2048;

const PROMINENCES: [Prominence; 3] = [Prominence::Type, Prominence::Function, Prominence::Other];

/// Calls `work` on each matching file, on any thread, and `take` on each result in rank order.
pub fn in_rank_order<'a, R: Send>(
    tester: &Tester<'a>,
    cancel: &'a Cancel,
    work: impl Fn(&File<'a>, RankKey, &mut TextReader<'a>) -> Result<R> + Sync,
    mut take: impl FnMut(File<'a>, R, &mut TextReader<'a>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let root = tester.root;
    let reader = &mut TextReader::new(tester.view, cancel);
    let mut queues: Vec<Queue> = tester.projects.iter().map(Queue::new).collect();
    let is_reached =
        |grade: &Closeness| *grade == Closeness::ExactWord || root.terms().any(|term| term.matcher.can_be(*grade));
    // A file that only declares a name does not match `defs:`.
    let declares = (!root.wanted_terms().all(Term::needs_outlines)).then_some(MatchRole::Declares);
    let tiers = root.preferred().into_iter().map(|(node, _)| Some(node)).chain([None]).enumerate();
    let grades = |tier| Closeness::ALL.into_iter().filter(is_reached).map(move |closeness| (tier, closeness));
    for ((boost, preferred), closeness) in tiers.flat_map(grades) {
        for queue in &mut queues {
            cancel.check()?;
            queue.candidates = candidates(tester, queue.project, closeness, cancel)?;
            if closeness == Closeness::ExactWord {
                queue.lacks_preferred.clear();
            }
            if let Some(node) = preferred {
                tester.candidate_files(node, queue.project, Closeness::Part)?.inspect(|it| queue.candidates &= it);
            }
        }
        // Of thousands of projects, most have no candidate.
        let hopeful = Vec::from_iter((0..queues.len()).filter(|&number| !queues[number].candidates.is_clear()));
        let of_names =
            PROMINENCES.map(MatchRole::Defines).into_iter().chain(declares).filter(|_| closeness <= Closeness::Word);
        let roles = of_names.chain([MatchRole::Mentions]);
        for (category, role) in FileCategory::ALL.into_iter().flat_map(|it| roles.clone().map(move |role| (it, role))) {
            let waiting =
                hopeful.iter().map(|&number| queues[number].waiting(tester, role)).collect::<Result<Vec<_>>>()?;
            let file_at = |number: usize, position: EntryPosition| {
                let project = &tester.projects[number];
                let record = project.catalogue.record(position)?;
                if record.is_none_or(|record| FileInfo::of(&record).category() != category) {
                    return Ok(None);
                }
                Ok(File::at(project, position)?.map(|file| (file, (number, position))))
            };
            let places = hopeful
                .iter()
                .zip(&waiting)
                .flat_map(|(&number, files)| files.ones().map(move |position| (number, position)));
            let rank = RankKey { boost, closeness, category, role };
            let flow = for_each_ordered(
                reader,
                places.filter_map(|(number, position)| file_at(number, position).transpose()),
                |file, place, reader| {
                    cancel.check()?;
                    if !preferred.map_or(Ok(true), |node| tester.passes(node, file, Closeness::Part, reader))? {
                        return Ok(Some((*file, *place, None)));
                    }
                    let passes = tester.passes(root, file, closeness, reader)? && has_role(tester, file, rank, reader)?;
                    passes.then(|| Ok((*file, *place, Some(work(file, rank, reader)?)))).transpose()
                },
                |(file, (number, position), result), reader| {
                    let Some(result) = result else {
                        queues[number].lacks_preferred.grow_and_insert(position);
                        return Ok(ControlFlow::Continue(()));
                    };
                    queues[number].taken.grow_and_insert(position);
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

fn has_role(tester: &Tester, file: &File, rank: RankKey, reader: &mut TextReader) -> Result<bool> {
    Ok(match rank.role {
        MatchRole::Defines(prominence) => tester.defines(file, prominence, rank.closeness, reader)?,
        MatchRole::Declares => {
            let outline = reader.outline(file)?;
            tester.root.wanted_terms().any(|term| term.declarations(&outline).next().is_some())
        }
        MatchRole::Mentions => true,
    })
}

/// The files of one project that are still to be ranked.
struct Queue<'a> {
    project: &'a Indexed<'a>,
    candidates: BitSet,
    taken: BitSet,
    /// The files that were read in vain for the part of the query that is now preferred.
    lacks_preferred: BitSet,
    /// For each of [`PROMINENCES`], the files that may define a name so. Looked up on first need.
    defining: [Option<BitSet>; PROMINENCES.len()],
}

impl<'a> Queue<'a> {
    fn new(project: &'a Indexed<'a>) -> Queue<'a> {
        let (candidates, taken, lacks_preferred, defining) = Default::default();
        Queue { project, candidates, taken, lacks_preferred, defining }
    }

    fn waiting(&mut self, tester: &Tester, role: MatchRole) -> Result<BitSet> {
        // The tags of other definitions list declarations too.
        let sort = match role {
            MatchRole::Defines(sort) => Some(sort),
            MatchRole::Declares => Some(Prominence::Other),
            MatchRole::Mentions => None,
        };
        let mut files = match sort.map(|sort| (sort, &mut self.defining[sort as usize])) {
            Some((_, Some(defining))) => &*defining & &self.candidates,
            Some((sort, unknown)) => &*unknown.insert(tester.files_defining(self.project, sort)?) & &self.candidates,
            None => self.candidates.clone(),
        };
        files.difference_with(&self.taken);
        files.difference_with(&self.lacks_preferred);
        Ok(files)
    }
}

/// The positions that may hold a file that matches this closely.
pub fn candidates(tester: &Tester, project: &Indexed, closeness: Closeness, cancel: &Cancel) -> Result<BitSet> {
    if let Some(files) = tester.candidate_files(tester.root, project, closeness)? {
        return Ok(files);
    }
    let end = project.catalogue.positions().end;
    let mut files = BitSet::with_capacity(end);
    if tester.root.terms().next().is_some() {
        files.insert_range(..);
        return Ok(files);
    }
    // With no text to read, handing each file out in its turn would cost several times as much as testing it.
    let sift = |start: EntryPosition| -> Result<Vec<EntryPosition>> {
        cancel.check()?;
        let mut kept = Vec::new();
        for position in start..end.min(start + POSITIONS_PER_TASK) {
            let file = File::at(project, position)?;
            kept.extend(file.filter(|file| tester.root.without_text(file) != Some(false)).map(|_| position));
        }
        Ok(kept)
    };
    let parts = (0..end).into_par_iter().step_by(POSITIONS_PER_TASK).map(sift).collect::<Result<Vec<_>>>()?;
    files.extend(parts.into_iter().flatten());
    Ok(files)
}
