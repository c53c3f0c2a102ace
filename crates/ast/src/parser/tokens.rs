//! The tokens that a parser reads: those of the language's lexer, with the punctuation between them.

use std::ops::Range;

use symtrail_lang::{Token, TokenKind, line_end};

use super::Lexicon;

/// The indentation of a token that is not the first on its line.
pub(super) const MID_LINE: u16 = u16::MAX;

/// The sorts of token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    /// An identifier.
    Word,
    /// A reserved word.
    Keyword,
    /// A number.
    Number,
    /// A string, or the part of one between two interpolations.
    String,
    /// An operator or a separator.
    Punctuation,
    /// An opening bracket. One with no text starts an interpolation.
    Open,
    /// A closing bracket.
    Close,
    /// What follows the last token of the text, or of the brackets being read.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub start: u32,
    pub end: u32,
    /// For an opening bracket, the index after the last token inside it.
    pub inner_end: u32,
    pub indent: u16,
    pub class: TokenClass,
    /// Whether the token at `inner_end` closes it.
    pub is_closed: bool,
}

struct Tokenizer<'t> {
    text: &'t [u8],
    operators: &'static [&'static str],
    tokens: Vec<Lexeme>,
    /// Where the current line starts, if it has had no token yet.
    line_start: Option<usize>,
    open_interpolations: usize,
}

/// The tokens of the part `range` of `text`, without comments and directives.
pub(super) fn tokenize(lexicon: &Lexicon, text: &str, range: Range<usize>) -> Vec<Lexeme> {
    with_punctuation(lexicon, text, range.clone(), symtrail_lang::tokens(lexicon.syntax, &text[range]))
}

/// The same from the lexer's tokens, whose offsets count from the start of `range`.
pub(super) fn with_punctuation(
    lexicon: &Lexicon,
    text: &str,
    range: Range<usize>,
    lexed: impl Iterator<Item = Token>,
) -> Vec<Lexeme> {
    let mut tokenizer = Tokenizer {
        text: text.as_bytes(),
        operators: lexicon.operators,
        tokens: Vec::with_capacity(range.len() / 5),
        line_start: Some(range.start),
        open_interpolations: 0,
    };
    let mut at = range.start;
    for token in lexed {
        let (start, end) = (range.start + token.range.start, range.start + token.range.end);
        if start < at {
            continue;
        }
        tokenizer.punctuation(at, start);
        at = end;
        match token.kind {
            TokenKind::Comment => {
                let last_break = memchr::memrchr(b'\n', &tokenizer.text[start..end]);
                tokenizer.line_start = last_break.map(|offset| start + offset + 1).or(tokenizer.line_start);
            }
            TokenKind::Directive => at = line_end(tokenizer.text, end).min(range.end),
            TokenKind::String => tokenizer.string(start, end),
            TokenKind::Number => tokenizer.push(TokenClass::Number, start, end),
            TokenKind::Name => tokenizer.push(TokenClass::Word, start, end),
            // The `r#` of a raw name.
            TokenKind::Keyword if tokenizer.text[end - 1] == b'#' => {}
            TokenKind::Keyword => tokenizer.push(TokenClass::Keyword, start, end),
        }
    }
    tokenizer.punctuation(at, range.end);
    tokenizer.tokens
}

impl Tokenizer<'_> {
    #[inline]
    fn push(&mut self, class: TokenClass, start: usize, end: usize) {
        let indent = self.line_start.take().map_or(MID_LINE, |line_start| {
            let blanks = self.text[line_start..start].iter().take_while(|byte| byte.is_ascii_whitespace());
            let width = blanks.fold(0usize, |width, &byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 });
            width.min(usize::from(MID_LINE - 1)) as u16
        });
        self.tokens.push(Lexeme {
            start: start as u32,
            end: end as u32,
            inner_end: 0,
            indent,
            class,
            is_closed: false,
        });
    }

    #[inline]
    fn punctuation(&mut self, mut at: usize, end: usize) {
        while at < end {
            let mut length = 1;
            match self.text[at] {
                b' ' | b'\t' => {}
                b'\n' => self.line_start = Some(at + 1),
                b'\\' if self.text.get(at + 1) == Some(&b'\n') => length = 2,
                b'(' | b'[' | b'{' => self.push(TokenClass::Open, at, at + 1),
                b')' | b']' | b'}' => self.push(TokenClass::Close, at, at + 1),
                b',' | b';' => self.push(TokenClass::Punctuation, at, at + 1),
                byte if byte.is_ascii_graphic() => {
                    let rest = &self.text[at..end];
                    if rest.get(1).is_some_and(u8::is_ascii_punctuation) {
                        let is_next =
                            |operator: &&&str| operator.as_bytes()[0] == byte && rest.starts_with(operator.as_bytes());
                        length = self.operators.iter().find(is_next).map_or(1, |operator| operator.len());
                    }
                    self.push(TokenClass::Punctuation, at, at + length);
                }
                _ => {}
            }
            at += length;
        }
    }

    /// The lexer leaves the braces of an interpolation in the string. Brackets with no text stand for them.
    fn string(&mut self, start: usize, end: usize) {
        // In `"${f("$a: b")}"`, the colon goes on with the inner string.
        let follows_captured_name = || {
            matches!(&self.tokens[..], [.., piece, name] if piece.class == TokenClass::String
                && name.class == TokenClass::Word
                && (piece.end, name.end) == (name.start, start as u32))
        };
        if self.open_interpolations > 0 && matches!(self.text[start], b'}' | b':' | b'!') && !follows_captured_name() {
            self.open_interpolations -= 1;
            self.push(TokenClass::Close, start, start);
        }
        self.push(TokenClass::String, start, end);
        if self.text[end - 1] == b'{' && self.text.get(end).is_some() {
            self.open_interpolations += 1;
            self.push(TokenClass::Open, end, end);
        }
    }
}
