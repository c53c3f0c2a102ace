//! A page of results for a person to read: its files sorted into groups, and where all the matches lie.

use std::ops::ControlFlow;

use symtrail_languages::LANGUAGES;
use symtrail_protocol::{FileMatch, MatchKind, MatchRole, MatchSpelling, Overview, PageRequest, RankKey, ResultGroup};
use symtrail_query::{Closeness, Query};

use super::facets::Tally;
use super::probe::{Finder, Probe};
use super::ranked::fill_page;
use super::tester::Tester;
use super::{Coverage, TextReader};
use crate::error::{Error, Result};
use crate::indexed_file::File;
use crate::view::View;

/// How much of a file is read to tell a use from text.
const MAX_STRETCHES: usize = 16;

impl View {
    pub fn search_overview(&self, query: &Query, projects: &[String], request: &PageRequest) -> Result<Overview> {
        let cancel = &self.cancel;
        let (root, Coverage { projects, incomplete }) = self.prepare(query, projects, cancel)?;
        let tester = Tester { view: self, projects: &projects, root: &root };
        let (mut tally, mut groups, mut reached) = (Tally::default(), Vec::new(), Closeness::Part);
        let mut page = fill_page(&tester, cancel, request, incomplete, |file, rank, shown, reader| {
            if let Some(rank) = rank {
                groups.extend(shown.map(|shown| group_of(&tester, file, rank, shown, reader)).transpose()?);
                reached = rank.closeness;
            }
            tally.add(file);
            Ok(())
        })?;
        if !page.total_is_exact {
            // Counts that are lower bounds stay true however few files are added.
            match tally.add_sample(&tester, reached, cancel) {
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
    rank: RankKey,
    shown: &FileMatch,
    reader: &mut TextReader<'a>,
) -> Result<ResultGroup> {
    let spelling = match rank.closeness {
        Closeness::ExactWord => MatchSpelling::AsTyped,
        Closeness::Word => MatchSpelling::OtherCase,
        Closeness::ExactPart | Closeness::Part => MatchSpelling::PartOfWord,
    };
    let definitions = shown.lines.iter().filter(|line| line.defines.is_some()).count();
    let kind = match rank.role {
        MatchRole::Defines(_) => MatchKind::Definition,
        MatchRole::Declares => MatchKind::Declaration,
        MatchRole::Mentions if shown.lines.is_empty() => MatchKind::File,
        // The ranking knows only of whole names.
        MatchRole::Mentions if definitions == shown.lines.len() => MatchKind::Definition,
        MatchRole::Mentions if definitions > 0 && spelling == MatchSpelling::PartOfWord => MatchKind::Definition,
        MatchRole::Mentions if matches_in_code(tester, file, rank.closeness, reader)? => MatchKind::Use,
        MatchRole::Mentions => MatchKind::Text,
    };
    Ok(ResultGroup { has_words_apart: rank.boost > 0, spelling, category: file.info.category(), kind })
}

fn matches_in_code<'a>(
    tester: &Tester<'a>,
    file: &File<'a>,
    closeness: Closeness,
    reader: &mut TextReader<'a>,
) -> Result<bool> {
    if LANGUAGES.profile(file.info.language).is_prose {
        return Ok(false);
    }
    let (mut is_found, mut stretches, cancel) = (false, 0, reader.cancel);
    for term in tester.root.wanted_terms() {
        let mut probe = term.probe(tester.view, tester.projects, file, closeness, reader)?;
        if let Probe::Text { finder: Finder { contexts, .. }, .. } | Probe::Tokens { contexts, .. } = &mut probe {
            (contexts.comment, contexts.string) = (false, false);
        }
        let _ = reader.for_each_stretch(file, std::slice::from_ref(&probe), |stretch| {
            let found = probe.find_in(stretch, file.info.language, cancel, |text, span| {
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
