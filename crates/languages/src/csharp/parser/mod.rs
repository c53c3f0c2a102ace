//! The parser of C#. This file reads namespaces and types.

mod directives;
mod expressions;
mod members;
mod patterns;
mod queries;
mod statements;
mod types;

use std::sync::Arc;

use symtrail_ast::Tree;
use symtrail_ast::prelude::*;

use expressions::{argument, expression};
use members::{function_rest, member, parameter, variables};
use statements::statement;
use types::{constraints, named_type, ty, type_parameters};

static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "??=", "::", "=>", "->", "??", "..", "&&", "||", "++", "--", "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=",
        "&=", "|=", "^=",
    ],
};

pub(crate) fn parse(text: Arc<str>) -> Tree {
    LEXICON.parse_tokens(text, directives::tokens, |p| p.repeat(namespace_member))
}

fn namespace_member(p: &mut Parser) {
    let start = p.mark();
    match (p.peek(), p.ahead(1)) {
        ("extern", "alias") => p.skip(3),
        ("global", "using") => using(p),
        ("using", next) if next != "(" && (next == "static" || p.class_ahead(2) != TokenClass::Word) => using(p),
        ("[", _) if matches!(p.text()[p.span().end as usize..].trim_start().get(..7), Some("assembl" | "module:")) => {
            attribute_list(p)
        }
        ("namespace", _) => {
            p.bump();
            p.namespace_name();
            if p.eat(";") {
                p.nested(|p| p.repeat_until(|p| p.at("namespace"), namespace_member));
            } else if !is_in_another_arm(p) || p.at("{") {
                p.body(namespace_member);
            }
            p.finish(start, Declaration(Kind::Namespace));
        }
        _ => {
            let modifiers = modifiers(p);
            if !p.at_end() && !type_declaration(p, start, modifiers) {
                statement(p);
            }
        }
    }
}

/// A `global using` holds in other files too, which [`Modifiers::EXPORTED`] says.
fn using(p: &mut Parser) {
    let start = p.mark();
    let mut modifiers = if p.eat("global") { Modifiers::EXPORTED } else { Modifiers::empty() };
    p.bump();
    modifiers.set(Modifiers::STATIC, p.eat("static"));
    p.eat("unsafe");
    modifiers.set(Modifiers::WILDCARD, p.ahead(1) != "=");
    if p.ahead(1) == "=" {
        p.declared_name();
        p.bump();
    }
    if p.ahead(1) == "::" {
        p.skip(2);
    }
    let is_path = p.attempt(|p| {
        p.child(Field::Value, |p| p.dotted(ImportedName));
        p.at(";") || p.at_line_start()
    });
    if !is_path {
        p.child(Field::Value, ty);
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers);
    semicolon(p);
}

/// Whether `#else` or `#elif` is just before the current token, so that what came before may be unfinished.
fn is_in_another_arm(p: &Parser) -> bool {
    p.gap().split('#').skip(1).any(|directive| directive.trim_start().starts_with("el"))
}

fn semicolon(p: &mut Parser) {
    if !p.eat(";") && !p.at_end() && !is_in_another_arm(p) {
        p.error();
    }
}

/// Reads modifiers, and attributes as decorators.
fn modifiers(p: &mut Parser) -> Modifiers {
    let mut modifiers = Modifiers::empty();
    loop {
        let precedes_type = || {
            matches!(p.class_ahead(1), TokenClass::Word | TokenClass::Keyword)
                || (p.ahead(1) == "(" && p.class_ahead(2) == TokenClass::Word)
        };
        match p.peek() {
            "[" => {
                attribute_list(p);
                continue;
            }
            "static" | "const" => modifiers |= Modifiers::STATIC,
            "extern" => modifiers |= Modifiers::DECLARED,
            "private" => modifiers |= Modifiers::PRIVATE,
            "partial" if precedes_type() => modifiers |= Modifiers::PARTIAL,
            "public" | "protected" | "internal" | "abstract" | "sealed" | "virtual" | "override" | "readonly"
            | "volatile" | "event" | "ref" => {}
            "new" | "unsafe" | "fixed" | "async" | "required" | "file" | "scoped" if precedes_type() => {}
            _ => return modifiers,
        }
        p.bump();
    }
}

fn attribute_list(p: &mut Parser) {
    p.list(Field::Decorator, |p| {
        if p.ahead(1) == ":" {
            p.skip(2);
        }
        let start = p.mark();
        p.child(Field::Value, named_type);
        if p.at("(") {
            p.list(Field::Argument, |p| p.named_argument("=", argument));
        }
        p.finish(start, Call);
    });
}

/// Reads the declaration of a type, if one is next.
fn type_declaration(p: &mut Parser, start: Mark, mut modifiers: Modifiers) -> bool {
    let is_record = p.at("record")
        && matches!(p.class_ahead(1), TokenClass::Word | TokenClass::Keyword)
        && !matches!(p.ahead(2), "=" | ",");
    if is_record && matches!(p.ahead(1), "class" | "struct") {
        p.bump();
    }
    let kind = match p.peek() {
        "struct" => Kind::Struct,
        "interface" => Kind::Interface,
        "enum" => Kind::Enum,
        "delegate" if !matches!(p.ahead(1), "*" | "{") => {
            delegate(p, start);
            return true;
        }
        word if word == "class" || is_record => Kind::Class,
        _ => return false,
    };
    p.bump();
    name(p);
    type_parameters(p);
    if p.at("(") {
        p.list(Field::Parameter, |p| {
            parameter(p);
            p.with(if is_record { Modifiers::PROPERTY } else { Modifiers::empty() });
        });
    }
    if p.eat(":") {
        bases(p, if kind == Kind::Enum { Field::None } else { Field::Base });
    }
    constraints(p);
    if p.at("{") {
        p.body(if kind == Kind::Enum { enumerator } else { member });
    } else {
        semicolon(p);
    }
    modifiers.remove(Modifiers::STATIC);
    p.finish(start, Declaration(kind)).with(modifiers);
    true
}

fn bases(p: &mut Parser, field: Field) {
    loop {
        p.child(field, ty);
        if p.at("(") {
            let call = p.mark();
            p.imply(Super).call(call, Call, argument);
        }
        if !p.eat(",") {
            break;
        }
    }
}

/// A delegate is an alias of a function type. Its result is written first, and read last so as to be part of that type.
fn delegate(p: &mut Parser, start: Mark) {
    p.bump();
    let mut result = p.span();
    p.looks_like(|p| {
        modifiers(p);
        ty(p);
        // With no type, nothing has been read.
        result.end = p.previous_end().max(result.start);
        true
    });
    p.repeat_until(|p| p.span().start >= result.end, |p| p.bump());
    name(p);
    type_parameters(p);
    let function = p.mark();
    p.list(Field::Parameter, parameter);
    p.embedded(result, |p| {
        modifiers(p);
        p.child(Field::Type, ty);
    });
    p.finish(function, Declaration(Kind::Function)).with(Modifiers::IN_TYPE).field(Field::Type);
    constraints(p);
    p.finish(start, Declaration(Kind::Type));
    semicolon(p);
}

fn enumerator(p: &mut Parser) {
    let start = p.mark();
    modifiers(p);
    name(p);
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(Kind::Enumerator)).with(Modifiers::STATIC).eat(",");
}

/// The `@` that makes a keyword a name is not part of it.
fn name(p: &mut Parser) {
    p.eat("@");
    p.declared_name();
}
