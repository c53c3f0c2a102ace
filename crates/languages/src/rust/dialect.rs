//! What the checker needs to know about Rust.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_lang::Language;

use super::{macros, modules, parser, traits};
use crate::files::module_parts;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Rust, include_str!("library.rs.txt"));

const CONVENTIONS: Conventions = Conventions {
    separator: "::",
    prelude: "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize drop size_of AsMut Copy Drop Eq Extend \
              Fn FnMut FnOnce FromIterator Ord PartialEq PartialOrd Send Sized Sync ToOwned ToString TryFrom TryInto Unpin _",
    dots_mean_fields: true,
    modules_are_closed: true,
    infers_from_uses: true,
    has_associated_types: true,
    index_method: Some("index"),
    element_methods: &["__item"],
    deref_method: Some("deref"),
    address_operator: Some("&mut"),
    has_value_types: true,
    ..Conventions::COMMON
};

pub(super) struct Rust;

impl Dialect for Rust {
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
            Builtin::Range => "Range",
            Builtin::Future => "Future",
            Builtin::Object | Builtin::Enum => "__Any",
            Builtin::Boolean => "__Bool",
            _ => "__Other",
        }
    }

    fn literal_class(&self, kind: LiteralKind, text: &str) -> &'static str {
        match kind {
            LiteralKind::String if text.starts_with('\'') => "char",
            LiteralKind::String => "str",
            LiteralKind::Boolean => "__Bool",
            _ => "",
        }
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        modules::path_start(c, word, want)
    }

    fn global<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        match want {
            Want::Macro if !c.is_library(at) => {
                macros::in_package(c, at, name).or(|| macros::from_other_crate(c, at, name))
            }
            Want::Type if name == "bool" => c.in_library("__Bool", want),
            Want::Type if name.starts_with(char::is_lowercase) && at.parent_if(NodeKind::Path).is_some() => {
                // `extern crate a as b` in the root gives every module that name.
                let renamed = || {
                    modules::crate_root(c, at)
                        .and_then(|it| it.declared(name).find(|it| it.is(Kind::Alias) && it.has(Modifiers::DECLARED)))
                };
                modules::other_crate(c, at, name).or(|| c.resolved(renamed(), want))
            }
            _ => Found::default(),
        }
    }

    /// Only a macro can have made a function that is in no scope.
    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        if matches!(want, Want::Call | Want::Value) { Found::default() } else { c.outside_unless_declared(at, name) }
    }

    /// A lifetime or a label names nothing in the project.
    fn unparsed_word<'a>(&self, c: &Checker<'a>, before: &str, word: &'a str) -> Option<Found<'a>> {
        before.ends_with('\'').then(|| c.external(word))
    }

    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        let is_value = matches!(want, Want::Value | Want::Call);
        match declaration.declares()? {
            Kind::Function if want == Want::Macro => {
                Some(declaration.decorator(&["proc_macro", "proc_macro_attribute"]).is_some())
            }
            Kind::Field => Some(matches!(want, Want::Field | Want::Any)),
            Kind::Module | Kind::Interface | Kind::Enum if is_value => Some(false),
            Kind::Type if is_value => Some(declaration.has(Modifiers::GENERIC)),
            _ => None,
        }
    }

    /// A glob takes what is public, or anything from a module that holds the importing one.
    fn wildcard_takes<'a>(&self, c: &Checker<'a>, import: Node<'a>, module: &Ty<'a>, name: &str) -> bool {
        let Form::Module(module) = module.form() else {
            return name.starts_with(char::is_uppercase) || module.instance().class().is_none();
        };
        let is_public = |it: Node| it.has(Modifiers::EXPORTED);
        let is_reexported = match module.declared(name).next() {
            Some(_) => module.declared(name).any(is_public),
            None => module.declared(special_names::WILDCARD).any(is_public),
        };
        is_reexported || modules::around(import).is_some_and(|own| modules::lineage(c, own).any(|it| it == module))
    }

    /// `#[macro_export]` puts a macro in the root of its crate, and a derive macro is named by its attribute.
    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        if !matches!(want, Want::Macro | Want::Any)
            || module.kind() != NodeKind::File
            || !c.document_of(module).path.ends_with(b"lib.rs")
        {
            return Found::default();
        }
        let derives = |it: &Node| {
            let attribute = it.decorator(&["proc_macro_derive"]).map_or("", Node::text);
            attribute.split(['(', ',', ')']).nth(1).is_some_and(|derived| derived.trim() == name)
        };
        macros::in_package(c, module, name).or(|| Found::nodes(module.children().filter(derives)))
    }

    fn module_file<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Option<Node<'a>> {
        c.root(declaration.has(Modifiers::DECLARED).then(|| modules::file_of(c, declaration))??)
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        let left = || named_by(word).value().filter(|_| word.field() == Field::Name);
        let module = match word.text() {
            "crate" => modules::crate_root(c, word),
            "self" if word.kind() != NodeKind::Identifier => modules::around(word),
            "super" => match left().map(|it| c.type_of(it)).as_ref().map(Ty::form) {
                Some(Form::Module(inner)) => modules::parent(c, inner),
                _ => modules::around(word).and_then(|it| modules::parent(c, it)),
            },
            // Several blocks for one type may each have an associated type of this name.
            name if left().is_some_and(|it| it.kind() == NodeKind::This && it.has(Modifiers::STATIC)) => {
                let block = word.scopes().find(|it| it.is(Kind::Extension))?;
                Some(block.declared(name).find(|it| it.is(Kind::Type) && !it.has(Modifiers::GENERIC))?)
            }
            _ => return None,
        };
        Some(Found::nodes(module))
    }

    fn added_members<'a>(&self, c: &Checker<'a>, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        if class.is_class() { traits::members(c, class, name) } else { Vec::new() }
    }

    fn extensions<'a>(&self, c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
        if class.is_class() { traits::implementations(c, class) } else { Vec::new() }
    }

    fn extension_member<'a>(
        &self,
        c: &Checker<'a>,
        access: Node<'a>,
        owner: &Ty<'a>,
        found: &Found<'a>,
        want: Want,
    ) -> Found<'a> {
        let is_inherent = found.first().is_some_and(|it| !it.decl.has(Modifiers::EXPORTED));
        let is_module = matches!(owner.form(), Form::Module(_));
        if is_inherent || is_module || c.is_library(access) || !matches!(want, Want::Call | Want::Value) {
            return Found::default();
        }
        traits::by_trait(c, access, owner, want)
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        match node.kind() {
            NodeKind::MacroCall => macros::result(c, node),
            NodeKind::Call if node.value()?.name() == "collect" => collected(c, node),
            _ => None,
        }
    }

    fn also_used<'a>(&self, c: &Checker<'a>, member: &Bound<'a>) -> Vec<Node<'a>> {
        traits::declared_by_trait(c, member.decl).into_iter().collect()
    }

    fn may_reach<'a>(&self, c: &Checker<'a>, word: Node<'a>, member: Node<'a>) -> bool {
        traits::may_reach(c, word, member)
    }

    fn package_name<'a>(&self, c: &Checker<'a>, root: Node<'a>) -> Option<String> {
        crate::manifests::package_name(c, c.file_of(root)?, |it: &super::manifest::CargoManifest| it.library.as_deref())
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        let mut parts = module_parts(path, |stem| matches!(stem, "mod" | "lib" | "main"));
        let root = parts.iter().rposition(|&part| part == "src");
        parts.drain(root.map_or(0..0, |root| root..root + 1));
        match written {
            ["crate", inner @ ..] => root.map_or(parts.ends_with(inner), |root| parts[root..] == *inner),
            _ => parts.ends_with(written),
        }
    }
}

