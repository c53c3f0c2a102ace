//! Lays one document over a file's text.
//!
//! It fits if the text that it embeds, if any, is the file's; no name lies outside the text, starts on a space or
//! cuts a word; and each definition spells its name. Of a document that fits, a use that spells another word is
//! still left to the resolver, unless the file shows that word to be an alias.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use scip::symbol::is_local_symbol;
use scip::types::{Document, SymbolRole};
use symtrail_outline::{Kind, Role};

use super::CurrentFile;
use super::ranges::{self, ColumnUnit, Point};
use super::symbols::{self, Described, is_word, is_word_letter};
use crate::lines::Lines;
use crate::{FactOccurrence, FactSymbol, FileFacts, GlobalId, Relation, RelationKind};

/// An occurrence, found in the text.
struct Name<'a> {
    symbol: &'a str,
    role: Role,
    line: u32,
    offset: usize,
    spelling: &'a str,
    body: Option<Range<usize>>,
}

type Symbols<'a> = HashMap<&'a str, Described>;

pub fn facts(document: &Document, source: &CurrentFile, is_ambiguous: &dyn Fn(&str) -> bool) -> Option<FileFacts> {
    if !document.text.is_empty() && !document.text.trim_start_matches('\u{feff}').lines().eq(source.text.lines()) {
        return None;
    }
    let mut described = Symbols::default();
    for written in document.occurrences.iter().map(|it| it.symbol.as_str()).filter(|it| !it.is_empty()) {
        described.entry(written).or_insert_with(|| symbols::describe(written, source));
    }
    let lines = Lines::new(source.text);
    // An indexer counts a byte-order mark as three bytes, as one character or not at all.
    let mark_widths: &[u32] = if source.has_byte_order_mark { &[3, 1, 0] } else { &[0] };
    let units = ColumnUnit::candidates(document, source.text).iter();
    let readings = units.flat_map(|&unit| mark_widths.iter().map(move |&width| (unit, width)));
    let readings = readings.filter_map(|(unit, mark_width)| {
        let names = find_names(document, source.text, &|point| unit.offset(&lines, point.without_mark(mark_width)))?;
        without_operator_spaces(names).filter(|names| definitions_are_spelled(names, &described))
    });
    let spelled_right =
        |names: &Vec<Name>| names.iter().filter(|it| described[it.symbol].symbol.name == it.spelling).count();
    let mut names = readings.max_by_key(spelled_right)?;
    complete_symbols(&mut described, &names, document, source);
    drop_misspelled(&mut names, &described);
    // A local that nothing defines is an indexer's placeholder for a name that it could not resolve.
    let defined: HashSet<&str> = names.iter().filter(|it| it.role != Role::Reference).map(|it| it.symbol).collect();
    names.retain(|it| !is_ambiguous(it.symbol) && (defined.contains(it.symbol) || !is_local_symbol(it.symbol)));

    let bodies = function_bodies(&names, &described, source);
    let occurrences = names.iter().zip(innermost(&bodies, &names)).map(|(name, enclosing)| FactOccurrence {
        line: name.line,
        column: (name.offset - lines.offset(name.line, 1).unwrap_or(0) + 1) as u32,
        length: name.spelling.len() as u32,
        symbol: described[name.symbol].symbol.id,
        role: name.role,
        is_call: name.role == Role::Reference
            && source.text[name.offset + name.spelling.len()..].trim_start_matches(' ').starts_with('('),
        enclosing,
    });
    let (occurrences, relations) = (occurrences.collect(), relations(document, &described, source));
    let symbols: BTreeMap<GlobalId, FactSymbol> = described.into_values().map(|it| (it.symbol.id, it.symbol)).collect();
    let (path, content, symbols) = (source.path.to_owned(), source.content, symbols.into_values().collect());
    Some(FileFacts { path, content, occurrences, symbols, relations, ..FileFacts::default() })
}

/// Whether the occurrence defines, declares or uses its symbol.
pub fn role_of(occurrence: &scip::types::Occurrence) -> Role {
    let has = |role: SymbolRole| occurrence.symbol_roles & role as i32 != 0;
    match (has(SymbolRole::ForwardDefinition), has(SymbolRole::Definition)) {
        (true, _) => Role::Declaration,
        (false, true) => Role::Definition,
        (false, false) => Role::Reference,
    }
}

/// The occurrences in order of position. `None` if a range lies outside the text or cuts a word.
fn find_names<'a>(
    document: &'a Document,
    text: &'a str,
    offset_of: &dyn Fn(Point) -> Option<usize>,
) -> Option<Vec<Name<'a>>> {
    let cuts_a_word = |at: usize| text[..at].ends_with(is_word_letter) && text[at..].starts_with(is_word_letter);
    let mut names = Vec::new();
    for occurrence in document.occurrences.iter().filter(|it| !it.symbol.is_empty()) {
        let (range, role) = (ranges::of_name(occurrence)?, role_of(occurrence));
        let is_one_line = range.end.line == range.start.line;
        if !is_one_line && role == Role::Reference {
            continue;
        }
        let offset = offset_of(range.start)?;
        // A module's definition may cover its whole file. It then has a place but no name.
        let is_whole_file = offset == 0 && role == Role::Definition && symbols::is_module(&occurrence.symbol);
        let end = if is_one_line && !is_whole_file { offset_of(range.end)? } else { offset };
        if cuts_a_word(offset) || cuts_a_word(end) {
            return None;
        }
        let body = ranges::of_body(occurrence).filter(|_| role == Role::Definition);
        let body = body.and_then(|body| Some(offset_of(body.start)?..offset_of(body.end)?));
        let (line, spelling) = (range.start.line + 1, &text[offset..end]);
        names.push(Name { symbol: &occurrence.symbol, role, line, offset, spelling, body });
    }
    names.sort_by_key(|name| name.offset);
    Some(names)
}

