//! What one condition says about a type.

use foldhash::HashSet;
use symtrail_ast::{Field, LiteralKind, Node, NodeKind, Operator};

use super::flow::Flow;
use super::references::Reference;
use crate::Checker;
use crate::names::{FoundExt, Want};
use crate::types::{Fit, Form, Ty, TyExt};

impl<'a> Flow<'_, 'a> {
    /// The type once `condition` has turned out true or false.
    pub fn assuming(&self, condition: Node<'a>, is_true: bool) -> Option<Ty<'a>> {
        if !self.is_mentioned_in(condition) {
            return self.before(condition);
        }
        let assuming = |part: Node<'a>, is_true| self.c.step(|| self.assuming(part, is_true));
        let mut operands = condition.children();
        match (condition.kind(), operands.next(), operands.next()) {
            (NodeKind::Unary(Operator::Not), Some(operand), _) => assuming(operand, !is_true),
            (NodeKind::Binary(operator @ (Operator::And | Operator::Or)), Some(left), Some(right)) => {
                if (operator == Operator::And) == is_true {
                    return assuming(right, is_true);
                }
                self.joined([left, right].into_iter().map(|side| assuming(side, is_true)))
            }
            _ => {
                let before = self.after(condition);
                self.tested(condition, is_true, &|| self.or_declared(before.clone())).or(before)
            }
        }
    }

    fn tested(&self, test: Node<'a>, is_true: bool, current: &dyn Fn() -> Ty<'a>) -> Option<Ty<'a>> {
        let c = self.c;
        let mut operands = test.children();
        match (test.kind(), operands.next()?, operands.next()) {
            (NodeKind::Is, subject, Some(class)) if self.is(subject) => {
                let class =
                    if class.field() == Field::Type { c.written(class) } else { c.constructed(&c.type_of(class)) };
                Some(c.by_class(&current(), &class, is_true))
            }
            (NodeKind::Binary(operator @ (Operator::Equal | Operator::NotEqual)), left, Some(right)) => {
                let is_equal = (operator == Operator::Equal) == is_true;
                self.compared(left, &[right], is_equal, current)
                    .or_else(|| self.compared(right, &[left], is_equal, current))
            }
            (NodeKind::Binary(Operator::In), key, Some(object))
                if self.is(object) && key.kind() == NodeKind::Literal(LiteralKind::String) =>
            {
                c.keeping(&current(), |it| c.member(it, key.unquoted(), Want::Value).first().is_some() == is_true)
            }
            (NodeKind::Call, ..) => {
                let (subject, class) = c.dialect_of(test).type_test(c, test).or_else(|| c.predicate(test))?;
                self.is(subject).then(|| c.by_class(&current(), &class, is_true))
            }
            _ => None,
        }
    }

    /// The type if `subject` is one of `constants`, or if it is none of them.
    fn compared(
        &self,
        subject: Node<'a>,
        constants: &[Node<'a>],
        is_equal: bool,
        current: &dyn Fn() -> Ty<'a>,
    ) -> Option<Ty<'a>> {
        let c = self.c;
        let owner = subject.value().filter(|&it| self.is(it))?;
        if subject.kind() == NodeKind::Unary(Operator::TypeOf) {
            let is_named = |it: &Ty<'a>| {
                let class = c.widened(it).class().filter(|&it| c.is_library(it)).map_or("", Node::name).to_lowercase();
                let name =
                    if matches!(&*class, "string" | "number" | "boolean" | "function") { &class } else { "object" };
                constants
                    .iter()
                    .any(|it| it.unquoted() == name || (it.unquoted() == "function" && name == "object" && is_equal))
            };
            let primitive = || match constants {
                [only] if is_equal && only.unquoted() == "string" => Some(c.widened(&c.type_of(*only))),
                _ => None,
            };
            return primitive().or_else(|| c.keeping(&current(), |it| is_named(it) == is_equal));
        }
        Reference::of(owner).filter(|_| subject.kind() == NodeKind::Member)?;
        let values: Vec<Ty> = constants.iter().map(|&it| c.tag_of(it)).collect::<Option<_>>()?;
        c.keeping(&current(), |alternative| {
            let tag = c.member_type(alternative, subject.name(), Want::Value);
            if is_equal {
                return values.iter().any(|value| c.fit(value, &tag) != Fit::No);
            }
            !tag.is_known() || !tag.alternatives().iter().all(|tag| values.iter().any(|value| value.is_same(tag)))
        })
    }

    /// The type in an arm of a match on `subject`.
    pub fn in_arm(&self, arm: Node<'a>, subject: Node<'a>) -> Option<Ty<'a>> {
        let (c, before) = (self.c, self.after(subject));
        let current = || self.or_declared(before.clone());
        let narrowed = if self.is(subject) {
            let class = |pattern: Node<'a>| Some(c.written(pattern.child(Field::Type)?));
            let classes = arm.all(Field::Pattern).map(class).collect::<Option<Vec<Ty>>>().filter(|it| !it.is_empty());
            classes.map(|classes| c.by_class(&current(), &Ty::union(classes), true))
        } else if arm.child(Field::Else).is_some() {
            let others = arm.parent()?.children().filter(|&it| it != arm).flat_map(|it| it.all(Field::Pattern));
            self.compared(subject, &others.collect::<Vec<_>>(), false, &current)
        } else {
            // An arm that does not end with a jump runs on into the next.
            let runs_on =
                |it: &Node<'a>| it.kind() == NodeKind::Arm && it.child(Field::Body).is_some_and(|body| !c.leaves(body));
            let arms = std::iter::once(arm).chain(arm.earlier_siblings().take_while(runs_on).take(super::MAX_SAMPLED));
            self.compared(subject, &arms.flat_map(|it| it.all(Field::Pattern)).collect::<Vec<_>>(), true, &current)
        };
        narrowed.or(before)
    }

    /// The type after a call of a function that asserts something of its argument.
    pub fn asserted(&self, call: Node<'a>) -> Option<Ty<'a>> {
        match self.c.predicate(call) {
            Some((subject, class)) if self.is(subject) => {
                Some(self.c.by_class(&self.or_declared(self.before(call)), &class, true))
            }
            _ => match call
                .child(Field::Argument)
                .filter(|it| matches!(it.kind(), NodeKind::Call | NodeKind::Is | NodeKind::Binary(_)))
            {
                Some(condition) if matches!(call.value()?.name(), "assert" | "invariant") => {
                    self.assuming(condition, true)
                }
                _ => self.before(call),
            },
        }
    }
}

