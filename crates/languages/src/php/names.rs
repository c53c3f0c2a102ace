//! Variables, qualified names and members.

use symtrail_checker::prelude::*;
use symtrail_frontend::FileId;
use symtrail_outline::Key;

/// What `word` means, unless the common rules say.
pub(super) fn meaning<'a>(c: &Checker<'a>, word: Node<'a>) -> Option<Found<'a>> {
    let (named, name, want) = (named_by(word), word.text(), Want::of(word, c));
    let is_variable = word.file.text()[..word.span().start as usize].ends_with('$');
    let is_qualifier = named.field() == Field::Value && named.parent_if(NodeKind::Path).is_some();
    match named.kind() {
        NodeKind::Name if is_variable => Some(variable(c, word)),
        NodeKind::Identifier if is_variable && word.parent()?.is(Kind::Variable) => {
            Some(variable(c, word).or(|| Found::nodes(word.parent())))
        }
        // A subclass, or a class that uses a trait, may have what its base lacks.
        NodeKind::Member => {
            let object = c.type_at(named, Field::Value);
            let found = c.member(&c.apparent(&object, None), name, want);
            let is_library = matches!(object.form(), Form::External(..)) && !found.is_doubtful();
            Some(if found.first().is_some() || is_library { found } else { c.outside_unless_declared(word, name) })
        }
        _ if is_qualifier && want != Want::Module => {
            Some(Found::of_type(Ty::package(c.file_of(word)?, &qualifier(c, named))))
        }
        _ => None,
    }
}

/// The namespace that the start `part` of a qualified name stands for.
fn qualifier<'a>(c: &Checker<'a>, part: Node<'a>) -> String {
    let path_of = |node: Node<'a>| match c.type_of(node).form() {
        Form::Package(_, path) => path.to_owned(),
        _ => String::new(),
    };
    let module = part.scopes().find(|it| it.is_module());
    let alias = module.and_then(|it| it.declared(part.name()).find(|it| it.is(Kind::Alias)));
    let outer = match (part.kind(), alias) {
        (NodeKind::Path, _) => part.value().map(path_of).unwrap_or_default(),
        (NodeKind::Name, Some(alias)) => {
            let prefix = alias.parent_if(NodeKind::Import).and_then(Node::value).map_or("", Node::text);
            return format!("{prefix}\\{}", alias.value().map_or("", Node::text));
        }
        (NodeKind::Name, None) => module.map_or("", Node::name).to_owned(),
        _ => String::new(),
    };
    format!("{outer}\\{}", part.name())
}

/// What the files of the namespace `path` declare under `name`. Of several, only one is loaded.
pub(super) fn declared_in<'a>(c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
    let found = c.in_any_package(home, path, name, want);
    Found { is_ambiguous: found.referents.len() > 1, ..found }
}

/// The same, or else a namespace in `path`, or something of a library's.
pub(super) fn in_namespace<'a>(c: &Checker<'a>, home: FileId, path: &str, name: &'a str, want: Want) -> Found<'a> {
    let inner = format!("{path}\\{name}");
    if want == Want::Module {
        return Found::of_type(Ty::package(home, &inner));
    }
    declared_in(c, home, path, name, want).or(|| match c.root(home) {
        _ if want == Want::Any && c.has_package(home, &inner) => Found::of_type(Ty::package(home, &inner)),
        Some(root) if c.has_package(home, path) => c.outside_unless_declared(root, name),
        _ => c.external(name),
    })
}

/// A variable belongs to its function. Only `fn`, `use` and `global` reach further.
fn variable<'a>(c: &Checker<'a>, word: Node<'a>) -> Found<'a> {
    let name = word.text();
    let is_variable = |it: &Node| matches!(it.declares(), Some(Kind::Variable | Kind::Parameter));
    for scope in word.scopes() {
        let is_arrow = || scope.is_lambda() && scope.child(Field::Body).is_some_and(|it| it.kind() != NodeKind::Block);
        match scope.declared(name).find(is_variable) {
            Some(first) if !first.has(Modifiers::OUTER) || scope.is_module() => return Found::nodes([first]),
            Some(first) if first.parent() == Some(scope) => {}
            Some(first) => return global_variable(c, word).or(|| Found::nodes([first])),
            None if scope.is_function() && !is_arrow() => return c.external(name),
            None => {}
        }
    }
    // A template gets its variables from the file that includes it.
    global_variable(c, word).guess_if(true)
}

fn global_variable<'a>(c: &Checker<'a>, word: Node<'a>) -> Found<'a> {
    let is_global = |_: &_, symbol: &symtrail_outline::Symbol| symbol.kind == Kind::Variable;
    let own = c.declarations(c.file_of(word), word.text(), is_global);
    if !own.is_empty() {
        return Found::nodes(own);
    }
    let all = c.declarations(c.files_under(c.home(word), &[Key::member("", word.text())]), word.text(), is_global);
    Found { is_ambiguous: all.len() > 1, ..Found::nodes(all) }
}
