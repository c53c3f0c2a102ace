//! What a bare name means: a local, a member of one of the objects that `this` may be, or something at the top level.

use symtrail_checker::prelude::*;

use super::members::{companion, member, or_value};
use super::packages;

/// How far up the tree a search goes. A chain of calls makes a tree as deep as it is long.
const MAX_LEVELS: usize = 64;

/// What `word` means as a value or in a call.
pub(super) fn meaning<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
    if let Some(this) = word.parent().filter(|it| matches!(it.kind(), NodeKind::This | NodeKind::Super)) {
        let scope = labelled(this, word.text());
        return scope
            .map(|it| if it.is_lambda() { Found::of_type(Ty::default()) } else { Found::nodes([it]) })
            .unwrap_or_default();
    }
    let is_reference = word.file.text()[..word.span().start as usize].ends_with("::");
    or_value(if is_reference { Want::Call } else { want }, |want| look_up(c, word, want))
}

fn look_up<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
    let name = word.text();
    if let Some(local) = local(c, word, want) {
        return local;
    }
    let (mut is_doubtful, mut in_library, mut is_in_method) = (false, false, false);
    for scope in word.scopes().take_while(|it| !it.is_module()) {
        // Only initializers see the parameters of the primary constructor.
        let parameter = scope.declared(name).find(|&it| it.is(Kind::Parameter) && c.accepts(it, want));
        if let Some(parameter) = parameter.filter(|_| scope.is_class() && !is_in_method) {
            return Found::nodes([parameter]);
        }
        is_in_method |= scope.is_function() && !scope.is_lambda() && scope.scope().is_some_and(Node::is_class);
        let inherited = scope.is_class().then(|| companion(scope)).flatten().map(|it| c.own_type(it));
        for object in narrowed_receiver(c, scope, word).into_iter().chain(inherited) {
            let found = if object.is_known() { member(c, word, &object, want) } else { Found::default() };
            if found.first().is_some() && (!found.is_guess || object.is_guess) {
                return found.guess_if(is_doubtful);
            }
            is_doubtful |= !object.is_known() || !found.gaps.is_empty();
            in_library |= !found.is_empty() && !found.is_doubtful();
        }
    }
    let found = top_level(c, word, want);
    let is_class = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    found.or(|| if in_library { c.external(name) } else { Found::default() }).guess_if(is_doubtful && !is_class)
}

/// A local wins over every member. `it` and `field` are locals that nothing declares.
fn local<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Option<Found<'a>> {
    let name = word.text();
    for scope in word.scopes().take_while(|it| !it.is_module()).filter(|it| !it.is_class() && !it.is(Kind::Enumerator))
    {
        let is_seen = |it: &Node<'a>| it.child(Field::Receiver).is_none() && c.accepts(*it, want);
        let mut visible = scope.visible(name, word.span().start).rev().filter(is_seen);
        match visible.next() {
            Some(function) if function.is_function() => {
                return Some(Found::nodes([function].into_iter().chain(visible.take_while(|it| it.is_function()))));
            }
            Some(variable) => return Some(Found::nodes([variable])),
            None => {}
        }
        if name == "it" && scope.is_lambda() && scope.has(Modifiers::OPTIONAL) {
            match c.contextual_signature(scope) {
                Some(signature) if signature.decl.parameters().count() != 1 => {}
                Some(signature) => {
                    return Some(Found::of_type(c.parameter_type(&signature, 0).guess_if(c.expected(scope).is_guess)));
                }
                None => return Some(Found::of_type(Ty::default())),
            }
        }
    }
    let property = (name == "field").then(|| word.ancestors().take(MAX_LEVELS).find(|it| it.is(Kind::Field)))?;
    property.map(|it| Found::of_type(c.declared_type(it)))
}

