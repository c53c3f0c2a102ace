//! Declarations that add to each other, and the names that all files share.

use symtrail_checker::prelude::*;
use symtrail_frontend::by_name;
use symtrail_lang::is_vendored;
use symtrail_outline::Key;

/// How many files are read in search of a global.
const MAX_SEARCHED: usize = 16;

/// Whether a file is no module, so that its declarations are global.
pub(super) fn is_script(file: Node) -> bool {
    !file.children().any(|it| it.kind() == NodeKind::Import || it.has(Modifiers::EXPORTED) || it.is(Kind::Alias))
}

/// The declarations of the same name in the same scope, and those in `declare module` blocks for its file.
pub(super) fn other_parts<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    let Some(owner) = class.owner().filter(|_| !class.name().is_empty()) else { return Vec::new() };
    let mut parts: Vec<Node> = owner.declared(class.name()).filter(|it| it.is_class()).collect();
    if class.has(Modifiers::EXPORTED) && owner.kind() == NodeKind::File {
        let files =
            c.files_under(c.home(class), &Key::named(class.name())).into_iter().filter(|it| it.0 != class.file.id);
        let added = c.declarations(files.take(4 * MAX_SEARCHED), class.name(), |document, it| {
            it.kind == Kind::Interface
                && document.outline.ancestors(it).next().is_some_and(|it| it.kind == Kind::Module)
        });
        let adds_to_it = |part: &Node<'a>| {
            let module = part
                .owner()
                .map(|block| super::modules::imported(c, c.document_of(block).file, block.name()))
                .unwrap_or_default();
            c.member(&c.value_type(&module), class.name(), Want::Type).instances().any(|it| it.decl == class)
        };
        parts.extend(added.into_iter().filter(adds_to_it));
    }
    parts
}

/// What the other blocks of the same namespace export.
pub(super) fn in_other_blocks<'a>(c: &Checker<'a>, namespace: Node<'a>, name: &'a str, want: Want) -> Found<'a> {
    let mut blocks: Vec<Node> = namespace.owner().into_iter().flat_map(|it| it.declared(namespace.name())).collect();
    if namespace.owner().is_some_and(|it| it.kind() == NodeKind::File && is_script(it)) {
        let files = c.files_under(c.home(namespace), &[Key::member(namespace.name(), name)]);
        let roots = files.into_iter().take(MAX_SEARCHED).filter_map(|it| c.root(it)).filter(|it| is_script(*it));
        blocks.extend(roots.flat_map(|it| it.declared(namespace.name())));
    }
    let members = blocks.into_iter().filter(|&it| it.is_module() && it != namespace).flat_map(|it| it.declared(name));
    c.resolved(members.filter(|&it| c.dialect_of(it).is_exported(it) && c.accepts(it, want)), want)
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
    let mut files = c.files_under(c.home(at), &[Key::member("", name), Key::member("global", name)]);
    files.retain(|&it| it.0 != at.file.id && !is_vendored(&c.session.project.path(it)));
    by_name::sort_nearest_first(c.session, &c.document_of(at).path, &mut files);
    files.sort_by_key(|&it| !c.session.project.path(it).ends_with(b".d.ts"));
    let mut declarations = c.declarations(files.into_iter().take(MAX_SEARCHED), name, |_, _| true);
    let is_global = |owner: Node| {
        (owner.is(Kind::Namespace) && owner.name() == "global") || (owner.kind() == NodeKind::File && is_script(owner))
    };
    declarations.retain(|&it| it.owner().is_some_and(is_global) && c.accepts(it, want));
    let is_ambient =
        |it: &Node| c.document_of(*it).path.ends_with(b".d.ts") || it.owner().is_some_and(|it| it.is(Kind::Namespace));
    if declarations.iter().any(is_ambient) {
        return Found::nodes(declarations.into_iter().filter(is_ambient));
    }
    match declarations.len() {
        0 if !at.file.tree.is_partial() => c.external(name),
        count => Found::nodes(declarations).guess_if(count > 1 || !is_script(at.file.root())),
    }
}
