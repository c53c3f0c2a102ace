//! Facts from libclang, for the units of a compilation database.
//!
//! [`update`] runs in the caller's process, and never loads libclang:
//!
//! 1. `database` reads the units, and `flags` keeps the harmless part of each command.
//! 2. `unit_check` compares each unit's stored `record` with the disk.
//! 3. `batches` groups the stale units round shared preambles, using `leading_includes`.
//! 4. `pool` feeds them to a `worker` in each `process`, and stores a `chunk` of facts for each file that they read.
//!
//! Header work is shared in two ways. A preamble is parsed once for a batch, and its facts count as each unit's own.
//! In other headers, a worker skips the function bodies that it has parsed before. A record notes those, and when no
//! unit supplies them any more, one of the units that lack them is parsed again in full.

mod batches;
mod chunk;
mod database;
mod directives;
mod flag_tables;
mod flags;
mod leading_includes;
mod mounts;
mod pool;
mod process;
mod protocol;
mod record;
mod toolchain;
mod unit_check;
mod worker;

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use symtrail_platform::Stamp;

use self::batches::Batch;
use self::database::{Database, Unit};
pub use self::mounts::Mount;
use self::mounts::Mounts;
use self::protocol::Sharing;
use self::record::{BodyCoverage, ParsedUnit, ReadingHash};
use self::unit_check::{Chunks, RecordCheck, UnitCheck};
pub use self::worker::run_worker;
use crate::FileFacts;
use crate::table::{Dependencies, Expected, UnitNumber};

/// For the fuzzer, which has no build to read.
#[doc(hidden)]
pub mod parsers {
    pub use super::{database::split_words, flags::Flags, mounts::Mounts};
}

/// What one unit may take.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For parsing it.
    pub time: Duration,
    /// The resident size of its worker. A few lines of macros can otherwise fill the machine's memory.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { time: Duration::from_secs(300), memory_bytes: 8 << 30 }
    }
}

/// Holds the fingerprint of the last run whose chunks were all found in the store.
const VERIFIED: UnitKey = [0; 32];

/// Stale units, lost chunks and their missing bodies each take a round. More are needed only if the store loses what
/// it has just been given.
const MAX_ROUNDS: usize = 8;

/// The name of an entry in a [`UnitStore`].
pub type UnitKey = [u8; 32];

/// Keeps results between runs, for one project. It may lose or damage any of them.
pub trait UnitStore: Sync {
    /// The entry under `key`, if there is one.
    fn get(&self, key: &UnitKey) -> Option<Vec<u8>>;
    /// Replaces what the key held.
    fn put(&self, key: &UnitKey, value: &[u8]) -> io::Result<()>;
    /// Deletes every other entry.
    fn keep_only(&self, keys: &HashSet<UnitKey>) -> io::Result<()>;
}

/// What to parse, and how.
pub struct Build<'a> {
    /// The path of `compile_commands.json`.
    pub database: &'a Path,
    /// Where the project's files lie on disk.
    pub mounts: &'a [Mount],
    /// Asked with each unit's path in the project.
    pub wants_unit: &'a dyn Fn(&str) -> bool,
    /// How many worker processes to run.
    pub threads: usize,
    /// What one unit may take.
    pub limits: Limits,
    /// Makes the command of a process that calls [`run_worker`].
    pub worker: &'a (dyn Fn() -> Command + Sync),
}

/// Counts only the units that need parsing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseProgress {
    /// How many units have been parsed.
    pub done: usize,
    /// How many there are to parse.
    pub total: usize,
}

/// A unit that had an error, crashed clang or ran out of time.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct UnitFailure {
    /// Its path in the project.
    pub unit: String,
    /// What clang said first.
    pub first_error: String,
}

/// Why libclang parsed a unit without one of the flags in its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub enum DropReason {
    /// The flag is not known to be both safe and relevant, so libclang never saw it.
    NotPassed,
    /// Libclang does not support it.
    Refused,
}

/// How many units were parsed without each flag.
pub type DroppedFlags = BTreeMap<(String, DropReason), usize>;

/// Why no units could be parsed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The compilation database cannot be used.
    #[error("cannot read {}: {reason}", path.display())]
    Database {
        /// Where it is.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Says what to install.
    #[error("{0}")]
    NoLibclang(String),
    /// A worker process could not be run.
    #[error("cannot start a clang worker: {0}")]
    Worker(io::Error),
    /// A result could not be stored.
    #[error("cannot store clang's results: {0}")]
    Store(io::Error),
    /// The stored result for this unit is damaged.
    #[error("clang's results for {0} were lost; run the command again")]
    Lost(String),
    /// The caller stopped the run.
    #[error("interrupted")]
    Interrupted,
}

/// A build whose units are all up to date.
pub struct Parsed {
    /// If it is equal between two runs, so are [`Parsed::files`] and `failures`.
    pub fingerprint: [u8; 32],
    /// How many units this run had to parse.
    pub parsed: usize,
    /// The units that had an error.
    pub failures: Vec<UnitFailure>,
    /// The flags that units were parsed without.
    pub dropped_flags: DroppedFlags,
    database: Database,
    chunks: Chunks,
}

