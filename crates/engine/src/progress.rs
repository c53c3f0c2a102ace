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
    /// Clang is parsing units.
    Compiling,
    Merging,
}

/// How far an update has come. One thread does the work, and others watch it or interrupt it.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(Phase, Vec<String>)>,
    done: AtomicU64,
    total: AtomicU64,
    interrupted: AtomicBool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgressReport {
    pub phase: Phase,
    pub projects: Vec<String>,
    /// In units while compiling, and otherwise in bytes.
    pub done: u64,
    pub total: u64,
}

impl ProgressReport {
    pub fn percent(&self) -> u64 {
        (self.done * 100).checked_div(self.total).unwrap_or(0).min(100)
    }

    /// What is happening, such as `Reading llvm`.
    pub fn label(&self) -> String {
        let subject = match &self.projects[..] {
            [only] => only.clone(),
            several => format!("{} projects", several.len()),
        };
        match self.phase {
            // Asked while a project is not current, this means that a look is due.
            Phase::Idle => "Looking for changes".to_owned(),
            Phase::Waiting => "Waiting for another writer".to_owned(),
            Phase::Checking => "Checking the index".to_owned(),
            Phase::Listing => format!("Listing {subject}"),
            Phase::Reading => format!("Reading {subject}"),
            Phase::Writing => format!("Writing {subject}"),
            Phase::Compacting => "Compacting the index".to_owned(),
            Phase::Compiling => format!("Parsing {subject} with clang"),
            Phase::Merging => format!("Merging the compiler's facts about {subject}"),
        }
    }
}

impl Progress {
    pub fn report(&self) -> ProgressReport {
        let (phase, projects) = self.stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (done, total) = (self.done.load(Relaxed), self.total.load(Relaxed));
        let phase = if phase == Phase::Reading && done >= total { Phase::Writing } else { phase };
        ProgressReport { phase, projects, done, total }
    }

    /// Makes the update stop soon, and leave the index as it was.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub(crate) fn begin(&self, phase: Phase, projects: Vec<String>, total: u64) {
        self.reach(0, total);
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (phase, projects);
    }

    pub(crate) fn enter(&self, phase: Phase) {
        self.begin(phase, Vec::new(), 0);
    }

    pub(crate) fn reach(&self, done: u64, total: u64) {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
    }

    pub(crate) fn advance(&self, bytes: u64) -> symtrail_index::Result<()> {
        self.done.fetch_add(bytes, Relaxed);
        if self.is_interrupted() { Err(symtrail_index::Error::Interrupted) } else { Ok(()) }
    }
}
