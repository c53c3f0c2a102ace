//! Runs clang over the units of a project's compilation database.

use std::collections::HashSet;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use symtrail_index::UnitResults;
use symtrail_platform::Stamp;
use symtrail_precise::clang::{self, Build, Mount, Parsed, UnitKey};
use symtrail_precise::table::{FactTable, FreshnessCheck, trusted_stamp};

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::project_settings::ProjectSettings;
use crate::view::View;

pub use clang::run_worker as run_clang_worker;

use super::gathering::Gathering;
use symtrail_protocol::Phase;

/// A program that uses the engine must call [`run_clang_worker`] when this is its one argument.
pub const WORKER_COMMAND: &str = "clang-worker";

/// How often to see whether another process is done with a project's units.
const RETRY: Duration = Duration::from_millis(100);

/// The cache entry that holds the stamp of a changed database, and then the keys of its units.
const COMMANDS: UnitKey = *b"commands of the changed database";

pub struct Results(UnitResults);

impl clang::UnitStore for Results {
    fn get(&self, key: &UnitKey) -> Option<Vec<u8>> {
        self.0.get(key)
    }

    fn put(&self, key: &UnitKey, value: &[u8]) -> io::Result<()> {
        self.0.put(key, value)
    }

    fn keep_only(&self, keys: &HashSet<UnitKey>) -> io::Result<()> {
        self.0.keep_only(keys)
    }
}

impl Engine {
    /// One process at a time works on a project's facts, and the next then finds little left to do.
    pub(super) fn wait_for_unit_results(&self, name: &str, progress: &Progress) -> Result<Results> {
        loop {
            if let Some(results) = self.store.try_unit_results(&crate::engine::project_key(name))? {
                return Ok(Results(results));
            }
            progress.enter(Phase::Waiting);
            progress.advance(0)?;
            std::thread::sleep(RETRY);
        }
    }
}

/// It is also interrupted when another process gives the project other options, since that one waits for it.
pub fn parse(
    engine: &Engine,
    name: &str,
    project: &ProjectSettings,
    database: &Path,
    results: &Results,
    progress: &Progress,
) -> Result<Parsed> {
    let program = std::env::current_exe().map_err(clang::Error::Worker)?;
    let worker = || {
        let mut command = Command::new(&program);
        command.arg(WORKER_COMMAND);
        command
    };
    let globs = project.options.unit_globs()?;
    let wants_unit = |path: &str| globs.is_empty() || globs.covers(path.as_bytes());
    let build = Build {
        database,
        mounts: &mounts(project),
        wants_unit: &wants_unit,
        threads: rayon::current_num_threads(),
        limits: clang::Limits::default(),
        worker: &worker,
    };
    let mut checked_stamp = None;
    let mut is_overtaken = || {
        let [_, stamp] = engine.store.stamps();
        checked_stamp.replace(stamp) != Some(stamp)
            && engine.settings().is_ok_and(|settings| settings.projects.get(name) != Some(project))
    };
    progress.begin(Phase::Compiling, vec![name.to_owned()], 0);
    let parsed = clang::update(&build, results, &mut |clang::ParseProgress { done, total }| {
        progress.reach(done as u64, total as u64);
        if progress.cancel.is_cancelled() || is_overtaken() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    if parsed.sources().next().is_none() {
        let wanted = if globs.is_empty() { "lies in the project" } else { "matches --units" };
        return Err(Error::Invalid(format!("no unit of {} {wanted}", database.display())));
    }
    Ok(parsed)
}

fn mounts(project: &ProjectSettings) -> Vec<Mount> {
    let tree = project.tree();
    let built =
        tree.build_name().map(|name| Mount { folder: tree.disk_path(name), prefix: format!("{}/", name.as_bstr()) });
    [Mount { folder: project.root.clone(), prefix: String::new() }].into_iter().chain(built).collect()
}

/// Adds the units' facts to a new table.
pub fn add_to(gathering: &mut Gathering, parsed: &Parsed, results: &Results) -> Result<()> {
    parsed.add_dependencies(results, &mut gathering.dependencies)?;
    for facts in parsed.files(results) {
        let facts = facts?;
        match gathering.read(&facts.path)?.filter(|file| file.content == facts.content) {
            Some(file) => gathering.add(facts, &file)?,
            None => gathering.leave_out(facts.path)?,
        }
    }
    Ok(())
}

impl View {
    /// Prepares to check the units of a project's table against the disk and the compilation database.
    pub(crate) fn unit_freshness(&self, name: &str, table: &FactTable) -> FreshnessCheck {
        if let Some(published) = &self.published {
            return FreshnessCheck::settled(published.get(name).map_or(&[], |state| &state.outdated_units));
        }
        let project = self.settings.projects.get(name);
        FreshnessCheck::new(project.and_then(|project| self.engine.changed_commands(name, project, table)))
    }
}

impl Engine {
    /// The keys of the database's units, if it has changed since the table was made. A database that cannot be read is
    /// no evidence of a change.
    fn changed_commands(&self, name: &str, project: &ProjectSettings, table: &FactTable) -> Option<Vec<UnitKey>> {
        let (database, recorded) = project.options.database().zip(table.database_stamp())?;
        let stamp = trusted_stamp(database, SystemTime::now());
        let is_trusted = stamp != Stamp::UNTRUSTED;
        if is_trusted && stamp == recorded {
            return None;
        }
        // Reading a large database takes much longer than a query, so it is done once for each version.
        let (cache, prefix) = (self.cache(name), stamp.0.to_le_bytes());
        if let Some(keys) = cache.get(&COMMANDS).as_deref().and_then(|cached| cached.strip_prefix(&prefix)) {
            return Some(keys.as_chunks().0.to_vec());
        }
        let keys = clang::unit_keys(database, &mounts(project)).ok()?;
        if is_trusted {
            cache.put(&COMMANDS, &[&prefix, keys.as_flattened()].concat());
        }
        Some(keys)
    }
}

impl From<clang::Error> for Error {
    fn from(error: clang::Error) -> Error {
        match error {
            clang::Error::Interrupted => symtrail_index::Error::Interrupted.into(),
            error @ clang::Error::Lost(_) => Error::LostResult(error.to_string()),
            error => Error::Unavailable(error.to_string()),
        }
    }
}
