//! What the checker needs to know about Python.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;

use super::fixtures;
use super::{modules, parser, typing};
use crate::distributions;
use crate::files::module_parts;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Python, include_str!("library.pyi"));

const CONVENTIONS: Conventions = Conventions {
    prelude: "abs all any ascii bin breakpoint bytearray callable chr classmethod compile complex delattr dir divmod eval \
              exec exit format globals hasattr hash help hex id input isinstance issubclass locals memoryview oct open ord pow \
              print property round setattr slice staticmethod sum vars __doc__ __file__ __name__ __package__ ArithmeticError \
              AssertionError AttributeError BaseException ConnectionError DeprecationWarning EOFError Ellipsis Exception \
              FileNotFoundError ImportError IndexError KeyError LookupError NameError NotImplemented NotImplementedError OSError \
              PermissionError RuntimeError StopIteration SyntaxError TimeoutError TypeError UnicodeError ValueError Warning",
    class_body_sees_members: true,
    signatures_are_outside: true,
    types_are_values: true,
    classes_are_called: true,
    common_members: "clear close count discard end endswith find flush group groups index isdigit match read remove search \
                     start startswith sub title write",
    parses_every_name: true,
    narrows: true,
    infers_results: true,
    infers_from_uses: true,
    is_dynamic: true,
    initializer: Some("__init__"),
    call_method: Some("__call__"),
    index_method: Some("__getitem__"),
    element_methods: &["__iter__", "__next__"],
    unwrap_method: "__enter__",
    ..Conventions::COMMON
};

pub(super) struct Python;

