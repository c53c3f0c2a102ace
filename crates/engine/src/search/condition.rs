//! A query, compiled into a test on one file.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use symtrail_index::{BitSet, BlockCache};
use symtrail_lang::Language;
use symtrail_query::{
    Case, Closeness, Contexts, FileTrait, PathPattern, Query, QueryError, TextField, TextMatcher, Value,
};

use super::candidates::Candidates;
use super::deadline::Deadline;
use super::finder::{Finder, for_each_stretch};
use super::lines::{LineCollector, MAX_LINE_CHARS, line_end};
use super::{File, FileMatch};
use crate::view::Indexed;
use crate::{Result, Settings, View};

pub enum Node {
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
    Text(Box<Term>),
    Path(Box<PathPattern>),
    Language(Language),
    Projects(BTreeSet<String>),
    Is(FileTrait),
}

pub struct Term {
    matcher: TextMatcher,
    is_reference: bool,
    contexts: Contexts,
    /// For each [`Closeness`], where a match that close or closer may be. Looked up on first need.
    candidates: [OnceLock<Candidates>; Closeness::ALL.len()],
}

pub fn unknown_language(name: &str) -> String {
    let known: Vec<&str> = Language::ALL.iter().map(|language| language.name()).collect();
    format!("`{name}` is not a language; the languages are {}", known.join(", "))
}

impl Node {
    pub fn compile(query: &Query, settings: &Settings) -> Result<Node> {
        let all = |parts: &[Query]| parts.iter().map(|part| Node::compile(part, settings)).collect::<Result<Vec<_>>>();
        Ok(match query {
            Query::And(parts) => {
                let mut parts = all(parts)?;
                // Cheap tests first. Proving that a file lacks something can take all of it.
                parts.sort_by_key(|part| (part.terms().next().is_some(), matches!(part, Node::Not(_))));
                Node::And(parts)
            }
            Query::Or(parts) => Node::Or(all(parts)?),
            Query::Not(inner) => Node::Not(Box::new(Node::compile(inner, settings)?)),
            Query::Text(term) => Node::Text(Box::new(Term {
                matcher: TextMatcher::new(term)?,
                is_reference: term.field == TextField::Reference,
                contexts: term.contexts,
                candidates: Default::default(),
            })),
            Query::Path(value, case) => Node::Path(Box::new(PathPattern::new(value, *case)?)),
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

    pub fn terms(&self) -> Box<dyn Iterator<Item = &Term> + '_> {
        match self {
            Node::And(parts) | Node::Or(parts) => Box::new(parts.iter().flat_map(Node::terms)),
            Node::Not(inner) => inner.terms(),
            Node::Text(term) => Box::new(std::iter::once(&**term)),
            _ => Box::new(std::iter::empty()),
        }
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
            Node::Language(language) => Some(language.covers(file.info.language, file.entry.path)),
            Node::Projects(names) => Some(names.contains(file.project.name)),
            Node::Is(FileTrait::Test) => Some(file.info.is_test),
            Node::Is(FileTrait::Generated) => Some(file.info.is_generated),
            _ => None,
        })
    }
}

impl Settings {
    /// Those of `projects` that the query's `project:` terms do not rule out.
    pub fn projects_admitted(&self, query: &Query, mut projects: Vec<String>) -> Result<Vec<String>> {
        let root = Node::compile(query, self)?;
        projects.retain(|name| root.may_match_in(name));
        Ok(projects)
    }
}

impl Term {
    pub fn can_be(&self, closeness: Closeness) -> bool {
        self.matcher.can_be(closeness)
    }

    fn finder(&self) -> Finder<'_> {
        Finder {
            pattern: &self.matcher.pattern,
            contexts: self.contexts,
            reference: self.is_reference.then_some(&self.matcher),
        }
    }
}

/// Tests files against one query.
pub struct Tester<'a> {
    pub view: &'a View,
    pub projects: &'a [Indexed<'a>],
    pub root: &'a Node,
    pub deadline: &'a Deadline,
}

impl<'a> Tester<'a> {
    /// The positions of the files that may match this closely. `None` stands for all.
    pub fn candidate_files(&self, node: &'a Node, project: &Indexed, closeness: Closeness) -> Result<Option<BitSet>> {
        let of_parts = |parts: &'a [Node]| parts.iter().map(|part| self.candidate_files(part, project, closeness));
        Ok(match node {
            Node::Text(term) => Some(self.candidates(term, closeness)?.files(project)?),
            Node::And(parts) => {
                of_parts(parts).collect::<Result<Vec<_>>>()?.into_iter().flatten().reduce(|a, b| &a & &b)
            }
            Node::Or(parts) => {
                of_parts(parts).collect::<Result<Option<Vec<_>>>>()?.into_iter().flatten().reduce(|a, b| &a | &b)
            }
            // The index gives upper bounds only, so it cannot say which files lack a term.
            _ => None,
        })
    }

