//! Whether a mention reads a variable or a field, or writes to it.

use symtrail_frontend::Access;
use symtrail_sema::Budgeted;

use super::code::{ParsedCode, TokenRange};
use super::evaluator::CEvaluator;
use super::model::Instance;
use super::operators::is_cast;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::{Condition, For, This};

/// How a well-known macro or function gets the argument that it writes to.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    ByName,
    ByAddress,
}

/// Macros and functions whose writes cannot be read from their source, and the argument that they write to. A final `*`
/// matches any ending.
const WRITERS: &[(&str, usize, Passing, Access)] = &[
    (
        "WRITE_ONCE rcu_assign_pointer RCU_INIT_POINTER rcu_replace_pointer smp_store_mb this_cpu_write \
         __this_cpu_write raw_cpu_write get_user __get_user unsafe_get_user",
        0,
        Passing::ByName,
        Access::Write,
    ),
    (
        "do_div swap exchange this_cpu_add* this_cpu_sub* this_cpu_inc* this_cpu_dec* this_cpu_or this_cpu_and \
         this_cpu_xchg this_cpu_cmpxchg __this_cpu_add* __this_cpu_sub* __this_cpu_inc* __this_cpu_dec*",
        0,
        Passing::ByName,
        Access::Update,
    ),
    ("swap", 1, Passing::ByName, Access::Update),
    (
        "smp_store_release atomic_set* atomic64_set* atomic_long_set* refcount_set atomic_store* atomic_init \
         __atomic_store* memset memcpy memmove strcpy strncpy strlcpy strscpy sprintf snprintf",
        0,
        Passing::ByAddress,
        Access::Write,
    ),
    (
        "xchg* cmpxchg* try_cmpxchg* atomic_add* atomic_sub* atomic_inc* atomic_dec* atomic_or atomic_and* atomic_xor \
         atomic_xchg* atomic_cmpxchg* atomic_try_cmpxchg* atomic_fetch_* atomic_exchange* atomic_compare_exchange* \
         atomic64_add* atomic64_sub* atomic64_inc* atomic64_dec* atomic64_xchg* atomic64_cmpxchg* atomic_long_add* \
         atomic_long_sub* atomic_long_inc* atomic_long_dec* refcount_inc* refcount_dec* refcount_add* refcount_sub* \
         __atomic_fetch_* __atomic_exchange* __atomic_compare_exchange* __sync_*",
        0,
        Passing::ByAddress,
        Access::Update,
    ),
    (
        "set_bit __set_bit clear_bit* __clear_bit change_bit test_and_set_bit* test_and_clear_bit",
        1,
        Passing::ByAddress,
        Access::Update,
    ),
];

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}

impl<'a> CEvaluator<'a> {
    /// What the name at `at` undergoes. A subscript reaches a part of it only if it `is_array`.
    pub fn access(&self, code: &ParsedCode<'a>, at: usize, is_array: bool) -> Access {
        if code.locals.initialized_members.contains(&at) {
            return Access::Write;
        }
        if code.declares(at) {
            let end = code.after_declarator(at);
            let is_given = matches!(code.kind(end), Mark(b'=' | b'{' | b'('));
            let is_loop_variable =
                code.is(end, b':') && code.enclosing_bracket(at).is_some_and(|open| code.before(open) == Keyword(For));
            return if is_given || is_loop_variable { Access::Write } else { Access::Read };
        }
        let (mut operand, mut is_part, mut is_sure) = (code.chain_start(at)..at + 1, false, true);
        loop {
            let end = operand.end;
            if code.is(end, b'.') && code.kind(end + 1) == Name && !code.is(code.after_name(end + 1), b'(') {
                (operand.end, is_part) = (end + 2, true);
            } else if code.is(end, b'[') && (is_array || is_part) {
                // An inner member may be a pointer.
                is_sure &= !is_part || code.before(end) == Mark(b']');
                (operand.end, is_part) = (code.after(end), true);
            } else if code.is_parenthesized(&operand) {
                operand = operand.start - 1..end + 1;
            } else {
                break;
            }
        }
        match self.access_of_operand(code, operand, is_array && !is_part) {
            Access::Write | Access::Update if !is_sure => Access::Exposure,
            Access::Write if is_part => Access::Update,
            access => access,
        }
    }

