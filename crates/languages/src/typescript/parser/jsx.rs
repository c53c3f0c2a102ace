//! JSX. An element is a call of its component, with a record of its attributes.

use symtrail_ast::prelude::*;

use super::expressions::spreadable;
use super::types::ty;

pub(super) fn element(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let is_component = tag(p);
    if is_component {
        p.try_type_arguments(start, ty, |_| true);
        p.field(Field::Value);
    }
    let attributes = p.mark();
    p.repeat_until(|p| matches!(p.peek(), ">" | "/"), |p| p.child(Field::Argument, attribute));
    p.finish(attributes, Record).field(Field::Argument);
    let is_empty = p.eat("/");
    p.expect(">");
    if !is_empty {
        p.repeat_until(|p| p.at("<") && p.ahead(1) == "/", child);
        if p.expect("<") && p.expect("/") {
            tag(p);
            p.expect(">");
        }
    }
    p.finish(start, Call);
}

/// Reads the name of a component. That of a built-in element is skipped.
fn tag(p: &mut Parser) -> bool {
    let is_component = p.at_word() && (!p.peek().starts_with(char::is_lowercase) || p.ahead(1) == ".");
    if is_component {
        p.dotted(if p.at("this") { This } else { Name });
    } else if p.at_word() {
        p.bump();
        skip_hyphenated(p);
    }
    is_component
}

fn skip_hyphenated(p: &mut Parser) {
    while p.eat_any(&["-", ":"]) {
        p.bump();
    }
}

fn attribute(p: &mut Parser) {
    if p.at("{") {
        return embedded(p);
    }
    let start = p.mark();
    p.declared_name();
    skip_hyphenated(p);
    p.child_after("=", Field::Value, |p| match p.peek() {
        "{" => embedded(p),
        "<" => p.nested(element),
        // The lexer leaves a value that spans lines as code.
        quote @ ("\"" | "'") => {
            p.bump();
            p.skip_until(&[quote, ">"]);
            p.eat(quote);
        }
        _ => _ = p.literal(spreadable),
    });
    p.finish(start, Entry);
}

fn embedded(p: &mut Parser) {
    p.inside(|p| {
        if !p.at_end() {
            spreadable(p)
        }
    });
}

fn child(p: &mut Parser) {
    match p.peek() {
        "{" => embedded(p),
        "<" => p.nested(element),
        // Brackets in the text may hold more elements.
        "(" | "[" => p.inside(|p| p.repeat(child)),
        _ => p.bump(),
    }
}
