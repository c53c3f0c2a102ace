//! Finds one term's matches in a file, reading only the blocks that the index admits.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use symtrail_index::{BlockCache, Content, Reach, Snapshot};
use symtrail_lang::{Context, Language, Scanner};
use symtrail_query::{Contexts, Pattern, TextMatcher};

use super::candidates::Candidates;
use super::deadline::Deadline;
use super::{File, as_str};
use crate::Result;
use crate::analysis::restart_before;

/// The clock is read once in this many matches, and once for each block.
const MATCHES_PER_CHECK: usize = 64;

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub pattern: &'a Pattern,
    pub contexts: Contexts,
    /// Set for `refs:`.
    pub reference: Option<&'a TextMatcher>,
}

/// Whole lines of one file, in a row.
pub struct Stretch<'t> {
    pub text: &'t [u8],
    pub lines_before: u32,
    pub bytes_before: usize,
}

impl Finder<'_> {
    pub fn reach(&self) -> Reach {
        if self.pattern.spans_lines() { Reach::File } else { Reach::Line }
    }

    fn needs_lexer(&self) -> bool {
        self.reference.is_some() || self.contexts != Contexts::ANY
    }

    /// Reports each match in order, with the text as a string. `report` may say where to go on from.
    pub fn find_in(
        &self,
        text: &[u8],
        language: Language,
        deadline: &Deadline,
        mut report: impl FnMut(&str, Range<usize>) -> ControlFlow<(), usize>,
    ) -> Result<ControlFlow<()>> {
        // Most admitted blocks of a broad search hold no match, and are never turned into a string.
        let Some(mut found) = self.pattern.find(text, 0) else { return Ok(ControlFlow::Continue(())) };
        let text = &*as_str(text);
        let mut scanner = self.needs_lexer().then(|| Scanner::new(language, text));
        let mut last_end = None;
        for count in 1.. {
            // No line starts after the last line end.
            if found.start == text.len() && text.ends_with('\n') {
                break;
            }
            // A pattern over bytes can match part of a character.
            let span = text.floor_char_boundary(found.start)..text.ceil_char_boundary(found.end);
            let is_echo = span.is_empty() && last_end == Some(span.end);
            let (kept, mut next) = match &mut scanner {
                _ if is_echo => (None, span.end),
                Some(scanner) => self.judge(scanner, text, span),
                None => (Some(span.clone()), span.end),
            };
            if let Some(kept) = kept {
                last_end = Some(kept.end);
                let ControlFlow::Continue(resume) = report(text, kept) else { return Ok(ControlFlow::Break(())) };
                next = next.max(resume);
            }
            if count % MATCHES_PER_CHECK == 0 {
                deadline.check()?;
            }
            let past_start =
                if found.start < text.len() { text.ceil_char_boundary(found.start + 1) } else { found.start + 1 };
            match self.pattern.find(text.as_bytes(), next.max(past_start)) {
                Some(following) => found = following,
                None => break,
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// What counts as the match, if anything does, and where to go on from.
    fn judge(&self, scanner: &mut Scanner, text: &str, found: Range<usize>) -> (Option<Range<usize>>, usize) {
        let is_in_context = self.contexts == Contexts::ANY
            || match scanner.context_at(found.start) {
                Context::Code => self.contexts.code,
                Context::Comment => self.contexts.comment,
                Context::String => self.contexts.string,
            };
        let Some(matcher) = self.reference else {
            return if is_in_context { (Some(found.clone()), found.end) } else { (None, found.start) };
        };
        match scanner.reference_at(found.start) {
            Some(name) => {
                let is_wanted = is_in_context && matcher.is_whole_name(&text[name.clone()], &text[found]);
                (is_wanted.then(|| name.clone()), name.end)
            }
            None => (None, found.start),
        }
    }
}

/// Reads the stretches of a file in which one of the finders may match. With `whole`, that is all of it at once.
pub fn for_each_stretch<'a>(
    snapshot: &'a Snapshot,
    file: &File<'a>,
    finders: &[(Finder, &Candidates)],
    whole: bool,
    (cache, deadline): (&mut BlockCache<'a>, &Deadline),
    mut read: impl FnMut(&Stretch) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let Some(id) = file.entry.record.content else { return Ok(ControlFlow::Continue(())) };
    let admitted: Vec<_> = finders.iter().filter_map(|(_, candidates)| candidates.blocks(id)).collect();
    if admitted.is_empty() {
        return Ok(ControlFlow::Continue(()));
    }
    let content = snapshot.content(id)?;
    let blocks = content.blocks();
    let wanted = blocks.clone().filter(|block| admitted.iter().any(|admitted| admitted.contains(*block)));

    let mut stretches: Vec<Range<usize>> = Vec::new();
    if whole || finders.iter().any(|(finder, _)| finder.reach() == Reach::File) {
        stretches.push(blocks);
    } else if blocks.len() > 1 && finders.iter().any(|(finder, _)| finder.needs_lexer()) {
        // A block that starts inside a comment is read together with the blocks back to where the lexer can start.
        let analysis = file.entry.record.analysis.filter(|_| file.project.has_current_analyses);
        let head = analysis.map(|id| snapshot.analysis_head(id)).transpose()?.unwrap_or_default();
        for block in wanted {
            let floor = stretches.last().map_or(blocks.start, |last| last.end - 1);
            let start = blocks.start + restart_before(head, block - blocks.start, floor - blocks.start);
            match stretches.last_mut() {
                Some(last) if start < last.end => last.end = block + 1,
                _ => stretches.push(start..block + 1),
            }
        }
    } else {
        stretches.extend(wanted.map(|block| block..block + 1));
    }

    for stretch in stretches {
        deadline.check()?;
        let (text, lines_before, bytes_before) = load(&content, stretch, cache)?;
        if read(&Stretch { text: &text, lines_before, bytes_before })?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn load<'a, 'c>(
    content: &Content<'a>,
    blocks: Range<usize>,
    cache: &'c mut BlockCache<'a>,
) -> Result<(Cow<'c, [u8]>, u32, usize)> {
    if blocks.len() == 1 {
        let piece = content.piece(blocks.start, cache)?;
        return Ok((piece.text.into(), piece.lines_before, piece.bytes_before));
    }
    let first = content.piece(blocks.start, cache)?;
    let (mut text, lines_before, bytes_before) = (first.text.to_vec(), first.lines_before, first.bytes_before);
    for block in blocks.skip(1) {
        text.extend_from_slice(content.piece(block, cache)?.text);
    }
    Ok((text.into(), lines_before, bytes_before))
}
