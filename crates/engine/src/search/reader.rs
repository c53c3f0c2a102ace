//! One thread's access to stored text and outlines. It reads only the blocks that it is asked about.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;
use std::time::Instant;

use symtrail_index::{BlockCache, Content, Id};
use symtrail_outline::Outline;
use symtrail_protocol::Cancel;

use super::probe::{Name, Probe};
use crate::analysis::restart_before;
use crate::error::Result;
use crate::indexed_file::File;
use crate::view::View;

/// Whole lines of one file, in a row.
pub struct Stretch<'t> {
    pub text: Cow<'t, [u8]>,
    pub lines_before: u32,
    pub bytes_before: usize,
}

pub struct TextReader<'a> {
    view: &'a View,
    pub cancel: &'a Cancel,
    /// When the search started.
    pub began: Instant,
    blocks: BlockCache<'a>,
    last_outline: Option<(Option<Id>, Arc<Outline>)>,
}

impl<'a> TextReader<'a> {
    pub fn new(view: &'a View, cancel: &'a Cancel) -> TextReader<'a> {
        TextReader { view, cancel, began: Instant::now(), blocks: BlockCache::default(), last_outline: None }
    }

    /// A reader for another thread.
    pub fn sibling(&self) -> TextReader<'a> {
        TextReader::new(self.view, self.cancel)
    }

    pub fn outline(&mut self, file: &File) -> Result<Arc<Outline>> {
        let analysis = file.project.analysis(&file.entry.record);
        if let Some((_, outline)) = self.last_outline.as_ref().filter(|(last, _)| *last == analysis) {
            return Ok(outline.clone());
        }
        Ok(self.last_outline.insert((analysis, Arc::new(self.view.outline_of(analysis)?))).1.clone())
    }

    /// Reads, once each and in order, the blocks that hold these rising ranges of lines.
    pub fn for_blocks_of_lines(
        &mut self,
        file: &File<'a>,
        lines: impl IntoIterator<Item = RangeInclusive<u32>>,
        mut read: impl FnMut(&Stretch),
    ) -> Result<()> {
        let Some(id) = file.entry.record.content else { return Ok(()) };
        let (content, mut next) = (self.view.snapshot.content(id)?, 0);
        for lines in lines.into_iter().filter(|_| !content.blocks().is_empty()) {
            for block in content.block_of_line(*lines.start())?.max(next)..=content.block_of_line(*lines.end())? {
                read(&load(&content, block..block + 1, &mut self.blocks)?);
                next = block + 1;
            }
        }
        Ok(())
    }

    /// Reads the stretches of a file in which one of the probes may match.
    pub fn for_each_stretch(
        &mut self,
        file: &File<'a>,
        probes: &[Probe],
        mut read: impl FnMut(&Stretch) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let Some(id) = file.entry.record.content.filter(|_| !probes.iter().all(Probe::is_hopeless)) else {
            return Ok(ControlFlow::Continue(()));
        };
        let content = self.view.snapshot.content(id)?;
        for blocks in self.stretches(file, &content, probes)? {
            self.cancel.check()?;
            if read(&load(&content, blocks, &mut self.blocks)?)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Each match that `keeps`, given the text around it, takes.
    pub fn names_found(
        &mut self,
        file: &File<'a>,
        probe: Probe,
        keeps: impl Fn(&str, &Range<usize>) -> bool,
    ) -> Result<Vec<Name>> {
        let (mut names, cancel) = (Vec::new(), self.cancel);
        let _ = self.for_each_stretch(file, std::slice::from_ref(&probe), |stretch| {
            probe.find_in(stretch, file.info.language, cancel, |text, span| {
                names.extend(keeps(text, &span).then(|| Name::new(stretch.bytes_before + span.start, &text[span])));
                ControlFlow::Continue(0)
            })
        })?;
        Ok(names)
    }

    fn stretches(&self, file: &File, content: &Content, probes: &[Probe]) -> Result<Vec<Range<usize>>> {
        let blocks = content.blocks();
        if blocks.len() <= 1 || probes.iter().any(Probe::spans_lines) {
            return Ok(Vec::from_iter((!blocks.is_empty()).then_some(blocks)));
        }
        let mut wanted = Vec::new();
        probes.iter().try_for_each(|probe| probe.add_blocks(content, &mut wanted))?;
        wanted.sort_unstable();
        wanted.dedup();
        if !probes.iter().any(Probe::needs_lexer) {
            return Ok(wanted.into_iter().map(|block| block..block + 1).collect());
        }

        // A block that starts inside a comment is read together with the blocks back to where the lexer can start.
        let head = file.project.analysis(&file.entry.record).map(|id| self.view.snapshot.analysis_head(id));
        let head = head.transpose()?.unwrap_or_default();
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for block in wanted {
            let floor = stretches.last().map_or(blocks.start, |last| last.end - 1);
            let start = blocks.start + restart_before(head, block - blocks.start, floor - blocks.start);
            match stretches.last_mut() {
                Some(last) if start < last.end => last.end = block + 1,
                _ => stretches.push(start..block + 1),
            }
        }
        Ok(stretches)
    }
}

fn load<'a, 'c>(content: &Content<'a>, blocks: Range<usize>, cache: &'c mut BlockCache<'a>) -> Result<Stretch<'c>> {
    if blocks.len() == 1 {
        let piece = content.piece(blocks.start, cache)?;
        return Ok(Stretch {
            text: piece.text.into(),
            lines_before: piece.lines_before,
            bytes_before: piece.bytes_before,
        });
    }
    let first = content.piece(blocks.start, cache)?;
    let (mut text, lines_before, bytes_before) = (first.text.to_vec(), first.lines_before, first.bytes_before);
    for block in blocks.skip(1) {
        text.extend_from_slice(content.piece(block, cache)?.text);
    }
    Ok(Stretch { text: text.into(), lines_before, bytes_before })
}
