//! What a project's facts cover now.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use symtrail_precise::table::{File, Table};

use super::report::Report;
use crate::view::Indexed;
use crate::{NamedFiles, Result, View};

#[derive(Debug, Default, Serialize)]
pub struct CompilerStatus {
    pub units: usize,
    /// Those that neither failed nor are out of date.
    pub units_done: usize,
    /// Each with its first error.
    pub failed_units: NamedFiles,
    /// They, or files that they include, have changed since they were parsed.
    pub outdated_units: NamedFiles,
    /// How many files have facts for their present text.
    pub files: usize,
    /// Their facts are for another text, so the resolver answers for them.
    pub outdated_files: NamedFiles,
    /// A compiler described them, and the project does not have them.
    pub absent_files: NamedFiles,
    /// Why there may be no facts, or only old ones.
    pub problems: Vec<String>,
}

impl View {
    pub(crate) fn compiler_status(&self, indexed: &Indexed) -> Result<CompilerStatus> {
        let mut problems = self.engine.compiler_problems(indexed.name);
        let Some(report) = Report::of(indexed)? else {
            if problems.is_empty() {
                problems.push("there are no compiler facts yet; `index` and `serve` make them".to_owned());
            }
            return Ok(CompilerStatus { problems, ..CompilerStatus::default() });
        };
        let described = described_files(indexed)?;
        let mut changed: BTreeSet<&str> = report.left_out.iter().filter_map(|(path, it)| it.map(|_| &**path)).collect();
        let mut files = 0;
        for file in &described {
            match self.version_of(indexed, &file.path)? == Some(file.version) {
                true => files += 1,
                false => drop(changed.insert(&file.path)),
            }
        }
        let affected = with_includers(changed.clone(), &described);
        let sound = report.units.iter().filter(|unit| !report.failures.contains_key(*unit));
        let (outdated_units, done): (Vec<_>, Vec<_>) = sound.cloned().partition(|unit| affected.contains(&**unit));
        Ok(CompilerStatus {
            units: report.units.len(),
            units_done: done.len(),
            failed_units: report.failures.iter().map(|(unit, error)| format!("{unit}: {error}")).collect(),
            outdated_units,
            files,
            outdated_files: changed.into_iter().map(str::to_owned).collect(),
            absent_files: report.left_out.iter().filter(|(_, it)| it.is_none()).map(|(path, _)| path.clone()).collect(),
            problems,
        })
    }
}

fn described_files(indexed: &Indexed) -> Result<Vec<File>> {
    let (facts, failure) = (indexed.state.facts()?, Cell::new(None));
    let files = Table::new(|key| facts?.record(key).map_err(|error| failure.set(Some(error))).ok()?).files().collect();
    failure.take().map_or(Ok(files), |error| Err(error.into()))
}

/// `paths`, and every file that includes one of them, directly or not.
fn with_includers<'a>(mut paths: BTreeSet<&'a str>, files: &'a [File]) -> BTreeSet<&'a str> {
    let mut includers: HashMap<&str, Vec<&str>> = HashMap::new();
    for file in files {
        file.includes.iter().for_each(|(_, included)| includers.entry(included).or_default().push(&file.path));
    }
    let mut open: Vec<&str> = paths.iter().copied().collect();
    while let Some(path) = open.pop() {
        open.extend(includers.remove(path).into_iter().flatten().filter(|includer| paths.insert(includer)));
    }
    paths
}
