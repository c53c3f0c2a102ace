//! The parser of TypeScript and JavaScript, with JSX. This file reads statements.
//!
//! Types are read in JavaScript too, where they are Flow's, except where they would clash with its own syntax.

mod declarations;
mod expressions;
mod jsx;
mod members;
mod modules;
mod types;

use symtrail_ast::prelude::*;

use declarations::{binding, declaration, variables};
use expressions::{expression, sequence};

pub(super) static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "...", "===", "!==", "**=", "&&=", "||=", "??=", "=>", "&&", "||", "??", "?.", "**", "++", "--", "==", "!=",
        "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    ],
};

/// The bit of [`Parser::variant`] for TypeScript.
pub(super) const TYPED: u8 = 1;
/// The bit for a file that may have JSX.
pub(super) const MARKUP: u8 = 2;

pub(super) fn file(p: &mut Parser, variant: u8) {
    p.variant = variant;
    p.repeat(statement);
}

fn is_typed(p: &Parser) -> bool {
    p.variant & TYPED != 0
}

fn block(p: &mut Parser) {
    p.block(statement);
}

fn nested(p: &mut Parser) {
    p.nested(statement);
}

fn statement(p: &mut Parser) {
    let start = p.mark();
    let has_value = |p: &Parser| !p.at_line_start() && !p.at(";");
    match p.peek() {
        "{" => return block(p),
        ";" | "debugger" => return p.bump(),
        "if" => return p.if_chain(conditional, statement),
        "while" | "with" => {
            conditional(p);
            p.finish(start, While);
            return;
        }
        "for" => return p.scoped(for_loop),
        // The body of `do` is followed by what reads as a loop of its own.
        "do" | "try" | "finally" | "catch" => {
            p.bump();
            return p.scoped(|p| clause(p, start));
        }
        "switch" => return p.scoped(switch),
        "return" => p.jump(Return, has_value, sequence),
        "throw" => p.jump(Jump, has_value, sequence),
        "break" | "continue" => p.jump(Jump, |p| p.at_name() && !p.at_line_start(), |p| p.bump()),
        "import" if !matches!(p.ahead(1), "(" | ".") => modules::import(p),
        // A label.
        _ if p.at_name() && p.ahead(1) == ":" => return (0..2).for_each(|_| p.bump()),
        _ => {
            members::decorators(p);
            if p.at("export") {
                modules::export(p, start);
            } else if !declaration(p, start, Modifiers::empty()) {
                p.separated(",", Field::None, |p| {
                    if is_typed(p) || !modules::assigned_definition(p) {
                        expression(p)
                    }
                });
                if !p.at_line_start() && !p.at(";") {
                    p.error();
                }
            }
        }
    }
    p.eat(";");
}

/// Reads code that may not run, or not to its end.
fn clause(p: &mut Parser, start: Mark) {
    if p.at("(") && p.ahead(1) == "{" {
        p.list(Field::None, members::parameter);
    }
    nested(p);
    p.finish(start, Group);
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.child(Field::Condition, |p| p.inside(sequence));
    p.child(Field::Body, nested);
}

fn for_loop(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.eat("await");
    let mut kind = While;
    p.inside(|p| {
        let keyword = usize::from(matches!(p.peek(), "const" | "let" | "var" | "using"));
        if !matches!(p.ahead(keyword + 1), "of" | "in") {
            if keyword > 0 {
                variables(p, Modifiers::empty());
            }
            return p.repeat(|p| {
                if !p.eat(";") {
                    sequence(p)
                }
            });
        }
        if keyword > 0 {
            let modifiers = declarations::keyword(p);
            p.child(Field::Pattern, |p| binding(p, modifiers));
        } else {
            expressions::postfix(p);
        }
        kind = if p.at("of") { For } else { While };
        p.bump();
        p.child(Field::Value, sequence);
    });
    p.child(Field::Body, nested);
    p.finish(start, kind);
}

/// Labels with no statements between them make one arm.
fn switch(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.child(Field::Value, |p| p.inside(sequence));
    let is_label = |p: &Parser| p.at("case") || (p.at("default") && p.ahead(1) == ":");
    p.inside(|p| {
        p.repeat(|p| {
            let arm = p.mark();
            while is_label(p) {
                if !p.child_after("case", Field::Pattern, |p| p.restricted(sequence)) {
                    p.leaf(Group).field(Field::Else);
                }
                p.expect(":");
            }
            let body = p.mark();
            p.repeat_until(is_label, statement);
            p.finish(body, Block).field(Field::Body).finish(arm, Arm);
        });
    });
    p.finish(start, Match);
}
