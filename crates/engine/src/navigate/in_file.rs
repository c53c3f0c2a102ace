//! What an editor marks in one file: the mentions of a name, and the imports.

use std::ops::Range;

use symtrail_protocol::{Location, Occurrence, Target, TargetFile};
use symtrail_resolve::{ResolveTarget, Resolver};

use crate::error::Result;
use crate::resolver_input::{IndexedProject, OUTSIDE, OutsideFile};
use crate::view::View;

impl View {
    pub fn highlights(&self, target: &Target, projects: &[String]) -> Result<Vec<Occurrence>> {
        let mut found = Vec::new();
        self.ask_with(target, &projects[..projects.len().min(1)], &Default::default(), |asking| {
            if let ResolveTarget::Position { file, offset } = asking.target {
                found = self.occurrences(asking.project, asking.resolver.refs_in_file(file, offset))?;
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub fn imports(&self, file: &TargetFile, projects: &[String]) -> Result<Vec<(Range<usize>, Location)>> {
        let name = file.location().map(|location| &location.project).or(projects.first());
        let Some(indexed) = name.map(|name| self.indexed(name)).transpose()?.flatten() else { return Ok(Vec::new()) };
        let project = IndexedProject::new(self, &indexed, OutsideFile::of(self, file, indexed.name)?);
        let id = file.location().map_or(Ok(OUTSIDE), |location| self.text_file(&project, location))?;
        let imports = Resolver::new(&project, self.cancel.clone()).imported_files(id);
        project.check()?;
        Ok(imports
            .into_iter()
            .map(|(span, to)| (span.start as usize..span.end as usize, project.location(to)))
            .collect())
    }
}