impl Dialect for Python {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        match language {
            Language::Notebook => parser::LEXICON.parse_tokens(text, super::syntax::without_magics, parser::file),
            _ => parser::LEXICON.parse(text, parser::file),
        }
    }

    fn relative(&self, language: Language) -> Option<&'static dyn Dialect> {
        matches!(language, Language::Python | Language::Notebook).then_some(&Python)
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        fixtures::requested_by(c, word.parent().filter(|_| word.field() == Field::Name)?)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, builtin: Builtin) -> &'static str {
        match builtin {
            Builtin::Array => "list",
            Builtin::Set => "set",
            Builtin::Map => "dict",
            Builtin::Tuple => "tuple",
            Builtin::Generator => "Iterator",
            Builtin::Future => "Awaitable",
            Builtin::Class => "type",
            Builtin::Object => "object",
            Builtin::Boolean => "bool",
            _ => "function",
        }
    }

    fn literal_class(&self, kind: LiteralKind, _text: &str) -> &'static str {
        match kind {
            LiteralKind::String => "str",
            LiteralKind::Number => "int",
            _ => "bool",
        }
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        let from = c.document_of(word).file;
        if word.kind() == NodeKind::ModulePath {
            modules::relative(c, from, word.text())
        } else {
            modules::in_package(c, from, "", word.text(), want)
        }
    }

    /// The path of an import names modules, although a package may have a function of the same name.
    fn accepts(&self, _declaration: Node, want: Want) -> Option<bool> {
        (want == Want::Module).then_some(false)
    }

    fn wildcard_takes<'a>(&self, _c: &Checker<'a>, _import: Node<'a>, module: &Ty<'a>, name: &str) -> bool {
        let Form::Module(module) = module.form() else { return !name.starts_with('_') };
        let mut lists = module.declared("__all__").filter_map(Node::value);
        !name.starts_with('_') || lists.any(|list| list.all(Field::Argument).any(|it| it.unquoted() == name))
    }

    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        match c.file_of(module) {
            _ if matches!(name, "__file__" | "__name__" | "__doc__" | "__path__" | "__dict__") => c.external(name),
            file => file
                .map(|file| modules::submodule(c, file, name, want))
                .unwrap_or_default()
                .or(|| assigned_global(module, name, want)),
        }
    }

    fn package_member<'a>(&self, c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
        modules::in_package(c, home, path, name, want)
    }

    fn version_fit(&self, c: &Checker, from: FileId, provider: FileId) -> u32 {
        distributions::version_fit::<distributions::PyProject>(c, from, provider)
    }

    fn package_name<'a>(&self, c: &Checker<'a>, root: Node<'a>) -> Option<String> {
        Some(modules::top_package(c, c.file_of(root)?))
    }

    fn implicit_generics<'a>(&self, c: &Checker<'a>, owner: Node<'a>) -> Vec<Node<'a>> {
        typing::type_variables(c, owner)
    }

    fn special_type<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        typing::special_form(c, node)
    }

    fn special_declaration<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Option<Ty<'a>> {
        let owner = declaration.owner()?;
        match declaration.declared_type() {
            Some(written) => (matches!(written.text(), "Final" | "ClassVar") || written.name() == "TypeAlias")
                .then(|| c.type_at(declaration, Field::Value)),
            None if declaration.is(Kind::Parameter) => {
                fixtures::value_of(c, declaration).or_else(|| inherited_annotation(c, declaration, owner))
            }
            None => {
                let is_enum = |it: Ty<'a>| matches!(it.form(), Form::External(name, _) if name.ends_with("Enum") || name.ends_with("Flag"));
                (declaration.is(Kind::Variable) && owner.is_class() && c.ancestors(owner).iter().cloned().any(is_enum))
                    .then(|| c.own_type(owner))
            }
        }
    }

    fn element<'a>(&self, c: &Checker<'a>, ty: &Ty<'a>, common: &Ty<'a>) -> Option<Ty<'a>> {
        if let Form::Compound(Shape::Meta, [class]) = ty.form() {
            return Some(class.clone());
        }
        (!common.is_known())
            .then(|| c.awaited(&c.method_result(&c.method_result(ty, "__aiter__", &[]), "__anext__", &[])))
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            NodeKind::Call => typing::special_call(c, node),
            NodeKind::Unary(Operator::Enter) => {
                let manager = c.type_at(node, Field::Value);
                let is_async = c.member(&manager, "__enter__", Want::Call).first().is_none()
                    && c.member(&manager, "__aenter__", Want::Call).first().is_some();
                is_async.then(|| c.awaited(&c.method_result(&manager, "__aenter__", &[])))
            }
            _ => None,
        }
    }

    /// An attribute that a subclass assigns to is the one that its bases assign to, and a test's parameter is its fixture.
    fn also_used<'a>(&self, c: &Checker<'a>, member: &Bound<'a>) -> Vec<Node<'a>> {
        if let Some(fixture) = fixtures::requested_by(c, member.decl) {
            return fixture.instances().map(|it| it.decl).collect();
        }
        let class = member.decl.owner().filter(|it| it.is_class() && member.decl.is(Kind::Field));
        let bases: Vec<Node> =
            class.into_iter().flat_map(|it| c.ancestors(it).to_vec()).filter_map(|it| it.class()).collect();
        let inherited = bases.into_iter().filter_map(|base| c.own_members(base, member.decl.name()).first().copied());
        inherited.filter(|it| it.is_variable()).collect()
    }

    fn type_test<'a>(&self, c: &Checker<'a>, call: Node<'a>) -> Option<(Node<'a>, Ty<'a>)> {
        typing::type_test(c, call)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |stem| stem == "__init__").ends_with(written)
    }
}

/// A parameter without an annotation has that of the method which its own overrides.
fn inherited_annotation<'a>(c: &Checker<'a>, parameter: Node<'a>, method: Node<'a>) -> Option<Ty<'a>> {
    let class =
        method.owner().filter(|it| it.is_class() && !parameter.has(Modifiers::SELF) && method.name() != "__init__")?;
    c.ancestors(class).iter().find_map(|ancestor| {
        let Form::Class(ancestor) = ancestor.form() else { return None };
        let inherited = ancestor
            .decl
            .declared(method.name())
            .next()?
            .declared(parameter.name())
            .find(|it| it.declared_type().is_some())?;
        Some(c.type_of_bound(&Bound { decl: inherited, ..ancestor.clone() }))
    })
}

/// A variable of the module that only a function assigns to.
fn assigned_global<'a>(module: Node<'a>, name: &str, want: Want) -> Found<'a> {
    let statements =
        memchr::memmem::find_iter(module.file.text().as_bytes(), "global ").filter(|_| want != Want::Module);
    let functions = statements.filter_map(|at| module.file.word_at((at + "global ".len()) as u32)?.parent()?.owner());
    let mut assignments = functions
        .filter(|it| it.declared(name).next().is_some_and(|it| it.has(Modifiers::OUTER)))
        .flat_map(|it| it.declared(name));
    Found::nodes(assignments.find(|it| !it.has(Modifiers::OUTER)))
}
