//! The members of classes, object types and object literals, and the parameters of functions.

use symtrail_ast::prelude::*;

use super::declarations::binding;
use super::expressions::{expression, postfix};
use super::types::{result_type, ty, type_parameters};
use super::{block, is_typed};

pub(super) fn decorators(p: &mut Parser) {
    while p.child_after("@", Field::Decorator, |p| p.restricted(|p| p.nested(postfix))) {}
}

/// Reads the name of the member being built. A quoted name is what its quotes hold.
pub(super) fn property_name(p: &mut Parser) {
    p.eat("#");
    if p.at("[") {
        p.in_context(Modifiers::empty(), |p| p.list(Field::Key, expression));
    } else if let Some(span) = p.string_contents().or((p.class() == TokenClass::Number).then(|| p.span())) {
        p.insert(Identifier, span).field(Field::Name).bump();
    } else {
        p.declared_name();
    }
}

/// Any of these words may also be the member's name.
fn modifiers(p: &mut Parser) -> Modifiers {
    let mut modifiers = Modifiers::empty();
    while p.at("*")
        || !matches!(p.ahead(1), "(" | ":" | "=" | ";" | "," | "?" | "!" | "<") && p.class_ahead(1) != TokenClass::End
    {
        match p.peek() {
            "static" => modifiers |= Modifiers::STATIC,
            "async" => modifiers |= Modifiers::ASYNC,
            "get" | "set" if !p.starts_line(1) => modifiers |= Modifiers::ACCESSOR,
            "public" | "private" | "protected" | "readonly" | "override" => modifiers |= Modifiers::PROPERTY,
            "declare" | "abstract" | "accessor" | "*" | "+" | "-" => {}
            _ => break,
        }
        p.bump();
    }
    modifiers
}

/// Reads type parameters, parameters, the result and the body. Returns whether there is a body.
pub(super) fn function_rest(p: &mut Parser) -> bool {
    signature(p, ":");
    let has_body = p.at("{") && !p.is_in_type();
    if has_body {
        p.child(Field::Body, block);
    }
    has_body
}

/// `arrow` is what comes before the result.
pub(super) fn signature(p: &mut Parser, arrow: &str) {
    type_parameters(p);
    p.list(Field::Parameter, parameter);
    p.child_after(arrow, Field::Type, result_type);
}

pub(super) fn parameter(p: &mut Parser) {
    let start = p.mark();
    decorators(p);
    let mut modifiers = if p.at_name() { modifiers(p) } else { Modifiers::empty() };
    modifiers.set(Modifiers::REST, p.eat("..."));
    match p.peek() {
        "{" | "[" => p.child(Field::Pattern, |p| binding(p, Modifiers::HOISTED)),
        "this" => {
            modifiers |= Modifiers::SELF;
            p.bump();
        }
        _ => p.declared_name(),
    }
    modifiers.set(Modifiers::OPTIONAL, p.eat("?"));
    p.child_after(":", Field::Type, ty);
    p.in_context(Modifiers::empty(), |p| _ = p.child_after("=", Field::Value, expression));
    p.finish(start, Declaration(Kind::Parameter)).with(modifiers);
}

pub(super) fn class_member(p: &mut Parser) {
    if p.at("static") && p.ahead(1) == "{" {
        p.bump();
        return block(p);
    }
    member(p, true);
}

pub(super) fn type_member(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| member(p, false));
}

fn member(p: &mut Parser, is_in_class: bool) {
    if p.eat_any(&[";", ",", "|"]) {
        return;
    }
    let start = p.mark();
    decorators(p);
    let is_abstract = (0..2).any(|count| p.ahead(count) == "abstract");
    let mut modifiers = modifiers(p) - Modifiers::PROPERTY;
    match p.peek() {
        "..." => return p.prefix(Operator::Spread, ty),
        "(" | "<" => modifiers |= Modifiers::CALL_SIGNATURE,
        "new" if !is_in_class && matches!(p.ahead(1), "(" | "<") => {
            modifiers |= Modifiers::CALL_SIGNATURE | Modifiers::CONSTRUCTOR;
            p.bump();
        }
        "[" if p.attempt(index_parameter) => modifiers |= Modifiers::INDEXER,
        name => {
            modifiers.set(Modifiers::CONSTRUCTOR, is_in_class && name == "constructor");
            property_name(p);
        }
    }
    modifiers.set(Modifiers::OPTIONAL, p.eat("?"));
    p.eat("!");
    if matches!(p.peek(), "(" | "<") {
        let has_body = function_rest(p);
        modifiers.set(Modifiers::DECLARED, is_in_class && !has_body && !is_abstract);
        p.finish(start, Declaration(Kind::Method)).with(modifiers);
    } else {
        p.child_after(":", Field::Type, ty);
        p.child_after("=", Field::Value, expression);
        p.finish(start, Declaration(Kind::Field)).with(modifiers);
    }
}

/// Reads `[key: string]`.
fn index_parameter(p: &mut Parser) -> bool {
    let mut is_index = false;
    p.inside(|p| {
        is_index = p.ahead(1) == ":";
        if is_index {
            p.child(Field::Parameter, parameter);
        }
    });
    is_index
}

pub(super) fn object_member(p: &mut Parser) {
    if p.at("...") {
        return p.prefix(Operator::Spread, expression);
    }
    let start = p.mark();
    let modifiers = modifiers(p);
    if p.at_word() && matches!(p.ahead(1), "," | "=" | "") {
        p.child(Field::Value, expression);
    } else {
        property_name(p);
        if p.at("(") || p.at("<") {
            function_rest(p);
            p.finish(start, Declaration(Kind::Method)).with(modifiers);
            return;
        }
        if !p.child_after(":", Field::Value, expression) {
            p.error();
        }
    }
    p.finish(start, Entry).with(Modifiers::PROPERTY);
}

/// In JavaScript, reads `this.name = value` as the declaration of a field, if that is next.
pub(super) fn assigned_field(p: &mut Parser) -> bool {
    if is_typed(p) || !(p.at("this") && p.ahead(1) == "." && p.ahead(3) == "=") {
        return false;
    }
    let start = p.mark();
    p.leaf(This).field(Field::Receiver).bump();
    p.declared_name();
    p.child_after("=", Field::Value, |p| p.nested(expression));
    p.finish(start, Declaration(Kind::Field)).with(Modifiers::REBINDS);
    true
}
