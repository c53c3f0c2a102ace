//! The thread that follows changes and publishes views.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use symtrail_index::Snapshot;
use symtrail_platform::{Folder, Hint, Stamp};

use super::watches::Watches;
use super::{LiveEvent, Message, Shared};
use crate::file_info::FileInfo;
use crate::projects::ProjectSettings;
use crate::source::Focus;
use crate::update::{Notes, Survey};
use crate::{Engine, Progress, Result, Settings, View};

/// How often the index folder is checked for the work of other processes.
const TICK: Duration = Duration::from_millis(200);

/// Hints come in bursts. Waiting this long gathers one, and lets the stamps of its files become trustworthy.
const SETTLE: Duration = Duration::from_millis(60);

/// An update that must read more goes to the builder.
const QUICK_BYTES: u64 = 24 << 20;

/// The time between full looks: at least this long, and this many times what the last one took.
const WHEN_WATCHING: (Duration, u32) = (Duration::from_secs(5), 200);
const WHEN_POLLING: (Duration, u32) = (Duration::from_millis(600), 3);

/// How often the refs behind revisions are checked. That runs git only if one has changed.
const REFS_TICK: Duration = Duration::from_millis(600);

/// The time between checks that nobody has written to a table, as a multiple of what the last one took.
const TABLES_REST: u32 = 200;

/// How long a project rests after its update failed.
const RETRY: Duration = Duration::from_secs(30);

type Report = Box<dyn Fn(LiveEvent, &View) + Send>;

pub struct Follower {
    engine: Engine,
    /// Sources and not projects, since a source can gain revisions.
    only: Option<Vec<String>>,
    shared: Arc<Shared>,
    builder: Sender<Vec<String>>,
    report: Report,
    watches: Watches,

    store_stamps: Option<[Option<Stamp>; 2]>,
    settings: Settings,
    /// What is on disk, and that with the changes that could not be stored.
    stored: Snapshot,
    current: Snapshot,
    projects: BTreeMap<String, Project>,
    builds_running: usize,
    next_full_look: Instant,
    next_refs_look: Instant,
    next_tables_look: Instant,
    next_repair: Instant,
    /// What went wrong last, so that it is said once.
    failure: Option<String>,
    events: Vec<LiveEvent>,
    /// Those who wait for the next step.
    waiters: Vec<Sender<()>>,
}

struct Project {
    settings: ProjectSettings,
    /// Where to look next.
    due: Option<Focus>,
    /// Where the changes lie that are only in memory. Each later look must find them again.
    unstored: Option<Focus>,
    phase: Phase,
    obstacle: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Not watched yet, nor known to be current.
    New,
    Building,
    Following,
    /// Another writer has stored it, and may have found folders that are not watched yet.
    Overtaken,
    Resting(Instant),
}

impl Project {
    fn due_in(&mut self, folder: &[u8]) {
        self.look_at(Focus::Folders([folder.to_vec()].into()));
    }

    fn look_at(&mut self, focus: Focus) {
        match &mut self.due {
            Some(due) => due.widen(focus),
            due => *due = Some(focus),
        }
    }
}

