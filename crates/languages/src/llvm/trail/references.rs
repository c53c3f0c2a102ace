//! The references of a record, which has a different spelling in each language.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use symtrail_frontend::by_name::can_refer;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Session, Site, describe,
    finish, rules_for,
};
use symtrail_lang::{Language, is_test};
use symtrail_outline::{Role, Span};
use symtrail_tablegen::{Alias, Category};

use super::back_ends::back_ends;
use super::cpp::SUFFIXES;
use crate::llvm::tablegen::{Made, made_at, visible_among};

/// A def in a multiclass may make thousands of records, and each has several spellings to search for.
const MAX_RECORDS: usize = 300;

/// One way to write a record.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Spelling {
    text: String,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    /// An identifier that TableGen or C++ may hold.
    Code,
    /// A name that only IR, MIR, assembly and tests hold.
    Test,
    /// A register in the braces of an inline-assembly constraint.
    Constraint,
    /// Several records may print it, so it never settles which is meant.
    Mnemonic,
}

struct RecordSearch<'s> {
    session: &'s Session<'s>,
    /// The site of each record, and what its references say about it.
    sought: HashMap<Site, AnswerRow>,
    /// The best that can be claimed for a reference.
    precision: Precision,
    calls_only: bool,
}

/// The references of what `meaning` names, if that is nothing but records.
pub(crate) fn record_references(
    session: &Session,
    target: ResolveTarget,
    meaning: &Resolution,
    calls_only: bool,
) -> Option<Answer> {
    let is_typed = matches!(target, ResolveTarget::Name(_));
    let is_tablegen = |site: &Site| session.project.language(site.file) == Language::TableGen;
    if !meaning.sites.iter().all(is_tablegen) || (meaning.certainty == Certainty::Guess && !is_typed) {
        return None;
    }
    let groups = meaning.sites.iter().map(|&site| Some(made_at(session, site)).filter(|made| !made.is_empty()));
    let mut seen = HashSet::default();
    let mut records = groups.collect::<Option<Vec<_>>>()?.concat();
    records.retain(|made| seen.insert((made.root.file, made.entry.name)));
    let mut notes = [meaning.notes.clone(), records.first()?.root.notes()].concat();
    if records.len() > MAX_RECORDS {
        notes.push(format!(
            "This stands for {} records; only the first {MAX_RECORDS} were searched for.",
            records.len()
        ));
        records.truncate(MAX_RECORDS);
    }

    let precision = if is_typed { Precision::Scope } else { meaning.precision() };
    let sites = records.iter().filter_map(|made| made.site(session));
    let sought = sites.map(|site| (site, describe(session, site, precision))).collect();
    let search = RecordSearch { session, sought, precision, calls_only };
    let in_time = candidates(session, &records).into_par_iter().filter(|_| !session.is_out_of_time());
    let mut found: Vec<AnswerRow> =
        in_time.flat_map_iter(|(file, spellings)| search.in_file(&session.visit(file), &spellings)).collect();
    if !calls_only {
        found.extend(search.sought.into_values());
    }
    found.sort_by_cached_key(|it| {
        let (path, language) = (session.project.path(it.file), session.project.language(it.file));
        (it.role, it.precision, rank(session, language), is_test(&path), path, it.offset, it.name.clone())
    });
    let mut places = HashSet::default();
    found.retain(|it| places.insert((it.file, it.offset)));
    Some(finish(session, found, notes))
}

/// The order of the trail: the description, the compiler, and then its tests from the machine level up.
fn rank(session: &Session, language: Language) -> u8 {
    match language {
        Language::TableGen => 0,
        Language::Mir => 2,
        Language::LlvmIr => 3,
        Language::Assembly => 4,
        _ if can_refer(session, language, Language::Cpp) => 1,
        _ => 5,
    }
}

/// Each file that may refer to one of `records`, with the spellings to look for in it.
fn candidates(session: &Session, records: &[Made]) -> Vec<(FileId, Vec<Spelling>)> {
    let (project, back_ends) = (session.project, back_ends(session));
    let mut searched = HashSet::default();
    let mut by_file: HashMap<FileId, Vec<Spelling>> = HashMap::default();
    for made in records.iter().take_while(|_| !session.is_out_of_time()) {
        let Some(home) = made.site(session).map(|site| site.file) else { continue };
        let target = back_ends.of_path(&project.path(home));
        for spelling in spellings(made).into_iter().filter(|spelling| searched.insert((home, spelling.clone()))) {
            // To ask the files of another back end would evaluate it, only to hear of its own namesake.
            let may_refer = |&file: &FileId| match project.language(file) {
                Language::TableGen => spelling.form == Form::Code && !visible_among(session, file, &[home]).is_empty(),
                _ => target.is_none() || back_ends.of_path(&project.path(file)).is_none_or(|it| Some(it) == target),
            };
            for file in files_holding(session, &spelling.text).into_iter().filter(may_refer) {
                by_file.entry(file).or_default().push(spelling.clone());
            }
        }
    }
    by_file.into_iter().collect()
}

