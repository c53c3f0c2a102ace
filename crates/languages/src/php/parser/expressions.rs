//! Expressions.

use symtrail_ast::prelude::*;

use super::statements::at_statement_end;
use super::{ASSIGNED, attributes, class_name, class_rest, function, path, variable};

pub(super) fn expression(p: &mut Parser) {
    binary(p, 0);
}

fn binary(p: &mut Parser, least: u8) {
    p.binary(least, unary, operator, |p| {
        if p.at("$") || p.at("(") { p.nested(unary) } else { p.child(Field::Type, class_name) }
    });
}

pub(super) fn parenthesized(p: &mut Parser) {
    if p.at("(") { p.inside(expression) } else { _ = p.missing() }
}

pub(super) fn argument(p: &mut Parser) {
    p.named_argument(":", expression);
}

fn operator(p: &Parser, text: &str) -> Option<(u8, NodeKind)> {
    let (precedence, operator) = match text {
        _ if at_statement_end(p) => return None,
        // The colon is left for `unary` to skip.
        "?" if p.ahead(1) == ":" => (2, Operator::Coalesce),
        "?" => return Some((2, If)),
        "instanceof" => return Some((14, Is)),
        "??=" => return Some((1, Assign)),
        "or" | "xor" | "OR" | "XOR" => (0, Operator::Or),
        "and" | "AND" => (0, Operator::And),
        "??" => (3, Operator::Coalesce),
        ".=" | "**=" => (1, Operator::Arithmetic),
        "<>" | "<=>" => (6, Operator::Compare),
        "." | "|>" => (10, Operator::Arithmetic),
        "**" => (13, Operator::Arithmetic),
        _ => return Parser::common_operator(text),
    };
    Some((precedence, Binary(operator)))
}

fn unary(p: &mut Parser) {
    if p.at(":") && p.text()[..p.previous_end() as usize].ends_with('?') {
        p.bump();
    }
    let start = p.mark();
    let has_value = |p: &Parser| !at_statement_end(p) && !p.at(",");
    match p.peek() {
        "!" => p.prefix(Operator::Not, |p| binary(p, 14)),
        "-" | "+" | "~" | "++" | "--" | "@" | "&" | "clone" => p.prefix(Operator::Same, unary),
        "..." => p.jump(Unary(Operator::Spread), has_value, unary),
        "print" => p.jump(Group, has_value, expression),
        "throw" => p.jump(Jump, has_value, expression),
        "yield" => p.jump(Unary(Operator::Yield), has_value, |p| {
            if p.at("from") { p.prefix(Operator::Spread, expression) } else { element(p) }
        }),
        "require" | "require_once" | "include" | "include_once" => p.jump(Group, has_value, included),
        "(" if at_cast(p) => {
            p.list(Field::Type, class_name);
            p.child(Field::Value, |p| p.nested(unary));
            p.finish(start, Cast);
        }
        "$" if p.ahead(2) == "=" && p.class_ahead(1) == TokenClass::Word => {
            p.bump();
            p.declared_name();
            p.child_after("=", Field::Value, |p| p.nested(|p| binary(p, 1)));
            p.finish(start, Declaration(Kind::Variable)).with(ASSIGNED);
        }
        "[" | "list" if p.ahead(1 + usize::from(p.at("list"))) == "=" => {
            p.child(Field::Pattern, target);
            p.child_after("=", Field::Value, |p| p.nested(|p| binary(p, 1)));
            p.finish(start, Let);
        }
        _ => postfix(p),
    }
}

fn at_cast(p: &Parser) -> bool {
    let rest = p.text()[p.span().end as usize..].trim_start_matches(' ');
    let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    let is_type = matches!(
        &rest[..length],
        "int"
            | "integer"
            | "bool"
            | "boolean"
            | "float"
            | "double"
            | "real"
            | "string"
            | "binary"
            | "array"
            | "object"
            | "unset"
            | "void"
    );
    is_type && rest[length..].trim_start_matches(' ').starts_with(')')
}

/// The string that ends the path of an included file is all that can be known of it.
fn included(p: &mut Parser) {
    if p.at("(") && !matches!(p.ahead(1), "." | "->") {
        return p.inside(included);
    }
    let start = p.mark();
    let is_last = |p: &Parser| {
        p.string_contents().is_some() && matches!(p.ahead(1), "" | ";") && p.class_ahead(1) != TokenClass::String
    };
    p.separated(".", Field::None, |p| if is_last(p) { _ = p.leaf(ModulePath) } else { binary(p, 11) });
    p.finish(start, Group);
}

/// Reads what `foreach` or a destructuring assigns to.
pub(super) fn target(p: &mut Parser) {
    let start = p.mark();
    let length = 2 + usize::from(p.at("&"));
    if p.eat("list") || p.at("[") {
        p.list(Field::Argument, |p| match p.peek() {
            "," => _ = p.imply(Group),
            _ if p.ahead(1) == "=>" => {
                let entry = p.mark();
                p.child(Field::Key, postfix);
                p.child_after("=>", Field::Value, target);
                p.finish(entry, Entry).with(Modifiers::IN_PATTERN);
            }
            _ => p.separated("=>", Field::None, target),
        });
        p.finish(start, Tuple);
    } else if p.ahead(length - 2) == "$" && matches!(p.ahead(length), "" | "," | "=>") {
        variable(p, ASSIGNED);
    } else {
        return unary(p);
    }
    p.with(Modifiers::IN_PATTERN);
}