impl Parsed {
    /// The path in the project of each wanted unit. A path repeats if its file is compiled in several ways.
    pub fn sources(&self) -> impl Iterator<Item = &String> {
        self.database.units.iter().flat_map(|unit| &unit.sources)
    }

    /// The stamp that the compilation database had when it was read.
    pub fn database_stamp(&self) -> Stamp {
        self.database.stamp
    }

    /// Adds every unit with its inputs, and notes for each file the units that its facts came from.
    pub fn add_dependencies(&self, store: &dyn UnitStore, dependencies: &mut Dependencies) -> Result<(), Error> {
        dependencies.set_database_stamp(self.database.stamp);
        let mut readers: foldhash::HashMap<(String, ReadingHash), Vec<UnitNumber>> = Default::default();
        for unit in &self.database.units {
            let record = ParsedUnit::load(store, &unit.key).ok_or_else(|| Error::Lost(unit.sources[0].clone()))?;
            let files = record.inputs.iter().chain(&unit.response_files);
            let files = files.map(|input| (&*input.file, Expected::Content(input.content)));
            let probes = record.probes.iter().map(|probe| (&*probe.path, Expected::Exists(probe.exists)));
            let number = dependencies.add_unit(unit.sources.clone(), Some(unit.key), files.chain(probes), Vec::new());
            for part in record.parts {
                if let BodyCoverage::Parsed(reading) | BodyCoverage::Skipped(reading) = part.bodies {
                    readers.entry((part.path, reading)).or_default().push(number);
                }
            }
        }
        readers.into_iter().for_each(|((path, _), units)| dependencies.add_readers(path, &units));
        Ok(())
    }

    /// The facts of all units, merged, one file at a time in path order. A file that was edited between two units of
    /// this run is left out until the next.
    pub fn files<'a>(&'a self, store: &'a dyn UnitStore) -> impl Iterator<Item = Result<FileFacts, Error>> + 'a {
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
    store: &dyn UnitStore,
    progress: &mut dyn FnMut(ParseProgress) -> ControlFlow<()>,
) -> Result<Parsed, Error> {
    let mounts = Mounts::new(build.mounts);
    let database = database::read(build.database, &mounts, build.wants_unit)?;
    let units = &database.units;
    let mut count = ParseProgress { done: 0, total: 0 };
    let mut parsed = HashSet::new();
    let mut check = RecordCheck::Inputs { time_limit: build.limits.time };
    let mut last_parsed = String::new();
    for _ in 0..MAX_ROUNDS {
        let unit_check = UnitCheck::take(units, store, check);
        // The stale units go first, since they may supply the bodies that others lack.
        let (batches, sharing) = if !unit_check.stale.is_empty() {
            (batches::plan(&unit_check.stale), Sharing::Bodies)
        } else if !unit_check.suppliers.is_empty() {
            let alone = |&unit| Batch { units: vec![unit], preamble: None };
            (unit_check.suppliers.iter().map(alone).collect(), Sharing::Nothing)
        } else {
            let UnitCheck { chunks, failures, dropped_flags, .. } = unit_check;
            let commands: Vec<_> = units.iter().map(|unit| (&unit.sources, unit.key)).collect();
            let fingerprint = record::key_of(&(&chunks, &failures, &dropped_flags, commands));
            if matches!(check, RecordCheck::Chunks) {
                keep_only_used(store, units, &chunks).map_err(Error::Store)?;
                store.put(&VERIFIED, &fingerprint).map_err(Error::Store)?;
            } else if store.get(&VERIFIED).is_none_or(|stored| stored != fingerprint) {
                check = RecordCheck::Chunks;
                continue;
            }
            return Ok(Parsed { fingerprint, parsed: parsed.len(), failures, dropped_flags, database, chunks });
        };

        count.total += batches.iter().map(|batch| batch.units.len()).sum::<usize>();
        pool::run(build, &mounts, store, &batches, sharing, &mut |finished| {
            if let Some(unit) = finished {
                count.done += 1;
                parsed.insert(unit.key);
                last_parsed.clone_from(&unit.sources[0]);
            }
            progress(count)
        })?;
        check = RecordCheck::Chunks;
    }
    Err(Error::Lost(last_parsed))
}

/// The key of every unit that the database has now. A unit whose command has changed has a new key.
pub fn unit_keys(database: &Path, mounts: &[Mount]) -> Result<Vec<UnitKey>, Error> {
    Ok(database::read(database, &Mounts::new(mounts), &|_| true)?.units.iter().map(|unit| unit.key).collect())
}

fn keep_only_used(store: &dyn UnitStore, units: &[Unit], chunks: &Chunks) -> io::Result<()> {
    let chunks = chunks.values().flat_map(|versions| versions.values().flatten().copied());
    store.keep_only(&units.iter().map(|unit| unit.key).chain(chunks).chain([VERIFIED]).collect())
}
