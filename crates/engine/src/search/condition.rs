//! A query, compiled into a test on one file.

use std::collections::{BTreeSet, HashSet};

use symtrail_cancel::Cancel;
use symtrail_lang::Language;
use symtrail_languages::LANGUAGES;
use symtrail_protocol::Commit;
use symtrail_query::{
    Case, CommitPattern, FileTrait, PathPattern, PathTokens, Query, QueryError, TextField, TextTerm, Value,
};

use super::history::HistoryTerm;
use super::term::Term;
use crate::error::{Error, Result, unknown_language};
use crate::file_info::EntryKind;
use crate::indexed_file::File;
use crate::projects::Settings;

/// In all the terms of a query. Each compiles to a Unicode class of some 50 KB.
const MAX_WILDCARDS: usize = 256;

pub enum Node {
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
    Preferred(Box<Node>, f32),
    Text(Box<Term>),
    Path(Box<PathPattern>),
    PathTokens(Box<PathTokens>),
    History(Box<HistoryTerm>),
    Language(Language),
    Projects(BTreeSet<String>),
    Is(FileTrait),
}

fn wildcards(query: &Query) -> usize {
    match query {
        Query::And(parts) | Query::Or(parts) => parts.iter().map(wildcards).sum(),
        Query::Not(inner) | Query::Preferred(inner, _) => wildcards(inner),
        Query::Text(TextTerm { field: TextField::Text, .. }) => 0,
        Query::Text(TextTerm { value: Value::Bare(text), .. }) | Query::History(Value::Bare(text), _) => {
            text.matches(['*', '?']).count()
        }
        _ => 0,
    }
}

impl Node {
    pub fn compile(query: &Query, settings: &Settings, cancel: &Cancel) -> Result<Node> {
        if wildcards(query) > MAX_WILDCARDS {
            Err(QueryError::new(format!("the query has more than {MAX_WILDCARDS} wildcards, which is the limit")))?;
        }
        Node::compile_part(query, settings, cancel)
    }

    fn compile_part(query: &Query, settings: &Settings, cancel: &Cancel) -> Result<Node> {
        if cancel.is_cancelled() {
            return Err(Error::TimedOut);
        }
        let all = |parts: &[Query]| {
            parts.iter().map(|part| Node::compile_part(part, settings, cancel)).collect::<Result<Vec<_>>>()
        };
        Ok(match query {
            Query::And(parts) => {
                let mut parts = all(parts)?;
                // Cheap tests first. Proving that a file lacks something can take all of it.
                parts.sort_by_key(|part| (part.terms().next().is_some(), matches!(part, Node::Not(_))));
                Node::And(parts)
            }
            Query::Or(parts) => Node::Or(all(parts)?),
            Query::Not(inner) => Node::Not(Box::new(Node::compile_part(inner, settings, cancel)?)),
            Query::Preferred(inner, weight) => {
                Node::Preferred(Box::new(Node::compile_part(inner, settings, cancel)?), *weight)
            }
            Query::Text(term) => Node::Text(Box::new(Term::compile(term)?)),
            Query::Path(value @ Value::Tokens(..), case) => Node::PathTokens(Box::new(PathTokens::new(value, *case)?)),
            Query::Path(value, case) => Node::Path(Box::new(PathPattern::new(value, *case)?)),
            Query::History(value, case) => Node::History(Box::new(HistoryTerm::new(CommitPattern::new(value, *case)?))),
            Query::Language(name) => {
                Node::Language(Language::from_name(name).ok_or_else(|| QueryError::new(unknown_language(name)))?)
            }
            Query::Project(value @ Value::Regex(_)) => {
                let pattern = PathPattern::new(value, Case::Smart)?;
                Node::Projects(
                    settings.projects.keys().filter(|name| pattern.matches(name.as_bytes())).cloned().collect(),
                )
            }
            Query::Project(value) => {
                let names = settings.select(&value.text().split(',').collect::<Vec<_>>());
                Node::Projects(names.map_err(|error| QueryError::new(error.to_string()))?.into_iter().collect())
            }
            Query::Is(file_trait) => Node::Is(*file_trait),
        })
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.terms_including(true)
    }

    /// The terms that are not under a NOT.
    pub fn wanted_terms(&self) -> impl Iterator<Item = &Term> {
        self.terms_including(false)
    }

