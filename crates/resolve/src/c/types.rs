//! From a type as it is written, or from a declared name, to a [`Type`].

use symtrail_outline::{Flags, Kind, Role};

use super::analysis::Analysis;
use super::code::Tokens;
use super::library;
use super::locals::{Source, Value};
use super::model::{Context, Entity, Found, Instance, Item, Shape, Type, Want};
use super::syntax::{Core, Specifier};

impl<'a> Analysis<'a> {
    /// The type spelled by `tokens`, such as `const Pot *`.
    pub fn written_type(&self, context: &Context<'a>, tokens: Tokens) -> Type<'a> {
        match context.code.specifier(tokens.start).filter(|_| !tokens.is_empty()) {
            Some(specifier) => {
                let pointers =
                    if specifier.end < tokens.end { context.code.declarator(specifier.end).pointers } else { 0 };
                self.specified_type(context, specifier).pointed_to(pointers)
            }
            None => Type::default(),
        }
    }

    pub fn specified_type(&self, context: &Context<'a>, specifier: Specifier) -> Type<'a> {
        let code = &context.code;
        let core = self.bounded(|| match specifier.core {
            Core::Builtin(name) => Type::builtin(name),
            Core::Auto => Type::default(),
            Core::TypeOf(open) => self.expression(context, code.inside(open)),
            Core::Body(brace) => Shape::LocalClass(context.clone(), brace).into(),
            Core::Named(path) => match library::arithmetic_typedef(code.word(path.last)) {
                Some(name) => Type::builtin(name),
                None => self.named_type(context, &self.path(context, path, Want::Type), path.last),
            },
            Core::Tagged(path) => self.named_type(context, &self.path(context, path, Want::Tag), path.last),
        });
        core.const_if(specifier.is_const)
    }

    /// The type that `found` names, with the template arguments that follow its name at `name`.
    pub fn named_type(&self, context: &Context<'a>, found: &Found<'a>, name: usize) -> Type<'a> {
        if found.is_empty() {
            return Type::default();
        }
        self.type_of_found(found, self.template_arguments(context, name))
    }

    pub fn type_of_found(&self, found: &Found<'a>, arguments: Option<Vec<Type<'a>>>) -> Type<'a> {
        // Where `#if` arms share a class's body, the last arm's symbol holds the members.
        let weight =
            |instance: &&Instance| (instance.item.symbol.role == Role::Definition, instance.item.symbol.offset);
        let first_file = found
            .instances()
            .find(|instance| instance.item.symbol.role == Role::Definition)
            .map(|first| first.item.document.file);
        let in_first_file =
            found.instances().filter(|instance| first_file.is_none_or(|file| file == instance.item.document.file));
        let named = self.bounded(|| match (in_first_file.max_by_key(weight), found.entities.first()) {
            (Some(instance), _) => self.symbol_as_type(instance, arguments),
            (_, Some(Entity::Local(context, index))) => self.local_type(context, *index),
            (_, Some(Entity::Library { owner: None, name })) => {
                library::named_type(name, arguments.unwrap_or_default())
            }
            (_, Some(Entity::Library { owner: Some(owner), name })) => library::member(owner, name),
            _ => Type::default(),
        });
        named.guess_if(found.is_guess)
    }