fn spellings(made: &Made) -> Vec<Spelling> {
    let (name, category) = (made.entry.name, made.entry.category);
    let mut all = Vec::new();
    if !made.entry.is_anonymous() {
        all.push((name.to_owned(), Form::Code));
    }
    all.extend(name.strip_prefix("int_").filter(|_| category == Category::Intrinsic).map(|it| (it.into(), Form::Code)));
    all.extend(
        SUFFIXES.iter().filter(|it| it.1 == category).map(|(suffix, _)| (format!("{name}{suffix}"), Form::Code)),
    );
    for (alias, text) in made.entry.aliases() {
        match alias {
            Alias::Code => {}
            Alias::Builtin => all.extend([(text.to_owned(), Form::Code), (format!("BI{text}"), Form::Code)]),
            Alias::AssemblyRegister => all.push((text.to_owned(), Form::Constraint)),
            Alias::Mnemonic => {
                // An operand may print a suffix that the record's name spells out, such as `_e32`.
                let lower = name.to_ascii_lowercase();
                let ends = lower.match_indices('_').map(|(at, _)| at).chain([lower.len()]);
                let longer = ends.map(|end| &lower[..end]).filter(|it| it.starts_with(text) && it.len() > text.len());
                all.extend(longer.chain([text]).map(|mnemonic| (mnemonic.to_owned(), Form::Mnemonic)));
            }
            _ => all.push((text.to_owned(), Form::Test)),
        }
    }
    all.into_iter().map(|(text, form)| Spelling { text, form }).collect()
}

/// The index knows words, and `llvm.amdgcn.fmed3` is three. The last and the longest tell the most.
fn files_holding(session: &Session, text: &str) -> Vec<FileId> {
    let words = || text.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty());
    let (Some(longest), Some(last)) = (words().max_by_key(|word| word.len()), words().next_back()) else {
        return Vec::new();
    };
    let mut files = session.project.files_mentioning(longest);
    if last != longest {
        let with_last: HashSet<FileId> = session.project.files_mentioning(last).into_iter().collect();
        files.retain(|file| with_last.contains(file));
    }
    files
}

impl RecordSearch<'_> {
    fn in_file(&self, document: &Document, spellings: &[Spelling]) -> Vec<AnswerRow> {
        let text = self.session.text(document);
        let mut names: Vec<(Span, Form)> =
            spellings.iter().flat_map(|spelling| spelling.find_in(text).map(|name| (name, spelling.form))).collect();
        names.sort_by_key(|(name, _)| name.start);
        let rules = rules_for(self.session, document);
        let mut scanner = self.session.languages.scanner(document.language, text);
        let occurrence = |(name, form): (Span, Form)| {
            scanner.reference_at(name.start as usize)?;
            if self.calls_only && rules.is_call(name) != Some(true) {
                return None;
            }
            let resolution = rules.resolve(name);
            let sought = resolution.sites.iter().find_map(|site| self.sought.get(site))?;
            let own = if form == Form::Mnemonic { Precision::Name } else { resolution.precision() };
            let (file, offset, precision) = (document.file, name.start, own.max(self.precision));
            Some(AnswerRow { file, offset, role: Role::Reference, precision, ..sought.clone() })
        };
        names.into_iter().take_while(|_| !self.session.is_out_of_time()).filter_map(occurrence).collect()
    }
}

impl Spelling {
    fn find_in<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Span> + 't {
        let places = memchr::memmem::find_iter(text.as_bytes(), &self.text).map(|start| start..start + self.text.len());
        let whole = places.filter(move |place| {
            let (before, after) = (&text[..place.start], &text[place.end..]);
            let runs_on = self.text.ends_with(is_in_word) && after.starts_with(is_in_word);
            !before.ends_with(is_in_word) && !runs_on && (self.form != Form::Constraint || before.ends_with('{'))
        });
        whole.map(Span::from)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
