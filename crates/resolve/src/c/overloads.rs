//! Choosing among overloads, by the number of arguments and then by their types where those are evident.

use symtrail_outline::c::TokenKind;
use symtrail_outline::{Flags, Kind, Role};

use super::analysis::Analysis;
use super::code::{Code, Tokens};
use super::members::own_members;
use super::model::{Context, Entity, Found, Instance, Item, Shape, Type};
use super::syntax::Parameter;

/// How well an argument suits a parameter, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    /// `T *` takes it, with `T` const.
    MostlyGeneric,
    /// A template parameter takes it as it is, but loses to a function that is no template.
    Generic,
    AddsConst,
    Promoted,
    /// A standard conversion. The number is how many generations up a base is.
    Converted(u8),
    Unknown,
    UserConverted,
    No,
}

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
        if !code.is_cpp
            || found.instances().any(|instance| !instance.item.symbol.kind.is_callable())
            || found.instances().next().is_none()
        {
            return found;
        }
        let mut overloads = self.distinct_overloads(&found);
        let has_pack = arguments.last().is_some_and(|last| code.before(last.end) == TokenKind::Ellipsis);
        let explicit = if code.opens_arguments(name + 1) { Some(code.items(name + 1).len()) } else { None };
        let is_viable = |overload: &Overload<'a>| {
            (has_pack || overload.takes(arguments.len())) && self.takes_template_arguments(overload, explicit)
        };
        let is_guess = !overloads.iter().any(is_viable);
        if !is_guess {
            overloads.retain(is_viable);
        }
        let mut is_ambiguous = overloads.len() > 1;
        if is_ambiguous {
            let actual: Vec<Type> = arguments.iter().map(|tokens| self.expression(context, tokens.clone())).collect();
            let are_temporary: Vec<Option<bool>> =
                arguments.iter().map(|tokens| is_temporary(code, tokens.clone())).collect();
            for overload in &mut overloads {
                overload.fits = self.fits(overload, &actual, found.on_const);
                self.weigh_references(overload, &are_temporary);
            }
            overloads.sort_by_key(|overload| {
                let mut worst_first = overload.fits.clone();
                worst_first.sort_by(|left, right| right.cmp(left));
                (
                    worst_first,
                    overload.drawbacks,
                    overload.function.item.symbol.flags.contains(Flags::TEMPLATE),
                    overload.parameters.len(),
                )
            });
            let is_beaten: Vec<bool> = overloads.iter().map(|other| self.beats(&overloads[0], other)).collect();
            let mut is_beaten = is_beaten.into_iter();
            overloads.retain(|_| is_beaten.next() == Some(false));
            is_ambiguous = overloads.len() > 1;
            // The losers are kept when a guess about an argument beat them, as they may be what is meant.
            if actual.iter().any(|argument| argument.is_guess) {
                return self.with_losers(overloads, found);
            }
        }
        let entities = overloads.into_iter().flat_map(Overload::into_entities).collect();
        Found { entities, is_ambiguous, ..found }.guess_if(is_guess)
    }

    fn with_losers(&self, winners: Vec<Overload<'a>>, mut found: Found<'a>) -> Found<'a> {
        let rank = |entity: &Entity| {
            let is_entity = |winner: &Overload| matches!(entity, Entity::Symbol(instance) if instance.item.id() == winner.function.item.id());
            winners.iter().position(is_entity).unwrap_or(usize::MAX)
        };
        found.entities.sort_by_key(rank);
        Found { is_ambiguous: true, ..found }
    }

    /// Whether `found` holds more than one function, as opposed to one that is declared more than once.
    pub fn is_overloaded(&self, found: &Found<'a>) -> bool {
        found.instances().all(|instance| instance.item.symbol.kind.is_callable())
            && self.distinct_overloads(found).len() > 1
    }

    fn distinct_overloads(&self, found: &Found<'a>) -> Vec<Overload<'a>> {
        let mut overloads: Vec<Overload> = Vec::new();
        let mut signatures = foldhash::HashMap::default();
        for function in found.instances() {
            let code = self.signature(function.item);
            let parameters = code.own_parameter_list().map(|open| code.parameters(open)).unwrap_or_default();
            let symbol = &function.item.symbol;
            // Templates may differ only in the conditions on their result, and `using` may bring in a hidden method.
            let template = symbol.flags.contains(Flags::TEMPLATE).then(|| symbol.declared_type.of(code.text));
            match signatures
                .get(&(self.parameter_spellings(function.item), template))
                .and_then(|&index: &usize| overloads.get_mut(index))
            {
                Some(earlier)
                    if symbol.kind == Kind::Method && earlier.function.item.symbol.parent != symbol.parent =>
                {
                    // A class's own method hides the one that `using` brings in. Its base is always declared first.
                    if symbol.offset > earlier.function.item.symbol.offset
                        && function.item.document.file == earlier.function.item.document.file
                    {
                        earlier.function = function.clone();
                    }
                }
                Some(earlier) => {
                    if symbol.role == Role::Declaration
                        && parameters.iter().any(|parameter| parameter.default.is_some())
                    {
                        earlier.repeats.push(std::mem::replace(&mut earlier.function, function.clone()));
                        earlier.parameters = parameters;
                    } else {
                        earlier.repeats.push(function.clone());
                    }
                }
                None => {
                    signatures.insert((self.parameter_spellings(function.item), template), overloads.len());
                    overloads.push(Overload {
                        function: function.clone(),
                        parameters,
                        repeats: Vec::new(),
                        fits: Vec::new(),
                        drawbacks: 0,
                    });
                }
            }
        }
        overloads
    }

    fn takes_template_arguments(&self, overload: &Overload<'a>, explicit: Option<usize>) -> bool {
        let code = self.signature(overload.function.item);
        let own = &code.locals.template_parameters;
        let given = explicit.unwrap_or(0);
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
        of_arguments.chain([of_object]).collect()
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

    fn parameter_fit(
        &self,
        context: &Context<'a>,
        parameter: &Parameter,
        argument: &Type<'a>,
        may_convert: bool,
    ) -> Fit {
        let code = &context.code;
        let Some(specifier) = parameter.specifier.filter(|_| argument.is_known()) else { return Fit::Unknown };
        let declarator = parameter.declarator;
        let expected = self.specified_type(context, specifier).pointed_to(declarator.pointers);
        let own = &code.locals.template_parameters;
        let is_own_parameter = own
            .iter()
            .any(|own| own.declarator.name.is_some_and(|name| code.word(name) == code.word(specifier.end - 1)));
        if is_own_parameter {
            // `T *` is more specialized than `T`.
            return match declarator.pointers {
                0 if declarator.is_reference && specifier.is_const != (argument.is_const && argument.pointers == 0) => {
                    Fit::AddsConst
                }
                0 => Fit::Generic,
                needed if needed > argument.pointers => Fit::No,
                _ if specifier.is_const == argument.is_const => Fit::Exact,
                _ if specifier.is_const => Fit::AddsConst,
                _ => Fit::MostlyGeneric,
            };
        }
        let is_shared = expected.pointers > 0 || declarator.is_reference;
        match self.standard_fit(&expected, argument) {
            Fit::No if may_convert && self.converts(&expected, argument) => Fit::UserConverted,
            Fit::Exact | Fit::Converted(_)
                if is_shared && argument.is_const && !expected.is_const && expected.pointers == argument.pointers =>
            {
                Fit::No
            }
            Fit::Exact if is_shared && expected.is_const && !argument.is_const => Fit::AddsConst,
            fit => fit,
        }
    }

    fn standard_fit(&self, expected: &Type<'a>, argument: &Type<'a>) -> Fit {
        let is_plain_enum = matches!(&argument.shape, Shape::Class(class) if class.item.symbol.kind == Kind::Enum && class.item.symbol.flags.contains(Flags::TRANSPARENT));
        match (&expected.shape, &argument.shape) {
            (Shape::Unknown, _)
                if expected.pointers > 0 && argument.pointers == 0 && matches!(argument.shape, Shape::Builtin(_)) =>
            {
                Fit::No
            }
            (Shape::Unknown, _) => Fit::Unknown,
            (_, Shape::Null) if expected.pointers > 0 => Fit::Converted(0),
            (Shape::Builtin("void"), _) if expected.pointers == 1 && argument.pointers > 0 => {
                Fit::Converted(u8::MAX - 1)
            }
            (Shape::Builtin("bool"), _) if expected.pointers == 0 && argument.pointers > 0 => Fit::Converted(u8::MAX),
            _ if expected.pointers != argument.pointers => Fit::No,
            (Shape::Builtin(left), Shape::Builtin(right)) if left == right => Fit::Exact,
            (Shape::Builtin(_), _) if expected.pointers > 0 => Fit::No,
            (Shape::Builtin("int"), Shape::Builtin("bool" | "char" | "short" | "unsigned char" | "unsigned short")) => {
                Fit::Promoted
            }
            (Shape::Builtin("int" | "unsigned"), _) if is_plain_enum => Fit::Promoted,
            (Shape::Builtin(_), other) if is_plain_enum || matches!(other, Shape::Builtin(_)) => Fit::Converted(0),
            _ => match self.ancestor(argument, expected) {
                Ok((_, ancestor)) if has_other_arguments(expected, &ancestor) => Fit::No,
                Ok((0, _)) => Fit::Exact,
                Ok((distance, _)) => Fit::Converted(distance),
                Err(true) => Fit::Unknown,
                Err(false) => Fit::No,
            },
        }
    }

    /// Whether a constructor or a conversion operator might turn `argument` into `expected`.
    fn converts(&self, expected: &Type<'a>, argument: &Type<'a>) -> bool {
        let by_constructor = match &expected.shape {
            _ if expected.pointers > 0 => false,
            Shape::Class(class) => own_members(class.item, class.item.symbol.name)
                .any(|item| self.constructs_from(&Instance { item, ..class.clone() }, argument)),
            Shape::Library("string" | "string_view", _) => {
                argument.pointers == 1 && matches!(argument.shape, Shape::Builtin("char"))
            }
            Shape::Library("function", _) => !matches!(argument.shape, Shape::Builtin(_)),
            Shape::Library(..) => {
                matches!(argument.shape, Shape::Library(..) | Shape::Null)
                    || matches!(expected.shape, Shape::Library("optional", _))
            }
            _ => false,
        };
        by_constructor || (argument.pointers == 0 && self.has_conversion(argument, expected))
    }

    fn constructs_from(&self, constructor: &Instance<'a>, argument: &Type<'a>) -> bool {
        let context = self.signature_context(constructor);
        let code = &context.code;
        let Some(open) = code.own_parameter_list() else { return true };
        let parameters = code.parameters(open);
        let is_explicit = (0..open).any(|at| code.word(at) == "explicit");
        !is_explicit
            && parameters.iter().skip(1).all(|parameter| parameter.default.is_some())
            && parameters
                .first()
                .is_some_and(|first| self.bounded(|| self.parameter_fit(&context, first, argument, false) != Fit::No))
    }

    fn has_conversion(&self, source: &Type<'a>, expected: &Type<'a>) -> bool {
        let Shape::Class(class) = &source.shape else { return false };
        let document = class.item.document;
        let operators =
            document.outline.children(class.item.symbol.id).filter(|member| member.name.starts_with("operator "));
        let mut results = operators.filter_map(|symbol| {
            let context = self.signature_context(&Instance { item: Item { document, symbol }, ..class.clone() });
            let (keyword, open) = (context.code.index_at(symbol.offset), context.code.own_parameter_list()?);
            (0..keyword)
                .all(|at| context.code.word(at) != "explicit")
                .then(|| self.written_type(&context, keyword + 1..open))
        });
        results.any(|result| self.standard_fit(expected, &result) != Fit::No)
            || self.bases_of(class).iter().any(|(base, _)| self.bounded(|| self.has_conversion(base, expected)))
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

/// Whether two instances of one template plainly differ in their first argument.
fn has_other_arguments(left: &Type, right: &Type) -> bool {
    let (left, right) = (left.argument(0), right.argument(0));
    left.has_shape_of(&right).is_some_and(|is_same| !is_same || left.pointers != right.pointers)
}

/// Whether an argument is a temporary or a named object, where its form shows that.
fn is_temporary(code: &Code, argument: Tokens) -> Option<bool> {
    use TokenKind::{Keyword, Mark, Name, Number};
    let last = argument.end.checked_sub(1)?;
    match (code.kind(argument.start), code.kind(last)) {
        (Mark(b'{' | b'&') | Keyword(_) | Number | TokenKind::String, _) | (_, Number) => Some(true),
        (_, Mark(b')')) => {
            let callee = code.word(code.partner(last).checked_sub(1)?);
            (callee == "move" || callee.starts_with("make_")).then_some(true)
        }
        (_, Name | Mark(b']')) => Some(false),
        _ => None,
    }
}
