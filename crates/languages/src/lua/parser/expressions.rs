//! Expressions.

use symtrail_ast::prelude::*;

use super::block;

pub(super) fn expression(p: &mut Parser) {
    p.binary(0, unary, operator, |_| {});
}

fn operator(_: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    let (precedence, operator) = match text {
        "=" => return None,
        "or" => (4, Operator::Or),
        "and" => (5, Operator::And),
        "~=" => (6, Operator::NotEqual),
        "~" | ".." | "//" => (10, Operator::Arithmetic),
        _ => return Parser::common_operator(text),
    };
    Some((precedence, Binary(operator)))
}

fn unary(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "not" | "#" => p.prefix(Operator::Not, unary),
        "-" | "~" => p.prefix(Operator::Same, unary),
        "nil" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "..." => _ = p.leaf(Group),
        "{" => table(p, false),
        "function" => {
            p.bump();
            function_rest(p);
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
        }
        _ if literal(p) => {}
        _ => postfix(p),
    }
}

/// Lua's strings hold no code, so a word that touches one is not part of it.
fn literal(p: &mut Parser) -> bool {
    if p.class() == TokenClass::String {
        p.leaf(Literal(LiteralKind::String));
        return true;
    }
    p.literal(expression)
}

pub(super) fn postfix(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "(" => p.inside(expression),
        _ if at_require(p) && p.attempt(required) => {}
        _ if p.at_name() => _ = p.leaf(Name),
        _ => {
            p.missing();
            return;
        }
    }
    loop {
        match p.peek() {
            "." | ":" => p.member(start, Member),
            "(" => p.call(start, Call, expression),
            "[" => p.call(start, Index, expression),
            _ if p.at("{") || p.class() == TokenClass::String => {
                p.field(Field::Value).child(Field::Argument, |p| {
                    if !literal(p) {
                        table(p, false)
                    }
                });
                p.finish(start, Call);
            }
            _ => break,
        }
    }
}

pub(super) fn at_require(p: &Parser) -> bool {
    p.at("require") && (p.ahead(1) == "(" || p.class_ahead(1) == TokenClass::String)
}

/// Reads `require "a"` or `require("a")`.
pub(super) fn required(p: &mut Parser) -> bool {
    let path = |p: &mut Parser| {
        if p.string_contents().is_some() { _ = p.leaf(ModulePath).with(Modifiers::WHOLE_MODULE) } else { p.error() }
    };
    p.bump();
    if p.at("(") {
        p.inside(path)
    } else {
        path(p)
    }
    true
}

/// Its functions are in the outline, and so are its other fields if it `declares` them.
pub(super) fn table(p: &mut Parser, declares: bool) {
    let start = p.mark();
    p.inside(|p| {
        p.repeat(|p| {
            let entry = p.mark();
            if p.ahead(1) != "=" {
                expression(p);
            } else if p.at("[") {
                p.list(Field::Key, expression);
                p.child_after("=", Field::Value, expression);
                p.finish(entry, Entry);
            } else {
                p.declared_name();
                p.child_after("=", Field::Value, expression);
                if declares {
                    p.finish(entry, Declaration(Kind::Field))
                } else {
                    p.finish(entry, Entry).with(Modifiers::PROPERTY)
                };
            }
            if !p.field(Field::Argument).eat_any(&[",", ";"]) && !p.at_end() {
                p.error();
            }
        });
    });
    p.finish(start, Record);
}

/// Reads the parameters and the body.
pub(super) fn function_rest(p: &mut Parser) {
    p.list(Field::Parameter, |p| {
        let start = p.mark();
        let modifiers = if p.eat("...") { Modifiers::REST } else { Modifiers::empty() };
        if modifiers.is_empty() {
            p.declared_name();
        }
        p.finish(start, Declaration(Kind::Parameter)).with(modifiers);
    });
    p.child(Field::Body, block);
    p.expect("end");
}
