//! Operators and literals.
//!
//! [`Parser::is_restricted`] says that `do` belongs to something further out: a loop, or a call without parentheses.

use symtrail_ast::prelude::*;

use super::calls::{argument, arguments, at_suffix, lambda, postfix};
use super::definitions::{directive, method_name};
use super::targets::{assignment, pattern};
use super::{at_keyword, keyword_expression, statements};

/// Reads expressions with `and` and `or` between them, and any pattern that they are matched against.
pub(super) fn logical(p: &mut Parser) {
    let start = p.mark();
    if !assignment(p, values) {
        expression(p);
    }
    while !p.at_line_start() {
        let operator = match p.peek() {
            "and" => Operator::And,
            "or" => Operator::Or,
            "=>" | "in" => Operator::Compare,
            // `a.b = 1, 2`
            "," if p.last_kind() == Assign => Operator::Sequence,
            _ => break,
        };
        p.bump();
        p.nested(if operator == Operator::Compare { pattern } else { expression });
        p.finish(start, Binary(operator));
    }
}

pub(super) fn condition(p: &mut Parser) {
    p.restricted(logical);
}

/// Reads `a, b` as a tuple, or one expression as itself.
pub(super) fn values(p: &mut Parser) {
    let start = p.mark();
    p.separated(",", Field::Argument, argument);
    if p.count_since(start) == 1 {
        p.field(Field::None)
    } else {
        p.finish(start, Tuple)
    };
}

pub(super) fn expression(p: &mut Parser) {
    binary(p, 0);
}

/// Reads an expression that has no assignment or condition.
pub(super) fn operation(p: &mut Parser) {
    binary(p, 3);
}

/// Reads an expression that has no `|`, as a default between the bars of a block.
pub(super) fn operand(p: &mut Parser) {
    binary(p, 9);
}

fn binary(p: &mut Parser, least: u8) {
    p.binary(least, unary, operator, |_| {});
}

fn operator(p: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    let (precedence, operator) = match text {
        _ if p.at_line_start() => return None,
        "?" => return Some((2, If)),
        "||=" | "&&=" => return Some((1, Assign)),
        ".." | "..." if p.starts_line(1) || p.ahead(1) == "then" => return None,
        ".." | "..." => return Some((3, Collection(Builtin::Range))),
        "**=" => (1, Operator::Arithmetic),
        "<=>" | "=~" | "!~" | "===" => (6, Operator::Compare),
        "**" => (13, Operator::Arithmetic),
        _ => return Parser::common_operator(text),
    };
    Some((precedence, Binary(operator)))
}

fn unary(p: &mut Parser) {
    skip_heredocs(p);
    let has_operand = |p: &Parser| !p.at(",");
    match p.peek() {
        "!" => p.prefix(Operator::Not, unary),
        "-" | "+" | "~" => p.prefix(Operator::Same, unary),
        "*" | "**" => p.jump(Unary(Operator::Spread), has_operand, operation),
        "&" | ".." | "..." => p.jump(Group, has_operand, operation),
        _ if assignment(p, expression) || directive(p) => {}
        _ => {
            postfix(p);
            // A range with no end.
            if matches!(p.peek(), ".." | "...") && (p.starts_line(1) || p.ahead(1) == "then") {
                p.bump();
            }
        }
    }
}

/// Reads the bodies of the heredocs that the line before has announced.
pub(super) fn skip_heredocs(p: &mut Parser) {
    while at_heredoc_body(p) {
        p.literal(statements);
    }
}

/// Any other string starts with a quote, and not at the very start of a line after `<<TAG`.
fn at_heredoc_body(p: &Parser) -> bool {
    const MAX_LINE: usize = 400;
    let before = &p.text().as_bytes()[..p.span().start as usize];
    let Some(before) = before.strip_suffix(b"\n").filter(|_| p.class() == TokenClass::String) else { return false };
    let line = before[before.len().saturating_sub(MAX_LINE)..].rsplit(|&byte| byte == b'\n').next().unwrap_or(before);
    line.windows(3).any(|it| it.starts_with(b"<<") && (b"~-'\"_".contains(&it[2]) || it[2].is_ascii_uppercase()))
}

pub(super) fn primary(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "(" => {
            p.inside(statements);
            p.finish(start, Unary(Operator::Same));
        }
        "[" => {
            p.inside(arguments);
            p.finish(start, Collection(Builtin::Array));
        }
        "{" => {
            p.inside(arguments);
            p.finish(start, Record);
        }
        "->" => lambda(p),
        ":" => symbol(p),
        "::" => {
            p.bump();
            if p.at_word() {
                p.leaf(ImportedName)
            } else {
                p.missing()
            };
        }
        "@" | "$" => {
            p.bump();
            p.eat("@");
            p.leaf(if p.at_word() { Name } else { Group });
            // `$-w`
            if p.last_text() == "-" && p.touches_previous() {
                p.bump();
            }
        }
        // A character.
        "?" => {
            p.bump();
            p.eat("\\");
            p.leaf(Literal(LiteralKind::String));
        }
        word if at_keyword(p, word) && nested_keyword(p) => {}
        _ if p.at_name() => {
            p.leaf(Name);
            if at_suffix(p) {
                p.bump();
            }
        }
        _ if p.class() == TokenClass::String => strings(p),
        _ if p.class() == TokenClass::Number => _ = p.leaf(Literal(LiteralKind::Number)),
        _ => _ = p.missing(),
    }
}

fn nested_keyword(p: &mut Parser) -> bool {
    let mut is_read = true;
    p.nested(|p| is_read = keyword_expression(p));
    is_read
}

/// Strings that follow each other are one.
fn strings(p: &mut Parser) {
    let start = p.mark();
    p.literal(statements);
    while p.class() == TokenClass::String && !p.at_line_start() {
        p.literal(statements);
    }
    // The flags of a regex.
    if p.at_name() && p.touches_previous() {
        p.bump();
    }
    if p.count_since(start) > 1 {
        p.finish(start, Literal(LiteralKind::String));
    }
}

/// A symbol may name any method, as in `send(:name)`, so its word is in no scope.
fn symbol(p: &mut Parser) {
    let start = p.mark();
    if p.class_ahead(1) == TokenClass::String {
        p.bump();
        return strings(p);
    }
    method_name(p);
    p.finish(start, Literal(LiteralKind::String));
}
