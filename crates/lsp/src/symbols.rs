//! The symbols of a file, and those of the workspace by a part of their name.

use std::collections::HashSet;
use std::ops::ControlFlow;

use serde_json::{Value, json};
use symtrail_protocol::{Kind, ListDefinitions, Occurrence, PageRequest, Result, Search, is_name_char, parse_query};

use crate::session::{Session, field};
use crate::text::Lines;

/// An editor asks again as the user types on.
const WORKSPACE_SYMBOLS: usize = 200;

/// Deeper symbols are listed beside their holder.
const MAX_NESTING: usize = 32;

pub fn of_document(session: &Session, params: &Value) -> Result<Value> {
    let (document, mut rows) = (session.document(params, "/textDocument/uri")?, Vec::new());
    let request = ListDefinitions { place: document.file.clone(), projects: session.projects.clone() };
    session.note(session.client.stream(request, |found| {
        rows = found;
        ControlFlow::Break(())
    })?);
    // The protocol forbids an empty name.
    rows.retain(|row| !row.symbol.name.trim().is_empty());
    let lines = session.lines(&document);
    if session.editor.nests_symbols {
        rows.sort_by_key(|row| (extent(row).start, std::cmp::Reverse(extent(row).end)));
        return Ok(nested(&rows, &lines, 0));
    }
    let flat = rows.iter().map(|row| {
        let location = json!({"uri": document.uri, "range": lines.range(extent(row))});
        json!({"name": row.symbol.name, "kind": number(row.symbol.kind), "containerName": row.symbol.scope, "location": location})
    });
    Ok(flat.collect())
}

fn nested(mut rows: &[Occurrence], lines: &Lines, depth: usize) -> Value {
    let mut symbols = Vec::new();
    while let Some((row, rest)) = rows.split_first() {
        let whole = extent(row);
        // One macro call or one declaration may make several symbols, and none of them holds another.
        let is_inside = |it: &&Occurrence| depth < MAX_NESTING && extent(it).end <= whole.end && extent(it) != whole;
        let (inside, after) = rest.split_at(rest.iter().take_while(is_inside).count());
        symbols.push(json!({
            "name": row.symbol.name,
            "detail": if depth == 0 { &row.symbol.scope } else { "" },
            "kind": number(row.symbol.kind),
            "range": lines.range(whole),
            "selectionRange": lines.range(name(row)),
            "children": nested(inside, lines, depth + 1),
        }));
        rows = after;
    }
    symbols.into()
}

fn name(row: &Occurrence) -> std::ops::Range<usize> {
    row.line.offset..row.line.offset + row.line.spans.first().map_or(0, ExactSizeIterator::len)
}

/// All of a symbol, and always its name.
fn extent(row: &Occurrence) -> std::ops::Range<usize> {
    let (name, whole) = (name(row), row.extent.as_ref().map_or(name(row), |it| it.bytes.clone()));
    whole.start.min(name.start)..whole.end.max(name.end)
}

/// The name itself comes first, then the names that start so, and then those that have its words anywhere.
pub fn of_workspace(session: &Session, params: &Value) -> Result<Value> {
    let typed: String = field(params, "/query")?;
    let words =
        Vec::from_iter(typed.split(|c| !is_name_char(c) && c != ':' && c != '.').filter(|word| !word.is_empty()));
    let (mut symbols, mut seen, name) = (Vec::new(), HashSet::new(), words.join("*"));
    let case = if typed.contains(char::is_uppercase) { "yes" } else { "no" };
    let anywhere = (!name.contains([':', '.'])).then(|| format!("*{name}*"));
    for pattern in [name.clone(), format!("{name}*")].into_iter().chain(anywhere) {
        if !name.ends_with(is_name_char) || symbols.len() >= WORKSPACE_SYMBOLS {
            break;
        }
        let query = parse_query(&format!("case:{case} defs:{pattern}"))?.query;
        let (files, lines_per_file) = (WORKSPACE_SYMBOLS, WORKSPACE_SYMBOLS);
        let page = PageRequest {
            files,
            lines_per_file,
            lines_in_all: WORKSPACE_SYMBOLS,
            files_to_count: 0,
            ..Default::default()
        };
        let found = session.client.ask(Search { query, projects: session.projects.clone(), page })?;
        session.note(found.incomplete);
        for file in &found.files {
            let Some(uri) = session.uri(&file.project, &file.path) else { continue };
            for line in
                file.lines.iter().filter(|line| line.defines.is_some() && seen.insert((uri.clone(), line.offset)))
            {
                let Some(name) = line.spans.first().and_then(|span| line.text.get(span.clone())) else { continue };
                let location = json!({"uri": uri, "range": session.range(&file.project, &file.path, line)});
                let holder = line.defined_in.as_deref().unwrap_or_default();
                symbols.push(
                    json!({"name": name, "kind": number(line.defines), "containerName": holder, "location": location}),
                );
            }
        }
    }
    Ok(symbols.into())
}

/// The protocol's `SymbolKind`.
pub fn number(kind: Option<Kind>) -> u8 {
    match kind {
        Some(Kind::File) => 1,
        Some(Kind::Module) => 2,
        Some(Kind::Namespace | Kind::Extension) => 3,
        Some(Kind::Class | Kind::Multiclass | Kind::Type | Kind::Alias) => 5,
        Some(Kind::Method) => 6,
        Some(Kind::Field) => 8,
        Some(Kind::Enum) => 10,
        Some(Kind::Interface) => 11,
        Some(Kind::Function | Kind::Target) => 12,
        Some(Kind::Constant | Kind::Macro) => 14,
        Some(Kind::Heading) => 15,
        Some(Kind::Record) => 19,
        Some(Kind::Label) => 20,
        Some(Kind::Enumerator) => 22,
        Some(Kind::Struct | Kind::Union) => 23,
        _ => 13,
    }
}
