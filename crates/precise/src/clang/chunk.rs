//! The facts that one parse found in one file.
//!
//! A chunk is a [`Chunk`] in postcard, compressed with lz4. Its key is the BLAKE3 of those bytes, so the units that
//! find the same in a header share one chunk, and the key doubles as a checksum.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{UnitKey, UnitStore, record};
use crate::{ContentHash, FactOccurrence, FactSymbol, FileFacts, Include, Relation, Role};

const ROLES: [Role; 3] = [Role::Definition, Role::Declaration, Role::Reference];

#[derive(Serialize, Deserialize)]
struct Chunk {
    rows: Vec<Row>,
    symbols: Vec<FactSymbol>,
    includes: Vec<Include>,
    relations: Vec<Relation>,
    unseen_lines: Vec<Range<u32>>,
    uncertain_lines: Vec<Range<u32>>,
}

/// An occurrence, in numbers that are small and so take few bytes.
#[derive(Serialize, Deserialize)]
struct Row {
    lines_after_previous: u32,
    column: u32,
    length: u32,
    /// An index into the chunk's symbols, as `enclosing` is.
    symbol: usize,
    enclosing: Option<usize>,
    /// An index into [`ROLES`].
    role: usize,
    is_call: bool,
}

/// The unseen lines of a file that was not read.
pub const ALL_LINES: Range<u32> = 1..u32::MAX;

pub fn key(bytes: &[u8]) -> UnitKey {
    blake3::hash(bytes).into()
}

/// The facts' symbols must include the enclosing functions.
pub fn encode(mut facts: FileFacts) -> Vec<u8> {
    normalize(&mut facts);
    let FileFacts { occurrences, includes, unseen_lines, uncertain_lines, symbols, relations, .. } = facts;
    let index_of = |id| symbols.partition_point(|symbol| symbol.id < id);
    let mut previous_line = 0;
    let rows = occurrences.iter().map(|occurrence| Row {
        lines_after_previous: occurrence.line - std::mem::replace(&mut previous_line, occurrence.line),
        column: occurrence.column,
        length: occurrence.length,
        symbol: index_of(occurrence.symbol),
        enclosing: occurrence.enclosing.map(index_of),
        role: ROLES.partition_point(|&role| role < occurrence.role),
        is_call: occurrence.is_call,
    });
    record::pack(&Chunk { rows: rows.collect(), symbols, includes, relations, unseen_lines, uncertain_lines })
}

/// `None` if it is lost or damaged.
pub fn fetch(store: &dyn UnitStore, chunk: &UnitKey) -> Option<Vec<u8>> {
    store.get(chunk).filter(|bytes| key(bytes) == *chunk)
}

/// All that the chunks say about one file. `None` if any is lost or damaged.
pub fn merge(store: &dyn UnitStore, path: &str, content: ContentHash, chunks: &BTreeSet<UnitKey>) -> Option<FileFacts> {
    let mut facts = FileFacts { path: path.to_owned(), content, unseen_lines: vec![ALL_LINES], ..FileFacts::default() };
    facts.uncertain_lines = vec![ALL_LINES];
    let mut distinct = 0;
    for chunk in chunks {
        add(&mut facts, record::unpack(&fetch(store, chunk)?)?)?;
        // Chunks mostly repeat each other, so memory follows the distinct facts only if repeats go as they come.
        if facts.occurrences.len() > 2 * distinct {
            normalize(&mut facts);
            distinct = facts.occurrences.len();
        }
    }
    normalize(&mut facts);
    Some(facts)
}

fn add(facts: &mut FileFacts, chunk: Chunk) -> Option<()> {
    let id_at = |index: usize| chunk.symbols.get(index).map(|symbol| symbol.id);
    let mut line = 0;
    for row in &chunk.rows {
        line += row.lines_after_previous;
        facts.occurrences.push(FactOccurrence {
            line,
            column: row.column,
            length: row.length,
            symbol: id_at(row.symbol)?,
            role: *ROLES.get(row.role)?,
            is_call: row.is_call,
            enclosing: row.enclosing.and_then(id_at),
        });
    }
    facts.symbols.extend(chunk.symbols);
    facts.includes.extend(chunk.includes);
    facts.relations.extend(chunk.relations);
    facts.unseen_lines = intersection(&facts.unseen_lines, &chunk.unseen_lines);
    facts.uncertain_lines = intersection(&facts.uncertain_lines, &chunk.uncertain_lines);
    Some(())
}

/// Sorts, and keeps one occurrence of a symbol at a position: the one that says most.
fn normalize(facts: &mut FileFacts) {
    facts.occurrences.sort_by_key(|it| (it.line, it.column, it.symbol, it.role, !it.is_call, it.enclosing));
    facts.occurrences.dedup_by_key(|it| (it.line, it.column, it.symbol));
    facts.symbols.sort();
    facts.symbols.dedup_by_key(|symbol| symbol.id);
    facts.includes.sort();
    facts.includes.dedup();
    facts.relations.sort();
    facts.relations.dedup();
}

/// Both lists are in order, and so is the result.
fn intersection(ours: &[Range<u32>], theirs: &[Range<u32>]) -> Vec<Range<u32>> {
    let overlaps = ours.iter().flat_map(|range| {
        let from = theirs.partition_point(|other| other.end <= range.start);
        let touching = theirs[from..].iter().take_while(|other| other.start < range.end);
        touching.map(|other| range.start.max(other.start)..range.end.min(other.end))
    });
    overlaps.collect()
}
