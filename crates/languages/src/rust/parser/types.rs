//! Types, paths and generics. References and pointers have the members of their targets, so they leave no node.

use symtrail_ast::prelude::*;

use super::expressions::expression;
use super::macros::{attributes, macro_call};

pub(super) fn ty(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| p.nested(bare_type));
}

/// Skips a lifetime or a label, if one is next.
pub(super) fn lifetime(p: &mut Parser) -> bool {
    let is_there = p.eat("'");
    if is_there {
        p.bump();
    }
    is_there
}

/// Skips `for<'a>` or `[const]`, if that is next.
fn binder(p: &mut Parser) -> bool {
    let is_there = p.at("for") || p.text()[p.span().start as usize..].starts_with("[const]");
    if p.eat("for") {
        p.skip_until(&[">"]);
    }
    if is_there {
        p.bump();
    }
    is_there
}

fn bare_type(p: &mut Parser) {
    while p.eat_any(&["&", "&&", "*", "mut", "const", "unsafe", "?", "~"]) || lifetime(p) || binder(p) {}
    if p.eat("extern") && p.class() == TokenClass::String {
        p.bump();
    }
    let start = p.mark();
    match p.peek() {
        "(" => parenthesized(p, bounded_type),
        "[" => {
            p.inside(|p| {
                p.child(Field::Argument, ty);
                p.in_context(Modifiers::empty(), |p| _ = p.child_after(";", Field::None, expression));
            });
            p.finish(start, Collection(Builtin::Array));
        }
        "!" | "_" | "..." => _ = p.leaf(Group),
        "$" => {
            p.skip(2);
            p.finish(start, Group);
        }
        "dyn" | "impl" if p.ahead(1) != "::" => {
            p.bump();
            bounded_type(p);
        }
        "fn" => {
            p.bump();
            function_type(p, start);
        }
        "Fn" | "FnMut" | "FnOnce" | "AsyncFn" | "AsyncFnMut" | "AsyncFnOnce" if p.ahead(1) == "(" => {
            p.bump();
            function_type(p, start);
        }
        _ => {
            path(p);
            if p.at("!") && p.class_ahead(1) == TokenClass::Open {
                macro_call(p, start);
            } else if p.at("(") && p.touches_previous() {
                function_type(p, start);
            }
        }
    }
}

/// Reads `(a)` as `a`, and any other list in parentheses as a tuple.
pub(super) fn parenthesized(p: &mut Parser, item: fn(&mut Parser)) {
    let start = p.mark();
    let mut has_comma = false;
    p.inside(|p| {
        p.repeat(|p| {
            p.child(Field::Argument, item);
            has_comma |= p.eat(",");
        });
    });
    if has_comma || p.count_since(start) != 1 {
        p.finish(start, Tuple);
    } else {
        p.field(Field::None);
    }
}

fn function_type(p: &mut Parser, start: Mark) {
    p.list(Field::Parameter, |p| {
        let start = p.mark();
        if p.ahead(1) == ":" {
            p.bump();
            p.bump();
        }
        p.child(Field::Type, ty);
        p.finish(start, Declaration(Kind::Parameter));
    });
    p.child_after("->", Field::Type, ty);
    p.finish(start, Declaration(Kind::Function));
}

/// Reads `A + B` as one type.
fn bounded_type(p: &mut Parser) {
    let start = p.mark();
    bounds(p, Field::None);
    if p.count_since(start) != 1 {
        p.finish(start, Intersection);
    }
}

pub(super) fn bounds(p: &mut Parser, field: Field) {
    while !p.at_end() && !matches!(p.peek(), "," | ">" | "{" | "=" | ";" | "where") {
        if p.eat("use") {
            p.skip_until(&[">"]);
            p.bump();
        } else if !lifetime(p) {
            p.child(field, ty);
        }
        if !p.eat("+") {
            break;
        }
    }
}

/// Reads a path. Outside a type, its arguments need `::` before them.
pub(super) fn path(p: &mut Parser) {
    let start = p.mark();
    p.eat("::");
    match p.peek() {
        "Self" => _ = p.leaf(This).with(Modifiers::STATIC),
        "self" if p.ahead(1) != "::" => _ = p.leaf(This),
        "self" | "super" | "crate" => _ = p.leaf(Name),
        "<" => {
            p.child_after("<", Field::Value, ty);
            p.child_after("as", Field::Type, ty);
            p.expect(">");
            p.finish(start, Cast).with(Modifiers::IN_TYPE);
        }
        _ if p.at_name() => _ = p.leaf(Name),
        _ => {
            p.missing();
            return;
        }
    }
    loop {
        if (p.at("<") && p.is_in_type()) || (p.at("::") && p.ahead(1) == "<") {
            type_arguments(p, start);
        } else if p.at("::") {
            p.member(start, Path);
        } else {
            break;
        }
    }
}

pub(super) fn type_arguments(p: &mut Parser, start: Mark) {
    p.field(Field::Value).eat("::");
    p.angle_list(Field::Argument, |p| {
        if lifetime(p) {
            return;
        }
        if p.at_name() || !constant_argument(p) {
            let separator = if p.ahead(1) == ":" { ":" } else { "=" };
            p.in_context(Modifiers::IN_TYPE, |p| p.named_argument(separator, bounded_type));
        }
    });
    p.finish(start, Apply);
}

fn constant_argument(p: &mut Parser) -> bool {
    p.eat("-");
    match p.peek() {
        "{" => super::block(p),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        _ => return p.literal(expression),
    }
    true
}

pub(super) fn generics(p: &mut Parser) {
    p.angle_list(Field::TypeParameter, |p| {
        let start = p.mark();
        attributes(p);
        if lifetime(p) {
            return p.skip_until(&[",", ">"]);
        }
        p.eat("const");
        p.declared_name();
        if p.eat(":") {
            bounds(p, Field::Base);
        }
        p.child_after("=", Field::Value, |p| {
            if !constant_argument(p) {
                ty(p)
            }
        });
        p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
    });
}

pub(super) fn where_clause(p: &mut Parser) {
    if !p.eat("where") {
        return;
    }
    while !p.at_end() && !matches!(p.peek(), "{" | ";" | "=") {
        let start = p.mark();
        if !lifetime(p) {
            p.child(Field::Value, ty);
        }
        p.expect(":");
        bounds(p, Field::Base);
        p.finish(start, Constraint);
        if !p.eat(",") {
            break;
        }
    }
}
