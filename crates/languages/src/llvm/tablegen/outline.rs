//! TableGen's classes, multiclasses, defs, fields and global variables.
//!
//! A defm is listed under the name that it gives its records as a prefix, with [`Flags::MACRO_MADE`]. A def whose
//! name is computed has no name here, since only evaluating its root can tell it.

use std::collections::HashSet;
use std::ops::Range;

use symtrail_outline::{Builder, Flags, Import, ImportKind, Kind, Span, Symbol, SymbolId};
use symtrail_tablegen::syntax::{Arena, Block, Declaration, Definition, Expr, Form, Statement, Word, parse};

/// The classes that TableGen writes for each target, by how their names end, and the base of each.
const GENERATED_CLASSES: [(&str, &str); 4] = [
    ("GenInstrInfo", "TargetInstrInfo"),
    ("GenRegisterInfo", "TargetRegisterInfo"),
    ("GenSubtargetInfo", "TargetSubtargetInfo"),
    ("GenRegisterBankInfo", "RegisterBankInfo"),
];

/// A C++ class that exists only after a build, such as `X86GenInstrInfo`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GeneratedClass<'a> {
    pub target: &'a str,
    /// The class in the namespace `llvm` that it derives from.
    pub base: &'static str,
}

impl<'a> GeneratedClass<'a> {
    pub fn named(name: &'a str) -> Option<Self> {
        GENERATED_CLASSES.iter().find_map(|&(ending, base)| {
            Some(GeneratedClass { target: name.strip_suffix(ending).filter(|target| !target.is_empty())?, base })
        })
    }
}

pub(crate) fn read(text: &str, builder: &mut Builder) {
    let arena = Arena::new();
    let file = parse(&arena, text);
    if file.is_partial {
        builder.mark_partial();
    }
    let mut reader = TableGenReader { builder, locals: HashSet::new() };
    for statement in file.statements {
        reader.statement(statement, None, true);
        if !reader.locals.is_empty() {
            reader.locals = HashSet::new();
        }
    }
}

struct TableGenReader<'a, 'b, 'text> {
    builder: &'b mut Builder<'text>,
    /// The names bound so far in this top-level statement. A def that is named by one has a computed name.
    locals: HashSet<&'a str>,
}

impl<'a> TableGenReader<'a, '_, '_> {
    fn block(&mut self, block: Block<'a>, parent: Option<SymbolId>) {
        block.iter().for_each(|statement| self.statement(statement, parent, false));
    }

    fn statement(&mut self, statement: &Statement<'a>, parent: Option<SymbolId>, is_top_level: bool) {
        match *statement {
            Statement::Include(path) => {
                let (kind, span) = (ImportKind::File, span(path.range()));
                self.builder.import(Import { kind, path: path.text, alias: "", span, parent });
            }
            Statement::Definition(definition) => self.definition(definition, parent),
            Statement::Field(field) => self.declaration(field, Kind::Field, parent),
            Statement::Deftype(alias) => self.declaration(alias, Kind::Type, parent),
            Statement::Defset(set, body) => {
                self.declaration(set, Kind::Variable, parent);
                body.iter().for_each(|statement| self.statement(statement, parent, is_top_level));
            }
            Statement::Defvar(name, _) if is_top_level => {
                self.builder.add(Symbol::new(name.text, Kind::Variable, name.offset));
            }
            Statement::Defvar(name, _) => _ = self.locals.insert(name.text),
            Statement::Foreach(name, _, body) => {
                self.locals.insert(name.text);
                self.block(body, parent);
            }
            Statement::Let(_, body) => self.block(body, parent),
            Statement::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|arm| self.block(arm, parent)),
            Statement::Assignment(_) | Statement::Diagnostic(_) | Statement::Directive(_) => {}
        }
    }

    fn definition(&mut self, definition: &Definition<'a>, parent: Option<SymbolId>) {
        let Definition { form, start, label, header_end, body, end, .. } = *definition;
        let kind = match form {
            Form::Class => Kind::Class,
            Form::Multiclass => Kind::Multiclass,
            Form::Def | Form::Defm => Kind::Record,
        };
        let name = match definition.name {
            Some(Expr::Name(name)) if kind != Kind::Record || !self.is_local(name) => name.text,
            _ => "",
        };
        // Most defs are anonymous patterns. One matters only for its fields, or for what a `let` around a defm sets.
        if name.is_empty() && parent.is_none() && !body.iter().any(|item| matches!(item, Statement::Field(_))) {
            return;
        }
        let base_list = definition.parents.iter().map(|parent| parent.name.text).collect::<Vec<_>>().join("\n");
        let id = self.builder.add(Symbol {
            flags: if form == Form::Defm { Flags::MACRO_MADE } else { Flags::empty() },
            parent,
            extent: Span::new(start, end),
            signature: Span::new(start, header_end),
            base_list: &base_list,
            ..Symbol::new(name, kind, label.offset)
        });
        if form == Form::Multiclass {
            self.locals.extend(definition.parameters.iter().map(|parameter| parameter.name.text));
        }
        self.block(body, Some(id));
    }

    fn is_local(&self, name: Word) -> bool {
        name.text == "NAME" || self.locals.contains(name.text)
    }

    fn declaration(&mut self, declaration: &Declaration, kind: Kind, parent: Option<SymbolId>) {
        let (name, declared_type) = (declaration.name, span(declaration.declared_type.written.range()));
        let start = declared_type.start.min(name.offset);
        self.builder.add(Symbol {
            parent,
            extent: Span::new(start, declaration.end),
            signature: Span::new(start, name.range().end),
            declared_type,
            ..Symbol::new(name.text, kind, name.offset)
        });
    }
}

fn span(range: Range<u32>) -> Span {
    Span::new(range.start, range.end)
}
