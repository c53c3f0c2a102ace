//! Builds one segment on all cores.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::analyses::AnalysesWriter;
use crate::table::Destination;
use crate::terms::{Inverter, SortedRun, TERMS_VERSION, write_terms};
use crate::text::{TextPacker, TextWriter};
use crate::{Id, ItemKey, NewAnalysis, NewContent, Result, Segment, Snapshot};

/// The memory that all threads together may use for unsorted terms. What the caller holds is taken off, down to the
/// minimum.
const INVERTER_BYTES: usize = 320 << 20;
const MIN_INVERTER_BYTES: usize = 96 << 20;

/// More threads than this would have too small a share of that memory.
const MAX_THREADS: usize = 24;

/// One thread's handle for adding contents and analyses to a new segment.
pub struct SegmentWorker<'a> {
    segment: u32,
    /// Whatever this snapshot holds already is not stored again.
    existing: &'a Snapshot,
    text: &'a TextWriter,
    analyses: &'a AnalysesWriter,
    packer: TextPacker<'a>,
    inverter: Inverter,
}

impl SegmentWorker<'_> {
    /// Stores the content, unless one with this key is stored already.
    pub fn add_content(&mut self, key: &ItemKey, content: &NewContent) -> Result<Id> {
        if let Some(id) = self.existing.find(|segment| Ok(segment.text()?.find(key)?))? {
            return Ok(id);
        }
        let (ordinal, is_new) = self.text.claim(key);
        if is_new {
            self.packer.add(ordinal, key, content, &mut |block, text| self.inverter.add_block(block, text))?;
        }
        Ok(Id { segment: self.segment, ordinal })
    }

    /// Calls `analyse` only if no analysis with this key is stored yet.
    pub fn add_analysis(&mut self, key: &ItemKey, analyse: impl FnOnce() -> NewAnalysis) -> Result<Id> {
        if let Some(id) = self.existing.find(|segment| Ok(segment.analyses()?.find(key)?))? {
            return Ok(id);
        }
        let (ordinal, is_new) = self.analyses.claim(key);
        if is_new {
            self.analyses.add(ordinal, key, &analyse())?;
        }
        Ok(Id { segment: self.segment, ordinal })
    }

    fn finish(mut self) -> Result<Vec<SortedRun>> {
        self.packer.flush(&mut |block, text| self.inverter.add_block(block, text))?;
        self.inverter.finish()
    }
}

/// Calls `add` on each job, in parallel, and returns its results in order. There is no segment if nothing was new.
///
/// The threads are not rayon's, so that a server's searches do not queue behind a build.
pub fn write_segment<J: Sync, R: Send>(
    segment: u32,
    existing: &Snapshot,
    destination: &Destination,
    bytes_held: usize,
    jobs: &[J],
    add: impl Fn(&J, &mut SegmentWorker) -> Result<R> + Sync,
) -> Result<(Option<Segment>, Vec<R>)> {
    let (text, analyses) = (TextWriter::create(destination)?, AnalysesWriter::create(destination)?);
    let threads = rayon::current_num_threads().min(MAX_THREADS).min(jobs.len()).max(1);
    let budget = INVERTER_BYTES.saturating_sub(bytes_held).max(MIN_INVERTER_BYTES);
    let next_job = AtomicUsize::new(0);
    let work = || {
        let inverter = Inverter::new(destination.clone(), budget / threads);
        let packer = TextPacker::new(&text);
        let mut worker = SegmentWorker { segment, existing, text: &text, analyses: &analyses, packer, inverter };
        let mut results = Vec::new();
        loop {
            let number = next_job.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(number) else { return Ok((results, worker.finish()?)) };
            // One failure stops the other threads too.
            results.push((number, add(job, &mut worker).inspect_err(|_| next_job.store(jobs.len(), Relaxed))?));
        }
    };
    let outcomes: Result<Vec<_>> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(joined).collect()
    });
    let (results, runs): (Vec<_>, Vec<_>) = outcomes?.into_iter().unzip();
    let mut results: Vec<(usize, R)> = results.into_iter().flatten().collect();
    results.sort_unstable_by_key(|(number, _)| *number);
    let results = results.into_iter().map(|(_, result)| result).collect();
    if text.is_empty() && analyses.is_empty() {
        return Ok((None, results));
    }

    let runs: Vec<SortedRun> = runs.into_iter().flatten().collect();
    let block_count = text.block_count();
    // The terms are merged while the disk takes the text.
    let (text, analyses, terms) = thread::scope(|scope| {
        let (text, analyses) = (scope.spawn(|| text.finish()), scope.spawn(|| analyses.finish()));
        let terms = write_terms(&runs, block_count, destination);
        (joined(text), joined(analyses), terms)
    });
    let (text, analyses, terms) = (Arc::new(text?), Arc::new(analyses?), Arc::new(terms?));
    Ok((Some(Segment { text, analyses, terms, terms_version: TERMS_VERSION, usage: None }), results))
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
