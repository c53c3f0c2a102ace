//! The types that patterns give their variables.

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeKind, Operator};
use symtrail_outline::Kind;

use crate::Checker;
use crate::names::{FoundExt, Want};
use crate::types::{Bound, Form, Shape, Ty, TyExt, Unifier};

impl<'a> Checker<'a> {
    /// The type of the value that `pattern` is matched against.
    pub fn matched_type(&self, pattern: Node<'a>) -> Ty<'a> {
        let Some(parent) = pattern.parent() else { return Ty::default() };
        self.remember(&self.memo.matched, pattern.id(), || match parent.kind() {
            NodeKind::For => self.element_of(&self.type_at(parent, Field::Value), parent),
            NodeKind::Arm => parent.parent().map(|it| self.type_at(it, Field::Value)).unwrap_or_default(),
            NodeKind::Declaration(_) => self.declared_type(parent),
            NodeKind::Let | NodeKind::Is | NodeKind::Assign => {
                let (written, value) =
                    (parent.child(Field::Type).map(|it| self.written(it)).unwrap_or_default(), || {
                        self.type_at(parent, Field::Value)
                    });
                if self.has_holes(&written) { self.filled(&written, &value()) } else { written }
            }
            NodeKind::Tuple => self.element_at(pattern, &self.matched_type(parent)),
            NodeKind::Call => self.payload(parent, pattern),
            NodeKind::Collection(_) => self.element_of(&self.matched_type(parent), parent),
            NodeKind::Entry => match parent.parent() {
                Some(record) if parent.child(Field::Key).is_none() => {
                    let want = if self.conventions(parent).dots_mean_fields { Want::Field } else { Want::Value };
                    self.member_type(&self.record_type(record), parent.name(), want)
                }
                _ => Ty::default(),
            },
            NodeKind::Unary(Operator::Spread) => match parent.parent() {
                Some(tuple) if tuple.kind() == NodeKind::Tuple => {
                    self.builtin(tuple, Builtin::Array, vec![self.element_of(&self.matched_type(tuple), tuple)])
                }
                whole => whole.map(|it| self.matched_type(it)).unwrap_or_default(),
            },
            NodeKind::Binary(_) => {
                let default =
                    || parent.children().nth(1).map(|it| self.without_literals(self.type_of(it))).unwrap_or_default();
                self.matched_type(parent).or_else(|| default().guess_if(true))
            }
            NodeKind::Intersection => {
                match parent.children().find(|it| it.kind() == NodeKind::Record && *it != pattern) {
                    Some(class_pattern) => self.record_type(class_pattern),
                    None => self.matched_type(parent),
                }
            }
            NodeKind::Union => self.matched_type(parent),
            _ => Ty::default(),
        })
    }

    /// The part of a tuple that `pattern` takes. After a rest pattern, parts are counted from the end.
    fn element_at(&self, pattern: Node<'a>, whole: &Ty<'a>) -> Ty<'a> {
        let mut position = pattern.earlier_siblings().count();
        if let (Form::Compound(Shape::Tuple, parts), Some(tuple)) = (whole.form(), pattern.parent())
            && pattern.earlier_siblings().any(|it| it.kind() == NodeKind::Unary(Operator::Spread))
        {
            position = (position + parts.len()).saturating_sub(tuple.children().len());
        }
        self.tuple_part(whole, position, pattern)
    }

    /// The part at `position` of a value that is taken apart.
    pub fn tuple_part(&self, whole: &Ty<'a>, position: usize, at: Node<'a>) -> Ty<'a> {
        let part = |ty: &Ty<'a>| match ty.form() {
            Form::Compound(Shape::Tuple, parts) => parts.get(position).cloned().unwrap_or_default(),
            _ if self.conventions(at).is_dynamic => self.element_of(ty, at),
            // A record is taken apart into the parameters of its constructor, and a list into its elements.
            Form::Class(class) if self.conventions(at).has_overloads => match class.decl.parameters().nth(position) {
                Some(decl) if decl.has(Modifiers::PROPERTY) => self.type_of_bound(&Bound { decl, ..class.clone() }),
                _ => self.element_of(ty, at),
            },
            _ if self.conventions(at).has_overloads => Ty::default(),
            // The value comes with a flag, or several variables share one type.
            _ => ty.clone(),
        };
        Ty::union(self.apparent(whole, Some(at)).alternatives().iter().map(part)).guess_if(whole.is_guess)
    }

    /// The type of one field in a pattern such as `Some(field)`.
    fn payload(&self, call: Node<'a>, pattern: Node<'a>) -> Ty<'a> {
        let Some(callee) = call.value() else { return Ty::default() };
        let variant = callee.name_node().map(|word| self.meaning(word)).unwrap_or_default();
        let made = match variant.first() {
            Some(variant) if variant.decl.is(Kind::Enumerator) => Ty::from(variant.clone()),
            _ => self.written(callee),
        };
        let made = self.as_matched(&made, call);
        let Form::Class(class) = made.form() else {
            return if made.is_known() { self.opaque(self.matched_type(call).arguments()) } else { made };
        };
        let fields: Vec<Node> = class.decl.parameters().collect();
        let types =
            fields.iter().map(|&decl| self.type_of_bound(&Bound { decl, substitution: class.substitution.clone() }));
        let mut position = pattern.earlier_siblings().filter(|it| it.field() == Field::Argument).count();
        if pattern.earlier_siblings().any(|it| it.kind() == NodeKind::Unary(Operator::Spread)) {
            position = (position + fields.len()).saturating_sub(call.all(Field::Argument).count());
        }
        types.into_iter().nth(position).unwrap_or_default().guess_if(variant.is_doubtful())
    }

    /// The class or variant `named` in `pattern`, with the type arguments of the value that is matched.
    pub(crate) fn as_matched(&self, named: &Ty<'a>, pattern: Node<'a>) -> Ty<'a> {
        let Some(class) = named.class() else { return named.clone() };
        let generic = class.owner().filter(|_| class.is(Kind::Enumerator)).unwrap_or(class);
        if self.generics(generic).is_empty() {
            return named.clone();
        }
        let (mut unifier, matched) = (Unifier::new(self, &[generic]), self.matched_type(pattern));
        unifier.unify(&self.own_type(generic), &matched);
        Ty::from(Bound { decl: class, substitution: unifier.bindings(&Default::default()) }).guess_if(matched.is_guess)
    }
}
