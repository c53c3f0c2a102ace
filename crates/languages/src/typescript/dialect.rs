//! What the checker needs to know about TypeScript and JavaScript.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_lang::Language;

use super::components::{is_component, script_tokens};
use super::{merging, modules, parser};
use crate::files::module_parts;

static LIBRARY: LibraryModel = LibraryModel::new(Language::TypeScript, include_str!("library.d.ts"));

const CONVENTIONS: Conventions = Conventions {
    prelude: "any arguments bigint boolean console document exports globalThis module never number object process require \
              string symbol unknown window BigInt Buffer Date Infinity JSON Math NaN Proxy Reflect Symbol URL Uint8Array",
    common_members: "clear delete endsWith has includes indexOf log padEnd padStart resolve size startsWith toFixed",
    parses_every_name: true,
    narrows: true,
    infers_results: true,
    infers_from_uses: true,
    is_structural: true,
    is_dynamic: true,
    ..Conventions::COMMON
};

pub(super) struct Script;

impl Dialect for Script {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, language: Language, path: &[u8], text: Arc<str>) -> Tree {
        if is_component(language) {
            return parser::LEXICON.parse_tokens(text, script_tokens, |p| parser::file(p, parser::TYPED));
        }
        let variant = match language {
            Language::TypeScript if path.ends_with(b".tsx") => parser::TYPED | parser::MARKUP,
            Language::TypeScript => parser::TYPED,
            _ => parser::MARKUP,
        };
        parser::LEXICON.parse(text, |p| parser::file(p, variant))
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, builtin: Builtin) -> &'static str {
        match builtin {
            Builtin::Array | Builtin::Tuple => "Array",
            Builtin::Generator => "Iterable",
            Builtin::Future => "Promise",
            Builtin::Function | Builtin::Class => "Function",
            Builtin::Object => "Object",
            Builtin::Boolean => "Boolean",
            _ => "Number",
        }
    }

    fn literal_class(&self, kind: LiteralKind, _text: &str) -> &'static str {
        match kind {
            LiteralKind::String => "String",
            LiteralKind::Number => "Number",
            _ => "Boolean",
        }
    }

    fn relative(&self, language: Language) -> Option<&'static dyn Dialect> {
        (matches!(language, Language::JavaScript | Language::TypeScript) || is_component(language)).then_some(&Script)
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
        match word.kind() {
            NodeKind::ModulePath => modules::imported(c, c.document_of(word).file, word.unquoted()),
            _ => c.in_scopes(word, word.text(), want),
        }
    }

    fn undeclared<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        merging::global(c, at, name, want)
    }

    fn accepts(&self, declaration: Node, want: Want) -> Option<bool> {
        (matches!(want, Want::Value | Want::Call) && matches!(declaration.declares()?, Kind::Interface | Kind::Type))
            .then_some(false)
    }

    /// All that an ambient block declares is exported.
    fn is_exported(&self, declaration: Node) -> bool {
        let is_ambient = |owner: Node| {
            let before = &owner.file.text()[..owner.span().start as usize];
            owner.is(Kind::Module) || (owner.is(Kind::Namespace) && before.trim_end().ends_with("declare"))
        };
        declaration.has(Modifiers::EXPORTED) || (!declaration.is(Kind::Alias) && declaration.scopes().any(is_ambient))
    }

    fn wildcard_takes<'a>(&self, _c: &Checker<'a>, _import: Node<'a>, _module: &Ty<'a>, name: &str) -> bool {
        name != "default"
    }

    fn module_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        match module.kind() {
            NodeKind::Declaration(Kind::Namespace) => merging::in_other_blocks(c, module, name, want),
            _ => Found::default(),
        }
    }

    fn exported_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        match name == "default" && is_component(module.file.language) {
            // The file is the component.
            true => Found::nodes([module]),
            false => merging::in_exported_object(c, module, name, want),
        }
    }

    /// A file of data stands for a package, whose members nothing declares.
    fn package_member<'a>(
        &self,
        _c: &Checker<'a>,
        home: FileId,
        _path: &str,
        _name: &'a str,
        _want: Want,
    ) -> Found<'a> {
        Found::of_type(Ty::package(home, ""))
    }

    fn package_file(&self, _c: &Checker, home: FileId, _path: &str) -> Option<FileId> {
        Some(home)
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        // An attribute of a built-in element of JSX.
        let element = word
            .parent_if(NodeKind::Entry)
            .filter(|_| word.field() == Field::Name)?
            .parent()?
            .parent_if(NodeKind::Call)?;
        element.value().is_none().then(|| c.external(word.text()))
    }

    fn other_parts<'a>(&self, c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
        merging::other_parts(c, class)
    }

    fn added_members<'a>(&self, _c: &Checker<'a>, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        merging::assigned_members(class, name)
    }

    fn special_type<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        let class = match Some(node).filter(|it| it.kind() == NodeKind::Name)?.text() {
            "any" | "unknown" => return Some(Ty::default()),
            "never" => return Some(Ty::never()),
            "string" => "String",
            "number" | "bigint" => "Number",
            "boolean" => "Boolean",
            "object" => "Object",
            _ => return None,
        };
        Some(c.library_class(node, class, Vec::new()))
    }

    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        let is_tagged = |call: Node| call.value().is_some_and(|tag| tag.span().end == node.span().start);
        if node.field() == Field::Argument && node.parent_if(NodeKind::Call).is_some_and(is_tagged) {
            return Some(Ty::external("TemplateStringsArray", Vec::new()));
        }
        let holder =
            (node.kind() == NodeKind::Member && node.name() == "prototype").then(|| c.type_at(node, Field::Value))?;
        Some(c.constructed(&holder))
    }

    fn also_used<'a>(&self, c: &Checker<'a>, member: &Bound<'a>) -> Vec<Node<'a>> {
        merging::stands_for(c, member.decl)
    }

    fn extension_member<'a>(
        &self,
        c: &Checker<'a>,
        access: Node<'a>,
        owner: &Ty<'a>,
        _found: &Found<'a>,
        _want: Want,
    ) -> Found<'a> {
        merging::added_to_library(c, access, owner)
    }

    /// As in `f!()`, `(0, f)()` and `f.call()`.
    fn is_call<'a>(&self, _c: &Checker<'a>, word: Node<'a>) -> bool {
        let named = named_by(word);
        let passes_it_on = |it: &Node| match it.kind() {
            NodeKind::Member => matches!(it.name(), "call" | "apply") && named.field() == Field::Value,
            NodeKind::Binary(Operator::Sequence) => it.children().next_back() == Some(named),
            kind => kind == NodeKind::Unary(Operator::NonNull),
        };
        named
            .parent()
            .filter(passes_it_on)
            .is_some_and(|it| it.field() == Field::Value && it.parent_if(NodeKind::Call).is_some())
    }

    fn package_name<'a>(&self, c: &Checker<'a>, root: Node<'a>) -> Option<String> {
        crate::manifests::package_name(c, c.file_of(root)?, super::manifests::PackageJson::name)
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        module_parts(path, |stem| stem == "index").ends_with(written)
    }

    fn has_default_exports(&self) -> bool {
        true
    }
}
