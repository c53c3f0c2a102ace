//! From a type as it is written, or from a declared name, to a [`Type`].

use symtrail_outline::{Flags, Kind, Role};
use symtrail_sema::{Budgeted, Hierarchy};

use super::code::TokenRange;
use super::evaluator::CEvaluator;
use super::library;
use super::locals::{Initializer, TypeSource};
use super::model::{
    CodeContext, Decl, Instance, LookupKind, LookupResult, Qualified, Referent, SpecialType, Type, TypeKind,
};
use super::syntax::{QualifiedName, Specifier, SpecifierKind};

impl<'a> CEvaluator<'a> {
    /// The type spelled by `tokens`, such as `const Pot *`.
    pub fn written_type(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
        match context.code.specifier(tokens.start).filter(|_| !tokens.is_empty()) {
            Some(specifier) => {
                let pointers =
                    if specifier.end < tokens.end { context.code.declarator(specifier.end).pointers } else { 0 };
                self.specified_type(context, specifier).pointed_to(pointers)
            }
            None => Type::default(),
        }
    }

    pub fn specified_type(&self, context: &CodeContext<'a>, specifier: Specifier) -> Type<'a> {
        let code = &context.code;
        let core = self.bounded(|| match specifier.core {
            SpecifierKind::Builtin(name) => Type::primitive(name),
            SpecifierKind::Auto => Type::default(),
            SpecifierKind::TypeOf(open) => self.expression(context, code.inside(open)),
            SpecifierKind::Body(brace) => Type::special(SpecialType::LocalClass(context.clone(), brace)),
            SpecifierKind::Named(path) => match library::arithmetic_typedef(code.word(path.last)) {
                Some(name) => Type::primitive(name),
                None => self.named_type(context, &self.path(context, path, LookupKind::Type), path.last),
            },
            SpecifierKind::Tagged(path) => self.tagged_type(context, path),
        });
        core.const_if(specifier.is_const)
    }

    fn tagged_type(&self, context: &CodeContext<'a>, path: QualifiedName) -> Type<'a> {
        let (code, tag) = (&context.code, context.code.word(path.last));
        if path.first == path.last
            && code.locals.named(tag).all(|(_, it)| !it.kind.is_type())
            && !code.is_macro()
            && let Some(decl) = self.sole_struct(tag)
        {
            return Type::from(Instance::plain(decl));
        }
        let found = self.path(context, path, LookupKind::Tag);
        let named = self.named_type(context, &found, path.last);
        let is_for_other_system = |Instance { decl, .. }: &Instance<'a>| {
            self.session.is_foreign_source(&decl.document.path, &self.origin.path)
                && !self.standing(self.origin, *decl).is_plausible()
        };
        // C has no inheritance, so a struct that the project does not define has none of the project's members.
        let is_undefined =
            || (found.is_empty() && !named.is_known()) || found.instances().next().is_some_and(is_for_other_system);
        if self.is_plain_c() && is_undefined() && self.has_system_header() {
            return Type::external(context.code.word(path.last), Vec::new());
        }
        named
    }

    /// The type that `found` names, with the template arguments that follow its name at `name`.
    pub fn named_type(&self, context: &CodeContext<'a>, found: &LookupResult<'a>, name: usize) -> Type<'a> {
        match self.macro_type(context, found, name, None) {
            Some(replacement) => replacement,
            None if found.is_empty() => Type::default(),
            None => self.type_of_found(found, self.template_arguments(context, name)),
        }
    }