    fn terms_including(&self, negated: bool) -> Box<dyn Iterator<Item = &Term> + '_> {
        match self {
            Node::And(parts) | Node::Or(parts) => {
                Box::new(parts.iter().flat_map(move |part| part.terms_including(negated)))
            }
            Node::Not(inner) if negated => inner.terms_including(negated),
            Node::Preferred(inner, _) => inner.terms_including(negated),
            Node::Text(term) => Box::new(std::iter::once(&**term)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The parts whose files rank first, each with its weight, the heaviest first.
    pub fn preferred(&self) -> Vec<(&Node, f32)> {
        let mut found = match self {
            Node::And(parts) | Node::Or(parts) => parts.iter().flat_map(Node::preferred).collect(),
            Node::Preferred(inner, weight) => [vec![(&**inner, *weight)], inner.preferred()].concat(),
            _ => Vec::new(),
        };
        found.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        found
    }

    pub fn history_terms(&mut self) -> Vec<&mut HistoryTerm> {
        match self {
            Node::And(parts) | Node::Or(parts) => parts.iter_mut().flat_map(Node::history_terms).collect(),
            Node::Not(inner) | Node::Preferred(inner, _) => inner.history_terms(),
            Node::History(term) => vec![term],
            _ => Vec::new(),
        }
    }

    /// The commits by which a file meets the `hist:` terms that are not under a NOT, newest first.
    pub fn commits(&self, file: &File) -> Vec<Commit> {
        let mut commits = match self {
            Node::And(parts) | Node::Or(parts) => parts.iter().flat_map(|part| part.commits(file)).collect(),
            Node::Preferred(inner, _) => inner.commits(file),
            Node::History(term) => term.commits(file).cloned().collect(),
            _ => Vec::new(),
        };
        commits.sort_by_key(|commit| std::cmp::Reverse(commit.time));
        let mut seen = HashSet::new();
        commits.retain(|commit| seen.insert(commit.id.clone()));
        commits
    }

    /// The answer, if the leaves that `known` settles are enough to give it.
    fn partly(&self, known: &impl Fn(&Node) -> Option<bool>) -> Option<bool> {
        let combine = |parts: &[Node], decisive: bool| {
            let mut answer = Some(!decisive);
            for part in parts {
                match part.partly(known) {
                    Some(value) if value == decisive => return Some(decisive),
                    Some(_) => {}
                    None => answer = None,
                }
            }
            answer
        };
        match self {
            Node::And(parts) => combine(parts, false),
            Node::Or(parts) => combine(parts, true),
            Node::Not(inner) => inner.partly(known).map(|value| !value),
            Node::Preferred(inner, _) => inner.partly(known),
            leaf => known(leaf),
        }
    }

    pub fn may_match_in(&self, project: &str) -> bool {
        self.partly(&|leaf| if let Node::Projects(names) = leaf { Some(names.contains(project)) } else { None })
            != Some(false)
    }

    /// The answer, if it does not depend on the file's text.
    pub fn without_text(&self, file: &File) -> Option<bool> {
        self.partly(&|leaf| match leaf {
            Node::Path(pattern) => Some(pattern.matches(file.entry.path)),
            Node::PathTokens(tokens) => Some(tokens.matches(file.project.name, file.entry.path)),
            Node::History(term) => Some(term.matches(file)),
            Node::Language(language) => Some(LANGUAGES.filter_covers(*language, file.info.language, file.entry.path)),
            Node::Projects(names) => Some(names.contains(file.project.name)),
            Node::Is(FileTrait::Test) => Some(file.info.is_test),
            Node::Is(FileTrait::Generated) => Some(file.info.is_generated),
            Node::Is(FileTrait::Vendored) => Some(file.info.is_vendored),
            Node::Is(FileTrait::Binary) => Some(file.info.kind == EntryKind::Binary),
            _ => None,
        })
    }
}

impl Settings {
    /// Those of `projects` that the query's `project:` terms do not rule out.
    pub fn projects_admitted(&self, query: &Query, mut projects: Vec<String>) -> Result<Vec<String>> {
        let root = Node::compile_part(query, self, &Cancel::NEVER)?;
        projects.retain(|name| root.may_match_in(name));
        Ok(projects)
    }
}
