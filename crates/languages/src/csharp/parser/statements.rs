//! Statements.

use symtrail_ast::prelude::*;

use super::expressions::{expression, parenthesized};
use super::patterns::{designation, pattern};
use super::types::ty;
use super::{attribute_list, function_rest, is_in_another_arm, name, semicolon, variables};

pub(super) fn block(p: &mut Parser) {
    p.block(statement);
}

fn nested(p: &mut Parser) {
    if !is_in_another_arm(p) {
        p.nested(statement);
    }
}

pub(super) fn statement(p: &mut Parser) {
    if p.at("await") && matches!(p.ahead(1), "using" | "foreach") {
        p.bump();
    }
    let start = p.mark();
    match (p.peek(), p.ahead(1)) {
        ("{", _) => block(p),
        // What follows these words reads as a statement of its own. A lone `else` is in another arm than its `if`.
        (";" | "do" | "try" | "finally" | "else", _) | ("checked" | "unchecked" | "unsafe", "{") => p.bump(),
        ("if", _) => p.if_chain(conditional, statement),
        ("while" | "lock", _) => {
            conditional(p);
            p.finish(start, While);
        }
        ("for" | "using" | "fixed", "(") => p.scoped(|p| {
            p.bump();
            p.inside(|p| p.repeat(statement));
            p.child(Field::Body, nested);
            p.finish(start, While);
        }),
        ("foreach", _) => p.scoped(for_each),
        ("catch", _) => p.scoped(catch),
        ("switch", _) => p.scoped(switch),
        ("return", _) => p.jump(Return, |p| !p.at(";"), expression),
        ("yield", "return") => {
            p.bump();
            p.prefix(Operator::Yield, expression);
        }
        ("yield", "break") => p.bump(),
        ("break" | "continue", _) => _ = p.leaf(Jump),
        ("goto", "case") => {
            p.bump();
            p.jump(Jump, |_| true, expression);
        }
        ("goto", _) => p.jump(Jump, |_| true, |p| p.bump()),
        // A label.
        (_, ":") if p.at_name() => p.skip(2),
        _ => simple_statement(p, start),
    }
}

fn simple_statement(p: &mut Parser, start: Mark) {
    if !p.attempt(local_type) {
        p.separated(",", Field::None, expression);
        semicolon(p);
    } else if matches!(p.ahead(1), "(" | "<") {
        name(p);
        function_rest(p);
        p.finish(start, Declaration(Kind::Function));
    } else {
        variables(p, start, Kind::Variable, Modifiers::empty());
    }
}

/// Reads what comes before the name of a local variable or function, and says whether that was next.
fn local_type(p: &mut Parser) -> bool {
    while p.at("[") {
        attribute_list(p);
    }
    while p.eat_any(&["using", "const", "static", "ref", "readonly", "unsafe", "extern"])
        || (matches!(p.peek(), "async" | "scoped")
            && !matches!(p.ahead(2), "=" | "=>" | ";")
            && p.class_ahead(1) != TokenClass::Punctuation
            && p.eat(p.peek()))
    {}
    if p.at("await") || p.ahead(1) == "=" {
        return false;
    }
    variable_type(p);
    let length = 1 + usize::from(p.at("@"));
    let is_function =
        p.ahead(length) == "<" || (p.ahead(length) == "(" && matches!(p.ahead(length + 1), "{" | "=>" | "where"));
    p.class_ahead(length - 1) == TokenClass::Word && (is_function || matches!(p.ahead(length), "=" | ";" | ","))
}

/// Reads a type, or the `var` that stands for none.
pub(super) fn variable_type(p: &mut Parser) {
    if !p.eat("var") {
        p.child(Field::Type, ty);
    }
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.child(Field::Condition, parenthesized);
    p.child(Field::Body, nested);
}

fn for_each(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.inside(|p| {
        while p.eat_any(&["ref", "readonly"]) {}
        let variable = p.mark();
        if p.ahead(1) == "in" {
            p.child(Field::Pattern, pattern);
        } else {
            variable_type(p);
            p.child(Field::Pattern, |p| designation(p, variable));
        }
        p.child_after("in", Field::Value, expression);
    });
    p.child(Field::Body, nested);
    p.finish(start, For);
}

fn catch(p: &mut Parser) {
    p.bump();
    if p.at("(") {
        p.inside(|p| {
            let start = p.mark();
            p.child(Field::Type, ty);
            if !p.at_end() {
                name(p);
                p.finish(start, Declaration(Kind::Parameter));
            }
        });
    }
    p.child_after("when", Field::None, parenthesized);
    nested(p);
}

/// Later sections see the variables of earlier ones, unless a section has variables of its own in its labels.
fn switch(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.child(Field::Value, parenthesized);
    let at_label = |p: &Parser| p.at("case") || (p.at("default") && p.ahead(1) == ":");
    p.inside(|p| {
        p.repeat(|p| {
            if !at_label(p) {
                return statement(p);
            }
            let (arm, mut declares) = (p.mark(), false);
            while at_label(p) {
                if p.child_after("case", Field::Pattern, pattern) {
                    declares |= !matches!(p.last_kind(), Name | Member | Literal(_));
                    p.child_after("when", Field::Condition, expression);
                }
                p.eat("default");
                p.expect(":");
            }
            if declares {
                p.repeat_until(at_label, statement);
            }
            p.finish(arm, Arm);
        });
    });
    p.finish(start, Match);
}
