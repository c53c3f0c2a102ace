//! Query expressions. A query is a generator, whose clauses are in one scope.

use symtrail_ast::prelude::*;

use super::expressions::expression;
use super::name;
use super::types::ty;

pub(super) fn is_clause(word: &str) -> bool {
    matches!(
        word,
        "from"
            | "join"
            | "on"
            | "equals"
            | "into"
            | "let"
            | "where"
            | "orderby"
            | "ascending"
            | "descending"
            | "select"
            | "group"
            | "by"
    )
}

pub(super) fn at_query(p: &mut Parser) -> bool {
    p.at("from")
        && (p.ahead(2) == "in"
            || p.looks_like(|p| {
                p.bump();
                ty(p);
                p.ahead(1) == "in"
            }))
}

pub(super) fn query(p: &mut Parser) {
    let start = p.mark();
    let mut is_ordering = false;
    while is_clause(p.peek()) || (is_ordering && p.at(",")) {
        let (clause, keyword) = (p.mark(), p.peek());
        is_ordering = matches!(keyword, "orderby" | "ascending" | "descending" | ",");
        p.bump();
        match keyword {
            "from" | "join" => {
                let variable = p.mark();
                if p.ahead(1) != "in" {
                    p.child(Field::Type, ty);
                }
                name(p);
                p.finish(variable, Declaration(Kind::Variable)).field(Field::Pattern);
                p.child_after("in", Field::Value, expression);
                p.finish(clause, For);
            }
            "let" | "into" => {
                name(p);
                p.child_after("=", Field::Value, expression);
                p.finish(clause, Declaration(Kind::Variable));
            }
            "ascending" | "descending" => {}
            _ => {
                expression(p);
                p.field(if keyword == "select" && !p.at("into") { Field::Value } else { Field::None });
            }
        }
    }
    p.finish(start, Block).field(Field::Argument).finish(start, Collection(Builtin::Generator));
}