    fn access_of_operand(&self, code: &ParsedCode<'a>, operand: TokenRange, is_array: bool) -> Access {
        let is_step = |kind| matches!(kind, Pair(b'+', b'+') | Pair(b'-', b'-'));
        let (before, after) = (code.before(operand.start), code.kind(operand.end));
        let is_continued = matches!(after, Mark(b'[' | b'(' | b'.') | CppTokenKind::ARROW);
        if is_step(after) || (is_step(before) && !is_continued) {
            return Access::Update;
        }
        if is_continued || (before == Mark(b'*') && !code.follows_operand(operand.start - 1)) {
            return Access::Read;
        }
        let rest = code.text.get(code.span_of(operand.end).start as usize..).filter(|_| operand.end < code.len());
        if let Some(access) = rest.and_then(Access::by_operator) {
            return access;
        }
        if before == Mark(b'&') && !code.follows_operand(operand.start - 1) {
            return self.known_write(code, operand.start - 1..operand.end, true).unwrap_or(Access::Exposure);
        }
        self.known_write(code, operand.clone(), is_array).unwrap_or_else(|| self.access_in_macro(code, operand))
    }

    /// What a macro or function of the tables does to this whole argument.
    pub fn known_write(&self, code: &ParsedCode<'a>, argument: TokenRange, is_address: bool) -> Option<Access> {
        let open = code.call_of_whole_argument(&argument)?;
        let (callee, position) = (code.word(open - 1), code.argument_position(open, argument.start));
        let mut own = self.session.settings.writers.iter();
        if own.any(|row| usize::from(row.argument.get()) == position + 1 && matches(&row.pattern, callee)) {
            return Some(Access::Write);
        }
        let is_method = matches!(code.before(open - 1), Mark(b'.') | CppTokenKind::ARROW);
        let passing = if is_address { Passing::ByAddress } else { Passing::ByName };
        let mut rows = WRITERS.iter().filter(|row| !is_method && (row.1, row.2) == (position, passing));
        rows.find(|row| row.0.split_ascii_whitespace().any(|pattern| matches(pattern, callee))).map(|row| row.3)
    }

    /// Macros take addresses for reading too, so only a plain write in the body counts.
    fn access_in_macro(&self, code: &ParsedCode<'a>, argument: TokenRange) -> Access {
        let is_written = code.call_of_whole_argument(&argument).is_some()
            && self.bounded(|| {
                self.uses_in_macro(code, argument.start).is_some_and(|(definition, _, mut uses)| {
                    let body = self.definition_context(&Instance::plain(definition)).code;
                    uses.any(|at| matches!(self.access(&body, at, false), Access::Write | Access::Update))
                })
            });
        if is_written { Access::Update } else { Access::Read }
    }
}

impl ParsedCode<'_> {
    /// Whether the name at `at` is that of a declaration.
    pub fn declares(&self, at: usize) -> bool {
        self.locals.declared_at(at).is_some() || self.symbol().is_some_and(|own| own.offset == self.span_of(at).start)
    }

    /// The index after the bounds, parameters and attributes that follow the declared name at `at`.
    pub fn after_declarator(&self, at: usize) -> usize {
        let mut end = at + 1;
        loop {
            end = match self.kind(end) {
                Mark(b'[') => self.after(end),
                Mark(b')') if self.is(end + 1, b'(') => self.after(end + 1),
                Name | Keyword(_) => self.after_call(end),
                _ => return end,
            };
        }
    }

    /// Whether an operator at `at` has a left side.
    pub fn follows_operand(&self, at: usize) -> bool {
        match self.before(at) {
            Mark(b')') => {
                let open = self.partner(at - 1);
                let ends_macro_head = self.is_macro() && at == self.macro_body().start;
                !is_cast(self, open) && !matches!(self.before(open), Keyword(Condition | For)) && !ends_macro_head
            }
            before => {
                matches!(before, Name | Keyword(This) | Mark(b']') | CppTokenKind::Number | CppTokenKind::Character)
            }
        }
    }

    /// Whether the tokens are all that lies between parentheses which only group.
    pub fn is_parenthesized(&self, tokens: &TokenRange) -> bool {
        let open = tokens.start.wrapping_sub(1);
        self.is(open, b'(')
            && self.partner(open) == tokens.end
            && !self.follows_operand(open)
            && !matches!(self.before(open), Keyword(Condition | For) | Mark(b'>'))
    }

    /// The parenthesis of the call by name that has these tokens as one of its arguments.
    pub fn call_of_whole_argument(&self, tokens: &TokenRange) -> Option<usize> {
        self.call_of_argument(tokens.start).filter(|_| matches!(self.kind(tokens.end), Mark(b',' | b')')))
    }
}
