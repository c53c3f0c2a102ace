//! Expressions.

use symtrail_ast::prelude::*;

use super::statements::{block, switch};
use super::{
    PRIMITIVES, annotation, array_suffixes, at_empty_brackets, class_type, member, modifiers, parameter, ty,
    type_annotations, type_argument, variable_type,
};

pub(super) fn expression(p: &mut Parser) {
    p.binary(0, unary, operator, |p| {
        if p.attempt(pattern) { _ = p.field(Field::Pattern) } else { p.child(Field::Type, ty) }
    });
}

pub(super) fn parenthesized(p: &mut Parser) {
    if p.at("(") { p.inside(expression) } else { _ = p.missing() }
}

pub(super) fn arguments(p: &mut Parser) {
    p.list(Field::Argument, expression);
}

/// Reads the value of a variable or of an annotation's element.
pub(super) fn initializer(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "@" => annotation(p),
        "{" => {
            p.list(Field::Argument, |p| {
                if !p.at(",") {
                    initializer(p)
                }
            });
            p.finish(start, Collection(Builtin::Array));
        }
        _ => expression(p),
    }
}

/// Reads `Type name` or `Record(patterns)`, and says whether that was next.
pub(super) fn pattern(p: &mut Parser) -> bool {
    let start = p.mark();
    modifiers(p);
    variable_type(p);
    if p.at("(") {
        p.call(start, Call, |p| {
            if !p.eat("_") && !pattern(p) {
                p.error()
            }
        });
    } else if p.at_name() {
        p.declared_name();
        p.finish(start, Declaration(Kind::Variable));
    } else {
        return false;
    }
    p.with(Modifiers::IN_PATTERN);
    true
}

fn operator(_: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    match text {
        "?" => Some((2, If)),
        "instanceof" => Some((7, Is)),
        _ => Parser::common_operator(text),
    }
}

fn unary(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "!" => p.prefix(Operator::Not, unary),
        "-" | "+" | "~" | "++" | "--" => p.prefix(Operator::Same, unary),
        _ if p.ahead(1) == "->" && !p.is_restricted => lambda(p),
        "(" if cast_type(p) => {
            p.child(Field::Value, |p| p.nested(unary));
            p.finish(start, Cast);
        }
        _ => {
            primary(p);
            suffixes(p, start);
        }
    }
}

/// Reads `(Type)`, if an operand follows it.
fn cast_type(p: &mut Parser) -> bool {
    let next = p.ahead(1);
    let is_operand = match p.class_ahead(1) {
        TokenClass::Word | TokenClass::Number | TokenClass::String => true,
        TokenClass::Keyword => next != "instanceof",
        _ => matches!(next, "(" | "!" | "~" | "-" | "+" | "++" | "--"),
    };
    is_operand
        && p.attempt(|p| {
            p.inside(|p| p.separated("&", Field::Type, ty));
            !next.starts_with(['-', '+']) || PRIMITIVES.contains(&p.last_text())
        })
}

fn lambda(p: &mut Parser) {
    let start = p.mark();
    if p.at("(") {
        p.list(Field::Parameter, parameter);
    } else {
        p.declared_name();
        p.finish(start, Declaration(Kind::Parameter)).field(Field::Parameter);
    }
    p.expect("->");
    p.child(Field::Body, |p| p.nested(if p.at("{") { block } else { expression }));
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
}

fn suffixes(p: &mut Parser, start: Mark) {
    loop {
        match (p.peek(), p.ahead(1)) {
            ("(", _) => p.call(start, Call, expression),
            ("[", _) if at_empty_brackets(p) => array_suffixes(p, start),
            ("[", _) => p.call(start, Index, expression),
            ("++" | "--", _) => p.bump(),
            (".", word @ ("class" | "this" | "super")) => {
                p.field(Field::Value).with(Modifiers::IN_TYPE);
                (0..2).for_each(|_| p.bump());
                p.finish(
                    start,
                    match word {
                        "class" => Unary(Operator::ClassOf),
                        "this" => This,
                        _ => Super,
                    },
                );
            }
            (".", "new") => {
                p.field(Field::Receiver).bump();
                creation(p, start);
            }
            (".", "<") => {
                // The type arguments come before the name that they belong to.
                p.field(Field::Value).bump();
                p.angle_list(Field::Argument, type_argument);
                p.declared_name();
                p.finish(start, Member);
            }
            (".", _) => p.member(start, Member),
            ("::", _) => {
                p.field(Field::Value).bump();
                p.angle_list(Field::Argument, type_argument);
                p.declared_name();
                p.finish(start, MethodReference);
            }
            ("<", _)
                if p.last_text().starts_with(char::is_uppercase)
                    && p.try_type_arguments(start, type_argument, |p| p.at("::")) => {}
            _ => break,
        }
    }
}

fn primary(p: &mut Parser) {
    match p.peek() {
        "(" => parenthesized(p),
        "this" => _ = p.leaf(This),
        "super" => _ = p.leaf(Super),
        "null" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "new" => creation(p, p.mark()),
        "switch" => switch(p),
        word if p.at_name() || PRIMITIVES.contains(&word) => _ = p.leaf(Name),
        _ if p.literal(expression) => {}
        _ => _ = p.missing(),
    }
}

fn creation(p: &mut Parser, start: Mark) {
    p.bump();
    p.angle_list(Field::None, type_argument);
    type_annotations(p);
    let created = p.mark();
    class_type(p);
    if p.at("[") {
        while p.at("[") {
            p.field(Field::Argument).list(Field::None, expression);
            p.finish(created, Collection(Builtin::Array)).with(Modifiers::IN_TYPE);
        }
        p.field(Field::Type);
        if p.at("{") {
            p.child(Field::Value, initializer);
        }
        p.finish(start, Cast);
        return;
    }
    p.field(Field::Value);
    arguments(p);
    if p.at("{") {
        let class = p.mark();
        p.body(member);
        p.finish(class, Declaration(Kind::Class)).field(Field::Body);
    }
    p.finish(start, New);
}
