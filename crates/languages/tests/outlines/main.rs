//! Outlines of every language.

mod bad_input;
mod c;
mod c_bad_input;
mod encoding;
mod grammars;
mod lines;
mod recovery;
mod tablegen;

use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_outline::{Outline, Role, Symbol};

fn read(path: &str, text: &str) -> (Language, Outline) {
    let language = LANGUAGES.detect(path.as_bytes(), text);
    (language, LANGUAGES.outline(language, path.as_bytes(), text, &LANGUAGES.macro_table()))
}

/// After each line of `marked`, `//>` lists all that the outline has for that line.
///
/// A symbol is `kind scope.name: type < bases`, with `declared` before a declaration. An import is
/// `Kind path as alias`.
#[track_caller]
fn check(path: &str, marked: &str) {
    let lines: Vec<(&str, &str)> = marked.lines().map(|line| line.split_once(" //> ").unwrap_or((line, ""))).collect();
    assert!(lines.iter().any(|(_, expected)| !expected.is_empty()), "the fixture expects nothing");
    let text: String = lines.iter().flat_map(|(code, _)| [code, "\n"]).collect();
    let (_, outline) = read(path, &text);
    assert!(!outline.is_partial());
    let mut found = vec![Vec::new(); lines.len()];
    for symbol in outline.symbols() {
        assert!(symbol.extent.contains(symbol.offset), "{symbol:?}");
        found[symbol.line as usize - 1].push(describe(&outline, &symbol, &text));
    }
    for import in outline.imports() {
        let alias = if import.alias.is_empty() { String::new() } else { format!(" as {}", import.alias) };
        let line = text[..import.span.start as usize].matches('\n').count();
        found[line].push(format!("{:?} {}{alias}", import.kind, import.path));
    }
    let wrong = lines.iter().zip(found).map(|(line, found)| (line, found.join(", ")));
    let wrong: Vec<_> = wrong.filter(|((_, expected), found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn describe(outline: &Outline, symbol: &Symbol, text: &str) -> String {
    let role = if symbol.role == Role::Declaration { "declared " } else { "" };
    let name = [outline.scope_parts(symbol), vec![symbol.name]].concat().join(".");
    let part = |mark: &str, text: &str| if text.is_empty() { String::new() } else { format!("{mark}{text}") };
    let written_type = part(": ", symbol.declared_type.of(text));
    format!("{role}{} {name}{written_type}{}", symbol.kind.word(), part(" < ", &symbol.base_list.replace('\n', " ")))
}
