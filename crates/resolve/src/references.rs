//! `refs`, `callers` and `callees`.
//!
//! The promise is that no true reference is lost: an occurrence is dropped only when the rules show that it names
//! something else.

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{
    Answer, AnswerRow, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Rules, Session, Site,
    WantedSites, What, by_name, describe, finish, hyphenated, preferring, redeclarations, rules_for,
};
use symtrail_lang::bytes::{byte_at, byte_before};
use symtrail_lang::{TokenKind, is_test, is_vendored};
use symtrail_outline::{Kind, Role, Span, Symbol};

use crate::aliases;
use crate::by_rules::{name_at, resolve};
use crate::definitions::{meaning, resolve_or_guess};
use crate::dependants::{may_depend, projects_seeing};
use crate::reference_scan::{Enough, ReferenceScan, Scanned};

pub(crate) fn search(session: &Session, target: ResolveTarget, calls_only: bool, enough: Option<Enough>) -> Answer {
    let mut meaning = meaning(session, target);
    let layers = session.languages.layers;
    if let Some(answer) = layers.iter().find_map(|layer| layer.references(session, target, &meaning, calls_only)) {
        return answer;
    }
    let Some(sought) = Sought::new(session, target, &meaning) else {
        return finish(session, Vec::new(), meaning.notes);
    };
    let name = &sought.description.name;
    let is_implicit = name.starts_with('~')
        || name
            .strip_prefix("operator")
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_'));
    let listed = sought.listed_by_rules(session, target, calls_only);
    let mut files = if listed.is_some() {
        Vec::new()
    } else if is_implicit {
        meaning.notes.push(format!("`{name}` is called without being named, so only a compiler can list its uses."));
        Vec::new()
    } else {
        sought.files(session, target)
    };
    let place_of = |file| {
        let path = session.project.path(file);
        (is_vendored(&path), is_test(&path), path)
    };
    // Where any symbol of that spelling counts, the files that may declare one hold the first rows.
    let mut declaring = if sought.best.is_none() { by_name::files_naming(session, name) } else { Vec::new() };
    let with_sites: HashSet<FileId> = sought.sites.keys().map(|(file, _)| *file).collect();
    declaring.retain(|file| !with_sites.contains(file));
    let is_declaring = |file: &FileId| declaring.binary_search(file).is_ok();
    files.sort_by_cached_key(|&file| (!is_declaring(&file), place_of(file), file));
    let Scanned { files: read, rows: mut occurrences } = ReferenceScan { session, target, calls_only, files: &files }
        .run(
            |file| sought.occurrences_in(session, &session.visit(file), calls_only),
            enough,
            files.partition_point(is_declaring),
            |row| row.precision == sought.precision,
        );
    sought.drop_far_guesses(session, &mut occurrences);
    let sites = sought.sites.values().copied();
    let renamed = aliases::references(session, sites, &sought.description, sought.precision, calls_only);
    occurrences.extend(hyphenated::references(session, &sought.description));
    occurrences.extend(renamed);
    occurrences.extend(listed.into_iter().flatten());
    if !calls_only {
        for (layer, best) in layers.iter().filter_map(|layer| Some((layer, sought.best?))) {
            occurrences.extend(layer.computed_references(session, best, &occurrences));
        }
        // The text at a site may not spell its name, as when a macro made it.
        occurrences.retain(|found| !sought.sites.contains_key(&(found.file, found.offset)));
        occurrences.extend(sought.sites.values().map(|&site| describe(session, site, sought.precision)));
    }
    let mut places = HashMap::default();
    occurrences.iter().for_each(|row| _ = places.entry(row.file).or_insert_with(|| place_of(row.file)));
    occurrences.sort_by_cached_key(|row| (row.precision, row.role, &places[&row.file], row.offset));
    if let Some(unread) = files.get(read).map(|&file| place_of(file)) {
        let first_unknown = (sought.precision, Role::Reference, &unread);
        occurrences.retain(|row| (row.precision, row.role, &places[&row.file]) < first_unknown);
    }
    Answer { has_more: read < files.len(), ..finish(session, occurrences, meaning.notes) }
}

pub(crate) fn in_file(session: &Session, file: FileId, offset: u32) -> Vec<AnswerRow> {
    let target = ResolveTarget::Position { file, offset };
    let Some(sought) = Sought::new(session, target, &meaning(session, target)) else { return Vec::new() };
    let listed = sought.listed_by_rules(session, target, false);
    let mut rows = listed.unwrap_or_else(|| sought.occurrences_in(session, session.document(file), false));
    let own = sought.sites.values().filter(|site| site.file == file && site.what != What::File);
    rows.extend(own.map(|&site| describe(session, site, sought.precision)));
    rows.sort_by_key(|row| row.offset);
    rows.dedup_by_key(|row| row.offset);
    rows
}

