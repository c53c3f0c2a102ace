//! Expressions. In the arms of a `switch`, [`Parser::is_restricted`] says that `=>` starts no lambda.

use symtrail_ast::prelude::*;

use super::patterns::{designation, pattern, tested};
use super::queries::{at_query, is_clause, query};
use super::statements::{block, variable_type};
use super::types::{at_rank, element_type, first_word, is_primitive, tested_type, ty, type_argument};
use super::{name, parameter};

pub(super) fn expression(p: &mut Parser) {
    binary(p, 0);
}

/// Reads the constant in a pattern, which has no comparisons.
pub(super) fn constant(p: &mut Parser) {
    p.restricted(|p| p.nested(|p| binary(p, 8)));
}

fn binary(p: &mut Parser, least: u8) {
    p.binary(least, operand, operator, |p| {
        if p.text()[..p.previous_end() as usize].ends_with("is") {
            tested(p)
        } else {
            p.child(Field::Type, tested_type)
        }
    });
}

fn operator(_: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    match text {
        "?" => Some((2, If)),
        "??" => Some((3, Binary(Operator::Coalesce))),
        "??=" => Some((1, Assign)),
        "is" => Some((7, Is)),
        "as" => Some((7, Cast)),
        ".." => Some((13, Collection(Builtin::Range))),
        _ => Parser::common_operator(text),
    }
}

/// Reads `(a)`, or a tuple.
pub(super) fn parenthesized(p: &mut Parser) {
    let start = p.mark();
    if !p.at("(") {
        p.missing();
        return;
    }
    p.list(Field::Argument, |p| p.named_argument(":", declared_or_expression));
    if p.count_since(start) == 1 {
        p.field(Field::None)
    } else {
        p.finish(start, Tuple)
    };
}

pub(super) fn argument(p: &mut Parser) {
    if p.at("@") && p.ahead(2) == ":" {
        p.bump();
    }
    p.named_argument(":", |p| {
        let is_out = p.at("out");
        p.eat_any(&["out", "ref", "in"]);
        if is_out { declared_or_expression(p) } else { expression(p) }
    });
}

/// Reads `Type name`, as in `out int x` and `(int x, var y) = z`, or else an expression.
fn declared_or_expression(p: &mut Parser) {
    let start = p.mark();
    let declares = !p.at("await")
        && p.ahead(1) != "*"
        && p.attempt(|p| {
            variable_type(p);
            p.eat("@");
            p.at_name() && (p.ahead(1) == "," || p.class_ahead(1) == TokenClass::End)
        });
    if declares { designation(p, start) } else { expression(p) }
}

/// Reads the value of a variable, which may be the elements of an array.
pub(super) fn initializer(p: &mut Parser) {
    if p.at("{") { elements(p) } else { expression(p) }
}

fn elements(p: &mut Parser) {
    let start = p.mark();
    p.list(Field::Argument, initializer);
    p.finish(start, Collection(Builtin::Array));
}

/// Reads an operand with any `switch` or `with` after it.
fn operand(p: &mut Parser) {
    let start = p.mark();
    unary(p);
    while p.ahead(1) == "{" && matches!(p.peek(), "switch" | "with") {
        if p.field(Field::Value).eat("with") {
            p.child(Field::Body, |p| record(p, Modifiers::empty()));
            p.finish(start, Unary(Operator::Same));
            continue;
        }
        p.bump();
        p.list(Field::None, |p| {
            let arm = p.mark();
            p.child(Field::Pattern, pattern);
            p.child_after("when", Field::Condition, |p| p.restricted(expression));
            p.child_after("=>", Field::Body, expression);
            p.finish(arm, Arm);
        });
        p.finish(start, Match);
    }
}

