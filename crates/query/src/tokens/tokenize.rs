//! Where tokens begin and end.
//!
//! In text a token is a word, a number such as `12` or `1.5`, or one ASCII punctuation mark. Quote marks, backslashes
//! and everything else only separate tokens. So `0xFF` is `0` and `xFF`, and `a->b` is four tokens.

use std::ops::Range;

use crate::Pattern;

pub fn starts_word(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation() && !matches!(c, '_' | '"' | '\'' | '`' | '\\')
}

/// The byte ranges of the tokens of `text`.
pub fn text_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_token(text, 0), |token| next_token(text, token.end))
}

/// The byte ranges of a path's tokens. Slashes and spaces separate them. So does a dot, which is a token itself, unless
/// it starts a name as in `.gitignore`.
pub fn path_tokens(path: &str) -> impl Iterator<Item = Range<usize>> {
    let is_gap = |c: char| c == '/' || c.is_whitespace();
    let (mut at, mut follows_name) = (0, false);
    std::iter::from_fn(move || {
        let start = at + path[at..].find(|c| !is_gap(c))?;
        let is_dot = follows_name && start == at && path[at..].starts_with('.');
        let second = path.ceil_char_boundary(start + 1);
        at = if is_dot { second } else { run_end(path, second, |c| c != '.' && !is_gap(c)) };
        follows_name = !is_dot;
        Some(start..at)
    })
}

/// Lower-cases a token one character for one, so that lengths and edit distances are kept.
pub fn fold_case(token: &str) -> impl Iterator<Item = char> {
    token.chars().map(|c| {
        let mut lower = c.to_lowercase();
        match (lower.next(), lower.next()) {
            (Some('ς'), _) => 'σ',
            (Some(lower), None) => lower,
            _ => c,
        }
    })
}

/// Merges the ordered tokens of a phrase into one span for each line.
pub fn joined_within_lines(mut tokens: Vec<Range<usize>>, text: &str) -> Vec<Range<usize>> {
    tokens.dedup_by(|next, span| {
        let is_same_line = !text[span.end..next.start].contains('\n');
        span.end = if is_same_line { next.end } else { span.end };
        is_same_line
    });
    tokens
}

/// The tokens at the offsets that `hint_from` gives, and at least `reach` on each side of them, each with its position.
/// Neighbours differ in position by one, and tokens with a skipped stretch between them by more than `reach`.
pub fn tokens_near(
    text: &str,
    hint_from: impl Fn(usize) -> Option<usize>,
    reach: usize,
) -> impl Iterator<Item = (i64, Range<usize>)> {
    let (mut at, mut number, mut next_hint) = (0, 0, hint_from(0));
    // How many more tokens must follow the last hint. It is `None` while the tokens before a hint are read.
    let mut owed = Some(0);
    std::iter::from_fn(move || {
        if owed == Some(0) {
            let start = boundary_before(text, at..next_hint?, reach);
            number += if start > at { reach as i64 } else { 0 };
            (at, owed) = (start, None);
        }
        let token = next_token(text, at)?;
        (at, number, owed) = (token.end, number + 1, owed.map(|owed: usize| owed - 1));
        if next_hint.is_some_and(|hint| hint < at) {
            (owed, next_hint) = (Some(reach), hint_from(at));
        }
        Some((number, token))
    })
}

/// Whether `hint` may match within `reach` tokens of the end of the text, or of its start if something comes before.
pub fn is_near_an_edge(text: &str, hint: &Pattern, reach: usize, has_text_before: bool) -> bool {
    let hint_from = |at| hint.find(text.as_bytes(), at);
    let is_near_start = || hint_from(0).is_some_and(|first| boundary_before(text, 0..first.start, reach) == 0);
    hint_from(boundary_before(text, 0..text.len(), reach)).is_some() || (has_text_before && is_near_start())
}

/// An offset in `within` that is inside no token and has at least `tokens` whole tokens after it, or else the start of
/// `within`.
fn boundary_before(text: &str, within: Range<usize>, mut tokens: usize) -> usize {
    // How a run of word characters and dots is cut depends on its start, so it counts as just one token.
    let (mut is_run_whole, mut has_token) = (false, false);
    for (offset, c) in text[within.clone()].char_indices().rev() {
        if is_in_word(c) || c == '.' {
            has_token |= is_run_whole && (c.is_ascii() || c.is_alphabetic());
            continue;
        }
        tokens = tokens.saturating_sub(usize::from(std::mem::take(&mut has_token)));
        if tokens == 0 {
            return within.start + offset + c.len_utf8();
        }
        (tokens, is_run_whole) = (tokens - usize::from(is_punctuation(c)), true);
    }
    within.start
}

fn next_token(text: &str, from: usize) -> Option<Range<usize>> {
    let (offset, first) =
        text[from..].char_indices().find(|(_, c)| starts_word(*c) || c.is_ascii_digit() || is_punctuation(*c))?;
    let (start, digits_end) = (from + offset, |at| run_end(text, at, |c| c.is_ascii_digit()));
    let end = if first.is_ascii_digit() {
        let whole = digits_end(start);
        let has_fraction = matches!(text.as_bytes()[whole..], [b'.', b'0'..=b'9', ..]);
        if has_fraction { digits_end(whole + 1) } else { whole }
    } else if is_punctuation(first) {
        start + 1
    } else {
        run_end(text, start, is_in_word)
    };
    Some(start..end)
}

fn run_end(text: &str, start: usize, belongs: impl Fn(char) -> bool) -> usize {
    text[start..].find(|c| !belongs(c)).map_or(text.len(), |length| start + length)
}