    pub fn type_of_found(&self, found: &LookupResult<'a>, arguments: Option<Vec<Type<'a>>>) -> Type<'a> {
        // If several `#if` branches give heads for one class body, the symbol of the last one holds the members.
        let is_bare_head = |Instance { decl, .. }: &Instance| {
            decl.symbol.kind != Kind::Type && decl.document.outline.children(decl.symbol.id).next().is_none()
        };
        let has_choice = found.referents.len() > 1;
        let weight = |it: &&Instance| (it.decl.symbol.role != Role::Definition, has_choice && is_bare_head(it));
        let named = self.bounded(|| match (found.instances().min_by_key(weight), found.referents.first()) {
            (Some(instance), _) => self.symbol_as_type(instance, arguments),
            (_, Some(Referent::Local((context, index)))) => self.local_type(context, *index),
            (_, Some(Referent::Generated(_, made))) => made.clone(),
            (_, Some(Referent::External { owner: None, name })) => {
                library::named_type(name, arguments.unwrap_or_default())
            }
            (_, Some(Referent::External { owner: Some(owner), name })) => library::member(owner, name),
            _ => Type::default(),
        });
        named.guess_if(found.is_guess)
    }

    fn symbol_as_type(&self, instance: &Instance<'a>, arguments: Option<Vec<Type<'a>>>) -> Type<'a> {
        match (instance.decl.symbol.kind, arguments) {
            (Kind::Type, None) => self.declared_type(instance),
            (Kind::Type, Some(arguments)) => self.declared_type(&self.bind(instance, arguments)),
            (kind, arguments) if kind.is_type() => {
                let (decl, is_guess) = self.class_definition(instance.decl);
                let class = Instance { decl, substitution: instance.substitution.clone() };
                let class = match arguments {
                    Some(arguments) => self.instantiate(&class, arguments),
                    None => Type::from(class),
                };
                class.guess_if(is_guess)
            }
            _ => Type::default(),
        }
    }

    /// The type of a variable, the result of a function, or what a typedef stands for.
    pub fn declared_type(&self, instance: &Instance<'a>) -> Type<'a> {
        self.memoized(&self.declared_types, instance.id(), || self.read_declared_type(instance))
    }

    fn read_declared_type(&self, instance: &Instance<'a>) -> Type<'a> {
        let Decl { document, symbol } = instance.decl;
        if symbol.kind == Kind::Enumerator {
            return instance.decl.parent().map_or_else(Type::default, |decl| Type::from(Instance::plain(decl)));
        }
        if symbol.declared_type.is_empty() {
            return Type::default();
        }
        if symbol.declared_type.start < symbol.signature.start {
            // `struct { … } name;` has its type defined just before it.
            let defined = document.outline.enclosing(symbol.declared_type.start);
            let class = defined.map(|symbol| Instance { decl: Decl { document, symbol }, ..instance.clone() });
            return class.map_or_else(Type::default, |class| Type::from(class).pointed_to(symbol.indirection));
        }
        let context = self.signature_context(instance);
        let tokens = context.code.tokens_in(symbol.declared_type);
        match context.code.specifier(tokens.start) {
            Some(Specifier { core: SpecifierKind::Auto, is_const, .. }) => {
                self.deduced_type(instance).const_if(is_const)
            }
            _ => self.written_type(&context, tokens).pointed_to(symbol.indirection),
        }
    }

    fn deduced_type(&self, instance: &Instance<'a>) -> Type<'a> {
        let context = self.definition_context(instance);
        let rest = context.code.index_at(instance.decl.symbol.signature.end);
        if instance.decl.symbol.kind.is_callable() {
            self.returned_type(&context, rest)
        } else {
            self.expression(&context, rest + usize::from(context.code.is(rest, b'='))..context.code.len())
        }
    }

    /// The type of a local, or what a local type or template parameter stands for.
    pub fn local_type(&self, context: &CodeContext<'a>, index: usize) -> Type<'a> {
        let code = &context.code;
        let local = &code.locals.all[index];
        let work = || match &local.source {
            TypeSource::Declared {
                specifier: Specifier { core: SpecifierKind::Auto, is_const, .. },
                pointers,
                value,
            } => {
                let deduced = self.initializer_type(context, value);
                // `const auto *` makes the object const, and `const auto` only the pointer.
                let is_const = deduced.is_const() || (*is_const && (*pointers > 0 || deduced.pointers() == 0));
                let pointers = deduced.pointers().max(*pointers);
                deduced.qualified(pointers, is_const)
            }
            TypeSource::Declared { specifier, pointers, .. } => {
                self.specified_type(context, *specifier).pointed_to(*pointers)
            }
            TypeSource::StructuredBinding(position, value) => {
                self.structured_binding_type(&self.initializer_type(context, value), *position)
            }
            TypeSource::TemplateParameter(position) => {
                let template = code.symbol().filter(|symbol| symbol.flags.contains(Flags::TEMPLATE));
                template.map_or_else(Type::default, |template| {
                    context.substitution.argument((code.document.file, template.id), *position)
                })
            }
            TypeSource::MacroParameter(position) => code.symbol().map_or_else(Type::default, |definition| {
                context.substitution.argument((code.document.file, definition.id), position + 1)
            }),
            TypeSource::Alias(_) | TypeSource::Unknown => Type::default(),
        };
        if context.substitution.is_empty() {
            self.memoized(&self.local_types, (code.document.file, code.span_of(local.name).start), work)
        } else {
            self.bounded(work)
        }
    }

    fn initializer_type(&self, context: &CodeContext<'a>, value: &Initializer) -> Type<'a> {
        match value {
            Initializer::None => Type::default(),
            Initializer::Expression(tokens) => self.expression(context, tokens.clone()),
            Initializer::ElementOf(tokens) => self.element_of(context, tokens.clone()),
        }
    }

    /// The type of the name at `position` in a structured binding of `whole`.
    fn structured_binding_type(&self, whole: &Type<'a>, position: usize) -> Type<'a> {
        let TypeKind::Declared(class) = &whole.kind else { return whole.argument(position).const_if(whole.is_const()) };
        let Decl { document, symbol } = class.decl;
        let mut fields = document
            .outline
            .children(symbol.id)
            .filter(|field| field.kind == Kind::Field && !field.flags.contains(Flags::STATIC));
        let part = match (fields.nth(position), self.direct_bases(class).first()) {
            (Some(symbol), _) => self.declared_type(&Instance { decl: Decl { document, symbol }, ..class.clone() }),
            (None, Some(base)) => self.bounded(|| self.structured_binding_type(&base.resolved, position)),
            (None, None) => Type::default(),
        };
        part.const_if(whole.is_const()).guess_if(whole.is_guess)
    }
}
