//! Statements.

use symtrail_ast::prelude::*;

use super::expressions::{expression, expressions};
use super::{names, specs, type_declaration, variables};

pub(super) fn statement(p: &mut Parser) {
    match p.peek() {
        ";" | "fallthrough" => p.bump(),
        "var" | "const" => specs(p, |p| variables(p, Kind::Variable)),
        "type" => specs(p, type_declaration),
        "{" => block(p),
        "return" => p.jump(Return, |p| !p.at_line_start() && !p.at(";"), expressions),
        "break" | "continue" | "goto" => p.jump(Jump, |p| !p.at_line_start() && p.at_name(), |p| p.bump()),
        "go" | "defer" => {
            p.bump();
            expression(p);
        }
        "if" => p.scoped(|p| p.if_chain(conditional, block)),
        "for" => p.scoped(for_loop),
        "switch" | "select" => p.scoped(switch),
        // A label.
        _ if p.at_name() && p.ahead(1) == ":" => {
            p.bump();
            p.bump();
        }
        _ => simple(p),
    }
}

fn block(p: &mut Parser) {
    p.block(statement);
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.restricted(|p| {
        simple(p);
        p.child_after(";", Field::Condition, expression);
    });
    p.child(Field::Body, block);
}

fn for_loop(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let is_range = p.at("range") || declared_count(p).is_some_and(|count| p.ahead(2 * count) == "range");
    p.restricted(|p| {
        if is_range {
            if !p.at("range") {
                p.child(Field::Pattern, |p| names(p, Kind::Variable, Modifiers::empty()));
                p.bump();
            }
            p.child_after("range", Field::Value, expression);
        }
        p.repeat_until(
            |p| p.at("{") || p.at_line_start() && p.at_word(),
            |p| {
                if !p.eat(";") {
                    simple(p)
                }
            },
        );
    });
    p.child(Field::Body, block);
    p.finish(start, if is_range { For } else { While });
}

/// The variable of a type switch is the value of the match, and each case gives it a type.
fn switch(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.restricted(|p| {
        while !p.at("{") && !p.at_end() {
            if !p.at(";") {
                simple(p);
            }
            if !p.eat(";") {
                if p.last_text().ends_with(".(type)") {
                    p.with(Modifiers::DISTINCT);
                }
                p.field(Field::Value);
                break;
            }
        }
    });
    p.inside(|p| p.repeat(case));
    p.finish(start, Match);
}

fn case(p: &mut Parser) {
    let start = p.mark();
    if !p.eat("default") && !p.child_after("case", Field::Pattern, simple) {
        return;
    }
    p.expect(":");
    p.repeat_until(|p| matches!(p.peek(), "case" | "default"), statement);
    p.finish(start, Arm);
}

/// How many names come before `:=`, if a short variable declaration is next.
fn declared_count(p: &mut Parser) -> Option<usize> {
    let mut count = 1;
    let is_declaration = match p.ahead(1) {
        ":=" => true,
        "," => p.looks_like(|p| {
            while p.at_name() && p.ahead(1) == "," {
                count += 1;
                p.bump();
                p.bump();
            }
            p.ahead(1) == ":="
        }),
        _ => false,
    };
    is_declaration.then_some(count)
}

fn simple(p: &mut Parser) {
    let start = p.mark();
    if let Some(count) = declared_count(p) {
        if count == 1 {
            p.declared_name();
        } else {
            p.child(Field::Pattern, |p| names(p, Kind::Variable, Modifiers::REBINDS));
        }
        p.child_after(":=", Field::Value, expressions);
        p.finish(start, if count == 1 { Declaration(Kind::Variable) } else { Let });
        return;
    }
    expressions(p);
    let kind = match p.peek() {
        _ if p.at_line_start() => return,
        "++" | "--" => return p.bump(),
        "=" if p.ahead(1) != "range" => Assign,
        "=" | "<-" | "<" | ">" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "&^=" => Group,
        _ => return,
    };
    p.field(Field::Pattern).bump();
    // What is left of `<<=` and `>>=`.
    while p.eat_any(&["<=", ">", "=", "range"]) {}
    p.child(Field::Value, expressions);
    p.finish(start, kind);
}
