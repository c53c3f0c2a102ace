//! Every token of a text, for highlighting.

use std::iter::Peekable;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lexer::Lexer;
use crate::syntax::{Syntax, Words};
use crate::{bytes, words};

/// A styled stretch of text. It may span lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    /// Its bytes.
    pub range: Range<usize>,
    /// How it is shown.
    pub kind: TokenKind,
}

/// The classes of text that are highlighted differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    /// A comment, with its delimiters.
    Comment,
    /// A string or character literal, with its delimiters.
    String,
    /// A numeric literal.
    Number,
    /// A reserved word.
    Keyword,
    /// A preprocessor directive, such as `#include`.
    Directive,
    /// An identifier.
    Name,
}

/// The part that a line plays in a test whose commands and checks are written in its comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestLine {
    /// A RUN line that calls the checker, or a continuation of one.
    Run {
        /// The number of the run's first line, which identifies the run.
        first: u32,
    },
    /// A check that the chosen RUN line does not run.
    Skipped,
    /// A check whose prefix no RUN line enables.
    NeverRun,
}

/// The tokens in order, without overlaps; what lies between them is unstyled.
///
/// In a [`Syntax::code`] language the names are exactly the references. In others they are some of the references.
pub fn tokens<'a>(syntax: &'static Syntax, text: &'a str) -> impl Iterator<Item = Token> + 'a {
    Tokens { text, syntax, regions: Lexer::new(syntax, text).peekable(), code: 0..0 }
}

struct Tokens<'a> {
    text: &'a str,
    syntax: &'static Syntax,
    regions: Peekable<Lexer<'a>>,
    /// What is left of the current stretch of code. The next region starts at its end.
    code: Range<usize>,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        loop {
            if let Some(word) = words::next_word(self.syntax.words, self.text, self.code.clone()) {
                let token = self.word_token(word);
                self.code.start = token.range.end;
                return Some(token);
            }
            let region = self.regions.next()?;
            self.code = self.code.end..region.end;
            if let Some(kind) = region.kind {
                return Some(Token { range: std::mem::replace(&mut self.code, region.end..region.end), kind });
            }
            while let Some(more) = self.regions.next_if(|region| region.kind.is_none()) {
                self.code.end = more.end;
            }
        }
    }
}

impl Tokens<'_> {
    #[inline]
    fn word_token(&self, word: Range<usize>) -> Token {
        let text = self.text.as_bytes();
        let word = words::joined(self.syntax, self.text, word, self.code.start);
        let mut range = word.start..word.end.min(self.code.end);
        let kind = words::kind_of(self.syntax, text, range.clone());
        // The dot of `1.5` joins its halves.
        while kind == TokenKind::Number && self.syntax.words != Words::Plain && bytes::byte_at(text, range.end) == b'.'
        {
            let fraction = range.end + 1;
            match words::next_word(self.syntax.words, self.text, fraction..self.code.end.min(fraction + 1)) {
                Some(next) if words::kind_of(self.syntax, text, next.clone()) == kind => range.end = next.end,
                _ => break,
            }
        }
        Token { range, kind }
    }
}
