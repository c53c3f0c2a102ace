//! From a line and a column to an offset in the text.

use symtrail_protocol::{Column, Position, is_name_char, name_offsets};
use symtrail_resolve::{FileId, Project, ResolveTarget, Resolver};

use crate::error::{Error, Result};
use crate::resolver_input::IndexedProject;

/// A position in `file` as the resolver takes it, and the name that is there.
pub fn target_at(
    position: &Position,
    project: &IndexedProject,
    resolver: &Resolver,
    file: FileId,
) -> Result<(ResolveTarget<'static>, String)> {
    let text = project.text(file).unwrap_or_default();
    project.check()?;
    let offset = offset_in(position, &text)? as u32;
    let name =
        resolver.long_name_at(file, offset).map_or_else(|| word_at(&text, offset as usize), |name| name.of(&text));
    Ok((ResolveTarget::Position { file, offset }, name.to_owned()))
}

/// The offset in `text` that a position stands for.
fn offset_in(position: &Position, text: &str) -> Result<usize> {
    let Position { line: number, column, .. } = position;
    let mut starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    let start = number.checked_sub(1).and_then(|before| starts.nth(before)).filter(|start| *start < text.len());
    let start = start.ok_or_else(|| {
        Error::Invalid(format!("there is no line {number}; the file has {}, counted from 1", text.lines().count()))
    })?;
    let line = text[start..].split('\n').next().unwrap_or_default();
    match column {
        Column::Number(column) if (1..=line.len()).contains(column) => Ok(start + line.floor_char_boundary(column - 1)),
        Column::Number(column) => Err(Error::Invalid(format!(
            "line {number} has no column {column}; it has {} bytes, counted from 1",
            line.len()
        ))),
        Column::Name(name) => {
            let at = name_offsets(line, name).next();
            // Of `A::b` or `%b`, it is the `b` that is meant.
            let last = name.trim_end_matches(|c| !is_name_char(c));
            let last = name
                .rfind("::")
                .map_or(0, |at| at + 2)
                .max(last.len() - last.trim_start_matches(|c| !is_name_char(c)).len());
            at.map(|at| start + at + last)
                .ok_or_else(|| Error::Invalid(format!("line {number} does not have the name `{name}`")))
        }
    }
}

/// The run of name characters around `offset`.
fn word_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].trim_end_matches(is_name_char).len();
    &text[start..text.len() - text[offset..].trim_start_matches(is_name_char).len()]
}
