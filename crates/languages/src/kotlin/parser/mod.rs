//! The parser of Kotlin. This file reads files and classes.
//!
//! In blocks and class bodies [`Parser::is_restricted`] is set, and a line break may end an expression.

mod expressions;
mod members;
mod statements;
mod tokens;
mod types;

use std::sync::Arc;

use symtrail_ast::Tree;
use symtrail_ast::prelude::*;

use super::syntax::SYNTAX;
use expressions::{argument, postfix};
use members::{binding, function, function_body, parameter, property};
use statements::{block, statement};
use tokens::{keyword, tokens};
use types::{constraints, ty, type_parameters, user_type};

static LEXICON: Lexicon = Lexicon {
    syntax: &SYNTAX,
    operators: &[
        "===", "!==", "..<", "::", "->", "?.", "?:", "..", "&&", "||", "++", "--", "==", "!=", "<=", "+=", "-=", "*=",
        "/=", "%=",
    ],
};

/// Marks a class that is declared with `object`, whose name is also its one instance.
pub(super) const SINGLETON: Modifiers = Modifiers::SELF;

pub(crate) fn parse(text: Arc<str>) -> Tree {
    LEXICON.parse_tokens(text, tokens, |p| p.restricted(file))
}

fn file(p: &mut Parser) {
    let start = p.mark();
    while p.at("@") && p.ahead(1) == "file" {
        annotation(p);
    }
    let start = p.restart(start);
    let has_package = p.eat("package") && p.at_word();
    if has_package {
        p.namespace_name();
    }
    p.repeat(|p| match p.peek() {
        "import" if p.class_ahead(1) == TokenClass::Word => import(p),
        _ => statement(p, Place::File),
    });
    if has_package {
        p.finish(start, Declaration(Kind::Namespace));
    }
}

fn import(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.child(Field::Value, |p| p.dotted(ImportedName));
    let modifiers = if p.eat(".") && p.expect("*") { Modifiers::WILDCARD } else { Modifiers::empty() };
    if p.eat("as") {
        p.declared_name();
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers);
}

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    File,
    Class,
    /// In an object or a companion, whose members are reached through the name of a class.
    Object,
    Block,
}

pub(super) fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "public"
            | "private"
            | "protected"
            | "internal"
            | "abstract"
            | "final"
            | "open"
            | "sealed"
            | "override"
            | "enum"
            | "annotation"
            | "data"
            | "inner"
            | "value"
            | "inline"
            | "noinline"
            | "crossinline"
            | "tailrec"
            | "operator"
            | "infix"
            | "external"
            | "suspend"
            | "const"
            | "lateinit"
            | "vararg"
            | "expect"
            | "actual"
            | "companion"
    )
}

/// Reads modifiers, and annotations as decorators. Each of these words may also be a name, so `is_followed` must hold.
fn modifiers(p: &mut Parser, is_followed: fn(&Parser) -> bool) -> Modifiers {
    let mut modifiers = Modifiers::empty();
    loop {
        match p.peek() {
            "@" => {
                annotation(p);
                continue;
            }
            word if !is_modifier(word) || !(is_followed(p) || is_modifier(p.ahead(1)) || p.ahead(1) == "@") => {
                return modifiers;
            }
            "enum" | "companion" => return modifiers,
            "private" => modifiers |= Modifiers::PRIVATE,
            "expect" => modifiers |= Modifiers::DECLARED,
            "vararg" => modifiers |= Modifiers::REST,
            _ => {}
        }
        p.bump();
    }
}

fn precedes_declaration(p: &Parser) -> bool {
    matches!(p.ahead(1), "class" | "interface" | "object" | "fun" | "val" | "var" | "typealias" | "constructor")
}

fn precedes_word(p: &Parser) -> bool {
    matches!(p.class_ahead(1), TokenClass::Word | TokenClass::Keyword)
}

/// Reads `@A`, `@target:A(b)` or `@[A B]`.
fn annotation(p: &mut Parser) {
    fn applied(p: &mut Parser) {
        let start = p.mark();
        p.child(Field::Value, user_type);
        if p.at("(") && p.touches_previous() {
            p.in_context(Modifiers::empty(), |p| p.list(Field::Argument, argument));
        }
        p.finish(start, Call).field(Field::Decorator);
    }
    p.bump();
    if p.ahead(1) == ":" {
        p.skip(2);
    }
    if p.at("[") { p.inside(|p| p.repeat(applied)) } else { applied(p) }
}

