//! Resolving one identifier in the source.

use std::rc::Rc;

use symtrail_frontend::{Site, prefer};
use symtrail_lang::Language;
use symtrail_outline::{Flags, Kind, Role, Span};
use symtrail_sema::Budgeted;

use super::code::ParsedCode;
use super::evaluator::CEvaluator;
use super::expressions::ChainOperand;
use super::includes::is_source_file;
use super::members::declared_members;
use super::model::{CodeContext, Decl, Instance, LookupKind, LookupResult, Referent, Substitution, TypeKind};
use super::scopes::EnclosingScope;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name};
use crate::cpp::outline::Keyword::*;
use crate::cpp::outline::looks_like_macro;

pub(super) struct NameUse<'a> {
    pub found: LookupResult<'a>,
    pub form: NameUseForm,
    /// Whether it may be a member of a class that lookup did not search. A macro can make one of its argument.
    pub may_be_member: bool,
    /// How many arguments it is called with, if it is called.
    pub arguments: Option<usize>,
    /// Whether those are the arguments of a call, and not the value of a member in an initializer list.
    pub is_call: bool,
    /// The name before its `::`.
    pub qualifier: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameUseForm {
    Plain,
    /// After `.` or `->`.
    Member,
    /// In a directive, a macro's body or an Objective-C selector, where it may be any kind of name.
    Unconstrained,
}

