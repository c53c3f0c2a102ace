//! Calls: the type arguments that they imply, and their results.

use symtrail_ast::{Field, Modifiers, Node, NodeId, NodeKind, Operator};
use symtrail_outline::Kind;

use crate::Checker;
use crate::types::{Bound, Form, Shape, Ty, TyExt, TypeBindings, Unifier};

/// A signature whose type arguments are being inferred.
struct OpenCall<'c, 'a> {
    /// Its parameters stand for themselves, where they are among those inferred.
    signature: Bound<'a>,
    unifier: Unifier<'c, 'a>,
}

impl<'a> Checker<'a> {
    /// Starts on the type parameters of `signature`, and those of the declarations around it that lack arguments.
    fn open<'c>(&'c self, signature: &Bound<'a>, made: Option<&Bound<'a>>) -> OpenCall<'c, 'a> {
        let Bound { decl, substitution } = signature;
        let is_open = |holder: &Node<'a>| {
            let given = substitution.arguments(holder.id());
            let is_lacking =
                given.map_or(decl.is(Kind::Enumerator), |it| it.is_empty() || !it.iter().all(Ty::is_known));
            holder == decl || (is_lacking && !holder.is_function())
        };
        let holders = std::iter::once(*decl).chain(decl.scopes().take(2)).filter(|it| it.declares().is_some());
        let mut owners: Vec<Node> = holders.filter(is_open).filter(|&it| !self.generics(it).is_empty()).collect();
        owners.extend(made.map(|it| it.decl).filter(|it| !owners.contains(it)));
        let (mut unifier, mut bindings) = (Unifier::new(self, &owners), substitution.clone());
        for &owner in &owners {
            let given = made.filter(|it| it.decl == owner).map(Bound::arguments).or(substitution.arguments(owner.id()));
            unifier.give(owner, given.unwrap_or_default());
            bindings = bindings.with(owner.id(), self.own_type(owner).arguments().to_vec());
        }
        let receiver = decl.parameters().find(|it| it.has(Modifiers::SELF)).or(decl.child(Field::Receiver));
        if let (Some(receiver), Some([object])) =
            (receiver.filter(|_| !owners.is_empty()), substitution.arguments(NodeId::NONE))
        {
            let written = receiver.declared_type().or(Some(receiver).filter(|it| it.has(Modifiers::IN_TYPE)));
            let object = if receiver.has(Modifiers::STATIC) { object.clone().meta() } else { object.clone() };
            unifier.unify(&written.map(|it| self.written(it)).unwrap_or_default(), &object);
        }
        OpenCall { signature: Bound { decl: *decl, substitution: bindings }, unifier }
    }

    /// The bound of `wanted`, if that is a type parameter whose bound depends on the receiver, as `K extends keyof T` does.
    pub(super) fn bound_for_receiver(&self, signature: &Bound<'a>, wanted: &Ty<'a>) -> Option<Ty<'a>> {
        let Form::Variable(variable) = wanted.form() else { return None };
        let bound = Some(self.bound_of(variable, None)).filter(|it| matches!(it.form(), Form::Computed(_)))?;
        let OpenCall { signature, unifier } = self.open(signature, None);
        Some(
            self.substitute(
                &self.substitute(&bound, &signature.substitution),
                &unifier.bindings(&TypeBindings::default()),
            ),
        )
    }

    /// What `function` returns for arguments of these types.
    pub fn result_for(&self, function: &Bound<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        let OpenCall { signature, mut unifier } = self.open(function, None);
        for (position, argument) in arguments.iter().enumerate() {
            if !unifier.is_done() {
                unifier.unify(&self.parameter_type(&signature, position), argument);
            }
        }
        unifier.apply_bounds();
        let result = self.substitute(&self.result_of(signature.decl), &signature.substitution);
        self.substitute(&result, &unifier.bindings(&TypeBindings::default()))
    }

    /// The arguments of `call`, each with the parameter of `signature` that takes it and the type that this wants.
    pub(crate) fn bound_arguments(&self, call: Node<'a>, signature: &Bound<'a>) -> Vec<(Node<'a>, Option<Ty<'a>>)> {
        let receiver = signature.decl.parameters().next().filter(|_| self.passes_receiver(call, signature));
        let count = self.positional_parameters(signature.decl).count();
        let has = |modifiers| signature.decl.parameters().any(|it| it.has(modifiers));
        let takes_more = has(Modifiers::REST);
        let each = call.all(Field::Argument).enumerate().map(|(position, argument)| {
            let wanted = match (
                argument.child(Field::Name).filter(|_| argument.kind() == NodeKind::Entry),
                position.checked_sub(usize::from(receiver.is_some())),
            ) {
                (Some(name), _) => {
                    let parameter = signature.decl.declared(name.text()).find(|it| it.is(Kind::Parameter));
                    parameter
                        .map(|it| self.type_of_parameter(signature, it))
                        .or(has(Modifiers::NAMED_REST).then(Ty::default))
                }
                (None, None) => receiver.map(|it| self.type_of_parameter(signature, it)),
                _ if argument.kind() == NodeKind::Unary(Operator::Spread) => Some(Ty::default()),
                (None, Some(position)) if argument.is_function() && argument.has(Modifiers::REST) => {
                    (position < count || takes_more).then(|| self.parameter_type(signature, count.saturating_sub(1)))
                }
                (None, Some(position)) => {
                    (position < count || takes_more).then(|| self.parameter_type(signature, position))
                }
            };
            (argument, wanted)
        });
        each.collect()
    }

    /// Whether a method is called through its class, with the object as the first argument.
    pub(crate) fn passes_receiver(&self, call: Node<'a>, signature: &Bound<'a>) -> bool {
        let has_receiver =
            signature.decl.parameters().next().is_some_and(|it| it.has(Modifiers::SELF) && !it.has(Modifiers::STATIC));
        let callee = call.value().map(|it| if it.kind() == NodeKind::Apply { it.value().unwrap_or(it) } else { it });
        // So is an extension that is called by its bare name.
        if has_receiver
            && self.conventions(call).has_implicit_this
            && callee.is_some_and(|it| it.kind() == NodeKind::Name)
        {
            return true;
        }
        let access = callee.filter(|it| has_receiver && matches!(it.kind(), NodeKind::Member | NodeKind::Path));
        access.is_some_and(|it| {
            it.name() == signature.decl.name()
                && matches!(self.type_at(it, Field::Value).form(), Form::Compound(Shape::Meta, _))
        })
    }

    /// The type of an argument. A constant of a library's is not told from a class of it, and is the likelier.
    pub(crate) fn argument_type(&self, argument: Node<'a>) -> Ty<'a> {
        let ty = self.type_of(argument);
        if matches!(ty.instance().form(), Form::External(..)) && !self.conventions(argument).types_are_values {
            self.opaque(&[])
        } else {
            ty
        }
    }

    /// Infers from the arguments of `call`. The argument `asking`, and the lambdas from there on, are left out.
    fn infer<'c>(&'c self, call: Node<'a>, signature: &Bound<'a>, asking: Option<Node<'a>>) -> OpenCall<'c, 'a> {
        let made = self.type_at(call, Field::Value).instance();
        let made = if let Form::Class(class) = made.form() { Some(self.without_defaults(call, class)) } else { None };
        let mut open = self.open(signature, made.as_ref());
        if open.unifier.is_done() {
            return open;
        }
        if made.is_none() {
            let written =
                call.value().filter(|it| matches!(it.kind(), NodeKind::Apply | NodeKind::Index | NodeKind::Member));
            let explicit: Vec<Ty> =
                written.into_iter().flat_map(|it| it.all(Field::Argument)).map(|it| self.written(it)).collect();
            open.unifier.give(signature.decl, &explicit);
        }
        let mut arguments = self.bound_arguments(call, &open.signature);
        arguments.sort_by_key(|(argument, _)| self.waits_for_context(*argument));
        let span = call.span();
        for (argument, wanted) in arguments {
            let is_later = asking.is_some_and(|it| argument.span().start >= it.span().start);
            if open.unifier.is_done()
                || (asking == Some(argument) && !matches!(argument.kind(), NodeKind::Record | NodeKind::Declaration(_)))
            {
                continue;
            }
            open.unifier.pending = Some((call.file.id, argument.span().start..span.end)).filter(|_| is_later);
            let (Some(wanted), false) = (wanted, asking == Some(argument) && argument.kind() == NodeKind::Record)
            else {
                continue;
            };
            let actual = self.argument_type(argument);
            let keeps_constants = self.conventions(call).is_structural
                && matches!(wanted.form(), Form::Variable(it) if self.generics(it.owner).get(it.position.unwrap_or(0)).is_some_and(|it| it.bases().next().is_some()));
            let bound = match wanted.form() {
                Form::Variable(variable) if open.unifier.is_open(&wanted) => {
                    Some(self.substitute(&self.bound_of(variable, None), &open.signature.substitution))
                }
                _ => None,
            };
            open.unifier
                .unify(&wanted, &if keeps_constants { actual.clone() } else { self.without_literals(actual.clone()) });
            if let Some(bound) = bound {
                open.unifier.unify(&bound, &actual);
            }
        }
        open
    }

    /// The defaults of a class's type parameters count only after its constructor's arguments.
    fn without_defaults(&self, call: Node<'a>, class: &Bound<'a>) -> Bound<'a> {
        let is_bare = call
            .value()
            .is_some_and(|it| matches!(it.kind(), NodeKind::Name | NodeKind::Member) && it.name() == class.decl.name());
        if is_bare { Bound::plain(class.decl) } else { class.clone() }
    }

    fn waits_for_context(&self, argument: Node<'a>) -> bool {
        let value = if argument.kind() == NodeKind::Entry { argument.value().unwrap_or(argument) } else { argument };
        value.is_function()
    }

    /// The type that `call` wants of its `argument`.
    pub(crate) fn wanted_of(&self, call: Node<'a>, argument: Node<'a>) -> Ty<'a> {
        let selection = self.select(call);
        let Some(signature) = selection.signatures.first() else { return Ty::default() };
        let OpenCall { signature, mut unifier } = self.infer(call, signature, Some(argument));
        let wanted = self
            .bound_arguments(call, &signature)
            .into_iter()
            .find(|it| it.0 == argument)
            .and_then(|it| it.1)
            .unwrap_or_default();
        if !unifier.is_done() {
            let result = self.substitute(&self.result_of(signature.decl), &signature.substitution);
            unifier.unify(&result, &self.expected(call));
        }
        let is_undecided =
            |variable: &Ty<'a>| match self.substitute(variable, &unifier.bindings(&TypeBindings::default())).form() {
                Form::Function([function]) => function.decl.span().end == argument.span().end,
                form => matches!(form, Form::Unknown),
            };
        // A lambda is passed for a type parameter, whose bound has the signature.
        let bounded = |ty: &Ty<'a>| match ty.form() {
            Form::Variable(variable)
                if unifier.is_open(ty)
                    && is_undecided(ty)
                    && (self.waits_for_context(argument) || argument.kind() == NodeKind::Record) =>
            {
                self.substitute(&self.bound_of(variable, None), &signature.substitution)
            }
            _ => ty.clone(),
        };
        let wanted = Ty::union(wanted.alternatives().iter().map(bounded));
        unifier.apply_defaults(&TypeBindings::default());
        let is_guess = self.type_at(call, Field::Value).is_guess || !selection.is_sure;
        self.substitute(&wanted, &unifier.bindings(&TypeBindings::default())).guess_if(is_guess)
    }

    /// `ty`, a type in the signature that `call` takes, with the type arguments of that call.
    pub(crate) fn at_call(&self, call: Node<'a>, signature: &Bound<'a>, ty: &Ty<'a>) -> Ty<'a> {
        let OpenCall { signature, mut unifier } = self.infer(call, signature, None);
        let ty = self.substitute(ty, &signature.substitution);
        if !unifier.is_done() {
            unifier.apply_bounds();
            if self.conventions(call).has_associated_types && !unifier.is_done() && call.field() != Field::Argument {
                unifier.unify(&ty, &self.expected(call));
            }
            unifier.apply_defaults(&TypeBindings::default());
        }
        self.substitute(&ty, &unifier.bindings(&TypeBindings::default()))
    }

    pub(super) fn call_result(&self, call: Node<'a>) -> Ty<'a> {
        if let Some(class) = call.child(Field::Body).filter(|it| it.is_class()) {
            return Bound::plain(class).into();
        }
        let callee = self.type_at(call, Field::Value);
        let made = callee.instance();
        let result = match made.form() {
            Form::External(name, _)
                if call.kind() == NodeKind::New
                    || (self.conventions(call).classes_are_called && name.starts_with(char::is_uppercase)) =>
            {
                // It may hold what it was given, as a field of a model holds its class.
                let given = self.conventions(call).is_dynamic && made.arguments().is_empty();
                if given { Ty::external(name, self.library_result(call).arguments().to_vec()) } else { made.clone() }
            }
            Form::External(..) => self.library_result(call),
            Form::Class(class) if !self.generics(class.decl).is_empty() => match self.select(call).signatures.first() {
                Some(signature) => self.at_call(call, signature, &self.own_type(class.decl)),
                None => made,
            },
            Form::Unknown => self.function_result(call, &callee),
            _ => made,
        };
        result.guess_if(callee.is_guess)
    }

    fn function_result(&self, call: Node<'a>, callee: &Ty<'a>) -> Ty<'a> {
        if let Form::Compound(Shape::Union, parts) = callee.form() {
            let each = parts.iter().take(super::MAX_SAMPLED).filter_map(|part| {
                self.choose(call, self.signatures(part, call.kind() == NodeKind::New)).signatures.into_iter().next()
            });
            let results: Vec<Ty> = each.map(|it| self.at_call(call, &it, &self.result_of(it.decl))).collect();
            return if results.is_empty() { self.library_result(call) } else { Ty::union(results) };
        }
        let selection = self.select(call);
        match &selection.signatures[..] {
            [] if callee.is_known() => self.library_result(call),
            [] => Ty::default(),
            [signature, ..] if call.kind() == NodeKind::New && !signature.decl.has(Modifiers::CONSTRUCTOR) => {
                Bound::plain(signature.decl).into()
            }
            [signature, others @ ..] => {
                let result = self.at_call(call, signature, &self.result_of(signature.decl));
                let agrees = |other: &Bound<'a>| {
                    self.result_of(other.decl).has_constructor_of(&self.result_of(signature.decl)) == Some(true)
                };
                result.guess_if(!selection.is_sure && !others.iter().all(agrees))
            }
        }
    }

    /// The result of a function that the model lacks, which can hold only what the call gives it.
    fn library_result(&self, call: Node<'a>) -> Ty<'a> {
        let callee = self.type_at(call, Field::Value);
        let explicit = call
            .value()
            .filter(|it| matches!(it.kind(), NodeKind::Apply | NodeKind::Member))
            .into_iter()
            .flat_map(|it| it.all(Field::Argument));
        let arguments = call.all(Field::Argument).take(super::MAX_SAMPLED).map(|argument| {
            let ty = self.type_of(argument);
            if matches!(ty.form(), Form::Function(_)) { self.plain_result(&ty) } else { ty }
        });
        let given: Vec<Ty> =
            explicit.map(|it| self.written(it)).chain([callee]).chain(arguments.filter(Ty::is_known)).collect();
        self.opaque(&given)
    }
}
