//! The names on a RUN or check line.

use std::ops::Range;

use symtrail_lang::bytes::{byte_at, byte_before, is_ascii_word, is_blank, past, run_end};

use super::Check;
use crate::llvm::ir::is_name_byte;

/// One word of a RUN or check line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LitWord {
    /// Its bytes in the file.
    pub range: Range<usize>,
    /// What part it plays.
    pub usage: Usage,
}

/// The part that a [`LitWord`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// A check prefix.
    Prefix,
    /// The `LABEL` of `CHECK-LABEL`.
    Label,
    /// `A` in `[[A:.*]]` or `[[#A:]]`.
    Binding,
    /// `A` in `[[A]]` or `[[#A+1]]`.
    Variable,
    /// Any other word: a flag, or text that the check expects.
    Text,
}

/// The words of one of [`Run::lines`](super::Run::lines), less substitutions and paths.
pub fn run_words(text: &str, line: Range<usize>) -> Vec<LitWord> {
    let bytes = &text.as_bytes()[..line.end];
    let mut words = Vec::new();
    let mut at = line.start + "RUN:".len();
    while at < line.end {
        let start = run_end(bytes, at, |byte| !is_ascii_word(byte) && !b"%/".contains(&byte));
        at = run_end(bytes, start, |byte| is_ascii_word(byte) || b"-.%/".contains(&byte));
        let word = &bytes[start..at];
        if word.iter().any(u8::is_ascii_alphabetic) && !word.iter().any(|byte| b"%/".contains(byte)) {
            // The `D` of `-DNAME=1` is the flag.
            let is_definition = bytes[..start].ends_with(b" -") && word.len() > 1 && word[0] == b'D';
            words.push(LitWord { range: start + usize::from(is_definition)..at, usage: Usage::Text });
        }
    }
    words
}

/// The words of a check, less those inside regular expressions.
pub fn check_words(text: &str, check: &Check) -> Vec<LitWord> {
    let bytes = &text.as_bytes()[..check.range.end];
    let prefix_end = check.range.start + check.prefix.len();
    let mut words = vec![LitWord { range: check.range.start..prefix_end, usage: Usage::Prefix }];
    if check.is_label() {
        words.push(LitWord { range: prefix_end + 1..prefix_end + check.suffix.len(), usage: Usage::Label });
    }
    let mut at = run_end(bytes, prefix_end, |byte| byte != b':');
    let has_markup = byte_before(bytes, at) != b'}';
    while at < bytes.len() {
        at = match bytes[at..] {
            [b'{', b'{', ..] if has_markup => past(bytes, at + 2, b"}}"),
            // In `[[[A]]:[[B]]]`, the outer brackets are text.
            [b'[', b'[', third, ..] if has_markup && third != b'[' => substitution(bytes, at + 2, &mut words),
            [b'@', b'"', ..] => push_text(at + 2..run_end(bytes, at + 2, |byte| !b"\"{[".contains(&byte)), &mut words),
            [b'@', ..] => push_text(at + 1..run_end(bytes, at + 1, is_name_byte), &mut words),
            [b'0'..=b'9', ..] => run_end(bytes, at, is_ascii_word),
            [first, ..] if is_ascii_word(first) => push_text(at..dotted_end(bytes, at), &mut words),
            _ => at + 1,
        };
    }
    words
}

fn push_text(range: Range<usize>, words: &mut Vec<LitWord>) -> usize {
    let end = range.end;
    words.extend((!range.is_empty()).then_some(LitWord { range, usage: Usage::Text }));
    end
}

/// The end of a word such as `ld.param.u8`.
fn dotted_end(line: &[u8], start: usize) -> usize {
    let mut end = run_end(line, start, is_ascii_word);
    while byte_at(line, end) == b'.' && is_ascii_word(byte_at(line, end + 1)) {
        end = run_end(line, end + 1, is_ascii_word);
    }
    end
}

/// Reads what follows `[[`, and gives the offset after its `]]`.
fn substitution(line: &[u8], start: usize, words: &mut Vec<LitWord>) -> usize {
    let end = substitution_end(line, start);
    let body = &line[..end];
    if byte_at(body, start) == b'#' {
        numeric_variables(body, start + 1, words);
    } else if let Some(word) = variable(body, start) {
        words.push(word);
    }
    end + 2
}

/// The `]]` that is outside the character classes of a regular expression.
fn substitution_end(line: &[u8], mut at: usize) -> usize {
    let mut depth = 0usize;
    while at < line.len() {
        match line[at] {
            b']' if depth == 0 && byte_at(line, at + 1) == b']' => return at,
            b']' => depth = depth.saturating_sub(1),
            b'[' => depth += 1,
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
    line.len()
}

/// The names in `%x, SUM: add(A, @LINE)`, less the format, functions and `@LINE`.
fn numeric_variables(body: &[u8], start: usize, words: &mut Vec<LitWord>) {
    let mut at = run_end(body, start, is_blank);
    if byte_at(body, at) == b'%' {
        at = run_end(body, at, |byte| byte != b',');
    }
    while at < body.len() {
        let word = variable(body, at);
        at = word.as_ref().map_or(at + 1, |word| word.range.end);
        match word {
            Some(word) if byte_at(body, run_end(body, at, is_blank)) != b'(' => words.push(word),
            None if matches!(body[at - 1], b'@' | b'0'..=b'9') => at = run_end(body, at, is_ascii_word),
            _ => {}
        }
    }
}

/// The variable that starts at `start`, without the `$` that makes it global.
fn variable(body: &[u8], start: usize) -> Option<LitWord> {
    let start = start + usize::from(byte_at(body, start) == b'$');
    let end = run_end(body, start, is_ascii_word);
    let is_bound = byte_at(body, run_end(body, end, is_blank)) == b':';
    let usage = if is_bound { Usage::Binding } else { Usage::Variable };
    (start < end && !body[start].is_ascii_digit()).then_some(LitWord { range: start..end, usage })
}
