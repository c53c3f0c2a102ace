//! The references of a record, which has a different spelling in each language.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use symtrail_frontend::by_name::can_refer;
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Session, Site, describe,
    finish, rules_for,
};
use symtrail_lang::{Language, is_test, line_around};
use symtrail_outline::{Role, Span};
use symtrail_tablegen::{Alias, Category};

use super::back_ends::back_ends;
use super::cpp::SUFFIXES;
use super::generated::ENUMERATOR_AFFIXES;
use super::{diagnostics, options};
use crate::llvm::tablegen::{Made, home_roots, made_at, visible_among};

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
    /// An option, after its dashes in a test.
    Flag,
    /// An operation without its dialect, which only MLIR holds.
    BareOperation,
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
        found.extend(records.iter().flat_map(|made| search.unspelled(made, &found)).collect::<Vec<_>>());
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
        let target =
            back_ends.of_path(&project.path(home)).filter(|_| made.entry.aliases().all(|it| it.0 != Alias::Class));
        for spelling in
            spellings(session, made, home).into_iter().filter(|spelling| searched.insert((home, spelling.clone())))
        {
            // To ask the files of another back end would evaluate it, only to hear of its own namesake.
            let may_refer = |&file: &FileId| match project.language(file) {
                Language::TableGen => spelling.form == Form::Code && !visible_among(session, file, &[home]).is_empty(),
                language if spelling.form == Form::BareOperation => language == Language::Mlir,
                _ if spelling.form == Form::Flag => is_test(&project.path(file)),
                _ => target.is_none() || back_ends.of_path(&project.path(file)).is_none_or(|it| Some(it) == target),
            };
            for file in files_holding(session, &spelling.text)
                .into_iter()
                .filter(|&file| session.admits(file))
                .filter(may_refer)
            {
                by_file.entry(file).or_default().push(spelling.clone());
            }
        }
    }
    by_file.into_iter().collect()
}

fn spellings(session: &Session, made: &Made, home: FileId) -> Vec<Spelling> {
    let (name, category) = (made.entry.name, made.entry.category);
    let mut all = Vec::new();
    if !made.entry.is_anonymous() {
        let affixes = ENUMERATOR_AFFIXES.iter().take(if category == Category::Other { usize::MAX } else { 1 });
        all.extend(affixes.map(|(before, after)| (format!("{before}{name}{after}"), Form::Code)));
    }
    all.extend(name.strip_prefix("int_").filter(|_| category == Category::Intrinsic).map(|it| (it.into(), Form::Code)));
    all.extend(
        SUFFIXES.iter().filter(|it| it.1 == category).map(|(suffix, _)| (format!("{name}{suffix}"), Form::Code)),
    );
    for (alias, text) in made.entry.aliases() {
        match alias {
            Alias::Code | Alias::Origin | Alias::Message => {}
            Alias::Class => all.extend([text.to_owned(), format!("{text}Adaptor")].map(|it| (it, Form::Code))),
            Alias::OptionId => {
                let prefixes = home_roots(session, home).iter().flat_map(|&table| options::prefixes(session, table));
                all.extend(prefixes.map(|prefix| (format!("{prefix}{text}"), Form::Code)));
            }
            Alias::Flag | Alias::JoinedFlag => {
                all.push((text.trim_end_matches(['=', ':', ',']).to_owned(), Form::Flag))
            }
            Alias::Operation => {
                all.push((text.trim_start_matches(['!', '#']).to_owned(), Form::Test));
                let mnemonic =
                    text.split_once('.').map(|it| it.1).filter(|it| !it.contains('.') && !text.starts_with(['!', '#']));
                all.extend(mnemonic.map(|it| (it.to_owned(), Form::BareOperation)));
            }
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
    all.into_iter().filter(|(text, _)| !text.is_empty()).map(|(text, form)| Spelling { text, form }).collect()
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
    /// The encodings that are defined from an instruction, unless their lines are among those `found`, and the tests that
    /// expect a diagnostic.
    fn unspelled(&self, made: &Made, found: &[AnswerRow]) -> Vec<AnswerRow> {
        let session = self.session;
        let Some((own, sought)) = made.site(session).and_then(|site| Some((site, self.sought.get(&site)?))) else {
            return Vec::new();
        };
        let is_new = |site: &Site| {
            let line = Span::from(line_around(session.text(session.document(site.file)), site.offset as usize));
            let mut known = found.iter().chain([sought]);
            !known.any(|row| row.file == site.file && line.contains(row.offset))
        };
        let encodings = made.root.aliased(Alias::Origin, made.entry.name).into_iter().filter_map(|it| it.site(session));
        let mut rows =
            Vec::from_iter(encodings.filter(is_new).map(|it| sought.used_at(it.file, it.offset, self.precision)));
        let templates = made.entry.aliases().filter(|it| it.0 == Alias::Message);
        for (file, offset, meaning) in
            templates.flat_map(|(_, template)| diagnostics::expecting(session, made, template))
        {
            let precision = meaning.precision().max(self.precision);
            rows.extend(meaning.sites.contains(&own).then(|| sought.used_at(file, offset, precision)));
        }
        rows
    }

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
            let is_in_place = match self.form {
                Form::Constraint => before.ends_with('{'),
                Form::Flag => before.ends_with('-'),
                Form::BareOperation => {
                    before.trim_end_matches(' ').ends_with(['\n', '=', '{']) && !after.starts_with('.')
                }
                _ => true,
            };
            !before.ends_with(is_in_word) && !runs_on && is_in_place
        });
        whole.map(Span::from)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
