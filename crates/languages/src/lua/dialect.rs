//! What the checker needs to know about Lua.
//!
//! A table is its own type. Its members are its fields, and the functions and fields that are later added to it by
//! name. A variable whose value cannot be followed stands for a table too.

use std::sync::Arc;

use symtrail_checker::prelude::*;
use symtrail_lang::Language;
use symtrail_outline::Key;

use super::parser;
use crate::files;

static LIBRARY: LibraryModel = LibraryModel::new(Language::Lua, "");

const CONVENTIONS: Conventions = Conventions {
    prelude: "_ENV _G assert coroutine debug error getmetatable io ipairs math next os package pairs pcall print rawget \
              rawset require select setmetatable string table tonumber tostring type utf8",
    infers_results: true,
    is_structural: true,
    is_dynamic: true,
    ..Conventions::COMMON
};

pub(super) struct Lua;

impl Dialect for Lua {
    fn conventions(&self) -> &Conventions {
        &CONVENTIONS
    }

    fn parse(&self, _language: Language, _path: &[u8], text: Arc<str>) -> Tree {
        parser::parse(text)
    }

    fn library(&self) -> &'static LibraryModel {
        &LIBRARY
    }

    fn builtin(&self, _builtin: Builtin) -> &'static str {
        "value"
    }

    fn literal_class(&self, _kind: LiteralKind, _text: &str) -> &'static str {
        "value"
    }

    fn import_root<'a>(&self, c: &Checker<'a>, word: Node<'a>, _want: Want) -> Found<'a> {
        let name = word.unquoted();
        let found = files::required(c, word, &name.replace('.', "/"), &[".lua", "/init.lua"]);
        if found.is_empty() && files::is_among(CONVENTIONS.prelude, name) { c.external(name) } else { found }
    }

    /// Another file may have made the global variable.
    fn global<'a>(&self, c: &Checker<'a>, at: Node<'a>, name: &'a str, _want: Want) -> Found<'a> {
        if files::is_among(CONVENTIONS.prelude, name) {
            return Found::default();
        }
        let files = c.files_under(c.home(at), &[Key::member("", name)]);
        let mut all = c.declarations(files, name, |_, symbol| symbol.parent.is_none() && symbol.qualifier.is_empty());
        all.retain(|it| it.has(Modifiers::GLOBAL));
        Found { is_ambiguous: all.len() > 1, ..Found::nodes(all) }
    }

    /// A file that returns no table is used through its global names.
    fn is_exported(&self, declaration: Node) -> bool {
        declaration.has(Modifiers::GLOBAL) && returned(declaration.file.root()).is_none_or(|it| it.text() == "_ENV")
    }

    fn exported_member<'a>(&self, c: &Checker<'a>, module: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
        returned(module).map(|value| c.member(&c.type_of(value), name, want)).unwrap_or_default()
    }

    fn special_word<'a>(&self, c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
        let named = named_by(word);
        match named.kind() {
            // The link leads to the file, and not to the table that it returns.
            NodeKind::ModulePath => Some(self.import_root(c, word, Want::Module)),
            NodeKind::Name if word.text() == "self" => {
                let holder =
                    word.scopes().find(|it| it.declared("self").next().is_some() || method_table(*it).is_some());
                Some(Found::of_type(c.type_of(method_table(holder?)?)))
            }
            // Any table can be given any field, so a name is a library's only if that is where its table is from.
            NodeKind::Member => {
                let object = c.type_at(named, Field::Value);
                let found = c.member(&object, word.text(), Want::Value);
                let is_library = matches!(object.form(), Form::Compound(Shape::Meta, _)) && !found.is_doubtful();
                Some(if found.first().is_some() || is_library { found } else { Found::default() })
            }
            _ => None,
        }
    }

    fn added_members<'a>(&self, c: &Checker<'a>, table: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        let variable = if table.is_variable() { Some(table) } else { table.parent().filter(|it| it.is_variable()) };
        let others =
            variable.map(|it| c.files_under(c.home(table), &[Key::member(it.name(), name)])).unwrap_or_default();
        let files = c.file_of(table).into_iter().chain(others.into_iter().filter(|it| it.0 != table.file.id));
        let mut members = c.declarations(files, name, |_, symbol| !symbol.qualifier.is_empty());
        members.retain(|it| table_of(c, &c.type_at(*it, Field::Receiver)) == Some(table));
        members
    }

    fn special_declaration<'a>(&self, c: &Checker<'a>, declaration: Node<'a>) -> Option<Ty<'a>> {
        let value =
            c.type_of(declaration.value().filter(|it| matches!(it.kind(), NodeKind::Call | NodeKind::Binary(_)))?);
        let own = Ty::from(Bound::plain(declaration));
        Some(if value.class().is_some() && !value.is_guess { Ty::intersection([own, value]) } else { own })
    }

    /// By custom an object's metatable is its class, or names that as its `__index`.
    fn special_value<'a>(&self, c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
        node.value().filter(|it| node.kind() == NodeKind::Call && it.text() == "setmetatable")?;
        let metatable = node.all(Field::Argument).nth(1)?;
        let index = metatable.declared("__index").next().and_then(Node::value);
        let class = index.or(Some(metatable).filter(|it| it.kind() != NodeKind::Record));
        Some(without_module(c, c.type_of(class.or(node.child(Field::Argument))?)))
    }

    fn is_module(&self, path: &str, written: &[&str]) -> bool {
        files::module_parts(path, |stem| stem == "init").ends_with(written)
    }
}

/// What a file returns.
fn returned(file: Node) -> Option<Node> {
    file.declared(special_names::WHOLE_MODULE).next_back()?.value()
}

/// The `Pot` of `function Pot:boil()`.
fn method_table(function: Node) -> Option<Node> {
    function.child(Field::Receiver).filter(|_| !function.has(Modifiers::STATIC))
}

/// The value that `require` gives for a file. Any other type is returned as it is.
fn without_module<'a>(c: &Checker<'a>, ty: Ty<'a>) -> Ty<'a> {
    let Form::Module(file) = ty.form() else { return ty };
    returned(file).map(|value| c.type_of(value).guess_if(ty.is_guess)).unwrap_or_default()
}

/// The table that a field is added to when it is given to a value of the type `ty`.
fn table_of<'a>(c: &Checker<'a>, ty: &Ty<'a>) -> Option<Node<'a>> {
    let ty = without_module(c, ty.clone());
    match ty.form() {
        Form::Compound(Shape::Intersection | Shape::Union, [first, ..]) => first.class(),
        _ => ty.class(),
    }
}