fn postfix(p: &mut Parser) {
    let start = p.mark();
    primary(p);
    suffixes(p, start, true);
}

fn suffixes(p: &mut Parser, start: Mark, takes_calls: bool) {
    while !at_statement_end(p) {
        match (p.peek(), p.ahead(1)) {
            ("(", _) if takes_calls => p.call(start, Call, argument),
            ("[", _) => p.call(start, Index, expression),
            ("++" | "--", _) => p.bump(),
            ("::", "class") => {
                p.field(Field::Value).skip(2);
                p.finish(start, Literal(LiteralKind::String));
            }
            // A static property.
            ("::", "$") if p.class_ahead(2) == TokenClass::Word && (p.ahead(3) != "(" || !takes_calls) => {
                p.field(Field::Value).skip(2);
                p.declared_name();
                p.finish(start, Member);
            }
            // A member whose name is computed.
            ("->" | "?->" | "::", "$" | "{") => {
                p.bump();
                if p.at("{") {
                    p.inside(expression)
                } else {
                    p.nested(primary)
                }
                p.finish(start, Group);
            }
            ("->" | "?->" | "::", _) => p.member(start, Member),
            _ => break,
        }
    }
}

fn primary(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if matches!(p.ahead(1), "function" | "fn") {
        p.eat("static");
    }
    let next = p.peek();
    let is_word = |word: &str| next.eq_ignore_ascii_case(word);
    match p.peek() {
        "(" => parenthesized(p),
        "$" => {
            p.bump();
            match p.peek() {
                "this" => _ = p.leaf(This),
                "$" => p.nested(primary),
                "{" => p.inside(expression),
                _ if p.at_word() => _ = p.leaf(Name),
                _ => _ = p.missing(),
            }
        }
        "[" => array(p),
        _ if is_word("array") && p.ahead(1) == "(" => array(p),
        "function" | "fn" => {
            function(p);
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
        }
        "new" => creation(p),
        "match" if p.ahead(2) == "{" => match_expression(p),
        "define" if p.ahead(1) == "(" && p.attempt(defined_constant) => {}
        _ if is_word("null") => _ = p.leaf(Literal(LiteralKind::Null)),
        _ if is_word("true") || is_word("false") => _ = p.leaf(Literal(LiteralKind::Boolean)),
        // The prefix of a binary string.
        "b" if p.class_ahead(1) == TokenClass::String => {
            p.bump();
            p.literal(expression);
        }
        _ if p.literal(expression) => {}
        _ if p.ahead(1) == "::" => class_name(p),
        _ => path(p, Name),
    }
}

fn array(p: &mut Parser) {
    let start = p.mark();
    if p.at_word() {
        p.bump();
    }
    p.list(Field::Argument, |p| {
        if !p.at(",") {
            element(p)
        }
    });
    p.finish(start, Collection(Builtin::Array));
}

/// A key leaves its node beside the value, which alone is the element.
fn element(p: &mut Parser) {
    p.separated("=>", Field::None, expression);
}

fn creation(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let class = p.mark();
    attributes(p);
    if p.ahead(1) == "class" {
        p.eat("readonly");
    }
    if p.eat("class") {
        if p.at("(") {
            p.list(Field::None, argument);
        }
        class_rest(p);
        p.finish(class, Declaration(Kind::Class)).field(Field::Body);
    } else {
        if p.at("$") || p.at("(") {
            p.nested(primary)
        } else {
            class_name(p)
        }
        suffixes(p, class, false);
        p.field(Field::Value);
        if p.at("(") {
            p.list(Field::Argument, argument);
        }
    }
    p.finish(start, New);
}

fn match_expression(p: &mut Parser) {
    let start = p.mark();
    p.child_after("match", Field::Value, parenthesized);
    p.list(Field::None, |p| {
        let arm = p.mark();
        p.separated(",", Field::None, |p| {
            if !p.eat("default") && !p.at("=>") {
                expression(p)
            }
        });
        p.child_after("=>", Field::Body, expression);
        p.finish(arm, Arm);
    });
    p.finish(start, Match);
}

/// Reads `define('NAME', value)`.
fn defined_constant(p: &mut Parser) -> bool {
    let start = p.mark();
    p.bump();
    p.inside(|p| {
        let is_plain = |name: &Span| name.of(p.text()).chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let Some(name) = p.string_contents().filter(is_plain) else { return p.error() };
        p.insert(Identifier, name).field(Field::Name).bump();
        p.child_after(",", Field::Value, expression);
        p.child_after(",", Field::None, |p| {
            if !p.at_end() {
                expression(p)
            }
        });
    });
    p.finish(start, Declaration(Kind::Constant)).with(Modifiers::GLOBAL);
    true
}
