//! How far an update has come.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

/// What an update is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// Nothing.
    #[default]
    Idle,
    /// Waiting for another writer, whose own phase is not known.
    Waiting,
    /// Verifying the index's checksums.
    Checking,
    /// Comparing a tree with the index.
    Listing,
    /// Reading and analysing files.
    Reading,
    /// Writing the tables for what was read.
    Writing,
    /// Merging segments.
    Compacting,
    /// Parsing translation units with clang.
    Compiling,
    /// Merging what clang found in each unit.
    Merging,
}

/// A handle on an update's progress, which its clones share. One thread does the work, and others watch or interrupt it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<ProgressState>);

#[derive(Debug, Default)]
struct ProgressState {
    stage: Mutex<Stage>,
    done: AtomicU64,
    total: AtomicU64,
    interrupted: AtomicBool,
}

#[derive(Clone, Debug, Default)]
struct Stage {
    phase: Phase,
    projects: Vec<String>,
    is_of_other_writer: bool,
}

/// An update's progress at one moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgressReport {
    /// What is being done.
    pub phase: Phase,
    /// The projects that it is being done for.
    pub projects: Vec<String>,
    /// In translation units while compiling, and otherwise in bytes.
    pub done: u64,
    /// In the same measure as `done`.
    pub total: u64,
    /// Whether this is the progress of another writer, which the update is waiting for.
    pub is_of_other_writer: bool,
}

impl ProgressReport {
    /// How much of the phase is done, from 0 to 100.
    pub fn percent(&self) -> u64 {
        (self.done * 100).checked_div(self.total).unwrap_or(0).min(100)
    }

    /// The label, with a percentage where there is one: `Reading llvm, 40% done`.
    pub fn summary(&self) -> String {
        match self.phase {
            Phase::Reading => format!("{}, {}% done", self.label(), self.percent()),
            _ => self.label(),
        }
    }

    /// What is happening, such as `Reading llvm`.
    pub fn label(&self) -> String {
        let subject = match &self.projects[..] {
            [only] => only.clone(),
            several => format!("{} projects", several.len()),
        };
        let activity = match self.phase {
            // A label is asked for only while a project is out of date, so a scan is about to start.
            Phase::Idle => "Looking for changes".to_owned(),
            Phase::Waiting => "Waiting for another writer".to_owned(),
            Phase::Checking => "Checking the index".to_owned(),
            Phase::Listing => format!("Listing {subject}"),
            Phase::Reading => format!("Reading {subject}"),
            Phase::Writing => format!("Writing {subject}"),
            Phase::Compacting => "Compacting the index".to_owned(),
            Phase::Compiling => format!("Parsing {subject} with clang"),
            Phase::Merging => format!("Merging the compiler's facts about {subject}"),
        };
        if self.is_of_other_writer { activity + " (in another process)" } else { activity }
    }
}

impl Progress {
    /// The progress so far.
    pub fn report(&self) -> ProgressReport {
        let Stage { phase, projects, is_of_other_writer } = self.stage().clone();
        let (done, total) = (self.0.done.load(Relaxed), self.0.total.load(Relaxed));
        let phase = if phase == Phase::Reading && done >= total { Phase::Writing } else { phase };
        ProgressReport { phase, projects, done, total, is_of_other_writer }
    }

    /// Makes the update stop soon, and leave the index as it was.
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
    }

    /// Whether [`Progress::interrupt`] has been called.
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    pub(crate) fn begin(&self, phase: Phase, projects: Vec<String>, total: u64) {
        self.reach(0, total);
        *self.stage() = Stage { phase, projects, is_of_other_writer: false };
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
        *self.stage() = Stage { phase, projects, is_of_other_writer: true };
    }

    pub(crate) fn reach(&self, done: u64, total: u64) {
        self.0.done.store(done, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Counts work as done, and fails if the update has been interrupted.
    pub(crate) fn advance(&self, bytes: u64) -> symtrail_index::Result<()> {
        self.0.done.fetch_add(bytes, Relaxed);
        if self.is_interrupted() { Err(symtrail_index::Error::Interrupted) } else { Ok(()) }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.0.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