/// The overloads of a function may be in several files and packages.
fn top_level<'a>(c: &Checker<'a>, word: Node<'a>, want: Want) -> Found<'a> {
    let name = word.text();
    let outermost = word.scopes().take_while(|it| !it.is_module()).last().unwrap_or(word);
    let found = c.in_scopes(outermost, name, want);
    if found.first().is_none() {
        return super::dialect::Kotlin.global(c, word, name, want).or(|| found);
    }
    let Some(first) = found.first().map(|it| it.decl).filter(|it| !it.is_class() && !it.is(Kind::Type)) else {
        return found;
    };
    let is_plain = |it: &Node<'a>| it.child(Field::Receiver).is_none() && c.accepts(*it, want);
    let mut plain: Vec<Node> = packages::visible(c, word, name).into_iter().filter(is_plain).collect();
    match plain.first() {
        _ if first.owner().is_some_and(|it| !it.is_module()) => return found,
        None if is_plain(&first) => return found,
        None => return c.outside_unless_declared(word, name).guess_if(true),
        Some(nearest) if !nearest.is_function() => plain.truncate(1),
        Some(_) => {}
    }
    Found::nodes(plain).guess_if(found.is_doubtful())
}

/// The type of the object that `scope` gives to the code in it, if it gives one.
pub(super) fn receiver<'a>(c: &Checker<'a>, scope: Node<'a>) -> Option<Ty<'a>> {
    if scope.is_class() || scope.is(Kind::Enumerator) {
        return Some(c.own_type(scope));
    }
    if let Some(written) = scope.child(Field::Receiver) {
        let class = written.value().filter(|_| written.name() == "Companion");
        return Some(class.map_or_else(|| c.written(written), |it| c.written(it).meta()));
    }
    let signature = scope.is_lambda().then(|| c.contextual_signature(scope))??;
    let written = c.written(signature.decl.child(Field::Receiver)?);
    Some(c.substitute(&written, &signature.substitution).guess_if(c.expected(scope).is_guess))
}

/// The same at the node `at`, which may follow a test such as `this is Pot`.
fn narrowed_receiver<'a>(c: &Checker<'a>, scope: Node<'a>, at: Node<'a>) -> Option<Ty<'a>> {
    let declared = receiver(c, scope)?;
    let is_this = |subject: Option<Node>| subject.is_some_and(|it| it.kind() == NodeKind::This);
    let parts = std::iter::once(at).chain(at.ancestors()).take_while(|&it| it != scope).take(MAX_LEVELS);
    let mut tests = parts.filter_map(|part| {
        let holder = part.parent()?;
        let test = match (holder.kind(), part.field()) {
            (NodeKind::Arm, Field::Body)
                if holder.all(Field::Pattern).count() == 1 && is_this(holder.parent()?.value()) =>
            {
                return holder.child(Field::Pattern)?.child(Field::Type);
            }
            (NodeKind::If | NodeKind::Arm, Field::Body) => holder.child(Field::Condition)?,
            (NodeKind::Binary(Operator::And), _) => part.earlier_siblings().next()?,
            _ => return None,
        };
        let is_and = |it: &Node| it.kind() == NodeKind::Binary(Operator::And);
        let mut firsts =
            std::iter::successors(Some(test), |it| Some(*it).filter(is_and)?.children().next()).take(MAX_LEVELS);
        firsts.find(|it| it.kind() == NodeKind::Is && is_this(it.value()))?.child(Field::Type)
    });
    Some(tests.next().map_or(declared.clone(), |tested| Ty::intersection([c.written(tested), declared])))
}

/// The type of `this`, unless it is plainly the object of the class or the function around it.
pub(super) fn this<'a>(c: &Checker<'a>, this: Node<'a>) -> Option<Ty<'a>> {
    let scope = match this.value() {
        Some(label) => labelled(this, label.text()),
        None => this.scopes().find(|&it| receiver(c, it).is_some()),
    };
    let is_common = |it: Node| this.value().is_none() && (it.is_class() || (it.is_function() && !it.is_lambda()));
    match scope {
        Some(scope) if is_common(scope) && !scope.has(super::parser::SINGLETON) => None,
        scope => Some(scope.and_then(|it| narrowed_receiver(c, it, this)).unwrap_or_default()),
    }
}

/// The scope that `this@label` names. A lambda has the name of the function that it is passed to.
fn labelled<'a>(this: Node<'a>, label: &str) -> Option<Node<'a>> {
    let callee = |lambda: Node<'a>| lambda.parent_if(NodeKind::Call).and_then(Node::value).map_or("", Node::name);
    this.scopes().find(|&scope| label == if scope.is_lambda() { callee(scope) } else { scope.name() })
}
