//! What the checker needs to know about Go.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;
use symtrail_lang::paths::folder;
use symtrail_outline::Key;

use super::{implementers, modules, parser};
use crate::files::module_parts;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Go, include_str!("library.go"));

const CONVENTIONS: Conventions = Conventions {
    separator: "/",
    prelude: "bool byte cap clear close comparable complex complex64 complex128 copy delete false float32 float64 imag \
              int int8 int16 int32 int64 iota len nil panic print println real recover rune true uint uint8 uint16 \
              uint32 uint64 uintptr _ C",
    parses_every_name: true,
    shallowest_base_wins: true,
    index_method: Some("__index"),
    address_operator: Some("&"),
    has_value_types: true,
    has_positional_records: true,
    ..Conventions::COMMON
};

pub(super) struct Go;

impl Dialect for Go {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, _language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        parser::LEXICON.parse(text, parser::file)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, builtin: Builtin) -> &'static str {
        match builtin {
            Builtin::Array => "__Slice",
            Builtin::Map => "__Map",
            Builtin::Channel => "__Channel",
            Builtin::Class => "__Type",
            Builtin::Boolean => "bool",
            _ => "__Other",
        }
    }

    fn literal_class(&self, kind: LiteralKind, _text: &str) -> &'static str {
        if kind == LiteralKind::String { "string" } else { "int" }
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, _want: Want) -> Found<'a> {
        c.file_of(word).map(|file| modules::imported(c, file, word.unquoted())).unwrap_or_default()
    }

    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, _want: Want) -> Found<'a> {
        // A library's package need not be named after its path.
        if at.parent_if(NodeKind::Member).is_some() { c.outside_unless_declared(at, name) } else { Found::default() }
    }

    /// Type arguments are written like a subscript.
    fn is_call<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> bool {
        let applied = named_by(word).parent_if(NodeKind::Index).filter(|it| it.field() == Field::Value);
        applied.is_some_and(|it| it.parent_if(NodeKind::Call).is_some())
            && c.meaning(word).first().is_some_and(|it| it.decl.is_function())
    }

    fn accepts(&self, declaration: Node, _want: Want) -> Option<bool> {
        (declaration.is(Kind::Namespace) || declaration.name() == "_").then_some(false)
    }

    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let Some(file) = c.file_of(module).filter(|_| module.is(Kind::Namespace)) else { return Found::default() };
        let beside = || modules::in_folder(c, file, folder(&c.document(file).path), Some(module.name()), name, want);
        beside().or(|| modules::unnamed_import(c, module, name))
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        modules::in_folder(c, home, path.as_bytes(), None, name, want)
    }

    fn package_file(&self, c: &Checker, home: FileId, path: &str) -> Option<FileId> {
        modules::main_file(c, home, path)
    }

    /// In the literal of a map or an array, a key is an expression.
    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        let entry = word.parent_if(NodeKind::Entry).filter(|_| word.field() == Field::Name)?;
        let ty = c.record_type(entry.parent()?);
        let as_value = || c.in_scopes(word, word.text(), Want::Value);
        match ty.form() {
            _ if c.as_collection(&ty).is_known() => Some(as_value()),
            Form::Class(_) => None,
            // The fields of a library's type start with a capital.
            Form::External(..) if word.text().starts_with(char::is_lowercase) => Some(as_value()),
            _ => Some(as_value().guess_if(true)).filter(|it| it.first().is_some_and(|it| it.decl.is(Kind::Constant))),
        }
    }

    fn added_members<'a>(&self, c: &Checker<'a>, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        let is_its = |method: &Node| {
            method.child(Field::Receiver).and_then(Node::declared_type).is_some_and(|it| it.name() == class.name())
        };
        let Some(package) = class.owner().filter(|it| it.is_module() && !class.name().is_empty()) else {
            return Vec::new();
        };
        let Some(file) = c.file_of(class) else { return package.declared(name).filter(is_its).collect() };
        let files = modules::files_in(c, file, folder(&c.document(file).path), &[Key::member(class.name(), name)]);
        let mut methods = c.declarations(files, name, |_, it| it.qualifier == class.name());
        methods.retain(|it| it.owner().is_some_and(|it| it.name() == package.name()));
        modules::for_platform(c, methods)
    }

    /// In each case of a type switch, its variable has the type that the case names.
    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        let found = (node.kind() == NodeKind::Name).then(|| c.meaning(node))?;
        let switch =
            found.first().map(|it| it.decl).filter(|it| it.is_variable() && it.has(Modifiers::DISTINCT))?.parent();
        let named = node.scopes().find(|arm| arm.parent() == switch)?.child(Field::Pattern)?;
        (named.kind() != NodeKind::Tuple && named.text() != "nil").then(|| c.written(named))
    }

    /// A loop over a function takes what that passes to its callback.
    fn element<'a>(&self, c: &Checker<'a>, ty: &Ty<'a>, _common: &Ty<'a>) -> Option<Ty<'a>> {
        let iterator = c.signatures(ty, false).pop()?;
        let callback = c.signatures(&c.parameter_type(&iterator, 0), false).pop()?;
        Some(Ty::compound(Shape::Tuple, vec![c.parameter_type(&callback, 0), c.parameter_type(&callback, 1)]))
    }

    fn implicit_implementers<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Vec<Node<'a>> {
        implementers::of(c, declaration)
    }

    fn implicitly_implemented<'a>(&self, c: &Checker<'a>, method: Node<'a>) -> Vec<Node<'a>> {
        implementers::implemented_by(c, method)
    }

    fn library_interface<'w>(&self, written: &'w str) -> Option<&'w str> {
        let (package, name) = written.split_once('.').unwrap_or(("", written));
        (written == "error" || crate::files::is_among("encoding fmt http io json sort sync", package)).then_some(name)
    }

    fn package_name<'a>(&self, c: &Checker<'a>, root: Node<'a>) -> Option<String> {
        crate::manifests::package_name(c, c.file_of(root)?, |it: &super::manifest::GoModule| Some(&it.path))
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |_| true).ends_with(written)
    }
}
