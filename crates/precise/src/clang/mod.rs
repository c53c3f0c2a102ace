//! Facts from libclang, for the units of a compilation database.
//!
//! [`update`] runs in the caller's process, and never loads libclang:
//!
//! 1. `database` reads the units, and `flags` keeps the harmless part of each command.
//! 2. `survey` compares each unit's stored `record` with the disk.
//! 3. `batches` groups the stale units round shared preambles, using `leading_includes`.
//! 4. `pool` feeds them to a `worker` in each `process`, and stores a `chunk` of facts for each file that they read.
//!
//! Header work is shared in two ways. A preamble is parsed once for a batch, and its facts count as each unit's own.
//! In other headers, a worker skips the function bodies that it has parsed before. A record notes those, and when no
//! unit supplies them any more, one of the units that lack them is parsed again in full.

mod batches;
mod chunk;
mod database;
mod flags;
mod leading_includes;
mod mounts;
mod pool;
mod process;
mod protocol;
mod record;
mod survey;
mod worker;

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use self::batches::Batch;
use self::database::Unit;
pub use self::mounts::Mount;
use self::mounts::Mounts;
use self::protocol::Sharing;
use self::survey::{Check, Chunks, Survey};
pub use self::worker::run_worker;
use crate::FileFacts;

/// For the fuzzer, which has no build to read.
#[doc(hidden)]
pub mod parsers {
    pub use super::{database::split_words, flags::Flags, mounts::Mounts};
}

/// How long one unit may take, unless the caller has a reason to differ.
pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(300);

/// Holds the fingerprint of the last run whose chunks were all found in the store.
const VERIFIED: Key = [0; 32];

/// Stale units, lost chunks and their missing bodies each take a round. More are needed only if the store loses what
/// it has just been given.
const MAX_ROUNDS: usize = 8;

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
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
    /// If it is equal between two runs, so are [`Parsed::files`] and `failures`.
    pub fingerprint: [u8; 32],
    /// How many units were wanted.
    pub units: usize,
    /// How many of them this run had to parse.
    pub parsed: usize,
    pub failures: Vec<Failure>,
    chunks: Chunks,
}

impl Parsed {
    /// The facts of all units, merged, one file at a time in path order. A file that was edited between two units of
    /// this run is left out until the next.
    pub fn files<'a>(&'a self, store: &'a dyn Store) -> impl Iterator<Item = Result<FileFacts, Error>> + 'a {
        let settled = self.chunks.iter().filter(|(_, versions)| versions.len() == 1);
        settled.flat_map(move |(path, versions)| {
            versions.iter().map(move |(content, chunks)| {
                chunk::merge(store, path, *content, chunks).ok_or_else(|| {
                    // So the next run looks for lost chunks.
                    store.put(&VERIFIED, &[]).map_or_else(Error::Store, |()| Error::Lost(path.clone()))
                })
            })
        })
    }
}

/// Parses the units whose inputs changed. `progress` is called on this thread, several times a second, and can
/// interrupt the run; what was finished by then stays in the store.
pub fn update(
    build: &Build,
    store: &dyn Store,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Parsed, Error> {
    let mounts = Mounts::new(build.mounts);
    let units = database::read_units(build, &mounts)?;
    let mut count = Progress { done: 0, total: 0 };
    let mut parsed = HashSet::new();
    let mut check = Check::Inputs { time_limit: build.time_limit };
    let mut last_parsed = String::new();
    for _ in 0..MAX_ROUNDS {
        let survey = Survey::take(&units, store, check);
        // The stale units go first, since they may supply the bodies that others lack.
        let (batches, sharing) = if !survey.stale.is_empty() {
            (batches::plan(&survey.stale), Sharing::Bodies)
        } else if !survey.suppliers.is_empty() {
            let alone = |&unit| Batch { units: vec![unit], preamble: None };
            (survey.suppliers.iter().map(alone).collect(), Sharing::Nothing)
        } else {
            let Survey { chunks, failures, .. } = survey;
            let fingerprint = record::key_of(&(&chunks, &failures));
            if matches!(check, Check::Chunks) {
                keep_only_used(store, &units, &chunks).map_err(Error::Store)?;
                store.put(&VERIFIED, &fingerprint).map_err(Error::Store)?;
            } else if store.get(&VERIFIED).is_none_or(|stored| stored != fingerprint) {
                check = Check::Chunks;
                continue;
            }
            return Ok(Parsed { fingerprint, units: units.len(), parsed: parsed.len(), failures, chunks });
        };

        count.total += batches.iter().map(|batch| batch.units.len()).sum::<usize>();
        pool::run(build, &mounts, store, &batches, sharing, &mut |finished| {
            if let Some(unit) = finished {
                count.done += 1;
                parsed.insert(unit.key);
                last_parsed.clone_from(&unit.path);
            }
            progress(count)
        })?;
        check = Check::Chunks;
    }
    Err(Error::Lost(last_parsed))
}

fn keep_only_used(store: &dyn Store, units: &[Unit], chunks: &Chunks) -> io::Result<()> {
    let chunks = chunks.values().flat_map(|versions| versions.values().flatten().copied());
    store.keep_only(&units.iter().map(|unit| unit.key).chain(chunks).chain([VERIFIED]).collect())
}
