//! The parser of Go. This file reads declarations and types.

mod expressions;
mod statements;

use symtrail_ast::prelude::*;

use expressions::{expression, expressions};
use statements::statement;

pub(super) static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "...", "&^=", "&^", "&&", "||", "<-", "++", "--", "==", "!=", "<=", ":=", "+=", "-=", "*=", "/=", "%=", "&=",
        "|=", "^=",
    ],
};

pub(super) fn file(p: &mut Parser) {
    p.repeat(|p| {
        if !p.at("package") {
            return declaration(p);
        }
        let start = p.mark();
        p.bump();
        p.declared_name();
        p.repeat_until(|p| p.at("package"), declaration);
        p.finish(start, Declaration(Kind::Namespace));
    });
}

fn declaration(p: &mut Parser) {
    match p.peek() {
        "import" => specs(p, import),
        "const" => specs(p, |p| variables(p, Kind::Constant)),
        "var" => specs(p, |p| variables(p, Kind::Variable)),
        "type" => specs(p, type_declaration),
        "func" => function(p),
        _ => _ = p.eat(";"),
    }
}

/// Reads a keyword with one item, or with several in parentheses.
fn specs(p: &mut Parser, spec: fn(&mut Parser)) {
    p.bump();
    if p.at("(") { p.inside(|p| lines(p, spec)) } else { spec(p) }
}

fn lines(p: &mut Parser, item: fn(&mut Parser)) {
    p.repeat(|p| {
        if !p.eat(";") {
            item(p)
        }
    });
}

fn import(p: &mut Parser) {
    let start = p.mark();
    let modifiers = if p.eat(".") { Modifiers::WILDCARD } else { Modifiers::empty() };
    if p.at_name() {
        p.declared_name();
    }
    if p.class() == TokenClass::String {
        p.leaf(ModulePath).field(Field::Value);
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers);
}

fn variables(p: &mut Parser, kind: Kind) {
    let start = p.mark();
    let is_single = p.ahead(1) != ",";
    if is_single {
        p.declared_name();
    } else {
        p.child(Field::Pattern, |p| names(p, kind, Modifiers::empty()));
    }
    if !p.at_line_start() && !matches!(p.peek(), "=" | ";") {
        p.child(Field::Type, ty);
    }
    p.child_after("=", Field::Value, expressions);
    p.finish(start, if is_single { Declaration(kind) } else { Let });
}

/// Reads `a, b` as a tuple of new variables.
fn names(p: &mut Parser, kind: Kind, modifiers: Modifiers) {
    p.in_context(Modifiers::IN_PATTERN, |p| {
        let start = p.mark();
        p.separated(",", Field::Argument, |p| name(p, kind, modifiers));
        p.finish(start, Tuple);
    });
}

fn name(p: &mut Parser, kind: Kind, modifiers: Modifiers) {
    let start = p.mark();
    p.declared_name();
    p.finish(start, Declaration(kind)).with(modifiers);
}

/// Reads `a, b T`.
fn typed_names(p: &mut Parser, kind: Kind, modifiers: Modifiers) {
    let start = p.mark();
    if p.ahead(1) == "," {
        p.separated(",", Field::None, |p| name(p, kind, modifiers));
        p.child(Field::Type, constraint);
        p.finish(start, Let);
    } else {
        p.declared_name();
        parameter_type(p, start, kind, modifiers);
    }
}

fn parameter_type(p: &mut Parser, start: Mark, kind: Kind, mut modifiers: Modifiers) {
    modifiers.set(Modifiers::REST, p.eat("..."));
    p.child(Field::Type, constraint);
    p.finish(start, Declaration(kind)).with(modifiers);
}

fn type_declaration(p: &mut Parser) {
    let start = p.mark();
    p.declared_name();
    let has_parameters = |p: &mut Parser| {
        let mut is_list = false;
        p.inside(|p| {
            is_list = p.at_name() && !matches!(p.ahead(1), "" | "." | "+" | "-" | "*" | "/" | "<" | "(");
            p.skip_until(&[]);
        });
        is_list
    };
    if p.at("[") && p.looks_like(has_parameters) {
        type_parameters(p);
    }
    if matches!(p.peek(), "struct" | "interface") {
        return members(p, start);
    }
    let modifiers = if p.eat("=") { Modifiers::empty() } else { Modifiers::DISTINCT };
    p.child(Field::Type, ty);
    p.finish(start, Declaration(Kind::Type)).with(modifiers);
}

fn type_parameters(p: &mut Parser) {
    p.list(Field::TypeParameter, |p| typed_names(p, Kind::Type, Modifiers::GENERIC));
}

