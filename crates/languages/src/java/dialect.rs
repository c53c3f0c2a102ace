//! What the checker needs to know about Java.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::{Document, FileId, Session};
use symtrail_lang::Language;
use symtrail_outline::Symbol;

use super::{accessors, parser};
use crate::distributions;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Java, include_str!("library.java"));

const CONVENTIONS: Conventions = Conventions {
    prelude: "Appendable AutoCloseable ClassLoader ClassValue Cloneable Deprecated FunctionalInterface \
              InheritableThreadLocal Math Module Override Package Process ProcessBuilder Readable Record Runtime SafeVarargs \
              SecurityManager StackTraceElement StrictMath StringBuffer SuppressWarnings System Thread ThreadGroup Void java javax",
    has_implicit_this: true,
    calls_mean_methods: true,
    has_overloads: true,
    has_functional_interfaces: true,
    index_method: Some("__element"),
    ..Conventions::COMMON
};

/// Each number converts to those after it, and a `char` to those from `int` on.
const NUMBERS: [&str; 6] = ["byte", "short", "int", "long", "float", "double"];
const BOXES: [(&str, &str); 8] = [
    ("byte", "Byte"),
    ("short", "Short"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
    ("char", "Character"),
    ("boolean", "Boolean"),
];

pub(crate) struct Java;

impl Dialect for Java {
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
            Builtin::Array => "__Array",
            Builtin::Function => "__Lambda",
            Builtin::Class => "Class",
            Builtin::Object => "Object",
            Builtin::Enum => "Enum",
            Builtin::Boolean => "boolean",
            _ => "__Other",
        }
    }

    fn literal_class(&self, kind: LiteralKind, text: &str) -> &'static str {
        let is_decimal = !text.starts_with("0x") && !text.starts_with("0X");
        match kind {
            LiteralKind::String if text.starts_with('\'') => "char",
            LiteralKind::String => "String",
            LiteralKind::Number if text.ends_with(['l', 'L']) => "long",
            LiteralKind::Number if is_decimal && text.ends_with(['f', 'F']) => "float",
            LiteralKind::Number if is_decimal && text.contains(['.', 'e', 'E', 'd', 'D']) => "double",
            LiteralKind::Number => "int",
            _ => "boolean",
        }
    }

    fn relative(&self, language: Language) -> Option<&'static dyn Dialect> {
        (language == Language::Kotlin).then_some(&crate::kotlin::dialect::Kotlin)
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        self.package_member(c, c.document_of(word).file, "", word.text(), want)
    }

    /// A qualified name starts with a package, if the words before its first class spell one.
    fn global<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        if want == Want::Call {
            let mut made =
                at.scopes().filter(|it| it.is_class()).map(|it| accessors::made_for(c, &c.own_type(it), name));
            return made.find(|it| !it.is_empty()).unwrap_or_default();
        }
        let accesses =
            std::iter::successors(Some(at), |it| it.parent_if(NodeKind::Member).filter(|_| it.field() == Field::Value));
        let words: Vec<&str> = accesses.take(16).map(Node::name).collect();
        let package = words.iter().position(|it| it.starts_with(char::is_uppercase)).filter(|&length| length > 0);
        let home =
            c.file_of(at).filter(|&home| package.is_some_and(|length| c.has_package(home, &words[..length].join("."))));
        home.map(|home| Found::of_type(Ty::package(home, name))).unwrap_or_default()
    }

    /// A class that is neither imported nor in `java.lang` must be in the same package, and has been missed. So
    /// has a method that no base or import can hold.
    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let may_be_package = name.starts_with(char::is_lowercase) && want != Want::Call;
        let may_be_outside = may_be_package || name.ends_with("Exception") || name.ends_with("Error");
        if may_be_outside { c.outside_unless_declared(at, name) } else { Found::default() }
    }

    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        match declaration.declares()? {
            Kind::Namespace => Some(false),
            Kind::Enumerator if want == Want::Type => Some(false),
            // A component of a record has an accessor of its name.
            Kind::Parameter if want == Want::Call => Some(declaration.has(Modifiers::PROPERTY)),
            _ => None,
        }
    }

    /// Code in a named package cannot see the unnamed one.
    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        let is_package = module.is(Kind::Namespace) || !module.children().any(|it| it.is(Kind::Namespace));
        let home = c.file_of(module).filter(|_| is_package);
        home.map(|home| c.in_package(c.home(module), home, module.name(), name, want)).unwrap_or_default()
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        c.in_any_package(home, path, name, want).or(|| {
            match name.starts_with(char::is_lowercase) && want != Want::Call {
                true => Found::of_type(Ty::package(home, format!("{path}.{name}").trim_start_matches('.'))),
                false => c.in_library(name, want),
            }
        })
    }

    fn extension_member<'a>(
        &self,
        c: &Checker<'a>,
        access: Node<'a>,
        owner: &Ty<'a>,
        _found: &Found<'a>,
        want: Want,
    ) -> Found<'a> {
        if want == Want::Call { accessors::made_for(c, owner, access.name()) } else { Found::default() }
    }

    fn other_spellings(&self, session: &Session, document: &Document, symbol: &Symbol) -> Vec<(Language, String)> {
        accessors::other_spellings(session, document, symbol)
    }

    fn version_fit(&self, c: &Checker, from: FileId, provider: FileId) -> u32 {
        distributions::version_fit::<distributions::Pom>(c, from, provider)
    }

    fn package_file(&self, c: &Checker, home: FileId, path: &str) -> Option<FileId> {
        c.file_opening(home, path)
    }

    /// A label of a switch on an enum names a constant without its class.
    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        if let Some(outer) =
            call_of(word).filter(|it| it.kind() == NodeKind::New).and_then(|it| it.child(Field::Receiver))
        {
            return Some(c.member(&c.type_of(outer), word.text(), Want::Type));
        }
        let arm = word.parent_if(NodeKind::Arm).filter(|_| word.field() == Field::Pattern)?;
        let (subject, name) = (c.type_at(arm.parent()?, Field::Value), word.text());
        match subject.form() {
            Form::Class(class) => class.decl.is(Kind::Enum).then(|| c.member(&subject, name, Want::Value)),
            _ => {
                let constant = c.in_scopes(word, name, Want::Value);
                (!c.is_ours(&constant)).then(|| c.member(&subject, name, Want::Value))
            }
        }
    }

    /// A wildcard without a bound has that of its parameter.
    fn special_type<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        let application = node.parent_if(NodeKind::Apply).filter(|_| node.kind() == NodeKind::Group)?;
        let generic = c.meaning(application.name_node()?).first().map(|it| it.decl);
        let parameter =
            generic.and_then(|it| it.type_parameters().nth(node.earlier_siblings().count().checked_sub(1)?));
        let bound = parameter.and_then(|it| c.meaning(it.bases().next()?.name_node()?).first().map(|it| it.decl));
        Some(
            bound
                .filter(|it| it.is_class())
                .map_or_else(|| c.builtin(node, Builtin::Object, Vec::new()), |it| Bound::plain(it).into()),
        )
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            NodeKind::MethodReference if node.name() == "new" => Some(c.type_at(node, Field::Value)),
            NodeKind::MethodReference => {
                let found = c.meaning(node.name_node()?);
                found
                    .first()?
                    .decl
                    .is_variable()
                    .then(|| c.library_class(node, "Function", vec![Ty::default(), c.value_type(&found)]))
            }
            NodeKind::Call => {
                let callee = node.value()?;
                let found = c.meaning(callee.name_node()?);
                // An accessor gives its field, and one that takes a value gives the object again.
                let is_accessor = found.generated().is_some() || found.first()?.decl.is_variable();
                let takes_value = node.child(Field::Argument).is_some();
                is_accessor.then(|| if takes_value { c.type_at(callee, Field::Value) } else { c.type_of(callee) })
            }
            _ => None,
        }
    }

    fn conversion(&self, from: &str, to: &str) -> Option<Fit> {
        let rank = |name| NUMBERS.iter().position(|&it| it == name);
        let widens = |from| {
            from == to
                || rank(to)
                    .is_some_and(|to| if from == "char" { to >= 2 } else { rank(from).is_some_and(|from| from < to) })
        };
        let is_primitive = |name| BOXES.iter().any(|it| it.0 == name);
        let converted = |fits| if fits { Fit::Converted } else { Fit::No };
        match (BOXES.iter().find(|it| it.0 == from), is_primitive(to)) {
            (Some(_), true) => Some(widens(from).into()),
            (Some(&(_, boxed)), false) => Some(converted(
                to == boxed
                    || matches!(to, "Object" | "Comparable" | "Serializable")
                    || (to == "Number" && rank(from).is_some()),
            )),
            (None, true) => Some(converted(BOXES.iter().any(|it| it.1 == from && widens(it.0)))),
            (None, false) => None,
        }
    }
}
