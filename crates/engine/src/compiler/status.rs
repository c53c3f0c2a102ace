//! What a project's facts cover now.

use std::collections::BTreeSet;

use symtrail_protocol::CompilerStatus;

use super::report::{FactsReport, with_table};
use crate::error::Result;
use crate::view::{CompilerState, Indexed, View};

impl View {
    /// Facts tie files together, so a caller who may not see all of a project's folders gets none of them.
    pub(crate) fn uses_compiler_facts(&self, project: &str) -> bool {
        self.settings.projects.get(project).is_some_and(|it| it.options.names_compiler_input())
            && self.withheld_folders(project).is_none()
    }

    pub(crate) fn compiler_state(&self, indexed: &Indexed) -> Result<CompilerState> {
        let outdated_units =
            with_table(indexed, |table| self.unit_freshness(indexed.name, table).outdated_units(table))?;
        Ok(CompilerState { outdated_units, problems: self.engine.compiler_problems(indexed.name) })
    }

    pub(crate) fn compiler_status(&self, indexed: &Indexed) -> Result<CompilerStatus> {
        let mut problems = match &self.published {
            Some(published) => published.get(indexed.name).cloned().unwrap_or_default().problems,
            None => self.engine.compiler_problems(indexed.name),
        };
        let Some(report) = FactsReport::of(indexed)? else {
            if problems.is_empty() {
                problems.push("there are no compiler facts yet; `index` and `serve` make them".to_owned());
            }
            return Ok(CompilerStatus { problems, ..CompilerStatus::default() });
        };
        let (mut outdated_units, mut described) = (BTreeSet::new(), Vec::new());
        with_table(indexed, |table| {
            let mut freshness = self.unit_freshness(indexed.name, table);
            let outdated = (0..).zip(table.units()).filter(|(number, _)| !freshness.is_unit_current(table, *number));
            outdated_units.extend(outdated.flat_map(|(_, unit)| unit.sources));
            described.extend(table.files().map(|file| (freshness.is_file_current(table, &file), file)));
        })?;
        outdated_units.retain(|unit| !report.failures.contains_key(unit));

        let (left_out, absent): (Vec<_>, Vec<_>) = report.left_out.into_iter().partition(|(_, it)| it.is_some());
        let mut outdated_files: BTreeSet<String> = left_out.into_iter().map(|(path, _)| path).collect();
        let (mut files, mut dependent_files) = (0, Vec::new());
        for (is_current, file) in described {
            if self.version_of(indexed, &file.path)? != Some(file.version) {
                outdated_files.insert(file.path);
            } else if is_current {
                files += 1;
            } else if !outdated_units.contains(&file.path) {
                dependent_files.push(file.path);
            }
        }
        dependent_files.sort();
        Ok(CompilerStatus {
            units: report.units.len(),
            units_done: report.units.len().saturating_sub(report.failures.len() + outdated_units.len()),
            failed_units: report.failures.iter().map(|(unit, error)| format!("{unit}: {error}")).collect(),
            outdated_units: outdated_units.into_iter().collect(),
            files,
            outdated_files: outdated_files.into_iter().collect(),
            dependent_files,
            absent_files: absent.into_iter().map(|(path, _)| path).collect(),
            dropped_flags: report.dropped_flags,
            problems,
        })
    }
}
