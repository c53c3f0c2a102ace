//! The inside of a string: where it ends, and where code interrupts it.

use crate::TokenKind;
use crate::bytes::{byte_at, byte_before, find_any, is_ascii_word, is_blank, may_be_word, run_end, run_start};
use crate::lexer::{Frame, Hole, HoleKind, Lexer};

#[derive(Clone, Copy)]
pub(crate) struct Quote {
    closer: Closer,
    has_escapes: bool,
    is_multiline: bool,
    holes: Holes,
}

#[derive(Clone, Copy)]
pub(crate) enum Closer {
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

/// How code is written inside the string.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holes {
    None,
    /// `${x}`
    JavaScript,
    /// `${x}` and `$x`
    Kotlin,
    /// `${x}`, `$x`, `$(x)` and backticks
    Shell,
    /// `${x}` and `$ENV{x}`, which hold only names
    CMake,
    /// `#{x}`, `#@x` and `#$x`
    Ruby,
    /// `{x}` and `{:x$}`, which hold only names
    Rust,
    /// `{x}`, where `{{` is a brace
    Braces,
    /// This many braces or more
    BraceRun(usize),
}

enum Interruption {
    /// Text of the string, up to this offset.
    Text(usize),
    /// Names at `start..end`.
    Names(usize, usize),
    /// Any code, from this offset.
    Code(usize, Hole),
}

impl Quote {
    /// What follows the `:` of `{x:>{width}}`.
    pub const FORMAT: Quote = Quote::new(b'}').raw().with(Holes::BraceRun(1));

    /// A string with backslash escapes that ends at `close`, or else with its line.
    pub const fn new(close: u8) -> Self {
        Self::until(Closer::Repeated(close, 1))
    }

    pub const fn until(closer: Closer) -> Self {
        Quote { closer, has_escapes: true, is_multiline: false, holes: Holes::None }
    }

    pub const fn raw(self) -> Self {
        Quote { has_escapes: false, ..self }
    }

    pub const fn multiline(self) -> Self {
        Quote { is_multiline: true, ..self }
    }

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
                Some(b'\\') => at += if self.escapes(byte_at(text, at + 1)) { 2 } else { 1 },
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
            Holes::None => (b'\n', b'\n'),
            Holes::JavaScript | Holes::Kotlin | Holes::CMake => (b'$', b'$'),
            Holes::Shell => (b'$', b'`'),
            Holes::Ruby => (b'#', b'#'),
            Holes::Rust => (b'{', b'$'),
            Holes::Braces | Holes::BraceRun(_) => (b'{', b'{'),
        };
        [open, close, sigil, other_sigil, b'\\', b'\n']
    }

    /// Whether a backslash hides `next`. It never hides the brace of an f-string.
    fn escapes(&self, next: u8) -> bool {
        self.has_escapes && !(next == b'{' && self.holes == Holes::Braces)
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
    /// What the sigil at `at` starts.
    fn interruption(self, text: &[u8], at: usize) -> Interruption {
        let code = |from, close| Interruption::Code(from, Hole::new(close, HoleKind::Interpolation));
        let formatted = |from| Interruption::Code(from, Hole::new(b'}', HoleKind::Formatted));
        let name = |from| match run_end(text, from, may_be_word) {
            to if to > from && !text[from].is_ascii_digit() => Interruption::Names(from, to),
            _ => Interruption::Text(from),
        };
        match (self, byte_at(text, at + 1)) {
            (Holes::Shell, _) if text[at] == b'`' => code(at + 1, b'`'),
            (Holes::JavaScript | Holes::Kotlin | Holes::Shell | Holes::Ruby, b'{') => code(at + 2, b'}'),
            (Holes::Shell, b'(') => code(at + 2, b')'),
            (Holes::Shell, b'$') | (Holes::Braces, b'{') => Interruption::Text(at + 2),
            (Holes::Shell | Holes::Kotlin, _) => name(at + 1),
            (Holes::Ruby, b'@' | b'$') => name(run_end(text, at + 2, |byte| byte == b'@')),
            (Holes::Rust, _) if text[at] == b'$' => rust_width(text, at),
            (Holes::Rust, b'{') => Interruption::Text(at + 2),
            (Holes::Rust, _) => match name(at + 1) {
                Interruption::Names(from, to)
                    if b":}".contains(&byte_at(text, to)) && !text[..at].ends_with(b"\\u") =>
                {
                    Interruption::Names(from, to)
                }
                _ => Interruption::Text(at + 1),
            },
            (Holes::CMake, _) => cmake_variable(text, at),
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

/// The name before the `$` at `at`, in `{:>width$}` or `{x:.precision$}`.
fn rust_width(text: &[u8], at: usize) -> Interruption {
    const MAX_FORMAT: usize = 80;
    let from = run_start(text, at, is_ascii_word);
    let brace = text[..from].iter().rev().take(MAX_FORMAT).find(|byte| b"{}\"\n".contains(byte));
    let is_name = from < at && !text[from].is_ascii_digit();
    if is_name && brace == Some(&b'{') && b":.<^>+#".contains(&byte_before(text, from)) {
        Interruption::Names(from, at)
    } else {
        Interruption::Text(at + 1)
    }
}

/// Reads `${A_${B}_C}` in one go, so that an unclosed one cannot outlast its string.
fn cmake_variable(text: &[u8], at: usize) -> Interruption {
    let brace = run_end(text, at + 1, is_ascii_word);
    if byte_at(text, brace) != b'{' {
        return Interruption::Text(brace);
    }
    let (mut end, mut depth) = (brace + 1, 0usize);
    loop {
        match byte_at(text, end) {
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            byte if may_be_word(byte) || b"$/.+-".contains(&byte) => {}
            _ => return Interruption::Names(brace + 1, end),
        }
        end += 1;
    }
}
