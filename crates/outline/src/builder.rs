//! How a reader writes an outline.

use std::sync::OnceLock;

use crate::outline::{ImportRecord, Outline, Record};
use crate::symbol::{Flags, Import, Span, Symbol, SymbolId};

/// Collects symbols and imports in any order, parents first, and works out their lines and columns.
pub struct Builder<'a> {
    text: &'a str,
    strings: String,
    records: Vec<Record>,
    imports: Vec<ImportRecord>,
    is_partial: bool,
    is_in_superset: bool,
    ignores_case: bool,
    lacks_ctags: bool,
}

impl<'a> Builder<'a> {
    /// Starts an empty outline of `text`.
    pub fn new(text: &'a str) -> Self {
        Builder {
            text,
            strings: String::new(),
            records: Vec::new(),
            imports: Vec::new(),
            is_partial: false,
            is_in_superset: false,
            ignores_case: false,
            lacks_ctags: false,
        }
    }

    /// Adds a symbol, ignoring its `id`, `line` and `column`.
    pub fn add(&mut self, symbol: Symbol) -> SymbolId {
        let id = self.records.len() as SymbolId;
        let record = Record {
            // The encoding ends a name with NUL.
            name: self.store(symbol.name.split('\0').next().unwrap_or_default()),
            qualifier: self.store(symbol.qualifier),
            base_list: self.store(symbol.base_list),
            kind: symbol.kind,
            role: symbol.role,
            flags: symbol.flags,
            indirection: symbol.indirection,
            parent: symbol.parent.filter(|&parent| parent < id),
            offset: symbol.offset.min(self.text.len() as u32),
            line: 0,
            column: 0,
            extent: symbol.extent,
            signature: symbol.signature,
            declared_type: if symbol.declared_type.is_empty() { Span::default() } else { symbol.declared_type },
        };
        self.records.push(record);
        id
    }

    /// Adds an import or an include.
    pub fn import(&mut self, import: Import) {
        let (path, alias) = (self.store(import.path), self.store(import.alias));
        self.imports.push(ImportRecord { kind: import.kind, path, alias, span: import.span, parent: import.parent });
    }

    /// Ends a symbol's extent, for a reader that adds it before it has seen the body.
    pub fn close(&mut self, id: SymbolId, end: u32) {
        self.records[id as usize].extent.end = end;
    }

    /// Sets or clears a flag of a symbol that was added before.
    pub fn set_flag(&mut self, id: SymbolId, flag: Flags, is_set: bool) {
        self.records[id as usize].flags.set(flag, is_set);
    }

    /// Lets an anonymous type go by the name of its typedef in the scope of its members.
    pub fn lend_name(&mut self, id: SymbolId, name: &str) {
        self.records[id as usize].name = self.store(name);
        self.set_flag(id, Flags::BORROWED_NAME, true);
    }

    /// Notes that part of the file could not be parsed.
    pub fn mark_partial(&mut self) {
        self.is_partial = true;
    }

    /// Notes that the file was read as the superset of its language. See [`Outline::is_in_superset`].
    pub fn mark_superset(&mut self) {
        self.is_in_superset = true;
    }

    /// Notes that names which differ only in case are the same.
    pub fn mark_caseless(&mut self) {
        self.ignores_case = true;
    }

    /// Notes that the file was not read, since Universal Ctags is not installed.
    pub fn mark_ctags_missing(&mut self) {
        self.lacks_ctags = true;
    }

    /// Numbers the lines, and gives the outline.
    pub fn finish(mut self) -> Outline {
        let text = self.text.as_bytes();
        if self.records.is_sorted_by_key(|record| record.offset) {
            number_lines(text, self.records.iter_mut());
        } else {
            let mut in_order: Vec<&mut Record> = self.records.iter_mut().collect();
            in_order.sort_by_key(|record| record.offset);
            number_lines(text, in_order.into_iter());
        }
        Outline {
            fingerprints: Default::default(),
            extents: Default::default(),
            strings: self.strings,
            imports: self.imports,
            records: OnceLock::from(self.records),
            packed_records: Vec::new(),
            is_partial: self.is_partial,
            is_in_superset: self.is_in_superset,
            ignores_case: self.ignores_case,
            lacks_ctags: self.lacks_ctags,
        }
    }

    fn store(&mut self, string: &str) -> Span {
        let start = self.strings.len();
        self.strings.push_str(string);
        Span::from(start..self.strings.len())
    }
}

fn number_lines<'r>(text: &[u8], in_order: impl Iterator<Item = &'r mut Record>) {
    let (mut seen, mut line, mut line_start) = (0, 1, 0);
    for record in in_order {
        let gap = &text[seen..record.offset as usize];
        if let Some(last_break) = memchr::memrchr(b'\n', gap) {
            line += 1 + memchr::memchr_iter(b'\n', &gap[..last_break]).count() as u32;
            line_start = (seen + last_break + 1) as u32;
        }
        seen = record.offset as usize;
        (record.line, record.column) = (line, record.offset - line_start + 1);
    }
}
