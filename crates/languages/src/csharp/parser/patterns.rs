//! Patterns, and the variables that expressions declare.

use symtrail_ast::prelude::*;

use super::expressions::constant;
use super::name;
use super::types::tested_type;

/// Reads what follows `is`, where a lone name is more likely a type than a constant.
pub(super) fn tested(p: &mut Parser) {
    let is_type = p.ahead(1) != "."
        && !p.at("not")
        && p.attempt(|p| {
            tested_type(p);
            !p.at_name() && !matches!(p.peek(), "(" | "{" | "@")
        });
    if is_type { _ = p.field(Field::Type) } else { p.child(Field::Pattern, pattern) }
}

pub(super) fn pattern(p: &mut Parser) {
    let start = p.mark();
    negation(p);
    let mut kind = None;
    while matches!(p.peek(), "and" | "or") {
        kind = Some(if p.at("or") || kind == Some(Union) { Union } else { Intersection });
        p.bump();
        negation(p);
    }
    if let Some(kind) = kind {
        p.finish(start, kind).with(Modifiers::IN_PATTERN);
    }
}

fn negation(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "not" => p.prefix(Operator::Not, negation),
        ".." => p.jump(Unary(Operator::Spread), |p| !p.at(","), negation),
        "<" | "<=" | ">" => {
            p.bump();
            p.eat("=");
            constant(p);
            p.finish(start, Group);
        }
        "var" => {
            p.bump();
            designation(p, start);
        }
        "_" => _ = p.leaf(Group),
        "[" => {
            p.list(Field::Argument, pattern);
            p.finish(start, Collection(Builtin::Array)).with(Modifiers::IN_PATTERN);
            named(p, start);
        }
        // A cast of a constant.
        "(" if p.class_ahead(1) == TokenClass::Number
            || p.ahead(2) == "."
            || p.class_ahead(1) == TokenClass::String =>
        {
            return constant(p);
        }
        "(" | "{" => structure(p, start),
        _ if p.attempt(leading_type) => match p.peek() {
            "(" | "{" => structure(p.field(Field::Type), start),
            _ if at_variable(p) => designation(p.field(Field::Type), start),
            _ => return,
        },
        _ => return constant(p),
    }
    p.with(Modifiers::IN_PATTERN);
}

/// Reads a type, unless it could as well be a constant.
fn leading_type(p: &mut Parser) -> bool {
    if p.at("nameof") {
        return false;
    }
    tested_type(p);
    matches!(p.peek(), "(" | "{") || at_variable(p) || matches!(p.last_kind(), Apply | Collection(_))
}

fn at_variable(p: &Parser) -> bool {
    p.at("@") || (p.at_name() && !matches!(p.peek(), "and" | "or" | "when") && !super::queries::is_clause(p.peek()))
}

/// Reads `(a, b) { C: d } e`, of which any part may be missing. Its type has been read since `start`.
fn structure(p: &mut Parser, start: Mark) {
    let is_typed = p.count_since(start) > 0;
    let mut kind = Record;
    if p.at("(") {
        kind = Tuple;
        p.list(Field::Argument, |p| p.named_argument(":", pattern));
    }
    if p.at("{") {
        p.list(Field::Argument, property);
    } else if !is_typed && p.count_since(start) == 1 {
        kind = Intersection;
    }
    p.finish(start, kind).with(Modifiers::IN_PATTERN);
    named(p, start);
}

/// `A.B: c` is `A: { B: c }`.
fn property(p: &mut Parser) {
    let start = p.mark();
    name(p);
    if p.eat(".") {
        let inner = p.mark();
        p.child(Field::Argument, |p| p.nested(property));
        p.finish(inner, Record).with(Modifiers::IN_PATTERN).field(Field::Value);
    } else if p.expect(":") {
        p.child(Field::Value, pattern);
    }
    p.finish(start, Entry).with(Modifiers::IN_PATTERN);
}

/// Reads the variable, if there is one, that takes all that the pattern since `start` matches.
fn named(p: &mut Parser, start: Mark) {
    if at_variable(p) {
        designation(p, p.mark());
        p.finish(start, Intersection);
    }
}

/// Reads `a` or `(a, b)` as new variables. Any type has been read since `start`.
pub(super) fn designation(p: &mut Parser, start: Mark) {
    let kind = if p.at("(") {
        p.list(Field::Argument, |p| designation(p, p.mark()));
        Tuple
    } else {
        name(p);
        Declaration(Kind::Variable)
    };
    p.finish(start, kind).with(Modifiers::IN_PATTERN | Modifiers::LOCAL);
}
