//! One file's symbols and imports, and the questions they answer.

use std::sync::OnceLock;

use symtrail_lang::{Language, name_parts, scope_separator};

use crate::extents::Extents;
use crate::{Flags, Import, ImportKind, Kind, Role, Span, Symbol, SymbolId};

/// Scopes are followed this far out, so that absurd nesting costs no more than linear time.
const MAX_NESTING: usize = 64;

/// What one file defines, declares and imports.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Every name, back to back, so that a symbol needs no allocation of its own.
    pub(crate) strings: String,
    pub(crate) imports: Vec<ImportRecord>,
    /// Unpacked from `packed_records` on first use: following includes needs only the imports.
    pub(crate) records: OnceLock<Vec<Record>>,
    pub(crate) packed_records: Vec<u8>,
    /// A byte for each symbol, which finds a name without reading the others.
    pub(crate) fingerprints: OnceLock<Vec<u8>>,
    pub(crate) extents: OnceLock<Extents>,
    pub(crate) is_partial: bool,
    pub(crate) is_in_superset: bool,
    pub(crate) ignores_case: bool,
    pub(crate) lacks_ctags: bool,
}

/// A [`Symbol`] whose strings are spans of `Outline::strings`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub name: Span,
    pub qualifier: Span,
    pub base_list: Span,
    pub kind: Kind,
    pub role: Role,
    pub flags: Flags,
    pub indirection: u8,
    pub parent: Option<SymbolId>,
    pub offset: u32,
    pub line: u32,
    pub column: u32,
    pub extent: Span,
    pub signature: Span,
    pub declared_type: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ImportRecord {
    pub kind: ImportKind,
    pub path: Span,
    pub alias: Span,
    pub span: Span,
    pub parent: Option<SymbolId>,
}

impl Outline {
    /// Whether part of the file could not be parsed. The outline then holds what was understood.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Whether the file was read as a superset of its language, as a C header is when it has classes behind
    /// `#ifdef __cplusplus`.
    pub fn is_in_superset(&self) -> bool {
        self.is_in_superset
    }

    /// Whether two spellings are one name in the file's language.
    #[inline]
    pub fn is_same_name(&self, left: &str, right: &str) -> bool {
        left == right || (self.ignores_case && left.eq_ignore_ascii_case(right))
    }

    pub(crate) fn flags(&self) -> [bool; 4] {
        [self.is_partial, self.is_in_superset, self.ignores_case, self.lacks_ctags]
    }

