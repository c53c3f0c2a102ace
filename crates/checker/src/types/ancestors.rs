//! What a class inherits from.

use std::rc::Rc;

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeId, NodeKind, Operator};
use symtrail_outline::Kind;

use super::{Bound, Form, Shape, Ty, TyExt, TypeBindings, Unifier};
use crate::Checker;

/// No real class has so many.
const MAX_ANCESTORS: usize = 200;

impl<'a> Checker<'a> {
    /// The declarations that make up `class`, itself first.
    pub fn parts(&self, class: Node<'a>) -> Rc<[Node<'a>]> {
        let parts = self.remember(&self.memo.parts, class.id(), || {
            let others = if class.is_class() { self.dialect_of(class).other_parts(self, class) } else { Vec::new() };
            std::iter::once(class).chain(others.into_iter().filter(|&part| part != class)).collect()
        });
        if parts.is_empty() { Rc::new([class]) } else { parts }
    }

    /// The bases of `class` and theirs, in terms of its own parameters and in the order in which members are looked for.
    /// One that could not be followed is the unknown type.
    pub fn ancestors(&self, class: Node<'a>) -> Rc<[Ty<'a>]> {
        self.remember(&self.memo.ancestors, class.id(), || {
            let bases = self.direct_bases(class);
            let is_by_depth = self.conventions(class).shallowest_base_wins;
            let mut all: Vec<Ty> = if is_by_depth { bases.clone() } else { Vec::new() };
            for base in bases.iter().take(MAX_ANCESTORS) {
                let mut inherited: Vec<Ty> = self.lineage(base).filter(|it| it.class() != Some(class)).collect();
                let is_among = |list: &[Ty<'a>], ty: &Ty<'a>| {
                    !matches!(ty.form(), Form::Computed(_))
                        && list.iter().any(|it| it.has_constructor_of(ty) == Some(true))
                };
                if is_by_depth {
                    inherited.retain(|it| !is_among(&all, it));
                } else {
                    // A base that two others share comes after both.
                    all.retain(|it| !is_among(&inherited, it));
                }
                all.extend(inherited);
                all.truncate(MAX_ANCESTORS);
            }
            all.into()
        })
    }

    /// `ty`, and then its ancestors with the arguments that it gives them. They are worked out only when reached.
    pub fn lineage(&self, ty: &Ty<'a>) -> impl Iterator<Item = Ty<'a>> + use<'_, 'a> {
        let own = ty.clone();
        let inherited = std::iter::once(ty.clone()).flat_map(move |ty| {
            let (ancestors, bindings) = match ty.form() {
                Form::Class(class) => (self.ancestors(class.decl), self.with_object(class, &ty)),
                _ => Default::default(),
            };
            (0..ancestors.len()).map(move |index| self.substitute(&ancestors[index], &bindings).guess_if(ty.is_guess))
        });
        std::iter::once(own).chain(inherited)
    }

    /// The bindings of `class`, with unknown arguments if it has none, and with `object` as the type of the object.
    pub fn with_object(&self, class: &Bound<'a>, object: &Ty<'a>) -> TypeBindings<'a> {
        let mut bindings = class.substitution.clone();
        if bindings.arguments(class.decl.id()).is_none() && !self.generics(class.decl).is_empty() {
            bindings = bindings.with(class.decl.id(), Vec::new());
        }
        let is_anonymous = class.decl.name().is_empty();
        if is_anonymous { bindings } else { bindings.with(NodeId::NONE, vec![object.clone()]) }
    }

    /// `ty` as the class `wanted`, if it is one.
    pub fn ancestor(&self, ty: &Ty<'a>, wanted: Node<'a>) -> Option<Ty<'a>> {
        let is_wanted =
            |class: Node<'a>| class == wanted || (class.has(Modifiers::PARTIAL) && self.parts(class).contains(&wanted));
        match ty.form() {
            Form::Class(class) if is_wanted(class.decl) => Some(ty.clone()),
            Form::Class(class) => {
                let ancestors = self.ancestors(class.decl);
                let found = ancestors.iter().find(|ancestor| ancestor.class().is_some_and(is_wanted))?;
                Some(self.substitute(found, &self.with_object(class, ty)).guess_if(ty.is_guess))
            }
            Form::Compound(Shape::Intersection, parts) => {
                parts.iter().find_map(|it| self.step(|| self.ancestor(it, wanted)))
            }
            Form::Variable(_)
            | Form::Computed(_)
            | Form::Literal(..)
            | Form::Compound(Shape::Tuple | Shape::Meta, _) => {
                let apparent = Some(self.widened(&self.apparent(ty, None))).filter(|it| !it.is_same(ty))?;
                self.step(|| self.ancestor(&apparent, wanted))
            }
            _ => None,
        }
    }

