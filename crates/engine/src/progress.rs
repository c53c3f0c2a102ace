use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Idle,
    /// For another writer to finish.
    Waiting,
    Checking,
    Listing,
    Reading,
    Writing,
    Compacting,
}

/// How far an update has come. One thread does the work, and others watch it or interrupt it.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(Phase, Vec<String>)>,
    done_bytes: AtomicU64,
    total_bytes: AtomicU64,
    interrupted: AtomicBool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgressReport {
    pub phase: Phase,
    pub projects: Vec<String>,
    pub done_bytes: u64,
    pub total_bytes: u64,
}

impl ProgressReport {
    pub fn percent(&self) -> u64 {
        (self.done_bytes * 100).checked_div(self.total_bytes).unwrap_or(0).min(100)
    }

    /// What is happening, such as `Reading llvm`.
    pub fn label(&self) -> String {
        let subject = match &self.projects[..] {
            [only] => only.clone(),
            several => format!("{} projects", several.len()),
        };
        match self.phase {
            Phase::Idle => "Idle".to_owned(),
            Phase::Waiting => "Waiting for another writer".to_owned(),
            Phase::Checking => "Checking the index".to_owned(),
            Phase::Listing => format!("Listing {subject}"),
            Phase::Reading => format!("Reading {subject}"),
            Phase::Writing => format!("Writing {subject}"),
            Phase::Compacting => "Compacting the index".to_owned(),
        }
    }
}

impl Progress {
    pub fn report(&self) -> ProgressReport {
        let (phase, projects) = self.stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (done_bytes, total_bytes) = (self.done_bytes.load(Relaxed), self.total_bytes.load(Relaxed));
        let phase = if phase == Phase::Reading && done_bytes >= total_bytes { Phase::Writing } else { phase };
        ProgressReport { phase, projects, done_bytes, total_bytes }
    }

    /// Makes the update stop soon, and leave the index as it was.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub(crate) fn begin(&self, phase: Phase, projects: Vec<String>, total_bytes: u64) {
        self.done_bytes.store(0, Relaxed);
        self.total_bytes.store(total_bytes, Relaxed);
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (phase, projects);
    }

    pub(crate) fn enter(&self, phase: Phase) {
        self.begin(phase, Vec::new(), 0);
    }

    pub(crate) fn advance(&self, bytes: u64) -> symtrail_index::Result<()> {
        self.done_bytes.fetch_add(bytes, Relaxed);
        if self.is_interrupted() { Err(symtrail_index::Error::Interrupted) } else { Ok(()) }
    }
}
