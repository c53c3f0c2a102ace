//! Classes, modules and methods, with the calls that define methods or bring in code.

use symtrail_ast::prelude::*;

use super::calls::{argument, at_suffix, block};
use super::expressions::{expression, operation};
use super::targets::parameter_pattern;
use super::{IN_CLASS, IN_SINGLETON, guarded_statements, is_path_ahead, statement};

pub(super) fn class(p: &mut Parser) {
    let (start, outer) = (p.mark(), p.variant);
    let (mut kind, modifiers) = match p.peek() {
        "class" => (Declaration(Kind::Class), Modifiers::empty()),
        _ => (Declaration(Kind::Interface), Modifiers::WHOLE_MODULE),
    };
    p.bump();
    if p.at("<") {
        p.skip(2);
        operation(p);
        (kind, p.variant) = (Group, outer | IN_SINGLETON);
    } else {
        constant_name(p);
        p.child_after("<", Field::Base, operation);
        p.variant = outer & !IN_SINGLETON | IN_CLASS;
    }
    let body = p.mark();
    guarded_statements(p);
    p.variant = outer;
    p.finish(body, Group).field(Field::Body).finish(start, kind).with(modifiers);
}

/// Reads `A::B::C` as the receiver and the name of a declaration.
pub(super) fn constant_name(p: &mut Parser) {
    let start = p.mark();
    let first = if p.eat("::") { ImportedName } else { Name };
    if is_path_ahead(p, 1) {
        p.leaf(if p.at("self") { This } else { first });
        while p.at("::") && is_path_ahead(p, 2) {
            p.member(start, Path);
        }
        p.field(Field::Receiver).bump();
    }
    p.declared_name();
}

fn finish_method(p: &mut Parser, start: Mark, is_static: bool) {
    let kind = if p.variant & IN_CLASS != 0 { Kind::Method } else { Kind::Function };
    let modifiers = if is_static || p.variant & IN_SINGLETON != 0 { Modifiers::STATIC } else { Modifiers::empty() };
    p.finish(start, Declaration(kind)).with(modifiers);
}

pub(super) fn method(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    let is_static = p.ahead(1) == "." || is_path_ahead(p, 1) || (matches!(p.peek(), "@" | "$") && p.ahead(2) == ".");
    if is_static {
        p.eat_any(&["@", "$"]);
        if p.at("self") || !p.at_word() {
            p.bump()
        } else {
            _ = p.leaf(Name)
        }
        p.bump();
    }
    if let Some(name) = method_name(p) {
        p.insert(Identifier, name).field(Field::Name);
    }
    if p.at("(") && !p.at_line_start() {
        p.list(Field::Parameter, |p| parameter(p, expression));
    } else if !p.at_line_start() && !matches!(p.peek(), ";" | "=" | "end") {
        p.separated(",", Field::Parameter, |p| parameter(p, expression));
    }
    if !p.child_after("=", Field::Body, |p| p.nested(statement)) {
        let body = p.mark();
        guarded_statements(p);
        p.finish(body, Block).field(Field::Body);
    }
    finish_method(p, start, is_static);
}

/// Reads the name of a method, which may be a symbol. Returns its word, unless it is an operator.
pub(super) fn method_name(p: &mut Parser) -> Option<Span> {
    p.eat(":");
    if !p.eat("$") {
        while p.eat("@") {}
    }
    let name = p.at_word().then(|| p.span());
    p.bump();
    let next = || p.text().as_bytes().get(p.span().end as usize).copied();
    if name.is_some() && (at_suffix(p) || (p.at("=") && p.touches_previous() && next() != Some(b'='))) {
        p.bump();
    }
    while name.is_none() && p.touches_previous() && matches!(p.peek(), "<" | ">" | "=" | "@") {
        p.bump();
    }
    name
}

pub(super) fn parameter(p: &mut Parser, default: fn(&mut Parser)) {
    let start = p.mark();
    let modifiers = match p.peek() {
        "*" | "..." => Modifiers::REST,
        "**" => Modifiers::NAMED_REST,
        "&" => Modifiers::OPTIONAL,
        _ => Modifiers::empty(),
    };
    if !modifiers.is_empty() {
        p.bump();
    }
    if p.at("(") {
        p.child(Field::Pattern, parameter_pattern);
    } else if modifiers.is_empty() || (p.at_word() && p.touches_previous()) {
        p.declared_name();
    }
    let has_default = p.eat("=") || (p.eat(":") && !p.at_line_start() && !matches!(p.peek(), "," | "|" | ";"));
    if has_default {
        p.child(Field::Value, |p| p.nested(default));
    }
    p.finish(start, Declaration(Kind::Parameter)).with(modifiers);
}

