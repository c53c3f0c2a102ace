//! What the syntax of an expression shows, before any name in it is looked up.

use super::code::{ParsedCode, TokenRange};
use super::syntax::SpecifierKind;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name, Number, Pair};
use crate::cpp::outline::Keyword::New;

/// Whether the parentheses at `open` are a C-style cast.
pub(super) fn is_cast(code: &ParsedCode, open: usize) -> bool {
    let Some(specifier) = code.specifier(open + 1) else { return false };
    let declarator = code.declarator(specifier.end);
    let is_surely_a_type = declarator.end > specifier.end || !matches!(specifier.core, SpecifierKind::Named(_));
    let is_operand = matches!(code.kind(code.after(open)), Name | Keyword(_) | Number | CppTokenKind::String);
    declarator.name.is_none() && declarator.end == code.partner(open) && (is_surely_a_type || is_operand)
}

/// Loosest first. Operators that give the same type are not told apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Comma,
    Assignment,
    Conditional,
    Comparison,
    Arithmetic,
}

/// The leftmost of the binary operators that have the lowest precedence.
pub(super) fn loosest_operator(code: &ParsedCode, tokens: TokenRange) -> Option<(Precedence, usize)> {
    let mut follows_operand = false;
    let mut follows_new = false;
    let operators = code.top_level(tokens).filter_map(|at| {
        let precedence = match code.kind(at) {
            _ if !follows_operand || code.opens_arguments(at) => None,
            Mark(b',') => Some(Precedence::Comma),
            Mark(b'?') => Some(Precedence::Conditional),
            Mark(b'>') if code.is(at + 1, b'>') => Some(Precedence::Arithmetic),
            Pair(b'=' | b'!' | b'<' | b'>', b'=') | Pair(b'&' | b'|', b'&' | b'|') | Mark(b'<' | b'>') => {
                Some(Precedence::Comparison)
            }
            Mark(b'=') | Pair(_, b'=') => Some(Precedence::Assignment),
            Mark(b'*') if follows_new => None,
            Mark(b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^') | Pair(b'<', b'<') => {
                Some(Precedence::Arithmetic)
            }
            _ => None,
        };
        follows_new |= code.kind(at) == Keyword(New);
        follows_operand = match code.kind(at) {
            Mark(b'(') => follows_operand || !is_cast(code, at),
            Pair(b'+', b'+') | Pair(b'-', b'-') => follows_operand,
            Mark(_) => code.partner(at) > at,
            other => !matches!(other, Pair(..)),
        };
        Some((precedence?, at))
    });
    operators.min()
}

pub(super) fn number_type(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    match (literal.contains('.'), literal.contains('u'), literal.contains('l')) {
        (true, ..) if literal.ends_with('f') => "float",
        (true, ..) => "double",
        (_, true, true) => "unsigned long",
        (_, true, false) => "unsigned",
        (_, false, true) => "long",
        (_, false, false) => "int",
    }
}

/// Whether an argument is a temporary rather than a named object, or `None` if its syntax does not show that.
pub(super) fn is_temporary(code: &ParsedCode, argument: TokenRange) -> Option<bool> {
    let last = argument.end.checked_sub(1)?;
    match (code.kind(argument.start), code.kind(last)) {
        (Mark(b'{' | b'&') | Keyword(_) | Number | CppTokenKind::String, _) | (_, Number) => Some(true),
        (_, Mark(b')')) => {
            let callee = code.word(code.partner(last).checked_sub(1)?);
            (callee == "move" || callee.starts_with("make_")).then_some(true)
        }
        (_, Name | Mark(b']')) => Some(false),
        _ => None,
    }
}
