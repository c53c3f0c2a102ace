//! How far an update has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use symtrail_protocol::{Cancel, Phase, ProgressReport};

/// A handle on an update's progress, which its clones share. One thread does the work, and others watch it.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    state: Arc<ProgressState>,
    /// Makes the update stop soon, and leave the index as it was.
    pub(crate) cancel: Cancel,
}

#[derive(Debug, Default)]
struct ProgressState {
    stage: Mutex<Stage>,
    done: AtomicU64,
    total: AtomicU64,
}

#[derive(Clone, Debug, Default)]
struct Stage {
    phase: Phase,
    projects: Vec<String>,
    is_of_other_writer: bool,
}

impl Progress {
    /// The progress so far.
    pub fn report(&self) -> ProgressReport {
        let Stage { phase, projects, is_of_other_writer } = self.state.stage.lock().clone();
        let (done, total) = (self.state.done.load(Relaxed), self.state.total.load(Relaxed));
        let phase = if phase == Phase::Reading && done >= total { Phase::Writing } else { phase };
        ProgressReport { phase, projects, done, total, is_of_other_writer }
    }

    /// A handle on the same progress, for an update that stops when `cancel` says so.
    pub fn until(&self, cancel: Cancel) -> Progress {
        Progress { state: self.state.clone(), cancel }
    }

    pub(crate) fn begin(&self, phase: Phase, projects: Vec<String>, total: u64) {
        self.reach(0, total);
        *self.state.stage.lock() = Stage { phase, projects, is_of_other_writer: false };
    }

    pub(crate) fn enter(&self, phase: Phase) {
        self.begin(phase, Vec::new(), 0);
    }

    /// Shows another writer's progress in place of our own.
    pub(crate) fn mirror(&self, ProgressReport { phase, projects, done, total, .. }: ProgressReport) {
        if phase == Phase::Idle {
            return self.enter(Phase::Waiting);
        }
        self.reach(done, total);
        *self.state.stage.lock() = Stage { phase, projects, is_of_other_writer: true };
    }

    pub(crate) fn reach(&self, done: u64, total: u64) {
        self.state.done.store(done, Relaxed);
        self.state.total.store(total, Relaxed);
    }

    /// Counts work as done, and fails if the update has been interrupted.
    pub(crate) fn advance(&self, bytes: u64) -> symtrail_index::Result<()> {
        self.state.done.fetch_add(bytes, Relaxed);
        if self.cancel.is_cancelled() { Err(symtrail_index::Error::Interrupted) } else { Ok(()) }
    }
}
