//! Type parameters: which a declaration has, their bounds, and putting arguments in their place.

use std::rc::Rc;

use symtrail_ast::{Field, Modifiers, Node, NodeId, NodeKind};
use symtrail_outline::Kind;

use super::{Bound, Form, Shape, Special, Ty, TyExt, TypeBindings, TypeVariable};
use crate::Checker;

impl<'a> Checker<'a> {
    /// The declarations of the type parameters of `owner`, in the order of its arguments.
    pub fn generics(&self, owner: Node<'a>) -> Rc<[Node<'a>]> {
        self.remember(&self.memo.generics, owner.id(), || {
            let mut generics: Vec<Node> = owner.type_parameters().collect();
            let is_inferred = owner.kind() == NodeKind::ConditionalType || owner.child(Field::Receiver).is_some();
            if generics.is_empty() && is_inferred {
                generics.extend(owner.members().into_iter().filter(|member| member.has(Modifiers::GENERIC)));
            } else if owner.is(Kind::Interface) && self.conventions(owner).has_associated_types {
                let members = owner.child(Field::Body).into_iter().flat_map(Node::children);
                generics.extend(members.filter(|member| member.is(Kind::Type)));
            } else if generics.is_empty() && owner.declares().is_some() {
                generics = self.dialect_of(owner).implicit_generics(self, owner);
            }
            generics.into()
        })
    }

