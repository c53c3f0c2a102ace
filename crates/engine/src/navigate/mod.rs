//! Navigation: where a name is defined, and who uses it. `symtrail-resolve` knows the languages' rules. This
//! module shows it the index as a project, `merge`s its answers with what a compiler said, and turns them into lines.

mod answer;
mod calls;
mod facts;
mod file_target;
mod flow;
mod hierarchy;
mod in_file;
mod lines;
mod listing;
mod lookup;
mod merge;
mod name_marks;
mod paths;
mod position;
mod record;
mod settings;

use bstr::ByteSlice;
use rayon::prelude::*;
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{
    EmptyReason, Language, Location, Navigate, Navigation, NavigationOptions, Occurrence, Question, SymbolInfo, Target,
    TargetFile, Warning,
};
use symtrail_resolve::{Answer, Enough, FileId, Precision, Project, Resolver, Uses};

use crate::error::{Error, Result, missing};
use crate::indexed_file::File;
use crate::omissions::encoding_notes;
use crate::resolver_input::{ForeignShards, IndexedProject, Neighbours, OUTSIDE, OutsideFile};
use crate::search::Coverage;
use crate::view::View;

pub use flow::flow_by_steps;
pub use hierarchy::hierarchy_by_steps;

/// A target, ready to be put to one project.
struct Asking<'p, 'a> {
    project: &'p IndexedProject<'a>,
    resolver: &'p Resolver<'p>,
    options: &'p NavigationOptions,
    target: symtrail_resolve::ResolveTarget<'p>,
    subject: String,
}

impl View {
    /// Reads the lines of only the `most` best results, which take most of the memory.
    pub fn navigate(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
        most: usize,
    ) -> Result<Navigation> {
        self.navigate_until(&Navigate { most, ..Navigate::new(question, target.clone(), projects.to_vec()) }, None)
    }

    /// With `enough`, the answer may be only the start of the whole.
    pub fn navigate_until(&self, request: &Navigate, enough: Option<Enough>) -> Result<Navigation> {
        let &Navigate { question, ref target, ref projects, most, ref options } = request;
        let files = self.files_meant(question, target, projects)?;
        let (mut navigation, is_about_files) = (Navigation::default(), !files.is_empty());
        let (mut asked, mut reasons) = (0, Vec::new());
        let is_one_of_several = target.file().is_none() && (projects.len() > 1 || self.other_shards.is_some());
        let incomplete = self.ask_with(target, projects, options, |asking| {
            let Some(question) = self.question_for(question, &asking, &files)? else { return Ok(()) };
            let mut answer = answer::answer(&question, &asking, enough);
            if answer.has_more && is_one_of_several && asking.project.has_read_neighbours() {
                // Rows of other projects may come before those that are known.
                answer = answer::answer(&question, &asking, None);
            }
            if answer.has_more {
                let is_doubtful = answer.occurrences.last().is_some_and(|row| row.precision == Precision::Name);
                let place = ((false, is_doubtful), asking.project.name().to_owned());
                navigation.first_unknown = navigation.first_unknown.take().into_iter().chain([place]).min();
            }
            answer.occurrences.retain(|found| asked == 0 || found.file != OUTSIDE);
            navigation.holds_function |=
                answer.occurrences.first().is_some_and(|it| asking.resolver.holds_function(it));
            let depths = answer::unfold(question.question, &asking, &mut answer, &mut navigation.incomplete);
            let mut best = std::mem::take(&mut answer.occurrences);
            navigation.left_out += best.drain(most.min(best.len())..).len();
            let rows = self.occurrences(asking.project, best)?.into_iter().enumerate();
            navigation.results.extend(rows.map(|(at, row)| Occurrence { depth: depths.get(at).copied(), ..row }));
            if navigation.results.is_empty()
                && navigation.left_out == 0
                && !answer.is_cut_short
                && !answer.has_more
                && !asking.subject.is_empty()
            {
                let why = || asking.resolver.why_empty(asking.target, &asking.subject);
                reasons.push(match if question.files.is_empty() { why() } else { EmptyReason::NotUsed } {
                    EmptyReason::NotUsed
                        if question.question == Question::Type && !asking.resolver.knows_type(asking.target) =>
                    {
                        EmptyReason::NotFollowed
                    }
                    reason => reason,
                });
            }
            take_notes(&mut navigation, answer);
            (navigation.subject, asked) = (asking.subject, asked + 1);
            Ok(())
        })?;
        navigation.incomplete.extend(incomplete);
        if navigation.results.is_empty() && !navigation.has_more() {
            if let Some(reason) =
                reasons.into_iter().min().filter(|_| navigation.left_out == 0 && navigation.incomplete.is_empty())
            {
                let list =
                    if reason == EmptyReason::NotFollowed { &mut navigation.incomplete } else { &mut navigation.notes };
                let question = if files.is_empty() { question } else { Question::Includers };
                list.push(match reason {
                    EmptyReason::NotUsed if options.filters_files() || options.reads => Warning::EmptyAfterFilters,
                    _ => Warning::Empty { question, subject: navigation.subject.clone(), reason },
                });
            }
            let asked = Coverage::new(self, target.projects_asked(projects))?.projects;
            let is_code = |file: &File| file.info.language != Language::Plain;
            navigation.notes.extend(encoding_notes(&asked, !navigation.subject.is_ascii(), is_code)?);
            // From a position in another language, those files could not have given the answer.
            let origin = target.file().and_then(TargetFile::location);
            let is_relevant = |file: &File| origin.is_none_or(|origin| origin.path == file.entry.path);
            let list = if origin.is_some() { &mut navigation.incomplete } else { &mut navigation.notes };
            list.extend(self.ctags_note(&asked, is_relevant)?);
        } else if question == Question::Refs && !files.is_empty() {
            navigation.notes.push(file_target::note_on_files(&navigation.subject, files));
        } else if matches!(question, Question::Refs | Question::Callers | Question::Writers) {
            navigation.notes.extend(self.note_on_dotted_name(target, projects)?);
        }
        if asked > 1 || (is_one_of_several && !is_about_files) {
            navigation.put_in_order(most);
        }
        Ok(navigation)
    }