    fn symbol_as_type(&self, instance: &Instance<'a>, arguments: Option<Vec<Type<'a>>>) -> Type<'a> {
        match (instance.item.symbol.kind, arguments) {
            (Kind::Type, None) => self.declared_type(instance),
            (Kind::Type, Some(arguments)) => self.declared_type(&self.bind(instance, arguments)),
            (kind, arguments) if kind.is_type() => {
                let (item, is_guess) = self.completed(instance.item);
                let class = Instance { item, bindings: instance.bindings.clone() };
                let class = match arguments {
                    Some(arguments) => self.instantiate(&class, arguments),
                    None => Shape::Class(class).into(),
                };
                class.guess_if(is_guess)
            }
            _ => Type::default(),
        }
    }

    /// The type of a variable, the result of a function, or what a typedef stands for.
    pub fn declared_type(&self, instance: &Instance<'a>) -> Type<'a> {
        self.remembered(&self.declared_types, instance.id(), || self.read_declared_type(instance))
    }

    fn read_declared_type(&self, instance: &Instance<'a>) -> Type<'a> {
        let Item { document, symbol } = instance.item;
        if symbol.kind == Kind::Enumerator {
            return instance
                .item
                .parent()
                .map_or_else(Type::default, |item| Shape::Class(Instance::plain(item)).into());
        }
        if symbol.declared_type.is_empty() {
            return Type::default();
        }
        if symbol.declared_type.start < symbol.signature.start {
            // `struct { … } name;` has its type defined just before it.
            let defined = document.outline.enclosing(symbol.declared_type.start);
            let class = defined.map(|symbol| Instance { item: Item { document, symbol }, ..instance.clone() });
            return class
                .map_or_else(Type::default, |class| Type::from(Shape::Class(class)).pointed_to(symbol.indirection));
        }
        let context = self.signature_context(instance);
        let tokens = context.code.tokens_in(symbol.declared_type);
        match context.code.specifier(tokens.start) {
            Some(Specifier { core: Core::Auto, is_const, .. }) => self.deduced_type(instance).const_if(is_const),
            _ => self.written_type(&context, tokens).pointed_to(symbol.indirection),
        }
    }

    fn deduced_type(&self, instance: &Instance<'a>) -> Type<'a> {
        let context = self.whole_context(instance);
        let rest = context.code.index_at(instance.item.symbol.signature.end);
        if instance.item.symbol.kind.is_callable() {
            self.returned_type(&context, rest)
        } else {
            self.expression(&context, rest + usize::from(context.code.is(rest, b'='))..context.code.len())
        }
    }

    /// The type of a local, or what a local type or template parameter stands for.
    pub fn local_type(&self, context: &Context<'a>, index: usize) -> Type<'a> {
        let code = &context.code;
        let local = &code.locals.all[index];
        let work = || match &local.source {
            Source::Declared { specifier: Specifier { core: Core::Auto, is_const, .. }, pointers, value } => {
                let deduced = self.value_type(context, value);
                // `const auto *` makes the object const, and `const auto` only the pointer.
                let is_const = deduced.is_const || (*is_const && (*pointers > 0 || deduced.pointers == 0));
                Type { is_const, pointers: deduced.pointers.max(*pointers), ..deduced }
            }
            Source::Declared { specifier, pointers, .. } => {
                self.specified_type(context, *specifier).pointed_to(*pointers)
            }
            Source::Part(position, value) => self.part(&self.value_type(context, value), *position),
            Source::TemplateParameter(position) => {
                let template = code.symbol().filter(|symbol| symbol.flags.contains(Flags::TEMPLATE));
                let arguments =
                    template.and_then(|template| context.bindings.arguments((code.document.file, template.id)));
                arguments.and_then(|arguments| arguments.get(*position)).cloned().unwrap_or_default()
            }
            Source::Alias(_) | Source::Unknown => Type::default(),
        };
        if context.bindings.is_empty() {
            self.remembered(&self.local_types, (code.document.file, code.span_of(local.name).start), work)
        } else {
            self.bounded(work)
        }
    }

    fn value_type(&self, context: &Context<'a>, value: &Value) -> Type<'a> {
        match value {
            Value::None => Type::default(),
            Value::Expression(tokens) => self.expression(context, tokens.clone()),
            Value::ElementOf(tokens) => self.element_of(context, tokens.clone()),
        }
    }

    /// What a structured binding gives the name at `position`.
    fn part(&self, whole: &Type<'a>, position: usize) -> Type<'a> {
        let Shape::Class(class) = &whole.shape else { return whole.argument(position).const_if(whole.is_const) };
        let Item { document, symbol } = class.item;
        let mut fields = document
            .outline
            .children(symbol.id)
            .filter(|field| field.kind == Kind::Field && !field.flags.contains(Flags::STATIC));
        let part = match (fields.nth(position), self.bases_of(class).first()) {
            (Some(symbol), _) => self.declared_type(&Instance { item: Item { document, symbol }, ..class.clone() }),
            (None, Some((base, _))) => self.bounded(|| self.part(base, position)),
            (None, None) => Type::default(),
        };
        part.const_if(whole.is_const).guess_if(whole.is_guess)
    }
}
