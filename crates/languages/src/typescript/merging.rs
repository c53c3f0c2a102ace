//! Declarations that add to each other, and the names that all files share.

use std::cmp::Reverse;

use symtrail_checker::prelude::*;
use symtrail_frontend::{Document, FileId, by_name, prefer};
use symtrail_lang::{is_test, is_vendored};
use symtrail_outline::{Key, Symbol, name_parts};

/// How many files are read in search of the parts of one thing.
const MAX_SEARCHED: usize = 16;

/// Whether a file is no module, so that its declarations are global.
pub(super) fn is_script(file: Node) -> bool {
    !file.children().any(|it| it.kind() == NodeKind::Import || it.has(Modifiers::EXPORTED) || it.is(Kind::Alias))
}

/// The names of `scope` and of the namespaces around it, outermost first, if all files share what it declares.
fn shared_path(scope: Node<'_>) -> Option<Vec<&str>> {
    let mut path = Vec::new();
    for holder in std::iter::once(scope).chain(scope.scopes()) {
        match holder.kind() {
            NodeKind::Declaration(Kind::Namespace) if holder.name() == "global" => break,
            NodeKind::Declaration(Kind::Namespace) => path.extend(name_parts(holder.name()).rev()),
            NodeKind::File if is_script(holder) => break,
            _ => return None,
        }
    }
    path.reverse();
    Some(path)
}

/// What the files near `at` declare under `name` in the shared namespace `path`, which is empty for the globals.
///
/// A tree often has copies of a namespace, built or for tests. Only the likeliest group of files counts.
fn shared<'a>(c: &Checker<'a>, at: Node<'a>, path: &[&str], name: &'a str) -> Vec<Node<'a>> {
    let (project, origin, last) = (c.home(at), &c.document_of(at).path, path.last().copied());
    let keys =
        [last.unwrap_or(""), last.unwrap_or("global")].map(|it| [Key::member(it, name), Key::namespace(it, name)]);
    let mut files = c.files_under(project, keys.as_flattened());
    files.retain(|&it| !is_vendored(&project.path(it)) || it.0 == at.file.id);
    let folders = |file: &FileId| by_name::shared_folders(origin, &project.path(*file));
    prefer(&mut files, |it| is_among_tests(origin) || !is_among_tests(&project.path(*it)));
    prefer(&mut files, |it| path.is_empty() || folders(it) > 0);
    files.sort_by_cached_key(|it| (project.path(*it).ends_with(b".d.ts") != path.is_empty(), Reverse(folders(it))));
    let is_in_path = |document: &Document, it: &Symbol| {
        let scope = document.outline.scope_parts(it);
        scope.strip_prefix(&["global"]).unwrap_or(&scope) == path
    };
    let mut found = Vec::new();
    for file in files.into_iter().take(MAX_SEARCHED) {
        let declared = c.declarations([file], name, is_in_path).into_iter();
        let is_shared = |it: &Node<'a>| {
            it.owner().is_some_and(|owner| {
                shared_path(owner).is_some() && (owner.kind() == NodeKind::File || c.dialect_of(*it).is_exported(*it))
            })
        };
        found.extend(declared.filter(is_shared));
        // One block of a namespace leads to all the others.
        if !found.is_empty() && found.iter().all(|it| it.is_module()) {
            break;
        }
    }
    found
}

/// A file's own name says too little here: `nodeTests.ts` may hold tests of nodes.
fn is_among_tests(path: &[u8]) -> bool {
    is_test(&path[..path.len() - symtrail_lang::paths::file_name(path).len()])
}

/// The declarations of the same name in the same scope, and those in `declare module` blocks for its file.
pub(super) fn other_parts<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    let Some(owner) = class.owner().filter(|_| !class.name().is_empty()) else { return Vec::new() };
    let mut parts: Vec<Node> = owner.declared(class.name()).filter(|it| it.is_class()).collect();
    if c.is_library(class) {
        return parts;
    }
    if let Some(path) =
        shared_path(owner).filter(|_| class.is(Kind::Interface) && !is_among_tests(&c.document_of(class).path))
    {
        let elsewhere = shared(c, class, &path, class.name()).into_iter().filter(|it| it.file.id != class.file.id);
        parts.extend(elsewhere.filter(|it| it.is(Kind::Interface)));
    } else if class.has(Modifiers::EXPORTED) && owner.kind() == NodeKind::File {
        let files =
            c.files_under(c.home(class), &Key::named(class.name())).into_iter().filter(|it| it.0 != class.file.id);
        let added = c.declarations(files.take(4 * MAX_SEARCHED), class.name(), |document, it| {
            it.kind == Kind::Interface
                && document.outline.ancestors(it).next().is_some_and(|it| it.kind == Kind::Module)
        });
        let adds_to_it = |part: &Node<'a>| {
            let module = part.owner().map(|block| super::modules::imported(c, c.document_of(block).file, block.name()));
            c.member(&c.value_type(&module.unwrap_or_default()), class.name(), Want::Type)
                .instances()
                .any(|it| it.decl == class)
        };
        parts.extend(added.into_iter().filter(adds_to_it));
    }
    parts
}

