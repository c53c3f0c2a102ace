//! What the checker needs to know about C#.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;

use super::{names, namespaces, parser, values};

static LIBRARY: LibraryModel = LibraryModel::new(Language::CSharp, include_str!("library.cs"));

const CONVENTIONS: Conventions = Conventions {
    prelude: "Microsoft System _ dynamic nint nuint",
    has_implicit_this: true,
    has_overloads: true,
    element_methods: &[],
    await_method: "GetResult",
    address_operator: Some("ref"),
    ..Conventions::COMMON
};

/// Each number, and those that it converts to without a cast.
const WIDER: [(&str, &str); 10] = [
    ("SByte", "Int16 Int32 Int64 Single Double Decimal"),
    ("Byte", "Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("Char", "UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("Int16", "Int32 Int64 Single Double Decimal"),
    ("UInt16", "Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("Int32", "Int64 Single Double Decimal"),
    ("UInt32", "Int64 UInt64 Single Double Decimal"),
    ("Int64", "Single Double Decimal"),
    ("UInt64", "Single Double Decimal"),
    ("Single", "Double"),
];

pub(super) struct CSharp;

impl Dialect for CSharp {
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
        match builtin {
            Builtin::Array => "Array",
            Builtin::Range => "Range",
            Builtin::Generator => "IEnumerable",
            Builtin::Future => "Task",
            Builtin::Tuple => "ValueTuple",
            Builtin::Function => "Delegate",
            Builtin::Class => "Type",
            Builtin::Object => "Object",
            Builtin::Enum => "Enum",
            Builtin::Boolean => "Boolean",
            _ => "__Other",
        }
    }

    fn literal_class(&self, kind: LiteralKind, text: &str) -> &'static str {
        let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
        let suffix = &text[text.trim_end_matches(['u', 'U', 'l', 'L']).len()..];
        match kind {
            LiteralKind::String if text.starts_with('\'') => "Char",
            LiteralKind::String => "String",
            LiteralKind::Number if suffix.len() == 2 => "UInt64",
            LiteralKind::Number if suffix.eq_ignore_ascii_case("u") => "UInt32",
            LiteralKind::Number if suffix.eq_ignore_ascii_case("l") => "Int64",
            LiteralKind::Number if text.ends_with(['m', 'M']) => "Decimal",
            LiteralKind::Number if is_decimal && text.ends_with(['f', 'F']) => "Single",
            LiteralKind::Number if is_decimal && text.contains(['.', 'e', 'E', 'd', 'D']) => "Double",
            LiteralKind::Number => "Int32",
            _ => "Boolean",
        }
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        namespaces::path_start(c, word, want)
    }

    fn global<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        namespaces::through_global_usings(c, at, name, want).or(|| namespaces::qualifier(c, at))
    }

    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        match (declaration.declares()?, want) {
            (Kind::Namespace, _) | (Kind::Enumerator, Want::Type) => Some(false),
            (Kind::Alias, _) => None,
            // An explicit implementation is reached only through its interface.
            _ if declaration.child(Field::Key).is_some() => Some(false),
            (_, Want::Call) => Some(declaration.is_function()),
            _ => None,
        }
    }

    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        namespaces::in_other_files(c, module, name, want)
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        namespaces::member(c, home, path, name, want)
    }

    fn package_file(&self, c: &Checker, home: FileId, path: &str) -> Option<FileId> {
        c.file_opening(home, path)
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        names::meaning(c, word)
    }

    fn other_parts<'a>(&self, c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
        if class.has(Modifiers::PARTIAL) { namespaces::parts(c, class) } else { Vec::new() }
    }

    /// An expression tree and a nullable value have, for our purposes, the type that they hold.
    fn special_type<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            // The checker takes the type of a `params` parameter for that of each argument.
            NodeKind::Collection(_) | NodeKind::Apply
                if node.field() == Field::Type && node.parent()?.has(Modifiers::REST) =>
            {
                Some(c.written(node.child(Field::Argument)?))
            }
            NodeKind::Name if node.text() == "dynamic" => Some(Ty::default()),
            NodeKind::Apply if matches!(node.name(), "Expression" | "Nullable") => {
                Some(c.written(node.child(Field::Argument)?))
            }
            _ => None,
        }
    }

    fn special_declaration<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Option<Ty<'a>> {
        values::declared(c, declaration)
    }

    fn element<'a>(&self, c: &Checker<'a>, ty: &Ty<'a>, _common: &Ty<'a>) -> Option<Ty<'a>> {
        Some(values::element(c, ty))
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        values::value(c, node)
    }

    fn conversion(&self, from: &str, to: &str) -> Option<Fit> {
        match (from, to) {
            _ if WIDER.iter().any(|(narrow, wider)| *narrow == from && crate::files::is_among(wider, to)) => {
                Some(Fit::Yes)
            }
            // A constant takes the type that is wanted of it.
            ("Int32", "SByte" | "Byte" | "Int16" | "UInt16" | "UInt32" | "UInt64") => Some(Fit::Converted),
            ("String" | "Array", "ReadOnlySpan") | ("Array", "Span" | "Memory" | "ReadOnlyMemory") => {
                Some(Fit::Converted)
            }
            ("String" | "Array", "IEnumerable" | "ICollection" | "IList") => Some(Fit::Maybe),
            _ => None,
        }
    }
}
