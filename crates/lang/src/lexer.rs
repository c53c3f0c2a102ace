//! The coarse scan: cuts text into regions of code, comment and string by skipping to the bytes that can open one.

use std::collections::VecDeque;
use std::ops::Range;

use crate::TokenKind;
use crate::bytes::{byte_at, find_any, line_end, past, run_end};
use crate::quote::Quote;
use crate::syntax::{LexRule, Syntax};

/// How much plain code is scanned before it is handed out, which keeps the scan lazy.
const WINDOW: usize = 2048;

/// How far before its trigger a token may begin, as the `u8R` of a raw string does. That much code is held back.
pub const MAX_PREFIX: usize = 128;

/// A stretch of code, comment or string.
///
/// Regions follow each other without gaps, and only two regions of code may meet inside a word.
#[derive(Clone, Copy, Default)]
pub struct Region {
    /// The offset after its last byte. It starts where the one before it ends.
    pub end: usize,
    /// `None` is code, whose words are still to be told apart.
    pub kind: Option<TokenKind>,
    /// Code outside every construct: after a line end in it, the lexer is as good as new.
    pub is_top_level: bool,
}

/// A construct that is still open. They nest on the heap, so no input can exhaust the stack.
pub enum Frame {
    /// A string.
    Quote(Quote),
    /// Code inside a string or inside brackets.
    Hole(Hole),
}

/// Code inside a string, or inside brackets that change its rules.
#[derive(Clone, Copy)]
pub struct Hole {
    /// The byte that ends it.
    pub close: u8,
    /// What it holds.
    pub kind: HoleKind,
    /// Brackets opened inside and not yet closed.
    pub depth: usize,
}

/// What a [`Hole`] holds.
#[derive(Clone, Copy, PartialEq)]
pub enum HoleKind {
    /// Its closer belongs to the string around it.
    Interpolation,
    /// An interpolation where `:` starts a format.
    Formatted,
    /// Brackets in code that hold an expression.
    Group,
    /// Brackets in code that hold a shell command.
    Command,
}

impl Hole {
    /// A hole that has just been opened.
    pub fn new(close: u8, kind: HoleKind) -> Self {
        Hole { close, kind, depth: 0 }
    }
}

/// Yields the regions of a text. A language's custom rules get it, and move it past what they match.
pub struct Lexer<'a> {
    /// The whole text.
    pub text: &'a [u8],
    /// Where scanning goes on. A rule that leaves it alone has not matched.
    pub position: usize,
    /// A search for the end of a regex failed here. None is tried before it, which keeps long lines linear.
    pub no_regex_before: usize,
    syntax: &'static Syntax,
    /// The end of the last region made. From here to `position` is code.
    emitted: usize,
    regions: VecDeque<Region>,
    frames: Vec<Frame>,
    /// Announced on this line, with bodies that start on the next.
    heredocs: Vec<Quote>,
}

impl Iterator for Lexer<'_> {
    type Item = Region;

    #[inline]
    fn next(&mut self) -> Option<Region> {
        while self.regions.is_empty() && self.emitted < self.text.len() {
            self.step();
        }
        self.regions.pop_front()
    }
}

impl<'a> Lexer<'a> {
    /// Starts at the top of `text`.
    pub fn new(syntax: &'static Syntax, text: &'a str) -> Self {
        Lexer {
            text: text.as_bytes(),
            position: 0,
            no_regex_before: 0,
            syntax,
            emitted: 0,
            regions: VecDeque::new(),
            frames: Vec::new(),
            heredocs: Vec::new(),
        }
    }

    /// Makes `range` one token, and goes on after it.
    #[inline]
    pub fn mark(&mut self, range: Range<usize>, kind: TokenKind) {
        self.emit_code(range.start);
        self.position = range.end.min(self.text.len());
        if self.position > self.emitted {
            self.emitted = self.position;
            self.regions.push_back(Region { end: self.position, kind: Some(kind), is_top_level: false });
        }
    }

    /// Opens a construct at the current position.
    pub fn enter(&mut self, frame: Frame) {
        self.emit_code(self.position);
        self.frames.push(frame);
    }

    /// Queues a string whose body starts on the next line.
    pub fn announce_heredoc(&mut self, body: Quote) {
        self.emit_code(self.position);
        self.heredocs.push(body);
    }

    /// The construct that directly holds the current code.
    pub fn hole(&self) -> Option<Hole> {
        match self.frames.last() {
            Some(Frame::Hole(hole)) => Some(*hole),
            _ => None,
        }
    }

