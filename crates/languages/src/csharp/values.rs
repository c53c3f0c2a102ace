//! The types of expressions and variables, where C# has more rules than the common ones.

use symtrail_checker::prelude::*;
use symtrail_frontend::prefer;

pub(super) fn value<'a>(c: &Checker<'a>, node: Node<'a>) -> Option<Ty<'a>> {
    match node.kind() {
        NodeKind::New if node.value().is_none() => Some(target_type(c, node)),
        NodeKind::Record if node.children().any(|it| it.has(Modifiers::PROPERTY)) => Some(Bound::plain(node).into()),
        // `[a, b]` can be any collection.
        NodeKind::Collection(Builtin::Array) if !node.has(Modifiers::IN_TYPE) && node.text().starts_with('[') => {
            Some(Ty::default())
        }
        NodeKind::Index => Some(indexed(c, node)),
        NodeKind::Unary(Operator::ClassOf) => Some(c.builtin(node, Builtin::Class, Vec::new())),
        // `out Pot pot`
        NodeKind::Declaration(Kind::Variable) => node.declared_type().map(|it| c.written(it)),
        _ => None,
    }
}

/// What `new(…)` makes. As an argument it has no type yet, so that it does not choose between overloads.
fn target_type<'a>(c: &Checker<'a>, creation: Node<'a>) -> Ty<'a> {
    match creation.parent() {
        Some(property) if property.is(Kind::Field) => c.declared_type(property),
        Some(initializer) if initializer.kind() == NodeKind::Record => element(c, &c.record_type(initializer)),
        Some(holder) if holder.kind() == NodeKind::Return || holder.is_function() => c.awaited(&c.expected(creation)),
        _ => c.expected(creation),
    }
}

fn indexed<'a>(c: &Checker<'a>, node: Node<'a>) -> Ty<'a> {
    let (object, key) = (c.type_at(node, Field::Value), node.child(Field::Argument));
    if key.is_some_and(|it| it.kind() == NodeKind::Collection(Builtin::Range) || it.text().starts_with("..")) {
        return object;
    }
    let found = c.member(&c.apparent(&object, Some(node)), special_names::INDEX, Want::Any);
    let mut indexers: Vec<&Bound> = found.instances().collect();
    if indexers.len() > 1 {
        let key = c.type_at(node, Field::Argument);
        prefer(&mut indexers, |it| c.fit(&key, &c.parameter_type(it, 0)) != Fit::No);
    }
    let result = indexers.first().map_or_else(|| c.value_type(&found), |it| c.type_of_bound(it));
    result.guess_if(found.is_doubtful())
}

/// What `foreach` takes from a value of the type `ty`.
pub(super) fn element<'a>(c: &Checker<'a>, ty: &Ty<'a>) -> Ty<'a> {
    let enumerator = c.method_result(&c.apparent(ty, None), "GetEnumerator", &[]);
    c.member_type(&enumerator, "Current", Want::Value)
}

/// The type of a variable that is written without one, where its place gives it.
pub(super) fn declared<'a>(c: &Checker<'a>, declaration: Node<'a>) -> Option<Ty<'a>> {
    let parent = declaration.parent().filter(|_| declaration.declared_type().is_none())?;
    match parent.kind() {
        NodeKind::Declaration(Kind::Extension) if declaration.is(Kind::Parameter) => Some(c.extended_type(parent)),
        NodeKind::Tuple if parent.has(Modifiers::IN_TYPE) => Some(c.written(declaration)),
        // `out var pot`
        NodeKind::Call | NodeKind::New => Some(c.expected(declaration)),
        NodeKind::Entry if parent.parent_if(NodeKind::Call).is_some() => Some(c.expected(parent)),
        _ => None,
    }
}
