//! Regex search with ripgrep's rules: one pattern, every matching line, files in path order.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;

use bstr::ByteSlice;
use ignore::types::{Types, TypesBuilder};
use symtrail_index::BitSet;
use symtrail_lang::{Language, line_end};
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{FileCategory, FileMatch, GrepOutput, GrepPlace, GrepRequest, LineMatch, Sink, Warning};
use symtrail_query::{Contexts, Globs, Pattern};

use super::lines::{LineCollector, other_lines, with_context};
use super::ordered::{for_each_ordered, in_waves};
use super::probe::{Finder, Probe};
use super::reader::TextReader;
use super::{Coverage, note_time_out};
use crate::candidates::Candidates;
use crate::error::{Error, Result, unknown_language};
use crate::file_info::EntryKind;
use crate::indexed_file::File;
use crate::omissions::encoding_notes;
use crate::view::View;

/// Reading more blocks than this takes longer than starting other threads does.
const BULK_BLOCKS: usize = 100;

/// Threads wait for each other at the end of a wave, so a search with much to read starts with a big one.
const BULK_WAVE_FILES: usize = 1024;

impl View {
    /// Gives each matching file to `sink`. Returns what was not searched.
    pub fn grep(&self, request: &GrepRequest, sink: &mut Sink<FileMatch>) -> Result<Vec<Warning>> {
        let cancel = &self.cancel;
        let pattern = Pattern::new(&request.patterns, request.options)?;
        let filter = Filter::new(request)?;
        let mut coverage = Coverage::new(self, filter.places.keys().copied())?;
        coverage.note_unread(|file| {
            filter.overlaps(file) && (file.info.kind == EntryKind::Folder || filter.admits(file))
        })?;
        let Coverage { projects, mut incomplete } = coverage;

        let finder = Finder { pattern: &pattern, contexts: Contexts::ANY, reference: None };
        let candidates = Candidates::find(self, &projects, &pattern.plan(), pattern.spans_lines())?;
        let (mut wanted, takes_other) = (Vec::new(), request.is_inverted || request.output == GrepOutput::OtherFiles);
        for project in &projects {
            let mut within = BitSet::with_capacity(project.catalogue.positions().end);
            for GrepPlace { location, .. } in filter.places_in(project.name) {
                match self.why_not_searched(location)? {
                    Some(reason) => incomplete.push(reason),
                    None => within.insert_range(project.positions_of(&location.path)?),
                }
            }
            wanted.push(if takes_other { within } else { &candidates.files(project)? & &within });
        }
        let files = || {
            projects.iter().zip(&wanted).flat_map(|(project, positions)| {
                positions
                    .ones()
                    .filter_map(|position| Some(File::at(project, position).transpose()?.map(|file| (file, ()))))
            })
        };
        let is_in_pass = move |pass, file: &File| !request.is_ranked || file.info.category() == FileCategory::ALL[pass];
        let files = (0..if request.is_ranked { FileCategory::ALL.len() } else { 1 }).flat_map(|pass| {
            files().filter(move |file| file.as_ref().map_or(true, |(file, ())| is_in_pass(pass, file)))
        });
        let grep = Grep { request, finder, candidates: &candidates };
        let reader = &mut TextReader::new(self, cancel);
        let work =
            |file: &_, (): &(), reader: &mut _| if filter.admits(file) { grep.file(file, reader) } else { Ok(None) };
        let take = |found, _: &mut _| Ok(cancel.paused(|| sink(found)));
        let outcome = match takes_other || candidates.block_count() > BULK_BLOCKS {
            true => in_waves(BULK_WAVE_FILES, reader, files, work, take),
            false => for_each_ordered(reader, files, work, take),
        };
        note_time_out(outcome.map(drop), cancel, &mut incomplete)?;
        Ok(incomplete)
    }

    /// What to tell someone whose `grep` found nothing: the files whose encoding may hide a match.
    pub fn empty_grep_notes(&self, request: &GrepRequest) -> Result<Vec<Warning>> {
        let filter = Filter::new(request)?;
        let projects = Coverage::new(self, filter.places.keys().copied())?.projects;
        let seeks_non_ascii = request.patterns.iter().any(|pattern| !pattern.is_ascii());
        encoding_notes(&projects, seeks_non_ascii, |file| filter.overlaps(file) && filter.admits(file))
    }
}

struct Grep<'a> {
    request: &'a GrepRequest,
    finder: Finder<'a>,
    candidates: &'a Candidates,
}

impl<'a> Grep<'a> {
    fn file(&self, file: &File<'a>, reader: &mut TextReader<'a>) -> Result<Option<FileMatch>> {
        let GrepRequest { max_lines, lines_before, lines_after, output, is_inverted, .. } = *self.request;
        let max_lines = if output == GrepOutput::OtherFiles { 1 } else { max_lines };
        let (mut lines, count) = match is_inverted {
            true => {
                let (matching, _) = self.matching_lines(file, GrepOutput::Lines, usize::MAX, reader)?;
                let lines = other_lines(&matching, max_lines, file, reader)?;
                let count = lines.len();
                (lines, count)
            }
            false => self.matching_lines(file, output, max_lines, reader)?,
        };
        Ok(match output {
            GrepOutput::OtherFiles => {
                let is_listed = file.info.kind == EntryKind::Text || self.request.patterns.is_empty();
                (count == 0 && is_listed).then(|| file.with_lines(Vec::new(), 0))
            }
            _ if count == 0 => None,
            GrepOutput::Count | GrepOutput::MatchCount => Some(file.with_lines(Vec::new(), count)),
            GrepOutput::Lines | GrepOutput::Matches => {
                if (lines_before, lines_after) != (0, 0) {
                    lines = with_context(lines, (lines_before, lines_after), file, reader)?;
                }
                Some(file.with_lines(lines, 0))
            }
        })
    }