impl<'a> Checker<'a> {
    /// The type of a constant that tells the alternatives of a union apart.
    pub(super) fn tag_of(&self, constant: Node<'a>) -> Option<Ty<'a>> {
        let named = constant.name_node().filter(|_| constant.kind() == NodeKind::Member).map(|it| self.meaning(it));
        match named.as_ref().and_then(FoundExt::first) {
            Some(enumerator) if enumerator.decl.is(symtrail_outline::Kind::Enumerator) => {
                Some(crate::types::Bound::plain(enumerator.decl).into())
            }
            _ => Some(self.type_of(constant)).filter(|it| matches!(it.form(), Form::Literal(..))),
        }
    }

    /// The argument that the signature of `call` says it tests, and the type that it tests for.
    fn predicate(&self, call: Node<'a>) -> Option<(Node<'a>, Ty<'a>)> {
        let selection = self.select(call);
        let signature = selection.signatures.first()?;
        let result = signature.decl.child(Field::Type)?;
        let predicate = result.value().filter(|_| result.kind() == NodeKind::Unary(Operator::Assert)).unwrap_or(result);
        let tested = predicate.value().filter(|_| predicate.kind() == NodeKind::Predicate)?;
        let subject = match self.positional_parameters(signature.decl).position(|it| it.name() == tested.text()) {
            Some(position) => call.all(Field::Argument).nth(position)?,
            None => call.value()?.value()?,
        };
        Some((subject, self.at_call(call, signature, &self.written(predicate.child(Field::Type)?))))
    }

    /// Those alternatives of `ty` that `keep` takes, if that is some and not all of them.
    fn keeping(&self, ty: &Ty<'a>, keep: impl Fn(&Ty<'a>) -> bool) -> Option<Ty<'a>> {
        let apparent = self.apparent(ty, None);
        let all = Some(apparent.alternatives()).filter(|it| it.len() > 1)?;
        let kept: Vec<Ty> = all.iter().filter(|it| keep(it)).cloned().collect();
        (!kept.is_empty() && kept.len() < all.len()).then(|| Ty::union(kept).guess_if(ty.is_guess))
    }

    /// A test of whether a type is, or inherits from, one of the alternatives of `classes`.
    fn is_one_of(&self, classes: &Ty<'a>) -> impl Fn(&Ty<'a>) -> bool {
        let class_of = |ty: &Ty<'a>| match ty.form() {
            Form::Compound(crate::types::Shape::Intersection, parts) => parts.iter().find_map(Ty::class),
            _ => self.widened(ty).class(),
        };
        let ids: HashSet<_> = classes.alternatives().iter().filter_map(class_of).map(Node::id).collect();
        move |ty| {
            let is_listed = |class: Node| ids.contains(&class.id());
            class_of(ty).is_some_and(|class| {
                is_listed(class) || self.ancestors(class).iter().filter_map(Ty::class).any(is_listed)
            })
        }
    }

    /// Those alternatives of `declared` that a value of the type `value` may be.
    pub(super) fn among(&self, declared: &Ty<'a>, value: &Ty<'a>) -> Option<Ty<'a>> {
        let is_declared = self.is_one_of(declared);
        value.alternatives().iter().all(is_declared).then_some(())?;
        self.keeping(declared, |it| value.alternatives().iter().any(self.is_one_of(it)))
    }

    /// A union without the classes that inherit from others in it.
    pub(super) fn without_subtypes(&self, union: Ty<'a>) -> Ty<'a> {
        let is_listed = self.is_one_of(&union);
        let is_subtype = |it: &Ty<'a>| it.class().is_some_and(|class| self.ancestors(class).iter().any(&is_listed));
        self.keeping(&union, |it| !is_subtype(it)).unwrap_or_else(|| union.clone())
    }

    /// `ty`, where the value has turned out to be of the type `class`, or not to be.
    fn by_class(&self, ty: &Ty<'a>, class: &Ty<'a>, is_true: bool) -> Ty<'a> {
        let is_class = self.is_one_of(class);
        if !is_true {
            let is_surely = |it: &Ty<'a>| {
                is_class(it) && (self.has_holes(class) || it.arguments().is_empty() || self.fit(it, class) == Fit::Yes)
            };
            return self.keeping(ty, |it| !is_surely(it)).unwrap_or_else(|| ty.clone());
        }
        let apparent = self.apparent(ty, None);
        let is_narrower = |it: &&Ty<'a>| is_class(it) && (it.arguments().is_empty() || self.has_holes(class));
        let kept: Vec<Ty> = apparent.alternatives().iter().filter(is_narrower).cloned().collect();
        if !kept.is_empty() {
            return Ty::union(kept).guess_if(ty.is_guess);
        }
        let is_subtype = self.is_one_of(&apparent);
        let subtypes: Vec<Ty> = class.alternatives().iter().filter(|it| is_subtype(it)).cloned().collect();
        match apparent.form() {
            _ if !subtypes.is_empty() => Ty::union(subtypes).guess_if(class.is_guess),
            // The value is of both types, and keeps the members that it was known to have.
            Form::Class(own) if !self.is_library(own.decl) && class.alternatives().len() == 1 => {
                Ty::intersection([class.clone(), apparent.clone()])
            }
            _ => class.clone().or_else(|| ty.clone().guess_if(true)),
        }
    }
}
