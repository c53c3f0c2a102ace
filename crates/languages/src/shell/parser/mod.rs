//! The parser of shell scripts. This file reads commands.
//!
//! Only functions are scopes, so the words that make conditions and loops are passed over, and their commands lie side
//! by side. [`Parser::is_restricted`] is set between backticks.

mod tokens;
mod words;

use std::sync::Arc;

use symtrail_ast::Tree;
use symtrail_ast::prelude::*;

use words::{arithmetic, at_word_end, plain_word, word};

static LEXICON: Lexicon = Lexicon { syntax: &super::syntax::SYNTAX, operators: &["&&", "||", "+="] };

/// An assignment to a name that is not local makes a variable of the whole script.
const ASSIGNED: Modifiers = Modifiers::GLOBAL.union(Modifiers::REBINDS);
const LOCAL: Modifiers = Modifiers::FUNCTION_WIDE.union(Modifiers::REBINDS);

pub(crate) fn parse(text: Arc<str>) -> Tree {
    LEXICON.parse_tokens(text, tokens::tokens, |p| p.repeat(command)).with_assignments(|_| false)
}

/// Reads the token that opens some commands, those commands, and `closer`.
fn commands_until(p: &mut Parser, closer: &str) {
    p.bump();
    let outer = std::mem::replace(&mut p.is_restricted, closer == "`");
    p.nested(|p| p.repeat_until(|p| p.at(closer), command));
    p.is_restricted = outer;
    p.expect(closer);
}

fn command(p: &mut Parser) {
    let is_whole = !p.text()[p.span().end as usize..].starts_with(|next: char| !" \t\n;&|()<>`".contains(next));
    match p.peek() {
        ";" | "&" | "|" | "&&" | "||" | "!" => p.bump(),
        "(" if p.text()[p.span().start as usize..].starts_with("((") && p.attempt(arithmetic) => {}
        "(" => commands_until(p, ")"),
        "[" if p.text()[p.span().start as usize..].starts_with("[[ ") => condition(p),
        ")" => {}
        _ if !is_whole => simple_command(p),
        "{" => commands_until(p, "}"),
        "if" | "then" | "elif" | "else" | "fi" | "while" | "until" | "do" | "done" | "time" => p.bump(),
        "case" => p.nested(case),
        "for" | "select" => {
            p.bump();
            if p.at_word() {
                let start = p.mark();
                p.declared_name();
                p.finish(start, Declaration(Kind::Variable)).with(LOCAL | Modifiers::LOCAL);
            }
            if p.at("in") {
                arguments(p);
            }
        }
        "function" => {
            let start = p.mark();
            p.bump();
            function(p, start);
        }
        _ => simple_command(p),
    }
}

fn at_command_end(p: &Parser) -> bool {
    let is_redirection =
        p.at("&") && (p.ahead(1) == ">" || p.text()[..p.previous_end() as usize].ends_with(['<', '>']));
    let is_separator = matches!(p.peek(), ";" | "&" | "|" | "&&" | "||" | ")") && !is_redirection;
    p.at_line_start() || is_separator || (p.is_restricted && p.at("`"))
}

fn arguments(p: &mut Parser) {
    p.repeat_until(at_command_end, word);
}

/// Between `[[` and `]]`, operators and line breaks end nothing.
fn condition(p: &mut Parser) {
    let is_closed = |p: &Parser| !p.touches_previous() && p.at("]") && p.ahead(1) == "]";
    p.repeat_until(is_closed, words::part);
    p.skip(2);
}

fn case(p: &mut Parser) {
    p.bump();
    word(p);
    p.expect("in");
    p.repeat_until(
        |p| p.at("esac"),
        |p| {
            p.eat("(");
            p.repeat_until(|p| p.at(")") || (p.at("esac") && p.at_line_start()), word);
            p.expect(")");
            let ends_arm = |p: &Parser| {
                p.at("esac")
                    || [";;", ";&", ";|"].iter().any(|end| p.text()[p.span().start as usize..].starts_with(end))
            };
            p.repeat_until(ends_arm, command);
            while p.eat_any(&[";", "&", "|"]) {}
        },
    );
    p.expect("esac");
}

