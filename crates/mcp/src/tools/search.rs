use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::count;
use symtrail_protocol::{
    FileMatch, Interpretation, LineMatch, Query, Result, SuggestionKind, TypedQuery, WhyNotSearched,
};

use super::Tool;
use super::lead::write_lead;
use super::matches::{MatchTally, clipped, narrowed, remarked_row, respelled};
use crate::page::Page;
use crate::scope::CallScope;

/// An answer with more lines shows a few from each file first, so that one file cannot take the whole first page.
const MAX_LINES_IN_ORDER: usize = 100;
const FIRST_LINES: usize = 4;

/// Ranked code search; start here. Takes a pasted message or trace. A name with one definition leads with its callers
/// and tests. `a b` needs both in a file, "a b" side by side. Also /regex/, OR, -not, defs:Name*, refs:Name, path:glob, lang:cpp, -is:test,
/// in:comment, kind:class, hist:words.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Exact text; case matters only if it has a capital. `a b` needs both somewhere in a file, and "a b" side by side.
    /// Also /regex/, OR, -not, (), defs:Name, refs:Name (both take *), path:text-or-glob, lang:cpp, -is:test,
    /// in:code|comment|string, kind:function|class, hist:commit-words.
    query: String,
    /// Search only this file or folder.
    path: Option<String>,
}

impl Tool for Search {
    fn answer(&self, scope: &CallScope, page: &mut Page) -> Result<()> {
        let typed = TypedQuery::new(&self.query)?;
        let place = self.path.as_deref().map(|path| scope.locate(path)).transpose()?;
        let projects = place
            .as_ref()
            .map_or_else(|| scope.projects_for(typed.query()), |place| Ok(vec![place.project.clone()]))?;
        let client = scope.limited();
        let search = typed.interpret(&client, &projects)?;
        let search = Interpretation { query: narrowed(search.query, place.as_ref()), ..search };
        let is_in_place = |file: &FileMatch| place.as_ref().is_none_or(|place| place.overlaps(&file.path));

        if place.is_none() {
            write_lead(self.query.trim(), scope, &projects, page)?;
        }

        // The other files of a pasted message only have its words somewhere.
        if search.query != narrowed(search.parsed.query.clone(), place.as_ref()) {
            page.prefer_short();
        }

        let (mut tally, mut waiting, mut later) = (MatchTally::default(), Vec::new(), Vec::new());
        let take = |file: FileMatch| {
            if !is_in_place(&file) {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(file.lines.len(), page);
            waiting.extend((!page.is_full()).then_some(file));
            if tally.files > 1 && tally.rows > MAX_LINES_IN_ORDER {
                later.extend(
                    waiting.drain(..).filter_map(|file| write_first_lines(file, search.ranks_lines, scope, page)),
                );
            }
            flow
        };
        let ending = search.stream(&client, projects.clone(), take)?;
        page.incomplete = ending.incomplete;

        if !later.is_empty() {
            let note = "the other lines of these files follow the last file; to see one file's now, give its `path`";
            page.note(note);
        }
        for (files, label) in [(waiting, ""), (later, " (other lines)")] {
            for file in files {
                write(&(heading(&file, scope) + label), file.lines, page);
            }
        }
        page.summary = match tally.files {
            0 => format!("Nothing found for: {}", search.parsed.query),
            _ => format!("{}, best first.", tally.words("line", page)),
        };
        page.notes.extend(search.notes());
        if tally.files == 0 {
            page.notes.extend(ending.notes);
            match &place {
                Some(place) => page.incomplete.extend(scope.client.ask(WhyNotSearched { location: place.clone() })?),
                None => page.notes.extend(scope.working_folder_note()),
            }
        }
        if let (0, Query::Text(term)) = (tally.files, &search.parsed.query) {
            page.notes.extend(respelled(scope, SuggestionKind::Word, term.value.text(), &projects)?);
        }
        Ok(())
    }
}

/// Definitions are preferred, unless the lines are ranked. Returns the file with the lines that are left, if there are any.
fn write_first_lines(mut file: FileMatch, are_ranked: bool, scope: &CallScope, page: &mut Page) -> Option<FileMatch> {
    let (path, total) = (heading(&file, scope), file.lines.len());
    if total <= FIRST_LINES + 1 {
        write(&path, file.lines, page);
        return None;
    }
    file.lines.sort_by_key(|line| !are_ranked && line.defines.is_none());
    let mut first: Vec<LineMatch> = file.lines.drain(..FIRST_LINES).collect();
    if !are_ranked {
        [&mut first, &mut file.lines].into_iter().for_each(|lines| lines.sort_by_key(|line| line.number));
    }
    write(&format!("{path} ({FIRST_LINES} of {} lines)", count(total)), first, page);
    Some(file)
}

/// The path, with the newest commit that made it match `hist:`.
fn heading(file: &FileMatch, scope: &CallScope) -> String {
    scope.show(&file.project, &file.path)
        + &file.commits.first().map(|commit| format!("  [{commit}]")).unwrap_or_default()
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
