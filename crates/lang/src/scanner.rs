//! Questions about single offsets, answered with as little scanning as they need.

use std::ops::Range;

use crate::bytes::{line_around, run_end};
use crate::lexer::{Lexer, Region};
use crate::syntax::{Syntax, Words};
use crate::{TokenKind, words};

/// What a byte is part of. Delimiters belong to their comment or string, and an `#include` target is a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    /// Anything but a comment or a string.
    Code,
    /// A comment.
    Comment,
    /// A string or character literal.
    String,
}

/// Finds instructions to other tools in comments, such as the RUN lines of a test. Their words count as references.
pub trait Directives: Sync {
    /// The offset in `line` at which a directive starts. It lasts to the end of the line.
    fn start_in(&self, line: &str) -> Option<usize>;
}

/// Answers for byte offsets that never decrease. An answer depends on nothing after the end of its line.
pub struct Scanner<'a> {
    text: &'a str,
    directives: Option<&'a dyn Directives>,
    syntax: &'static Syntax,
    lexer: Lexer<'a>,
    region: Region,
    /// The last word is remembered, so that many questions about a huge one stay linear.
    word_end: usize,
    reference: Option<Range<usize>>,
    /// The end of the last line that was searched for a directive, from where that starts.
    directive: Range<usize>,
}

impl<'a> Scanner<'a> {
    /// `text` starts at the top of a file, or at one of its [`restart_points`].
    pub fn new(syntax: &'static Syntax, text: &'a str) -> Self {
        let (lexer, region) = (Lexer::new(syntax, text), Region::default());
        Scanner { text, directives: None, syntax, lexer, region, word_end: 0, reference: None, directive: 0..0 }
    }

    /// Also finds references in the comments that hold `directives`.
    pub fn with_directives(self, directives: &'a dyn Directives) -> Self {
        Scanner { directives: Some(directives), ..self }
    }

    /// What the byte at `offset` is part of. Past the end is code.
    pub fn context_at(&mut self, offset: usize) -> Context {
        match self.region_at(offset).kind {
            Some(TokenKind::Comment) => Context::Comment,
            Some(TokenKind::String) => Context::String,
            _ => Context::Code,
        }
    }

    /// The whole reference that holds the byte at `offset`.
    ///
    /// In a language with a real lexer, that is an identifier in code. In any other, and in a comment that has the
    /// shape of a directive, it is a run of letters, digits and `_` from its first non-digit, wherever it
    /// stands. An ASCII end of a reference never touches an ASCII letter, digit or `_`, except for those leading
    /// digits.
    pub fn reference_at(&mut self, offset: usize) -> Option<Range<usize>> {
        if offset >= self.word_end {
            let is_plain = self.syntax.words == Words::Plain || self.is_in_directive(offset);
            if !is_plain && self.region_at(offset).kind.is_some() {
                return None;
            }
            let word = match is_plain {
                true => words::word_around(Words::Plain, self.text, offset),
                false => words::name_around(self.syntax, self.text, offset),
            }?;
            let bytes = self.text.as_bytes();
            self.word_end = word.end;
            self.reference = if is_plain {
                Some(run_end(bytes, word.start, |byte| byte.is_ascii_digit())..word.end)
            } else {
                (words::kind_of(self.syntax, bytes, word.clone()) == TokenKind::Name).then_some(word)
            };
        }
        self.reference.clone().filter(|reference| reference.contains(&offset))
    }

    fn is_in_directive(&mut self, offset: usize) -> bool {
        let Some(directives) = self.directives else { return false };
        if !self.syntax.leaves_comments_as_code && self.region_at(offset).kind != Some(TokenKind::Comment) {
            return false;
        }
        if offset >= self.directive.end {
            let line = line_around(self.text, offset);
            let start = directives.start_in(&self.text[line.clone()]);
            self.directive = start.map_or(line.end, |start| line.start + start)..line.end;
        }
        self.directive.contains(&offset)
    }

    fn region_at(&mut self, offset: usize) -> Region {
        while self.region.end <= offset {
            match self.lexer.next() {
                Some(region) => self.region = region,
                None => return Region::default(),
            }
        }
        self.region
    }
}

/// For each of the ascending `line_starts`, whether a [`Scanner`] that begins there is sure to give the same answers
/// as one that began at the top.
pub fn restart_points(syntax: &'static Syntax, text: &str, line_starts: &[usize]) -> Vec<bool> {
    let mut scanner = Scanner::new(syntax, text);
    let is_restart_point = |&start: &usize| match start.checked_sub(1) {
        None => true,
        Some(before) => text.as_bytes().get(before) == Some(&b'\n') && scanner.region_at(before).is_top_level,
    };
    line_starts.iter().map(is_restart_point).collect()
}
