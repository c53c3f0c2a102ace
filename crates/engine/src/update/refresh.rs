//! The update that comes before a query.
//!
//! It stores what it reads if the write lock is free. If not, a small update is made in memory at once. A large one
//! waits for the other writer, which is often reading the same files, and takes over if that writer dies.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use symtrail_index::{CompactionBudget, Snapshot, Transaction, WriteLock};
use symtrail_protocol::Phase;

use super::waiting::Waiter;
use super::{ProjectScan, apply};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::projects::Settings;
use crate::view::View;

/// A query may copy this much for compaction, or else twice what it had to read anyway.
const COMPACTION_BYTES: u64 = 8 << 20;

/// An update that costs more than reading this much is worth waiting for another writer to make.
const LARGE_UPDATE_BYTES: u64 = 1 << 20;

/// Opening a file costs about as much as indexing this many bytes.
const BYTES_PER_FILE: u64 = 1 << 10;

/// What a revision is taken to cost, since its size is not known before it is read.
const NEW_REVISION_BYTES: u64 = 256 << 20;

/// How long a large update waits for a writer that works on other projects: a fixed time, and a second for each so
/// many bytes. That is a few times what making the update in memory would take.
const PATIENCE: (Duration, u64) = (Duration::from_secs(2), 4 << 20);

/// The outcome of [`Engine::refresh`].
pub struct Refreshed {
    /// What the changes were applied to. Another writer may have moved it on since the scans.
    pub basis: Snapshot,
    pub snapshot: Snapshot,
    pub is_stored: bool,
    /// More compaction is due than a query should wait for.
    pub wants_upkeep: bool,
}

impl Engine {
    /// A view for questions about `projects`, as the index holds them. They may be out of date.
    pub fn stored_view(&self, settings: &Settings, projects: &[String]) -> Result<View> {
        let wanted: HashSet<&str> = projects.iter().map(String::as_str).collect();
        let snapshot = self.store.snapshot(&Snapshot::default(), |name| wanted.contains(name))?;
        Ok(View::new(self, settings.clone(), snapshot))
    }

    /// A view for questions about `projects`, as they are on disk now.
    pub fn current_view(&self, settings: &Settings, projects: &[String], progress: &Progress) -> Result<View> {
        let mut waiter = Waiter::new(self, progress);
        let mut settings = Cow::Borrowed(settings);
        let outcome = loop {
            match self.try_current_view(&settings, projects, progress, &mut waiter).transpose() {
                Some(outcome) => break outcome,
                None => self.take_latest_options(settings.to_mut()),
            }
        };
        progress.enter(Phase::Idle);
        outcome
    }

    /// Returns `None` if another writer changed the projects while this one waited, so that less may be left to read.
    fn try_current_view(
        &self,
        settings: &Settings,
        projects: &[String],
        progress: &Progress,
        waiter: &mut Waiter,
    ) -> Result<Option<View>> {
        let mut view = self.stored_view(settings, projects)?;
        let settings = settings.restricted_to(projects);
        let (focuses, began) = (self.focuses(&view.snapshot, settings.checkout_names()), Instant::now());
        let scan = |(name, project): (_, _)| self.scan(&view.snapshot, String::as_str(name), project, focuses.of(name));
        let mut scans: Vec<_> = match settings.projects.len() {
            // One project is not worth starting threads for.
            1 => settings.projects.iter().map(scan).collect::<Result<_>>(),
            _ => settings.projects.par_iter().map(scan).collect(),
        }?;
        let took = began.elapsed();
        let stale = || scans.iter().filter(|scan| scan.has_news());
        if stale().next().is_some() {
            let cost: u64 = stale().map(cost_in_bytes).sum();
            let patience = PATIENCE.0 + Duration::from_secs(cost / PATIENCE.1);
            // An index that cannot be written has no lock to wait for.
            let (mut lock, mut stamps) = (self.try_lock(progress), None);
            while matches!(lock, Ok(None))
                && cost > LARGE_UPDATE_BYTES
                && waiter.should_go_on(stale().map(|scan| scan.name), patience)
            {
                waiter.pause()?;
                lock = self.try_lock(progress);
                if stamps.replace(self.store.stamps()) != stamps {
                    let latest = self.store.snapshot(&view.snapshot, |_| false)?;
                    if stale().any(|scan| !scan.fits(&latest)) {
                        return Ok(None);
                    }
                }
            }
            // Without a daemon, no later process is sure to compact the index, so a query must do what is overdue.
            let budget = CompactionBudget { bytes: COMPACTION_BYTES, allows_overdue_work: !focuses.has_daemon };
            let wanted = |name: &str| settings.projects.contains_key(name);
            let refreshed =
                self.apply_scans(lock.ok().flatten(), budget, &view.snapshot, &mut scans, progress, wanted)?;
            view.snapshot = Arc::new(refreshed.snapshot);
            if refreshed.wants_upkeep && focuses.has_daemon {
                self.leave_compaction_to_daemon();
            }
        }
        self.start_daemon_if_slow(&focuses, took, &view.snapshot, &Vec::from_iter(settings.checkout_names().cloned()));
        view.scan_errors =
            Arc::new(scans.into_iter().filter_map(|scan| Some((scan.name.to_owned(), scan.scan_error?))).collect());
        Ok(Some(view))
    }

