//! The parser's cursor. `statements` and `values` hold the grammar.
//!
//! Parsing never fails. A missing token marks the tree as partial and is assumed to be there, and the nearest block
//! skips a token that starts nothing.

use super::lexer::{Lexer, Token, TokenClass};
use super::{Arena, MAX_NESTING, Word};

pub(super) struct Parser<'a> {
    pub arena: &'a Arena,
    pub lexer: Lexer<'a>,
    pub token: Token<'a>,
    /// Where the token before this one ended.
    pub previous_end: u32,
    pub is_partial: bool,
    pub depth: usize,
    text: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Arena, text: &'a str) -> Self {
        let mut lexer = Lexer::new(text);
        let token = lexer.next_token();
        Parser { arena, lexer, token, previous_end: 0, is_partial: false, depth: 0, text }
    }

    pub fn advance(&mut self) -> Word<'a> {
        self.previous_end = self.token.end;
        std::mem::replace(&mut self.token, self.lexer.next_token()).word
    }

    pub fn is_at(&self, mark: u8) -> bool {
        self.token.kind == TokenClass::Mark(mark)
    }

    /// The name or keyword here, or nothing.
    pub fn word(&self) -> &'a str {
        if matches!(self.token.kind, TokenClass::Name | TokenClass::Keyword) { self.token.word.text } else { "" }
    }

    pub fn take(&mut self, kind: TokenClass) -> Option<Word<'a>> {
        (self.token.kind == kind).then(|| self.advance())
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.take(TokenClass::Mark(mark)).is_some()
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        (self.word() == word).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, mark: u8) {
        self.is_partial |= !self.eat(mark);
    }

    pub fn expect_word(&mut self, word: &str) {
        self.is_partial |= !self.eat_word(word);
    }

    pub fn name(&mut self) -> Option<Word<'a>> {
        let name = self.take(TokenClass::Name);
        self.is_partial |= name.is_none();
        name
    }

    /// The text from `start` to the last token read.
    pub fn text_from(&self, start: u32) -> Word<'a> {
        Word { text: self.text.get(start as usize..self.previous_end as usize).unwrap_or(""), offset: start }
    }

    /// Reads one level further in, unless that is too deep.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_NESTING {
            self.is_partial = true;
            self.skip_level();
            return None;
        }
        let depth = self.depth;
        self.depth += 1;
        let result = read(self);
        self.depth = depth;
        Some(result)
    }

    /// Goes to the end of the bracket or statement that is open, so that what lies in it is not read as something else.
    fn skip_level(&mut self) {
        let mut open = 0;
        loop {
            match self.token.kind {
                TokenClass::End => return,
                TokenClass::Mark(b')' | b']' | b'}' | b'>' | b';') if open == 0 => return,
                TokenClass::Mark(b')' | b']' | b'}' | b'>') => open -= 1,
                TokenClass::Mark(b'(' | b'[' | b'{' | b'<') => open += 1,
                _ => {}
            }
            self.advance();
        }
    }

    /// Items separated by commas.
    pub fn separated<T: Copy>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> &'a [T] {
        let Some(first) = item(self) else { return &[] };
        if !self.is_at(b',') {
            return std::slice::from_ref(self.arena.alloc(first));
        }
        let mut items = Vec::with_capacity(8);
        items.push(first);
        while self.eat(b',') {
            items.extend(item(self));
        }
        self.arena.alloc_slice_copy(&items)
    }

    /// Items separated by commas, and the bracket that closes them. A comma may follow the last.
    pub fn closed_by<T: Copy>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<T>) -> &'a [T] {
        let items = self.separated(|parser| if parser.is_at(close) { None } else { item(parser) });
        self.expect(close);
        items
    }
}
