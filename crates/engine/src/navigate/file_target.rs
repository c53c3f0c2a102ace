//! Targets that are written like names and are files, such as `linux/fsnotify.h`. Read as a qualified name, that one
//! would stand for everything called `h`.

use bstr::ByteSlice;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Kind, Role};
use symtrail_protocol::{Language, Location, Navigation, Question, Target, Warning, is_name_char, sentences};
use symtrail_resolve::{AnswerRow, FileId, Precision, Project, prefer};

use super::{Asking, merge, take_notes};
use crate::error::{Error, Result};
use crate::paths::split_path;
use crate::view::View;

/// How many files a note names.
const FILES_NAMED: usize = 5;

const ADVICE: &str = "`outline` lists its definitions, and PATH:LINE:NAME asks about one of them";

impl View {
    /// The answer if `target` is the path of indexed files: for `def` the files, and for `refs` the lines that include
    /// them. `None` if it is anything else.
    pub(super) fn navigate_to_files(
        &self,
        question: Question,
        target: &Target,
        projects: &[String],
    ) -> Result<Option<Navigation>> {
        let (Target::Name(written), Question::Def | Question::Decls | Question::Refs) = (target, question) else {
            return Ok(None);
        };
        let files = self.files_at(written, projects)?;
        if files.is_empty() {
            return Ok(None);
        }
        let mut navigation = Navigation { subject: written.clone(), ..Navigation::default() };

        for in_project in files.chunk_by(|a, b| a.project == b.project) {
            let project = [in_project[0].project.clone()];
            let incomplete = self.ask_each_unchecked(target, &project, |asking| {
                let ids: Result<Vec<_>> = in_project.iter().map(|file| self.text_file(asking.project, file)).collect();
                let (ids, name) = (ids?, split_path(&in_project[0].path).1.to_str_lossy());
                let mut answer = symtrail_resolve::Answer::default();
                if question == Question::Refs {
                    let word = name.split(|c| !is_name_char(c)).max_by_key(|word| word.len()).unwrap_or_default();
                    for includer in asking.project.files_mentioning(word) {
                        answer.is_cut_short = self.cancel.is_cancelled();
                        if answer.is_cut_short {
                            break;
                        }
                        answer.occurrences.extend(includes_in(&asking, includer, &name, &ids));
                    }
                    answer.occurrences.sort_by_cached_key(|it| (it.precision, asking.project.path(it.file)));
                } else {
                    answer.occurrences.extend(ids.iter().map(|id| occurrence(*id, 0, &name, Role::Definition)));
                }
                navigation.results.extend(self.occurrences(asking.project, std::mem::take(&mut answer.occurrences))?);
                take_notes(&mut navigation, answer);
                Ok(())
            })?;
            navigation.add_incomplete(incomplete);
        }
        if navigation.results.is_empty() && navigation.incomplete.is_empty() {
            // Most languages import a module without spelling its file's name, so "none" could be wrong.
            return Err(Error::Invalid(format!(
                "`{written}` is a file, and no include or import spells its name; {ADVICE}"
            )));
        }
        if question == Question::Refs {
            let (mut files, written) = (files, written.clone());
            let more = files.drain(files.len().min(FILES_NAMED)..).len();
            navigation.notes.push(Warning::TargetIsFile { written, files, more });
        }
        Ok(Some(navigation))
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
        let (is_defined, incomplete) = self.is_defined(target, projects)?;
        let mistake = match is_file {
            _ if is_defined => return Ok(()),
            true => format!("`{written}` is no position in the file {path}; write PATH:LINE:COLUMN or PATH:LINE:NAME"),
            false => format!("`{written}` is neither an indexed file nor a defined name"),
        };
        Err(Error::NotFound([vec![mistake], sentences(&incomplete)].concat().join("; ")))
    }

    /// A note for a name such as `notes.txt` that nothing defines, of which only the last part was looked for.
    pub(super) fn note_on_dotted_name(&self, target: &Target, projects: &[String]) -> Result<Option<Warning>> {
        let Target::Name(written) = target else { return Ok(None) };
        let is_unknown = written.contains('.') && !self.is_defined(target, projects)?.0;
        Ok(is_unknown.then(|| Warning::OnlyLastPart(written.clone())))
    }

    /// Whether `def` finds anything or has no time to tell, and what it did not search.
    fn is_defined(&self, target: &Target, projects: &[String]) -> Result<(bool, Vec<Warning>)> {
        let mut is_defined = false;
        let incomplete = self.ask_each_unchecked(target, projects, |asking| {
            if !is_defined {
                let answer = merge::answer(Question::Def, &asking);
                is_defined = answer.is_cut_short || !answer.occurrences.is_empty();
            }
            Ok(())
        })?;
        Ok((is_defined, incomplete))
    }

    /// The files with that path, from their project's top or as `PROJECT/path`, or else those whose paths end so. A
    /// word with no dot or slash is always a name, so that a script called `build` does not hide a function.
    fn files_at(&self, written: &str, projects: &[String]) -> Result<Vec<Location>> {
        if !written.contains(['.', '/']) {
            return Ok(Vec::new());
        }
        let path = unquoted(written).replace('\\', "/");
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
        let is_exact =
            |file: &Location| path.contains('/') && (file.path == path.as_bytes() || full_path(file) == suffix);
        prefer(&mut files, is_exact);
        Ok(files)
    }
}

/// The includes and imports in `includer` that end in `name`, less those known to lead elsewhere than to `files`.
fn includes_in(asking: &Asking, includer: FileId, name: &str, files: &[FileId]) -> Vec<AnswerRow> {
    let Some(outline) = asking.project.outline(includer) else { return Vec::new() };
    let spelled = outline.imports().filter(|import| import.path.rsplit(['/', '\\']).next() == Some(name));
    let includes = spelled.filter_map(|import| {
        let target = symtrail_resolve::ResolveTarget::Position { file: includer, offset: import.span.start };
        let mut reached = asking.resolver.def(target).occurrences;
        reached.retain(|found| found.kind == Some(Kind::File));
        let precision = match reached.iter().find(|found| files.contains(&found.file)) {
            Some(found) => found.precision,
            None if reached.is_empty() => Precision::Name,
            None => return None,
        };
        let within = import.span.of(&asking.project.text(includer)?).rfind(name).unwrap_or(0);
        Some(AnswerRow { precision, ..occurrence(includer, import.span.start + within as u32, name, Role::Reference) })
    });
    includes.collect()
}

fn occurrence(file: FileId, offset: u32, name: &str, role: Role) -> AnswerRow {
    let (kind, precision) = (Some(Kind::File), Precision::Scope);
    AnswerRow { file, offset, name: name.to_owned(), kind, scope: String::new(), role, precision }
}

/// Without the marks that an `#include` line puts around a path.
fn unquoted(path: &str) -> &str {
    path.trim_matches(['"', '\'', '<', '>'])
}

fn full_path(file: &Location) -> String {
    format!("/{}/{}", file.project, file.path.as_bstr())
}
