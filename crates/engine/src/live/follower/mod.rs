//! The thread that follows changes and publishes views.

mod closed;
mod project;
mod store;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use symtrail_index::Snapshot;
use symtrail_platform::{Hint, Stamp};

use self::closed::Traced;
use self::project::{FollowState, FollowedProject};
use super::panics::caught;
use super::watches::Watches;
use super::{LiveEvent, Message, Selection, Shared};
use crate::engine::Engine;
use crate::error::Result;
use crate::metadata::IndexMetadata;
use crate::projects::Settings;
use crate::source::Focus;
use crate::view::View;

/// How often the index folder is checked for the work of other processes.
const TICK: Duration = Duration::from_millis(200);

/// Hints come in bursts. Waiting this long gathers one, and lets the stamps of its files become trustworthy.
const SETTLE: Duration = Duration::from_millis(60);

/// The time between full scans: at least this long, and this many times what the last one took.
const WHEN_WATCHING: (Duration, u32) = (Duration::from_secs(5), 200);
const WHEN_POLLING: (Duration, u32) = (Duration::from_millis(600), 3);

/// How long a project rests after its update failed.
const RETRY: Duration = Duration::from_secs(30);

type Report = Box<dyn Fn(LiveEvent, &View) + Send>;

pub struct Follower {
    engine: Engine,
    selection: Selection,
    shared: Arc<Shared>,
    builder: Sender<Vec<String>>,
    report: Report,
    watches: Watches,

    store_stamps: Option<[Option<Stamp>; 2]>,
    /// The settings of the whole index, and those of the served projects.
    all_settings: Settings,
    settings: Settings,
    has_new_settings: bool,
    traced: Traced,
    /// What is on disk, and that with the changes that could not be stored.
    stored: Snapshot,
    current: Snapshot,
    projects: BTreeMap<String, FollowedProject>,
    builds_running: usize,
    next_full_scan: Instant,
    next_refs_check: Instant,
    next_tables_check: Instant,
    next_repair: Instant,
    /// What went wrong last, so that it is said once.
    failure: Option<String>,
    events: Vec<LiveEvent>,
    /// The projects in which the next step must find every edit made so far.
    to_check: BTreeSet<String>,
    /// Those who wait for the next step.
    waiters: Vec<Sender<bool>>,
}

impl Follower {
    pub fn new(
        engine: Engine,
        selection: Selection,
        shared: Arc<Shared>,
        builder: Sender<Vec<String>>,
        hints: Sender<Message>,
        report: Report,
    ) -> Result<Follower> {
        let mut follower = Follower {
            engine,
            selection,
            shared,
            builder,
            report,
            watches: Watches::new(move |hint| drop(hints.send(Message::Hint(hint)))),
            store_stamps: None,
            all_settings: Settings::default(),
            settings: Settings::default(),
            has_new_settings: true,
            traced: Traced::default(),
            stored: Snapshot::default(),
            current: Snapshot::default(),
            projects: BTreeMap::new(),
            builds_running: 0,
            next_full_scan: Instant::now(),
            next_refs_check: Instant::now(),
            next_tables_check: Instant::now(),
            next_repair: Instant::now(),
            failure: None,
            events: Vec::new(),
            to_check: BTreeSet::new(),
            waiters: Vec::new(),
        };
        match follower.reload() {
            Err(error) if !error.is_damage() => return Err(error),
            _ => follower.current = follower.stored.clone(),
        }
        follower.publish(true);
        Ok(follower)
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        loop {
            match caught(|| self.step()) {
                Ok(()) => self.failure = None,
                Err(error) => self.fail(&error),
            }
            self.shared.is_failing.store(self.failure.is_some(), Ordering::Relaxed);
            self.waiters.drain(..).for_each(|waiter| _ = waiter.send(self.failure.is_none()));
            let first = messages.recv_timeout(TICK).ok();
            if matches!(first, Some(Message::Hint(_))) {
                std::thread::sleep(SETTLE);
            }
            // A flood of hints must not keep the next scan from starting.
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
            Message::Hint(Hint::Overflow) => self.next_full_scan = Instant::now(),
            Message::Hint(Hint::Changed(path)) => {
                for (name, folder) in self.watches.places_for(&path) {
                    self.projects.get_mut(name).into_iter().for_each(|project| project.due_in(folder));
                }
            }
            Message::Built(names) => {
                self.end_building(&names, FollowState::New, None);
                self.events.extend((!names.is_empty()).then_some(LiveEvent::Indexed(names)));
            }
            Message::BuildEnded(names, outcome) => {
                self.builds_running -= 1;
                for (name, scan_error) in outcome.iter().flat_map(|report| &report.scan_errors) {
                    self.end_building(
                        std::slice::from_ref(name),
                        FollowState::Resting(Instant::now() + RETRY),
                        Some(scan_error),
                    );
                }
                let failure = outcome.as_ref().err().map(ToString::to_string);
                self.end_building(&names, FollowState::Resting(Instant::now() + RETRY), failure.as_ref());
                let repaired =
                    outcome.into_iter().flat_map(|report| report.repaired).map(|damage| format!("repaired {damage}"));
                self.events.extend(repaired.chain(failure).map(LiveEvent::Warning));
                self.store_stamps = None;
            }
            Message::Serve(selection) => (self.selection, self.store_stamps) = (selection, None),
            Message::Scan(names, waiter) => {
                for name in &names {
                    // `update` widens this, once it has asked the daemon.
                    self.projects
                        .get_mut(name)
                        .into_iter()
                        .for_each(|project| project.scan_now(Focus::Folders([].into())));
                }
                self.to_check.extend(names);
                self.next_refs_check = Instant::now();
                self.waiters.push(waiter);
            }
            Message::GrantsChanged => self.store_stamps = None,
            Message::DamageSeen => self.ask_for_repair(),
            Message::Stop => {}
        }
    }