    /// The symbol with this id.
    pub fn symbol(&self, id: SymbolId) -> Option<Symbol<'_>> {
        self.records().get(id as usize).map(|record| self.view(id, record))
    }

    /// Every symbol, anonymous ones included, with parents before their children.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.select(|_| true)
    }

    /// The named definitions: what a person means by the outline of a file.
    pub fn definitions(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.select(|record| record.role == Role::Definition).filter(Symbol::is_named)
    }

    /// The definitions and declarations of an unqualified name, in any scope.
    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = Symbol<'a>> {
        let records = self.records();
        let all =
            self.fingerprints.get_or_init(|| records.iter().map(|it| fingerprint(it.name.of(&self.strings))).collect());
        let alike = memchr::memchr_iter(fingerprint(name), all).map(move |id| (id, &records[id]));
        let spelled = alike.filter(move |(_, record)| self.is_same_name(record.name.of(&self.strings), name));
        spelled.map(|(id, record)| self.view(id as SymbolId, record)).filter(Symbol::is_named)
    }

    /// The symbols that lie directly in `parent`.
    pub fn children(&self, parent: SymbolId) -> impl Iterator<Item = Symbol<'_>> {
        self.select(move |record| record.parent == Some(parent))
    }

    /// The symbols that hold `symbol`, innermost first.
    pub fn ancestors<'a>(&'a self, symbol: &Symbol) -> impl Iterator<Item = Symbol<'a>> + use<'a> {
        let first = symbol.parent.and_then(|id| self.symbol(id));
        std::iter::successors(first, |inner| self.symbol(inner.parent?)).take(MAX_NESTING)
    }

    /// The symbol whose name starts at `offset`.
    pub fn symbol_at(&self, offset: u32) -> Option<Symbol<'_>> {
        self.select(|record| record.offset == offset).find(Symbol::is_named)
    }

    /// The innermost symbol whose extent holds `offset`.
    pub fn enclosing(&self, offset: u32) -> Option<Symbol<'_>> {
        self.innermost(offset, |_| true)
    }

    /// The innermost function or method whose definition holds `offset`.
    pub fn enclosing_function(&self, offset: u32) -> Option<Symbol<'_>> {
        self.innermost(offset, |record| record.kind.is_callable() && record.role == Role::Definition)
    }

    /// The names of the scopes around `symbol`, outermost first.
    pub fn scope_parts<'a>(&'a self, symbol: &Symbol<'a>) -> Vec<&'a str> {
        let mut parts: Vec<&str> = self.scopes_outward(symbol).map(|(name, _)| name).collect();
        parts.reverse();
        parts
    }

    /// The scope as it is shown: `llvm::Value`, `django.Model`.
    pub fn scope(&self, symbol: &Symbol, language: Language) -> String {
        self.scope_parts(symbol).join(scope_separator(language))
    }

    /// The named scopes around `symbol`, innermost first, each with whether it may be left out of a qualified name.
    pub fn scopes_outward<'a>(&'a self, symbol: &Symbol<'a>) -> impl Iterator<Item = (&'a str, bool)> + use<'a> {
        let qualifiers = |symbol: &Symbol<'a>| name_parts(symbol.qualifier).rev().map(|part| (part, false));
        let outer = self.ancestors(symbol).flat_map(move |scope| {
            let own = (!scope.name.is_empty()).then_some((scope.name, scope.flags.contains(Flags::TRANSPARENT)));
            own.into_iter().chain(qualifiers(&scope))
        });
        qualifiers(symbol).chain(outer)
    }

    /// The file's imports and includes.
    pub fn imports(&self) -> impl Iterator<Item = Import<'_>> {
        self.imports.iter().map(|record| Import {
            kind: record.kind,
            path: record.path.of(&self.strings),
            alias: record.alias.of(&self.strings),
            span: record.span,
            parent: record.parent,
        })
    }

    fn innermost(&self, offset: u32, accept: impl Fn(&Record) -> bool) -> Option<Symbol<'_>> {
        let records = self.records();
        let extents = self.extents.get_or_init(|| Extents::new(records.iter().map(|it| it.extent)));
        self.symbol(extents.around(offset).find(|id| accept(&records[*id as usize]))?)
    }

    fn select(&self, accept: impl Fn(&Record) -> bool) -> impl Iterator<Item = Symbol<'_>> {
        (0..).zip(self.records()).filter(move |(_, record)| accept(record)).map(|(id, record)| self.view(id, record))
    }

    fn view(&self, id: SymbolId, record: &Record) -> Symbol<'_> {
        Symbol {
            id,
            name: record.name.of(&self.strings),
            kind: record.kind,
            role: record.role,
            flags: record.flags,
            parent: record.parent,
            qualifier: record.qualifier.of(&self.strings),
            offset: record.offset,
            line: record.line,
            column: record.column,
            extent: record.extent,
            signature: record.signature,
            declared_type: record.declared_type,
            indirection: record.indirection,
            base_list: record.base_list.of(&self.strings),
        }
    }
}

fn fingerprint(name: &str) -> u8 {
    let byte = |at: usize| name.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase);
    let parts = [name.len() as u8, byte(0), byte(name.len() / 2), byte(name.len().wrapping_sub(1))];
    (u32::from_le_bytes(parts).wrapping_mul(0x9e37_79b9) >> 24) as u8
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.flags() == other.flags() && self.symbols().eq(other.symbols()) && self.imports().eq(other.imports())
    }
}
