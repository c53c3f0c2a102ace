//! The types that satisfy an interface, which they do without naming it.

use foldhash::HashSet;
use symtrail_checker::prelude::*;
use symtrail_outline::{Key, base_name};

/// For an interface, the types that have each of its methods. For one of those methods, its namesakes in those types.
pub(super) fn of<'a>(c: &Checker<'a>, declaration: Node<'a>) -> Vec<Node<'a>> {
    if !declaration.is_function() {
        return implementers(c, declaration);
    }
    let types = declaration.owner().map(|interface| implementers(c, interface)).unwrap_or_default();
    let methods = types
        .into_iter()
        .filter_map(|it| Some(c.afresh().member(&c.own_type(it), declaration.name(), Want::Call).first()?.decl));
    methods.filter(|it| it.child(Field::Receiver).is_some()).collect()
}

/// The namesakes of `method` in the interfaces that its type satisfies.
pub(super) fn implemented_by<'a>(c: &Checker<'a>, method: Node<'a>) -> Vec<Node<'a>> {
    let Some(class) = method.child(Field::Receiver).and_then(|it| c.afresh().declared_type(it).class()) else {
        return Vec::new();
    };
    let (ty, keys) = (c.own_type(class), Key::named(method.name()));
    let files = c.projects(c.origin.file).flat_map(|it| c.files_under(it, &keys)).collect::<Vec<_>>();
    let mut namesakes =
        c.declarations(files, method.name(), |_, it| it.kind == Kind::Method && it.qualifier.is_empty());
    namesakes.retain(|namesake| {
        let interface = namesake.owner().filter(|it| it.is(Kind::Interface) && !c.session.is_out_of_time());
        interface.is_some_and(|it| methods_of(c.afresh(), it).into_iter().all(|wanted| has_method(c, &ty, wanted)))
    });
    namesakes
}

/// Its own, and those of the interfaces that it embeds.
fn methods_of<'a>(c: &Checker<'a>, interface: Node<'a>) -> Vec<Node<'a>> {
    let parts = c.lineage(&c.own_type(interface)).filter_map(|it| it.class());
    parts.flat_map(Node::members).filter(|it| it.is_function()).collect()
}

fn implementers<'a>(c: &Checker<'a>, interface: Node<'a>) -> Vec<Node<'a>> {
    if !interface.is(Kind::Interface) {
        return Vec::new();
    }
    let methods = methods_of(c, interface);
    let files_with =
        |keys: &[Key]| c.projects(c.origin.file).flat_map(|it| c.files_under(it, keys)).collect::<Vec<_>>();
    let files_of_each = methods.iter().map(|it| (it.name(), files_with(&Key::named(it.name()))));
    let Some((rarest, files)) = files_of_each.min_by_key(|(_, files)| files.len()) else { return Vec::new() };

    // A type has the method itself, or embeds a type that has it.
    let owner = |method: Node<'a>| match method.child(Field::Receiver) {
        Some(receiver) => c.afresh().declared_type(receiver).class(),
        None => method.owner().filter(|it| it.is(Kind::Interface)),
    };
    let declared = c.declarations(files, rarest, |_, it| it.kind == Kind::Method).into_iter();
    let mut candidates: Vec<Node> =
        declared.chain(methods.iter().copied().filter(|it| it.name() == rarest)).filter_map(owner).collect();
    let (mut seen, mut searched, mut found) = (HashSet::default(), HashSet::default(), Vec::new());
    while let Some(candidate) = candidates.pop().filter(|_| !c.session.is_out_of_time()) {
        let ty = c.afresh().own_type(candidate);
        if !seen.insert(candidate.id()) || c.member(&ty, rarest, Want::Call).first().is_none() {
            continue;
        }
        if !candidate.is(Kind::Interface) && methods.iter().all(|&method| has_method(c, &ty, method)) {
            found.push(candidate);
        }
        let name = candidate.name();
        let files = if searched.insert(name) { files_with(&[Key::base(name)]) } else { Vec::new() };
        for file in files {
            let embedding =
                c.document(file).outline.symbols().filter(|it| it.bases().any(|base| base_name(base) == name));
            candidates.extend(embedding.filter_map(|it| c.declaration(file, &it)));
        }
    }
    found
}

fn has_method<'a>(c: &Checker<'a>, ty: &Ty<'a>, wanted: Node<'a>) -> bool {
    let is_same = |own: Node<'a>| {
        let (result, other) = (c.result_of(own), c.result_of(wanted));
        let is_open = c.is_generic(&result) || c.is_generic(&other) || c.is_unnamed(&result);
        own.is_function()
            && c.has_parameters_of(own, wanted)
            && (is_open || result.has_constructor_of(&other) != Some(false))
    };
    c.member(ty, wanted.name(), Want::Call).instances().any(|it| is_same(it.decl))
}
