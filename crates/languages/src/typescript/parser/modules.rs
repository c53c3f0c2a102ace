//! Imports and exports, those of CommonJS too.

use symtrail_ast::prelude::*;

use super::declarations::declaration;
use super::expressions::expression;
use super::members::{decorators, property_name};

const REEXPORT: Modifiers = Modifiers::EXPORTED.union(Modifiers::REEXPORT);

pub(super) fn import(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if !matches!(p.ahead(1), "," | "=") && (p.ahead(1) != "from" || p.ahead(2) == "from") {
        p.eat_any(&["type", "typeof", "defer"]);
    }
    if p.ahead(1) == "=" {
        return import_equals(p, Modifiers::empty());
    }
    if p.at_word() {
        let alias = p.mark();
        p.declared_name();
        p.finish(alias, Declaration(Kind::Alias)).with(Modifiers::DEFAULT).eat(",");
    }
    clause(p, start, Modifiers::empty());
}

/// Reads `a = require("b")` or `a = b.c`.
fn import_equals(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    p.declared_name();
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(Kind::Alias)).with(modifiers);
}

/// Reads `* as a` or `{ a as b }`, and the module that they are from.
fn clause(p: &mut Parser, start: Mark, modifiers: Modifiers) {
    let alias = p.mark();
    if p.eat("*") {
        let is_named = p.eat("as");
        if is_named {
            property_name(p);
        }
        p.finish(alias, Declaration(Kind::Alias)).with(if is_named {
            modifiers
        } else {
            modifiers | Modifiers::WILDCARD
        });
    } else if p.at("{") {
        p.list(Field::None, |p| specifier(p, "as", modifiers));
    }
    if (p.eat("from") || modifiers.is_empty()) && p.class() == TokenClass::String {
        p.leaf(ModulePath).field(Field::Value);
    }
    if p.ahead(1) == "{" && !p.at_line_start() && p.eat_any(&["with", "assert"]) {
        p.bump();
    }
    p.finish(start, Import);
}

fn specifier(p: &mut Parser, renames: &str, modifiers: Modifiers) {
    if !matches!(p.ahead(1), "" | ",") && (p.ahead(1) != renames || p.ahead(2) == renames) {
        p.eat_any(&["type", "typeof"]);
    }
    let start = p.mark();
    property_name(p);
    if p.count_since(start) == 1 {
        p.set_kind(ImportedName).field(Field::Value);
    }
    if p.eat(renames) {
        property_name(p);
    }
    p.finish(start, Declaration(Kind::Alias)).with(modifiers);
}

pub(super) fn export(p: &mut Parser, start: Mark) {
    let keyword = p.restart(start);
    p.bump();
    if matches!(p.ahead(1), "{" | "*") {
        p.eat("type");
    }
    let modifiers = match p.peek() {
        "{" | "*" => return clause(p, keyword, REEXPORT),
        "import" => {
            p.bump();
            return import_equals(p, Modifiers::EXPORTED);
        }
        // `export as namespace A`
        "as" => return (0..3).for_each(|_| p.bump()),
        _ if p.eat("default") => Modifiers::DEFAULT,
        _ if p.eat("=") => Modifiers::WHOLE_MODULE,
        _ => Modifiers::empty(),
    };
    decorators(p);
    if modifiers == Modifiers::WHOLE_MODULE || !declaration(p, start, modifiers | Modifiers::EXPORTED) {
        p.child(Field::Value, expression);
        p.finish(keyword, Declaration(Kind::Alias)).with(modifiers | REEXPORT);
    }
}

/// Reads `require("a")` or `import("a")`, if that is next.
pub(super) fn module_call(p: &mut Parser) -> bool {
    let modifiers = if p.at("require") { Modifiers::WHOLE_MODULE } else { Modifiers::empty() };
    p.ahead(1) == "("
        && p.attempt(|p| {
            p.bump();
            p.inside(
                |p| if p.string_contents().is_some() { _ = p.leaf(ModulePath).with(modifiers) } else { p.error() },
            );
            true
        })
}

/// Reads `a = require("b")` or `{ a, b: c } = require("d")` as imports, if that is next.
pub(super) fn required(p: &mut Parser) -> bool {
    let start = p.mark();
    let is_alone = p.ahead(1) == "="
        && p.ahead(2) == "require"
        && (matches!(p.ahead(4), ";" | "," | "") || (p.starts_line(4) && p.ahead(4) != "."));
    is_alone
        && p.attempt(|p| {
            let kind = if p.at("{") { Import } else { Declaration(Kind::Alias) };
            if kind == Import {
                p.list(Field::None, |p| specifier(p, ":", Modifiers::empty()))
            } else {
                p.declared_name()
            }
            p.bump();
            let is_module = module_call(p);
            p.field(Field::Value).finish(start, kind);
            is_module
        })
}

/// Reads an assignment that exports something or adds a method to an object, if one is next.
pub(super) fn assigned_definition(p: &mut Parser) -> bool {
    const MAX_PARTS: usize = 4;
    let parts = (1..=MAX_PARTS).take_while(|part| *part == 1 || p.ahead(2 * part - 3) == ".").last().unwrap_or(1);
    if parts == 1 || !p.at_name() || p.ahead(2 * parts - 1) != "=" {
        return false;
    }
    let (start, value) = (p.mark(), 2 * parts);
    let is_name = p.class_ahead(value) == TokenClass::Word && (p.ahead(value + 1) == ";" || p.starts_line(value + 1));
    let is_function = matches!(p.ahead(value), "function" | "async") || p.ahead(value + 1) == "=>";
    let exported = REEXPORT | Modifiers::GLOBAL;
    let (kind, modifiers) = match (p.peek(), p.ahead(2), parts) {
        ("module", "exports", 2) => {
            p.skip_until(&["="]);
            (Kind::Alias, exported | Modifiers::WHOLE_MODULE)
        }
        ("module", "exports", 3) | ("exports", _, 2) => {
            (0..2 * parts - 2).for_each(|_| p.bump());
            p.declared_name();
            (if is_name { Kind::Alias } else { Kind::Variable }, exported)
        }
        (_, second, 2 | 3) if (parts == 2 && is_function) || (parts == 3 && second == "prototype") => {
            p.leaf(Name).field(Field::Receiver);
            (0..2 * parts - 3).for_each(|_| p.bump());
            p.declared_name();
            (Kind::Field, if parts == 2 { Modifiers::STATIC } else { Modifiers::empty() })
        }
        _ => return false,
    };
    p.child_after("=", Field::Value, expression);
    p.finish(start, Declaration(kind)).with(modifiers);
    true
}
