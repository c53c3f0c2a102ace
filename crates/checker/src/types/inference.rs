//! Inferring type arguments, by matching the types that mention their parameters against actual types.

use symtrail_ast::{Field, Modifiers, Node, NodeKind};
use symtrail_sema::Inference;

use super::{Bound, Form, Shape, Syntactic, Ty, TyExt, TypeBindings, TypeVariable};
use crate::Checker;
use crate::names::Want;

/// How deep the members of two types are compared, where neither inherits from the other.
const MAX_STRUCTURAL_DEPTH: u8 = 2;
/// Recursive types would be matched without end.
const MAX_MATCH_DEPTH: u8 = 12;

/// What is known so far of the type arguments of some generic declarations.
pub(crate) struct Unifier<'c, 'a> {
    c: &'c Checker<'a>,
    owners: Vec<(Node<'a>, Inference<Syntactic<'a>>)>,
    /// The lambdas that overlap these bytes of this file are not evaluated, since their parameters are not known yet.
    pub pending: Option<(u32, std::ops::Range<u32>)>,
    depth: u8,
    structural_depth: u8,
}

impl<'c, 'a> Unifier<'c, 'a> {
    pub fn new(c: &'c Checker<'a>, owners: &[Node<'a>]) -> Self {
        let owners = owners.iter().map(|&owner| (owner, c.generics(owner).len())).filter(|&(_, count)| count > 0);
        let owners = owners.map(|(owner, count)| (owner, Inference::new(Vec::new(), count))).collect();
        Unifier { c, owners, pending: None, depth: 0, structural_depth: 0 }
    }

    /// Whether every argument is known.
    pub fn is_done(&self) -> bool {
        self.owners.iter().all(|(_, inference)| inference.arguments().iter().all(Ty::is_known))
    }

    /// Gives `owner` the arguments that are written for it.
    pub fn give(&mut self, owner: Node<'a>, arguments: &[Ty<'a>]) {
        for (position, argument) in arguments.iter().enumerate() {
            self.infer(TypeVariable { owner, position: Some(position) }, argument);
        }
    }

