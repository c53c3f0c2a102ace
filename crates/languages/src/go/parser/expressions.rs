//! Expressions. A line break before an operator ends one.

use symtrail_ast::prelude::*;

use super::statements::statement;
use super::{signature, ty};

pub(super) fn expression(p: &mut Parser) {
    p.binary(2, unary, operator, |_| {});
}

/// Reads `a, b` as a tuple, or one expression as itself.
pub(super) fn expressions(p: &mut Parser) {
    let start = p.mark();
    p.separated(",", Field::Argument, expression);
    if p.count_since(start) > 1 {
        p.finish(start, Tuple);
    }
}

fn operator(p: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    Parser::common_operator(if text == "&^" { "&" } else { text }).filter(|_| !p.at_line_start())
}

fn unary(p: &mut Parser) {
    match p.peek() {
        "!" => p.prefix(Operator::Not, unary),
        "<-" if p.ahead(1) != "chan" => p.prefix(Operator::Receive, unary),
        "&" | "*" | "-" | "+" | "^" => p.prefix(Operator::Same, unary),
        _ => postfix(p),
    }
}

fn postfix(p: &mut Parser) {
    let start = p.mark();
    primary(p);
    while !p.at_line_start() {
        match p.peek() {
            "." if p.ahead(1) == "(" => {
                p.field(Field::Value).bump();
                p.inside(|p| {
                    if !p.eat("type") {
                        p.child(Field::Type, ty)
                    }
                });
                p.finish(start, Cast);
            }
            "." => p.member(start, Member),
            "(" => p.call(start, Call, |p| {
                let start = p.mark();
                expression(p);
                if p.at("...") {
                    p.suffix(start, Operator::Spread);
                }
            }),
            "[" => subscript(p, start),
            "{" if may_be_literal(p) => {
                p.field(Field::Type);
                elements(p, start);
            }
            _ => break,
        }
    }
}

/// In the head of an `if`, a brace after a plain name starts the body.
fn may_be_literal(p: &Parser) -> bool {
    match p.last_kind() {
        Name | Member | Index => !p.is_restricted,
        kind => matches!(kind, Collection(_) | Declaration(Kind::Struct)),
    }
}

fn subscript(p: &mut Parser, start: Mark) {
    let mut kind = Index;
    p.field(Field::Value).inside(|p| {
        p.repeat(|p| match p.peek() {
            ":" => {
                kind = Unary(Operator::Same);
                p.bump();
            }
            "," => p.bump(),
            _ => p.child(Field::Argument, expression),
        });
    });
    p.finish(start, kind);
}

fn elements(p: &mut Parser, start: Mark) {
    let element = |p: &mut Parser| if p.at("{") { elements(p, p.mark()) } else { expression(p) };
    p.list(Field::Argument, |p| {
        let start = p.mark();
        p.named_argument(":", element);
        if p.at(":") {
            p.field(Field::Key).child_after(":", Field::Value, element);
            p.finish(start, Entry);
        }
    });
    p.finish(start, Record);
}

fn primary(p: &mut Parser) {
    match p.peek() {
        _ if p.at_name() => _ = p.leaf(Name),
        "(" => p.inside(expression),
        "func" => {
            let start = p.mark();
            p.bump();
            signature(p);
            if p.at("{") {
                p.body(statement);
            }
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
        }
        "[" | "map" | "chan" | "<-" | "struct" | "interface" => ty(p),
        _ if p.literal(expression) => {}
        _ => _ = p.missing(),
    }
}
