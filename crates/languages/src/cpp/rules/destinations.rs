//! Where a value goes: through casts, conditionals and macros, to a call, a variable or a field.

use symtrail_frontend::{Certainty, Destination, Resolution, What};
use symtrail_sema::Budgeted;

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::model::{CodeContext, Decl, LookupKind, LookupResult};
use super::name_use::unlisted_sites;
use super::operators::is_cast;
use crate::cpp::outline::CppTokenKind::{End, Keyword, Mark, Pair};
use crate::cpp::outline::Keyword::{Cast, Return};

/// How far a conditional expression is searched for its ends.
const MAX_CONDITIONAL_TOKENS: usize = 256;

/// Whether a call of `name` gives the value of its first argument, in a way that its source does not show.
fn gives_argument(name: &str) -> bool {
    matches!(name, "READ_ONCE" | "ACCESS_ONCE" | "smp_load_acquire" | "move" | "rcu_access_pointer")
        || name.starts_with("rcu_dereference")
}

/// Where a value goes within one piece of code.
#[derive(Default)]
struct Flow {
    destination: Destination,
    /// In a macro's body, whether it is the value of the whole macro.
    is_result: bool,
}

impl<'a> CEvaluator<'a> {
    /// Where the value of the name at `at` goes.
    pub fn destination(&self, context: &CodeContext<'a>, at: usize) -> Destination {
        let flow = self.flow(context, at);
        Destination { is_passed_on: flow.destination.is_passed_on || flow.is_result, ..flow.destination }
    }

    fn flow(&self, context: &CodeContext<'a>, at: usize) -> Flow {
        let code = &context.code;
        let (mut value, mut destination) = (code.chain_start(at)..code.after_name(at), Destination::default());
        loop {
            value = code.with_same_value(value);
            let Some(open) = code.call_of_whole_argument(&value) else { break };
            let callee = code.word(open - 1);
            let is_result = if gives_argument(callee) {
                value.start == open + 1
            } else {
                let inner = self.bounded(|| self.flow_of_argument(context, open, value.start));
                destination.join(inner.destination);
                inner.is_result
            };
            if !is_result {
                return Flow { destination, is_result: false };
            }
            value = code.chain_start(open - 1)..code.after(open);
        }
        let (before, after) = (code.before(value.start), code.kind(value.end));
        let is_whole = matches!(after, Mark(b',' | b';' | b')' | b'}') | End);
        let is_in_braces = || code.enclosing_brace(value.start).is_some() && after != Mark(b';');
        destination.join(match before {
            _ if after == Mark(b'(') => Destination::called(),
            _ if !is_whole => Destination::default(),
            Mark(b'=') => self.stored_in(self.assigned(context, value.start - 1).map(|it| it.0).unwrap_or_default()),
            Mark(b'{' | b',') if is_in_braces() => self.stored_in(self.positional_holder(context, value.start)),
            Keyword(Return) | Mark(b',') => Destination::passed_on(),
            Mark(b'(') if code.follows_operand(value.start - 1) => Destination::passed_on(),
            _ => Destination::default(),
        });
        Flow { destination, is_result: code.is_macro() && value == code.macro_body() }
    }

    /// Where the call at `open` takes the argument that starts at `start`.
    fn flow_of_argument(&self, context: &CodeContext<'a>, open: usize, start: usize) -> Flow {
        let code = &context.code;
        let only = |destination| Flow { destination, is_result: false };
        if code.locals.initialized_members.contains(&(open - 1)) {
            return only(
                self.stored_in(self.name_in_chain(context, open - 1, LookupKind::Any).found().unwrap_or_default()),
            );
        }
        let first = code.top_level(code.inside(open)).find(|&at| code.is(at, b',')).filter(|&comma| comma < start);
        if let Some(comma) = first.filter(|&it| self.known_write(code, open + 1..it, code.is(open + 1, b'&')).is_some())
        {
            return only(self.stored_in(self.assigned(context, comma).map(|it| it.0).unwrap_or_default()));
        }
        // Exporting a function only lets other code name it.
        if code.word(open - 1).starts_with("EXPORT_") {
            return Flow::default();
        }
        let Some((definition, _, uses)) = self.uses_in_macro(code, start) else {
            return only(Destination::passed_on());
        };
        let (body, mut all) = (self.macro_context(definition, context, open - 1), Flow::default());
        // The first use decides whether the argument names a member, as `boil` does in `CALL_OP(pot, boil)`.
        let (mut uses, is_member) = (uses.peekable(), |&used: &usize| body.code.chain_start(used) < used);
        let names_member = uses.peek().is_some_and(is_member);
        for used in uses.filter(|used| is_member(used) == names_member) {
            let mut flow = self.flow(&body, used);
            // The locals of a macro are another for each use of it.
            let holders = &mut flow.destination.holders.sites;
            flow.destination.is_passed_on |=
                holders.extract_if(.., |it| matches!(it.what, What::Local { .. })).count() > 0;
            all.is_result |= flow.is_result;
            all.destination.join(flow.destination);
        }
        all
    }

