//! Statements. In the form `if (…): … endif;` the statements of the body lie beside the `if`, since PHP's variables
//! belong to no block.

use symtrail_ast::prelude::*;

use super::expressions::{expression, parenthesized, target};
use super::{ASSIGNED, at_namespace, attributes, declaration, import, namespace, ty, variable};

pub(super) fn block(p: &mut Parser) {
    p.block(statement);
}

fn body(p: &mut Parser) {
    if !p.eat(":") {
        p.nested(statement);
    }
}

pub(super) fn statement(p: &mut Parser) {
    let start = p.mark();
    attributes(p);
    if declaration(p, start) {
        return;
    }
    let has_value = |p: &Parser| !at_statement_end(p);
    match p.peek() {
        "{" => return block(p),
        _ if at_namespace(p) => return namespace(p),
        ";" | "do" | "try" | "finally" | "endif" | "endwhile" | "endfor" | "endforeach" | "endswitch"
        | "enddeclare" => return p.bump(),
        "else" | "default" => {
            p.bump();
            p.eat(":");
            return;
        }
        "if" | "elseif" => {
            let continues = |p: &mut Parser| p.at("elseif") || (p.ahead(1) == "if" && p.eat("else"));
            return p.conditional_chain(conditional, continues, |p| {
                if p.eat("else") {
                    body(p)
                }
            });
        }
        "while" | "switch" => {
            conditional(p);
            p.finish(start, While);
            return;
        }
        "for" => {
            p.bump();
            p.inside(|p| p.repeat(statement));
            p.child(Field::Body, body);
            p.finish(start, While);
            return;
        }
        "foreach" => return for_each(p),
        "catch" => return catch(p),
        "declare" => {
            p.skip(2);
            p.eat(":");
            return;
        }
        "case" => {
            p.child_after("case", Field::None, expression);
            p.eat(":");
            return;
        }
        "use" => {
            p.bump();
            p.separated(",", Field::None, import);
        }
        "return" => p.jump(Return, has_value, expression),
        "break" | "continue" | "goto" => p.jump(Jump, has_value, |p| p.bump()),
        "global" => {
            p.bump();
            p.separated(",", Field::None, |p| {
                if p.ahead(1) == "$" { expression(p) } else { variable(p, ASSIGNED | Modifiers::OUTER) }
            });
        }
        "static" if p.ahead(1) == "$" => {
            p.bump();
            p.separated(",", Field::None, |p| if p.ahead(2) == "=" { expression(p) } else { variable(p, ASSIGNED) });
        }
        "__halt_compiler" => p.skip_until(&[]),
        // A label.
        _ if p.at_name() && p.ahead(1) == ":" => return p.skip(2),
        _ => {
            p.eat("echo");
            p.separated(",", Field::None, expression);
        }
    }
    if !at_statement_end(p) {
        p.error();
    }
    p.eat(";");
}

/// The closing tag ends a statement too.
pub(super) fn at_statement_end(p: &Parser) -> bool {
    p.at_end() || p.at(";") || p.gap().contains("?>")
}

fn conditional(p: &mut Parser) {
    p.bump();
    p.child(Field::Condition, parenthesized);
    p.child(Field::Body, body);
}

fn for_each(p: &mut Parser) {
    let start = p.mark();
    p.bump();
    p.inside(|p| {
        p.child(Field::Value, expression);
        p.expect("as");
        target(p);
        if !p.child_after("=>", Field::Pattern, target) {
            p.field(Field::Pattern);
        }
    });
    p.child(Field::Body, body);
    p.finish(start, For);
}

fn catch(p: &mut Parser) {
    let clause = p.mark();
    p.bump();
    p.inside(|p| {
        let start = p.mark();
        p.child(Field::Type, ty);
        if p.eat("$") {
            p.declared_name();
            p.finish(start, Declaration(Kind::Parameter));
        }
    });
    block(p);
    p.finish(clause, Block);
}
