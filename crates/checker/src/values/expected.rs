//! The type that the place of an expression wants it to have.

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeKind, Operator};

use crate::Checker;
use crate::names::{FoundExt, Want};
use crate::types::{Form, Ty, TyExt};

impl<'a> Checker<'a> {
    /// The type that is wanted of `node`, which gives a lambda its parameters and a record its keys.
    pub fn expected(&self, node: Node<'a>) -> Ty<'a> {
        let Some(parent) = node.parent() else { return Ty::default() };
        self.remember(&self.memo.expected, node.id(), || match (parent.kind(), node.field()) {
            (NodeKind::Call | NodeKind::New, Field::Argument) => self.wanted_of(parent, node),
            (NodeKind::Record, Field::Argument) => self.wanted_in_record(parent, node),
            (NodeKind::Entry, Field::Key) => {
                parent.parent().map(|it| self.as_collection(&self.record_type(it)).argument(0)).unwrap_or_default()
            }
            (NodeKind::Collection(builtin), Field::Argument) => match self.expected(parent) {
                map if builtin == Builtin::Map => Ty::compound(crate::types::Shape::Tuple, map.arguments().to_vec()),
                list if node.kind() == NodeKind::Unary(Operator::Spread) => list,
                list if self.conventions(node).is_structural => {
                    let parts = list
                        .alternatives()
                        .iter()
                        .filter(|it| matches!(it.form(), Form::Compound(..)) || !it.arguments().is_empty());
                    Ty::union(
                        parts
                            .map(|it| self.tuple_part(it, node.earlier_siblings().take(8).count(), node))
                            .filter(Ty::is_known),
                    )
                }
                list => self.element_of(&list, node),
            },
            (NodeKind::Tuple, _) => self.tuple_part(&self.expected(parent), node.earlier_siblings().count(), node),
            (NodeKind::Cast | NodeKind::Satisfies | NodeKind::Let, Field::Value) => match parent.child(Field::Type) {
                Some(written) => self.written(written),
                None if parent.kind() == NodeKind::Cast => self.expected(parent),
                None => Ty::default(),
            },
            (NodeKind::Assign, Field::Value) => match parent.child(Field::Pattern) {
                Some(target) if matches!(target.kind(), NodeKind::Name | NodeKind::Member) => self.named_value(target),
                target => target.map(|it| self.type_of(it)).unwrap_or_default(),
            },
            (NodeKind::Declaration(_), Field::Value) => self.wanted_by_variable(parent),
            (NodeKind::Declaration(_), Field::Body) if parent.is_function() => self.wanted_result(parent),
            (NodeKind::Return, _) => parent.enclosing_function().map(|it| self.wanted_result(it)).unwrap_or_default(),
            (NodeKind::Entry | NodeKind::Block, Field::Value)
            | (NodeKind::If | NodeKind::Arm, Field::Body | Field::Else)
            | (NodeKind::Match, Field::None)
            | (NodeKind::Unary(Operator::Same | Operator::Await | Operator::NonNull | Operator::Spread), _) => {
                self.expected(parent)
            }
            (NodeKind::Binary(Operator::Or | Operator::Coalesce | Operator::And | Operator::Sequence), _) => self
                .expected(parent)
                .or_else(|| node.earlier_siblings().next().map(|it| self.type_of(it)).unwrap_or_default()),
            _ => Ty::default(),
        })
    }

    fn wanted_by_variable(&self, decl: Node<'a>) -> Ty<'a> {
        let declared = decl.name_node().filter(|_| decl.has(Modifiers::REBINDS)).map(|name| self.meaning(name));
        let declared = declared.as_ref().and_then(FoundExt::first).map_or(decl, |it| it.decl);
        self.annotation(declared).map(|it| self.written(it)).unwrap_or_default()
    }

    fn wanted_result(&self, function: Node<'a>) -> Ty<'a> {
        let result = match function.child(Field::Type) {
            Some(written) => self.written(written),
            None => match self.contextual_signature(function) {
                Some(signature) => self.substitute(&self.result_of(signature.decl), &signature.substitution),
                None => return Ty::default(),
            },
        };
        if function.has(Modifiers::ASYNC) { self.awaited(&result) } else { result }
    }

    fn wanted_in_record(&self, record: Node<'a>, part: Node<'a>) -> Ty<'a> {
        let ty = self.record_type(record);
        let (collection, is_keyed) = (self.as_collection(&ty), part.kind() == NodeKind::Entry || part.is_function());
        match () {
            _ if part.kind() == NodeKind::Unary(Operator::Spread) => ty,
            _ if collection.is_known() && !self.conventions(record).is_structural => {
                collection.arguments().last().cloned().unwrap_or_default()
            }
            _ if let Some(key) = part.child(Field::Key) => {
                self.indexed(&ty, &self.tag_of(key).unwrap_or_default(), record)
            }
            _ if is_keyed => self.member_type(
                &ty,
                part.name(),
                if self.conventions(record).dots_mean_fields { Want::Field } else { Want::Value },
            ),
            _ => {
                let mut fields = ty
                    .class()
                    .into_iter()
                    .flat_map(Node::members)
                    .filter(|it| it.is_variable() || it.has(Modifiers::EMBEDDED));
                fields
                    .nth(part.earlier_siblings().filter(|it| it.field() == Field::Argument).count())
                    .map(|it| self.declared_type(it))
                    .unwrap_or_default()
            }
        }
    }

    /// The array or the map that `ty` is, or is made from. Otherwise the unknown type.
    pub fn as_collection(&self, ty: &Ty<'a>) -> Ty<'a> {
        let made_from = self.lineage(ty).take_while(|it| {
            it.class().is_some_and(|it| !it.is(symtrail_outline::Kind::Struct) || self.is_library(it))
        });
        made_from
            .into_iter()
            .find(|it| self.is_builtin(it, Builtin::Array) || self.is_builtin(it, Builtin::Map))
            .unwrap_or_default()
    }
}
