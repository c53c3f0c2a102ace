use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_engine::figures::count;
use symtrail_engine::{FileMatch, LineMatch, Result, parse_query};

use super::Tool;
use super::matches::{Tally, clipped, narrowed, remarked_row};
use crate::page::Page;
use crate::scope::Scope;

/// An answer with more lines shows a few from each file first, so that one file cannot take the whole first page.
const MAX_LINES_IN_ORDER: usize = 100;
const FIRST_LINES: usize = 4;

/// Ranked search for words, names or messages: whole words before parts, main code before tests, definitions before
/// uses. Start here when you do not know where something is.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Exact text; case matters only if it has a capital. `a b` needs both somewhere in a file, so quote a "phrase".
    /// Also /regex/, OR, -not, (), defs:Name, refs:Name (both take *), path:text-or-glob, lang:cpp, -is:test,
    /// in:code|comment|string, kind:function|class, hist:commit-words.
    query: String,
    /// Search only this file or folder.
    path: Option<String>,
}

impl Tool for Search {
    fn answer(&self, scope: &Scope, page: &mut Page) -> Result<()> {
        let parsed = parse_query(&self.query)?;
        let place = self.path.as_deref().map(|path| scope.locate(path)).transpose()?;
        let (query, projects) = match &place {
            Some(place) => (narrowed(parsed.query.clone(), place), vec![place.project.clone()]),
            None => (parsed.query.clone(), scope.projects_for(&parsed.query)?),
        };

        let (mut tally, mut waiting, mut later) = (Tally::default(), Vec::new(), Vec::new());
        let mut take = |file: FileMatch| {
            if place.as_ref().is_some_and(|place| !place.overlaps(&file.path)) {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(file.lines.len(), page);
            waiting.extend((!page.is_full()).then_some(file));
            if tally.files > 1 && tally.rows > MAX_LINES_IN_ORDER {
                later.extend(waiting.drain(..).filter_map(|file| write_first_lines(file, scope, page)));
            }
            flow
        };
        page.incomplete = scope.view(&projects)?.search_all(&query, &projects, scope.time_limit(), &mut take)?;

        if !later.is_empty() {
            let note = "the other lines of these files follow the last file; to see one file's now, give its `path`";
            page.notes.push(note.to_owned());
        }
        for (files, label) in [(waiting, ""), (later, " (other lines)")] {
            for FileMatch { project, path, lines, .. } in files {
                write(&(scope.show(&project, &path) + label), lines, page);
            }
        }
        page.summary = match tally.files {
            0 => format!("Nothing found for: {}", parsed.query),
            _ => format!("{}, best first.", tally.words("line", page)),
        };
        page.notes.extend(parsed.exclusion_note());
        Ok(())
    }
}

/// Definitions are preferred. Returns the file with the lines that are left, if there are any.
fn write_first_lines(mut file: FileMatch, scope: &Scope, page: &mut Page) -> Option<FileMatch> {
    let (path, total) = (scope.show(&file.project, &file.path), file.lines.len());
    if total <= FIRST_LINES + 1 {
        write(&path, file.lines, page);
        return None;
    }
    file.lines.sort_by_key(|line| line.defines.is_none());
    let mut first: Vec<LineMatch> = file.lines.drain(..FIRST_LINES).collect();
    [&mut first, &mut file.lines].into_iter().for_each(|lines| lines.sort_by_key(|line| line.number));
    write(&format!("{path} ({FIRST_LINES} of {} lines)", count(total)), first, page);
    Some(file)
}

fn write(heading: &str, lines: Vec<LineMatch>, page: &mut Page) {
    page.heading(heading);
    for line in lines {
        if page.is_full() {
            return;
        }
        let (remark, (place, text)) = (line.remark(), clipped(line));
        page.row(&remarked_row(&place, &text, &remark));
    }
}
