//! Runs batches of units on worker processes, and stores each result as it arrives.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::batches::{Batch, PREAMBLE_COST};
use super::database::Unit;
use super::leading_includes::IncludeScanner;
use super::mounts::Mounts;
use super::process::{NoReply, POLL_INTERVAL, Worker};
use super::protocol::{Sharing, Task, WorkerRequest};
use super::record::{Input, ParsedUnit};
use super::{Build, Error, Limits, UnitKey, UnitStore};

/// `sharing` is for units without a preamble. `report` gets each unit as it finishes, and `None` between them.
pub fn run(
    build: &Build,
    mounts: &Mounts,
    store: &dyn UnitStore,
    batches: &[Batch],
    sharing: Sharing,
    report: &mut dyn FnMut(Option<&Unit>) -> ControlFlow<()>,
) -> Result<(), Error> {
    let pool = Pool {
        command: build.worker,
        limits: build.limits,
        mounts,
        store,
        batches,
        sharing,
        queues: Mutex::new(batches.iter().map(|batch| (batch.units.iter().copied().collect(), 0)).collect()),
        stored_chunks: Mutex::default(),
        stop: AtomicBool::new(false),
    };
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; build.threads.max(1)] {
            let mut lane = Lane { pool: &pool, worker: None, batch: None, preamble: Preamble::Untried };
            scope.spawn(move || std::iter::from_fn(|| lane.parse_next()).try_for_each(|it| sender.send(it)).is_ok());
        }
        let outcome = loop {
            let finished = match results.recv_timeout(POLL_INTERVAL) {
                Ok(Ok(unit)) => Some(unit),
                Ok(Err(error)) => break Err(error),
                Err(mpsc::RecvTimeoutError::Timeout) => None,
                Err(mpsc::RecvTimeoutError::Disconnected) => break Ok(()),
            };
            if report(finished).is_break() {
                break Err(Error::Interrupted);
            }
        };
        pool.stop.store(true, Ordering::Relaxed);
        outcome
    })
}

struct Pool<'a> {
    command: &'a (dyn Fn() -> Command + Sync),
    limits: Limits,
    mounts: &'a Mounts,
    store: &'a dyn UnitStore,
    batches: &'a [Batch<'a>],
    sharing: Sharing,
    /// For each batch, the units that wait and the number of lanes that have turned to it.
    queues: Mutex<Vec<(VecDeque<&'a Unit>, usize)>>,
    stored_chunks: Mutex<HashSet<UnitKey>>,
    stop: AtomicBool,
}

/// One thread and its worker. It keeps to a batch while that lasts.
struct Lane<'p, 'a> {
    pool: &'p Pool<'a>,
    worker: Option<Worker>,
    batch: Option<usize>,
    preamble: Preamble,
}

/// Where the lane's worker stands with the batch's preamble.
enum Preamble {
    Untried,
    Ready(ParsedUnit),
    Unused,
}

