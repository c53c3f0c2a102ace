//! Navigation: where a name is defined, and who uses it. `symtrail-resolve` knows the languages' rules. This
//! module shows it the index as a project, and turns its answers into lines.

mod listing;
mod outside;
mod project;
mod target;

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rayon::prelude::*;
use serde::Serialize;
use symtrail_resolve::{Answer, FileId, Project, Resolver};

pub use target::{Column, Position, Target, TargetFile};

use self::outside::OutsideFile;
use self::project::{IndexedProject, OUTSIDE};
use crate::browse::missing;
use crate::file_info::FileInfo;
use crate::search::{Coverage, Deadline, FileRow, LineRow};
use crate::{Error, LineMatch, Location, Result, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Def,
    Decls,
    Refs,
    Derived,
    Overrides,
    Callers,
    Callees,
}

impl Question {
    pub const ALL: [Question; 7] = {
        use Question::*;
        [Def, Decls, Refs, Callers, Callees, Derived, Overrides]
    };

    /// Its name as a command, an endpoint and a page.
    pub fn word(self) -> &'static str {
        ["def", "decls", "refs", "derived", "overrides", "callers", "callees"][self as usize]
    }

    fn ask(self, resolver: &Resolver, target: symtrail_resolve::Target) -> Answer {
        match self {
            Question::Def => resolver.def(target),
            Question::Decls => resolver.decls(target),
            Question::Refs => resolver.refs(target),
            Question::Derived => resolver.derived(target),
            Question::Overrides => resolver.overrides(target),
            Question::Callers => resolver.callers(target),
            Question::Callees => resolver.callees(target),
        }
    }
}

/// A name at a place. For a file outside every project, `project` is empty and `path` is its path on disk.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub project: String,
    pub path: Vec<u8>,
    pub line: LineMatch,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Meaning {
    /// Unqualified.
    pub name: String,
    /// `unknown` for a use of something that the project does not declare.
    pub kind: &'static str,
    pub scope: String,
    pub role: &'static str,
    pub precision: &'static str,
}

#[derive(Serialize)]
pub struct OccurrenceRow<'a> {
    #[serde(flatten)]
    line: LineRow<'a>,
    #[serde(flatten)]
    meaning: &'a Meaning,
}