fn unary(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "!" => p.prefix(Operator::Not, unary),
        "-" | "+" | "~" | "++" | "--" | "&" | "*" | "^" | "ref" => p.prefix(Operator::Same, unary),
        ".." => p.jump(Unary(Operator::Spread), |p| !p.at(","), unary),
        "throw" => p.jump(Jump, |p| !p.at(";"), expression),
        _ if at_lambda(p) => lambda(p),
        "await" if p.class_ahead(1) != TokenClass::Punctuation || p.ahead(1) == "@" => p.prefix(Operator::Await, unary),
        "var" if p.ahead(1) == "(" && p.ahead(2) == "=" => {
            p.bump();
            p.child(Field::Pattern, |p| designation(p, start));
            p.child_after("=", Field::Value, |p| p.nested(expression));
            p.finish(start, Let);
        }
        "(" if cast_type(p) => {
            p.child(Field::Value, |p| p.nested(unary));
            p.finish(start, Cast);
        }
        _ if at_query(p) => p.nested(query),
        _ => {
            primary(p);
            suffixes(p, start);
        }
    }
}

/// Reads `(Type)`, if an operand follows it.
fn cast_type(p: &mut Parser) -> bool {
    let next = p.ahead(1);
    let may_be_operator = matches!(next, "-" | "+" | "++" | "--" | "&" | "*" | "^" | "[");
    let is_operand = match p.class_ahead(1) {
        TokenClass::Number | TokenClass::String => true,
        TokenClass::Word => {
            let is_query_word = is_clause(next) && !matches!(p.ahead(2), "." | ";" | "," | "[" | "");
            !matches!(next, "and" | "or" | "when") && !is_query_word && p.ahead(2) != "{"
        }
        TokenClass::Keyword => !matches!(next, "is" | "as" | "switch" | "in"),
        _ if next == "!" => p.class_ahead(2) != TokenClass::Punctuation && p.class_ahead(2) != TokenClass::End,
        _ if next == "." => p.class_ahead(2) == TokenClass::Number,
        _ => may_be_operator || matches!(next, "(" | "~" | "@"),
    };
    is_operand
        && p.attempt(|p| {
            let mut is_surely_type = false;
            p.inside(|p| {
                p.child(Field::Type, ty);
                is_surely_type = is_primitive(p.last_text())
                    || p.text()[..p.previous_end() as usize].ends_with(['*', '?', ']', '>']);
            });
            !may_be_operator || is_surely_type
        })
}

fn at_lambda(p: &Parser) -> bool {
    let mut first = 0;
    while first < 2 && matches!(p.ahead(first), "async" | "static") && p.ahead(first + 1) != "=>" {
        first += 1;
    }
    first += usize::from(p.ahead(first) == "@");
    p.ahead(first) == "delegate" || (p.ahead(first + 1) == "=>" && !p.is_restricted)
}

fn lambda(p: &mut Parser) {
    let start = p.mark();
    let mut modifiers = Modifiers::LAMBDA;
    while p.ahead(1) != "=>" && matches!(p.peek(), "async" | "static") {
        modifiers |= if p.at("async") { Modifiers::ASYNC } else { Modifiers::empty() };
        p.bump();
    }
    let is_delegate = p.eat("delegate");
    if p.at("(") {
        p.list(Field::Parameter, parameter);
    } else if !is_delegate {
        let parameter = p.mark();
        name(p);
        p.finish(parameter, Declaration(Kind::Parameter)).field(Field::Parameter);
    }
    p.eat("=>");
    p.child(Field::Body, |p| p.nested(if p.at("{") { block } else { expression }));
    p.finish(start, Declaration(Kind::Function)).with(modifiers);
}

fn suffixes(p: &mut Parser, start: Mark) {
    loop {
        match (p.peek(), p.ahead(1)) {
            ("(", _) => p.call(start, Call, argument),
            ("[", _) => p.call(start, Index, argument),
            ("?", ".") if p.class_ahead(2) != TokenClass::Number => p.bump(),
            ("?", "[") if p.touches_previous() => p.bump(),
            ("++" | "--" | "!", _) => p.bump(),
            ("." | "->", _) => {
                p.field(Field::Value).bump();
                name(p);
                p.finish(start, Member);
            }
            ("<", _) if p.try_type_arguments(start, type_argument, follows_type_arguments) => {}
            _ => break,
        }
    }
}

