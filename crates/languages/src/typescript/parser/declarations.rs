//! Declarations, and the patterns that declare variables.

use symtrail_ast::prelude::*;

use super::expressions::{expression, postfix};
use super::members::{class_member, function_rest, property_name, type_member};
use super::types::{ty, type_parameters, type_reference};
use super::{is_typed, modules, statement};

/// Reads a declaration if one is next. Its decorators have been read since `start`.
pub(super) fn declaration(p: &mut Parser, start: Mark, mut modifiers: Modifiers) -> bool {
    let is_followed =
        |p: &Parser| !p.starts_line(1) && matches!(p.class_ahead(1), TokenClass::Word | TokenClass::Keyword);
    if is_followed(p) && !matches!(p.ahead(1), "in" | "instanceof" | "as") {
        p.eat_any(&["declare", "opaque"]);
    }
    let start = p.restart(start);
    if matches!((p.peek(), p.ahead(1)), ("abstract", "class") | ("const", "enum")) {
        p.bump();
    }
    let is_named = !p.starts_line(1) && p.class_ahead(1) == TokenClass::Word;
    let kind = match p.peek() {
        "const" | "var" | "let" | "using"
            if is_named || (!p.at("using") && p.class_ahead(1) != TokenClass::Punctuation) =>
        {
            variables(p, modifiers);
            return true;
        }
        "async" | "function" if p.at("function") || p.ahead(1) == "function" => {
            modifiers |= function(p);
            Kind::Function
        }
        "class" => class(p, true),
        "interface" if is_named => {
            head(p);
            if p.eat("extends") {
                p.separated(",", Field::Base, type_reference);
            }
            p.body(type_member);
            Kind::Interface
        }
        "type" if is_named && matches!(p.ahead(2), "=" | "<") => {
            head(p);
            p.child_after("=", Field::Type, ty);
            Kind::Type
        }
        "enum" if is_named => {
            head(p);
            p.body(enumerator);
            Kind::Enum
        }
        "module" if !p.starts_line(1) && p.class_ahead(1) == TokenClass::String => {
            p.bump();
            property_name(p);
            if p.at("{") {
                p.body(statement);
            }
            Kind::Module
        }
        "namespace" | "module" | "global"
            if is_typed(p) && if p.at("global") { p.ahead(1) == "{" } else { is_named } =>
        {
            p.eat_any(&["namespace", "module"]);
            p.namespace_name();
            p.body(statement);
            Kind::Namespace
        }
        _ => return false,
    };
    p.finish(start, Declaration(kind)).with(modifiers);
    true
}

fn head(p: &mut Parser) {
    p.bump();
    p.declared_name();
    type_parameters(p);
}

/// Reads from `async` or `function` to the end of the body.
pub(super) fn function(p: &mut Parser) -> Modifiers {
    let modifiers = if p.eat("async") { Modifiers::ASYNC } else { Modifiers::empty() };
    p.bump();
    p.eat("*");
    if p.at_word() {
        p.declared_name();
    }
    if function_rest(p) { modifiers } else { modifiers | Modifiers::DECLARED }
}

/// Reads from `class` to the end of the body. Its name is skipped unless `takes_name`.
pub(super) fn class(p: &mut Parser, takes_name: bool) -> Kind {
    p.bump();
    if p.at_name() && !p.at("implements") {
        if takes_name { p.declared_name() } else { p.bump() }
    }
    type_parameters(p);
    p.child_after("extends", Field::Base, |p| {
        let start = p.mark();
        p.restricted(|p| p.nested(postfix));
        p.try_type_arguments(start, ty, |_| true);
    });
    if p.eat("implements") {
        p.separated(",", Field::Base, type_reference);
    }
    p.body(class_member);
    Kind::Class
}

fn enumerator(p: &mut Parser) {
    let start = p.mark();
    property_name(p);
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(Kind::Enumerator)).with(Modifiers::STATIC).eat(",");
}

/// Reads `const`, `let` or `var`, and says how far its variables reach.
pub(super) fn keyword(p: &mut Parser) -> Modifiers {
    let reach = if p.at("var") { Modifiers::FUNCTION_WIDE | Modifiers::REBINDS } else { Modifiers::empty() };
    p.bump();
    Modifiers::HOISTED | reach
}

pub(super) fn variables(p: &mut Parser, modifiers: Modifiers) {
    let modifiers = modifiers | keyword(p);
    p.separated(",", Field::None, |p| {
        let start = p.mark();
        if modules::required(p) {
            return;
        }
        let mut kind = if p.at_word() { Declaration(Kind::Variable) } else { Let };
        if kind == Let {
            p.child(Field::Pattern, |p| binding(p, modifiers))
        } else {
            p.declared_name()
        }
        p.eat("!");
        let has_type = p.child_after(":", Field::Type, ty);
        if kind != Let && !has_type && p.ahead(1) == "class" && matches!(p.ahead(2), "{" | "extends") && p.eat("=") {
            kind = Declaration(class(p, false));
        }
        p.child_after("=", Field::Value, expression);
        p.finish(start, kind).with(modifiers);
    });
}

/// Reads a name or a pattern that declares variables.
pub(super) fn binding(p: &mut Parser, modifiers: Modifiers) {
    p.in_context(Modifiers::IN_PATTERN, |p| {
        let start = p.mark();
        let kind = match p.peek() {
            "..." => return p.prefix(Operator::Spread, |p| binding(p, modifiers)),
            "[" => {
                p.list(
                    Field::Argument,
                    |p| if p.at(",") { _ = p.insert(Group, p.span()) } else { element(p, modifiers) },
                );
                Tuple
            }
            "{" => {
                p.list(Field::Argument, |p| property(p, modifiers));
                Record
            }
            _ => {
                p.declared_name();
                Declaration(Kind::Variable)
            }
        };
        p.finish(start, kind).with(modifiers);
    });
}

/// A pattern with a default value is the left side of a [`Operator::Coalesce`].
fn element(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    binding(p, modifiers);
    if p.eat("=") {
        p.in_context(Modifiers::empty(), expression);
        p.finish(start, Binary(Operator::Coalesce));
    }
}

fn property(p: &mut Parser, modifiers: Modifiers) {
    if p.at("...") {
        return binding(p, modifiers);
    }
    let start = p.mark();
    if p.ahead(1) == ":" {
        property_name(p);
        p.bump();
    }
    p.child(Field::Value, |p| element(p, modifiers));
    p.finish(start, Entry);
}
