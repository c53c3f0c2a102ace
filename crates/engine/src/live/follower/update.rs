//! Scans the trees that are due, and stores what changed or hands it to the builder.

use std::collections::HashSet;
use std::time::Instant;

use rayon::prelude::*;
use symtrail_platform::Folder;

use super::project::FollowState;
use super::{Follower, RETRY};
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::live::LiveEvent;
use crate::metadata::IndexMetadata;
use crate::progress::Progress;
use crate::project_settings::ProjectSettings;
use crate::source::Focus;
use crate::update::ProjectScan;

/// An update that must read more goes to the builder.
const QUICK_BYTES: u64 = 24 << 20;

impl Follower {
    pub(super) fn update(&mut self) -> Result<()> {
        let mut checked = Vec::from_iter(std::mem::take(&mut self.to_check));
        checked.retain(|name| self.settings.checkout(name).is_some());
        let focuses =
            if checked.is_empty() { Default::default() } else { self.engine.focuses(&self.stored, checked.iter()) };
        for name in &checked {
            self.projects.get_mut(name).into_iter().for_each(|project| project.scan_now(focuses.of(name).clone()));
        }
        let (mut due, began) = (Vec::new(), Instant::now());
        for (name, project) in self
            .projects
            .iter_mut()
            .filter(|(_, project)| matches!(project.phase, FollowState::New | FollowState::Following))
        {
            project.unstored.clone().into_iter().for_each(|unstored| project.scan_now(unstored));
            due.extend(project.due.take().map(|focus| (name.clone(), project.settings.clone(), focus)));
        }
        let is_indexed = |(name, settings, _): &(String, ProjectSettings, Focus)| {
            IndexMetadata::find(&self.stored, name, settings).is_some()
        };
        let (due, unindexed): (Vec<_>, Vec<_>) =
            due.into_iter().partition(|entry| is_indexed(entry) || Folder::open(&entry.1.root).is_err());
        let (engine, stored) = (&self.engine, &self.stored);
        let scans = due.par_iter().map(|(name, settings, focus)| engine.scan(stored, name, settings, focus));
        let scans = scans.collect::<Result<Vec<_>>>()?.into_iter();
        engine.start_daemon_if_slow(&focuses, began.elapsed(), stored, &checked);
        let (mut quick, slow): (Vec<_>, Vec<_>) =
            scans.partition(|scan| scan.bytes_to_read() <= QUICK_BYTES && !scan.is_open_ended());

        let refreshed =
            engine.refresh(stored, &mut quick, &Progress::default(), |name| self.projects.contains_key(name))?;
        quick.iter().for_each(|scan| self.follow(scan, refreshed.is_stored));
        self.catch_up(refreshed.basis);
        if refreshed.is_stored {
            self.stored = refreshed.snapshot.clone();
        }
        self.current = refreshed.snapshot;
        let to_build: Vec<String> =
            slow.iter().map(|scan| scan.name.to_owned()).chain(unindexed.into_iter().map(|entry| entry.0)).collect();
        if !to_build.is_empty() || (refreshed.wants_upkeep && self.builds_running == 0) {
            self.build(to_build);
        }
        Ok(())
    }

    /// Notes what a scan found, and watches the folders that it changed.
    fn follow(&mut self, scan: &ProjectScan, is_stored: bool) {
        let Some(project) = self.projects.get_mut(scan.name) else { return };
        if scan.scan_error != project.scan_error {
            self.events.extend(scan.scan_error.clone().map(LiveEvent::Warning));
        }
        // A tree that has come back needs its watches again.
        let is_back = project.scan_error.is_some() && scan.scan_error.is_none();
        (project.phase, project.scan_error) =
            (if is_back { FollowState::New } else { FollowState::Following }, scan.scan_error.clone());
        // Another try would run git again.
        if scan.scan_error.is_some() && project.settings.pin.is_some() {
            project.phase = FollowState::Resting(Instant::now() + RETRY);
        }
        let was_unstored = project.unstored.is_some();
        project.unstored = (scan.has_news() && !is_stored).then(|| scan.diff.focus());

        let mut removed = HashSet::new();
        for change in &scan.diff.changes {
            let Some(record) = &change.record else {
                removed.extend(change.path.ends_with(b"/").then_some(&change.path[..]));
                continue;
            };
            let is_known = was_unstored && self.watches.is_watching(scan.name, &project.settings.tree(), &change.path);
            // Something may have appeared in the folder before its watch began.
            if self.watches.watch_entry(scan.name, &project.settings.tree(), &change.path, FileInfo::of(record))
                && !is_known
            {
                project.due_in(&change.path);
            }
        }
        if !removed.is_empty() {
            self.watches.forget(|(name, folder)| name == scan.name && removed.contains(&folder[..]));
        }
    }

    pub(super) fn build(&mut self, names: Vec<String>) {
        for name in &names {
            self.projects
                .entry(name.clone())
                .and_modify(|project| (project.phase, project.unstored) = (FollowState::Building, None));
        }
        self.builds_running += 1;
        let _ = self.builder.send(names);
    }
}