    /// A position in a project is put to that project, and any other target to each of `projects`. Returns what was
    /// not searched.
    fn ask_each(
        &self,
        target: &Target,
        projects: &[String],
        ask: impl FnMut(Asking) -> Result<()>,
    ) -> Result<Vec<Warning>> {
        self.refuse_path(target, projects)?;
        self.ask_with(target, projects, &NavigationOptions::default(), ask)
    }

    /// As [`View::ask_each`] with options, but a file's path is not refused.
    fn ask_with(
        &self,
        target: &Target,
        projects: &[String],
        options: &NavigationOptions,
        mut ask: impl FnMut(Asking) -> Result<()>,
    ) -> Result<Vec<Warning>> {
        let own = target.file().and_then(TargetFile::location);
        let mut coverage = Coverage::new(self, target.projects_asked(projects))?;
        coverage.note_unread(|file| file.info.language != Language::Plain || !file.info.kind.is_file())?;
        coverage.note_old_analyses();

        let (neighbours, mut has_crossed) = (self.neighbours(target, projects), false);
        let shards = ForeignShards::of(self).filter(|_| !neighbours.is_empty());
        let around = Neighbours { names: &neighbours, shards: shards.as_ref() };
        for indexed in &coverage.projects {
            let outside = target.file().map(|file| OutsideFile::of(self, file, indexed.name)).transpose()?.flatten();
            let own = own.filter(|_| outside.is_none());
            let project = &IndexedProject::among(self, indexed, outside, around);
            let settings = settings::for_question(self, indexed.name, options, own)?;
            let resolver = &Resolver::new(project, self.cancel.clone()).with_settings(settings);
            let (target, subject) = match target {
                Target::Name(name) => (symtrail_resolve::ResolveTarget::Name(name), name.clone()),
                Target::Position(position) => {
                    let file = own.map_or(Ok(OUTSIDE), |own| self.text_file(project, own))?;
                    position::target_at(position, project, resolver, file)?
                }
            };
            ask(Asking { project, resolver, options, target, subject })?;
            project.check()?;
            has_crossed |= project.has_read_neighbours();
        }
        if has_crossed {
            Warning::add_new(&mut coverage.incomplete, Coverage::new(self, &neighbours)?.incomplete);
            Warning::add_new(&mut coverage.incomplete, shards.iter().flat_map(ForeignShards::incomplete));
        }
        Ok(coverage.incomplete)
    }