    /// The lines, unless `output` needs none, and their count.
    fn matching_lines(
        &self,
        file: &File<'a>,
        output: GrepOutput,
        max_lines: usize,
        reader: &mut TextReader<'a>,
    ) -> Result<(Vec<LineMatch>, usize)> {
        let spans_lines = self.finder.pattern.spans_lines();
        let is_count = !matches!(output, GrepOutput::Lines | GrepOutput::Matches);
        let counts_matches = output == GrepOutput::MatchCount || (is_count && spans_lines);
        let mut collector = LineCollector::keeping(if is_count { 0 } else { usize::MAX }, []);
        let (mut spans, mut count) = (Vec::new(), 0);
        let (probe, cancel) =
            (Probe::Text { finder: self.finder, admitted: self.candidates.blocks(file), on: None }, reader.cancel);
        let _ = reader.for_each_stretch(file, std::slice::from_ref(&probe), |stretch| {
            spans.clear();
            // Where the lines that are counted so far end.
            let mut counted_to = None;
            let flow = probe.find_in(stretch, file.info.language, cancel, |text, span| {
                let is_new = counted_to.is_none_or(|end| span.start > end) || counts_matches;
                if is_new && count == max_lines {
                    return ControlFlow::Break(());
                }
                count += usize::from(is_new);
                let last_byte = span.end.saturating_sub(1).max(span.start);
                let end =
                    counted_to.filter(|end| last_byte <= *end).unwrap_or_else(|| line_end(text.as_bytes(), last_byte));
                counted_to = Some(end);
                spans.push(span);
                ControlFlow::Continue(if output == GrepOutput::Matches || counts_matches || spans_lines {
                    0
                } else {
                    end + 1
                })
            })?;
            collector.add(stretch, &spans);
            Ok(if count == max_lines { ControlFlow::Break(()) } else { flow })
        })?;
        Ok((collector.finish().0, count))
    }
}

struct Filter<'a> {
    request: &'a GrepRequest,
    /// What is searched, by project.
    places: BTreeMap<&'a str, Vec<&'a GrepPlace>>,
    /// Each list of globs that some place has, compiled.
    globs: HashMap<&'a [String], Globs>,
    types: Vec<FileType>,
    excluded_types: Vec<FileType>,
}

impl<'a> Filter<'a> {
    fn new(request: &'a GrepRequest) -> Result<Filter<'a>> {
        let types = |names: &[String]| names.iter().map(|name| FileType::named(name)).collect::<Result<Vec<_>>>();
        let lists: HashSet<&[String]> = request.within.iter().map(|place| &place.globs[..]).collect();
        let globs = lists.into_iter().map(|list| Ok((list, Globs::new(list)?))).collect::<Result<_>>()?;
        let excluded_types = types(&request.excluded_types)?;
        let mut places = BTreeMap::<_, Vec<_>>::new();
        request.within.iter().for_each(|place| places.entry(place.location.project.as_str()).or_default().push(place));
        Ok(Filter { request, places, globs, types: types(&request.types)?, excluded_types })
    }

    fn places_in(&self, project: &str) -> impl Iterator<Item = &GrepPlace> {
        self.places.get(project).into_iter().flatten().copied()
    }

    fn admits(&self, file: &File) -> bool {
        let (path, places) = (file.entry.path, self.places_in(file.project.name));
        // As in ripgrep, what is named outright is not itself filtered, and a glob that names a file outranks types.
        let named = places.filter(|place| place.location.overlaps(path));
        let Some(place) = named.max_by_key(|place| place.location.path.len()) else { return false };
        let named = place.location.path.len();
        let base = self.request.globs_base.as_ref().filter(|base| base.project == file.project.name);
        let from_base = base.and_then(|base| path.strip_prefix(&base.path[..])?.strip_prefix(b"/")).unwrap_or(path);
        let is_of = |types: &[FileType]| types.iter().any(|file_type| file_type.has(file));
        let has_wanted_type = || (self.types.is_empty() || is_of(&self.types)) && !is_of(&self.excluded_types);
        named == path.len()
            || self.globs[&place.globs[..]]
                .selects(from_base, named.saturating_sub(path.len() - from_base.len()))
                .unwrap_or_else(has_wanted_type)
    }

    fn overlaps(&self, file: &File) -> bool {
        self.places_in(file.project.name).any(|place| place.location.overlaps(file.entry.path))
    }
}

/// One of ripgrep's file types, or else one of our languages.
struct FileType {
    by_name: Option<Types>,
    language: Option<Language>,
}

impl FileType {
    fn named(name: &str) -> Result<FileType> {
        match (TypesBuilder::new().add_defaults().select(name).build().ok(), Language::from_name(name)) {
            (None, None) => Err(Error::Invalid(unknown_language(name))),
            (by_name, language) => Ok(FileType { by_name, language }),
        }
    }

    fn has(&self, file: &File) -> bool {
        match &self.by_name {
            Some(types) if !file.info.has_set_language => {
                types.matched(file.entry.path.to_path_lossy(), false).is_whitelist()
            }
            _ => self
                .language
                .is_some_and(|language| LANGUAGES.filter_covers(language, file.info.language, file.entry.path)),
        }
    }
}