    fn end_building(&mut self, names: &[String], next: FollowState, scan_error: Option<&String>) {
        for name in names {
            if let Some(project) = self.projects.get_mut(name).filter(|project| project.phase == FollowState::Building)
            {
                (project.phase, project.scan_error) = (next, scan_error.cloned());
            }
        }
    }

    fn step(&mut self) -> Result<()> {
        self.let_go_of_altered_tables()?;
        let is_reloaded = self.reload()?;
        let began = Instant::now();
        let is_full_scan = began >= self.next_full_scan;
        for (name, project) in &mut self.projects {
            if matches!(project.phase, FollowState::Resting(until) if began >= until) {
                project.phase = FollowState::New;
            }
            // The watches are set before the scan, so that no change falls between.
            let needs_watches = matches!(project.phase, FollowState::New | FollowState::Overtaken);
            if needs_watches
                && project.settings.pin.is_none()
                && let Some((state, _)) = IndexMetadata::find(&self.stored, name, &project.settings)
            {
                self.watches.watch_project(name, &project.settings.tree(), state.catalogue()?)?;
            }
            if project.phase == FollowState::Overtaken {
                project.phase = FollowState::Following;
            }
            if project.settings.awaits_fetch() {
                continue;
            }
            // A tree that is missing sends no event when it comes back.
            if is_full_scan || needs_watches || project.scan_error.is_some() {
                project.scan_now(Focus::Everywhere);
            }
        }
        let is_due = |project: &FollowedProject| {
            project.due.is_some() && matches!(project.phase, FollowState::New | FollowState::Following)
        };
        if is_reloaded || !self.events.is_empty() || self.projects.values().any(is_due) {
            let began = Instant::now();
            self.update()?;
            if is_full_scan {
                let (least, times) = if self.watches.is_working() { WHEN_WATCHING } else { WHEN_POLLING };
                self.next_full_scan = Instant::now() + least.max(began.elapsed().min(Duration::from_secs(3)) * times);
            }
            if let Some(failure) = self.watches.take_failure() {
                self.events.push(LiveEvent::Warning(format!("cannot watch the trees ({failure}), so they are polled")));
                self.next_full_scan = Instant::now();
            }
            self.publish(is_full_scan);
        }
        Ok(())
    }

    fn ask_for_repair(&mut self) {
        if self.builds_running == 0 && Instant::now() >= self.next_repair {
            self.next_repair = Instant::now() + RETRY;
            self.build(Vec::new());
        }
    }

    /// Nothing is known to be current until a step succeeds again.
    fn fail(&mut self, error: &crate::error::Error) {
        if error.is_damage() {
            self.ask_for_repair();
        }
        self.next_full_scan = Instant::now() + WHEN_POLLING.0;
        if self.failure.replace(error.to_string()) != self.failure {
            self.events.push(LiveEvent::Warning(error.to_string()));
        }
        self.projects.values_mut().for_each(|project| project.scan_error = Some(error.to_string()));
        self.publish(true);
    }

    fn publish(&mut self, is_thorough: bool) {
        let has_new_settings = std::mem::take(&mut self.has_new_settings);
        self.trace_closed_folders(is_thorough || has_new_settings);
        let mut view = View::new(&self.engine, self.settings.clone(), self.current.clone());
        let updating = self
            .projects
            .iter()
            .filter(|(_, project)| matches!(project.phase, FollowState::New | FollowState::Building));
        view.updating = Arc::new(updating.map(|(name, _)| name.clone()).collect());
        let scan_errors = self.projects.iter().filter_map(|(name, it)| Some((name.clone(), it.scan_error.clone()?)));
        view.scan_errors = Arc::new(scan_errors.collect());
        view.may_read_disk = false;
        view.untraced = Arc::new(self.traced.untraced.clone());
        let view = Arc::new(view);
        self.shared.publish(view.clone());
        self.stored.warm_in_background();
        self.events.drain(..).for_each(|event| (self.report)(event, &view));
    }
}
