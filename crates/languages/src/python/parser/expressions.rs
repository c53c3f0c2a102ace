//! Expressions, and annotations, which are expressions too.

use symtrail_ast::prelude::*;

use super::ASSIGNED;
use super::definitions::parameters;
use super::targets::targets;

pub(super) fn type_expression(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, starred);
}

fn is_at_line_end(p: &Parser) -> bool {
    p.at_end() || (p.is_restricted && p.at_line_start())
}

/// Reads `a, b` as a tuple, or one expression as itself.
pub(super) fn expressions(p: &mut Parser) {
    let start = p.mark();
    starred(p);
    if p.at(",") && !is_at_line_end(p) {
        p.field(Field::Argument);
        while p.eat(",") && !is_at_line_end(p) && !matches!(p.peek(), "=" | ":" | ";") {
            p.child(Field::Argument, starred);
        }
        p.finish(start, Tuple);
    }
}

fn starred(p: &mut Parser) {
    if matches!(p.peek(), "*" | "**") { p.prefix(Operator::Spread, expression) } else { expression(p) }
}

pub(super) fn expression(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "lambda" => {
            p.bump();
            parameters(p, Modifiers::empty(), false);
            p.child_after(":", Field::Body, |p| p.nested(expression));
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
        }
        "yield" => p.jump(
            Unary(Operator::Yield),
            |p| !is_at_line_end(p),
            |p| {
                if p.at("from") { p.prefix(Operator::Spread, expression) } else { expressions(p) }
            },
        ),
        _ if p.ahead(1) == ":=" => {
            p.declared_name();
            p.child_after(":=", Field::Value, |p| p.nested(expression));
            p.finish(start, Declaration(Kind::Variable)).with(ASSIGNED);
        }
        _ => {
            binary(p, 0);
            if p.at("if") && !is_at_line_end(p) {
                p.field(Field::Body).child_after("if", Field::Condition, |p| binary(p, 2));
                p.child_after("else", Field::Else, |p| p.nested(expression));
                p.finish(start, If);
            }
        }
    }
}

fn binary(p: &mut Parser, least: u8) {
    p.binary(least, unary, operator, |_| {});
}

/// The second word of `is not` and `not in` is left for `unary` to skip.
fn operator(p: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    let (precedence, operator) = match text {
        _ if is_at_line_end(p) => return None,
        "=" => return None,
        "or" => (4, Operator::Or),
        "and" => (5, Operator::And),
        "is" if p.ahead(1) == "not" => (6, Operator::NotEqual),
        "is" => (6, Operator::Equal),
        "in" => (6, Operator::In),
        "not" | "<>" => (6, Operator::Compare),
        "**=" | "//=" | "@=" => (1, Operator::Arithmetic),
        "**" | "//" | "@" => (12, Operator::Arithmetic),
        _ => return Parser::common_operator(text),
    };
    Some((precedence, Binary(operator)))
}

fn unary(p: &mut Parser) {
    if matches!(p.peek(), "not" | "in") {
        let before = &p.text()[..p.previous_end() as usize];
        if before.strip_suffix(if p.at("in") { "not" } else { "is" }).is_some() {
            p.bump();
        }
    }
    match p.peek() {
        "not" => p.prefix(Operator::Not, |p| binary(p, 6)),
        "-" | "+" | "~" => p.prefix(Operator::Same, unary),
        "await" if !matches!(p.ahead(1), "." | "=" | "," | "") => p.prefix(Operator::Await, unary),
        "lambda" | "yield" => p.nested(expression),
        _ => postfix(p),
    }
}

pub(super) fn postfix(p: &mut Parser) {
    let start = p.mark();
    primary(p);
    while !is_at_line_end(p) {
        match p.peek() {
            "." => p.member(start, Member),
            "(" => {
                // Their first arguments are types, which may be quoted.
                let mut takes_type = matches!(p.last_text(), "cast" | "typing.cast" | "t.cast");
                p.in_context(Modifiers::empty(), |p| {
                    p.call(
                        start,
                        Call,
                        |p| if std::mem::take(&mut takes_type) { type_expression(p) } else { argument(p) },
                    );
                });
            }
            "[" => subscript(p, start),
            _ => break,
        }
    }
}