impl Follower {
    pub fn new(
        engine: Engine,
        only: Option<Vec<String>>,
        shared: Arc<Shared>,
        builder: Sender<Vec<String>>,
        hints: Sender<Message>,
        report: Report,
    ) -> Result<Follower> {
        let mut follower = Follower {
            engine,
            only,
            shared,
            builder,
            report,
            watches: Watches::new(move |hint| drop(hints.send(Message::Hint(hint)))),
            store_stamps: None,
            settings: Settings::default(),
            stored: Snapshot::default(),
            current: Snapshot::default(),
            projects: BTreeMap::new(),
            builds_running: 0,
            next_full_look: Instant::now(),
            next_refs_look: Instant::now(),
            next_tables_look: Instant::now(),
            next_repair: Instant::now(),
            failure: None,
            events: Vec::new(),
            waiters: Vec::new(),
        };
        match follower.reload() {
            Err(error) if !error.is_damage() => return Err(error),
            _ => follower.current = follower.stored.clone(),
        }
        follower.publish();
        Ok(follower)
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        loop {
            match self.step() {
                Ok(()) => self.failure = None,
                Err(error) => self.fail(&error),
            }
            self.shared.is_failing.store(self.failure.is_some(), Ordering::Relaxed);
            self.waiters.clear();
            let first = messages.recv_timeout(TICK).ok();
            if matches!(first, Some(Message::Hint(_))) {
                std::thread::sleep(SETTLE);
            }
            // A flood of hints must not keep the next look from starting.
            let gathering = Instant::now();
            for message in first.into_iter().chain(messages.try_iter()) {
                if matches!(message, Message::Stop) {
                    return;
                }
                self.receive(message);
                if gathering.elapsed() > TICK {
                    break;
                }
            }
        }
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Hint(Hint::Overflow) => self.next_full_look = Instant::now(),
            Message::Hint(Hint::Changed(path)) => {
                for (name, folder) in self.watches.places_for(&path) {
                    self.projects.get_mut(name).into_iter().for_each(|project| project.due_in(folder));
                }
            }
            Message::Built(names) => {
                self.end_building(&names, Phase::New, None);
                self.events.extend((!names.is_empty()).then_some(LiveEvent::Indexed(names)));
            }
            Message::BuildEnded(names, outcome) => {
                self.builds_running -= 1;
                for (name, obstacle) in outcome.iter().flat_map(|report| &report.obstacles) {
                    self.end_building(
                        std::slice::from_ref(name),
                        Phase::Resting(Instant::now() + RETRY),
                        Some(obstacle),
                    );
                }
                let failure = outcome.as_ref().err().map(ToString::to_string);
                self.end_building(&names, Phase::Resting(Instant::now() + RETRY), failure.as_ref());
                let repaired =
                    outcome.into_iter().flat_map(|report| report.repaired).map(|damage| format!("repaired {damage}"));
                self.events.extend(repaired.chain(failure).map(LiveEvent::Warning));
                self.store_stamps = None;
            }
            Message::Serve(only) => (self.only, self.store_stamps) = (only, None),
            Message::Look(names, waiter) => {
                for name in &names {
                    self.projects.get_mut(name).into_iter().for_each(|project| project.look_at(Focus::Everywhere));
                }
                self.next_refs_look = Instant::now();
                self.waiters.push(waiter);
            }
            Message::DamageSeen => self.ask_for_repair(),
            Message::Stop => {}
        }
    }

    fn end_building(&mut self, names: &[String], next: Phase, obstacle: Option<&String>) {
        for name in names {
            if let Some(project) = self.projects.get_mut(name).filter(|project| project.phase == Phase::Building) {
                (project.phase, project.obstacle) = (next, obstacle.cloned());
            }
        }
    }

    fn step(&mut self) -> Result<()> {
        self.let_go_of_altered_tables()?;
        let is_reloaded = self.reload()?;
        let began = Instant::now();
        let is_full_look = began >= self.next_full_look;
        for (name, project) in &mut self.projects {
            if matches!(project.phase, Phase::Resting(until) if began >= until) {
                project.phase = Phase::New;
            }
            // Watched first and looked at second, so that no change falls between.
            let needs_watches = matches!(project.phase, Phase::New | Phase::Overtaken);
            if needs_watches
                && project.settings.pin.is_none()
                && let Some((state, _)) = Notes::find(&self.stored, name, &project.settings)
            {
                self.watches.watch_project(name, &project.settings.tree(), state.catalogue()?)?;
            }
            if project.phase == Phase::Overtaken {
                project.phase = Phase::Following;
            }
            // A tree that is away sends no hint when it comes back.
            if is_full_look || needs_watches || project.obstacle.is_some() {
                project.look_at(Focus::Everywhere);
            }
        }
        let is_due =
            |project: &Project| project.due.is_some() && matches!(project.phase, Phase::New | Phase::Following);
        if is_reloaded || !self.events.is_empty() || self.projects.values().any(is_due) {
            let looking = Instant::now();
            self.update()?;
            if is_full_look {
                let (least, times) = if self.watches.is_working() { WHEN_WATCHING } else { WHEN_POLLING };
                self.next_full_look = Instant::now() + least.max(looking.elapsed().min(Duration::from_secs(3)) * times);
            }
            if let Some(failure) = self.watches.take_failure() {
                self.events.push(LiveEvent::Warning(format!("cannot watch the trees ({failure}), so they are polled")));
                self.next_full_look = Instant::now();
            }
            self.publish();
        }
        Ok(())
    }

    /// Reading a mapped file that was cut short would end the process, so it is opened anew and found damaged.
    fn let_go_of_altered_tables(&mut self) -> Result<()> {
        let began = Instant::now();
        if began < self.next_tables_look {
            return Ok(());
        }
        let damage = self.stored.altered_table();
        self.next_tables_look = began + (began.elapsed() * TABLES_REST).min(WHEN_WATCHING.0);
        let Some(damage) = damage else { return Ok(()) };
        (self.stored, self.current, self.store_stamps) = Default::default();
        Err(damage.into())
    }

    /// Picks up what other processes have stored, and revisions that have moved. Returns whether there was anything.
    fn reload(&mut self) -> Result<bool> {
        if Instant::now() >= self.next_refs_look {
            self.store_stamps.take_if(|_| self.settings.may_revisions_have_moved());
            self.next_refs_look = Instant::now() + REFS_TICK;
        }
        let stamps = Some(self.engine.store.stamps());
        if stamps == self.store_stamps {
            return Ok(false);
        }
        // Someone has cleared the cache folder. The projects are indexed again.
        if !self.engine.store.has_settings() && !self.settings.projects.is_empty() {
            self.engine.store.edit_settings(|settings: &mut Settings| {
                settings.clone_from(&self.settings);
                Ok::<_, crate::Error>(())
            })?;
            self.projects.clear();
            self.events.push(LiveEvent::Warning("the index was deleted, and is being made again".to_owned()));
        }
        // If the settings cannot be read, nothing is served.
        let settings = self.engine.current_settings().inspect_err(|_| self.settings = Settings::default())?;
        let served = self.only.as_ref().map_or_else(|| settings.project_names(), |only| settings.projects_of(only));
        self.settings = settings.restricted_to(&served);
        let known = self.projects.len();
        self.projects.retain(|name, project| self.settings.projects.get(name) == Some(&project.settings));
        if self.projects.len() < known {
            self.watches.forget(|(name, _)| !self.projects.contains_key(name));
        }
        for (name, settings) in &self.settings.projects {
            let new =
                || Project { settings: settings.clone(), due: None, unstored: None, phase: Phase::New, obstacle: None };
            self.projects.entry(name.clone()).or_insert_with(new);
        }
        let stored = self.engine.store.snapshot(&self.stored, |name| self.projects.contains_key(name))?;
        self.catch_up(stored);
        self.store_stamps = stamps;
        Ok(true)
    }

    fn catch_up(&mut self, stored: Snapshot) {
        for (name, project) in &mut self.projects {
            if project.phase == Phase::Following && stored.project(name) != self.stored.project(name) {
                project.phase = Phase::Overtaken;
            }
        }
        self.stored = stored;
    }

    fn update(&mut self) -> Result<()> {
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

    fn build(&mut self, names: Vec<String>) {
        for name in &names {
            self.projects
                .entry(name.clone())
                .and_modify(|project| (project.phase, project.unstored) = (Phase::Building, None));
        }
        self.builds_running += 1;
        let _ = self.builder.send(names);
    }

    fn ask_for_repair(&mut self) {
        if self.builds_running == 0 && Instant::now() >= self.next_repair {
            self.next_repair = Instant::now() + RETRY;
            self.build(Vec::new());
        }
    }

    /// Nothing is known to be current until a step succeeds again.
    fn fail(&mut self, error: &crate::Error) {
        if error.is_damage() {
            self.ask_for_repair();
        }
        self.next_full_look = Instant::now() + WHEN_POLLING.0;
        if self.failure.replace(error.to_string()) != self.failure {
            self.events.push(LiveEvent::Warning(error.to_string()));
        }
        self.projects.values_mut().for_each(|project| project.obstacle = Some(error.to_string()));
        self.publish();
    }

    fn publish(&mut self) {
        let mut view = View::new(&self.engine, self.settings.clone(), self.current.clone());
        let updating =
            self.projects.iter().filter(|(_, project)| matches!(project.phase, Phase::New | Phase::Building));
        view.updating = Arc::new(updating.map(|(name, _)| name.clone()).collect());
        let obstacles = self.projects.iter().filter_map(|(name, it)| Some((name.clone(), it.obstacle.clone()?)));
        view.obstacles = Arc::new(obstacles.collect());
        let view = Arc::new(view);
        self.shared.publish(view.clone());
        self.events.drain(..).for_each(|event| (self.report)(event, &view));
    }
}
