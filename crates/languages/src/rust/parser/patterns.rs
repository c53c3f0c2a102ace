//! Patterns. A lone name with a capital is taken for a constant or a variant, as custom has it.

use symtrail_ast::prelude::*;

use super::expressions::expression;
use super::macros::{attributes, macro_call};
use super::types::{parenthesized, path};

pub(super) fn pattern(p: &mut Parser) {
    p.in_context(Modifiers::IN_PATTERN, |p| {
        p.eat("|");
        let start = p.mark();
        p.separated("|", Field::None, single);
        if p.count_since(start) > 1 {
            // Each alternative binds the same names.
            p.modify_declarations(start, Modifiers::REBINDS);
            p.finish(start, Union);
        }
    });
}

/// Reads the name or the pattern of the parameter or variable being built.
pub(super) fn parameter(p: &mut Parser) {
    if is_plain_name(p) {
        p.eat("mut");
        p.declared_name();
    } else {
        p.in_context(Modifiers::IN_PATTERN, |p| p.child(Field::Pattern, single));
    }
}

pub(super) fn is_plain_name(p: &Parser) -> bool {
    let name = usize::from(p.at("mut"));
    p.class_ahead(name) == TokenClass::Word && matches!(p.ahead(name + 1), ":" | "," | "|" | ";" | "=")
}

fn single(p: &mut Parser) {
    while p.eat_any(&["&", "&&", "ref", "mut", "-"]) || (p.class_ahead(1) == TokenClass::Word && p.eat("box")) {}
    let start = p.mark();
    match p.peek() {
        "(" => parenthesized(p, pattern),
        "[" => {
            p.list(Field::Argument, pattern);
            p.finish(start, Collection(Builtin::Array));
        }
        ".." => _ = p.leaf(Unary(Operator::Spread)),
        "_" | "..=" => _ = p.leaf(Group),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        word if p.at_name()
            && !word.starts_with(char::is_uppercase)
            && !matches!(p.ahead(1), "::" | "(" | "{" | "!") =>
        {
            binding(p);
            if p.eat("@") {
                p.nested(single);
                p.finish(start, Union);
            }
        }
        _ if p.literal(expression) => {}
        _ => {
            path(p);
            match p.peek() {
                "(" => p.call(start, Call, pattern),
                "!" => macro_call(p, start),
                "{" => {
                    p.field(Field::Type).list(Field::Argument, field);
                    p.finish(start, Record);
                }
                _ => {}
            }
        }
    }
    let is_range = p.eat_any(&["..=", "...", ".."]) || p.last_text() == "..=";
    if is_range && (p.at_name() || p.at("-") || matches!(p.class(), TokenClass::Number | TokenClass::String)) {
        p.nested(single);
        p.finish(start, Group);
    }
}

fn binding(p: &mut Parser) {
    let start = p.mark();
    p.declared_name();
    p.finish(start, Declaration(Kind::Variable));
}

fn field(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if p.eat("..") {
        return;
    }
    while p.eat_any(&["ref", "mut"]) {}
    if p.ahead(1) == ":" {
        p.leaf(Identifier).field(Field::Name).child_after(":", Field::Value, pattern);
    } else {
        p.child(Field::Value, binding);
    }
    p.finish(start, Entry);
}
