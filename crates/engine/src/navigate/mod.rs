//! Navigation: where a name is defined, and who uses it. `symtrail-resolve` knows the languages' rules. This
//! module shows it the index as a project, `merge`s its answers with what a compiler said, and turns them into lines.

mod calls;
mod facts;
mod family;
mod file_target;
mod flow;
mod links;
mod listing;
mod merge;
mod outside;
mod project;
mod record;
mod target;

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rayon::prelude::*;
use serde::Serialize;
use symtrail_resolve::{Answer, FileId, Project, Resolver};
use utoipa::ToSchema;

pub use calls::{Call, Calls};
pub use family::{Descent, Family, Relative};
pub use flow::{Flow, FlowBlock, FlowEdge};
pub use links::Links;
pub use record::{RecordCard, RecordField, RecordRow};
pub use target::{Column, Position, Target, TargetFile};

use self::outside::OutsideFile;
pub(crate) use self::project::IndexedProject;
use self::project::OUTSIDE;
use crate::browse::missing;
use crate::file_info::FileInfo;
use crate::omissions::encoding_notes;
use crate::search::{Coverage, Deadline, File, FileRow, LineRow};
use crate::{Error, Language, LineMatch, Location, Result, View};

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

    pub fn named(word: &str) -> Option<Question> {
        Question::ALL.into_iter().find(|question| question.word() == word)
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
    pub language: Language,
    pub line: LineMatch,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Meaning {
    /// Unqualified.
    pub name: String,
    /// `unknown` for a use of something that the project does not declare.
    pub kind: &'static str,
    pub scope: String,
    /// `definition`, `declaration` or `reference`.
    pub role: &'static str,
    /// `compiler` if a compiler said so, `scope` if the language's rules settled it, or `name` if only the spelling is the same.
    pub precision: &'static str,
}

#[derive(Serialize, ToSchema)]
pub struct OccurrenceRow<'a> {
    #[serde(flatten)]
    line: LineRow<'a>,
    #[serde(flatten)]
    meaning: &'a Meaning,
    language: &'static str,
}

impl Occurrence {
    pub fn row(&self) -> OccurrenceRow<'_> {
        let line = LineRow::new(FileRow::new(&self.project, &self.path), &self.line);
        OccurrenceRow { line, meaning: &self.meaning, language: self.language.name() }
    }

    /// What it is, in a few words.
    pub fn summary(&self) -> String {
        let Meaning { kind, scope, role, .. } = &self.meaning;
        match (*role, scope.is_empty()) {
            ("reference", _) => self.line.remark(),
            (role, true) => format!("{kind} {role}"),
            (role, false) => format!("{kind} {role} in {scope}"),
        }
    }

    /// The same, and how sure that is.
    pub fn remark(&self) -> String {
        let what = self.summary();
        let basis = match self.meaning.precision {
            _ if self.is_doubtful() => "by name only",
            precision if precision == symtrail_resolve::Precision::Compiler.word() => "by the compiler",
            _ => return what,
        };
        if what.is_empty() { basis.to_owned() } else { format!("{what}, {basis}") }
    }

    /// Its own position, to ask about.
    pub fn target(&self) -> Target {
        let file = TargetFile::Indexed(Location { project: self.project.clone(), path: self.path.clone() });
        Target::Position(Position { file, line: self.line.number as usize, column: Column::Number(self.line.column) })
    }

    pub fn shares_file(&self, other: &Occurrence) -> bool {
        (&self.project, &self.path) == (&other.project, &other.path)
    }

    /// Whether it names a TableGen record.
    pub fn is_record(&self) -> bool {
        self.meaning.kind == symtrail_outline::Kind::Record.word()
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
    /// How many worse results follow those that were asked for.
    pub left_out: usize,
    /// What to know before trusting the results.
    pub notes: Vec<String>,
    /// What was not searched.
    pub incomplete: Vec<String>,
}

impl Navigation {
    fn take_notes(&mut self, answer: Answer) {
        let late = "Time ran out before every file was read, so some results may be missing.";
        self.take_incomplete(Vec::from_iter(answer.is_cut_short.then(|| late.to_owned())));
        add_new(&mut self.notes, answer.notes);
    }

    fn take_incomplete(&mut self, reasons: Vec<String>) {
        add_new(&mut self.incomplete, reasons);
    }
}

fn add_new(list: &mut Vec<String>, mut more: Vec<String>) {
    more.retain(|words| !list.contains(words));
    list.extend(more);
}

/// A target, ready to be put to one project.
struct Asking<'a> {
    project: &'a IndexedProject<'a>,
    resolver: Resolver<'a>,
    target: symtrail_resolve::Target<'a>,
    subject: String,
}

impl View {
    pub fn has_file(&self, location: &Location) -> Result<bool> {
        let Some(indexed) = self.indexed(&location.project)? else { return Ok(false) };
        Ok(indexed.catalogue.find(&location.path)?.is_some_and(|(_, entry)| FileInfo::of(&entry.record).kind.is_file()))
    }

