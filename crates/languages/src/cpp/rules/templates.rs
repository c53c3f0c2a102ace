//! Template arguments: binding them, deducing them, and choosing a specialization by them.

use symtrail_outline::{Flags, Kind, Role};
use symtrail_sema::{Ancestry, ArgumentPattern, Budgeted, Hierarchy, Inference};

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::locals::TypeSource;
use super::model::{CodeContext, Cpp, Decl, Instance, LookupKind, Qualified, Referent, SpecialType, Type, TypeKind};
use super::syntax::SpecifierKind;
use crate::cpp::outline::CppTokenKind::{Ellipsis, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::{Boolean, Const};

impl<'a> CEvaluator<'a> {
    /// The arguments that follow the name at `name`, if any do.
    pub fn template_arguments(&self, context: &CodeContext<'a>, name: usize) -> Option<Vec<Type<'a>>> {
        let code = &context.code;
        let expanded = |tokens: TokenRange| {
            self.pack(context, tokens.clone()).unwrap_or_else(|| vec![self.template_argument(context, tokens)])
        };
        code.opens_arguments(name + 1).then(|| code.items(name + 1).into_iter().flat_map(expanded).collect())
    }

    /// What `Rest...` expands to, if `tokens` are that and the code's own template is bound.
    fn pack(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Option<Vec<Type<'a>>> {
        let code = &context.code;
        let position = code.pack_position(tokens)?;
        let arguments = context.substitution.arguments((code.document.file, code.symbol()?.id))?;
        Some(arguments.get(position..).unwrap_or_default().to_vec())
    }

    fn template_argument(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
        match self.constant_bool(context, tokens.clone()) {
            Some(value) => Type::special(SpecialType::Bool(value)),
            None => self.written_type(context, tokens),
        }
    }

    /// `template` with its parameters bound to `arguments`, and the rest to their defaults.
    pub fn bind(&self, template: &Instance<'a>, arguments: Vec<Type<'a>>) -> Instance<'a> {
        let code = self.signature(template.decl);
        let defaults = code.locals.template_parameters.iter().map(|parameter| parameter.default.clone());
        template.bind(arguments, defaults, |default, substitution| {
            self.template_argument(&CodeContext { code: code.clone(), substitution }, default)
        })
    }

    /// The class that a template gives for `arguments`. Only specializations in the template's own file and in
    /// the origin are tried.
    pub fn instantiate(&self, template: &Instance<'a>, arguments: Vec<Type<'a>>) -> Type<'a> {
        let primary = self.bind(template, arguments);
        let Decl { document, symbol } = template.decl;
        let is_specialization = |decl: &Decl| {
            decl.symbol.flags.contains(Flags::SPECIALIZATION)
                && decl.symbol.kind.is_class_like()
                && decl.symbol.role == Role::Definition
        };
        let mut matching = Vec::new();
        let mut undecided = None;
        let in_origin = Decl::all_named(self.origin, symbol.name).filter(|_| self.origin.file != document.file);
        for decl in Decl::all_named(document, symbol.name).chain(in_origin).filter(is_specialization) {
            let context = self.signature_context(&Instance { decl, substitution: template.substitution.clone() });
            let open = context.code.index_at(decl.symbol.offset) + 1;
            let mut deduced = Inference::new(Vec::new(), context.code.locals.template_parameters.len());
            let outcome = self.match_all(&context, open, primary.arguments(), &mut deduced);
            // The primary template's arguments are kept too, so that this class can be matched against other patterns.
            let instance =
                Instance { decl, substitution: primary.substitution.with(decl.id(), deduced.into_arguments()) };
            match outcome {
                Some(true) => matching.push((context.code.inside(open).len(), instance)),
                None => undecided = undecided.or(Some(instance)),
                Some(false) => {}
            }
        }
        // The longest pattern is taken to be the most specialized.
        match (matching.into_iter().max_by_key(|&(length, _)| length), undecided) {
            (Some((_, specialization)), _) => Type::from(specialization),
            (None, Some(specialization)) if symbol.role == Role::Declaration => {
                Type::from(specialization).guess_if(true)
            }
            (None, Some(_)) => {
                let substitution =
                    template.substitution.with_provisional(template.decl.id(), primary.arguments().to_vec());
                Type::from(Instance { substitution, ..primary })
            }
            (None, None) => Type::from(primary),
        }
    }

    /// Matches the patterns in the angle brackets at `open` against `actual`. `None` if that cannot be decided.
    fn match_all(
        &self,
        context: &CodeContext<'a>,
        open: usize,
        actual: &[Type<'a>],
        deduced: &mut Inference<Cpp<'a>>,
    ) -> Option<bool> {
        let code = &context.code;
        let patterns = code.items(open).into_iter().map(|tokens| match code.pack_position(tokens.clone()) {
            Some(parameter) => ArgumentPattern::Rest(parameter),
            None if code.before(tokens.end) == Ellipsis => ArgumentPattern::Optional(tokens),
            None => ArgumentPattern::Required(tokens),
        });
        deduced.match_arguments(self, patterns, actual, |deduced, pattern, actual| {
            self.match_pattern(context, pattern, actual, deduced)
        })
    }

    /// Matches a type written with the context's template parameters, such as `const T *` or `List<T>`, against
    /// `actual`, and fills in the parameters that it settles.
    pub fn match_pattern(
        &self,
        context: &CodeContext<'a>,
        pattern: TokenRange,
        actual: &Type<'a>,
        deduced: &mut Inference<Cpp<'a>>,
    ) -> Option<bool> {
        let code = &context.code;
        let Some(specifier) = code.specifier(pattern.start) else {
            return self.template_argument(context, pattern).has_constructor_of(actual);
        };
        let declarator = code.declarator(specifier.end);
        let pointers = actual.pointers().checked_sub(declarator.pointers);
        let inner = actual.clone().with_pointers(pointers.unwrap_or(0));
        if let SpecifierKind::Named(path) = specifier.core
            && path.first == path.last
            && let Some(position) =
                code.template_parameter_position(path.last).filter(|&position| deduced.has_parameter(position))
        {
            let (levels, is_const) = (inner.pointers(), inner.is_const());
            deduced.infer(position, inner.qualified(levels, is_const && !(specifier.is_const && levels == 0)));
            let is_bare = declarator.pointers == 0 && !specifier.is_const && !declarator.is_reference;
            let is_const_pointer = code.before(declarator.end) == Keyword(Const) && declarator.pointers > 0;
            let lacks_const = is_const_pointer || (specifier.is_const && !(is_const && levels == 0));
            let is_other_form =
                declarator.is_reference || code.is(declarator.end, b'(') || code.is(declarator.end, b'[');
            return if is_bare && !is_other_form {
                Some(true)
            } else {
                actual.is_known().then_some(pointers.is_some() && !lacks_const && !is_other_form)
            };
        }
        if actual.is_known() && pointers != Some(0) {
            return Some(false);
        }
        match specifier.core {
            SpecifierKind::Named(path) if code.opens_arguments(path.last + 1) => {
                let template = self.type_of_found(&self.path(context, path, LookupKind::Type), None);
                match self.find_ancestor(&inner, &template) {
                    Ancestry::Inherits { ancestor, .. } => {
                        let of_primary = match (&ancestor.kind, &template.kind) {
                            (TypeKind::Declared(class), TypeKind::Declared(primary)) => {
                                class.substitution.arguments(primary.decl.id())
                            }
                            _ => None,
                        };
                        self.match_all(context, path.last + 1, of_primary.unwrap_or(ancestor.arguments()), deduced)
                    }
                    Ancestry::Unrelated => Some(false),
                    Ancestry::Unknown => None,
                }
            }
            _ => self.specified_type(context, specifier).has_constructor_of(&inner),
        }
    }

    /// The value of a constant condition made of `true`, `false`, parameters and the commonest type traits.
    fn constant_bool(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Option<bool> {
        let code = &context.code;
        let first = tokens.start;
        self.bounded(|| {
            for (operator, decisive) in [(b'|', true), (b'&', false)] {
                let mut operators = code.top_level(first..tokens.end.saturating_sub(1));
                if let Some(at) = operators.find(|&at| code.kind(at) == Pair(operator, operator)) {
                    let sides =
                        [self.constant_bool(context, first..at), self.constant_bool(context, at + 1..tokens.end)];
                    return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
                }
            }
            match code.kind(first) {
                Keyword(Boolean) => Some(code.word(first) == "true"),
                Mark(b'!') => self.constant_bool(context, first + 1..tokens.end).map(|value| !value),
                Mark(b'(') => self.constant_bool(context, code.inside(first)),
                Name if tokens.len() == 1 && !context.substitution.is_empty() => {
                    match self.unqualified(context, first, LookupKind::Any).referents.first()? {
                        Referent::Local((context, index)) => match self.local_type(context, *index).kind {
                            TypeKind::Special(SpecialType::Bool(value)) => Some(value),
                            _ => None,
                        },
                        _ => None,
                    }
                }
                _ => {
                    let name = code.top_level(tokens.clone()).find(|&at| code.word(at).starts_with("is_"))?;
                    self.trait_value(code.word(name), &self.template_arguments(context, name)?)
                }
            }
        })
    }

    fn trait_value(&self, name: &str, arguments: &[Type<'a>]) -> Option<bool> {
        let subject = arguments.first().filter(|subject| subject.is_known() || subject.pointers() > 0)?;
        match name.trim_end_matches("_v") {
            "is_pointer" => Some(subject.pointers() > 0),
            "is_const" => Some(subject.is_const() && subject.pointers() == 0),
            "is_same" => {
                Some(subject.has_constructor_of(arguments.get(1)?)? && subject.pointers() == arguments[1].pointers())
            }
            _ if name.starts_with("is_trivial") => self.is_trivial(subject),
            _ => None,
        }
    }

    /// Whether a value can be copied byte by byte: it has no destructor or copy constructor, nor has any part of it.
    fn is_trivial(&self, subject: &Type<'a>) -> Option<bool> {
        let parts: Vec<Type> = match &subject.kind {
            _ if subject.pointers() > 0 => return Some(true),
            TypeKind::Primitive(_) => return Some(true),
            TypeKind::External("pair" | "array" | "optional", arguments) => {
                arguments.iter().filter(|part| part.is_known() || part.pointers() > 0).cloned().collect()
            }
            TypeKind::External(name, _) => return Some(name.ends_with("_view")),
            TypeKind::Declared(class) => {
                let Decl { document, symbol } = class.decl;
                let members = || document.outline.children(symbol.id).map(|symbol| Decl { document, symbol });
                if members().any(|member| self.makes_class_nontrivial(member, symbol.name)) {
                    return Some(false);
                }
                let fields = members()
                    .filter(|member| member.symbol.kind == Kind::Field && !member.symbol.flags.contains(Flags::STATIC));
                let fields = fields.filter(|field| field.symbol.indirection == 0);
                let fields = fields.map(|decl| self.declared_type(&Instance { decl, ..class.clone() }));
                fields.chain(self.direct_bases(class).iter().map(|base| base.resolved.clone())).collect()
            }
            _ => return None,
        };
        let verdicts: Vec<Option<bool>> = parts.iter().map(|part| self.bounded(|| self.is_trivial(part))).collect();
        if verdicts.contains(&Some(false)) {
            Some(false)
        } else {
            verdicts.into_iter().try_fold(true, |_, verdict| verdict)
        }
    }

    fn makes_class_nontrivial(&self, member: Decl<'a>, class: &str) -> bool {
        let symbol = member.symbol;
        if symbol.kind != Kind::Method || symbol.name.trim_start_matches('~') != class {
            return symbol.flags.contains(Flags::VIRTUAL);
        }
        let code = self.signature(member);
        let is_copy =
            |open| matches!(&code.parameters(open)[..], [only] if only.tokens.clone().any(|at| code.word(at) == class));
        let is_defaulted = symbol.extent.of(code.text).trim_end_matches([';', ' ']).ends_with("default");
        !is_defaulted && (symbol.name.starts_with('~') || code.own_parameter_list().is_some_and(is_copy))
    }
}

impl ParsedCode<'_> {
    /// Which of the code's own template parameters the name at `name` is.
    fn template_parameter_position(&self, name: usize) -> Option<usize> {
        match self.locals.named(self.word(name)).next()?.1.source {
            TypeSource::TemplateParameter(position) => Some(position),
            _ => None,
        }
    }

    /// Which of the code's own template parameters `tokens` expand, if they have the form `Rest...`.
    fn pack_position(&self, tokens: TokenRange) -> Option<usize> {
        (tokens.len() == 2 && self.kind(tokens.start + 1) == Ellipsis)
            .then(|| self.template_parameter_position(tokens.start))?
    }
}
