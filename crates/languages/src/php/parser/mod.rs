//! The parser of PHP. This file reads declarations and types.

mod expressions;
mod lexer;
mod statements;

use std::sync::Arc;

use symtrail_ast::Tree;
use symtrail_ast::prelude::*;

use expressions::{argument, expression};
use lexer::{eat_keyword, keyword};
use statements::{block, statement};

static LEXICON: Lexicon = Lexicon {
    syntax: &lexer::SYNTAX,
    operators: &[
        "===", "!==", "<=>", "?->", "??=", "**=", "...", "::", "=>", "->", "??", "**", "&&", "||", "++", "--", "==",
        "!=", "<>", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".=", "|>",
    ],
};

/// A variable belongs to its function, and the first assignment stands for it.
const ASSIGNED: Modifiers = Modifiers::FUNCTION_WIDE.union(Modifiers::HOISTED).union(Modifiers::REBINDS);

pub(crate) fn parse(text: Arc<str>) -> Tree {
    LEXICON.parse_tokens(text, lexer::tokens, |p| p.repeat(statement))
}

fn at_namespace(p: &Parser) -> bool {
    p.at("namespace") && (p.ahead(1) == "{" || p.class_ahead(1) == TokenClass::Word)
}

fn namespace(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    if p.at("{") {
        return p.inside(|p| p.repeat(statement));
    }
    let name = p.mark();
    p.separated("\\", Field::None, |p| p.bump());
    p.finish(name, Identifier).field(Field::Name);
    if p.at("{") {
        p.body(statement);
    } else {
        p.nested(|p| p.repeat_until(at_namespace, statement));
    }
    p.finish(start, Declaration(Kind::Namespace));
}

fn import(p: &mut Parser) {
    if p.class_ahead(1) == TokenClass::Word || p.ahead(1) == "\\" {
        p.eat_any(&["function", "const"]);
    }
    p.eat("\\");
    let start = p.mark();
    p.child(Field::Value, |p| path(p, ImportedName));
    if p.eat("\\") {
        p.list(Field::None, import);
        p.finish(start, Import);
        return;
    }
    if eat_keyword(p, "as") {
        p.declared_name();
    }
    p.finish(start, Declaration(Kind::Alias));
}

/// Reads `A\B`. After a leading `\` it is looked up from the root, as an import is.
fn path(p: &mut Parser, first: NodeKind) {
    if p.at("namespace") && p.ahead(1) == "\\" {
        p.skip(2);
    }
    let start = p.mark();
    let first = if p.eat("\\") { ImportedName } else { first };
    if !p.at_name() {
        p.missing();
        return;
    }
    p.leaf(first);
    while p.at("\\") && p.touches_previous() && p.class_ahead(1) != TokenClass::Open {
        p.member(start, Path);
    }
}

/// Reads the name of a class, or one of the words that stand for a class.
fn class_name(p: &mut Parser) {
    p.in_context(Modifiers::IN_TYPE, |p| match keyword(p) {
        "self" | "static" => _ = p.leaf(This),
        "parent" => _ = p.leaf(Super),
        _ => path(p, Name),
    });
}

fn ty(p: &mut Parser) {
    let start = p.mark();
    p.eat("?");
    let mut kind = Union;
    loop {
        if p.at("(") {
            p.inside(ty)
        } else {
            class_name(p)
        }
        if p.at("&") && !matches!(p.ahead(1), "$" | "...") {
            kind = Intersection;
        } else if !p.at("|") {
            break;
        }
        p.bump();
    }
    if p.count_since(start) > 1 {
        p.finish(start, kind).with(Modifiers::IN_TYPE);
    }
}

fn attributes(p: &mut Parser) {
    while p.eat("#") {
        p.list(Field::Decorator, |p| {
            let start = p.mark();
            p.child(Field::Value, class_name);
            if p.at("(") {
                p.list(Field::Argument, argument);
            }
            p.finish(start, Call);
        });
    }
}

/// Reads modifiers. [`Modifiers::PROPERTY`] says that there was one that makes a parameter a field.
fn modifiers(p: &mut Parser) -> Modifiers {
    let mut modifiers = Modifiers::empty();
    loop {
        match keyword(p) {
            "static" => modifiers |= Modifiers::STATIC,
            "public" | "protected" | "private" | "readonly" => modifiers |= Modifiers::PROPERTY,
            "abstract" | "final" | "var" => {}
            _ => return modifiers,
        }
        p.bump();
        // `private(set)`
        if p.at("(") && p.touches_previous() {
            p.bump();
        }
    }
}

