//! How well an argument suits a parameter.

use symtrail_outline::{Flags, Kind};

use super::analysis::Analysis;
use super::members::own_members;
use super::model::{Context, Instance, Item, Shape, Type};
use super::syntax::Parameter;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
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

impl<'a> Analysis<'a> {
    /// `may_convert` allows one constructor or conversion operator.
    pub fn parameter_fit(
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
        let is_plain_enum = match &argument.shape {
            Shape::Class(Instance { item, .. }) => {
                item.symbol.kind == Kind::Enum && item.symbol.flags.contains(Flags::TRANSPARENT)
            }
            _ => false,
        };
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
}

/// Whether two instances of one template plainly differ in their first argument.
fn has_other_arguments(left: &Type, right: &Type) -> bool {
    let (left, right) = (left.argument(0), right.argument(0));
    left.has_shape_of(&right).is_some_and(|is_same| !is_same || left.pointers != right.pointers)
}
