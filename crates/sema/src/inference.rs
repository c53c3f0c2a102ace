//! Inferring type arguments, by matching types that are written with type parameters against actual types.

use crate::{Budgeted, Type, TypeSystem};

/// One entry in a written list of type arguments, such as the `K` or the `List<V>` of `Map<K, List<V>>`.
pub enum ArgumentPattern<Written> {
    /// It must match the argument at its position.
    Required(Written),
    /// It must match the argument at its position, if there is one.
    Optional(Written),
    /// The variadic type parameter at this position, which takes all the remaining arguments.
    Rest(usize),
}

/// What is known so far about the type arguments of one generic declaration.
///
/// The front end walks a written type, since only it knows the syntax. It calls [`Inference::infer`] at a type
/// parameter, and [`Inference::match_arguments`] at a list of arguments, such as that of a tuple or a function type.
pub struct Inference<S: TypeSystem> {
    arguments: Vec<Type<S>>,
}

impl<S: TypeSystem> Inference<S> {
    /// Starts on a declaration with `count` type parameters, of which the first are given as `explicit`.
    pub fn new(mut explicit: Vec<Type<S>>, count: usize) -> Self {
        explicit.resize(count, Type::default());
        Inference { arguments: explicit }
    }

    /// Whether there is a type parameter at `position`.
    pub fn has_parameter(&self, position: usize) -> bool {
        position < self.arguments.len()
    }

    /// Takes `actual` for the parameter at `position`, unless that is known already. The first evidence wins.
    pub fn infer(&mut self, position: usize, actual: Type<S>) {
        if let Some(argument) = self.arguments.get_mut(position).filter(|argument| !argument.is_known()) {
            *argument = actual;
        }
    }

    /// Whether `patterns` match the arguments `actual`, or `None` if that cannot be decided. `match_one` answers the
    /// same question for one pair. Arguments past the last pattern are ignored, since they may be defaults, but an
    /// empty list of patterns matches only an empty list of arguments.
    pub fn match_arguments<Written>(
        &mut self,
        evaluator: &impl Budgeted,
        patterns: impl ExactSizeIterator<Item = ArgumentPattern<Written>>,
        actual: &[Type<S>],
        match_one: impl Fn(&mut Self, Written, &Type<S>) -> Option<bool>,
    ) -> Option<bool> {
        let mut verdict = Some(actual.is_empty() || patterns.len() > 0);
        for (position, pattern) in patterns.enumerate() {
            match (pattern, actual.get(position)) {
                (ArgumentPattern::Rest(parameter), _) => {
                    self.arguments.truncate(parameter);
                    self.arguments.extend_from_slice(actual.get(position..).unwrap_or_default());
                    break;
                }
                (ArgumentPattern::Optional(_), None) => break,
                (ArgumentPattern::Required(_), None) => return Some(false),
                (ArgumentPattern::Required(written) | ArgumentPattern::Optional(written), Some(actual)) => {
                    match evaluator.bounded(|| match_one(self, written, actual)) {
                        Some(false) => return Some(false),
                        None => verdict = None,
                        Some(true) => {}
                    }
                }
            }
        }
        verdict
    }

    /// What is known so far, for each parameter.
    pub fn arguments(&self) -> &[Type<S>] {
        &self.arguments
    }

    /// An argument for each parameter. Those that nothing was inferred for are unknown.
    pub fn into_arguments(self) -> Vec<Type<S>> {
        self.arguments
    }

    /// The arguments up to the last known one, so that [`Instance::bind`](crate::Instance::bind) can give the rest
    /// their defaults.
    pub fn into_known_arguments(mut self) -> Vec<Type<S>> {
        while self.arguments.pop_if(|last| !last.is_known()).is_some() {}
        self.arguments
    }
}