    /// The writer that was waited for may have given a project new options or a newer commit, which must not be undone.
    fn take_latest_options(&self, settings: &mut Settings) {
        for (name, latest) in self.current_settings().unwrap_or_default().projects {
            settings.projects.entry(name).and_modify(|project| *project = latest);
        }
    }

    /// Applies the scans to `snapshot` for a server, which never waits here and leaves big compactions to its
    /// builder. The tables of the `wanted` projects are open in the result.
    pub(crate) fn refresh(
        &self,
        snapshot: &Snapshot,
        scans: &mut [ProjectScan],
        progress: &Progress,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Refreshed> {
        if !scans.iter().any(ProjectScan::has_news) {
            let (basis, snapshot) = (snapshot.clone(), snapshot.clone());
            return Ok(Refreshed { basis, snapshot, is_stored: true, wants_upkeep: false });
        }
        let lock = self.try_lock(progress).ok().flatten();
        self.apply_scans(lock, COMPACTION_BYTES.into(), snapshot, scans, progress, wanted)
    }

    /// Stores the update under `lock`. Without one, or if the disk refuses, it makes the update in memory.
    fn apply_scans(
        &self,
        lock: Option<WriteLock>,
        budget: CompactionBudget,
        snapshot: &Snapshot,
        scans: &mut [ProjectScan],
        progress: &Progress,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Refreshed> {
        let mut basis = snapshot.clone();
        if let Some(lock) = lock {
            let stored = Transaction::on_disk(lock, snapshot).map_err(Error::from).and_then(|mut transaction| {
                basis = transaction.snapshot().clone();
                basis.open_tables(&wanted);
                for scan in scans.iter_mut().filter(|scan| !scan.fits(&basis)) {
                    *scan = self.scan(&basis, scan.name, scan.project, scan.focus)?;
                }
                let (_, bytes) = apply(&mut transaction, scans, progress)?;
                self.commit(transaction, CompactionBudget { bytes: budget.bytes.max(2 * bytes), ..budget }, progress)
            });
            match stored {
                Ok((snapshot, wants_upkeep)) => {
                    return Ok(Refreshed { basis, snapshot, is_stored: true, wants_upkeep });
                }
                Err(Error::Index(symtrail_index::Error::Io { .. })) => {}
                Err(error) => return Err(error),
            }
        }
        let mut transaction = Transaction::in_memory(basis.clone());
        apply(&mut transaction, scans, progress)?;
        Ok(Refreshed { basis, snapshot: transaction.commit()?, is_stored: false, wants_upkeep: false })
    }
}

fn cost_in_bytes(scan: &ProjectScan) -> u64 {
    match scan.is_open_ended() {
        true => NEW_REVISION_BYTES,
        false => scan.bytes_to_read() + scan.diff.to_read.len() as u64 * BYTES_PER_FILE,
    }
}
