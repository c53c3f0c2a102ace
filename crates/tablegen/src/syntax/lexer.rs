//! From text to tokens.

use super::{Directive, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenClass {
    Name,
    /// A word that starts a statement or ends its head. The names of types are plain names.
    Keyword,
    Number,
    String,
    Code,
    /// `$name`
    DagName,
    /// `!name`
    Operator,
    Ellipsis,
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenClass,
    /// Without its quotes or sigil.
    pub word: Word<'a>,
    pub start: u32,
    pub end: u32,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    position: usize,
    /// The preprocessor lines that were passed over, for the parser to take.
    pub directives: Vec<Directive<'a>>,
}

const IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Lexer { text, position: 0, directives: Vec::new() }
    }

    pub fn next_token(&mut self) -> Token<'a> {
        self.skip_trivia();
        let start = self.position;
        match self.text.as_bytes()[start..] {
            [] => self.token(TokenClass::End, start, start, start),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let end = self.word_end(start);
                let kind =
                    if is_keyword(&self.text.as_bytes()[start..end]) { TokenClass::Keyword } else { TokenClass::Name };
                self.token(kind, start, end, end)
            }
            [b'0'..=b'9', ..] => {
                // A name may start with digits, as `8bit` does.
                let end = self.word_end(start);
                let kind =
                    if is_number(&self.text.as_bytes()[start..end]) { TokenClass::Number } else { TokenClass::Name };
                self.token(kind, start, end, end)
            }
            [sigil @ (b'$' | b'!'), ..] => {
                let end = self.word_end(start + 1);
                self.token(if sigil == b'$' { TokenClass::DagName } else { TokenClass::Operator }, start + 1, end, end)
            }
            [b'"', ..] => self.string(),
            [b'[', b'{', ..] => {
                let close = memchr::memmem::find(&self.text.as_bytes()[start + 2..], b"}]");
                let end = close.map_or(self.text.len(), |length| start + 2 + length);
                self.token(TokenClass::Code, start + 2, end, self.text.len().min(end + 2))
            }
            [b'.', b'.', b'.', ..] => self.token(TokenClass::Ellipsis, start, start, start + 3),
            [mark, ..] => self.token(TokenClass::Mark(mark), start, start, self.text.ceil_char_boundary(start + 1)),
        }
    }

    fn token(&mut self, kind: TokenClass, word_start: usize, word_end: usize, end: usize) -> Token<'a> {
        let word = Word { text: &self.text[word_start..word_end], offset: word_start as u32 };
        Token { kind, word, start: std::mem::replace(&mut self.position, end) as u32, end: end as u32 }
    }

    fn word_end(&self, start: usize) -> usize {
        start + self.text.as_bytes()[start..].iter().take_while(|&&byte| IS_IN_WORD[usize::from(byte)]).count()
    }

    /// A string that is not closed ends with its line.
    fn string(&mut self) -> Token<'a> {
        let (bytes, start) = (self.text.as_bytes(), self.position + 1);
        let mut at = start;
        loop {
            match bytes[at..] {
                [b'"', ..] => return self.token(TokenClass::String, start, at, at + 1),
                [] | [b'\n', ..] => return self.token(TokenClass::String, start, at, at),
                [b'\\', b'"' | b'\\', ..] => at += 2,
                _ => at += 1,
            }
        }
    }

    fn skip_trivia(&mut self) {
        let mut is_line_start = self.position == 0;
        loop {
            match self.text.as_bytes()[self.position..] {
                [b' ' | b'\t' | b'\r', ..] => self.position += 1,
                [b'\n', ..] => {
                    self.position += 1;
                    is_line_start = true;
                }
                [b'/', b'/', ..] => self.position = self.line_end(),
                [b'/', b'*', ..] => self.skip_block_comment(),
                [b'#', ..] if is_line_start => match self.directive() {
                    Some(directive) => {
                        self.directives.push(directive);
                        self.position = self.line_end();
                    }
                    None => return,
                },
                _ => return,
            }
        }
    }

    fn line_end(&self) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[self.position..]).map_or(self.text.len(), |at| self.position + at)
    }

    /// These comments nest.
    fn skip_block_comment(&mut self) {
        let mut depth = 0;
        loop {
            match self.text.as_bytes()[self.position..] {
                [] => return,
                [b'/', b'*', ..] => (depth, self.position) = (depth + 1, self.position + 2),
                [b'*', b'/', ..] => (depth, self.position) = (depth - 1, self.position + 2),
                _ => self.position += 1,
            }
            if depth == 0 {
                return;
            }
        }
    }

    /// Any other `#` at the start of a line is a paste.
    fn directive(&self) -> Option<Directive<'a>> {
        let end = self.word_end(self.position + 1);
        let start = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
        let name = &self.text[start..self.word_end(start)];
        Some(match &self.text[self.position + 1..end] {
            "define" => Directive::Define(name),
            "ifdef" => Directive::IfDefined(name),
            "ifndef" => Directive::IfNotDefined(name),
            "else" => Directive::Else,
            "endif" => Directive::EndIf,
            _ => return None,
        })
    }
}

/// `assert`, `defset`, `defvar`, `deftype`, `dump`, `if`, `then` and `else` are missing, because they were names in
/// older versions. The parser knows them by where they stand.
fn is_keyword(word: &[u8]) -> bool {
    matches!(word, b"class" | b"def" | b"defm" | b"field" | b"foreach" | b"in" | b"include" | b"let" | b"multiclass")
}

fn is_number(word: &[u8]) -> bool {
    match word {
        [b'0', b'x', digits @ ..] if !digits.is_empty() => digits.iter().all(u8::is_ascii_hexdigit),
        [b'0', b'b', digits @ ..] if !digits.is_empty() => digits.iter().all(|digit| matches!(digit, b'0' | b'1')),
        _ => word.iter().all(u8::is_ascii_digit),
    }
}
