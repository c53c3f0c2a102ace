//! The rules of every language that is read with a grammar.
//!
//! They are one engine, over outlines and [`Bodies`], and a [`Dialect`] says where a language departs from it.
//!
//! | Module | Question |
//! |---|---|
//! | `names` | What does this name mean here? |
//! | `values` | What is the type of this expression? |
//! | `members` | What has this type or module under that name? |
//! | `hierarchy` | What does this type inherit from, and where else is it added to? |
//! | `modules` | Where does this import lead? |
//! | `overloads` | Which of these methods takes this call? |

mod aliases;
mod dialect;
mod found;
mod hierarchy;
mod hyphenated;
mod implementers;
mod members;
mod modules;
mod names;
mod overloads;
mod unparsed;
mod values;
mod written;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use symtrail_lang::Language;
use symtrail_outline::grammar::{Bodies, Use, bodies};
use symtrail_outline::{Import, Kind, Role, Span, Symbol};

use crate::FileId;
use crate::rules::{Certainty, Resolution, Rules, Site, Wanted, What};
use crate::session::{Document, Session};
pub(crate) use aliases::aliased_references;
use dialect::Dialect;
use found::{Entity, Found, Place, Sought};
use hierarchy::Lineage;
pub(crate) use implementers::implementers;
pub(crate) use modules::Includes;
use modules::Modules;

/// Imports, bases and initializers may all run in circles. These bound the stack and the time of one question.
const MAX_DEPTH: u32 = 48;
const MAX_STEPS: u32 = 5_000;

/// `None` for a language that has no dialect.
pub(crate) fn rules<'a>(session: &'a Session<'a>, document: &'a Document) -> Option<Box<dyn Rules + 'a>> {
    Some(Box::new(Engine::new(session, document)?))
}

/// What follows the name of a named argument, in a language that has them.
pub(crate) fn named_argument_mark(language: Language) -> Option<char> {
    Dialect::of(language)?.named_argument_mark
}

struct Engine<'a> {
    session: &'a Session<'a>,
    /// The file that the questions are about.
    origin: &'a Document,
    dialect: &'static Dialect,
    bodies: RefCell<HashMap<FileId, Rc<Bodies>>>,
    /// Where each import leads, by its position.
    imported: RefCell<HashMap<(FileId, u32), Found>>,
    lineages: RefCell<HashMap<Site, Rc<Lineage>>>,
    /// The positions of the wildcard imports that are being searched.
    open_wildcards: RefCell<Vec<(FileId, u32)>>,
    /// Of the origin.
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
        if self.dialect.modules.names_each_part() {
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
            // A Rust macro can put a bare word anywhere.
            (_, Some(Kind::Method | Kind::Field)) => {
                usage.is_some() || self.dialect.has_implicit_self || self.dialect.modules == Modules::Rust
            }
            _ => true,
        }
    }

    fn may_be_replaced_by(&self, name: Span, site: Site) -> bool {
        self.dialect.modules == Modules::Rust && self.may_reach_through_trait(name, site)
    }

    fn counterparts(&self, symbol: &Symbol, wanted: Wanted) -> Option<Vec<Site>> {
        let site = self.origin.site(symbol);
        let mut sites = match symbol.kind {
            Kind::Module if symbol.role == Role::Declaration && wanted == Wanted::Definitions => {
                self.declared_module(site).map(Site::file).into_iter().collect()
            }
            Kind::Field if self.dialect.assigns_fields && wanted == Wanted::All => self.same_field(site),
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
    fn new(session: &'a Session<'a>, origin: &'a Document) -> Option<Self> {
        Some(Engine {
            session,
            origin,
            dialect: Dialect::of(origin.language)?,
            bodies: RefCell::default(),
            imported: RefCell::default(),
            lineages: RefCell::default(),
            open_wildcards: RefCell::default(),
            string_ends: OnceCell::new(),
            depth: Cell::new(0),
            steps: Cell::new(0),
        })
    }

    fn document(&self, file: FileId) -> &'a Document {
        if file == self.origin.file { self.origin } else { self.session.document(file) }
    }

    fn text(&self, file: FileId) -> &'a str {
        self.session.text(self.document(file))
    }

    fn symbol(&self, site: Site) -> Option<Symbol<'a>> {
        let What::Symbol(id) = site.what else { return None };
        self.document(site.file).outline.symbol(id)
    }

    fn parent(&self, site: Site) -> Option<Site> {
        let document = self.document(site.file);
        Some(document.site(&document.outline.symbol(self.symbol(site)?.parent?)?))
    }

    /// Parses the file, on first use.
    fn bodies(&self, file: FileId) -> Rc<Bodies> {
        let document = self.document(file);
        let parse = || Rc::new(bodies(document.language, &document.path, self.text(file)));
        self.bodies.borrow_mut().entry(file).or_insert_with(parse).clone()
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
            Entity::Package(package) => self.file_of_package(package).map(Site::file).into_iter().collect(),
            Entity::Outside => Vec::new(),
        }
    }
}
