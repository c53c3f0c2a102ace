//! Looking a name up from where it is written: locals, then classes, then namespaces.

use std::rc::Rc;

use symtrail_outline::c::{Keyword, TokenKind};
use symtrail_outline::{Flags, Kind, Role, Symbol, name_parts};

use super::analysis::Analysis;
use super::code::{Code, Owner};
use super::locals::Source;
use super::model::{Bindings, Context, Entity, Found, Instance, Item, Shape, Want};
use super::namespaces::{Viewpoint, namespace_path};
use super::syntax::Path;

#[derive(Clone)]
pub(super) enum Scope<'a> {
    /// By its whole name. The global one is `""`.
    Namespace(Rc<str>),
    /// Also an enum.
    Class(Item<'a>),
    /// The `A` of `void A::f()`, when no `A` can be found.
    Missing(&'a str),
}

impl<'a> Analysis<'a> {
    /// What the qualified name at `path` means.
    pub fn path(&self, context: &Context<'a>, path: Path, want: Want) -> Found<'a> {
        let code = &context.code;
        let want_at = |at| if at == path.last { want } else { Want::Scope };
        let mut at = path.first;
        let mut found = if code.kind(at) == TokenKind::SCOPE {
            at += 1;
            self.in_namespace(self.viewpoint(code, at), "", code.word(at), want_at(at))
        } else {
            self.unqualified(context, at, want_at(at))
        };
        while let Some(next) = code.next_part(at).filter(|_| at < path.last) {
            found = self.qualified(context, &found, at, next, want_at(next));
            at = next;
        }
        found
    }

    /// The name at `name` in the scope that `outer`, written at `outer_name`, stands for.
    fn qualified(
        &self,
        context: &Context<'a>,
        outer: &Found<'a>,
        outer_name: usize,
        name: usize,
        want: Want,
    ) -> Found<'a> {
        let code = &context.code;
        let word = code.word(name);
        match self.namespace_of(outer) {
            Some(namespace) if is_standard(&namespace) => Found::one(Entity::Library { owner: None, name: word }),
            Some(namespace) => {
                self.in_namespace(self.viewpoint(code, name), &namespace, word, want).guess_if(outer.is_guess)
            }
            None => self.member(&self.named_type(context, outer, outer_name), word, want),
        }
    }

    /// The namespace that was found, through any aliases.
    pub fn namespace_of(&self, found: &Found<'a>) -> Option<Rc<str>> {
        self.bounded(|| match found.entities.first()? {
            Entity::Symbol(Instance { item, .. }) if item.symbol.kind == Kind::Namespace => {
                Some(namespace_path(*item).into())
            }
            Entity::Library { owner: None, name: "std" | "chrono" | "filesystem" | "ranges" } => Some("std".into()),
            entity => self.namespace_of(&self.alias_target(entity, Want::Scope)?),
        })
    }

    /// What an alias stands for, if `entity` is one.
    pub fn alias_target(&self, entity: &Entity<'a>, want: Want) -> Option<Found<'a>> {
        let (context, path) = match entity {
            Entity::Symbol(alias) if alias.item.symbol.kind == Kind::Alias => {
                let context = self.signature_context(alias);
                let path = context.code.path(context.code.index_at(alias.item.symbol.declared_type.start))?;
                (context, path)
            }
            Entity::Local(context, index) => match context.code.locals.all[*index].source {
                Source::Alias(path) => (context.clone(), path),
                _ => return None,
            },
            _ => return None,
        };
        Some(self.bounded(|| self.path(&context, path, want)))
    }

    /// Replaces each `using a::b` by what it brings in, which is put last.
    pub fn through_using(&self, mut found: Found<'a>, want: Want) -> Found<'a> {
        let mut brought_in = Vec::new();
        for entity in std::mem::take(&mut found.entities) {
            let is_using = match &entity {
                Entity::Symbol(Instance { item, .. }) => item.symbol.role == Role::Declaration,
                Entity::Local(context, index) => !context.code.is(context.code.locals.all[*index].name + 1, b'='),
                Entity::Made(..) | Entity::Library { .. } => false,
            };
            match is_using.then(|| self.alias_target(&entity, want)).flatten() {
                Some(target) => {
                    found.is_guess |= target.is_guess || (target.is_empty() && want == Want::Any);
                    brought_in.extend(target.entities);
                }
                None => found.entities.push(entity),
            }
        }
        found.entities.extend(brought_in);
        found
    }

    pub fn unqualified(&self, context: &Context<'a>, at: usize, want: Want) -> Found<'a> {
        let code = &context.code;
        let name = code.word(at);
        if name == "std" && want == Want::Scope {
            return Found::one(Entity::Library { owner: None, name });
        }
        let locals = self.visible_locals(context, at, want);
        if !locals.is_empty() {
            return self.through_using(locals, want);
        }
        self.bounded(|| self.beyond_locals(context, at, want))
    }

    /// The innermost local of that name, and its twins in other `#if` arms.
    fn visible_locals(&self, context: &Context<'a>, at: usize, want: Want) -> Found<'a> {
        let code = &context.code;
        if code.locals.initialized_members.binary_search(&at).is_ok() {
            return Found::default();
        }
        let is_label = code.before(at) == TokenKind::Keyword(Keyword::Goto);
        let visible = code.locals.named(code.word(at)).filter(|(_, local)| {
            let is_wanted =
                want.accepts(local.kind) || matches!(local.source, Source::TemplateParameter(_)) || code.is_macro();
            local.scope.contains(&at)
                && if is_label { local.kind == Kind::Label } else { is_wanted && local.kind != Kind::Label }
        });
        let Some((_, innermost)) = visible.clone().max_by_key(|(_, local)| local.scope.start) else {
            return Found::default();
        };
        let twins =
            visible.rev().filter(|(_, local)| local.scope.end == innermost.scope.end && local.kind == innermost.kind);
        let entities: Vec<Entity> = twins.map(|(index, _)| Entity::Local(context.clone(), index)).collect();
        Found { is_ambiguous: entities.len() > 1 && innermost.kind == Kind::Method, entities, ..Found::default() }
    }

    fn beyond_locals(&self, context: &Context<'a>, at: usize, want: Want) -> Found<'a> {
        let code = &context.code;
        let name = code.word(at);
        let scopes = self.scopes_of(code);
        let mut missing_bases = Vec::new();
        for scope in scopes.iter().rev().filter(|_| code.is_cpp) {
            match scope {
                Scope::Namespace(_) => break,
                // The suite of a `TEST` need not be a class.
                Scope::Missing(_) if code.symbol().is_some_and(|own| own.flags.contains(Flags::MACRO_MADE)) => {}
                Scope::Missing(class) => missing_bases.push(*class),
                Scope::Class(item) => {
                    let class = Instance { item: *item, bindings: context.bindings.clone() };
                    if let Some(parameter) = self.template_parameter(&class, name) {
                        return Found::one(parameter);
                    }
                    let found = self.member(&Shape::Class(class).into(), name, want);
                    if !found.is_empty() {
                        return Found { on_const: Some(code.is_const_method()), ..found };
                    }
                    missing_bases.extend(found.missing_bases);
                }
            }
        }
        let local_directives = code.locals.directives.iter().filter(|(_, scope)| scope.contains(&at));
        let start =
            local_directives.clone().next_back().map_or(code.span.start, |(path, _)| code.span_of(path.last).start);
        let mut found = self.remembered(&self.outer_names, (code.document.file, start, name, want), || {
            let nominated: Vec<Rc<str>> = local_directives
                .filter_map(|&(path, _)| self.namespace_of(&self.path(context, path, Want::Scope)))
                .collect();
            self.in_namespaces_around(self.viewpoint(code, at), innermost_namespace(&scopes), &nominated, name, want)
        });
        // A base that is missing could hide a function, but is most unlikely to hide a type or a name of this file.
        let could_be_hidden = |Instance { item, .. }: &Instance| {
            item.symbol.kind.is_callable() && item.document.file != code.document.file
        };
        if !missing_bases.is_empty() && (found.is_empty() || found.is_guess || found.instances().any(could_be_hidden)) {
            found = Found { missing_bases, is_guess: true, ..found };
        }
        found
    }

    fn template_parameter(&self, class: &Instance<'a>, name: &str) -> Option<Entity<'a>> {
        let context = class.item.symbol.flags.contains(Flags::TEMPLATE).then(|| self.signature_context(class))?;
        let index = context.code.locals.named(name).next()?.0;
        Some(Entity::Local(context, index))
    }

    pub fn viewpoint(&self, code: &Code<'a>, at: usize) -> Viewpoint<'a> {
        // A macro's body is read wherever the macro is used, so it sees the whole file.
        Viewpoint { document: code.document, offset: if code.is_macro() { u32::MAX } else { code.span_of(at).start } }
    }

    /// The scopes round some code, outermost first.
    pub fn scopes_of(&self, code: &Code<'a>) -> Rc<[Scope<'a>]> {
        let document = code.document;
        match code.owner {
            Owner::Declares(symbol) => self.scopes_around(Item { document, symbol }),
            Owner::Within(symbol) => self.scopes_inside(symbol.map(|symbol| Item { document, symbol })).into(),
        }
    }

    pub fn scopes_around(&self, item: Item<'a>) -> Rc<[Scope<'a>]> {
        self.remembered(&self.scopes, item.id(), || {
            let mut scopes = self.scopes_inside(item.parent());
            let viewpoint = Viewpoint { document: item.document, offset: item.symbol.extent.start };
            for (position, part) in name_parts(item.symbol.qualifier).enumerate() {
                let found = match scopes.last() {
                    Some(Scope::Class(class)) => {
                        self.member(&Shape::Class(Instance::plain(*class)).into(), part, Want::Scope)
                    }
                    Some(Scope::Namespace(outer)) if position > 0 => {
                        self.in_namespace(viewpoint, outer, part, Want::Scope)
                    }
                    Some(Scope::Missing(_)) => Found::default(),
                    _ => self.in_namespaces_around(viewpoint, innermost_namespace(&scopes), &[], part, Want::Scope),
                };
                if let Some(namespace) = self.namespace_of(&found) {
                    scopes = vec![Scope::Namespace(namespace)];
                } else if let Shape::Class(class) = self.type_of_found(&found, None).shape {
                    scopes = self.scopes_inside(Some(class.item));
                } else {
                    scopes.push(Scope::Missing(part));
                }
            }
            scopes.into()
        })
    }

    fn scopes_inside(&self, item: Option<Item<'a>>) -> Vec<Scope<'a>> {
        match item {
            None => vec![Scope::Namespace("".into())],
            Some(item) if item.symbol.kind == Kind::Namespace => vec![Scope::Namespace(namespace_path(item).into())],
            Some(item) => self.scopes_around(item).iter().cloned().chain([Scope::Class(item)]).collect(),
        }
    }

    /// The class whose member the code is, for `this`.
    pub fn own_class(&self, code: &Code<'a>, bindings: &Bindings<'a>) -> Option<Instance<'a>> {
        match self.scopes_of(code).last()? {
            Scope::Class(item) => Some(Instance { item: *item, bindings: bindings.clone() }),
            _ => None,
        }
    }

    /// The whole scope of a symbol, with what `using namespace` let its definition leave out.
    pub fn whole_scope(&self, item: Item<'a>) -> String {
        let outline = &item.document.outline;
        let is_qualified = |symbol: Symbol| !symbol.qualifier.is_empty();
        if !is_qualified(item.symbol) && !outline.ancestors(&item.symbol).any(is_qualified) {
            return outline.scope(&item.symbol, item.document.language);
        }
        let scopes = self.scopes_around(item);
        let mut parts: Vec<&str> = Vec::new();
        for scope in scopes.iter() {
            match scope {
                Scope::Namespace(path) => parts = name_parts(path).collect(),
                Scope::Missing(name) => parts.push(name),
                // The outermost class knows of the inline namespaces that lookup sees through.
                Scope::Class(class)
                    if class.symbol.qualifier.is_empty()
                        && class.parent().is_none_or(|outer| outer.symbol.kind == Kind::Namespace) =>
                {
                    parts = class.document.outline.scope_parts(&class.symbol);
                    parts.push(class.symbol.name);
                }
                Scope::Class(class) => parts.push(class.symbol.name),
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join("::")
    }
}

fn innermost_namespace<'s>(scopes: &'s [Scope]) -> &'s str {
    match scopes.first() {
        Some(Scope::Namespace(path)) => path,
        _ => "",
    }
}

pub(super) fn is_standard(scope: &str) -> bool {
    name_parts(scope).next() == Some("std")
}
