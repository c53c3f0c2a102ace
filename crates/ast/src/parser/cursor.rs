//! Looking at tokens, and moving past them.

use symtrail_outline::Span;

use super::tokens::{Lexeme, MID_LINE};
use super::{Parser, TokenClass};

impl<'t> Parser<'t> {
    /// The text of the current token. It is empty for a string, and at the end.
    #[inline]
    pub fn peek(&self) -> &'t str {
        self.current
    }

    /// The same for the token `count` places on, where brackets with all that they hold take one place.
    pub fn ahead(&self, count: usize) -> &'t str {
        self.text_at(self.index_ahead(count))
    }

    /// The class of the current token.
    #[inline]
    pub fn class(&self) -> TokenClass {
        self.token(self.position).map_or(TokenClass::End, |token| token.class)
    }

    /// The class of the token `count` places on.
    pub fn class_ahead(&self, count: usize) -> TokenClass {
        self.token(self.index_ahead(count)).map_or(TokenClass::End, |token| token.class)
    }

    /// Whether the current token is `text`.
    #[inline]
    pub fn at(&self, text: &str) -> bool {
        self.current == text
    }

    /// Whether the text, or the brackets being read, have no more tokens.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.position >= self.limit
    }

    /// Whether the current token is an identifier.
    #[inline]
    pub fn at_name(&self) -> bool {
        self.class() == TokenClass::Word
    }

    /// Whether the current token is an identifier or a reserved word.
    #[inline]
    pub fn at_word(&self) -> bool {
        matches!(self.class(), TokenClass::Word | TokenClass::Keyword)
    }

    /// The indentation of the current token, if it is the first on its line.
    #[inline]
    pub fn indent(&self) -> Option<u16> {
        self.token(self.position).map(|token| token.indent).filter(|&indent| indent != MID_LINE)
    }

    /// Whether the current token is on a new line, or there is none.
    #[inline]
    pub fn at_line_start(&self) -> bool {
        self.starts_line(0)
    }

    /// The same for the token `count` places on.
    #[inline]
    pub fn starts_line(&self, count: usize) -> bool {
        self.token(self.index_ahead(count)).is_none_or(|token| token.indent != MID_LINE)
    }

    /// Whether nothing lies between the current token and the one before.
    pub fn touches_previous(&self) -> bool {
        !self.at_end() && self.span().start == self.previous_end
    }

    /// The bytes of the current token. At the end it is empty.
    #[inline]
    pub fn span(&self) -> Span {
        let end = Span::new(self.previous_end, self.previous_end);
        self.token(self.position).map_or(end, |token| Span::new(token.start, token.end))
    }

    /// Where the last token that was read ends.
    pub fn previous_end(&self) -> u32 {
        self.previous_end
    }

    /// The whole text.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// Moves past the current token. If it opens brackets, they are skipped with all that they hold.
    #[inline]
    pub fn bump(&mut self) {
        if !self.at_end() {
            self.advance_to(self.index_ahead(1));
        }
    }

    /// Moves past the current token if it is `text`.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.at(text);
        if is_next {
            self.bump();
        }
        is_next
    }

    /// Moves past the current token if it is one of `texts`.
    #[inline]
    pub fn eat_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.eat(text))
    }

    /// Like [`Parser::eat`], but it is an error if the token is not there.
    #[inline]
    pub fn expect(&mut self, text: &str) -> bool {
        let is_next = self.eat(text);
        self.errors += u32::from(!is_next);
        is_next
    }

    /// Notes that the text is not as the language has it.
    pub fn error(&mut self) {
        self.errors += 1;
    }

    /// Skips tokens up to one of `texts`.
    pub fn skip_until(&mut self, texts: &[&str]) {
        while !self.at_end() && !texts.contains(&self.current) {
            self.bump();
        }
    }

    /// Skips what is left of the brackets being read. Anything there is an error.
    pub(super) fn skip_rest(&mut self) {
        if !self.at_end() {
            self.error();
            self.advance_to(self.limit);
        }
    }

    #[inline]
    pub(super) fn token(&self, index: usize) -> Option<&Lexeme> {
        self.tokens[..self.limit].get(index)
    }

    #[inline]
    fn index_ahead(&self, count: usize) -> usize {
        (0..count).fold(self.position, |index, _| match self.token(index) {
            Some(open) if open.class == TokenClass::Open => open.inner_end as usize + usize::from(open.is_closed),
            _ => index + 1,
        })
    }

    #[inline]
    fn text_at(&self, index: usize) -> &'t str {
        let token = self.token(index).filter(|token| token.class != TokenClass::String);
        token.map_or("", |token| Span::new(token.start, token.end).of(self.text))
    }

    #[inline]
    pub(super) fn advance_to(&mut self, index: usize) {
        self.previous_end = self.tokens[index - 1].end;
        self.seek(index);
    }

    #[inline]
    pub(super) fn seek(&mut self, index: usize) {
        self.position = index;
        self.current = self.text_at(index);
    }
}
