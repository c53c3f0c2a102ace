//! Targets that are written like names and are files, such as `linux/fsnotify.h`. Read as a qualified name, that one
//! would stand for everything called `h`.

use bstr::ByteSlice;
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{Found, Language, Location, Lookup, Question, Target, Warning, is_name_char, sentences};
use symtrail_resolve::{ResolveTarget, prefer};

use super::answer::Asked;
use super::paths::is_function;
use super::{Asking, merge};
use crate::error::{Error, Result};
use crate::paths::split_path;
use crate::view::View;

/// How many files a note names.
const FILES_NAMED: usize = 5;

const ADVICE: &str = "`outline` lists its definitions, and PATH:LINE:NAME asks about one of them";

impl View {
    /// The files that `target` is the path of, if `question` can be about a file. Any other path is refused.
    pub(super) fn files_meant(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
    ) -> Result<Vec<Location>> {
        let files = match (target, question) {
            (Target::Name(written), Question::Includers) => match self.files_ending_in(written, projects)? {
                files if files.is_empty() => return Err(Error::NotFound(format!("`{written}` is no indexed file"))),
                files => files,
            },
            (Target::Name(written), Question::Def | Question::Decls | Question::Refs) => {
                self.files_at(written, projects)?
            }
            _ => Vec::new(),
        };
        if files.is_empty() {
            self.refuse_path(target, projects)?;
        }
        Ok(files)
    }

    /// The question as one project gets it. `None` if it is about `files`, and that project has none of them.
    pub(super) fn question_for(
        &self,
        question: Question,
        asking: &Asking,
        files: &[Location],
    ) -> Result<Option<Asked>> {
        let own = files.iter().filter(|file| file.project == asking.project.name());
        let mut ids = own.map(|file| self.text_file(asking.project, file)).collect::<Result<Vec<_>>>()?;
        if let (ResolveTarget::Position { file, offset }, Question::Refs | Question::Includers) =
            (asking.target, question)
        {
            ids = asking.resolver.files_imported_at(file, offset, question == Question::Includers);
            if ids.is_empty() && question == Question::Includers {
                let message = "this line has no include or import that leads to an indexed file; give a file's path";
                return Err(Error::Invalid(message.to_owned()));
            }
        }
        let question = if question == Question::Refs && !ids.is_empty() { Question::Includers } else { question };
        Ok((files.is_empty() || !ids.is_empty()).then_some(Asked { question, files: ids }))
    }

    /// Refuses a target that is a file, or that is written like one and is no defined name either.
    pub(super) fn refuse_path(&self, target: &Target, projects: &[String]) -> Result<()> {
        let Target::Name(written) = target else { return Ok(()) };
        if !self.files_at(written, projects)?.is_empty() {
            return Err(Error::Invalid(format!("`{written}` is a file, and not a name; {ADVICE}")));
        }
        // As in `pot.c:boil`, `pot.c#L12` and `pot.c(12,5)`.
        let path = unquoted(written.split([':', '#', '(']).next().unwrap_or_default());
        let has_extension = path.contains('.') && LANGUAGES.detect(path.as_bytes(), "") != Language::Plain;
        let has_folder = path.contains('/') && !path.ends_with("operator/") && path.contains(is_name_char);
        let is_file = !self.files_at(path, projects)?.is_empty();
        if !(is_file || has_extension || has_folder) {
            return Ok(());
        }
        // A make target, a heading, a mnemonic such as `fadd.s` and a member such as `size.h` are written like paths
        // too.
        let Found { is_defined, incomplete, .. } = self.definitions(written, false, projects)?;
        let mistake = match is_file {
            _ if is_defined || incomplete.contains(&Warning::NavigationTimedOut) => return Ok(()),
            true => format!("`{written}` is no position in the file {path}; write PATH:LINE:COLUMN or PATH:LINE:NAME"),
            false => format!("`{written}` is neither an indexed file nor a defined name"),
        };
        Err(Error::NotFound([vec![mistake], sentences(&incomplete)].concat().join("; ")))
    }

