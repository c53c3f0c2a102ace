//! Looks at the trees where that is due, and stores what changed or hands it to the builder.

use std::collections::HashSet;
use std::time::Instant;

use rayon::prelude::*;
use symtrail_platform::Folder;

use super::{Follower, Phase, RETRY};
use crate::file_info::FileInfo;
use crate::projects::ProjectSettings;
use crate::source::Focus;
use crate::update::{Notes, Survey};
use crate::{LiveEvent, Progress, Result};

/// An update that must read more goes to the builder.
const QUICK_BYTES: u64 = 24 << 20;

impl Follower {
    pub(super) fn update(&mut self) -> Result<()> {
        let mut looks = Vec::new();
        for (name, project) in
            self.projects.iter_mut().filter(|(_, project)| matches!(project.phase, Phase::New | Phase::Following))
        {
            project.unstored.clone().into_iter().for_each(|unstored| project.look_at(unstored));
            looks.extend(project.due.take().map(|focus| (name.clone(), project.settings.clone(), focus)));
        }
        let is_indexed = |(name, settings, _): &(String, ProjectSettings, Focus)| {
            Notes::find(&self.stored, name, settings).is_some()
        };
        let (looks, unindexed): (Vec<_>, Vec<_>) =
            looks.into_iter().partition(|look| is_indexed(look) || Folder::open(&look.1.root).is_err());
        let (engine, stored) = (&self.engine, &self.stored);
        let surveys = looks.par_iter().map(|(name, settings, focus)| engine.survey(stored, name, settings, focus));
        let surveys = surveys.collect::<Result<Vec<_>>>()?.into_iter();
        let (mut quick, slow): (Vec<_>, Vec<_>) =
            surveys.partition(|survey| survey.bytes_to_read() <= QUICK_BYTES && !survey.is_open_ended());

        let refreshed =
            engine.refresh(stored, &mut quick, &Progress::default(), |name| self.projects.contains_key(name))?;
        quick.iter().for_each(|survey| self.follow(survey, refreshed.is_stored));
        self.catch_up(refreshed.basis);
        if refreshed.is_stored {
            self.stored = refreshed.snapshot.clone();
        }
        self.current = refreshed.snapshot;
        let to_build: Vec<String> =
            slow.iter().map(|survey| survey.name.to_owned()).chain(unindexed.into_iter().map(|look| look.0)).collect();
        if !to_build.is_empty() || (refreshed.wants_upkeep && self.builds_running == 0) {
            self.build(to_build);
        }
        Ok(())
    }

    /// Notes what a survey found, and watches the folders that it changed.
    fn follow(&mut self, survey: &Survey, is_stored: bool) {
        let Some(project) = self.projects.get_mut(survey.name) else { return };
        if survey.obstacle != project.obstacle {
            self.events.extend(survey.obstacle.clone().map(LiveEvent::Warning));
        }
        // A tree that has come back needs its watches again.
        let is_back = project.obstacle.is_some() && survey.obstacle.is_none();
        (project.phase, project.obstacle) =
            (if is_back { Phase::New } else { Phase::Following }, survey.obstacle.clone());
        // Another try would run git again.
        if survey.obstacle.is_some() && project.settings.pin.is_some() {
            project.phase = Phase::Resting(Instant::now() + RETRY);
        }
        let was_unstored = project.unstored.is_some();
        project.unstored = (survey.has_news() && !is_stored).then(|| survey.findings.focus());

        let mut removed = HashSet::new();
        for change in &survey.findings.changes {
            let Some(record) = &change.record else {
                removed.extend(change.path.ends_with(b"/").then_some(&change.path[..]));
                continue;
            };
            let is_known =
                was_unstored && self.watches.is_watching(survey.name, &project.settings.tree(), &change.path);
            // Something may have appeared in the folder before its watch began.
            if self.watches.watch_entry(survey.name, &project.settings.tree(), &change.path, FileInfo::of(record))
                && !is_known
            {
                project.due_in(&change.path);
            }
        }
        if !removed.is_empty() {
            self.watches.forget(|(name, folder)| name == survey.name && removed.contains(&folder[..]));
        }
    }

    pub(super) fn build(&mut self, names: Vec<String>) {
        for name in &names {
            self.projects
                .entry(name.clone())
                .and_modify(|project| (project.phase, project.unstored) = (Phase::Building, None));
        }
        self.builds_running += 1;
        let _ = self.builder.send(names);
    }
}