/// Whether nothing can refer to the definition at `offset`. A name that very many files spell is taken to have uses.
pub(crate) fn has_none(session: &Session, file: FileId, offset: u32) -> bool {
    const MAX_FILES: usize = 40;
    let target = ResolveTarget::Position { file, offset };
    let Some(sought) = Sought::new(session, target, &meaning(session, target)) else { return false };
    let refers = |document: &Document| {
        let found = sought.occurrences_in(session, document, false);
        found
            .iter()
            .any(|found| found.role == Role::Reference && !sought.sites.contains_key(&(found.file, found.offset)))
    };
    if refers(session.document(file)) {
        return false;
    }
    // The index also names the files that share a block with one that spells it.
    let candidates = sought.files(session, target).into_iter().take_while(|_| !session.is_out_of_time());
    let spells = |other: &FileId| session.project.text(*other).is_some_and(|it| it.contains(&sought.description.name));
    let files = Vec::from_iter(candidates.filter(spells).take(MAX_FILES + 1));
    files.len() <= MAX_FILES
        && !files.into_iter().any(|other| other != file && refers(session.document(other)))
        && !session.is_out_of_time()
}

/// The thing whose references are wanted.
struct Sought {
    /// What each reference says about it.
    description: AnswerRow,
    /// The best that can be claimed for a reference.
    precision: Precision,
    /// Its declarations and definitions, by position.
    sites: HashMap<(FileId, u32), Site>,
    /// Sites of the same name that a reference to it may resolve to: a class's constructors, and the reverse.
    kin: HashSet<(FileId, u32)>,
    /// The site that stands for the others. With none, every occurrence of the name counts.
    best: Option<Site>,
}

impl Sought {
    fn new(session: &Session, target: ResolveTarget, meaning: &Resolution) -> Option<Sought> {
        let description = match (meaning.sites.first(), target) {
            (Some(&site), _) => describe(session, site, Precision::Name),
            (None, ResolveTarget::Name(written)) => undeclared(FileId(0), 0, by_name::split(written).1),
            (None, ResolveTarget::Position { file, offset }) => {
                let document = session.document(file);
                let name = name_at(session, document, &*rules_for(session, document), offset)?;
                undeclared(file, offset, name.of(session.text(document)))
            }
        };
        let is_known = meaning.certainty != Certainty::Guess;
        let mut sites = HashMap::default();
        for &site in meaning.sites.iter().filter(|_| is_known || matches!(target, ResolveTarget::Name(_))) {
            if !sites.contains_key(&position(site)) {
                let group = if is_known && !session.is_out_of_time() {
                    redeclarations(session, site, WantedSites::All)
                } else {
                    vec![site]
                };
                sites.extend(group.into_iter().map(|site| (position(site), site)));
            }
        }
        let in_time = sites.values().take_while(|_| is_known && !session.is_out_of_time());
        let kin = in_time.flat_map(|&site| kin(session, site)).map(position).collect();
        // A qualified name stands for all its overloads, so a use of any of them is certain.
        let precision =
            if is_known && matches!(target, ResolveTarget::Name(_)) { Precision::Scope } else { meaning.precision() };
        Some(Sought { description, precision, sites, kin, best: meaning.sites.first().copied().filter(|_| is_known) })
    }

    /// The occurrences of something that only the asking file can name, if its rules list them.
    fn listed_by_rules(&self, session: &Session, target: ResolveTarget, calls_only: bool) -> Option<Vec<AnswerRow>> {
        let ResolveTarget::Position { file, offset } = target else { return None };
        let document = session.document(file);
        let rules = rules_for(session, document);
        let mut uses = rules.uses(name_at(session, document, &*rules, offset)?)?;
        uses.retain(|&name| !self.sites.contains_key(&(file, name.start)));
        uses.retain(|&name| !calls_only || is_call(&*rules, session.text(document), name));
        let reference =
            AnswerRow { file, role: Role::Reference, precision: self.precision, ..self.description.clone() };
        Some(uses.into_iter().map(|name| AnswerRow { offset: name.start, ..reference.clone() }).collect())
    }

    fn files(&self, session: &Session, target: ResolveTarget) -> Vec<FileId> {
        let mut files = match self.best {
            Some(Site { what: What::Local { .. }, file, .. }) if self.argument_mark(session).is_none() => {
                return vec![file];
            }
            Some(Site { what: What::File, .. }) => return Vec::new(),
            Some(best) => {
                let projects = projects_seeing(session, best).into_iter();
                projects.flat_map(|project| project.files_mentioning(&self.description.name)).collect()
            }
            None => session.project.files_mentioning(&self.description.name),
        };
        let origin = match target {
            ResolveTarget::Position { file, .. } => Some(file),
            ResolveTarget::Name(_) => None,
        };
        if let Some(owner) = self.best.map(|site| site.file).or(origin) {
            let owner = session.project.language(owner);
            files.retain(|&file| by_name::can_refer(session, session.project.language(file), owner));
        }
        files.extend(origin.filter(|origin| !files.contains(origin)));
        files
    }

