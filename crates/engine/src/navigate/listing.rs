//! The definitions in a file, or under a folder.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use symtrail_lang::Language;
use symtrail_outline::{Outline, Symbol};
use symtrail_resolve::Precision;

use super::outside::OutsideFile;
use super::{Meaning, Occurrence};
use crate::projects::ProjectSettings;
use crate::search::{
    Coverage, Deadline, File, Reader, Stretch, for_each_ordered, lines_in, lines_of_names, note_time_out,
};
use crate::{LineMatch, Location, MAX_LINE_CHARS, Result, View};

impl View {
    /// Gives the definitions of each file to `sink`, in path order. Returns what was not read.
    pub fn outline(
        &self,
        location: &Location,
        time_limit: Duration,
        sink: &mut dyn FnMut(Vec<Occurrence>) -> ControlFlow<()>,
    ) -> Result<Vec<String>> {
        let mut coverage = Coverage::new(self, [&location.project])?;
        coverage.note_unread(|file| location.overlaps(file.entry.path))?;
        coverage.note_old_analyses();
        let Coverage { projects, mut incomplete } = coverage;
        let Some(project) = projects.first() else { return Ok(incomplete) };

        let deadline = Deadline::new(time_limit);
        let files = project
            .positions_of(&location.path)?
            .filter_map(|position| Some(File::at(project, position).transpose()?.map(|file| (file, ()))));
        let outcome = for_each_ordered(
            &mut Reader::new(self, &deadline),
            files,
            |file, (), reader| {
                let outline = reader.outline(file)?;
                let place = Location { project: location.project.clone(), path: file.entry.path.to_vec() };
                let definitions =
                    definitions(&place, &outline, file.info.language, |names| lines_of_names(reader, file, names))?;
                Ok((!definitions.is_empty()).then_some(definitions))
            },
            |definitions, _| Ok(deadline.paused(|| sink(definitions))),
        );
        note_time_out(outcome.map(drop), &deadline, &mut incomplete)?;
        Ok(incomplete)
    }
}

impl Occurrence {
    /// The definitions in a file that no project has.
    pub fn outline_of_outside(path: &Path) -> Result<Vec<Occurrence>> {
        let file = OutsideFile::read(path, &ProjectSettings { root: Default::default(), options: Default::default() })?;
        let whole = Stretch { text: file.text.as_bytes().into(), lines_before: 0, bytes_before: 0 };
        let place = Location { project: String::new(), path: file.path.clone() };
        definitions(&place, &file.outline, file.language, |names| Ok(lines_in(&whole, names)))
    }
}

fn definitions(
    place: &Location,
    outline: &Outline,
    language: Language,
    lines_of: impl FnOnce(&[(usize, &str)]) -> Result<Vec<LineMatch>>,
) -> Result<Vec<Occurrence>> {
    let mut symbols: Vec<Symbol> = outline.definitions().collect();
    symbols.sort_by_key(|symbol| symbol.offset);
    let lines = lines_of(&symbols.iter().map(|symbol| (symbol.offset as usize, symbol.name)).collect::<Vec<_>>())?;
    let occurrences = symbols.iter().zip(lines).map(|(symbol, mut line)| {
        line.clip(MAX_LINE_CHARS);
        let (name, kind, scope) = (symbol.name.to_owned(), symbol.kind.word(), outline.scope(symbol, language));
        let meaning = Meaning { name, kind, scope, role: symbol.role.word(), precision: Precision::Scope.word() };
        Occurrence { project: place.project.clone(), path: place.path.clone(), line, meaning }
    });
    Ok(occurrences.collect())
}
