//! Takes the write lock, and follows the progress of whoever holds it meanwhile.

use std::collections::HashSet;
use std::time::Duration;

use symtrail_index::WriteLock;
use symtrail_protocol::{Phase, ProgressReport};

use crate::engine::Engine;
use crate::error::Result;
use crate::progress::Progress;

/// How often a waiter tries the lock.
const POLL: Duration = Duration::from_millis(40);

/// A writer that has published no progress for this long is taken to be suspended.
const SILENCE: Duration = Duration::from_secs(10);

impl Engine {
    /// Takes the write lock if it is free. Whoever waits for it from then on sees `progress`.
    pub(super) fn try_lock(&self, progress: &Progress) -> Result<Option<WriteLock>> {
        let progress = progress.clone();
        Ok(self.store.try_lock()?.map(|lock| lock.publish_progress(move || progress.report())))
    }

    /// Whether some process holds the write lock.
    pub fn is_being_written(&self) -> bool {
        matches!(self.store.try_lock(), Ok(None))
    }

    /// Takes the write lock, however long that takes.
    pub(crate) fn wait_for_lock(&self, progress: &Progress) -> Result<WriteLock> {
        let mut waiter = Waiter::new(self, progress);
        loop {
            match self.try_lock(progress)? {
                Some(lock) => return Ok(lock),
                None => waiter.pause()?,
            }
        }
    }
}

/// What a process that waits for the write lock knows of its holder.
pub struct Waiter<'a> {
    engine: &'a Engine,
    progress: &'a Progress,
    waited: Duration,
    /// The holder's last heartbeat, and how long we had waited when it came.
    heartbeat: (Option<u64>, Duration),
    /// The projects that a holder has been seen to work on.
    projects_seen: HashSet<String>,
}

impl<'a> Waiter<'a> {
    pub fn new(engine: &'a Engine, progress: &'a Progress) -> Waiter<'a> {
        let (waited, heartbeat, projects_seen) = Default::default();
        Waiter { engine, progress, waited, heartbeat, projects_seen }
    }

    /// Shows the holder's progress as our own, and sleeps until the lock is worth another try.
    pub fn pause(&mut self) -> Result<()> {
        match self.engine.store.writer_progress::<ProgressReport>() {
            Some((beat, report)) if self.heartbeat.0 != Some(beat) => {
                self.heartbeat = (Some(beat), self.waited);
                self.projects_seen.extend(report.projects.iter().cloned());
                self.progress.mirror(report);
            }
            None if self.heartbeat.0.is_none() => self.progress.enter(Phase::Waiting),
            _ => {}
        }
        self.progress.advance(0)?;
        std::thread::sleep(POLL);
        self.waited += POLL;
        Ok(())
    }

    /// Whether a query should wait on, and not update `projects` in memory. It waits to the end for a writer that is
    /// updating one of them, for any other only as long as its `patience`, and not for one that is suspended.
    pub fn should_go_on<'p>(&self, mut projects: impl Iterator<Item = &'p str>, patience: Duration) -> bool {
        let does_our_work = projects.any(|name| self.projects_seen.contains(name));
        self.waited - self.heartbeat.1 < SILENCE && (does_our_work || self.waited < patience)
    }
}
