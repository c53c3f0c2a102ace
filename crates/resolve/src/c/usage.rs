//! One identifier in the source, and what it turns out to mean.

use std::rc::Rc;

use symtrail_lang::Language;
use symtrail_outline::c::Keyword::*;
use symtrail_outline::c::TokenKind::{self, Keyword, Mark, Name};
use symtrail_outline::{Key, Kind, Role, Span};

use super::analysis::Analysis;
use super::code::Code;
use super::expressions::Operand;
use super::members::own_members;
use super::model::{Bindings, Context, Entity, Found, Instance, Item, Want};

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
        let is_member = matches!(link, Mark(b'.') | TokenKind::ARROW) && !code.is_trailing_result(at);
        let is_selector = is_selector(&code, at);
        let form = match () {
            _ if is_member => Form::Member,
            _ if is_selector || code.is_macro() => Form::Loose,
            _ => Form::Plain,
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
            if let super::model::Shape::Class(class) = self.expression(context, argument).shape
                && let Some(super::scopes::Scope::Namespace(namespace)) = self.scopes_around(class.item).first()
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

    /// Lets macros take the place of `found`, or stand beside it when they may be its other `#if` arm.
    fn with_macros(&self, found: Found<'a>, code: &Code<'a>, at: usize, is_called: bool) -> Found<'a> {
        let (word, offset) = (code.word(at), self.viewpoint(code, at).offset);
        if matches!(found.entities.first(), Some(Entity::Local(..))) {
            return found;
        }
        if found.is_empty() || found.is_guess {
            let is_linked = code.chain_start(at) < at;
            let macros = if is_linked && code.is_cpp { Found::default() } else { self.macros(word, offset, is_called) };
            return if macros.is_empty()
                || (macros.is_guess && (is_linked || !found.is_empty() || !found.missing_bases.is_empty()))
            {
                found
            } else {
                macros
            };
        }
        let is_free = |instance: &&Instance| {
            matches!(instance.item.symbol.kind, Kind::Function | Kind::Variable | Kind::Enumerator)
        };
        let mut documents: Vec<_> = found.instances().filter(is_free).map(|instance| instance.item.document).collect();
        documents.push(self.origin);
        documents.sort_by_key(|document| document.file);
        documents.dedup_by_key(|document| document.file);
        let macros = documents.into_iter().flat_map(|document| Item::all_named(document, word));
        let macros = macros.filter(|item| {
            applies(item, is_called) && (item.document.file != self.origin.file || item.symbol.offset < offset)
        });
        let mut entities = found.entities;
        entities.extend(macros.map(|item| Entity::Symbol(Instance::plain(item))));
        Found { entities, ..found }
    }

    /// The macros called `name` that are in force at `offset` in the origin.
    fn macros(&self, name: &'a str, offset: u32, is_called: bool) -> Found<'a> {
        let named_in = |document| Item::all_named(document, name).filter(move |item| applies(item, is_called));
        let (mut earlier, later): (Vec<Item>, Vec<Item>) =
            named_in(self.origin).partition(|item| item.symbol.offset < offset);
        if !earlier.is_empty() {
            earlier.reverse();
            return Found::items(earlier, &Bindings::default());
        }
        let mut files: Vec<_> =
            self.headers_with(Key::macro_named(name)).filter(|&file| file != self.origin.file).collect();
        self.reach(self.origin, |reach| {
            reach.meets_any(self.session, &files);
            files.retain(|&file| reach.has_met(file));
        });
        let visible: Vec<Item> = files.into_iter().flat_map(|file| named_in(self.document(file))).collect();
        if visible.is_empty() {
            // An include guard is tested just before it is defined.
            return Found::items(later, &Bindings::default()).guess_if(true);
        }
        let is_ambiguous = visible.iter().any(|item| item.document.file != visible[0].document.file);
        Found { is_ambiguous, ..Found::items(self.nearest_first(self.origin, visible), &Bindings::default()) }
    }

    /// The symbols to show for what was found: definitions of types where there are any, and each only once.
    pub fn shown_items(&self, found: &Found<'a>) -> Vec<Item<'a>> {
        let mut items: Vec<Item> = Vec::new();
        for Instance { item, .. } in found.instances() {
            let is_forward = item.symbol.kind.is_type() && item.symbol.role == Role::Declaration;
            let definitions = if is_forward { self.type_definitions(*item) } else { Vec::new() };
            items.extend(if definitions.is_empty() { vec![*item] } else { definitions });
        }
        let mut seen = foldhash::HashSet::default();
        items.retain(|item| seen.insert(item.id()));
        items
    }
}

/// Whether `item` is a macro that would replace a name. One with parameters replaces only a name that is called.
fn applies(item: &Item, is_called: bool) -> bool {
    let symbol = item.symbol;
    symbol.kind == Kind::Macro && (is_called || symbol.signature.end <= symbol.offset + symbol.name.len() as u32)
}

/// Whether the name at `at` is a word of the selector in `[receiver message:argument]`.
pub(super) fn is_selector(code: &Code, at: usize) -> bool {
    code.document.language == Language::ObjectiveC
        && matches!(code.kind(at + 1), Mark(b':' | b']'))
        && matches!(code.before(at), Name | Mark(b']' | b')') | TokenKind::Number | TokenKind::String)
}