impl Occurrence {
    pub fn row(&self) -> OccurrenceRow<'_> {
        let line = LineRow { defines: None, ..LineRow::new(FileRow::new(&self.project, &self.path), &self.line) };
        OccurrenceRow { line, meaning: &self.meaning }
    }

    /// What it is and how sure that is, in a few words.
    pub fn remark(&self) -> String {
        let Meaning { kind, scope, role, .. } = &self.meaning;
        let what = match (*role, scope.is_empty()) {
            ("reference", _) => self.line.remark(),
            (role, true) => format!("{kind} {role}"),
            (role, false) => format!("{kind} {role} in {scope}"),
        };
        let doubt = if !self.is_doubtful() {
            ""
        } else if what.is_empty() {
            "by name only"
        } else {
            ", by name only"
        };
        what + doubt
    }

    /// Whether only the spelling speaks for it.
    pub fn is_doubtful(&self) -> bool {
        self.meaning.precision == symtrail_resolve::Precision::Name.word()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Navigation {
    /// The name that was asked about, as the source spells it.
    pub subject: String,
    /// Best first.
    pub results: Vec<Occurrence>,
    /// What to know before trusting the results.
    pub notes: Vec<String>,
    /// What was not searched.
    pub incomplete: Vec<String>,
}

impl View {
    pub fn has_file(&self, location: &Location) -> Result<bool> {
        let Some(indexed) = self.indexed(&location.project)? else { return Ok(false) };
        Ok(indexed.catalogue.find(&location.path)?.is_some_and(|(_, entry)| FileInfo::of(&entry.record).kind.is_file()))
    }

    /// A position in a project is resolved within that project. Any other target is put to each of `projects`.
    pub fn navigate(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
    ) -> Result<Navigation> {
        let own = match target {
            Target::Position(Position { file: TargetFile::Indexed(location), .. }) => Some(location),
            _ => None,
        };
        let mut coverage = Coverage::new(self, own.map_or(projects, |own| std::slice::from_ref(&own.project)))?;
        coverage.note_unread(|file| file.info.language != crate::Language::Plain || !file.info.kind.is_file())?;
        coverage.note_old_analyses();
        let mut navigation = Navigation { incomplete: coverage.incomplete, ..Default::default() };
        let deadline = Instant::now().checked_add(time_limit);
        for (rank, indexed) in coverage.projects.iter().enumerate() {
            let outside = match target {
                Target::Position(Position { file: TargetFile::Outside(path), .. }) => {
                    Some(OutsideFile::read(path, self.settings.project(indexed.name)?)?)
                }
                _ => None,
            };
            let project = IndexedProject::new(self, indexed, outside);
            let asked = match target {
                Target::Name(name) => {
                    navigation.subject.clone_from(name);
                    symtrail_resolve::Target::Name(name)
                }
                Target::Position(position) => {
                    let file = own.map_or(Ok(OUTSIDE), |own| self.text_file(&project, own))?;
                    let text = project.text(file).unwrap_or_default();
                    project.check()?;
                    let offset = position.offset_in(&text)?;
                    navigation.subject = target::word_at(&text, offset).to_owned();
                    symtrail_resolve::Target::Position { file, offset: offset as u32 }
                }
            };
            let mut answer = question.ask(&Resolver::new(&project, deadline), asked);
            project.check()?;
            answer.occurrences.retain(|found| rank == 0 || found.file != OUTSIDE);
            navigation.results.extend(self.occurrences(&project, answer.occurrences)?);
            if answer.is_cut_short { &mut navigation.incomplete } else { &mut navigation.notes }.extend(answer.notes);
        }
        if coverage.projects.len() > 1 {
            navigation.results.sort_by_key(Occurrence::is_doubtful);
            navigation.notes.dedup();
        }
        Ok(navigation)
    }

    /// Adds each occurrence's line, reading each file once, and keeps their order.
    fn occurrences(
        &self,
        project: &IndexedProject,
        found: Vec<symtrail_resolve::Occurrence>,
    ) -> Result<Vec<Occurrence>> {
        let mut ranked: Vec<_> = found.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, found)| (found.file, found.offset));
        let deadline = Deadline::new(Duration::MAX);
        let of_file = |group: &[(usize, symtrail_resolve::Occurrence)]| {
            let names = group.iter().map(|(_, found)| (found.offset as usize, found.name.as_str()));
            let lines = project.lines(group[0].1.file, &names.collect::<Vec<_>>(), &deadline)?;
            let Location { project, path } = project.location(group[0].1.file);
            let occurrences = group.iter().zip(lines).map(|((rank, found), line)| {
                let (kind, role) = (found.kind.map_or("unknown", |kind| kind.word()), found.role.word());
                let meaning = Meaning {
                    name: found.name.clone(),
                    kind,
                    scope: found.scope.clone(),
                    role,
                    precision: found.precision.word(),
                };
                (*rank, Occurrence { project: project.clone(), path: path.clone(), line, meaning })
            });
            Ok(occurrences.collect::<Vec<_>>())
        };
        let groups: Vec<_> = ranked.chunk_by(|a, b| a.1.file == b.1.file).collect();
        let files: Result<Vec<_>> = if groups.len() > 16 {
            groups.into_par_iter().map(of_file).collect()
        } else {
            groups.into_iter().map(of_file).collect()
        };
        let mut ranked: Vec<_> = files?.into_iter().flatten().collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, occurrence)| occurrence).collect())
    }

    fn text_file(&self, project: &IndexedProject, location: &Location) -> Result<FileId> {
        match project.file_at(&location.path) {
            Some(file) => Ok(file),
            None if self.has_file(location)? => {
                Err(Error::Invalid(format!("{} is not a text file", location.path.as_bstr())))
            }
            None => Err(missing(&location.project, &location.path)),
        }
    }
}
