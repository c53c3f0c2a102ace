//! The thread that follows commits, sets the watches, and finds which folders no longer differ.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use parking_lot::MutexGuard;
use rayon::prelude::*;
use symtrail_index::Snapshot;
use symtrail_platform::Folder;
use symtrail_platform::daemon::{ChangeQueue, watch_limit};

use super::Daemon;
use super::project::{CatalogueSummary, WatchedProject};
use super::watches::Place;
use crate::daemon_client::{DaemonRequest, PATIENCE, Suspects, status_after};
use crate::error::Result;
use crate::project_settings::ProjectSettings;
use crate::source::Focus;

impl Daemon {
    pub(super) fn scan_until_ended(&self) {
        let mut state = self.state.lock();
        while !state.is_ending {
            if !std::mem::take(&mut state.has_work) {
                state.busy_since = None;
                self.signal.notify_all();
                self.signal.wait(&mut state);
                continue;
            }
            let outcome = MutexGuard::unlocked(&mut state, || catch_unwind(AssertUnwindSafe(|| self.scan_once())));
            if !matches!(outcome, Ok(Ok(()))) {
                state.projects.values_mut().for_each(WatchedProject::lose_track);
            }
        }
    }

    fn scan_once(&self) -> Result<()> {
        let settings = self.engine.settings()?;
        let snapshot = self.engine.store.snapshot(&Snapshot::default(), |_| false)?;
        let (mut due, mut covered) = (Vec::new(), HashSet::new());
        let known =
            Vec::from_iter(self.state.lock().projects.iter().map(|(name, it)| (name.clone(), it.version().to_owned())));
        for (name, version) in known {
            let Some(project) = settings.checkout(&name) else {
                self.state.lock().projects.remove(&name);
                covered.insert(name);
                continue;
            };
            let Some(stored) = snapshot.project(&name) else { continue };
            let newer = (stored.catalogue_version() != version).then(|| CatalogueSummary::of(stored)).transpose()?;
            let mut state = self.state.lock();
            let watched = state.projects.entry(name.clone()).or_default();
            newer.into_iter().for_each(|newer| watched.follow(newer));
            due.extend(watched.begin_scan().map(|focus| (name, project, focus)));
        }
        self.signal.notify_all();

        covered.extend(due.iter().filter(|(.., focus)| *focus == Focus::Everywhere).map(|(name, ..)| name.clone()));
        if !covered.is_empty() {
            let budget = self.watch_budget();
            let watches = &mut self.state.lock().watches;
            (watches.round, watches.budget) = (watches.round + 1, budget);
        }
        due.par_iter().for_each(|(name, project, focus)| {
            let (began, seen) = (Instant::now(), AtomicUsize::new(0));
            let differing = self.scan(&snapshot, name, project, focus, &seen);
            self.state.lock().projects.entry(name.clone()).or_default().end_scan(
                focus,
                differing,
                seen.into_inner(),
                began.elapsed(),
            );
        });
        if !covered.is_empty() {
            self.state.lock().watches.drop_unseen(&self.queue, |project| covered.contains(project));
        }
        Ok(())
    }

    fn scan(
        &self,
        snapshot: &Snapshot,
        name: &str,
        settings: &ProjectSettings,
        focus: &Focus,
        seen: &AtomicUsize,
    ) -> Suspects {
        let project: Arc<str> = name.into();
        let watch = |path: &[u8], folder: &Folder| {
            seen.fetch_add(1, Ordering::Relaxed);
            ChangeQueue::covers(folder) && {
                let mut state = self.state.lock();
                let Ok(watch) = self.queue.watch(folder) else { return false };
                // A project's root may be the index folder, whose own watch must stay.
                let is_added = watch != self.index.0
                    && state.watches.add(watch, Place { project: project.clone(), folder: path.into() });
                if !is_added && watch != self.index.0 {
                    self.queue.unwatch(watch);
                }
                is_added
            }
        };
        let scan = self.engine.scan_watching(snapshot, name, settings, focus, Some(&watch)).ok()?;
        let is_whole = scan.scan_error.is_none() && scan.basis.is_some() && !scan.diff.has_missing_folder;
        is_whole.then(|| {
            scan.diff.folders().chain(scan.diff.volatile.iter().map(Vec::as_slice)).map(<[u8]>::to_vec).collect()
        })
    }

    /// Half of the user's watches, less those of their daemons for other indexes and the one on our index.
    fn watch_budget(&self) -> usize {
        let used = self.address.others().into_iter().filter_map(|other| {
            let status = status_after(other.connect(PATIENCE).ok()??, &DaemonRequest::Status).ok()?;
            Some(status.watches + 1)
        });
        (watch_limit() / 2).saturating_sub(used.sum::<usize>() + 1)
    }
}
