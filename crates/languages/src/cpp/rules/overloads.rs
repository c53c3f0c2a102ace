//! Choosing among overloads, by the number of arguments and then by their types where those are evident.

use foldhash::HashMap;
use symtrail_outline::{Flags, Kind};

use super::code::TokenRange;
use super::conditions::Likelihood;
use super::conversions::ConversionRank;
use super::evaluator::CEvaluator;
use super::model::{CodeContext, Decl, Instance, LookupResult, Referent, Type};
use super::operators::is_temporary;
use super::syntax::Parameter;
use crate::cpp::outline::CppTokenKind;

struct Overload<'a> {
    function: Instance<'a>,
    parameters: Vec<Parameter>,
    /// The same function declared again, or defined in another `#if` branch.
    redeclarations: Vec<Instance<'a>>,
    /// The rank of each argument's conversion, followed by that of the object on which a method is called.
    ranks: Vec<ConversionRank>,
    /// How many parameters would lose a tie, as `const T &` does to `T &&` for a temporary.
    tie_penalties: usize,
}

impl<'a> CEvaluator<'a> {
    /// Narrows `found` to the functions that the call at `name` may mean, best first.
    pub fn choose_overload(
        &self,
        found: LookupResult<'a>,
        context: &CodeContext<'a>,
        name: usize,
        arguments: &[TokenRange],
    ) -> LookupResult<'a> {
        let code = &context.code;
        if !code.is_cpp || !is_functions(&found) {
            return found;
        }
        let has_pack = arguments.last().is_some_and(|last| code.before(last.end) == CppTokenKind::Ellipsis);
        let explicit = if code.opens_arguments(name + 1) { code.items(name + 1).len() } else { 0 };
        let (mut viable, others): (Vec<Overload>, Vec<Overload>) =
            self.distinct_overloads(&found).into_iter().partition(|overload| {
                (has_pack || overload.takes(arguments.len())) && self.takes_template_arguments(overload, explicit)
            });
        let is_guess = viable.is_empty();
        if is_guess {
            viable = others;
        }
        if viable.len() > 1 {
            viable = self.best_by_types(viable, context, arguments, found.receiver.map(|object| object.is_const));
        }
        let is_ambiguous = viable.len() > 1;
        let referents = viable.into_iter().flat_map(Overload::into_referents).collect();
        LookupResult { referents, is_ambiguous, ..found }.guess_if(is_guess)
    }

    /// Sorts `overloads` by how well the arguments suit them, and drops those that surely lose.
    fn best_by_types(
        &self,
        mut overloads: Vec<Overload<'a>>,
        context: &CodeContext<'a>,
        arguments: &[TokenRange],
        is_on_const: Option<bool>,
    ) -> Vec<Overload<'a>> {
        let types: Vec<Type> = arguments.iter().map(|tokens| self.expression(context, tokens.clone())).collect();
        let are_temporary: Vec<_> =
            arguments.iter().map(|tokens| is_temporary(&context.code, tokens.clone())).collect();
        for overload in &mut overloads {
            overload.ranks = self.ranks(overload, &types, is_on_const);
            self.rank_reference_binding(overload, &are_temporary);
        }
        overloads.sort_by_cached_key(|overload| {
            let mut worst_first = overload.ranks.clone();
            worst_first.sort_by(|left, right| right.cmp(left));
            let is_template = overload.function.decl.symbol.flags.contains(Flags::TEMPLATE);
            let is_unlikely = self.likelihood(overload.function.decl) < Likelihood::Even;
            (
                worst_first[0] == ConversionRank::NotViable,
                is_unlikely,
                worst_first,
                overload.tie_penalties,
                is_template,
                overload.parameters.len(),
            )
        });
        // If an argument's type is a guess, then any of the overloads may be the one that is meant.
        if !types.iter().any(|argument| argument.is_guess) {
            let mut rest = overloads.split_off(1);
            rest.retain(|other| !self.beats(&overloads[0], other));
            overloads.extend(rest);
        }
        overloads
    }

    /// Whether `found` holds more than one function, as opposed to one that is declared more than once.
    pub fn is_overloaded(&self, found: &LookupResult<'a>) -> bool {
        is_functions(found) && self.distinct_overloads(found).len() > 1
    }

    fn distinct_overloads(&self, found: &LookupResult<'a>) -> Vec<Overload<'a>> {
        let mut overloads: Vec<Overload> = Vec::new();
        let mut by_signature = HashMap::default();
        for function in found.instances() {
            let Decl { document, symbol } = function.decl;
            let code = self.signature(function.decl);
            // Templates may differ only in the conditions on their result.
            let result = symbol.flags.contains(Flags::TEMPLATE).then(|| symbol.declared_type.of(code.text));
            let index =
                *by_signature.entry((self.parameter_spellings(function.decl), result)).or_insert(overloads.len());
            let parameters = code.own_parameters();
            let Some(earlier) = overloads.get_mut(index) else {
                let function = function.clone();
                overloads.push(Overload {
                    function,
                    parameters,
                    redeclarations: Vec::new(),
                    ranks: Vec::new(),
                    tie_penalties: 0,
                });
                continue;
            };
            // A class's own method comes first, and hides one with the same signature that `using` brings in.
            let first = earlier.function.decl;
            if symbol.kind == Kind::Method
                && (first.document.file, first.symbol.parent) != (document.file, symbol.parent)
            {
                continue;
            }
            if parameters.iter().any(|parameter| parameter.default.is_some()) {
                earlier.parameters = parameters;
                earlier.redeclarations.push(std::mem::replace(&mut earlier.function, function.clone()));
            } else {
                earlier.redeclarations.push(function.clone());
            }
        }
        overloads
    }

    fn takes_template_arguments(&self, overload: &Overload<'a>, given: usize) -> bool {
        let code = self.signature(overload.function.decl);
        let own = &code.locals.template_parameters;

        let is_deducible = |parameter: &Parameter| {
            let name = parameter.declarator.name.map_or("", |name| code.word(name));
            let is_mentioned =
                overload.parameters.iter().flat_map(|used| used.tokens.clone()).any(|at| code.word(at) == name);
            is_mentioned || parameter.default.is_some() || parameter.declarator.is_pack
        };
        let has_room = given <= own.len() || own.iter().any(|parameter| parameter.declarator.is_pack);
        has_room
            && own.iter().skip(given).all(is_deducible)
            && !overload.function.decl.symbol.flags.contains(Flags::SPECIALIZATION)
    }

    fn ranks(&self, overload: &Overload<'a>, arguments: &[Type<'a>], is_on_const: Option<bool>) -> Vec<ConversionRank> {
        let context = self.signature_context(&overload.function);
        let parameters = overload.parameters.iter().map(Some).chain(std::iter::repeat(None));
        let of_arguments = parameters.zip(arguments).map(|(parameter, argument)| match parameter {
            Some(parameter) => self.parameter_rank(&context, parameter, argument, true),
            None => ConversionRank::Generic,
        });
        let is_static = overload.function.decl.symbol.flags.contains(Flags::STATIC);
        let of_object = match (is_on_const, context.code.is_const_method()) {
            (Some(true), false) if !is_static => ConversionRank::NotViable,
            // The object is more often named than temporary.
            _ if context.code.is_method_of_temporary() => ConversionRank::Converted(0),
            (Some(false), true) => ConversionRank::AddsConst,
            _ => ConversionRank::Exact,
        };
        let mut ranks: Vec<ConversionRank> = of_arguments.chain([of_object]).collect();
        // Two parameters of one deduced type, as in `(Iterator first, Iterator last)`, need arguments that agree.
        let (spellings, _) = self.parameter_spellings(overload.function.decl);
        for position in 1..spellings.len().min(arguments.len()) {
            let is_repeated =
                ranks[position - 1] == ConversionRank::Generic && spellings[position] == spellings[position - 1];
            if is_repeated && arguments[position].has_constructor_of(&arguments[position - 1]) == Some(false) {
                ranks[position] = ConversionRank::NotViable;
            }
        }
        ranks
    }

    /// Rules out `T &&` for a named object, and counts the parameters that would lose a tie with another overload.
    fn rank_reference_binding(&self, overload: &mut Overload<'a>, are_temporary: &[Option<bool>]) {
        let code = self.signature(overload.function.decl);
        for ((parameter, rank), is_temporary) in overload.parameters.iter().zip(&mut overload.ranks).zip(are_temporary)
        {
            let Some(specifier) = parameter.specifier else { continue };
            let takes_temporary = code.kind(specifier.end) == CppTokenKind::Pair(b'&', b'&');
            let is_temporary = if *rank == ConversionRank::UserConverted { Some(true) } else { *is_temporary };
            let is_penalized = match (takes_temporary, is_temporary) {
                (true, Some(false)) if *rank == ConversionRank::Exact => {
                    *rank = ConversionRank::NotViable;
                    true
                }
                (true, _) => is_temporary == Some(false),
                (false, Some(true)) => parameter.declarator.is_reference,
                // An argument of unknown type is most often a pointer.
                (false, _) => *rank == ConversionRank::Unknown && parameter.declarator.pointers == 0,
            };
            overload.tie_penalties += usize::from(is_penalized);
        }
    }

    /// Whether `best` is surely chosen over `other`.
    fn beats(&self, best: &Overload<'a>, other: &Overload<'a>) -> bool {
        if best.ranks.contains(&ConversionRank::NotViable) || other.ranks.contains(&ConversionRank::NotViable) {
            return !best.ranks.contains(&ConversionRank::NotViable);
        }
        let spellings = [best, other].map(|overload| self.parameter_spellings(overload.function.decl).0);
        let is_undecided = |position: usize| {
            let is_unknown =
                best.ranks[position] == ConversionRank::Unknown || other.ranks[position] == ConversionRank::Unknown;
            // No conversion can do better than an exact match.
            is_unknown
                && best.ranks[position] != ConversionRank::Exact
                && spellings[0].get(position) != spellings[1].get(position)
        };
        let pairs = || best.ranks.iter().zip(&other.ranks);
        !(0..best.ranks.len()).any(is_undecided)
            && pairs().all(|(ours, theirs)| ours <= theirs)
            && (pairs().any(|(ours, theirs)| ours < theirs) || best.tie_penalties < other.tie_penalties)
    }
}

impl<'a> Overload<'a> {
    fn takes(&self, count: usize) -> bool {
        let is_optional = |parameter: &&Parameter| parameter.default.is_some() || parameter.declarator.is_pack;
        let required = self.parameters.iter().take_while(|parameter| !is_optional(parameter)).count();
        let is_variadic = self.parameters.iter().any(|parameter| parameter.declarator.is_pack);
        self.function.decl.symbol.flags.contains(Flags::MACRO_MADE)
            || (count >= required && (is_variadic || count <= self.parameters.len()))
    }

    fn into_referents(self) -> impl Iterator<Item = Referent<'a>> {
        std::iter::once(self.function).chain(self.redeclarations).map(Referent::Declared)
    }
}

fn is_functions(found: &LookupResult) -> bool {
    found.instances().next().is_some() && found.instances().all(|instance| instance.decl.symbol.kind.is_callable())
}
