//! Where statements and bodies end.

use super::code::ParsedCode;
use crate::cpp::outline::CppTokenKind::{self, Keyword, Mark, Name, Pair};
use crate::cpp::outline::Keyword::*;

/// How many tokens may come between a parameter list and its body.
const MAX_TRAILER: usize = 24;

/// Where the statement at each token ends. The tables are filled backwards, so that a chain of `else if` of any length
/// takes linear time and no recursion.
pub(super) struct StatementEnds {
    next_semicolon: Vec<u32>,
    statement_end: Vec<u32>,
}

impl StatementEnds {
    pub fn of(code: &ParsedCode) -> Self {
        let ends = vec![code.len() as u32; code.len()];
        let mut tables = StatementEnds { next_semicolon: ends.clone(), statement_end: ends };
        for at in (0..code.len()).rev() {
            let is_stop = matches!(code.kind(at), Mark(b';' | b')' | b']' | b'}'));
            let semicolon = if is_stop { at } else { tables.next_semicolon(code.after(at)) };
            tables.next_semicolon[at] = semicolon as u32;
            tables.statement_end[at] = match code.kind(at) {
                Mark(b'{') => code.after(at),
                Keyword(Condition | For) => {
                    let header = at + 1 + usize::from(code.kind(at + 1) == Keyword(Modifier));
                    let end = tables.statement_end(code.after(header));
                    let has_else = code.word(at) == "if" && code.kind(end) == Keyword(Else);
                    if has_else { tables.statement_end(end + 1) } else { end }
                }
                _ => semicolon + usize::from(code.is(semicolon, b';')),
            } as u32;
        }
        tables
    }

    /// The next `;` in the same brackets as `at`, or else the bracket that closes them.
    pub fn next_semicolon(&self, at: usize) -> usize {
        self.next_semicolon.get(at).map_or(self.next_semicolon.len(), |&end| end as usize)
    }

    /// The index after the statement that starts at `at`.
    pub fn statement_end(&self, at: usize) -> usize {
        self.statement_end.get(at).map_or(self.statement_end.len(), |&end| end as usize)
    }
}

impl ParsedCode<'_> {
    /// The `if`, `for`, `while` or `switch` whose parenthesis is at `open`.
    pub fn header_keyword(&self, open: usize) -> Option<usize> {
        let keyword = open.checked_sub(1 + usize::from(self.before(open) == Keyword(Modifier)))?;
        matches!(self.kind(keyword), Keyword(Condition | For)).then_some(keyword)
    }

    /// If the group at `open` is a parameter list that is followed by a body, the brace that opens that body.
    pub fn body_after(&self, open: usize) -> Option<usize> {
        let mut is_past_plain_words = false;
        for at in self.top_level(self.after(open)..self.len()).take(MAX_TRAILER) {
            match self.kind(at) {
                Mark(b'{') => return Some(at),
                CppTokenKind::ARROW => is_past_plain_words = true,
                Mark(b':') if self.before(open) == Name && self.is(at + 2, b'(') => is_past_plain_words = true,
                Keyword(Const | Modifier | Attribute) | Name => {}
                Mark(b'(') if self.before(at) == Keyword(Attribute) => {}
                Keyword(_) | Mark(b'(' | b'<' | b'*' | b'&' | b',') | Pair(b':' | b'&', _) if is_past_plain_words => {}
                _ => return None,
            }
        }
        None
    }

    /// The brace that opens the body of the lambda whose captures open at `open`.
    pub fn lambda_body(&self, open: usize) -> Option<usize> {
        let next = self.after(open);
        self.body_after(if self.is(next, b'(') { next } else { open })
    }

    /// Whether the name at `at` starts the type after the `->` of a function or lambda.
    pub fn is_trailing_result(&self, at: usize) -> bool {
        if self.before(at) != CppTokenKind::ARROW {
            return false;
        }
        let before = at.wrapping_sub(2);
        let open = self.partner(before);
        let is_lambda = self.is(before, b')')
            && self.before(open) == Mark(b']')
            && self.lambda_body(self.partner(open - 1)).is_some();
        is_lambda
            || matches!(self.kind(before), Keyword(Const | Modifier | Attribute))
            || Some(open) == self.own_parameter_list()
    }
}