    /// A name that could not be followed does not mean ours in a project that does not use it, or in a copy of another.
    fn drop_far_guesses(&self, session: &Session, rows: &mut Vec<AnswerRow>) {
        let Some(best) = self.best else { return };
        let (is_ours_vendored, mut depends) = (is_vendored(&session.document(best.file).path), HashMap::default());
        rows.retain(|row| {
            let project = std::ptr::from_ref(session.home(row.file)).addr();
            row.precision == self.precision
                || ((is_ours_vendored || !is_vendored(&session.project.path(row.file)))
                    && *depends.entry(project).or_insert_with(|| may_depend(session, row.file, best)))
        });
    }

    /// For a parameter that calls can name, what follows its name in them.
    fn argument_mark(&self, session: &Session) -> Option<char> {
        let parameter = self.best.filter(|site| matches!(site.what, What::Local { kind: Kind::Parameter, .. }))?;
        session.languages.profile(session.project.language(parameter.file)).named_argument_mark
    }

    fn occurrences_in(&self, session: &Session, document: &Document, calls_only: bool) -> Vec<AnswerRow> {
        let text = session.text(document);
        let spelling = &self.description.name;
        let rules = rules_for(session, document);
        let declared: HashMap<u32, Symbol> = (document.outline.named(spelling).filter(by_name::stands_alone))
            .map(|symbol| (symbol.offset, symbol))
            .collect();
        let mut scanner = session.languages.scanner(document.language, text);
        // A flag such as `verify-each`, or a name of IR such as `a.b`, is more than one reference.
        let needs_rules =
            spelling.contains(['-', '.']) || session.languages.profile(document.language).has_quoted_names;
        // Other files can name a parameter only as an argument, and most are spared a parse by a look at the text.
        let mark = self.argument_mark(session).filter(|_| self.best.is_some_and(|best| best.file != document.file));
        let is_marked = |name: Span, mark| {
            session.languages.profile(document.language).named_argument_mark == Some(mark)
                && text[name.end as usize..].trim_start().starts_with(mark)
        };
        let may_construct = self.description.kind.is_some_and(|kind| kind == Kind::Method || kind.is_class_like());
        let is_called = |name| is_call(&*rules, text, name) || (may_construct && rules.is_constructed(name));
        let names = memchr::memmem::find_iter(text.as_bytes(), spelling)
            .map(|start| Span::from(start..start + spelling.len()))
            // The lexer need not run up to what is only a part of a word.
            .filter(|name| needs_rules || !spelling.is_ascii() || !is_inside_word(text, *name))
            .filter(|&name| mark.is_none_or(|mark| is_marked(name, mark)))
            .filter(|&name| {
                scanner.reference_at(name.start as usize).map(Span::from) == Some(name)
                    || (needs_rules && rules.name_at(name.start) == Some(name))
            });
        let occurrence = |name: Span| {
            let symbol = declared.get(&name.start);
            let is_ruled_out = || {
                self.best.is_some()
                    && self.kin.is_empty()
                    && self.sites.values().all(|&site| rules.rules_out(name, site))
            };

            if (symbol.is_none() && is_ruled_out()) || (calls_only && (symbol.is_some() || !is_called(name))) {
                return None;
            }
            let row = |precision| AnswerRow {
                file: document.file,
                offset: name.start,
                role: Role::Reference,
                precision,
                ..self.description.clone()
            };
            let also = || {
                let resolution = rules.also_refers_to(name);
                let is_field = self.description.kind.is_some_and(|kind| matches!(kind, Kind::Field | Kind::Method));
                self.judge(&resolution)
                    .or((is_field && resolution.certainty == Certainty::Guess).then_some(Precision::Name))
            };
            match (self.best, symbol) {
                (None, None) => Some(row(Precision::Name)),
                (None, Some(symbol)) => {
                    let scope = document.outline.scope(symbol, document.language);
                    Some(AnswerRow { kind: Some(symbol.kind), role: symbol.role, scope, ..row(Precision::Name) })
                }
                (Some(_), Some(symbol)) => {
                    self.judge(&Resolution::settled(document.site(symbol))).or_else(also).map(row)
                }
                (Some(best), None) => {
                    let resolution = rules.resolve(name);
                    let is_open = || match resolution.certainty {
                        Certainty::Guess => rules.could_mean(name, best),
                        _ => rules.may_be_replaced_by(name, best),
                    };
                    self.judge(&resolution).or_else(also).or_else(|| is_open().then_some(Precision::Name)).map(row)
                }
            }
        };
        let unspelled =
            self.best.filter(|_| self.description.kind == Some(Kind::Method)).map(|best| rules.unspelled_calls(best));
        let call = |at: Span| AnswerRow {
            file: document.file,
            offset: at.start,
            role: Role::Reference,
            precision: self.precision,
            ..self.description.clone()
        };
        let spelled = names.take_while(|_| !session.is_out_of_time()).filter_map(occurrence);
        spelled.chain(unspelled.into_iter().flatten().map(call)).collect()
    }

