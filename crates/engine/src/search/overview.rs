//! A page of results for a person to read: its files sorted into groups, and where all the matches lie.

use std::ops::ControlFlow;

use symtrail_lang::Language;
use symtrail_query::{Closeness, Query};

use super::facets::{Facets, Tally};
use super::probe::{Finder, Probe};
use super::rank_order::{Claim, Rank, Standing};
use super::ranked::fill_page;
use super::tester::Tester;
use super::{Coverage, Deadline, File, FileMatch, PageRequest, Reader, SearchPage};
use crate::{Error, Result, View};

/// How much of a file is read to tell a use from text.
const MAX_STRETCHES: usize = 16;

pub struct Overview {
    /// The same files as [`View::search_page`] gives, with those of a group together.
    pub page: SearchPage,
    /// One for each file of the page, or none if the page is not in rank order.
    pub groups: Vec<Group>,
    pub facets: Facets,
}

/// In the order in which groups are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub fit: Fit,
    pub standing: Standing,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    AsTyped,
    OtherCase,
    PartOfWord,
}

/// The best kind of match that a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    Definition,
    Declaration,
    Use,
    /// In a comment, a string or prose.
    Text,
    /// It matched with no line, as by its path.
    File,
}

impl View {
    pub fn search_overview(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<Overview> {
        let deadline = Deadline::new(self, request.time_limit);
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects, &deadline)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let (mut tally, mut groups, mut reached) = (Tally::default(), Vec::new(), Closeness::Part);
        let mut page = fill_page(&tester, &deadline, request, incomplete, |file, rank, shown, reader| {
            if let Some(rank) = rank {
                groups.extend(shown.map(|shown| group_of(&tester, file, rank, shown, reader)).transpose()?);
                reached = rank.closeness;
            }
            tally.add(file);
            Ok(())
        })?;
        if !page.total_is_exact {
            // Counts that are lower bounds stay true however few files are added.
            match tally.add_sample(&tester, reached, &deadline) {
                Err(Error::TimedOut) => {}
                outcome => outcome?,
            }
        }
        if !groups.is_empty() {
            let mut grouped: Vec<_> = groups.into_iter().zip(page.files).collect();
            grouped.sort_by_key(|(group, _)| *group);
            (groups, page.files) = grouped.into_iter().unzip();
        }
        Ok(Overview { page, groups, facets: tally.facets() })
    }
}

fn group_of<'a>(
    tester: &Tester<'a>,
    file: &File<'a>,
    rank: Rank,
    shown: &FileMatch,
    reader: &mut Reader<'a>,
) -> Result<Group> {
    let fit = match rank.closeness {
        Closeness::ExactWord => Fit::AsTyped,
        Closeness::Word => Fit::OtherCase,
        Closeness::ExactPart | Closeness::Part => Fit::PartOfWord,
    };
    let definitions = shown.lines.iter().filter(|line| line.defines.is_some()).count();
    let evidence = match rank.claim {
        Claim::Defines(_) => Evidence::Definition,
        Claim::Declares => Evidence::Declaration,
        Claim::Mentions if shown.lines.is_empty() => Evidence::File,
        // The ranking knows only of whole names.
        Claim::Mentions if definitions == shown.lines.len() => Evidence::Definition,
        Claim::Mentions if definitions > 0 && fit == Fit::PartOfWord => Evidence::Definition,
        Claim::Mentions if matches_in_code(tester, file, rank.closeness, reader)? => Evidence::Use,
        Claim::Mentions => Evidence::Text,
    };
    Ok(Group { fit, standing: Standing::of(file.info), evidence })
}

fn matches_in_code<'a>(
    tester: &Tester<'a>,
    file: &File<'a>,
    closeness: Closeness,
    reader: &mut Reader<'a>,
) -> Result<bool> {
    use Language::{Html, Mandoc, Markdown, Plain, ReStructuredText, Troff};
    if matches!(file.info.language, Plain | Markdown | ReStructuredText | Html | Troff | Mandoc) {
        return Ok(false);
    }
    let (mut is_found, mut stretches, deadline) = (false, 0, reader.deadline);
    for term in tester.root.wanted_terms() {
        let mut probe = term.probe(tester.view, tester.projects, file, closeness, reader)?;
        if let Probe::Text { finder: Finder { contexts, .. }, .. } | Probe::Tokens { contexts, .. } = &mut probe {
            (contexts.comment, contexts.string) = (false, false);
        }
        let _ = reader.for_each_stretch(file, std::slice::from_ref(&probe), |stretch| {
            let found = probe.find_in(stretch, file.info.language, deadline, |text, span| {
                let is_close = term.matcher.closeness(text, &span) <= closeness;
                if is_close { ControlFlow::Break(()) } else { ControlFlow::Continue(0) }
            });
            is_found = found?.is_break();
            stretches += 1;
            Ok(if is_found || stretches >= MAX_STRETCHES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if is_found {
            break;
        }
    }
    Ok(is_found)
}
