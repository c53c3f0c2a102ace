//! Java's classes as Kotlin sees them.

use symtrail_checker::prelude::*;
use symtrail_lang::Language;

use crate::java::accessors::accessor_name;

/// The classes of Java's library that go by another name in Kotlin's.
const MAPPED: [(&str, &str); 13] = [
    ("boolean", "Boolean"),
    ("byte", "Byte"),
    ("char", "Char"),
    ("Character", "Char"),
    ("short", "Short"),
    ("int", "Int"),
    ("Integer", "Int"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
    ("void", "Unit"),
    ("Object", "Any"),
    ("__Array", "Array"),
];

fn kotlin_name(name: &str) -> &str {
    MAPPED.iter().find(|(java, _)| *java == name).map_or(name, |(_, kotlin)| kotlin)
}

/// The class of Kotlin's library that stands for `ty`, if that is one of Java's. Otherwise `ty` itself.
pub(super) fn mapped<'a>(c: &Checker<'a>, at: Node<'a>, ty: Ty<'a>) -> Ty<'a> {
    let class = ty.class().filter(|&it| c.is_library(it) && it.file.language == Language::Java);
    let own =
        class.map(|it| c.library_class(at, kotlin_name(it.name()), ty.arguments().to_vec()).guess_if(ty.is_guess));
    own.filter(|it| it.class().is_some()).unwrap_or(ty)
}

pub(super) fn array_element<'a>(c: &Checker<'a>, ty: &Ty<'a>) -> Option<Ty<'a>> {
    c.is_builtin(ty, Builtin::Array).then(|| ty.argument(0).guess_if(ty.is_guess))
}

/// How a class of one library fits one of the other.
pub(super) fn conversion(from: &str, to: &str) -> Option<Fit> {
    let (from, to) = (kotlin_name(from), kotlin_name(to));
    let is_collection = ["List", "Set", "Collection"].iter().any(|it| from.ends_with(it));
    let fits = from == to || (is_collection && to == "Iterable") || (from, to) == ("String", "CharSequence");
    fits.then_some(Fit::Yes).or(((from, to) == ("Int", "Long")).then_some(Fit::Converted))
}

/// The getter or the setter that `word` stands for, as `level` does for `getLevel()` and `isFull` for `isFull()`.
pub(super) fn accessor<'a>(c: &Checker<'a>, object: &Ty<'a>, word: Node<'a>) -> Found<'a> {
    let is_java = |class: &Node| class.file.language == Language::Java;
    let classes: Vec<Node> = c.lineage(object).filter_map(|it| it.class()).filter(is_java).collect();
    let named = named_by(word);
    let is_assigned = named.field() == Field::Pattern && named.parent_if(NodeKind::Assign).is_some();
    let wanted = accessor_name(if is_assigned { "set" } else { "get" }, word.text());
    let Some(method) = classes.iter().find_map(|class| class.declared(&wanted).next()) else { return Found::default() };
    let found = c.member(object, method.name(), Want::Call);
    let is_accessor = |it: &&Bound| it.decl.parameters().count() == usize::from(is_assigned) && is_java(&it.decl);
    let accessor = found.instances().find(is_accessor).map(|it| Found::decls([it.decl], &it.substitution));
    accessor.unwrap_or_default().guess_if(found.is_doubtful())
}