    /// The projects that the answer about `target` may lead into. For a name, they are those that are asked.
    pub(crate) fn neighbours(&self, target: &Target, projects: &[String]) -> Vec<String> {
        let path = match target.file() {
            None => return projects.to_vec(),
            Some(TargetFile::Indexed(location) | TargetFile::Past(location, _)) => &location.path[..],
            Some(TargetFile::Outside { .. }) => return Vec::new(),
        };
        let crosses = LANGUAGES.profile(LANGUAGES.detect(path, "")).crosses_projects;
        self.settings.projects.keys().filter(|name| crosses && self.is_indexed(name)).cloned().collect()
    }

    /// Adds each occurrence's line, reading each file once, and keeps their order.
    fn occurrences(
        &self,
        project: &IndexedProject,
        found: Vec<symtrail_resolve::AnswerRow>,
    ) -> Result<Vec<Occurrence>> {
        let mut ranked: Vec<_> = found.into_iter().enumerate().collect();
        ranked.sort_by_key(|(_, found)| (found.file, found.offset));
        // What was found is shown even if the search for it used up the time.
        let cancel = &self.cancel.without_time_limit();
        let of_file = |group: &[(usize, symtrail_resolve::AnswerRow)]| {
            let (file, found) = (group[0].1.file, Vec::from_iter(group.iter().map(|(_, found)| found)));
            let (lines, language) = (project.lines(file, &found, cancel)?, project.language(file));
            let Location { project, path } = project.location(file);
            let occurrences = group.iter().zip(lines).map(|((rank, found), (line, extent))| {
                let symtrail_resolve::AnswerRow { name, kind, scope, role, precision, via, .. } = found.clone();
                let symbol = SymbolInfo { name, kind, scope, role, precision, via };
                Occurrence {
                    project: project.clone(),
                    path: path.clone(),
                    language,
                    line,
                    symbol,
                    extent,
                    rank: *rank,
                    depth: None,
                }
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
        ranked.sort_by_key(|occurrence| occurrence.rank);
        Ok(ranked)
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

impl Asking<'_, '_> {
    /// Which references a question is for, if it is for any.
    fn uses(&self, question: Question) -> Option<Uses> {
        match question {
            Question::Refs => Some(if self.options.reads { Uses::Reads } else { Uses::All }),
            Question::Callers => Some(Uses::Calls),
            Question::Writers => Some(Uses::Writes),
            _ => None,
        }
    }

    /// Puts a question to the resolver alone.
    fn ask_resolver(
        &self,
        question: Question,
        target: symtrail_resolve::ResolveTarget,
        enough: Option<Enough>,
    ) -> Answer {
        let resolver = self.resolver;
        match question {
            Question::Def => resolver.def(target),
            Question::Decls => resolver.decls(target),
            Question::Refs | Question::Callers | Question::Writers => {
                resolver.uses(target, self.uses(question).unwrap_or(Uses::All), enough)
            }
            Question::Derived => resolver.derived(target),
            Question::Overrides => resolver.overrides(target),
            Question::Callees => resolver.callees(target),
            Question::Type => resolver.type_def(target),
            // It is about files, and not about a name.
            Question::Includers => Answer::default(),
        }
    }
}

/// Keeps the notes of an answer, and whether it was cut short.
fn take_notes(navigation: &mut Navigation, answer: Answer) {
    navigation.add_incomplete(answer.is_cut_short.then_some(Warning::NavigationTimedOut));
    Warning::add_new(&mut navigation.notes, answer.notes.into_iter().map(Warning::Remark));
}
