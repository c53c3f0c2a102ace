//! The rules of TableGen.
//!
//! A file sees what its root includes, and `include_graph` works that out from outlines alone. `lookup` finds classes, defs
//! and fields among those files, and `meanings` applies that to each name. Only a name that no def spells needs its
//! root evaluated: `roots` does that once and caches it, and `records` turns what it finds into sites. `strings`
//! follows C++ that is quoted in TableGen; the way in from other languages is `trail`.

mod card;
mod derived;
mod lookup;
mod meanings;
pub(super) mod outline;
mod records;
mod roots;
mod strings;

use std::cell::OnceCell;

use symtrail_frontend::{Document, FileId, Resolution, Rules, Session, Site, WantedSites};
use symtrail_lang::Language;
use symtrail_outline::{Import, Key, Kind, Span, Symbol};
use symtrail_tablegen::{Meaning, Names};

pub(crate) use card::record;
pub(crate) use derived::derived_records;
use lookup::{Lookup, Want};
pub(crate) use records::{Made, made_at, resolution_of};
pub(crate) use roots::{Root, cut_short, root};

pub(crate) use crate::include_graph::{home_roots, visible_among};
use crate::include_graph::{is_adrift, locate};

/// The TableGen files that `key` lists.
pub(crate) fn files_with_key(session: &Session, key: Key) -> Vec<FileId> {
    let mut files = session.files_with_key(key).to_vec();
    files.retain(|&file| session.project.language(file) == Language::TableGen);
    files
}

/// What is worth keeping from one file to the next.
#[derive(Default)]
struct TableGenState {
    roots: roots::Roots,
}

pub(crate) struct TableGenRules<'a> {
    session: &'a Session<'a>,
    document: &'a Document,
    lookup: Lookup<'a>,
    names: OnceCell<Names>,
}

impl<'a> TableGenRules<'a> {
    pub fn new(session: &'a Session<'a>, document: &'a Document) -> Self {
        TableGenRules { session, document, lookup: Lookup::new(session), names: OnceCell::new() }
    }

    fn text(&self) -> &'a str {
        self.session.text(self.document)
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::read(self.text()))
    }

    fn meaning_at(&self, name: Span) -> Option<&Meaning> {
        self.names().at(name.start).map(|found| &found.meaning)
    }

    fn is_tablegen(&self, site: Site) -> bool {
        self.session.project.language(site.file) == Language::TableGen
    }
}

impl Rules for TableGenRules<'_> {
    /// A name may start with a digit.
    fn name_at(&self, offset: u32) -> Option<Span> {
        let found =
            self.names().at(offset).filter(|found| !matches!(found.meaning, Meaning::String | Meaning::Code))?;
        Some(Span::new(found.range.start, found.range.end))
    }

    fn resolve(&self, name: Span) -> Resolution {
        match self.names().at(name.start) {
            Some(found) if matches!(found.meaning, Meaning::String | Meaning::Code) => self.quoted(found, name),
            Some(found) => self.resolve_use(found, meanings::MAX_TYPE_STEPS),
            None => Resolution::unknown(),
        }
    }

    fn follow(&self, import: &Import) -> Resolution {
        Resolution::one_of(locate(self.session, &self.document.path, import.path).map(Site::file).into_iter().collect())
    }

    fn rank_guesses(&self, name: Span, candidates: &mut Vec<Site>) {
        if self.meaning_at(name).is_some() {
            candidates.retain(|&site| self.could_mean(name, site));
        }
    }

    fn could_mean(&self, name: Span, site: Site) -> bool {
        let Some(meaning) = self.meaning_at(name) else { return false };
        if matches!(meaning, Meaning::String | Meaning::Code) {
            return !self.is_tablegen(site);
        }
        let is_field = self.session.symbol(site).is_some_and(|(_, symbol)| symbol.kind == Kind::Field);
        let fits = match meaning {
            Meaning::Member(_) | Meaning::Assigned(_) => is_field,
            Meaning::Value { is_pasted, .. } => !is_pasted,
            Meaning::Class | Meaning::Multiclass | Meaning::CastString => !is_field,
            _ => false,
        };
        let is_in_reach = || {
            !visible_among(self.session, self.document.file, &[site.file]).is_empty()
                || is_adrift(self.session, self.document)
        };
        fits && self.is_tablegen(site) && is_in_reach()
    }

    /// `class Name;` may stand for a class that is defined later.
    fn redeclarations(&self, symbol: &Symbol, _wanted: WantedSites) -> Option<Vec<Site>> {
        let own = self.document.site(symbol);
        let defined = lookup::is_bare_class(symbol).then(|| self.lookup.global(own.file, symbol.name, Want::Class))?;
        Some(defined.into_iter().filter(|&site| site != own).chain([own]).collect())
    }

    fn base(&self, class: &Symbol, index: usize) -> Resolution {
        let sites = self.lookup.base(self.document.file, class, index);
        Resolution::one_of(sites)
    }

    fn is_call(&self, name: Span) -> Option<bool> {
        self.meaning_at(name).filter(|meaning| !matches!(meaning, Meaning::String | Meaning::Code)).map(|_| false)
    }
}
