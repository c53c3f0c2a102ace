//! The record that every language's reader fills in.

use std::ops::Range;

use symtrail_lang::{Kind, Role};

/// One name that a file defines or declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol<'a> {
    /// Its place in the outline, set by the builder.
    pub id: SymbolId,
    /// Unqualified. Empty for an anonymous namespace, struct or enum.
    pub name: &'a str,
    /// What sort of symbol it is.
    pub kind: Kind,
    /// Whether this is its definition or a declaration.
    pub role: Role,
    /// Further facts about it.
    pub flags: Flags,
    /// The symbol whose text holds this one. It always comes earlier in the outline.
    pub parent: Option<SymbolId>,
    /// Scopes between the parent and the name, joined by `::` or `.`: `A::B` in `void A::B::f()`, or a Go receiver.
    pub qualifier: &'a str,
    /// The byte offset of the name.
    pub offset: u32,
    /// From 1, set by the builder.
    pub line: u32,
    /// In bytes and from 1, set by the builder.
    pub column: u32,
    /// All of it, body included.
    pub extent: Span,
    /// The part before the body or initializer.
    pub signature: Span,
    /// A variable's type, a function's result, or what an alias stands for. Empty when none is written.
    pub declared_type: Span,
    /// How many pointers and array bounds a C declarator adds to `declared_type`.
    pub indirection: u8,
    /// What it extends or implements, as written, one a line.
    pub base_list: &'a str,
}

impl<'a> Symbol<'a> {
    /// A top-level definition that consists of its name. Readers override the other fields with `..`.
    #[inline]
    pub fn new(name: &'a str, kind: Kind, offset: u32) -> Self {
        let span = Span::new(offset, offset.saturating_add(name.len() as u32));
        Symbol {
            id: 0,
            name,
            kind,
            role: Role::Definition,
            flags: Flags::empty(),
            parent: None,
            qualifier: "",
            offset,
            line: 0,
            column: 0,
            extent: span,
            signature: span,
            declared_type: Span::default(),
            indirection: 0,
            base_list: "",
        }
    }

    /// Its base types, as they are written.
    #[inline]
    pub fn bases(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.base_list.split_terminator('\n')
    }

    /// False for a symbol that is in the outline only to hold others.
    #[inline]
    pub fn is_named(&self) -> bool {
        !self.name.is_empty() && !self.flags.contains(Flags::BORROWED_NAME)
    }
}

/// A symbol's position in its outline.
pub type SymbolId = u32;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    #[inline]
    pub fn new(start: u32, end: u32) -> Self {
        Span { start, end }
    }

    /// Whether it has no bytes.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Whether the byte at `offset` is one of its own.
    #[inline]
    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The text it covers, or nothing if it does not fit `text`.
    #[inline]
    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or("")
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        Span::new(range.start as u32, range.end as u32)
    }
}

bitflags::bitflags! {
    /// Further facts about a symbol.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// Local to its file, or, for a member, not tied to an object.
        const STATIC = 1;
        /// Its members can be named without it, as those of a plain C enum or an inline namespace can.
        const TRANSPARENT = 1 << 1;
        /// Marked `virtual`, `override` or `final`.
        const VIRTUAL = 1 << 2;
        /// Its signature starts with template parameters.
        const TEMPLATE = 1 << 3;
        /// A specialization of the template of the same name.
        const SPECIALIZATION = 1 << 4;
        /// An anonymous type that goes by the name of its typedef.
        const BORROWED_NAME = 1 << 5;
        /// Made by a row of the macro table, so its signature is a macro call. In TableGen, a defm.
        const MACRO_MADE = 1 << 6;
        /// In an arm of an `#if` that is not the file's include guard.
        const CONDITIONAL = 1 << 15;
    }
}

/// An `#include`, import or `using namespace` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Import<'a> {
    /// How it brings names in.
    pub kind: ImportKind,
    /// What is imported, as the language spells it and without quotes: `a/b.h`, `a::b`, `a.b`.
    pub path: &'a str,
    /// The name it goes by in this file, or nothing. For an `#include`, the condition of the `#if` arms around it.
    pub alias: &'a str,
    /// Where a click follows it.
    pub span: Span,
    /// The symbol in whose scope it holds.
    pub parent: Option<SymbolId>,
}

impl<'a> Import<'a> {
    /// The name that it brings in under another, as `b` in `use a::b as c`.
    pub fn renamed(&self) -> Option<&'a str> {
        let name = crate::name_parts(self.path).next_back()?;
        (self.kind == ImportKind::Name && !self.alias.is_empty() && self.alias != name).then_some(name)
    }

    /// Whether it leads to a file without spelling any [`module_word`], as `from '..'` and `from './index'` do.
    pub fn is_nameless(&self) -> bool {
        self.kind == ImportKind::File && module_word(self.path).is_none()
    }
}

/// The last word of `path` that tells its module from others, and the part of `path` that ends with that file or folder.
pub fn module_word(mut path: &str) -> Option<(&str, &str)> {
    loop {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = name.split(['.', '-']).next()?;
        if stem.contains(char::is_alphanumeric) && !matches!(stem, "index" | "src" | "lib") {
            return Some((stem, path));
        }
        path = Some(folder).filter(|it| !it.is_empty())?;
    }
}

/// The ways in which an [`Import`] brings names into a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// A file, looked for beside this one first: `#include "a.h"`.
    File,
    /// A file on a search path: `#include <a.h>`.
    SystemFile,
    /// A module or package, as a whole: `import a.b`.
    Module,
    /// One name, the last part of the path: `use a::b`.
    Name,
    /// Every name in the path: `using namespace a`, `use a::*`.
    Everything,
}

impl ImportKind {
    pub(crate) const ALL: &[ImportKind] =
        &[ImportKind::File, ImportKind::SystemFile, ImportKind::Module, ImportKind::Name, ImportKind::Everything];
}