/// Reads `struct { … }` or `interface { … }`.
fn members(p: &mut Parser, start: Mark) {
    let (kind, member): (_, fn(&mut Parser)) =
        if p.at("struct") { (Kind::Struct, field) } else { (Kind::Interface, method) };
    p.bump();
    p.body(|p| {
        if !p.eat(";") {
            member(p)
        }
    });
    p.finish(start, Declaration(kind));
}

fn field(p: &mut Parser) {
    let ends_at = |count| p.starts_line(count) || p.ahead(count) == ";" || p.class_ahead(count) == TokenClass::String;
    if p.at("*") || p.ahead(1) == "." || ends_at(1) || (p.ahead(1) == "[" && ends_at(2)) {
        ty(p);
        p.field(Field::Base).with(Modifiers::EMBEDDED);
    } else {
        typed_names(p, Kind::Field, Modifiers::empty());
    }
    if p.class() == TokenClass::String {
        p.bump();
    }
}

fn method(p: &mut Parser) {
    if p.ahead(1) != "(" {
        return p.child(Field::Base, constraint);
    }
    let start = p.mark();
    p.declared_name();
    signature(p);
    p.finish(start, Declaration(Kind::Method));
}

fn function(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if p.at("(") {
        p.inside(receiver);
    }
    p.declared_name();
    if p.at("[") {
        type_parameters(p);
    }
    signature(p);
    let has_body = p.at("{");
    if has_body {
        // The body shares the scope of the parameters, so `:=` may assign to one.
        p.body(statement);
    }
    p.finish(start, Declaration(Kind::Function)).with(if has_body { Modifiers::empty() } else { Modifiers::DECLARED });
}

/// In `(p *Pot[T])`, `T` declares a type parameter of the method.
fn receiver(p: &mut Parser) {
    let start = p.mark();
    if p.at_name() && !matches!(p.ahead(1), "" | "[") {
        p.declared_name();
    }
    p.eat("*");
    let type_start = p.mark();
    p.leaf(Name).with(Modifiers::IN_TYPE);
    if p.at("[") {
        p.call(type_start, Apply, |p| name(p, Kind::Type, Modifiers::GENERIC));
    }
    p.field(Field::Type).finish(start, Declaration(Kind::Parameter)).field(Field::Receiver);
    p.eat(",");
}

fn signature(p: &mut Parser) {
    parameters(p);
    if p.at_line_start() {
        return;
    }
    if p.at("(") {
        let start = p.mark();
        parameters(p);
        p.finish(start, Tuple).field(Field::Type);
    } else if p.at_name() || matches!(p.peek(), "*" | "[" | "<-" | "map" | "chan" | "func" | "struct" | "interface") {
        p.child(Field::Type, ty);
    }
}

/// Either all parameters have names, or none has.
fn parameters(p: &mut Parser) {
    p.inside(|p| {
        let are_named = p.looks_like(|p| {
            while p.at_name() && p.ahead(1) == "," {
                p.bump();
                p.bump();
            }
            p.at_name() && !matches!(p.ahead(1), "" | ".") && !(p.ahead(1) == "[" && matches!(p.ahead(2), "" | ","))
        });
        p.repeat(|p| {
            if are_named {
                typed_names(p, Kind::Parameter, Modifiers::empty());
            } else {
                parameter_type(p, p.mark(), Kind::Parameter, Modifiers::empty());
            }
            p.field(Field::Parameter).eat(",");
        });
    });
}

fn constraint(p: &mut Parser) {
    let start = p.mark();
    p.separated("|", Field::None, |p| {
        p.eat("~");
        ty(p);
    });
    if p.count_since(start) > 1 {
        p.finish(start, Union).with(Modifiers::IN_TYPE);
    }
}

fn ty(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| p.nested(bare_type));
}

/// A pointer has the members of what it points to, so it leaves no node.
fn bare_type(p: &mut Parser) {
    while p.eat("*") {}
    let start = p.mark();
    let collection = match p.peek() {
        "(" => return p.inside(|p| if p.at_end() { _ = p.missing() } else { ty(p) }),
        "struct" | "interface" => return members(p, start),
        "func" => {
            p.bump();
            signature(p);
            p.finish(start, Declaration(Kind::Function));
            return;
        }
        "[" => {
            p.inside(|p| {
                if !p.at_end() && !p.eat("...") {
                    p.in_context(Modifiers::empty(), expression)
                }
            });
            Builtin::Array
        }
        "map" => {
            p.bump();
            p.list(Field::Argument, ty);
            Builtin::Map
        }
        "chan" | "<-" => {
            while p.eat_any(&["chan", "<-"]) {}
            Builtin::Channel
        }
        _ if p.at_name() => {
            p.dotted(Name);
            if p.at("[") && p.touches_previous() {
                p.call(start, Apply, ty);
            }
            return;
        }
        _ => {
            p.missing();
            return;
        }
    };
    p.child(Field::Argument, ty);
    p.finish(start, Collection(collection));
}
