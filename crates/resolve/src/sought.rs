//! The thing whose references are wanted, and the test of whether one mention is of it.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{
    AnswerRow, Certainty, Document, FileId, Precision, Resolution, ResolveTarget, Rules, Session, Site, WantedSites,
    What, by_name, describe, redeclarations, rules_for,
};
use symtrail_lang::bytes::{byte_at, byte_before};
use symtrail_lang::{Language, is_vendored};
use symtrail_outline::{Kind, Role, Span, Symbol};

use crate::by_rules::name_at;
use crate::dependants::{may_depend, projects_seeing};

pub(crate) struct Sought {
    /// What each reference says about it.
    pub description: AnswerRow,
    /// The best that can be claimed for a reference.
    pub precision: Precision,
    /// Its declarations and definitions, by position.
    pub sites: HashMap<(FileId, u32), Site>,
    /// Sites of the same name that a reference to it may resolve to: a class's constructors, and the reverse.
    kin: HashSet<(FileId, u32)>,
    /// The site that stands for the others. With none, every occurrence of the name counts.
    pub best: Option<Site>,
    /// The file in which it was asked about.
    origin: Option<FileId>,
}

impl Sought {
    pub fn new(session: &Session, target: ResolveTarget, meaning: &Resolution) -> Option<Sought> {
        let mut description = match (meaning.sites.first(), target) {
            (Some(&site), _) => describe(session, site, Precision::Name),
            (None, ResolveTarget::Name(written)) => undeclared(FileId(0), 0, by_name::split(written).1),
            (None, ResolveTarget::Position { file, offset }) => {
                let document = session.document(file);
                let name = name_at(session, document, &*rules_for(session, document), offset)?;
                undeclared(file, offset, name.of(session.text(document)))
            }
        };
        // Other languages may have the name as it was typed, where only one that ignores case defines it.
        if let ResolveTarget::Name(written) = target
            && written.eq_ignore_ascii_case(&description.name)
        {
            written.clone_into(&mut description.name);
        }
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
        let origin = if let ResolveTarget::Position { file, .. } = target { Some(file) } else { None };
        let best = meaning.sites.first().copied().filter(|_| is_known);
        Some(Sought { description, precision, sites, kin, best, origin })
    }

    /// What is declared at `site`.
    pub fn at(session: &Session, site: Site) -> Sought {
        let target = ResolveTarget::Position { file: site.file, offset: site.offset };
        Sought::new(session, target, &Resolution::settled(site)).expect("a site describes itself")
    }

    /// The files that may spell it.
    pub fn files(&self, session: &Session) -> Vec<FileId> {
        self.files_with(session, &self.description.name)
    }

    /// The same, with those that may give a field a value by its position.
    pub fn files_writing(&self, session: &Session) -> Vec<FileId> {
        let field = self.best.and_then(|best| session.symbol(best)).filter(|(_, it)| it.kind == Kind::Field);
        let types =
            field.and_then(|(document, field)| Some(rules_for(session, document).values()?.positional_types(&field)));
        let mut files = self.files(session);
        files.extend(types.iter().flatten().flat_map(|name| self.files_with(session, name)));
        files.sort_unstable();
        files.dedup();
        files
    }

    fn files_with(&self, session: &Session, word: &str) -> Vec<FileId> {
        let mut files = match self.best {
            Some(Site { what: What::Local { .. }, file, .. }) if self.argument_mark(session).is_none() => {
                return vec![file];
            }
            Some(Site { what: What::File, .. }) => return Vec::new(),
            Some(best) => projects_seeing(session, best).into_iter().flat_map(|it| it.files_mentioning(word)).collect(),
            None => session.project.files_mentioning(word),
        };
        let owner = self.best.map(|site| site.file).or(self.origin);
        if owner.is_none_or(|owner| ignores_case(session, session.project.language(owner))) {
            files.extend(session.project.caseless_files_mentioning(word));
            files.sort_unstable();
            files.dedup();
        }
        if let Some(owner) = owner {
            let (owner, is_macro) = (session.project.language(owner), self.description.kind == Some(Kind::Macro));
            files.retain(|&file| {
                let user = session.project.language(file);
                let preprocessor = session.languages.profile(user).preprocessed_by.filter(|_| is_macro);
                [user].into_iter().chain(preprocessor).any(|user| by_name::can_refer(session, user, owner))
            });
        }
        files.extend(self.origin.filter(|origin| !files.contains(origin)));
        files
    }

    /// A name that could not be followed does not mean ours in a project that does not use it, or in a copy of another.
    pub fn drop_far_guesses(&self, session: &Session, rows: &mut Vec<AnswerRow>) {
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

    /// The mentions in one file that may be of the sought thing, each with what `pick` made of it.
    ///
    /// Two tests spare the work of resolving: `glance` sees only where a name is, and `pick` is also told whether a
    /// symbol is declared there.
    pub fn mentions<T>(
        &self,
        session: &Session,
        document: &Document,
        rules: &dyn Rules,
        glance: impl Fn(Span) -> bool,
        pick: impl Fn(Span, bool) -> Option<T>,
    ) -> Vec<(AnswerRow, T)> {
        let text = session.text(document);
        let spelling = &self.description.name;
        let declared = LazyCell::new(|| {
            let symbols = document.outline.named(spelling).filter(by_name::stands_alone);
            symbols.map(|symbol| (symbol.offset, symbol)).collect::<HashMap<u32, Symbol>>()
        });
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
        let is_constructor = self.description.kind == Some(Kind::Method) && !self.kin.is_empty();
        let folded = ignores_case(session, document.language).then(|| [text, spelling].map(str::to_ascii_lowercase));
        let [haystack, needle] =
            folded.as_ref().map_or([text, spelling], |folded| folded.each_ref().map(String::as_str));
        let names = memchr::memmem::find_iter(haystack.as_bytes(), needle)
            .map(|start| Span::from(start..start + spelling.len()))
            // The lexer need not run up to what is only a part of a word.
            .filter(|name| needs_rules || !spelling.is_ascii() || !is_inside_word(text, *name))
            .filter(|&name| !is_constructor || !is_destructor(text, name))
            .filter(|&name| mark.is_none_or(|mark| is_marked(name, mark)) && glance(name))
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
            if symbol.is_none() && is_ruled_out() {
                return None;
            }
            let picked = pick(name, symbol.is_some())?;
            let row = |precision| self.description.used_at(document.file, name.start, precision);
            let also = || {
                let resolution = rules.also_refers_to(name);
                let is_field = self.description.kind.is_some_and(|kind| matches!(kind, Kind::Field | Kind::Method));
                self.judge(&resolution)
                    .or((is_field && resolution.certainty == Certainty::Guess).then_some(Precision::Name))
            };
            let row = match (self.best, symbol) {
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
            };
            Some((row?, picked))
        };
        names.take_while(|_| !session.is_out_of_time()).filter_map(occurrence).collect()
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

fn ignores_case(session: &Session, language: Language) -> bool {
    session.languages.profile(language).syntax.ignores_case
}

/// `~Pot()` spells its class, and with that the constructor.
fn is_destructor(text: &str, name: Span) -> bool {
    let after = text[name.end as usize..].trim_start();
    byte_before(text.as_bytes(), name.start as usize) == b'~'
        && (after.starts_with("()") || after.starts_with("(void)"))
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

/// A use of something that the project does not declare.
pub(crate) fn undeclared(file: FileId, offset: u32, name: &str) -> AnswerRow {
    AnswerRow { precision: Precision::Name, ..AnswerRow::new(file, offset, name, None, Role::Reference) }
}