impl<'a> Lane<'_, 'a> {
    fn parse_next(&mut self) -> Option<Result<&'a Unit, Error>> {
        let unit = self.take_unit().filter(|_| !self.pool.stop.load(Ordering::Relaxed))?;
        let saved = self.parse(unit).and_then(|record| record.save(self.pool.store, &unit.key).map_err(Error::Store));
        Some(saved.map(|()| unit))
    }

    fn take_unit(&mut self) -> Option<&'a Unit> {
        let mut queues = self.pool.queues.lock();
        if self.batch.is_none_or(|batch| queues[batch].0.is_empty()) {
            // Joining another lane's batch means precompiling its preamble again, so that comes last.
            let open = queues.iter_mut().enumerate().filter(|(_, (waiting, _))| !waiting.is_empty());
            let (batch, (waiting, lanes)) = open.max_by_key(|(_, (waiting, lanes))| (*lanes == 0, waiting.len()))?;
            *lanes += 1;
            self.preamble = if waiting.len() > PREAMBLE_COST * *lanes { Preamble::Untried } else { Preamble::Unused };
            self.batch = Some(batch);
        }
        queues[self.batch?].0.pop_front()
    }

    fn parse(&mut self, unit: &Unit) -> Result<ParsedUnit, Error> {
        if matches!(self.preamble, Preamble::Untried) {
            self.preamble = self.precompile(unit)?.map_or(Preamble::Unused, Preamble::Ready);
        }
        if matches!(self.preamble, Preamble::Ready(_)) {
            let record = self.parse_sharing(unit, Sharing::BodiesAndPreamble)?;
            // The preamble may be to blame for an error, so only a parse without it can convict the unit.
            if record.first_error.is_none() || record.stopped_after.is_some() {
                return Ok(record);
            }
        }
        self.parse_sharing(unit, self.pool.sharing)
    }

    /// `None` if the batch has no preamble, or it does not compile.
    fn precompile(&mut self, unit: &Unit) -> Result<Option<ParsedUnit>, Error> {
        let Some(text) = self.batch.and_then(|batch| self.pool.batches[batch].preamble.clone()) else {
            return Ok(None);
        };
        Ok(self.ask(unit, Task::Precompile(text))?.ok().filter(|record| record.first_error.is_none()))
    }

    fn parse_sharing(&mut self, unit: &Unit, sharing: Sharing) -> Result<ParsedUnit, Error> {
        let Limits { time: limit, memory_bytes } = self.pool.limits;
        match self.ask(unit, Task::Parse(unit.file.clone(), sharing))? {
            Ok(mut record) => {
                if let (Sharing::BodiesAndPreamble, Preamble::Ready(preamble)) = (sharing, &self.preamble) {
                    record.absorb(preamble);
                }
                Ok(record)
            }
            Err(NoReply::Crashed(status)) => Ok(abandoned(unit, format!("clang crashed ({status})"), None)),
            Err(NoReply::Killed(status)) => {
                Ok(ParsedUnit { was_killed: true, ..abandoned(unit, format!("clang was killed ({status})"), None) })
            }
            Err(NoReply::OutOfMemory) => {
                Ok(abandoned(unit, format!("clang was stopped at {} MiB of memory", memory_bytes >> 20), None))
            }
            Err(NoReply::TimedOut) => {
                Ok(abandoned(unit, format!("clang was stopped after {} s", limit.as_secs_f32()), Some(limit)))
            }
            Err(NoReply::Interrupted) => Err(Error::Interrupted),
        }
    }

    /// Stores the reply's chunks. The outer error ends the run, and the inner one only the worker.
    fn ask(&mut self, unit: &Unit, task: Task) -> Result<Result<ParsedUnit, NoReply>, Error> {
        let pool = self.pool;
        let mut worker = self.worker.take().map_or_else(|| Worker::start((pool.command)(), pool.mounts), Ok)?;
        let reply = match worker.ask(&WorkerRequest { flags: unit.flags.clone(), task }, pool.limits, &pool.stop) {
            Ok(reply) => reply,
            Err(no_reply) => {
                self.preamble = Preamble::Untried;
                return Ok(Err(no_reply));
            }
        };
        self.worker = Some(worker);
        for (part, bytes) in reply.record.parts.iter().zip(&reply.chunks) {
            // A chunk counts as stored only once it is, so that no record is saved ahead of its chunks.
            if !pool.stored_chunks.lock().contains(&part.chunk) {
                pool.store.put(&part.chunk, bytes).map_err(Error::Store)?;
                pool.stored_chunks.lock().insert(part.chunk);
            }
        }
        Ok(Ok(reply.record))
    }
}

/// The record of a unit that clang never finished. What it read is unknown, so its leading headers stand in.
fn abandoned(unit: &Unit, error: String, stopped_after: Option<Duration>) -> ParsedUnit {
    let mut scanner = IncludeScanner::new(&unit.flags);
    scanner.headers_of(&unit.file);
    let headers = scanner.headers.iter().filter_map(|header| header.file.as_ref());
    let inputs = headers.chain([&unit.file]).map(|file| Input::as_on_disk(file)).collect();
    ParsedUnit { inputs, first_error: Some(error), stopped_after, ..ParsedUnit::default() }
}