/// What the other blocks of the same namespace export. Code in `namespace a.b` sees what `a` has too.
pub(super) fn in_other_blocks<'a>(c: &Checker<'a>, namespace: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let Some(path) = shared_path(namespace).filter(|it| !it.is_empty()) else {
        let blocks = namespace.owner().into_iter().flat_map(|it| it.declared(namespace.name()));
        let members = blocks.filter(|&it| it.is_module() && it != namespace).flat_map(|it| it.declared(name));
        return c.resolved(members.filter(|&it| c.dialect_of(it).is_exported(it) && c.accepts(it, want)), want);
    };
    let mut each = (0..name_parts(namespace.name()).count()).map(|outer| {
        let declarations = shared(c, namespace, &path[..path.len().saturating_sub(outer)], name);
        Found::nodes(declarations.into_iter().filter(|&it| c.accepts(it, want)))
    });
    each.find(|it| !it.is_empty()).unwrap_or_default()
}

/// The member `name` of the object that is assigned to `module.exports`.
pub(super) fn in_exported_object<'a>(c: &Checker<'a>, file: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let Some(export) = file.declared(special_names::WHOLE_MODULE).next_back().filter(|_| name != "default") else {
        return Found::default();
    };
    let found = c.member(&c.type_at(export, Field::Value), name, want);
    // In `{ boil }`, the function is what an importer means.
    match found.first().map(|it| it.decl).filter(|it| it.kind() == NodeKind::Entry).and_then(Node::value) {
        Some(value) if value.kind() == NodeKind::Name && value.text() == name => c.find(value, want),
        _ if c.is_ours(&found) => found,
        _ => Found::default(),
    }
}

/// What is assigned to the function, the class or the object `holder`, or to its prototype.
pub(super) fn assigned_members<'a>(holder: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
    let named = holder.parent().filter(|it| it.is_variable()).unwrap_or(holder);
    let is_its = |it: &Node| {
        it.child(Field::Receiver).is_some_and(|it| it.kind() == NodeKind::Name && it.text() == named.name())
    };
    named.scope().into_iter().flat_map(|scope| scope.declared(name)).filter(is_its).collect()
}

/// A global that the project declares. One in an ordinary script is a guess, since the page may not load that.
pub(super) fn global<'a>(c: &Checker<'a>, at: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let mut declarations = shared(c, at, &[], name);
    declarations.retain(|&it| c.accepts(it, want));
    let is_ambient = |it: &Node| {
        c.document_of(*it).path.ends_with(b".d.ts")
            || it.is_module()
            || it.owner().is_some_and(|it| it.is(Kind::Namespace))
    };
    if declarations.iter().any(is_ambient) {
        return Found::nodes(declarations.into_iter().filter(is_ambient));
    }
    match declarations.len() {
        0 if !at.file.tree.is_partial() => c.external(name),
        count => Found::nodes(declarations).guess_if(count > 1 || !is_script(at.file.root())),
    }
}

/// The member that the project adds to a library's type, by an interface of its name or through its prototype.
pub(super) fn added_to_library<'a>(c: &Checker<'a>, access: Node<'a>, owner: &Ty<'a>) -> Found<'a> {
    let owner = owner.instance().or_else(|| c.widened(owner));
    let class = match owner.form() {
        Form::External("window", _) => "Window",
        Form::External(name, _) if !name.is_empty() => name,
        Form::Class(class) if c.is_library(class.decl) && !c.is_library(access) => class.decl.name(),
        _ => return Found::default(),
    };
    let files = c.files_under(c.home(access), &[Key::member(class, access.name())]).into_iter().take(MAX_SEARCHED);
    let files = files.filter(|&it| !is_among_tests(&c.session.project.path(it)) || it.0 == access.file.id);
    let adds = |member: &Node<'a>| {
        let is_ambient =
            |it: Node| it.is(Kind::Module) || it.name() == "global" || (it.kind() == NodeKind::File && is_script(it));
        let is_merged = member
            .owner()
            .is_some_and(|it| it.is(Kind::Interface) && it.name() == class && it.scopes().any(is_ambient));
        is_merged || member.child(Field::Receiver).is_some_and(|it| it.text() == class && !c.is_ours(&c.meaning(it)))
    };
    let declared = c.declarations(files, access.name(), |_, _| true).into_iter().filter(adds);
    let with_arguments = |decl: Node<'a>| {
        Found::decls(
            [decl],
            &TypeBindings::default().with(decl.owner().unwrap_or(decl).id(), owner.arguments().to_vec()),
        )
    };
    declared.map(with_arguments).next().unwrap_or_default()
}

/// What a use of `declaration` is also a use of.
pub(super) fn stands_for<'a>(c: &Checker<'a>, declaration: Node<'a>) -> Vec<Node<'a>> {
    let (name, Some(module)) = (declaration.name(), declaration.owner().filter(|it| it.is_module())) else {
        return Vec::new();
    };
    let found = |found: Found<'a>| Vec::from_iter(found.instances().map(|it| it.decl));
    if declaration.is(Kind::Alias) {
        // A wrapper stands for what it wraps, as in `export default memo(Card)`.
        let wrapped = std::iter::successors(declaration.value(), |it| {
            it.child(Field::Argument).filter(|_| it.kind() == NodeKind::Call)
        });
        return wrapped
            .last()
            .filter(|it| it.kind() == NodeKind::Name)
            .map(|it| found(c.meaning(it)))
            .unwrap_or_default();
    }
    // A type and a value of one name are one symbol, and a `.d.ts` file declares what the script beside it defines.
    let script = c
        .document_of(declaration)
        .path
        .strip_suffix(b".d.ts")
        .and_then(|stem| c.home(declaration).file_at(&[stem, b".js"].concat()));
    let defined = script.and_then(|it| c.root(it)).map(|it| found(c.in_module(it, name, Want::Value, false)));
    module.declared(name).filter(|it| !it.is(Kind::Alias)).chain(defined.into_iter().flatten()).collect()
}
