//! The inside of a string: where it ends, and where code interrupts it.

use crate::TokenKind;
use crate::bytes::{byte_at, byte_before, find_any, is_blank, may_be_word, run_end};
use crate::lexer::{Frame, Hole, HoleKind, Lexer};

/// The rules of one kind of string.
#[derive(Clone, Copy)]
pub struct Quote {
    closer: Closer,
    has_escapes: bool,
    is_multiline: bool,
    holes: Holes,
}

/// What ends a string.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Closer {
    /// The byte, this many times in a row.
    Repeated(u8, usize),
    /// A run of at least this many `"`, of which the last ones close.
    QuoteRun(usize),
    /// A `"` and this many `#`.
    Hashes(usize),
    /// The byte, unless it is doubled.
    Undoubled(u8),
    /// The bracket that balances the opening one.
    Bracket { open: u8, close: u8, depth: usize },
    /// A line that holds only the tag found at `start..end`.
    Tag { start: usize, end: usize, may_be_indented: bool },
}

/// How code is interpolated into a string.
#[derive(Clone, Copy)]
pub enum Holes {
    /// The string holds no code.
    None,
    /// `{x}`, where `{{` is a brace.
    Braces,
    /// Between this many braces or more.
    BraceRun(usize),
    /// `\(x)`.
    EscapedBracket,
    /// At either of these bytes, the function gets the text and the offset, and says what starts there.
    Custom([u8; 2], fn(&[u8], usize) -> Interruption),
}

/// What a sigil in a string starts.
pub enum Interruption {
    /// Text of the string, up to this offset.
    Text(usize),
    /// Names at `start..end`.
    Names(usize, usize),
    /// Any code, from this offset.
    Code(usize, Hole),
}

impl Interruption {
    /// Code that starts at `from` and ends at the byte `close`.
    pub fn code(from: usize, close: u8) -> Self {
        Interruption::Code(from, Hole::new(close, HoleKind::Interpolation))
    }

    /// The name that starts at `from`, or more text if none does.
    pub fn name(text: &[u8], from: usize) -> Self {
        match run_end(text, from, may_be_word) {
            to if to > from && !text[from].is_ascii_digit() => Interruption::Names(from, to),
            _ => Interruption::Text(from),
        }
    }
}

impl Quote {
    /// What follows the `:` of `{x:>{width}}`.
    pub const FORMAT: Quote = Quote::new(b'}').raw().with(Holes::BraceRun(1));

    /// A string with backslash escapes that ends at `close`, or else with its line.
    pub const fn new(close: u8) -> Self {
        Self::until(Closer::Repeated(close, 1))
    }

    /// A string with backslash escapes that ends at `closer`, or else with its line.
    pub const fn until(closer: Closer) -> Self {
        Quote { closer, has_escapes: true, is_multiline: false, holes: Holes::None }
    }

    /// The same string without escapes.
    pub const fn raw(self) -> Self {
        Quote { has_escapes: false, ..self }
    }

    /// The same string, which goes on past the end of a line.
    pub const fn multiline(self) -> Self {
        Quote { is_multiline: true, ..self }
    }

    /// The same string with code interpolated.
    pub const fn with(self, holes: Holes) -> Self {
        Quote { holes, ..self }
    }

    /// Marks the string that began at `start`, reading from `at` to its end or to the next code inside it.
    pub fn scan(mut self, lexer: &mut Lexer, start: usize, mut at: usize) {
        let text = lexer.text;
        let needles = self.needles();
        let end = loop {
            if let Some(end) = self.tag_line_end(text, at) {
                break end;
            }
            at = find_any(text, at, needles);
            match text.get(at) {
                None => break at,
                Some(b'\n') if !self.is_multiline => break at,
                Some(b'\n') => at += 1,
                Some(b'\\') if !self.holes.starts_at_backslash(text, at) => {
                    at += if self.escapes(byte_at(text, at + 1)) { 2 } else { 1 }
                }
                Some(&byte) if needles[..2].contains(&byte) => match self.delimiter(text, at) {
                    (end, true) => break end,
                    (next, false) => at = next,
                },
                Some(_) => match self.holes.interruption(text, at) {
                    Interruption::Text(next) => at = next,
                    // A name before its sigil, met again as the scan resumes.
                    Interruption::Names(from, _) if from < start => at += 1,
                    Interruption::Names(from, to) => {
                        lexer.mark(start..from, TokenKind::String);
                        lexer.position = to;
                        return lexer.enter(Frame::Quote(self));
                    }
                    Interruption::Code(from, hole) => {
                        lexer.mark(start..from, TokenKind::String);
                        lexer.enter(Frame::Quote(self));
                        return lexer.enter(Frame::Hole(hole));
                    }
                },
            }
        };
        lexer.mark(start..end, TokenKind::String);
    }