    /// The type parameter that `declaration` declares, as the code at `at` sees it.
    pub fn type_variable(&self, declaration: Node<'a>, at: Node<'a>) -> Option<Ty<'a>> {
        let position_in = |owner: Node<'a>| {
            let position = self.generics(owner).iter().position(|&it| it == declaration)?;
            Some(Ty::special(Special::Variable(TypeVariable { owner, position: Some(position) })))
        };
        // Where no list declares them, the outermost declaration that mentions one has it.
        let implicit = || at.ancestors().filter(|it| it.declares().is_some()).filter_map(position_in).last();
        if declaration.is_variable() { implicit() } else { position_in(declaration.owner()?) }
    }

    /// The type of the object in the members of `class`, which may be a subtype of it.
    pub fn self_variable(&self, class: Node<'a>) -> Ty<'a> {
        Ty::special(Special::Variable(TypeVariable { owner: class, position: None }))
    }

    /// `class` as its own members see it, with its parameters for arguments.
    pub fn own_type(&self, class: Node<'a>) -> Ty<'a> {
        let variable =
            |position| Ty::special(Special::Variable(TypeVariable { owner: class, position: Some(position) }));
        let arguments: Vec<Ty> = (0..self.generics(class).len()).map(variable).collect();
        if arguments.is_empty() {
            return Bound::plain(class).into();
        }
        Bound { decl: class, substitution: TypeBindings::default().with(class.id(), arguments) }.into()
    }

    /// The type that a class or an alias stands for, given these arguments and defaults for the rest.
    pub fn applied(&self, generic: &Bound<'a>, mut arguments: Vec<Ty<'a>>) -> Ty<'a> {
        let (decl, generics) = (generic.decl, self.generics(generic.decl));
        let mut substitution = self.captured(decl, &generic.substitution);
        if !generics.is_empty() {
            for parameter in generics.iter().skip(arguments.len()) {
                let default = parameter.value().filter(|_| parameter.has(Modifiers::GENERIC));
                let so_far = || substitution.with(decl.id(), arguments.clone());
                arguments.push(default.map(|it| self.substitute(&self.written(it), &so_far())).unwrap_or_default());
            }
            substitution = substitution.with(decl.id(), arguments);
        }
        match decl.child(Field::Type).filter(|_| decl.is(Kind::Type) && !decl.has(Modifiers::DISTINCT)) {
            Some(aliased) => self.substitute(&self.written(aliased), &substitution),
            None if decl.is_variable() => {
                decl.value().map(|aliased| self.substitute(&self.written(aliased), &substitution)).unwrap_or_default()
            }
            None => Bound { decl, substitution }.into(),
        }
    }

    /// The levels of `bindings` for the declarations around `decl`.
    pub(super) fn captured(&self, decl: Node<'a>, bindings: &TypeBindings<'a>) -> TypeBindings<'a> {
        if bindings.is_empty() || decl.has(Modifiers::STATIC) {
            return TypeBindings::default();
        }
        decl.scopes().fold(TypeBindings::default(), |kept, scope| match bindings.arguments(scope.id()) {
            Some(arguments) => kept.with(scope.id(), arguments.to_vec()),
            None => kept,
        })
    }

    /// `ty` with arguments in the place of the type parameters that `bindings` has them for.
    pub fn substitute(&self, ty: &Ty<'a>, bindings: &TypeBindings<'a>) -> Ty<'a> {
        if bindings.is_empty() || is_closed(ty) {
            return ty.clone();
        }
        let each = |types: &[Ty<'a>]| types.iter().map(|it| self.substitute(it, bindings)).collect::<Vec<_>>();
        let substituted = self.step(|| match ty.form() {
            Form::Variable(TypeVariable { owner, position }) => {
                match bindings.arguments(if position.is_some() { owner.id() } else { NodeId::NONE }) {
                    Some(arguments) => arguments.get(position.unwrap_or(0)).cloned().unwrap_or_default(),
                    None => ty.clone(),
                }
            }
            Form::Class(class) => self.rebound(class, bindings).into(),
            Form::External(name, arguments) => Ty::external(name, each(arguments)),
            Form::Compound(Shape::Union, parts) => Ty::union(each(parts)),
            Form::Compound(Shape::Intersection, parts) => Ty::intersection(each(parts)),
            Form::Compound(Shape::Meta, [instance]) => self.substitute(instance, bindings).meta(),
            Form::Compound(shape, parts) => Ty::compound(shape, each(parts)),
            Form::Function(overloads) => Ty::function(overloads.iter().map(|it| self.rebound(it, bindings)).collect()),
            Form::Computed(computed) => self.computed(&self.rebound(computed, bindings)),
            _ => ty.clone(),
        });
        substituted.guess_if(ty.is_guess)
    }

    /// Substitutes in the arguments that `bound` has, and gives it those of the declarations around it that it lacks.
    pub(crate) fn rebound(&self, bound: &Bound<'a>, bindings: &TypeBindings<'a>) -> Bound<'a> {
        let Bound { decl, substitution: own } = bound;
        let mut substitution = TypeBindings::default();
        if !is_top_level(*decl) {
            // A variable holds an alias where types are values, and is no scope.
            let holders = decl.ancestors().filter(|it| it.declares().is_some() || it.is_scope()).map(Node::id);
            let object = (!decl.is_class() || decl.name().is_empty()).then_some(NodeId::NONE);
            for holder in holders.chain(object).filter(|&holder| own.arguments(holder).is_none()) {
                if let Some(arguments) = bindings.arguments(holder) {
                    substitution = substitution.with(holder, arguments.to_vec());
                }
            }
        }
        for (generic, arguments) in own.levels().collect::<Vec<_>>().into_iter().rev() {
            substitution =
                substitution.with(generic, arguments.iter().map(|it| self.substitute(it, bindings)).collect());
        }
        Bound { decl: *decl, substitution }
    }

    /// All that is known of the argument for `variable`: its bounds, as one type.
    pub fn bound_of(&self, variable: TypeVariable<'a>, at: Option<Node<'a>>) -> Ty<'a> {
        let Some(position) = variable.position else { return self.own_type(variable.owner) };
        let Some(&declaration) = self.generics(variable.owner).get(position) else { return Ty::default() };
        if declaration.is_variable() {
            return self.dialect_of(declaration).special_type(self, declaration).unwrap_or_default();
        }
        let is_it = |constraint: &Node<'a>| {
            let subject = constraint.value().map(|subject| self.written(subject)).unwrap_or_default();
            matches!(subject.form(), Form::Variable(other) if other == variable)
        };
        // A method may add bounds to a parameter of its class.
        let holders = at.into_iter().flat_map(Node::scopes).filter(|it| it.is_function() && *it != variable.owner);
        let constraints = holders.chain([variable.owner]).flat_map(Node::children);
        let constraints = constraints.filter(|it| it.kind() == NodeKind::Constraint).filter(is_it);
        let bounds = declaration.bases().chain(constraints.flat_map(Node::bases));
        let shared = declaration.declared_type().filter(|_| declaration.has(Modifiers::GENERIC));
        let bounds: Vec<Ty> = bounds.chain(shared).map(|bound| self.written(bound)).collect();
        if bounds.is_empty() {
            return self.builtin(declaration, symtrail_ast::Builtin::Object, Vec::new());
        }
        Ty::intersection(bounds)
    }

    /// Whether `ty` may still change when type parameters get their arguments.
    pub fn is_generic(&self, ty: &Ty<'a>) -> bool {
        match ty.form() {
            Form::Variable(_) => true,
            Form::Computed(computed) => computed.decl.kind() != NodeKind::MappedType,
            Form::Compound(_, parts) => parts.iter().any(|part| self.step(|| self.is_generic(part))),
            _ => false,
        }
    }
}

/// A quick test for the types that no substitution changes.
fn is_closed(ty: &Ty) -> bool {
    let is_plain = |ty: &Ty| match ty.form() {
        Form::Class(class) => class.substitution.is_empty() && is_top_level(class.decl),
        Form::External(_, arguments) => arguments.is_empty(),
        Form::Variable(_) | Form::Computed(_) | Form::Function(_) | Form::Compound(..) => false,
        _ => true,
    };
    ty.alternatives().iter().all(is_plain)
}

fn is_top_level(decl: Node) -> bool {
    let is_constant = decl.is(Kind::Enumerator) && decl.has(Modifiers::STATIC);
    is_constant || (decl.is_class() && decl.field() != Field::Type && decl.scope().is_none_or(Node::is_module))
}
