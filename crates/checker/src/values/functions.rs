//! Signatures: their parameters and their results.

use symtrail_ast::{Builtin, Field, Modifiers, Node, NodeKind, Operator, special_names};
use symtrail_frontend::prefer;
use symtrail_outline::Kind;

use crate::Checker;
use crate::names::{Found, Want};
use crate::types::{Bound, Form, Shape, Ty, TyExt};

/// The nodes in `holder`, but for the insides of those that `is_closed`. Parents come first.
pub(super) fn nodes_in<'a>(holder: Node<'a>, is_closed: impl Fn(Node) -> bool) -> impl Iterator<Item = Node<'a>> {
    let mut pending: Vec<Node> = holder.children().rev().collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        if !is_closed(node) {
            pending.extend(node.children().rev());
        }
        Some(node)
    })
}

impl<'a> Checker<'a> {
    /// The parameters that arguments are given for, without the receiver.
    pub fn positional_parameters(&self, function: Node<'a>) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        function.parameters().filter(|it| !it.has(Modifiers::SELF | Modifiers::NAMED_REST))
    }

    /// The type that `function` wants of the argument at `position`.
    pub fn parameter_type(&self, function: &Bound<'a>, position: usize) -> Ty<'a> {
        let mut parameters = self.positional_parameters(function.decl).enumerate();
        let Some((own, parameter)) = parameters.find(|(own, it)| *own == position || it.has(Modifiers::REST)) else {
            return Ty::default();
        };
        let ty = self.type_of_parameter(function, parameter);
        if parameter.has(Modifiers::REST) && self.conventions(parameter).is_structural {
            return if self.is_generic(&ty) { Ty::default() } else { self.tuple_part(&ty, position - own, parameter) };
        }
        ty
    }

    /// The type that is written for one parameter of `function`.
    pub(crate) fn type_of_parameter(&self, function: &Bound<'a>, parameter: Node<'a>) -> Ty<'a> {
        parameter
            .declared_type()
            .map(|it| self.substitute(&self.written(it), &function.substitution))
            .unwrap_or_default()
    }

