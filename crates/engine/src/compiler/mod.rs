//! Keeps each project's compiler facts up to date. Only `index` and `serve` do this, after the text is committed.
//!
//! `units` runs clang and `import` reads a SCIP index, both without the write lock. `gathering` lays their facts over
//! the stored text and makes one table of them, which replaces the project's old one in a short commit. The table's
//! head is a `report`, from which `status` tells what the facts cover.

mod gathering;
mod import;
mod report;
mod status;
mod units;

use std::fmt::Display;

use symtrail_index::{ItemKey, NewFacts, ProjectState, Snapshot, Transaction};
use symtrail_precise::scip::IndexFile;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::project_settings::ProjectSettings;

pub use units::{WORKER_COMMAND, run_clang_worker};

use self::gathering::Gathering;
use self::report::FactsReport;
use symtrail_protocol::Phase;

/// The cache entry that holds why the last run could not use the database or the SCIP index.
const PROBLEMS: ItemKey = *b"what the compiler could not read";

#[derive(Clone, Debug, Default)]
pub struct CompileReport {
    pub parsed_units: usize,
    pub has_new_facts: bool,
    /// Why the compilation database or the SCIP index could not be used.
    pub problems: Vec<String>,
}

impl CompileReport {
    fn add(&mut self, other: CompileReport) {
        self.parsed_units += other.parsed_units;
        self.has_new_facts |= other.has_new_facts;
        self.problems.extend(other.problems);
    }

    fn noting<T>(&mut self, outcome: Result<T, impl Display>) -> Option<T> {
        outcome.map_err(|problem| self.problems.push(problem.to_string())).ok()
    }
}

impl Engine {
    /// Brings the projects' compiler facts up to date with their options and their stored text.
    pub fn compile(&self, projects: &[String], progress: &Progress) -> Result<CompileReport> {
        let (settings, mut outcome) = (self.settings()?, CompileReport::default());
        let snapshot = self.store.snapshot(&Snapshot::default(), |_| false)?;
        let has_facts = |name: &str| snapshot.project(name).is_some_and(ProjectState::has_facts);
        let compiled = settings.restricted_to(projects).projects.iter().try_for_each(|(name, project)| {
            if project.options.names_compiler_input() {
                // A stored result may be found damaged only when it is merged. The second try parses its unit again.
                let renew = || self.renew_facts(name, project, progress);
                outcome.add(
                    renew()
                        .or_else(|error| if matches!(error, Error::LostResult(_)) { renew() } else { Err(error) })?,
                );
            } else {
                self.store.clear_unit_results(&crate::engine::project_key(name));
                has_facts(name).then(|| self.store_facts(name, None, progress)).transpose()?;
            }
            Ok(())
        });
        progress.enter(Phase::Idle);
        compiled.map(|()| outcome)
    }

    fn renew_facts(&self, name: &str, project: &ProjectSettings, progress: &Progress) -> Result<CompileReport> {
        let mut outcome = CompileReport::default();
        let results = self.wait_for_unit_results(name, progress)?;
        let units = match project.options.database().map(|it| units::parse(self, name, project, it, &results, progress))
        {
            Some(Err(error)) if progress.cancel.is_cancelled() => return Err(error),
            Some(Err(error)) if error.is_interruption() => {
                return Err(Error::Unavailable(format!(
                    "clang was stopped, since project {name} was changed or removed"
                )));
            }
            parsed => parsed.and_then(|parsed| outcome.noting(parsed)),
        };
        outcome.parsed_units = units.as_ref().map_or(0, |units| units.parsed);

        progress.begin(Phase::Merging, vec![name.to_owned()], 0);
        let scip = project.options.scip_index().and_then(|path| outcome.noting(IndexFile::read(path)));
        let view = self.stored_view(&self.settings()?, &[name.to_owned()])?;
        let Some(indexed) = view.indexed(name)? else { return Ok(outcome) };
        let old = FactsReport::of(&indexed)?.unwrap_or_default();
        let mut report = FactsReport::new(units.as_ref(), scip.as_ref());
        if !old.still_holds(&report, units.as_ref(), &view, &indexed)? {
            let scip = scip.and_then(|file| outcome.noting(file.decode()));
            report.scip = report.scip.filter(|_| scip.is_some());
            // With nothing to put in their place, the old facts stay. They still hold for the text they came from.
            if units.is_some() || scip.is_some() {
                let mut facts = NewFacts::default();
                let mut gathering = Gathering::new(&view, &indexed, report, progress, &mut facts);
                units.iter().try_for_each(|units| units::add_to(&mut gathering, units, &results))?;
                scip.iter().try_for_each(|scip| import::add_to(&mut gathering, scip, project, &old))?;
                facts.head = gathering.finish().encode();
                self.store_facts(name, Some(facts), progress)?;
                outcome.has_new_facts = true;
            }
        }
        self.cache(name).put(&PROBLEMS, outcome.problems.join("\0").as_bytes());
        Ok(outcome)
    }

    pub(crate) fn compiler_problems(&self, name: &str) -> Vec<String> {
        let stored = self.cache(name).get(&PROBLEMS).unwrap_or_default();
        String::from_utf8_lossy(&stored).split_terminator('\0').map(str::to_owned).collect()
    }

    fn store_facts(&self, name: &str, facts: Option<NewFacts>, progress: &Progress) -> Result<()> {
        let mut transaction = Transaction::on_disk(self.wait_for_lock(progress)?, &Snapshot::default())?;
        transaction.set_facts(name, facts)?;
        Ok(transaction.commit().map(drop)?)
    }
}
