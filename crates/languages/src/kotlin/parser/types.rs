//! Types. Whether one is nullable makes no difference to what a name means, so `?` leaves no node.

use symtrail_ast::prelude::*;

use super::{annotation, precedes_word};

pub(super) fn ty(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| {
        while p.at("@") {
            annotation(p);
        }
        if p.at("suspend") && (p.ahead(1) == "(" || precedes_word(p)) {
            p.bump();
        }
        let start = p.mark();
        if !at_parameters(p, 0) {
            simple_type(p, false);
            if p.eat("&") {
                simple_type(p, false);
                p.finish(start, Intersection);
            }
            if !(matches!(p.peek(), "." | "?.") && at_parameters(p, 1)) {
                return;
            }
            p.field(Field::Receiver).bump();
        }
        p.list(Field::Parameter, |p| {
            let start = p.mark();
            if p.ahead(1) == ":" {
                p.declared_name();
                p.bump();
            }
            p.child(Field::Type, ty);
            p.finish(start, Declaration(Kind::Parameter));
        });
        p.child_after("->", Field::Type, |p| p.nested(ty));
        p.finish(start, Declaration(Kind::Function));
    });
}

fn at_parameters(p: &Parser, count: usize) -> bool {
    p.ahead(count) == "(" && p.ahead(count + 1) == "->"
}

fn simple_type(p: &mut Parser, is_receiver: bool) {
    if p.at("(") {
        p.inside(ty)
    } else {
        path(p, is_receiver)
    }
    while p.eat("?") {}
}

pub(super) fn user_type(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| path(p, false));
}

/// The path of a receiver stops before the name that is being declared.
fn path(p: &mut Parser, is_receiver: bool) {
    let start = p.mark();
    if !p.at_name() {
        p.missing();
        return;
    }
    p.leaf(Name);
    loop {
        if p.at("<") && !p.at_line_start() && (p.touches_previous() || p.looks_like(type_arguments)) {
            type_arguments(p.field(Field::Value));
            p.finish(start, Apply);
        } else if p.at(".") && p.class_ahead(1) == TokenClass::Word && (!is_receiver || goes_on(p.ahead(2))) {
            p.member(start, Member);
        } else {
            break;
        }
    }
}

fn type_arguments(p: &mut Parser) -> bool {
    p.angle_list(Field::Argument, type_argument);
    true
}

fn goes_on(next: &str) -> bool {
    matches!(next, "." | "?." | "<" | "?")
}

/// Reads the `Type.` before the name of an extension, if there is one.
pub(super) fn receiver(p: &mut Parser) -> bool {
    while p.at("@") {
        annotation(p);
    }
    let is_there = goes_on(p.ahead(1));
    if is_there {
        p.in_context(Modifiers::IN_TYPE, |p| p.child(Field::Receiver, |p| simple_type(p, true)));
        p.eat_any(&[".", "?."]);
    }
    is_there
}

/// A projection stands for its bound.
pub(super) fn type_argument(p: &mut Parser) {
    if p.at("*") {
        p.leaf(Group);
        return;
    }
    variance(p);
    ty(p);
}

fn variance(p: &mut Parser) {
    loop {
        match p.peek() {
            "@" => annotation(p),
            "in" | "out" | "reified" if !matches!(p.ahead(1), "," | ">" | "." | ":") => p.bump(),
            _ => break,
        }
    }
}

pub(super) fn type_parameters(p: &mut Parser) {
    p.angle_list(Field::TypeParameter, |p| {
        let start = p.mark();
        variance(p);
        p.declared_name();
        p.child_after(":", Field::Base, ty);
        p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
    });
}

pub(super) fn constraints(p: &mut Parser) {
    if p.at("where") && p.ahead(2) == ":" {
        p.bump();
        p.separated(",", Field::None, |p| {
            let start = p.mark();
            p.child(Field::Value, user_type);
            p.child_after(":", Field::Base, ty);
            p.finish(start, Constraint);
        });
    }
}
