//! Constants and global variables, which any file may define. They are found by their qualified names.

use symtrail_checker::prelude::*;
use symtrail_frontend::{Document, FileId};
use symtrail_lang::is_test;
use symtrail_lang::paths::file_name;
use symtrail_outline::{Key, Symbol, name_parts};

/// The qualified name of a class or a module.
fn path(class: Node<'_>) -> Vec<&str> {
    let mut parts = Vec::new();
    for holder in std::iter::once(class).chain(class.scopes()).filter(|it| it.is_class()) {
        parts.push(holder.name());
        parts.extend(holder.child(Field::Receiver).into_iter().flat_map(|it| name_parts(it.text()).rev()));
    }
    parts.reverse();
    parts
}

/// The files that may declare `name` in `scope`, with the file of `at` among them.
fn files(c: &Checker, at: Node, scope: &[&str], name: &str) -> Vec<FileId> {
    let mut files =
        c.files_under(c.session.home(FileId(at.file.id)), &[Key::member(scope.last().unwrap_or(&""), name)]);
    if !files.contains(&FileId(at.file.id)) {
        files.push(FileId(at.file.id));
    }
    files
}

/// What `scope` itself has under `name`.
///
/// A module may be opened in hundreds of files. The one that is named after it stands for them, or else the first.
pub(super) fn declared_in<'a>(c: &Checker<'a>, at: Node<'a>, scope: &[&str], name: &'a str) -> Found<'a> {
    let is_member = |document: &Document, symbol: &Symbol| {
        !matches!(symbol.kind, Kind::Variable | Kind::Field) && document.outline.scope_parts(symbol) == scope
    };
    let mut files = files(c, at, scope, name);
    let stem = format!("{}.rb", name.to_lowercase().replace('_', ""));
    files.sort_by_cached_key(|&file| {
        let path = c.session.project.path(file);
        let is_namesake = file_name(&path).iter().filter(|&&byte| byte != b'_').eq(stem.as_bytes());
        (is_test(&path) && file.0 != at.file.id, !is_namesake, path.len(), path)
    });
    let mut each = files.into_iter().map(|file| c.declarations([file], name, is_member)).filter(|it| !it.is_empty());
    let first = each.next().unwrap_or_default();
    if first.first().is_none_or(|it| it.is_class()) {
        return Found::nodes(first.into_iter().take(1));
    }
    // Of several definitions, the last to be loaded wins. That is likely the one in the same file.
    let mut all: Vec<Node> = first.into_iter().chain(each.flatten()).collect();
    symtrail_frontend::prefer(&mut all, |it| it.file.id == at.file.id);
    Found { is_ambiguous: all.iter().any(|it| it.file.id != all[0].file.id), ..Found::nodes(all) }
}

/// Every place that opens `class`.
pub(super) fn parts<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    let path = path(class);
    let Some((name, scope)) = path.split_last() else { return Vec::new() };
    let is_part = |document: &Document, symbol: &Symbol| {
        matches!(symbol.kind, Kind::Class | Kind::Module) && document.outline.scope_parts(symbol) == scope
    };
    c.declarations(files(c, class, scope, name), name, is_part)
}

/// A constant is looked for in the classes around it, then in the ancestors of the innermost, then at the top level.
pub(super) fn in_scopes<'a>(c: &Checker<'a>, word: Node<'a>) -> Found<'a> {
    let name = word.text();
    let is_inside = |class: &Node| {
        class.is_class() && class.child(Field::Body).is_some_and(|it| it.span().start <= word.span().start)
    };
    let Some(innermost) = word.scopes().find(is_inside) else {
        return declared_in(c, word, &[], name).or(|| c.outside_unless_declared(word, name));
    };
    c.once(innermost, name, || {
        let mut lexical = word.scopes().filter(is_inside).map(|class| declared_in(c, word, &path(class), name));
        let found = lexical.find(|it| !it.is_empty()).unwrap_or_default();
        let found = found.or(|| inherited(c, word, innermost)).or(|| declared_in(c, word, &[], name));
        found.or(|| c.outside_unless_declared(word, name))
    })
}

/// What `Owner::word` means.
pub(super) fn in_owner<'a>(c: &Checker<'a>, word: Node<'a>, owner: &Ty<'a>) -> Found<'a> {
    let found = match owner.instance().form() {
        Form::Class(class) => {
            declared_in(c, word, &path(class.decl), word.text()).or(|| inherited(c, word, class.decl))
        }
        // The project may add to a library's module.
        Form::External(module, _) => declared_in(c, word, &[module], word.text()).or(|| c.external(word.text())),
        _ => Found::default(),
    };
    found.or(|| c.outside_unless_declared(word, word.text())).guess_if(owner.is_guess)
}

fn inherited<'a>(c: &Checker<'a>, word: Node<'a>, class: Node<'a>) -> Found<'a> {
    let ancestors = c.ancestors(class);
    let mut each = ancestors.iter().filter_map(Ty::class).map(|it| declared_in(c, word, &path(it), word.text()));
    each.find(|it| !it.is_empty()).unwrap_or_default()
}

/// Only the first assignment in each file counts, and that of the file itself if it has one.
pub(super) fn global_variable<'a>(c: &Checker<'a>, word: Node<'a>) -> Found<'a> {
    let mut all =
        c.declarations(files(c, word, &[], word.text()), word.text(), |_, symbol| symbol.kind == Kind::Variable);
    symtrail_frontend::prefer(&mut all, |it| it.file.id == word.file.id);
    Found { is_ambiguous: all.len() > 1, ..Found::nodes(all) }.or(|| c.external(word.text()))
}
