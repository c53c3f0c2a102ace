//! Expressions.

use symtrail_ast::prelude::*;

use super::statements::{at_label, if_expression, lambda, try_expression, when};
use super::types::{ty, type_argument};
use super::{Place, annotation, function, keyword, member, supertypes};

pub(super) fn expression(p: &mut Parser) {
    let operator = |p: &Parser, text: &str| {
        let goes_on = !is_at_line_end(p) || matches!(text, "&&" | "||");
        Parser::common_operator(text).filter(|&(precedence, _)| goes_on && precedence <= 7)
    };
    p.binary(0, checks, operator, |_| {});
}

pub(super) fn parenthesized(p: &mut Parser) {
    if p.at("(") { p.inside(expression) } else { _ = p.missing() }
}

pub(super) fn argument(p: &mut Parser) {
    p.named_argument("=", expression);
}

fn is_at_line_end(p: &Parser) -> bool {
    p.at_end() || (p.is_restricted && p.at_line_start())
}

/// Reads operands with `?:`, `in`, `is` and their negations between them.
fn checks(p: &mut Parser) {
    let start = p.mark();
    infix_calls(p);
    loop {
        if p.eat("?:") {
            p.nested(infix_calls);
            p.finish(start, Binary(Operator::Coalesce));
            continue;
        }
        let is_negated = p.at("!");
        if is_at_line_end(p) || !matches!(p.ahead(usize::from(is_negated)), "is" | "in") {
            break;
        }
        p.eat("!");
        if p.eat("in") {
            p.nested(infix_calls);
            p.finish(start, Binary(Operator::In));
        } else {
            p.field(Field::Value).child_after("is", Field::Type, ty);
            p.finish(start, Is);
        }
        if is_negated {
            p.field(Field::Value).finish(start, Unary(Operator::Not));
        }
    }
}

/// `a to b` is `a.to(b)`.
fn infix_calls(p: &mut Parser) {
    let start = p.mark();
    arithmetic(p);
    while p.at_name() && !is_at_line_end(p) && !at_accessor(p) {
        p.field(Field::Value).declared_name();
        p.finish(start, Member).field(Field::Value).child(Field::Argument, arithmetic);
        p.finish(start, Call);
    }
}

fn at_accessor(p: &Parser) -> bool {
    matches!(p.peek(), "get" | "set") && p.ahead(1) == "(" && matches!(p.ahead(2), "=" | "{")
}

fn arithmetic(p: &mut Parser) {
    let operator = |p: &Parser, text: &str| match text {
        "as" => Some((13, Cast)),
        _ if is_at_line_end(p) => None,
        ".." | "..<" => Some((10, Collection(Builtin::Range))),
        _ => Parser::common_operator(text).filter(|&(precedence, _)| precedence > 10),
    };
    p.binary(0, unary, operator, |p| {
        p.eat("?");
        p.child(Field::Type, ty);
    });
}

fn unary(p: &mut Parser) {
    match p.peek() {
        "!" => p.prefix(Operator::Not, unary),
        "-" | "+" | "++" | "--" => p.prefix(Operator::Same, unary),
        "*" => p.prefix(Operator::Spread, unary),
        "@" => {
            let start = p.mark();
            annotation(p);
            p.child(Field::Value, |p| p.nested(unary));
            p.finish(start, Unary(Operator::Same));
        }
        _ => postfix(p, true),
    }
}

