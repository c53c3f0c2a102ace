//! The parser of Ruby. This file reads statements, and the constructs that `end` closes.
//!
//! Only definitions and blocks are scopes, so the bodies of conditions and loops are plain groups. The body of a
//! heredoc comes after its line, and reads as a string of its own wherever that falls.

mod calls;
mod definitions;
mod expressions;
mod targets;

use std::sync::Arc;

use symtrail_ast::prelude::*;
use symtrail_ast::{Node, Tree};
use symtrail_lang::{Token, TokenKind};

use super::syntax::SYNTAX;
use expressions::{condition, expression, logical, values};
use targets::{at_multiple_assignment, multiple_assignment, pattern, target, targets};

static LEXICON: Lexicon = Lexicon {
    syntax: &SYNTAX,
    operators: &[
        "<=>", "===", "...", "**=", "||=", "&&=", "::", "=>", "->", "&.", "..", "**", "&&", "||", "==", "!=", "=~",
        "!~", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    ],
};

/// The bit of [`Parser::variant`] that is set inside a class or a module.
const IN_CLASS: u8 = 1;
/// The bit that is set inside `class << self`.
const IN_SINGLETON: u8 = 2;

pub(crate) fn parse(text: Arc<str>) -> Tree {
    let is_closed = |scope: Node| scope.declares().is_some() && !scope.has(Modifiers::LAMBDA);
    LEXICON.parse_tokens(text, tokens, |p| p.repeat(statement)).with_assignments(is_closed)
}

/// What follows `__END__` is data.
fn tokens(text: &str) -> Vec<Token> {
    let end = text.find("\n__END__\n").unwrap_or(text.len());
    let data = Token { range: end..text.len(), kind: TokenKind::Comment };
    symtrail_lang::tokens(&SYNTAX, &text[..end]).chain([data]).collect()
}

/// Whether the current token is the reserved word `word`, and not a key or a method that is spelled like it.
fn at_keyword(p: &Parser, word: &str) -> bool {
    p.at(word) && (p.class() == TokenClass::Keyword || p.text()[p.span().end as usize..].starts_with("::"))
}

fn at_clause_end(p: &Parser) -> bool {
    matches!(p.peek(), "end" | "else" | "elsif" | "when" | "in" | "rescue" | "ensure")
        && p.class() == TokenClass::Keyword
}

/// Reads statements to the end of a clause. The last is their value.
fn statements(p: &mut Parser) {
    let start = p.mark();
    let outer = std::mem::replace(&mut p.is_restricted, false);
    p.nested(|p| p.repeat_until(at_clause_end, statement));
    p.is_restricted = outer;
    if p.count_since(start) > 0 {
        p.field(Field::Value);
    }
}

/// Reads statements that are no scope, and have the value of the last.
fn clause(p: &mut Parser) {
    let start = p.mark();
    p.eat_any(&["then", "do"]);
    statements(p);
    p.finish(start, Unary(Operator::Same));
}

/// Reads statements with any `rescue`, `else` and `ensure`, and their `end`.
fn guarded_statements(p: &mut Parser) {
    statements(p);
    while p.eat("rescue") {
        let start = p.mark();
        if !p.at_line_start() && !matches!(p.peek(), "=>" | "then" | ";") {
            p.separated(",", Field::Type, |p| p.nested(expressions::operation));
        }
        if p.child_after("=>", Field::Pattern, target) {
            p.finish(start, Let);
        }
        clause(p);
    }
    while p.eat_any(&["else", "ensure"]) {
        clause(p);
    }
    p.expect("end");
}

fn statement(p: &mut Parser) {
    if p.eat_any(&[";", "then"]) {
        return;
    }
    let start = p.mark();
    if at_multiple_assignment(p) {
        multiple_assignment(p)
    } else {
        logical(p)
    }
    while !p.at_line_start() && matches!(p.peek(), "if" | "unless" | "while" | "until" | "rescue") {
        let kind = if p.at("rescue") { Binary(Operator::Or) } else { Group };
        p.bump();
        if at_multiple_assignment(p) {
            multiple_assignment(p)
        } else {
            logical(p)
        }
        p.finish(start, kind);
    }
    if !p.at_line_start() && !p.at(";") && !at_clause_end(p) {
        p.error();
    }
}

fn if_expression(p: &mut Parser) {
    let arm = |p: &mut Parser| {
        p.bump();
        p.child(Field::Condition, logical);
        p.child(Field::Body, clause);
    };
    p.conditional_chain(
        arm,
        |p| p.at("elsif"),
        |p| {
            if p.eat("else") {
                clause(p)
            }
        },
    );
    p.expect("end");
}

fn loop_expression(p: &mut Parser) {
    let start = p.mark();
    let kind = if p.child_after("for", Field::Pattern, targets) { For } else { While };
    p.bump();
    p.child(if kind == For { Field::Value } else { Field::Condition }, condition);
    p.child(Field::Body, clause);
    p.expect("end");
    p.finish(start, kind);
}

/// Its arms are no scopes, so it reads as a chain of conditions.
fn case_expression(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if !p.at_line_start() && !p.at(";") && !p.at("when") {
        p.nested(expressions::operation);
        if !p.at_line_start() && !matches!(p.peek(), "when" | "in" | ";" | "then") {
            p.bump();
            logical(p);
        }
    }
    p.repeat_until(at_clause_end, statement);
    let arm = |p: &mut Parser| {
        if p.eat("in") {
            pattern(p);
            if !p.at_line_start() && p.eat_any(&["if", "unless"]) {
                logical(p);
            }
        } else if p.expect("when") {
            values(p);
        }
        p.child(Field::Body, clause);
    };
    p.conditional_chain(
        arm,
        |p| matches!(p.peek(), "when" | "in"),
        |p| {
            if p.eat("else") {
                clause(p)
            }
        },
    );
    p.field(Field::Value).expect("end");
    p.finish(start, Unary(Operator::Same));
}

/// Reads the construct that the reserved word at the current token starts, if it starts one.
fn keyword_expression(p: &mut Parser) -> bool {
    let start = p.mark();
    let has_value =
        |p: &Parser| calls::starts_argument(p) || (!p.at_line_start() && matches!(p.peek(), "(" | "[" | "{" | "-"));
    match p.peek() {
        "if" | "unless" => if_expression(p),
        "while" | "until" | "for" => loop_expression(p),
        "case" => case_expression(p),
        "begin" => {
            p.bump();
            guarded_statements(p);
            p.finish(start, Unary(Operator::Same));
        }
        "def" => definitions::method(p),
        "class" | "module" => definitions::class(p),
        "alias" => definitions::alias(p),
        "undef" => {
            p.bump();
            p.separated(",", Field::None, |p| _ = definitions::method_name(p));
            p.finish(start, Group);
        }
        "return" => p.jump(Return, has_value, values),
        "break" | "next" | "redo" | "retry" => p.jump(Jump, has_value, values),
        "not" => p.prefix(Operator::Not, expression),
        "self" => _ = p.leaf(This),
        "super" | "yield" => _ = p.leaf(Group),
        "nil" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        _ => return false,
    }
    true
}
