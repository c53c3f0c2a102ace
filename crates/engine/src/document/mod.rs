//! A text file as a page reads it: some lines at a time, from only the blocks that hold them.

mod description;
mod marks;
mod symbols;

use std::borrow::Cow;
use std::ops::{ControlFlow, Range, RangeInclusive};

use symtrail_index::{BlockCache, Content};
use symtrail_outline::Outline;
use symtrail_protocol::{DocumentInfo, FolderEntry, Language, Location, PathContent, TextFile};

use crate::analysis::restart_before;
use crate::browse::Opened;
use crate::decode::into_string;
use crate::error::Result;
use crate::file_info::FileInfo;
use crate::view::View;

/// How far back the lexer may start. Deeper into one comment or string, only the colours are wrong.
const MAX_PIECES_BACK: usize = 64;

/// A piece this long is one line. A window ends there, so that the lexer need not cross it.
const LONG_PIECE_BYTES: usize = 256 << 10;

pub struct ViewedFile<'a> {
    pub entry: FolderEntry,
    pub language: Language,
    pub has_invalid_bytes: bool,
    outline: Outline,
    body: Body<'a>,
}

enum Body<'a> {
    /// From git or from disk.
    Loaded(String),
    Stored {
        content: Content<'a>,
        analysis_head: &'a [u8],
    },
}

/// Some consecutive lines, with enough text before them for the lexer.
pub struct Window<'a> {
    document: &'a ViewedFile<'a>,
    /// It starts where the lexer can.
    pub text: &'a str,
    /// Where `text` starts in the file.
    pub bytes_before: usize,
    /// The lines that were asked for, within `text`.
    pub shown: Range<usize>,
    /// The number of the first of them.
    pub first_line: u32,
}

impl View {
    /// `None` for anything but a text file that the index holds.
    pub fn document(&self, Location { project, path }: &Location) -> Result<Option<ViewedFile<'_>>> {
        let Some(indexed) = self.indexed(project)? else { return Ok(None) };
        let Some((_, found)) = indexed.catalogue.find(path)? else { return Ok(None) };
        let listed = self.folder_entry(&found, self.pinned_time(project))?;
        let Some((entry, content)) = listed.zip(found.record.content) else { return Ok(None) };
        let FileInfo { language, has_invalid_bytes, .. } = FileInfo::of(&found.record);
        let analysis = indexed.analysis(&found.record);
        let analysis_head = analysis.map(|id| self.snapshot.analysis_head(id)).transpose()?.unwrap_or_default();
        let body = Body::Stored { content: self.snapshot.content(content)?, analysis_head };
        Ok(Some(ViewedFile { entry, language, has_invalid_bytes, outline: self.outline_of(analysis)?, body }))
    }
}

impl ViewedFile<'_> {
    /// `None` for anything but a text file.
    pub fn loaded(Opened { content, outline }: Opened) -> Option<ViewedFile<'static>> {
        let PathContent::Text(TextFile { entry, text, language, has_invalid_bytes }) = content else { return None };
        Some(ViewedFile { entry, language, has_invalid_bytes, outline, body: Body::Loaded(text) })
    }

    pub fn info(&self) -> DocumentInfo {
        let ViewedFile { language, has_invalid_bytes, .. } = *self;
        DocumentInfo {
            entry: self.entry.clone(),
            language,
            has_invalid_bytes,
            bytes: self.bytes(),
            version: self.version(),
        }
    }

    pub fn bytes(&self) -> usize {
        match &self.body {
            Body::Loaded(text) => text.len(),
            Body::Stored { content, .. } => content.bytes(),
        }
    }

    /// A short text that differs whenever the document's text does.
    pub fn version(&self) -> String {
        let hash = match &self.body {
            Body::Loaded(text) => blake3::hash(text.as_bytes()),
            Body::Stored { content, .. } => (*content.key()).into(),
        };
        hash.to_hex()[..16].to_owned()
    }

    pub fn text(&self) -> Result<Cow<'_, str>> {
        Ok(match &self.body {
            Body::Loaded(text) => text.into(),
            Body::Stored { content, .. } => into_string(content.text(&mut BlockCache::default())?).into(),
        })
    }

    /// Covers those of `lines` that the file has, in order. They count from 1.
    pub fn for_each_window(
        &self,
        lines: RangeInclusive<u32>,
        mut read: impl FnMut(&Window) -> ControlFlow<()>,
    ) -> Result<()> {
        // Returns whether `read` has had enough.
        let mut offer = |text: &str, lines_before: u32, bytes_before| {
            let (first_line, shown) = ((lines_before + 1).max(*lines.start()), span_of(text, lines_before, &lines));
            let window = Window { document: self, text, bytes_before, shown, first_line };
            !window.shown.is_empty() && read(&window).is_break()
        };
        let (content, head) = match &self.body {
            Body::Loaded(text) => {
                offer(text, 0, 0);
                return Ok(());
            }
            Body::Stored { content, .. } if content.blocks().is_empty() => return Ok(()),
            Body::Stored { content, analysis_head } => (content, *analysis_head),
        };
        let base = content.blocks().start;
        let (first, last) =
            (content.block_of_line(*lines.start())? - base, content.block_of_line(*lines.end())? - base);
        let (mut cache, mut text, mut origin) = (BlockCache::default(), Vec::new(), None);
        for number in restart_before(head, first, first.saturating_sub(MAX_PIECES_BACK))..=last {
            let piece = content.piece(base + number, &mut cache)?;
            let (lines_before, bytes_before) = *origin.get_or_insert((piece.lines_before, piece.bytes_before));
            text.extend_from_slice(piece.text);
            let can_break = || restart_before(head, number + 1, number) > number;
            if number == last || (piece.text.len() > LONG_PIECE_BYTES && can_break()) {
                if offer(&into_string(std::mem::take(&mut text)), lines_before, bytes_before) {
                    break;
                }
                origin = None;
            }
        }
        Ok(())
    }
}

/// The bytes of `lines`, with their ends, in a text that follows `lines_before` others.
pub fn span_of(text: &str, lines_before: u32, lines: &RangeInclusive<u32>) -> Range<usize> {
    let skip = |from: usize, count: u32| match (count as usize).checked_sub(1) {
        None => from,
        Some(nth) => {
            memchr::memchr_iter(b'\n', &text.as_bytes()[from..]).nth(nth).map_or(text.len(), |at| from + at + 1)
        }
    };
    let skipped = lines.start().saturating_sub(lines_before + 1);
    let start = skip(0, skipped);
    start..skip(start, lines.end().saturating_sub(lines_before + skipped))
}
