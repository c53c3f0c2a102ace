//! Functions, properties and parameters.

use symtrail_ast::prelude::*;

use super::expressions::expression;
use super::statements::block;
use super::types::{constraints, receiver, ty, type_parameters};
use super::{Place, modifiers, precedes_word};

/// Reads from `fun` to the end of the body.
pub(super) fn function(p: &mut Parser) {
    p.bump();
    type_parameters(p);
    receiver(p);
    if p.at_name() {
        p.declared_name();
    }
    p.list(Field::Parameter, parameter);
    p.child_after(":", Field::Type, ty);
    constraints(p);
    function_body(p);
}

pub(super) fn function_body(p: &mut Parser) {
    if !p.child_after("=", Field::Body, |p| p.nested(expression)) && p.at("{") {
        p.child(Field::Body, block);
    }
}

pub(super) fn parameter(p: &mut Parser) {
    let start = p.mark();
    let mut modifiers = modifiers(p, precedes_word);
    modifiers.set(Modifiers::PROPERTY, p.eat_any(&["val", "var"]));
    p.declared_name();
    p.child_after(":", Field::Type, ty);
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(Kind::Parameter)).with(modifiers);
}

pub(super) fn property(p: &mut Parser, start: Mark, place: Place, mut modifiers: Modifiers) {
    p.bump();
    type_parameters(p);
    let has_receiver = receiver(p);
    let mut kind = Declaration(if has_receiver || matches!(place, Place::Class | Place::Object) {
        Kind::Field
    } else {
        Kind::Variable
    });
    modifiers.set(Modifiers::ACCESSOR, has_receiver);
    if p.at("(") {
        kind = Let;
        p.child(Field::Pattern, |p| binding(p, Kind::Variable));
    } else {
        p.declared_name();
    }
    p.child_after(":", Field::Type, ty);
    constraints(p);
    if p.at("by") {
        // The delegate gives the value, much as a context manager does.
        p.child(Field::Value, |p| p.prefix(Operator::Enter, expression));
    }
    p.child_after("=", Field::Value, |p| p.nested(expression));
    if place != Place::Block {
        if p.at("field") && matches!(p.ahead(1), "=" | ":") {
            p.bump();
            p.child_after(":", Field::None, ty);
            p.child_after("=", Field::None, |p| p.nested(expression));
        }
        (0..2).for_each(|_| accessor(p));
    }
    p.finish(start, kind).with(modifiers);
}

/// Reads `get() …` or `set(value) …`, if that is next. A getter that is one expression is the property's value.
fn accessor(p: &mut Parser) {
    let start = p.mark();
    let is_next = p.attempt(|p| {
        p.eat(";");
        modifiers(p, precedes_word);
        matches!(p.peek(), "get" | "set")
            && (p.starts_line(1) || p.ahead(1) == ";" || matches!(p.ahead(2), "=" | "{" | ":"))
    });
    if !is_next {
        return;
    }
    if p.at("get") && p.ahead(2) == "=" {
        p.skip(3);
        return p.child(Field::Value, |p| p.nested(expression));
    }
    p.bump();
    if p.at("(") {
        p.list(Field::Parameter, parameter);
        p.child_after(":", Field::Type, ty);
        function_body(p);
        p.finish(start, Declaration(Kind::Function));
    }
}

/// Reads `name: Type`, or `(a, b)` as a pattern of variables.
pub(super) fn binding(p: &mut Parser, kind: Kind) {
    let start = p.mark();
    modifiers(p, |_| false);
    if p.at("(") {
        p.list(Field::Argument, |p| {
            binding(p, Kind::Variable);
            p.with(Modifiers::IN_PATTERN);
        });
        p.finish(start, Tuple).with(Modifiers::IN_PATTERN);
        if kind == Kind::Variable {
            return;
        }
        p.field(Field::Pattern);
    } else {
        p.declared_name();
    }
    p.child_after(":", Field::Type, ty);
    p.finish(start, Declaration(kind));
}
