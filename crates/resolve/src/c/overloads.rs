//! Choosing among overloads, by the number of arguments and then by their types where those are evident.

use foldhash::HashMap;
use symtrail_outline::c::TokenKind;
use symtrail_outline::{Flags, Kind};

use super::analysis::Analysis;
use super::code::Tokens;
use super::conversions::Fit;
use super::model::{Context, Entity, Found, Instance, Item, Type};
use super::operators::is_temporary;
use super::syntax::Parameter;

struct Overload<'a> {
    function: Instance<'a>,
    parameters: Vec<Parameter>,
    /// The same function declared again, or defined in another `#if` arm.
    repeats: Vec<Instance<'a>>,
    /// For each argument, and last for the object.
    fits: Vec<Fit>,
    /// How many parameters would lose a tie, as `const T &` does to `T &&` for a temporary.
    drawbacks: usize,
}

impl<'a> Analysis<'a> {
    /// Narrows `found` to the functions that the call at `name` may mean, best first.
    pub fn choose_overload(
        &self,
        found: Found<'a>,
        context: &Context<'a>,
        name: usize,
        arguments: &[Tokens],
    ) -> Found<'a> {
        let code = &context.code;
        if !code.is_cpp || !found.is_functions() {
            return found;
        }
        let has_pack = arguments.last().is_some_and(|last| code.before(last.end) == TokenKind::Ellipsis);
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
            viable = self.best_by_types(viable, context, arguments, found.on_const);
        }
        let is_ambiguous = viable.len() > 1;
        let entities = viable.into_iter().flat_map(Overload::into_entities).collect();
        Found { entities, is_ambiguous, ..found }.guess_if(is_guess)
    }

    /// Sorts `overloads` by how well the arguments suit them, and drops those that surely lose.
    fn best_by_types(
        &self,
        mut overloads: Vec<Overload<'a>>,
        context: &Context<'a>,
        arguments: &[Tokens],
        on_const: Option<bool>,
    ) -> Vec<Overload<'a>> {
        let types: Vec<Type> = arguments.iter().map(|tokens| self.expression(context, tokens.clone())).collect();
        let are_temporary: Vec<_> =
            arguments.iter().map(|tokens| is_temporary(&context.code, tokens.clone())).collect();
        for overload in &mut overloads {
            overload.fits = self.fits(overload, &types, on_const);
            self.weigh_references(overload, &are_temporary);
        }
        overloads.sort_by_cached_key(|overload| {
            let mut worst_first = overload.fits.clone();
            worst_first.sort_by(|left, right| right.cmp(left));
            let is_template = overload.function.item.symbol.flags.contains(Flags::TEMPLATE);
            (worst_first, overload.drawbacks, is_template, overload.parameters.len())
        });
        // An overload that only a guess about an argument has beaten may still be the one meant.
        if !types.iter().any(|argument| argument.is_guess) {
            let mut rest = overloads.split_off(1);
            rest.retain(|other| !self.beats(&overloads[0], other));
            overloads.extend(rest);
        }
        overloads
    }

    /// Whether `found` holds more than one function, as opposed to one that is declared more than once.
    pub fn is_overloaded(&self, found: &Found<'a>) -> bool {
        found.is_functions() && self.distinct_overloads(found).len() > 1
    }

    fn distinct_overloads(&self, found: &Found<'a>) -> Vec<Overload<'a>> {
        let mut overloads: Vec<Overload> = Vec::new();
        let mut by_signature = HashMap::default();
        for function in found.instances() {
            let Item { document, symbol } = function.item;
            let code = self.signature(function.item);
            // Templates may differ only in the conditions on their result.
            let result = symbol.flags.contains(Flags::TEMPLATE).then(|| symbol.declared_type.of(code.text));
            let index =
                *by_signature.entry((self.parameter_spellings(function.item), result)).or_insert(overloads.len());
            let parameters = code.own_parameters();
            let Some(earlier) = overloads.get_mut(index) else {
                let function = function.clone();
                overloads.push(Overload { function, parameters, repeats: Vec::new(), fits: Vec::new(), drawbacks: 0 });
                continue;
            };
            // A class's own method comes first, and hides the one that `using` brings in.
            let first = earlier.function.item;
            if symbol.kind == Kind::Method
                && (first.document.file, first.symbol.parent) != (document.file, symbol.parent)
            {
                continue;
            }
            if parameters.iter().any(|parameter| parameter.default.is_some()) {
                earlier.parameters = parameters;
                earlier.repeats.push(std::mem::replace(&mut earlier.function, function.clone()));
            } else {
                earlier.repeats.push(function.clone());
            }
        }
        overloads
    }

    fn takes_template_arguments(&self, overload: &Overload<'a>, given: usize) -> bool {
        let code = self.signature(overload.function.item);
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
            && !overload.function.item.symbol.flags.contains(Flags::SPECIALIZATION)
    }

    fn fits(&self, overload: &Overload<'a>, arguments: &[Type<'a>], on_const: Option<bool>) -> Vec<Fit> {
        let context = self.signature_context(&overload.function);
        let parameters = overload.parameters.iter().map(Some).chain(std::iter::repeat(None));
        let of_arguments = parameters.zip(arguments).map(|(parameter, argument)| match parameter {
            Some(parameter) => self.parameter_fit(&context, parameter, argument, true),
            None => Fit::Generic,
        });
        let is_static = overload.function.item.symbol.flags.contains(Flags::STATIC);
        let of_object = match (on_const, context.code.is_const_method()) {
            (Some(true), false) if !is_static => Fit::No,
            (Some(false), true) => Fit::AddsConst,
            _ => Fit::Exact,
        };
        let mut fits: Vec<Fit> = of_arguments.chain([of_object]).collect();
        // Two parameters of one deduced type, as in `(Iterator first, Iterator last)`, need arguments that agree.
        let (spellings, _) = self.parameter_spellings(overload.function.item);
        for position in 1..spellings.len().min(arguments.len()) {
            let is_repeated = fits[position - 1] == Fit::Generic && spellings[position] == spellings[position - 1];
            if is_repeated && arguments[position].has_shape_of(&arguments[position - 1]) == Some(false) {
                fits[position] = Fit::No;
            }
        }
        fits
    }

    /// Rules out `T &&` for a named object, and counts the parameters that another overload could better.
    fn weigh_references(&self, overload: &mut Overload<'a>, are_temporary: &[Option<bool>]) {
        let code = self.signature(overload.function.item);
        for ((parameter, fit), is_temporary) in overload.parameters.iter().zip(&mut overload.fits).zip(are_temporary) {
            let Some(specifier) = parameter.specifier else { continue };
            let takes_temporary = code.kind(specifier.end) == TokenKind::Pair(b'&', b'&');
            let is_temporary = if *fit == Fit::UserConverted { Some(true) } else { *is_temporary };
            let has_drawback = match (takes_temporary, is_temporary) {
                (true, Some(false)) if *fit == Fit::Exact => {
                    *fit = Fit::No;
                    true
                }
                (true, _) => is_temporary == Some(false),
                (false, Some(true)) => parameter.declarator.is_reference,
                // An argument of unknown type is most often a pointer.
                (false, _) => *fit == Fit::Unknown && parameter.declarator.pointers == 0,
            };
            overload.drawbacks += usize::from(has_drawback);
        }
    }

    /// Whether `best` is surely chosen over `other`.
    fn beats(&self, best: &Overload<'a>, other: &Overload<'a>) -> bool {
        if best.fits.contains(&Fit::No) || other.fits.contains(&Fit::No) {
            return !best.fits.contains(&Fit::No);
        }
        let spellings = [best, other].map(|overload| self.parameter_spellings(overload.function.item).0);
        let is_open = |position: usize| {
            let is_unknown = best.fits[position] == Fit::Unknown || other.fits[position] == Fit::Unknown;
            // No conversion can do better than an exact match.
            is_unknown && best.fits[position] != Fit::Exact && spellings[0].get(position) != spellings[1].get(position)
        };
        let pairs = || best.fits.iter().zip(&other.fits);
        !(0..best.fits.len()).any(is_open)
            && pairs().all(|(ours, theirs)| ours <= theirs)
            && (pairs().any(|(ours, theirs)| ours < theirs) || best.drawbacks < other.drawbacks)
    }
}

impl<'a> Overload<'a> {
    fn takes(&self, count: usize) -> bool {
        let is_optional = |parameter: &&Parameter| parameter.default.is_some() || parameter.declarator.is_pack;
        let required = self.parameters.iter().take_while(|parameter| !is_optional(parameter)).count();
        let is_variadic = self.parameters.iter().any(|parameter| parameter.declarator.is_pack);
        self.function.item.symbol.flags.contains(Flags::MACRO_MADE)
            || (count >= required && (is_variadic || count <= self.parameters.len()))
    }

    fn into_entities(self) -> impl Iterator<Item = Entity<'a>> {
        std::iter::once(self.function).chain(self.repeats).map(Entity::Symbol)
    }
}
