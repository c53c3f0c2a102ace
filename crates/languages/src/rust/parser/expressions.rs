//! Statements and expressions.

use symtrail_ast::prelude::*;

use super::item;
use super::macros::{attributes, macro_call};
use super::patterns::{self, pattern};
use super::types::{lifetime, parenthesized, path, ty, type_arguments};

pub(super) fn block(p: &mut Parser) {
    p.block(statement);
}

pub(super) fn statement(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if p.at_end() || p.eat(";") || item(p, start) {
        return;
    }
    if p.at("let") {
        return local(p);
    }
    // Such a statement ends with its brace, so a `(` or `*` after it starts the next.
    if is_block_like(p) {
        let start = p.mark();
        primary(p);
        if matches!(p.peek(), "." | "?") {
            suffixes(p, start);
            if p.eat("as") {
                p.field(Field::Value).child(Field::Type, ty);
                p.finish(start, Cast);
            }
            if let Some((_, kind)) = operator(p, p.peek()) {
                p.bump();
                p.nested(expression);
                p.finish(start, kind);
            }
        }
    } else {
        expression(p);
    }
    if p.at_end() {
        p.field(Field::Value);
    }
}

fn is_block_like(p: &Parser) -> bool {
    matches!(p.peek(), "{" | "if" | "match" | "loop" | "while" | "for" | "unsafe")
        || (p.ahead(1) == "!" && p.ahead(2) == "{")
}

fn local(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let is_plain = patterns::is_plain_name(p) && !p.peek().starts_with(char::is_uppercase) && p.ahead(1) != "|";
    if is_plain {
        patterns::parameter(p);
    } else {
        p.child(Field::Pattern, pattern);
    }
    p.child_after(":", Field::Type, ty);
    p.child_after("=", Field::Value, expression);
    p.child_after("else", Field::Else, block);
    p.finish(start, if is_plain { Declaration(Kind::Variable) } else { Let });
}

pub(super) fn expression(p: &mut Parser) {
    binary(p, 0);
}

fn binary(p: &mut Parser, least: u8) {
    p.binary(least, unary, operator, |p| p.child(Field::Type, cast_type));
}

/// In `a as usize < b`, the `<` compares.
fn cast_type(p: &mut Parser) {
    if p.at_name() && p.peek().starts_with(char::is_lowercase) && p.ahead(1) != "::" {
        p.leaf(Name).with(Modifiers::IN_TYPE);
    } else {
        ty(p);
    }
}

fn operator(_: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    match text {
        "as" => Some((13, Cast)),
        ".." | "..=" => Some((3, Collection(Builtin::Range))),
        _ => Parser::common_operator(text),
    }
}

fn unary(p: &mut Parser) {
    attributes(p);
    match p.peek() {
        "&" | "&&" | "*" | "-" | "!" => p.prefix(Operator::Same, |p| {
            if matches!(p.ahead(1), "const" | "mut") {
                p.eat("raw");
            }
            p.eat_any(&["mut", "const"]);
            unary(p);
        }),
        ".." | "..=" => {
            let start = p.mark();
            p.bump();
            if !p.at_end() && !p.at(",") {
                p.child(Field::Argument, |p| p.nested(|p| binary(p, 4)));
            }
            p.finish(start, Collection(Builtin::Range));
        }
        _ => {
            let start = p.mark();
            primary(p);
            suffixes(p, start);
        }
    }
}

fn suffixes(p: &mut Parser, start: Mark) {
    loop {
        match p.peek() {
            "?" => p.suffix(start, Operator::Try),
            "(" => p.call(start, Call, expression),
            "[" => p.call(start, Index, expression),
            "::" if p.ahead(1) == "<" => type_arguments(p, start),
            "." if p.ahead(1) == "await" => {
                p.bump();
                p.suffix(start, Operator::Await);
            }
            "." if p.class_ahead(1) == TokenClass::Number => tuple_fields(p, start),
            "." => p.member(start, Member),
            _ => break,
        }
    }
}

/// The lexer takes the `0.1` of `pair.0.1` for one number.
fn tuple_fields(p: &mut Parser, start: Mark) {
    p.bump();
    let (mut at, numbers) = (p.span().start, p.peek());
    p.bump();
    for number in numbers.split('.') {
        let span = Span::new(at, at + number.len() as u32);
        p.field(Field::Value).insert(Identifier, span).field(Field::Name).finish(start, Member);
        at = span.end + 1;
    }
}

