//! Searches that are near one that found nothing. Each is run, and is offered only if it has a match.

use std::time::Duration;

use symtrail_protocol::figures::count;
use symtrail_protocol::{
    Client, Error, Field, PageRequest, Respell, Result, Search, SuggestionKind, Value, parse_query,
};

use super::rewording::{QueryWord, words};
use crate::pages::Link;
use crate::request::Request;

const MAX_STEPS: usize = 6;
const SPELLINGS: usize = 3;
const FILES_TO_COUNT: usize = 49;

/// For all the searches together. What is not tried in this time is not offered.
const TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct NextStep {
    pub change: String,
    pub search: Link,
    pub files: String,
}

pub fn find(request: &Request, query: &str, projects: &[String]) -> Result<Vec<NextStep>> {
    let mut finder = StepFinder { request, projects, client: request.client.within(TIME_LIMIT), steps: Vec::new() };
    let (query, words) = (query.trim(), words(query));
    let sought = || words.iter().filter(|word| !word.is_filter() && !word.text().starts_with('-'));
    if !words.iter().any(|word| word.field() == Some(Field::Case)) {
        finder.offer("In any case", format!("{query} case:no"))?;
    }
    finder.offer_other_projects(query)?;
    for word in sought() {
        finder.offer_other_readings(word)?;
    }
    for word in sought() {
        finder.offer_spellings(word)?;
    }
    if words.len() > 1 {
        finder.offer("As exact text", Value::Quoted(query.to_owned()).to_string())?;
    }
    // Without the only thing that is sought, a search is for something else altogether.
    let is_spare = |word: &&QueryWord| word.is_filter() || word.text().starts_with('-') || sought().count() > 1;
    for word in words.iter().rev().filter(is_spare) {
        word.dropped().map(|rest| finder.offer(&format!("Without {}", word.text()), rest)).transpose()?;
    }
    if finder.steps.is_empty() && sought().count() + 1 < words.len() {
        finder.offer("Without filters", Vec::from_iter(sought().map(QueryWord::text)).join(" "))?;
    }
    Ok(finder.steps)
}

struct StepFinder<'a> {
    request: &'a Request<'a>,
    projects: &'a [String],
    /// All the searches share its time limit.
    client: Client,
    steps: Vec<NextStep>,
}

impl StepFinder<'_> {
    fn offer_other_projects(&mut self, query: &str) -> Result<()> {
        let mut others = self.request.index.projects.clone();
        others.retain(|name| self.projects.binary_search(name).is_err());
        if !others.is_empty()
            && let Some(files) = self.files_matching(query, &others)?
        {
            self.add("In other projects", query, &[], files);
        }
        Ok(())
    }

    fn offer_other_readings(&mut self, word: &QueryWord) -> Result<()> {
        let (field, value) = word.parts();
        let readings = match Field::named(field) {
            Some(Field::Definitions) => {
                vec![("As any identifier", format!("refs:{value}")), ("As text", value.into())]
            }
            Some(Field::References | Field::Full) => vec![("As text", value.to_owned())],
            None if field.is_empty() && !value.starts_with(['"', '/']) => {
                let regex = value.contains(['*', '|', '\\', '[', '^', '$', '+']).then(|| format!("/{value}/"));
                let wildcard = value.contains(['*', '?']).then(|| format!("full:{value}"));
                let readings = [("With wildcards", wildcard), ("As a regular expression", regex)];
                let as_path = ("As a file's name", format!("path:{value}"));
                readings.into_iter().filter_map(|(change, text)| Some((change, text?))).chain([as_path]).collect()
            }
            _ => Vec::new(),
        };
        for (change, text) in readings {
            if self.offer(change, word.replaced_by(&text))? {
                break;
            }
        }
        Ok(())
    }

    fn offer_spellings(&mut self, word: &QueryWord) -> Result<()> {
        let (field, value) = word.parts();
        let wanted = match Field::named(field.trim_start_matches('(')) {
            Some(Field::Definitions) => SuggestionKind::Definition,
            Some(Field::References) => SuggestionKind::Identifier,
            _ => SuggestionKind::Word,
        };
        if self.files_matching(word.text(), self.projects)?.is_some() {
            return Ok(());
        }
        let lead = &word.text()[..word.text().len() - value.len()];
        let names = value.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|name| !name.is_empty());
        for name in names.rev().take(SPELLINGS) {
            if self.is_done() {
                break;
            }
            for spelling in self
                .request
                .ask(Respell {
                    kind: wanted,
                    word: name.to_owned(),
                    projects: self.projects.to_vec(),
                    most: SPELLINGS,
                })?
                .best
            {
                let (before, after) = value.rsplit_once(name).unwrap_or_default();
                self.offer("Did you mean", word.replaced_by(&format!("{lead}{before}{}{after}", spelling.text)))?;
            }
        }
        Ok(())
    }

    /// Says whether the query has a match.
    fn offer(&mut self, change: &str, query: String) -> Result<bool> {
        let is_new = self.steps.iter().all(|step| step.search.text != query);
        let Some(files) = self.files_matching(&query, self.projects)?.filter(|_| is_new) else { return Ok(false) };
        let are_all = self.projects.len() == self.request.index.projects.len();
        let named = self.request.project_names();
        let searched =
            if named.is_empty() && !are_all { self.projects.iter().map(String::as_str).collect() } else { named };
        self.add(change, &query, &searched, files);
        Ok(true)
    }

    fn add(&mut self, change: &str, query: &str, projects: &[&str], files: String) {
        let mut parameters = form_urlencoded::Serializer::new(String::new());
        parameters.append_pair("query", query).extend_pairs(projects.iter().map(|name| ("project", name)));
        let href = format!("{}/search?{}", self.request.site.base, parameters.finish());
        self.steps.push(NextStep { change: change.to_owned(), search: Link { text: query.to_owned(), href }, files });
    }

    fn is_done(&self) -> bool {
        self.steps.len() >= MAX_STEPS || self.client.is_cancelled()
    }

    /// Such as `3 files`, if there are any.
    fn files_matching(&self, query: &str, projects: &[String]) -> Result<Option<String>> {
        let Some(parsed) = parse_query(query).ok().filter(|_| !self.is_done()) else { return Ok(None) };
        let wanted = PageRequest { files: 0, files_to_count: FILES_TO_COUNT, ..Default::default() };
        let page = match self.client.ask(Search { query: parsed.query, projects: projects.to_vec(), page: wanted }) {
            Err(Error::Query(_) | Error::TimedOut) => return Ok(None),
            outcome => outcome?,
        };
        Ok(match (page.total_files, page.total_is_exact) {
            (0, _) => None,
            (1, true) => Some("1 file".to_owned()),
            (files, is_exact) => Some(format!("{}{} files", count(files), if is_exact { "" } else { "+" })),
        })
    }
}
