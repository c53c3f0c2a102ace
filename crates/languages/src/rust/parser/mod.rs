//! The parser of Rust. This file reads items.

mod expressions;
mod macros;
mod patterns;
mod types;

use symtrail_ast::prelude::*;

use expressions::{block, expression, statement};
use macros::attributes;
use types::{bounds, generics, ty, where_clause};

pub(super) static LEXICON: Lexicon = Lexicon {
    syntax: &super::syntax::SYNTAX,
    operators: &[
        "..=", "...", "..", "::", "->", "=>", "&&", "||", "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=",
        "^=",
    ],
};

/// The value of [`Parser::variant`] in the body of a function.
const IN_FUNCTION: u8 = 1;
/// Its value in the rules of a macro.
const IN_TEMPLATE: u8 = 2;

pub(super) fn file(p: &mut Parser) {
    if p.text().starts_with("#!/") {
        p.bump();
        p.repeat_until(|p| p.at_line_start(), |p| p.bump());
    }
    p.repeat(statement);
}

/// Reads an item if one is next. Its attributes have been read since `start`.
fn item(p: &mut Parser, start: Mark) -> bool {
    if is_raw_name(p) {
        return false;
    }
    let start = p.restart(start);
    let mut modifiers = visibility(p);
    loop {
        match (p.peek(), p.ahead(1)) {
            ("async", "fn" | "unsafe" | "extern") => modifiers |= Modifiers::ASYNC,
            ("const" | "default" | "safe", "fn" | "unsafe" | "async" | "extern")
            | ("default" | "safe", "type" | "const" | "static") => {}
            ("unsafe", next) if next != "{" => {}
            ("auto", "trait") => {}
            ("extern", next) if next != "crate" => {
                p.bump();
                if p.class() == TokenClass::String {
                    p.bump();
                }
                if p.at("{") {
                    p.inside(|p| p.repeat(statement));
                    p.modify_declarations(start, Modifiers::DECLARED);
                    p.finish(start, Group);
                    return true;
                }
                continue;
            }
            _ => break,
        }
        p.bump();
    }
    let is_named = p.class_ahead(1) == TokenClass::Word;
    let kind = match p.peek() {
        "fn" if is_named => function(p),
        "struct" => structure(p, Kind::Struct),
        "union" if is_named => structure(p, Kind::Union),
        "enum" => enumeration(p),
        "trait" => trait_definition(p),
        "impl" => implementation(p),
        "type" => alias(p),
        "const" if is_named => constant(p, Kind::Constant),
        "static" if !matches!(p.ahead(1), "|" | "||" | "move") => constant(p, Kind::Variable),
        "mod" => {
            head(p);
            modifiers.set(Modifiers::DECLARED, !p.at("{"));
            body(p, statement);
            Kind::Module
        }
        "macro_rules" | "macro"
            if (p.at("macro") && is_named) || (p.ahead(1) == "!" && p.class_ahead(2) == TokenClass::Word) =>
        {
            p.bump();
            p.eat("!");
            p.declared_name();
            while p.class() == TokenClass::Open && !p.at_line_start() {
                macros::template(p);
            }
            Kind::Macro
        }
        "use" | "extern" => {
            modifiers.set(Modifiers::DECLARED, p.eat("extern"));
            p.bump();
            use_tree(p, modifiers);
            p.expect(";");
            return true;
        }
        _ => return !modifiers.is_empty(),
    };
    p.finish(start, Declaration(kind)).with(modifiers);
    true
}

/// Whether a name such as `r#type` is next, whose text is that of a keyword.
fn is_raw_name(p: &Parser) -> bool {
    p.text()[..p.span().start as usize].ends_with("r#")
}

fn visibility(p: &mut Parser) -> Modifiers {
    if !p.eat("pub") {
        return Modifiers::empty();
    }
    if p.at("(") && p.touches_previous() {
        p.bump();
    }
    Modifiers::EXPORTED
}

/// Reads the keyword, the name and the generics of an item.
fn head(p: &mut Parser) {
    p.bump();
    p.declared_name();
    generics(p);
}

fn body(p: &mut Parser, member: fn(&mut Parser)) {
    where_clause(p);
    if p.at("{") { p.body(member) } else { _ = p.expect(";") }
}