fn primary(p: &mut Parser) {
    if lifetime(p) {
        p.eat(":");
    }
    let start = p.mark();
    match if super::is_raw_name(p) { "" } else { p.peek() } {
        "(" => parenthesized(p, expression),
        "[" => {
            p.inside(|p| {
                p.repeat(|p| {
                    if !p.eat_any(&[",", ";"]) {
                        p.child(Field::Argument, expression)
                    }
                })
            });
            p.finish(start, Collection(Builtin::Array));
        }
        "{" => block(p),
        "unsafe" | "const" if p.ahead(1) == "{" => {
            p.bump();
            block(p);
        }
        "async" if p.ahead(1) == "{" || p.ahead(2) == "{" && p.ahead(1) == "move" => {
            p.skip_until(&["{"]);
            p.child(Field::Argument, block);
            p.finish(start, Collection(Builtin::Future));
        }
        "|" | "||" | "move" | "static" => closure(p),
        "async" if matches!(p.ahead(1), "|" | "||" | "move") => closure(p),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "if" => p.if_chain(conditional, block),
        "while" | "loop" => {
            conditional(p);
            p.finish(start, While);
        }
        "for" => p.scoped(|p| {
            p.child_after("for", Field::Pattern, pattern);
            p.restricted(|p| _ = p.child_after("in", Field::Value, expression));
            p.child(Field::Body, block);
            p.finish(start, For);
        }),
        "let" => {
            p.child_after("let", Field::Pattern, pattern);
            p.child_after("=", Field::Value, |p| p.nested(|p| binary(p, 6)));
            p.finish(start, Let);
        }
        "match" => {
            p.restricted(|p| _ = p.child_after("match", Field::Value, |p| p.nested(expression)));
            p.inside(|p| p.repeat(arm));
            p.finish(start, Match);
        }
        "return" => p.jump(Return, has_value, expression),
        "break" | "continue" => p.jump(Jump, has_value, |p| {
            if !lifetime(p) || (!p.at_end() && has_value(p)) {
                expression(p)
            }
        }),
        _ if p.literal(expression) => {}
        _ => {
            path(p);
            if p.at("!") && p.class_ahead(1) == TokenClass::Open {
                macro_call(p, start);
            } else if p.at("{") && !p.is_restricted && p.last_kind() != Missing {
                p.field(Field::Type).list(Field::Argument, field);
                p.finish(start, Record);
            }
        }
    }
}

fn has_value(p: &Parser) -> bool {
    !matches!(p.peek(), ";" | ",")
}

/// What `if let` binds is seen in the body alone, so the two make a scope without the `else`.
fn conditional(p: &mut Parser) {
    let is_loop = p.at("loop");
    p.bump();
    let start = p.mark();
    if !is_loop {
        p.restricted(|p| p.child(Field::Condition, |p| p.nested(expression)));
    }
    p.child(Field::Value, block);
    p.finish(start, Block).field(Field::Body);
}

fn field(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if p.at("..") {
        return p.prefix(Operator::Spread, |p| {
            if !p.at_end() {
                expression(p)
            }
        });
    }
    if p.ahead(1) == ":" {
        p.leaf(Identifier).field(Field::Name).bump();
    }
    p.child(Field::Value, expression);
    p.finish(start, Entry);
}

fn closure(p: &mut Parser) {
    let start = p.mark();
    let modifiers = if p.eat("async") { Modifiers::ASYNC } else { Modifiers::empty() };
    while p.eat_any(&["move", "static"]) {}
    if !p.eat("||") && p.expect("|") {
        while !p.at("|") && !p.at_end() {
            let start = p.mark();
            patterns::parameter(p);
            p.child_after(":", Field::Type, ty);
            p.finish(start, Declaration(Kind::Parameter)).field(Field::Parameter);
            if !p.eat(",") {
                break;
            }
        }
        p.expect("|");
    }
    p.child_after("->", Field::Type, ty);
    p.child(Field::Body, |p| p.nested(expression));
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA | modifiers);
}

fn arm(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    arm_head(p);
    if p.expect("=>") {
        p.child(Field::Body, if is_block_like(p) { statement } else { expression });
    }
    p.finish(start, Arm).eat(",");
}

pub(super) fn arm_head(p: &mut Parser) {
    p.child(Field::Pattern, pattern);
    p.child_after("if", Field::Condition, expression);
}