    /// `outer` with the arguments found. Those that were not are unknown.
    pub fn bindings(&self, outer: &TypeBindings<'a>) -> TypeBindings<'a> {
        let levels = self.owners.iter();
        levels.fold(outer.clone(), |outer, (owner, inference)| outer.with(owner.id(), inference.arguments().to_vec()))
    }

    /// Gives each parameter that has no argument its default, or else its bound.
    pub fn apply_defaults(&mut self, outer: &TypeBindings<'a>) {
        for (variable, argument) in self.variables() {
            let declaration = self.c.generics(variable.owner)[variable.position.unwrap_or(0)];
            let takes_bound = self.c.conventions(declaration).is_structural;
            let fallback = declaration.value().or(declaration.child(Field::Base).filter(|_| takes_bound));
            if let Some(fallback) = fallback.filter(|_| !argument.is_known() && declaration.has(Modifiers::GENERIC)) {
                self.infer(variable, &self.c.substitute(&self.c.written(fallback), &self.bindings(outer)));
            }
        }
    }

    /// Infers from the bounds of the known arguments, as `I: Iterator<Item = T>` gives `T`.
    pub fn apply_bounds(&mut self) {
        for (variable, _) in self.variables() {
            let argument = self.argument(variable);
            if argument.is_known() && !self.is_done() {
                self.unify(&self.c.bound_of(variable, None), &argument);
            }
        }
    }

    fn variables(&self) -> Vec<(TypeVariable<'a>, Ty<'a>)> {
        let each = self.owners.iter().flat_map(|(owner, inference)| {
            let variable = |position| TypeVariable { owner: *owner, position: Some(position) };
            inference
                .arguments()
                .iter()
                .enumerate()
                .map(move |(position, argument)| (variable(position), argument.clone()))
        });
        each.collect()
    }

    fn argument(&self, variable: TypeVariable<'a>) -> Ty<'a> {
        let inference = self.owners.iter().find(|(owner, _)| *owner == variable.owner);
        inference.and_then(|(_, it)| it.arguments().get(variable.position?).cloned()).unwrap_or_default()
    }

    pub fn is_open(&self, ty: &Ty<'a>) -> bool {
        let is_ours =
            |variable: TypeVariable| variable.position.is_some() && self.owners.iter().any(|it| it.0 == variable.owner);
        matches!(ty.form(), Form::Variable(variable) if is_ours(variable))
    }

    fn infer(&mut self, variable: TypeVariable<'a>, actual: &Ty<'a>) {
        let inference = self.owners.iter_mut().find(|(owner, _)| *owner == variable.owner);
        if let (Some((_, inference)), Some(position)) = (inference, variable.position)
            && !matches!(actual.form(), Form::Null | Form::Never)
        {
            inference.infer(position, actual.clone());
        }
    }

    /// Infers the parameters in `pattern` from a value of the type `actual`.
    pub fn unify(&mut self, pattern: &Ty<'a>, actual: &Ty<'a>) {
        if actual.is_known() && self.depth < MAX_MATCH_DEPTH && !self.is_done() {
            self.depth += 1;
            self.c.step(|| self.match_forms(pattern, actual));
            self.depth -= 1;
        }
    }

    fn match_forms(&mut self, pattern: &Ty<'a>, actual: &Ty<'a>) {
        if let Some((pattern, actual)) = same_declaration(pattern, actual) {
            let levels =
                pattern.substitution.levels().filter_map(|(id, it)| Some((it, actual.substitution.arguments(id)?)));
            return levels.for_each(|(patterns, actual)| self.unify_each(patterns, actual));
        }
        match (pattern.form(), actual.form()) {
            (Form::Variable(variable), _) => self.infer(variable, actual),
            (Form::Compound(Shape::Union, parts), _) => self.match_union(parts, actual),
            (Form::Compound(Shape::Intersection, parts), _) => parts.iter().for_each(|part| self.unify(part, actual)),
            (Form::Compound(shape, parts), Form::Compound(other, actual)) if shape == other => {
                self.unify_each(parts, actual)
            }
            (Form::External(name, parts), Form::External(other, actual)) if name == other => {
                self.unify_each(parts, actual)
            }
            (Form::Class(class), _) if class.substitution.is_empty() && !class.decl.name().is_empty() => {}
            (Form::Class(class), Form::Compound(Shape::Union, parts)) => self.match_alternatives(class, pattern, parts),
            (Form::Class(class), _) => self.match_class(class, pattern, actual),
            (Form::Function(_), _) => self.match_functions(pattern, actual),
            (Form::Computed(mapped), _) if mapped.decl.kind() == NodeKind::MappedType => {
                self.match_mapped(mapped, actual)
            }
            _ => {}
        }
    }

    fn unify_each(&mut self, patterns: &[Ty<'a>], actual: &[Ty<'a>]) {
        patterns.iter().zip(actual).for_each(|(pattern, actual)| self.unify(pattern, actual));
    }

    /// A bare parameter takes only what no other member of the union does.
    fn match_union(&mut self, parts: &[Ty<'a>], actual: &Ty<'a>) {
        let (bare, others): (Vec<&Ty>, Vec<&Ty>) = parts.iter().partition(|part| self.is_open(part));
        others.iter().for_each(|part| self.unify(part, actual));
        if let Some(bare) = bare.first() {
            let is_taken = |it: &Ty<'a>| {
                others.iter().any(|other| other.class().is_some_and(|other| self.c.ancestor(it, other).is_some()))
            };
            self.unify(bare, &Ty::union(actual.alternatives().iter().filter(|it| !is_taken(it)).cloned()));
        }
    }

    fn match_alternatives(&mut self, class: &Bound<'a>, pattern: &Ty<'a>, parts: &[Ty<'a>]) {
        let ancestors: Vec<Ty> = parts.iter().filter_map(|part| self.c.ancestor(part, class.decl)).collect();
        if ancestors.is_empty() {
            return parts.iter().take(4).for_each(|part| self.unify(pattern, part));
        }
        for (position, argument) in class.arguments().iter().enumerate() {
            self.unify(argument, &Ty::union(ancestors.iter().map(|it| it.argument(position))));
        }
    }

    fn match_class(&mut self, class: &Bound<'a>, pattern: &Ty<'a>, actual: &Ty<'a>) {
        let c = self.c;
        if let Some(ancestor) = c.ancestor(actual, class.decl).filter(|_| !class.decl.name().is_empty()) {
            let arguments: Vec<Ty> = (0..class.arguments().len()).map(|position| ancestor.argument(position)).collect();
            return self.unify_each(class.arguments(), &arguments);
        }
        // The result of a call is matched against the type that is wanted of it, which may be its ancestor.
        if let Some(ancestor) =
            actual.class().and_then(|wanted| c.ancestor(pattern, wanted)).filter(|it| !it.arguments().is_empty())
        {
            return self.unify_each(ancestor.arguments(), actual.arguments());
        }
        if matches!(actual.form(), Form::Function(_) | Form::Compound(Shape::Meta, _)) {
            return self.match_functions(pattern, actual);
        }
        let conventions = c.conventions(class.decl);
        if c.is_library(class.decl)
            && class.arguments().len() == 1
            && c.element_of(pattern, class.decl).is_same(&pattern.argument(0))
        {
            return self.unify(&pattern.argument(0), &c.element_of(actual, class.decl));
        }
        if (conventions.is_structural || conventions.is_dynamic) && self.structural_depth < MAX_STRUCTURAL_DEPTH {
            self.structural_depth += 1;
            for name in c.member_names(pattern) {
                if !self.is_done() && !c.member(actual, name, Want::Value).is_empty() {
                    self.unify(&c.member_type(pattern, name, Want::Value), &c.member_type(actual, name, Want::Value));
                }
            }
            self.structural_depth -= 1;
        }
    }

    /// Matches a map from keys to values of one type, or else takes the mapping to keep its argument as it is.
    fn match_mapped(&mut self, mapped: &Bound<'a>, actual: &Ty<'a>) {
        let c = self.c;
        let value = mapped
            .decl
            .child(Field::Type)
            .map(|it| c.substitute(&c.written(it), &mapped.substitution))
            .unwrap_or_default();
        match value.form() {
            Form::Computed(indexed) if indexed.decl.kind() == NodeKind::Index => {
                let source = indexed.decl.value().map(|it| c.written(it)).unwrap_or_default();
                self.unify(&c.substitute(&source, &indexed.substitution), actual);
            }
            _ => self.unify(&value, &c.indexed(actual, &Ty::default(), mapped.decl)),
        }
    }

    fn match_functions(&mut self, pattern: &Ty<'a>, actual: &Ty<'a>) {
        let c = self.c;
        let is_constructor = matches!(pattern.form(), Form::Function([it]) if it.decl.has(Modifiers::CONSTRUCTOR));
        let Some(wanted) = c.signatures(pattern, is_constructor).pop() else { return };
        let result = c.substitute(&c.result_of(wanted.decl), &wanted.substitution);
        if let Form::Compound(Shape::Meta, [made]) = actual.form() {
            return self.unify(&result, made);
        }
        let given = c.signatures(actual, is_constructor);
        let count = c.positional_parameters(wanted.decl).count();
        let Some(given) = given.iter().rev().min_by_key(|it| c.positional_parameters(it.decl).count().abs_diff(count))
        else {
            return;
        };
        for (position, parameter) in c.positional_parameters(given.decl).enumerate() {
            if parameter.declared_type().is_some() && !parameter.has(Modifiers::REST) {
                self.unify(&c.parameter_type(&wanted, position), &c.parameter_type(given, position));
            }
        }
        let span = given.decl.span();
        let is_pending = self.pending.as_ref().is_some_and(|(file, bytes)| {
            *file == given.decl.file.id && given.decl.is_lambda() && span.end > bytes.start && span.end <= bytes.end
        });
        if !is_pending || given.decl.child(Field::Type).is_some() {
            let arguments = (0..count).map(|position| c.parameter_type(&wanted, position));
            let arguments: Vec<Ty> =
                arguments.map(|it| c.substitute(&it, &self.bindings(&TypeBindings::default()))).collect();
            self.unify(&result, &c.result_for(given, &arguments));
            self.match_predicates(&wanted, given);
        }
    }

    /// Infers `S` in `(value: T) => value is S`.
    fn match_predicates(&mut self, wanted: &Bound<'a>, given: &Bound<'a>) {
        let proved = |function: &Bound<'a>| {
            let predicate = function.decl.child(Field::Type).filter(|it| it.kind() == NodeKind::Predicate)?;
            Some(self.c.substitute(&self.c.written(predicate.child(Field::Type)?), &function.substitution))
        };
        if let (Some(wanted), Some(given)) = (proved(wanted), proved(given)) {
            self.unify(&wanted, &given);
        }
    }
}

/// The two instances of one type that has no name, as two uses of an alias give. `actual` may have further parts.
fn same_declaration<'t, 'a>(pattern: &'t Ty<'a>, actual: &'t Ty<'a>) -> Option<(&'t Bound<'a>, &'t Bound<'a>)> {
    let unnamed = |ty: &'t Ty<'a>| match ty.form() {
        Form::Class(bound) | Form::Computed(bound) | Form::Function([bound]) if bound.decl.name().is_empty() => {
            Some(bound)
        }
        _ => None,
    };
    let pattern = unnamed(pattern)?;
    let parts = if let Form::Compound(Shape::Intersection, parts) = actual.form() {
        parts
    } else {
        std::slice::from_ref(actual)
    };
    Some((pattern, parts.iter().filter_map(unnamed).find(|it| it.decl == pattern.decl)?))
}
