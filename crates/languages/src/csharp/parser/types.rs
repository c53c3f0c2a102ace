//! Types. A nullable type or a pointer stands for the type that it is made from.

use symtrail_ast::prelude::*;

use super::{modifiers, name};

pub(super) fn is_primitive(word: &str) -> bool {
    matches!(
        word,
        "bool"
            | "byte"
            | "sbyte"
            | "char"
            | "short"
            | "ushort"
            | "int"
            | "uint"
            | "long"
            | "ulong"
            | "float"
            | "double"
            | "decimal"
            | "string"
            | "object"
            | "void"
    )
}

pub(super) fn ty(p: &mut Parser) {
    with_suffixes(p, |_| true);
}

/// Reads a type at the end of an expression, where `?` and `*` may be operators.
pub(super) fn tested_type(p: &mut Parser) {
    with_suffixes(p, |p| {
        p.class_ahead(1) == TokenClass::End
            || matches!(p.ahead(1), ";" | "," | "??" | "?" | "==" | "!=" | "&&" | "||" | "=>")
    });
}

fn with_suffixes(p: &mut Parser, is_suffix: fn(&Parser) -> bool) {
    let start = p.mark();
    element_type(p);
    loop {
        match p.peek() {
            "?" | "*" if is_suffix(p) => p.bump(),
            "[" if at_rank(p) => {
                p.field(Field::Argument).bump();
                p.finish(start, Collection(Builtin::Array)).with(Modifiers::IN_TYPE);
            }
            _ => break,
        }
    }
}

/// Whether `[]` or `[,]` is next.
pub(super) fn at_rank(p: &Parser) -> bool {
    p.at("[") && p.text()[p.span().end as usize..].trim_start_matches([' ', ',']).starts_with(']')
}

pub(super) fn element_type(p: &mut Parser) {
    let start = p.mark();
    match p.peek() {
        "(" => {
            p.in_context(Modifiers::IN_TYPE, |p| p.list(Field::Argument, tuple_element));
            if p.count_since(start) < 2 {
                p.error();
            }
            p.finish(start, Tuple).with(Modifiers::IN_TYPE);
        }
        // A function pointer.
        "delegate" if p.ahead(1) == "*" => {
            p.skip_until(&["<"]);
            p.angle_list(Field::None, |p| {
                p.eat_any(&["in", "out", "ref"]);
                ty(p);
            });
            p.finish(start, Group);
        }
        _ => named_type(p),
    }
}

fn tuple_element(p: &mut Parser) {
    let start = p.mark();
    ty(p);
    if p.at_name() || p.at("@") {
        name(p.field(Field::Value));
        p.finish(start, Entry);
    }
}

pub(super) fn named_type(p: &mut Parser) {
    path(p, |_| true);
}

/// Reads `A.B<C>` from `A.B<C>.Member`.
pub(super) fn qualifier(p: &mut Parser) {
    path(p, |p| {
        p.looks_like(|p| {
            p.skip(2);
            p.angle_list(Field::None, ty);
            p.at(".")
        })
    });
}

fn path(p: &mut Parser, takes_part: fn(&mut Parser) -> bool) {
    p.in_context(Modifiers::IN_TYPE, |p| {
        let start = p.mark();
        if !first_word(p) {
            p.missing();
            return;
        }
        loop {
            if p.at("<") {
                p.field(Field::Value).angle_list(Field::Argument, type_argument);
                p.finish(start, Apply);
            } else if p.at(".") && (p.class_ahead(1) == TokenClass::Word || p.ahead(1) == "@") && takes_part(p) {
                p.field(Field::Value).bump();
                name(p);
                p.finish(start, Member);
            } else {
                break;
            }
        }
    });
}

/// Reads a name, if one is next. After `global::` it is looked up from the root, as the start of an import is.
pub(super) fn first_word(p: &mut Parser) -> bool {
    let is_rooted = p.at_name() && p.ahead(1) == "::";
    if is_rooted {
        p.skip(2);
    }
    p.eat("@");
    let is_there = p.at_name() || is_primitive(p.peek());
    if is_there {
        p.leaf(if is_rooted { ImportedName } else { Name });
    }
    is_there
}

/// It is left out in `typeof(Dictionary<,>)`.
pub(super) fn type_argument(p: &mut Parser) {
    if !p.at(",") {
        ty(p);
    }
}

pub(super) fn type_parameters(p: &mut Parser) {
    p.angle_list(Field::TypeParameter, |p| {
        let start = p.mark();
        modifiers(p);
        p.eat_any(&["in", "out"]);
        name(p);
        p.finish(start, Declaration(Kind::Type)).with(Modifiers::GENERIC);
    });
}

pub(super) fn constraints(p: &mut Parser) {
    while p.at("where") && p.ahead(2) == ":" {
        let start = p.mark();
        p.child_after("where", Field::Value, named_type);
        p.bump();
        p.separated(",", Field::Base, |p| match p.peek() {
            "new" => p.skip(2),
            "allows" => p.skip(3),
            "class" | "struct" | "default" | "notnull" | "unmanaged" => {
                p.bump();
                p.eat("?");
            }
            _ => ty(p),
        });
        p.finish(start, Constraint);
    }
}
