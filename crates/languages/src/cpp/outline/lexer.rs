//! Tokens, and a faster way past a block whose tokens nobody wants.

use memchr::{memchr, memchr3, memmem};
use symtrail_outline::Span;

use super::keywords::Keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CppToken {
    pub kind: CppTokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CppTokenKind {
    Name,
    Keyword(Keyword),
    Number,
    String,
    Character,
    /// One byte of punctuation. `>>` is two of these, since it may close two templates.
    Mark(u8),
    /// An operator of two bytes.
    Pair(u8, u8),
    Ellipsis,
    /// A whole preprocessor line, continuations included.
    Directive,
    /// Braces and all between them, skipped unread.
    Block,
    End,
}

impl CppTokenKind {
    pub const SCOPE: CppTokenKind = CppTokenKind::Pair(b':', b':');
    pub const ARROW: CppTokenKind = CppTokenKind::Pair(b'-', b'>');
}

/// Why [`CppLexer::skip_block`] stopped.
pub(super) enum Stop {
    Closed,
    Directive(Span),
    End,
}

#[derive(Clone)]
pub struct CppLexer<'a> {
    text: &'a [u8],
    at: usize,
    is_cpp: bool,
    has_directives: bool,
}

const fn byte_set(members: &[u8], with_word_bytes: bool) -> [bool; 256] {
    let mut set = [false; 256];
    let mut index = 0;
    while index < 256 {
        set[index] = with_word_bytes && (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < members.len() {
        set[members[index] as usize] = true;
        index += 1;
    }
    set
}

static IN_WORD: [bool; 256] = byte_set(b"_$", true);
static BLANK: [bool; 256] = byte_set(b" \t\n\r\x0b\x0c\\", false);
static MATTERS_IN_BLOCK: [bool; 256] = byte_set(b"{}\"'/#", false);

/// The standard's limit on the text between the quote and the parenthesis of a raw string.
const MAX_RAW_DELIMITER: usize = 16;

impl<'a> CppLexer<'a> {
    /// Reads the part of `text` that `span` covers. Offsets count from the start of `text`.
    pub fn new(text: &'a str, span: Span, is_cpp: bool) -> Self {
        let text = &text.as_bytes()[..text.len().min(span.end as usize)];
        CppLexer { text, at: text.len().min(span.start as usize), is_cpp, has_directives: true }
    }

    /// For the body of a macro, where `#` is an operator.
    pub fn without_directives(self) -> Self {
        CppLexer { has_directives: false, ..self }
    }

    pub fn offset(&self) -> u32 {
        self.at as u32
    }

    pub fn peek(&self) -> CppToken {
        self.clone().next_token()
    }

    /// After the last token, every call gives [`CppTokenKind::End`].
    #[inline]
    pub fn next_token(&mut self) -> CppToken {
        loop {
            self.skip_while(&BLANK);
            let start = self.at;
            let Some(&byte) = self.text.get(start) else { return self.token(CppTokenKind::End, start) };
            self.at += 1;
            let kind = match byte {
                b'0'..=b'9' => self.number(),
                _ if IN_WORD[byte as usize] => self.word(start),
                0x80.. if let Some(length) = self.wide_space(start) => {
                    self.at = start + length;
                    continue;
                }
                0x80.. => self.word(start),
                b'"' | b'\'' => self.quoted(byte),
                b'/' if self.skip_comment() => continue,
                b'#' if self.has_directives => self.directive(),
                _ => self.punctuation(byte),
            };
            return self.token(kind, start);
        }
    }

    /// Moves on until `depth` open braces are closed, or to a directive. With `trust_margin`, a `}` at the start of a
    /// line closes them all.
    pub(super) fn skip_block(&mut self, depth: &mut u32, trust_margin: bool) -> Stop {
        loop {
            let rest = &self.text[self.at..];
            let Some(found) = rest.iter().position(|&byte| MATTERS_IN_BLOCK[byte as usize]) else {
                self.at = self.text.len();
                return Stop::End;
            };
            let start = self.at + found;
            self.at = start + 1;
            match rest[found] {
                b'{' => *depth += 1,
                b'}' if *depth == 1 || (trust_margin && self.text[..start].ends_with(b"\n")) => {
                    *depth = 0;
                    return Stop::Closed;
                }
                b'}' => *depth -= 1,
                b'#' => {
                    self.directive();
                    return Stop::Directive(Span::from(start..self.at));
                }
                b'/' => _ = self.skip_comment(),
                quote => {
                    let prefix_length = rest[..found].iter().rev().take_while(|&&b| IN_WORD[b as usize]).count();
                    match (&rest[found - prefix_length..found], quote) {
                        ([b'0'..=b'9', ..], b'\'') => self.number(),
                        (prefix, b'"') if is_raw_prefix(prefix) => self.raw_string(),
                        _ => self.quoted(quote),
                    };
                }
            }
        }
    }

    fn token(&self, kind: CppTokenKind, start: usize) -> CppToken {
        CppToken { kind, span: Span::from(start..self.at) }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, set: &[bool; 256]) {
        let rest = &self.text[self.at..];
        self.at += rest.iter().position(|&byte| !set[byte as usize]).unwrap_or(rest.len());
    }

    /// The length of the space outside ASCII at `at`, such as the no-break ones in code pasted from a web page.
    fn wide_space(&self, at: usize) -> Option<usize> {
        match self.text[at..] {
            [0xc2, 0xa0, ..] => Some(2),
            [0xe2, 0x80, 0x80..=0x8b | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] | [0xef, 0xbb, 0xbf, ..] => Some(3),
            _ => None,
        }
    }

    fn word(&mut self, start: usize) -> CppTokenKind {
        self.skip_while(&IN_WORD);
        while self.byte(self.at) >= 0x80 && self.wide_space(self.at).is_none() {
            self.at += 1;
            self.skip_while(&IN_WORD);
        }
        let word = &self.text[start..self.at];
        match (word, self.byte(self.at)) {
            (_, b'"') if is_raw_prefix(word) => {
                self.at += 1;
                self.raw_string()
            }
            (b"L" | b"u" | b"U" | b"u8", quote @ (b'"' | b'\'')) => {
                self.at += 1;
                self.quoted(quote)
            }
            ([b'A'..=b'Z', ..], _) => CppTokenKind::Name,
            _ => Keyword::find(word, self.is_cpp).map_or(CppTokenKind::Name, CppTokenKind::Keyword),
        }
    }

    fn number(&mut self) -> CppTokenKind {
        loop {
            self.skip_while(&IN_WORD);
            match self.byte(self.at) {
                b'.' => self.at += 1,
                b'\'' if self.byte(self.at + 1).is_ascii_alphanumeric() => self.at += 1,
                _ => return CppTokenKind::Number,
            }
        }
    }

    /// A quote that is never closed ends with its line, since it may be an apostrophe in disabled prose.
    fn quoted(&mut self, quote: u8) -> CppTokenKind {
        loop {
            let found = memchr3(quote, b'\\', b'\n', &self.text[self.at..]);
            self.at = found.map_or(self.text.len(), |found| self.at + found);
            if self.byte(self.at) != b'\\' {
                self.at += usize::from(self.byte(self.at) == quote);
                return if quote == b'"' { CppTokenKind::String } else { CppTokenKind::Character };
            }
            self.at = self.text.len().min(self.at + 2);
        }
    }

    fn raw_string(&mut self) -> CppTokenKind {
        let rest = &self.text[self.at..];
        let head = &rest[..rest.len().min(MAX_RAW_DELIMITER + 1)];
        let length = head.iter().position(|byte| b"()\" \\\n".contains(byte)).filter(|&length| head[length] == b'(');
        let Some(length) = length else { return self.quoted(b'"') };
        let closer = [b")", &rest[..length], b"\""].concat();
        self.at += memmem::find(rest, &closer).map_or(rest.len(), |found| found + closer.len());
        CppTokenKind::String
    }

    /// Just after a `/`: skips the comment that it starts, if it starts one.
    fn skip_comment(&mut self) -> bool {
        match self.byte(self.at) {
            b'/' => loop {
                self.at = memchr(b'\n', &self.text[self.at..]).map_or(self.text.len(), |found| self.at + found);
                if self.at == self.text.len() || self.text[self.at - 1] != b'\\' {
                    return true;
                }
                self.at += 1;
            },
            b'*' => {
                let inside = &self.text[self.at + 1..];
                let end = memchr::memchr_iter(b'/', inside).find(|&slash| inside[..slash].ends_with(b"*"));
                self.at += 1 + end.map_or(inside.len(), |slash| slash + 1);
                true
            }
            _ => false,
        }
    }

    fn directive(&mut self) -> CppTokenKind {
        while let Some(found) = memchr3(b'\n', b'/', b'"', &self.text[self.at..]) {
            let found = self.at + found;
            self.at = found + 1;
            match self.text[found] {
                b'/' => _ = self.skip_comment(),
                b'"' if self.text[found - 1] != b'\'' => _ = self.quoted(b'"'),
                b'\n' if self.text[found - 1] != b'\\' => {
                    self.at = found;
                    return CppTokenKind::Directive;
                }
                _ => {}
            }
        }
        self.at = self.text.len();
        CppTokenKind::Directive
    }

    fn punctuation(&mut self, first: u8) -> CppTokenKind {
        let second = self.byte(self.at);
        let is_pair = match (first, second) {
            (b'.', b'.') if self.byte(self.at + 1) == b'.' => {
                self.at += 2;
                return CppTokenKind::Ellipsis;
            }
            (b'-', b'>') => true,
            (b':' | b'&' | b'|' | b'+' | b'-' | b'<', _) if first == second => true,
            (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'/' | b'%' | b'|' | b'^', b'=') => true,
            _ => false,
        };
        self.at += usize::from(is_pair);
        if is_pair { CppTokenKind::Pair(first, second) } else { CppTokenKind::Mark(first) }
    }
}

fn is_raw_prefix(word: &[u8]) -> bool {
    matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
}
