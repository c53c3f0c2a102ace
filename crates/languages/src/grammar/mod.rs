//! The rules of every language that is read with a grammar.
//!
//! They work on outlines and [`Bodies`], and name no language. A [`Dialect`] says which traits a language has, and its
//! [`Lookups`] how its imports and modules work.
//!
//! | Module | Question |
//! |---|---|
//! | `names` | What does this name mean here? |
//! | `values` | What is the type of this expression? |
//! | `members` | What has this type or module under that name? |
//! | `hierarchy` | What does this type inherit from, and where else is it added to? |
//! | `modules`, `packages` | Where does this import lead? |
//! | `overloads` | Which of these methods takes this call? |

mod dialect;
mod found;
mod frontend;
mod hierarchy;
mod lookups;
mod members;
mod modules;
mod names;
mod overloads;
mod packages;
mod unparsed;
mod values;
mod written;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{Certainty, Document, FileId, Resolution, Rules, Session, Site, WantedSites, What, hyphenated};
use symtrail_lang::TokenKind;
use symtrail_outline::grammar::{Bodies, Use};
use symtrail_outline::{Import, Kind, Role, Span, Symbol};

pub(crate) use dialect::{Dialect, RepeatedFunctions, lists};
pub(crate) use found::{Entity, Found, Place, Sought, Usage};
pub(crate) use frontend::GrammarFrontend;
use hierarchy::Lineage;
pub(crate) use lookups::{Lookups, module_parts};
pub(crate) use unparsed::{last_word, member as member_by_text};
pub(crate) use written::is_in_word;

/// Imports, bases and initializers may all run in circles. These bound the stack and the time of one question.
const MAX_DEPTH: u32 = 48;
const MAX_STEPS: u32 = 5_000;

/// The common rules, applied to one file.
pub(crate) struct Engine<'a> {
    pub session: &'a Session<'a>,
    /// The file that the questions are about.
    pub origin: &'a Document,
    pub dialect: &'static Dialect,
    bodies: RefCell<HashMap<FileId, Rc<Bodies>>>,
    /// Where each import leads, by its position.
    imported: RefCell<HashMap<(FileId, u32), Found>>,
    lineages: RefCell<HashMap<Site, Rc<Lineage>>>,
    /// The positions of the wildcard imports that are being searched.
    open_wildcards: RefCell<Vec<(FileId, u32)>>,
    /// Where each string in the origin ends, or is interrupted by a name.
    string_ends: OnceCell<HashSet<u32>>,
    depth: Cell<u32>,
    steps: Cell<u32>,
}

impl Rules for Engine<'_> {
    fn resolve(&self, name: Span) -> Resolution {
        let by_scope = || self.resolution(self.name_at(self.origin.file, name));
        hyphenated::resolve(self.session, self.origin, name).unwrap_or_else(by_scope)
    }

    fn follow(&self, import: &Import) -> Resolution {
        if self.dialect.has_module_paths {
            return Resolution::unknown();
        }
        self.resolution(self.import_target(self.origin.file, import))
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        let sought = self.sought_at(self.origin.file, name);
        let is_member = self.use_at(self.origin.file, name).is_some();
        candidates.retain(|&site| self.could_mean(name, site));
        let text = self.text(self.origin.file);
        candidates.sort_by_cached_key(|&site| {
            let Some(symbol) = self.symbol(site) else { return Default::default() };
            let owner = self.document(site.file).outline.scopes_outward(&symbol).next().map_or("", |(name, _)| name);
            let is_misplaced = is_member != matches!(symbol.kind, Kind::Method | Kind::Field | Kind::Enumerator);
            // A file tends to name the types whose members it uses.
            (is_misplaced, !overloads::suits(&symbol, self.text(site.file), sought), !text.contains(owner))
        });
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        let usage = self.use_at(self.origin.file, name);
        match (site.what, self.symbol(site).map(|symbol| symbol.kind)) {
            (What::Local { .. }, _) if self.origin.outline.is_partial() && site.file == self.origin.file => true,
            // The rules see every local, but may not know whose keyword argument this is.
            (What::Local { kind, .. }, _) => {
                kind == Kind::Parameter
                    && matches!(usage, Some(Use::Key { owner }) if self.could_name_parameter(owner, site))
            }
            _ if self.origin.outline.is_partial() => true,
            (_, Some(Kind::Method | Kind::Field)) => {
                usage.is_some() || self.dialect.has_implicit_self || self.dialect.has_token_macros
            }
            _ => true,
        }
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        self.dialect.lookups.may_be_replaced_by(self, name, site)
    }

    fn redeclarations(&self, symbol: &Symbol, wanted: WantedSites) -> Option<Vec<Site>> {
        let site = self.origin.site(symbol);
        let mut sites = match symbol.kind {
            Kind::Module if symbol.role == Role::Declaration && wanted == WantedSites::Definitions => {
                self.dialect.lookups.declared_module(self, site).map(Site::file).into_iter().collect()
            }
            Kind::Field if self.dialect.assigns_fields && wanted == WantedSites::All => self.same_field(site),
            kind if kind.is_callable() => self.signatures_of(site),
            _ if self.is_type(site) => self.reopenings(site),
            _ => Vec::new(),
        };
        if !sites.contains(&site) {
            sites.insert(0, site);
        }
        Some(sites)
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        let base = class.bases().nth(index).map(|base| self.base_of(self.origin.site(class), base));
        self.resolution(base.unwrap_or_default())
    }

    fn overrides(&self, method: &Symbol, inherited: Site) -> bool {
        !self.dialect.has_overloads || self.takes_as_many(self.origin.site(method), inherited)
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        let bodies = self.bodies(self.origin.file);
        if bodies.calls.contains_key(&name.start) {
            return Some(true);
        }
        // In a macro's arguments or in broken code, only the text can tell.
        let sought = self.sought_at(self.origin.file, name);
        let is_bare_word = self.dialect.calls_without_parentheses && sought.sigil.is_none();
        is_bare_word.then(|| bodies.binding(sought.name, name.start, |_| true).is_none())
    }
}

