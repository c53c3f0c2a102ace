//! The definitions in a file, or under a folder.

use symtrail_protocol::{Occurrence, Sink, TargetFile, Warning};
use symtrail_resolve::{FileId, Resolver};

use crate::error::Result;
use crate::indexed_file::File;
use crate::resolver_input::{IndexedProject, OUTSIDE, OutsideFile};
use crate::search::{Coverage, TextReader, for_each_ordered, note_time_out};
use crate::view::View;

impl View {
    /// Gives the definitions of each file to `sink`, in path order. Returns what was not read. A file outside every
    /// project is read as part of the first of `projects`.
    pub fn outline(
        &self,
        place: &TargetFile,
        projects: &[String],
        sink: &mut Sink<Vec<Occurrence>>,
    ) -> Result<Vec<Warning>> {
        let mut coverage =
            Coverage::new(self, place.location().map(|location| &location.project).or(projects.first()))?;
        coverage.note_unread(|file| place.location().is_some_and(|location| location.overlaps(file.entry.path)))?;
        coverage.note_old_analyses();
        let Coverage { projects, mut incomplete } = coverage;
        let Some(indexed) = projects.first() else { return Ok(incomplete) };
        let project = IndexedProject::new(self, indexed, OutsideFile::of(self, place, indexed.name)?);
        // A resolver keeps what it reads, so each file has its own.
        let definitions =
            |file| self.occurrences(&project, Resolver::new(&project, self.cancel.without_time_limit()).outline(file));
        let Some(location) = place.location() else {
            let _ = sink(definitions(OUTSIDE)?);
            return Ok(incomplete);
        };

        if let Some(reason) = self.why_not_searched(location)? {
            incomplete.push(reason);
            return Ok(incomplete);
        }

        incomplete.extend(self.ctags_note(&projects, |file| location.overlaps(file.entry.path))?);
        let cancel = &self.cancel;
        let files = indexed.positions_of(&location.path)?.filter_map(|position| {
            Some(File::at(indexed, position).transpose()?.map(|file| (file, FileId(position as u32))))
        });
        let outcome = for_each_ordered(
            &mut TextReader::new(self, cancel),
            files,
            |_, file, _| {
                cancel.check()?;
                definitions(*file).map(Some)
            },
            |definitions, _| Ok(cancel.paused(|| sink(definitions))),
        );
        project.check()?;
        note_time_out(outcome.map(drop), cancel, &mut incomplete)?;
        Ok(incomplete)
    }
}
