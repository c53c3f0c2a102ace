//! What the checker needs to know about PHP.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;

use super::{names, parser};
use crate::files;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Php, "");

const CONVENTIONS: Conventions = Conventions {
    separator: "\\",
    calls_mean_methods: true,
    narrows: true,
    infers_results: true,
    is_dynamic: true,
    initializer: Some("__construct"),
    call_method: Some("__invoke"),
    address_operator: Some("&"),
    ..Conventions::COMMON
};

pub(super) struct Php;

impl Dialect for Php {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, _language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        parser::parse(text)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, builtin: Builtin) -> &'static str {
        if builtin == Builtin::Array { "array" } else { "object" }
    }

    fn literal_class(&self, _kind: LiteralKind, _text: &str) -> &'static str {
        "scalar"
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        match word.kind() {
            NodeKind::ModulePath => files::required(c, word, files::known_part(word.unquoted()), &[""]),
            _ => self.package_member(c, c.document_of(word).file, "", word.text(), want),
        }
    }

    fn unparsed_word<'a>(&self, _c: &Checker<'a>, _before: &str, _word: &'a str) -> Option<Found<'a>> {
        Some(Found::default())
    }

    /// Only a name with a `$` means a variable.
    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        match declaration.declares()? {
            Kind::Namespace | Kind::Variable => Some(false),
            Kind::Parameter => Some(declaration.has(Modifiers::PROPERTY) && want != Want::Call && want != Want::Type),
            Kind::Enumerator if want == Want::Type => Some(false),
            _ => None,
        }
    }

    /// Code in a namespace sees the global functions and constants, but not the global classes.
    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let is_seen =
            module.is(Kind::Namespace) || want != Want::Type || !module.children().any(|it| it.is(Kind::Namespace));
        let home = c.file_of(module).filter(|_| is_seen);
        home.map(|home| names::declared_in(c, home, module.name(), name, want)).unwrap_or_default()
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        names::in_namespace(c, home, path, name, want)
    }

    fn package_file(&self, c: &Checker, home: FileId, path: &str) -> Option<FileId> {
        if path.is_empty() { Some(home) } else { c.file_opening(home, path) }
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        names::meaning(c, word)
    }

    /// These types may hold any of the project's objects.
    fn special_type<'a>(&self, _c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.text() {
            "mixed" | "object" | "callable" | "iterable" | "array" => Some(Ty::default()),
            "null" | "false" | "void" => Some(Ty::null()),
            _ => None,
        }
    }

    /// `new self` and `new static`.
    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        node.value().filter(|it| node.kind() == NodeKind::New && it.kind() == NodeKind::This)?;
        node.scopes().find(|it| it.is_class()).map(|class| c.own_type(class))
    }
}
