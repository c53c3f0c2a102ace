//! What the assignments and conditions before a place say about the type of a variable there.
//!
//! The search goes backwards from the place, and visits only the statements that mention the variable.

use std::cell::OnceCell;
use std::rc::Rc;

use symtrail_ast::{Field, Modifiers, Node, NodeKind, Operator};
use symtrail_outline::Span;

use super::references::{FlowPoints, Reference, is_assertion, is_flow_boundary};
use crate::Checker;
use crate::names::FoundExt;
use crate::types::{Form, Shape, Ty, TyExt};

/// The search for one use of a reference. Throughout, `None` stands for the type that it is declared with.
pub(super) struct Flow<'c, 'a> {
    pub c: &'c Checker<'a>,
    pub reference: Reference<'a>,
    usage: Node<'a>,
    points: Rc<FlowPoints<'a>>,
    /// The declaration of the reference's variable. A namesake in an inner block is another variable.
    variable: Option<Node<'a>>,
    declared: OnceCell<Ty<'a>>,
}

impl<'a> Checker<'a> {
    /// The type of a name or a member at `usage`, if that differs from the one that it is declared with.
    pub(super) fn narrowed(&self, usage: Node<'a>) -> Option<Ty<'a>> {
        let is_read = usage.field() != Field::Pattern && !usage.has(Modifiers::IN_TYPE);
        let reference = (self.conventions(usage).narrows && is_read).then(|| Reference::of(usage))??;
        let function = usage.scopes().find(|&it| is_flow_boundary(it))?;
        let points = self.remember(&self.memo.flow_points, function.id(), || Rc::new(FlowPoints::of(function)));
        let is_only_declared = |it: &Vec<Node>| matches!(&it[..], [only] if only.is_variable() && only.value().is_none_or(|_| only.declared_type().is_none()) && only.child(Field::Receiver).is_none());
        if !points.tests.contains_key(&reference) && points.assignments.get(&reference).is_none_or(is_only_declared) {
            return None;
        }
        let variable = self.variable_of(usage, reference);
        Flow { c: self, reference, usage, points, variable, declared: OnceCell::new() }.before(usage)
    }

    fn variable_of(&self, mention: Node<'a>, reference: Reference<'a>) -> Option<Node<'a>> {
        let root = mention.descendants().find(|it| matches!(it.kind(), NodeKind::Name | NodeKind::Identifier));
        self.meaning(root.filter(|it| it.text() == reference.root())?).first().map(|it| it.decl)
    }
}

