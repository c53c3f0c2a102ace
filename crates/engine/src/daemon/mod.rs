//! The daemon, which watches trees so that a query need not `stat` every file.
//!
//! For each project it keeps one promise: outside some folders, the tree is as a given version of the catalogue has it.
//! An event adds a folder. A scan that finds a folder equal to the catalogue takes it off. The daemon never updates the
//! index, and keeps none of it open between scans.
//!
//! This module's loop takes in events and answers callers. `scanner` runs the scans on a second thread, `project` holds
//! one project's promise, and `watches` says which folder an event is about.

mod project;
mod scanner;
mod watches;

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use symtrail_platform::daemon::{Address, Change, ChangeQueue, Connection, Listener, WatchId, identity};
use symtrail_platform::{Folder, folder_identity};

use self::project::WatchedProject;
use self::watches::{Place, Watches};
use crate::daemon_client::{DaemonRequest, DaemonStatus, PATIENCE, Suspects};
use crate::engine::Engine;

/// How long callers wait for the scanner to catch up with a commit, from when it began.
const CATCH_UP: Duration = Duration::from_millis(25);

/// After this long without a caller of its own kind, it makes way for another kind, such as a newer version.
const MAKES_WAY_AFTER: Duration = Duration::from_secs(60);

/// A daemon that has taken its socket, and is ready to run.
pub struct Daemon {
    engine: Engine,
    address: Address,
    listener: Listener,
    queue: ChangeQueue,
    identity: String,
    /// The watch on the index folder, and that folder's identity.
    index: (WatchId, String),
    state: Mutex<State>,
    /// Signals each change of `State::has_work`, `busy_since` and `is_ending`.
    signal: Condvar,
}

#[derive(Default)]
struct State {
    projects: BTreeMap<String, WatchedProject>,
    watches: Watches,
    has_work: bool,
    /// Set from when the scanner is given work until it has none left.
    busy_since: Option<Instant>,
    is_ending: bool,
    checks_spared: u64,
}

impl Daemon {
    /// `None` if the index has a daemon already.
    pub fn bind(engine: &Engine) -> io::Result<Option<Daemon>> {
        let (address, queue, identity) = (Address::of(engine.folder())?, ChangeQueue::new()?, identity()?);
        let index = (queue.watch(&Folder::open(engine.folder())?)?, folder_identity(engine.folder())?);
        let (engine, state, signal) = (engine.clone(), Mutex::default(), Condvar::new());
        Ok(address.listen()?.map(|listener| Daemon {
            engine,
            address,
            listener,
            queue,
            identity,
            index,
            state,
            signal,
        }))
    }

    /// Watches `projects`, and any others that callers ask about. It returns once it is told to stop, its index is
    /// deleted, or nobody has asked for `idle_limit`. `compact` must start a compaction and not wait for it.
    pub fn run(self, projects: &[String], idle_limit: Duration, compact: impl Fn()) {
        let mut state = self.state.lock();
        state.projects.extend(projects.iter().map(|name| (name.clone(), WatchedProject::default())));
        self.wake_scanner(&mut state);
        drop(state);
        let stopper = std::thread::scope(|threads| {
            threads.spawn(|| self.scan_until_ended());
            let stopper = self.serve(idle_limit, compact);
            self.state.lock().is_ending = true;
            self.signal.notify_all();
            stopper
        });
        let status = self.status();
        // Whoever stops it must find the socket and the watches gone.
        drop(self);
        stopper.into_iter().for_each(|connection| reply(connection, &status));
    }

    /// Returns the caller that told it to stop, if one did.
    fn serve(&self, idle_limit: Duration, compact: impl Fn()) -> Option<Connection> {
        let mut last_used = Instant::now();
        loop {
            self.queue.wait(&self.listener, idle_limit.checked_sub(last_used.elapsed())?);
            let caller = self.listener.accept(PATIENCE).and_then(|mut connection| {
                Some((serde_json::from_slice(&connection.receive().ok()?).ok()?, connection))
            });
            // After the request has been read, so that every edit made before it was sent is taken in.
            if self.take_in_events() && !self.has_index() {
                return None;
            }
            match caller {
                Some((DaemonRequest::Changes { identity, projects }, mut connection)) if identity == self.identity => {
                    last_used = Instant::now();
                    // A caller that gets half a reply checks everything itself.
                    let _ = postcard::to_stdvec(&self.suspects(&projects)).map(|reply| connection.send(&reply));
                }
                Some((DaemonRequest::Changes { .. }, _)) if last_used.elapsed() > MAKES_WAY_AFTER => return None,
                Some((DaemonRequest::Compact, _)) => compact(),
                Some((DaemonRequest::Status, connection)) => reply(connection, &self.status()),
                Some((DaemonRequest::Stop, connection)) => return Some(connection),
                Some((DaemonRequest::Changes { .. }, _)) | None => {}
            }
        }
    }

    /// Returns whether the index folder may have changed.
    fn take_in_events(&self) -> bool {
        let mut state = self.state.lock();
        let (State { projects, watches, .. }, mut is_about_index) = (&mut *state, false);
        self.queue.drain(|change| {
            let (Change::In(watch) | Change::Ended(watch)) = change else {
                is_about_index = true;
                return projects.values_mut().for_each(WatchedProject::lose_track);
            };
            is_about_index |= watch == self.index.0;
            for Place { project, folder } in watches.places(watch) {
                projects.get_mut(&**project).into_iter().for_each(|project| project.suspect(folder));
            }
            if let Change::Ended(_) = change {
                watches.forget(watch);
            }
        });
        if is_about_index {
            self.wake_scanner(&mut state);
        }
        is_about_index
    }

    fn has_index(&self) -> bool {
        self.engine.exists() && folder_identity(self.engine.folder()).is_ok_and(|now| now == self.index.1)
    }

    fn suspects(&self, asked: &[(String, String)]) -> Vec<Suspects> {
        let mut state = self.state.lock();
        let mut has_work = false;
        for (name, version) in asked {
            has_work |= state.projects.entry(name.clone()).or_default().note_request(version);
        }
        let is_behind = |state: &State| {
            asked.iter().any(|(name, version)| state.projects.get(name).is_some_and(|it| !it.knows(version)))
        };
        if has_work && is_behind(&state) {
            self.wake_scanner(&mut state);
        }
        while let Some(since) = state.busy_since.filter(|_| is_behind(&state))
            && !self.signal.wait_until(&mut state, since + CATCH_UP).timed_out()
        {}
        let suspects = Vec::from_iter(asked.iter().map(|(name, version)| state.projects.get(name)?.suspects(version)));
        state.checks_spared += suspects.iter().flatten().count() as u64;
        if has_work {
            self.wake_scanner(&mut state);
        }
        suspects
    }

    fn wake_scanner(&self, state: &mut MutexGuard<State>) {
        state.has_work = true;
        state.busy_since.get_or_insert_with(Instant::now);
        self.signal.notify_all();
    }

    fn status(&self) -> DaemonStatus {
        let state = self.state.lock();
        let projects = state.projects.iter().filter(|(_, it)| it.is_ready()).map(|(name, _)| name.clone()).collect();
        DaemonStatus {
            pid: std::process::id(),
            projects,
            watches: state.watches.len(),
            lacks_watches: state.watches.len() >= state.watches.budget && !state.projects.is_empty(),
            checks_spared: state.checks_spared,
        }
    }
}

fn reply(mut connection: Connection, status: &DaemonStatus) {
    let _ = serde_json::to_vec(status).map(|reply| connection.send(&reply));
}
