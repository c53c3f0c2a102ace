//! The types of expressions.

mod calls;
mod declarations;
mod expected;
mod flow;
mod functions;
mod narrowing;
mod overloads;
mod patterns;
mod references;

use symtrail_ast::{Builtin, Field, LiteralKind, Modifiers, Node, NodeKind, Operator};
use symtrail_outline::Kind;

pub use overloads::Selection;
pub(crate) use references::{FlowPoints, Reference};

use crate::Checker;
use crate::names::{FoundExt, Want};
use crate::types::{Bound, Form, Shape, Ty, TyExt};

/// How many elements of a literal its type is worked out from.
const MAX_SAMPLED: usize = 16;

impl<'a> Checker<'a> {
    /// The type of the expression `node`. The name of a class has a type of the shape [`Shape::Meta`].
    pub fn type_of(&self, node: Node<'a>) -> Ty<'a> {
        self.remember(&self.memo.values, node.id(), || {
            self.dialect_of(node).special_value(self, node).unwrap_or_else(|| self.common_value(node))
        })
    }

    /// The type of the child of `node` in `field`, or the unknown type.
    pub fn type_at(&self, node: Node<'a>, field: Field) -> Ty<'a> {
        node.child(field).map(|child| self.type_of(child)).unwrap_or_default()
    }

    /// The same without the dialect's hook.
    pub fn common_value(&self, node: Node<'a>) -> Ty<'a> {
        let operand = || self.type_at(node, Field::Value);
        match node.kind() {
            NodeKind::Name | NodeKind::Member => self.narrowed(node).unwrap_or_else(|| self.named_value(node)),
            NodeKind::Path | NodeKind::MethodReference | NodeKind::ImportedName | NodeKind::ModulePath => {
                self.named_value(node)
            }
            NodeKind::This => self.narrowed(node).unwrap_or_else(|| self.this_type(node)),
            NodeKind::Super => self.super_type(node),
            NodeKind::Literal(kind) if node.children().len() == 0 => Ty::literal(kind, self.constant(node, kind)),
            NodeKind::Literal(kind) => self.widened(&Ty::literal(kind, "")),
            NodeKind::Call | NodeKind::New => self.call_result(node),
            NodeKind::Apply => self.instantiated(node),
            NodeKind::Index => self.subscripted(node),
            NodeKind::Record => self.record_value(node),
            NodeKind::Tuple => {
                Ty::compound(Shape::Tuple, node.all(Field::Argument).map(|it| self.type_of(it)).collect())
            }
            NodeKind::Collection(_) if node.has(Modifiers::IN_TYPE) => self.written(node).meta(),
            NodeKind::Collection(builtin) => self.collection(node, builtin),
            NodeKind::Unary(operator) => self.unary(node, operator),
            NodeKind::Binary(operator) => self.binary(node, operator),
            NodeKind::Cast if node.has(Modifiers::IN_TYPE) => self.qualified_type(node).meta(),
            NodeKind::Cast => node.child(Field::Type).map_or_else(operand, |it| self.written(it)),
            NodeKind::Assign | NodeKind::Satisfies | NodeKind::Entry => operand(),
            NodeKind::Is | NodeKind::Let => self.builtin(node, Builtin::Boolean, Vec::new()),
            NodeKind::Block if node.value().is_some() => operand(),
            NodeKind::Block => {
                node.children().next_back().filter(|it| self.leaves(*it)).map_or_else(Ty::null, |_| Ty::never())
            }
            NodeKind::If => self.either([Field::Body, Field::Else].into_iter().filter_map(|field| node.child(field))),
            NodeKind::Match => self.either(
                node.children().filter(|it| it.kind() == NodeKind::Arm).filter_map(|arm| arm.child(Field::Body)),
            ),
            NodeKind::Return | NodeKind::Jump => Ty::never(),
            NodeKind::Union => Ty::union(node.children().map(|it| self.type_of(it))),
            NodeKind::Declaration(_) if node.is_variable() => operand(),
            NodeKind::Declaration(_) => self.type_of_bound(&Bound::plain(node)),
            _ => Ty::default(),
        }
    }

    /// A character keeps its quotes where they give it a type of its own.
    fn constant(&self, node: Node<'a>, kind: LiteralKind) -> &'a str {
        if kind == LiteralKind::String && self.conventions(node).is_dynamic { node.unquoted() } else { node.text() }
    }

    /// The type that a name or a member is declared with.
    pub(crate) fn named_value(&self, node: Node<'a>) -> Ty<'a> {
        let word = if node.kind() == NodeKind::ModulePath { Some(node) } else { node.name_node() };
        let Some(word) = word else { return Ty::default() };
        let owner = if node.kind() == NodeKind::Member {
            self.apparent(&self.type_at(node, Field::Value), None)
        } else {
            Ty::default()
        };
        let found = self.meaning(word);
        let is_composite = match owner.form() {
            Form::Compound(Shape::Union, _) | Form::Computed(_) => true,
            Form::Compound(Shape::Intersection, _) => self.conventions(node).is_structural,
            _ => false,
        };
        match found.first() {
            _ if is_composite => {
                self.member_type(&owner, word.text(), Want::of(word, self)).or_else(|| self.value_type(&found))
            }
            Some(first) if first.decl.is(Kind::Type) && !first.decl.has(Modifiers::DISTINCT) => {
                self.type_named(&found, word, None).meta()
            }
            _ => self.value_type(&found),
        }
    }

    /// `<T as Trait>`, which has the members of the trait.
    fn qualified_type(&self, node: Node<'a>) -> Ty<'a> {
        let [own, of_trait] =
            [Field::Value, Field::Type].map(|field| node.child(field).map(|it| self.written(it)).unwrap_or_default());
        if own.class().is_some() { own } else { Ty::intersection([own, of_trait]) }
    }

    /// A generic class or function with its type arguments. A call reads those of a function itself.
    fn instantiated(&self, node: Node<'a>) -> Ty<'a> {
        let generic = self.type_at(node, Field::Value);
        let is_class = generic.instance().is_known()
            && (node.has(Modifiers::IN_TYPE) || !matches!(generic.instance().form(), Form::External(..)));
        if is_class { self.written(node).meta() } else { generic }
    }

    fn subscripted(&self, node: Node<'a>) -> Ty<'a> {
        let (object, conventions) = (self.type_at(node, Field::Value), self.conventions(node));
        let key = || self.type_at(node, Field::Argument);
        match object.form() {
            Form::Function(_) => object,
            Form::Compound(Shape::Meta, [class]) if !conventions.is_structural && !class.arguments().is_empty() => {
                self.written(node).meta()
            }
            Form::Compound(Shape::Meta, [class]) if class.class().is_some_and(|it| it.is(Kind::Enum)) => class.clone(),
            Form::Compound(Shape::Tuple, parts)
                if let Form::Literal(_, text) = key().form()
                    && let Ok(position) = text.parse::<usize>() =>
            {
                parts.get(position).cloned().unwrap_or_default().guess_if(object.is_guess)
            }
            _ if self.is_builtin(&key(), Builtin::Range) && conventions.dots_mean_fields => object,
            _ => match conventions.index_method {
                Some(method) => self.method_result(&object, method, &[key()]),
                None => self.indexed(&object, &key(), node),
            },
        }
    }

    fn record_value(&self, node: Node<'a>) -> Ty<'a> {
        if self.conventions(node).is_structural && node.child(Field::Type).is_none() {
            return Bound::plain(node).into();
        }
        let ty = self.record_type(node);
        let Form::Class(class) = ty.form() else { return ty };
        let variant_of = class.decl.owner().filter(|_| class.decl.is(Kind::Enumerator));
        let generic = Bound { decl: variant_of.unwrap_or(class.decl), substitution: class.substitution.clone() };
        if self.generics(generic.decl).is_empty()
            || (!generic.arguments().is_empty() && generic.arguments().iter().all(Ty::is_known))
        {
            return Ty::from(generic).guess_if(ty.is_guess);
        }
        let mut unifier = crate::types::Unifier::new(self, &[generic.decl]);
        unifier.give(generic.decl, generic.arguments());
        for entry in node.all(Field::Argument) {
            if let Some(field) = class.decl.declared(entry.name()).next() {
                unifier.unify(&self.declared_type(field), &self.type_of(entry));
            }
        }
        self.substitute(&self.own_type(generic.decl), &unifier.bindings(&Default::default())).guess_if(ty.is_guess)
    }

    fn collection(&self, node: Node<'a>, builtin: Builtin) -> Ty<'a> {
        let is_homogeneous = !self.conventions(node).is_dynamic;
        let elements = node.all(Field::Argument).take(if is_homogeneous { 1 } else { MAX_SAMPLED }).map(|element| {
            let spread = element.value().filter(|_| element.kind() == NodeKind::Unary(Operator::Spread));
            match spread.map(|it| self.type_of(it)) {
                Some(map) if builtin == Builtin::Map => Ty::compound(Shape::Tuple, map.arguments().to_vec()),
                Some(iterable) => self.element_of(&iterable, node),
                None => self.without_literals(self.type_of(element)),
            }
        });
        let elements: Vec<Ty> = elements.collect();
        let joined = |types: Vec<Ty<'a>>| if types.is_empty() { Ty::default() } else { Ty::union(types) };
        let part = |position| {
            joined(elements.iter().map(|it| self.without_literals(self.tuple_part(it, position, node))).collect())
        };
        let arguments = if builtin == Builtin::Map { vec![part(0), part(1)] } else { vec![joined(elements.clone())] };
        self.builtin(node, builtin, arguments)
    }

    fn unary(&self, node: Node<'a>, operator: Operator) -> Ty<'a> {
        let (operand, conventions) = (|| self.type_at(node, Field::Value), self.conventions(node));
        match operator {
            Operator::Not => self.builtin(node, Builtin::Boolean, Vec::new()),
            Operator::TypeOf => self.widened(&Ty::literal(LiteralKind::String, "")),
            Operator::Await => self.awaited(&operand()),
            Operator::Try | Operator::Receive | Operator::Enter => {
                self.method_result(&operand(), conventions.unwrap_method, &[])
            }
            Operator::ClassOf => {
                self.builtin(node, Builtin::Class, node.value().map(|it| self.written(it)).into_iter().collect())
            }
            Operator::Yield => Ty::default(),
            _ => operand(),
        }
    }

    /// What awaiting a value gives. Where anything can be awaited, that may be the value itself.
    pub fn awaited(&self, ty: &Ty<'a>) -> Ty<'a> {
        let method = self.dialect.conventions().await_method;
        let each = ty.alternatives().iter().map(|it| match self.member(it, method, Want::Call).first() {
            Some(_) => self.method_result(it, method, &[]),
            None => it.clone(),
        });
        Ty::union(each).guess_if(ty.is_guess)
    }

    fn binary(&self, node: Node<'a>, operator: Operator) -> Ty<'a> {
        let mut sides = node.children();
        let (Some(left), Some(right)) = (sides.next(), sides.next()) else { return Ty::default() };
        let is_dynamic = self.conventions(node).is_dynamic;
        match operator {
            Operator::Coalesce => self.either([left, right].into_iter()),
            Operator::Or if is_dynamic => self.either([left, right].into_iter()),
            Operator::And if is_dynamic => self.type_of(right),
            Operator::Sequence => self.type_of(right),
            Operator::Arithmetic | Operator::BitOr => self.arithmetic(left, right),
            _ => self.builtin(node, Builtin::Boolean, Vec::new()),
        }
    }

    /// The type of the wider operand. A string is wider than anything.
    fn arithmetic(&self, left: Node<'a>, right: Node<'a>) -> Ty<'a> {
        let string = self.widened(&Ty::literal(LiteralKind::String, ""));
        if matches!(right.kind(), NodeKind::Literal(LiteralKind::String))
            && right.text().starts_with('"')
            && !self.conventions(left).types_are_values
        {
            return string;
        }
        let first = self.without_literals(self.type_of(left));
        let is_library = |ty: &Ty<'a>| ty.class().is_some_and(|it| self.is_library(it) && ty.arguments().is_empty());
        let conventions = self.conventions(left);
        let is_ours = |ty: &Ty<'a>| ty.class().is_some_and(|it| !self.is_library(it));
        // An operator of the project's may give any type.
        let is_overloaded = conventions.has_associated_types || conventions.is_dynamic;
        if is_ours(&first) {
            return first.guess_if(is_overloaded);
        }
        if first.is_same(&string) || !(is_library(&first) || matches!(first.form(), Form::External(_, []))) {
            return first;
        }
        let second = self.without_literals(self.type_of(right));
        let is_wider =
            second.is_same(&string) || (is_library(&second) && self.fit(&first, &second) == crate::types::Fit::Yes);
        if is_ours(&second) {
            second.guess_if(is_overloaded)
        } else if is_wider {
            second
        } else {
            first
        }
    }

    /// The type of a value that is one of several expressions. In most languages they all have the same.
    pub(crate) fn either(&self, branches: impl Iterator<Item = Node<'a>>) -> Ty<'a> {
        let types = branches.map(|branch| self.type_of(branch));
        if self.dialect.conventions().is_dynamic {
            return Ty::union(types.take(4 * MAX_SAMPLED));
        }
        let (mut common, types) = (Ty::never(), types.map(|it| self.without_literals(it)));
        for ty in types.take(4 * MAX_SAMPLED).filter(|it| !matches!(it.form(), Form::Never)) {
            common = match common.form() {
                Form::Never | Form::Null => ty,
                _ if self.dialect.conventions().has_overloads && self.fit(&common, &ty) == crate::types::Fit::Yes => ty,
                _ => self.filled(&common, &ty),
            };
            if !self.has_holes(&common)
                && !matches!(common.form(), Form::Null)
                && !self.dialect.conventions().has_overloads
            {
                break;
            }
        }
        common
    }

    /// What a loop over a value of the type `ty` takes at each turn.
    pub fn element_of(&self, ty: &Ty<'a>, at: Node<'a>) -> Ty<'a> {
        let methods = self.conventions(at).element_methods;
        let element =
            methods.iter().fold(self.apparent(ty, Some(at)), |ty, method| self.method_result(&ty, method, &[]));
        self.dialect_of(at).element(self, ty, &element).unwrap_or(element)
    }

    /// Whether the statement `node` never runs to its end.
    pub(crate) fn leaves(&self, node: Node<'a>) -> bool {
        let leaves = |it: Node<'a>| self.step(|| self.leaves(it));
        match node.kind() {
            NodeKind::Return | NodeKind::Jump => true,
            NodeKind::Block => node.children().next_back().is_some_and(leaves),
            NodeKind::If => [Field::Body, Field::Else].into_iter().all(|field| node.child(field).is_some_and(leaves)),
            _ => false,
        }
    }
}
