use std::collections::HashSet;
use std::ops::ControlFlow;

use schemars::JsonSchema;
use serde::Deserialize;
use symtrail_protocol::figures::count;
use symtrail_protocol::{
    FileMatch, LineMatch, Location, PageRequest, Query, Result, SearchAll, SuggestionKind, TextField, TextTerm, Value,
    Warning, WhyNotSearched, parse_query,
};

use super::Tool;
use super::lead::write_lead;
use super::matches::{MatchTally, clipped, narrowed, remarked_row, respelled};
use crate::page::Page;
use crate::scope::CallScope;

/// An answer with more lines shows a few from each file first, so that one file cannot take the whole first page.
const MAX_LINES_IN_ORDER: usize = 100;
const FIRST_LINES: usize = 4;

const PHRASE_FILES: usize = 8;

/// Ranked code search; start here. A name with one definition leads with its signature, callers and tests. `a b` needs
/// both in a file, "a b" side by side. Also /regex/, OR, -not, defs:Name*, refs:Name, path:glob, lang:cpp, -is:test,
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
        let parsed = parse_query(&self.query)?;
        let place = self.path.as_deref().map(|path| scope.locate(path)).transpose()?;
        let projects = place
            .as_ref()
            .map_or_else(|| scope.projects_for(&parsed.query), |place| Ok(vec![place.project.clone()]))?;
        let query = narrowed(parsed.query.clone(), place.as_ref());
        let is_in_place = |file: &FileMatch| place.as_ref().is_none_or(|place| place.overlaps(&file.path));

        if place.is_none() {
            write_lead(self.query.trim(), scope, &projects, page)?;
        }

        // Agents paste messages without quotes, and their words are in many files.
        let mut written = HashSet::new();
        for file in self.with_phrase(&parsed.query, place.as_ref(), scope, &projects)?.into_iter().filter(is_in_place) {
            page.prefer_short();
            let path = scope.show(&file.project, &file.path);
            written.extend(file.lines.iter().map(|line| (path.clone(), line.number)));
            write(&format!("{path} (the words as a phrase)"), file.lines, page);
        }

        let (mut tally, mut waiting, mut later) = (MatchTally::default(), Vec::new(), Vec::new());
        let take = |mut file: FileMatch| {
            if !is_in_place(&file) {
                return ControlFlow::Continue(());
            }
            let flow = tally.add(file.lines.len(), page);
            let (path, had_lines) = (scope.show(&file.project, &file.path), !file.lines.is_empty());
            file.lines.retain(|line| written.is_empty() || !written.contains(&(path.clone(), line.number)));
            waiting.extend((!page.is_full() && had_lines != file.lines.is_empty()).then_some(file));
            if tally.files > 1 && tally.rows > MAX_LINES_IN_ORDER {
                later.extend(waiting.drain(..).filter_map(|file| write_first_lines(file, scope, page)));
            }
            flow
        };
        let ending = scope.limited().stream(SearchAll { query, projects: projects.clone() }, take)?;
        page.incomplete = ending.incomplete;

        if !later.is_empty() {
            let note = "the other lines of these files follow the last file; to see one file's now, give its `path`";
            page.note(note);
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
        page.notes.extend(parsed.exclusion_note().map(Warning::Remark));
        if tally.files == 0 {
            page.notes.extend(ending.notes);
            match &place {
                Some(place) => page.incomplete.extend(scope.client.ask(WhyNotSearched { location: place.clone() })?),
                None => page.notes.extend(scope.working_folder_note()),
            }
        }
        if let (0, Query::Text(term)) = (tally.files, &parsed.query) {
            page.notes.extend(respelled(scope, SuggestionKind::Word, term.value.text(), &projects)?);
        }
        Ok(())
    }
}

impl Search {
    /// If the query is nothing but words, the best few files that have them side by side.
    fn with_phrase(
        &self,
        query: &Query,
        place: Option<&Location>,
        scope: &CallScope,
        projects: &[String],
    ) -> Result<Vec<FileMatch>> {
        let Query::And(parts) = query else { return Ok(Vec::new()) };
        let words: Vec<&str> = self.query.split_whitespace().collect();
        let is_word = |(part, word): (&Query, &&str)| matches!(part, Query::Text(TextTerm { field: TextField::Text, value: Value::Bare(text), .. }) if text == word);
        if parts.len() != words.len() || !parts.iter().zip(&words).all(is_word) {
            return Ok(Vec::new());
        }
        let phrase = parse_query(&Value::Quoted(words.join(" ")).to_string())?.query;
        let wanted = PageRequest { files: PHRASE_FILES, lines_per_file: FIRST_LINES, ..Default::default() };
        Ok(scope
            .limited()
            .ask(symtrail_protocol::Search {
                query: narrowed(phrase, place),
                projects: projects.to_vec(),
                page: wanted,
            })?
            .files)
    }
}

/// Definitions are preferred. Returns the file with the lines that are left, if there are any.
fn write_first_lines(mut file: FileMatch, scope: &CallScope, page: &mut Page) -> Option<FileMatch> {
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
