use std::ops::ControlFlow;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_protocol::{
    FolderEntryKind, Kind, ListDefinitions, MAX_LINE_CHARS, Occurrence, PathContent, StatFile, TargetFile,
};
use utoipa::{PartialSchema, ToSchema};

use super::{location, not_acceptable, reply, tag, with_path};
use crate::api::Endpoint;
use crate::dispatch::json;
use crate::failure::{Failure, Reply};
use crate::pages::file_bytes;
use crate::request::Request;

pub fn endpoints() -> [Endpoint; 3] {
    [
        Endpoint::bare::<Vec<Definition>>("/api/v1/file/defs", definitions, "The definitions in a file"),
        Endpoint::new("/api/v1/file/genre", json(genre), "`PLAIN`, for a text file").gives_text(),
        Endpoint::new("/api/v1/file/content", json(content), "A file's own bytes")
            .gives_text()
            .gives("application/octet-stream", String::schema())
            .may_answer(StatusCode::NOT_MODIFIED, "It matches `If-None-Match` or `If-Modified-Since`."),
    ]
    .map(with_path)
}

fn content(request: &Request) -> Reply {
    let location = location(request)?;
    let accepts =
        |kind| request.headers.get(header::ACCEPT).and_then(|it| it.to_str().ok()).is_some_and(|it| it.contains(kind));
    let content_type = match request.ask(StatFile { location: location.clone() })?.entry.kind {
        _ if accepts("application/octet-stream") => "application/octet-stream",
        FolderEntryKind::Text => "text/plain; charset=utf-8",
        _ if !accepts("text/plain") => "application/octet-stream",
        FolderEntryKind::Binary => {
            return Err(not_acceptable("this file is not text; accept application/octet-stream"));
        }
        _ => return Err(Failure::not_found("this file is not indexed")),
    };
    file_bytes(request, &location, [(header::CONTENT_TYPE, content_type)])
}

fn genre(request: &Request) -> Reply {
    match request.ask(StatFile { location: location(request)? })?.entry.kind {
        FolderEntryKind::Text => Ok("PLAIN".into_response()),
        _ => Err(Failure::not_found("this file is not text")),
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Definition {
    symbol: String,
    r#type: &'static str,
    text: String,
    signature: Option<String>,
    namespace: Option<String>,
    line: u32,
    /// The columns of the name, in characters from 0.
    line_start: usize,
    line_end: usize,
}

fn definitions(request: &Request) -> Reply {
    let (location, mut found) = (location(request)?, Vec::new());
    let PathContent::Text(file) = request.open(&location)? else { return reply(found) };
    // Where the last column was counted to, since one line can hold very many names.
    let (mut counted_to, mut column) = (0, 0);
    let mut describe = |Occurrence { line, symbol, language, .. }| {
        let line_start = line.offset + 1 - line.column;
        if !(line_start..=line.offset).contains(&counted_to) {
            (counted_to, column) = (line_start, 0);
        }
        column += file.text.get(counted_to..line.offset).map_or(0, |text| text.chars().count());
        counted_to = line.offset;
        let after_name = file.text.get(line.offset..).and_then(|rest| rest.strip_prefix(&symbol.name));
        Definition {
            r#type: symbol.kind.map_or("unknown", |kind| tag(kind, language)),
            signature: after_name.and_then(|rest| signature(symbol.kind, rest)),
            namespace: Some(symbol.scope).filter(|scope| !scope.is_empty()),
            line: line.number,
            line_start: column,
            line_end: column + symbol.name.chars().count(),
            text: line.text,
            symbol: symbol.name,
        }
    };
    let incomplete = request.limited().stream(
        ListDefinitions { place: TargetFile::Indexed(location), projects: Vec::new() },
        |definitions| {
            found.extend(definitions.into_iter().map(&mut describe));
            ControlFlow::Continue(())
        },
    )?;
    // A bare list has no room to say what it lacks.
    if found.is_empty() && !incomplete.is_empty() { Err(Failure::incomplete(&incomplete)) } else { reply(found) }
}

/// The parameters, on one line.
fn signature(kind: Option<Kind>, after_name: &str) -> Option<String> {
    let rest = match kind? {
        Kind::Macro => after_name,
        Kind::Function | Kind::Method => after_name.trim_start(),
        _ => return None,
    };
    let mut depth = 0;
    let is_last = |byte: u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    let end = rest.bytes().take(MAX_LINE_CHARS).position(is_last).filter(|_| rest.starts_with('('))?;
    Some(Vec::from_iter(rest[..=end].split_whitespace()).join(" "))
}
