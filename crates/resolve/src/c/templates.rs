//! Template arguments: binding them, deducing them, and choosing a specialization by them.

use symtrail_outline::c::Keyword::{Boolean, Const};
use symtrail_outline::c::TokenKind::{Ellipsis, Keyword, Mark, Name, Pair};
use symtrail_outline::{Flags, Kind, Role};

use super::analysis::Analysis;
use super::code::{Code, Tokens};
use super::locals::Source;
use super::model::{Context, Entity, Instance, Item, Shape, Type, Want};
use super::syntax::Core;

impl<'a> Analysis<'a> {
    /// The arguments that follow the name at `name`, if any do.
    pub fn template_arguments(&self, context: &Context<'a>, name: usize) -> Option<Vec<Type<'a>>> {
        let code = &context.code;
        let expanded = |tokens: Tokens| {
            self.pack(context, tokens.clone()).unwrap_or_else(|| vec![self.template_argument(context, tokens)])
        };
        code.opens_arguments(name + 1).then(|| code.items(name + 1).into_iter().flat_map(expanded).collect())
    }

    /// What `Rest...` expands to, if `tokens` are that and the code's own template is bound.
    fn pack(&self, context: &Context<'a>, tokens: Tokens) -> Option<Vec<Type<'a>>> {
        let code = &context.code;
        let position = code.pack_position(tokens)?;
        let arguments = context.bindings.arguments((code.document.file, code.symbol()?.id))?;
        Some(arguments.get(position..).unwrap_or_default().to_vec())
    }

    fn template_argument(&self, context: &Context<'a>, tokens: Tokens) -> Type<'a> {
        match self.truth(context, tokens.clone()) {
            Some(truth) => Shape::Truth(truth).into(),
            None => self.written_type(context, tokens),
        }
    }

    /// `template` with its parameters bound to `arguments`, and the rest to their defaults.
    pub fn bind(&self, template: &Instance<'a>, mut arguments: Vec<Type<'a>>) -> Instance<'a> {
        let code = self.signature(template.item);
        for parameter in code.locals.template_parameters.iter().skip(arguments.len()) {
            let Some(default) = parameter.default.clone() else { break };
            let bindings = template.bindings.with(template.item.id(), arguments.clone());
            arguments.push(self.template_argument(&Context { code: code.clone(), bindings }, default));
        }
        Instance { item: template.item, bindings: template.bindings.with(template.item.id(), arguments) }
    }

    /// The class that a template gives for `arguments`. Only specializations in the template's own file and in
    /// the origin are tried.
    pub fn instantiate(&self, template: &Instance<'a>, arguments: Vec<Type<'a>>) -> Type<'a> {
        let primary = self.bind(template, arguments);
        let Item { document, symbol } = template.item;
        let is_specialization = |item: &Item| {
            item.symbol.flags.contains(Flags::SPECIALIZATION)
                && item.symbol.kind.is_class_like()
                && item.symbol.role == Role::Definition
        };
        let mut matching = Vec::new();
        let mut undecided = None;
        let in_origin = Item::all_named(self.origin, symbol.name).filter(|_| self.origin.file != document.file);
        for item in Item::all_named(document, symbol.name).chain(in_origin).filter(is_specialization) {
            let context = self.signature_context(&Instance { item, bindings: template.bindings.clone() });
            let open = context.code.index_at(item.symbol.offset) + 1;
            let mut deduced = vec![Type::default(); context.code.locals.template_parameters.len()];
            let outcome = self.match_all(&context, open, primary.arguments(), &mut deduced);
            // The primary's own arguments are kept too, so that the class can be matched against patterns in turn.
            let instance = Instance { item, bindings: primary.bindings.with(item.id(), deduced) };
            match outcome {
                Some(true) => matching.push((context.code.inside(open).len(), instance)),
                None => undecided = undecided.or(Some(instance)),
                Some(false) => {}
            }
        }
        // The longest pattern stands in for the most specialized.
        match (matching.into_iter().max_by_key(|&(length, _)| length), undecided) {
            (Some((_, specialization)), _) => Shape::Class(specialization).into(),
            (None, Some(specialization)) if symbol.role == Role::Declaration => {
                Type::from(Shape::Class(specialization)).guess_if(true)
            }
            (None, Some(_)) => {
                let bindings = template.bindings.with_provisional(template.item.id(), primary.arguments().to_vec());
                Shape::Class(Instance { bindings, ..primary }).into()
            }
            (None, None) => Shape::Class(primary).into(),
        }
    }

    /// Matches the patterns in the angle brackets at `open` against `actual`. `None` if that cannot be decided.
    fn match_all(
        &self,
        context: &Context<'a>,
        open: usize,
        actual: &[Type<'a>],
        deduced: &mut Vec<Type<'a>>,
    ) -> Option<bool> {
        let mut outcome = Some(actual.is_empty() || !context.code.inside(open).is_empty());
        for (position, pattern) in context.code.items(open).into_iter().enumerate() {
            if let Some(pack) = context.code.pack_position(pattern.clone()) {
                deduced.truncate(pack);
                deduced.extend_from_slice(actual.get(position..).unwrap_or_default());
                break;
            }
            let is_pack = context.code.before(pattern.end) == Ellipsis;
            let Some(actual) = actual.get(position) else { return if is_pack { outcome } else { Some(false) } };
            match self.bounded(|| self.match_pattern(context, pattern, actual, deduced)) {
                Some(false) => return Some(false),
                None => outcome = None,
                Some(true) => {}
            }
        }
        outcome
    }

    /// Matches a type written with the context's template parameters, such as `const T *` or `List<T>`, against
    /// `actual`, and fills in the parameters that it settles.
    pub fn match_pattern(
        &self,
        context: &Context<'a>,
        pattern: Tokens,
        actual: &Type<'a>,
        deduced: &mut Vec<Type<'a>>,
    ) -> Option<bool> {
        let code = &context.code;
        let Some(specifier) = code.specifier(pattern.start) else {
            return self.template_argument(context, pattern).has_shape_of(actual);
        };
        let declarator = code.declarator(specifier.end);
        let pointers = actual.pointers.checked_sub(declarator.pointers);
        let inner = Type { pointers: pointers.unwrap_or(0), ..actual.clone() };
        if let Core::Named(path) = specifier.core
            && path.first == path.last
            && let Some(position) =
                code.template_parameter_position(path.last).filter(|&position| position < deduced.len())
        {
            if !deduced[position].is_known() {
                deduced[position] =
                    Type { is_const: inner.is_const && !(specifier.is_const && inner.pointers == 0), ..inner.clone() };
            }
            let is_bare = declarator.pointers == 0 && !specifier.is_const && !declarator.is_reference;
            let is_const_pointer = code.before(declarator.end) == Keyword(Const) && declarator.pointers > 0;
            let lacks_const = is_const_pointer || (specifier.is_const && !(inner.is_const && inner.pointers == 0));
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
            Core::Named(path) if code.opens_arguments(path.last + 1) => {
                let template = self.type_of_found(&self.path(context, path, Want::Type), None);
                match self.ancestor(&inner, &template) {
                    Ok((_, ancestor)) => {
                        let of_primary = match (&ancestor.shape, &template.shape) {
                            (Shape::Class(class), Shape::Class(primary)) => class.bindings.arguments(primary.item.id()),
                            _ => None,
                        };
                        self.match_all(context, path.last + 1, of_primary.unwrap_or(ancestor.arguments()), deduced)
                    }
                    Err(is_in_doubt) => (!is_in_doubt).then_some(false),
                }
            }
            _ => self.specified_type(context, specifier).has_shape_of(&inner),
        }
    }

    /// The value of a constant condition made of `true`, `false`, parameters and the commonest type traits.
    fn truth(&self, context: &Context<'a>, tokens: Tokens) -> Option<bool> {
        let code = &context.code;
        let first = tokens.start;
        self.bounded(|| {
            for (operator, decisive) in [(b'|', true), (b'&', false)] {
                let mut operators = code.top_level(first..tokens.end.saturating_sub(1));
                if let Some(at) = operators.find(|&at| code.kind(at) == Pair(operator, operator)) {
                    let sides = [self.truth(context, first..at), self.truth(context, at + 1..tokens.end)];
                    return if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) };
                }
            }
            match code.kind(first) {
                Keyword(Boolean) => Some(code.word(first) == "true"),
                Mark(b'!') => self.truth(context, first + 1..tokens.end).map(|truth| !truth),
                Mark(b'(') => self.truth(context, code.inside(first)),
                Name if tokens.len() == 1 && !context.bindings.is_empty() => {
                    match self.unqualified(context, first, Want::Any).entities.first()? {
                        Entity::Local(context, index) => match self.local_type(context, *index).shape {
                            Shape::Truth(truth) => Some(truth),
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
        let subject = arguments.first().filter(|subject| subject.is_known() || subject.pointers > 0)?;
        match name.trim_end_matches("_v") {
            "is_pointer" => Some(subject.pointers > 0),
            "is_const" => Some(subject.is_const && subject.pointers == 0),
            "is_same" => Some(subject.has_shape_of(arguments.get(1)?)? && subject.pointers == arguments[1].pointers),
            _ if name.starts_with("is_trivial") => self.is_trivial(subject),
            _ => None,
        }
    }

    /// Whether a value can be copied byte by byte: it has no destructor or copy constructor, nor has any part of it.
    fn is_trivial(&self, subject: &Type<'a>) -> Option<bool> {
        let parts: Vec<Type> = match &subject.shape {
            _ if subject.pointers > 0 => return Some(true),
            Shape::Builtin(_) => return Some(true),
            Shape::Library("pair" | "array" | "optional", arguments) => {
                arguments.iter().filter(|part| part.is_known() || part.pointers > 0).cloned().collect()
            }
            Shape::Library(name, _) => return Some(name.ends_with("_view")),
            Shape::Class(class) => {
                let Item { document, symbol } = class.item;
                let members = || document.outline.children(symbol.id).map(|symbol| Item { document, symbol });
                if members().any(|member| self.manages_copies(member, symbol.name)) {
                    return Some(false);
                }
                let fields = members()
                    .filter(|member| member.symbol.kind == Kind::Field && !member.symbol.flags.contains(Flags::STATIC));
                let fields = fields.filter(|field| field.symbol.indirection == 0);
                let fields = fields.map(|item| self.declared_type(&Instance { item, ..class.clone() }));
                fields.chain(self.bases_of(class).iter().map(|(base, _)| base.clone())).collect()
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

    fn manages_copies(&self, member: Item<'a>, class: &str) -> bool {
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

impl Code<'_> {
    /// Which of the code's own template parameters the name at `name` is.
    fn template_parameter_position(&self, name: usize) -> Option<usize> {
        match self.locals.named(self.word(name)).next()?.1.source {
            Source::TemplateParameter(position) => Some(position),
            _ => None,
        }
    }

    /// Which of them `tokens` expand, if they are `Rest...`.
    fn pack_position(&self, tokens: Tokens) -> Option<usize> {
        (tokens.len() == 2 && self.kind(tokens.start + 1) == Ellipsis)
            .then(|| self.template_parameter_position(tokens.start))?
    }
}
