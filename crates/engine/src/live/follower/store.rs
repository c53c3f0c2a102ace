//! Follows what happens to the index folder.

use std::time::{Duration, Instant};

use symtrail_index::Snapshot;

use super::project::FollowState;
use super::{FollowedProject, Follower, WHEN_WATCHING};
use crate::error::Result;
use crate::live::LiveEvent;
use crate::projects::Settings;

/// How often the refs behind revisions are checked. That runs git only if one has changed.
const REFS_TICK: Duration = Duration::from_millis(600);

/// The time between checks that nobody has written to a table, as a multiple of what the last one took.
const TABLES_REST: u32 = 200;

impl Follower {
    /// Reading a mapped file that was cut short would end the process, so it is opened anew and found damaged.
    pub(super) fn let_go_of_altered_tables(&mut self) -> Result<()> {
        let began = Instant::now();
        if began < self.next_tables_check {
            return Ok(());
        }
        let damage = self.stored.altered_table();
        self.next_tables_check = began + (began.elapsed() * TABLES_REST).min(WHEN_WATCHING.0);
        let Some(damage) = damage else { return Ok(()) };
        (self.stored, self.current, self.store_stamps) = Default::default();
        Err(damage.into())
    }

    /// Picks up what other processes have stored, and revisions that have moved. Returns whether there was anything.
    pub(super) fn reload(&mut self) -> Result<bool> {
        if Instant::now() >= self.next_refs_check {
            self.store_stamps.take_if(|_| self.settings.may_revisions_have_moved());
            self.next_refs_check = Instant::now() + REFS_TICK;
        }
        let stamps = Some(self.engine.store.stamps());
        if stamps == self.store_stamps {
            return Ok(false);
        }
        // Someone has cleared the cache folder. The projects are indexed again.
        if !self.engine.store.has_settings() && !self.settings.projects.is_empty() {
            self.engine.store.edit_settings(|settings: &mut Settings| {
                settings.clone_from(&self.settings);
                Ok::<_, crate::error::Error>(())
            })?;
            self.projects.clear();
            self.events.push(LiveEvent::Warning("the index was deleted, and is being made again".to_owned()));
        }
        // If the settings cannot be read, nothing is served.
        let settings = self.engine.current_settings().inspect_err(|_| self.settings = Settings::default())?;
        let served = self.selection.sources.as_ref();
        let mut served = served.map_or_else(
            || settings.project_names(),
            |only| {
                settings.projects_of(&Vec::from_iter(settings.members_of(&self.selection.remotes).chain(only.clone())))
            },
        );
        served.retain(|name| !(self.selection.is_shared && settings.is_adopted(name)));
        self.settings = settings.restricted_to(&served);
        if let Some(only) = &self.selection.sources {
            let is_served = |remote: &String| self.selection.remotes.contains(remote);
            self.settings.remotes.retain(|name, _| is_served(name));
            self.settings.revision_sources.retain(|name, it| {
                it.mirror.as_ref().is_none_or(|it| only.contains(name) || it.remote().is_some_and(is_served))
            });
        }
        self.has_new_settings |= self.all_settings != settings;
        self.all_settings = settings;
        let known = self.projects.len();
        self.projects.retain(|name, project| self.settings.projects.get(name) == Some(&project.settings));
        if self.projects.len() < known {
            self.watches.forget(|(name, _)| !self.projects.contains_key(name));
        }
        for (name, settings) in &self.settings.projects {
            let new = || FollowedProject {
                settings: settings.clone(),
                due: None,
                unstored: None,
                phase: FollowState::New,
                scan_error: None,
            };
            self.projects.entry(name.clone()).or_insert_with(new);
        }
        let stored = self.engine.store.snapshot(&self.stored, |name| self.projects.contains_key(name))?;
        self.catch_up(stored);
        self.store_stamps = stamps;
        Ok(true)
    }

    pub(super) fn catch_up(&mut self, stored: Snapshot) {
        for (name, project) in &mut self.projects {
            if project.phase == FollowState::Following && stored.project(name) != self.stored.project(name) {
                project.phase = FollowState::Overtaken;
            }
        }
        self.stored = stored;
    }
}