impl<'a> Engine<'a> {
    fn new(session: &'a Session<'a>, origin: &'a Document, dialect: &'static Dialect) -> Self {
        Engine {
            session,
            origin,
            dialect,
            bodies: RefCell::default(),
            imported: RefCell::default(),
            lineages: RefCell::default(),
            open_wildcards: RefCell::default(),
            string_ends: OnceCell::new(),
            depth: Cell::new(0),
            steps: Cell::new(0),
        }
    }

    pub(crate) fn document(&self, file: FileId) -> &'a Document {
        if file == self.origin.file { self.origin } else { self.session.document(file) }
    }

    pub(crate) fn text(&self, file: FileId) -> &'a str {
        self.session.text(self.document(file))
    }

    pub(crate) fn symbol(&self, site: Site) -> Option<Symbol<'a>> {
        let What::Symbol(id) = site.what else { return None };
        self.document(site.file).outline.symbol(id)
    }

    pub(crate) fn parent(&self, site: Site) -> Option<Site> {
        let document = self.document(site.file);
        Some(document.site(&document.outline.symbol(self.symbol(site)?.parent?)?))
    }

    /// Parses the file, on first use.
    pub(crate) fn bodies(&self, file: FileId) -> Rc<Bodies> {
        let document = self.document(file);
        let grammar = || self.session.languages.frontend(document.language).grammar(&document.path);
        let parse = || Rc::new(grammar().map(|grammar| grammar.bodies(self.text(file))).unwrap_or_default());
        self.bodies.borrow_mut().entry(file).or_insert_with(parse).clone()
    }

    /// Whether a string in the origin breaks off at `offset`, as it does for a name that it captures.
    pub(crate) fn string_ends_at(&self, offset: u32) -> bool {
        let ends = self.string_ends.get_or_init(|| {
            let tokens = self.session.languages.tokens(self.origin.language, self.text(self.origin.file));
            tokens.filter(|token| token.kind == TokenKind::String).map(|string| string.range.end as u32).collect()
        });
        ends.contains(&offset)
    }

    /// Runs a step that may lead back to itself, unless the question has used up its allowance.
    fn step<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get() + 1 });
        if depth == MAX_DEPTH || self.steps.get() > MAX_STEPS || self.session.is_out_of_time() {
            return T::default();
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }

    fn resolution(&self, found: Found) -> Resolution {
        let sites: Vec<Site> = found.entities.iter().flat_map(|entity| self.sites_of(entity)).collect();
        let is_outside = found.entities == [Entity::Outside];
        let certainty = if sites.is_empty() && !is_outside { Certainty::Guess } else { found.certainty };
        let note = |base| format!("The base `{base}` could not be found, and may have a member of this name.");
        Resolution { sites, certainty, notes: found.missing_base.iter().map(note).collect() }
    }

    fn sites_of(&self, entity: &Entity) -> Vec<Site> {
        match entity {
            Entity::Site(site) => vec![*site],
            Entity::Package(package) => {
                self.dialect.lookups.file_of_package(self, package).map(Site::file).into_iter().collect()
            }
            Entity::Outside => Vec::new(),
        }
    }
}