pub(super) fn alias(p: &mut Parser) {
    let (start, is_variable) = (p.mark(), p.ahead(1) == "$");
    p.bump();
    if let Some(name) = method_name(p).filter(|_| !is_variable) {
        p.insert(Identifier, name).field(Field::Name);
    }
    if let Some(original) = method_name(p) {
        p.insert(Name, original);
    }
    finish_method(p, start, false);
}

/// Reads a call that defines methods, adds a base or loads a file, if one is next.
pub(super) fn directive(p: &mut Parser) -> bool {
    let item: fn(&mut Parser) = match p.peek() {
        "attr" | "attr_reader" | "attr_writer" | "attr_accessor" => attribute,
        "include" | "prepend" | "extend" if p.variant & IN_CLASS != 0 && starts_statement(p) => mixin,
        "require" | "require_relative" | "load" | "autoload" => required,
        "alias_method" | "define_method" => return p.attempt(defined_method),
        // Rails.
        "has_many" | "has_one" | "belongs_to" | "has_and_belongs_to_many" | "scope" if p.variant & IN_CLASS != 0 => {
            return starts_statement(p) && p.attempt(defined_method);
        }
        _ => return false,
    };
    let start = p.mark();
    let is_read = !p.starts_line(1)
        && p.attempt(|p| {
            p.bump();
            if p.at("(") {
                p.inside(|p| items(p, item))
            } else {
                items(p, item)
            }
            p.at_line_start() || p.at(";") || p.class() == TokenClass::Keyword
        });
    if is_read {
        // The mixins stay directly in the body of their class, where its bases are looked for.
        p.finish(if p.last_kind() == ModulePath { start } else { p.mark() }, Group);
    }
    is_read
}

fn starts_statement(p: &Parser) -> bool {
    p.at_line_start() || p.text()[..p.previous_end() as usize].ends_with(';')
}

fn items(p: &mut Parser, item: fn(&mut Parser)) {
    item(p);
    while p.eat(",") {
        item(p);
    }
}

fn at_symbol(p: &Parser) -> bool {
    p.at(":") && matches!(p.class_ahead(1), TokenClass::Word | TokenClass::Keyword)
}

fn attribute(p: &mut Parser) {
    let start = p.mark();
    match at_symbol(p).then(|| method_name(p)).flatten() {
        Some(name) => finish_method(p.insert(Identifier, name).field(Field::Name), start, false),
        None => p.error(),
    }
}

fn mixin(p: &mut Parser) {
    if !p.at("::") && !p.peek().starts_with(char::is_uppercase) {
        return p.error();
    }
    p.child(Field::Base, operation);
}

fn required(p: &mut Parser) {
    if p.string_contents().is_some() {
        p.leaf(ModulePath);
    } else if p.class() == TokenClass::String && p.literal(statement) {
        // Only what follows the last interpolation is known.
        let known = p.last_text().rsplit('}').next().unwrap_or_default();
        p.insert(ModulePath, Span::new(p.previous_end() - known.len() as u32, p.previous_end()));
    } else if at_symbol(p) {
        operation(p);
    } else {
        p.error();
    }
}

/// Reads a call whose first argument names a new method, such as `alias_method :a, :b` or `define_method(:a) { … }`.
fn defined_method(p: &mut Parser) -> bool {
    let start = p.mark();
    p.bump();
    let arguments = |p: &mut Parser| {
        match at_symbol(p).then(|| method_name(p)).flatten() {
            Some(name) => _ = p.insert(Identifier, name).field(Field::Name),
            None => p.error(),
        }
        while p.child_after(",", Field::None, |p| {
            if !p.at_end() {
                p.nested(argument)
            }
        }) {}
    };
    if p.at("(") {
        p.inside(arguments)
    } else {
        p.restricted(arguments)
    }
    if p.at("do") || p.at("{") {
        block(p);
    }
    p.finish(start, Declaration(Kind::Method));
    true
}
