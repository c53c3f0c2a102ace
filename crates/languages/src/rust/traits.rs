//! The `impl` blocks of a type, and the methods that traits add to any type.

use symtrail_checker::prelude::*;
use symtrail_frontend::{FileId, by_name, prefer};
use symtrail_outline::{Key, Symbol, base_name};

use super::modules;

/// How many wrappers around a receiver are looked through.
const MAX_DEREFS: usize = 4;

/// The files under `keys` that may add to `class`: those of its own project, and those of the asking one.
fn files_for(c: &Checker, class: Node, keys: &[Key]) -> Vec<FileId> {
    let mut files = c.files_under(c.home(class), keys);
    if !std::ptr::addr_eq(c.home(class), c.session.home(c.origin.file)) {
        files.extend(c.files_under(c.session.home(c.origin.file), keys));
    }
    files
}

fn in_model<'a>(class: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    class.file.root().declared(special_names::EXTENSION).filter(move |block| block.name() == class.name())
}

/// The members called `name` in the blocks for `class`, inherent ones first.
pub(super) fn members<'a>(c: &Checker<'a>, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
    if c.is_library(class) {
        return in_model(class)
            .flat_map(|block| block.declared(name))
            .filter(|it| !it.has(Modifiers::GENERIC))
            .collect();
    }
    let mut files = files_for(c, class, &[Key::member(class.name(), name)]);
    // Of two traits with one method, the nearer is likelier to be in scope.
    by_name::sort_nearest_first(c.session, &c.origin.path, &mut files);
    files.sort_by_key(|&it| it != c.origin.file);
    let mut members = c.declarations(files, name, |document, it| {
        document
            .outline
            .ancestors(it)
            .next()
            .is_some_and(|block| block.kind == Kind::Extension && block.name == class.name())
    });
    members.retain(|it| it.owner().is_some_and(|block| is_for(c, block, class)));
    if members.is_empty() {
        members.extend(super::macros::blocks_for(c, class).flat_map(|block| block.declared(name)));
    }
    prefer(&mut members, |it| it.owner().is_some_and(|block| block.bases().next().is_none()));
    members
}

/// The blocks that implement a trait for `class`.
pub(super) fn implementations<'a>(c: &Checker<'a>, class: Node<'a>) -> Vec<Node<'a>> {
    if c.is_library(class) {
        return in_model(class).collect();
    }
    let files = files_for(c, class, &Key::named(class.name()));
    let blocks = c.declarations(files, class.name(), |_, it| it.kind == Kind::Extension && it.bases().next().is_some());
    blocks.into_iter().filter(|&block| !class.is(Kind::Interface) && is_for(c, block, class)).collect()
}

fn is_for<'a>(c: &Checker<'a>, block: Node<'a>, class: Node<'a>) -> bool {
    let named = block.name_node().map(|it| c.meaning(it)).unwrap_or_default();
    named.instances().any(|it| it.decl == class)
}

/// The method of one of the project's traits that `access` reaches on a type that does not list the trait itself.
pub(super) fn by_trait<'a>(c: &Checker<'a>, access: Node<'a>, owner: &Ty<'a>, want: Want) -> Found<'a> {
    let name = access.name();
    let is_in_trait = |document: &symtrail_frontend::Document, it: &Symbol| {
        document.outline.ancestors(it).next().is_some_and(|it| it.kind == Kind::Interface)
    };
    let files = c.projects(c.document_of(access).file).flat_map(|it| c.files_under(it, &Key::named(name)));
    let methods = c.declarations(files.collect::<Vec<_>>(), name, is_in_trait);
    let receiver = owner.instance().or_else(|| owner.clone());
    let mut guessed = Found::default();
    for method in methods.into_iter().filter(|&it| c.accepts(it, want)) {
        let Some(of_trait) = method.owner().filter(|&it| is_in_scope(c, it, access)) else { continue };
        let as_declared = |object: &Ty<'a>| Found::decls([method], &c.with_object(&Bound::plain(of_trait), object));
        if matches!(receiver.form(), Form::Unknown | Form::External("", _)) {
            guessed = guessed.or(|| as_declared(&receiver).guess_if(true));
            continue;
        }
        let blocks = blocks_of(c, of_trait);
        let derefs = std::iter::successors(Some(c.widened(&receiver)), |it| {
            it.class().map(|_| c.method_result(it, "deref", &[])).filter(|it| it.class().is_some())
        });
        for object in derefs.take(MAX_DEREFS) {
            let applying = blocks
                .iter()
                .filter_map(|&block| Some((applies(c, block, &object)?, block, c.bindings_of_block(block, &object)?)));
            if let Some((_, block, bindings)) = applying.min_by_key(|it| it.0) {
                if object.class().is_none_or(|it| c.is_library(it)) && block.declared(name).any(forwards_to_namesake) {
                    return Found::default();
                }
                let own = Found::decls(block.declared(name).filter(|it| !it.has(Modifiers::GENERIC)), &bindings);
                let implemented = block.bases().next().map(|base| c.substitute(&c.implemented(base, block), &bindings));
                let inherited = || match implemented.as_ref().map(Ty::form) {
                    Some(Form::Class(bound)) => Found::decls([method], &c.with_object(bound, &object)),
                    _ => as_declared(&object),
                };
                return own.or(inherited).guess_if(receiver.is_guess);
            }
        }
        // A macro may implement it, or a library's type may dereference to one that does.
        guessed = guessed.or(|| as_declared(&receiver).guess_if(true));
    }
    guessed
}

