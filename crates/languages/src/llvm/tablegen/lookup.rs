//! Finding classes, defs and fields in the outlines of the files that a file can see.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use symtrail_frontend::{FileId, Session, Site};
use symtrail_outline::{Flags, Key, Kind, Symbol};

use super::files_with_key;
use crate::include_graph::visible_among;

/// Classes, multiclasses and values are named apart, so one name may be all three.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Want {
    Class,
    Multiclass,
    /// A def or a global variable.
    Value,
}

/// A file names the same few classes and fields many times over, so answers are remembered.
pub(super) struct Lookup<'a> {
    session: &'a Session<'a>,
    globals: RefCell<HashMap<(FileId, String, Want), Vec<Site>>>,
    fields: RefCell<HashMap<(Site, String), Option<Site>>>,
}

impl<'a> Lookup<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Lookup { session, globals: RefCell::default(), fields: RefCell::default() }
    }

    /// There may be several answers: one for each root of `viewer`, or for each arm of an `if`.
    pub fn global(&self, viewer: FileId, name: &str, want: Want) -> Vec<Site> {
        let mut known = self.globals.borrow_mut();
        known.entry((viewer, name.to_owned(), want)).or_insert_with(|| self.search(viewer, name, want)).clone()
    }

    fn search(&self, viewer: FileId, name: &str, want: Want) -> Vec<Site> {
        let mut files = files_with_key(self.session, Key::member("", name));
        files.extend(Some(viewer).filter(|viewer| !files.contains(viewer)));
        let symbols = files.into_iter().map(|file| self.session.document(file)).flat_map(|document| {
            let wanted = document.outline.named(name).filter(move |symbol| want.accepts(symbol));
            wanted.map(|symbol| (document.site(&symbol), is_bare_class(&symbol)))
        });
        let (bare, full): (Vec<_>, Vec<_>) = symbols.partition(|&(_, is_bare)| is_bare);
        let visible = |candidates: Vec<(Site, bool)>| {
            let files: Vec<FileId> = candidates.iter().map(|(site, _)| site.file).collect();
            let files = visible_among(self.session, viewer, &files);
            candidates.into_iter().map(|(site, _)| site).filter(|site| files.contains(&site.file)).collect::<Vec<_>>()
        };
        Some(visible(full)).filter(|sites| !sites.is_empty()).unwrap_or_else(|| visible(bare))
    }

    /// A parent of a defm, where classes may follow the multiclasses.
    pub fn multiclass_or_class(&self, viewer: FileId, name: &str) -> Vec<Site> {
        let multiclasses = self.global(viewer, name, Want::Multiclass);
        if multiclasses.is_empty() { self.global(viewer, name, Want::Class) } else { multiclasses }
    }

    /// The parent at `index` of a symbol in `file`.
    pub fn base(&self, file: FileId, symbol: &Symbol, index: usize) -> Vec<Site> {
        symbol.bases().nth(index).map(|name| self.parent(file, symbol, name)).unwrap_or_default()
    }

    fn parent(&self, file: FileId, symbol: &Symbol, name: &str) -> Vec<Site> {
        if symbol.kind == Kind::Multiclass || symbol.flags.contains(Flags::MACRO_MADE) {
            return self.multiclass_or_class(file, name);
        }
        self.global(file, name, Want::Class)
    }

    /// The nearest declaration of a field in a class or def, or in the records that a multiclass makes.
    pub fn field(&self, holder: Site, name: &str) -> Option<Site> {
        *self.fields.borrow_mut().entry((holder, name.to_owned())).or_insert_with(|| self.search_field(holder, name))
    }

    fn search_field(&self, holder: Site, name: &str) -> Option<Site> {
        let mut seen = HashSet::from_iter([holder]);
        let mut pending = vec![holder];
        while let Some(site) = pending.pop().filter(|_| !self.session.is_out_of_time()) {
            let Some((document, symbol)) = self.session.symbol(site) else { continue };
            // A later parent overrides an earlier, and is taken off the stack first.
            let mut next: Vec<Site> = symbol.bases().flat_map(|base| self.parent(site.file, &symbol, base)).collect();
            let inside = (symbol.id + 1..).map_while(|id| document.outline.symbol(id));
            for child in inside.take_while(|child| child.offset < symbol.extent.end) {
                match child.kind {
                    _ if child.parent != Some(symbol.id) => {}
                    Kind::Field if child.name == name => return Some(document.site(&child)),
                    Kind::Record => next.push(document.site(&child)),
                    _ => {}
                }
            }
            pending.extend(next.into_iter().filter(|&site| seen.insert(site)));
        }
        None
    }
}

impl Want {
    fn accepts(self, symbol: &Symbol) -> bool {
        let is_defm = symbol.flags.contains(Flags::MACRO_MADE);
        symbol.parent.is_none()
            && match self {
                Want::Class => matches!(symbol.kind, Kind::Class | Kind::Type),
                Want::Multiclass => symbol.kind == Kind::Multiclass,
                Want::Value => matches!(symbol.kind, Kind::Record | Kind::Variable) && !is_defm,
            }
    }
}

/// `class Name;` is either an empty class or a promise of a later one.
pub(super) fn is_bare_class(symbol: &Symbol) -> bool {
    symbol.kind == Kind::Class && symbol.extent.end <= symbol.offset + symbol.name.len() as u32 + 1
}
