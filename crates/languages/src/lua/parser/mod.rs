//! The parser of Lua. This file reads statements.

mod expressions;

use std::sync::Arc;

use symtrail_ast::Tree;
use symtrail_ast::prelude::*;

use expressions::{at_require, expression, function_rest, postfix, required, table};

static LEXICON: Lexicon =
    Lexicon { syntax: &super::syntax::CODE, operators: &["...", "..", "::", "//", "==", "~=", "<="] };

/// An assignment to a name that no local has makes a global variable.
const ASSIGNED: Modifiers = Modifiers::GLOBAL.union(Modifiers::REBINDS).union(Modifiers::EXPORTED);

pub(crate) fn parse(text: Arc<str>) -> Tree {
    let tree = LEXICON.parse(text, |p| {
        if p.text().starts_with('#') {
            p.bump();
            p.repeat_until(|p| p.at_line_start(), |p| p.bump());
        }
        p.repeat(|p| statement(p, true));
    });
    tree.with_assignments(|_| false)
}

fn statements(p: &mut Parser) {
    p.nested(|p| p.repeat_until(|p| matches!(p.peek(), "end" | "else" | "elseif" | "until"), |p| statement(p, false)));
}

fn block(p: &mut Parser) {
    let start = p.mark();
    statements(p);
    p.finish(start, Block);
}

fn statement(p: &mut Parser, is_top_level: bool) {
    let start = p.mark();
    match p.peek() {
        ";" => p.bump(),
        "::" => p.skip(3),
        "break" => _ = p.leaf(Jump),
        "goto" if p.class_ahead(1) == TokenClass::Word => p.jump(Jump, |_| true, |p| p.bump()),
        "do" => loop_body(p),
        "if" => {
            let arm = |p: &mut Parser| {
                p.bump();
                p.child(Field::Condition, expression);
                p.expect("then");
                p.child(Field::Body, block);
            };
            p.conditional_chain(
                arm,
                |p| p.at("elseif"),
                |p| {
                    if p.eat("else") {
                        block(p)
                    }
                },
            );
            p.expect("end");
        }
        "while" => {
            p.child_after("while", Field::Condition, expression);
            p.child(Field::Body, loop_body);
            p.finish(start, While);
        }
        // The condition sees the locals of the body.
        "repeat" => {
            p.bump();
            statements(p);
            p.child_after("until", Field::Condition, expression);
            p.finish(start, Block);
        }
        "for" => p.scoped(for_loop),
        "return" => {
            p.bump();
            if !p.at_end() && !matches!(p.peek(), ";" | "end" | "else" | "elseif" | "until") {
                p.child(Field::Value, |p| value(p, is_top_level));
                while p.child_after(",", Field::None, expression) {}
            }
            // What a file returns is what `require` gives.
            if is_top_level {
                p.finish(start, Declaration(Kind::Alias))
                    .with(Modifiers::WHOLE_MODULE | Modifiers::REEXPORT | Modifiers::EXPORTED)
            } else {
                p.finish(start, Return)
            };
        }
        "function" => function(p, start, Modifiers::GLOBAL | Modifiers::EXPORTED),
        "local" if p.ahead(1) == "function" => {
            p.bump();
            function(p, start, Modifiers::empty());
        }
        "local" => {
            p.bump();
            assignment(p, start, Modifiers::empty(), is_top_level);
        }
        _ if p.at_name() && matches!(p.ahead(1), "=" | ",") => assignment(p, start, ASSIGNED, is_top_level),
        _ if field(p, is_top_level) => {}
        _ => {
            p.separated(",", Field::Pattern, postfix);
            if p.eat("=") {
                p.separated(",", Field::Value, expression);
                p.finish(start, Assign);
            } else if p.last_kind() == Call || p.last_kind() == ModulePath {
                p.field(Field::None);
            } else {
                p.error();
            }
        }
    }
}

/// The fields of a table that a top-level statement gives to a name are in the outline.
fn value(p: &mut Parser, is_top_level: bool) {
    if is_top_level && p.at("{") && p.class_ahead(1) != TokenClass::Punctuation {
        table(p, true)
    } else {
        expression(p)
    }
}

fn loop_body(p: &mut Parser) {
    p.expect("do");
    block(p);
    p.expect("end");
}

fn for_loop(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.child(Field::Pattern, |p| variables(p, Modifiers::empty()));
    let kind = if p.at("in") { For } else { Let };
    p.bump();
    p.separated(",", Field::Value, expression);
    p.child(Field::Body, loop_body);
    p.finish(start, kind);
}

fn variables(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    p.separated(",", Field::Argument, |p| {
        let start = p.mark();
        if !modifiers.is_empty() && matches!(p.ahead(1), "." | "[") {
            return postfix(p);
        }
        name(p);
        p.finish(start, Declaration(Kind::Variable)).with(modifiers | Modifiers::IN_PATTERN);
    });
    p.finish(start, Tuple).with(Modifiers::IN_PATTERN);
}

/// Reads a variable's name, with any `<const>` or `<close>`.
fn name(p: &mut Parser) {
    p.declared_name();
    if p.at("<") {
        p.skip(3);
    }
}

fn assignment(p: &mut Parser, start: Mark, modifiers: Modifiers, is_top_level: bool) {
    if p.ahead(1) == "," || p.ahead(4) == "," && p.ahead(1) == "<" {
        p.child(Field::Pattern, |p| variables(p, modifiers));
        let values = p.mark();
        if p.eat("=") {
            p.separated(",", Field::Argument, expression);
            p.finish(values, Tuple).field(Field::Value);
        }
        p.finish(start, Let);
        return;
    }
    name(p);
    let mut kind = Kind::Variable;
    if p.eat("=") {
        let is_import = at_require(p) && !matches!(p.ahead(2), "." | ":" | "(" | "[" | "{") && p.attempt(required);
        if is_import {
            kind = Kind::Alias
        } else {
            value(p, is_top_level)
        }
        p.field(Field::Value);
    }
    p.finish(start, Declaration(kind)).with(modifiers);
}

/// Reads `a.b.c = value` as a declaration, if it is at the top level or the value is a function.
fn field(p: &mut Parser, is_top_level: bool) -> bool {
    const MAX_PARTS: usize = 8;
    let dots = (0..MAX_PARTS).take_while(|part| p.ahead(2 * part + 1) == ".").count();
    let is_next = p.at_name()
        && dots > 0
        && p.ahead(2 * dots + 1) == "="
        && (is_top_level || p.ahead(2 * dots + 2) == "function");
    if is_next {
        let start = p.mark();
        qualified_name(p);
        p.child_after("=", Field::Value, |p| value(p, is_top_level));
        p.finish(start, Declaration(Kind::Field)).with(Modifiers::STATIC);
    }
    is_next
}

/// Reads `a.b.c` or `a.b:c` as the receiver and the name of a declaration. Returns the mark before the name.
fn qualified_name<'t>(p: &mut Parser<'t>) -> &'t str {
    let (start, mut mark) = (p.mark(), "");
    if matches!(p.ahead(1), "." | ":") {
        p.leaf(Name);
        while p.at(".") && matches!(p.ahead(2), "." | ":") {
            p.member(start, Member);
        }
        mark = p.peek();
        p.field(Field::Receiver).bump();
    }
    p.declared_name();
    mark
}

fn function(p: &mut Parser, start: Mark, reach: Modifiers) {
    p.bump();
    let modifiers = match qualified_name(p) {
        "" => reach,
        "." => Modifiers::STATIC,
        _ => Modifiers::empty(),
    };
    function_rest(p);
    p.finish(start, Declaration(Kind::Function)).with(modifiers);
}
