//! The type of a call's result.

use symtrail_outline::{Flags, Kind};
use symtrail_sema::Inference;

use super::code::TokenRange;
use super::designators::is_container_of_macro;
use super::evaluator::CEvaluator;
use super::expressions::ChainOperand;
use super::library;
use super::model::{CodeContext, Instance, LookupKind, LookupResult, Qualified, Referent, SpecialType, Type, TypeKind};
use crate::cpp::outline::CppTokenKind;

impl<'a> CEvaluator<'a> {
    /// Calls `callee` with the arguments in the group at `open`.
    pub fn call(&self, context: &CodeContext<'a>, callee: ChainOperand<'a>, open: usize) -> Type<'a> {
        let ChainOperand::Named(found, name) = callee else {
            return self.called_value(&self.value_of(context, callee));
        };
        let arguments = context.code.items(open);
        let argument = |position: usize| {
            arguments.get(position).map_or_else(Type::default, |tokens| self.expression(context, tokens.clone()))
        };
        let explicit = || self.template_arguments(context, name).unwrap_or_default();
        let word = context.code.word(name);
        if is_cast_like(word) && context.code.opens_arguments(name + 1) && found.receiver.is_none() {
            return cast_result(explicit(), &argument(0));
        }
        if found.is_empty() && is_container_of_macro(word) && arguments.len() == 3 {
            return self.written_type(context, arguments[1].clone()).pointed_to(1);
        }
        if let Some(replacement) = self.macro_type(context, &found, name, Some(open)) {
            return replacement;
        }
        match found.referents.first() {
            None => explicit().into_iter().next().unwrap_or_default().guess_if(true),
            Some(Referent::External { owner: None, name: name @ ("begin" | "end" | "rbegin" | "rend") }) => {
                self.method_result(&argument(0), name).unwrap_or_default()
            }
            Some(Referent::External { owner: None, name }) => library::call(name, explicit(), argument),
            Some(Referent::Declared(first)) if first.decl.symbol.kind.is_callable() => {
                let chosen = self.choose_overload(found, context, name, &arguments);
                self.function_result(&chosen, context, explicit(), &arguments)
            }
            Some(Referent::Declared(first)) if first.decl.symbol.kind.is_type() => {
                self.named_type(context, &found, name)
            }
            Some(Referent::External { .. } | Referent::Generated(..)) => {
                self.value_of(context, ChainOperand::Named(found, name))
            }
            Some(Referent::Local((owner, index)))
                if !matches!(owner.code.locals.all[*index].kind, Kind::Variable | Kind::Parameter | Kind::Field) =>
            {
                self.local_type(owner, *index)
            }
            Some(_) => self.called_value(&self.value_of(context, ChainOperand::Named(found, name))),
        }
    }

    fn called_value(&self, callee: &Type<'a>) -> Type<'a> {
        let TypeKind::Special(SpecialType::Lambda(context, open)) = &callee.kind else {
            // A function pointer is modelled as having the type of its result.
            let result = (callee.pointers() == 0).then(|| self.method_result(callee, "operator()")).flatten();
            return result.unwrap_or_else(|| callee.clone());
        };
        let code = &context.code;
        let body = code.lambda_body(*open).unwrap_or(*open);
        match code.top_level(*open..body).find(|&at| code.kind(at) == CppTokenKind::ARROW) {
            Some(arrow) => self.written_type(context, arrow + 1..body),
            None => self.returned_type(context, body),
        }
    }

    /// The result of the method `name` of `object`, whatever its arguments. `None` if there is no such method.
    pub fn method_result(&self, object: &Type<'a>, name: &'a str) -> Option<Type<'a>> {
        let found = self.member(object, name, LookupKind::Any);
        let result = match found.referents.first()? {
            Referent::External { owner: Some(owner), name } => {
                Some(library::member(&owner.clone().const_if(object.is_const()), name)).filter(Type::is_known)?
            }
            _ => {
                let mismatch = |method: &&Instance<'a>| {
                    let code = self.signature(method.decl);
                    let is_binary = name == "operator*"
                        && code.own_parameter_list().is_some_and(|open| !code.inside(open).is_empty());
                    (is_binary, code.is_const_method() != object.is_const())
                };
                self.declared_type(found.instances().min_by_key(mismatch)?)
            }
        };
        Some(result.guess_if(found.is_guess))
    }

    fn function_result(
        &self,
        chosen: &LookupResult<'a>,
        context: &CodeContext<'a>,
        explicit: Vec<Type<'a>>,
        arguments: &[TokenRange],
    ) -> Type<'a> {
        let result_of = |function: &Instance<'a>| {
            if !function.decl.symbol.flags.contains(Flags::TEMPLATE) {
                return self.declared_type(function);
            }
            self.declared_type(&self.deduce(function, context, explicit.clone(), arguments))
        };
        let mut functions = chosen.instances();
        let result = functions.next().map_or_else(Type::default, result_of);
        let differs = |other| result_of(other).has_constructor_of(&result) != Some(true);
        let is_guess = chosen.is_guess || (chosen.is_ambiguous && functions.take(3).any(differs));
        // If a template's result cannot be worked out, guess that it is the first explicit argument, as in
        // `get<Pot>()`.
        result.guess_if(is_guess).or_else(|| explicit.first().cloned().unwrap_or_default().guess_if(true))
    }

    /// A function template, with the arguments that a call gives or implies.
    fn deduce(
        &self,
        function: &Instance<'a>,
        caller: &CodeContext<'a>,
        mut given: Vec<Type<'a>>,
        arguments: &[TokenRange],
    ) -> Instance<'a> {
        let signature = self.signature_context(function);
        let code = &signature.code;
        let count = code.locals.template_parameters.len();
        if given.len() < count {
            let mut deduced = Inference::new(given, count);
            let parameters = code.own_parameters();
            for (parameter, argument) in parameters.into_iter().zip(arguments) {
                self.match_pattern(
                    &signature,
                    parameter.tokens,
                    &self.expression(caller, argument.clone()),
                    &mut deduced,
                );
            }
            given = deduced.into_known_arguments();
        }
        self.bind(function, given)
    }
}

/// Whether `name` looks like `cast<T>`, `dyn_cast_or_null<T>` or `qobject_cast<T *>`. Such functions compute their
/// result type with templates that are too deep to evaluate, so they are recognised by name.
fn is_cast_like(name: &str) -> bool {
    name.split('_').any(|part| part == "cast") && !name.contains("pointer")
}

fn cast_result<'a>(explicit: Vec<Type<'a>>, source: &Type<'a>) -> Type<'a> {
    let target = explicit.into_iter().next().unwrap_or_default();
    if target.pointers() > 0 || !matches!(target.kind, TypeKind::Declared(_)) {
        return target;
    }
    // The result is taken to be a plain pointer. If it is really a reference, member lookup ignores the difference.
    target.const_if(source.is_const()).pointed_to(1)
}
