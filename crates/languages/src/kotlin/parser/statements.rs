//! Statements, and the expressions that hold them.

use symtrail_ast::prelude::*;

use super::expressions::{expression, parenthesized};
use super::types::ty;
use super::{Place, binding, declaration, keyword, parameter};

pub(super) fn block(p: &mut Parser) {
    let start = p.mark();
    if p.at("{") {
        p.in_context(Modifiers::empty(), |p| p.inside(statements))
    } else {
        p.error()
    }
    p.finish(start, Block);
}

/// Reads to the end of the braces. The last expression is their value.
pub(super) fn statements(p: &mut Parser) {
    let start = p.mark();
    p.restricted(|p| p.repeat(|p| statement(p, Place::Block)));
    let is_statement = matches!(p.last_kind(), Declaration(Kind::Variable) | Let | Assign);
    if p.count_since(start) > 0 && !is_statement {
        p.field(Field::Value);
    }
}

pub(super) fn statement(p: &mut Parser, place: Place) {
    if p.eat(";") {
        return;
    }
    if at_label(p) {
        p.skip(2);
    }
    if declaration(p, place) {
        return;
    }
    let start = p.mark();
    match keyword(p) {
        "for" => p.scoped(|p| {
            p.bump();
            p.inside(|p| {
                p.child(Field::Pattern, |p| binding(p, Kind::Variable));
                p.child_after("in", Field::Value, expression);
            });
            p.child(Field::Body, body);
            p.finish(start, For);
        }),
        "while" => {
            conditional(p);
            p.finish(start, While);
        }
        // The condition sees the variables of the body.
        "do" => {
            p.bump();
            if p.at("{") {
                p.inside(statements)
            } else if !p.at("while") {
                body(p)
            }
            p.child_after("while", Field::Condition, parenthesized);
            p.finish(start, Block);
        }
        _ => expression(p),
    }
}

pub(super) fn at_label(p: &Parser) -> bool {
    p.at_name() && p.text().as_bytes().get(p.span().end as usize) == Some(&b'@')
}

fn body(p: &mut Parser) {
    match keyword(p) {
        "{" => braces(p),
        ";" | "else" => {}
        _ => p.nested(|p| statement(p, Place::Block)),
    }
}

/// Where a body is due, braces with parameters are a lambda.
fn braces(p: &mut Parser) {
    if !p.attempt(|p| lambda_with(p, true)) {
        block(p);
    }
}

pub(super) fn lambda(p: &mut Parser) {
    lambda_with(p, false);
}

fn lambda_with(p: &mut Parser, needs_arrow: bool) -> bool {
    let (start, mut has_arrow) = (p.mark(), false);
    p.in_context(Modifiers::empty(), |p| {
        p.inside(|p| {
            has_arrow = (p.at("->") || matches!(p.ahead(1), "->" | "," | ":")) && p.attempt(lambda_parameters);
            if has_arrow || !needs_arrow {
                let body = p.mark();
                statements(p);
                p.finish(body, Block).field(Field::Body);
            }
        });
    });
    let unnamed = if has_arrow { Modifiers::empty() } else { Modifiers::OPTIONAL };
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA | unnamed);
    has_arrow
}

fn lambda_parameters(p: &mut Parser) -> bool {
    while !p.at("->") {
        p.child(Field::Parameter, |p| binding(p, Kind::Parameter));
        if !p.eat(",") {
            break;
        }
    }
    p.eat("->")
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.child(Field::Condition, parenthesized);
    p.child(Field::Body, body);
}

pub(super) fn if_expression(p: &mut Parser) {
    // `else ->` belongs to a `when`.
    fn eat_else(p: &mut Parser) -> bool {
        if p.at(";") && p.ahead(1) == "else" && p.ahead(2) != "->" {
            p.bump();
        }
        p.ahead(1) != "->" && keyword(p) == "else" && p.eat("else")
    }
    p.conditional_chain(
        conditional,
        |p| p.ahead(1) == "if" && p.eat("else"),
        |p| {
            if eat_else(p) {
                body(p)
            }
        },
    );
}

pub(super) fn try_expression(p: &mut Parser) {
    p.bump();
    let start = p.mark();
    p.child(Field::Value, block);
    while p.eat("catch") {
        let clause = p.mark();
        p.list(Field::None, parameter);
        block(p);
        p.finish(clause, Block);
    }
    p.child_after("finally", Field::None, block);
    p.finish(start, Block);
}

pub(super) fn when(p: &mut Parser) {
    p.scoped(|p| {
        let start = p.mark();
        p.bump();
        let has_subject = p.at("(");
        if has_subject {
            p.child(Field::Value, |p| p.inside(|p| statement(p, Place::Block)));
        }
        p.inside(|p| {
            p.restricted(|p| {
                p.repeat(|p| {
                    if !p.eat(";") {
                        arm(p, has_subject)
                    }
                })
            })
        });
        p.finish(start, Match);
    });
}

fn arm(p: &mut Parser, has_subject: bool) {
    let start = p.mark();
    while !p.at("->") && !p.eat("else") {
        let is_negated = matches!(p.ahead(1), "is" | "in") && p.eat("!");
        match p.peek() {
            "is" => {
                let test = p.mark();
                p.child_after("is", Field::Type, ty);
                p.finish(test, Record).with(Modifiers::IN_PATTERN).field(if is_negated {
                    Field::None
                } else {
                    Field::Pattern
                });
            }
            "in" => _ = p.child_after("in", Field::None, expression),
            _ => p.child(if has_subject { Field::Pattern } else { Field::Condition }, expression),
        }
        if !p.eat(",") {
            break;
        }
    }
    p.child_after("if", Field::Condition, expression);
    if p.expect("->") {
        p.child(Field::Body, body);
    }
    p.finish(start, Arm);
}
