//! What a card says of a symbol: its signature, and the comment that documents it.

use std::ops::{ControlFlow, Range};

use symtrail_lang::{Token, TokenKind, line_around, line_end};
use symtrail_languages::LANGUAGES;
use symtrail_protocol::{Description, LineMatch};

use super::{ViewedFile, Window};
use crate::error::Result;

/// How far from its name a symbol's comment and signature are looked for.
const LINES_AROUND: u32 = 80;

const MAX_SIGNATURE_BYTES: usize = 600;

const MAX_COMMENT_BYTES: usize = 1500;

impl ViewedFile<'_> {
    /// Of the name that `line` points at. For one that no outline holds, such as a local, the signature is its line.
    pub fn describe(&self, line: &LineMatch) -> Result<Description> {
        let mut description = Description::default();
        let lines = line.number.saturating_sub(LINES_AROUND)..=line.number.saturating_add(LINES_AROUND);
        self.for_each_window(lines, |window| {
            let name = line.offset.checked_sub(window.bytes_before).filter(|name| window.shown.contains(name));
            let Some(name) = name else { return ControlFlow::Continue(()) };
            description = window.describe(name);
            ControlFlow::Break(())
        })?;
        Ok(description)
    }
}

impl Window<'_> {
    fn describe(&self, name: usize) -> Description {
        let Window { document, text, bytes_before, .. } = *self;
        let own_line = line_around(text, name);
        let local = |offset: u32| text.floor_char_boundary((offset as usize).saturating_sub(bytes_before));
        let Some(symbol) = document.outline.symbol_at((bytes_before + name) as u32) else {
            return Description {
                signature: clipped(text[own_line].trim(), MAX_SIGNATURE_BYTES),
                ..Default::default()
            };
        };
        // A value, an alias or a macro says most by what follows its signature.
        let whole = local(symbol.extent.start)..local(symbol.extent.end);
        let has_body = symbol.kind.is_callable() || symbol.kind.is_class_like() || whole.end > own_line.end + 1;
        let head = if has_body { local(symbol.signature.start)..local(symbol.signature.end) } else { whole.clone() };
        let head = if head.contains(&name) { head } else { own_line };

        let comment = self.comment(whole.start.min(head.start), head.end).map_or("", |range| &text[range]);
        let indent = text[line_around(text, head.start)].bytes().take_while(u8::is_ascii_whitespace).count();
        let unindented = |line: &'_ str| line[indent.min(line.len() - line.trim_ascii_start().len())..].to_owned();
        let signature = clipped(text[head].trim(), MAX_SIGNATURE_BYTES).lines().map(unindented).collect::<Vec<_>>();
        Description { signature: signature.join("\n"), comment: without_marks(&clipped(comment, MAX_COMMENT_BYTES)) }
    }

    /// A docstring, the comments just above `start`, or the one that ends the line of `end`.
    fn comment(&self, start: usize, end: usize) -> Option<Range<usize>> {
        let (text, language) = (self.text, self.document.language);
        let (mut top, bottom) = (line_around(text, start).start, line_end(text.as_bytes(), end));
        let mut lexed = LANGUAGES.tokens(language, text).peekable();
        let before = std::iter::from_fn(|| lexed.next_if(|token| token.range.start < end));
        let comments: Vec<_> =
            before.filter(|token| token.kind == TokenKind::Comment).map(|token| token.range).collect();
        let next =
            lexed.next().filter(|token| text[end..token.range.start].trim_matches([':', ';', ',']).trim().is_empty());
        if let Some(Token { range, kind: TokenKind::String }) = &next
            && LANGUAGES.profile(language).has_docstrings
            && text[..range.start].trim_end().ends_with(':')
        {
            return Some(range.clone());
        }

        let is_in_comment =
            |at| comments.get(comments.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at);
        let mut above: Option<Range<usize>> = None;
        while top > 0 {
            let line = line_around(text, top - 1);
            let words = text[line.clone()].trim_start();
            if is_in_comment(line.end - words.len()) {
                above = Some(line.start..above.map_or(line.end, |above| above.end));
            } else if above.is_some() || !(words.starts_with("#[") || words.starts_with('@') && words.len() < 200) {
                break;
            }
            top = line.start;
        }
        let trailing = next.filter(|token| token.kind == TokenKind::Comment && token.range.start < bottom);
        above.or(trailing.map(|token| token.range))
    }
}

fn clipped(text: &str, most: usize) -> String {
    if text.len() <= most { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(most)]) }
}

fn without_marks(comment: &str) -> String {
    let lines = comment.lines().map(|line| {
        let line = line.trim();
        let line = ["*/", "\"\"\"", "'''"].iter().find_map(|mark| line.strip_suffix(mark)).unwrap_or(line);
        let line = ["\"\"\"", "'''", "--"].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line);
        let rest = line.trim_start_matches(['/', '*', '#', ';']);
        let rest = if rest.len() < line.len() { rest.trim_start_matches(['!', '<']) } else { rest };
        rest.strip_prefix(' ').unwrap_or(rest).trim_end()
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}