    /// The functions that may run when a value of the type `ty` is called, or, if `is_constructor`, makes an object.
    pub fn signatures(&self, ty: &Ty<'a>, is_constructor: bool) -> Vec<Bound<'a>> {
        let conventions = self.dialect.conventions();
        let functions =
            |found: Found<'a>| found.instances().filter(|it| it.decl.is_function()).cloned().collect::<Vec<_>>();
        let mut signatures = match ty.form() {
            Form::Function(overloads) => overloads.to_vec(),
            Form::Compound(Shape::Meta, [class]) => self.constructors(class),
            Form::Compound(Shape::Union | Shape::Intersection, parts) => {
                let mut each = parts.iter().map(|part| self.step(|| self.signatures(part, is_constructor)));
                each.find(|it| !it.is_empty()).unwrap_or_default()
            }
            Form::Variable(_) | Form::Computed(_) if self.is_generic(ty) => {
                self.step(|| self.signatures(&self.apparent(ty, None), is_constructor))
            }
            Form::Class(_) if conventions.has_functional_interfaces => self.abstract_method(ty).into_iter().collect(),
            Form::Class(_) => {
                let name = if is_constructor {
                    special_names::CONSTRUCT
                } else {
                    conventions.call_method.unwrap_or(special_names::CALL)
                };
                let own = functions(self.member(ty, name, Want::Call));
                // A named function type, or a box that holds a closure.
                let inner = || {
                    let wrapped = conventions.deref_method.map(|method| self.method_result(ty, method, &[]));
                    self.lineage(ty)
                        .chain(wrapped)
                        .find(|it| matches!(it.form(), Form::Function(_) | Form::Compound(Shape::Intersection, _)))
                };
                if own.is_empty() {
                    inner().map(|it| self.step(|| self.signatures(&it, is_constructor))).unwrap_or_default()
                } else {
                    own
                }
            }
            _ => Vec::new(),
        };
        if conventions.is_dynamic {
            // Callers see the overloads, and not the function that implements them.
            prefer(&mut signatures, |it| it.decl.has(Modifiers::DECLARED));
        }
        signatures
    }

    /// The constructors of a class. If it has none, the class stands for one.
    fn constructors(&self, class: &Ty<'a>) -> Vec<Bound<'a>> {
        let class = self.apparent(class, None);
        let Form::Class(bound) = class.form() else { return Vec::new() };
        let conventions = self.conventions(bound.decl);
        let name = conventions.initializer.unwrap_or(special_names::CONSTRUCTOR);
        // In terms of the class's own parameters, since the call may infer them.
        let found = self.member(&self.own_type(bound.decl), name, Want::Any);
        let is_usable = |it: &&Bound| {
            it.decl.is_function()
                && (conventions.is_dynamic || it.decl.owner().is_some_and(|it| self.parts(bound.decl).contains(&it)))
        };
        let mut constructors: Vec<Bound> = found.instances().filter(is_usable).cloned().collect();
        if constructors.is_empty() || bound.decl.parameters().next().is_some() {
            constructors.push(Bound::plain(bound.decl));
        }
        constructors
    }

    /// The one method that a lambda of an interface's type implements.
    fn abstract_method(&self, interface: &Ty<'a>) -> Option<Bound<'a>> {
        let interfaces = self.lineage(interface).take_while(|it| it.class().is_some_and(|it| it.is(Kind::Interface)));
        let is_abstract = |it: &Node<'a>| {
            let is_of_object = || {
                self.builtin(*it, Builtin::Object, Vec::new())
                    .class()
                    .is_some_and(|object| object.declared(it.name()).next().is_some())
            };
            it.is_function()
                && it.child(Field::Body).is_none()
                && !it.has(Modifiers::STATIC | Modifiers::DECLARED)
                && !is_of_object()
        };
        interfaces.into_iter().find_map(|ancestor| {
            let Form::Class(class) = ancestor.form() else { return None };
            let mut methods = class.decl.members().into_iter().filter(is_abstract);
            let decl = methods.next().filter(|_| methods.next().is_none())?;
            Some(Bound { decl, substitution: self.with_object(class, interface) })
        })
    }

    /// The signature that the place of a lambda or of an object's method wants it to have.
    pub fn contextual_signature(&self, function: Node<'a>) -> Option<Bound<'a>> {
        let expected = self.expected(function);
        let count = self.positional_parameters(function).count();
        let mut signatures = self.signatures(&expected, false);
        prefer(&mut signatures, |it| self.positional_parameters(it.decl).count() >= count);
        signatures.into_iter().next()
    }

    /// What `function` returns, in terms of the type parameters around it.
    pub fn result_of(&self, function: Node<'a>) -> Ty<'a> {
        self.remember(&self.memo.results, function.id(), || {
            let conventions = self.conventions(function);
            let is_constructor = function.is(Kind::Enumerator)
                || (function.has(Modifiers::CONSTRUCTOR) && function.child(Field::Type).is_none());
            let own = || nodes_in(function, |it| it.is_function() || it.is_class());
            let is_generator =
                || conventions.infers_results && own().any(|it| it.kind() == NodeKind::Unary(Operator::Yield));
            let result = match (function.child(Field::Type), function.child(Field::Body)) {
                _ if function.is_class() => return self.own_type(function),
                _ if is_constructor => return function.owner().map(|class| self.own_type(class)).unwrap_or_default(),
                (Some(written), _) if !function.has(Modifiers::ASYNC) || is_generator() => {
                    return self.written(written);
                }
                (Some(written), _) => self.written(written),
                (None, None) if conventions.infers_results => return Ty::default(),
                (None, _) if !conventions.infers_results && !function.has(Modifiers::LAMBDA) => Ty::null(),
                (None, _) if is_generator() => {
                    let yields =
                        own().filter(|it| it.kind() == NodeKind::Unary(Operator::Yield)).filter_map(Node::value);
                    let element = |it: Node<'a>| match it.kind() {
                        NodeKind::Unary(Operator::Spread) => self.element_of(&self.type_of(it), it),
                        _ => self.type_of(it),
                    };
                    return self.builtin(
                        function,
                        Builtin::Generator,
                        vec![Ty::union(yields.take(super::MAX_SAMPLED).map(element))],
                    );
                }
                (None, body) => {
                    let last = body
                        .filter(|it| it.kind() != NodeKind::Block || it.value().is_some())
                        .filter(|it| it.kind() != NodeKind::Group);
                    let returned = own().filter(|it| it.kind() == NodeKind::Return).filter_map(Node::value);
                    match self.without_literals(self.either(last.into_iter().chain(returned))) {
                        // A function that only raises an error is a stub, and says nothing of its overrides.
                        nothing if matches!(nothing.form(), Form::Never) => {
                            if conventions.is_dynamic {
                                Ty::default()
                            } else {
                                Ty::null()
                            }
                        }
                        result => result,
                    }
                }
            };
            if !function.has(Modifiers::ASYNC) || self.is_builtin(&result, Builtin::Future) {
                return result;
            }
            self.builtin(function, Builtin::Future, vec![result])
        })
    }

    /// What calling a value of the type `function` gives, whatever the arguments.
    pub fn plain_result(&self, function: &Ty<'a>) -> Ty<'a> {
        self.signatures(function, false)
            .first()
            .map(|it| self.result_for(it, &[]))
            .unwrap_or_default()
            .guess_if(function.is_guess)
    }

    /// What calling the method `name` of an object gives.
    pub fn method_result(&self, object: &Ty<'a>, name: &'a str, arguments: &[Ty<'a>]) -> Ty<'a> {
        let each = object.alternatives().iter().map(|object| {
            let method = self.value_type(&self.member(object, name, Want::Call));
            match self.signatures(&method, false).first() {
                Some(signature) => self.result_for(signature, arguments).guess_if(method.is_guess),
                None if matches!(method.form(), Form::External(..) | Form::Compound(Shape::Meta, _)) => {
                    self.opaque(object.arguments())
                }
                None => Ty::default(),
            }
        });
        Ty::union(each).guess_if(object.is_guess)
    }
}
