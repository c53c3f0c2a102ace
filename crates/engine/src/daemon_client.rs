//! Asks the daemon where a tree may differ from the index, and starts one when that would pay.
//!
//! The daemon answers no query. It names folders, and the caller scans those itself, so an answer is the same with and
//! without it. Whatever goes wrong here only makes the caller scan everything.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use symtrail_index::Snapshot;
use symtrail_platform::daemon::{Address, Connection, identity};

use crate::engine::{DaemonStarter, Engine, SlowCheck};
use crate::source::Focus;

/// How long a query waits for a daemon before taking it to be stuck.
pub const PATIENCE: Duration = Duration::from_millis(100);

/// The same, for someone who asks about the daemon itself.
const LONG_PATIENCE: Duration = Duration::from_secs(10);

/// A message to the daemon, as JSON. `Status` and `Stop` must keep their form, since any version may get them.
#[derive(Serialize, Deserialize)]
pub enum DaemonRequest {
    /// The reply is a [`Suspects`] for each project, in postcard, since paths are bytes and may be many.
    Changes {
        /// A daemon with another [`identity`] answers nothing.
        identity: String,
        /// Each project's name, and the version of its catalogue.
        projects: Vec<(String, String)>,
    },
    /// More compaction is due than a query should wait for.
    Compact,
    Status,
    /// The connection closes when the daemon has ended.
    Stop,
}

/// The folders outside which a tree is as its catalogue has it, if that is known.
pub type Suspects = Option<BTreeSet<Vec<u8>>>;

/// What a running daemon says of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DaemonStatus {
    /// Its process, which may be a server.
    pub pid: u32,
    /// The projects whose changes it can tell now.
    pub projects: Vec<String>,
    /// How many folders it watches.
    pub watches: usize,
    /// Whether it needs more watches than it may take. Commands check the other folders themselves.
    pub lacks_watches: bool,
    /// How many times it has spared a caller the full check of a project.
    pub checks_spared: u64,
}

/// Where to scan each project.
#[derive(Default)]
pub struct Focuses {
    known: HashMap<String, Focus>,
    /// Whether a daemon is there, even one that could tell nothing.
    pub has_daemon: bool,
}

impl Focuses {
    pub fn of(&self, project: &str) -> &Focus {
        self.known.get(project).unwrap_or(&Focus::Everywhere)
    }
}

fn exchange(mut connection: Connection, request: &DaemonRequest) -> io::Result<Vec<u8>> {
    connection.send(&serde_json::to_vec(request)?)?;
    connection.receive()
}

pub fn status_after(connection: Connection, request: &DaemonRequest) -> io::Result<DaemonStatus> {
    Ok(serde_json::from_slice(&exchange(connection, request)?)?)
}

impl Engine {
    /// From now on, checks for changes ask the daemon. One that is `slow` without it calls `start` with
    /// the names of its projects.
    pub fn with_daemon(self, slow: SlowCheck, start: impl Fn(&[String]) + Send + Sync + 'static) -> Engine {
        Engine { daemon: Some(DaemonStarter { slow, start: Arc::new(start) }), ..self }
    }

    /// `None` if no daemon runs.
    pub fn daemon_status(&self) -> io::Result<Option<DaemonStatus>> {
        self.ask_daemon(&DaemonRequest::Status)
    }

    /// Ends the daemon and waits for that. Returns what it last said of itself, or `None` if none ran.
    pub fn stop_daemon(&self) -> io::Result<Option<DaemonStatus>> {
        self.ask_daemon(&DaemonRequest::Stop)
    }

    fn ask_daemon(&self, request: &DaemonRequest) -> io::Result<Option<DaemonStatus>> {
        let Some(connection) = self.connect(LONG_PATIENCE)? else { return Ok(None) };
        let pid = connection.pid;
        match status_after(connection, request) {
            Ok(status) => Ok(Some(status)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(io::Error::other(format!("the daemon, process {pid}, does not answer")))
            }
            // It ended while we waited.
            Err(_) => Ok(None),
        }
    }

    fn connect(&self, patience: Duration) -> io::Result<Option<Connection>> {
        Address::of(self.folder()).map_or(Ok(None), |address| address.connect(patience))
    }

    /// Where the trees of `projects` may differ from `snapshot`, with every edit made before the call.
    pub(crate) fn focuses<'a>(&self, snapshot: &Snapshot, projects: impl Iterator<Item = &'a String>) -> Focuses {
        let Some(connection) = self.daemon.as_ref().and_then(|_| self.connect(PATIENCE).transpose()) else {
            return Focuses::default();
        };
        let version = |name: &String| Some((name.clone(), snapshot.project(name)?.catalogue_version().to_owned()));
        let projects: Vec<(String, String)> = projects.filter_map(version).collect();
        let names: Vec<String> = projects.iter().map(|(name, _)| name.clone()).collect();
        let ask = || exchange(connection?, &DaemonRequest::Changes { identity: identity()?, projects });
        let suspects: Vec<Suspects> =
            ask().ok().and_then(|reply| postcard::from_bytes(&reply).ok()).unwrap_or_default();
        let known = names.into_iter().zip(suspects).filter_map(|(name, it)| Some((name, Focus::Folders(it?))));
        Focuses { known: known.collect(), has_daemon: true }
    }

    /// Starts a daemon for `projects` if there is none, and their check `took` long.
    pub(crate) fn start_daemon_if_slow(
        &self,
        focuses: &Focuses,
        took: Duration,
        snapshot: &Snapshot,
        projects: &[String],
    ) {
        let catalogues = projects.iter().filter_map(|name| snapshot.project(name)?.catalogue().ok());
        if let Some(DaemonStarter { slow, start }) = self.daemon.as_ref().filter(|_| !focuses.has_daemon)
            && took >= slow.time
            && catalogues.map(|it| it.positions().len()).sum::<usize>() > slow.entries
            && Address::of(self.folder()).is_ok()
        {
            start(projects);
        }
    }

    pub(crate) fn leave_compaction_to_daemon(&self) {
        if let Ok(Some(mut connection)) = self.connect(PATIENCE) {
            let _ = serde_json::to_vec(&DaemonRequest::Compact).map(|request| connection.send(&request));
        }
    }
}