    /// The direct bases of `class`, in terms of its own parameters.
    pub fn direct_bases(&self, class: Node<'a>) -> Vec<Ty<'a>> {
        let own_type = self.own_type(class);
        let Form::Class(own) = own_type.form() else { return Vec::new() };
        let mut bases = Vec::new();
        let extensions =
            if class.declares().is_some() { self.dialect_of(class).extensions(self, class) } else { Vec::new() };
        for &part in self.parts(class).iter().chain(&extensions) {
            let Some(bindings) = self.bindings_of_part(part, own) else { continue };
            bases.extend(part.bases().map(|base| self.substitute(&self.implemented(base, part), &bindings)));
        }
        match class.kind() {
            NodeKind::Declaration(Kind::Enum) => {
                bases.push(self.builtin(class, Builtin::Enum, vec![self.own_type(class)]))
            }
            NodeKind::Declaration(Kind::Enumerator) => bases.extend(class.owner().map(|it| self.own_type(it))),
            NodeKind::Declaration(Kind::Type) => bases.extend(class.child(Field::Type).map(|it| self.written(it))),
            NodeKind::Record => {
                let spreads = class.children().rev().filter(|it| it.kind() == NodeKind::Unary(Operator::Spread));
                bases.extend(spreads.filter_map(Node::value).map(|spread| self.type_of(spread)));
            }
            _ => {}
        }
        let each = |base: Ty<'a>| match base.form() {
            Form::Compound(Shape::Intersection, parts) => parts.to_vec(),
            Form::Null | Form::Never => Vec::new(),
            _ => vec![base],
        };
        bases.into_iter().flat_map(each).collect()
    }

    /// The type that is written at `base`, with the associated types that `block` gives it.
    pub fn implemented(&self, base: Node<'a>, block: Node<'a>) -> Ty<'a> {
        let ty = self.written(base);
        let Form::Class(interface) = ty.form() else { return ty };
        if !self.conventions(block).has_associated_types {
            return ty;
        }
        let argument = |(position, parameter): (usize, &Node<'a>)| {
            let given = block.declared(parameter.name()).find(|it| it.is(Kind::Type) && !it.has(Modifiers::GENERIC));
            match given.filter(|_| !parameter.has(Modifiers::GENERIC)).and_then(|it| it.child(Field::Type)) {
                Some(given) => self.written(given),
                None => ty.argument(position),
            }
        };
        let arguments = self.generics(interface.decl).iter().enumerate().map(argument).collect();
        self.applied(interface, arguments)
    }

    /// What the parameters of `part` stand for, where that adds to `class`. `None` if it is for other arguments.
    pub(crate) fn bindings_of_part(&self, part: Node<'a>, class: &Bound<'a>) -> Option<TypeBindings<'a>> {
        if part == class.decl {
            return Some(class.substitution.clone());
        }
        if !part.is(Kind::Extension) {
            let takes_arguments = part.is_class() || part.type_parameters().next().is_none();
            let arguments = Some(class.arguments().to_vec()).filter(|it| takes_arguments && !it.is_empty());
            return Some(
                arguments.map_or_else(|| class.substitution.clone(), |it| class.substitution.with(part.id(), it)),
            );
        }
        self.bindings_of_block(part, &class.clone().into())
    }

    /// What the parameters of a block that adds to a type stand for, if it may apply to `ty`.
    pub fn bindings_of_block(&self, block: Node<'a>, ty: &Ty<'a>) -> Option<TypeBindings<'a>> {
        let (mut unifier, extended) = (Unifier::new(self, &[block]), self.extended_type(block));
        unifier.unify(&extended, ty);
        unifier.apply_bounds();
        let is_other = |(written, actual): (&Ty<'a>, &Ty<'a>)| {
            written.class().zip(actual.class()).is_some_and(|(written, actual)| written != actual)
        };
        let applies = extended.class() != ty.class() || !extended.arguments().iter().zip(ty.arguments()).any(is_other);
        applies.then(|| unifier.bindings(&TypeBindings::default()))
    }
}
