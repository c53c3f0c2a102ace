//! The parser of Python. This file reads statements.
//!
//! Outside brackets [`Parser::is_restricted`] is set, and a line break ends an expression.

mod definitions;
mod expressions;
mod targets;

use symtrail_ast::prelude::*;

use definitions::{definition, import, import_from, type_alias};
use expressions::{expression, expressions, type_expression};
use targets::{assignment, case_pattern, is_assignment, targets, variable};

pub(super) static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "**=", "//=", "...", "**", "//", "->", ":=", "==", "!=", "<=", ">=", "<>", "+=", "-=", "*=", "/=", "%=", "&=",
        "|=", "^=", "@=",
    ],
};

/// A name belongs to its function, class or module, and the first assignment stands for the variable.
const ASSIGNED: Modifiers = Modifiers::FUNCTION_WIDE.union(Modifiers::HOISTED).union(Modifiers::REBINDS);

pub(super) fn file(p: &mut Parser) {
    p.restricted(|p| p.repeat(statement));
}

fn statement(p: &mut Parser) {
    let (start, indent) = (p.mark(), p.indent().unwrap_or(0));
    if matches!(p.ahead(1), "for" | "with") {
        p.eat("async");
    }
    match p.peek() {
        "@" | "def" | "class" => definition(p),
        "async" if p.ahead(1) == "def" => definition(p),
        "if" => conditional(p, indent),
        "while" => {
            p.child_after("while", Field::Condition, expression);
            suite(p, indent);
            p.finish(start, While);
        }
        "for" => {
            p.child_after("for", Field::Pattern, |p| targets(p, ASSIGNED));
            p.child_after("in", Field::Value, expressions);
            suite(p, indent);
            p.finish(start, For);
        }
        "with" => {
            p.bump();
            if p.at("(") && p.ahead(1) == ":" {
                p.list(Field::None, context)
            } else {
                p.separated(",", Field::None, context)
            }
            suite(p, indent);
            p.finish(start, Block);
        }
        // Such a clause may not run, or not to its end.
        "try" | "else" | "finally" | "except" => {
            let is_handler = p.at("except");
            p.bump();
            if is_handler && !p.at(":") {
                handler(p);
            }
            suite(p, indent);
            p.finish(start, Group);
        }
        "match" if opens_suite(p) => {
            p.child_after("match", Field::Value, expressions);
            indented(p, indent, case);
            p.finish(start, Match);
        }
        _ => simple_statements(p),
    }
}

/// Whether the line ends with a colon, which tells the soft keyword `match` from a name.
fn opens_suite(p: &mut Parser) -> bool {
    p.looks_like(|p| {
        while !p.starts_line(1) {
            p.bump();
        }
        p.at(":")
    })
}

fn suite(p: &mut Parser, indent: u16) {
    let start = p.mark();
    indented(p, indent, statement);
    p.finish(start, Block).field(Field::Body);
}

/// Reads a colon, and the lines after it that are indented more than `indent`.
fn indented(p: &mut Parser, indent: u16, item: fn(&mut Parser)) {
    if !p.at(":") {
        p.error();
        p.repeat_until(|p| p.at_line_start() || p.at(":"), |p| p.bump());
    }
    p.eat(":");
    p.nested(|p| p.repeat_until(|p| p.indent().is_some_and(|next| next <= indent), item));
}

/// Reads the arms in a loop, since a chain of `elif` can be very long.
fn conditional(p: &mut Parser, indent: u16) {
    let mut starts = Vec::new();
    while starts.is_empty() || (p.at("elif") && p.indent() == Some(indent)) {
        starts.push(p.mark());
        p.bump();
        p.child(Field::Condition, expression);
        suite(p, indent);
    }
    if p.indent() == Some(indent) && p.eat("else") {
        suite(p, indent);
        p.field(Field::Else);
    }
    while let Some(start) = starts.pop() {
        p.finish(start, If).field(if starts.is_empty() { Field::None } else { Field::Else });
    }
}

fn context(p: &mut Parser) {
    let start = p.mark();
    expression(p);
    if p.at("as") {
        p.field(Field::Value).finish(start, Unary(Operator::Enter)).field(Field::Value);
        p.child_after("as", Field::Pattern, |p| targets::target(p, ASSIGNED));
        p.finish(start, Let);
    }
}

/// The classes that a handler catches are the type of its variable.
fn handler(p: &mut Parser) {
    p.eat("*");
    let start = p.mark();
    expression(p);
    if p.last_kind() == Tuple {
        p.set_kind(Union);
    }
    if p.eat_any(&["as", ","]) {
        p.field(Field::Value).finish(start, Call).field(Field::Value);
        p.child(Field::Pattern, |p| variable(p, ASSIGNED));
        p.finish(start, Let);
    }
}

fn case(p: &mut Parser) {
    let (start, indent) = (p.mark(), p.indent().unwrap_or(0));
    if p.child_after("case", Field::Pattern, case_pattern) {
        p.child_after("if", Field::Condition, expression);
        suite(p, indent);
        p.finish(start, Arm);
    }
}

fn simple_statements(p: &mut Parser) {
    simple(p);
    while p.eat(";") && !p.at_line_start() {
        simple(p);
    }
}

fn simple(p: &mut Parser) {
    let has_value = |p: &Parser| !p.at_line_start() && !p.at(";");
    match p.peek() {
        "pass" => p.bump(),
        "import" => import(p),
        "from" => import_from(p),
        "return" => p.jump(Return, has_value, expressions),
        "break" | "continue" => _ = p.leaf(Jump),
        "raise" => p.jump(Jump, has_value, |p| {
            expressions(p);
            if !p.at_line_start() {
                p.child_after("from", Field::None, expression);
            }
        }),
        "assert" => {
            p.prefix(Operator::Assert, expression);
            p.child_after(",", Field::None, expression);
        }
        "global" | "nonlocal" => {
            p.bump();
            p.separated(",", Field::None, |p| variable(p, ASSIGNED | Modifiers::OUTER));
        }
        "type" if p.class_ahead(1) == TokenClass::Word && !p.starts_line(1) => type_alias(p),
        // `del`, and the statements of Python 2.
        "del" | "print" | "exec"
            if p.at("del")
                || matches!(p.class_ahead(1), TokenClass::Word | TokenClass::String)
                || p.ahead(1) == ">" =>
        {
            p.bump();
            while p.eat(">") {}
            if has_value(p) {
                expressions(p);
            }
        }
        _ if is_assignment(p) => assignment(p),
        _ => expressions(p),
    }
}

/// Reads `# type: T`, if that follows on the line.
fn type_comment(p: &mut Parser) {
    let rest = &p.text()[p.previous_end() as usize..];
    let Some(comment) = rest.trim_start_matches(' ').strip_prefix("# type:") else { return };
    let written = comment.split(['\n', '#']).next().unwrap_or("");
    let start = p.text().len() - comment.len();
    if !written.trim_start().starts_with("ignore")
        && p.embedded(Span::from(start..start + written.len()), type_expression)
    {
        p.field(Field::Type);
    }
}