    /// How many blocks it could take to test every file.
    pub fn blocks_at_most(&self) -> Result<usize> {
        self.root.terms().map(|term| Ok(self.candidates(term, Closeness::Part)?.block_count())).sum()
    }

    /// Whether the file matches, with each term that it needs this close or closer.
    pub fn passes(
        &self,
        node: &'a Node,
        file: &File<'a>,
        closeness: Closeness,
        cache: &mut BlockCache<'a>,
    ) -> Result<bool> {
        match node {
            Node::And(parts) | Node::Or(parts) => {
                let decisive = matches!(node, Node::Or(_));
                for part in parts {
                    if self.passes(part, file, closeness, cache)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Node::Not(inner) => Ok(!self.passes(inner, file, Closeness::Part, cache)?),
            Node::Text(term) => {
                let finders = [(term.finder(), self.candidates(term, closeness)?)];
                let found =
                    for_each_stretch(&self.view.snapshot, file, &finders, false, (cache, self.deadline), |stretch| {
                        term.finder().find_in(stretch.text, file.info.language, self.deadline, |text, span| {
                            if term.matcher.closeness(text, &span) <= closeness {
                                ControlFlow::Break(())
                            } else {
                                ControlFlow::Continue(0)
                            }
                        })
                    });
                Ok(found?.is_break())
            }
            leaf => Ok(leaf.without_text(file) == Some(true)),
        }
    }

    /// The lines of a file that passes. Only the first `keep` are kept, and the rest are counted.
    pub fn lines(&self, file: &File<'a>, keep: usize, cache: &mut BlockCache<'a>) -> Result<FileMatch> {
        let mut finders = Vec::new();
        self.gather_finders(self.root, file, cache, &mut finders)?;
        let mut collector = LineCollector::new(keep);
        let mut spans = Vec::new();
        let _ = for_each_stretch(&self.view.snapshot, file, &finders, false, (cache, self.deadline), |stretch| {
            spans.clear();
            for (finder, _) in &finders {
                let is_only_counted = collector.is_full() && !finder.pattern.spans_lines();
                let _ = finder.find_in(stretch.text, file.info.language, self.deadline, |text, span| {
                    let resume = if is_only_counted { line_end(text.as_bytes(), span.end) + 1 } else { 0 };
                    spans.push(span);
                    ControlFlow::Continue(resume)
                })?;
            }
            spans.sort_by_key(|span| span.start);
            collector.add(stretch, &spans);
            Ok(ControlFlow::Continue(()))
        })?;
        collector.lines.iter_mut().for_each(|line| line.clip(MAX_LINE_CHARS));
        let more_lines = collector.count - collector.lines.len();
        Ok(file.with_lines(collector.lines, more_lines))
    }

    /// The terms that make the file pass. In `(a b) OR c`, the lines of `a` count only if `b` is there too.
    fn gather_finders(
        &self,
        node: &'a Node,
        file: &File<'a>,
        cache: &mut BlockCache<'a>,
        finders: &mut Vec<(Finder<'a>, &'a Candidates)>,
    ) -> Result<()> {
        match node {
            Node::Text(term) => finders.push((term.finder(), self.candidates(term, Closeness::Part)?)),
            Node::And(parts) => parts.iter().try_for_each(|part| self.gather_finders(part, file, cache, finders))?,
            Node::Or(parts) => {
                for part in parts {
                    if matches!(part, Node::Text(_)) || self.passes(part, file, Closeness::Part, cache)? {
                        self.gather_finders(part, file, cache, finders)?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn candidates(&self, term: &'a Term, closeness: Closeness) -> Result<&'a Candidates> {
        // Grades that no match of this term can have share the lookup of the one before.
        let grade =
            Closeness::ALL.into_iter().rfind(|grade| *grade <= closeness && term.can_be(*grade)).unwrap_or(closeness);
        let slot = &term.candidates[grade as usize];
        if let Some(known) = slot.get() {
            return Ok(known);
        }
        self.deadline.check()?;
        let found =
            Candidates::find(&self.view.snapshot, self.projects, &term.matcher.plan(grade), term.finder().reach())?;
        Ok(slot.get_or_init(|| found))
    }
}