/// Reads a declaration, if one is next. If not, it may still have read annotations.
fn declaration(p: &mut Parser, place: Place) -> bool {
    let start = p.mark();
    if p.at("context") && p.ahead(1) == "(" && (is_modifier(p.ahead(2)) || matches!(p.ahead(2), "fun" | "val" | "var"))
    {
        p.bump();
        p.list(Field::None, |p| if p.ahead(1) == ":" { parameter(p) } else { ty(p) });
    }
    let mut modifiers = modifiers(p, precedes_declaration);
    modifiers.set(Modifiers::STATIC, place == Place::Object);
    let is_member = matches!(place, Place::Class | Place::Object);
    match (keyword(p), p.ahead(1)) {
        ("companion", _) if is_member => companion(p, start),
        ("class" | "interface", _) | ("fun", "interface") => class(p, start, modifiers),
        ("enum", _) if precedes_declaration(p) || is_modifier(p.ahead(1)) => class(p, start, modifiers),
        ("object", _) if p.class_ahead(1) == TokenClass::Word => class(p, start, modifiers | SINGLETON),
        ("fun", next) if next != "(" || place != Place::Block => {
            function(p);
            p.finish(start, Declaration(Kind::Function)).with(modifiers);
        }
        ("val" | "var", _) => property(p, start, place, modifiers),
        ("typealias", _) => {
            p.bump();
            p.declared_name();
            type_parameters(p);
            p.child_after("=", Field::Type, ty);
            p.finish(start, Declaration(Kind::Type)).with(modifiers);
        }
        ("constructor", "(") if is_member => {
            p.declared_name();
            p.list(Field::Parameter, parameter);
            p.child_after(":", Field::None, |p| postfix(p, false));
            function_body(p);
            p.finish(start, Declaration(Kind::Method)).with(modifiers | Modifiers::CONSTRUCTOR);
        }
        ("init", "{") if is_member => {
            p.bump();
            block(p);
        }
        _ => return false,
    }
    true
}

fn class(p: &mut Parser, start: Mark, flags: Modifiers) {
    let is_enum = p.eat("enum");
    modifiers(p, precedes_declaration);
    p.eat("fun");
    let kind = match p.peek() {
        _ if is_enum => Kind::Enum,
        "interface" => Kind::Interface,
        _ => Kind::Class,
    };
    p.bump();
    p.declared_name();
    type_parameters(p);
    let has_keyword = p.attempt(|p| {
        modifiers(p, precedes_declaration);
        p.eat("constructor")
    });
    if p.at("(") && (has_keyword || !p.at_line_start() || matches!(p.ahead(1), "{" | ":")) {
        p.list(Field::Parameter, parameter);
    }
    supertypes(p);
    constraints(p);
    let place = if flags.contains(SINGLETON) { Place::Object } else { Place::Class };
    let mut is_among_entries = is_enum;
    if p.at("{") {
        p.body(|p| {
            is_among_entries &= !p.at(";");
            if is_among_entries { enum_entry(p) } else { member(p, place) }
        });
    }
    p.finish(start, Declaration(kind)).with(flags);
}

/// Its members are static members of the class around it, since that is how they are used.
fn companion(p: &mut Parser, start: Mark) {
    p.skip(2);
    let header = p.mark();
    let is_named = p.at_name() && !p.at_line_start();
    if is_named {
        p.declared_name();
    }
    supertypes(p);
    let listed = if is_named { Modifiers::empty() } else { Modifiers::LOCAL };
    p.finish(header, Declaration(Kind::Class)).with(SINGLETON | Modifiers::EMBEDDED | listed);
    if p.at("{") {
        p.inside(|p| p.repeat(|p| member(p, Place::Object)));
    }
    p.finish(start, Group);
}

fn supertypes(p: &mut Parser) {
    let mut has_more = p.eat(":");
    while has_more {
        p.child(Field::Base, ty);
        if p.at("(") && !p.at_line_start() {
            let call = p.mark();
            p.imply(Super).call(call, Call, argument);
        }
        p.child_after("by", Field::None, |p| p.nested(|p| postfix(p, false)));
        has_more = p.eat(",");
    }
}

fn member(p: &mut Parser, place: Place) {
    p.restricted(|p| {
        if !p.eat(";") && !declaration(p, place) {
            p.error();
        }
    });
}

fn enum_entry(p: &mut Parser) {
    if p.eat(",") {
        return;
    }
    let start = p.mark();
    modifiers(p, |_| false);
    p.declared_name();
    if p.at("(") {
        p.list(Field::Argument, argument);
    }
    if p.at("{") {
        p.body(|p| member(p, Place::Class));
    }
    p.finish(start, Declaration(Kind::Enumerator)).with(Modifiers::STATIC);
}
