use std::ops::ControlFlow;

use axum::http::header;
use axum::response::IntoResponse;
use serde::Serialize;
use symtrail_engine::{FolderEntry, Item, ItemKind, Location, MAX_LINE_CHARS, Occurrence, TargetFile};

use super::{full_path, location, not_acceptable, reply, tag};
use crate::failure::{Failure, Reply};
use crate::pages::{TIME_LIMIT, file_bytes};
use crate::request::Request;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    path: String,
    is_directory: bool,
    size: Option<u64>,
    num_lines: Option<u32>,
    /// Lines of code are not counted, and nothing has a description.
    loc: (),
    date: Option<i64>,
    description: (),
    path_description: &'static str,
}

impl Listed {
    fn new(path: String, entry: Option<&FolderEntry>) -> Listed {
        let is_directory = entry.is_none_or(|entry| entry.kind == ItemKind::Folder);
        Listed {
            path,
            is_directory,
            size: entry.filter(|_| !is_directory).map(|entry| entry.size),
            num_lines: entry.and_then(|entry| entry.lines),
            loc: (),
            date: entry.map(|entry| entry.modified.saturating_mul(1000)),
            description: (),
            path_description: "",
        }
    }
}

pub fn list(request: &Request) -> Reply {
    let Location { project, path } = location(request)?;
    if project.is_empty() {
        let projects = request.view.settings().project_names();
        return reply(Vec::from_iter(projects.iter().map(|name| Listed::new(full_path(name, b""), None))));
    }
    let here = full_path(&project, &path);
    let inside =
        |entry: &FolderEntry| Listed::new(format!("{here}/{}", String::from_utf8_lossy(&entry.name)), Some(entry));
    reply(match request.view.open(&project, &path)? {
        Item::Folder(entries) => entries.iter().map(inside).collect(),
        Item::Text(file) => vec![Listed::new(here, Some(&file.entry))],
        Item::Other(entry) => vec![Listed::new(here, Some(&entry))],
    })
}

pub fn content(request: &Request) -> Reply {
    let location = location(request)?;
    let accepts =
        |kind| request.headers.get(header::ACCEPT).and_then(|it| it.to_str().ok()).is_some_and(|it| it.contains(kind));
    let content_type = match request.view.file_entry(&location)?.kind {
        _ if accepts("application/octet-stream") => "application/octet-stream",
        ItemKind::Text => "text/plain; charset=utf-8",
        _ if !accepts("text/plain") => "application/octet-stream",
        ItemKind::Binary => return Err(not_acceptable("this file is not text; accept application/octet-stream")),
        _ => return Err(Failure::not_found("this file is not indexed")),
    };
    file_bytes(request, &location, [(header::CONTENT_TYPE, content_type)])
}

pub fn genre(request: &Request) -> Reply {
    match request.view.file_entry(&location(request)?)?.kind {
        ItemKind::Text => Ok("PLAIN".into_response()),
        _ => Err(Failure::not_found("this file is not text")),
    }
}

#[derive(Serialize)]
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

pub fn definitions(request: &Request) -> Reply {
    let (location, mut found) = (location(request)?, Vec::new());
    let Item::Text(file) = request.view.open(&location.project, &location.path)? else { return reply(found) };
    // Where the last column was counted to, since one line can hold very many names.
    let (mut counted_to, mut column) = (0, 0);
    let mut describe = |Occurrence { line, meaning, language, .. }| {
        let line_start = line.offset + 1 - line.column;
        if !(line_start..=line.offset).contains(&counted_to) {
            (counted_to, column) = (line_start, 0);
        }
        column += file.text.get(counted_to..line.offset).map_or(0, |text| text.chars().count());
        counted_to = line.offset;
        let after_name = file.text.get(line.offset..).and_then(|rest| rest.strip_prefix(&meaning.name));
        Definition {
            r#type: tag(meaning.kind, language),
            signature: after_name.and_then(|rest| signature(meaning.kind, rest)),
            namespace: Some(meaning.scope).filter(|scope| !scope.is_empty()),
            line: line.number,
            line_start: column,
            line_end: column + meaning.name.chars().count(),
            text: line.text,
            symbol: meaning.name,
        }
    };
    let incomplete = request.view.outline(&TargetFile::Indexed(location), &[], TIME_LIMIT, &mut |definitions| {
        found.extend(definitions.into_iter().map(&mut describe));
        ControlFlow::Continue(())
    })?;
    // A bare list has no room to say what it lacks.
    if found.is_empty() && !incomplete.is_empty() {
        Err(Failure::unavailable(incomplete.join("; ")))
    } else {
        reply(found)
    }
}

/// The parameters, on one line.
fn signature(kind: &str, after_name: &str) -> Option<String> {
    let rest = match kind {
        "macro" => after_name,
        "function" | "method" => after_name.trim_start(),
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
