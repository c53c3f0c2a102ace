//! Every token of a text, for highlighting.

use std::iter::Peekable;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lexer::Lexer;
use crate::syntax::{Syntax, Words};
use crate::{Language, bytes, ir, lit, words};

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

/// The tokens in order, without overlaps; what lies between them is unstyled.
///
/// In the code of a language with a real lexer the names are exactly the references. In IR, MIR and the RUN and check
/// lines of a test, a name is what can be followed, such as `a.b` in `%a.b`. Elsewhere they are some of the references.
pub fn tokens(language: Language, text: &str) -> impl Iterator<Item = Token> {
    let syntax = Syntax::of(language);
    let host: Box<dyn Iterator<Item = Token> + Send> = match language {
        Language::LlvmIr | Language::Mir => Box::new(ir::tokens(language, text)),
        _ => Box::new(Tokens { text, syntax, spans: Lexer::new(syntax, text).peekable(), code: 0..0 }),
    };
    lit::overlay(text, host)
}

struct Tokens<'a> {
    text: &'a str,
    syntax: &'static Syntax,
    spans: Peekable<Lexer<'a>>,
    /// What is left of the current stretch of code. The next span starts at its end.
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
            let span = self.spans.next()?;
            self.code = self.code.end..span.end;
            if let Some(kind) = span.kind {
                return Some(Token { range: std::mem::replace(&mut self.code, span.end..span.end), kind });
            }
            while let Some(more) = self.spans.next_if(|span| span.kind.is_none()) {
                self.code.end = more.end;
            }
        }
    }
}

impl Tokens<'_> {
    #[inline]
    fn word_token(&self, word: Range<usize>) -> Token {
        let text = self.text.as_bytes();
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
