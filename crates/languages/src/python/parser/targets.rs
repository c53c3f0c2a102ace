//! Assignments, their targets, and the patterns of `case`.

use symtrail_ast::prelude::*;

use super::expressions::{expression, expressions, postfix, type_expression};
use super::{ASSIGNED, type_comment};

/// Whether what is left of the statement has `=` or an annotation.
pub(super) fn is_assignment(p: &mut Parser) -> bool {
    p.looks_like(|p| {
        while !p.starts_line(1) && !matches!(p.peek(), "=" | ":" | ";" | "lambda") {
            p.bump();
        }
        matches!(p.peek(), "=" | ":")
    })
}

pub(super) fn assignment(p: &mut Parser) {
    let start = p.mark();
    let is_single = |length| matches!(p.ahead(length), "=" | ":");
    let kind = if p.at_name() && is_single(1) {
        p.declared_name();
        Declaration(Kind::Variable)
    } else if is_attribute(p) && is_single(3) {
        attribute_name(p);
        Declaration(Kind::Field)
    } else {
        p.child(Field::Pattern, |p| targets(p, ASSIGNED));
        if matches!(p.last_kind(), Member | Index) { Assign } else { Let }
    };
    p.child_after(":", Field::Type, type_expression);
    p.child_after("=", Field::Value, |p| if is_assignment(p) { p.nested(assignment) } else { expressions(p) });
    type_comment(p);
    p.finish(start, kind).with(ASSIGNED);
}

/// Whether `self.name` is next, which an assignment makes a field of the class.
fn is_attribute(p: &Parser) -> bool {
    matches!(p.peek(), "self" | "cls") && p.ahead(1) == "." && ends_at(p, 3)
}

fn ends_at(p: &Parser, length: usize) -> bool {
    !matches!(p.ahead(length), "." | "(" | "[") || (p.is_restricted && p.starts_line(length))
}

fn attribute_name(p: &mut Parser) {
    p.leaf(Name).field(Field::Receiver).bump();
    p.declared_name();
}

pub(super) fn variable(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    p.declared_name();
    p.finish(start, Declaration(Kind::Variable)).with(modifiers);
}

/// Reads `a, b` as a tuple, or one target as itself.
pub(super) fn targets(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    target(p, modifiers);
    if p.at(",") {
        p.field(Field::Argument);
        while p.eat(",") && !p.at_end() && !matches!(p.peek(), "=" | "in") {
            p.child(Field::Argument, |p| target(p, modifiers));
        }
        p.finish(start, Tuple).with(Modifiers::IN_PATTERN);
    }
}

pub(super) fn target(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    match p.peek() {
        "*" => p.prefix(Operator::Spread, |p| target(p, modifiers)),
        "(" | "[" if ends_at(p, 1) => {
            p.inside(|p| if p.at_end() { _ = p.insert(Tuple, p.span()) } else { targets(p, modifiers) })
        }
        _ if p.at_name() && ends_at(p, 1) => variable(p, modifiers),
        _ if is_attribute(p) => {
            attribute_name(p);
            p.finish(start, Declaration(Kind::Field)).with(ASSIGNED);
        }
        _ => return postfix(p),
    }
    p.with(Modifiers::IN_PATTERN);
}

pub(super) fn case_pattern(p: &mut Parser) {
    p.in_context(Modifiers::IN_PATTERN, |p| {
        let start = p.mark();
        p.separated(",", Field::Argument, |p| {
            if !matches!(p.peek(), ":" | "if") {
                alternatives(p)
            }
        });
        if p.count_since(start) != 1 {
            p.finish(start, Tuple);
        }
    });
}

fn alternatives(p: &mut Parser) {
    let start = p.mark();
    p.separated("|", Field::None, closed_pattern);
    if p.count_since(start) > 1 {
        p.finish(start, Union);
    }
    if p.eat("as") {
        variable(p, ASSIGNED);
        p.finish(start, Intersection);
    }
}

fn closed_pattern(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "*" | "**" => p.prefix(Operator::Spread, |p| variable(p, ASSIGNED)),
        "_" => _ = p.leaf(Group),
        "(" | "[" => {
            p.list(Field::Argument, alternatives);
            p.finish(start, Tuple);
        }
        "{" => {
            p.list(Field::None, |p| p.separated(":", Field::None, alternatives));
            p.finish(start, Group);
        }
        _ if p.at_name() && !matches!(p.ahead(1), "." | "(") => variable(p, ASSIGNED),
        _ if p.at_name() => {
            p.dotted(Name);
            if p.at("(") {
                p.field(Field::Type).list(Field::Argument, |p| p.named_argument("=", alternatives));
                p.finish(start, Record);
            }
        }
        _ => {
            p.eat("-");
            if !p.literal(expression) {
                postfix(p);
            }
        }
    }
}
