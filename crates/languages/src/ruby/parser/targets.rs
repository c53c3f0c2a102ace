//! Assignments, their targets, and the patterns of `case … in`.

use symtrail_ast::prelude::*;

use super::calls::postfix;
use super::definitions::constant_name;
use super::expressions::{operand, values};

/// The first assignment to a local variable stands for it.
const ASSIGNED: Modifiers = Modifiers::REBINDS.union(Modifiers::HOISTED).union(Modifiers::LOCAL);

/// How many tokens the variable or constant at the current token has.
fn variable_length(p: &Parser) -> Option<usize> {
    const MAX_LENGTH: usize = 16;
    let sigils = (0..2).take_while(|&count| matches!(p.ahead(count), "@" | "$")).count();
    let mut length = sigils + usize::from(p.at("::")) + 1;
    while sigils == 0
        && length < MAX_LENGTH
        && p.ahead(length) == "::"
        && p.ahead(length + 1).starts_with(char::is_uppercase)
    {
        length += 2;
    }
    (p.class_ahead(length - 1) == TokenClass::Word).then_some(length)
}

/// Reads the name of a variable or a constant, and says what an assignment to it declares.
fn declared_variable(p: &mut Parser) -> (Kind, Modifiers) {
    let declared = match p.peek() {
        "@" => (Kind::Field, Modifiers::REBINDS),
        "$" => (Kind::Variable, Modifiers::REBINDS | Modifiers::GLOBAL),
        word if word.starts_with(char::is_uppercase) || word == "::" || p.ahead(1) == "::" => {
            (Kind::Constant, Modifiers::STATIC)
        }
        _ => (Kind::Variable, ASSIGNED),
    };
    while p.eat_any(&["@", "$"]) {}
    constant_name(p);
    declared
}

/// Reads `variable = value`, if that is next.
pub(super) fn assignment(p: &mut Parser, value: fn(&mut Parser)) -> bool {
    let is_next =
        variable_length(p).is_some_and(|length| matches!(p.ahead(length), "=" | "||=") && !p.starts_line(length));
    if is_next {
        let start = p.mark();
        let (kind, modifiers) = declared_variable(p);
        p.bump();
        p.child(Field::Value, |p| p.nested(value));
        p.finish(start, Declaration(kind)).with(modifiers);
    }
    is_next
}

pub(super) fn at_multiple_assignment(p: &mut Parser) -> bool {
    let mut has_comma = p.at("*");
    p.looks_like(|p| {
        loop {
            let is_name = p.at_name() || p.at("self");
            has_comma |= p.at(",");
            let is_separator = matches!(p.peek(), "," | "*" | "@" | "$" | "." | "&." | "::");
            if !is_name && !is_separator && !matches!(p.peek(), "(" | "[") {
                return has_comma && p.at("=");
            }
            p.bump();
            // A space before anything else starts the arguments of a call.
            if !is_separator && (p.at_line_start() || !(p.touches_previous() || matches!(p.peek(), "," | "="))) {
                return false;
            }
        }
    })
}

pub(super) fn multiple_assignment(p: &mut Parser) {
    let start = p.mark();
    p.child(Field::Pattern, targets);
    p.child_after("=", Field::Value, |p| p.nested(values));
    p.finish(start, Let);
}

/// Reads `a, b` as a tuple, or one target as itself.
pub(super) fn targets(p: &mut Parser) {
    let start = p.mark();
    p.separated(",", Field::Argument, |p| {
        if !p.at_end() && !p.at("=") {
            target(p)
        }
    });
    if p.count_since(start) != 1 {
        p.finish(start, Tuple).with(Modifiers::IN_PATTERN);
    }
}

pub(super) fn target(p: &mut Parser) {
    let start = p.mark();
    let is_variable =
        variable_length(p).is_some_and(|length| !matches!(p.ahead(length), "." | "&." | "[") || p.starts_line(length));
    match p.peek() {
        "*" => p.jump(Unary(Operator::Spread), |p| !matches!(p.peek(), "," | "="), target),
        "(" if p.ahead(1) != "." => p.inside(targets),
        _ if is_variable => {
            let (kind, modifiers) = declared_variable(p);
            p.finish(start, Declaration(kind)).with(modifiers);
        }
        _ => return postfix(p),
    }
    p.with(Modifiers::IN_PATTERN);
}

/// Reads the `(a, b)` that a block takes one argument apart with.
pub(super) fn parameter_pattern(p: &mut Parser) {
    let start = p.mark();
    p.list(Field::Argument, |p| {
        let start = p.mark();
        if p.at("(") {
            return parameter_pattern(p);
        }
        if !p.eat("*") || p.at_word() {
            p.declared_name();
        }
        p.finish(start, Declaration(Kind::Variable)).with(Modifiers::IN_PATTERN | Modifiers::HOISTED);
    });
    p.finish(start, Tuple).with(Modifiers::IN_PATTERN);
}

/// Reads a pattern up to the end of its line. Only the names in it matter: those that it binds, and constants.
pub(super) fn pattern(p: &mut Parser) {
    let start = p.mark();
    pattern_part(p);
    let goes_on = |p: &Parser| !p.at_line_start() || p.text()[..p.previous_end() as usize].ends_with([',', '|']);
    p.repeat_until(
        |p| !goes_on(p) || matches!(p.peek(), ";" | "then" | "if" | "unless" | "and" | "or" | "&&" | "?" | "end"),
        pattern_part,
    );
    p.finish(start, Group);
}

fn pattern_part(p: &mut Parser) {
    let start = p.mark();
    let is_key = p.at_word() && p.ahead(1) == ":";
    match p.peek() {
        "(" | "[" | "{" => p.inside(|p| p.repeat(pattern_part)),
        _ if is_key && !matches!(p.ahead(2), "," | "then" | "if") && !p.starts_line(2) => p.skip(2),
        word if p.at_name() && !word.starts_with(char::is_uppercase) => {
            p.declared_name();
            p.finish(start, Declaration(Kind::Variable)).with(ASSIGNED);
            if is_key {
                p.bump();
            }
        }
        "^" => p.prefix(Operator::Same, operand),
        "::" => {
            p.bump();
            p.leaf(Name);
        }
        ":" | "->" => p.nested(operand),
        _ if p.at_name() => {
            p.leaf(Name);
            while p.at("::") {
                p.member(start, Path);
            }
        }
        _ if p.class() == TokenClass::String => p.nested(operand),
        _ => p.bump(),
    }
}
