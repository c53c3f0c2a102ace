use std::ops::Range;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::{bytes, count, counted};
use symtrail_protocol::{
    Error, FindPastPath, FolderEntry, FolderEntryKind, Location, Open, PathContent, PathVersion, Result, WhyNotSearched,
};

use super::Tool;
use crate::page::Page;
use crate::scope::{CallScope, path_text};

/// Numbered lines of a file, now or at a git `revision`.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    /// The file.
    path: String,
    /// The first line, from 1.
    start_line: Option<usize>,
    /// The last line.
    end_line: Option<usize>,
    /// Where to start in the first line, in bytes from 1. For very long lines.
    start_column: Option<usize>,
    /// A commit, branch or tag.
    revision: Option<String>,
}

impl Tool for Read {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let (PathVersion { location, .. }, item) = open(&self.path, self.revision.as_deref(), scope, page)?;
        let PathContent::Text(file) = &item else {
            if matches!(item, PathContent::Other(FolderEntry { kind: FolderEntryKind::Binary, .. }))
                && self.revision.is_none()
            {
                page.notes.extend(scope.client.ask(WhyNotSearched { location: location.clone() })?);
            }
            write_item(&item, &location, scope, page);
            return Ok(());
        };
        let total = file.text.lines().count();
        let lines = line_range(self.start_line, self.end_line, total)?;
        page.summary = format!("{}: {}.", scope.show(&location.project, &location.path), range_in_words(&lines, total));
        if file.has_invalid_bytes {
            page.note("bytes that are not valid in the file's encoding show as \u{fffd}");
        }
        for (number, line) in numbered(&file.text, &lines) {
            match self.start_column.filter(|column| *column > 1 && number == lines.start + 1) {
                _ if page.is_full() => break,
                Some(column) if column > line.len() => {
                    return Err(Error::Invalid(format!("line {number} has only {}", counted(line.len(), "byte"))));
                }
                Some(column) => {
                    page.row(&format!("{number}:{column}\t{}", &line[line.floor_char_boundary(column - 1)..]))
                }
                None => page.row(&format!("{number}\t{line}")),
            }
        }
        Ok(())
    }
}

/// What is at a path now, or at a revision.
pub fn open(
    path: &str,
    revision: Option<&str>,
    scope: &CallScope,
    page: &mut Page,
) -> Result<(PathVersion, PathContent)> {
    let location = if revision.is_some() { scope.locate_in_history(path) } else { scope.locate(path) }?;
    let find =
        |revision: &str| scope.client.ask(FindPastPath { location: location.clone(), revision: revision.to_owned() });
    let past = revision.map(find).transpose()?;
    match &past {
        Some(past) => page.note(format!("this is {} as of commit {}", past.path.as_bstr(), past.commit.short())),
        None => page.incomplete.extend(scope.warning_about(&location.project)?),
    }
    let path = PathVersion { location, past };
    Ok((path.clone(), scope.client.ask(Open { path })?))
}

/// The lines that were asked for, counted from 0. An end past the file's is the file's.
pub fn line_range(first: Option<usize>, last: Option<usize>, total: usize) -> Result<Range<usize>> {
    let (first, last) = (first.unwrap_or(1).max(1), last.unwrap_or(usize::MAX));
    if first > total.max(1) {
        return Err(Error::Invalid(format!("there is no line {first}; the file has {}", counted(total, "line"))));
    }
    if last < first {
        return Err(Error::Invalid(format!("`end_line` is {last}, which is before line {first}")));
    }
    Ok(first - 1..last.min(total))
}

pub fn range_in_words(lines: &Range<usize>, total: usize) -> String {
    match lines.len() == total {
        true => counted(total, "line"),
        false => format!("lines {} to {} of {}", lines.start + 1, lines.end, count(total)),
    }
}

pub fn numbered<'a>(text: &'a str, lines: &Range<usize>) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
    (1..).zip(text.split_terminator('\n')).skip(lines.start).take(lines.len())
}

/// Lists a folder, or says what else is there.
pub fn write_item(item: &PathContent, location: &Location, scope: &CallScope, page: &mut Page) {
    let path = scope.show(&location.project, &location.path);
    page.summary = match item {
        PathContent::Folder(entries) => format!("{path}: a folder of {}.", counted(entries.len(), "item")),
        PathContent::Text(file) => format!("{path}{}.", details(&file.entry)),
        PathContent::Other(entry) => format!("{path}{}.", details(entry)),
    };
    if let PathContent::Folder(entries) = item {
        entries.iter().for_each(|entry| page.row(&(path_text(&entry.name) + &details(entry))));
    }
}

fn details(entry: &FolderEntry) -> String {
    match &entry.kind {
        FolderEntryKind::Folder => "/".to_owned(),
        FolderEntryKind::Text => {
            format!(": {}", entry.lines.map_or(bytes(entry.size), |lines| counted(lines as usize, "line")))
        }
        FolderEntryKind::Binary => format!(": binary, {}", bytes(entry.size)),
        FolderEntryKind::Link { target } => format!(": a link to {}", path_text(target)),
        FolderEntryKind::Special => ": a pipe, socket or device".to_owned(),
        FolderEntryKind::Unread { reason } => format!(": not read, {reason}"),
    }
}