fn follows_type_arguments(p: &Parser) -> bool {
    p.at_end() || matches!(p.peek(), "(" | "." | ";" | "," | ":" | "?" | "??" | "==" | "!=" | "&&" | "||")
}

fn primary(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "(" => parenthesized(p),
        "[" => {
            p.list(Field::Argument, expression);
            p.finish(start, Collection(Builtin::Array));
        }
        "this" => _ = p.leaf(This),
        "base" => _ = p.leaf(Super),
        "null" => _ = p.leaf(Literal(LiteralKind::Null)),
        "true" | "false" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "new" | "stackalloc" => creation(p),
        "checked" | "unchecked" => p.prefix(Operator::Same, parenthesized),
        "default" if p.ahead(1) != "(" => _ = p.leaf(Group),
        keyword @ ("typeof" | "sizeof" | "default") => {
            let (field, kind) = match keyword {
                "typeof" => (Field::Value, Unary(Operator::ClassOf)),
                "default" => (Field::Type, Cast),
                _ => (Field::None, Literal(LiteralKind::Number)),
            };
            p.bump();
            p.list(field, ty);
            p.finish(start, kind);
        }
        "nameof" if p.ahead(1) == "(" => {
            p.bump();
            p.list(Field::None, expression);
            p.finish(start, Literal(LiteralKind::String));
        }
        _ if p.literal(|p| {
            if !p.eat(",") {
                expression(p)
            }
        }) || first_word(p) => {}
        _ => _ = p.missing(),
    }
}

/// `new(…)` has no class, since it makes whatever is expected.
fn creation(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if p.at("{") {
        return record(p, Modifiers::PROPERTY);
    }
    if p.eat("[") {
        return elements(p);
    }
    let created = p.mark();
    if !p.at("(") || matches!(p.ahead(1), "[") {
        p.child(Field::Value, element_type);
        while matches!(p.peek(), "?" | "*") && matches!(p.ahead(1), "[" | "(" | "*") {
            p.bump();
        }
    }
    if p.at("[") {
        let mut is_first = true;
        while p.at("[") && (std::mem::take(&mut is_first) || at_rank(p)) {
            p.field(Field::Argument).list(Field::None, |p| {
                if !p.at(",") {
                    expression(p)
                }
            });
            p.finish(created, Collection(Builtin::Array)).with(Modifiers::IN_TYPE);
        }
        p.field(Field::Type);
        if p.at("{") {
            p.child(Field::Value, elements);
        }
        p.finish(start, Cast);
        return;
    }
    if p.at("(") {
        p.list(Field::Argument, argument);
    }
    if p.at("{") {
        p.child(Field::Body, |p| record(p, Modifiers::empty()));
    }
    p.finish(start, New);
}

/// Reads `{ A = 1, [b] = 2, c }`. The entries of an anonymous object declare its properties, as `entries` then says.
fn record(p: &mut Parser, entries: Modifiers) {
    let start = p.mark();
    let value = |p: &mut Parser| if p.at("{") { record(p, Modifiers::empty()) } else { expression(p) };
    p.list(Field::Argument, |p| {
        let entry = p.mark();
        if p.at("@") && p.ahead(2) == "=" {
            p.bump();
        }
        if p.ahead(1) == "=" {
            if p.at("[") {
                p.list(Field::Key, expression)
            } else {
                p.declared_name()
            }
            p.child_after("=", Field::Value, value);
        } else if entries.is_empty() {
            return value(p);
        } else {
            p.child(Field::Value, value);
        }
        p.finish(entry, Entry).with(entries);
    });
    p.finish(start, Record);
}