/// Braces after it are a lambda only if it `takes_lambda`: they may also be the body of a class.
pub(super) fn postfix(p: &mut Parser, takes_lambda: bool) {
    let start = p.mark();
    primary(p);
    let at_lambda = |p: &Parser| {
        let is_labelled = at_label(p) && p.ahead(2) == "{" && !p.at_line_start();
        takes_lambda
            && (p.at("{") || is_labelled)
            && matches!(p.last_kind(), Name | Member | Apply | Call | This | Super)
    };
    loop {
        match p.peek() {
            "." | "?." if p.ahead(1) == "(" => {
                p.bump();
                p.list(Field::None, expression);
                p.finish(start, Group);
            }
            "." | "?." => p.member(start, Member),
            _ if at_lambda(p) => {
                trailing_lambda(p.field(Field::Value));
                p.finish(start, Call);
            }
            _ if is_at_line_end(p) => break,
            "(" => {
                p.field(Field::Value).list(Field::Argument, argument);
                if takes_lambda && (p.at("{") || (at_label(p) && p.ahead(2) == "{" && !p.at_line_start())) {
                    trailing_lambda(p);
                }
                p.finish(start, Call);
            }
            "[" => p.call(start, Index, expression),
            "::" if p.ahead(1) == "class" => {
                p.field(Field::Value).skip(2);
                p.finish(start, Unary(Operator::ClassOf));
            }
            "::" => p.member(start, MethodReference),
            "!" if !matches!(p.ahead(1), "is" | "in") || p.touches_previous() => p.suffix(start, Operator::NonNull),
            "++" | "--" => p.bump(),
            "<" if p.try_type_arguments(start, type_argument, follows_type_arguments) => {}
            _ => break,
        }
    }
}

fn trailing_lambda(p: &mut Parser) {
    p.child(Field::Argument, primary);
    p.with(Modifiers::REST);
}

fn follows_type_arguments(p: &Parser) -> bool {
    matches!(p.peek(), "(" | "{" | "::" | ".") || at_label(p)
}

fn primary(p: &mut Parser) {
    if at_label(p) {
        p.skip(2);
    }
    let start = p.mark();
    match keyword(p) {
        "(" => parenthesized(p),
        "{" => lambda(p),
        "[" => {
            p.list(Field::Argument, expression);
            p.finish(start, Collection(Builtin::Array));
        }
        "this" | "super" => this_or_super(p),
        "null" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "if" => p.nested(if_expression),
        "when" => when(p),
        "try" => try_expression(p),
        "return" | "throw" | "break" | "continue" => jump(p),
        "fun" => {
            p.nested(function);
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LOCAL);
        }
        "object" => {
            p.bump();
            p.nested(supertypes);
            if p.at("{") {
                p.body(|p| member(p, Place::Class));
            }
            p.finish(start, Declaration(Kind::Class)).field(Field::Body).finish(start, New);
        }
        "::" if p.class_ahead(1) == TokenClass::Word => {
            p.bump();
            p.leaf(Name);
        }
        "suspend" if matches!(p.ahead(1), "{" | "fun") => {
            p.bump();
            p.nested(primary);
        }
        // The prefix of a string in which one `$` is plain text.
        "$" => {
            while p.eat("$") {}
            if !p.literal(expression) {
                p.missing();
            }
        }
        _ if p.at_name() => _ = p.leaf(Name),
        _ if p.literal(expression) => {}
        _ => _ = p.missing(),
    }
}

/// `super<A>` and `this@A` have the class as their value.
fn this_or_super(p: &mut Parser) {
    let (start, kind) = (p.mark(), if p.at("this") { This } else { Super });
    p.bump();
    if kind == Super {
        p.angle_list(Field::Type, ty);
    }
    if p.at("@") && p.touches_previous() && p.class_ahead(1) == TokenClass::Word {
        p.bump();
        p.leaf(Name).field(Field::Value);
    }
    p.finish(start, kind);
}

fn jump(p: &mut Parser) {
    let (start, keyword) = (p.mark(), p.peek());
    p.bump();
    if p.at("@") && p.touches_previous() {
        p.skip(2);
    }
    let has_value =
        keyword == "throw" || (keyword == "return" && !p.at_line_start() && !matches!(p.peek(), ";" | "," | "else"));
    if has_value {
        p.child(Field::Value, |p| p.nested(expression));
    }
    p.finish(start, if keyword == "return" { Return } else { Jump });
}
