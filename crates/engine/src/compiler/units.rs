//! Runs clang over the units of a project's compilation database.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use bstr::ByteSlice;
use symtrail_index::UnitResults;
use symtrail_precise::clang::{self, Build, Key, Mount, Parsed};
use symtrail_precise::table::Headers;

pub use clang::run_worker as run_clang_worker;

use super::gathering::Gathering;
use crate::projects::ProjectSettings;
use crate::{Engine, Error, Phase, Progress, Result};

/// A program that uses the engine must call [`run_clang_worker`] when this is its one argument.
pub const WORKER_COMMAND: &str = "clang-worker";

/// How often to see whether another process is done with a project's units.
const RETRY: Duration = Duration::from_millis(100);

pub struct Units {
    pub parsed: Parsed,
    pub paths: BTreeSet<String>,
}

pub struct Results(UnitResults);

impl clang::Store for Results {
    fn get(&self, key: &Key) -> Option<Vec<u8>> {
        self.0.get(key)
    }

    fn put(&self, key: &Key, value: &[u8]) -> io::Result<()> {
        self.0.put(key, value)
    }

    fn keep_only(&self, keys: &HashSet<Key>) -> io::Result<()> {
        self.0.keep_only(keys)
    }
}

impl Engine {
    /// One process at a time works on a project's facts, and the next then finds little left to do.
    pub(super) fn wait_for_unit_results(&self, name: &str, progress: &Progress) -> Result<Results> {
        loop {
            if let Some(results) = self.store.try_unit_results(&crate::project_key(name))? {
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
) -> Result<Units> {
    let program = std::env::current_exe().map_err(clang::Error::Worker)?;
    let worker = || {
        let mut command = Command::new(&program);
        command.arg(WORKER_COMMAND);
        command
    };
    let (globs, paths) = (project.options.unit_globs()?, RefCell::new(BTreeSet::new()));
    let wants_unit = |path: &str| {
        let is_wanted = globs.is_empty() || globs.covers(path.as_bytes());
        paths.borrow_mut().extend(is_wanted.then(|| path.to_owned()));
        is_wanted
    };
    let build = Build {
        database,
        mounts: &mounts(project),
        wants_unit: &wants_unit,
        threads: rayon::current_num_threads(),
        time_limit: clang::DEFAULT_TIME_LIMIT,
        worker: &worker,
    };
    let mut checked_stamp = None;
    let mut is_overtaken = || {
        let [_, stamp] = engine.store.stamps();
        checked_stamp.replace(stamp) != Some(stamp)
            && engine.settings().is_ok_and(|settings| settings.projects.get(name) != Some(project))
    };
    progress.begin(Phase::Compiling, vec![name.to_owned()], 0);
    let parsed = clang::update(&build, results, &mut |clang::Progress { done, total }| {
        progress.reach(done as u64, total as u64);
        if progress.is_interrupted() || is_overtaken() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    if parsed.units == 0 {
        let wanted = if globs.is_empty() { "lies in the project" } else { "matches --units" };
        return Err(Error::Invalid(format!("no unit of {} {wanted}", database.display())));
    }
    Ok(Units { parsed, paths: paths.take() })
}

fn mounts(project: &ProjectSettings) -> Vec<Mount> {
    let tree = project.tree();
    let built =
        tree.build_name().map(|name| Mount { folder: tree.disk_path(name), prefix: format!("{}/", name.as_bstr()) });
    [Mount { folder: project.root.clone(), prefix: String::new() }].into_iter().chain(built).collect()
}

impl Units {
    pub fn add_to(&self, gathering: &mut Gathering, results: &Results) -> Result<()> {
        let (mut versions, mut included) = (Vec::new(), HashSet::new());
        for facts in self.parsed.files(results) {
            let facts = facts?;
            let file = gathering.read(&facts.path)?.filter(|file| file.content == facts.content);
            // A file that has changed already gets a version that no text has.
            versions.push((facts.path.clone(), file.as_ref().map(|file| file.version).unwrap_or_default()));
            included.extend(facts.includes.iter().map(|include| include.path.clone()));
            match file {
                Some(file) => gathering.add(facts, &file),
                None => gathering.leave_out(facts.path)?,
            }
        }
        versions.retain(|(path, _)| !self.paths.contains(path) || included.contains(path));
        gathering.set_headers(&Headers::new(versions.iter().map(|(path, version)| (&**path, version))));
        Ok(())
    }
}

impl From<clang::Error> for Error {
    fn from(error: clang::Error) -> Error {
        match error {
            clang::Error::Interrupted => symtrail_index::Error::Interrupted.into(),
            error => Error::Unavailable(error.to_string()),
        }
    }
}
