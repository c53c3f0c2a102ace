//! What the checker needs to know about Kotlin.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::Language;
use symtrail_outline::Symbol;

use super::parser::{self, SINGLETON};
use super::{java, members, names, packages};
use crate::distributions;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Kotlin, include_str!("library.kt"));

const CONVENTIONS: Conventions = Conventions {
    prelude: "Deprecated Error Exception IllegalArgumentException IllegalStateException JvmField JvmName JvmOverloads \
              JvmStatic Nothing Regex RuntimeException StringBuilder Suppress System Thread Throwable Throws Volatile \
              java javax kotlin kotlinx print println",
    has_implicit_this: true,
    has_overloads: true,
    classes_are_called: true,
    narrows: true,
    infers_results: true,
    has_functional_interfaces: true,
    index_method: Some("get"),
    element_methods: &["iterator", "next"],
    unwrap_method: "getValue",
    ..Conventions::COMMON
};

pub(crate) struct Kotlin;

impl Dialect for Kotlin {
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
            Builtin::Range => "IntRange",
            Builtin::Function => "Lambda",
            Builtin::Class => "KClass",
            Builtin::Object => "Any",
            Builtin::Enum => "Enum",
            Builtin::Boolean => "Boolean",
            _ => "__Other",
        }
    }

    fn literal_class(&self, kind: LiteralKind, text: &str) -> &'static str {
        let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
        match kind {
            LiteralKind::String if text.starts_with('\'') => "Char",
            LiteralKind::String => "String",
            LiteralKind::Number if text.ends_with('L') => "Long",
            LiteralKind::Number if is_decimal && text.ends_with(['f', 'F']) => "Float",
            LiteralKind::Number if is_decimal && text.contains(['.', 'e', 'E']) => "Double",
            LiteralKind::Number => "Int",
            _ => "Boolean",
        }
    }

    fn relative(&self, language: Language) -> Option<&'static dyn Dialect> {
        (language == Language::Java).then_some(&crate::java::dialect::Java)
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        self.package_member(c, c.document_of(word).file, "", word.text(), want)
    }

    /// A qualified name starts with a package, as in Java.
    fn global<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        crate::java::dialect::Java.global(c, at, name, want)
    }

    fn unparsed_word<'a>(&self, c: &Checker<'a>, _before: &str, word: &'a str) -> Option<Found<'a>> {
        const SOFT_KEYWORDS: &str = "by catch class field file finally get import init out param reified set where";
        (parser::is_modifier(word) || crate::files::is_among(SOFT_KEYWORDS, word)).then(|| c.external(word))
    }

    /// A function and a property may share a name. A call means the property only if that plainly holds a function.
    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        let holds_function = || declaration.declared_type().or(declaration.value()).is_some_and(Node::is_function);
        match (declaration.declares()?, want) {
            (Kind::Namespace, _) | (Kind::Enumerator, Want::Type) => Some(false),
            (_, Want::Value) => Some(!declaration.is_function()),
            (_, Want::Call) => Some(!declaration.is_variable() || holds_function()),
            _ => None,
        }
    }

    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let is_package = module.is(Kind::Namespace) || !module.children().any(|it| it.is(Kind::Namespace));
        let home = c.file_of(module).filter(|_| is_package);
        let found =
            |home| packages::or_class(want, |want| c.in_package(c.home(module), home, module.name(), name, want));
        packages::without_private(home.map(found).unwrap_or_default())
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        packages::member(c, home, path, name, want)
    }

    fn other_spellings(&self, session: &Session, document: &Document, symbol: &Symbol) -> Vec<(Language, String)> {
        crate::java::accessors::other_spellings(session, document, symbol)
    }

    fn version_fit(&self, c: &Checker, from: FileId, provider: FileId) -> u32 {
        distributions::version_fit::<distributions::Pom>(c, from, provider)
    }

    fn package_file(&self, c: &Checker, home: FileId, path: &str) -> Option<FileId> {
        c.file_opening(home, path)
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        let (want, named) = (Want::of(word, c), named_by(word));
        match named.kind() {
            // The members of a companion are listed in its class.
            NodeKind::Member if word.text() == "Companion" => Some(Found::of_type(c.type_at(named, Field::Value))),
            _ if !matches!(want, Want::Value | Want::Call) => None,
            NodeKind::Name => Some(names::meaning(c, word, want)),
            NodeKind::Member | NodeKind::MethodReference => members::accessed(c, word, want),
            _ => None,
        }
    }

    fn special_type<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            NodeKind::Name if node.text() == "Nothing" => Some(Ty::never()),
            // `*` among type arguments.
            NodeKind::Group => Some(c.builtin(node, Builtin::Object, Vec::new())),
            _ => None,
        }
    }

    /// A setter's parameter has the type of its property.
    fn special_declaration<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Option<Ty<'a>> {
        let setter = declaration.parent().filter(|it| declaration.is(Kind::Parameter) && it.field() == Field::None)?;
        setter.parent().filter(|it| it.is_variable()).map(|property| c.declared_type(property))
    }

    fn element<'a>(&self, c: &Checker<'a>, ty: &Ty<'a>, _common: &Ty<'a>) -> Option<Ty<'a>> {
        java::array_element(c, ty)
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            NodeKind::Name | NodeKind::Member if !node.has(Modifiers::IN_TYPE) => named_value(c, node),
            NodeKind::This => names::this(c, node),
            NodeKind::Super if node.parent_if(NodeKind::Member).is_some() => match node.child(Field::Type) {
                Some(base) => Some(c.written(base)),
                None => {
                    let bases = c.direct_bases(node.scopes().find(|it| it.is_class())?);
                    let is_guess = bases.iter().any(|it| !it.is_known());
                    (!bases.is_empty()).then(|| Ty::intersection(bases).guess_if(is_guess))
                }
            },
            NodeKind::Index => java::array_element(c, &c.type_at(node, Field::Value)),
            // `x::class`
            NodeKind::Unary(Operator::ClassOf) => {
                let operand = c.type_at(node, Field::Value);
                Some(c.builtin(node, Builtin::Class, vec![operand.instance().or_else(|| operand)]))
            }
            _ => None,
        }
    }

    fn conversion(&self, from: &str, to: &str) -> Option<Fit> {
        match (from, to) {
            // A constant takes the type that is wanted of it.
            ("Int", "Long" | "Short" | "Byte") => Some(Fit::Converted),
            _ => java::conversion(from, to),
        }
    }
}

/// The type of a name that stands for an object, for a companion, or for a call of a Java getter.
fn named_value<'a>(c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
    let word = node.name_node()?;
    let found = c.meaning(word);
    let first = found.first()?;
    let ty = match first.decl {
        decl if decl.is_class() && decl.has(Modifiers::EMBEDDED) => Ty::from(Bound::plain(decl.owner()?)).meta(),
        decl if decl.is_class() && decl.has(SINGLETON) => first.clone().into(),
        decl if decl.is_function() && decl.file.language == Language::Java && Want::of(word, c) == Want::Value => {
            c.substitute(&c.result_of(decl), &first.substitution)
        }
        _ => return None,
    };
    Some(ty.guess_if(found.is_doubtful()))
}
