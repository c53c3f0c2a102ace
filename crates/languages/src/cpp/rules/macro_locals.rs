//! The locals that a function declares by calling a macro.

use symtrail_frontend::{MadeName, Site};
use symtrail_outline::Kind;
use symtrail_sema::Budgeted;

use super::code::ParsedCode;
use super::evaluator::CEvaluator;
use super::model::{CodeContext, Instance, LookupResult, Referent};
use crate::cpp::outline::CppTokenKind::{End, Mark};
use crate::cpp::outline::looks_like_macro;

/// How many calls are checked for declaring one name.
const MAX_CALLS: usize = 6;

impl<'a> CEvaluator<'a> {
    /// The local `name` at `at`, if a macro has it as an argument and declares it, as a loop over a list may.
    pub fn local_named_by_argument(
        &self,
        context: &CodeContext<'a>,
        at: usize,
        name: &str,
    ) -> Option<LookupResult<'a>> {
        let code = &context.code;
        up_to(code.locals.macro_arguments.get(name)?, at).iter().rev().take(MAX_CALLS).find_map(|&argument| {
            let (definition, open, used) =
                self.use_in_macro(code, argument).filter(|_| reaches(code, argument - 2, at))?;
            let index = self.definition_context(&Instance::plain(definition)).code.locals.declared_at(used)?;
            let value = self.bounded(|| self.local_type(&self.macro_context(definition, context, open - 1), index));
            let site = Site::local(code.document.file, code.span_of(argument), Kind::Variable);
            Some(LookupResult::one(Referent::Generated(site, value)))
        })
    }

    /// The local `name` at `at`, if the body of a macro starts by declaring it. The macro may be a statement, or stand
    /// for the function's parameters.
    pub fn local_named_in_macro(&self, context: &CodeContext<'a>, at: usize, name: &str) -> Option<LookupResult<'a>> {
        let code = &context.code;
        let calls = up_to(&code.locals.macro_statements, at);
        let is_variable = !looks_like_macro(name) && !code.is(at + 1, b'(');
        let likeliest = calls.first().into_iter().chain(calls.iter().rev()).take(MAX_CALLS);
        likeliest.filter(|&&call| is_variable && reaches(code, call, at)).find_map(|&call| {
            let definition = self.macro_at(code, call, code.is(call + 1, b'('))?;
            let body = self.definition_context(&Instance::plain(definition)).code;
            let tokens = body.macro_body();
            let declarator = body.declarator(body.specifier(tokens.start)?.end);
            let is_declaration = matches!(body.kind(declarator.end), End | Mark(b'=' | b';' | b','));
            declarator.name.filter(|&declared| is_declaration && body.word(declared) == name)?;
            let value = self.bounded(|| self.written_type(&self.macro_context(definition, context, call), tokens));
            let scope = code.symbol().map_or("", |function| function.name).to_owned();
            let made = MadeName { name: name.to_owned(), kind: Kind::Variable, scope };
            let site = self.session.made(code.document.file, code.span_of(call).start, made);
            Some(LookupResult::one(Referent::Generated(site, value)))
        })
    }
}

fn up_to(tokens: &[usize], last: usize) -> &[usize] {
    &tokens[..tokens.partition_point(|&token| token <= last)]
}

/// Whether what the macro at `call` declares is still in scope at `at`.
fn reaches(code: &ParsedCode, call: usize, at: usize) -> bool {
    let block = code.enclosing_bracket(call).filter(|&open| Some(open) != code.own_parameter_list());
    block.is_none_or(|open| at < code.partner(open))
}
