//! Calls, whose parentheses may be left out, and blocks.

use symtrail_ast::prelude::*;

use super::definitions::{method_name, parameter};
use super::expressions::{expression, operand, primary, skip_heredocs};
use super::{guarded_statements, statements};

pub(super) fn postfix(p: &mut Parser) {
    let start = p.mark();
    let mut is_callable = p.at_name() || matches!(p.peek(), "super" | "yield");
    primary(p);
    loop {
        if std::mem::take(&mut is_callable) {
            call(p, start);
        }
        match p.peek() {
            "." | "&." if p.ahead(1) == "(" => p.bump(),
            "." | "&." => member(p, start, Member),
            "::" if p.touches_previous() => {
                let is_constant = p.ahead(1).starts_with(char::is_uppercase) && p.ahead(2) != "(";
                member(p, start, if is_constant { Path } else { Member });
            }
            "[" if !p.at_line_start() => {
                p.field(Field::Value).inside(arguments);
                p.finish(start, Index);
                if !p.at("do") {
                    continue;
                }
            }
            _ => break,
        }
        is_callable = true;
    }
}

fn member(p: &mut Parser, start: Mark, kind: NodeKind) {
    p.field(Field::Value).bump();
    skip_heredocs(p);
    if p.at_word() {
        p.declared_name();
        if at_suffix(p) {
            p.bump();
        }
    } else if p.at_end() {
        p.error();
    } else {
        method_name(p);
    }
    p.finish(start, kind);
}

/// Whether the `?` or `!` that ends the name of a method is next.
pub(super) fn at_suffix(p: &Parser) -> bool {
    matches!(p.peek(), "?" | "!") && p.touches_previous()
}

/// Reads any arguments and block of the method that has been read since `start`.
fn call(p: &mut Parser, start: Mark) {
    let is_constant = matches!(p.last_kind(), Name | Path)
        && p.text()[..p.previous_end() as usize]
            .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .is_some_and(|word| word.starts_with(char::is_uppercase));
    let has_parentheses = p.at("(") && p.touches_previous();
    let is_command =
        !has_parentheses && starts_argument(p) && !(is_constant && p.class() != TokenClass::String && !p.at_name());
    let at_block =
        |p: &Parser| !p.at_line_start() && if p.at("{") { !is_command } else { p.at("do") && !p.is_restricted };
    if !has_parentheses && !is_command && !at_block(p) {
        return;
    }
    p.field(Field::Value);
    if has_parentheses {
        p.inside(arguments);
    } else if is_command {
        p.nested(|p| p.restricted(|p| p.separated(",", Field::Argument, argument)));
    }
    if at_block(p) || (p.at("{") && !p.at_line_start()) {
        p.child(Field::Argument, block);
    }
    p.finish(start, Call);
}

/// Whether an argument without parentheses is next. Where a sign could be an operator, Ruby goes by the spacing:
/// `puts -a` passes an argument, and `b - a` subtracts.
pub(super) fn starts_argument(p: &Parser) -> bool {
    let is_attached = || !p.text()[p.span().end as usize..].starts_with([' ', '\n', '=']);
    match p.class() {
        _ if p.at_line_start() => false,
        TokenClass::Word | TokenClass::Number | TokenClass::String => true,
        TokenClass::Keyword => matches!(
            p.peek(),
            "nil" | "true" | "false" | "self" | "not" | "def" | "class" | "case" | "begin" | "super" | "yield"
        ),
        _ if p.touches_previous() => matches!(p.peek(), "@" | "$"),
        _ if matches!(p.peek(), "@" | "$" | "->" | "(" | "[" | "!" | "~") => true,
        _ => matches!(p.peek(), ":" | "::" | "-" | "+" | "*" | "**" | "&" | "?") && is_attached(),
    }
}

/// Reads arguments, elements or entries to the end of their brackets.
pub(super) fn arguments(p: &mut Parser) {
    p.repeat(|p| {
        skip_heredocs(p);
        if !p.at_end() && !p.eat(",") {
            p.child(Field::Argument, argument);
            if !p.at(",") && !p.at_line_start() {
                p.error();
            }
        }
    });
}

/// Reads `value`, `key: value` or `key => value`.
pub(super) fn argument(p: &mut Parser) {
    skip_heredocs(p);
    let start = p.mark();
    let after = &p.text()[p.span().end as usize..];
    let after = after.strip_prefix(['?', '!']).unwrap_or(after);
    if p.at_word() && after.starts_with(':') && !after.starts_with("::") {
        p.declared_name();
        p.skip(1 + usize::from(at_suffix(p)));
    } else {
        expression(p);
        let is_quoted_key = p.at(":") && p.touches_previous() && matches!(p.last_kind(), Literal(_));
        if !is_quoted_key && (!p.at("=>") || p.at_line_start()) {
            return;
        }
        p.field(Field::Key).bump();
    }
    // The value may be left out, if a variable of that name has it.
    if !p.at_end() && !matches!(p.peek(), "," | "end") {
        p.child(Field::Value, |p| p.nested(expression));
    }
    p.finish(start, Entry);
}

/// Reads `{ |a| … }` or `do |a| … end`.
pub(super) fn block(p: &mut Parser) {
    let start = p.mark();
    block_rest(p);
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
}

pub(super) fn lambda(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if p.at("(") {
        p.inside(|p| parameters(p, ""));
    } else if !p.at("{") && !p.at("do") {
        p.separated(",", Field::Parameter, |p| parameter(p, primary));
    }
    block_rest(p);
    p.finish(start, Declaration(Kind::Function)).with(Modifiers::LAMBDA);
}

fn block_rest(p: &mut Parser) {
    let read = |p: &mut Parser, body: fn(&mut Parser)| {
        if !p.eat("||") && p.eat("|") {
            parameters(p, "|");
            p.expect("|");
        }
        let start = p.mark();
        body(p);
        p.finish(start, Block).field(Field::Body);
    };
    if p.at("{") {
        p.inside(|p| read(p, statements));
    } else if p.expect("do") {
        read(p, guarded_statements);
    }
}

fn parameters(p: &mut Parser, closer: &str) {
    while !p.at(closer) {
        p.eat(";");
        p.child(Field::Parameter, |p| parameter(p, if closer.is_empty() { expression } else { operand }));
        if !p.eat(",") && !p.at(";") {
            break;
        }
    }
}
