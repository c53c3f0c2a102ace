//! Looking a name up from where it is written: locals, then classes, then namespaces.

use std::rc::Rc;

use symtrail_outline::{Flags, ImportKind, Kind, Role, Symbol, name_parts};
use symtrail_sema::{Budgeted, LookupGap};

use super::code::{CodeOwner, ParsedCode};
use super::evaluator::CEvaluator;
use super::locals::TypeSource;
use super::model::{
    CodeContext, Decl, Instance, LookupKind, LookupResult, Qualifiers, Referent, Substitution, Type, TypeKind,
};
use super::namespaces::{LookupPoint, namespace_path};
use super::syntax::QualifiedName;
use crate::cpp::outline::{CppTokenKind, Keyword};

/// The declarations of one local in more `#if` arms than this are not put in order.
const MAX_LOCAL_ARMS: usize = 8;

#[derive(Clone)]
pub(super) enum EnclosingScope<'a> {
    /// A namespace, by its qualified name. That of the global namespace is empty.
    Namespace(Rc<str>),
    /// A class, struct, union or enum.
    Class(Decl<'a>),
    /// The `A` of `void A::f()`, when no `A` can be found.
    Missing(&'a str),
}

impl<'a> CEvaluator<'a> {
    /// What the qualified name at `path` means.
    pub fn path(&self, context: &CodeContext<'a>, path: QualifiedName, want: LookupKind) -> LookupResult<'a> {
        let code = &context.code;
        let want_at = |at| if at == path.last { want } else { LookupKind::Scope };
        let mut at = path.first;
        let mut found = if code.kind(at) == CppTokenKind::SCOPE {
            at += 1;
            self.in_namespace(self.lookup_point(code, at), "", code.word(at), want_at(at))
        } else {
            self.unqualified(context, at, want_at(at))
        };
        while let Some(next) = code.next_part(at).filter(|_| at < path.last) {
            found = self.qualified(context, &found, at, next, want_at(next));
            at = next;
        }
        found
    }

    /// Looks up the token `name` in the scope `outer`, which is written at the token `outer_name`.
    fn qualified(
        &self,
        context: &CodeContext<'a>,
        outer: &LookupResult<'a>,
        outer_name: usize,
        name: usize,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let code = &context.code;
        let word = code.word(name);
        match self.namespace_of(outer) {
            Some(namespace) if is_standard(&namespace) => {
                LookupResult::one(Referent::External { owner: None, name: word })
            }
            Some(namespace) => {
                self.in_namespace(self.lookup_point(code, name), &namespace, word, want).guess_if(outer.is_guess)
            }
            None => {
                let owner = self.named_type(context, outer, outer_name);
                let is_missing = !owner.is_known() && outer.is_empty() && code.chain_start(name) == outer_name;
                let point = self.lookup_point(code, name);
                let by_macro = || self.in_namespace_of_macro(point, code.word(outer_name), word, want);
                is_missing.then(by_macro).flatten().unwrap_or_else(|| self.member(&owner, word, want))
            }
        }
    }

    /// The namespace that was found, through any aliases.
    pub fn namespace_of(&self, found: &LookupResult<'a>) -> Option<Rc<str>> {
        self.bounded(|| match found.referents.first()? {
            Referent::Declared(Instance { decl, .. }) if decl.symbol.kind == Kind::Namespace => {
                Some(namespace_path(*decl).into())
            }
            Referent::External { owner: None, name: "std" | "chrono" | "filesystem" | "ranges" } => Some("std".into()),
            referent => self.namespace_of(&self.alias_target(referent, LookupKind::Scope)?),
        })
    }

    /// What an alias stands for, if `entity` is one.
    pub fn alias_target(&self, referent: &Referent<'a>, want: LookupKind) -> Option<LookupResult<'a>> {
        let (context, path) = match referent {
            Referent::Declared(alias) if alias.decl.symbol.kind == Kind::Alias => {
                let context = self.signature_context(alias);
                let path = context.code.path(context.code.index_at(alias.decl.symbol.declared_type.start))?;
                (context, path)
            }
            Referent::Local((context, index)) => match context.code.locals.all[*index].source {
                TypeSource::Alias(path) => (context.clone(), path),
                _ => return None,
            },
            _ => return None,
        };
        Some(self.bounded(|| self.path(&context, path, want)))
    }

    /// Replaces each `using a::b` in `found` by the declarations that it brings in, which go last.
    pub fn through_using(&self, mut found: LookupResult<'a>, want: LookupKind) -> LookupResult<'a> {
        let mut brought_in = Vec::new();
        for referent in std::mem::take(&mut found.referents) {
            let is_using = match &referent {
                Referent::Declared(Instance { decl, .. }) => decl.symbol.role == Role::Declaration,
                Referent::Local((context, index)) => !context.code.is(context.code.locals.all[*index].name + 1, b'='),
                Referent::Generated(..) | Referent::External { .. } => false,
            };
            match is_using.then(|| self.alias_target(&referent, want)).flatten() {
                Some(target) => {
                    found.is_guess |= target.is_guess || (target.is_empty() && want == LookupKind::Any);
                    brought_in.extend(target.referents);
                }
                None => found.referents.push(referent),
            }
        }
        found.referents.extend(brought_in);
        found
    }

    pub fn unqualified(&self, context: &CodeContext<'a>, at: usize, want: LookupKind) -> LookupResult<'a> {
        self.name_as_if_at(context, at, context.code.word(at), want)
    }

    fn name_as_if_at(&self, context: &CodeContext<'a>, at: usize, name: &'a str, want: LookupKind) -> LookupResult<'a> {
        if name == "std" && want == LookupKind::Scope {
            return LookupResult::one(Referent::External { owner: None, name });
        }
        let locals = self.visible_locals(context, at, name, want);
        if !locals.is_empty() {
            return self.through_using(locals, want);
        }
        self.bounded(|| {
            if let Some((caller, at)) = context.macro_use() {
                return self.name_as_if_at(&caller, at, name, want);
            }
            let may_be_local = want == LookupKind::Any && !context.code.is_macro();
            if let Some(local) = may_be_local.then(|| self.local_named_by_argument(context, at, name)).flatten() {
                return local;
            }
            let found = self.lookup_non_local(context, at, name, want);
            let may_be_local = may_be_local && (found.is_empty() || found.is_guess);
            may_be_local.then(|| self.local_named_in_macro(context, at, name)).flatten().unwrap_or(found)
        })
    }

    /// The innermost local with the name at `at`, and its other declarations in other `#if` branches.
    fn visible_locals(&self, context: &CodeContext<'a>, at: usize, name: &str, want: LookupKind) -> LookupResult<'a> {
        let code = &context.code;
        if code.locals.initialized_members.binary_search(&at).is_ok() {
            return LookupResult::default();
        }
        let is_label = code.before(at) == CppTokenKind::Keyword(Keyword::Goto);
        let visible = code.locals.named(name).filter(|(_, local)| {
            let is_wanted =
                want.accepts(local.kind) || matches!(local.source, TypeSource::TemplateParameter(_)) || code.is_macro();
            local.scope.contains(&at)
                && if is_label { local.kind == Kind::Label } else { is_wanted && local.kind != Kind::Label }
        });
        let Some((_, innermost)) = visible.clone().max_by_key(|(_, local)| local.scope.start) else {
            return LookupResult::default();
        };
        let in_all_branches =
            visible.rev().filter(|(_, local)| local.scope.end == innermost.scope.end && local.kind == innermost.kind);
        let mut locals: Vec<_> = in_all_branches.collect();
        if (2..=MAX_LOCAL_ARMS).contains(&locals.len()) {
            locals.sort_by_cached_key(|(_, local)| !self.likelihood_at(code.document, code.span_of(local.name).start));
        }
        let referents: Vec<Referent> =
            locals.into_iter().map(|(index, _)| Referent::Local((context.clone(), index))).collect();
        LookupResult {
            is_ambiguous: referents.len() > 1 && innermost.kind == Kind::Method,
            referents,
            ..LookupResult::default()
        }
    }

    fn lookup_non_local(
        &self,
        context: &CodeContext<'a>,
        at: usize,
        name: &'a str,
        want: LookupKind,
    ) -> LookupResult<'a> {
        let code = &context.code;
        let scopes = self.scopes_of(code);
        let mut gaps = Vec::new();
        // The result type of `Lid Pot::lid()` comes before the class is named, and so is not looked up in it.
        let precedes_class = code.symbol().is_some_and(|own| {
            !own.qualifier.is_empty() && !own.flags.contains(Flags::MACRO_MADE) && at < code.qualified_name_start(own)
        });
        for scope in scopes.iter().rev().filter(|_| code.is_cpp) {
            match scope {
                EnclosingScope::Namespace(_) => break,
                // In GoogleTest's `TEST(Suite, Name)`, the suite need not be a class.
                EnclosingScope::Missing(_)
                    if code.symbol().is_some_and(|own| own.flags.contains(Flags::MACRO_MADE)) => {}
                EnclosingScope::Missing(class) => gaps.push(LookupGap::MissingBase(*class)),
                EnclosingScope::Class(decl) => {
                    let class = Instance { decl: *decl, substitution: context.substitution.clone() };
                    if let Some(parameter) = self.template_parameter(&class, name) {
                        return LookupResult::one(parameter);
                    }
                    if precedes_class {
                        continue;
                    }
                    let found = self.member(&Type::from(class), name, want);
                    if !found.is_empty() {
                        let this = Qualifiers { pointers: 0, is_const: code.is_const_method() };
                        return LookupResult { receiver: Some(this), ..found };
                    }
                    gaps.extend(found.gaps);
                }
            }
        }
        let local_directives = code.locals.directives.iter().filter(|(_, scope)| scope.contains(&at));
        let (from, namespace) = (self.lookup_point(code, at), innermost_namespace(&scopes));
        // Places that are preceded by the same declarations and directives share an answer.
        let outline = &code.document.outline;
        let declarations = outline.named(name).map(|symbol| symbol.offset);
        let directives = outline.imports().filter(|it| it.kind == ImportKind::Everything).map(|it| it.span.start + 1);
        let local = local_directives.clone().map(|(path, _)| code.span_of(path.last).start);
        let start = match local.clone().next() {
            Some(_) => local.max(),
            None => declarations.chain(directives).filter(|&offset| offset <= from.offset).max(),
        };
        let key = (code.document.file, start, Rc::from(namespace), name, want);
        let mut found = self.memoized(&self.outer_names, key, || {
            let nominated: Vec<Rc<str>> = local_directives
                .filter_map(|&(path, _)| self.namespace_of(&self.path(context, path, LookupKind::Scope)))
                .collect();
            self.in_namespaces_around(from, namespace, &nominated, name, want)
        });
        // A missing base could hide a function from another file, but is unlikely to hide a type or a name in this
        // file.
        let could_be_hidden = |Instance { decl, .. }: &Instance| {
            decl.symbol.kind.is_callable() && decl.document.file != code.document.file
        };
        if !gaps.is_empty() && (found.is_empty() || found.is_guess || found.instances().any(could_be_hidden)) {
            found = LookupResult { gaps, is_guess: true, ..found };
        }
        found
    }

    fn template_parameter(&self, class: &Instance<'a>, name: &str) -> Option<Referent<'a>> {
        let context = class.decl.symbol.flags.contains(Flags::TEMPLATE).then(|| self.signature_context(class))?;
        let index = context.code.locals.named(name).next()?.0;
        Some(Referent::Local((context, index)))
    }

    pub fn lookup_point(&self, code: &ParsedCode<'a>, at: usize) -> LookupPoint<'a> {
        // A macro's body is expanded wherever the macro is used, so it sees the whole file.
        LookupPoint { document: code.document, offset: if code.is_macro() { u32::MAX } else { code.span_of(at).start } }
    }

    /// The scopes round some code, outermost first.
    pub fn scopes_of(&self, code: &ParsedCode<'a>) -> Rc<[EnclosingScope<'a>]> {
        let document = code.document;
        match code.owner {
            CodeOwner::Declares(symbol) => self.scopes_around(Decl { document, symbol }),
            CodeOwner::Within(symbol) => self.scopes_inside(symbol.map(|symbol| Decl { document, symbol })).into(),
        }
    }

    pub fn scopes_around(&self, decl: Decl<'a>) -> Rc<[EnclosingScope<'a>]> {
        self.memoized(&self.scopes, decl.id(), || {
            let mut scopes = self.scopes_inside(decl.parent());
            let lookup_point = LookupPoint { document: decl.document, offset: decl.symbol.extent.start };
            for (position, part) in name_parts(decl.symbol.qualifier).enumerate() {
                let found = match scopes.last() {
                    Some(EnclosingScope::Class(class)) => {
                        self.member(&Type::from(Instance::plain(*class)), part, LookupKind::Scope)
                    }
                    Some(EnclosingScope::Namespace(outer)) if position > 0 => {
                        self.in_namespace(lookup_point, outer, part, LookupKind::Scope)
                    }
                    Some(EnclosingScope::Missing(_)) => LookupResult::default(),
                    _ => self.in_namespaces_around(
                        lookup_point,
                        innermost_namespace(&scopes),
                        &[],
                        part,
                        LookupKind::Scope,
                    ),
                };
                if let Some(namespace) = self.namespace_of(&found) {
                    scopes = vec![EnclosingScope::Namespace(namespace)];
                } else if let TypeKind::Declared(class) = self.type_of_found(&found, None).kind {
                    scopes = self.scopes_inside(Some(class.decl));
                } else {
                    scopes.push(EnclosingScope::Missing(part));
                }
            }
            scopes.into()
        })
    }

    fn scopes_inside(&self, decl: Option<Decl<'a>>) -> Vec<EnclosingScope<'a>> {
        match decl {
            None => vec![EnclosingScope::Namespace("".into())],
            Some(decl) if decl.symbol.kind == Kind::Namespace => {
                vec![EnclosingScope::Namespace(namespace_path(decl).into())]
            }
            Some(decl) => self.scopes_around(decl).iter().cloned().chain([EnclosingScope::Class(decl)]).collect(),
        }
    }

    /// The class whose member the code is, for `this`.
    pub fn own_class(&self, code: &ParsedCode<'a>, substitution: &Substitution<'a>) -> Option<Instance<'a>> {
        match self.scopes_of(code).last()? {
            EnclosingScope::Class(decl) => Some(Instance { decl: *decl, substitution: substitution.clone() }),
            _ => None,
        }
    }

    /// The qualified scope of a symbol, including the parts that `using namespace` let its definition leave out.
    pub fn qualified_scope(&self, decl: Decl<'a>) -> String {
        let outline = &decl.document.outline;
        let is_qualified = |symbol: Symbol| !symbol.qualifier.is_empty();
        if !is_qualified(decl.symbol) && !outline.ancestors(&decl.symbol).any(is_qualified) {
            return outline.scope(&decl.symbol, decl.document.language);
        }
        let scopes = self.scopes_around(decl);
        let mut parts: Vec<&str> = Vec::new();
        for scope in scopes.iter() {
            match scope {
                EnclosingScope::Namespace(path) => parts = name_parts(path).collect(),
                EnclosingScope::Missing(name) => parts.push(name),
                // The outermost class's scope is taken from its outline, which also has the inline namespaces.
                EnclosingScope::Class(class)
                    if class.symbol.qualifier.is_empty()
                        && class.parent().is_none_or(|outer| outer.symbol.kind == Kind::Namespace) =>
                {
                    parts = class.document.outline.scope_parts(&class.symbol);
                    parts.push(class.symbol.name);
                }
                EnclosingScope::Class(class) => parts.push(class.symbol.name),
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join("::")
    }
}

fn innermost_namespace<'s>(scopes: &'s [EnclosingScope]) -> &'s str {
    match scopes.first() {
        Some(EnclosingScope::Namespace(path)) => path,
        _ => "",
    }
}

pub(super) fn is_standard(scope: &str) -> bool {
    name_parts(scope).next() == Some("std")
}