fn function(p: &mut Parser) -> Kind {
    head(p);
    p.list(Field::Parameter, parameter);
    p.child_after("->", Field::Type, ty);
    where_clause(p);
    if p.variant == IN_TEMPLATE && p.at("{") {
        p.bump();
    } else if !p.eat(";") {
        let outer = std::mem::replace(&mut p.variant, IN_FUNCTION);
        p.child(Field::Body, block);
        p.variant = outer;
    }
    Kind::Function
}

fn parameter(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    let is_self = p.attempt(|p| {
        p.eat("&");
        types::lifetime(p);
        p.eat("mut");
        p.eat("self") && !p.at("::")
    });
    if !is_self && !p.eat("...") {
        patterns::parameter(p);
    }
    p.child_after(":", Field::Type, ty);
    p.finish(start, Declaration(Kind::Parameter)).with(if is_self { Modifiers::SELF } else { Modifiers::empty() });
}

fn structure(p: &mut Parser, kind: Kind) -> Kind {
    head(p);
    // As `bitflags!` has it.
    if p.eat(":") {
        ty(p);
    }
    tuple_fields(p);
    body(p, field);
    kind
}

/// The fields of a tuple struct are the parameters of its constructor.
fn tuple_fields(p: &mut Parser) {
    if p.at("(") {
        p.list(Field::Parameter, |p| {
            let start = p.mark();
            attributes(p);
            visibility(p);
            p.child(Field::Type, ty);
            p.finish(start, Declaration(Kind::Parameter));
        });
    }
}

fn field(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if p.at("const") {
        item(p, start);
        return;
    }
    let start = p.restart(start);
    visibility(p);
    p.declared_name();
    p.child_after(":", Field::Type, ty);
    p.finish(start, Declaration(Kind::Field));
    p.eat(",");
}

fn enumeration(p: &mut Parser) -> Kind {
    head(p);
    body(p, |p| {
        let start = p.mark();
        attributes(p);
        let start = p.restart(start);
        p.declared_name();
        tuple_fields(p);
        if p.at("{") {
            p.body(field);
        }
        p.child_after("=", Field::Value, expression);
        p.finish(start, Declaration(Kind::Enumerator));
        p.eat(",");
    });
    Kind::Enum
}

fn trait_definition(p: &mut Parser) -> Kind {
    head(p);
    if p.eat_any(&[":", "="]) {
        bounds(p, Field::Base);
    }
    body(p, statement);
    Kind::Interface
}

fn implementation(p: &mut Parser) -> Kind {
    p.bump();
    generics(p);
    p.eat("const");
    p.eat("!");
    p.child(Field::Type, ty);
    if p.at("for") {
        p.field(Field::Base).child_after("for", Field::Type, ty);
    }
    body(p, statement);
    Kind::Extension
}

fn alias(p: &mut Parser) -> Kind {
    head(p);
    if p.eat(":") {
        bounds(p, Field::Base);
    }
    where_clause(p);
    p.child_after("=", Field::Type, ty);
    where_clause(p);
    p.expect(";");
    Kind::Type
}

fn constant(p: &mut Parser, kind: Kind) -> Kind {
    p.bump();
    // `static ref` is how `lazy_static!` has it.
    p.eat_any(&["mut", "ref"]);
    p.declared_name();
    p.child_after(":", Field::Type, ty);
    p.child_after("=", Field::Value, expression);
    p.eat(";");
    kind
}

fn use_tree(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    p.eat("::");
    if p.at("self") && p.ahead(1) != "::" {
        p.bump();
    } else if p.at_word() {
        let path = p.mark();
        p.leaf(ImportedName);
        while p.at("::") && !matches!(p.ahead(1), "{" | "*") {
            p.member(path, Path);
        }
        p.field(Field::Value).eat("::");
    }
    if p.at("{") {
        p.list(Field::None, |p| use_tree(p, modifiers));
        p.finish(start, Import);
        return;
    }
    let wildcard = if p.eat("*") { Modifiers::WILDCARD } else { Modifiers::empty() };
    if p.eat("as") {
        p.declared_name();
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers | wildcard);
}
