//! The definitions in a file, or under a folder.

use std::ops::ControlFlow;
use std::time::Duration;

use symtrail_resolve::{FileId, Resolver};

use super::outside::OutsideFile;
use super::project::{IndexedProject, OUTSIDE};
use super::{Occurrence, TargetFile};
use crate::search::{Coverage, Deadline, File, Reader, for_each_ordered, note_time_out};
use crate::{Result, View};

impl View {
    /// Gives the definitions of each file to `sink`, in path order. Returns what was not read. A file outside every
    /// project is read as part of the first of `projects`.
    pub fn outline(
        &self,
        place: &TargetFile,
        projects: &[String],
        time_limit: Duration,
        sink: &mut dyn FnMut(Vec<Occurrence>) -> ControlFlow<()>,
    ) -> Result<Vec<String>> {
        let mut coverage =
            Coverage::new(self, place.location().map(|location| &location.project).or(projects.first()))?;
        coverage.note_unread(|file| place.location().is_some_and(|location| location.overlaps(file.entry.path)))?;
        coverage.note_old_analyses();
        let Coverage { projects, mut incomplete } = coverage;
        let Some(indexed) = projects.first() else { return Ok(incomplete) };
        let project = IndexedProject::new(self, indexed, OutsideFile::of(place, self.settings.project(indexed.name)?)?);
        // A resolver keeps what it reads, so each file has its own.
        let definitions = |file| self.occurrences(&project, Resolver::new(&project, None).outline(file));
        let Some(location) = place.location() else {
            let _ = sink(definitions(OUTSIDE)?);
            return Ok(incomplete);
        };

        if let Some(reason) = self.why_not_searched(location)? {
            incomplete.push(reason);
            return Ok(incomplete);
        }

        let deadline = Deadline::new(self, time_limit);
        let files = indexed.positions_of(&location.path)?.filter_map(|position| {
            Some(File::at(indexed, position).transpose()?.map(|file| (file, FileId(position as u32))))
        });
        let outcome = for_each_ordered(
            &mut Reader::new(self, &deadline),
            files,
            |_, file, _| deadline.check().and_then(|()| definitions(*file)).map(Some),
            |definitions, _| Ok(deadline.paused(|| sink(definitions))),
        );
        project.check()?;
        note_time_out(outcome.map(drop), &deadline, &mut incomplete)?;
        Ok(incomplete)
    }
}