/// rust-analyzer marks the spaces around an operator as uses of it, and this removes them. `None` if any other name
/// starts on a space, which shows that the text has moved.
fn without_operator_spaces(mut names: Vec<Name>) -> Option<Vec<Name>> {
    let is_operator = |name: &&Name| name.spelling.starts_with(|it: char| it.is_ascii_punctuation() && it != '_');
    let operators: HashSet<&str> = names.iter().filter(is_operator).map(|name| name.symbol).collect();
    names.retain(|name| !(name.spelling.trim().is_empty() && operators.contains(name.symbol)));
    names.iter().all(|name| !name.spelling.starts_with(char::is_whitespace)).then_some(names)
}

/// One place may define several symbols, such as a property and its getter, and spells only one of them.
fn definitions_are_spelled(names: &[Name], described: &Symbols) -> bool {
    names.chunk_by(|a, b| a.offset == b.offset).all(|here| {
        let must_spell = |name: &Name| name.role == Role::Definition && described[name.symbol].is_spelled;
        let spells = |name: &Name| !is_word(name.spelling) || described[name.symbol].symbol.name == name.spelling;
        !here.iter().any(must_spell) || here.iter().any(spells)
    })
}

/// Fills in the names and kinds that the symbols' own text does not give.
fn complete_symbols(described: &mut Symbols, names: &[Name], document: &Document, source: &CurrentFile) {
    for name in names {
        let Some(Described { symbol, .. }) = described.get_mut(name.symbol) else { continue };
        if symbol.name.is_empty() {
            symbol.name = name.spelling.to_owned();
        }
        if name.role == Role::Definition
            && let Some(outlined) = source.outline.symbol_at(name.offset as u32).filter(|it| it.name == symbol.name)
        {
            symbol.kind = outlined.kind;
        }
    }
    for information in &document.symbols {
        if let Some((it, kind)) = described.get_mut(&*information.symbol).zip(symbols::stated_kind(information)) {
            it.symbol.kind = kind;
        }
    }
}

/// A word is an alias if one line has both it and the true name, as `import { a as b }` does.
fn drop_misspelled(names: &mut Vec<Name>, described: &Symbols) {
    let is_true = |name: &Name| described[name.symbol].symbol.name == name.spelling;
    let named_on: HashSet<_> = names.iter().filter(|name| is_true(name)).map(|name| (name.symbol, name.line)).collect();
    let beside_true = names.iter().filter(|name| named_on.contains(&(name.symbol, name.line)));
    let spellings: HashSet<_> = beside_true.map(|name| (name.symbol, name.spelling)).collect();
    names.retain(|name| {
        name.role != Role::Reference || !is_word(name.spelling) || spellings.contains(&(name.symbol, name.spelling))
    });
}

/// In order of their starts, outer ones first.
fn function_bodies(names: &[Name], described: &Symbols, source: &CurrentFile) -> Vec<(Range<usize>, GlobalId)> {
    let functions =
        names.iter().filter(|it| it.role == Role::Definition && described[it.symbol].symbol.kind.is_callable());
    let bodies = functions.filter_map(|name| {
        let outlined = || source.outline.symbol_at(name.offset as u32).map(|it| it.extent.end as usize);
        let end = name.body.as_ref().map(|body| body.end).or_else(outlined)?;
        Some((name.offset + name.spelling.len()..end, described[name.symbol].symbol.id))
    });
    let mut bodies: Vec<_> = bodies.collect();
    bodies.sort_by_key(|(body, _)| (body.start, Reverse(body.end)));
    bodies
}

/// The function that holds each name.
fn innermost(bodies: &[(Range<usize>, GlobalId)], names: &[Name]) -> impl Iterator<Item = Option<GlobalId>> {
    let (mut ahead, mut open) = (bodies.iter().peekable(), Vec::new());
    names.iter().map(move |name| {
        open.extend(std::iter::from_fn(|| ahead.next_if(|(body, _)| body.start <= name.offset)));
        while open.pop_if(|(body, _)| body.end <= name.offset).is_some() {}
        open.last().map(|(_, function)| *function)
    })
}

fn relations(document: &Document, described: &Symbols, source: &CurrentFile) -> Vec<Relation> {
    let mut relations = Vec::new();
    for information in &document.symbols {
        let Some(Described { symbol, .. }) = described.get(&*information.symbol) else { continue };
        let is_member = symbol.kind.is_callable() || symbol.kind == Kind::Field;
        let kind = if is_member { RelationKind::Override } else { RelationKind::Base };
        let inherited = information.relationships.iter().filter(|it| it.is_implementation);
        relations.extend(inherited.map(|it| Relation {
            subject: symbol.id,
            kind,
            target: symbols::id_of(&it.symbol, source),
        }));
    }
    relations
}