pub(super) fn argument(p: &mut Parser) {
    let start = p.mark();
    if p.at("bound") && p.ahead(1) == "=" {
        return p.named_argument("=", type_expression);
    }
    p.named_argument("=", starred);
    if comprehension(p, start) {
        p.field(Field::Argument).finish(start, Collection(Builtin::Generator));
    }
}

/// A slice has the type of what it is cut from.
fn subscript(p: &mut Parser, start: Mark) {
    let mut kind = Index;
    // The strings in `Literal["a"]` are values.
    let is_generic = matches!(
        p.last_text().rsplit('.').next(),
        Some("Union" | "Optional" | "List" | "Dict" | "Tuple" | "Type" | "Callable")
    );
    let context = if (p.is_in_type() || is_generic) && !p.last_text().ends_with("Literal") {
        Modifiers::IN_TYPE
    } else {
        Modifiers::empty()
    };
    p.field(Field::Value).in_context(context, |p| {
        p.inside(|p| {
            p.repeat(|p| match p.peek() {
                ":" => {
                    kind = Unary(Operator::Same);
                    p.bump();
                }
                "," => p.bump(),
                _ => p.child(Field::Argument, starred),
            });
        });
    });
    p.finish(start, kind);
}

fn primary(p: &mut Parser) {
    match p.peek() {
        _ if p.at_name() => _ = p.leaf(Name),
        "(" | "[" | "{" => display(p),
        "None" => _ = p.leaf(Literal(LiteralKind::Null)),
        "True" | "False" => _ = p.leaf(Literal(LiteralKind::Boolean)),
        "..." => _ = p.leaf(Group),
        _ if p.is_in_type() && p.string_contents().is_some_and(|quoted| p.embedded(quoted, expression)) => p.bump(),
        _ if p.class() == TokenClass::String => strings(p),
        _ if p.literal(expression) => {}
        _ => _ = p.missing(),
    }
}

/// Strings that follow each other are one.
fn strings(p: &mut Parser) {
    let start = p.mark();
    p.literal(expression);
    while p.class() == TokenClass::String && !is_at_line_end(p) {
        p.literal(expression);
    }
    if p.count_since(start) > 1 {
        p.finish(start, Literal(LiteralKind::String));
    }
}

/// Reads a tuple, a list, a set or a dictionary, whose entries are pairs. Parentheses alone leave no node.
fn display(p: &mut Parser) {
    let (start, bracket) = (p.mark(), p.peek());
    let (mut has_comma, mut has_keys, mut is_comprehension) = (false, false, false);
    p.inside(|p| {
        has_keys = p.at_end() || p.at("**");
        p.repeat(|p| {
            let element = p.mark();
            starred(p);
            if p.at(":") {
                has_keys = true;
                p.field(Field::Argument).child_after(":", Field::Argument, expression);
                p.finish(element, Tuple);
            }
            is_comprehension |= comprehension(p, element);
            has_comma |= p.field(Field::Argument).eat(",");
        });
    });
    let kind = match bracket {
        "[" => Collection(Builtin::Array),
        "{" => Collection(if has_keys { Builtin::Map } else { Builtin::Set }),
        _ if is_comprehension => Collection(Builtin::Generator),
        _ if has_comma || p.count_since(start) != 1 => Tuple,
        _ => {
            p.field(Field::None);
            return;
        }
    };
    p.finish(start, kind);
}

/// Reads the clauses that follow the element since `start`, if any do, and makes a scope of it all.
fn comprehension(p: &mut Parser, start: Mark) -> bool {
    if !matches!(p.peek(), "for" | "async") {
        return false;
    }
    p.field(Field::Value);
    while matches!(p.peek(), "for" | "async" | "if") {
        let clause = p.mark();
        p.eat("async");
        if p.child_after("for", Field::Pattern, |p| targets(p, Modifiers::HOISTED)) {
            p.child_after("in", Field::Value, |p| binary(p, 2));
            p.finish(clause, For);
        }
        p.child_after("if", Field::Condition, |p| binary(p, 2));
    }
    p.finish(start, Block);
    true
}
