//! One identifier in the source, and what it turns out to mean.

use std::rc::Rc;

use symtrail_lang::Language;
use symtrail_outline::c::Keyword::*;
use symtrail_outline::c::TokenKind::{self, Keyword, Mark, Name};
use symtrail_outline::{Kind, Role, Span};

use super::analysis::Analysis;
use super::code::Code;
use super::expressions::Operand;
use super::members::own_members;
use super::model::{Bindings, Context, Entity, Found, Instance, Item, Shape, Want};
use super::scopes::Scope;

pub(super) struct Usage<'a> {
    pub name: Span,
    pub found: Found<'a>,
    pub form: Form,
    /// How many arguments it is called with, if it is called.
    pub arguments: Option<usize>,
    /// The name before its `::`.
    pub qualifier: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Plain,
    /// After `.` or `->`.
    Member,
    /// In a directive or a macro's body, or a word of an Objective-C selector: it may be anything.
    Loose,
}

impl<'a> Analysis<'a> {
    pub fn usage(&self, code: Rc<Code<'a>>, name: Span) -> Usage<'a> {
        self.begin();
        let at = code.index_at(name.start);
        let word = name.of(code.text);
        if code.span_of(at) != name {
            // It is in a directive.
            return Usage {
                name,
                found: self.macros(word, name.start, true),
                form: Form::Loose,
                arguments: None,
                qualifier: None,
            };
        }
        let open = code.after_name(at);
        let arguments = code.is(open, b'(').then(|| code.items(open));
        let link = code.before(at - usize::from(code.before(at) == Keyword(Template)));
        let is_accessed = matches!(link, Mark(b'.') | TokenKind::ARROW) && !code.is_trailing_result(at);
        let is_member = is_accessed || code.member_argument(at).is_some();
        let is_selector = is_selector(&code, at);
        let form = match (is_member, is_selector || code.is_macro()) {
            (true, _) => Form::Member,
            (false, true) => Form::Loose,
            (false, false) => Form::Plain,
        };
        let context = Context { code: code.clone(), bindings: Bindings::default() };
        let mut found = match code.locals.declared_at(at) {
            Some(index) => self.through_using(Found::one(Entity::Local(context.clone(), index)), Want::Any),
            None if is_selector => Found::default(),
            None => self.ordinary(&context, at),
        };
        found = match &arguments {
            Some(arguments) => self.choose_overload(found, &context, at, arguments),
            None => Found { is_ambiguous: found.is_ambiguous || (code.is_cpp && self.is_overloaded(&found)), ..found },
        };
        found = self.with_macros(found, &code, at, arguments.is_some());
        let qualifier = (link == TokenKind::SCOPE && at > 1)
            .then(|| code.word(code.partner(at - 2) - usize::from(code.partner(at - 2) < at - 2)));
        Usage { name, found, form, arguments: arguments.map(|arguments| arguments.len()), qualifier }
    }

    /// What a name means if no macro replaces it.
    fn ordinary(&self, context: &Context<'a>, at: usize) -> Found<'a> {
        let code = &context.code;
        let start = code.chain_start(at);
        let is_namespace = code.before(start) == Keyword(Namespace)
            || (start > 2 && code.kind(start - 3) == Keyword(Namespace) && code.is(start - 1, b'='));
        let want = match code.before(start) {
            _ if is_namespace || code.kind(code.after_name(at)) == TokenKind::SCOPE => Want::Scope,
            Keyword(Struct | Class | Union | Enum) => Want::Tag,
            Keyword(New | Typename) => Want::Type,
            _ if code.kind(at + 1) == Name && !code.is_macro_like(at + 1) => Want::Type,
            _ => Want::Any,
        };
        let Operand::Named(found, _) = self.name_in_chain(context, at, want) else { return Found::default() };
        if code.is_destructor_name(at) {
            let destructor = format!("~{}", code.word(at));
            let own: Vec<Item> = found.instances().flat_map(|class| own_members(class.item, &destructor)).collect();
            return if own.is_empty() {
                found
            } else {
                Found::items(own, &Bindings::default()).guess_if(found.is_guess)
            };
        }
        let is_plain_call = start == at && code.is_cpp && code.is(code.after_name(at), b'(');
        let found = if is_plain_call { self.with_argument_namespaces(found, context, at) } else { found };
        // What a macro's body names depends on where the macro is used, unless the body declares it.
        let is_local = matches!(found.entities.first(), Some(Entity::Local(..)));
        found.guess_if(code.is_macro() && code.is_cpp && !is_local)
    }

    /// Adds the functions that argument-dependent lookup finds beside the types of the arguments.
    fn with_argument_namespaces(&self, mut found: Found<'a>, context: &Context<'a>, at: usize) -> Found<'a> {
        let code = &context.code;
        if !(found.is_empty() || found.is_guess) || !found.missing_bases.is_empty() || code.is_macro_like(at) {
            return found;
        }
        for argument in code.items(code.after_name(at)) {
            if let Shape::Class(class) = self.expression(context, argument).shape
                && let Some(Scope::Namespace(namespace)) = self.scopes_around(class.item).first()
            {
                let beside = self.in_namespace(self.viewpoint(code, at), namespace, code.word(at), Want::Any);
                if !beside.is_empty() {
                    found = beside;
                    break;
                }
            }
        }
        found
    }

    /// The symbols to show for what was found: definitions of types where there are any, and each only once.
    pub fn shown_items(&self, found: &Found<'a>) -> Vec<Item<'a>> {
        let mut items: Vec<Item> = Vec::new();
        for Instance { item, .. } in found.instances() {
            let is_forward = item.symbol.kind.is_type() && item.symbol.role == Role::Declaration;
            let definitions = if is_forward { self.type_definitions(*item) } else { Vec::new() };
            items.extend(if definitions.is_empty() { vec![*item] } else { definitions });
        }
        // In C, what the file itself defines wins over the stub that a header offers when the file is not built.
        let is_defined_here =
            |item: &Item| item.document.file == self.origin.file && item.symbol.role == Role::Definition;
        if self.origin.language == Language::C && items.iter().any(is_defined_here) {
            items.retain(is_defined_here);
        }
        let mut seen = foldhash::HashSet::default();
        items.retain(|item| seen.insert(item.id()));
        items
    }
}

/// Whether the name at `at` is a word of the selector in `[receiver message:argument]`.
pub(super) fn is_selector(code: &Code, at: usize) -> bool {
    code.document.language == Language::ObjectiveC
        && matches!(code.kind(at + 1), Mark(b':' | b']'))
        && matches!(code.before(at), Name | Mark(b']' | b')') | TokenKind::Number | TokenKind::String)
}

/// Whether the type at `at` is that of a new object: `Pot pot(1);`, `Pot pot;`, `Pot{1}` or `new Pot`.
pub(super) fn is_constructed(code: &Code, at: usize) -> bool {
    let (before, after) = (code.before(code.chain_start(at)), code.after_name(at));
    if before == Keyword(New) {
        return !matches!(code.kind(after), Mark(b'*') | TokenKind::SCOPE);
    }
    if code.is(after, b'{') {
        let is_in_body = code.symbol().is_some_and(|own| own.signature.end <= code.span_of(at).start);
        return is_in_body && !matches!(before, Keyword(Class | Struct | Union | Enum | Access) | TokenKind::ARROW);
    }
    let declarator = code.declarator(after);
    let is_variable = |name| match code.locals.declared_at(name) {
        Some(index) => code.locals.all[index].kind == Kind::Variable,
        None => code.symbol().is_some_and(|own| {
            (own.kind, own.role, own.offset) == (Kind::Variable, Role::Definition, code.span_of(name).start)
        }),
    };
    // What is set to the value of a name or a call is most often made elsewhere.
    let is_made_here = match code.kind(declarator.end) {
        Mark(b'=') => matches!(code.kind(declarator.end + 1), Mark(b'{') | TokenKind::Number | TokenKind::String),
        follower => matches!(follower, Mark(b'(' | b'{' | b';' | b',') | TokenKind::End),
    };
    code.kind(after) == Name && is_variable(after) && is_made_here
}
