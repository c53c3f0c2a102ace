//! Expressions.

use symtrail_ast::prelude::*;

use super::declarations::{class, function};
use super::members::{assigned_field, decorators, object_member, signature};
use super::modules::module_call;
use super::types::{result_type, ty, type_parameters};
use super::{MARKUP, block, is_typed, jsx};

pub(super) fn sequence(p: &mut Parser) {
    let start = p.mark();
    expression(p);
    while p.eat(",") {
        expression(p);
        p.finish(start, Binary(Operator::Sequence));
    }
}

pub(super) fn expression(p: &mut Parser) {
    p.binary(0, unary, operator, tested);
}

pub(super) fn spreadable(p: &mut Parser) {
    if p.at("...") { p.prefix(Operator::Spread, expression) } else { expression(p) }
}

fn operator(p: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    Some(match text {
        // The dot in `a?.5:0` starts a number.
        "?" | "?." => (2, If),
        "??" => (4, Binary(Operator::Coalesce)),
        "??=" | "||=" | "&&=" => (1, Assign),
        "**=" => (1, Binary(Operator::Arithmetic)),
        "**" => (13, Binary(Operator::Arithmetic)),
        "in" => (7, Binary(Operator::In)),
        "instanceof" => (7, Is),
        "as" if !p.at_line_start() => (7, Cast),
        "satisfies" if !p.at_line_start() => (7, Satisfies),
        _ => return Parser::common_operator(text),
    })
}

/// Reads the type after `as` or `satisfies`, or the class after `instanceof`. `as const` has neither.
fn tested(p: &mut Parser) {
    if p.text()[..p.previous_end() as usize].ends_with("instanceof") {
        p.child(Field::Pattern, |p| p.nested(unary));
    } else if !p.eat("const") {
        p.child(Field::Type, ty);
    }
}

fn unary(p: &mut Parser) {
    let start = p.mark();
    let has_operand =
        || !matches!(p.ahead(1), "=" | "=>" | "." | "," | ";" | ":") && p.class_ahead(1) != TokenClass::End;
    match p.peek() {
        "!" | "delete" => p.prefix(Operator::Not, unary),
        "-" | "+" | "~" | "++" | "--" | "void" => p.prefix(Operator::Same, unary),
        "typeof" => p.prefix(Operator::TypeOf, unary),
        "await" if has_operand() => p.prefix(Operator::Await, unary),
        "yield" if !matches!(p.ahead(1), "=" | "=>" | ".") => {
            p.jump(
                Unary(Operator::Yield),
                |p| !p.at_line_start() && !matches!(p.peek(), "," | ";" | ":"),
                |p| {
                    if p.at("*") { p.prefix(Operator::Spread, expression) } else { expression(p) }
                },
            );
        }
        _ if is_arrow(p) => arrow(p),
        "<" if p.variant & MARKUP == 0 => {
            p.angle_list(Field::Type, |p| {
                if !p.eat("const") {
                    ty(p)
                }
            });
            p.child(Field::Value, |p| p.nested(unary));
            p.finish(start, Cast);
        }
        _ if assigned_field(p) => {}
        _ => postfix(p),
    }
}

fn is_arrow(p: &mut Parser) -> bool {
    let first = usize::from(p.at("async") && p.ahead(1) != "=>");
    match (p.ahead(first), p.ahead(first + 1)) {
        (_, "=>") => true,
        ("(", ":") | ("<", _) => p.looks_like(|p| {
            p.eat("async");
            type_parameters(p);
            p.eat("(")
                && (p.at("=>") || (!p.is_restricted && p.child_after(":", Field::Type, result_type) && p.at("=>")))
        }),
        _ => false,
    }
}

fn arrow(p: &mut Parser) {
    let start = p.mark();
    let modifiers = if p.ahead(1) != "=>" && p.eat("async") { Modifiers::ASYNC } else { Modifiers::empty() };
    if p.at_word() {
        let parameter = p.mark();
        p.declared_name();
        p.finish(parameter, Declaration(Kind::Parameter)).field(Field::Parameter);
    } else {
        signature(p, ":");
    }
    p.expect("=>");
    p.child(Field::Body, |p| p.nested(if p.at("{") { block } else { expression }));
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA | modifiers);
}

pub(super) fn postfix(p: &mut Parser) {
    let start = p.mark();
    primary(p);
    suffixes(p, start, true);
}

fn suffixes(p: &mut Parser, start: Mark, takes_calls: bool) {
    loop {
        match p.peek() {
            "?." if p.class_ahead(1) == TokenClass::Number => break,
            "?." if matches!(p.ahead(1), "(" | "[" | "<") => p.bump(),
            "." | "?." => {
                p.field(Field::Value).bump();
                p.eat("#");
                p.declared_name();
                p.finish(start, Member);
            }
            "(" if takes_calls => p.call(start, Call, spreadable),
            "[" if !(p.is_restricted && p.at_line_start()) => p.call(start, Index, sequence),
            "!" if !p.at_line_start() => p.suffix(start, Operator::NonNull),
            "++" | "--" if !p.at_line_start() => p.bump(),
            "<" if is_typed(p) && p.try_type_arguments(start, ty, follows_type_arguments) => {}
            _ if at_template(p) => {
                p.field(Field::Value).literal(sequence);
                p.field(Field::Argument).finish(start, Call);
            }
            _ => break,
        }
    }
}

fn at_template(p: &Parser) -> bool {
    p.class() == TokenClass::String && p.span().of(p.text()).starts_with('`')
}

fn follows_type_arguments(p: &Parser) -> bool {
    p.at_end() || at_template(p) || matches!(p.peek(), "(" | ";" | ",")
}

fn primary(p: &mut Parser) {
    let start = p.mark();
    decorators(p);
    match p.peek() {
        "(" => p.inside(|p| {
            let start = p.mark();
            sequence(p);
            // A cast of Flow's.
            if p.at(":") {
                p.field(Field::Value).child_after(":", Field::Type, ty);
                p.finish(start, Cast);
            }
        }),
        "[" => {
            p.list(Field::Argument, |p| {
                if !p.at(",") {
                    spreadable(p)
                }
            });
            p.finish(start, Collection(Builtin::Array));
        }
        "{" => {
            p.list(Field::Argument, object_member);
            p.finish(start, Record);
        }
        "<" => p.nested(jsx::element),
        "async" | "function" if p.at("function") || p.ahead(1) == "function" => {
            let modifiers = function(p);
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LOCAL | modifiers);
        }
        "class" => {
            class(p, true);
            p.finish(start, Declaration(Kind::Class));
        }
        "new" if p.ahead(1) != "." => {
            p.bump();
            let class = p.mark();
            p.nested(primary);
            suffixes(p, class, false);
            p.field(Field::Value);
            if p.at("(") {
                p.list(Field::Argument, spreadable);
            }
            p.finish(start, New);
        }
        "require" if module_call(p) => {}
        "import" if module_call(p) => _ = p.field(Field::Argument).finish(start, Collection(Builtin::Future)),
        "new" | "import" => _ = p.leaf(Group),
        "this" => _ = p.leaf(This),
        "super" => _ = p.leaf(Super),
        "null" | "undefined" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "#" => {
            p.bump();
            p.leaf(Group);
        }
        _ if p.at_name() => _ = p.leaf(Name),
        _ if p.literal(sequence) => {}
        _ => _ = p.missing(),
    }
}