/// Reads a class, a function or constants, if one of them is next. Their attributes have been read since `start`.
fn declaration(p: &mut Parser, start: Mark) -> bool {
    while matches!(keyword(p), "abstract" | "final" | "readonly") && p.class_ahead(1) == TokenClass::Word {
        p.bump();
    }
    let is_named = p.class_ahead(1) == TokenClass::Word;
    let kind = match keyword(p) {
        "class" if is_named => Kind::Class,
        "interface" | "trait" if is_named => Kind::Interface,
        "enum" if is_named => Kind::Enum,
        "function" if is_named || (p.ahead(1) == "&" && p.ahead(2) != "(") => {
            function(p);
            p.finish(start, Declaration(Kind::Function)).with(Modifiers::FUNCTION_WIDE);
            return true;
        }
        "const" => {
            constants(p, start);
            return true;
        }
        _ => return false,
    };
    p.bump();
    p.declared_name();
    p.child_after(":", Field::None, ty);
    class_rest(p);
    p.finish(start, Declaration(kind)).with(Modifiers::FUNCTION_WIDE);
    true
}

fn class_rest(p: &mut Parser) {
    while eat_keyword(p, "extends") || eat_keyword(p, "implements") {
        p.separated(",", Field::Base, class_name);
    }
    p.body(member);
}

fn member(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    let modifiers = modifiers(p) - Modifiers::PROPERTY;
    match keyword(p) {
        ";" => p.bump(),
        "use" => {
            p.bump();
            p.separated(",", Field::Base, class_name);
            p.eat("{");
        }
        "const" => constants(p, start),
        "case" => {
            p.bump();
            p.declared_name();
            p.child_after("=", Field::Value, expression);
            p.finish(start, Declaration(Kind::Enumerator)).with(Modifiers::STATIC);
        }
        "function" => {
            function(p);
            p.finish(start, Declaration(Kind::Method)).with(modifiers);
        }
        _ => {
            if !p.at("$") {
                p.child(Field::Type, ty);
            }
            p.separated(",", Field::None, |p| {
                let start = p.mark();
                p.expect("$");
                p.declared_name();
                p.child_after("=", Field::Value, expression);
                p.finish(start, Declaration(Kind::Field)).with(modifiers);
            });
            hooks(p);
            p.finish(start, Let);
        }
    }
}

/// Reads `{ get => …; set(…) { … } }` after a property, if that is next.
fn hooks(p: &mut Parser) {
    if !p.at("{") {
        return;
    }
    p.inside(|p| {
        p.repeat(|p| {
            let start = p.mark();
            p.skip_until(&["(", "{", "=>", ";"]);
            if p.at("(") {
                p.list(Field::Parameter, parameter);
            }
            if !p.child_after("=>", Field::Body, expression) && p.at("{") {
                p.child(Field::Body, block);
            }
            p.finish(start, Declaration(Kind::Function)).eat(";");
        });
    });
}

fn constants(p: &mut Parser, start: Mark) {
    p.bump();
    if p.ahead(1) != "=" {
        p.child(Field::Type, ty);
    }
    p.separated(",", Field::None, |p| {
        let start = p.mark();
        p.declared_name();
        p.child_after("=", Field::Value, expression);
        p.finish(start, Declaration(Kind::Constant)).with(Modifiers::STATIC);
    });
    p.finish(start, Let);
}

/// Reads from `function` or `fn` to the end of the body.
fn function(p: &mut Parser) {
    p.bump();
    p.eat("&");
    if p.at_word() {
        p.declared_name();
    }
    p.list(Field::Parameter, parameter);
    if eat_keyword(p, "use") {
        p.list(Field::None, |p| variable(p, ASSIGNED | Modifiers::OUTER));
    }
    p.child_after(":", Field::Type, ty);
    if !p.child_after("=>", Field::Body, |p| p.nested(expression)) && p.at("{") {
        p.child(Field::Body, block);
    }
}

fn parameter(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    let mut modifiers = modifiers(p);
    if !matches!(p.peek(), "$" | "&" | "...") {
        p.child(Field::Type, ty);
    }
    p.eat("&");
    modifiers.set(Modifiers::REST, p.eat("..."));
    p.expect("$");
    p.declared_name();
    p.child_after("=", Field::Value, expression);
    hooks(p);
    p.finish(start, Declaration(Kind::Parameter)).with(modifiers);
}

/// Reads `$name` as a declaration.
fn variable(p: &mut Parser, modifiers: Modifiers) {
    let start = p.mark();
    p.eat("&");
    p.expect("$");
    p.declared_name();
    p.finish(start, Declaration(Kind::Variable)).with(modifiers);
}
