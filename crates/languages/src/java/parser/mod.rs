//! The parser of Java. This file reads declarations and types.

mod expressions;
mod statements;

use symtrail_ast::prelude::*;

use expressions::{arguments, initializer};
use statements::block;

pub(super) static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "...", "::", "->", "&&", "||", "++", "--", "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
    ],
};

pub(super) const PRIMITIVES: [&str; 9] = ["boolean", "byte", "char", "short", "int", "long", "float", "double", "void"];

pub(super) fn file(p: &mut Parser) {
    let start = p.mark();
    let has_package = p.attempt(|p| {
        modifiers(p);
        p.at("package")
    });
    let start = p.restart(start);
    if has_package {
        p.bump();
        p.namespace_name();
    }
    p.repeat(|p| match p.peek() {
        "import" => import(p),
        "module" | "open" if p.class_ahead(1) == TokenClass::Word && p.ahead(2) != "(" => p.skip_until(&[]),
        _ => member(p),
    });
    if has_package {
        p.finish(start, Declaration(Kind::Namespace));
    }
}

fn import(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let mut modifiers = if p.eat("static") { Modifiers::STATIC } else { Modifiers::empty() };
    p.child(Field::Value, |p| p.dotted(ImportedName));
    modifiers.set(Modifiers::WILDCARD, p.eat(".") && p.expect("*"));
    p.finish(start, Declaration(Kind::Alias)).with(modifiers).expect(";");
}

/// Reads modifiers, and annotations as decorators.
fn modifiers(p: &mut Parser) -> Modifiers {
    let mut modifiers = Modifiers::empty();
    loop {
        match p.peek() {
            "@" if p.ahead(1) != "interface" => {
                p.child(Field::Decorator, annotation);
                continue;
            }
            "static" => modifiers |= Modifiers::STATIC,
            "native" => modifiers |= Modifiers::DECLARED,
            "private" => modifiers |= Modifiers::PRIVATE,
            "public" | "protected" | "abstract" | "final" | "transient" | "volatile" | "strictfp" => {}
            "default" | "synchronized" if !matches!(p.ahead(1), ":" | "->" | "(") => {}
            "sealed" if p.class_ahead(1) == TokenClass::Keyword => {}
            "non" if p.ahead(2) == "sealed" => (0..2).for_each(|_| p.bump()),
            _ => return modifiers,
        }
        p.bump();
    }
}

fn annotation(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.in_context(Modifiers::IN_TYPE, |p| p.child(Field::Value, |p| p.dotted(Name)));
    if p.at("(") {
        p.in_context(Modifiers::empty(), |p| p.list(Field::Argument, |p| p.named_argument("=", initializer)));
    }
    p.finish(start, Call);
}

fn member(p: &mut Parser) {
    let start = p.mark();
    let modifiers = modifiers(p);
    if p.at_end() || p.eat(";") || class(p, start, modifiers) {
        return;
    }
    if p.at("{") {
        return block(p);
    }
    type_parameters(p);
    let is_constructor = p.at_name() && matches!(p.ahead(1), "(" | "{");
    if !is_constructor {
        p.child(Field::Type, ty);
        if p.ahead(1) != "(" {
            return variables(p, start, Kind::Field, modifiers);
        }
    }
    p.declared_name();
    if p.at("(") {
        p.list(Field::Parameter, parameter);
    }
    while p.eat("[") {}
    if p.eat("throws") {
        p.separated(",", Field::None, ty);
    }
    p.child_after("default", Field::None, initializer);
    if !p.eat(";") {
        p.child(Field::Body, block);
    }
    let role = if is_constructor { Modifiers::CONSTRUCTOR } else { Modifiers::empty() };
    p.finish(start, Declaration(Kind::Method)).with(modifiers | role);
}

