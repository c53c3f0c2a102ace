//! Facts from libclang, for the units of a compilation database.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::FileFacts;

/// How long one unit may take, unless the caller has a reason to differ.
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(300);

/// A folder on disk whose files belong to the project. Where several hold a file, the innermost counts.
#[derive(Clone, Debug)]
pub struct Mount {
    pub folder: PathBuf,
    /// What its files' paths in the project start with: empty, or ending in `/`, as `gen/` does.
    pub prefix: String,
}

pub type Key = [u8; 32];

/// Keeps results between runs, for one project. It may lose or damage any of them.
pub trait Store: Sync {
    fn get(&self, key: &Key) -> Option<Vec<u8>>;
    /// Replaces what the key held.
    fn put(&self, key: &Key, value: &[u8]) -> io::Result<()>;
    fn keep_only(&self, keys: &HashSet<Key>) -> io::Result<()>;
}

/// What to parse, and how.
pub struct Build<'a> {
    /// The path of `compile_commands.json`.
    pub database: &'a Path,
    pub mounts: &'a [Mount],
    /// Asked with each unit's path in the project.
    pub wants_unit: &'a dyn Fn(&str) -> bool,
    pub threads: usize,
    pub time_limit: Duration,
    /// Makes the command of a process that calls [`run_worker`].
    pub worker: &'a (dyn Fn() -> Command + Sync),
}

/// Counts only the units that need parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// A unit that had an error, crashed clang or ran out of time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Its path in the project.
    pub unit: String,
    pub first_error: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {reason}", path.display())]
    Database { path: PathBuf, reason: String },
    /// Says what to install.
    #[error("{0}")]
    NoLibclang(String),
    #[error("cannot start a clang worker: {0}")]
    Worker(io::Error),
    #[error("cannot store clang's results: {0}")]
    Store(io::Error),
    #[error("clang's results for {0} were lost; run the command again")]
    Lost(String),
    #[error("interrupted")]
    Interrupted,
}

/// A build whose units are all up to date.
pub struct Parsed {
    /// Equal between two runs exactly when nothing in [`Parsed::files`] or `failures` changed.
    pub fingerprint: [u8; 32],
    /// How many units were wanted.
    pub units: usize,
    /// How many of them this run had to parse.
    pub parsed: usize,
    pub failures: Vec<Failure>,
}

impl Parsed {
    /// The facts of all units, merged, one file at a time in path order.
    pub fn files<'a>(&'a self, _store: &'a dyn Store) -> impl Iterator<Item = Result<FileFacts, Error>> + 'a {
        std::iter::empty()
    }
}

/// Parses the units whose inputs changed. `progress` is called on this thread, several times a second, and can
/// interrupt the run; what was finished by then stays in the store.
pub fn update(
    _build: &Build,
    _store: &dyn Store,
    _progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Parsed, Error> {
    Err(Error::Interrupted)
}

/// Serves [`update`] on standard input and output, and ends the process when the input ends.
pub fn run_worker() -> ! {
    std::process::exit(0)
}
