//! Functions, classes, aliases and imports.

use symtrail_ast::prelude::*;

use super::expressions::{argument, expression, type_expression};
use super::suite;

/// The value of [`Parser::variant`] directly inside a class.
const IN_CLASS: u8 = 1;

pub(super) fn definition(p: &mut Parser) {
    let (start, indent) = (p.mark(), p.indent().unwrap_or(0));
    let mut modifiers = Modifiers::FUNCTION_WIDE;
    let mut receiver = if p.variant == IN_CLASS { Modifiers::SELF } else { Modifiers::empty() };
    while p.child_after("@", Field::Decorator, expression) {
        match p.last_text().rsplit('.').next().unwrap_or("") {
            "overload" => modifiers |= Modifiers::DECLARED,
            "staticmethod" => receiver = Modifiers::empty(),
            "classmethod" => receiver |= Modifiers::STATIC,
            "setter" | "getter" | "deleter" => modifiers |= Modifiers::ACCESSOR,
            name if name.ends_with("property") => modifiers |= Modifiers::ACCESSOR,
            _ => {}
        }
    }
    let start = p.restart(start);
    modifiers.set(Modifiers::ASYNC, p.eat("async"));
    let kind = match p.peek() {
        "class" => Kind::Class,
        "def" => Kind::Function,
        _ => return p.error(),
    };
    p.bump();
    if matches!(p.peek(), "__new__" | "__init_subclass__" | "__class_getitem__") {
        receiver |= Modifiers::STATIC;
    }
    p.declared_name();
    type_parameters(p);
    if kind == Kind::Function {
        p.inside(|p| parameters(p, receiver, true));
        p.child_after("->", Field::Type, type_expression);
    } else if p.at("(") {
        p.inside(|p| {
            p.repeat(|p| {
                argument(p);
                p.field(if matches!(p.last_kind(), Entry | Unary(_)) { Field::None } else { Field::Base }).eat(",");
            });
        });
    }
    let outer = std::mem::replace(&mut p.variant, if kind == Kind::Class { IN_CLASS } else { 0 });
    suite(p, indent);
    p.variant = outer;
    p.finish(start, Declaration(kind)).with(modifiers);
}

/// Reads parameters up to the end of the brackets or, in a lambda, up to the colon. The first gets `receiver`.
pub(super) fn parameters(p: &mut Parser, mut receiver: Modifiers, are_typed: bool) {
    p.repeat_until(
        |p| !are_typed && (p.at(":") || (p.is_restricted && p.at_line_start())),
        |p| {
            let start = p.mark();
            let modifiers = match p.peek() {
                _ if p.eat_any(&[",", "/"]) => return,
                _ if p.eat("*") => Modifiers::REST,
                _ if p.eat("**") => Modifiers::NAMED_REST,
                _ => std::mem::take(&mut receiver),
            };
            if !p.at_name() {
                return;
            }
            p.declared_name();
            if are_typed {
                p.child_after(":", Field::Type, type_expression);
            }
            p.child_after("=", Field::Value, |p| p.nested(expression));
            p.finish(start, Declaration(Kind::Parameter)).with(modifiers).field(Field::Parameter);
        },
    );
}

fn type_parameters(p: &mut Parser) {
    if p.at("[") {
        p.list(Field::TypeParameter, |p| {
            let start = p.mark();
            p.eat_any(&["*", "**"]);
            p.declared_name();
            p.child_after(":", Field::Base, type_expression);
            p.child_after("=", Field::Value, type_expression);
            p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
        });
    }
}

pub(super) fn type_alias(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.declared_name();
    type_parameters(p);
    p.child_after("=", Field::Type, type_expression);
    p.finish(start, Declaration(Kind::Type)).with(Modifiers::FUNCTION_WIDE);
}

pub(super) fn import(p: &mut Parser) {
    p.bump();
    p.separated(",", Field::None, |p| imported(p, Modifiers::BINDS_ROOT));
}

pub(super) fn import_from(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let path = p.mark();
    while p.eat_any(&[".", "..."]) {}
    // The lexer takes the keyword in `from .import a` for a member, so it is told by its text.
    let has_name = p.at_word() && !p.at("import");
    // The dots may be none, and then stand for the search path.
    p.finish(path, ModulePath);
    if has_name {
        p.field(Field::Value).declared_name();
        p.finish(path, Member);
    }
    while p.at(".") {
        p.member(path, Member);
    }
    p.field(Field::Value).expect("import");
    if p.at("*") {
        p.leaf(Declaration(Kind::Alias)).with(Modifiers::WILDCARD | Modifiers::FUNCTION_WIDE);
    } else if p.at("(") {
        p.list(Field::None, |p| imported(p, Modifiers::empty()));
    } else {
        p.separated(",", Field::None, |p| imported(p, Modifiers::empty()));
    }
    p.finish(start, Import);
}

fn imported(p: &mut Parser, mut modifiers: Modifiers) {
    let start = p.mark();
    p.child(Field::Value, |p| p.dotted(ImportedName));
    if p.eat("as") {
        p.declared_name();
        modifiers = Modifiers::empty();
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers | Modifiers::FUNCTION_WIDE);
}
