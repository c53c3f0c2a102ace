//! Attributes and macro calls. Macros are not expanded, but most take ordinary code, which is read as such.

use symtrail_ast::prelude::*;

use super::expressions::{arm_head, expression, statement};
use super::types::path;

/// What these hold is a template or text, and defines nothing.
const QUOTING_MACROS: [&str; 7] =
    ["quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg", "cfg_attr"];

pub(super) fn attributes(p: &mut Parser) {
    while p.at("#") && matches!((p.ahead(1), p.ahead(2)), ("[", _) | ("!", "[")) {
        p.bump();
        p.eat("!");
        p.tolerantly(|p| p.inside(|p| p.child(Field::Decorator, attribute)));
    }
}

fn attribute(p: &mut Parser) {
    let start = p.mark();
    let is_derive = p.at("derive");
    p.child(Field::Value, path);
    if is_derive {
        p.list(Field::Argument, attribute);
    } else if !p.child_after("=", Field::Argument, expression) && p.class() == TokenClass::Open {
        p.bump();
    }
    p.finish(start, MacroCall);
}

/// Reads `!(…)` after the path that has been read since `start`.
pub(super) fn macro_call(p: &mut Parser, start: Mark) {
    let name = p.last_text().rsplit("::").next().unwrap_or("");
    p.field(Field::Value).bump();
    if QUOTING_MACROS.contains(&name) {
        p.bump();
    } else {
        let arguments = if name.ends_with("matches") { matched } else { arguments };
        p.tolerantly(|p| p.in_context(Modifiers::empty(), |p| p.inside(arguments)));
    }
    p.finish(start, MacroCall);
}

/// Reads the rules of a macro. Only their `impl` blocks are kept, without the bodies of functions.
pub(super) fn template(p: &mut Parser) {
    let outer = std::mem::replace(&mut p.variant, super::IN_TEMPLATE);
    p.tolerantly(|p| {
        p.inside(|p| {
            p.repeat(|p| match p.peek() {
                "impl" if p.at_line_start() || p.text()[..p.span().start as usize].trim_end().ends_with('{') => {
                    super::item(p, p.mark());
                }
                _ if p.class() == TokenClass::Open => template(p),
                _ => p.bump(),
            })
        })
    });
    p.variant = outer;
}

fn arguments(p: &mut Parser) {
    p.repeat(|p| match p.peek() {
        "," | ";" | "=>" | ":" | "else" => p.bump(),
        // An arm of `cfg_if!`, whose items belong to the module around it.
        "if" if p.ahead(1) == "#" => {
            p.skip_until(&["{"]);
            p.inside(arguments);
            if p.eat("else") && p.at("{") {
                p.inside(arguments);
            }
        }
        // Among items, this is most likely a field of a struct that the macro makes.
        _ if p.variant != super::IN_FUNCTION
            && p.at_name()
            && p.ahead(1) == ":"
            && p.class_ahead(2) == TokenClass::Word =>
        {
            let start = p.mark();
            p.declared_name();
            p.child_after(":", Field::Type, super::ty);
            p.finish(start, Declaration(Kind::Field));
        }
        _ if p.at_name() && p.ahead(1) == "=" => p.named_argument("=", expression),
        _ => p.child(Field::Argument, statement),
    });
}

/// Reads `value, pattern if guard`.
fn matched(p: &mut Parser) {
    let start = p.mark();
    p.child(Field::Value, expression);
    if p.eat(",") {
        let arm = p.mark();
        arm_head(p);
        p.finish(arm, Arm);
    }
    p.finish(start, Match);
    arguments(p);
}