impl<'a> CEvaluator<'a> {
    pub fn name_use(&self, code: Rc<ParsedCode<'a>>, name: Span) -> NameUse<'a> {
        self.budget().reset();
        let at = code.index_at(name.start);
        let word = name.of(code.text);
        if code.span_of(at) != name {
            // It is in a directive.
            return NameUse {
                found: self.macros(word, name.start, true),
                form: NameUseForm::Unconstrained,
                may_be_member: true,
                arguments: None,
                is_call: false,
                qualifier: None,
            };
        }
        let open = code.after_name(at);
        let arguments = code.is(open, b'(').then(|| code.items(open));
        let link = code.before(at - usize::from(code.before(at) == Keyword(Template)));
        let is_accessed = matches!(link, Mark(b'.') | CppTokenKind::ARROW) && !code.is_trailing_result(at);
        let is_member = is_accessed || code.member_argument(at).is_some();
        let is_selector = is_selector(&code, at);
        let mut form = match (is_member, is_selector || code.is_macro()) {
            (true, _) => NameUseForm::Member,
            (false, true) => NameUseForm::Unconstrained,
            (false, false) => NameUseForm::Plain,
        };
        let context = CodeContext { code: code.clone(), substitution: Substitution::default() };
        let mut found = match code.locals.declared_at(at) {
            Some(index) => {
                self.through_using(LookupResult::one(Referent::Local((context.clone(), index))), LookupKind::Any)
            }
            None if is_selector => LookupResult::default(),
            None => self.ordinary(&context, at),
        };
        found = match &arguments {
            Some(arguments) => self.choose_overload(found, &context, at, arguments),
            None => LookupResult {
                is_ambiguous: found.is_ambiguous || (code.is_cpp && self.is_overloaded(&found)),
                ..found
            },
        };
        found = self.with_macros(found, &code, at, arguments.is_some());
        let start = code.chain_start(at);
        // A member's name comes last, and a variable of the same name does not hide it.
        let is_last_of_macro = code.is(at + 1, b')')
            && code.before(start) == Mark(b',')
            && code.call_of_argument(start).is_some_and(|open| code.is_macro_like(open - 1));
        if (found.is_empty() || found.is_guess || is_last_of_macro)
            && !code.is_macro()
            && let Some(object) = self.object_in_macro(&context, start)
            && let ChainOperand::Named(member, _) = self.designated_member(&context, object, start, at)
        {
            (found, form) = (member, NameUseForm::Member);
        }
        let may_be_member = form != NameUseForm::Plain
            || (arguments.is_none() && code.call_of_argument(start).is_some())
            || (code.is_cpp && (start < at || !found.gaps.is_empty() || !has_known_scope(&code)));
        let qualifier = (link == CppTokenKind::SCOPE && at > 1)
            .then(|| code.word(code.partner(at - 2) - usize::from(code.partner(at - 2) < at - 2)));
        let is_call =
            arguments.is_some() && (is_accessed || (!code.is_macro() && code.enclosing_bracket(at).is_some()));
        NameUse {
            found,
            form,
            may_be_member,
            is_call,
            arguments: arguments.map(|arguments| arguments.len()),
            qualifier,
        }
    }

    /// What a name means if no macro replaces it.
    fn ordinary(&self, context: &CodeContext<'a>, at: usize) -> LookupResult<'a> {
        let code = &context.code;
        let start = code.chain_start(at);
        let is_namespace = code.before(start) == Keyword(Namespace)
            || (start > 2 && code.kind(start - 3) == Keyword(Namespace) && code.is(start - 1, b'='));
        let want = match code.before(start) {
            _ if is_namespace || code.kind(code.after_name(at)) == CppTokenKind::SCOPE => LookupKind::Scope,
            Keyword(Struct | Class | Union | Enum) => LookupKind::Tag,
            Keyword(New | Typename) => LookupKind::Type,
            _ if code.kind(at + 1) == Name && !code.is_macro_like(at + 1) => LookupKind::Type,
            _ => LookupKind::Any,
        };
        let ChainOperand::Named(found, _) = self.name_in_chain(context, at, want) else {
            return LookupResult::default();
        };
        if code.is_destructor_name(at) {
            let destructor = format!("~{}", code.word(at));
            let own: Vec<Decl> =
                found.instances().flat_map(|class| declared_members(class.decl, &destructor)).collect();
            return if own.is_empty() {
                found
            } else {
                LookupResult::decls(own, &Substitution::default()).guess_if(found.is_guess)
            };
        }
        let is_plain_call = start == at && code.is_cpp && code.is(code.after_name(at), b'(');
        let found = if is_plain_call { self.with_argument_namespaces(found, context, at) } else { found };
        // What a macro's body names depends on where the macro is used, unless the body declares it.
        let is_local = matches!(found.referents.first(), Some(Referent::Local(..)));
        found.guess_if(code.is_macro() && code.is_cpp && !is_local)
    }

    /// Adds the functions that argument-dependent lookup finds beside the types of the arguments.
    fn with_argument_namespaces(
        &self,
        mut found: LookupResult<'a>,
        context: &CodeContext<'a>,
        at: usize,
    ) -> LookupResult<'a> {
        let code = &context.code;
        if !(found.is_empty() || found.is_guess) || !found.gaps.is_empty() || code.is_macro_like(at) {
            return found;
        }
        for argument in code.items(code.after_name(at)) {
            if let TypeKind::Declared(class) = self.expression(context, argument).kind
                && let Some(EnclosingScope::Namespace(namespace)) = self.scopes_around(class.decl).first()
            {
                let beside = self.in_namespace(self.lookup_point(code, at), namespace, code.word(at), LookupKind::Any);
                if !beside.is_empty() {
                    found = beside;
                    break;
                }
            }
        }
        found
    }

    /// The declarations to show for a result, each once. A type's forward declaration is replaced by its definitions.
    pub fn decls_to_show(&self, found: &LookupResult<'a>) -> Vec<Decl<'a>> {
        let mut decls: Vec<Decl> = Vec::new();
        for Instance { decl, .. } in found.instances() {
            let is_forward = decl.symbol.kind.is_type() && decl.symbol.role == Role::Declaration;
            let definitions = if is_forward { self.type_definitions(*decl) } else { Vec::new() };
            decls.extend(if definitions.is_empty() { vec![*decl] } else { definitions });
        }
        // In C, a definition in this file wins over the stub that a header provides for builds that leave the file out.
        let is_defined_here =
            |decl: &Decl| decl.document.file == self.origin.file && decl.symbol.role == Role::Definition;
        if self.origin.language == Language::C {
            prefer(&mut decls, is_defined_here);
        }
        let mut seen = foldhash::HashSet::default();
        decls.retain(|decl| seen.insert(decl.id()));
        decls
    }
}

/// The sites of what was found that no outline lists: locals, and the names that macros make.
pub(super) fn unlisted_sites(found: &LookupResult) -> impl Iterator<Item = Site> {
    found.referents.iter().filter_map(|referent| match referent {
        Referent::Local((context, index)) => {
            let (code, local) = (&context.code, &context.code.locals.all[*index]);
            Some(Site::local(code.document.file, code.span_of(local.name), local.kind))
        }
        Referent::Generated(site, _) => Some(*site),
        _ => None,
    })
}

/// Whether the classes around `code` are known. They are not if a macro opens them, or a file that includes this one.
fn has_known_scope(code: &ParsedCode) -> bool {
    is_source_file(&code.document.path)
        && code.symbol().is_some_and(|own| !own.flags.contains(Flags::MACRO_MADE) && !looks_like_macro(own.name))
}

/// Whether the name at `at` is a word of the selector in `[receiver message:argument]`.
pub(super) fn is_selector(code: &ParsedCode, at: usize) -> bool {
    code.document.language == Language::ObjectiveC
        && matches!(code.kind(at + 1), Mark(b':' | b']'))
        && matches!(code.before(at), Name | Mark(b']' | b')') | CppTokenKind::Number | CppTokenKind::String)
}

/// Whether the type at `at` is that of a new object: `Pot pot(1);`, `Pot pot;`, `Pot{1}`, `new Pot` or
/// `make_unique<Pot>(1)`.
pub(super) fn is_constructed(code: &ParsedCode, at: usize) -> bool {
    let (before, after) = (code.before(code.chain_start(at)), code.after_name(at));
    if before == Keyword(New) {
        return !matches!(code.kind(after), Mark(b'*') | CppTokenKind::SCOPE);
    }
    if is_made_by_factory(code, at) {
        return true;
    }
    if code.is(after, b'{') {
        let is_in_body = code.symbol().is_some_and(|own| own.signature.end <= code.span_of(at).start);
        return is_in_body && !matches!(before, Keyword(Class | Struct | Union | Enum | Access) | CppTokenKind::ARROW);
    }
    let declarator = code.declarator(after);
    let is_variable = |name| match code.locals.declared_at(name) {
        Some(index) => code.locals.all[index].kind == Kind::Variable,
        None => code.symbol().is_some_and(|own| {
            (own.kind, own.role, own.offset) == (Kind::Variable, Role::Definition, code.span_of(name).start)
        }),
    };
    // A variable that is initialized from a name or a call usually gets an object that was constructed elsewhere.
    let is_made_here = match code.kind(declarator.end) {
        Mark(b'=') => matches!(code.kind(declarator.end + 1), Mark(b'{') | CppTokenKind::Number | CppTokenKind::String),
        follower => matches!(follower, Mark(b'(' | b'{' | b';' | b',') | CppTokenKind::End),
    };
    code.kind(after) == Name && is_variable(after) && is_made_here
}

/// Whether the type at `at` is the first template argument of a function that passes its arguments to a constructor.
fn is_made_by_factory(code: &ParsedCode, at: usize) -> bool {
    let start = code.chain_start(at);
    let Some(callee) = start.checked_sub(2 + usize::from(code.before(start) == Keyword(Const))) else { return false };
    let name = code.word(callee).replace('_', "").to_ascii_lowercase();
    matches!(&*name, "makeunique" | "makeshared" | "allocateshared" | "makeoptional" | "makeany" | "emplace")
        && code.opens_arguments(callee + 1)
        && matches!(code.kind(code.after_name(at)), Mark(b'>' | b','))
        && code.is(code.after(callee + 1), b'(')
}