    /// The bytes to stop at, delimiters first. A line feed fills the unused places.
    fn needles(&self) -> [u8; 6] {
        let (open, close) = match self.closer {
            Closer::Repeated(byte, _) | Closer::Undoubled(byte) => (byte, byte),
            Closer::QuoteRun(_) | Closer::Hashes(_) => (b'"', b'"'),
            Closer::Bracket { open, close, .. } => (open, close),
            Closer::Tag { .. } => (b'\n', b'\n'),
        };
        let (sigil, other_sigil) = match self.holes {
            Holes::None | Holes::EscapedBracket => (b'\n', b'\n'),
            Holes::Custom([sigil, other], _) => (sigil, other),
            Holes::Braces | Holes::BraceRun(_) => (b'{', b'{'),
        };
        [open, close, sigil, other_sigil, b'\\', b'\n']
    }

    /// Whether a backslash hides `next`. It never hides the brace of an f-string.
    fn escapes(&self, next: u8) -> bool {
        self.has_escapes && !(next == b'{' && matches!(self.holes, Holes::Braces))
    }

    /// Reads the delimiter at `at`: where it ends, and whether it closes the string.
    fn delimiter(&mut self, text: &[u8], at: usize) -> (usize, bool) {
        match &mut self.closer {
            Closer::Repeated(byte, count) => {
                let closes = (1..*count).all(|index| byte_at(text, at + index) == *byte);
                (at + if closes { *count } else { 1 }, closes)
            }
            Closer::QuoteRun(count) => {
                let end = run_end(text, at, |byte| byte == b'"');
                (end, end - at >= *count)
            }
            Closer::Hashes(count) => {
                let closes = (1..=*count).all(|index| byte_at(text, at + index) == b'#');
                (at + 1 + if closes { *count } else { 0 }, closes)
            }
            Closer::Undoubled(byte) if byte_at(text, at + 1) == *byte => (at + 2, false),
            Closer::Bracket { open, depth, .. } if text[at] == *open => {
                *depth += 1;
                (at + 1, false)
            }
            Closer::Bracket { depth, .. } if *depth > 0 => {
                *depth -= 1;
                (at + 1, false)
            }
            _ => (at + 1, true),
        }
    }

    /// If the line that ends a heredoc starts at `at`, the offset where its tag ends.
    fn tag_line_end(&self, text: &[u8], at: usize) -> Option<usize> {
        let Closer::Tag { start, end, may_be_indented } = self.closer else { return None };
        // Heredocs of one line follow each other: the next resumes at this one's line feed, which starts no line.
        if byte_before(text, at) != b'\n' || at >= text.len() {
            return None;
        }
        let from = if may_be_indented { run_end(text, at, is_blank) } else { at };
        let to = from + (end - start);
        (text[from..].starts_with(&text[start..end]) && matches!(byte_at(text, to), b'\n' | b')')).then_some(to)
    }
}

impl Holes {
    fn starts_at_backslash(self, text: &[u8], at: usize) -> bool {
        matches!(self, Holes::EscapedBracket) && byte_at(text, at + 1) == b'('
    }

    /// What the sigil at `at` starts.
    fn interruption(self, text: &[u8], at: usize) -> Interruption {
        let formatted = |from| Interruption::Code(from, Hole::new(b'}', HoleKind::Formatted));
        match (self, byte_at(text, at + 1)) {
            (Holes::Custom(_, read), _) => read(text, at),
            (Holes::EscapedBracket, _) => Interruption::code(at + 2, b')'),
            (Holes::Braces, b'{') => Interruption::Text(at + 2),
            (Holes::Braces, _) if text[..at].ends_with(b"\\N") && byte_at(text, at + 2).is_ascii_uppercase() => {
                Interruption::Text(at + 1)
            }
            (Holes::Braces, _) => formatted(at + 1),
            (Holes::BraceRun(count), _) => match run_end(text, at, |byte| byte == b'{') {
                end if end - at >= count => formatted(end),
                end => Interruption::Text(end),
            },
            _ => Interruption::Text(at + 1),
        }
    }
}
