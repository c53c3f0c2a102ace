//! Types.

use symtrail_ast::prelude::*;

use super::members::{signature, type_member};
use super::modules::module_call;

pub(super) fn ty(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| p.nested(conditional));
}

/// Reads what a function returns, which may say what it proves of a parameter.
pub(super) fn result_type(p: &mut Parser) {
    let asserts =
        p.at("asserts") && !p.starts_line(1) && (p.class_ahead(1) == TokenClass::Word || p.ahead(1) == "this");
    let predicate = |p: &mut Parser| {
        let start = p.mark();
        p.in_context(Modifiers::empty(), |p| _ = p.leaf(if p.at("this") { This } else { Name }).field(Field::Value));
        p.child_after("is", Field::Type, ty);
        p.finish(start, Predicate);
    };
    if asserts {
        p.prefix(Operator::Assert, predicate);
    } else if p.ahead(1) == "is" && p.at_word() && !p.starts_line(1) {
        predicate(p);
    } else {
        ty(p);
    }
}

pub(super) fn type_parameters(p: &mut Parser) {
    p.angle_list(Field::TypeParameter, |p| {
        let start = p.mark();
        while !matches!(p.ahead(1), "," | ">" | "=" | "extends") && p.eat_any(&["const", "in", "out", "+", "-"]) {}
        p.declared_name();
        _ = p.child_after("extends", Field::Base, ty) || p.child_after(":", Field::Base, ty);
        p.child_after("=", Field::Value, ty);
        p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
    });
}

fn conditional(p: &mut Parser) {
    let start = p.mark();
    union(p);
    if p.at("extends") && !p.is_restricted {
        p.field(Field::Value).restricted(|p| _ = p.child_after("extends", Field::Base, union));
        p.expect("?");
        p.child(Field::Body, ty);
        p.expect(":");
        p.child(Field::Else, ty);
        p.finish(start, ConditionalType);
    }
}

fn union(p: &mut Parser) {
    joined(p, "|", Union, |p| joined(p, "&", Intersection, operand));
}

fn joined(p: &mut Parser, separator: &str, kind: NodeKind, part: fn(&mut Parser)) {
    p.eat(separator);
    let start = p.mark();
    p.separated(separator, Field::None, part);
    if p.count_since(start) != 1 {
        p.finish(start, kind);
    }
}

fn operand(p: &mut Parser) {
    let is_prefix = !matches!(p.class_ahead(1), TokenClass::Punctuation | TokenClass::End);
    while p.eat("?") || (is_prefix && p.eat_any(&["readonly", "unique", "abstract"])) {}
    let start = p.mark();
    match p.peek() {
        "keyof" if is_prefix => return p.prefix(Operator::KeyOf, operand),
        "infer" if is_prefix => {
            p.bump();
            p.declared_name();
            if p.at("extends") {
                p.attempt(|p| {
                    p.child_after("extends", Field::Base, |p| p.nested(union)) && (p.is_restricted || !p.at("?"))
                });
            }
            p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC | Modifiers::FUNCTION_WIDE);
            return;
        }
        "new" | "<" | "("
            if !p.at("(") || (p.ahead(1) == "=>" && !p.text()[p.span().end as usize..].starts_with('(')) =>
        {
            let modifiers = if p.eat("new") { Modifiers::CONSTRUCTOR } else { Modifiers::empty() };
            signature(p, "=>");
            p.finish(start, Declaration(Kind::Function)).with(modifiers);
            return;
        }
        _ => primary(p),
    }
    while p.at("[") && !p.at_line_start() {
        if p.text()[p.span().end as usize..].starts_with(']') {
            p.field(Field::Argument).bump();
            p.finish(start, Collection(Builtin::Array));
        } else {
            p.call(start, Index, ty);
        }
    }
}

fn primary(p: &mut Parser) {
    p.eat("-");
    let start = p.mark();
    match p.peek() {
        "(" => p.inside(ty),
        "[" => {
            p.list(Field::Argument, tuple_element);
            p.finish(start, Tuple);
        }
        "{" if p.attempt(mapped_type) => {}
        "{" => {
            p.body(type_member);
            p.finish(start, Declaration(Kind::Interface));
        }
        "typeof" => p.prefix(Operator::TypeOf, |p| p.in_context(Modifiers::empty(), reference)),
        "null" | "undefined" | "void" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "*" => _ = p.leaf(Group),
        _ if p.literal(ty) => {}
        _ => reference(p),
    }
}

pub(super) fn type_reference(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, reference);
}

fn reference(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "import" if module_call(p) => {}
        "this" => _ = p.leaf(This),
        _ if p.at_name() => _ = p.leaf(Name),
        _ => {
            p.missing();
            return;
        }
    }
    while p.at(".") {
        p.member(start, Member);
    }
    if p.at("<") && !p.at_line_start() {
        let is_restricted = std::mem::take(&mut p.is_restricted);
        p.field(Field::Value).angle_list(Field::Argument, ty);
        p.finish(start, Apply).is_restricted = is_restricted;
    }
}

fn tuple_element(p: &mut Parser) {
    if p.at("...") {
        return p.prefix(Operator::Spread, tuple_element);
    }
    if p.at_word() && matches!((p.ahead(1), p.ahead(2)), (":", _) | ("?", ":")) {
        p.skip_until(&[":"]);
        p.bump();
    }
    ty(p);
    p.eat("?");
}

/// Reads `{ [K in T as N]: V }`, if that is next.
fn mapped_type(p: &mut Parser) -> bool {
    let start = p.mark();
    let mut is_mapped = false;
    p.inside(|p| {
        while p.eat_any(&["+", "-", "readonly"]) {}
        if !p.at("[") {
            return;
        }
        p.inside(|p| {
            is_mapped = p.ahead(1) == "in";
            if is_mapped {
                let parameter = p.mark();
                p.declared_name();
                p.child_after("in", Field::Base, ty);
                p.finish(parameter, Declaration(Kind::Type)).with(Modifiers::GENERIC).field(Field::TypeParameter);
                p.child_after("as", Field::Key, ty);
            }
        });
        if is_mapped {
            while p.eat_any(&["+", "-", "?"]) {}
            p.child_after(":", Field::Type, ty);
            p.eat_any(&[";", ","]);
        }
    });
    p.finish(start, MappedType);
    is_mapped
}