/// The result of `collect`: the collection that is asked for, with the items in the place of each `_`.
fn collected<'a>(c: &Checker<'a>, call: Node<'a>) -> Option<Ty<'a>> {
    let callee = call.value()?;
    let (word, asked) =
        (callee.name_node()?, callee.child(Field::Argument).filter(|_| callee.kind() == NodeKind::Apply));
    let item = c.element_of(&c.type_at(named_by(word), Field::Value), call);
    let collection = asked.map_or_else(|| c.expected(call), |it| c.written(it));
    (!c.is_ours(&c.meaning(word))).then(|| with_items(c, &collection, &item, call))
}

fn with_items<'a>(c: &Checker<'a>, collection: &Ty<'a>, item: &Ty<'a>, at: Node<'a>) -> Ty<'a> {
    let Some(class) = collection.class().filter(|&it| c.is_library(it)) else { return collection.clone() };
    let arguments = match (class.name(), item.form()) {
        ("Result" | "Option", _) => {
            vec![c.step(|| with_items(c, &collection.argument(0), &item.argument(0), at)), item.argument(1)]
        }
        (_, Form::Compound(Shape::Tuple, entry)) if collection.arguments().len() > 1 => entry.to_vec(),
        _ => vec![item.clone()],
    };
    c.filled(collection, &c.library_class(at, class.name(), arguments))
}
