//! Completes the start of a name, a word or a path.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::Duration;

use symtrail_protocol::{PageRequest, Prominence, SuggestionKind, Suggestions};
use symtrail_query::{Case, Query, TextField, TextTerm, Value};

use super::verifier::confirm;
use super::vocabulary::{fragment, is_plain_word, propose};
use super::{Prefix, check_length, paths};
use crate::error::Result;
use crate::search::Coverage;
use crate::view::{Indexed, View};

/// How many files that define a scope are read for its members.
const MAX_SCOPE_FILES: usize = 16;

/// How many members are proposed.
const MAX_MEMBERS: usize = 64;

impl View {
    /// Up to `most` ways to go on from `prefix`, the most used first. Case matters only if it has a capital. Each has a
    /// match in one of `projects`.
    pub fn complete(
        &self,
        wanted: SuggestionKind,
        prefix: &str,
        projects: &[String],
        most: usize,
    ) -> Result<Suggestions> {
        check_length(prefix)?;
        let Coverage { projects: indexed, incomplete } = Coverage::new(self, projects)?;
        let mut found = if wanted == SuggestionKind::Path {
            paths::complete(&indexed, prefix, most)?
        } else {
            let (words, is_cut) = match prefix.rsplit_once("::") {
                Some((scope, start)) if wanted == SuggestionKind::Definition => self.members(&indexed, scope, start)?,
                _ if is_plain_word(prefix) => {
                    let prefix = Prefix::new(prefix);
                    let start = fragment(prefix.text, prefix.ignores_case, true, false);
                    propose(self, &indexed, &[start], |word| prefix.starts(word).then_some(0))?
                }
                _ => self.words_by_search(prefix, projects)?,
            };
            let mut found = confirm(self, &indexed, wanted, words, most)?;
            // What was cut is rarer than what was kept, so it is missed only if there is room for it. Whether
            // anything was cut depends on closed projects too, so it is not told.
            found.is_partial |= (is_cut || !self.is_unrestricted()) && found.best.len() < most;
            found.best.sort_by_key(|suggestion| Reverse(suggestion.score));
            found
        };
        found.is_partial |= !incomplete.is_empty();
        Ok(found)
    }

    /// The members that a type lists, each with `scope` before it.
    fn members(&self, projects: &[Indexed], scope: &str, start: &str) -> Result<(Vec<String>, bool)> {
        let (holder, start) = (scope.rsplit("::").next().unwrap_or(scope), Prefix::new(start));
        let (mut names, mut files_read) = (BTreeSet::new(), 0);
        for project in projects {
            for position in
                self.files_tagged(project, crate::analysis::definition_tag(Prominence::Type, holder))?.ones()
            {
                files_read += 1;
                let record = project.catalogue.record(position)?.filter(|_| files_read <= MAX_SCOPE_FILES);
                let outline = self.outline_of(record.and_then(|record| project.analysis(&record)))?;
                let members = outline.named(holder).flat_map(|holder| outline.children(holder.id));
                let members = members.filter(|member| member.is_named() && start.starts(member.name.as_bytes()));
                names.extend(members.map(|member| (member.name.len(), format!("{scope}::{}", member.name))));
            }
        }
        let is_cut = files_read > MAX_SCOPE_FILES || names.len() > MAX_MEMBERS;
        Ok((names.into_iter().take(MAX_MEMBERS).map(|(_, name)| name).collect(), is_cut))
    }

    /// A word with letters outside ASCII is several terms, so only the text has it whole.
    fn words_by_search(&self, prefix: &str, projects: &[String]) -> Result<(Vec<String>, bool)> {
        if prefix.is_empty() || !prefix.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Ok((Vec::new(), false));
        }
        let case = if Prefix::new(prefix).ignores_case { Case::Insensitive } else { Case::Sensitive };
        let query = Query::Text(TextTerm { case, ..TextTerm::new(TextField::Word, Value::Bare(format!("{prefix}*"))) });
        let view = self.until(self.cancel.with_time_limit(Duration::from_secs(2)));
        let page = view.search_page(&query, projects, &PageRequest::default())?;
        let lines = page.files.iter().flat_map(|file| &file.lines);
        let words = lines.flat_map(|line| line.spans.iter().map(|span| line.text[span.clone()].to_owned()));
        let is_cut = page.total_files > page.files.len() || page.files.iter().any(|file| file.more_lines > 0);
        Ok((BTreeSet::from_iter(words).into_iter().collect(), is_cut))
    }
}
