//! What follows a dot: a member, a Java accessor, or an extension.

use symtrail_checker::prelude::*;
use symtrail_frontend::prefer;
use symtrail_lang::Language;
use symtrail_sema::Referent;

use super::{java, names, packages};

/// What the member `word` means. `None` if it is in a package.
pub(super) fn accessed<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Option<Found<'a>> {
    let access = named_by(word);
    let mut object = c.type_at(access, Field::Value);
    if matches!(object.form(), Form::Package(..)) {
        return None;
    }
    if access.kind() == NodeKind::MethodReference {
        object = object.instance().or_else(|| object.clone());
    }
    Some(or_value(want, |want| member(c, word, &object, want)))
}

/// What `find` gives for `want`. A call that finds no function may be of a variable that holds one.
pub(super) fn or_value<'a>(want: Want, find: impl Fn(Want) -> Found<'a>) -> Found<'a> {
    let found = find(want);
    if want != Want::Call || found.first().is_some() {
        return found;
    }
    Some(find(Want::Value))
        .filter(|value| value.first().is_some_and(|it| it.decl.file.language == Language::Kotlin || it.decl.is_class()))
        .unwrap_or(found)
}

/// What an object of the type `object` has under the name `word`, with the extensions that are in sight there.
pub(super) fn member<'a>(c: &Checker<'a>, word: Node<'a>, object: &Ty<'a>, want: Want) -> Found<'a> {
    let (name, object) = (word.text(), java::mapped(c, word, object.clone()));
    let owner = c.apparent(&object, Some(word));
    let mut found = c.member(&owner, name, want);
    found
        .referents
        .retain(|it| !matches!(it, Referent::Declared(bound) if bound.decl.child(Field::Receiver).is_some()));
    let is_java_field =
        found.first().is_some_and(|it| it.decl.is(Kind::Field) && it.decl.file.language == Language::Java);
    if want == Want::Value && (found.first().is_none() || is_java_field) {
        let accessor = java::accessor(c, &owner, word);
        if !accessor.is_empty() {
            return accessor;
        }
    }
    let fits_call = call_of(word).is_none_or(|call| c.takes_count(call, &found));
    if found.first().is_some() && !found.is_guess && fits_call && (c.is_ours(&found) || want == Want::Value) {
        return found;
    }
    if let Some(implied) = implied_member(c, &owner, name, want).filter(|_| found.first().is_none()) {
        return implied;
    }
    let mut added = extensions(c, word, &object, want);
    if added.is_empty() || (found.first().is_some() && fits_call && added.is_guess) {
        return found;
    }
    // The model writes most of the library's extensions as members, which are overloads beside the project's.
    added.referents.extend(found.instances().filter(|it| c.is_library(it.decl)).cloned().map(Referent::Declared));
    added
}

/// What a class has without declaring it: what its companion inherits, and the `copy` of a data class.
fn implied_member<'a>(c: &Checker<'a>, owner: &Ty<'a>, name: &'a str, want: Want) -> Option<Found<'a>> {
    if let Form::Class(class) = owner.form() {
        let is_copy = name == "copy" && class.decl.parameters().next().is_some() && !c.is_library(class.decl);
        return is_copy.then(|| Found::decls([class.decl], &class.substitution).guess_if(owner.is_guess));
    }
    let class = owner.instance().class().filter(|&it| !c.is_library(it))?;
    Some(c.member(&c.own_type(companion(class)?), name, want)).filter(|found| c.is_ours(found))
}

/// The header of the companion of `class`, if that has bases.
pub(super) fn companion(class: Node) -> Option<Node> {
    let groups = class.child(Field::Body)?.children().filter(|it| it.kind() == NodeKind::Group);
    groups.filter_map(|it| it.children().find(|it| it.has(Modifiers::EMBEDDED))).find(|it| it.bases().next().is_some())
}

fn extensions<'a>(c: &Checker<'a>, word: Node<'a>, object: &Ty<'a>, want: Want) -> Found<'a> {
    let name = word.text();
    let mut candidates: Vec<Node> = Vec::new();
    for scope in word.scopes().take_while(|it| !it.is_module()) {
        candidates.extend(scope.declared(name));
        let classes =
            names::receiver(c, scope).into_iter().flat_map(|it| c.lineage(&c.apparent(&it, None)).collect::<Vec<_>>());
        candidates
            .extend(classes.filter_map(|it| it.class()).filter(|&it| it != scope).flat_map(|it| it.declared(name)));
    }
    candidates.extend(packages::visible(c, word, name));
    let is_of_companion = |it: &Node| it.child(Field::Receiver).is_some_and(|it| it.name() == "Companion");
    candidates.retain(|&it| it.child(Field::Receiver).is_some() && c.accepts(it, want));
    if let Some(class) = object.instance().class() {
        let extended = |it: &Node<'a>| Some(c.written(it.child(Field::Receiver)?.value()?));
        candidates.retain(|it| is_of_companion(it) && extended(it).and_then(|it| it.class()) == Some(class));
        return Found::nodes(candidates);
    }
    candidates.retain(|it| !is_of_companion(it));
    let mut found = c.extending(object, candidates);
    if !object.is_known() {
        // Only a function such as `let` surely applies, and only if the project has no member of its name.
        prefer(&mut found.referents, |it| matches!(it, Referent::Declared(bound) if c.is_library(bound.decl)));
        found.is_guess = c.outside_unless_declared(word, name).is_empty();
    }
    found
}
