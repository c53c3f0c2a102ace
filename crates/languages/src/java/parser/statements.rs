//! Statements.

use symtrail_ast::prelude::*;

use super::expressions::{expression, parenthesized, pattern};
use super::{class, modifiers, ty, variable_type, variables};

pub(super) fn block(p: &mut Parser) {
    p.block(statement);
}

fn nested(p: &mut Parser) {
    p.nested(statement);
}

pub(super) fn statement(p: &mut Parser) {
    let (start, is_jump) =
        (p.mark(), matches!(p.peek(), "return" | "throw" | "break" | "continue" | "yield" | "assert"));
    match p.peek() {
        "{" => block(p),
        ";" | "do" | "finally" => p.bump(),
        "if" => p.if_chain(conditional, statement),
        "while" | "synchronized" => {
            conditional(p);
            p.finish(start, While);
        }
        "for" => p.scoped(for_loop),
        "try" => p.scoped(|p| {
            p.bump();
            if p.at("(") {
                p.inside(|p| p.repeat(statement));
            }
            block(p);
        }),
        "catch" => p.scoped(catch),
        "switch" => switch(p),
        "return" => p.jump(Return, |p| !p.at(";"), expression),
        "throw" => p.jump(Jump, |_| true, expression),
        "break" | "continue" => p.jump(Jump, |p| p.at_name(), |p| p.bump()),
        "yield" if !matches!(p.ahead(1), "=" | "." | "(" | "[") => p.jump(Jump, |_| true, expression),
        "assert" => {
            p.bump();
            p.separated(":", Field::None, expression);
        }
        // A label.
        _ if p.at_name() && p.ahead(1) == ":" => (0..2).for_each(|_| p.bump()),
        _ => {
            let modifiers = modifiers(p);
            if class(p, start, modifiers) {
            } else if local_type(p) {
                variables(p, start, Kind::Variable, Modifiers::empty());
            } else {
                p.separated(",", Field::None, expression);
                if !p.at_end() {
                    p.expect(";");
                }
            }
        }
    }
    if is_jump {
        p.eat(";");
    }
}

/// Reads a type, if a variable's name follows it.
fn local_type(p: &mut Parser) -> bool {
    !matches!(p.ahead(1), "(" | "=")
        && p.attempt(|p| {
            variable_type(p);
            p.at_name()
        })
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.child(Field::Condition, parenthesized);
    p.child(Field::Body, nested);
}

fn for_loop(p: &mut Parser) {
    let start = p.mark();
    let mut kind = While;
    p.bump();
    p.inside(|p| {
        let variable = p.mark();
        let is_for_each = p.attempt(|p| {
            modifiers(p);
            local_type(p) && p.ahead(1) == ":"
        });
        if is_for_each {
            kind = For;
            p.declared_name();
            p.finish(variable, Declaration(Kind::Variable)).field(Field::Pattern);
            p.child_after(":", Field::Value, expression);
        }
        p.repeat(statement);
    });
    p.child(Field::Body, nested);
    p.finish(start, kind);
}

fn catch(p: &mut Parser) {
    p.bump();
    p.inside(|p| {
        let start = p.mark();
        modifiers(p);
        let caught = p.mark();
        p.separated("|", Field::None, ty);
        if p.count_since(caught) > 1 {
            p.finish(caught, Union);
        }
        p.field(Field::Type).declared_name();
        p.finish(start, Declaration(Kind::Parameter));
    });
    block(p);
}

/// The statements after `case X:` lie beside the arm, since later cases see their variables.
pub(super) fn switch(p: &mut Parser) {
    p.scoped(|p| {
        let start = p.mark();
        p.bump();
        p.child(Field::Value, parenthesized);
        p.inside(|p| p.repeat(|p| if matches!(p.peek(), "case" | "default") { case(p) } else { statement(p) }));
        p.finish(start, Match);
    });
}

fn case(p: &mut Parser) {
    let start = p.mark();
    let mut declares = false;
    p.restricted(|p| {
        if p.eat("case") {
            p.separated(",", Field::Pattern, |p| {
                if p.attempt(pattern) {
                    declares = true
                } else if !p.at("default") {
                    expression(p)
                }
            });
            p.child_after("when", Field::Condition, expression);
        }
        p.eat("default");
    });
    if !p.child_after("->", Field::Body, nested) && p.expect(":") && declares {
        p.repeat_until(|p| matches!(p.peek(), "case" | "default"), statement);
    }
    p.finish(start, Arm);
}
