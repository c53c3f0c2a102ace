//! The types of variables, fields and other things that have a name.

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeKind};
use symtrail_outline::{Kind, Span};
use symtrail_sema::Referent;

use super::MAX_SAMPLED;
use crate::Checker;
use crate::names::{Found, FoundExt, Want, call_of};
use crate::types::{Bound, Form, Shape, Ty, TyExt, Unifier};

/// How many words after a variable are searched for the uses that settle its type.
const MAX_WORDS_SEARCHED: usize = 4_000;

impl<'a> Checker<'a> {
    /// The type of what a lookup has found, taken as a value.
    pub fn value_type(&self, found: &Found<'a>) -> Ty<'a> {
        let is_overload = |it: &&Bound| it.decl.is_function() && !it.decl.has(Modifiers::ACCESSOR);
        let ty = match (found.first(), found.referents.first()) {
            (Some(first), _) => {
                let own = if is_overload(&first) {
                    let is_same_kind = |it: &&Bound| is_overload(it);
                    let special = self.dialect_of(first.decl).special_value(self, first.decl);
                    special.unwrap_or_else(|| Ty::function(found.instances().filter(is_same_kind).cloned().collect()))
                } else {
                    let getter = found.instances().find(|it| self.positional_parameters(it.decl).next().is_none());
                    self.type_of_bound(getter.filter(|_| first.decl.is_function()).unwrap_or(first))
                };
                // A namespace may add members to a class or a function of its name.
                let merged = found
                    .instances()
                    .skip(1)
                    .filter(|it| it.decl.is_module() || (first.decl.is_module() && !it.decl.is(Kind::Interface)));
                let merged: Vec<Ty> = merged.map(|it| self.type_of_bound(it)).collect();
                if merged.is_empty() { own } else { Ty::intersection([own].into_iter().chain(merged)) }
            }
            (None, Some(Referent::Generated((), ty))) => ty.clone(),
            (None, Some(Referent::External { owner: Some(owner), .. }))
                if !matches!(owner.form(), Form::Compound(Shape::Meta, _) | Form::Package(..)) =>
            {
                self.opaque(std::slice::from_ref(owner))
            }
            (None, Some(Referent::External { name, .. })) => Ty::external(name, Vec::new()).meta(),
            (None, _) => Ty::default(),
        };
        ty.guess_if(found.is_doubtful() || found.is_ambiguous)
    }

    /// Some type that a library made from values of the types `given`. It keeps those that are the project's.
    pub fn opaque(&self, given: &[Ty<'a>]) -> Ty<'a> {
        let mut carried = Vec::new();
        given.iter().for_each(|ty| self.collect_carried(ty, &mut carried));
        carried.sort_by_key(|it| !it.is_known());
        Ty::external("", carried).guess_if(self.dialect.conventions().is_dynamic)
    }

    fn collect_carried(&self, ty: &Ty<'a>, carried: &mut Vec<Ty<'a>>) {
        let (is_ours, parts) = match ty.form() {
            Form::Class(class) => (!self.is_library(class.decl), class.arguments()),
            Form::External(_, parts) | Form::Compound(_, parts) => (false, parts),
            Form::Unknown | Form::Variable(_) | Form::Computed(_) => (true, &[][..]),
            _ => return,
        };
        if carried.len() < MAX_SAMPLED {
            if is_ours && !carried.iter().any(|it| it.is_same(ty)) {
                carried.push(ty.clone());
            }
            parts.iter().for_each(|part| self.step(|| self.collect_carried(part, carried)));
        }
    }

    /// The type of one declaration, taken as a value.
    pub fn type_of_bound(&self, bound: &Bound<'a>) -> Ty<'a> {
        let decl = bound.decl;
        match decl.kind() {
            _ if decl.is_module() => Ty::module(self.dialect_of(decl).module_file(self, decl).unwrap_or(decl)),
            _ if decl.is_class() || decl.is(Kind::Type) => self.applied(bound, Vec::new()).meta(),
            _ if decl.is_function() && decl.has(Modifiers::ACCESSOR) => {
                self.substitute(&self.result_of(decl), &bound.substitution)
            }
            _ if decl.is_function() => Ty::function(vec![bound.clone()]),
            NodeKind::Declaration(Kind::Enumerator) if decl.parameters().next().is_some() => {
                Ty::function(vec![bound.clone()])
            }
            NodeKind::Declaration(Kind::Enumerator) => {
                let of_enum = |owner: Node<'a>| Bound { decl: owner, substitution: bound.substitution.clone() };
                decl.owner().map(|it| self.applied(&of_enum(it), of_enum(it).arguments().to_vec())).unwrap_or_default()
            }
            _ => self.substitute(&self.declared_type(decl), &bound.substitution),
        }
    }

    /// The type of a variable, a parameter, a field or an entry, in terms of the type parameters around it.
    pub fn declared_type(&self, decl: Node<'a>) -> Ty<'a> {
        self.remember(&self.memo.declared, decl.id(), || {
            if decl.has(Modifiers::EMBEDDED) {
                return self.written(decl);
            }
            if let Some(special) = self.dialect_of(decl).special_declaration(self, decl) {
                return special;
            }
            let ty = match self.annotation(decl) {
                Some(written) => self.annotated(decl, written),
                None if decl.is(Kind::Parameter) => self.unannotated_parameter(decl),
                None if decl.has(Modifiers::REBINDS) && self.conventions(decl).is_dynamic => {
                    let mut assigned = self.assignments(decl).map(|it| self.assigned_type(it)).collect::<Vec<_>>();
                    // An attribute that starts as null is given its real value somewhere else.
                    symtrail_frontend::prefer(&mut assigned, |it| !matches!(it.form(), Form::Null));
                    Ty::union(assigned)
                }
                None => self.assigned_type(decl),
            };
            let may_learn = self.conventions(decl).infers_from_uses && decl.is(Kind::Variable) && self.has_holes(&ty);
            if may_learn { self.learn_from_uses(decl, ty) } else { ty }
        })
    }

    /// The declarations that assign to the same variable as `decl`, itself included.
    fn assignments(&self, decl: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let namesakes = decl.owner().into_iter().flat_map(move |owner| owner.declared(decl.name()));
        namesakes.filter(|it| it.is_variable()).take(MAX_SAMPLED)
    }

    /// The type that is written for a variable, at any of its assignments.
    pub fn annotation(&self, decl: Node<'a>) -> Option<Node<'a>> {
        let elsewhere = || self.assignments(decl).find_map(Node::declared_type);
        decl.declared_type()
            .or_else(|| (decl.has(Modifiers::REBINDS) && decl.has(Modifiers::FUNCTION_WIDE)).then(elsewhere)?)
    }

    fn annotated(&self, decl: Node<'a>, written: Node<'a>) -> Ty<'a> {
        let (ty, conventions) = (self.written(written), self.conventions(decl));
        match () {
            _ if decl.has(Modifiers::REST) && !conventions.is_structural => {
                self.builtin(decl, Builtin::Array, vec![ty])
            }
            _ if decl.has(Modifiers::NAMED_REST) => self.builtin(decl, Builtin::Map, vec![self.opaque(&[]), ty]),
            _ if !conventions.is_dynamic
                && decl.is(Kind::Variable)
                && conventions.infers_from_uses
                && self.has_holes(&ty) =>
            {
                self.filled(&ty, &self.type_at(decl, Field::Value))
            }
            _ => ty,
        }
    }

    /// The type of the value that one declaration gives its variable.
    pub(crate) fn assigned_type(&self, decl: Node<'a>) -> Ty<'a> {
        match decl.value() {
            Some(value) if decl.has(Modifiers::HOISTED) && !decl.has(Modifiers::REBINDS) => self.type_of(value),
            Some(value) if decl.kind() == NodeKind::Entry => self.type_of(value),
            Some(value) => self.without_literals(self.type_of(value)),
            None if decl.has(Modifiers::IN_PATTERN) || decl.field() == Field::Pattern => self.matched_type(decl),
            // A constant without a value repeats the one before it.
            None if decl.is(Kind::Constant) => {
                let mut earlier = decl.earlier_siblings().take(MAX_WORDS_SEARCHED);
                earlier.find(|it| it.value().is_some()).map(|it| self.declared_type(it)).unwrap_or_default()
            }
            None => Ty::default(),
        }
    }

    fn unannotated_parameter(&self, decl: Node<'a>) -> Ty<'a> {
        let Some(function) = decl.parent().filter(|it| it.is_function()) else { return Ty::default() };
        if decl.has(Modifiers::SELF) {
            let object = function.owner().map(|owner| self.object_of(owner)).unwrap_or_default();
            return if decl.has(Modifiers::STATIC) { object.meta() } else { object };
        }
        let position = self.positional_parameters(function).position(|it| it == decl);
        let from_context = || Some(self.parameter_type(&self.contextual_signature(function)?, position?));
        match () {
            _ if decl.has(Modifiers::NAMED_REST) => self.builtin(decl, Builtin::Map, vec![self.opaque(&[])]),
            _ if decl.has(Modifiers::REST) => self.builtin(decl, Builtin::Array, from_context().into_iter().collect()),
            _ => from_context().unwrap_or_default().or_else(|| {
                match self.without_literals(self.type_at(decl, Field::Value)) {
                    default if matches!(default.form(), Form::Null) => Ty::default(),
                    // A default is only one of the values that callers may pass.
                    default => {
                        let is_guess = self.conventions(decl).types_are_values
                            || default.class().is_some_and(|it| it.is_class() && !self.is_library(it));
                        default.guess_if(is_guess)
                    }
                }
            }),
        }
    }

    /// Whether some part of `ty` is unknown.
    pub fn has_holes(&self, ty: &Ty<'a>) -> bool {
        let parts = match ty.form() {
            Form::Unknown => return true,
            Form::Compound(Shape::Tuple, parts) => parts,
            Form::External(..) => &[],
            _ => ty.arguments(),
        };
        parts.iter().any(|part| self.step(|| self.has_holes(part)))
    }

    /// `ty`, with the parts of `other` in the place of those that are unknown.
    pub fn filled(&self, ty: &Ty<'a>, other: &Ty<'a>) -> Ty<'a> {
        let each = |own: &[Ty<'a>], others: &[Ty<'a>]| -> Vec<Ty<'a>> {
            let part = |(position, it): (usize, &Ty<'a>)| {
                others.get(position).map_or_else(|| it.clone(), |other| self.step(|| self.filled(it, other)))
            };
            own.iter().enumerate().map(part).collect()
        };
        match (ty.form(), other.form()) {
            (Form::Unknown, _) => other.clone(),
            (Form::External("", _), Form::Class(_)) => other.clone(),
            (Form::Compound(Shape::Tuple, own), Form::Compound(Shape::Tuple, others)) => {
                Ty::compound(Shape::Tuple, each(own, others))
            }
            (Form::Class(own), Form::Class(_)) if !own.arguments().is_empty() && self.has_holes(ty) => {
                match self.ancestor(other, own.decl) {
                    Some(other) => self.applied(own, each(own.arguments(), other.arguments())).guess_if(ty.is_guess),
                    None => ty.clone(),
                }
            }
            _ => ty.clone(),
        }
    }

    /// Settles the type of a variable from the first places where it is passed on, assigned or added to.
    fn learn_from_uses(&self, decl: Node<'a>, mut ty: Ty<'a>) -> Ty<'a> {
        let Some(owner) = decl.owner().filter(|it| !it.is_module()) else { return ty };
        let words = decl.file.words_in(Span::new(decl.span().end, owner.span().end)).take(MAX_WORDS_SEARCHED);
        let uses = words.filter(|it| it.kind() == NodeKind::Name && it.text() == decl.name()).take(MAX_SAMPLED);
        for name in uses.filter(|&it| self.meaning(it).first().is_some_and(|it| it.decl == decl)) {
            let learned = match name.parent() {
                Some(parent) if parent.kind() == NodeKind::Assign && name.field() == Field::Pattern => {
                    self.without_literals(self.type_at(parent, Field::Value))
                }
                Some(access) if access.kind() == NodeKind::Member => {
                    self.learn_from_call(&ty, access).unwrap_or_default()
                }
                _ if self.conventions(decl).is_dynamic => continue,
                _ => self.expected(name),
            };
            if !matches!(learned.form(), Form::Null) {
                ty = self.filled(&ty, &learned).guess_if(self.conventions(decl).is_dynamic && !ty.is_known());
            }
            if !self.has_holes(&ty) {
                break;
            }
        }
        ty
    }

    /// What the arguments of a call of one of its methods say about the type arguments of `ty`.
    fn learn_from_call(&self, ty: &Ty<'a>, access: Node<'a>) -> Option<Ty<'a>> {
        let (class, call) = (ty.class()?, call_of(access.name_node()?)?);
        let generic = self.own_type(class);
        let method = self.member(&generic, access.name(), Want::Call).first()?.clone();
        let mut unifier = Unifier::new(self, &[class]);
        unifier.pending = Some((call.file.id, call.span().start..call.span().end));
        for (position, argument) in call.all(Field::Argument).enumerate() {
            unifier.unify(&self.parameter_type(&method, position), &self.without_literals(self.type_of(argument)));
        }
        Some(self.substitute(&generic, &unifier.bindings(&Default::default())))
    }

    /// The type of the object in the members of a class, or of a block that adds to one.
    fn object_of(&self, holder: Node<'a>) -> Ty<'a> {
        let conventions = self.conventions(holder);
        match holder.kind() {
            NodeKind::Declaration(Kind::Extension) => self.extended_type(holder),
            NodeKind::Record => Ty::intersection([self.record_type(holder), self.type_of(holder)]),
            _ if !holder.is_class() && !holder.is(Kind::Enumerator) => Ty::default(),
            _ if (conventions.infers_results || conventions.has_associated_types) && !holder.name().is_empty() => {
                self.self_variable(holder)
            }
            _ => self.own_type(holder),
        }
    }

    pub(super) fn this_type(&self, node: Node<'a>) -> Ty<'a> {
        if node.has(Modifiers::STATIC) {
            return self.written(node).meta();
        }
        if let Some(outer) = node.value() {
            return self.written(outer).class().map(|class| self.own_type(class)).unwrap_or_default();
        }
        let is_static =
            |inner: Node<'a>| inner.has(Modifiers::STATIC) && inner.declares().is_some() && !inner.is_class();
        let mut was_static = false;
        for holder in node.ancestors() {
            if holder.is_class()
                || holder.is(Kind::Extension)
                || (holder.is(Kind::Enumerator) && holder.child(Field::Body).is_some())
            {
                let object = self.object_of(holder);
                return if was_static { object.meta() } else { object };
            }
            was_static |= is_static(holder);
            if holder.is_function()
                && !holder.has(Modifiers::LAMBDA)
                && let Some(object) = self.this_of_function(holder)
            {
                return object;
            }
        }
        Ty::default()
    }

    /// The object that a function has of its own, and not as a member of the class around it.
    fn this_of_function(&self, function: Node<'a>) -> Option<Ty<'a>> {
        let stated = |function: Node<'a>| function.parameters().find(|it| it.has(Modifiers::SELF))?.declared_type();
        if let Some(written) =
            stated(function).or(function.child(Field::Receiver).map(|it| it.declared_type().unwrap_or(it)))
        {
            return Some(self.written(written));
        }
        let holder = function.parent()?;
        if self.conventions(function).has_implicit_this
            || function.scope().is_some_and(|it| it.declares().is_some() && !it.is_function())
                && !function.has(Modifiers::LOCAL)
        {
            return None;
        }
        let from_context = || {
            let signature = self.contextual_signature(function)?;
            Some(self.substitute(&self.written(stated(signature.decl)?), &signature.substitution))
        };
        Some(from_context().unwrap_or_else(|| match holder.kind() {
            NodeKind::Record => self.object_of(holder),
            NodeKind::Entry => holder.parent().map(|record| self.object_of(record)).unwrap_or_default(),
            _ if let Some(receiver) = holder.child(Field::Receiver) => {
                let owner = self.type_of(receiver);
                if holder.has(Modifiers::STATIC | Modifiers::REBINDS) { owner } else { self.constructed(&owner) }
            }
            _ if function.name().starts_with(char::is_uppercase) => Bound::plain(function).into(),
            _ => Ty::default(),
        }))
    }

    /// The bases of the class around `node`, as one type.
    pub fn super_type(&self, node: Node<'a>) -> Ty<'a> {
        let named = node.value().map(|it| self.written(it));
        if let Some(interface) = named.as_ref().filter(|it| it.class().is_none_or(|it| it.is(Kind::Interface))) {
            return interface.clone();
        }
        let is_class = |it: &Node| it.is_class() || (it.is(Kind::Enumerator) && it.child(Field::Body).is_some());
        let Some(class) = named.and_then(|it| it.class()).or_else(|| node.scopes().find(is_class)) else {
            return Ty::default();
        };
        let mut bases = self.direct_bases(class);
        if !self.conventions(node).types_are_values {
            bases.retain(|it| it.class().is_none_or(|it| !it.is(Kind::Interface)));
            bases.truncate(1);
        }
        let is_guess = bases.iter().any(|it| !it.is_known());
        if bases.is_empty() {
            self.builtin(node, Builtin::Object, Vec::new())
        } else {
            Ty::intersection(bases).guess_if(is_guess)
        }
    }
}
