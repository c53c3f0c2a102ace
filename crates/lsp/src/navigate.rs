//! The requests about the name at a position, and the links on imports.

use std::time::Duration;

use serde_json::{Value, json};
use symtrail_protocol::{
    Describe, Description, GetHighlights, ListImports, Navigate, NavigateFirst, Occurrence, Question, Result, Role,
};

use crate::session::Session;
use crate::transport::notify;

/// The first part of a list has this many rows, or those that are found in this time.
const FIRST_PART: (usize, Duration) = (200, Duration::from_millis(50));

pub fn definition(session: &Session, params: &Value) -> Result<Value> {
    locations(session, Question::Def, params)
}

pub fn declaration(session: &Session, params: &Value) -> Result<Value> {
    locations(session, Question::Decls, params)
}

pub fn type_definition(session: &Session, params: &Value) -> Result<Value> {
    locations(session, Question::Type, params)
}

fn locations(session: &Session, question: Question, params: &Value) -> Result<Value> {
    Ok(session.locations(&session.ask(question, &session.target_of(params)?)?))
}

pub fn implementation(session: &Session, params: &Value) -> Result<Value> {
    let target = session.target_of(params)?;
    let definitions = session.ask(Question::Def, &target)?;
    let is_function = definitions.first().and_then(|it| it.symbol.kind).is_some_and(|kind| kind.is_callable());
    let question = if is_function { Question::Overrides } else { Question::Derived };
    Ok(session.locations(&session.ask(question, &target)?))
}

/// An editor that takes an answer in parts gets the first rows before the rest have been looked for.
pub fn references(session: &Session, params: &Value) -> Result<Value> {
    let (target, token) = (session.target_of(params)?, &params["partialResultToken"]);
    let locations = |mut rows: Vec<Occurrence>| {
        rows.retain(|row| row.symbol.role == Role::Reference || params["context"]["includeDeclaration"] != false);
        session.locations(&rows)
    };
    let Some(first_target) = target.clone().filter(|_| !token.is_null()) else {
        return Ok(locations(session.ask(Question::Refs, &target)?));
    };
    let send_part = |rows| notify("$/progress", json!({"token": token, "value": locations(rows)}));
    let (enough, patience) = FIRST_PART;
    let request = Navigate { most: enough, ..Navigate::new(Question::Refs, first_target, session.projects.clone()) };
    let first = session.client.ask(NavigateFirst { request, enough, patience: Some(patience) })?.results;
    let count = first.len();
    send_part(first);
    send_part(session.ask(Question::Refs, &target)?.into_iter().skip(count).collect());
    Ok(json!([]))
}

pub fn highlights(session: &Session, params: &Value) -> Result<Value> {
    let Some(target) = session.target_of(params)? else { return Ok(Value::Null) };
    let rows = session.client.ask(GetHighlights { target, projects: session.projects.clone() })?;
    Ok(rows.iter().map(|row| json!({"range": session.range_of(row)})).collect())
}

pub fn links(session: &Session, params: &Value) -> Result<Value> {
    let document = session.document(params, "/textDocument/uri")?;
    let imports =
        session.client.ask(ListImports { file: document.file.clone(), projects: session.projects.clone() })?;
    let lines = session.lines(&document);
    let links = imports.into_iter().filter_map(|(bytes, to)| Some((bytes, session.uri(&to.project, &to.path)?)));
    Ok(links.map(|(bytes, target)| json!({"range": lines.range(bytes), "target": target})).collect())
}

pub fn hover(session: &Session, params: &Value) -> Result<Value> {
    let target = session.target_of(params)?;
    let definitions = session.ask(Question::Def, &target)?;
    let Some(found) = definitions.first() else { return Ok(Value::Null) };
    let Description { signature, mut comment } = describe(session, found)?;
    // In C and C++, the comment is mostly in the header.
    if comment.is_empty()
        && let Some(declaration) = session.ask(Question::Decls, &target)?.first()
    {
        comment = describe(session, declaration)?.comment;
    }
    let others = if found.is_doubtful() && definitions.len() > 1 {
        format!(", one of {}", definitions.len())
    } else {
        String::new()
    };
    let remark = found.remark() + &others;
    let (kind, parts) = match session.editor.takes_markdown {
        true => ("markdown", [fenced(found.language.name(), &signature), escaped(&comment), escaped(&remark)]),
        false => ("plaintext", [signature, comment, remark]),
    };
    let value = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n");
    Ok(json!({"contents": {"kind": kind, "value": value}}))
}

fn describe(session: &Session, found: &Occurrence) -> Result<Description> {
    if found.project.is_empty() {
        return Ok(Description { signature: found.line.text.trim().to_owned(), comment: String::new() });
    }
    session.client.ask(Describe { path: (&found.location()).into(), line: found.line.clone() })
}

/// The fence is longer than any that the code holds.
fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// A comment stays text, and makes no link, image or tag.
fn escaped(text: &str) -> String {
    let escape = |c| "\\`*_[]<>#|&~".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}