    /// A note for a name such as `notes.txt` that nothing defines, of which only the last part was looked for.
    pub(super) fn note_on_dotted_name(&self, target: &Target, projects: &[String]) -> Result<Option<Warning>> {
        let Target::Name(written) = target else { return Ok(None) };
        let found = written.contains('.').then(|| self.definitions(written, false, projects)).transpose()?;
        let is_unknown =
            found.is_some_and(|it| !it.is_defined && !it.incomplete.contains(&Warning::NavigationTimedOut));
        Ok(is_unknown.then(|| Warning::OnlyLastPart(written.clone())))
    }

    /// Puts a lookup to every shard of a cluster, or else to this index.
    fn look_up_everywhere(&self, lookup: Lookup, projects: &[String]) -> Result<Found> {
        match &self.other_shards {
            Some(look_up) => look_up(lookup).map_err(|error| Error::OtherShard(error.to_string())),
            None => self.look_up(&lookup, projects),
        }
    }

    pub(super) fn definitions(&self, name: &str, as_function: bool, projects: &[String]) -> Result<Found> {
        self.look_up_everywhere(Lookup::Definitions { name: name.to_owned(), as_function }, projects)
    }

    /// Whether `def` finds anything, and what it did not search.
    pub(super) fn own_definitions(&self, name: &str, as_function: bool, projects: &[String]) -> Result<Found> {
        let mut found = Found::default();
        let incomplete = self.ask_with(&Target::Name(name.to_owned()), projects, &Default::default(), |asking| {
            if !found.is_defined {
                let answer = merge::answer(Question::Def, &asking);
                found.is_defined = answer.occurrences.iter().any(|it| !as_function || is_function(it));
                Warning::add_new(&mut found.incomplete, answer.is_cut_short.then_some(Warning::NavigationTimedOut));
            }
            Ok(())
        })?;
        found.incomplete.extend(incomplete);
        Ok(found)
    }

    /// A word with no dot or slash is always a name, so that a script called `build` does not hide a function.
    fn files_at(&self, written: &str, projects: &[String]) -> Result<Vec<Location>> {
        if written.contains(['.', '/']) { self.files_ending_in(written, projects) } else { Ok(Vec::new()) }
    }

    /// The files with that path, from their project's top or as `PROJECT/path`, or else those whose paths end so.
    fn files_ending_in(&self, written: &str, projects: &[String]) -> Result<Vec<Location>> {
        let path = unquoted(written).replace('\\', "/");
        let mut files = self.look_up_everywhere(Lookup::FilesEndingIn(path.clone()), projects)?.files;
        files.sort();
        let suffix = format!("/{path}");
        let is_exact =
            |file: &Location| path.contains('/') && (file.path == path.as_bytes() || full_path(file) == suffix);
        prefer(&mut files, is_exact);
        Ok(files)
    }

    pub(super) fn own_files_ending_in(&self, path: &str, projects: &[String]) -> Result<Vec<Location>> {
        let (suffix, mut files) = (format!("/{path}"), Vec::new());
        for project in projects {
            let Some(indexed) = self.indexed(project)? else { continue };
            for (_, entry) in indexed.catalogue.files_named(split_path(path.as_bytes()).1)? {
                let file = Location { project: project.clone(), path: entry.path.to_vec() };
                if full_path(&file).ends_with(&suffix) && self.has_file(&file)? {
                    files.push(file);
                }
            }
        }
        Ok(files)
    }
}

/// Says which files a target that looks like a name was taken for.
pub(super) fn note_on_files(written: &str, mut files: Vec<Location>) -> Warning {
    let more = files.drain(files.len().min(FILES_NAMED)..).len();
    Warning::TargetIsFile { written: written.to_owned(), files, more }
}

/// Without the marks that an `#include` line puts around a path.
fn unquoted(path: &str) -> &str {
    path.trim_matches(['"', '\'', '<', '>'])
}

fn full_path(file: &Location) -> String {
    format!("/{}/{}", file.project, file.path.as_bstr())
}