    fn stored_in(&self, found: LookupResult<'a>) -> Destination {
        let sites = unlisted_sites(&found).chain(self.decls_to_show(&found).iter().map(Decl::site)).collect();
        Destination::stored_in(Resolution::new(
            sites,
            if found.is_guess { Certainty::Guess } else { Certainty::Settled },
        ))
    }
}

impl ParsedCode<'_> {
    /// The widest expression around `value` that can give the same function. An array stands for its elements.
    fn with_same_value(&self, mut value: TokenRange) -> TokenRange {
        let first = if self.is_macro() { self.macro_body().start } else { 0 };
        loop {
            let (start, end) = (value.start, value.end);
            let opener = self.partner(start.wrapping_sub(1));
            value = match self.before(start) {
                _ if self.is(end, b'[') => start..self.after(end),
                _ if self.is(end, b'(') || start <= first => return value,
                _ if self.is_parenthesized(&value) => start - 1..end + 1,
                Mark(b'&' | b'*') if !self.follows_operand(start - 1) => start - 1..end,
                Mark(b')') if opener < start && is_cast(self, opener) => opener..end,
                Mark(b'(')
                    if self.is(end, b')') && self.before(self.partner(start.wrapping_sub(2))) == Keyword(Cast) =>
                {
                    self.partner(start - 2) - 1..end + 1
                }
                _ => match self.conditional_around(&value, first) {
                    Some(conditional) => conditional,
                    None => return value,
                },
            };
        }
    }

    /// The conditional expression that has `value` as one of its results.
    fn conditional_around(&self, value: &TokenRange, first: usize) -> Option<TokenRange> {
        let is_last = matches!(self.kind(value.end), Mark(b',' | b';' | b')' | b'}') | End);
        let is_result = match (self.before(value.start), self.kind(value.end)) {
            (Mark(b'?' | b':'), Mark(b':')) => true,
            (Mark(b':'), _) => is_last,
            // `a ?: b` gives `a` if that is not null.
            (_, Mark(b'?')) => self.is(value.end + 1, b':'),
            _ => false,
        };
        let is_boundary = |at: usize| {
            matches!(
                self.kind(at),
                Mark(b',' | b';' | b'=' | b'{' | b'}') | Keyword(Return) | Pair(b'+' | b'-' | b'|', b'=')
            )
        };
        is_result.then_some(())?;
        let previous = |&at: &usize| Some(self.partner(at - 1).min(at - 1));
        let opens = |at: usize| self.enclosing_bracket(value.start) == Some(at);
        let mut starts = std::iter::successors(Some(value.start), |at| if *at > first { previous(at) } else { None });
        let start = starts
            .by_ref()
            .take(MAX_CONDITIONAL_TOKENS)
            .find(|&at| at == first || is_boundary(at - 1) || opens(at - 1))?;
        let mut ends = self.top_level(value.end..self.len()).take(MAX_CONDITIONAL_TOKENS);
        let end = ends.find(|&at| is_boundary(at) || self.is(at, b')')).unwrap_or(self.len());
        self.top_level(start..end).any(|at| self.is(at, b'?')).then_some(start..end).filter(|wider| wider != value)
    }
}