/// Whether a method only calls its namesake on `self`. That shows that the type has one of its own, which comes first.
fn forwards_to_namesake(method: Node) -> bool {
    let callee =
        method.child(Field::Body).and_then(Node::value).filter(|it| it.kind() == NodeKind::Call).and_then(Node::value);
    callee.is_some_and(|it| it.name() == method.name() && it.value().is_some_and(|it| it.kind() == NodeKind::This))
}

/// How specific `block` is for `object`, if it may apply: 0 where it names its type, and 1 where it is for any type.
fn applies<'a>(c: &Checker<'a>, block: Node<'a>, object: &Ty<'a>) -> Option<u8> {
    let extended = c.widened(&c.extended_type(block));
    let Form::Variable(_) = extended.form() else {
        return (extended.has_constructor_of(object) == Some(true)).then_some(0);
    };
    let bound = c.apparent(&extended, None);
    let is_checkable =
        bound.class().is_some_and(|it| !c.is_library(it)) && object.class().is_some_and(|it| !c.is_library(it));
    (!is_checkable || c.fit(object, &bound) != Fit::No).then_some(1)
}

fn blocks_of<'a>(c: &Checker<'a>, of_trait: Node<'a>) -> Vec<Node<'a>> {
    let found = c.once(of_trait, "<implementations>", || {
        let each = files_for(c, of_trait, &[Key::base(of_trait.name())]).into_iter().flat_map(|file| {
            let is_block =
                |it: &Symbol| it.kind == Kind::Extension && it.bases().any(|base| base_name(base) == of_trait.name());
            c.document(file).outline.symbols().filter(is_block).filter_map(move |it| c.declaration(file, &it))
        });
        Found::nodes(each.filter(|block| block.bases().any(|base| c.written(base).class() == Some(of_trait))))
    });
    found.instances().map(|it| it.decl).collect()
}

fn is_in_scope<'a>(c: &Checker<'a>, of_trait: Node<'a>, at: Node<'a>) -> bool {
    let is_it = |found: Found<'a>| found.instances().any(|it| it.decl == of_trait);
    let module = modules::around(at);
    let scopes = || at.scopes().take_while(|it| !it.is_module()).chain(module);
    is_it(c.in_scopes(at, of_trait.name(), Want::Type))
        || scopes().flat_map(|it| it.declared("_")).any(|it| it.is(Kind::Alias) && is_it(c.imported(it, Want::Type)))
        || scopes().flat_map(|it| it.declared(special_names::WILDCARD)).any(|glob| match c.imported_type(glob).form() {
            Form::Module(prelude) => {
                prelude.declared("_").any(|it| it.is(Kind::Alias) && is_it(c.imported(it, Want::Type)))
            }
            _ => false,
        })
}

/// The trait's declaration of a member of an `impl`.
pub(super) fn declared_by_trait<'a>(c: &Checker<'a>, member: Node<'a>) -> Option<Node<'a>> {
    let base = member.owner().filter(|it| it.is(Kind::Extension))?.bases().next()?;
    c.written(base).class()?.declared(member.name()).next()
}

/// Whether a path that starts in a library, as `String::from` and `Default::default` do, may lead to `member`.
pub(super) fn may_reach<'a>(c: &Checker<'a>, word: Node<'a>, member: Node<'a>) -> bool {
    let named = named_by(word);
    let Some((block, left)) = member.owner().filter(|it| it.is(Kind::Extension)).zip(named.value()) else {
        return false;
    };
    if named.kind() == NodeKind::Member {
        // A box may implement the trait of what it holds, and its own method then comes first.
        let is_wrapper =
            c.type_of(left).class().is_some_and(|it| c.is_library(it) && c.extended_type(block).class() == Some(it));
        return is_wrapper && declared_by_trait(c, member).is_some();
    }
    let is_named = block.bases().any(|base| base.name() == left.name() || block.name() == left.name());
    named.kind() == NodeKind::Path && is_named && !c.is_ours(&c.meaning(word))
}
