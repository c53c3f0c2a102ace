//! Trees of calls and of types, a level at a time. An item needs no state: its name's position is asked about.

use serde_json::{Value, json};
use symtrail_protocol::{
    CallGroup, GetCalls, GetHierarchy, Kind, Occurrence, Question, Result, Warning, name_offsets, name_parts,
};

use crate::session::{Document, Session, field};
use crate::symbols::number;
use crate::text::{Position, Range};

pub fn function_at(session: &Session, params: &Value) -> Result<Value> {
    items_at(session, params, |kind| kind.is_callable() || kind == Kind::Macro)
}

pub fn type_at(session: &Session, params: &Value) -> Result<Value> {
    items_at(session, params, |kind| kind.is_type() || kind == Kind::Record)
}

fn items_at(session: &Session, params: &Value, suits: fn(Kind) -> bool) -> Result<Value> {
    let rows = session.ask(Question::Def, &session.target_of(params)?)?;
    let suited = rows.iter().filter(|row| row.symbol.kind.is_some_and(suits));
    let items = Vec::from_iter(suited.filter_map(|row| item(session, row, row.is_doubtful())));
    Ok(if items.is_empty() { Value::Null } else { items.into() })
}

pub fn callers(session: &Session, params: &Value) -> Result<Value> {
    let calls = calls(session, Question::Callers, &session.document(params, "/item/uri")?, params)?;
    let rows = calls.iter().filter_map(|call| {
        // A call outside every function stands for itself.
        let from = call_item(session, call.function.as_ref().or(call.sites.first())?, call.evidence()?)?;
        Some(json!({"from": from, "fromRanges": Vec::from_iter(call.sites.iter().map(|site| session.range_of(site)))}))
    });
    Ok(rows.collect())
}

pub fn callees(session: &Session, params: &Value) -> Result<Value> {
    let (document, caller) = (session.document(params, "/item/uri")?, field::<Range>(params, "/item/range")?);
    let (calls, lines) = (calls(session, Question::Callees, &document, params)?, session.lines(&document));
    let start = lines.offset(field(params, "/item/selectionRange/end")?);
    let body = lines.text.get(start..lines.offset(caller.end)).unwrap_or_default();
    let rows = calls.iter().filter_map(|call| {
        let callee = call.function.as_ref()?;
        let name =
            callee.symbol.via.as_deref().and_then(|via| name_parts(via).next_back()).unwrap_or(&callee.symbol.name);
        let ranges =
            Vec::from_iter(name_offsets(body, name).map(|at| lines.range(start + at..start + at + name.len())));
        Some(json!({"to": call_item(session, callee, callee)?, "fromRanges": ranges}))
    });
    Ok(rows.collect())
}

fn calls(session: &Session, question: Question, document: &Document, params: &Value) -> Result<Vec<CallGroup>> {
    let Some(target) = session.target(document, field(params, "/item/selectionRange/start")?) else {
        return Ok(Vec::new());
    };
    let mut level = session.client.ask(GetCalls {
        question,
        target,
        projects: session.projects.clone(),
        options: Default::default(),
    })?;
    session.note(level.remarks.incomplete);
    session.note(level.has_more.then(|| Warning::Remark("there are more calls; ask for the references".to_owned())));
    level.calls.sort_by_key(|call| call.evidence().map(|it| it.rank_key().0));
    Ok(level.calls)
}

pub fn bases(session: &Session, params: &Value) -> Result<Value> {
    relatives(session, params, true)
}

pub fn descendants(session: &Session, params: &Value) -> Result<Value> {
    relatives(session, params, false)
}

fn relatives(session: &Session, params: &Value, is_upward: bool) -> Result<Value> {
    let target = session.target(&session.document(params, "/item/uri")?, field(params, "/item/selectionRange/start")?);
    let Some(target) = target else { return Ok(Value::Null) };
    let mut family = session.client.ask(GetHierarchy { target, projects: session.projects.clone() })?;
    session.note(family.others.incomplete);
    family.descents.sort_by_key(|descent| descent.is_doubtful);
    let items = family.descents.iter().filter_map(|descent| {
        let (own, other) = if is_upward { (descent.derived, descent.base) } else { (descent.base, descent.derived) };
        item(session, family.members.get(other).filter(|_| own == 0)?.definition.as_ref()?, descent.is_doubtful)
    });
    Ok(items.collect())
}

/// `evidence` is the row that says how the call is made.
fn call_item(session: &Session, function: &Occurrence, evidence: &Occurrence) -> Option<Value> {
    let mut item = item(session, function, evidence.is_doubtful())?;
    if let Some(via) = &evidence.symbol.via {
        item["detail"] = format!("{} (via {via})", item["detail"].as_str()?).trim_start().into();
    }
    Some(item)
}

fn item(session: &Session, found: &Occurrence, is_doubtful: bool) -> Option<Value> {
    let name = session.range_of(found);
    let past_end = found.extent.as_ref().map_or(0, |it| it.last_line as usize).max(name.end.line + 1);
    let doubt = if is_doubtful { " (by name only)" } else { "" };
    Some(json!({
        "name": found.symbol.name,
        "kind": number(found.symbol.kind),
        "detail": format!("{}{doubt}", found.symbol.scope).trim_start(),
        "uri": session.uri(&found.project, &found.path)?,
        "range": Range { start: Position { character: 0, ..name.start }, end: Position { line: past_end, character: 0 } },
        "selectionRange": name,
    }))
}
