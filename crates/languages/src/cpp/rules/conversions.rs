//! Ranking the implicit conversion from an argument to a parameter.

use symtrail_outline::{Flags, Kind};
use symtrail_sema::{Ancestry, Budgeted, Hierarchy};

use super::evaluator::CEvaluator;
use super::members::declared_members;
use super::model::{CodeContext, Decl, Instance, Qualified, SpecialType, Type, TypeKind};
use super::syntax::Parameter;

/// How well an argument suits a parameter, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ConversionRank {
    Exact,
    /// The parameter is `T *`, and `T` is deduced as `const`.
    MostlyGeneric,
    /// The parameter is a plain template parameter. The match is exact, but a non-template function is preferred.
    Generic,
    AddsConst,
    Promoted,
    /// A standard conversion. For a conversion to a base class, the number is how many levels up that base is.
    Converted(u8),
    Unknown,
    UserConverted,
    NotViable,
}

impl<'a> CEvaluator<'a> {
    /// Ranks passing `argument` to `parameter`. `may_convert` allows one constructor or conversion operator on the way.
    pub fn parameter_rank(
        &self,
        context: &CodeContext<'a>,
        parameter: &Parameter,
        argument: &Type<'a>,
        may_convert: bool,
    ) -> ConversionRank {
        let code = &context.code;
        let Some(specifier) = parameter.specifier.filter(|_| argument.is_known()) else {
            return ConversionRank::Unknown;
        };
        let declarator = parameter.declarator;
        let expected = self.specified_type(context, specifier).pointed_to(declarator.pointers);
        let own = &code.locals.template_parameters;
        let is_own_parameter = own
            .iter()
            .any(|own| own.declarator.name.is_some_and(|name| code.word(name) == code.word(specifier.end - 1)));
        if is_own_parameter {
            // `T *` is more specialized than `T`.
            return match declarator.pointers {
                0 if declarator.is_reference
                    && specifier.is_const != (argument.is_const() && argument.pointers() == 0) =>
                {
                    ConversionRank::AddsConst
                }
                0 => ConversionRank::Generic,
                needed if needed > argument.pointers() => ConversionRank::NotViable,
                _ if specifier.is_const == argument.is_const() => ConversionRank::Exact,
                _ if specifier.is_const => ConversionRank::AddsConst,
                _ => ConversionRank::MostlyGeneric,
            };
        }
        let is_shared = expected.pointers() > 0 || declarator.is_reference;
        match self.standard_conversion(&expected, argument) {
            ConversionRank::NotViable if may_convert && self.converts(&expected, argument) => {
                ConversionRank::UserConverted
            }
            ConversionRank::Exact | ConversionRank::Converted(_)
                if is_shared
                    && argument.is_const()
                    && !expected.is_const()
                    && expected.pointers() == argument.pointers() =>
            {
                ConversionRank::NotViable
            }
            ConversionRank::Exact if is_shared && expected.is_const() && !argument.is_const() => {
                ConversionRank::AddsConst
            }
            rank => rank,
        }
    }