    fn step(&mut self) {
        if self.position >= self.text.len() {
            return self.emit_code(self.text.len());
        }
        if let Some(Frame::Quote(quote)) = self.frames.pop_if(|frame| matches!(frame, Frame::Quote(_))) {
            return quote.scan(self, self.position, self.position);
        }
        let window = &self.text[..self.text.len().min(self.position + WINDOW)];
        let is_nested = self.is_nested();
        let at = self.next_trigger(window);
        self.position = at;
        if at < window.len() {
            if is_nested {
                self.nested_trigger(at)
            } else {
                self.apply_rules(at)
            }
            self.position = self.position.max(at + 1);
        }
        if self.position > self.emitted + WINDOW {
            self.emit_code(self.position - MAX_PREFIX);
        }
    }

    fn is_nested(&self) -> bool {
        !self.frames.is_empty() || !self.heredocs.is_empty()
    }

    fn next_trigger(&self, window: &[u8]) -> usize {
        let triggers = &self.syntax.triggers;
        if self.is_nested() {
            return run_end(window, self.position, |byte| !triggers.contains(&byte) && !b"()[]{}`:!\n".contains(&byte));
        }
        match self.syntax.trigger_count {
            0 => window.len(),
            1..=4 => find_any(window, self.position, [triggers[0], triggers[1], triggers[2], triggers[3]]),
            _ => find_any(window, self.position, *triggers),
        }
    }

    fn nested_trigger(&mut self, at: usize) {
        let byte = self.text[at];
        if byte == b'\n' {
            self.emit_code(at + 1);
            self.frames.extend(self.heredocs.drain(..).rev().map(Frame::Quote));
            return;
        }
        let Some(hole) = self.hole() else { return self.apply_rules(at) };
        if byte == hole.close && hole.depth == 0 {
            self.leave_hole(at);
            if matches!(hole.kind, HoleKind::Interpolation | HoleKind::Formatted) {
                self.mark(at..at + 1, TokenKind::String);
            }
            return;
        }
        if hole.kind == HoleKind::Formatted && hole.depth == 0 && starts_format(self.text, at) {
            self.leave_hole(at);
            return Quote::FORMAT.scan(self, at, at + 1);
        }
        self.apply_rules(at);
        if let (true, Some(Frame::Hole(hole))) = (self.position == at, self.frames.last_mut()) {
            // Only brackets of the closer's kind count, except where a `:` inside any of them is no format.
            match (byte, hole.close, hole.kind) {
                (b'(', b')', _) | (b'{', b'}', _) | (b'(' | b'[', _, HoleKind::Formatted) => hole.depth += 1,
                (b')', b')', _) | (b'}', b'}', _) | (b')' | b']', _, HoleKind::Formatted) => {
                    hole.depth = hole.depth.saturating_sub(1);
                }
                _ => {}
            }
        }
    }

    fn leave_hole(&mut self, at: usize) {
        self.emit_code(at);
        self.frames.pop();
    }

    fn apply_rules(&mut self, at: usize) {
        let text = self.text;
        for rule in self.syntax.rules {
            let opener = rule.opener().as_bytes();
            if opener[0] != text[at] || !(1..opener.len()).all(|index| opener[index] == byte_at(text, at + index)) {
                continue;
            }
            let body = at + opener.len();
            match rule {
                LexRule::LineComment(_) => self.mark(at..line_end(text, body), TokenKind::Comment),
                LexRule::BlockComment(_, close) => {
                    self.mark(at..past(text, body, close.as_bytes()), TokenKind::Comment)
                }
                LexRule::NestedComment(_, close) => {
                    self.mark(at..nested_comment_end(text, body, opener, close.as_bytes()), TokenKind::Comment);
                }
                LexRule::RawString(_, close) => self.mark(at..past(text, body, close.as_bytes()), TokenKind::String),
                LexRule::Quoted(_, quote) => quote.scan(self, at, body),
                LexRule::Escape(_) => self.position = body + usize::from(byte_at(text, body) != b'\n'),
                LexRule::Custom(_, read) => read(self, at),
            }
            if self.position != at {
                return;
            }
        }
    }

    #[inline]
    fn emit_code(&mut self, end: usize) {
        let end = end.min(self.text.len());
        if end > self.emitted {
            self.emitted = end;
            self.regions.push_back(Region { end, kind: None, is_top_level: !self.is_nested() });
        }
    }
}

/// A `:` that is not half of `::`, or Python's `!r`, `!s` or `!a`.
fn starts_format(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b':', b':', ..] => false,
        [b':', ..] => text[at - 1] != b':',
        [b'!', b'r' | b's' | b'a', b':' | b'}', ..] => text[at - 1] != b'{',
        _ => false,
    }
}

fn nested_comment_end(text: &[u8], mut at: usize, open: &[u8], close: &[u8]) -> usize {
    let mut depth = 1usize;
    while depth > 0 && at < text.len() {
        at = find_any(text, at, [open[0], close[0]]);
        if text[at..].starts_with(close) {
            (depth, at) = (depth - 1, at + close.len());
        } else if text[at..].starts_with(open) {
            (depth, at) = (depth + 1, at + open.len());
        } else {
            at += 1;
        }
    }
    at
}