    pub fn navigate(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
    ) -> Result<Navigation> {
        self.navigate_to_best(question, target, projects, time_limit, usize::MAX)
    }

    /// Reads the lines of only the `most` best results, which take most of the memory.
    pub fn navigate_to_best(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
        most: usize,
    ) -> Result<Navigation> {
        if let Some(mut navigation) = self.navigate_to_files(question, target, projects, time_limit)? {
            navigation.left_out = navigation.results.drain(most.min(navigation.results.len())..).len();
            return Ok(navigation);
        }
        let mut navigation = Navigation::default();
        let mut asked = 0;
        let incomplete = self.ask_each(target, projects, time_limit, |asking| {
            let mut answer = merge::answer(question, &asking);
            answer.occurrences.retain(|found| asked == 0 || found.file != OUTSIDE);
            let mut best = std::mem::take(&mut answer.occurrences);
            navigation.left_out += best.drain(most.min(best.len())..).len();
            navigation.results.extend(self.occurrences(asking.project, best)?);
            navigation.take_notes(answer);
            (navigation.subject, asked) = (asking.subject, asked + 1);
            Ok(())
        })?;
        navigation.incomplete.extend(incomplete);
        if navigation.results.is_empty() {
            let asked = Coverage::new(self, target.projects_asked(projects))?.projects;
            let is_code = |file: &File| file.info.language != Language::Plain;
            navigation.notes.extend(encoding_notes(&asked, !navigation.subject.is_ascii(), is_code)?);
        } else if matches!(question, Question::Refs | Question::Callers) {
            navigation.notes.extend(self.note_on_dotted_name(target, projects, time_limit)?);
        }
        if asked > 1 {
            navigation.results.sort_by_key(Occurrence::is_doubtful);
            navigation.left_out += navigation.results.drain(most.min(navigation.results.len())..).len();
        }
        Ok(navigation)
    }

    /// A position in a project is put to that project, and any other target to each of `projects`. Returns what was
    /// not searched.
    fn ask_each(
        &self,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
        ask: impl FnMut(Asking) -> Result<()>,
    ) -> Result<Vec<String>> {
        self.refuse_path(target, projects, time_limit)?;
        self.ask_each_unchecked(target, projects, time_limit, ask)
    }

    /// As [`View::ask_each`], but a file's path is not refused.
    fn ask_each_unchecked(
        &self,
        target: &Target,
        projects: &[String],
        time_limit: Duration,
        mut ask: impl FnMut(Asking) -> Result<()>,
    ) -> Result<Vec<String>> {
        let own = target.file().and_then(TargetFile::location);
        let mut coverage = Coverage::new(self, target.projects_asked(projects))?;
        coverage.note_unread(|file| file.info.language != Language::Plain || !file.info.kind.is_file())?;
        coverage.note_old_analyses();
        let deadline = Instant::now().checked_add(time_limit);
        for indexed in &coverage.projects {
            let settings = self.settings.project(indexed.name)?;
            let outside = target.file().map(|file| OutsideFile::of(file, settings)).transpose()?.flatten();
            let own = own.filter(|_| outside.is_none());
            let project = &IndexedProject::new(self, indexed, outside);
            let (target, subject) = match target {
                Target::Name(name) => (symtrail_resolve::Target::Name(name), name.clone()),
                Target::Position(position) => {
                    let file = own.map_or(Ok(OUTSIDE), |own| self.text_file(project, own))?;
                    let text = project.text(file).unwrap_or_default();
                    project.check()?;
                    let offset = position.offset_in(&text)?;
                    let target = symtrail_resolve::Target::Position { file, offset: offset as u32 };
                    (target, target::word_at(&text, offset).to_owned())
                }
            };
            ask(Asking { project, resolver: Resolver::new(project, deadline), target, subject })?;
            project.check()?;
        }
        Ok(coverage.incomplete)
    }

    /// Adds each occurrence's line, reading each file once, and keeps their order.
    fn occurrences(
        &self,
        project: &IndexedProject,
        found: Vec<symtrail_resolve::Occurrence>,
    ) -> Result<Vec<Occurrence>> {
        let mut ranked: Vec<_> = found.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, found)| (found.file, found.offset));
        let deadline = Deadline::new(self, Duration::MAX);
        let of_file = |group: &[(usize, symtrail_resolve::Occurrence)]| {
            let names = group.iter().map(|(_, found)| (found.offset as usize, found.name.as_str()));
            let lines = project.lines(group[0].1.file, &names.collect::<Vec<_>>(), &deadline)?;
            let language = project.language(group[0].1.file);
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
                (*rank, Occurrence { project: project.clone(), path: path.clone(), language, line, meaning })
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
                let reason = self.why_not_searched(location)?.map(|reason| format!("; {reason}")).unwrap_or_default();
                Err(Error::Invalid(format!("{} is not a text file{reason}", location.path.as_bstr())))
            }
            None => Err(missing(&location.project, &location.path)),
        }
    }
}
