//! The lexemes of LLVM IR and MIR, a line at a time.
//!
//! Highlighting, outlines and resolution all read these, so they agree on where a name such as `%a.b` ends.

mod highlight;
pub(super) mod outline;
mod strings;

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, is_ascii_word, past, run_end};

pub(crate) use highlight::tokens;
pub use strings::{Quoted, names_in_string};

/// What follows `%` in MIR when it is not a register, whose name would end at the first dot.
const MACHINE_TABLES: [&str; 8] =
    ["bb.", "stack.", "fixed-stack.", "const.", "jump-table.", "subreg.", "ir.", "ir-block."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IrDialect {
    /// A `.ll` file, or the module at the top of a `.mir` file.
    Ir,
    /// The YAML and the machine instructions of a `.mir` file.
    Machine,
}

impl IrDialect {
    /// The dialect from `line` on, if it starts or ends a YAML document.
    pub fn after_marker(line: &str) -> Option<IrDialect> {
        let rest = line.strip_prefix("---").or_else(|| line.strip_prefix("..."))?;
        Some(if rest.trim_ascii_start().starts_with('|') { IrDialect::Ir } else { IrDialect::Machine })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A name after this sigil: one of `%@!#$^`.
    Name(u8),
    /// A keyword, a type, an opcode, a key or a label.
    Word,
    Number,
    String,
    Comment,
    Punctuation(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme<'a> {
    pub class: Class,
    /// Without the sigil and the quotes.
    pub text: &'a str,
    /// Where `text` is.
    pub start: usize,
    /// Whether a colon follows at once, as it does a label or a key.
    pub has_colon: bool,
}

impl Lexeme<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.class == Class::Word && self.text == word
    }

    pub fn is(&self, punctuation: u8) -> bool {
        self.class == Class::Punctuation(punctuation)
    }
}

/// The lexemes of one line of `text`.
pub fn lexemes(text: &str, line: Range<usize>, dialect: IrDialect) -> impl Iterator<Item = Lexeme<'_>> {
    Lexemes { text: &text[..line.end], at: line.start, dialect }
}

struct Lexemes<'a> {
    /// Ends with the line.
    text: &'a str,
    at: usize,
    dialect: IrDialect,
}

impl<'a> Iterator for Lexemes<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let bytes = self.text.as_bytes();
        let start = run_end(bytes, self.at, |byte| !byte.is_ascii_graphic());
        let (first, second) = (*bytes.get(start)?, byte_at(bytes, start + 1));
        let (class, range) = match (first, second) {
            (b'"', _) => (Class::String, self.quoted(start)),
            (b'#', b'0'..=b'9') => (Class::Name(first), self.bare(start + 1)),
            (b'#', _) if bytes[start..].starts_with(b"#dbg_") => (Class::Word, self.bare(start + 1)),
            (b';' | b'#', _) => (Class::Comment, self.take(start..bytes.len())),
            (b'/', b'*') => (Class::Comment, self.take(start..past(bytes, start + 2, b"*/"))),
            (b'%' | b'@' | b'$', b'"') => (Class::Name(first), self.quoted(start + 1)),
            (b'%' | b'$', _) if self.dialect == IrDialect::Machine && is_ascii_word(second) => {
                (Class::Name(first), self.machine_operand(start + 1))
            }
            (b'%' | b'@' | b'$' | b'!' | b'^', _) if is_name_byte(second) => (Class::Name(first), self.bare(start + 1)),
            (b'0'..=b'9', _) | (b'-', b'0'..=b'9') => (Class::Number, self.number(start)),
            _ if is_ascii_word(first) || (first == b'.' && self.dialect == IrDialect::Ir) => {
                (Class::Word, self.bare(start))
            }
            _ => (Class::Punctuation(first), self.take(start..start + 1)),
        };
        Some(Lexeme { class, start: range.start, text: &self.text[range], has_colon: byte_at(bytes, self.at) == b':' })
    }
}

impl Lexemes<'_> {
    fn take(&mut self, range: Range<usize>) -> Range<usize> {
        self.at = range.end;
        range
    }

    fn bare(&mut self, start: usize) -> Range<usize> {
        self.take(start..run_end(self.text.as_bytes(), start, is_name_byte))
    }

    fn number(&mut self, start: usize) -> Range<usize> {
        self.take(start..run_end(self.text.as_bytes(), start, |byte| is_name_byte(byte) || byte == b'+'))
    }

    /// IR writes a quote in a string as `\22`, so the next one always closes it.
    fn quoted(&mut self, quote: usize) -> Range<usize> {
        let end = self.text[quote + 1..].find('"').map_or(self.text.len(), |length| quote + 1 + length);
        self.at = self.text.len().min(end + 1);
        quote + 1..end
    }

    fn machine_operand(&mut self, start: usize) -> Range<usize> {
        let bytes = self.text.as_bytes();
        match MACHINE_TABLES.iter().find(|table| self.text[start..].starts_with(**table)) {
            Some(table) if byte_at(bytes, start + table.len()) == b'"' => start..self.quoted(start + table.len()).end,
            Some(_) => self.bare(start),
            None => self.take(start..run_end(bytes, start, |byte| is_name_byte(byte) && byte != b'.')),
        }
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    is_ascii_word(byte) || matches!(byte, b'-' | b'$' | b'.' | b'\\')
}
