//! Keeps those proposed words that a live file has. The work is bounded in bytes and not in time, so that the same
//! index always gives the same answer.

use std::time::Duration;

use symtrail_protocol::{Cancel, Suggestion, SuggestionKind, Suggestions};
use symtrail_query::{Case, Closeness, Query, TextField, TextTerm, Value};

use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::search::TextReader;
use crate::search::condition::Node;
use crate::search::tester::Tester;
use crate::view::{Indexed, View};

/// How much may be read in vain: for one word in one project, and in all. A file counts as one block at most.
const BYTES_FOR_A_WORD: u64 = 384 << 10;
const BYTES_IN_ALL: u64 = 3 << 20;
const BYTES_FOR_A_FILE: u64 = 16 << 10;

const MAX_PROJECTS: usize = 20;

/// Only a machine in trouble, or thousands of projects, takes this long.
const TIME_LIMIT: Duration = Duration::from_secs(2);

struct Verifier<'a> {
    view: &'a View,
    projects: &'a [Indexed<'a>],
    cancel: Cancel,
    bytes_left: u64,
    is_partial: bool,
}

/// The first `most` of `words` that are what is wanted, in the same order.
pub fn confirm(
    view: &View,
    projects: &[Indexed],
    wanted: SuggestionKind,
    words: Vec<String>,
    most: usize,
) -> Result<Suggestions> {
    let cancel = view.cancel.with_time_limit(TIME_LIMIT);
    let mut verifier = Verifier { view, projects, cancel, bytes_left: BYTES_IN_ALL, is_partial: false };
    let mut best = Vec::new();
    for word in words {
        if best.len() == most || verifier.bytes_left == 0 {
            break;
        }
        match verifier.suggestion(wanted, word) {
            Ok(found) => best.extend(found),
            // Such as a number, where an identifier is wanted.
            Err(Error::Query(_)) => {}
            Err(Error::TimedOut) => return Ok(Suggestions { best, is_partial: true }),
            Err(error) => return Err(error),
        }
    }
    Ok(Suggestions { best, is_partial: verifier.is_partial })
}

impl Verifier<'_> {
    fn suggestion(&mut self, wanted: SuggestionKind, text: String) -> Result<Option<Suggestion>> {
        let field = match wanted {
            SuggestionKind::Definition => TextField::Definition,
            SuggestionKind::Identifier => TextField::Reference,
            SuggestionKind::Word | SuggestionKind::Path => TextField::Text,
        };
        let root = self.compile(field, &text)?;
        let tester = Tester { view: self.view, projects: self.projects, root: &root };
        let (mut holders, mut score) = (Vec::new(), 0);
        for project in self.projects {
            if holders.len() == MAX_PROJECTS {
                self.is_partial = true;
                break;
            }
            if let Some(candidates) = self.look_in(&tester, project)? {
                holders.push(project);
                score += candidates;
            }
        }
        // A name matters as much as it is used, however few files define it.
        if wanted == SuggestionKind::Definition && !holders.is_empty() {
            let spelled = self.compile(TextField::Text, text.rsplit("::").next().unwrap_or(&text))?;
            for project in &holders {
                let files = tester.candidate_files(&spelled, project, Closeness::ExactWord)?;
                score += files.map_or(0, |files| files.count_ones(..));
            }
        }
        let projects: Vec<String> = holders.iter().map(|project| project.name.to_owned()).collect();
        Ok((!projects.is_empty()).then_some(Suggestion { text, projects, score }))
    }

    fn compile(&self, field: TextField, text: &str) -> Result<Node> {
        let term = TextTerm { case: Case::Sensitive, ..TextTerm::new(field, Value::Quoted(text.to_owned())) };
        Node::compile(&Query::Text(term), &self.view.settings, &self.view.cancel)
    }

    /// If one of the project's files passes, how many may.
    fn look_in(&mut self, tester: &Tester, project: &Indexed) -> Result<Option<usize>> {
        self.cancel.check()?;
        let candidates = tester.candidate_files(tester.root, project, Closeness::ExactWord)?.unwrap_or_default();
        let (reader, mut read) = (&mut TextReader::new(self.view, &self.cancel), 0);
        for position in candidates.ones() {
            let Some(file) = File::at(project, position)? else { continue };
            if tester.passes(tester.root, &file, Closeness::ExactWord, reader)? {
                return Ok(Some(candidates.count_ones(..)));
            }
            let bytes = file.entry.record.size.min(BYTES_FOR_A_FILE);
            read += bytes;
            self.bytes_left = self.bytes_left.saturating_sub(bytes);
            if read > BYTES_FOR_A_WORD || self.bytes_left == 0 {
                self.is_partial = true;
                break;
            }
        }
        Ok(None)
    }
}
