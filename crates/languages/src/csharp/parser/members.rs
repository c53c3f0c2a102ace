//! Methods, properties, fields and parameters.

use symtrail_ast::prelude::*;

use super::expressions::{expression, initializer};
use super::statements::block;
use super::types::{constraints, qualifier, ty, type_parameters};
use super::{attribute_list, modifiers, name, semicolon, type_declaration};

pub(super) fn member(p: &mut Parser) {
    let start = p.mark();
    let mut modifiers = modifiers(p);
    if p.at_end() || p.eat(";") || type_declaration(p, start, modifiers) {
        return;
    }
    match (p.peek(), p.ahead(1)) {
        ("~", _) => p.skip(2),
        ("extension", "(" | "<") if p.attempt(extension_header) => {
            p.body(member);
            p.finish(start, Declaration(Kind::Extension));
            return;
        }
        ("implicit" | "explicit", _) => {
            p.skip_until(&["operator"]);
            p.bump();
            p.eat("checked");
            p.child(Field::Type, ty);
        }
        (_, "(") if p.at_name() => {
            modifiers |= Modifiers::CONSTRUCTOR;
            p.declared_name();
        }
        _ => {
            p.child(Field::Type, ty);
            if matches!(p.ahead(1 + usize::from(p.at("@"))), "=" | ";" | "," | "[")
                && !matches!(p.peek(), "this" | "operator")
            {
                return variables(p, start, Kind::Field, modifiers);
            }
            interface_qualifier(p);
            match p.peek() {
                "operator" => p.skip_until(&["("]),
                "this" => {
                    modifiers |= Modifiers::INDEXER;
                    p.bump();
                    p.list(Field::Parameter, parameter);
                }
                _ => name(p),
            }
            if !matches!(p.peek(), "(" | "<") {
                return property(p, start, modifiers);
            }
        }
    }
    let has_body = function_rest(p);
    // A partial method with no body is implemented in another part.
    if modifiers.contains(Modifiers::PARTIAL) && !has_body {
        modifiers |= Modifiers::DECLARED;
    }
    p.finish(start, Declaration(Kind::Method)).with(modifiers - Modifiers::PARTIAL);
}

/// Reads `extension<T>(List<T> list)`. The block's type is also that of its parameter.
fn extension_header(p: &mut Parser) -> bool {
    p.bump();
    type_parameters(p);
    p.inside(|p| {
        modifiers(p);
        p.eat("in");
        p.child(Field::Type, ty);
        if !p.at_end() {
            let start = p.mark();
            name(p);
            p.finish(start, Declaration(Kind::Parameter)).field(Field::Parameter);
        }
    });
    constraints(p);
    p.at("{")
}

/// Reads the `IList<T>.` before the name of a member that implements that interface explicitly.
fn interface_qualifier(p: &mut Parser) {
    if matches!(p.ahead(1), "." | "<" | "::") && !p.at("operator") {
        p.attempt(|p| {
            p.child(Field::Key, qualifier);
            p.eat(".")
        });
    }
}

/// Reads type parameters, parameters and the body. Returns whether there is a body.
pub(super) fn function_rest(p: &mut Parser) -> bool {
    type_parameters(p);
    p.list(Field::Parameter, parameter);
    p.child_after(":", Field::None, expression);
    constraints(p);
    function_body(p)
}

fn function_body(p: &mut Parser) -> bool {
    if p.at("{") {
        p.child(Field::Body, block);
        return true;
    }
    let has_body = p.child_after("=>", Field::Body, expression);
    semicolon(p);
    has_body
}

fn property(p: &mut Parser, start: Mark, flags: Modifiers) {
    if p.at("{") {
        p.body(|p| {
            let start = p.mark();
            modifiers(p);
            if !p.eat_any(&["get", "set", "init", "add", "remove"]) {
                return p.error();
            }
            if function_body(p) {
                p.finish(start, Declaration(Kind::Function));
            }
        });
        if p.child_after("=", Field::Value, initializer) {
            semicolon(p);
        }
    } else {
        function_body(p);
    }
    p.finish(start, Declaration(Kind::Field)).with(flags | Modifiers::ACCESSOR);
}

/// Reads `a = 1, b;`, whose type has been read since `start`.
pub(super) fn variables(p: &mut Parser, start: Mark, kind: Kind, modifiers: Modifiers) {
    p.separated(",", Field::None, |p| {
        let start = p.mark();
        name(p);
        if p.at("[") {
            p.list(Field::None, expression);
        }
        p.child_after("=", Field::Value, initializer);
        p.finish(start, Declaration(kind)).with(modifiers);
    });
    p.finish(start, Let);
    semicolon(p);
}

/// The parameter of an extension method that is marked `this` takes the object before the dot.
pub(super) fn parameter(p: &mut Parser) {
    let start = p.mark();
    let mut flags = Modifiers::empty();
    loop {
        match p.peek() {
            "[" => {
                attribute_list(p);
                continue;
            }
            "this" => flags |= Modifiers::SELF,
            "params" => flags |= Modifiers::REST,
            "ref" | "out" | "in" | "readonly" => {}
            "scoped" if p.class_ahead(2) != TokenClass::End && !matches!(p.ahead(2), "," | "=") => {}
            _ => break,
        }
        p.bump();
    }
    if !matches!(p.ahead(1 + usize::from(p.at("@"))), "," | "") {
        p.child(Field::Type, ty);
    }
    name(p);
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(Kind::Parameter)).with(flags);
}
