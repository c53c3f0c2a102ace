//! Words, and the expansions in them. A word is a run of tokens that touch.

use symtrail_ast::prelude::*;

use super::commands_until;

pub(super) fn at_word_end(p: &Parser) -> bool {
    !p.touches_previous()
        || matches!(p.peek(), ";" | "&" | "|" | "&&" | "||" | ")" | "<" | ">")
        || (p.is_restricted && p.at("`"))
}

pub(super) fn word(p: &mut Parser) {
    part(p);
    p.repeat_until(at_word_end, part);
}

/// Reads a word that has no quotes or expansions, if one is next.
pub(super) fn plain_word(p: &mut Parser) -> Option<Span> {
    let start = p.span().start;
    let is_plain =
        |p: &Parser| p.class() != TokenClass::String && !p.at_end() && !matches!(p.peek(), "$" | "`" | "(" | "=");
    let is_read = is_plain(p)
        && p.attempt(|p| {
            p.bump();
            p.repeat_until(|p| at_word_end(p) || !is_plain(p), |p| p.bump());
            at_word_end(p) || p.at("(")
        });
    is_read.then(|| Span::new(start, p.previous_end()))
}

/// Reads the word that names a file, and returns its bytes after the last expansion.
pub(super) fn path(p: &mut Parser) -> Span {
    let start = p.span().start;
    word(p);
    Span::new(start, p.previous_end())
}

/// Reads one token, or all of the expansion that it starts.
pub(super) fn part(p: &mut Parser) {
    match p.peek() {
        "`" => commands_until(p, "`"),
        "(" if p.text()[..p.previous_end() as usize].ends_with(['<', '>']) => commands_until(p, ")"),
        // The elements of an array, or the alternatives of a pattern.
        "(" => enclosed(p, ")", part),
        "$" => {
            p.bump();
            match p.peek() {
                _ if !p.touches_previous() => {}
                "$" => p.bump(),
                "{" => parameter(p),
                "(" if p.text()[p.span().start as usize..].starts_with("((") && p.attempt(arithmetic) => {}
                "(" => commands_until(p, ")"),
                _ => name(p),
            }
        }
        _ => p.bump(),
    }
}

fn enclosed(p: &mut Parser, closer: &str, item: impl FnMut(&mut Parser)) {
    p.bump();
    p.nested(|p| p.repeat_until(|p| p.at(closer), item));
    p.expect(closer);
}

/// Reads a variable's name, if one is next.
fn name(p: &mut Parser) {
    if p.at_name() {
        p.leaf(Name);
    }
}

/// Reads `{name…}` after a `$`.
fn parameter(p: &mut Parser) {
    let mut is_first = true;
    enclosed(p, "}", |p| match p.peek() {
        "#" | "!" if is_first => p.bump(),
        _ if std::mem::take(&mut is_first) && p.at_name() => name(p),
        "(" => p.bump(),
        _ => part(p),
    });
}

/// Reads `(…)`, in which every name is a variable. Returns whether it ends with two brackets, as arithmetic does.
pub(super) fn arithmetic(p: &mut Parser) -> bool {
    enclosed(p, ")", |p| match p.peek() {
        "(" => _ = arithmetic(p),
        _ if p.at_name() => name(p),
        _ => part(p),
    });
    p.text()[..p.previous_end() as usize].ends_with("))")
}