impl<'a> Flow<'_, 'a> {
    pub fn declared(&self) -> &Ty<'a> {
        let is_this = self.usage.kind() == NodeKind::This;
        self.declared
            .get_or_init(|| if is_this { self.c.this_type(self.usage) } else { self.c.named_value(self.usage) })
    }

    pub fn or_declared(&self, ty: Option<Ty<'a>>) -> Ty<'a> {
        ty.unwrap_or_else(|| self.declared().clone())
    }

    /// Whether `node` spells the reference.
    pub fn is(&self, node: Node<'a>) -> bool {
        Reference::of(node) == Some(self.reference) && self.c.variable_of(node, self.reference) == self.variable
    }

    /// The last assignment in `span` to the reference, or to one that it is a member of.
    fn last_assignment(&self, span: Span) -> Option<Node<'a>> {
        let references = std::iter::successors(Some(self.reference), |it| it.owner());
        references.filter_map(|it| last_in(self.points.assignments.get(&it)?, span)).max_by_key(|it| it.span().start)
    }

    fn last_point(&self, span: Span) -> Option<Node<'a>> {
        let test = self.points.tests.get(&self.reference).and_then(|tests| last_in(tests, span));
        test.into_iter().chain(self.last_assignment(span)).max_by_key(|it| it.span().start)
    }

    pub fn is_mentioned_in(&self, node: Node<'a>) -> bool {
        self.last_point(node.span()).is_some()
    }

    /// The type when `node` starts to run.
    pub fn before(&self, mut node: Node<'a>) -> Option<Ty<'a>> {
        loop {
            let parent = node.parent()?;
            let condition = matches!(parent.kind(), NodeKind::If | NodeKind::While | NodeKind::Arm)
                .then(|| parent.child(Field::Condition))
                .flatten();
            let guard = match (parent.kind(), node.field()) {
                (NodeKind::If | NodeKind::While | NodeKind::Arm, Field::Body) => condition.map(|it| (it, true)),
                (NodeKind::If, Field::Else) => condition.map(|it| (it, false)),
                (NodeKind::Binary(operator @ (Operator::And | Operator::Or)), _) => {
                    node.earlier_siblings().next().map(|left| (left, operator == Operator::And))
                }
                // The element of a comprehension comes before its clauses.
                (NodeKind::Block, Field::Value) if node.earlier_siblings().next().is_none() => {
                    parent.all(Field::Condition).next_back().map(|it| (it, true))
                }
                _ => None,
            };
            if let Some((condition, is_true)) = guard.filter(|it| self.is_mentioned_in(it.0)) {
                return self.c.step(|| self.assuming(condition, is_true));
            }
            match parent.kind() {
                NodeKind::Arm if node.field() != Field::Pattern => {
                    if let Some(subject) = parent.parent()?.value().filter(|&it| self.is_mentioned_in(it)) {
                        return self.c.step(|| self.in_arm(parent, subject));
                    }
                }
                NodeKind::For | NodeKind::While if node.field() != Field::Value => {
                    if let Some(assignment) = self.last_assignment(parent.span()) {
                        let is_loop_variable =
                            parent.child(Field::Pattern).is_some_and(|it| it.span().contains(assignment.span().start));
                        return (is_loop_variable && self.is(assignment)).then(|| self.assigned(assignment))?;
                    }
                }
                NodeKind::Block | NodeKind::Group | NodeKind::File | NodeKind::Binary(Operator::Sequence) => {
                    if let Some(point) = self.last_point(Span::new(parent.span().start, node.span().start)) {
                        let statement =
                            std::iter::once(point).chain(point.ancestors()).find(|it| it.parent() == Some(parent))?;
                        return self.after(statement);
                    }
                }
                // A lambda may run later, when a variable has been given another value.
                _ if parent.is_function()
                    && self.last_assignment(Span::new(parent.span().start, u32::MAX)).is_some() =>
                {
                    return None;
                }
                _ => {}
            }
            if is_flow_boundary(parent) || Some(parent) == self.variable.and_then(Node::owner) {
                return None;
            }
            node = parent;
        }
    }

    /// The type when `node` has run to its end.
    pub fn after(&self, node: Node<'a>) -> Option<Ty<'a>> {
        if !self.is_mentioned_in(node) {
            return self.c.step(|| self.before(node));
        }
        let key = (node.id(), self.reference, self.variable.map(Node::id));
        self.c.remember(&self.c.memo.flows, key, || match node.kind() {
            NodeKind::Block => {
                let point = self.last_point(node.span())?;
                self.after(std::iter::once(point).chain(point.ancestors()).find(|it| it.parent() == Some(node))?)
            }
            NodeKind::If => {
                let condition = node.child(Field::Condition)?;
                let branch = |field, is_true| match node.child(field) {
                    Some(branch) if self.c.leaves(branch) => None,
                    Some(branch) => Some(self.after(branch)),
                    None => Some(self.assuming(condition, is_true)),
                };
                self.joined(branch(Field::Body, true).into_iter().chain(branch(Field::Else, false)))
            }
            NodeKind::Unary(Operator::Assert) => self.assuming(node.value()?, true),
            NodeKind::Call if is_assertion(node) => self.asserted(node),
            _ => match self.last_assignment(node.span()) {
                None => self.before(node),
                Some(_) if node.is_function() || node.is_class() => self.before(node),
                // Such a statement may stop before its last assignment, or not run at all.
                Some(last)
                    if matches!(node.kind(), NodeKind::Group | NodeKind::For | NodeKind::While | NodeKind::Match) =>
                {
                    let is_first =
                        self.last_assignment(Span::new(0, last.span().start)).is_none() && last.is_variable();
                    if is_first { self.assigned(last) } else { None }
                }
                Some(last) => self.assigned(last),
            },
        })
    }

    /// The type where several ways meet.
    pub fn joined(&self, ways: impl Iterator<Item = Option<Ty<'a>>>) -> Option<Ty<'a>> {
        let types = ways.collect::<Option<Vec<Ty>>>()?;
        (!types.is_empty()).then(|| self.c.without_subtypes(Ty::union(types)))
    }

    fn assigned(&self, assignment: Node<'a>) -> Option<Ty<'a>> {
        let c = self.c;
        if Reference::of(assignment) != Some(self.reference) {
            return None;
        }
        if !self.is(assignment) {
            return c.step(|| self.before(assignment));
        }
        let has_value = assignment.value().is_some()
            || assignment.has(Modifiers::IN_PATTERN)
            || assignment.field() == Field::Pattern;
        let target = self.usage.name_node().map(|it| c.meaning(it)).unwrap_or_default();
        let target = target
            .first()
            .map(|it| it.decl)
            .filter(|it| it.is_variable() && has_value && !assignment.is(symtrail_outline::Kind::Parameter))?;
        let value = || c.assigned_type(assignment);
        if c.annotation(target).is_none() {
            let takes_any = c.conventions(assignment).types_are_values
                || (target.value().is_none()
                    && !target.has(Modifiers::IN_PATTERN)
                    && target.is(symtrail_outline::Kind::Variable));
            let value = value();
            if !takes_any {
                // Without a compiler to check it, the variable may be given an object of any class.
                let is_other = value.class().is_some_and(|it| {
                    it.is_class() && c.ancestor(&value, self.declared().class().unwrap_or(it)).is_none()
                });
                return is_other.then(|| Ty::union([self.declared().clone(), value]));
            }
            return Some(if c.has_holes(&value) && value.is_known() {
                c.filled(&value, self.declared())
            } else {
                value
            });
        }
        let (declared, value) = (self.declared(), value());
        match (declared.form(), value.form()) {
            (Form::Unknown, _) => Some(value.guess_if(true)),
            (_, Form::Class(class))
                if c.conventions(assignment).types_are_values && !c.is_library(class.decl) && !value.is_guess =>
            {
                Some(c.filled(&value, declared))
            }
            (Form::Compound(Shape::Union, _), Form::Class(_) | Form::Compound(Shape::Union, _)) if !value.is_guess => {
                c.among(declared, &value)
            }
            _ => None,
        }
    }
}

fn last_in<'a>(nodes: &[Node<'a>], span: Span) -> Option<Node<'a>> {
    nodes[..nodes.partition_point(|it| it.span().start < span.end)]
        .last()
        .copied()
        .filter(|it| it.span().start >= span.start)
}