/// Reads a class of any sort, if one is next.
fn class(p: &mut Parser, start: Mark, modifiers: Modifiers) -> bool {
    let kind = match p.peek() {
        "class" => Kind::Class,
        "record" if p.class_ahead(1) == TokenClass::Word && matches!(p.ahead(2), "(" | "<") => Kind::Class,
        "interface" | "@" => Kind::Interface,
        "enum" => Kind::Enum,
        _ => return false,
    };
    p.eat("@");
    p.bump();
    p.declared_name();
    type_parameters(p);
    if p.at("(") {
        p.list(Field::Parameter, |p| {
            parameter(p);
            p.with(Modifiers::PROPERTY);
        });
    }
    while p.eat_any(&["extends", "implements"]) {
        p.separated(",", Field::Base, ty);
    }
    if p.eat("permits") {
        p.separated(",", Field::None, ty);
    }
    let mut is_among_constants = kind == Kind::Enum;
    p.body(|p| {
        is_among_constants &= !p.at(";");
        if is_among_constants { enum_constant(p) } else { member(p) }
    });
    p.finish(start, Declaration(kind)).with(modifiers);
    true
}

fn enum_constant(p: &mut Parser) {
    if p.eat(",") {
        return;
    }
    let start = p.mark();
    modifiers(p);
    p.declared_name();
    if p.at("(") {
        arguments(p);
    }
    if p.at("{") {
        p.body(member);
    }
    p.finish(start, Declaration(Kind::Enumerator)).with(Modifiers::STATIC);
}

/// Reads `a = 1, b`, whose type has been read since `start`.
fn variables(p: &mut Parser, start: Mark, kind: Kind, modifiers: Modifiers) {
    p.separated(",", Field::None, |p| {
        let start = p.mark();
        p.declared_name();
        while p.eat("[") {}
        p.child_after("=", Field::Value, initializer);
        p.finish(start, Declaration(kind)).with(modifiers);
    });
    p.finish(start, Let);
    if !p.at_end() {
        p.expect(";");
    }
}

fn parameter(p: &mut Parser) {
    let start = p.mark();
    modifiers(p);
    if !matches!(p.ahead(1), "," | "") {
        variable_type(p);
    }
    modifiers(p);
    let rest = if p.eat("...") { Modifiers::REST } else { Modifiers::empty() };
    let receiver = if p.at("this") { Modifiers::SELF } else { Modifiers::empty() };
    p.declared_name();
    while p.eat("[") {}
    p.finish(start, Declaration(Kind::Parameter)).with(rest | receiver);
}

/// Reads a type, or the `var` that stands for none.
fn variable_type(p: &mut Parser) {
    if !(p.class_ahead(1) == TokenClass::Word && p.eat("var")) {
        p.child(Field::Type, ty);
    }
}

fn type_parameters(p: &mut Parser) {
    p.angle_list(Field::TypeParameter, |p| {
        let start = p.mark();
        modifiers(p);
        p.declared_name();
        if p.eat("extends") {
            p.separated("&", Field::Base, ty);
        }
        p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
    });
}

fn ty(p: &mut Parser) {
    type_annotations(p);
    let start = p.mark();
    class_type(p);
    array_suffixes(p, start);
}

/// Their nodes stay beside the type's, as children of what holds it.
fn type_annotations(p: &mut Parser) {
    while p.at("@") {
        annotation(p);
    }
}

fn array_suffixes(p: &mut Parser, start: Mark) {
    while at_empty_brackets(p) || (p.at("@") && p.ahead(2) == "[") {
        p.field(Field::Argument).skip_until(&["["]);
        p.bump();
        p.finish(start, Collection(Builtin::Array)).with(Modifiers::IN_TYPE);
    }
}

fn at_empty_brackets(p: &Parser) -> bool {
    p.at("[") && p.text()[p.span().end as usize..].trim_start_matches(' ').starts_with(']')
}

fn class_type(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| {
        let start = p.mark();
        if !p.at_name() && !PRIMITIVES.contains(&p.peek()) {
            p.missing();
            return;
        }
        p.leaf(Name);
        loop {
            if p.at("<") {
                p.field(Field::Value).angle_list(Field::Argument, type_argument);
                p.finish(start, Apply);
            } else if p.at(".") && p.ahead(1) != "new" && (p.class_ahead(1) == TokenClass::Word || p.ahead(1) == "@") {
                p.field(Field::Value).bump();
                type_annotations(p);
                p.declared_name();
                p.finish(start, Member);
            } else {
                break;
            }
        }
    });
}

/// A wildcard stands for its bound.
fn type_argument(p: &mut Parser) {
    type_annotations(p);
    if p.at("?") && !matches!(p.ahead(1), "extends" | "super") {
        p.leaf(Group);
        return;
    }
    if p.eat("?") {
        p.bump();
    }
    ty(p);
}