    fn standard_conversion(&self, expected: &Type<'a>, argument: &Type<'a>) -> ConversionRank {
        let is_plain_enum = match &argument.kind {
            TypeKind::Declared(Instance { decl, .. }) => {
                decl.symbol.kind == Kind::Enum && decl.symbol.flags.contains(Flags::TRANSPARENT)
            }
            _ => false,
        };
        match (&expected.kind, &argument.kind) {
            (TypeKind::Unknown, _)
                if expected.pointers() > 0
                    && argument.pointers() == 0
                    && matches!(argument.kind, TypeKind::Primitive(_)) =>
            {
                ConversionRank::NotViable
            }
            (TypeKind::Unknown, _) => ConversionRank::Unknown,
            (_, TypeKind::Special(SpecialType::Null)) if expected.pointers() > 0 => ConversionRank::Converted(0),
            (TypeKind::Primitive("void"), _) if expected.pointers() == 1 && argument.pointers() > 0 => {
                ConversionRank::Converted(u8::MAX - 1)
            }
            (TypeKind::Primitive("bool"), _) if expected.pointers() == 0 && argument.pointers() > 0 => {
                ConversionRank::Converted(u8::MAX)
            }
            _ if expected.pointers() != argument.pointers() => ConversionRank::NotViable,
            (TypeKind::Primitive(left), TypeKind::Primitive(right)) if left == right => ConversionRank::Exact,
            (TypeKind::Primitive(_), _) if expected.pointers() > 0 => ConversionRank::NotViable,
            (
                TypeKind::Primitive("int"),
                TypeKind::Primitive("bool" | "char" | "short" | "unsigned char" | "unsigned short"),
            ) => ConversionRank::Promoted,
            (TypeKind::Primitive("int" | "unsigned"), _) if is_plain_enum => ConversionRank::Promoted,
            (TypeKind::Primitive(_), other) if is_plain_enum || matches!(other, TypeKind::Primitive(_)) => {
                ConversionRank::Converted(0)
            }
            _ => match self.find_ancestor(argument, expected) {
                Ancestry::Inherits { ancestor, .. } if has_other_arguments(expected, &ancestor) => {
                    ConversionRank::NotViable
                }
                Ancestry::Inherits { distance: 0, .. } => ConversionRank::Exact,
                Ancestry::Inherits { distance, .. } => ConversionRank::Converted(distance),
                Ancestry::Unknown => ConversionRank::Unknown,
                Ancestry::Unrelated => ConversionRank::NotViable,
            },
        }
    }

    /// Whether a constructor or a conversion operator might turn `argument` into `expected`.
    fn converts(&self, expected: &Type<'a>, argument: &Type<'a>) -> bool {
        let by_constructor = match &expected.kind {
            _ if expected.pointers() > 0 => false,
            TypeKind::Declared(class) => declared_members(class.decl, class.decl.symbol.name)
                .any(|decl| self.constructs_from(&Instance { decl, ..class.clone() }, argument)),
            TypeKind::External("string" | "string_view", _) => {
                argument.pointers() == 1 && matches!(argument.kind, TypeKind::Primitive("char"))
            }
            TypeKind::External("function", _) => !matches!(argument.kind, TypeKind::Primitive(_)),
            TypeKind::External(..) => {
                matches!(argument.kind, TypeKind::External(..) | TypeKind::Special(SpecialType::Null))
                    || matches!(expected.kind, TypeKind::External("optional", _))
            }
            _ => false,
        };
        by_constructor || (argument.pointers() == 0 && self.has_conversion(argument, expected))
    }

    fn constructs_from(&self, constructor: &Instance<'a>, argument: &Type<'a>) -> bool {
        let context = self.signature_context(constructor);
        let code = &context.code;
        let Some(open) = code.own_parameter_list() else { return true };
        let parameters = code.parameters(open);
        let is_explicit = (0..open).any(|at| code.word(at) == "explicit");
        !is_explicit
            && parameters.iter().skip(1).all(|parameter| parameter.default.is_some())
            && parameters.first().is_some_and(|first| {
                self.bounded(|| self.parameter_rank(&context, first, argument, false) != ConversionRank::NotViable)
            })
    }

    fn has_conversion(&self, source: &Type<'a>, expected: &Type<'a>) -> bool {
        let TypeKind::Declared(class) = &source.kind else { return false };
        let document = class.decl.document;
        let operators =
            document.outline.children(class.decl.symbol.id).filter(|member| member.name.starts_with("operator "));
        let mut results = operators.filter_map(|symbol| {
            let context = self.signature_context(&Instance { decl: Decl { document, symbol }, ..class.clone() });
            let (keyword, open) = (context.code.index_at(symbol.offset), context.code.own_parameter_list()?);
            (0..keyword)
                .all(|at| context.code.word(at) != "explicit")
                .then(|| self.written_type(&context, keyword + 1..open))
        });
        results.any(|result| self.standard_conversion(expected, &result) != ConversionRank::NotViable)
            || self
                .direct_bases(class)
                .iter()
                .any(|base| self.bounded(|| self.has_conversion(&base.resolved, expected)))
    }
}

/// Whether two instances of one template plainly differ in their first argument.
fn has_other_arguments<'a>(left: &Type<'a>, right: &Type<'a>) -> bool {
    let (left, right) = (left.argument(0), right.argument(0));
    left.has_constructor_of(&right).is_some_and(|is_same| !is_same || left.pointers() != right.pointers())
}
