//! Telling a RUN or check line from that line alone.

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, is_blank, run_start};

const SUFFIXES: [&str; 6] = ["-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"];

/// Words in capitals that start ordinary comments, and lit's keywords that run nothing.
const REMARKS: &str = "TODO FIXME NOTE NOTES NB XXX HACK BUG BUGS WARNING CAUTION ATTENTION IMPORTANT SAFETY INVARIANT \
    PERF OPTIMIZE REVIEW TBD FYI PS MARK DOC DEPRECATED EXAMPLE USAGE SEE NOLINT NOLINTNEXTLINE LINT COM REQUIRES \
    UNSUPPORTED XFAIL ALLOW_RETRIES";

/// A word and its colon, such as `GCN-NEXT:`.
pub(super) struct Head<'a> {
    pub start: usize,
    /// With its suffix, and without `{LITERAL}`.
    pub word: &'a str,
    pub colon: usize,
}

/// How much a head looks like a directive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Unlike,
    /// Capitals at the start of a line comment, which prose has too.
    Possible,
    Sure,
}

/// Where the directive starts in `line`, if the line may be a RUN or check line.
pub fn directive_start(line: &str) -> Option<usize> {
    let mut heads = memchr::memchr_iter(b':', line.as_bytes()).filter_map(|colon| Head::before(line, colon));
    heads.find(|head| head.likeness(line) != Likeness::Unlike).map(|head| head.start)
}

impl<'a> Head<'a> {
    pub fn before(text: &'a str, colon: usize) -> Option<Self> {
        let end = text[..colon].strip_suffix("{LITERAL}").map_or(colon, str::len);
        let start = run_start(text.as_bytes(), end, |byte| is_ascii_word(byte) || byte == b'-');
        (start < end).then(|| Head { start, word: &text[start..end], colon })
    }

    /// The word without its suffix.
    pub fn prefix(&self) -> &'a str {
        let counted = || self.word.trim_end_matches(|digit: char| digit.is_ascii_digit()).strip_suffix("-COUNT-");
        SUFFIXES.iter().find_map(|suffix| self.word.strip_suffix(suffix)).or_else(counted).unwrap_or(self.word)
    }

    pub fn likeness(&self, text: &str) -> Likeness {
        let bytes = text.as_bytes();
        if !self.word.starts_with(|first: char| first.is_ascii_alphanumeric()) {
            return Likeness::Unlike;
        }
        let signs = self.comment_signs(bytes);
        let is_apart = byte_before(bytes, signs.start).is_ascii_whitespace();
        if signs.is_empty() && byte_before(bytes, signs.start) != b'\n' {
            return Likeness::Unlike;
        }
        if self.word == "RUN" || self.word.starts_with("CHECK") || self.prefix() != self.word {
            return Likeness::Sure;
        }
        let is_line_comment = !signs.is_empty() && is_apart && bytes[signs.end - 1] != b'*';
        let is_spaced = !b":/".contains(&byte_at(bytes, self.colon + 1));
        if is_line_comment && is_spaced && self.is_in_capitals() && !REMARKS.split(' ').any(|word| word == self.word) {
            Likeness::Possible
        } else {
            Likeness::Unlike
        }
    }

    /// Whether nothing but comment signs comes before it on its line.
    pub fn is_first(&self, text: &str) -> bool {
        let bytes = text.as_bytes();
        byte_before(bytes, run_start(bytes, self.start, |byte| is_blank(byte) || is_comment_sign(byte))) == b'\n'
    }

    fn comment_signs(&self, text: &[u8]) -> Range<usize> {
        let end = run_start(text, self.start, is_blank);
        run_start(text, end, is_comment_sign)..end
    }

    /// `GFX9`, `RV64IZbb` and `ELF-i386` are; `Note`, `64` and `SPDX-License-Identifier` are not.
    fn is_in_capitals(&self) -> bool {
        let count = |is_wanted: fn(&u8) -> bool| self.word.bytes().filter(is_wanted).count();
        let capitals = count(u8::is_ascii_uppercase);
        capitals > 0 && capitals > count(u8::is_ascii_lowercase)
    }
}

fn is_comment_sign(byte: u8) -> bool {
    b";/#!@*-".contains(&byte)
}
