//! The type that a use of a macro has. The macro's body is evaluated like a template, with the types of the arguments
//! in place of its parameters.

use symtrail_outline::Kind;
use symtrail_sema::Budgeted;

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::expressions::ChainOperand;
use super::locals::TypeSource;
use super::model::{CodeContext, Decl, Instance, LookupKind, LookupResult, SpecialType, Substitution, Type, TypeKind};
use super::preprocessor::has_parameters;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name};
use crate::cpp::outline::Keyword::*;

/// How many of a call's arguments are looked at.
const MAX_ARGUMENTS: usize = 16;

impl<'a> CEvaluator<'a> {
    /// The type of the name at `name`, if a macro replaces it and lookup has `found` nothing sure. `open` is the
    /// parenthesis after it, if it is called.
    pub fn macro_type(
        &self,
        context: &CodeContext<'a>,
        found: &LookupResult<'a>,
        name: usize,
        open: Option<usize>,
    ) -> Option<Type<'a>> {
        if !(found.is_empty() || found.is_guess) {
            return None;
        }
        if context.code.chain_start(name) < name {
            return (found.is_empty() && open.is_none()).then(|| self.renamed_member(context, name)).flatten();
        }
        self.bounded(|| {
            let definition = self.macro_at(&context.code, name, open.is_some())?;
            let takes_arguments = open.filter(|_| has_parameters(definition));
            let body = self.macro_context(definition, context, name);
            let tokens = body.code.macro_body();
            let value = match (open, takes_arguments) {
                // The macro renames a function.
                (Some(_), None) => match self.chain(&body, tokens, LookupKind::Any) {
                    ChainOperand::Named(found, _) => self.declared_type(found.instances().next()?),
                    ChainOperand::Value(value) => value,
                },
                _ => self.type_or_value(&body, tokens),
            };
            // A macro that is too intricate to follow most often checks or converts its first argument.
            Some(value.or_else(|| body.substitution.argument(definition.id(), 1).guess_if(true))).filter(Type::is_known)
        })
    }

    /// The type of the member that the macro at `name` stands for, as with `#define pot_lid top.lid`.
    fn renamed_member(&self, context: &CodeContext<'a>, name: usize) -> Option<Type<'a>> {
        self.bounded(|| {
            let code = &context.code;
            let definition = self.macro_at(code, name, false).filter(|&it| !has_parameters(it))?;
            let object = || self.expression(context, code.chain_start(name)..name - 1);
            let object = match code.before(name) {
                Mark(b'.') => object(),
                CppTokenKind::ARROW => self.through_arrow(object()),
                _ => return None,
            };
            let body = self.definition_context(&Instance::plain(definition));
            let tokens = Some(body.code.macro_body()).filter(|it| body.code.kind(it.start) == Name)?;
            let first =
                Some(self.member_of_object(&object, body.code.word(tokens.start))).filter(|it| !it.is_empty())?;
            let rest = tokens.start + 1..tokens.end;
            let last = self.rest_of_chain(&body, ChainOperand::Named(first, tokens.start), rest, |_, _| {});
            Some(self.value_of(&body, last))
        })
    }

    /// If a macro makes a member of the argument that starts at `start`, the object that it is a member of.
    pub fn object_in_macro(&self, context: &CodeContext<'a>, start: usize) -> Option<Type<'a>> {
        let (definition, open, used) = self.use_in_macro(&context.code, start)?;
        let body = self.definition_context(&Instance::plain(definition)).code;
        let first = body.chain_start(used);
        if first == used && body.call_of_argument(used).is_none() {
            return None;
        }
        self.bounded(|| {
            let inner = self.macro_context(definition, context, open - 1);
            match body.before(used) {
                _ if body.is(first, b'.') => Some(self.designated_object(&inner, first)),
                Mark(b'.') => Some(self.expression(&inner, first..used - 1)),
                CppTokenKind::ARROW => Some(self.through_arrow(self.expression(&inner, first..used - 1))),
                _ => match body.member_position(used) {
                    Some(open) => Some(self.container_type(&inner, open)),
                    None => self.object_in_macro(&inner, used),
                },
            }
        })
    }

    /// For the argument of a macro that starts at `start`: the macro, the parenthesis of the call, and the first token
    /// of the macro's body that stands for the argument alone.
    pub fn use_in_macro(&self, code: &ParsedCode<'a>, start: usize) -> Option<(Decl<'a>, usize, usize)> {
        let (definition, open, mut uses) = self.uses_in_macro(code, start)?;
        Some((definition, open, uses.next()?))
    }

    /// The same with all such tokens.
    pub fn uses_in_macro(
        &self,
        code: &ParsedCode<'a>,
        start: usize,
    ) -> Option<(Decl<'a>, usize, impl Iterator<Item = usize> + use<'a>)> {
        let open = code.call_of_argument(start)?;
        let definition = self.macro_at(code, open - 1, true).filter(|&definition| has_parameters(definition))?;
        let position = code.argument_position(open, start);
        let body = self.definition_context(&Instance::plain(definition)).code;
        let parameter =
            body.locals.all.iter().find(|it| matches!(it.source, TypeSource::MacroParameter(own) if own == position));
        let name = body.word(parameter?.name);
        let uses = body.macro_body().filter(move |&at| {
            let is_pasted = body.before(at) == Mark(b'#') || body.is(at + 1, b'#');
            body.word(at) == name && !is_pasted
        });
        Some((definition, open, uses))
    }

    /// The definition of a macro, bound to its use at `name` in `caller`.
    pub fn macro_context(&self, definition: Decl<'a>, caller: &CodeContext<'a>, name: usize) -> CodeContext<'a> {
        let arguments = if has_parameters(definition) { caller.code.items(name + 1) } else { Vec::new() };
        let mut types = vec![Type::special(SpecialType::MacroUse(caller.clone(), name))];
        types.extend(arguments.into_iter().take(MAX_ARGUMENTS).map(|tokens| self.type_or_value(caller, tokens)));
        let substitution = Substitution::default().with(definition.id(), types);
        self.definition_context(&Instance { decl: definition, substitution })
    }

    /// The type of a macro's argument or body, which may be a type or an expression.
    fn type_or_value(&self, context: &CodeContext<'a>, tokens: TokenRange) -> Type<'a> {
        let code = &context.code;
        let is_type = matches!(code.kind(tokens.start), Keyword(Struct | Union | Enum | Const | Builtin | Typename))
            || matches!(code.before(tokens.end), Mark(b'*' | b'&'));
        if is_type { self.written_type(context, tokens) } else { self.expression(context, tokens) }
    }

    /// The value of `({ statements; value; })`, given its brace.
    pub fn statement_expression(&self, context: &CodeContext<'a>, brace: usize) -> Type<'a> {
        let code = &context.code;
        let end = code.inside(brace).end - 1;
        let earlier = code.top_level(brace + 1..end).filter(|&at| matches!(code.kind(at), Mark(b';' | b'{')));
        self.expression(context, earlier.last().map_or(brace + 1, |at| code.after(at))..end)
    }
}

impl<'a> CodeContext<'a> {
    /// If this is the body of a macro that is being expanded, the code and the token where the macro is used.
    pub fn macro_use(&self) -> Option<(CodeContext<'a>, usize)> {
        let definition = self.code.symbol().filter(|symbol| symbol.kind == Kind::Macro)?;
        match self.substitution.argument((self.code.document.file, definition.id), 0).kind {
            TypeKind::Special(SpecialType::MacroUse(caller, name)) => Some((caller, name)),
            _ => None,
        }
    }
}

impl ParsedCode<'_> {
    pub fn macro_body(&self) -> TokenRange {
        self.symbol().map_or(0, |definition| self.index_at(definition.signature.end))..self.len()
    }

    /// How many arguments of the call at `open` come before the one that starts at `start`.
    pub fn argument_position(&self, open: usize, start: usize) -> usize {
        self.top_level(open + 1..start).filter(|&at| self.is(at, b',')).take(MAX_ARGUMENTS).count()
    }

    /// If an argument of a call by name starts at `start`, the parenthesis of that call.
    pub fn call_of_argument(&self, start: usize) -> Option<usize> {
        let open = self.enclosing_bracket(start).filter(|&open| self.is(open, b'(') && self.before(open) == Name)?;
        matches!(self.before(start), Mark(b'(' | b',')).then_some(open)
    }
}