fn function(p: &mut Parser, start: Mark) {
    let Some(name) = plain_word(p) else { return word(p) };
    p.insert(Identifier, name).field(Field::Name);
    if p.at("(") && p.ahead(1) == ")" {
        p.skip(2);
    }
    let body = p.mark();
    p.nested(command);
    p.finish(body, Block).field(Field::Body).finish(start, Declaration(Kind::Function)).with(Modifiers::GLOBAL);
}

fn simple_command(p: &mut Parser) {
    let start = p.mark();
    if at_assignment(p) {
        return assignment(p, ASSIGNED, true);
    }
    if p.looks_like(|p| plain_word(p).is_some() && p.at("(") && p.ahead(1) == ")") {
        return function(p, start);
    }
    let Some(name) = plain_word(p) else {
        word(p);
        return arguments(p);
    };
    match name.of(p.text()) {
        "local" | "declare" | "typeset" => declarations(p, LOCAL),
        "export" | "readonly" => declarations(p, ASSIGNED),
        "source" | "." if !at_command_end(p) => {
            let path = p.mark();
            // The variables in the path come first, so that a click on one finds it.
            let known = words::path(p);
            p.finish(path, Group);
            p.insert(ModulePath, known).field(Field::Value);
            p.finish(start, Declaration(Kind::Alias)).with(Modifiers::WILDCARD | Modifiers::GLOBAL);
            arguments(p);
        }
        _ => {
            p.insert(Name, name).field(Field::Value);
            arguments(p);
            p.finish(start, Call);
        }
    }
}

fn at_assignment(p: &Parser) -> bool {
    let rest = &p.text()[p.span().end as usize..];
    let subscript = || rest.bytes().take(200).take_while(|&byte| byte != b'\n').position(|byte| byte == b']');
    let rest = if rest.starts_with('[') { subscript().map_or("", |end| &rest[end + 1..]) } else { rest };
    p.at_word() && (rest.starts_with('=') || rest.starts_with("+="))
}

/// Before a command, an assignment only sets that command's environment, if it `may_be_prefix`.
fn assignment(p: &mut Parser, modifiers: Modifiers, may_be_prefix: bool) {
    let (start, name) = (p.mark(), p.span());
    let is_element = p.ahead(1) == "[";
    p.bump();
    p.repeat_until(at_word_end, words::part);
    let is_prefix = may_be_prefix
        && !at_command_end(p)
        && !at_assignment(p)
        && !matches!(p.peek(), ">" | "<" | "}")
        && p.class() != TokenClass::Number;
    if is_prefix || is_element {
        p.insert(Name, name).finish(start, Group);
    } else {
        p.insert(Identifier, name).field(Field::Name).finish(start, Declaration(Kind::Variable)).with(modifiers);
    }
}

/// Reads the arguments of `local`, `export` and their like.
fn declarations(p: &mut Parser, mut modifiers: Modifiers) {
    p.repeat_until(at_command_end, |p| {
        if at_assignment(p) {
            return assignment(p, modifiers, false);
        }
        let (start, is_name) = (p.mark(), p.at_word() && !matches!(p.peek(), "(" | "[" | "{" | "}" | "]"));
        match plain_word(p) {
            Some(name) if is_name && modifiers == LOCAL => {
                p.insert(Identifier, name).field(Field::Name).finish(start, Declaration(Kind::Variable)).with(LOCAL);
            }
            Some(name) if is_name => _ = p.insert(Name, name),
            Some(option) if option.of(p.text()).starts_with('-') && option.of(p.text()).contains('g') => {
                modifiers = ASSIGNED
            }
            Some(_) => {}
            None => word(p),
        }
    });
}