    /// How surely a resolution is of the sought thing, if it is at all.
    fn judge(&self, resolution: &Resolution) -> Option<Precision> {
        let is_ours = |site: &Site| self.sites.contains_key(&position(*site));
        if resolution.sites.iter().any(is_ours) {
            let is_sure = resolution.certainty == Certainty::Settled
                || (resolution.certainty == Certainty::OneOf && resolution.sites.iter().all(is_ours));
            return Some(if is_sure { self.precision } else { Precision::Name });
        }
        let is_kin = resolution.sites.iter().any(|&site| self.kin.contains(&position(site)));
        let is_class = self.description.kind.is_some_and(Kind::is_class_like);
        is_kin.then(|| if is_class { self.precision.max(resolution.precision()) } else { Precision::Name })
    }
}

fn is_inside_word(text: &str, name: Span) -> bool {
    let joins = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    joins(byte_before(text.as_bytes(), name.start as usize)) || joins(byte_at(text.as_bytes(), name.end as usize))
}

fn position(site: Site) -> (FileId, u32) {
    (site.file, site.offset)
}

/// The constructors of a class, or the class of a constructor.
fn kin(session: &Session, site: Site) -> Vec<Site> {
    let Some((document, symbol)) = session.symbol(site) else { return Vec::new() };
    let namesakes = document.outline.named(symbol.name).filter(|other| match symbol.kind {
        Kind::Method => symbol.parent == Some(other.id),
        _ => other.kind == Kind::Method && other.parent == Some(symbol.id),
    });
    namesakes.flat_map(|other| redeclarations(session, document.site(&other), WantedSites::Definitions)).collect()
}

fn undeclared(file: FileId, offset: u32, name: &str) -> AnswerRow {
    let (role, precision) = (Role::Reference, Precision::Name);
    AnswerRow { file, offset, name: name.to_owned(), kind: None, scope: String::new(), role, precision }
}

fn is_call(rules: &dyn Rules, text: &str, name: Span) -> bool {
    rules.is_call(name).unwrap_or_else(|| text[name.end as usize..].trim_start().starts_with('('))
}

pub(crate) fn callees(session: &Session, target: ResolveTarget) -> Answer {
    let meaning = meaning(session, target);
    let sites = meaning.sites.iter().take_while(|_| !session.is_out_of_time());
    let callers = sites.flat_map(|&site| redeclarations(session, site, WantedSites::Definitions));
    let mut seen_callers = HashSet::default();
    let mut callees = Callees::default();
    for caller in callers.filter(|&caller| seen_callers.insert(caller)) {
        if let Some((document, function)) = session.symbol(caller)
            && function.role == Role::Definition
            && !function.kind.is_type()
        {
            callees.add_calls(session, document, &function);
        }
    }
    finish(session, callees.found, meaning.notes)
}

#[derive(Default)]
struct Callees {
    found: Vec<AnswerRow>,
    seen: HashSet<Site>,
    seen_undeclared: HashSet<String>,
}

impl Callees {
    fn add_calls(&mut self, session: &Session, document: &Document, function: &Symbol) {
        let text = session.text(document);
        let rules = rules_for(session, document);
        let start = function.extent.start as usize;
        let calls = session
            .languages
            .tokens(document.language, function.extent.of(text))
            .filter(|token| token.kind == TokenKind::Name)
            .map(|token| Span::from(start + token.range.start..start + token.range.end))
            .filter(|&name| name.start > function.offset && is_call(&*rules, text, name));
        for name in calls.take_while(|_| !session.is_out_of_time()) {
            let mut resolution = resolve(document, &*rules, name);
            if resolution.sites.is_empty() {
                if !self.seen_undeclared.insert(name.of(text).to_owned()) {
                    continue;
                }
                resolution = resolve_or_guess(session, document, &*rules, name);
            }
            match resolution.sites.first() {
                None => self.found.push(undeclared(document.file, name.start, name.of(text))),
                // `Type name(arguments)` declares and does not call.
                Some(&site) if position(site) == (document.file, name.start) => {}
                Some(&site) => {
                    let callee =
                        preferring(session, Role::Definition, redeclarations(session, site, WantedSites::Definitions));
                    if let Some(&callee) = callee.first().filter(|&&callee| self.seen.insert(callee)) {
                        self.found.push(describe(session, callee, resolution.precision()));
                    }
                }
            }
        }
    }
}
